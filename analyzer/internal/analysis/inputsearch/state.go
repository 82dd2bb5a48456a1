package inputsearch

import (
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// mostKept bounds the states whose plans are kept for later searches to share.
const mostKept = 768

// state is a set of choices: its parent's, and one more.
type state struct {
	space  *Space
	parent *state
	slot   *slot
	option option

	next map[choice]*state
	plan *plan.Plan
	kept bool
}

type choice struct {
	slot *slot
	id   string
}

func (st *state) with(s *slot, o option) *state {
	if known := st.next[choice{s, o.id}]; known != nil {
		return known
	}
	child := &state{space: st.space, parent: st, slot: s, option: o}
	if st.space.kept < mostKept {
		if st.space.kept++; st.next == nil {
			st.next = map[choice]*state{}
		}
		st.next[choice{s, o.id}], child.kept = child, true
	}
	return child
}

// release frees the plan of a state that no later search can reach.
func (st *state) release() {
	if !st.kept && st.parent != nil {
		st.plan = nil
	}
}

// detached returns the same choices without the plans that the search made.
func (st *state) detached() *state {
	if st.parent == nil {
		return &state{space: st.space}
	}
	return &state{space: st.space, parent: st.parent.detached(), slot: st.slot, option: st.option}
}

// without returns the state less its choices for one variable, or for the workspace.
func (st *state) without(variable *config.Block) *state {
	switch {
	case st.parent == nil:
		return st
	case st.slot.variable == variable:
		return st.parent.without(variable)
	}
	return &state{space: st.space, parent: st.parent.without(variable), slot: st.slot, option: st.option}
}

func (st *state) chosen(s *slot) *option {
	for ; st.parent != nil; st = st.parent {
		if st.slot == s {
			return &st.option
		}
	}
	return nil
}

// hasChosenWithin reports whether a choice already makes the slot an object with some attribute.
func (st *state) hasChosenWithin(s *slot) bool {
	for ; st.parent != nil && len(s.children) > 0; st = st.parent {
		if st.slot.role == presence && !st.option.constant.True && st.slot.parent == s {
			continue
		}
		for above := st.slot.parent; above != nil; above = above.parent {
			if above == s {
				return true
			}
		}
	}
	return false
}

// toChoose returns the slot to choose in order to learn about s: a collection comes before its item.
func (st *state) toChoose(s *slot) *slot {
	for inner := s; inner.parent != nil; inner = inner.parent {
		if inner.role == firstItem && st.chosen(inner.parent) == nil {
			s = inner.parent
		}
	}
	return s
}

// openPlan returns the plan in which all that is not chosen is unknown.
func (st *state) openPlan() *plan.Plan {
	if st.plan == nil {
		inputs := st.inputs(st.open)
		if st == st.space.start { // it covers all that the narrower states could show of older versions
			inputs.Older = st.space.baseline.Inputs.Older
		}
		st.plan = st.space.program.Fresh(inputs)
	}
	return st.plan
}

func (st *state) inputs(build func(*slot) *value.Value) plan.Inputs {
	inputs := st.space.fixed
	inputs.Older = nil
	if st.space.workspace != nil {
		inputs.Workspace = build(st.space.workspace)
	}
	inputs.Variable = func(variable *config.Block) *value.Value {
		if s := st.space.slotOf(variable); s != nil {
			return build(s)
		}
		return st.space.fixed.Variable(variable)
	}
	return inputs
}

// open returns a slot's value with unknowns for all that is not chosen.
func (st *state) open(s *slot) *value.Value {
	if o := st.chosen(s); o != nil {
		return st.build(s, *o, st.open)
	}
	if s.open != nil && s.open.Unknown.NotNull != s.mayBeNull() && !st.space.validating {
		return s.open
	}
	v := st.unknown(s, s.freeInputType(), s.path)
	v.Unknown.Open, v.Unknown.NotNull = true, !s.mayBeNull()
	if s.isUntyped() && s.current != nil && s.current.Kind >= value.List {
		v.Unknown.Shape = s.current.Kind
	}
	if v.Shape() == value.Number && len(s.listed) == 0 && (s.current == nil || s.current.Float() >= 0) {
		v.Unknown.Min = 0
	}
	if !st.space.validating {
		s.open = v
	}
	return v
}

func (st *state) unknown(s *slot, ty cty.Type, name string) *value.Value {
	info := value.Unbounded(value.Opaque)
	info.Op, info.FreeInput = name, &freeInput{slot: s, space: st.space}
	return value.UnknownOf(ty, info)
}

// closed returns a slot's value with all that is not chosen left as it is, or made up.
func (st *state) closed(s *slot) *value.Value {
	switch o := st.chosen(s); {
	case o != nil:
		return st.build(s, *o, st.closed)
	case st.hasChosenWithin(s), s.current == nil && s.kind() == value.Object:
		return st.build(s, objectOption, st.closed)
	case s.current != nil:
		return s.current
	}
	return example(s, 0)
}

func (st *state) build(s *slot, o option, inner func(*slot) *value.Value) *value.Value {
	if o.constant != nil {
		return o.constant
	}
	if o.id == objectOption.id && s.target.Kind == value.Object {
		return s.target.Assemble(func(name string) *value.Value { return inner(s.child(attribute, name)) })
	} else if o.id == objectOption.id {
		attributes := map[string]*value.Value{}
		for _, child := range s.attributes(st.isPresent) {
			attributes[child.name] = inner(child)
		}
		return value.ObjectOf(attributes)
	}
	// Only the first item is varied: with more, searches multiply and find nothing new.
	items := make([]*value.Value, o.size)
	for i := range items {
		switch {
		case i == 0:
			items[i] = inner(s.firstItem())
		case s.current != nil && i < len(s.current.Items):
			items[i] = s.current.Items[i]
		default:
			items[i] = example(s.firstItem(), i)
		}
	}
	if !s.kind().IsMapping() {
		return s.typed(value.TupleOf(items))
	}
	entries := make(map[string]*value.Value, len(items))
	for i, item := range items {
		if o.key != "" {
			entries[o.key] = item
		} else {
			entries[s.keyAt(i)] = item
		}
	}
	if s.target.Kind == value.Map && s.target.IsExact() {
		return value.ObjectOf(entries).AsMap(s.target.Element.Type)
	}
	return s.typed(value.ObjectOf(entries))
}

func (st *state) isPresent(has *slot) bool {
	if o := st.chosen(has); o != nil {
		return o.constant.True
	}
	return has.needed
}

// repeatsAnItem reports whether a choice has made two items of a list equal.
func (st *state) repeatsAnItem() bool {
	for at := st; at.parent != nil; at = at.parent {
		if at.option.size > 1 && !at.slot.kind().IsMapping() {
			if items := st.closed(at.slot).Items; len(value.Distinct(items)) < len(items) {
				return true
			}
		}
	}
	return false
}
