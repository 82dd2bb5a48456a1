package analyzer_test

import (
	"context"
	"errors"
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
