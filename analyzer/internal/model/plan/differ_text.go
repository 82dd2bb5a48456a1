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
	found := c.differParts(olds, news)
	if found != surely || r.rule != leniently {
		return found
	}
	if isNumberAndWord(before.Text, after.Text) || isNumberAndWord(after.Text, before.Text) {
		return perhaps
	}
	if c.differParts(lenientSpelling(olds), lenientSpelling(news)) != surely || mayNameOneThing(olds, news) {
		return seemingly
	}
	return surely
}

// lenientSpelling also drops the dot that may end a DNS name.
func lenientSpelling(parts []*value.Value) []*value.Value {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if part.Kind == value.String {
			parts[i] = value.StringOf(strings.TrimSuffix(schema.PlainSpelling(part.Text), "."))
		}
	}
	return parts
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

// differParts says surely only where the texts differ whatever their unknown parts are.
func (c *comparison) differParts(olds, news []*value.Value) difference {
	a, b := c.digests.Spell(olds).Trim(c.digests.Spell(news))
	switch differs := a.Differs(b); {
	case differs == value.No:
		return same
	case differs == value.Yes, len(a.Unknowns) == 1 && slices.Equal(a.Texts, b.Texts) &&
		(c.nameOtherObjects(a.Unknowns[0], b.Unknowns[0]) || c.areOtherRanges(a.Unknowns[0], b.Unknowns[0])):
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
