package contract_test

import (
	"strings"
	"testing"

	"tfsteady/analyzer/internal/analysis/contract"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/testing/plantest"
)

func TestLosses(t *testing.T) {
	const blocks = `variable "on" { default = false };data a { count = 2;};`
	for output, want := range map[string]string{
		`«@a[*].id|compact(@a[*].id)»`:                       "output.o",
		`«@a[*].id|try(@a[*].id, [])»`:                       "output.o",
		`{ ids = «@a[*].id|distinct(@a[*].id)» }`:            "output.o",
		`var.on ? «@a[*].id|compact(@a[*].id)» : tolist([])`: "output.o with other inputs",
		`«@a[*].id|[for a in @a : a.id]»`:                    "",
		`«compact|distinct»(@a[*].id)`:                       "",
		`«"x"|@a[0].id»`:                                     "",
	} {
		s := rootplan.New(plantest.Subject(t, blocks+`output "o" { value = `+output+` }`))
		var got []string
		for _, loss := range contract.Losses(s, budget.ForCallers(s.SearchSteps)) {
			if got = append(got, loss.Output.Config.Address); loss.Counterexample != nil {
				got = append(got, "with other inputs")
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", output, got, want)
		}
	}
}

func TestNeeds(t *testing.T) {
	const inputs = `variable "id" { type = string };variable "ids" { type = list(string) };variable "on" { type = bool };`
	for keys, want := range map[string]string{
		`count = «1|var.id != "" ? 1 : 0»`:                    "var.id",
		`«count = length(var.ids)|for_each = toset(var.ids)»`: "var.ids",
		`count = «1|length(var.ids)»`:                         "",
		`count = «1|var.on ? 1 : 0»`:                          "",
		`count = var.id != "" ? «1|2» : 0`:                    "",
	} {
		s := rootplan.New(plantest.Subject(t, inputs+"data a {"+keys+";}"))
		var got []string
		for _, need := range contract.Needs(s, budget.ForCallers(s.SearchSteps)) {
			got = append(got, need.Variable.Address)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
}
