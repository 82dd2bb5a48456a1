package analyzer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/plantest"
)

const backend = `terraform {; backend "local" {} ;};`

// said returns the failures and warnings as users read them, each with its table and with whether it has a fix.
func said(report *finding.Report) string {
	var lines []string
	for _, f := range slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return f.Level == finding.Notice }) {
		line := fmt.Sprintf("%s: %s", f.Level, f.Message)
		for _, row := range f.Shifts {
			line += fmt.Sprintf(" | %s %s > %s %s", row.Index, row.Before, row.After, row.Action)
		}
		if f.Fix != nil {
			line += " (fix)"
		}
		lines = append(lines, strings.ReplaceAll(line, "terraform_data.", ""))
	}
	return strings.Join(lines, "\n")
}

func TestWhatShiftsAndRenamesSay(t *testing.T) {
	counted := func(list, argument string) string {
		return `locals { l = ` + list + ` }; data a { count = length(local.l); ` + argument + ` = local.l[count.index] ;};`
	}
	const state = `data "terraform_remote_state" "net" { backend = "local" };`
	for _, c := range []struct{ name, code, want string }{
		{"replaced and destroyed", counted(`[«"x",|» "y", "z"]`, "triggers_replace"),
			`failure: Terraform will replace a[0] and [1], and destroy [2], because "y" moves from index [1] to [0], and 1 other item moves too.` +
				` | [0] "x" > "y" replaced | [1] "y" > "z" replaced | [2] "z" >  destroyed (fix)`},
		{"only rewritten", counted(`[«|"x",» "y"]`, "input"),
			`failure: Terraform will rewrite a[0] in place, because "y" moves from index [0] to [1]. | [0] "y" > "x" rewritten in place | [1]  > "y" created (fix)`},
		{"unknown items", state + counted(`[«data.terraform_remote_state.net.outputs.ids[0],|» "id-${data.terraform_remote_state.net.outputs.id}"]`, "input"),
			`failure: Terraform will destroy a[1], and rewrite [0] in place, because "id-${data.terraform_remote_state.net.outputs.id}" moves from index [1] to [0].` +
				` | [0] data.terraform_remote_state.net.outputs.ids[0] > "id-${data.terraform_remote_state.net.outputs.id}" rewritten in place` +
				` | [1] "id-${data.terraform_remote_state.net.outputs.id}" >  destroyed`},
		{"a list from outside", backend + state + counted(`concat(«|["x"],» data.terraform_remote_state.net.outputs.ids)`, "input"),
			`warning: Terraform will rewrite or replace instances of a, because the items of data.terraform_remote_state.net.outputs.ids move to higher indexes.` +
				` Which instances exist depends on data.terraform_remote_state.net.outputs, which the repository does not hold.`},
		{"a library's list", `variable "l" { default = [] };` + counted(`concat(«|["x"],» var.l)`, "input"),
			`warning: Terraform will rewrite or replace instances of a, because the items of var.l move to higher indexes. Which instances exist is up to the module's callers.`},
		{"a library's new list, which no caller sets", `variable "l" { default = [] }; «|variable "first" { default = [] }»;` + counted(`concat(«|var.first,» var.l)`, "input"), ""},
		{"keys from outside", backend + `variable "names" { type = set(string) }; data a { for_each = { for n in var.names : "«|p-»${n}" => n }; input = each.value ;}`,
			`warning: Terraform will destroy any instances that a has and create them again under new keys, because the keys are spelled another way: var.names[*] becomes "p-${var.names[*]}".` +
				` Which instances exist depends on var.names, which the repository does not hold.`},
		{"a rename", `data «a|b» { input = "x" ;}`, `failure: Terraform will destroy a and create it again as b, because no moved block leads it there. (fix)`},
		{"a mistyped target", `data «a|b» { input = "x" ;}; «|moved {; from = @a; to = @c ;}»`,
			`failure: Terraform will destroy a and create it again as b, because a moved block leads to c, which is not declared. (fix)`},
		{"a rename under a flag from outside", backend + `variable "on" { type = bool }; data «a|b» { count = var.on ? 1 : 0; input = "x" ;}`,
			`warning: Terraform will destroy any instances that a has and create them again in b, because no moved block leads them there.` +
				` Which instances exist depends on var.on, which the repository does not hold. (fix)`},
	} {
		base, head := plantest.Trees(c.code)
		if got := said(analyse(t, base, head, analyzer.Options{})); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestBlockInAnotherRoot(t *testing.T) {
	const block, removed, imported = `data a { input = "x" ;};`, `removed {; from = @a; lifecycle { destroy = false } ;};`, `import {; to = @a; id = "x" ;};`
	for _, c := range []struct{ name, old, next, want string }{
		{"cut and pasted", "", "", "warning: Terraform will destroy a in the root old and create it again in the root new, because each root has its own state."},
		{"only removed", removed, "", "warning: Terraform will try to create a a second time in the root new, because the root old lets go of it and nothing imports it here."},
		{"only imported", "", imported, "warning: Terraform will destroy a in the root old, although the root new imports it, because no removed block takes it out of the old state."},
		{"removed and imported", removed, imported, ""},
	} {
		before, after := plantest.Trees(backend + `data stays { input = "y" ;}; «` + block + `|` + c.old + `»`)
		_, next := plantest.Trees(backend + block + c.next)
		base, head := fstest.MapFS{"old/main.tf": before["main.tf"]}, fstest.MapFS{"old/main.tf": after["main.tf"], "new/main.tf": next["main.tf"]}
		if got := said(analyse(t, base, head, analyzer.Options{})); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}
