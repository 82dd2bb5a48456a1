package tree

import (
	"bytes"
	"errors"
	"io"
	"path"
	"slices"
)

// Diff returns the sorted names of the files and links that differ between two
// trees, or that only one has. It does not enter what tools keep for themselves.
func Diff(base, head *Tree) ([]string, error) {
	d := differ{base: base, head: head}
	if err := d.folder(".", true, true); err != nil {
		return nil, err
	}
	slices.Sort(d.changed)
	return d.changed, nil
}

var toolFolders = []string{".git", ".terraform", ".terragrunt-cache"}

// codeExtensions tell the files that an analysis will most likely read. Up to keptBytes of them are kept for it.
var codeExtensions = []string{".tf", ".tofu", ".tfvars", ".hcl"}

const chunkBytes, keptBytes = 64 << 10, 64 << 20

type differ struct {
	base, head *Tree
	changed    []string
	kept       int
	chunks     [2][chunkBytes]byte
}

func (d *differ) folder(dir string, inBase, inHead bool) (err error) {
	var before, after []Entry
	if inBase {
		if before, err = d.base.list(dir); err != nil {
			return err
		}
	}
	if inHead {
		if after, err = d.head.list(dir); err != nil {
			return err
		}
	}
	absent := Entry{Kind: Other}
	for len(before)+len(after) > 0 && err == nil {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Name < after[0].Name:
			err = d.entry(dir, before[0].Name, before[0], absent)
			before = before[1:]
		case len(before) == 0 || after[0].Name < before[0].Name:
			err = d.entry(dir, after[0].Name, absent, after[0])
			after = after[1:]
		default:
			err = d.entry(dir, after[0].Name, before[0], after[0])
			before, after = before[1:], after[1:]
		}
	}
	return err
}

func (d *differ) entry(dir, name string, before, after Entry) (err error) {
	if slices.Contains(toolFolders, name) {
		return nil
	}
	name = join(dir, name)
	hasContent := func(e Entry) bool { return e.Kind == File || e.Kind == Link }
	same := !hasContent(before) && !hasContent(after)
	switch {
	case before.Kind == Folder || after.Kind == Folder:
		err = d.folder(name, before.Kind == Folder, after.Kind == Folder)
	case before.Kind == File && after.Kind == File:
		same, err = d.sameFile(name, before, after)
	case before.Kind == Link && after.Kind == Link:
		// A link that cannot be read has no target, and a fault is kept for Err.
		from, _ := d.base.store.readLink(name)
		to, _ := d.head.store.readLink(name)
		same = from == to
	}
	if !same {
		d.changed = append(d.changed, name)
	}
	return err
}

// sameFile streams both files: most are of no use to the analysis, and must
// not count against its limits.
func (d *differ) sameFile(name string, before, after Entry) (bool, error) {
	sizeBefore, errBefore := d.base.size(name, before)
	sizeAfter, errAfter := d.head.size(name, after)
	if err := errors.Join(errBefore, errAfter); err != nil || sizeBefore != sizeAfter {
		return false, err
	}
	first, err := d.base.open(name)
	if err != nil {
		return false, err
	}
	defer first.Close()
	second, err := d.head.open(name)
	if err != nil {
		return false, err
	}
	defer second.Close()
	for left := sizeAfter; left > 0; left -= chunkBytes {
		a, b := d.chunks[0][:min(left, chunkBytes)], d.chunks[1][:min(left, chunkBytes)]
		_, errBefore = io.ReadFull(first, a)
		_, errAfter = io.ReadFull(second, b)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return false, refuse(name, err)
		}
		if !bytes.Equal(a, b) {
			return false, nil
		}
	}
	if sizeAfter <= chunkBytes && d.kept < keptBytes && slices.Contains(codeExtensions, path.Ext(name)) {
		content := append([]byte{}, d.chunks[0][:sizeAfter]...)
		d.kept += len(content)
		d.base.keep(name, content)
		d.head.keep(name, content)
	}
	return true, nil
}

// keep saves the store from opening a file again.
func (t *Tree) keep(name string, content []byte) {
	if _, ok := t.overlay[name]; !ok {
		t.store.compared.Store(name, slices.Clip(content))
	}
}

func (t *Tree) size(name string, entry Entry) (int64, error) {
	if content, ok := t.overlay[name]; ok {
		return int64(len(content)), nil
	}
	info, err := entry.listed.Info()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func (t *Tree) open(name string) (io.ReadCloser, error) {
	if content, ok := t.overlay[name]; ok {
		return io.NopCloser(bytes.NewReader(content)), nil
	}
	return t.store.files.Open(name)
}
