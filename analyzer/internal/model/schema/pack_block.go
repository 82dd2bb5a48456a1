package schema

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A packed type has its distinct blocks between tabs, each after those that it holds. A block has its
// members between spaces: "size=B2" is an attribute, with "A" plus the bits of its flags, and a place in
// commonTypes or else its type as JSON. "rule:13" is a nested block, with its Nesting and its block's index.

var commonTypes = []cty.Type{cty.String, cty.Bool, cty.Number, cty.List(cty.String), cty.Set(cty.String), cty.Map(cty.String)}

// flags are in the order of their bits.
func (a *Attribute) flags() [5]*bool {
	return [...]*bool{&a.Optional, &a.Computed, &a.Sensitive, &a.AfterApply, &a.NotNull}
}

func packBlock(block *Block) string {
	var blocks []string
	addPacked(block, &blocks)
	return strings.Join(blocks, "\t")
}

// addPacked adds block to blocks, unless an equal one is there, and returns its index.
func addPacked(block *Block, blocks *[]string) int {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		members = append(members, name+"="+packAttribute(block.Attributes[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(block.Blocks)) {
		nested := block.Blocks[name]
		members = append(members, name+":"+strconv.Itoa(int(nested.Nesting))+strconv.Itoa(addPacked(nested.Block, blocks)))
	}
	text := strings.Join(members, " ")
	if !slices.Contains(*blocks, text) {
		*blocks = append(*blocks, text)
	}
	return slices.Index(*blocks, text)
}

func packAttribute(attribute *Attribute) string {
	flags := 'A'
	for bit, flag := range attribute.flags() {
		if *flag {
			flags += 1 << bit
		}
	}
	if at := slices.IndexFunc(commonTypes, attribute.Type.Equals); at >= 0 {
		return string(flags) + strconv.Itoa(at)
	}
	return string(flags) + string(must(attribute.Type.MarshalJSON()))
}

func unpackBlock(text string) *Block {
	var blocks []*Block
	for members := range strings.SplitSeq(text, "\t") {
		block := &Block{Attributes: make(map[string]*Attribute, strings.Count(members, "=")), Blocks: map[string]*Nested{}}
		for member := range strings.FieldsSeq(members) {
			if name, rest, isAttribute := strings.Cut(member, "="); isAttribute {
				block.Attributes[name] = unpackAttribute(rest)
				continue
			}
			name, rest, _ := strings.Cut(member, ":")
			block.Blocks[name] = &Nested{Nesting(rest[0] - '0'), blocks[must(strconv.Atoi(rest[1:]))]}
		}
		blocks = append(blocks, block)
	}
	return blocks[len(blocks)-1]
}

func unpackAttribute(text string) *Attribute {
	attribute := &Attribute{}
	for bit, flag := range attribute.flags() {
		*flag = (text[0]-'A')&(1<<bit) != 0
	}
	if ty := text[1:]; len(ty) == 1 {
		attribute.Type = commonTypes[ty[0]-'0']
		return attribute
	}
	return must(attribute, attribute.Type.UnmarshalJSON([]byte(text[1:])))
}
