package eval_test

import (
	"strings"
	"testing"

	"tfsteady/analyzer/internal/lang/value"
)

// Parentheses around a filter turn its index off.
func TestIndexedFilterAgreesWithAWalk(t *testing.T) {
	const members = `[for i in range(40) : { name = "n${i}", team = { id = "t${i % 4}" } }]`
	for name, c := range map[string]struct{ extra, wanted, filter string }{
		"plain":               {``, `"t1"`, `m.team.id == wanted`},
		"turned round":        {``, `"t1"`, `wanted == m.team.id`},
		"no match":            {``, `"t9"`, `m.team.id == wanted`},
		"the item itself":     {``, `"t1"`, `m == wanted`},
		"with its own item":   {``, `"t1"`, `m.team.id == m.name`},
		"with its key":        {``, `"t1"`, `m.team.id == k`},
		"a number is wanted":  {`{ name = "x", team = { id = "1" } }`, `1`, `m.team.id == wanted`},
		"a number is there":   {`{ name = "x", team = { id = 1 } }`, `"1"`, `m.team.id == wanted`},
		"null is wanted":      {`{ name = "x", team = { id = "" } }`, `null`, `m.team.id == wanted`},
		"an unknown wanted":   {``, `untyped`, `m.team.id == wanted`},
		"an unknown is there": {`{ name = "x", team = untyped }`, `"t1"`, `m.team.id == wanted`},
		"one item lacks it":   {`{ name = "x" }`, `"t1"`, `m.team.id == wanted`},
		"a secret is wanted":  {``, `sensitive("t9")`, `m.team.id == wanted`},
		"a secret is there":   {`{ name = "x", team = sensitive({ id = "t2" }) }`, `"t1"`, `m.team.id == wanted`},
	} {
		code := strings.NewReplacer("ALL", "concat("+members+", ["+c.extra+"])", "WANTED", c.wanted).
			Replace(`[for wanted in [WANTED] : [for k, m in ALL : "${k}${m.name}" if FILTER]][0]`)
		got, faults := run(t, strings.Replace(code, "FILTER", c.filter, 1))
		want, wantedFaults := run(t, strings.Replace(code, "FILTER", "("+c.filter+")", 1))
		if got.Kind != want.Kind || got.Marks&value.Secret != want.Marks&value.Secret || spell(got) != spell(want) || len(faults) != len(wantedFaults) {
			t.Errorf("%s: got %s with %d faults, want %s with %d", name, spell(got), len(faults), spell(want), len(wantedFaults))
		}
	}
}
