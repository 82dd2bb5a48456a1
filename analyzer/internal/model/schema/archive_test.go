package schema

import (
	"reflect"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestAnArchiveGivesBackWhatWasWritten(t *testing.T) {
	leaf := func(name string, blocks map[string]*Nested) *Block {
		return &Block{Attributes: map[string]*Attribute{name: {Type: cty.String, Optional: true}, "id": {Type: cty.Number, Computed: true}}, Blocks: blocks}
	}
	none := map[string]*Nested{}
	blocks := map[key]*Block{
		{Managed, "a"}:   leaf("name", map[string]*Nested{"learnt": {List, leaf("size", none)}, "unlearnt": {Set, leaf("size", none)}}),
		{Data, "a"}:      {Attributes: map[string]*Attribute{"rules": {Type: cty.Set(cty.Object(map[string]cty.Type{"a": cty.Bool})), Sensitive: true, NotNull: true}}, Blocks: none},
		{Data, "empty"}:  {Attributes: map[string]*Attribute{}, Blocks: none},
		{Managed, "a_b"}: leaf(strings.Repeat("long", shardBytes), none),
		{Ephemeral, "z"}: leaf("secret", none),
	}
	behaviours := map[string]*Behaviour{
		"a": {Version: "1.0.0", Legacy: true, Arguments: map[string]*Argument{
			"name": {Change: Replaces, Set: InPlace, Unset: NoChange, ToUnknown: Depends, Default: new("a\tb\n")}, "name.key": {Change: InPlace},
			"learnt": {}, "learnt.size": {Grow: InPlace, Shrink: Replaces}, "unlearnt.size": {Change: Replaces},
		}},
		"a_b":       {Version: "1.0.0"},
		"no_schema": {Version: "2.0.0", Arguments: map[string]*Argument{"name": {Change: InPlace}}},
	}
	var content strings.Builder
	if err := writeArchive(&content, blocks, behaviours); err != nil {
		t.Fatal(err)
	}
	written := newArchive(content.String())
	if gotBlocks, gotBehaviours := written.all(); !reflect.DeepEqual(gotBlocks, blocks) || !reflect.DeepEqual(gotBehaviours, behaviours) {
		t.Errorf("got %v and %v", gotBlocks, gotBehaviours)
	}
	for k, block := range blocks {
		if !reflect.DeepEqual(written.block(k), block) || !reflect.DeepEqual(written.behaviour(k.resourceType), behaviours[k.resourceType]) {
			t.Errorf("a look-up of %v gives something else", k)
		}
	}
	for _, absent := range []string{"", "a_", "b", "zz"} {
		if written.block(key{Managed, absent}) != nil || written.behaviour(absent) != nil {
			t.Errorf("%q is found", absent)
		}
	}
}
