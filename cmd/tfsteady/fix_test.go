package main

import (
	"strings"
	"testing"
)

func TestFixTwiceEqualsOnce(t *testing.T) {
	asSaved := func(text string) string { return "\ufeff" + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\r\n") }
	w := newWorkspace(t, "main.tf", asSaved(optionalBucket))
	want := asSaved(strings.Replace(optionalBucket, "terraform_data.bucket[0].id", "one(terraform_data.bucket[*].id)", 1))
	w.run("check --fail-on warning", 1, "+  value = one(terraform_data.bucket[*].id)", "1 can be fixed with --fix")
	for _, texts := range [][]string{{"fixed[absent-instance]", "wrote main.tf"}, nil} {
		w.run("check --fix --fail-on warning", 0, texts...)
		if got := w.read("main.tf"); got != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestFixAgainstABase(t *testing.T) {
	w := newWorkspace(t, "old/main.tf", twoUsers, "new/main.tf", threeUsers)
	if found := w.report("check new --base old --fix", 0).Findings; len(found) > 0 {
		t.Errorf("left: %+v", found)
	}
	w.run("instances new --base old", 0, `> terraform_data.user["bea"] (moved from terraform_data.user[0])`, "1 added, 2 moved, 0 destroyed")
	if w.read("old/main.tf") != twoUsers {
		t.Error("base was changed")
	}
}

func TestFixKeepsBytesThatAreNotUTF8(t *testing.T) {
	const comment = " # caf\xe9"
	w := newWorkspace(t, "main.tf", strings.Replace(optionalBucket, "[0].id", "[0].id"+comment, 1))
	w.run("check --fix", 0, "wrote main.tf")
	if got := w.read("main.tf"); !strings.Contains(got, "[*].id)"+comment+"\n") {
		t.Errorf("got %q", got)
	}
}
