package analyzer_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
)

// published has the code of remote modules, by source and then "@" and any version.
type published map[string]string

func (p published) Module(_ context.Context, source, version string) (analyzer.RemoteModule, error) {
	if version != "" {
		source += "@" + version
	}
	code, found := p[source]
	if !found {
		return analyzer.RemoteModule{}, errors.New("it is gone")
	}
	return analyzer.RemoteModule{Package: mainFile(code), Dir: ".", ID: code, Pinned: true}, nil
}

func mainFile(code string) fstest.MapFS { return fstest.MapFS{"main.tf": {Data: []byte(code)}} }

func TestBaseModulesMakeAnEditOfEqualTrees(t *testing.T) {
	caller := mainFile(`module "m" { source = "acme/m/aws" }`)
	named := func(name string) published {
		return published{"acme/m/aws": `resource "terraform_data" "` + name + `" { input = "x" }`}
	}
	renamed := analyse(t, caller, caller, analyzer.Options{BaseModules: named("old"), Modules: named("new")})
	if len(renamed.Findings) != 1 || renamed.Findings[0].Rule != finding.AddressChange {
		t.Errorf("a rename in the module gives %+v", renamed.Findings)
	}
	same := analyse(t, caller, caller, analyzer.Options{BaseModules: named("old"), Modules: named("old")})
	if len(same.Findings) != 0 || same.Coverage.Roots != 0 {
		t.Errorf("equal modules give %+v", same)
	}
}

func TestUnreadModules(t *testing.T) {
	const (
		gone    = "module \"m\" {\n source = \"acme/gone/aws\"\n name = local.name\n}\n"
		other   = "resource \"terraform_data\" \"other\" { input = 1 }\n"
		flag    = "variable \"on\" { default = true }\n"
		counted = "resource \"terraform_data\" \"r\" { count = var.on ? 1 : 0 }\n"
	)
	name := func(expr string) string { return "locals { name = " + expr + " }\n" }
	pinned := func(version string) string {
		return "module \"m\" {\n source = \"acme/m/aws\"\n version = \"" + version + "\"\n on = var.on\n}\n" + flag
	}
	modules := published{
		"acme/m/aws@1.0.0": flag + counted + `output "id" { value = terraform_data.r[0].id }`,
		"acme/outer/aws":   "variable \"name\" {}\nvariable \"unused\" {}\nmodule \"inner\" {\n source = \"acme/gone/aws\"\n name = var.name\n}",
	}
	outer := func(name, unused string) string {
		return "module \"m\" {\n source = \"acme/outer/aws\"\n name = " + name + "\n unused = " + unused + "\n}\n"
	}
	for title, c := range map[string]struct {
		base, head string
		partial    bool
	}{
		"a comment":                         {gone + name("1"), "# Reviewed.\n" + gone + name("1"), false},
		"another block":                     {gone + name("1"), gone + name("1") + other, false},
		"the same value, spelled anew":      {gone + name("2"), gone + name("1 + 1"), false},
		"a new call":                        {name("1"), gone + name("1"), true},
		"a removed call":                    {gone + name("1"), name("1"), true},
		"an argument":                       {gone + name("1"), strings.Replace(gone, "local.name", "2", 1) + name("1"), true},
		"a value that flows in":             {gone + name("1"), gone + name("2"), true},
		"one that only other inputs show":   {gone + flag + name("var.on ? 1 : 2"), gone + flag + name("var.on ? 1 : 3"), true},
		"a move into it":                    {gone + name("1"), gone + name("1") + "moved {\n from = a.b\n to = module.m.a.b\n}", true},
		"a version that neither side reads": {pinned("2.0.0"), pinned("3.0.0"), true},
		"a version that head cannot read":   {pinned("1.0.0"), pinned("2.0.0"), true},
		"a version that base cannot read":   {pinned("0.9.0"), pinned("1.0.0"), true},
		"an input that a module passes on":  {outer("1", "1"), outer("2", "1"), true},
		"an input that it does not":         {outer("1", "1"), outer("1", "2"), false},
	} {
		t.Run(title, func(t *testing.T) {
			report := analyse(t, mainFile(c.base), mainFile(c.head), analyzer.Options{Modules: modules})
			if report.Complete() == c.partial || len(report.Skipped) != 1 || report.Skipped[0].File != "main.tf" || len(report.Findings) > 0 {
				t.Errorf("got %+v and %+v, want no finding and one skip with unchecked=%t", report.Findings, report.Skipped, c.partial)
			}
		})
	}
	if whole := analyse(t, nil, mainFile(gone+name("1")), analyzer.Options{}); !whole.Complete() || len(whole.Skipped) != 1 {
		t.Errorf("without a base: got %+v, want a plain skip", whole.Skipped)
	}
	caller := mainFile(pinned("1.0.0"))
	for _, options := range []analyzer.Options{{BaseModules: modules, Modules: published{}}, {BaseModules: published{}, Modules: modules}} {
		if report := analyse(t, caller, caller, options); report.Complete() || len(report.Findings) > 0 {
			t.Errorf("a module that one side lacks: got %+v and %+v", report.Findings, report.Skipped)
		}
	}
}
