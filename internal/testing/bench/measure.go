//go:build unix

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"

	"tfsteady/analyzer/finding"
)

// usage is what a command cost, with the processes that it waited for.
type usage struct {
	cpu  time.Duration // user and system
	wall time.Duration
	peak int64 // resident bytes of the largest process
}

// execute runs cmd and returns its output. Status 0 and those in alsoGood are
// success.
func execute(cmd *exec.Cmd, alsoGood ...int) (usage, []byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	state := cmd.ProcessState
	if err != nil && !slices.Contains(alsoGood, state.ExitCode()) {
		return usage{}, nil, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return usage{state.UserTime() + state.SystemTime(), wall, int64(peak)}, stdout.Bytes(), nil //nolint:unconvert // Maxrss has 32 bits on some systems.
}

// subject is a command to measure, and what came of it.
type subject struct {
	args   []string
	usage  usage
	output []byte
}

func (b *bench) checkOf(args ...string) *subject {
	return &subject{args: append([]string{b.tfsteady, "check", "--format=json", "--fail-on=never"}, args...)}
}

func floorOf(dir string) (*subject, error) {
	self, err := os.Executable()
	return &subject{args: []string{self, "floor", dir}}, err
}

// measure lets the subjects take turns, so that a change in the machine's load
// falls on all of them, and keeps the medians.
func (b *bench) measure(subjects ...*subject) error {
	samples := make([][]usage, len(subjects))
	for range b.runs {
		for i, s := range subjects {
			sample, output, err := execute(exec.Command(s.args[0], s.args[1:]...))
			if err != nil {
				return err
			}
			samples[i], s.output = append(samples[i], sample), output
		}
	}
	for i, s := range subjects {
		s.usage = usage{
			cpu:  median(samples[i], func(u usage) time.Duration { return u.cpu }),
			wall: median(samples[i], func(u usage) time.Duration { return u.wall }),
			peak: median(samples[i], func(u usage) int64 { return u.peak }),
		}
	}
	return nil
}

func median[S any, T cmp.Ordered](samples []S, of func(S) T) T {
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b S) int { return cmp.Compare(of(a), of(b)) })
	return of(sorted[len(sorted)/2])
}

const cutShortMark = ", **cut short**"

// work says what a check got done, since giving up is always fast.
func (s *subject) work() (string, error) {
	var report finding.Report
	if err := json.Unmarshal(s.output, &report); err != nil {
		return "", fmt.Errorf("reading the report of %v: %w", s.args, err)
	}
	c := report.Coverage
	text := fmt.Sprintf("roots %d, decided %d/%d, findings %d", c.Roots, c.Decided, c.Blocks, len(report.Findings))
	if slices.ContainsFunc(report.Skipped, func(skip finding.Skip) bool { return skip.Blocking }) {
		text += cutShortMark
	}
	return text, nil
}
