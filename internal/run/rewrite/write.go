package rewrite

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
)

// writer puts a draft on disk.
type writer struct {
	root *os.Root
	*draft
}

// write puts every file beside its target before any takes its place, because
// the edits of a fix hold only together.
func (w writer) write() error {
	staged := map[string]string{}
	defer func() {
		for _, temporary := range staged {
			_ = w.root.Remove(temporary)
		}
	}()
	for _, name := range w.edited() {
		err := w.unchangedOnDisk(name)
		if err == nil {
			staged[name], err = stage(w.root, name, w.files[name].Content)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s, so nothing was changed: %w", name, err)
		}
	}
	return w.replace(staged)
}

// replace moves each staged file into place, or none.
func (w writer) replace(staged map[string]string) error {
	names := w.edited()
	for i, name := range names {
		if err := w.root.Rename(staged[name], name); err != nil {
			return errors.Join(fmt.Errorf("cannot replace %s: %w", name, err), w.restore(names[:i]))
		}
		delete(staged, name)
	}
	return nil
}

func (w writer) unchangedOnDisk(name string) error {
	original, existed := w.originals[name]
	now, err := w.root.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !existed:
		return nil
	case err == nil && (!existed || !bytes.Equal(now, original)):
		return errors.New("it was edited while tfsteady ran")
	}
	return err
}

func (w writer) restore(names []string) error {
	var errs []error
	for _, name := range names {
		if err := w.restoreFile(name); err != nil {
			errs = append(errs, fmt.Errorf("%s has its part of the fix and could not be put back: %w", name, err))
		}
	}
	return errors.Join(errs...)
}

func (w writer) restoreFile(name string) error {
	original, existed := w.originals[name]
	if !existed {
		return w.root.Remove(name)
	}
	temporary, err := stage(w.root, name, original)
	if err != nil {
		return err
	}
	return w.root.Rename(temporary, name)
}

// stage writes content to a hidden file beside name, with name's mode and owner.
func stage(root *os.Root, name string, content []byte) (string, error) {
	temporary := path.Join(path.Dir(name), ".tfsteady-"+rand.Text())
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	if info, missing := root.Stat(name); missing == nil {
		keepOwner(file, info)
		err = file.Chmod(info.Mode())
	}
	if err == nil {
		_, err = file.Write(content)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, root.Remove(temporary))
	}
	return temporary, nil
}
