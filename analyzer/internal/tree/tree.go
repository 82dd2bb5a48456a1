// Package tree reads one revision of a repository: within its bounds, within
// limits, and each file once.
package tree

import "io/fs"

// Tree is safe for concurrent use.
type Tree struct {
	files fs.FS
}
