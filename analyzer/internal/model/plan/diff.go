package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/schema"
)

// comparison holds an object against an instance, and asks the provider's table what each difference does.
type comparison struct {
	old     *Object
	now     *Instance
	digests *value.Digester
	// behaviour is nil where nothing was learnt. With otherRelease it is only a hint.
	behaviour    *schema.Behaviour
	otherRelease bool

	diffs []Diff
	// step is the part under comparison, and most the surest that a difference in it can be.
	step Vertex
	most difference
	// inChosenBlock is set inside a block that base leaves out, and that the object has with what the cloud chose.
	inChosenBlock bool
}

func newComparison(old *Object, now *Instance, digests *value.Digester) *comparison {
	return &comparison{old: old, now: now, digests: digests}
}

// attributePath names an attribute or nested block as the table does, and as users see it.
type attributePath struct{ key, shown string }

func (p attributePath) child(name string) attributePath {
	if p.key == "" {
		return attributePath{name, name}
	}
	return attributePath{p.key + "." + name, p.shown + "." + name}
}

func (p attributePath) item(n int) attributePath {
	return attributePath{p.key, p.shown + "[" + strconv.Itoa(n) + "]"}
}

func (c *comparison) arguments() {
	block, old := c.now.Block, c.old.Instance
	c.step, c.most = Vertex{Block: block}, surely
	if old != nil && old.Block.Config.Type != block.Config.Type {
		c.record(attributePath{shown: "type"}, value.Nil, value.Nil, schema.NotLearnt, perhaps)
		return
	}
	for _, name := range c.names() {
		before := c.before(name)
		after, isExact := keepIgnored(block.Config, name, before, c.now.Part(name).Value)
		c.step, c.most = Vertex{Block: block, Part: name}, surely
		if !isExact || old != nil && ignoresWhole(old.Block.Config, name) {
			c.most = perhaps // what was ignored may have any value by now
		}
		switch {
		case ignoresWhole(block.Config, name), c.inherits(name, before, after):
		case block.Config.Type == "terraform_data":
			c.builtin(name, before, after)
		case c.isSame(before, after):
			c.sensitivity(name, before, after)
		default:
			c.learn()
			c.memberOfBoth(block.Schema(), attributePath{}, name, before, after)
		}
	}
	c.providerSettings()
}

// learn looks the type up, which is put off until something differs.
func (c *comparison) learn() { c.behaviour, c.otherRelease = c.now.Block.behaviour() }

// names lists the arguments that either side sets.
func (c *comparison) names() []string {
	names := c.now.Block.Config.Body.Names()
	var others []string
	if old := c.old.Instance; old == nil {
		others = c.droppedFromState()
	} else if old.Block.Config != c.now.Block.Config {
		others = old.Block.Config.Body.Names()
	}
	for _, name := range others {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// droppedFromState lists the stored attributes of which the provider is known to notice that the code lacks them.
func (c *comparison) droppedFromState() []string {
	c.learn()
	return slices.DeleteFunc(slices.Clone(c.old.Attributes.Keys), func(name string) bool {
		argument := c.behaviour.Argument(name)
		return argument == nil || c.otherRelease || argument.Unset != schema.InPlace && argument.Unset != schema.Replaces
	})
}

func (c *comparison) before(name string) *value.Value {
	if c.old.Instance != nil {
		return c.old.Instance.Part(name).Value
	}
	return orNull(c.old.Attributes.Get(name))
}

func orNull(v *value.Value) *value.Value {
	if v == nil {
		return value.Nil
	}
	return v
}

// differUntyped compares values of terraform_data, for which another type is another value.
func (c *comparison) differUntyped(before, after *value.Value) difference {
	switch found := c.differ(before, after, reading{ty: cty.DynamicPseudoType, rule: exactly}); {
	case found != same, c.old.Instance == nil:
		return found
	case before.IsKnown() && after.IsKnown() && value.Equal(before, after, true) == value.No:
		return surely
	case holdOtherNulls(before, after):
		return perhaps
	}
	return same
}

// builtin is for terraform_data, which is part of Terraform.
func (c *comparison) builtin(name string, before, after *value.Value) {
	switch at, found := (attributePath{}).child(name), c.differUntyped(before, after); {
	case found == same:
		c.sensitivity(name, before, after)
	case name == "input":
		diff := c.newDiff(at, before, after, found)
		diff.Changes, diff.unsettles = diff.rewritten, []string{"output"}
		c.diffs = append(c.diffs, diff)
	case name == "triggers_replace":
		c.record(at, before, after, schema.Replaces, found)
	default:
		c.record(at, before, after, schema.NotLearnt, found)
	}
}

// holdOtherNulls reports whether two equal values have nulls of different types in one place, as when the other branch of a conditional starts to fail.
func holdOtherNulls(a, b *value.Value) bool {
	return len(a.Items) == len(b.Items) && !slices.EqualFunc(a.Items, b.Items, func(x, y *value.Value) bool {
		if x.Kind == value.Null && y.Kind == value.Null {
			return x.Type().Equals(y.Type())
		}
		return !holdOtherNulls(x, y)
	})
}

// memberOfBoth is member in a body that both sides have. If base lacks what is required there, it was never applied as it is written.
func (c *comparison) memberOfBoth(in *schema.Block, parent attributePath, name string, before, after *value.Value) {
	if in != nil && in.Attributes[name].IsRequired() && before.Kind == value.Null {
		defer c.atMost(perhaps)()
	}
	c.member(in, parent, name, before, after)
}

// member compares one attribute or type of nested block. The schema may be nil.
func (c *comparison) member(in *schema.Block, parent attributePath, name string, before, after *value.Value) {
	switch at := parent.child(name); {
	case c.isSame(before, after):
	case in != nil && in.Blocks[name] != nil:
		c.blocks(in.Blocks[name], at, before, after)
	case in != nil && in.Attributes[name] != nil:
		c.attribute(in.Attributes[name], at, before, after)
	default:
		c.attribute(undeclared, at, before, after)
	}
}

func (c *comparison) attribute(declared *schema.Attribute, at attributePath, before, after *value.Value) {
	argument := c.behaviour.Argument(at.key)
	if after.DeepMarks()&value.Ephemeral != 0 || !declared.Optional && declared.Computed {
		return // the first is never stored, and the second is only there
	}
	was, is := asArgument(before, declared, argument), asArgument(after, declared, argument)
	var left *value.Value
	if before.Kind == value.Null && argument != nil {
		if left = c.unsetBefore(at, after); left != nil {
			defer func(earlier bool) { c.inChosenBlock = earlier }(c.inChosenBlock)
			was, c.inChosenBlock = left, false
		}
	}
	found := c.differAs(argument, was, is, declared.Type)
	switch {
	case found == same, left != nil && isZero(left) && isZero(is):
		return
	case left != nil && isZero(left) && is.Kind == value.Unknown && isFilled(is):
		found = surely
	case c.old.Instance == nil && after.Kind == value.Null && (declared.Computed || isZero(before)):
		return
	case c.old.Instance == nil && after.Kind == value.Null && is.Kind != value.Null && argument.Change == schema.InPlace:
	case c.old.Instance == nil && (after.Kind == value.Null || found == seemingly || looksHashed(before)):
		found = perhaps // a provider stores what it reads back, in its own spelling
	case schema.HoldsObjects(declared.Type) && !is.Is(value.AfterApply):
		found = min(found, seemingly) // the table has one answer for all of their attributes
	}
	effect := c.behaviour.Effect(at.key, c.standIn(was), c.standIn(is), c.sibling)
	switch {
	case argument == nil:
	case effect == schema.NoChange && argument.Change == schema.NoChange && !isZero(was) && !isZero(is):
		effect, found = schema.InPlace, perhaps // some other argument keeps the provider from acting on it
	case effect == schema.NotLearnt && was.Kind == value.Null && c.behaviour.Legacy && !declared.Computed:
		effect = argument.Change // the older SDK has one mark for all edits of an attribute
	case effect != schema.Depends:
	case left != nil, is.Kind != value.Unknown && afterApplyIn(is) != nil:
		effect = argument.Change // it is neither unset before, nor wholly unknown after
	}
	if special, unsettles := c.special(at.key, was, is); special != schema.NotLearnt && argument != nil && (special == schema.InPlace || !is.Is(value.AfterApply)) {
		if c.record(at, before, after, special, found); unsettles != nil {
			c.diffs[len(c.diffs)-1].unsettles = unsettles
		}
		return
	}
	c.record(at, before, after, effect, found)
}

// asArgument returns a value as the provider gets it: in the attribute's type if that is primitive, and with its default.
func asArgument(v *value.Value, declared *schema.Attribute, argument *schema.Argument) *value.Value {
	if v.Kind == value.Null && argument != nil && argument.Default != nil {
		v = value.StringOf(*argument.Default)
	}
	if v.Kind.IsPrimitive() && declared.Type.IsPrimitiveType() {
		if converted := value.Convert(v, declared.Type); converted != nil {
			return converted
		}
	}
	return v
}

// standIn returns what the table needs to know of a value.
func (c *comparison) standIn(v *value.Value) cty.Value {
	switch {
	case v.Kind == value.Null, v.Kind.IsPrimitive():
		return v.Cty()
	case afterApplyIn(v) != nil:
		return cty.DynamicVal
	case v.Kind == value.Unknown:
		return cty.StringVal("#" + strconv.FormatUint(uint64(c.digests.Of(v)), 36))
	case isZero(v):
		return cty.EmptyTupleVal
	}
	return cty.TupleVal([]cty.Value{cty.True})
}

// sibling implements schema.Sibling.
func (c *comparison) sibling(name string) cty.Value { return c.now.Part(name).Value.Cty() }

// atBest returns how sure a difference can be where the comparison now is.
func (c *comparison) atBest(found difference) difference {
	if c.inChosenBlock {
		return min(found, perhaps)
	}
	return min(found, c.most)
}

func (c *comparison) newDiff(at attributePath, before, after *value.Value, found difference) Diff {
	diff := Diff{Path: at.shown, Step: c.step, Before: before, After: after, Changes: value.Maybe, rewritten: value.Maybe}
	if c.atBest(found) >= seemingly {
		diff.rewritten = value.Yes
	}
	return diff
}

// record adds a difference, with what the provider makes of it.
func (c *comparison) record(at attributePath, before, after *value.Value, effect schema.Effect, found difference) {
	diff, argument := c.newDiff(at, before, after, found), c.behaviour.Argument(at.key)
	found = c.atBest(found)
	isSet := before.MayBeNull() || after.MayBeNull()
	switch {
	case effect == schema.NoChange && !c.otherRelease:
		return
	case effect == schema.NoChange:
		diff.rewritten = value.Maybe
	case effect == schema.Replaces && found == surely && !c.otherRelease:
		diff.Changes, diff.Replaces = value.Yes, value.Yes
	case effect == schema.Replaces:
		diff.Replaces = value.Maybe
	case effect == schema.InPlace && found >= seemingly:
		diff.Changes = value.Yes
	case c.mayReplace(argument, isSet):
		diff.Replaces = value.Maybe
	}
	if found == surely && (after.Is(value.AfterApply) || !isZero(before) && !isZero(after)) && effect != schema.NoChange && effect != schema.Depends {
		diff.Changes = value.Yes
	}
	if argument != nil {
		diff.unsettles = argument.Unsettles
	}
	c.diffs = append(c.diffs, diff)
}

// mayReplace reports whether any edit of an argument could force a replacement. With isSet the edit may set or unset it.
func (c *comparison) mayReplace(argument *schema.Argument, isSet bool) bool {
	if argument == nil || argument.Change != schema.InPlace && argument.Change != schema.NoChange {
		return true
	}
	for name, replacing := range argument.ReplacesIf {
		if flag := c.now.Part(name).Value; flag.Kind == value.Unknown || flag.AsText() == strconv.FormatBool(replacing) {
			return true
		}
	}
	return isSet && (argument.Set == schema.Replaces || argument.Unset == schema.Replaces)
}

// looksHashed reports whether a stored text may be the digest of what the code gives.
func looksHashed(v *value.Value) bool {
	return len(v.Text) >= 40 && strings.Trim(v.Text, "0123456789abcdef") == ""
}
