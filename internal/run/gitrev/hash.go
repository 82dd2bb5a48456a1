package gitrev

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// maxTextBytes is the size up to which a file is read whole, and may be text.
const maxTextBytes = 16 << 20

// unedited returns the names of the objects that the work tree has as they are. It goes
// folder by folder, as an [os.Root] opens each folder on the way for every name.
func unedited(ctx context.Context, root *os.Root, objects []object) map[string]bool {
	byFolder := map[string][]object{}
	for _, o := range objects {
		byFolder[path.Dir(o.name)] = append(byFolder[path.Dir(o.name)], o)
	}
	names, buffer := map[string]bool{}, new(bytes.Buffer)
	for dir, inFolder := range byFolder {
		if info, err := root.Stat(dir); err != nil || !info.IsDir() {
			continue // opening a pipe would wait
		}
		if folder, err := root.OpenRoot(dir); err == nil {
			for _, o := range inFolder {
				names[o.name] = ctx.Err() != nil || holds(folder, o, buffer)
			}
			_ = folder.Close() // nothing was written
		}
	}
	return names
}

// holds reports whether the object's folder has its content under its name. A
// file that differs only by the CRLF that git gives it on Windows does.
func holds(folder *os.Root, o object, buffer *bytes.Buffer) bool {
	name := path.Base(o.name)
	info, err := folder.Lstat(name)
	switch {
	case err != nil:
		return false
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := folder.Readlink(name)
		return err == nil && o.is(strings.NewReader(filepath.ToSlash(target)), int64(len(target)))
	case !info.Mode().IsRegular():
		return false
	}
	file, err := folder.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	if info.Size() > maxTextBytes {
		return o.is(file, info.Size())
	}
	buffer.Reset()
	if _, err := io.CopyN(buffer, file, info.Size()); err != nil {
		return false
	}
	content := buffer.Bytes()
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
