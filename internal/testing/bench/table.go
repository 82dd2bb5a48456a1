//go:build unix

package main

import (
	"fmt"
	"strings"
	"time"
)

// header begins a table whose first and last columns are text, and the others
// figures.
func (b *bench) header(titles ...string) {
	b.row(titles...)
	fmt.Fprintf(b.out, "|---|%s---|\n", strings.Repeat("--:|", len(titles)-2))
}

func (b *bench) row(cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(b.out, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
	}
	fmt.Fprintln(b.out, "|")
}

func seconds(d time.Duration) string {
	return fmt.Sprintf("%.3f s", d.Seconds())
}

func mebibytes(bytes int64) string {
	return fmt.Sprintf("%d MiB", bytes>>20)
}

func ratio[T ~int64](a, b T) string {
	return fmt.Sprintf("%.3g", float64(a)/float64(b))
}

// netRatio leaves out a fixed cost. It is a dash where b is so near that cost
// that the result would be noise.
func netRatio[T ~int64](a, b, fixed T) string {
	if b-fixed < fixed/4 {
		return "-"
	}
	return ratio(a-fixed, b-fixed)
}
