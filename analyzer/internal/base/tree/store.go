package tree

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"tfsteady/analyzer/internal/base/tree/memo"
)

// store asks the file system about each resolved name once.
type store struct {
	files    fs.FS
	ledger   *ledger
	folders  memo.Map[string, result[[]Entry]]
	contents memo.Map[string, result[[]byte]]
	links    memo.Map[string, result[string]]
	// compared has contents that Diff has read, by name. They count only once they are asked for.
	compared sync.Map
}

type result[T any] struct {
	value T
	err   error
}

func (s *store) list(dir string) ([]Entry, error) {
	r := s.folders.Get(dir, func() result[[]Entry] {
		if strings.Count(dir, "/") >= MaxDepth {
			return result[[]Entry]{err: s.ledger.exceed(dir, limitDepth)}
		}
		listed, err := fs.ReadDir(s.files, dir)
		if err != nil {
			return result[[]Entry]{err: s.ledger.fault(err)}
		}
		if s.ledger.entries.Add(int64(len(listed))) > MaxEntries {
			return result[[]Entry]{err: s.ledger.exceed(".", limitEntries)}
		}
		return result[[]Entry]{value: entriesOf(listed)}
	})
	return r.value, r.err
}

func entriesOf(listed []fs.DirEntry) []Entry {
	entries := make([]Entry, len(listed))
	for i, item := range listed {
		entries[i] = Entry{Name: item.Name(), Kind: kindOf(item), listed: item}
	}
	slices.SortFunc(entries, byName)
	return entries
}

func kindOf(item fs.DirEntry) Kind {
	switch mode := item.Type(); {
	case !utf8.ValidString(item.Name()): // io/fs cannot open it
		return Other
	case mode&fs.ModeSymlink != 0:
		return Link
	case mode.IsDir():
		return Folder
	case mode.IsRegular():
		return File
	}
	return Other
}

func (s *store) read(name string) ([]byte, error) {
	r := s.contents.Get(name, func() result[[]byte] {
		content, err := s.readAll(name)
		return result[[]byte]{content, err}
	})
	return r.value, r.err
}

// readAll trusts no stated size: it stops reading at the limit.
func (s *store) readAll(name string) ([]byte, error) {
	if s.ledger.bytes.Load() > MaxBytes {
		return nil, s.ledger.exceed(".", limitBytes)
	}
	if content, ok := s.compared.Load(name); ok {
		s.ledger.bytes.Add(int64(len(content.([]byte))))
		return content.([]byte), nil
	}
	file, err := s.files.Open(name)
	if err != nil {
		return nil, s.ledger.fault(err)
	}
	defer file.Close()
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	size, err := buffer.ReadFrom(io.LimitReader(file, MaxFileBytes+1))
	switch {
	case err != nil:
		return nil, s.ledger.fault(refuse(name, err))
	case s.ledger.bytes.Add(size) > MaxBytes:
		return nil, s.ledger.exceed(".", limitBytes)
	case size > MaxFileBytes:
		return nil, s.ledger.exceed(name, limitFileBytes)
	}
	return slices.Clip(append([]byte{}, buffer.Bytes()...)), nil
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (s *store) readLink(name string) (string, error) {
	r := s.links.Get(name, func() result[string] {
		if _, ok := s.files.(fs.ReadLinkFS); !ok {
			return result[string]{err: refuse(name, ErrLink)}
		}
		target, err := fs.ReadLink(s.files, name)
		switch {
		case errors.Is(err, fs.ErrInvalid): // what fs.Sub gives for a file system without links
			return result[string]{err: refuse(name, ErrLink)}
		case err != nil:
			return result[string]{err: s.ledger.fault(err)}
		case target == "":
			return result[string]{err: refuse(name, ErrLink)}
		}
		return result[string]{value: filepath.ToSlash(target)}
	})
	return r.value, r.err
}
