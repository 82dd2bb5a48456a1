package learn

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/model/schema/generate/plugin"
)

// samples are at least two values for an attribute, or none for a type that has no plain value.
type samples struct {
	values []any
	// closed is set where they are all that it takes, and ordered where the direction of an edit may matter.
	closed, ordered bool
	// valid is set where the provider has named them.
	valid bool
	// respaced is the first value written another way, where that is a JSON document.
	respaced string
}

const (
	nonsense = "unlikely-value"
	maxEnum  = 12
)

var (
	enumMembers = regexp.MustCompile(`(?:one of:?|Valid Values:|valid values are:?) \[([^\]]+)\]`)
	quotedWord  = regexp.MustCompile(`"([^"]*)"`)
	exampleID   = regexp.MustCompile(`> (/\S+)`)
)

func (s *study) samplesOf(f *field) samples {
	found, ok := s.samples[f]
	if !ok {
		found = s.samplesOfType(f, f.valueType, s.complaint(f))
		s.samples[f] = found
	}
	return found
}

func (s *study) samplesOfType(f *field, t cty.Type, complaint string) samples {
	switch {
	case t == cty.Bool:
		return samples{values: []any{true, false}, closed: true}
	case t == cty.Number:
		var members []any
		for _, member := range membersIn(complaint) {
			if n, err := strconv.ParseInt(member.(string), 10, 64); err == nil {
				members = append(members, n)
			}
		}
		if len(members) > 1 {
			return samples{values: members[:2], ordered: true, valid: true}
		}
		return samples{values: []any{int64(20), int64(30)}, ordered: true}
	case t == cty.String:
		return stringSamples(f.name, complaint)
	case !t.IsCollectionType():
		return samples{}
	}
	items := s.samplesOfType(f, t.ElementType(), complaint).values
	if items == nil {
		return samples{}
	}
	return samples{values: []any{collect(t, items[0]), collect(t, items[1]), collect(t, items[0], items[1])}, ordered: f.atTop()}
}

func collect(t cty.Type, items ...any) any {
	if !t.IsMapType() {
		return items
	}
	byKey := map[string]any{}
	for i, item := range items {
		byKey[fmt.Sprint("key", i)] = item
	}
	return byKey
}

// complaint is what the provider says of a nonsense value, which often shows what it wants.
func (s *study) complaint(f *field) string {
	t := f.valueType
	if t.IsListType() || t.IsSetType() {
		t = t.ElementType()
	}
	if t != cty.String && (t != cty.Number || !f.atTop()) || f.top().name == "timeouts" {
		return ""
	}
	var value any = nonsense
	if t == cty.Number {
		value = int64(-7)
	}
	if t != f.valueType {
		value = []any{value}
	}
	var text strings.Builder
	for _, fault := range s.validate(draft{}.with(f, value), func(*field, int) any { return unknown }) {
		if strings.Contains(fault.Text, nonsense) || dotted(fault.Path) == f.path {
			text.WriteString(fault.Text + "\n")
		}
	}
	return text.String()
}

func dotted(path plugin.Path) string {
	var names []string
	for _, step := range path {
		if name, ok := step.(string); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
}

func stringSamples(name, complaint string) samples {
	if members := membersIn(complaint); len(members) > 1 {
		return samples{values: members[:min(len(members), maxEnum)], closed: true, valid: true}
	} else if len(members) == 1 {
		return samples{values: append(members, "example-b")}
	}
	if id := exampleID.FindStringSubmatch(complaint); id != nil {
		return samples{values: []any{id[1], id[1] + "b"}}
	}
	if known := formatFor(name, complaint); known != nil {
		return known.samples
	}
	return samples{values: []any{"example-a", "example-b"}}
}

func membersIn(complaint string) []any {
	list := enumMembers.FindStringSubmatch(complaint)
	if list == nil {
		return nil
	}
	words := strings.Fields(strings.ReplaceAll(list[1], ",", " "))
	if quoted := quotedWord.FindAllStringSubmatch(list[1], -1); quoted != nil {
		words = nil
		for _, match := range quoted {
			words = append(words, match[1])
		}
	}
	var members []any
	for _, word := range words {
		if word != "" && !slices.ContainsFunc(members, func(m any) bool { return strings.EqualFold(m.(string), word) }) {
			members = append(members, word)
		}
	}
	return members
}
