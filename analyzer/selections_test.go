package analyzer_test

import (
	"strings"
	"testing"

	"tfsteady/analyzer"
)

func TestSelectionsWithTooManyInstancesAreSkipped(t *testing.T) {
	with := func(last string) revision {
		return revision{"main.tf": `variable "stage" {}
resource "terraform_data" "host" { count = { a = 60000, b = 60000, c = 1 }[var.stage] }
resource "terraform_data" "user" { count = { a = 0, b = 0, c = ` + last + ` }[var.stage] }`}
	}
	report := analyse(t, with("1").tree(), with("2").tree(), analyzer.Options{})
	if verdictOf(report) != "" || len(report.Skipped) != 1 || !strings.Contains(report.Skipped[0].Reason, "some values were not tried") {
		t.Errorf("got %q, and skipped %v", verdictOf(report), report.Skipped)
	}
}
