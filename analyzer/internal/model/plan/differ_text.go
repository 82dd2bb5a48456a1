package plan

import (
	"regexp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
)

// differTexts compares two primitives, of which we may see only parts.
func (c *comparison) differTexts(before, after *value.Value, r reading) difference {
	olds, news := textParts(before), textParts(after)
	found := c.differParts(olds, news, asWritten)
	if found != surely || r.rule != leniently {
		return found
	}
	if isNumberAndWord(before.Text, after.Text) || isNumberAndWord(after.Text, before.Text) {
		return perhaps
	}
	if c.differParts(olds, news, lenientSpelling) != surely || mayNameOneThing(olds, news) {
		return seemingly
	}
	return surely
}

func asWritten(text string) string { return text }

// lenientSpelling also drops the dot that may end a DNS name.
func lenientSpelling(text string) string {
	return strings.TrimSuffix(schema.PlainSpelling(text), ".")
}

var number, word = regexp.MustCompile(`^-?\d+$`), regexp.MustCompile(`^[A-Za-z]+(v6)?$`)

// isNumberAndWord is for what has both, as the protocol that is "6" and "tcp".
func isNumberAndWord(a, b string) bool { return number.MatchString(a) && word.MatchString(b) }

var linkStart = regexp.MustCompile(`^(arn:|https://[a-z.]*googleapis\.com/|projects/|/subscriptions/)`)

// mayNameOneThing reports whether one text is a full link, and the other could be short for it.
func mayNameOneThing(a, b []*value.Value) bool {
	if linkStart.MatchString(a[0].Text) != linkStart.MatchString(b[0].Text) {
		return true
	}
	x, y := a[len(a)-1].Text, b[len(b)-1].Text
	return linkStart.MatchString(a[0].Text) && x != "" && y != "" && (strings.HasSuffix(x, "/"+y) || strings.HasSuffix(y, "/"+x))
}

// textParts returns the known and unknown parts of which a text is joined. There is at least one.
func textParts(v *value.Value) []*value.Value {
	parts := v.TextParts()
	for n, part := range parts {
		parts[n] = reading{ty: undeclared.Type}.plain(part)
	}
	if len(parts) == 0 {
		return []*value.Value{value.StringOf("")}
	}
	return parts
}

// spelling is a text around its unknown parts: it has one more text than it has unknowns.
type spelling struct {
	texts    []string
	unknowns []*value.Value
}

func spell(parts []*value.Value, respell func(string) string) spelling {
	s := spelling{texts: []string{""}}
	for _, part := range parts {
		if part.Kind == value.String {
			s.texts[len(s.texts)-1] += respell(part.Text)
		} else {
			s.texts, s.unknowns = append(s.texts, ""), append(s.unknowns, part)
		}
	}
	return s
}

func (s spelling) knownLength() int { return len(strings.Join(s.texts, "")) }

// leastLength also counts a character for each unknown part that is not empty.
func (s spelling) leastLength() int {
	length := s.knownLength()
	for _, unknown := range s.unknowns {
		if unknown.HasText() {
			length++
		}
	}
	return length
}

// differParts says surely only where the texts differ whatever their unknown parts are.
func (c *comparison) differParts(olds, news []*value.Value, respell func(string) string) difference {
	a, b := spell(olds, respell), spell(news, respell)
	isSame := func(x, y *value.Value) bool { return c.digests.Of(x) == c.digests.Of(y) }
	for len(a.unknowns) > 0 && len(b.unknowns) > 0 && a.texts[0] == b.texts[0] && isSame(a.unknowns[0], b.unknowns[0]) {
		a, b = spelling{a.texts[1:], a.unknowns[1:]}, spelling{b.texts[1:], b.unknowns[1:]}
	}
	m, n := len(a.unknowns), len(b.unknowns)
	for ; m > 0 && n > 0 && a.texts[m] == b.texts[n] && isSame(a.unknowns[m-1], b.unknowns[n-1]); m, n = m-1, n-1 {
		a, b = spelling{a.texts[:m], a.unknowns[:m-1]}, spelling{b.texts[:n], b.unknowns[:n-1]}
	}
	switch {
	case m == 0 && n == 0 && a.texts[0] == b.texts[0]:
		return same
	case m == 0 && n == 0, m == 0 && b.leastLength() > a.knownLength(), n == 0 && a.leastLength() > b.knownLength(),
		!strings.HasPrefix(a.texts[0], b.texts[0]) && !strings.HasPrefix(b.texts[0], a.texts[0]),
		!strings.HasSuffix(a.texts[m], b.texts[n]) && !strings.HasSuffix(b.texts[n], a.texts[m]),
		slices.EqualFunc(a.unknowns, b.unknowns, isSame) && a.knownLength() != b.knownLength(),
		m == 1 && n == 1 && slices.Equal(a.texts, b.texts) && (c.nameOtherObjects(a.unknowns[0], b.unknowns[0]) || c.areOtherRanges(a.unknowns[0], b.unknowns[0])):
		return surely
	}
	return perhaps
}

// identifiers are the attributes that two objects of one type, in one place, never share.
var identifiers = []string{"id", "arn", "self_link"}

func (c *comparison) nameOtherObjects(a, b *value.Value) bool {
	if !a.Is(value.Opaque) || !b.Is(value.Opaque) || a.Unknown.Op != b.Unknown.Op || !slices.Contains(identifiers, a.Unknown.Op) {
		return false
	}
	x, isX := a.Unknown.Source.(*Instance)
	y, isY := b.Unknown.Source.(*Instance)
	if !isX || !isY || x.Block.Config.Kind != config.Managed || y.Block.Config.Kind != config.Managed || x.Block.Config.Type != y.Block.Config.Type {
		return false
	}
	_, here := x.Block.Module.ProviderHome(x.Block.Config.Provider)
	_, there := y.Block.Module.ProviderHome(y.Block.Config.Provider)
	return here == there && x.Block.Schema() != nil && c.digests.Of(x.Value()) != c.digests.Of(y.Value()) &&
		c.digests.Of(x.Part("region").Value) == c.digests.Of(y.Part("region").Value)
}

// areOtherRanges is for two parts of one network that we cannot see.
func (c *comparison) areOtherRanges(a, b *value.Value) bool {
	if a.Kind != value.Unknown || b.Kind != value.Unknown || a.Unknown.Op != "cidrsubnet" || b.Unknown.Op != a.Unknown.Op || len(a.Unknown.Operands) != 3 || len(b.Unknown.Operands) != 3 {
		return false
	}
	x, y := value.TupleOf(a.Unknown.Operands[1:]), value.TupleOf(b.Unknown.Operands[1:])
	return c.digests.Of(a.Unknown.Operands[0]) == c.digests.Of(b.Unknown.Operands[0]) && x.IsKnown() && y.IsKnown() && c.digests.Of(x) != c.digests.Of(y)
}
