package overlay

import (
	"errors"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"
)

func TestPatchedTree(t *testing.T) {
	file := &fstest.MapFile{Data: []byte("old")}
	tree := New(
		fstest.MapFS{"kept": file, "a/edited": file, "a/kept": file, "a/removed": file, "gone/deep/x": file, "was-file": file, "was-dir/x": file},
		Patch{
			"a/edited": {Content: []byte("new")}, "a/removed": {Removed: true}, "gone": {Removed: true}, "b/c/added": {Content: []byte("new")},
			"was-file": {Removed: true}, "was-file/x": {Content: []byte("new")}, "was-dir": {Content: []byte("a"), Link: true},
		},
	)
	var got []string
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		var content []byte
		switch {
		case err != nil || entry.IsDir():
		case entry.Type() == fs.ModeSymlink:
			target, _ := tree.ReadLink(name)
			content = []byte("to " + target)
		default:
			content, err = fs.ReadFile(tree, name)
		}
		got = append(got, name+":"+string(content))
		return err
	})
	want := []string{".:", "a:", "a/edited:new", "a/kept:old", "b:", "b/c:", "b/c/added:new", "kept:old", "was-dir:to a", "was-file:", "was-file/x:new"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, name := range []string{"a/removed", "gone", "gone/deep", "gone/deep/x", "was-dir/x", "b/other"} {
		_, errOpen := tree.Open(name)
		_, errStat := tree.Lstat(name)
		_, errList := tree.ReadDir(name)
		if !errors.Is(errOpen, fs.ErrNotExist) || !errors.Is(errStat, fs.ErrNotExist) || !errors.Is(errList, fs.ErrNotExist) {
			t.Errorf("%s: got %v, %v and %v", name, errOpen, errStat, errList)
		}
	}
}
