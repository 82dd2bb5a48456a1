package plan

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// Action is what a plan does with a managed instance, or with an object that exists.
type Action uint8

// The actions.
const (
	// Unsure is where we cannot tell which of the others it is.
	Unsure Action = iota
	Unchanged
	Created
	Updated
	Replaced
	Destroyed
	// Moved is unchanged at another address.
	Moved
	// Forgotten leaves the state, and is not destroyed.
	Forgotten
)

func (a Action) String() string {
	return [...]string{"unsure", "unchanged", "created", "updated", "replaced", "destroyed", "moved", "forgotten"}[a]
}

// Change is the one record of what a plan does with an instance. It is immutable.
type Change struct {
	Action Action
	// Changes says whether the plan does anything to the object, and Replaces
	// whether it makes another in its place. One may be sure where the Action is not.
	Changes, Replaces value.Truth
	// Rewritten says whether the instance's own arguments get other values. It
	// does not ask whether the provider would then act, unless it surely would not.
	Rewritten value.Truth
	// Removed is set where a removed block says what becomes of the object.
	Removed bool
	// Diffs are the reasons, in the order of the code.
	Diffs []Diff
}

// The paths of a Diff that is not about an argument.
const (
	TriggeredPath = "replace_triggered_by"
	TaintedPath   = "tainted"
)

// Diff is one reason for which an instance changes, or may.
type Diff struct {
	// Path is the attribute, as in root_block_device[0].encrypted.
	Path string
	// Step is where the new value is written: a part of the instance's block, or of its provider's.
	Step          Vertex
	Before, After *value.Value
	// Changes and Replaces are as in Change, for this reason alone.
	Changes, Replaces value.Truth

	rewritten value.Truth
	// unsettles has the computed attributes that it makes unknown without a replacement.
	unsettles []string
	trigger   *Instance
}

// Cause returns the managed instance whose own change brings this one about, or nil.
func (d Diff) Cause() *Instance {
	if d.trigger != nil {
		return d.trigger
	}
	for _, step := range afterApplyIn(d.After).Chain() {
		if source, ok := step.Source.(*Instance); ok && source.Block.Config.Kind == config.Managed {
			return source
		}
	}
	return nil
}

// IsPerpetual reports whether the difference shows in every plan of base too, as one from timestamp() does.
func (d Diff) IsPerpetual() bool {
	return afterApplyIn(d.Before) != nil && afterApplyIn(d.After) != nil
}

// Reasons returns the differences that surely force a replacement or, where none does, those that surely change the object.
func (c *Change) Reasons() []Diff {
	return slices.DeleteFunc(slices.Clone(c.Diffs), func(d Diff) bool {
		return d.Changes != value.Yes || c.Replaces == value.Yes && d.Replaces != value.Yes
	})
}

// ForcedBy returns the paths that force a replacement, sorted.
func (c *Change) ForcedBy() []string {
	paths := []string{}
	for _, diff := range c.Diffs {
		if diff.Replaces == value.Yes {
			paths = append(paths, diff.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// isNew reports whether the plan surely makes a new object.
func (c *Change) isNew() bool { return c.Action == Created || c.Action == Replaced }

// touches reports whether the plan gives another value to what is at a path, in it or around it.
func (c *Change) touches(path string) value.Truth {
	touched := value.No
	for _, diff := range c.Diffs {
		if isWithin(diff.Path, path) || isWithin(path, diff.Path) {
			touched = max(touched, diff.Changes)
		}
	}
	return touched
}

func isWithin(path, outer string) bool {
	rest, found := strings.CutPrefix(path, outer)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// unsettles reports whether an update makes a computed attribute unknown.
func (c *Change) unsettles(name string) value.Truth {
	unsettled := value.No
	for _, diff := range c.Diffs {
		if slices.Contains(diff.unsettles, name) {
			unsettled = max(unsettled, diff.Changes)
		}
	}
	return unsettled
}

var (
	unchanged = &Change{Action: Unchanged}
	moved     = &Change{Action: Moved}
	created   = &Change{Action: Created, Changes: value.Yes}
	unsure    = &Change{Changes: value.Maybe, Replaces: value.Maybe, Rewritten: value.Maybe}
)

// Prior returns the object that the instance has before the plan, or nil.
func (i *Instance) Prior() *Object {
	state := i.Block.Module.Plan.Prior
	if state == nil || i.IsSample() {
		return nil
	}
	return i.prior.get(nil, func() *Object { return state.At(i.Path()) })
}

// Change says what the plan does with a managed instance.
func (i *Instance) Change() *Change {
	// An instance leads back to itself only through a module that we cannot read, whose outputs take all its inputs.
	return i.change.get(unchanged, i.decideChange)
}

func (i *Instance) decideChange() *Change {
	defer func() { i.isDecided = true }()
	plan, prior := i.Block.Module.Plan, i.Prior()
	switch {
	case plan.Applied:
		return unchanged
	case prior != nil:
	case plan.mayImport(i), plan.Prior != nil && (i.IsSample() && plan.Prior.mayHoldAnyOf(i.Block.Path()) || plan.Prior.MayHold(i.Path())):
		return unsure
	default:
		return created
	}
	c := newComparison(prior, i, plan.objects)
	c.arguments()
	c.triggers()
	if prior.Tainted {
		c.diffs = append(c.diffs, Diff{
			Path: TaintedPath, Step: Vertex{Block: i.Block}, Before: value.Nil, After: value.Nil, Changes: value.Yes, Replaces: value.Yes,
		})
	}
	if len(c.diffs) == 0 && !slices.Equal(prior.Was, prior.At) {
		return moved
	}
	return c.result()
}

// Compare says what would become of an object if it were moved to an instance,
// which may be of an applied plan. The digests say which objects are the same on both sides.
func Compare(old *Object, now *Instance, digests *value.Digester) *Change {
	c := newComparison(old, now, digests)
	c.arguments()
	return c.result()
}

func (c *comparison) result() *Change {
	if len(c.diffs) == 0 {
		return unchanged
	}
	change := &Change{Diffs: c.diffs}
	for _, diff := range c.diffs {
		change.Changes, change.Replaces = max(change.Changes, diff.Changes), max(change.Replaces, diff.Replaces)
		change.Rewritten = max(change.Rewritten, diff.rewritten)
	}
	switch {
	case change.Replaces == value.Yes:
		change.Action = Replaced
	case change.Replaces == value.No && change.Changes == value.Yes && !c.otherRelease:
		change.Action = Updated
	}
	return change
}

// afterApplyIn returns a part of a value that Terraform surely knows only after apply, or nil.
func afterApplyIn(v *value.Value) *value.Value {
	if v.MayWait() {
		if worst := v.Worst(); worst != nil && worst.Is(value.AfterApply) {
			return worst
		}
	}
	return nil
}
