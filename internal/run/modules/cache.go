package modules

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// cache is a folder of packages, by commit or by hash, and of notes on which
// package an address last led to. Several processes may share it.
type cache struct {
	dir   string
	limit int64
}

// cacheLayout is the cache's folder. It changes with the format of what is in it.
const cacheLayout = "modules-v1"

type note struct {
	ID     string `json:"id"`
	Dir    string `json:"dir"`
	Pinned bool   `json:"pinned"`
}

func noteName(at address) string {
	return fmt.Sprintf("%x.json", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", at.kind, at.location, at.selector)))
}

func (c cache) note(at address) (note, bool) {
	var n note
	content, err := c.read(noteName(at))
	ok := err == nil && json.Unmarshal(content, &n) == nil
	return n, ok
}

func (c cache) setNote(at address, n note) error {
	content, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return c.write(noteName(at), content)
}

// open is false for a package that is absent or damaged.
func (c cache) open(id string) (fs.FS, bool) {
	zipped, err := c.read(id + ".zip")
	if err != nil {
		return nil, false
	}
	files, err := openZip(zipped)
	return files, err == nil
}

func (c cache) add(id string, zipped []byte) (fs.FS, error) {
	files, err := openZip(zipped)
	if err != nil {
		return nil, err
	}
	return files, c.write(id+".zip", zipped)
}

func (c cache) read(name string) ([]byte, error) {
	name = filepath.Join(c.dir, filepath.Base(name))
	_ = os.Chtimes(name, time.Time{}, time.Now()) // only the order of eviction rests on it
	return os.ReadFile(name)
}

// write renames a finished file into place, so no reader sees half of it.
func (c cache) write(name string, content []byte) error {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return fmt.Errorf("creating the module cache: %w", err)
	}
	draft, err := os.CreateTemp(c.dir, "draft-")
	if err != nil {
		return fmt.Errorf("writing to the module cache: %w", err)
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), filepath.Join(c.dir, name))
	}
	if err != nil {
		return fmt.Errorf("writing to the module cache: %w", err)
	}
	c.trim()
	return nil
}

// trim removes the files that were used longest ago. What fails here, another
// process has already removed or will remove.
func (c cache) trim() {
	entries, _ := os.ReadDir(c.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	room := c.limit
	for _, file := range files {
		if room -= file.Size(); room < 0 {
			_ = os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
}
