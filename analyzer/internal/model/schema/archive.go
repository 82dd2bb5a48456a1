package schema

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// The archive has a file for each shard, and in it a line for each type: its
// key, then its distinct blocks as JSON, each after those that it holds. A
// look-up inflates one shard and decodes one line.
//
//go:embed builtin.zip
var archive string

const shards = 256

func (k key) shard() int { return int(crc32.ChecksumIEEE([]byte(k.resourceType)) % shards) }

func (k key) linePrefix() string { return fmt.Sprintf("\n%d %s ", k.mode, k.resourceType) }

type packedBlock struct {
	Attributes map[string]packedAttribute `json:"a,omitempty"`
	Blocks     map[string]packedNested    `json:"b,omitempty"`
}

type packedAttribute struct {
	// Type is left out for a string.
	Type  *cty.Type `json:"t,omitempty"`
	Flags int       `json:"f,omitempty"`
}

type packedNested struct {
	Nesting Nesting `json:"n"`
	Index   int     `json:"i"`
}

// flags are in the order of their bits.
func (a *Attribute) flags() []*bool {
	return []*bool{&a.Optional, &a.Computed, &a.Sensitive, &a.AfterApply, &a.NotNull}
}

var (
	openArchive = sync.OnceValue(func() *zip.Reader {
		return must(zip.NewReader(strings.NewReader(archive), int64(len(archive))))
	})
	decoded sync.Map // key to *Block
)

// must is for the embedded archive, every line of which a test decodes.
func must[T any](v T, err error) T {
	if err != nil {
		panic(fmt.Errorf("embedded provider schemas: %w", err))
	}
	return v
}

func embedded(k key) *Block {
	block, ok := decoded.Load(k)
	if !ok {
		block, _ = decoded.LoadOrStore(k, must(unpack(k)))
	}
	return block.(*Block)
}

func readShard(shard int) []byte {
	file := must(openArchive().File[shard].Open())
	defer file.Close()
	return must(io.ReadAll(file))
}

func unpack(k key) (*Block, error) {
	_, rest, found := bytes.Cut(readShard(k.shard()), []byte(k.linePrefix()))
	if !found {
		return nil, nil
	}
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	var packed []packedBlock
	if err := json.Unmarshal(line, &packed); err != nil {
		return nil, err
	}
	var blocks []*Block
	for _, p := range packed {
		blocks = append(blocks, p.unpack(blocks))
	}
	return blocks[len(blocks)-1], nil
}

func (p packedBlock) unpack(earlier []*Block) *Block {
	block := &Block{Attributes: make(map[string]*Attribute, len(p.Attributes)), Blocks: map[string]*Nested{}}
	for name, packed := range p.Attributes {
		attribute := &Attribute{Type: cty.String}
		if packed.Type != nil {
			attribute.Type = *packed.Type
		}
		for bit, flag := range attribute.flags() {
			*flag = packed.Flags&(1<<bit) != 0
		}
		block.Attributes[name] = attribute
	}
	for name, nested := range p.Blocks {
		block.Blocks[name] = &Nested{nested.Nesting, earlier[nested.Index]}
	}
	return block
}

// WriteArchive writes the table that the package embeds, from providers'
// schemas and what plans showed of each resource type.
func WriteArchive(w io.Writer, schemas *tfjson.ProviderSchemas, observed map[string]Observed) error {
	var lines [shards][]string
	for _, provider := range schemas.Schemas {
		for k, declared := range declarations(provider) {
			var blocks []string
			pack(convertResource(k, declared, observed[k.resourceType]), &blocks)
			lines[k.shard()] = append(lines[k.shard()], k.linePrefix()+"["+strings.Join(blocks, ",")+"]")
		}
	}
	out := zip.NewWriter(w)
	for shard, content := range lines {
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

// pack adds block to blocks, unless an equal one is there, and returns its index.
func pack(block *Block, blocks *[]string) int {
	p := packedBlock{map[string]packedAttribute{}, map[string]packedNested{}}
	for name, attribute := range block.Attributes {
		var packed packedAttribute
		if attribute.Type != cty.String {
			packed.Type = &attribute.Type
		}
		for bit, flag := range attribute.flags() {
			if *flag {
				packed.Flags |= 1 << bit
			}
		}
		p.Attributes[name] = packed
	}
	for _, name := range slices.Sorted(maps.Keys(block.Blocks)) {
		p.Blocks[name] = packedNested{block.Blocks[name].Nesting, pack(block.Blocks[name].Block, blocks)}
	}
	line := string(must(json.Marshal(p)))
	if !slices.Contains(*blocks, line) {
		*blocks = append(*blocks, line)
	}
	return slices.Index(*blocks, line)
}
