package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// wantsColor follows the conventions of NO_COLOR and CLICOLOR_FORCE.
func wantsColor(w io.Writer) bool {
	forced := os.Getenv("CLICOLOR_FORCE")
	return os.Getenv("NO_COLOR") == "" && (isTerminal(w) || forced != "" && forced != "0")
}

// printable keeps names from the analysed tree from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// progress keeps one line of a terminal up to date during a long run.
type progress struct {
	w    io.Writer
	line atomic.Pointer[string]
}

// newProgress returns nil unless w is a terminal.
func newProgress(w io.Writer) *progress {
	if !isTerminal(w) {
		return nil
	}
	return &progress{w: w}
}

func (p *progress) update(line string) { p.line.Store(&line) }

// start shows the line once the run has proved long. Calling stop erases it.
func (p *progress) start() (stop func()) {
	const quiet, every, erase = 500 * time.Millisecond, 100 * time.Millisecond, "\r\x1b[K"
	p.update("Analysing")
	began, finished := time.Now(), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for wait := quiet; ; wait = every {
			select {
			case <-finished:
				if wait != quiet {
					fmt.Fprint(p.w, erase)
				}
				return
			case <-time.After(wait):
				fmt.Fprintf(p.w, "%s%s (%.0f s)", erase, *p.line.Load(), time.Since(began).Seconds())
			}
		}
	})
	return func() { close(finished); drawing.Wait() }
}
