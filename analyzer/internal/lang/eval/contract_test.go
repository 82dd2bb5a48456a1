package eval_test

import (
	"errors"
	"fmt"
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
	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/lang/value"
)

// evaluator knows late, which comes after apply, hidden and on, which come from outside, and a secret.
func evaluator(t *testing.T, code string) (*eval.Evaluator, hclsyntax.Expression) {
	t.Helper()
	expr, diagnostics := hclsyntax.ParseExpression([]byte(code), "test", hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatal(code, diagnostics)
	}
	files := tree.New(fstest.MapFS{
		"ok.json": {Data: []byte(`{"a": [1, 2.5, null]}`)}, "comma.json": {Data: []byte("[\r\n1,\r\n]")},
		"bom.json": {Data: []byte("\uFEFF[]")}, "tab.yaml": {Data: []byte("a:\n\tb: 1")},
	})
	e := &eval.Evaluator{Context: &eval.Context{Engine: engine.NewestTerraform, Budget: budget.New(t.Context(), 6e7), Memo: &eval.Memo{}, Files: files, WorkDir: "."}}
	e.Bind("late", value.Leaf(cty.String, value.AfterApply, "late", "", hcl.Range{}))
	e.Bind("hidden", value.Outside(value.Variable, "hidden", cty.DynamicPseudoType, "", hcl.Range{}))
	e.Bind("on", value.Outside(value.Variable, "on", cty.Bool, "", hcl.Range{}))
	e.Bind("secret", value.StringOf("s").Marked(value.Sensitive))
	return e, expr
}

func outcome(v *value.Value) string {
	if v.Kind == value.Unknown {
		return [...]string{value.Opaque: "known to Terraform", value.Doubtful: "doubtful", value.AfterApply: "after apply", value.Failed: "error"}[v.Unknown.Why]
	}
	return v.Kind.String() + " " + v.Describe()
}

func TestWhatIsKnownAndToWhom(t *testing.T) {
	for code, want := range map[string]string{
		`length([late, late])`:        "number 2",
		`length(toset([late, "a"]))`:  "after apply",
		`length(compact([hidden]))`:   "known to Terraform",
		`try({ a = late }, {})`:       "after apply",
		`keys({ a = late })`:          `tuple ["a"]`,
		`"p-${late}" != ""`:           "bool true",
		`on ? late : "a"`:             "doubtful",
		`on ? 1 : 1`:                  "number 1",
		`false && late == "a"`:        "bool false",
		`jsondecode(file("ok.json"))`: "object { a = [1, 2.5, null] }",

		`flatten({ a = late })`:    "doubtful",
		`file("absent")`:           "known to Terraform",
		`try(file("absent"), "")`:  `string ""`,
		`provider::a::b("x")`:      "known to Terraform",
		`provider::a::b(late)`:     "doubtful",
		`provider::aws::b(late)`:   "after apply",
		`provider::aws::b([late])`: "doubtful",

		// What is sure of a text from outside.
		`length("${hidden}-s") > 0`:              "bool true",
		`length(upper("${hidden}")) > 0`:         "known to Terraform",
		`md5(hidden) != ""`:                      "bool true",
		`lower("p-${hidden}") != ""`:             "bool true",
		`trimspace(" ${hidden}") != ""`:          "known to Terraform",
		`"${hidden}-s" == "x"`:                   "bool false",
		`"${hidden}-s" == "x-s"`:                 "known to Terraform",
		`"${late}-s" == "x"`:                     "after apply",
		`upper(hidden) == "web"`:                 "bool false",
		`upper(hidden) == "WEB-1"`:               "known to Terraform",
		`length(range(length(md5(hidden)))) > 0`: "bool true",
		`length(compact([hidden, "a"])) > 0`:     "bool true",
		`length(compact([hidden, ""])) > 0`:      "known to Terraform",

		// The branch that is not taken.
		`true ? 1 : lower("A")`:                  `string "1"`,
		`true ? "a" : lower(secret)`:             "string (sensitive value)",
		`true ? [] : toset(["a"])`:               "set []",
		`true ? [] : toset(null.a)`:              "tuple []",
		`true ? [] : toset([null.a])`:            "tuple []",
		`true ? {} : []`:                         "error",
		`on ? "a" : ["a"]`:                       "error",
		`true ? {} : { a = 1, b = [] }`:          "error",
		`true ? { a = 1, b = "x" } : {}`:         `map { a = "1", b = "x" }`,
		`true ? {} : { a = hidden, b = [] }`:     "map {}",
		`true ? {} : hidden`:                     "object {}",
		`try(true ? {} : [], "neither")`:         `string "neither"`,
		`false ? null.a : (true ? "a" : null.b)`: `string "a"`,
		`(true ? null : tolist(["a"]))[*] == []`: "error",
		`length((true ? null : { a = "x" })[*])`: "number 0",
	} {
		e, expr := evaluator(t, code)
		if got := outcome(e.Value(expr)); got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}

func TestFaultsOfKeys(t *testing.T) {
	for code, want := range map[string][]eval.FaultKind{
		`{ a = 1 }`:                         nil,
		`late`:                              {eval.InvalidKeys},
		`null`:                              {eval.InvalidKeys},
		`[late]`:                            nil,
		`hidden`:                            nil,
		`on ? [1][2] : []`:                  nil,
		`[1][2]`:                            {eval.NoSuchKey, eval.BrokenKeys},
		`{ for x in [1, 1] : x => x }`:      {eval.DuplicateKey},
		`{ for x in [1, 1] : x => x... }`:   nil,
		`on ? { a = 1 } : []`:               {eval.UnlikeBranches},
		`yamldecode(file("not-committed"))`: nil,
	} {
		e, expr := evaluator(t, code)
		e.DynamicKeys(expr)
		var got []eval.FaultKind
		for _, fault := range e.Faults {
			got = append(got, fault.Kind)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", code, got, want)
		}
	}
}

func TestADocumentThatCannotBeDecodedIsNamed(t *testing.T) {
	for code, want := range map[string][2]string{
		`jsondecode(file("comma.json"))`: {"comma.json:3", "invalid character ']'"},
		`jsondecode(file("./bom.json"))`: {"bom.json:1", "byte order mark"},
		`yamldecode(file("tab.yaml")).a`: {"tab.yaml:2", "with a tab"},
		`jsondecode("{")`:                {":0", "unexpected end"},
		`jsondecode(secret)`:             {":0", "a sensitive value"},
	} {
		e, expr := evaluator(t, code)
		cause := eval.CauseOf(e.Value(expr))
		if at := fmt.Sprint(cause.Document.Filename, ":", cause.Document.Start.Line); at != want[0] || !strings.Contains(cause.Detail, want[1]) {
			t.Errorf("%s: got %s %q", code, at, cause.Detail)
		}
	}
}

func TestLargeValuesAreRefusedBeforeTheyAreBuilt(t *testing.T) {
	for _, code := range []string{
		`setproduct(range(1000), range(1000))`, `format("%99999999s", "")`, `split("", format("%999999s", ""))`,
		`[for text in [format("%9999999s", "")] : "${text}${text}"]`,
	} {
		e, expr := evaluator(t, code)
		if stop := budget.Guard(func() { e.Value(expr) }); stop == nil || !errors.Is(stop.Err, funcs.ErrTooLarge) || stop.Line != 1 {
			t.Errorf("%s: got %+v", code, stop)
		}
	}
}
