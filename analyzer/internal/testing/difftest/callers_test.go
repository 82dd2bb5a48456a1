package difftest

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/difftest/generate"
	"tfsteady/analyzer/internal/testing/difftest/oracle"
	"tfsteady/internal/run/callers"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
)

func TestMain(m *testing.M) {
	isolate.RunIfChild()
	os.Exit(m.Run())
}

const (
	callersOfEach = 3

	judgedCallers Measure = "callers"
	harmedCallers Measure = "callers whose plan fails or displaces instances"
	namedCallers  Measure = "harmed callers that a finding names"
	savedCallers  Measure = "callers whose instances the offered moved blocks keep"
)

// TestCallers judges generated changes to a module, each with callers that give it their own inputs.
func TestCallers(t *testing.T) {
	engine, judge := open(t, "terraform")
	wanted, total := *releases, Tally{}
	for seed := *first; total[Changes] < wanted; {
		results := make([]Result, min(wanted-total[Changes], seedsAtOnce))
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for start := 0; start < len(results); start += generate.SeedsPerBase {
			group.Go(func() (err error) {
				for i := start; i < min(start+generate.SeedsPerBase, len(results)) && err == nil; i++ {
					results[i], err = judge.compareRelease(t.Context(), generate.NewRelease(seed+uint64(i), dialect(engine), callersOfEach))
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}
		for _, result := range results {
			for _, d := range result.Disagreements {
				if t.Logf("seed %d: %s", seed, d); !d.Kind.Tolerated() {
					t.Fail()
				}
			}
			total.Add(result.Tally)
			seed++
		}
		if total[Discarded] > 2*total[Changes]+5*generate.SeedsPerBase {
			t.Fatal("most bases do not apply")
		}
	}
	for _, measure := range []Measure{Changes, Discarded, judgedCallers, harmedCallers, namedCallers, Failures, Warnings, Hidden, savedCallers} {
		t.Logf("%6d  %s", total[measure], measure)
	}
	if share := total.Share(namedCallers, harmedCallers); total[Changes] >= 200 && share < 95 {
		t.Errorf("%.1f%% of the harmed callers are named, want at least 95%%", share)
	}
}

var releases = flag.Int("releases", 5, "the number of changes to a module for TestCallers")

func (j Judge) compareRelease(ctx context.Context, release generate.Release) (Result, error) {
	var comparisons []*comparison
	var repositories []callers.Repository
	for i, root := range release.Callers {
		c := &comparison{Judge: j, ctx: ctx, Result: Result{Tally: Tally{}}, Change: Change{
			Base: oracle.WithModule(root, generate.ReleasedSource, release.Base), Head: oracle.WithModule(root, generate.ReleasedSource, release.Head),
		}}
		if len(c.apply(c.Base, environment{}).Errors) > 0 || c.err != nil {
			return Result{Tally: Tally{Discarded: 1}}, c.err
		}
		root = maps.Clone(root)
		root["backend.tf"] = "terraform {\n  backend \"local\" {}\n}\n" // what the engine uses without one
		comparisons = append(comparisons, c)
		repositories = append(repositories, callers.Repository{Name: strconv.Itoa(i), Files: asFS(root), Options: analyzer.Options{Engine: j.Engine, Version: j.Version}})
	}
	change := callers.Change{
		Base: asFS(release.Base), Head: asFS(release.Head), Options: repositories[0].Options, Branch: "main", DefaultBranch: "main",
		IsNamedBy: func(context.Context, modules.Source) bool { return true },
	}
	report, err := j.Analyze(ctx, change.Base, change.Head, change.Options)
	if err == nil {
		report, err = change.Judge(ctx, report, repositories)
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{Tally: Tally{Changes: 1}}
	for i, c := range comparisons {
		if c.checkCaller(report, repositories[i].Name); c.err != nil {
			return result, c.err
		}
		result.Tally.Add(c.Tally)
		for _, d := range c.Disagreements {
			d.Detail = fmt.Sprintf("caller %d after %q: %s", i, release.Edits, d.Detail)
			result.Disagreements = append(result.Disagreements, d)
		}
	}
	return result, nil
}

func (c *comparison) checkCaller(report *finding.Report, name string) {
	var found []finding.Finding
	for _, f := range report.Findings {
		for _, hit := range f.Callers {
			if hit.Repository == name {
				found = append(found, inCaller(f, hit))
				c.checkMoves(f, hit)
			}
		}
	}
	c.checkFindings(found)
	c.Tally[judgedCallers]++
	errs := slices.DeleteFunc(c.errors(c.Head), func(e oracle.Error) bool { return !inScope(e) })
	displaced := c.displaced(environment{})
	switch {
	case len(errs)+len(displaced) == 0:
		return
	case len(found) > 0:
		c.Tally[namedCallers]++
	case len(errs) > 0:
		c.disagree(MissedError, errs[0].Summary, "the plan fails with %v", errs)
	default:
		c.disagree(MissedDisplacement, "displaced", "the plan disturbs %v, which head wants elsewhere", displaced)
	}
	c.Tally[harmedCallers]++
}

// inCaller is a finding as the engine would place it in the caller's folder.
func inCaller(f finding.Finding, hit finding.Hit) finding.Finding {
	f.Level, f.Address, f.Instances, f.Environments, f.Inputs = hit.Level, hit.Address, hit.Instances, hit.Environments, hit.Inputs
	if f.File, f.Line, f.EndLine = hit.File, hit.Line, hit.EndLine; hit.InModule {
		f.File = path.Join(oracle.ModuleDir(generate.ReleasedSource), f.File)
	}
	return f
}

// checkMoves plans with what is offered for a change of address, in the module or in the caller.
func (c *comparison) checkMoves(f finding.Finding, hit finding.Hit) {
	if f.Rule != finding.AddressChange || f.Fix == nil && hit.Moves == "" || len(c.errors(c.Head)) > 0 {
		return
	}
	files := maps.Clone(c.Head)
	files["moves.tf"] = hit.Moves
	byFile := map[string][]finding.Edit{}
	for i := 0; f.Fix != nil && i < len(f.Fix.Edits); i++ {
		name := path.Join(oracle.ModuleDir(generate.ReleasedSource), f.Fix.Edits[i].File)
		byFile[name] = append(byFile[name], f.Fix.Edits[i])
	}
	for name, edits := range byFile {
		fixed, err := finding.Apply([]byte(files[name]), edits)
		if files[name] = string(fixed); err != nil {
			c.disagree(UnsafeFix, "edits", "%v", err)
			return
		}
	}
	plan := c.plan(files, environment{})
	if displaced := c.displacedBy(files, environment{}); len(plan.Errors) > 0 || overlap(hit.Instances, displaced) {
		c.disagree(UnsafeFix, "moves", "with the moves for %s the plan has the errors %v and displaces %v", describe(f), plan.Errors, displaced)
		return
	}
	c.Tally[savedCallers] = 1
}
