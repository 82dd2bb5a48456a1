package config

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/internal/sourceaddr"
)

func call(name, source string, arguments ...string) string {
	return fmt.Sprintf("module %q {\nsource = %q\n%s\n}\n", name, source, strings.Join(arguments, "\n"))
}

func resolve(t *testing.T, resolver *Resolver, entry Entry) *Node {
	t.Helper()
	node, err := resolver.Node(entry)
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func TestLocalCalls(t *testing.T) {
	resolver := NewLoader(t.Context(), nil).Resolver(files{
		"a/main.tf": call("one", "../m") + call("two", `..\link`) + call("gone", "./vendor") + call("out", "../../x") +
			call("broken", "../broken") + call("remote", "a/b/c") + call("cycle", "../cycle"),
		"b/main.tf": call("m", "../m/"), "m/main.tf": "", "link": "-> m", "broken/main.tf": "{", "cycle/main.tf": call("back", "../a"),
	}.tree())
	a, b := resolve(t, resolver, Entry{Dir: "a"}), resolve(t, resolver, Entry{Dir: "b"})
	if a.Children["one"] == nil || a.Children["one"] != a.Children["two"] || a.Children["one"] != b.Children["m"] {
		t.Error("callers must share a module's node")
	}
	for name, want := range map[string]string{
		"gone": "the folder a/vendor does not exist", "out": "outside the analysed folder", "broken": "broken/main.tf:1: syntax error", "remote": "not fetched",
	} {
		if !strings.Contains(a.Missing[name].Reason, want) {
			t.Errorf("%s: got %q", name, a.Missing[name].Reason)
		}
	}
	equal(t, "blocking", len(a.Problems), 1)
	equal(t, "cycle", a.Children["cycle"].Problems[0], finding.Skip{File: "cycle/main.tf", Line: 2, Reason: "the calls of a lead back to it", Blocking: true})
	equal(t, "nodes", len(a.Nodes()), 3)
}

func TestCallLimits(t *testing.T) {
	chain := files{}
	for i := range maxCallDepth + 10 { // each calls the next twice, so that paths double
		chain[fmt.Sprintf("m%d/main.tf", i)] = call("a", fmt.Sprint("../m", i+1)) + call("b", fmt.Sprint("../m", i+1))
	}
	resolver := NewLoader(t.Context(), nil).Resolver(chain.tree())
	short := resolve(t, resolver, Entry{Dir: "m50"}).Nodes()
	equal(t, "a short chain", len(short[len(short)-1].Problems), 0)
	long := resolve(t, resolver, Entry{Dir: "m0"}).Nodes()
	equal(t, "nodes", len(long), maxCallDepth+1)
	equal(t, "reason", long[maxCallDepth].Problems[0].Reason, "past the limit of 100 nested module calls")
}

func TestSourcesFromLocalsAndVariables(t *testing.T) {
	resolver := NewLoader(t.Context(), nil).Resolver(files{
		"main.tf": `
variable "kind" { default = "x" }
variable "unset" {}
locals {
  base = format("%s/", ".")
  loop = local.loop
}
module "local" { source = "${local.base}x" }
module "variable" { source = "./${var.kind}" }
module "unset" { source = var.unset }
module "loop" { source = local.loop }
` + call("one", "./pick", `kind = "x"`) + call("two", "./pick", `kind = var.kind`),
		"pick/main.tf": "variable \"kind\" {}\nmodule \"m\" { source = \"../${var.kind}\" }", "x/main.tf": "", "y/main.tf": "",
	}.tree())
	root := resolve(t, resolver, Entry{Dir: ".", Input: func(name string) *value.Value { return map[string]*value.Value{"kind": value.StringOf("y")}[name] }})
	equal(t, "text", root.Module.ByAddress["module.local"].SourceText, "./x")
	equal(t, "variable", root.Children["variable"].Module.Dir, "y")
	equal(t, "arguments", root.Children["one"].Children["m"].Module.Dir+root.Children["two"].Children["m"].Module.Dir, "xy")
	equal(t, "missing", len(root.Missing), 2)
}

func TestRemoteCalls(t *testing.T) {
	asked := 0
	loader := NewLoader(t.Context(), func(source, version string) (Package, error) {
		asked++
		contents := files{"mod/main.tf": call("sibling", "../lib") + call("out", "../../m") + call("next", "pinned") + call("bad", "../bad"), "lib/main.tf": "locals { a = 1 }", "bad/main.tf": "{"}
		switch source {
		case "denied":
			return Package{}, errors.New("no access")
		case "pinned":
			return Package{Files: contents.fs(), Dir: "lib", ID: "p@1", Pinned: true}, nil
		}
		return Package{Files: contents.fs(), Dir: "mod", ID: source + "@" + version}, nil
	})
	own := files{"main.tf": call("a", "loose", `version = "2"`) + call("b", "pinned") + call("c", "denied"), "m/main.tf": ""}
	root := resolve(t, loader.Resolver(own.tree()), Entry{Dir: "."})
	a := root.Children["a"]
	equal(t, "file name", a.Children["sibling"].Module.Blocks[0].Range.Filename, "loose@2//lib/main.tf")
	equal(t, "flags", fmt.Sprint(a.Remote, a.Children["sibling"].Remote, a.Children["next"].Unpinned, root.Children["b"].Unpinned), "true true true false")
	equal(t, "leaving the package", a.Missing["out"].Reason, "its source ../../m is outside its package")
	equal(t, "a broken remote module", fmt.Sprint(a.Missing["bad"].Reason != "", a.Problems), "true []")
	equal(t, "the packages", fmt.Sprint(a.Missing["bad"].Package+"//" == a.Module.Prefix, root.Missing["c"].Package == ""), "true true")
	equal(t, "reason", root.Missing["c"].Reason, "no access")
	resolve(t, loader.Resolver(own.tree()), Entry{Dir: "."})
	equal(t, "requests", asked, 3)
}

func TestInstalledModules(t *testing.T) {
	code := call("range", "acme/vpc/aws//modules/sub", `version = "~> 5.0"`) + call("bumped", "acme/vpc/aws//modules/sub", `version = "6.0.0"`) +
		call("git", "github.com/acme/net?ref=v1.2.3") + call("ssh", "git@github.com:acme/net.git?ref=v1.2.3") + call("ref", "github.com/acme/net?ref=v2.0.0")
	head := files{
		"r/main.tf": code, "r/.terraform/modules/vpc/modules/sub/main.tf": "", "r/.terraform/modules/net/main.tf": "",
		"r/.terraform/modules/modules.json": `{"Modules": [{"Key": "", "Source": "", "Dir": "."},
		  {"Key": "vpc", "Source": "registry.terraform.io/acme/vpc/aws//modules/sub", "Version": "5.1.0", "Dir": ".terraform/modules/vpc/modules/sub"},
		  {"Key": "net", "Source": "git::https://github.com/acme/net.git?ref=v1.2.3", "Dir": ".terraform/modules/net"}]}`,
	}.tree()
	loader := NewLoader(t.Context(), nil)
	for _, resolver := range []*Resolver{loader.Resolver(head), loader.Resolver(files{"r/main.tf": code}.tree(), head)} {
		root := resolve(t, resolver, Entry{Dir: "r"})
		equal(t, "missing", fmt.Sprint(len(root.Missing), root.Missing["bumped"].Reason != "", root.Missing["ref"].Reason != ""), "2 true true")
		equal(t, "folder", root.Children["range"].Module.Prefix+root.Children["range"].Module.Dir, "r/.terraform/modules/vpc//modules/sub")
		equal(t, "unpinned", fmt.Sprint(root.Children["range"].Unpinned, root.Children["git"].Unpinned), "true false")
	}
}

func TestACallIntoWhatAnotherDownloads(t *testing.T) {
	const source = "git::https://example.com/all.git?ref=v1.2.3"
	code := files{"main.tf": call("net", "./.terraform/modules/all/net") + call("all", source) + call("other", "./.terraform/modules/none/net")}
	fetching := NewLoader(t.Context(), func(asked, _ string) (Package, error) {
		_, dir, _ := sourceaddr.Split(asked)
		return Package{Files: files{"main.tf": "", "net/main.tf": ""}.fs(), Dir: dir, ID: "all", Pinned: true}, nil
	})
	root := resolve(t, fetching.Resolver(code.tree()), Entry{Dir: "."})
	equal(t, "source", root.Module.ByAddress["module.net"].SourceText, "git::https://example.com/all.git//net?ref=v1.2.3")
	equal(t, "fetched", root.Children["net"].Module.Prefix+root.Children["net"].Module.Dir, "all//net")
	equal(t, "no such call", root.Missing["other"].IsAbsent, true)

	code[".terraform/modules/modules.json"] = `{"Modules": [{"Source": "` + source + `", "Dir": ".terraform/modules/all"}]}`
	code[".terraform/modules/all/net/main.tf"] = ""
	root = resolve(t, NewLoader(t.Context(), nil).Resolver(code.tree()), Entry{Dir: "."})
	equal(t, "installed", root.Children["net"].Module.Prefix+root.Children["net"].Module.Dir, ".terraform/modules/all//net")
}

func TestRelativePath(t *testing.T) {
	for _, test := range [][3]string{{".", ".", "."}, {".", "a/b", "./a/b"}, {"a/b", ".", "../.."}, {"a/b", "a/bc", "../bc"}, {"a", "a/b", "./b"}, {"a", "a", "."}} {
		equal(t, test[0]+" to "+test[1], RelativePath(test[0], test[1]), test[2])
	}
}
