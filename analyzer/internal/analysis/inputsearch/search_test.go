package inputsearch

import (
	"maps"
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
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/schema"
)

// find searches for inputs that make a condition true, and returns those that it changes. In variables ";" ends a line.
func find(t *testing.T, variables, condition string) string {
	t.Helper()
	return findWatching(t, variables, condition, func(*plan.Module) {})
}

// findWatching is find that shows each plan which it looks at.
func findWatching(t *testing.T, variables, condition string, watch func(*plan.Module)) string {
	t.Helper()
	return findIn(spaceOf(t, variables, condition), watch)
}

// spaceOf returns the inputs of a root that has the condition as local.goal.
func spaceOf(t *testing.T, variables, condition string) *Space {
	t.Helper()
	code := strings.ReplaceAll(variables, ";", "\n") + "\nlocals {\ngoal = " + condition + "\n}\n"
	node, err := config.NewLoader(t.Context(), nil).Resolver(tree.New(fstest.MapFS{"main.tf": {Data: []byte(code)}})).Node(config.Entry{Dir: "."})
	if err != nil || len(node.Module.Problems) > 0 {
		t.Fatal(err, node.Module.Problems)
	}
	context := &eval.Context{Engine: engine.NewestTerraform, Budget: budget.New(t.Context(), budget.RootSteps)}
	own := plan.NewProgram(node, context, schema.Builtin(), &plan.Index{}).Fresh(plan.Inputs{
		Variable: func(*config.Block) *value.Value { return nil }, Workspace: value.StringOf("default"),
	})
	isSecret := func(v *value.Value) bool { return v.Text == "secret" }
	return NewSpace(own, func(v *config.Block) bool { return v.Name != "fixed" }, isSecret, []string{"default", "prod"})
}

func findIn(space *Space, watch func(*plan.Module)) string {
	found, outcome := space.Find(Goal{Probe: func(p *plan.Plan) (*plan.Vertex, value.FreeInput) {
		watch(p.Top)
		goal := p.Top.Block(p.Top.Node.Module.ByAddress["local.goal"])
		if goal.Value().True {
			return &plan.Vertex{Block: goal}, nil
		}
		return nil, value.FirstFreeInput(goal.Value())
	}}, budget.ForErrors(1_000_000))
	if found == nil {
		return map[Outcome]string{Absent: "none", Unsatisfied: "unsatisfied"}[outcome]
	}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(found.Changed)) {
		changed = append(changed, name+" = "+found.Changed[name].Describe())
	}
	if found.Workspace != "default" {
		changed = append(changed, "workspace "+found.Workspace)
	}
	return strings.Join(changed, ", ")
}

func TestFind(t *testing.T) {
	const flags = `variable "a" { default = true };variable "b" { default = true };variable "fixed" { default = true }`
	const list = `variable "l" {;type = list(string);default = [];}`
	for name, c := range map[string]struct{ variables, condition, want string }{
		"changes only what it must":      {flags, `var.b && !var.a`, "a = false"},
		"leaves a fixed input alone":     {flags, `!var.fixed`, "none"},
		"finds no contradiction":         {flags, `var.a && !var.a`, "none"},
		"varies the workspace":           {flags, `terraform.workspace == "prod"`, "workspace prod"},
		"takes a text from the code":     {`variable "s" { default = "a" }`, `var.s == "b"`, `s = "b"`},
		"never takes a secret":           {`variable "s" { default = "a" }`, `var.s == "secret"`, "none"},
		"steps past a bound":             {`variable "n" { default = 1 }`, `var.n > 7`, "n = 8"},
		"invents no negative number":     {`variable "n" { default = 1 }`, `var.n < 0`, "none"},
		"grows a list":                   {list, `length(var.l) > 1`, `l = ["example", "example2"]`},
		"repeats no item":                {list, `length(distinct(var.l)) < length(var.l)`, "none"},
		"tries null where it is tested":  {`variable "s" { default = "a" }`, `var.s == null`, "s = null"},
		"tries no null that is replaced": {`variable "s" {;default = "a";nullable = false;}`, `var.s == null`, "none"},
		"sets what is required":          {flags + `;variable "vpc_cidr" { type = string }`, `!var.a`, `a = false, vpc_cidr = "10.0.1.0/24"`},
		"keeps to a validation": {
			`variable "s" {;default = "a";validation {;condition = contains(["a", "b"], var.s);error_message = "No.";};}`, `var.s != "a"`, `s = "b"`,
		},
		"writes only the attributes that differ": {
			`variable "o" {;type = object({ on = optional(bool, true), size = optional(number, 1) });default = {};}`, `!var.o.on`, "o = { on = false }",
		},
	} {
		if got := find(t, c.variables, c.condition); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// Looking for the files that a variable can name evaluates the root again.
func TestFilesAreLookedForOnlyWhereOneIsRead(t *testing.T) {
	for condition, want := range map[string]bool{
		`(var.s == "b" ? var.t : "c") == "d"`: false,
		`fileexists("${var.s}.json")`:         true,
	} {
		space, looked := spaceOf(t, `variable "s" { default = "a" };variable "t" { default = "a" }`, condition), false
		space.FilesOf = func(*config.Block) []string {
			looked = true
			return nil
		}
		findIn(space, func(*plan.Module) {})
		if looked != want {
			t.Errorf("%s: looked for files: %t, want %t", condition, looked, want)
		}
	}
}

func TestNamesTriedForAFile(t *testing.T) {
	const plain = `variable "s" { default = "a" }`
	validated := func(condition string) string {
		return `variable "s" {;default = "a";validation {;condition = ` + condition + `;error_message = "No.";};}`
	}
	for name, c := range map[string]struct{ variables, condition, want string }{
		"not what the file holds":     {plain, `try(jsondecode(file(var.s)).kind, "") == "bucket"`, "a example"},
		"not a part of the name":      {plain, `fileexists(startswith(var.s, "/") ? var.s : "data/${var.s}")`, "a example"},
		"a word that it starts with":  {plain, `fileexists(startswith(var.s, "b") ? var.s : "data/${var.s}")`, "a b example"},
		"no suffix":                   {`variable "s" { default = "-dev" }`, `fileexists("c${var.s}.json")`, " -dev example"},
		"a name that the code has":    {plain, `fileexists(var.s == "b" ? "c" : var.s)`, "a b example"},
		"an empty one that it tests":  {plain, `fileexists(var.s == "" ? "c" : var.s)`, " a example"},
		"those that a list allows":    {validated(`contains(["a", "b"], var.s)`), `fileexists(var.s)`, "a b"},
		"one that a validation needs": {validated(`var.s == "a" || endswith(var.s, ".json")`), `fileexists(var.s)`, ".json a a-.json"},
		"every one for other uses":    {plain, `startswith(var.s, "/") && var.s == "a"`, " / /-a a example"},
	} {
		tried := map[string]bool{}
		findWatching(t, c.variables, c.condition, func(top *plan.Module) {
			if s := top.Block(top.Node.Module.ByAddress["var.s"]).Value(); s.Kind == value.String {
				tried[s.Text] = true
			}
		})
		if got := strings.Join(slices.Sorted(maps.Keys(tried)), " "); got != c.want {
			t.Errorf("%s: tried %q, want %q", name, got, c.want)
		}
	}
}

func TestTextsMatchTheirPatterns(t *testing.T) {
	for _, pattern := range []string{`^(dev|prod)$`, `^[a-z]{3,8}-\d+$`, `^arn:aws:iam::\d{12}:role/.+$`, `^[A-Z][^ ]*$`} {
		texts := matching(pattern)
		if len(texts) == 0 || slices.ContainsFunc(texts, func(text string) bool { return !regexp.MustCompile(pattern).MatchString(text) }) {
			t.Errorf("%s: got %q", pattern, texts)
		}
	}
}
