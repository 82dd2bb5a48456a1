package config

import (
	"context"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/tree"
)

// files makes a link of each content that starts with "-> ".
type files map[string]string

func (f files) fs() fstest.MapFS {
	all := fstest.MapFS{}
	for name, content := range f {
		all[name] = &fstest.MapFile{Data: []byte(content)}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			all[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return all
}

func (f files) tree() *tree.Tree { return tree.New(f.fs()) }

func load(t *testing.T, f files) *Module {
	t.Helper()
	module := NewLoader(t.Context(), nil).Resolver(f.tree()).Module(".", false)
	if module == nil || module.Problems != nil {
		t.Fatalf("got %+v", module)
	}
	return module
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v\nwant %#v", what, got, want)
	}
}

func addresses(module *Module) string {
	var all []string
	for _, block := range module.Blocks {
		all = append(all, block.Address)
	}
	return strings.Join(all, " ")
}

// referencesOf returns the source of each reference that a block evaluates.
func referencesOf(module *Module, address string) string {
	var all []string
	module.ByAddress[address].Expressions(func(expr hclsyntax.Expression) {
		for _, traversal := range expr.Variables() {
			all = append(all, module.Text(traversal.SourceRange()))
		}
	})
	return strings.Join(all, " ")
}

const native = `terraform {
  required_version = ">= 1.5"
  required_providers {
    aws = { source = "hashicorp/aws", configuration_aliases = [aws.east] }
  }
  backend "s3" {}
}
language { future = true }
variable "names" {
  type      = list(object({ a = optional(string, "x") }))
  default   = []
  nullable  = false
  sensitive = true
  validation { condition = var.names != [] }
}
locals {
  b = "é ${terraform.workspace}"
  a = file("x")
}
provider "aws" { alias = "east" }
resource "aws_vpc" "main" {
  count      = length(var.names)
  provider   = aws.east
  depends_on = [module.m]
  cidr       = local.a
  dynamic "rule" {
    for_each = local.b
    iterator = it
    content { port = it.value }
  }
  lifecycle {
    ignore_changes       = [tags["a"], cidr]
    replace_triggered_by = [aws_vpc.other[count.index]]
    precondition { condition = local.ok }
  }
  provisioner "local-exec" {
    when    = destroy
    command = self.id
  }
}
module "m" {
  source    = "./m"
  providers = { aws.x = aws.east }
}
check "c" {
  data "http" "ping" {}
  assert { condition = data.http.ping.ok }
}
output "o" { value = aws_vpc.main[0].id }
import { to = aws_vpc.main[0] }
import { to = aws_vpc.main[each.key] }
moved {
  from = aws_vpc.old
  to   = aws_vpc.main[0]
}
removed {
  from = aws_vpc.gone
  lifecycle { destroy = false }
}`

const asJSON = `{
  "//": "a comment",
  "terraform": {"required_version": ">= 1.5", "required_providers": {"aws": {"source": "hashicorp/aws"}}, "backend": {"s3": {}}},
  "language": {"future": true},
  "variable": {"names": {"type": "list(object({ a = optional(string, \"x\") }))", "default": [], "nullable": false, "sensitive": true,
    "validation": {"condition": "${var.names != []}"}}},
  "locals": {"b": "\u00e9 \ud83d\ude00\n${terraform.workspace}", "a": "${file(\"x\")}"},
  "provider": {"aws": [{"alias": "east"}]},
  "resource": {"aws_vpc": {"main": {
    "count": "${length(var.names)}", "provider": "aws.east", "depends_on": ["module.m"], "cidr": "\"é\"\t${local.a}",
    "dynamic": {"rule": {"for_each": "${local.b}", "iterator": "it", "content": {"port": "${it.value}"}}},
    "lifecycle": {"ignore_changes": ["tags[\"a\"]", "cidr"], "replace_triggered_by": ["aws_vpc.other[count.index]"],
      "precondition": [{"condition": "${local.ok}"}]},
    "provisioner": [{"local-exec": {"when": "destroy", "command": "${self.id}"}}]
  }}},
  "module": {"m": {"source": "./m", "providers": {"aws.x": "aws.east"}}},
  "check": {"c": {"data": {"http": {"ping": {}}}, "assert": {"condition": "${data.http.ping.ok}"}}},
  "output": {"o": {"value": "${aws_vpc.main[0].id}"}},
  "import": [{"to": "aws_vpc.main[0]"}, {"to": "aws_vpc.main[each.key]"}],
  "moved": {"from": "aws_vpc.old", "to": "aws_vpc.main[0]"},
  "removed": {"from": "aws_vpc.gone", "lifecycle": {"destroy": false}}
}`

func asSaved(content string) string { return "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n") }

func TestEverySyntaxGivesOneForm(t *testing.T) {
	for name, test := range map[string]struct {
		files     files
		countLine int
	}{
		"native":       {files{"main.tf": native}, 22},
		"native saved": {files{"main.tf": asSaved(native)}, 22},
		"json":         {files{"main.tf.json": asJSON}, 10},
		"json saved":   {files{"main.tf.json": asSaved(asJSON)}, 10},
	} {
		t.Run(name, func(t *testing.T) {
			m := load(t, test.files)
			equal(t, "blocks", addresses(m), "var.names local.b local.a provider.aws.east aws_vpc.main module.m check.c data.http.ping "+
				"output.o import.aws_vpc.main import.aws_vpc.main#2")
			equal(t, "module", fmt.Sprint(m.RequiredVersions, m.ProviderSources, m.Backend, m.ReadsFiles, m.ReadsWorkspace),
				"[>= 1.5] map[aws:hashicorp/aws] true true true")
			vpc := m.ByAddress["aws_vpc.main"]
			equal(t, "count's line", vpc.Count.Expr.Range().Start.Line, test.countLine)
			equal(t, "references", referencesOf(m, "aws_vpc.main"), "var.names local.a local.b it.value self.id local.ok")
			equal(t, "local", referencesOf(m, "local.b"), "terraform.workspace")
			equal(t, "check", referencesOf(m, "check.c"), "data.http.ping.ok")
			equal(t, "output", referencesOf(m, "output.o"), "aws_vpc.main[0].id")
			equal(t, "meta-arguments", fmt.Sprintln(vpc.Provider, vpc.IgnoreChanges, m.Text(vpc.DependsOn[0].Range()), m.Text(vpc.ReplaceTriggeredBy[0].Range())),
				"provider.aws.east [[tags a] [cidr]] module.m aws_vpc.other[count.index]\n")
			equal(t, "body", fmt.Sprintln(len(vpc.Body.Attributes), vpc.Body.Blocks[0].Type, vpc.Body.Blocks[0].Iterator), "1 rule it\n")
			equal(t, "providers", m.ByAddress["module.m"].Providers, map[string]string{"provider.aws.x": "provider.aws.east"})
			names := m.ByAddress["var.names"]
			equal(t, "variable", fmt.Sprint(names.Input.Type.IsListType(), names.Input.Defaults != nil, names.Input.Nullable, names.Sensitive, len(names.Preconditions)),
				"true true false true 1")
			equal(t, "move", m.Text(m.Moves[0].To.Expr.Range()), "aws_vpc.main[0]")
			equal(t, "destroy", *m.Removals[0].Destroy, false)
		})
	}
}

func TestJSONStrings(t *testing.T) {
	m := load(t, files{"a.tf.json": `{
	  "variable": {"v": {"default": {"${k}": "${literal}"}}},
	  "locals": {"l": {"k${1}": ["$${a}", "\/\u00e9", 1.5, null]}},
	  "resource": {"a": {"b": {"outer": [{"dynamic": {"inner": {"for_each": [], "content": {"x": "${inner.key}"}}}}], "rule": {}, "rule": {}}}}
	}`})
	if got := m.ByAddress["var.v"].Input.Default; !got.RawEquals(cty.ObjectVal(map[string]cty.Value{"${k}": cty.StringVal("${literal}")})) {
		t.Errorf("default = %#v", got)
	}
	want := cty.ObjectVal(map[string]cty.Value{"k1": cty.TupleVal([]cty.Value{
		cty.StringVal("${a}"), cty.StringVal("/é"), cty.NumberFloatVal(1.5), cty.NullVal(cty.DynamicPseudoType),
	})})
	if got, _ := m.ByAddress["local.l"].Value.Expr.Value(nil); !got.RawEquals(want) {
		t.Errorf("local = %#v", got)
	}
	body := m.ByAddress["a.b"].Body
	equal(t, "iterator", body.Blocks[0].Body.Blocks[0].Iterator, "inner")
	equal(t, "repeated blocks", len(body.Attribute("rule").Expr.(*hclsyntax.TupleConsExpr).Exprs), 2)
}

func TestOldSpellings(t *testing.T) {
	m := load(t, files{"main.tf": `
variable "l" { type = "list" }
variable "s" { type = "string" }
variable "m" {
  type = map
  default { a = 1 }
}
resource aws_vpc main {
  provider   = "aws.east"
  depends_on = ["aws_vpc.other", "${module.m}"]
  lifecycle { ignore_changes = ["tags.%", "name", "*"] }
}
resource "aws_vpc" "other" {
  lifecycle { ignore_changes = all }
}`})
	equal(t, "list", m.ByAddress["var.l"].Input.Type, cty.List(cty.DynamicPseudoType))
	equal(t, "string", m.ByAddress["var.s"].Input.Type, cty.String)
	equal(t, "required", m.ByAddress["var.s"].Input.Default, cty.NilVal)
	equal(t, "map", m.ByAddress["var.m"].Input.Default.LengthInt(), 1)
	vpc := m.ByAddress["aws_vpc.main"]
	equal(t, "provider", vpc.Provider, "provider.aws.east")
	equal(t, "ignored", vpc.IgnoreChanges, [][]string{{"tags"}, {"name"}, {"*"}})
	equal(t, "all", m.ByAddress["aws_vpc.other"].IgnoreChanges, [][]string{{"*"}})
	for i, want := range []string{"aws_vpc.other", "module.m"} {
		equal(t, "depends_on", m.Text(vpc.DependsOn[i].(*hclsyntax.ScopeTraversalExpr).SrcRange), want)
	}
}

func TestOverrides(t *testing.T) {
	base := `
terraform { required_version = "1.0.0" }
variable "v" {
  type    = number
  default = 1
}
locals { a = var.old }
resource "a" "b" {
  count = var.old
  kept  = var.kept
  rule { x = var.old }
  other { x = var.other }
  lifecycle { ignore_changes = [kept] }
}`
	loader := NewLoader(t.Context(), nil)
	m := loader.Resolver(files{"main.tf": base, "a_override.tf": `
terraform { required_version = "1.5.0" }
locals { a = var.new }
provider "a" {}
resource "a" "b" {
  for_each = var.unused
  dynamic "rule" {
    for_each = var.rules
    content {}
  }
  lifecycle { create_before_destroy = true }
}`, "override.tf.json": `{"variable": {"v": {"default": 2}}, "resource": {"a": {"b": {"count": "${var.last}"}}}}`}.tree()).Module(".", false)
	equal(t, "problems", len(m.Problems), 0)
	equal(t, "blocks", addresses(m), "var.v local.a a.b provider.a")
	equal(t, "resource", referencesOf(m, "a.b"), "var.last var.kept var.other var.rules")
	equal(t, "lifecycle", m.ByAddress["a.b"].IgnoreChanges, [][]string{{"kept"}})
	equal(t, "local", referencesOf(m, "local.a"), "var.new")
	equal(t, "variable", m.ByAddress["var.v"].Input.Type.FriendlyName()+m.Text(m.ByAddress["var.v"].Value.Expr.Range()), "number2")
	equal(t, "version", m.RequiredVersions, []string{"1.5.0"})
	equal(t, "the shared original", referencesOf(loader.Resolver(files{"main.tf": base}.tree()).Module(".", false), "a.b"), "var.old var.kept var.old var.other")
}

func TestFilesOfEachEngine(t *testing.T) {
	folder := files{
		"a.tf": `locals { tf = 1 }`, "a.tofu": `locals { tofu = 1 }`, "b.tf": "-> shared/b.txt", "shared/b.txt": `locals { linked = 1 }`,
		".hidden.tf": "{", "c.tf~": "{", "d.tf/x": "{",
	}.tree()
	loader := NewLoader(t.Context(), nil)
	equal(t, "Terraform", addresses(loader.Resolver(folder).Module(".", false)), "local.tf local.linked")
	equal(t, "OpenTofu", addresses(loader.Resolver(folder).Module(".", true)), "local.tofu local.linked")
	equal(t, "link", loader.Resolver(folder).Module(".", true).ByAddress["local.linked"].Range.Filename, "shared/b.txt")
	equal(t, "no module", loader.Resolver(folder).Module("shared", true), (*Module)(nil))
}

func TestEqualFilesShareBlocks(t *testing.T) {
	loader := NewLoader(t.Context(), nil)
	base, head := files{"a.tf": native, "b.tf": `locals { x = 1 }`}.tree(), files{"a.tf": native, "b.tf": `locals { x = 2 }`}.tree()
	before, after := loader.Resolver(base).Module(".", false), loader.Resolver(head).Module(".", false)
	if before.ByAddress["aws_vpc.main"] != after.ByAddress["aws_vpc.main"] || before.ByAddress["local.x"] == after.ByAddress["local.x"] {
		t.Error("blocks must be shared exactly where the files are equal")
	}
	overlay := head.With(nil)
	if again := loader.Resolver(overlay).Module(".", false); &again.Blocks[0] != &after.Blocks[0] || again.Tree != overlay {
		t.Error("an unchanged folder must be reused, with its own tree")
	}
}

func TestProblems(t *testing.T) {
	for want, f := range map[string]files{
		"a.tf:2: syntax error: Invalid expression":            {"a.tf": "locals {\n a =\n}"},
		"a.tf:1: syntax error: a resource block takes 2":      {"a.tf": `resource "a" {}`},
		`a.tf:1: syntax error: the argument "a"`:              {"a.tf": `a = 1`},
		`a.tf:1: syntax error: the module block has no`:       {"a.tf": `module "m" {}`},
		"b.tf:1: local.a is declared twice, first at a.tf:2":  {"a.tf": "\nlocals { a = 1 }", "b.tf": "locals { a = 1 }"},
		"a.tf:3: a.b has both count and for_each":             {"a.tf": "resource a b {\ncount = 1\nfor_each = {}\n}"},
		"a.tf:1: the type of var.v is not valid":              {"a.tf": `variable "v" { type = strng }`},
		"a.tf:1: the default of var.v is not valid":           {"a.tf": `variable "v" { default = var.w }`},
		"override.tf:1: there is no a.b to override":          {"override.tf": `resource a b {}`},
		"a.tf:1: the file is saved as UTF-16":                 {"a.tf": "\xff\xfel\x00"},
		"a.tf:1: syntax error: the lines end in CR":           {"a.tf": "locals {\r}\r"},
		"a.tf:1: cannot be read: the path leads out":          {"a.tf": "-> ../x.tf"},
		"a.tf.json:2: syntax error: a JSON object must stand": {"a.tf.json": "{\"resource\":\n1}"},
		"a.tf.json:2: syntax error: Missing expression":       {"a.tf.json": "{\"locals\":\n{\"a\": \"\\n\\n${\"}}"},
		"a.tf.json:1: syntax error: Missing value":            {"a.tf.json": ""},
	} {
		problems := NewLoader(t.Context(), nil).Resolver(f.tree()).Module(".", false).Problems
		if len(problems) != 1 || !problems[0].Blocking || !strings.HasPrefix(fmt.Sprintf("%s:%d: %s", problems[0].File, problems[0].Line, problems[0].Reason), want) {
			t.Errorf("got %+v\nwant %s", problems, want)
		}
	}
}

func TestValues(t *testing.T) {
	for name, content := range map[string]string{"a.tfvars": "b = \"$${x}\"\na = [1]", "a.tfvars.json": "{\"b\": \"${x}\",\n\"a\": [1], \"//\": 0}"} {
		values := ParseValues(name, []byte(asSaved(content)))
		if values.Problem != nil || len(values.Assignments) != 2 {
			t.Fatalf("%s: got %+v", name, values)
		}
		equal(t, name, values.Assignments[0].Value.AsString(), "${x}")
		equal(t, name, string(values.Assignments[1].Expr.Range().SliceBytes(values.Source)), "[1]")
	}
	for name, content := range map[string]string{"a.tfvars": "a = hunter2(1)", "b.tfvars": `a = "\hunter2`, "c.tfvars.json": `{"a": hunter2}`} {
		values := ParseValues(name, []byte(content))
		if values.Problem == nil {
			values.Problem = values.Assignments[0].Problem
		}
		if problem := values.Problem; problem == nil || strings.Contains(problem.Reason, "hunter2") {
			t.Errorf("%s: got %+v", name, problem)
		}
	}
}

func FuzzModule(f *testing.F) {
	f.Add(native, asJSON)
	f.Add(`module "m" { source = local.a }`, `{"locals": {"a": "./\u0061${\"b\"[*]}"}}`)
	f.Fuzz(func(t *testing.T, native, json string) {
		for _, folder := range []files{{"a.tf": native}, {"a.tf.json": json}, {"a.tf": native, "override.tf.json": json}} {
			m := NewLoader(context.Background(), nil).Resolver(folder.tree()).Module(".", false)
			for _, block := range m.Blocks {
				block.Expressions(func(expr hclsyntax.Expression) {
					_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
						if at := node.Range(); at.End.Byte > len(m.Sources[at.Filename]) {
							t.Errorf("%T has the range %v", node, at)
						}
						return nil
					})
				})
			}
		}
		ParseValues("a.tfvars", []byte(native))
		ParseValues("a.tfvars.json", []byte(json))
	})
}
