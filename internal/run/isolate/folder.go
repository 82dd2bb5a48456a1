package isolate

import (
	"io/fs"
	"os"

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
	return f.on(root).Open(name)
}

func (f Folder) on(root *os.Root) fs.FS {
	if len(f.Patch) == 0 {
		return root.FS()
	}
	return overlay.New(root.FS(), f.Patch)
}
