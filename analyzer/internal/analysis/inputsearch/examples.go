package inputsearch

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
)

// example returns the nth made-up value for a slot. Examples differ from each
// other, and look enough like what the name asks for that providers take them.
func example(s *slot, n int) *value.Value {
	if s.current != nil && s.current.Kind == value.Object && s.isUntyped() || s.kind() == value.Object {
		return exampleObject(s, n)
	}
	switch kind := s.kind(); {
	case kind == value.Bool:
		return value.BoolOf(n%2 == 1)
	case kind == value.Number:
		return value.IntOf(n + 1)
	case kind == value.String && s.spelledKind() == value.Bool:
		return value.StringOf("false")
	case kind == value.String && s.spelledKind() == value.Number:
		return value.StringOf(strconv.Itoa(n + 1))
	case kind == value.String:
		return value.StringOf(exampleText(s.name, n))
	case s.target.Kind == value.Tuple:
		var items []*value.Value
		for _, part := range s.target.Parts {
			items = append(items, example(&slot{name: s.name, target: part.Target}, n))
		}
		return value.TupleOf(items)
	case kind.IsMapping():
		return s.typed(value.ObjectOf(nil))
	}
	return s.typed(value.TupleOf([]*value.Value{example(s.firstItem(), n)}))
}

func exampleObject(s *slot, n int) *value.Value {
	attributes := map[string]*value.Value{}
	for _, child := range s.attributes(func(has *slot) bool { return has.needed }) {
		attributes[child.name] = child.current
		if part := s.target.Attribute(child.name); part == nil || !part.Optional {
			attributes[child.name] = example(child, n)
		}
	}
	return value.ObjectOf(attributes)
}

// attributes returns the slots of an object's attributes. With no declared
// type they are those that it has now, and those that present accepts.
func (s *slot) attributes(present func(*slot) bool) []*slot {
	var children []*slot
	switch {
	case s.target.Kind == value.Object:
		for _, part := range s.target.Parts {
			children = append(children, s.child(attribute, part.Name))
		}
	case s.current != nil && len(s.current.Keys) > 0:
		for _, name := range s.current.Keys {
			children = append(children, s.child(attribute, name))
		}
	default:
		for _, has := range s.children {
			if has.role == presence && present(has) {
				children = append(children, s.child(attribute, has.name))
			}
		}
	}
	return children
}

func (s *slot) typed(v *value.Value) *value.Value {
	if converted := s.target.Convert(v); converted != nil {
		return converted
	}
	return v
}

// Filler returns the nth value of a type for a place that only has to be filled. Unlike
// an example, it switches nothing off, and has no item that would bring more code into play.
func Filler(target *value.Target, n int) *value.Value {
	switch {
	case target == nil, target == value.Anything, target.Kind == value.String, target.Kind == value.Number:
		return value.StringOf(strconv.Itoa(n + 1))
	case target.Kind == value.Bool:
		return value.BoolOf(true)
	case target.Kind.IsMapping():
		return value.ObjectOf(RequiredAttributes(target, n))
	}
	return value.TupleOf(nil)
}

// RequiredAttributes returns a [Filler] for each attribute that an object must have.
func RequiredAttributes(target *value.Target, n int) map[string]*value.Value {
	attributes := map[string]*value.Value{}
	for _, part := range target.Parts {
		if !part.Optional {
			attributes[part.Name] = Filler(part.Target, n)
		}
	}
	return attributes
}

// Nearest converts v to a type, with a stand-in for each attribute that is missing or does not fit. It returns nil where that is not enough.
func Nearest(target *value.Target, v *value.Value) *value.Value {
	if converted := target.Convert(v); converted != nil || len(v.Items) == 0 {
		return converted
	}
	if target.Kind == value.Object {
		attributes := map[string]*value.Value{}
		for _, part := range target.Parts {
			if given := v.Get(part.Name); given != nil {
				attributes[part.Name] = cmp.Or(Nearest(part.Target, given), standIn(part.Target, 0))
			} else if !part.Optional {
				attributes[part.Name] = standIn(part.Target, 0)
			}
		}
		return target.Convert(value.ObjectOf(attributes))
	}
	if target.Element == nil {
		return nil
	}
	items := make([]*value.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = cmp.Or(Nearest(target.Element, item), standIn(target.Element, i))
	}
	if v.Kind.IsMapping() {
		return target.Convert(value.SortedObject(v.Keys, items))
	}
	return target.Convert(value.TupleOf(items))
}

// standIn is a [Filler] that leaves no collection empty, which would be a fault of its own making.
func standIn(target *value.Target, n int) *value.Value {
	switch {
	case target.Element == nil:
		return Filler(target, n)
	case target.Kind == value.Map:
		return value.ObjectOf(map[string]*value.Value{exampleKey(n): standIn(target.Element, n)})
	}
	return value.TupleOf([]*value.Value{standIn(target.Element, n)})
}

func exampleKey(n int) string {
	if n == 0 {
		return "example"
	}
	return "example" + strconv.Itoa(n+1)
}

func exampleText(name string, n int) string {
	words := strings.Split(name, "_")
	ends := func(endings ...string) bool {
		last := words[len(words)-1]
		for _, ending := range endings {
			if last == ending || last == ending+"s" {
				return true
			}
		}
		return false
	}
	switch {
	case ends("id", "name", "suffix", "type", "key"):
	case ends("arn") && strings.Contains(name, "polic"), ends("policies"):
		return "arn:aws:iam::123456789012:policy/" + exampleKey(n)
	case ends("arn"):
		return "arn:aws:iam::123456789012:role/" + exampleKey(n)
	case strings.Contains(name, "ipv6") && ends("prefixes"):
		return strconv.Itoa(n)
	case strings.Contains(name, "ipv6") && (strings.Contains(name, "cidr") || ends("range")):
		return fmt.Sprintf("2001:db8:0:%x::/64", n+1)
	case strings.Contains(name, "cidr"), ends("subnet", "range"):
		return fmt.Sprintf("10.0.%d.0/24", n+1)
	case ends("az", "zone"):
		return "us-east-1" + string(rune('a'+n))
	case ends("region"):
		return "us-east-" + strconv.Itoa(n+1)
	case ends("policy", "json", "document"):
		return `{"Id":"` + exampleKey(n) + `"}`
	case ends("email"):
		return exampleKey(n) + "@example.com"
	case ends("url"):
		return "https://example.com/" + exampleKey(n)
	}
	return exampleKey(n)
}
