package movecheck

import (
	"strings"
	"testing"

	"tfsteady/analyzer/internal/testing/plantest"
)

func moved(from, to string) string { return "moved {; from = " + from + "; to = " + to + " ;};" }

func TestCheck(t *testing.T) {
	const counted, keyed = `data a { count = 2 ;};`, `data k { for_each = toset(["x"]) ;};`
	for _, c := range []struct{ name, code, summary, advice string }{
		{"a chain in any order", `data c { ;};` + moved("@b", "@c") + moved("@a", "@b"), "", ""},
		{"a start that is declared", `data a { ;}; data b { ;};` + moved("@a", "@b"), "Moved object still exists", "Delete the declaration of terraform_data.a"},
		{"a shift within count", counted + moved("@a[0]", "@a[1]"), "Moved object still exists", "change to for_each"},
		{"an index past count", counted + moved("@a[2]", "@a[1]"), "", ""},
		{"a key that is declared", keyed + moved(`@k["x"]`, `@k["y"]`), "Moved object still exists", `Take the key "x" out`},
		{"two starts", moved("@a", "@c") + moved("@b", "@c"), "Ambiguous move statements", "Keep one"},
		{"two ends", moved("@a", "@b") + moved("@a", "@c"), "Ambiguous move statements", "Keep one"},
		{"to itself", moved("@a", "@a"), "Redundant move statement", "Delete"},
		{"there and back", moved("@a", "@b") + moved("@b", "@a"), "Cyclic dependency in move statements", "undoes another"},
		{"a whole block and its instance", keyed + moved("@a", "@k") + moved("@a[0]", `@k["x"]`), "Cyclic dependency in move statements", "from = terraform_data.k[0]"},
		{"a whole block and then its instance", keyed + moved("@a", "@k") + moved("@k[0]", `@k["x"]`), "", ""},
		{"a whole call and a part", moved("module.a", "module.b") + moved("module.a.@x", "module.b.@y"), "Cyclic dependency in move statements", "from = module.b.terraform_data.x"},
		{"a resource to a call", moved("@a", "module.m"), `Invalid "moved" addresses`, "name the resource at both ends"},
		{"quotes", moved(`"@a"`, "@b"), "Invalid expression", "no quotes"},
		{"removed", `removed { from = @gone }`, "", ""},
		{"removed and declared", counted + `removed { from = @a }`, "Removed resource still exists", "delete its declaration"},
		{"one instance of a block that goes", `removed { from = @gone[0] }`, "Resource instance keys not allowed", "from = terraform_data.gone,"},
		{"one instance of a block that stays", keyed + `removed { from = @k["y"] }`, "Resource instance keys not allowed", "from = terraform_data.k_removed"},
	} {
		var summary, advice string
		if found := Check(plantest.Head(t, c.code).Fresh(plantest.Defaults)); len(found) > 0 {
			summary, advice = found[0].Summary, found[0].Remedy
		}
		if summary != c.summary || !strings.Contains(advice, c.advice) {
			t.Errorf("%s: got %q, with the advice %q", c.name, summary, advice)
		}
	}
}

func TestImports(t *testing.T) {
	const blocks = `data single { ;}; data counted { count = 1 ;}; data keyed { for_each = toset(["x"]) ;}; variable "n" {}; data open { count = var.n ;};`
	for to, want := range map[string]string{
		`@single`: "", `@counted[0]`: "", `@keyed["x"]`: "", `@keyed[lower("X")]`: "", `@open[3]`: "",
		`@none`: "undeclared", `module.none.@single`: "undeclared",
		`@single[0]`: "wrong kind", `@counted`: "wrong kind", `@keyed[0]`: "wrong kind", `@open["x"]`: "wrong kind",
		`@counted[1]`: "absent", `@keyed["y"]`: "absent",
	} {
		got := ""
		for _, bad := range Imports(plantest.Head(t, blocks+`import {; id = "i"; to = `+to+` ;}`).Fresh(plantest.Defaults)) {
			if got = "absent"; bad.Block == nil {
				got = "undeclared"
			} else if bad.HasWrongKind() {
				got = "wrong kind"
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", to, got, want)
		}
	}
}
