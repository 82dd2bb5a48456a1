package schema

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"
)

// shardBytes bounds a shard of several lines. A larger one packs better, and is slower to search.
const shardBytes = 64 << 10

// shards is a zip archive of lines, each a name, a space and a text. They are sorted by name, as
// neighbours have much in common, and each file is named after its first. A look-up inflates one file, once.
type shards []shard

type shard struct {
	first   string
	content func() []byte
}

func openShards(archive string) (all shards) {
	for _, file := range must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))).File {
		all = append(all, shard{file.Name, sync.OnceValue(func() []byte {
			content := make([]byte, file.UncompressedSize64)
			must(io.ReadFull(must(file.Open()), content))
			return content
		})})
	}
	return all
}

// must is for the embedded archive, every line of which a test decodes.
func must[T any](v T, err error) T {
	if err != nil {
		panic(fmt.Errorf("embedded provider tables: %w", err))
	}
	return v
}

// text returns nil for a name that has no line.
func (s shards) text(name string) []byte {
	after := sort.Search(len(s), func(i int) bool { return s[i].first > name })
	for other, text := range s[max(after-1, 0):after].lines() {
		if other == name {
			return text
		} else if other > name {
			break
		}
	}
	return nil
}

// lines yields each name, with its text.
func (s shards) lines() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, shard := range s {
			for line := range bytes.Lines(shard.content()) {
				if name, text, _ := bytes.Cut(line[:len(line)-1], []byte(" ")); !yield(string(name), text) {
					return
				}
			}
		}
	}
}

func writeShards(w io.Writer, texts map[string]string) (err error) {
	out := zip.NewWriter(w)
	out.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestCompression) })
	var file io.Writer
	room := 0
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		line := name + " " + texts[name] + "\n"
		if room -= len(line); room < 0 {
			if file, err = out.Create(name); err != nil {
				return err
			}
			room = shardBytes - len(line)
		}
		if _, err := io.WriteString(file, line); err != nil {
			return err
		}
	}
	return out.Close()
}
