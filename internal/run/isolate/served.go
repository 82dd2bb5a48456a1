package isolate

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"time"
)

// servedTree is a tree of the parent's, as the child sees it.
type servedTree struct {
	parent parent
	number int
}

func (t servedTree) ask(method, name string) (FileReply, error) {
	var reply FileReply
	if err := t.parent.call(method, FileRequest{Tree: t.number, Name: name}, &reply); err != nil {
		return reply, err
	}
	return reply, reply.Err.restore()
}

func (t servedTree) Open(name string) (fs.File, error) {
	info, err := t.Stat(name)
	if err != nil {
		return nil, err
	}
	return &servedFile{tree: t, name: name, info: info}, nil
}

func (t servedTree) ReadFile(name string) ([]byte, error) {
	reply, err := t.ask("ReadFile", name)
	return reply.Content, err
}

func (t servedTree) ReadLink(name string) (string, error) {
	reply, err := t.ask("ReadLink", name)
	return reply.Target, err
}

func (t servedTree) ReadDir(name string) ([]fs.DirEntry, error) {
	reply, err := t.ask("ReadDir", name)
	entries := make([]fs.DirEntry, len(reply.Entries))
	for i, entry := range reply.Entries {
		entries[i] = servedEntry{servedInfo{entry}, t, name}
	}
	return entries, err
}

func (t servedTree) Stat(name string) (fs.FileInfo, error)  { return t.describe("Stat", name) }
func (t servedTree) Lstat(name string) (fs.FileInfo, error) { return t.describe("Lstat", name) }

func (t servedTree) describe(method, name string) (fs.FileInfo, error) {
	reply, err := t.ask(method, name)
	if err != nil {
		return nil, err
	}
	return servedInfo{reply.Info}, nil
}

// servedFile asks for its content at the first read, so that a file can be
// refused for its size without being sent.
type servedFile struct {
	tree    servedTree
	name    string
	info    fs.FileInfo
	content *bytes.Reader
	listed  int
}

func (f *servedFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *servedFile) Close() error               { return nil }

func (f *servedFile) Read(p []byte) (int, error) {
	if f.content == nil {
		content, err := f.tree.ReadFile(f.name)
		if err != nil {
			return 0, err
		}
		f.content = bytes.NewReader(content)
	}
	return f.content.Read(p)
}

func (f *servedFile) ReadDir(n int) ([]fs.DirEntry, error) {
	entries, err := f.tree.ReadDir(f.name)
	if err != nil {
		return nil, err
	}
	entries = entries[min(f.listed, len(entries)):]
	if n > 0 {
		if len(entries) == 0 {
			return nil, io.EOF
		}
		entries = entries[:min(n, len(entries))]
	}
	f.listed += len(entries)
	return entries, nil
}

type servedInfo struct{ entry Entry }

func (i servedInfo) Name() string       { return i.entry.Name }
func (i servedInfo) Size() int64        { return i.entry.Size }
func (i servedInfo) Mode() fs.FileMode  { return i.entry.Mode }
func (i servedInfo) ModTime() time.Time { return i.entry.ModTime }
func (i servedInfo) IsDir() bool        { return i.entry.Mode.IsDir() }
func (i servedInfo) Sys() any           { return nil }

type servedEntry struct {
	servedInfo
	tree servedTree
	dir  string
}

func (e servedEntry) Type() fs.FileMode          { return e.Mode().Type() }
func (e servedEntry) Info() (fs.FileInfo, error) { return e.tree.Lstat(path.Join(e.dir, e.Name())) }
