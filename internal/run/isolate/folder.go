package isolate

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"sync"

	"tfsteady/internal/run/overlay"
)

// Folder is a local folder as a tree. The child reads it by itself, which is
// faster than asking for each file, and cannot follow a link out of it.
type Folder struct {
	Path string
	// Patch, which may be nil, is laid over what is on disk.
	Patch overlay.Patch
}

// Open opens a file in the folder.
func (f Folder) Open(name string) (fs.File, error) {
	root, err := os.OpenRoot(f.Path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return f.on(root.FS()).Open(name)
}

func (f Folder) on(disk fs.FS) fs.FS {
	if len(f.Patch) == 0 {
		return disk
	}
	return overlay.New(disk, f.Patch)
}

// walkedFolder keeps the folder of the last file open, as an [os.Root] opens every folder on the way to each name.
// Open follows no link out of the file's own folder; the analyzer gives it none.
type walkedFolder struct {
	rootFS
	root *os.Root

	mutex sync.Mutex
	dir   string
	last  *os.Root
}

type rootFS interface {
	fs.ReadDirFS
	fs.ReadLinkFS
	fs.StatFS
}

func walked(root *os.Root) fs.FS { return &walkedFolder{rootFS: root.FS().(rootFS), root: root} }

func (w *walkedFolder) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if dir := path.Dir(name); dir != w.dir {
		next, err := w.root.OpenRoot(dir)
		if err != nil {
			return nil, err
		}
		if w.last != nil {
			_ = w.last.Close() // nothing was written
		}
		w.dir, w.last = dir, next
	}
	file, err := w.last.FS().Open(path.Base(name))
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		pathErr.Path = name
	}
	return file, err
}
