package address

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func parse(t *testing.T, code string) (Address, error) {
	t.Helper()
	expr, diagnostics := hclsyntax.ParseExpression([]byte(code), "test", hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatal(code, diagnostics)
	}
	return Parse(expr)
}

func TestParse(t *testing.T) {
	for code, want := range map[string]string{
		`a.b`:                        `a.b`,
		`resource.a.b[0]`:            `a.b[0]`,
		`module.m["k"].data.a.b`:     `module.m["k"].data.a.b`,
		`a.b["say \"é\" $${not} %"]`: `a.b["say \"é\" $${not} %"]`,
		`a`:                          "names no resource or module call",
		`a.b.id`:                     "goes on after the resource",
		`a.b[1.5]`:                   "has a key that is no string or whole number",
		`a.b[var.k]`:                 "is not a plain reference with literal keys",
		`"a.b"`:                      "is not a plain reference with literal keys",
	} {
		parsed, err := parse(t, code)
		got := parsed.String()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}

func TestMoveApply(t *testing.T) {
	for _, c := range []struct{ module, from, to, at, want string }{
		{"", `a.x`, `a.y`, `a.x["k"]`, `a.y["k"]`},
		{"", `a.x`, `a.y`, `a.z`, ""},
		{"", `a.x[0]`, `a.x["k"]`, `a.x[0]`, `a.x["k"]`},
		{"", `a.x[0]`, `a.x["k"]`, `a.x["0"]`, ""},
		{"", `a.x`, `a.y[0]`, `a.x[1]`, ""},
		{"", `module.m`, `module.n`, `module.m[1].a.x[2]`, `module.n[1].a.x[2]`},
		{"", `module.m.a.x`, `a.x`, `module.m["k"].a.x`, ""},
		{"module.m", `a.x`, `a.y`, `module.m["k"].a.x`, `module.m["k"].a.y`},
		{"module.m", `a.x`, `a.y`, `module.n.a.x`, ""},
	} {
		var move Move
		if c.module != "" {
			move.Module, _ = parse(t, c.module)
		}
		move.From, _ = parse(t, c.from)
		move.To, _ = parse(t, c.to)
		at, _ := parse(t, c.at)
		if got := move.Apply(at).String(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
