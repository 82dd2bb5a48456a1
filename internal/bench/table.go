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

// ratio is a dash where noise has left nothing to divide.
func ratio[T ~int64](a, b T) string {
	if a <= 0 || b <= 0 {
		return "-"
	}
	return fmt.Sprintf("%.3g", float64(a)/float64(b))
}
