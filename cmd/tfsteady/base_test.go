package main

import (
	"slices"
	"testing"

	"tfsteady/analyzer/finding"
)

func TestBaseAsFolder(t *testing.T) {
	w := newWorkspace(t, "old/main.tf", twoUsers, "new/main.tf", threeUsers)
	w.run("check new --base old", 1, "failure[index-shift] terraform_data.user")
	w.run("check old --base old", 0)
	w.run("instances new --base old", 0, "-/+ terraform_data.user[1]", "+ terraform_data.user[2]")
}

func TestBaseAsRevision(t *testing.T) {
	w := newWorkspace(t, "infra/main.tf", twoUsers, "infra/bucket.tf", optionalBucket)
	w.git("init --initial-branch=main")
	w.git("add --all")
	w.git("commit --message=Start")
	w.git("switch --create topic")
	w.write("infra/main.tf", threeUsers)
	w.git("commit --all --message=Insert")
	for _, path := range []string{".", "infra"} {
		found := w.report("check --base main "+path, 1).Findings
		if slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Rule == finding.AbsentInstance }) ||
			!slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Rule == finding.IndexShift }) {
			t.Errorf("in %s: got %+v", path, found)
		}
	}
	w.run("check --base HEAD", 0)
}

func TestFolderCannotStandInForARevision(t *testing.T) {
	w := newWorkspace(t, "main.tf", twoUsers)
	w.git("init --initial-branch=main")
	w.git("add --all")
	w.git("commit --message=Start")
	w.write("main.tf", threeUsers, "main/main.tf", threeUsers)
	w.run("check --base main", 1, "failure[index-shift]")
	w.run("check main --base ./main", 0)
}

func TestBaseBeforeTheFirstCommit(t *testing.T) {
	w := newWorkspace(t, "main.tf", optionalBucket)
	w.git("init")
	w.run("check --base HEAD", 0, "warning[absent-instance]")
	w.run("instances --base HEAD", 0, "+ terraform_data.bucket[0]")
}
