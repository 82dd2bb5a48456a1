package state

import (
	"encoding/json"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/model/schema"
)

func (r reader) attributes(mode schema.Mode, resource *tfjson.StateResource) cty.Value {
	var sensitive any
	_ = json.Unmarshal(resource.SensitiveValues, &sensitive) // it fails only where there are none
	block := r.schemas.Lookup(mode, resource.Type)
	if block == nil || !r.schemas.Serves(resource.Type, resource.ProviderName) {
		return value(resource.AttributeValues, cty.DynamicPseudoType, sensitive)
	}
	return value(resource.AttributeValues, r.typeOf(block), withDeclaredSecrets(sensitive, resource.AttributeValues, block))
}

// withDeclaredSecrets adds what the provider calls sensitive, which older versions of Terraform leave out.
func withDeclaredSecrets(sensitive, raw any, block *schema.Block) any {
	if sensitive == true {
		return true
	}
	switch raw := raw.(type) {
	case []any:
		merged := make([]any, len(raw))
		for i, item := range raw {
			merged[i] = withDeclaredSecrets(element(sensitive, i), item, block)
		}
		return merged
	case map[string]any:
		merged := make(map[string]any, len(raw))
		for name, item := range raw {
			merged[name] = field(sensitive, name)
			if attribute := block.Attributes[name]; attribute != nil && attribute.Sensitive {
				merged[name] = true
			} else if nested := block.Blocks[name]; nested != nil {
				merged[name] = withDeclaredSecrets(merged[name], item, nested.Block)
			}
		}
		return merged
	}
	return nil
}

func (r reader) typeOf(block *schema.Block) cty.Type {
	if ty, ok := r.types[block]; ok {
		return ty
	}
	parts := map[string]cty.Type{}
	for name, attribute := range block.Attributes {
		parts[name] = attribute.Type
	}
	for name, nested := range block.Blocks {
		object := r.typeOf(nested.Block)
		parts[name] = []cty.Type{
			schema.Single: object, schema.List: cty.List(object), schema.Set: cty.Set(object), schema.Map: cty.Map(object),
		}[nested.Nesting]
	}
	r.types[block] = cty.Object(parts)
	return r.types[block]
}

// value converts decoded JSON. The type is only a hint, since the state may be
// from another release of the provider. sensitive mirrors raw, with true at each secret.
func value(raw any, hint cty.Type, sensitive any) cty.Value {
	v := cty.NullVal(hint)
	switch raw := raw.(type) {
	case string:
		v = cty.StringVal(raw)
	case bool:
		v = cty.BoolVal(raw)
	case json.Number:
		var err error
		if v, err = cty.ParseNumberVal(raw.String()); err != nil {
			v = cty.UnknownVal(cty.Number)
		}
	case []any:
		v = array(raw, hint, sensitive)
	case map[string]any:
		v = object(raw, hint, sensitive)
	}
	if sensitive == true {
		return v.Mark(funcs.Sensitive)
	}
	return v
}

func array(raw []any, hint cty.Type, sensitive any) cty.Value {
	items := make([]cty.Value, len(raw))
	for i, item := range raw {
		items[i] = value(item, partType(hint, ""), element(sensitive, i))
	}
	switch {
	case hint.IsListType() && len(items) == 0:
		return cty.ListValEmpty(hint.ElementType())
	case hint.IsSetType() && len(items) == 0:
		return cty.SetValEmpty(hint.ElementType())
	case hint.IsListType() && sameType(items):
		return cty.ListVal(items)
	case hint.IsSetType() && sameType(items):
		return cty.SetVal(items)
	}
	return cty.TupleVal(items)
}

func object(raw map[string]any, hint cty.Type, sensitive any) cty.Value {
	items := make(map[string]cty.Value, len(raw))
	for name, item := range raw {
		items[name] = value(item, partType(hint, name), field(sensitive, name))
	}
	switch {
	case hint.IsMapType() && len(items) == 0:
		return cty.MapValEmpty(hint.ElementType())
	case hint.IsMapType() && sameType(slices.Collect(maps.Values(items))):
		return cty.MapVal(items)
	}
	return cty.ObjectVal(items)
}

func partType(whole cty.Type, name string) cty.Type {
	switch {
	case whole.IsCollectionType():
		return whole.ElementType()
	case whole.IsObjectType() && whole.HasAttribute(name):
		return whole.AttributeType(name)
	}
	return cty.DynamicPseudoType
}

func sameType(items []cty.Value) bool {
	return !slices.ContainsFunc(items, func(item cty.Value) bool { return !item.Type().Equals(items[0].Type()) })
}

func element(mirror any, i int) any {
	if items, _ := mirror.([]any); i < len(items) {
		return items[i]
	}
	return nil
}

func field(mirror any, name string) any {
	fields, _ := mirror.(map[string]any)
	return fields[name]
}
