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

// write puts the draft on disk. The edits of a fix hold only together, so every
// file is written beside its target before any takes its place.
func (d *draft) write() error {
	staged := map[string]string{}
	defer func() {
		for _, temporary := range staged {
			_ = d.root.Remove(temporary)
		}
	}()
	for _, name := range d.edited() {
		err := d.unchangedOnDisk(name)
		if err == nil {
			staged[name], err = stage(d.root, name, d.files[name].Content)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s, so nothing was changed: %w", name, err)
		}
	}
	return d.replace(staged)
}

// replace moves each staged file into place, or none.
func (d *draft) replace(staged map[string]string) error {
	names := d.edited()
	for i, name := range names {
		if err := d.root.Rename(staged[name], name); err != nil {
			return errors.Join(fmt.Errorf("cannot replace %s: %w", name, err), d.restore(names[:i]))
		}
		delete(staged, name)
	}
	return nil
}

func (d *draft) unchangedOnDisk(name string) error {
	original, existed := d.originals[name]
	now, err := d.root.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !existed:
		return nil
	case err == nil && (!existed || !bytes.Equal(now, original)):
		return errors.New("it was edited while tfsteady ran")
	}
	return err
}

func (d *draft) restore(names []string) error {
	var errs []error
	for _, name := range names {
		if err := d.restoreFile(name); err != nil {
			errs = append(errs, fmt.Errorf("%s has its part of the fix and could not be put back: %w", name, err))
		}
	}
	return errors.Join(errs...)
}

func (d *draft) restoreFile(name string) error {
	original, existed := d.originals[name]
	if !existed {
		return d.root.Remove(name)
	}
	temporary, err := stage(d.root, name, original)
	if err != nil {
		return err
	}
	return d.root.Rename(temporary, name)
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
