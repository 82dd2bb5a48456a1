package value

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"
)

// FromJSON converts what encoding/json has decoded. Each string and name goes
// through spell, as Terraform normalizes them and a provider does not.
func FromJSON(document any, spell func(string) string) *Value {
	switch document := document.(type) {
	case bool:
		return BoolOf(document)
	case string:
		return StringOf(spell(document))
	case float64:
		return Constant(cty.NumberFloatVal(document))
	case json.Number:
		if whole, err := document.Int64(); err == nil {
			return IntOf(whole)
		} else if number, err := cty.ParseNumberVal(document.String()); err == nil {
			return Constant(number)
		}
		return Constant(cty.UnknownVal(cty.Number))
	case []any:
		items := make([]*Value, len(document))
		for i, item := range document {
			items[i] = FromJSON(item, spell)
		}
		return TupleOf(items)
	case map[string]any:
		attributes := make(map[string]*Value, len(document))
		for name, item := range document {
			attributes[spell(name)] = FromJSON(item, spell)
		}
		return ObjectOf(attributes)
	}
	return Nil
}

// ToJSON undoes FromJSON, with exact numbers. What is not known is nil.
func ToJSON(v *Value) any {
	switch {
	case v.Kind == Bool:
		return v.True
	case v.Kind == Number:
		return json.Number(v.AsText())
	case v.Kind == String:
		return v.Text
	case v.Kind.IsMapping():
		object := make(map[string]any, len(v.Keys))
		for i, key := range v.Keys {
			object[key] = ToJSON(v.Items[i])
		}
		return object
	case v.Kind.IsSequence():
		list := make([]any, len(v.Items))
		for i, item := range v.Items {
			list[i] = ToJSON(item)
		}
		return list
	}
	return nil
}
