package snapshot

import (
	"bytes"
	"io"
	"io/fs"
)

var _ interface {
	fs.ReadFileFS
	fs.ReadDirFS
	fs.StatFS
	fs.ReadLinkFS
} = (*Snapshot)(nil)

// Lstat implements [fs.ReadLinkFS].
func (s *Snapshot) Lstat(name string) (fs.FileInfo, error) {
	found, err := s.find(name)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	return found, nil
}

// Stat is Lstat.
func (s *Snapshot) Stat(name string) (fs.FileInfo, error) { return s.Lstat(name) }

// ReadFile implements [fs.ReadFileFS].
func (s *Snapshot) ReadFile(name string) ([]byte, error) {
	content, err := s.read(name, 0)
	return bytes.Clone(content), err
}

// ReadLink implements [fs.ReadLinkFS].
func (s *Snapshot) ReadLink(name string) (string, error) {
	target, err := s.read(name, fs.ModeSymlink)
	return string(target), err
}

func (s *Snapshot) read(name string, kind fs.FileMode) (content []byte, err error) {
	found, err := s.findKind(name, kind)
	if err == nil {
		content, err = s.content(name, found)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return content, nil
}

// ReadDir implements [fs.ReadDirFS].
func (s *Snapshot) ReadDir(name string) ([]fs.DirEntry, error) {
	var children []entry
	found, err := s.findKind(name, fs.ModeDir)
	if err == nil {
		children, err = s.children(found)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	entries := make([]fs.DirEntry, len(children))
	for i, child := range children {
		entries[i] = child
	}
	return entries, nil
}

func (s *Snapshot) findKind(name string, kind fs.FileMode) (entry, error) {
	found, err := s.find(name)
	if err == nil && found.Type() != kind {
		err = fs.ErrInvalid
	}
	return found, err
}

// Open implements [fs.FS].
func (s *Snapshot) Open(name string) (fs.File, error) {
	info, err := s.Lstat(name)
	if err != nil {
		return nil, err
	}
	opened := &file{info: info}
	var content []byte
	if info.IsDir() {
		opened.entries, err = s.ReadDir(name)
	} else {
		content, err = s.read(name, 0)
	}
	if err != nil {
		return nil, err
	}
	opened.Reset(content)
	return opened, nil
}

// file is an open file or folder.
type file struct {
	bytes.Reader
	info    fs.FileInfo
	entries []fs.DirEntry
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *file) Close() error               { return nil }

func (f *file) ReadDir(n int) ([]fs.DirEntry, error) {
	switch {
	case !f.info.IsDir():
		return nil, fs.ErrInvalid
	case n <= 0:
		n = len(f.entries)
	case len(f.entries) == 0:
		return nil, io.EOF
	}
	n = min(n, len(f.entries))
	next := f.entries[:n:n]
	f.entries = f.entries[n:]
	return next, nil
}
