package funcs_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

var generated = flag.Int("expressions", 4000, "the number of generated expressions to compare with hcl")

// grammar gives, for each sort of expression, its forms. $x stands for an
// expression of sort x. The first three forms of each end the recursion.
var grammar = map[byte][]string{
	's': {`"a"`, `late`, `text`, `""`, `"p-${$s}"`, `"${$s}-${$s}"`, `($b ? $s : $s)`, `lower($s)`, `join(",", $l)`, `element($l, $n)`, `$l[0]`,
		`$m["a"]`, `lookup($m, $s, $s)`, `try($m.a, $s)`, `coalesce($s, $s)`, `one($l)`, `tostring($n)`, `format("%s-%s", $s, $s)`, `jsonencode($m)`},
	'n': {`1`, `0`, `size`, `length($l)`, `length($m)`, `length($t)`, `($b ? $n : $n)`, `($n + $n)`, `($n - $n)`, `max($n, $n)`, `min($n, 2)`, `try(length($l), 0)`},
	'b': {`true`, `flag`, `false`, `($s == $s)`, `($s != "")`, `($s != null)`, `($n > $n)`, `($n == 0)`, `($b && $b)`, `($b || $b)`, `!$b`, `contains($l, $s)`,
		`can($m.a)`, `can($l[1])`, `alltrue([$b, $b])`, `anytrue([$b, $b])`, `($l == [])`, `startswith($s, "p")`},
	'l': {`["a", "b"]`, `names`, `[]`, `[$s]`, `[$s, $s]`, `($b ? $l : $l)`, `concat($l, $l)`, `flatten([$l, [$s]])`, `compact($l)`, `distinct($l)`, `tolist($l)`,
		`tolist($t)`, `keys($m)`, `values($m)`, `[for x in $l : "${x}!" if $b]`, `[for x in $t : x]`, `coalescelist($l, $l)`, `try($l, [])`, `reverse($l)`,
		`slice($l, 0, 1)`, `sort($l)`, `split(",", $s)`, `[for pair in setproduct($l, $l) : pair[0]]`, `$l[*]`},
	't': {`toset(["a"])`, `toset(names)`, `toset([])`, `toset($l)`, `setunion($l, $l)`, `($b ? $t : $t)`, `($b ? $t : [])`, `setsubtract($t, ["a"])`},
	'm': {`{ a = "x" }`, `tags`, `{}`, `{ a = $s, b = $s }`, `{ ($s) = "x" }`, `merge($m, $m)`, `($b ? $m : $m)`, `tomap($m)`, `try($m, {})`,
		`{ for k, v in $m : k => v if $b }`, `{ for i, v in $l : i => v }`, `{ for v in $t : v => $s }`, `zipmap($l, $l)`, `merge([for x in $l : { (x) = x }]...)`},
	// Values of any type, for the branches of conditionals.
	'x': {`{}`, `[]`, `null`, `$s`, `$n`, `$b`, `$l`, `$m`, `$t`, `[$x]`, `[$x, $x]`, `{ a = $x }`, `{ a = $x, b = $x }`, `{ a = { p = $x }, b = { p = $x } }`, `($b ? $x : $x)`},
	'c': {`{}`, `[]`, `tags`, `($b ? $x : $x)`, `($b ? { a = $x, b = $x } : {})`, `($b ? [] : [$x, $x])`},
}

func generate(random *rand.Rand, sort byte, depth int) string {
	forms := grammar[sort]
	if depth == 0 {
		forms = forms[:3]
	}
	form := forms[random.IntN(len(forms))]
	var text strings.Builder
	for i := 0; i < len(form); i++ {
		if form[i] == '$' && form[i+1] != '{' {
			i++
			text.WriteString(generate(random, form[i], random.IntN(depth)))
		} else {
			text.WriteByte(form[i])
		}
	}
	return text.String()
}

var choices = map[string][]cty.Value{
	"text":  {cty.StringVal(""), cty.StringVal("a"), cty.StringVal("p-q")},
	"size":  {cty.Zero, cty.NumberIntVal(1), cty.NumberIntVal(2)},
	"flag":  {cty.False, cty.True},
	"names": {cty.ListValEmpty(cty.String), cty.ListVal([]cty.Value{cty.StringVal("a")}), cty.ListVal([]cty.Value{cty.StringVal("c"), cty.StringVal("")})},
	"tags":  {cty.MapValEmpty(cty.String), cty.MapVal(map[string]cty.Value{"a": cty.StringVal("y")}), cty.MapVal(map[string]cty.Value{"z": cty.StringVal("")})},
}

// evaluate takes late as known only after apply, and with hidden takes the other variables as unknown to us.
func evaluateOurs(t *testing.T, expr hclsyntax.Expression, variables map[string]cty.Value, hidden bool) (*value.Value, []eval.Fault) {
	e := eval.Evaluator{Context: &eval.Context{Engine: engine.NewestTerraform, Budget: budget.New(t.Context(), 1e6), Memo: &eval.Memo{}}}
	for name, v := range variables {
		bound := value.FromCty(v, value.Unbounded(value.AfterApply))
		if hidden && name != "late" {
			bound = value.Leaf(v.Type(), value.Opaque, name, name, hcl.Range{})
			bound.Unknown.NotNull = true
		}
		e.Bind(name, bound)
	}
	return e.Value(expr), e.Faults
}

// keysOf says what count or for_each would make of a value.
func keysOf(v *value.Value) string {
	switch {
	case v.Is(value.Failed) || v.HasFailed():
		return "error"
	case v.IsOurs(), v.Kind == value.Set && v.HasOurs():
		return "open"
	case v.Kind == value.Unknown, v.Kind == value.Set && !v.IsKnown():
		return "after apply"
	case v.Kind.IsMapping():
		return fmt.Sprint(v.Keys)
	case v.Kind == value.List || v.Kind == value.Tuple:
		return fmt.Sprint(len(v.Items), " items")
	}
	return v.Describe()
}

// Whatever we claim of an expression, with or without seeing its inputs, hcl must find for every input.
func TestAgreesWithHCL(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	functions := forHCL(tree.New(fstest.MapFS{}), ".")
	decided, failures := 0, 0
	for range *generated {
		source := generate(random, "nbtmlcc"[random.IntN(7)], 1+random.IntN(4))
		expr, diagnostics := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
		if diagnostics.HasErrors() {
			t.Fatal(source, diagnostics)
		}
		variables := map[string]cty.Value{"late": cty.UnknownVal(cty.String)}
		for _, name := range slices.Sorted(maps.Keys(choices)) {
			variables[name] = choices[name][random.IntN(len(choices[name]))]
		}
		reference, diagnostics := syntax.Evaluate(expr, &hcl.EvalContext{Variables: variables, Functions: functions})
		if diagnostics.HasErrors() {
			continue // Terraform stops there, so no claim of ours can be a false alarm
		}
		want := keysOf(value.FromCty(reference, value.Unbounded(value.AfterApply)))
		for _, hidden := range []bool{false, true} {
			v, faults := evaluateOurs(t, expr, variables, hidden)
			got := keysOf(v)
			if got != "open" {
				decided++
			}
			// Knowing more than Terraform loses a finding, and invents none.
			if got != want && got != "open" && (want != "after apply" || got == "error") || len(faults) > 0 {
				t.Errorf("%s\nwith %#v, hidden %t: got %s and %d faults, want %s", source, variables, hidden, got, len(faults), want)
				if failures++; failures > 12 {
					t.FailNow()
				}
			}
		}
	}
	if decided < *generated {
		t.Errorf("only %d of %d evaluations were decided", decided, 2**generated)
	}
}

// The calls that are held against the real programs must give the evaluator no more than they give hcl.
func TestEvaluatorAgreesOnEveryCall(t *testing.T) {
	functions := table(engine.NewestTerraform)
	files := tree.New(os.DirFS("testdata"))
	for _, call := range expressions(t) {
		reference, diagnostics := evaluate(t, call, functions)
		if diagnostics.HasErrors() {
			continue
		}
		e := eval.Evaluator{Context: &eval.Context{Engine: engine.NewestTerraform, Budget: budget.New(t.Context(), 1e7), Memo: &eval.Memo{}, Files: files, WorkDir: "."}}
		late := value.Unbounded(value.AfterApply)
		e.Bind("u", value.FromCty(cty.UnknownVal(cty.String).RefineNotNull(), late))
		e.Bind("d", value.FromCty(cty.DynamicVal, late))
		e.Bind("e", value.StringOf("x").Marked(value.Ephemeral))
		ours, theirs := e.Value(parse(t, call)), value.FromCty(reference, late)
		got, want := keysOf(ours.Revealed()), keysOf(theirs.Revealed())
		isWrong := got != want && got != "open" && (want != "after apply" || got == "error")
		// cty drops the marks of some unknown results, which are no keys either way.
		isTooSecret := theirs.Kind != value.Unknown && ours.Marks&^theirs.Marks&value.Sensitive != 0
		if isWrong || isTooSecret || ours.IsKnown() && theirs.IsKnown() && ours.Revealed().Describe() != theirs.Revealed().Describe() {
			t.Errorf("%s\n got %s, %s\nwant %s, %s", call, got, ours.Describe(), want, theirs.Describe())
		}
	}
}
