package learn

import (
	"fmt"
	"reflect"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/model/schema/generate/plugin"
)

const madeUpText = "example-computed"

var unknown any = plugin.Unknown{}

// applied makes a state of a planned value, with made-up values for the unknown ones.
func (f *field) applied(planned any) any {
	switch {
	case planned == unknown:
		return f.madeUp()
	case planned == nil:
		return nil
	case !f.holdsObjects():
		return withoutUnknowns(planned)
	}
	var items []any
	for _, object := range f.items(planned) {
		state := make(map[string]any, len(object))
		for _, child := range f.children {
			state[child.name] = child.applied(object[child.name])
		}
		items = append(items, state)
	}
	return f.holding(append([]any{}, items...))
}

func (f *field) madeUp() any {
	switch t := f.valueType; {
	case f.inState != nil:
		return f.inState
	case f.holdsObjects():
		return f.holding([]any{})
	case t == cty.String && f.parent.nesting == tfjson.SchemaNestingModeSet:
		return "" // other text would make it another object of the set
	case t == cty.String:
		if known := formatFor(f.name, ""); known != nil && known.strict {
			return known.values[0]
		}
		return madeUpText
	case t == cty.Number:
		return int64(1)
	case t == cty.Bool:
		return false
	case t.IsMapType():
		return map[string]any{}
	case t.IsCollectionType():
		return []any{}
	}
	return nil
}

func withoutUnknowns(value any) any {
	switch v := value.(type) {
	case []any:
		return slices.DeleteFunc(slices.Clone(v), func(item any) bool { return item == unknown })
	case map[string]any:
		known := map[string]any{}
		for key, item := range v {
			if item != unknown {
				known[key] = item
			}
		}
		return known
	}
	return value
}

// proposed is what Terraform proposes to a provider: the configuration, and the prior value of what is computed and left null.
func (f *field) proposed(prior, config any) any {
	switch {
	case f.writeOnly:
		return nil
	case config == nil && f.computed:
		return prior
	case config == nil || config == unknown || !f.holdsObjects():
		return config
	}
	priors, items := f.items(prior), []any{}
	for i, object := range f.items(config) {
		var before map[string]any
		if i < len(priors) {
			before = priors[i]
		}
		item := f.proposedObject(before, object)
		// An object in a set has no earlier self but one that it still equals.
		if f.nesting == tfjson.SchemaNestingModeSet && !same(item, before) {
			item = f.proposedObject(nil, object)
		}
		items = append(items, item)
	}
	return f.holding(items)
}

func (f *field) proposedObject(prior, config map[string]any) map[string]any {
	object := make(map[string]any, len(config))
	for _, child := range f.children {
		object[child.name] = child.proposed(prior[child.name], config[child.name])
	}
	return object
}

// same takes numbers of different Go types for equal, as the wire format picks the shortest.
func same(a, b any) bool {
	return reflect.DeepEqual(a, b) || fmt.Sprint(a) == fmt.Sprint(b)
}

func at(value any, path plugin.Path) any {
	for _, step := range path {
		switch v := value.(type) {
		case map[string]any:
			value = v[fmt.Sprint(step)]
		case []any:
			index, isIndex := step.(int)
			if !isIndex {
				return v
			}
			if value = nil; index < len(v) {
				value = v[index]
			}
		default:
			return value
		}
	}
	return value
}
