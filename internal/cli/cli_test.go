package cli

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tfsteady/analyzer/finding"
)

func TestFlags(t *testing.T) {
	parse := func(args string) (r request, err error) {
		err = r.parse(flag.NewFlagSet("check", flag.ContinueOnError), strings.Fields(args), "text", "json")
		return r, err
	}
	for args, want := range map[string]request{
		"":                                 {path: ".", format: "text"},
		"--base main prod --format=json":   {path: "prod", base: "main", format: "json"},
		"--var-file a -var-file b":         {path: ".", format: "text", varFiles: []string{"a", "b"}},
		"--terraform-version v1.5.7 -- -x": {path: "-x", format: "text", version: "1.5.7"},
	} {
		if got, err := parse(args); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", args, got, err)
		}
	}
	for args, want := range map[string]string{
		"a b":                     "takes one folder",
		"--base=":                 "--base is empty",
		"--state=":                "it is empty",
		"--base":                  "a value must follow --base",
		"--bsae main":             "unknown flag --bsae",
		"--format xml":            `"xml"`,
		"--engine tofu":           `"tofu"`,
		"--terraform-version 1.5": "must be X.Y.Z",
	} {
		_, err := parse(args)
		if _, isUsage := errors.AsType[usageError](err); !isUsage || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want a usage error with %q", args, err, want)
		}
	}
}

func TestAStateNamesItsRootAndEnvironment(t *testing.T) {
	top, err := onDisk(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(top)
	if err := errors.Join(os.MkdirAll("live/app", 0o755), os.Mkdir("live/v@2", 0o755), os.WriteFile("a=b.json", nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	for given, want := range map[string][3]string{
		"state.json":          {"", "", "state.json"},
		"a=b.json":            {"", "", "a=b.json"},
		"app=state.json":      {"live/app", "", "state.json"},
		"live/app=state.json": {"live/app", "", "state.json"},
		"app@prod=state.json": {"live/app", "prod", "state.json"},
		"v@2=state.json":      {"live/v@2", "", "state.json"},
	} {
		root, environment, file := place{given: "live", top: top, dir: "live"}.splitState(given)
		if got := [3]string{root, environment, file}; got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func TestPathsStartAtTheReader(t *testing.T) {
	top := t.TempDir()
	outside := filepath.Join(t.TempDir(), "prod.tfvars")
	for name, want := range map[string]string{
		"live/main.tf": "main.tf", "live": ".", "modules/a.tf": "../modules/a.tf", "": "", "acme/net/aws//main.tf": "acme/net/aws//main.tf", outside: outside,
	} {
		shared := &finding.Fix{Edits: []finding.Edit{{File: name}}}
		report := &finding.Report{Findings: []finding.Finding{{File: name, Fix: shared}, {Fix: shared}}}
		viewpoint{top, filepath.Join(top, "live")}.report(report)
		if report.Findings[0].File != want || shared.Edits[0].File != want {
			t.Errorf("%s: got %s and %s, want %s", name, report.Findings[0].File, shared.Edits[0].File, want)
		}
	}
}

func TestExitStatus(t *testing.T) {
	warned := finding.Report{Findings: []finding.Finding{{Level: finding.Warning}}}
	skipped := func(skip finding.Skip) finding.Report { return finding.Report{Skipped: []finding.Skip{skip}} }
	for name, c := range map[string]struct {
		report    finding.Report
		threshold finding.Level
		want      int
	}{
		"below the threshold":    {warned, finding.Failure, exitPass},
		"at the threshold":       {warned, finding.Warning, exitFindings},
		"a syntax error":         {skipped(finding.Skip{Blocking: true}), finding.Failure, exitFindings},
		"an unread module":       {skipped(finding.Skip{Unchecked: true}), finding.Failure, exitPass},
		"a bug that costs a fix": {skipped(finding.Skip{Internal: true}), finding.Failure, exitPass},
		"a bug that hides code":  {skipped(finding.Skip{Internal: true, Unchecked: true}), finding.Never, exitTrouble},
	} {
		if got := status(&c.report, c.threshold); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
