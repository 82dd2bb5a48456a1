//go:build unix

package rewrite

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters to root, as in a container with the checkout mounted.
// Anybody else may be refused, and then owns the file.
func keepOwner(file *os.File, original fs.FileInfo) {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
