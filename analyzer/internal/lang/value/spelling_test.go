package value_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

func TestTextsThatAreKnownInPart(t *testing.T) {
	digests := value.NewDigester(nil)
	// A word that starts with $ is an unknown part.
	spell := func(words string) value.Spelling {
		var parts []*value.Value
		for word := range strings.FieldsSeq(words) {
			part := value.StringOf(word)
			if word[0] == '$' {
				part = value.Outside(value.Variable, word, cty.String, "", hcl.Range{})
			}
			parts = append(parts, part)
		}
		return digests.Spell(parts)
	}
	for _, c := range []struct {
		a, b     string
		differs  value.Truth
		respells bool
	}{
		{"a", "a", value.No, false},
		{"a", "b", value.Yes, true},
		{"a $x", "a $x", value.No, false},
		{"a $x", "a $y", value.Maybe, false},
		{"a $x", "b $y", value.Yes, false},
		{"a $x", "$x", value.Yes, true},
		{"a $x", "$x a", value.Maybe, false},
		{"a $x", "$x b", value.Maybe, true},
		{"$x $y", "$x", value.Maybe, true},
		{"$x", "$x $y", value.Maybe, false},
		{"$x - $y", "$y - $x", value.Maybe, false},
		{"$x long $y", "$x", value.Yes, true},
	} {
		a, b := spell(c.a), spell(c.b)
		if a.Differs(b) != c.differs || b.Differs(a) != c.differs || a.Respells(b) != c.respells {
			t.Errorf("%s and %s: differs is %v, and respells %t", c.a, c.b, a.Differs(b), a.Respells(b))
		}
	}
}
