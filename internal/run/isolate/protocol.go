package isolate

import (
	"errors"
	"io"
	"io/fs"
	"time"

	"tfsteady/analyzer"
)

// The child is a net/rpc client of its parent, over standard input and the frames of its output.
// The types of the calls are exported because net/rpc demands it.
const (
	childCommand = "__analyze"
	hostName     = "Host"
)

type pipes struct {
	io.Reader
	io.WriteCloser
}

// job travels as JSON, which keeps an empty Options.Changed apart from nil.
type job struct {
	Child                      Child
	Options                    analyzer.Options
	Base, Head                 TreeRef
	HasModules, HasBaseModules bool
}

// TreeRef is a folder that the child opens itself, or the number of a tree that
// the parent serves. The zero value is no tree.
type TreeRef struct {
	Folder Folder
	Number int
}

// FileRequest names a file in a served tree.
type FileRequest struct {
	Tree int
	Name string
}

// FileReply answers any FileRequest, in the field that suits the call.
type FileReply struct {
	Content []byte
	Entries []Entry
	Info    Entry
	Target  string
	Err     WireError
}

// Entry describes a file. In a folder's listing it has only a name and a type.
type Entry struct {
	Name    string
	Mode    fs.FileMode
	Size    int64
	ModTime time.Time
}

// ModuleRequest holds the arguments of a module call.
type ModuleRequest struct {
	Source, Version string
	// InBase asks Options.BaseModules.
	InBase bool
}

// ModuleReply is a remote module, with its package as a reference.
type ModuleReply struct {
	Package TreeRef
	Dir, ID string
	Pinned  bool
	Err     WireError
}

// WireError is an error that still matches its sentinel on the other side.
type WireError struct {
	Failed bool
	Text   string
	// Sentinel counts from 1 into sentinels.
	Sentinel int
}

var sentinels = []error{analyzer.ErrNoTerraform, fs.ErrNotExist, fs.ErrPermission, fs.ErrInvalid}

func toWire(err error) WireError {
	if err == nil {
		return WireError{}
	}
	wire := WireError{Failed: true, Text: err.Error()}
	for i, sentinel := range sentinels {
		if errors.Is(err, sentinel) {
			wire.Sentinel = i + 1
			break
		}
	}
	return wire
}

func (e WireError) restore() error {
	if !e.Failed {
		return nil
	}
	return e
}

func (e WireError) Error() string { return e.Text }

func (e WireError) Unwrap() error {
	if e.Sentinel < 1 || e.Sentinel > len(sentinels) {
		return nil
	}
	return sentinels[e.Sentinel-1]
}
