package modules

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"testing"
)

func TestArchiveThatUnpacksPastTheLimitIsRefusedUnread(t *testing.T) {
	var tarGzip, zipped bytes.Buffer
	zipper, w := gzip.NewWriter(&tarGzip), zip.NewWriter(&zipped)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "big", UncompressedSize64: maxPackageBytes + 1})
	err = errors.Join(err, w.Close(), tar.NewWriter(zipper).WriteHeader(&tar.Header{Name: "big", Size: maxPackageBytes + 1}), zipper.Close())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := repack(tarGzip.Bytes()); !errors.Is(err, errTooLarge) {
		t.Errorf("tar: got %v", err)
	}
	if _, err := openZip(zipped.Bytes()); !errors.Is(err, errTooLarge) {
		t.Errorf("zip: got %v", err)
	}
}
