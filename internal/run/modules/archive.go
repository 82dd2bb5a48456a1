package modules

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// A package is kept as a zip and read in place, so nothing in it is ever written under its own name.

var errArchive = errors.New("the package is not a valid archive")

// download returns an archive as a zip, with the id of its content.
func (w web) download(ctx context.Context, at address) (id string, zipped []byte, err error) {
	answer, err := w.get(ctx, at.location, maxPackageBytes)
	if err != nil {
		return "", nil, err
	}
	zipped = answer.body
	if at.kind == tarGzipKind {
		zipped, err = repack(answer.body)
	}
	return archiveID(answer.body), zipped, err
}

func archiveID(content []byte) string { return fmt.Sprintf("archive-%x", sha256.Sum256(content)) }

func repack(tarGzip []byte) ([]byte, error) {
	inflated, err := gzip.NewReader(bytes.NewReader(tarGzip))
	if err != nil {
		return nil, errArchive
	}
	limited := &io.LimitedReader{R: inflated, N: maxPackageBytes}
	var zipped bytes.Buffer
	err = copyEntries(zip.NewWriter(&zipped), tar.NewReader(limited))
	switch {
	case limited.N <= 0 || errors.Is(err, errTooLarge):
		return nil, errTooLarge
	case err != nil:
		return nil, errArchive
	}
	return zipped.Bytes(), nil
}

func copyEntries(to *zip.Writer, from *tar.Reader) error {
	for room := int64(maxPackageBytes); ; {
		header, err := from.Next()
		if errors.Is(err, io.EOF) {
			return to.Close()
		}
		if err != nil {
			return err
		}
		// A sparse file is larger than the bytes that it takes.
		if room -= header.Size; room < 0 {
			return errTooLarge
		}
		if err := copyEntry(to, from, header); err != nil {
			return err
		}
	}
}

func copyEntry(to *zip.Writer, content io.Reader, header *tar.Header) error {
	entry := &zip.FileHeader{Name: path.Clean(header.Name)}
	switch {
	case !fs.ValidPath(entry.Name):
		return nil
	case header.Typeflag == tar.TypeSymlink:
		entry.SetMode(fs.ModeSymlink)
		content = strings.NewReader(header.Linkname)
	case header.Typeflag != tar.TypeReg:
		return nil
	}
	file, err := to.CreateHeader(entry)
	if err == nil {
		_, err = io.Copy(file, content)
	}
	return err
}

// zipFS shows a zip's symbolic links as links, and follows none.
type zipFS struct{ fs.FS }

func openZip(zipped []byte) (fs.FS, error) {
	files, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		return nil, errArchive
	}
	var size float64 // cannot overflow
	for _, file := range files.File {
		size += float64(file.UncompressedSize64)
	}
	// The reader fails on a file that is longer than stated.
	if size > maxPackageBytes {
		return nil, errTooLarge
	}
	return zipFS{files}, nil
}

func (z zipFS) Lstat(name string) (fs.FileInfo, error) { return fs.Stat(z.FS, name) }

func (z zipFS) ReadLink(name string) (string, error) {
	target, err := fs.ReadFile(z.FS, name)
	return string(target), err
}
