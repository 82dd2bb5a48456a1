package stream

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
)

// resultIn returns a mistake on a line of a shared module, as a root has it.
func resultIn(root string, line int, changes ...func(*Result)) Result {
	result := Result{
		Finding: finding.Finding{
			Rule: finding.AbsentInstance, Level: finding.Failure, Address: "module.app.output.id", File: "app/main.tf", Line: line, Root: root,
			Environments: []finding.Environment{{Root: root}},
		},
		Identity: fmt.Sprint("mistake ", line), At: hcl.Range{Start: hcl.Pos{Line: line}}, Shown: finding.Failure,
	}
	for _, change := range changes {
		change(&result)
	}
	return result
}

// collected passes every update through its encoding.
func collected(t *testing.T, c *Collector, updates ...Update) *Collector {
	t.Helper()
	for _, update := range updates {
		encoded, err := update.Encode()
		if err != nil {
			t.Fatal(err)
		}
		if update, err = Decode(encoded); err != nil {
			t.Fatal(err)
		}
		c.Add(update)
	}
	return c
}

var start = Update{Start: &Start{Roots: []string{"a", "b"}}}

func done(index int, results ...Result) Update {
	return Update{Root: &Root{Index: index, Done: true, Results: results}}
}

func describe(report *finding.Report) string {
	var parts []string
	for _, f := range report.Findings {
		roots := ""
		for _, environment := range f.Environments {
			roots += environment.Root
		}
		parts = append(parts, fmt.Sprint(f.Level, " at ", f.Line, " in ", roots))
	}
	for range report.Ignored {
		parts = append(parts, "ignored")
	}
	for _, skip := range report.Skipped {
		parts = append(parts, fmt.Sprintf("skip %q blocking=%t unchecked=%t", skip.File, skip.Blocking, skip.Unchecked))
	}
	return strings.Join(parts, "; ")
}

func TestOneMistakeIsOneFinding(t *testing.T) {
	warning := func(r *Result) { r.Level, r.Shown = finding.Warning, finding.Warning }
	harms := func(call string) func(*Result) {
		return func(r *Result) { r.Address, r.Instances = call, []string{call + "[0]"} }
	}
	further := func(r *Result) { r.Identity, r.At.Start.Column = "another reference", 9 }
	for name, c := range map[string]struct {
		a, b []Result
		want string
	}{
		"in two roots":        {[]Result{resultIn("a", 1)}, []Result{resultIn("b", 1)}, "failure at 1 in ab"},
		"two mistakes":        {[]Result{resultIn("a", 2)}, []Result{resultIn("b", 1)}, "failure at 1 in b; failure at 2 in a"},
		"the worst speaks":    {[]Result{resultIn("a", 1, warning)}, []Result{resultIn("b", 1)}, "failure at 1 in b"},
		"an example is last":  {[]Result{resultIn("a", 1, func(r *Result) { r.InExample = true })}, []Result{resultIn("b", 1)}, "failure at 1 in ba"},
		"through two calls":   {[]Result{resultIn("a", 1), resultIn("a", 1, func(r *Result) { r.Address = "module.other" })}, nil, "failure at 1 in a"},
		"harm in two calls":   {[]Result{resultIn("a", 1, harms("x")), resultIn("a", 1, harms("y"))}, nil, "failure at 1 in a; failure at 1 in a"},
		"twice on one line":   {[]Result{resultIn("a", 1), resultIn("a", 1, further)}, nil, "failure at 1 in a"},
		"two causes, a line":  {[]Result{resultIn("a", 1), resultIn("a", 1, further, func(r *Result) { r.Causes = []finding.Cause{{Line: 5}} })}, nil, "failure at 1 in a; failure at 1 in a"},
		"accepted in a root":  {[]Result{resultIn("a", 1, func(r *Result) { r.Accepted = &finding.Ignored{} })}, []Result{resultIn("b", 1)}, "failure at 1 in b; ignored"},
		"excluded":            {[]Result{resultIn("a", 1, func(r *Result) { r.Excluded = true })}, nil, ""},
		"the settings' level": {[]Result{resultIn("a", 1, func(r *Result) { r.Shown = finding.Notice })}, nil, "notice at 1 in a"},
	} {
		for _, order := range [][]Update{{start, done(0, c.a...), done(1, c.b...)}, {start, done(1, c.b...), done(0, c.a...)}} {
			if got := describe(collected(t, &Collector{}, order...).Report(nil)); got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}

func TestCutKeepsWhatHasCome(t *testing.T) {
	planned := Update{Root: &Root{Index: 1}}
	for name, c := range map[string]struct {
		updates []Update
		cut     Cut
		want    string
	}{
		"before the start": {nil, Cut{}, `skip "" blocking=true unchecked=false`},
		"before a root":    {[]Update{start, done(0)}, Cut{}, `skip "b" blocking=true unchecked=false`},
		"by a bug":         {[]Update{start, done(0)}, Cut{Internal: true}, `skip "b" blocking=false unchecked=true`},
		"in a search":      {[]Update{start, done(0), planned}, Cut{}, `skip "b" blocking=false unchecked=false`},
		"in the fixes":     {[]Update{start, done(0, resultIn("a", 1)), done(1)}, Cut{}, `failure at 1 in a; skip "" blocking=false unchecked=false`},
	} {
		if got := describe(collected(t, &Collector{}, c.updates...).Report(&c.cut)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFixesAndInputsArriveUnchanged(t *testing.T) {
	inputs := map[string]any{"n": json.Number("9007199254740993")}
	c := collected(t, &Collector{}, start, done(0, resultIn("a", 1, func(r *Result) { r.Inputs = inputs }), resultIn("a", 2)), done(1))
	groups, fix := c.Groups(), &finding.Fix{Edits: []finding.Edit{{Text: "# caf\xe9\r\n"}}}
	report := collected(t, c, Update{Fixes: &Fixes{Fixes: []Fix{
		{Fingerprints: []string{groups[0].Fingerprint}, Fix: fix}, {Fingerprints: []string{groups[1].Fingerprint}, Untried: true},
	}}}).Report(nil)
	if f := report.Findings[0]; !reflect.DeepEqual(f.Fix, fix) || !reflect.DeepEqual(f.Inputs, inputs) || report.UntriedFixes != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestASkipOutlastsTheEncodingWhole(t *testing.T) {
	skips := []finding.Skip{{File: "a", Blocking: true}, {File: "b", Blocking: true, PastLimit: true}}
	ofRoot := []finding.Skip{{File: "c", Blocking: true, PastLimit: true}, {File: "d", Syntax: true, Unit: "u", Environment: "e"}}
	report := collected(t, &Collector{}, start, Update{Skips: skips}, Update{Root: &Root{Done: true, Skips: ofRoot}}, done(1)).Report(nil)
	if want := slices.Concat(skips, ofRoot); !slices.Equal(report.Skipped, want) {
		t.Errorf("got %+v, want %+v", report.Skipped, want)
	}
}
