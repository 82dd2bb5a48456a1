package plan

import (
	"cmp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/schema"
)

// mostMatched bounds the items of two sets that are held against each other.
const mostMatched = 40

var noBlock = value.ObjectOf(nil)

// blocks compares the nested blocks of one type.
func (c *comparison) blocks(nested *schema.Nested, at attributePath, before, after *value.Value) {
	olds, isOldKnown := blocksIn(before)
	news, isNewKnown := blocksIn(after)
	argument := cmp.Or(c.behaviour.Argument(at.key), &schema.Argument{})
	switch {
	case after.Is(value.AfterApply) && argument.ToUnknown != schema.NotLearnt:
		c.record(at, before, after, argument.ToUnknown, surely)
	case !isOldKnown || !isNewKnown:
		c.anyBlocks(at, before, after)
	case len(olds) == 0 && len(news) == 0:
	case len(olds) == 0:
		c.firstBlocks(nested.Block, at, argument, after, news)
	case len(news) == 0:
		c.lastBlocks(nested.Block, at, argument, before, olds)
	default:
		if len(olds) != len(news) {
			c.record(at, before, after, cmp.Or(argument.Change, argument.Set.And(argument.Unset)), c.countDiffers(nested, olds, news))
		}
		if nested.Nesting == schema.Set {
			c.blockSet(nested.Block, at, olds, news)
		} else {
			c.blockList(nested.Block, at, olds, news)
		}
	}
}

func blocksIn(v *value.Value) (blocks []*value.Value, isKnown bool) {
	switch v.Kind {
	case value.Null:
		return nil, true
	case value.Object:
		return []*value.Value{v}, true
	}
	return v.Items, v.Kind.IsSequence() && !slices.ContainsFunc(v.Items, func(item *value.Value) bool { return !item.Kind.IsMapping() })
}

// countDiffers allows for blocks of a set that are written twice.
func (c *comparison) countDiffers(nested *schema.Nested, olds, news []*value.Value) difference {
	if nested.Nesting != schema.Set {
		return surely
	}
	return max(perhaps, c.differSets(olds, news, reading{ty: undeclared.Type}))
}

// anyBlocks is for blocks of which we cannot tell what they hold.
func (c *comparison) anyBlocks(at attributePath, before, after *value.Value) {
	diff := c.newDiff(at, before, after, perhaps)
	if c.behaviour.Argument(at.key) == nil || c.mayReplaceWithin(at.key) {
		diff.Replaces = value.Maybe
	}
	c.diffs = append(c.diffs, diff)
}

func (c *comparison) mayReplaceWithin(key string) bool {
	for path, argument := range c.behaviour.Arguments {
		if path == key && argument.Change == schema.NotLearnt {
			argument = &schema.Argument{Change: argument.Set.And(argument.Unset)} // it takes one block at most
		}
		if (path == key || strings.HasPrefix(path, key+".")) && c.mayReplace(argument, true) {
			return true
		}
	}
	return false
}

// firstBlocks is for a type of block that base does not have. A provider that lets the block be
// dropped unnoticed has it in the state all along: with what the cloud chose, or else with its defaults.
func (c *comparison) firstBlocks(in *schema.Block, at attributePath, argument *schema.Argument, after *value.Value, news []*value.Value) {
	isStored := c.old.Instance != nil && (argument.Chosen || argument.Unset == schema.NoChange)
	switch {
	case !isStored:
		c.record(at, value.Nil, after, argument.Set, surely)
	case c.unsetBefore(at, after) != nil:
		isStored = false
		c.record(at, value.Nil, after, argument.Change, surely)
	case argument.Chosen || len(news) > 1:
		defer func(earlier bool) { c.inChosenBlock = earlier }(c.inChosenBlock)
		c.inChosenBlock = true
		c.diffs = append(c.diffs, c.newDiff(at, value.Nil, after, perhaps))
	}
	for n, block := range news {
		c.body(in, at.item(n), noBlock, block, isStored)
	}
}

// lastBlocks is for a type of block that head no longer has.
func (c *comparison) lastBlocks(in *schema.Block, at attributePath, argument *schema.Argument, before *value.Value, olds []*value.Value) {
	isKept := argument.Unset == schema.NoChange
	if isKept && argument.Chosen {
		return
	} else if isKept || c.old.Instance == nil || len(olds) == 1 && len(olds[0].Items) > 0 && !slices.ContainsFunc(olds[0].Items, isNotZero) {
		defer c.atMost(perhaps)()
	}
	c.record(at, before, value.Nil, argument.Unset, surely)
	for n, block := range olds {
		c.body(in, at.item(n), block, noBlock, isKept)
	}
}

func isNotZero(v *value.Value) bool { return !isZero(v) }

// atMost lowers how sure differences are, until its result is called.
func (c *comparison) atMost(most difference) func() {
	earlier := c.most
	c.most = min(c.most, most)
	return func() { c.most = earlier }
}

// body compares two blocks. Where one is missing, what the other requires counts only if asked for: it is part of the block's own effect.
func (c *comparison) body(in *schema.Block, at attributePath, before, after *value.Value, withRequired bool) {
	names := slices.Concat(before.Keys, after.Keys)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, is := orNull(before.Get(name)), orNull(after.Get(name))
		switch {
		case !withRequired && in.Attributes[name].IsRequired():
		case before == noBlock:
			c.member(in, at, name, was, is)
		default:
			c.memberOfBoth(in, at, name, was, is)
		}
	}
}

func (c *comparison) blockList(in *schema.Block, at attributePath, olds, news []*value.Value) {
	for n := range max(len(olds), len(news)) {
		switch {
		case n >= len(olds):
			c.body(in, at.item(n), noBlock, news[n], false)
		case n >= len(news):
			c.body(in, at.item(n), olds[n], noBlock, false)
		default:
			c.body(in, at.item(n), olds[n], news[n], true)
		}
	}
}

// blockSet holds each new block against the old one from which it differs least.
func (c *comparison) blockSet(in *schema.Block, at attributePath, olds, news []*value.Value) {
	olds, news = c.withoutCommon(olds, news)
	if len(olds) > mostMatched || len(news) > mostMatched {
		c.anyBlocks(at, value.TupleOf(olds), value.TupleOf(news))
		return
	}
	type match struct {
		old, now int
		diffs    []Diff
	}
	var matches []match
	earlier := c.diffs
	for n, now := range news {
		for o, old := range olds {
			c.diffs = nil
			c.body(in, at, old, now, true)
			matches = append(matches, match{o, n, c.diffs})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(weight(a.diffs), weight(b.diffs)) })
	c.diffs = earlier
	for _, m := range matches {
		if olds[m.old] != nil && news[m.now] != nil {
			c.diffs, olds[m.old], news[m.now] = append(c.diffs, m.diffs...), nil, nil
		}
	}
	for _, old := range olds {
		if old != nil {
			c.body(in, at, old, noBlock, false)
		}
	}
	for _, now := range news {
		if now != nil {
			c.body(in, at, noBlock, now, false)
		}
	}
}

// weight orders differences by the harm that they do.
func weight(diffs []Diff) int {
	total := 0
	for _, diff := range diffs {
		total += int(diff.Replaces)<<(8*diff.Replaces) + int(diff.Changes)
	}
	return total
}
