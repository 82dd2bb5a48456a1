package plan_test

import (
	"testing"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/testing/plantest"
)

func TestPlansShareOnlyConstantLocals(t *testing.T) {
	program := plantest.Head(t, `variable "v" {}; locals {;`+
		`fixed = upper("a"); derived = [local.fixed]; input = var.v; through = [local.fixed, local.input];`+
		`workspace = [terraform.workspace]; spared = try(var.v, local.fixed) ;}`)
	with := func(text string) *plan.Plan {
		given := value.StringOf(text)
		return program.Fresh(plan.Inputs{Workspace: given, Variable: func(*config.Block) *value.Value { return given }})
	}
	first, second := with("x"), with("y")
	for name, isShared := range map[string]bool{"fixed": true, "derived": true, "input": false, "through": false, "workspace": false, "spared": false} {
		local := program.Root.Module.ByAddress["local."+name]
		a, b := first.Top.Block(local).Value(), second.Top.Block(local).Value()
		if (a == b) != isShared || (value.Equal(a, b, true) == value.Yes) != isShared {
			t.Errorf("local.%s is %s and %s", name, a.Describe(), b.Describe())
		}
	}
}
