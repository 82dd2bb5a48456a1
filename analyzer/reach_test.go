package analyzer

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/difftest/generate"
)

var reachSeeds = flag.Uint64("reach-seeds", 120, "the number of generated changes on which skipping what is not reached is tested")

// TestSkippingWhatIsNotReachedLosesNothing compares each run with one that judges and searches every block of every root.
func TestSkippingWhatIsNotReachedLosesNothing(t *testing.T) {
	withFindings, unplanned := 0, 0
	for seed := range *reachSeeds {
		base, head := generatedChange(seed)
		skipping, whole := reportOn(t, base, head, false), reportOn(t, base, head, true)
		if got, want := outcomeOf(skipping), outcomeOf(whole); !slices.Equal(got, want) {
			t.Errorf("seed %d: skipping gives\n%s\nand judging everything\n%s", seed, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
		withFindings += min(len(whole.Findings), 1)
		unplanned += whole.Coverage.Roots - skipping.Coverage.Roots
	}
	t.Logf("%d changes, %d with findings, %d roots not planned", *reachSeeds, withFindings, unplanned)
	if withFindings == 0 || unplanned == 0 {
		t.Error("the changes are too alike to show anything")
	}
}

// generatedChange also undoes edits and changes their results further, so that base has faults of its own.
func generatedChange(seed uint64) (base, head map[string]string) {
	change := generate.New(seed, generate.Dialect{Removed: true})
	rng := rand.New(rand.NewPCG(seed, 3))
	switch seed % 4 {
	case 0:
		return change.Head, change.Base
	case 1:
		return change.Head, respelled(rng, change.Head)
	}
	return change.Base, change.Head
}

var respellings = []struct{ pattern, replacement string }{
	{`\n\n`, "\n\n# Reviewed.\n"}, {` = `, "   = "}, {`\btrue\b`, "false"}, {`\bfalse\b`, "true"}, {`\[0\]`, "[1]"},
	{`"[a-z0-9-]+", `, ""}, {`\? 1 : 0`, "? 0 : 1"}, {`= \d\b`, "= 0"}, {`"[a-z]+"\]`, `"other"]`},
	{`(?m)^  (count|default) += [^\[{(\n]*\n`, ""}, {`(?ms)^(resource|moved|output) .*?^}`, ""}, {`(?ms)^  validation \{.*?^  }`, ""},
}

// respelled makes one small edit to one file.
func respelled(rng *rand.Rand, files map[string]string) map[string]string {
	names := slices.Sorted(maps.Keys(files))
	for {
		name, edit := names[rng.IntN(len(names))], respellings[rng.IntN(len(respellings))]
		if places := regexp.MustCompile(edit.pattern).FindAllStringIndex(files[name], -1); places != nil {
			at, edited := places[rng.IntN(len(places))], maps.Clone(files)
			edited[name] = files[name][:at[0]] + edit.replacement + files[name][at[1]:]
			return edited
		}
	}
}

func reportOn(t *testing.T, base, head map[string]string, everything bool) *finding.Report {
	t.Helper()
	treeOf := func(files map[string]string) fstest.MapFS {
		tree := fstest.MapFS{}
		for name, content := range files {
			tree[name] = &fstest.MapFile{Data: []byte(content)}
		}
		return tree
	}
	job, err := newJob(t.Context(), treeOf(base), treeOf(head), Options{Threads: 1})
	if err == nil {
		job.JudgesEverything = everything
		err = job.Run(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return job.Collector.Report(nil)
}

func outcomeOf(report *finding.Report) []string {
	lines := []string{fmt.Sprint("complete: ", report.Complete())}
	for _, f := range report.Findings {
		lines = append(lines, fmt.Sprint(f.Level, " ", f.Rule, " ", f.File, ":", f.Line, " ", f.Address, f.Instances, " ", f.Fingerprint, " fix: ", f.Fix != nil))
	}
	for _, plan := range report.Plans {
		if len(plan.Added)+len(plan.Moved)+len(plan.Destroyed)+len(plan.Replaced)+len(plan.Updated) > 0 {
			lines = append(lines, fmt.Sprint(plan.Environment, plan.Added, plan.Moved, plan.Destroyed, plan.Replaced, plan.Updated))
		}
	}
	return lines
}
