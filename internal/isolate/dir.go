package isolate

import (
	"io/fs"
	"os"
)

// Dir is a local folder as a tree. The child reads it by itself, which is
// faster than asking for each file, and cannot follow a link out of it.
type Dir string

// Open opens a file in the folder.
func (d Dir) Open(name string) (fs.File, error) {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.FS().Open(name)
}
