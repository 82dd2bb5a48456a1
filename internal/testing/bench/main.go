//go:build unix

// Bench measures tfsteady side by side with parsing alone and with tflint, and
// prints Markdown tables. It needs Unix, which accounts for child processes.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

const usageText = `Usage: go run ./internal/testing/bench [FLAGS] MODE [DIR...]

  tree    check each whole tree, beside the floor and tflint --recursive
  change  check --base of a change to one root, on a copy of each tree
  replay  check the last commits of each clone, given as DIR or DIR@REVISION, against their parents
  scale   check generated repositories at one size and at ten times that size
  floor   read and parse every .tf file with hcl, and nothing else

Without DIR, tree and change take a generated repository.

`

// bench holds the settings of one run.
type bench struct {
	tfsteady string
	tflint   string
	root     string
	runs     int
	size     int
	last     int
	scratch  string
	out      io.Writer
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:], os.Stdout); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(args []string, out io.Writer) error {
	b := bench{out: out}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.StringVar(&b.tfsteady, "tfsteady", "", "the `binary` to measure (default: built from this checkout)")
	flags.StringVar(&b.tflint, "tflint", "tflint", "the `binary` to compare with, or empty for none")
	flags.StringVar(&b.root, "root", "", "the `folder` that change edits (default: the root of median size)")
	flags.IntVar(&b.runs, "runs", 5, "runs of each command, of which the median counts; tflint runs once")
	flags.IntVar(&b.size, "size", 100, "roots in a generated repository; its other measures grow with this")
	flags.IntVar(&b.last, "last", 60, "commits of each clone that replay takes, of those that change Terraform code")
	flags.Usage = func() {
		fmt.Fprint(flags.Output(), usageText)
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.Arg(0) == "floor" {
		return floor(flags.Args()[1:], out)
	}
	mode := map[string]func([]string) error{"tree": b.tree, "change": b.change, "replay": b.replay, "scale": b.scale}[flags.Arg(0)]
	if mode == nil || b.runs < 1 || b.size < 1 || b.last < 1 {
		flags.Usage()
		return errors.New("give a mode, and at least 1 for -runs, -size and -last")
	}

	var err error
	if b.scratch, err = os.MkdirTemp("", "tfsteady-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.tfsteady == "" {
		b.tfsteady = filepath.Join(b.scratch, "tfsteady")
		build := exec.Command("go", "build", "-o", b.tfsteady, "tfsteady/cmd/tfsteady")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if _, _, err := execute(build); err != nil {
			return err
		}
	}
	return mode(flags.Args()[1:])
}
