package value

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// mostSpelled bounds the values in one expression, which operands that are shared could make endless.
const mostSpelled = 24

// internalOps are the steps whose operands are no function's arguments.
var internalOps = []string{"for", "splat", "set", "instances", "blocks", "tags", "index", "types", "cycle"}

// Expression spells a value out whole, with each unknown part as the code that
// gives it. It returns "" where it cannot, or where it would show a secret.
func (v *Value) Expression(isSecret func(text string) bool) string {
	s := speller{isSecret: isSecret}
	if text := s.spell(v); !s.failed {
		return text
	}
	return ""
}

type speller struct {
	isSecret func(string) bool
	spelled  int
	failed   bool
}

func (s *speller) spell(v *Value) string {
	if s.spelled++; s.failed || s.spelled > mostSpelled || v.Marks&Secret != 0 || v.Kind == String && s.isSecret(v.Text) {
		s.failed = true
		return ""
	}
	switch {
	case v.Kind == Unknown:
		return s.unknown(v.Unknown.Defining())
	case len(v.Items) == 0:
		return v.describe()
	case v.Kind.IsMapping():
		parts := s.all(v.Items)
		for i, key := range v.Keys {
			parts[i] = key + " = " + parts[i]
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return "[" + strings.Join(s.all(v.Items), ", ") + "]"
}

func (s *speller) all(values []*Value) []string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = s.spell(v)
	}
	return parts
}

func (s *speller) unknown(info *UnknownInfo) string {
	operands := info.Operands
	if named, ok := info.Source.(interface{ Address() string }); ok {
		return named.Address() + "." + info.Op
	}
	switch name := strings.TrimPrefix(info.Op, outsidePrefixes[info.Outside]); {
	case info.Outside == Environment:
		return "get_env(" + strconv.Quote(name) + ")"
	case info.Outside == File:
		return "file(" + strconv.Quote(name) + ")"
	case len(operands) == 0 && strings.Contains(info.Op, "."):
		return info.Op
	case name == "item" && len(operands) == 2:
		collection, key := s.spell(operands[0]), s.spell(operands[1])
		if hclsyntax.ValidIdentifier(operands[1].Text) {
			return collection + "." + operands[1].Text
		}
		return collection + "[" + key + "]"
	case name == "any item" && len(operands) == 1:
		return s.spell(operands[0]) + "[*]"
	case name == "template":
		parts := s.all(operands)
		for i, part := range parts {
			if parts[i] = "${" + part + "}"; operands[i].Kind == String {
				parts[i] = strings.TrimSuffix(strings.TrimPrefix(part, `"`), `"`)
			}
		}
		return `"` + strings.Join(parts, "") + `"`
	case len(operands) == 2 && len(name) == 1 && strings.Contains("+-*/%", name):
		return "(" + strings.Join(s.all(operands), " "+name+" ") + ")"
	case hclsyntax.ValidIdentifier(name) && !slices.Contains(internalOps, name):
		return name + "(" + strings.Join(s.all(operands), ", ") + ")"
	}
	s.failed = true
	return ""
}
