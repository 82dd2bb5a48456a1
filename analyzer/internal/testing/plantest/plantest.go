// Package plantest makes programs and roots from one line of code, for table tests.
//
// In that line ";" ends a line, «base|head» marks an edit, "data a {" starts a terraform_data
// resource, and "@a" refers to one. "--- name;" starts another file, and a bare "---" the module in ./child.
package plantest

import (
	"regexp"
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

// Defaults leaves every variable to its default. One that has none comes from outside the repository.
var Defaults = plan.Inputs{Variable: func(*config.Block) *value.Value { return nil }, Workspace: value.StringOf("default")}

var (
	edit     = regexp.MustCompile(`«([^|»]*)\|([^»]*)»`)
	resource = regexp.MustCompile(`\bdata (\S+) \{`)
	fileName = regexp.MustCompile(`^ ([\w./-]+);`)
)

// Trees returns the files before and after the edits.
func Trees(code string) (base, head fstest.MapFS) {
	files := func(side string) fstest.MapFS {
		text := resource.ReplaceAllString(edit.ReplaceAllString(code, side), `resource "terraform_data" "$1" {;`)
		all := fstest.MapFS{}
		for file := range strings.SplitSeq(" main.tf;"+text, "---") {
			name := "child/main.tf"
			if match := fileName.FindStringSubmatch(file); match != nil {
				name, file = match[1], file[len(match[0]):]
			}
			all[name] = &fstest.MapFile{Data: []byte(strings.NewReplacer(";", "\n", "@", "terraform_data.").Replace(file))}
		}
		return all
	}
	return files("$1"), files("$2")
}

// Base returns the program before the edits.
func Base(t *testing.T, code string) *plan.Program {
	t.Helper()
	base, _ := Trees(code)
	return programOf(t, base)
}

// Head returns the program after the edits.
func Head(t *testing.T, code string) *plan.Program {
	t.Helper()
	_, head := Trees(code)
	return programOf(t, head)
}

func programOf(t *testing.T, files fstest.MapFS) *plan.Program {
	t.Helper()
	node, err := config.NewLoader(t.Context(), nil).Resolver(tree.New(files)).Node(config.Entry{Dir: "."})
	if err != nil || len(node.Problems) > 0 {
		t.Fatal(err, node)
	}
	context := &eval.Context{Engine: engine.NewestTerraform, Budget: budget.New(t.Context(), budget.RootSteps)}
	return plan.NewProgram(node, context, schema.Builtin(), &plan.Index{})
}
