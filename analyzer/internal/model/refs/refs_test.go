package refs

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
)

const declarations = `
variable "v" {}
resource "a_b" "single" {}
resource "a_b" "counted" { count = 1 }
data "a_b" "read" {}
module "single" { source = "./m" }
module "counted" {
  source = "./m"
  count  = 1
}
module "keyed" {
  source   = "./m"
  for_each = {}
}
locals {
  ping = [local.pong, var.v]
  pong = [local.ping, a_b.single.id]
}
`

// moduleWith returns the declarations, and local.x with a value.
func moduleWith(t *testing.T, value string) (*config.Module, *config.Block) {
	t.Helper()
	files := tree.New(fstest.MapFS{"main.tf": {Data: []byte(declarations + "locals {\n x = " + value + "\n}")}})
	module := config.NewLoader(t.Context(), nil).Resolver(files).Module(".", false)
	if len(module.Problems) > 0 {
		t.Fatal(value, module.Problems)
	}
	return module, module.ByAddress["local.x"]
}

func addresses(blocks []*config.Block) string {
	var names []string
	for _, block := range blocks {
		names = append(names, block.Address)
	}
	return strings.Join(names, " ")
}

func TestClosure(t *testing.T) {
	for value, want := range map[string]string{
		`"${var.v}-${data.a_b.read.id}"`:    "var.v data.a_b.read",
		`resource.a_b.single.id`:            "a_b.single",
		`{ var = 1, (var.v) = path.root }`:  "var.v",
		`[for a_b in var.v : a_b.single]`:   "var.v",
		`[for a_b in a_b.counted : a_b.id]`: "a_b.counted",
		`var.undeclared`:                    "",
		`local.ping`:                        "local.ping local.pong var.v a_b.single",
		`local.x`:                           "local.x",
	} {
		module, x := moduleWith(t, value)
		if got := addresses(Closure(module, x.Value.Expr)); got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestEdgesRunBothWaysAndThroughCycles(t *testing.T) {
	module, x := moduleWith(t, "local.ping")
	graph := Of(module)
	var readers []*config.Block
	for _, edge := range graph.Readers(module.ByAddress["local.ping"]) {
		readers = append(readers, edge.From)
	}
	if got := addresses(readers); got != "local.pong local.x" {
		t.Errorf("local.ping is read by %q", got)
	}
	for address, want := range map[string]bool{"a_b.single": true, "a_b.counted": false, "local.x": false} {
		if got := graph.Reaches(x, module.ByAddress[address]); got != want {
			t.Errorf("Reaches is %t for %s", got, address)
		}
	}
	if got := graph.ThroughLocals(func(block *config.Block) bool { return block.Kind == config.Variable }); len(got) != 4 || !got[x] {
		t.Errorf("var.v flows into %v, want itself and every local", got)
	}
	if got := addresses(graph.OnCycles()); got != "local.ping" {
		t.Errorf("%q is on cycles", got)
	}
}

func TestMisused(t *testing.T) {
	for value, want := range map[string]int{
		"a_b.counted.id": 1, "a_b.single[0].id": 1, "a_b.counted[0].id": 0, "a_b.counted[*].id": 0, "a_b.single.id": 0, "module.counted.id": 0,
	} {
		if module, _ := moduleWith(t, value); len(Of(module).Misused) != want {
			t.Errorf("%s: got %v", value, Of(module).Misused)
		}
	}
}

func TestOutputsRead(t *testing.T) {
	for value, want := range map[string]string{
		`module.single.a.b`:                              "[a]",
		`module.single["a"]`:                             "[a]",
		`module.keyed.key.a`:                             "[a]",
		`module.counted[0].a`:                            "[a]",
		`(module.keyed[var.v]).a`:                        "[a]",
		`module.counted[*].a`:                            "[a]",
		`module.single[*].a`:                             "[a]",
		`values(module.keyed)[*].a`:                      "[a]",
		`one(module.counted).a`:                          "[a]",
		`{ for k, m in module.keyed : k => m.a if m.b }`: "[a b]",
		`[for k, m in module.keyed : k]`:                 "[]",
		`length(module.keyed)`:                           "[]",
		`try(module.counted[0].a, null)`:                 "[a]",
		`try(module.keyed[var.v].a, null)`:               "[a] in try",
		`module.single`:                                  "all",
		`module.keyed.key`:                               "all",
		`module.single[var.v]`:                           "all",
		`module.counted[*]`:                              "all",
		`module.keyed[*].a`:                              "all",
		`keys(module.single)`:                            "all",
		`[for m in module.keyed : [m.a, m]]`:             "all",
		`[for output in module.single : output.a]`:       "all",
		`merge(module.keyed, {})[var.v].a`:               "all",
		`var.v[module.keyed]`:                            "all",
	} {
		module, x := moduleWith(t, value)
		for edge := range Of(module).Edges(x) {
			if edge.Ref.Target.Kind != config.Call {
				continue
			}
			read := Of(module).OutputsRead(edge)
			got := fmt.Sprint(read.Names)
			if read.All {
				got = "all"
			} else if read.InTry {
				got += " in try"
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", value, got, want)
			}
		}
	}
}
