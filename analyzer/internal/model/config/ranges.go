package config

import (
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// moveRanges rewrites every range in an expression that has just been parsed.
// It reflects because hclsyntax has no walk over ranges, and gains node types.
func moveRanges(expr hclsyntax.Expression, move func(hcl.Range) hcl.Range) {
	mover := rangeMover{move: move, seen: map[any]bool{}}
	mover.visit(reflect.ValueOf(expr))
}

type rangeMover struct {
	move func(hcl.Range) hcl.Range
	seen map[any]bool
}

func (m *rangeMover) visit(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		// Operations are shared by all expressions, and a splat holds its item twice.
		if _, isNode := v.Interface().(hclsyntax.Node); isNode && !v.IsNil() && !m.seen[v.Interface()] {
			m.seen[v.Interface()] = true
			m.visit(v.Elem())
		}
	case reflect.Interface:
		if !v.IsNil() { // what an interface holds can be changed only in a copy
			held := reflect.New(v.Elem().Type()).Elem()
			held.Set(v.Elem())
			m.visit(held)
			v.Set(held)
		}
	case reflect.Slice:
		for i := range v.Len() {
			m.visit(v.Index(i))
		}
	case reflect.Struct:
		if at, ok := v.Addr().Interface().(*hcl.Range); ok {
			*at = m.move(*at)
			return
		}
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				m.visit(v.Field(i))
			}
		}
	}
}
