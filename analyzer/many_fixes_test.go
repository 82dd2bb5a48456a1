package analyzer_test

import (
	"fmt"
	"strings"
	"testing"

	"tfsteady/analyzer"
)

func TestAllFixesLeavesNoneUntried(t *testing.T) {
	// Each proof is charged for parsing its file again, and these are long.
	padding := strings.Repeat("# "+strings.Repeat("-", 100)+"\n", 1000)
	files := revision{}
	for i := range 8 {
		files[fmt.Sprintf("root%d/main.tf", i)] = padding + `variable "on" { default = true }
resource "terraform_data" "r" { count = var.on ? 1 : 0 }
output "id" { value = terraform_data.r[0].id }
`
	}
	for _, all := range []bool{false, true} {
		var last string
		report := analyse(t, nil, files.tree(), analyzer.Options{AllFixes: all, Activity: func(line string) { last = line }})
		fixed := 0
		for _, f := range report.Findings {
			if f.Fix != nil {
				fixed++
			}
		}
		if fixed == 0 || fixed+report.UntriedFixes != len(files) || all != (report.UntriedFixes == 0) || last != "Tried fixes for 8 of 8 findings" {
			t.Errorf("with AllFixes=%t: %d fixed, %d untried, and then %q", all, fixed, report.UntriedFixes, last)
		}
	}
}

func TestProofEvaluatesOnlyWhatThePatchReaches(t *testing.T) {
	const pastALimit = `resource "terraform_data" "huge" { input = setproduct(range(1000), range(1000), range(1000)) }` + "\n"
	named := func(name string) revision {
		return revision{"main.tf": pastALimit + fmt.Sprintf("resource \"terraform_data\" %q { input = \"x\" }\n", name)}
	}
	report := analyse(t, named("old").tree(), named("new").tree(), analyzer.Options{})
	if len(report.Findings) != 1 || report.Findings[0].Fix == nil {
		t.Errorf("got %+v", report)
	}
}
