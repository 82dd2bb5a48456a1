package schema

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const shardCount = 256

// shards is an embedded archive with a file for each shard, and in it a line
// for each type. A look-up inflates one shard and decodes one line.
type shards[T any] struct {
	open    func() *zip.Reader
	decode  func(line []byte) (*T, error)
	decoded sync.Map // key to *T
}

func newShards[T any](archive string, decode func(line []byte) (*T, error)) *shards[T] {
	return &shards[T]{decode: decode, open: sync.OnceValue(func() *zip.Reader {
		return must(zip.NewReader(strings.NewReader(archive), int64(len(archive))))
	})}
}

func (k key) shard() int { return int(crc32.ChecksumIEEE([]byte(k.resourceType)) % shardCount) }

func (k key) linePrefix() string { return "\n" + k.String() + " " }

// must is for the embedded archives, every line of which a test decodes.
func must[T any](v T, err error) T {
	if err != nil {
		panic(fmt.Errorf("embedded provider tables: %w", err))
	}
	return v
}

// get returns nil for a type that has no line.
func (s *shards[T]) get(k key) *T {
	entry, ok := s.decoded.Load(k)
	if !ok {
		var found *T
		if _, rest, has := bytes.Cut(s.read(k.shard()), []byte(k.linePrefix())); has {
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			found = must(s.decode(line))
		}
		entry, _ = s.decoded.LoadOrStore(k, found)
	}
	return entry.(*T)
}

func (s *shards[T]) read(shard int) []byte {
	file := must(s.open().File[shard].Open())
	defer file.Close()
	return must(io.ReadAll(file))
}

func writeShards(w io.Writer, lines map[key]string) error {
	var contents [shardCount][]string
	for k, line := range lines {
		contents[k.shard()] = append(contents[k.shard()], k.linePrefix()+line)
	}
	out := zip.NewWriter(w)
	for shard, content := range contents {
		slices.Sort(content)
		file, err := out.Create(strconv.Itoa(shard))
		if err != nil {
			return err
		}
		if _, err := io.WriteString(file, strings.Join(content, "")); err != nil {
			return err
		}
	}
	return out.Close()
}
