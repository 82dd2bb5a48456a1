package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
)

// run evaluates code in which list, other, names, table, untyped and flag come from outside.
func run(t testing.TB, code string) (*value.Value, []eval.Fault) {
	t.Helper()
	expr, diagnostics := hclsyntax.ParseExpression([]byte(code), "test", hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatal(code, diagnostics)
	}
	e := eval.Evaluator{Context: &eval.Context{Engine: engine.NewestTerraform, Budget: budget.New(t.Context(), 6e7), Memo: &eval.Memo{}, Private: true}}
	for name, ty := range map[string]cty.Type{
		"list": cty.List(cty.String), "other": cty.List(cty.String), "names": cty.Set(cty.String),
		"table": cty.Map(cty.String), "untyped": cty.DynamicPseudoType, "flag": cty.Bool,
	} {
		outside := value.Outside(value.Variable, name, ty, name, hcl.Range{})
		outside.Unknown.NotNull = true
		e.Bind(name, outside)
	}
	return e.Value(expr), e.Faults
}

func spell(v *value.Value) string {
	if v.Kind != value.Unknown {
		return v.Describe()
	} else if v.Unknown.Outside != 0 {
		return v.OutsideName()
	}
	operands, op := v.Unknown.Operands, v.Unknown.Op
	if parts := v.TextParts(); len(parts) > 1 {
		operands, op = parts, "text"
	}
	var spelled []string
	for _, operand := range operands {
		spelled = append(spelled, spell(operand))
	}
	return strings.TrimPrefix(op, "any ") + "(" + strings.Join(spelled, " ") + ")"
}

func TestRuns(t *testing.T) {
	for code, want := range map[string]string{
		`list`:                                                       `item(list)`,
		`concat(["a"], list)`:                                        `"a"; item(list)`,
		`concat(list, ["a"])`:                                        `item(list); "a"`,
		`tolist(concat(other, list))`:                                `item(other); item(list)`,
		`flatten([["a", ["b"]], list])`:                              `"a"; "b"; item(list)`,
		`compact(concat(["", "a"], list))`:                           `"a"; item(list) if 1`,
		`sort(concat(["a"], list))`:                                  `any order: "a"; item(list)`,
		`distinct(concat(["a"], list))`:                              `any order: "a"; item(list)`,
		`tolist(toset(concat(["a"], list)))`:                         `any order: "a"; item(list)`,
		`concat(["a"], flag ? list : [])`:                            `"a"; item(list) if 1`,
		`concat(["a"], try(untyped.ids, []))`:                        `"a"; item(item(untyped "ids")) if 1`,
		`concat([{ id = "a" }], untyped)[*].id`:                      `"a"; item(item(untyped) "id")`,
		`[for x in concat(["a", "b"], list) : upper(x) if x != "b"]`: `"A"; upper(item(list)) if 1`,
		`[for x in ["a", "b"] : x if flag || x == "b"]`:              `"a" if 1; "b"`,
		`toset(list)`:                                                `item(list) => item(list)`,
		`{ for x in list : x => x }`:                                 `item(list) => item(list)`,
		`toset([for x in names : format("p-%s", x)])`:                `text("p-" item(names)) => text("p-" item(names))`,
		`{ for k, v in table : "p-${"q-${k}"}" => v }`:               `text("p-q-" key(table)) => item(table)`,
		`formatlist("p-%s", concat(["a"], list))`:                    `"p-a"; text("p-" item(list))`,
		`[for x in list : join("-", ["p", x])]`:                      `text("p-" item(list))`,
		`merge({ a = "x" }, table)`:                                  `any order: "a" => "x"; key(table) => item(table)`,
		`toset(keys(table))`:                                         `key(table) => key(table)`,
		`{ for i, x in concat(list, ["a"]) : i => x }`:               `any order: key(list) => item(list); index(0 index(list)) => "a"`,
		`{ for i, x in concat(["a"], list) : i => x }`:               `any order: "0" => "a"; index(1 list) => item(list)`,
		`merge([for x in list : { "${x}-a" = 1 }]...)`:               `text(item(list) "-a") => 1`,
	} {
		v, _ := run(t, code)
		runs, ordered := v.Runs()
		var entries []string
		for _, r := range runs {
			entry := spell(r.Item)
			if r.Key != nil {
				entry = spell(r.Key) + " => " + entry
			}
			if len(r.If) > 0 {
				entry += fmt.Sprint(" if ", len(r.If))
			}
			entries = append(entries, entry)
		}
		got := strings.Join(entries, "; ")
		if !ordered {
			got = "any order: " + got
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", code, got, want)
		}
	}
}
