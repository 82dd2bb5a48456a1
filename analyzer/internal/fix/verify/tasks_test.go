package verify

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/repo/layout"
	"tfsteady/analyzer/internal/repo/settings"
)

const outputs = 8

func reference(i int) string { return fmt.Sprintf("terraform_data.r%d[0].id", i) }

// unguarded is a root whose outputs each read a block that may be off.
func unguarded() (code string) {
	for i := range outputs {
		code += fmt.Sprintf(`variable "on%[1]d" { default = true }
resource "terraform_data" "r%[1]d" { count = var.on%[1]d ? 1 : 0 }
output "id%[1]d" { value = %[2]s }
`, i, reference(i))
	}
	return code
}

// reviewed returns a fixer for the findings of one root, and the number of plans that it has made so far.
func reviewed(t *testing.T, code string, steps *budget.Pool) (*fixer, *int) {
	head, set, index, plans := tree.New(fstest.MapFS{"main.tf": {Data: []byte(code)}}), settings.Default(), &plan.Index{}, 0
	roots, _ := layout.Discover(head, config.NewLoader(t.Context(), nil), set, layout.Options{})
	b := &Baseline{Target: layout.Change{Head: roots[0]}, Budget: budget.New(t.Context(), budget.RootSteps)}
	job := Job{Head: head, Roots: []*Baseline{b}, Steps: steps, Progress: func(int) {}, Others: func(string, func(string) bool) []*Baseline { return nil }}
	job.NewPass = func(target layout.Change, files *tree.Tree, steps *budget.Budget, focus *rootplan.Focus) *rules.Pass {
		plans++
		return rules.NewPass(rootplan.New(rootplan.Subject{
			Head: target.Head, HeadTree: files, Focus: focus, SearchSteps: budget.Searches(1), Schemas: schema.Builtin(), Index: index, Budget: steps,
		}), set)
	}
	b.Pass = job.NewPass(b.Target, head, b.Budget, nil).Searched()
	b.Results, plans = b.Pass.Run(func(rule rules.Rule) bool { return rule.Level != finding.Notice }), 0
	f := &fixer{verifier: newVerifier(t.Context(), job)}
	for _, result := range b.Results {
		f.findings = append(f.findings, &Finding{Finding: result.Finding, Members: []Member{{result, b}}})
	}
	return f, &plans
}

func TestOnlyWhatHoldsIsOfferedAndTrialsAreShared(t *testing.T) {
	const good, stays, otherValue, unparsed = "one(terraform_data.r#[*].id)", "(terraform_data.r#[0].id)", `"x"`, "one("
	// No choice of the switches takes the first branch, and there are too many to try.
	var switches, declared string
	for i := range 24 {
		switches, declared = switches+fmt.Sprintf("(var.s%d ? 1 : 0) + ", i), declared+fmt.Sprintf("variable \"s%d\" { default = false }\n", i)
	}
	tooHard := "(" + switches + "0) % 30 == 27 ? " + stays + " : " + good
	for name, c := range map[string]struct {
		// third has the candidates for the third output. The others have one that is good.
		third    []string
		isMended bool
		plans    int
	}{
		"all hold":               {[]string{good}, true, 1},
		"the finding stays":      {[]string{stays}, false, 2},
		"a value changes":        {[]string{otherValue}, false, 2},
		"the second holds":       {[]string{stays, good}, true, 2},
		"the third holds":        {[]string{otherValue, stays, good}, true, 3},
		"no block is to blame":   {[]string{unparsed}, false, 3},
		"there is no candidate":  {nil, false, 1},
		"it holds after halving": {[]string{unparsed, good}, true, 4},
		"a search cannot finish": {[]string{tooHard}, false, 2},
	} {
		code := unguarded() + declared
		f, plans := reviewed(t, code, budget.Run{AllFixes: true}.Fixes())
		var tasks []*task
		for i, g := range f.findings {
			texts := []string{good}
			if i == 2 {
				texts = c.third
			}
			var candidates []fix.Patch
			for _, text := range texts {
				at := strings.Index(code, reference(i))
				change := fix.Change{File: "main.tf", Start: at, End: at + len(reference(i)), Text: strings.ReplaceAll(text, "#", fmt.Sprint(i))}
				candidates = append(candidates, fix.Patch{Changes: []fix.Change{change}})
			}
			tasks = append(tasks, f.newTask([]*Finding{g}, candidates))
		}
		f.settle(tasks)
		f.publish()
		for i, g := range f.findings {
			isOffered := g.Fix != nil && strings.Contains(g.Fix.Edits[0].Text, "one(terraform_data")
			if isOffered != (i != 2 || c.isMended) || g.Fix != nil && !isOffered || g.Untried {
				t.Errorf("%s: %s has the fix %+v", name, g.Address, g.Fix)
			}
		}
		if len(f.findings) != outputs || *plans != c.plans {
			t.Errorf("%s: %d findings took %d plans, want %d", name, len(f.findings), *plans, c.plans)
		}
	}
}

func TestFindingsPastTheStepsAreUntried(t *testing.T) {
	f, _ := reviewed(t, unguarded(), &budget.Pool{})
	f.fixErrors()
	f.publish()
	for _, g := range f.findings {
		if g.Fix != nil || !g.Untried {
			t.Errorf("%s: got %+v, untried=%t", g.Address, g.Fix, g.Untried)
		}
	}
}
