package analyzer_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"tfsteady/analyzer"
)

// TestRules runs the archives in testdata/rules. Each has files under head/
// and base/ or both/, and a file "want" with a line for each finding and each skip.
func TestRules(t *testing.T) {
	eachArchive(t, "rules", func(t *testing.T, name string) {
		base, head, want := readArchive(t, name)
		report := analyse(t, base, head, analyzer.Options{})
		var got []string
		for _, f := range report.Findings {
			line := fmt.Sprintf("%s %s %s:%d %s", f.Level, f.Rule, f.File, f.Line, f.Address)
			if len(f.Inputs) > 0 {
				line += fmt.Sprint(" ", f.Inputs)
			}
			got = append(got, line)
		}
		for _, skip := range report.Skipped {
			got = append(got, fmt.Sprintf("skip %s:%d blocking=%t", skip.File, skip.Line, skip.Blocking))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}

func readArchive(t *testing.T, name string) (base, head fs.FS, want []string) {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	sides := map[string]fstest.MapFS{"base": {}, "head": {}}
	for _, file := range archive.Files {
		side, path, _ := strings.Cut(file.Name, "/")
		switch side {
		case "want":
			want = strings.FieldsFunc(string(file.Data), func(r rune) bool { return r == '\n' })
		case "both":
			sides["base"][path], sides["head"][path] = &fstest.MapFile{Data: file.Data}, &fstest.MapFile{Data: file.Data}
		default:
			sides[side][path] = &fstest.MapFile{Data: file.Data}
		}
	}
	if len(sides["base"]) > 0 {
		base = sides["base"]
	}
	return base, sides["head"], want
}

func TestAMessageNamesTheInputsThatBringTheError(t *testing.T) {
	found := single(`variable "stages" {; type = set(string); }; `+
		`variable "size" {; type = string; validation {; condition = contains(["s", "m"], var.size); error_message = "Unknown size."; }; }; `+
		`resource "terraform_data" "vm" {; input = var.size; }; resource "terraform_data" "stage" {; for_each = var.stages; }; `+
		`output "live" {; value = terraform_data.stage["live"].id; }`).filled("").findings(t, nil)
	if len(found) != 1 || !strings.HasPrefix(found[0].Message, `With stages = ["example"], the plan fails`) {
		t.Errorf("got %+v", found)
	}
	found = single(`variable "stage" {; type = string; }; resource "terraform_data" "stage" {; for_each = toset(["live"]); }; `+
		`output "id" {; value = terraform_data.stage[var.stage].id; }`).filled("").findings(t, nil)
	if len(found) != 1 || !strings.HasPrefix(found[0].Message, "With stage = ") {
		t.Errorf("got %+v", found)
	}
}

func TestNoSecretIsReported(t *testing.T) {
	archives, _ := filepath.Glob("testdata/rules/secret-*.txtar")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range archives {
		base, head, _ := readArchive(t, name)
		if report, _ := json.Marshal(analyse(t, base, head, analyzer.Options{})); strings.Contains(string(report), "SECRET") {
			t.Errorf("%s: %s", name, report)
		}
	}
}

// eachArchive runs a subtest for each archive in a folder of testdata.
func eachArchive(t *testing.T, folder string, test func(t *testing.T, name string)) {
	archives, _ := filepath.Glob("testdata/" + folder + "/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) { test(t, name) })
	}
}
