package job

import (
	"encoding/json"
	"slices"
	"testing"
)

// The literals are what earlier releases stored.
func TestStoredFormsAreRead(t *testing.T) {
	const externalID = "base=abc&delivery=d-1&group=&pull=12&v=1"
	want := Reference{Subject: Subject{Pull: 12}, MergeBase: "abc", Delivery: "d-1"}
	if got, ok := ParseReference(externalID); !ok || got != want || want.String() != externalID {
		t.Errorf("read %+v, %t; wrote %s", got, ok, want)
	}

	var j Job
	stored := `{"delivery":"d-1","action":"fix","installation":7,"repo":{"id":9,"owner":"acme","name":"infra","url":"u"},"pull":12,"head":"h","run":3,"sender":"dev"}`
	err := json.Unmarshal([]byte(stored), &j)
	if (j != Job{"d-1", Fix, 7, Repo{9, "acme", "infra", "u"}, Subject{Pull: 12}, "h", "", 3, "dev"}) {
		t.Errorf("read %+v, %v", j, err)
	}
}

func TestForeignExternalIDIsNoReference(t *testing.T) {
	for _, id := range []string{"", "12", "v=2&pull=12", "v=1&pull=x", "v=1&pull=0", "%zz"} {
		if got, ok := ParseReference(id); ok {
			t.Errorf("%q gave %+v", id, got)
		}
	}
}

func TestKeyIsThePullRequest(t *testing.T) {
	first := Job{Repo: Repo{ID: 9}, Subject: Subject{Pull: 12}, Head: "a"}
	pushed, other, queued := first, first, first
	pushed.Head, other.Pull, queued.GroupBase = "b", 13, "c"
	excludes := func(j Job) bool {
		return slices.ContainsFunc(j.Keys(), func(key string) bool { return slices.Contains(first.Keys(), key) })
	}
	twin := other
	twin.Head, other.Head, queued.Head = first.Head, "other", "queued"
	if !excludes(pushed) || !excludes(twin) || excludes(other) || excludes(queued) {
		t.Errorf("keys: %s %s %s %s %s", first.Keys(), pushed.Keys(), twin.Keys(), other.Keys(), queued.Keys())
	}
}
