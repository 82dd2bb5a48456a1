package learn

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// draft is a configuration, by what it sets beyond the required. For a field that holds objects it has their number.
type draft map[*field]any

type objects int

// with returns the draft with one more setting, and with the blocks that hold it.
func (d draft) with(f *field, value any) draft {
	next := draft{f: value}
	for holder := f.parent; holder != nil; holder = holder.parent {
		next[holder] = objects(max(1, holder.minItems))
	}
	merged := maps.Clone(d)
	maps.Copy(merged, next)
	return merged
}

func (d draft) without(f *field) draft {
	next := d.with(f, nil)
	delete(next, f)
	return next
}

// filler gives the value of a required attribute in the object with that index.
type filler func(f *field, index int) any

func (d draft) object(f *field, index int, fill filler) map[string]any {
	object := make(map[string]any, len(f.children))
	for _, child := range f.children {
		object[child.name] = d.value(child, index, fill)
	}
	return object
}

func (d draft) value(f *field, index int, fill filler) any {
	value, isSet := d[f]
	count, isCount := value.(objects)
	switch {
	case isSet && !isCount:
		return value
	case !f.holdsObjects() && (f.required || index > 0 && f.tellsObjectsApart()):
		return fill(f, index)
	case !f.holdsObjects():
		return nil
	case !isSet && f.required:
		count = objects(max(1, f.minItems))
	case !isSet && !f.isBlock:
		return nil
	}
	items := make([]any, count)
	for i := range items {
		items[i] = d.object(f, index+i, fill)
	}
	return f.holding(items)
}

// tellsObjectsApart picks an attribute to set where two objects would otherwise be equal, and one in a set.
func (f *field) tellsObjectsApart() bool {
	plain := func(f *field) bool { return f.settable && !f.holdsObjects() }
	siblings := f.parent.children
	return f.parent.nesting == tfjson.SchemaNestingModeSet && plain(f) &&
		!slices.ContainsFunc(siblings, func(f *field) bool { return f.required }) && siblings[slices.IndexFunc(siblings, plain)] == f
}

func (f *field) holding(items []any) any {
	switch {
	case f.isSequence():
		return items
	case f.nesting == tfjson.SchemaNestingModeMap:
		byKey := map[string]any{}
		for i, item := range items {
			byKey[string(rune('a'+i))] = item
		}
		return byKey
	case len(items) == 0:
		return nil
	}
	return items[0]
}

// items is the reverse of holding. It returns nothing for a null or unknown value.
func (f *field) items(value any) []map[string]any {
	var all []any
	switch v := value.(type) {
	case []any:
		all = v
	case map[string]any:
		all = []any{v}
		if f.nesting == tfjson.SchemaNestingModeMap {
			all = nil
			for _, key := range slices.Sorted(maps.Keys(v)) {
				all = append(all, v[key])
			}
		}
	}
	var found []map[string]any
	for _, item := range all {
		if object, ok := item.(map[string]any); ok {
			found = append(found, object)
		}
	}
	return found
}

// in returns the field's value in a resource, by way of the first object of each block.
func (f *field) in(resource any) any {
	if f.parent == nil {
		return resource
	}
	if holders := f.parent.items(f.parent.in(resource)); len(holders) > 0 {
		return holders[0][f.name]
	}
	return nil
}

// Complete returns a configuration with every attribute and block of its schema: null or empty where settings lack it.
func Complete(block *tfjson.SchemaBlock, settings map[string]any) any {
	top, d := newResource(block), draft{}
	var add func(f *field, settings map[string]any)
	add = func(f *field, settings map[string]any) {
		for _, child := range f.children {
			value, isSet := settings[child.name]
			if inner, isObject := value.(map[string]any); isObject && child.holdsObjects() {
				d[child] = objects(1)
				add(child, inner)
			} else if isSet {
				d[child] = value
			}
		}
	}
	add(top, settings)
	return d.object(top, 0, func(*field, int) any { return nil })
}
