package plan

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/schema"
)

var undeclared = &schema.Attribute{Type: cty.DynamicPseudoType, Optional: true, Computed: true}

// nestedField returns the blocks of one type, with what the provider adds to them. The schema may be nil.
func (i *Instance) nestedField(name string, nested *schema.Nested) *value.Value {
	given := i.given(name)
	if given.Kind != value.Tuple || nested != nil && nested.Nesting != schema.List && nested.Nesting != schema.Single {
		return i.computed(name, undeclared)
	}
	items := make([]*value.Value, len(given.Items))
	for n, written := range given.Items {
		if written.Kind != value.Object {
			return i.computed(name, undeclared)
		}
		block := &nestedBlock{owner: i, prefix: name + "[" + strconv.Itoa(n) + "].", written: written}
		if nested != nil {
			block.schema = nested.Block
		}
		items[n] = value.InstanceOf(block)
	}
	switch {
	case nested == nil:
		return value.TupleOf(items).Marked(value.Loose)
	case nested.Nesting == schema.Single && len(items) > 0:
		return items[0]
	}
	return value.ListOf(cty.DynamicPseudoType, items)
}

// nestedBlock is one block inside a resource. It implements value.Fields.
type nestedBlock struct {
	owner   *Instance
	prefix  string
	written *value.Value
	schema  *schema.Block
}

func (b *nestedBlock) Field(name string) *value.Value {
	attribute, given := undeclared, b.written.Get(name)
	if b.Declares(name) {
		attribute = b.schema.Attributes[name]
	}
	if given == nil {
		given = value.Nil
	}
	return b.owner.settle(b.prefix+name, attribute, given)
}

func (b *nestedBlock) Declares(name string) bool {
	return b.schema != nil && b.schema.Attributes[name] != nil
}

func (b *nestedBlock) Lacks(name string) bool { return b.Declares("id") && !b.Declares(name) }

// Names has one that no block sets, which stands for those that the provider does.
func (b *nestedBlock) Names() ([]string, bool) {
	return append([]string{"#"}, b.written.Keys...), false
}

// Written returns what the code says, which identifies the block.
func (b *nestedBlock) Written() *value.Value { return b.written }
