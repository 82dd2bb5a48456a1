package value

import (
	"slices"
	"strings"
)

// Spelling is a text around its unknown parts. It tells what can be said of two texts that we see only in part.
type Spelling struct {
	// Texts has one more than Unknowns.
	Texts    []string
	Unknowns []*Value

	digests *Digester
}

// Spell takes a text's [Value.TextParts]. The digests say which unknown parts are the same.
func (d *Digester) Spell(parts []*Value) Spelling {
	s := Spelling{Texts: []string{""}, digests: d}
	for _, part := range parts {
		if part.Kind == String {
			s.Texts[len(s.Texts)-1] += part.Text
		} else {
			s.Texts, s.Unknowns = append(s.Texts, ""), append(s.Unknowns, part)
		}
	}
	return s
}

// Known returns the text without its unknown parts.
func (s Spelling) Known() string { return strings.Join(s.Texts, "") }

// Count says how often an unknown value is a part.
func (s Spelling) Count(part *Value) (n int) {
	for _, unknown := range s.Unknowns {
		if s.isSame(unknown, part) {
			n++
		}
	}
	return n
}

func (s Spelling) isSame(a, b *Value) bool { return s.digests.Of(a) == s.digests.Of(b) }

// Trim returns two spellings without the start and the end that they share, as far as those reach to an unknown part.
func (s Spelling) Trim(other Spelling) (Spelling, Spelling) {
	for len(s.Unknowns) > 0 && len(other.Unknowns) > 0 && s.Texts[0] == other.Texts[0] && s.isSame(s.Unknowns[0], other.Unknowns[0]) {
		s.Texts, s.Unknowns, other.Texts, other.Unknowns = s.Texts[1:], s.Unknowns[1:], other.Texts[1:], other.Unknowns[1:]
	}
	for m, n := len(s.Unknowns), len(other.Unknowns); m > 0 && n > 0 && s.Texts[m] == other.Texts[n] && s.isSame(s.Unknowns[m-1], other.Unknowns[n-1]); m, n = m-1, n-1 {
		s.Texts, s.Unknowns, other.Texts, other.Unknowns = s.Texts[:m], s.Unknowns[:m-1], other.Texts[:n], other.Unknowns[:n-1]
	}
	return s, other
}

// Differs says Yes only where two texts differ whatever their unknown parts are.
func (s Spelling) Differs(other Spelling) Truth {
	a, b := s.Trim(other)
	switch m, n := len(a.Unknowns), len(b.Unknowns); {
	case m == 0 && n == 0 && a.Texts[0] == b.Texts[0]:
		return No
	case m == 0 && n == 0, m == 0 && b.leastLength() > len(a.Known()), n == 0 && a.leastLength() > len(b.Known()),
		!strings.HasPrefix(a.Texts[0], b.Texts[0]) && !strings.HasPrefix(b.Texts[0], a.Texts[0]),
		!strings.HasSuffix(a.Texts[m], b.Texts[n]) && !strings.HasSuffix(b.Texts[n], a.Texts[m]),
		slices.EqualFunc(a.Unknowns, b.Unknowns, s.isSame) && len(a.Known()) != len(b.Known()):
		return Yes
	}
	return Maybe
}

// leastLength counts a character for each unknown part that is not empty.
func (s Spelling) leastLength() int {
	length := len(s.Known())
	for _, unknown := range s.Unknowns {
		if unknown.HasText() {
			length++
		}
	}
	return length
}

// Respells reports whether a text has all the unknown parts of another, and is
// longer or has other characters, whatever the parts are, so long as none is empty.
func (s Spelling) Respells(other Spelling) bool {
	if slices.ContainsFunc(other.Unknowns, func(part *Value) bool { return s.Count(part) < other.Count(part) }) {
		return false
	}
	own, others := s.Known(), other.Known()
	switch more := len(s.Unknowns) - len(other.Unknowns); {
	case more > 0:
		return len(own)+more > len(others)
	case len(s.Unknowns) == 0:
		return own != others
	}
	return !slices.Equal(slices.Sorted(slices.Values([]byte(own))), slices.Sorted(slices.Values([]byte(others))))
}
