package value

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// longestDescription keeps a value within a table cell.
const longestDescription = 80

// Describe returns a short text for users. It never shows a secret.
func (v *Value) Describe() string {
	text := v.describe()
	if utf8.RuneCountInString(text) > longestDescription {
		return string([]rune(text)[:longestDescription-1]) + "…"
	}
	return text
}

func (v *Value) describe() string {
	switch {
	case v.Marks&Secret != 0:
		return "(sensitive value)"
	case v.Kind == Null:
		return "null"
	case v.Kind == String:
		return strconv.Quote(v.Text)
	case v.Kind.IsPrimitive():
		return v.AsText()
	case v.Kind == Instance:
		if named, ok := v.Fields.(interface{ Address() string }); ok {
			return named.Address()
		}
		return "(an instance)"
	case v.Kind == Unknown:
		return v.describeUnknown()
	}
	parts := make([]string, 0, len(v.Items))
	for i, item := range v.Items[:min(len(v.Items), longestDescription)] {
		if v.Kind.IsMapping() {
			parts = append(parts, v.Keys[i]+" = "+item.Describe())
		} else {
			parts = append(parts, item.Describe())
		}
	}
	if v.Kind.IsMapping() && len(parts) > 0 {
		return "{ " + strings.Join(parts, ", ") + " }"
	} else if v.Kind.IsMapping() {
		return "{}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (v *Value) describeUnknown() string {
	info := v.Unknown.Defining()
	if named, ok := info.Source.(interface{ Address() string }); ok {
		return named.Address() + "." + info.Op
	}
	if v.Is(AfterApply) {
		return "(known after apply)"
	}
	return "(not known here)"
}
