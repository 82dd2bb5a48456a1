package gitrev

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxTextBytes is the size up to which a file is read whole, and may be text.
const maxTextBytes = 16 << 20

// holds reports whether the folder has the object's content under its name. A
// file that differs only by the CRLF that git gives it on Windows does.
func holds(root *os.Root, o object) bool {
	info, err := root.Lstat(o.name)
	switch {
	case err != nil:
		return false
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := root.Readlink(o.name)
		return err == nil && o.is(strings.NewReader(filepath.ToSlash(target)), int64(len(target)))
	case !info.Mode().IsRegular():
		return false
	}
	file, err := root.Open(o.name)
	if err != nil {
		return false
	}
	defer file.Close()
	if info.Size() > maxTextBytes {
		return o.is(file, info.Size())
	}
	content := make([]byte, info.Size())
	if _, err := io.ReadFull(file, content); err != nil {
		return false
	}
	if o.is(bytes.NewReader(content), info.Size()) {
		return true
	}
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	return o.is(bytes.NewReader(content), int64(len(content)))
}

// is reports whether content has the object's id.
func (o object) is(content io.Reader, size int64) bool {
	digest := sha1.New()
	if len(o.id) == hex.EncodedLen(sha256.Size) {
		digest = sha256.New()
	}
	fmt.Fprintf(digest, "blob %d\x00", size)
	_, err := io.Copy(digest, content)
	return err == nil && hex.EncodeToString(digest.Sum(nil)) == o.id
}
