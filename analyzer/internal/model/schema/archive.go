package schema

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// A type's line has its distinct blocks as JSON, each after those that it holds.
//
//go:embed builtin.zip
var schemasZip string

var builtinSchemas = newShards(schemasZip, unpack)

func (k key) String() string { return fmt.Sprintf("%d %s", k.mode, k.resourceType) }

func embedded(k key) *Block { return builtinSchemas.get(k) }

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

func unpack(line []byte) (*Block, error) {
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
	lines := map[key]string{}
	for _, provider := range schemas.Schemas {
		for k, declared := range declarations(provider) {
			var blocks []string
			pack(convertResource(k, declared, observed[k.resourceType]), &blocks)
			lines[k] = "[" + strings.Join(blocks, ",") + "]"
		}
	}
	return writeShards(w, lines)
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
