// Package difftest holds the analyzer against real Terraform and OpenTofu. It
// applies the base of a change, plans its head, and compares what happened with
// the analyzer's findings, instances and fixes.
//
// TestGenerated does so for generated changes, and its flags make the run long.
// TestKept replays the cases in testdata from the engine's recorded answers.
package difftest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

// Files are the contents of a tree, by path.
type Files = map[string]string

// Change is a repository, with one root at its top, before and after an edit.
type Change struct {
	Base, Head Files `json:"-"`
	// Outside has files that only the engine gets: first as they are, and then with
	// other contents, of which the last has empty collections.
	Outside []Files `json:"outside,omitempty"`
	// OtherInputs is a tfvars file with other valid values, for which fixes must hold too.
	OtherInputs string `json:"other_inputs,omitempty"`
}

// Oracle says what an engine does.
type Oracle interface {
	Ask(context.Context, oracle.Question) (oracle.Answer, error)
}

// Judge compares an analyzer with one engine.
type Judge struct {
	Oracle          Oracle
	Engine, Version string
	Analyze         func(ctx context.Context, base, head fs.FS, options analyzer.Options) (*finding.Report, error)
}

// ErrBase means that the base of a change does not apply, so nothing can be compared.
var ErrBase = errors.New("the base does not apply")

// Kind is a way to disagree with the engine.
type Kind string

// The kinds of disagreement.
const (
	Crash              Kind = "crash"
	FalseFailure       Kind = "false-failure"
	BadInputs          Kind = "bad-inputs"
	WrongInstances     Kind = "wrong-instances"
	WrongAction        Kind = "wrong-action"
	UnsureAction       Kind = "unsure-action"
	UnsafeFix          Kind = "unsafe-fix"
	MissedError        Kind = "missed-error"
	MissedDisplacement Kind = "missed-displacement"
	NoFix              Kind = "no-fix"
)

// Tolerated reports whether the kind is held to a share, and not to zero.
func (k Kind) Tolerated() bool {
	return k == MissedError || k == MissedDisplacement || k == NoFix || k == UnsureAction
}

// Disagreement is one thing that the analyzer got wrong or left out.
type Disagreement struct {
	Kind Kind
	// Topic is the same for disagreements that look alike.
	Topic  string
	Detail string
}

func (d Disagreement) String() string { return fmt.Sprintf("%s (%s): %s", d.Kind, d.Topic, d.Detail) }

// Result is the outcome of one comparison.
type Result struct {
	Disagreements []Disagreement
	Tally         Tally
}

// comparison is the work on one change. After the first error from the oracle
// its results mean nothing, and Compare returns that error.
type comparison struct {
	Judge
	Change
	Result
	ctx context.Context
	err error
	// inForce is the index in Outside of the files that the engine gets, and tooSlow has those that it was given up on.
	inForce int
	tooSlow map[int]bool
}

// environment is a way to plan the root.
type environment struct {
	varFiles  []string
	workspace string
}

// Compare judges the analyzer on one change.
func (j Judge) Compare(ctx context.Context, change Change) (Result, error) {
	c := &comparison{Judge: j, Change: change, ctx: ctx, Result: Result{Tally: Tally{}}, tooSlow: map[int]bool{}}
	for _, env := range c.environments() {
		if errs := c.apply(c.Base, env).Errors; len(errs) > 0 {
			return Result{}, fmt.Errorf("%w: %v", ErrBase, errs)
		}
	}
	c.observe()
	if report := c.analyze(false); report != nil {
		c.checkFindings(report.Findings)
		c.checkErrorsFound(report.Findings)
		c.checkDisplacedFound(report.Findings)
		c.checkFixes(report.Findings)
	}
	if report := c.analyze(true); report != nil {
		c.checkInstances(report.Plans)
	}
	return c.Result, c.err
}

// observe counts what the engine does, whatever the analyzer says.
func (c *comparison) observe() {
	c.Tally[Changes] = 1
	for _, env := range c.environments() {
		plan := c.plan(c.Head, env)
		if len(plan.Errors) > 0 {
			c.Tally[Failing] = 1
		} else if slices.ContainsFunc(plan.Changes, oracle.Change.Disturbs) {
			c.Tally[Disturbing] = 1
		}
	}
	if len(c.Outside) > 0 {
		c.Tally[Hiding] = 1
	}
}

func (c *comparison) analyze(instances bool) (report *finding.Report) {
	defer func() {
		if cause := recover(); cause != nil {
			c.disagree(Crash, "panic", "%v", cause)
		}
	}()
	options := analyzer.Options{Engine: c.Engine, Version: c.Version, ListInstances: instances, Threads: 1}
	report, err := c.Analyze(c.ctx, asFS(c.Base), asFS(c.Head), options)
	if err != nil {
		c.disagree(Crash, "error", "%v", err)
	}
	return report
}

func asFS(files Files) fs.FS {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

func (c *comparison) disagree(kind Kind, topic, format string, args ...any) {
	if d := (Disagreement{kind, topic, fmt.Sprintf(format, args...)}); !slices.Contains(c.Disagreements, d) {
		c.Disagreements = append(c.Disagreements, d)
		c.Tally[Measure(kind)]++
	}
}

// environments has one entry for each tfvars file that is not loaded by itself.
func (c *comparison) environments() []environment {
	var all []environment
	for _, name := range slices.Sorted(maps.Keys(c.Head)) {
		if path.Ext(name) == ".tfvars" && !autoLoaded(name) {
			all = append(all, environment{varFiles: []string{name}})
		}
	}
	if len(all) == 0 {
		return []environment{{}}
	}
	return all
}

func autoLoaded(name string) bool {
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

func environmentOf(e finding.Environment) environment {
	env := environment{varFiles: slices.DeleteFunc(slices.Clone(e.VarFiles), autoLoaded)}
	if e.Workspace != "default" {
		env.workspace = e.Workspace
	}
	return env
}

func firstEnvironment(f finding.Finding) environment {
	if len(f.Environments) == 0 {
		return environment{}
	}
	return environmentOf(f.Environments[0])
}

func (env environment) question(command oracle.Command, files Files) oracle.Question {
	return oracle.Question{Command: command, Files: files, VarFiles: env.varFiles, Workspace: env.workspace}
}

// apply applies files from nothing.
func (c *comparison) apply(files Files, env environment) oracle.Answer {
	return c.ask(env.question(oracle.Apply, files))
}

// plan plans files against the applied base.
func (c *comparison) plan(files Files, env environment) oracle.Answer {
	return c.ask(c.planQuestion(files, env))
}

// planQuestion has no state in a workspace where the base does not apply.
func (c *comparison) planQuestion(files Files, env environment) oracle.Question {
	q := env.question(oracle.Plan, files)
	if len(c.apply(c.Base, env).Errors) == 0 {
		q.Applied = c.Base
	}
	return q
}

func (c *comparison) ask(q oracle.Question) oracle.Answer {
	if c.err != nil {
		return oracle.Answer{}
	}
	if q.Command != oracle.Format {
		q.Files, q.Applied = c.withOutside(q.Files), c.withOutside(q.Applied)
	}
	var answer oracle.Answer
	answer, c.err = c.Oracle.Ask(c.ctx, q)
	return answer
}

// ifRecorded runs a check whose questions depend on what the analyzer said. A
// recording cannot judge inputs or a fix that it has never seen.
func (c *comparison) ifRecorded(check func()) {
	if c.err != nil {
		return
	}
	before := Result{slices.Clone(c.Disagreements), maps.Clone(c.Tally)}
	if check(); errors.Is(c.err, oracle.ErrNotRecorded) {
		c.Result, c.err = before, nil
		c.Tally[Unrecorded]++
	}
}
