package plan

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
)

var (
	// sides marks an edit in a test's code: «base|head».
	sides = regexp.MustCompile(`«([^|»]*)\|([^»]*)»`)
	// defaults are the inputs of every plan here.
	defaults = Inputs{Variable: func(*config.Block) *value.Value { return nil }, Workspace: value.StringOf("default")}
)

// programOf reads code in which ";" ends a line. What follows "---" is the module in ./child.
func programOf(t *testing.T, code string) *Program {
	t.Helper()
	root, child, _ := strings.Cut(strings.ReplaceAll(code, ";", "\n"), "---")
	files := tree.New(fstest.MapFS{"main.tf": {Data: []byte(root)}, "child/main.tf": {Data: []byte(child)}})
	node, err := config.NewLoader(t.Context(), nil).Resolver(files).Node(config.Entry{Dir: "."})
	if err != nil {
		t.Fatal(err)
	}
	context := &eval.Context{Engine: engine.NewestTerraform, Budget: budget.New(t.Context(), budget.RootSteps)}
	return NewProgram(node, context, schema.Builtin(), &Index{})
}

// planOf returns the plan of head over an applied base.
func planOf(t *testing.T, code string) *Plan {
	t.Helper()
	base := programOf(t, sides.ReplaceAllString(code, "$1")).Apply(defaults)
	return programOf(t, sides.ReplaceAllString(code, "$2")).Over(base.State(), defaults)
}

// actionsIn lists all but what is unchanged, without the resource types, and what forces each replacement.
func actionsIn(p *Plan) string {
	var lines []string
	add := func(name string, change *Change) {
		if change.Action != Unchanged {
			lines = append(lines, strings.Join(append([]string{name, change.Action.String()}, change.ForcedBy()...), " "))
		}
	}
	for _, object := range p.Prior.Objects {
		_, name, _ := strings.Cut(object.At.String(), ".")
		add(name, p.ChangeOf(object))
	}
	p.Top.Walk(false, func(block *Block) {
		for _, instance := range block.Expansion().Instances {
			if block.Config.Kind == config.Managed && instance.Prior() == nil {
				_, name, _ := strings.Cut(instance.Address(), ".")
				add(name, instance.Change())
			}
		}
	})
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

func TestInstances(t *testing.T) {
	for meta, want := range map[string]string{
		``:                                  "a",
		`count = 2`:                         "a[0] a[1]",
		`count = "0"`:                       "",
		`for_each = toset(["y", "x", "y"])`: `a["x"] a["y"]`,
		`for_each = { k = terraform_data.new.id }`:  `a["k"]`,
		`count = length([terraform_data.new.id])`:   "a[0]",
		`for_each = toset([terraform_data.new.id])`: "an error",
		`for_each = ["x"]`:                          "an error",
		`count = -1`:                                "an error",
		`count = var.outside`:                       "undecided",
	} {
		p := programOf(t, `variable "outside" { type = number }; resource "terraform_data" "new" {}; resource "terraform_data" "a" {;`+meta+`;}`).Fresh(defaults)
		expansion := p.Top.Block(p.Root.Module.ByAddress["terraform_data.a"]).Expansion()
		var got []string
		for _, instance := range expansion.Instances {
			got = append(got, "a"+instance.Key.String())
		}
		if slices.ContainsFunc(expansion.Faults, func(fault eval.Fault) bool { return fault.Sure() }) {
			got = append(got, "an error")
		} else if !expansion.Decided() {
			got = append(got, "undecided")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, want %q", meta, got, want)
		}
	}
}

func TestProtected(t *testing.T) {
	const kept = `;lifecycle { prevent_destroy = true };}`
	for code, want := range map[string]int{
		`resource "terraform_data" "a" {; triggers_replace = «1|2»` + kept:                               1,
		`resource "terraform_data" "a" {; input = «1|2»` + kept:                                          0,
		`resource "terraform_data" "a" {; count = «3|1»` + kept:                                          2,
		`resource "terraform_data" "«a|b»" {` + kept:                                                     0,
		`resource "other_thing" "a" {; name = «1|2»` + kept:                                              0,
		`module "m" {; source = "./child"; count = «1|0»; }; --- resource "terraform_data" "a" {` + kept: 1,
	} {
		got := 0
		for _, objects := range planOf(t, code).Protected() {
			got += len(objects)
		}
		if got != want {
			t.Errorf("%s\nhas %d protected objects at stake, want %d", code, got, want)
		}
	}
}

func TestCreateBeforeDestroyPassesToDependencies(t *testing.T) {
	p := planOf(t, `resource "terraform_data" "a" {}; locals { id = terraform_data.a.id }
		resource "terraform_data" "b" {; input = local.id; lifecycle { create_before_destroy = true }; }
		resource "terraform_data" "c" { input = terraform_data.b.id }`)
	for name, want := range map[string]bool{"a": true, "b": true, "c": false} {
		if got := p.Top.Block(p.Root.Module.ByAddress["terraform_data."+name]).CreatesFirst(); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAllowsMajor(t *testing.T) {
	for constraints, want := range map[string]bool{
		"": true, ">= 4.0": true, "~> 6.2": true, "6.0.0": true, "> 6.99.3": true, "!= 6.0.0": true, "not a constraint": true,
		"~> 5.0": false, "< 6": false, ">= 7": false, ">= 5.0;5.100.0": false, ">= 6.1, < 6.1": false,
	} {
		if got := allowsMajor(strings.Split(constraints, ";"), "6.46.0"); got != want {
			t.Errorf("%q: got %t", constraints, got)
		}
	}
}
