package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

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

func unpackBlock(line []byte) (*Block, error) {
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

// packBlock returns a type's distinct blocks as JSON, each after those that it holds.
func packBlock(block *Block) string {
	var blocks []string
	pack(block, &blocks)
	return "[" + strings.Join(blocks, ",") + "]"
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
