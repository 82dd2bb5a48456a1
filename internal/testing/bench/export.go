//go:build unix

package main

import (
	"bytes"
	"errors"
	"os"
	"path"
	"strconv"
	"strings"
)

// largestExported leaves out the files that a partial clone may lack.
const largestExported = 4 << 20

// export is a folder with the files of one commit. Moving to another writes only what differs.
type export struct {
	clone, dir string
	files      map[string]blob
}

type blob struct {
	id     string
	size   int
	isLink bool
}

func (e *export) show(revision string) error {
	wanted, err := blobsOf(e.clone, revision)
	if err = errors.Join(err, os.MkdirAll(e.dir, 0o700)); err != nil {
		return err
	}
	root, err := os.OpenRoot(e.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, old := range e.files {
		// Removing goes on upward until a folder is not empty.
		for isGone := wanted[name] != old; isGone && name != "."; name = path.Dir(name) {
			isGone = root.Remove(name) == nil
		}
	}
	var names []string
	var ids strings.Builder
	for name, file := range wanted {
		if e.files[name] != file {
			names = append(names, name)
			ids.WriteString(file.id + "\n")
		}
	}
	contents, err := gitOutput(e.clone, ids.String(), "cat-file", "--batch")
	for i := 0; i < len(names) && err == nil; i++ {
		file := wanted[names[i]]
		_, contents, _ = bytes.Cut(contents, []byte("\n"))
		err, contents = file.write(root, names[i], contents[:file.size]), contents[file.size+1:]
	}
	e.files = wanted
	return err
}

func (b blob) write(root *os.Root, name string, content []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	} else if b.isLink {
		return root.Symlink(string(content), name)
	}
	return root.WriteFile(name, content, 0o600)
}

func blobsOf(clone, revision string) (map[string]blob, error) {
	listing, err := gitOutput(clone, "", "ls-tree", "-rlz", revision)
	blobs := map[string]blob{}
	for record := range strings.SplitSeq(string(listing), "\x00") {
		about, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(about); len(fields) == 4 && fields[1] == "blob" {
			if size, err := strconv.Atoi(fields[3]); err == nil && size < largestExported {
				blobs[name] = blob{id: fields[2], size: size, isLink: fields[0] == "120000"}
			}
		}
	}
	return blobs, err
}
