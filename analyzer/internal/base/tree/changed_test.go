package tree

import (
	"io/fs"
	"testing"
	"testing/fstest"
)

func TestChangedFollowsLinks(t *testing.T) {
	link := func(to string) *fstest.MapFile { return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(to)} }
	head := New(fstest.MapFS{
		"a/b/edited.tf": {}, "a/same.tf": {}, "c/same.tf": {},
		"to-edited.tf": link("a/b/edited.tf"), "to-b": link("a/b"), "redirected": link("c"),
	})
	changed := NewChanged(head, []string{"a/b/edited.tf", "redirected", "gone/main.tf"})
	for name, want := range map[string][2]bool{
		"a/b/edited.tf": {true, true}, "to-edited.tf": {true, true}, "to-b/edited.tf": {true, true},
		"redirected/same.tf": {true, true}, "gone/main.tf": {true, true},
		".": {false, true}, "a": {false, true}, "to-b": {false, true}, "gone": {false, true},
		"a/same.tf": {}, "c": {}, "c/same.tf": {}, "absent": {},
	} {
		if got := [2]bool{changed.Has(name), changed.HasWithin(name)}; got != want {
			t.Errorf("%s: Has and HasWithin are %v, want %v", name, got, want)
		}
	}
}
