package isolate

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"runtime"
	"strings"
	"sync"
	"syscall"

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

// walkedFolder keeps the folders down to the last name open, as an [os.Root] opens each of them for every name.
// Open and ReadDir follow no link out of a name's own folder; the analyzer gives them none.
type walkedFolder struct {
	rootFS

	mutex sync.Mutex
	// open has the top, and then the folder of each of names in the one before.
	open  []*os.Root
	names []string
}

type rootFS interface {
	fs.ReadLinkFS
	fs.StatFS
}

func walked(root *os.Root) fs.FS {
	return &walkedFolder{rootFS: root.FS().(rootFS), open: []*os.Root{root}}
}

func (w *walkedFolder) Open(name string) (fs.File, error) {
	dir, base := path.Split(name)
	if !fs.ValidPath(name) || runtime.GOOS == "windows" && strings.Contains(name, `\`) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	var file *os.File
	folder, err := w.enter(dir)
	if err == nil {
		// The flag means nothing to a file, and saves Go four calls that set and clear it.
		file, err = folder.OpenFile(base, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		pathErr.Path = name
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// enter takes a folder's name with a slash after each part.
func (w *walkedFolder) enter(dir string) (*os.Root, error) {
	depth := 0
	for ; dir != ""; depth++ {
		var name string
		if name, dir, _ = strings.Cut(dir, "/"); depth < len(w.names) && w.names[depth] == name {
			continue
		}
		next, err := w.open[depth].OpenRoot(name)
		if err != nil {
			return nil, err
		}
		for _, left := range w.open[depth+1:] {
			_ = left.Close() // nothing was written
		}
		w.open, w.names = append(w.open[:depth+1], next), append(w.names[:depth], name)
	}
	return w.open[depth], nil
}
