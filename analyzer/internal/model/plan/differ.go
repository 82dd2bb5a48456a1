package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// difference says how surely two values differ.
type difference uint8

const (
	same difference = iota
	// perhaps is where we cannot see enough of them.
	perhaps
	// seemingly is where they differ in a way that providers often overlook.
	seemingly
	surely
)

// reading is how two values are compared: in a type, by a rule.
type reading struct {
	ty   cty.Type
	rule readingRule
}

type readingRule uint8

const (
	// leniently allows for other spellings and for defaults that we do not know.
	leniently readingRule = iota
	exactly
	// asDocument is for JSON, and asPolicy for that of AWS, where lists are sets and one item needs no list.
	asDocument
	asPolicy
)

// unlessExact returns what a difference that may be overlooked counts as.
func (r reading) unlessExact() difference {
	if r.rule == exactly {
		return surely
	}
	return seemingly
}

func (r reading) of(key string) reading {
	switch {
	case r.ty.IsMapType() && r.ty.ElementType().IsPrimitiveType():
		return reading{r.ty.ElementType(), exactly}
	case r.ty.IsCollectionType():
		return reading{r.ty.ElementType(), r.rule}
	case r.ty.IsObjectType() && r.ty.HasAttribute(key):
		return reading{r.ty.AttributeType(key), r.rule}
	}
	return reading{cty.DynamicPseudoType, r.rule}
}

// isSame is the quick test, which settles most values.
func (c *comparison) isSame(before, after *value.Value) bool {
	return !after.HasInstances() && afterApplyIn(after) == nil && c.digests.Of(before) == c.digests.Of(after)
}

func (c *comparison) differ(before, after *value.Value, r reading) difference {
	c.now.Block.Module.Plan.Context.Budget.Spend(1)
	if after.Is(value.AfterApply) || after.Kind == value.Unknown && after.Unknown.Holds != nil {
		return surely
	}
	before, after = r.plain(before), r.plain(after)
	switch {
	case c.isSame(before, after):
		return same
	case before.Is(value.Failed) || after.Is(value.Failed):
		return perhaps
	case before.Kind == value.Null:
		return c.differFromNull(after, r)
	case after.Kind == value.Null:
		return c.differFromNull(before, r)
	case before.Kind == value.Instance || after.Kind == value.Instance:
		return c.differInstances(before, after, r)
	case before.Kind.IsMapping() && after.Kind.IsMapping():
		return c.differMappings(before, after, r)
	case r.rule == asPolicy && (before.Kind.IsSequence() || after.Kind.IsSequence()):
		return c.differPolicyLists(before, after, r)
	case before.Kind.IsSequence() && after.Kind.IsSequence():
		return c.differSequences(before, after, r)
	case afterApplyIn(after) != nil:
		return surely
	case before.Kind.IsPrimitive() != after.Kind.IsPrimitive() && before.Kind != value.Unknown && after.Kind != value.Unknown,
		isTextAndCollection(before, after), isTextAndCollection(after, before),
		before.Kind.IsMapping() && after.Kind.IsSequence(), before.Kind.IsSequence() && after.Kind.IsMapping():
		return r.unlessExact()
	}
	if r.rule == exactly && r.ty == cty.DynamicPseudoType && haveOtherTypes(before, after) {
		return surely
	}
	return c.differTexts(before, after, r)
}

// haveOtherTypes reports whether an unknown primitive surely has another type than a known one.
func haveOtherTypes(a, b *value.Value) bool {
	return (a.Kind == value.Unknown) != (b.Kind == value.Unknown) && (a.Marks|b.Marks)&value.Loose == 0 &&
		a.Shape().IsPrimitive() && b.Shape().IsPrimitive() && a.Shape() != b.Shape()
}

func isTextAndCollection(a, b *value.Value) bool {
	return a.Shape() == value.String && (b.Kind.IsSequence() || b.Kind.IsMapping())
}

// plain returns a value without the wrappers that say nothing of it.
func (r reading) plain(v *value.Value) *value.Value {
	for v.Kind == value.Unknown && v.Unknown.Op == "" && v.Unknown.Cause != nil && v.Unknown.Adjusted == 0 {
		v = v.Unknown.Cause
	}
	switch {
	case v.Kind == value.Unknown && v.Unknown.Op == "set" && len(v.Unknown.Operands) > 1 && (r.ty.IsSetType() || r.rule == asPolicy):
		return value.TupleOf(v.Unknown.Operands)
	case v.Kind.IsSequence() && len(v.Items) == 1 && r.rule == asPolicy:
		return r.plain(v.Items[0])
	case v.Kind == value.String && (r.ty == cty.Number || r.ty == cty.Bool):
		if converted := value.Convert(v, r.ty); converted != nil {
			return converted
		}
	}
	return v
}

func (c *comparison) differFromNull(v *value.Value, r reading) difference {
	switch {
	case v.Kind == value.Unknown && !isFilled(v):
		return perhaps
	case isZero(v) && r.rule != exactly && r.rule != leniently:
		return perhaps
	}
	return surely
}

// isFilled reports whether an unknown value is surely neither null nor empty.
func isFilled(v *value.Value) bool {
	return v.Unknown.NotNull && v.Unknown.Min >= 1 || slices.ContainsFunc(textParts(v), func(part *value.Value) bool { return part.Text != "" })
}

// isZero reports whether a value is null, or what many providers cannot tell from null.
func isZero(v *value.Value) bool {
	switch {
	case v.Kind == value.Unknown, v.Kind == value.Instance:
		return false
	case v.Kind.IsMapping():
		return !slices.ContainsFunc(v.Items, func(item *value.Value) bool { return item.Kind != value.Null })
	}
	return !v.True && v.Text == "" && len(v.Items) == 0 && (v.Kind != value.Number || v.Float() == 0)
}

func (c *comparison) differMappings(before, after *value.Value, r reading) difference {
	keys := slices.Concat(before.Keys, after.Keys)
	slices.Sort(keys)
	found := same
	for _, key := range slices.Compact(keys) {
		was, is := orNull(before.Get(key)), orNull(after.Get(key))
		item := c.differ(was, is, r.of(key))
		switch {
		case was.Kind == value.Null && is.Kind == value.Null:
			if r.rule == exactly && (before.Get(key) == nil) != (after.Get(key) == nil) {
				item = surely
			}
		case was.Kind != value.Null && is.Kind != value.Null, r.rule == exactly, r.ty.IsMapType():
		case isZero(was) && isZero(is) && (r.rule == asPolicy || r.rule == leniently && c.behaviour != nil && c.behaviour.Legacy):
			item = same
		default:
			item = min(item, seemingly) // it may spell out a default
		}
		if found = max(found, item); found == surely {
			break
		}
	}
	return found
}

func (c *comparison) differSequences(before, after *value.Value, r reading) difference {
	element := r.of("")
	if r.ty.IsSetType() || (before.Marks|after.Marks)&value.Loose != 0 && after.Kind == value.Set {
		return c.differSets(before.Items, after.Items, element)
	}
	found := surely
	if len(before.Items) == len(after.Items) {
		found = same
		for n := range before.Items {
			found = max(found, c.differ(before.Items[n], after.Items[n], element))
		}
	}
	if found == surely && r.rule != exactly {
		return max(seemingly, c.differSets(before.Items, after.Items, element)) // only the order may be another
	}
	return found
}

// differSets finds the item of either side that is furthest from all of the other.
func (c *comparison) differSets(olds, news []*value.Value, element reading) difference {
	gone, come := c.withoutCommon(olds, news)
	if len(gone)*len(news)+len(come)*len(olds) > mostMatched*mostMatched {
		if value.TupleOf(olds).IsKnown() && value.TupleOf(news).IsKnown() {
			return seemingly
		}
		return perhaps
	}
	found := same
	for _, old := range gone {
		nearest := surely
		for _, now := range news {
			if !now.Is(value.AfterApply) {
				nearest = min(nearest, c.differ(old, now, element))
			}
		}
		found = max(found, nearest)
	}
	for _, now := range come {
		nearest := surely
		for _, old := range olds {
			nearest = min(nearest, c.differ(old, now, element))
		}
		found = max(found, nearest)
	}
	return found
}

// withoutCommon returns the items that the other side does not have, each once.
func (c *comparison) withoutCommon(olds, news []*value.Value) (gone, come []*value.Value) {
	const inOld, inNew = 1, 2
	sides := map[value.Digest]int{}
	for _, old := range olds {
		sides[c.digests.Of(old)] = inOld
	}
	for _, now := range news {
		digest := c.digests.Of(now)
		if sides[digest] == 0 || !c.isSame(now, now) {
			come = append(come, now)
		}
		if c.isSame(now, now) {
			sides[digest] |= inNew
		}
	}
	for _, old := range olds {
		if digest := c.digests.Of(old); sides[digest] == inOld {
			gone, sides[digest] = append(gone, old), 0
		}
	}
	return gone, come
}

// differInstances is for a whole resource or module that is used as a value.
func (c *comparison) differInstances(before, after *value.Value, r reading) difference {
	if afterApplyIn(after) != nil {
		return surely
	}
	switch now := after.Fields.(type) {
	case *nestedBlock:
		if old, ok := before.Fields.(*nestedBlock); ok {
			return c.differ(old.written, now.written, r)
		}
	case *Instance:
		if now.Called() != nil && before.Kind == value.Instance {
			return c.differ(before.Expanded(), after.Expanded(), r)
		}
		if c.digests.Of(before) != c.digests.Of(after) {
			return perhaps
		}
		if now.Block.Config.Kind != config.Managed {
			return same
		}
		return [...]difference{value.No: same, value.Maybe: perhaps, value.Yes: surely}[now.Change().Changes]
	}
	return perhaps
}
