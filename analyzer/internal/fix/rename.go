package fix

import (
	"cmp"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// renaming is a relocation with what is known of how it came about.
type renaming struct {
	relocation
	// idle are the moved blocks that the change adds. Older ones are a record of history.
	idle []address.Move
	// last is the moved block that took the object to from, or nil.
	last *address.Move
	// isWhole is set where it names all the instances of a block.
	isWhole bool
	// isMisplaced is set where from is another item's instance, which no move may start at.
	isMisplaced bool
}

// isKeyed reports whether the move holds only for one of several instances.
func (r renaming) isKeyed() bool {
	return r.from.Last().Key.Kind == address.StringKey || r.to.Last().Key.Kind == address.StringKey || r.from.Last().Key.Int+r.to.Last().Key.Int > 0
}

// mayStay reports whether the instance leaves a block that is still there, and to which other inputs may give that key again.
func (r renaming) mayStay() bool {
	old, _ := address.Declared(r.in.Head.Node, r.from)
	if old == nil || old.Repetition() == nil || r.from.Static() == r.to.Static() {
		return false
	}
	keys, key := r.in.forAnyInput(address.NodeAt(r.in.Head.Node, r.from[:len(r.from)-1]), old.Repetition().Expr), r.from.Last().Key
	switch _, most := keys.Bounds(); {
	case old.ForEach != nil:
		return key.Kind == address.StringKey && !keys.LacksKey(key.Text)
	case old.Count != nil:
		return key.Kind != address.StringKey && (keys.Shape() != value.Number || most > float64(key.Int))
	}
	return !keys.IsKnown()
}

func forRenames(evidence []Evidence, users Users) ([]Patch, error) {
	var each []renaming
	var template renaming
	for _, e := range evidence {
		if template.in != e.In {
			if template = (renaming{relocation: relocation{in: e.In}}); e.In.Base != nil {
				template.idle = pairing.NewMoves(e.In.Head.Node, e.In.Base.Node)
			}
		}
		found, err := renamingsOf(e, template)
		if err != nil {
			return nil, err
		}
		each = append(each, found...)
	}
	if slices.ContainsFunc(each, renaming.mayStay) {
		return nil, Refusal("No fix is offered, as other inputs declare the old instance again, and Terraform then rejects a moved block. " +
			"Undo the edit, or move the instance with terraform state mv in each environment that it changes in. " +
			"What follows is safe only if no environment will have those inputs.")
	}
	var patches []Patch
	isGuessed := slices.ContainsFunc(evidence, func(e Evidence) bool { return e.Possible == nil && e.Level != finding.Failure })
	ways := [][]renaming{wholeBlocks(each), each}
	if isGuessed || len(each) > mostMoves {
		if ways = ways[:1]; slices.ContainsFunc(ways[0], func(r renaming) bool { return !r.isWhole && r.isKeyed() }) {
			return nil, Refusal("No fix is offered, as the instances are too many, or the repository does not say for sure which exist.")
		}
	}
	var refusal error = errEnvironmentsDiffer
	for _, renamings := range ways {
		for _, repairing := range []bool{true, false} {
			found, err := movePatches(chained(renamings), repairing, users)
			refusal = cmp.Or(err, refusal)
			for _, patch := range found {
				if !slices.ContainsFunc(patches, func(other Patch) bool { return slices.Equal(other.Changes, patch.Changes) }) {
					patches = append(patches, patch)
				}
			}
		}
	}
	if len(patches) == 0 {
		return nil, refusal
	}
	return patches, nil
}

func renamingsOf(e Evidence, template renaming) ([]renaming, error) {
	if e.Possible != nil && e.Possible.Pairs == nil {
		return possibleRenaming(template, e.Possible)
	}
	var found []renaming
	if e.Possible != nil {
		for _, pair := range e.Possible.Pairs {
			template.from, template.to, template.last = pair.From, pair.To.Path(), pair.Last
			found = append(found, template)
		}
	}
	for _, rename := range e.Renames {
		if len(rename.Unpaired) > len(rename.Misplaced) {
			return nil, Refusal("")
		}
		for i, pair := range slices.Concat(rename.Pairs, rename.Misplaced) {
			r := template
			r.isMisplaced = i >= len(rename.Pairs)
			r.from, r.to = pair.From, pair.To.Path()
			if moves := pair.Objects[0].Moves; len(moves) > 0 {
				r.last = &moves[len(moves)-1]
			} else if was := pair.Objects[0].Was; len(was) == len(pair.Objects[0].At) {
				r.from = was[:len(pair.From)] // a moved block turns off the move that Terraform would imply
			}
			found = append(found, r)
		}
	}
	return found, nil
}

// possibleRenaming moves a block whatever its instances are, where its keys allow that.
func possibleRenaming(r renaming, possible *pairing.PossibleRename) ([]renaming, error) {
	old, now := possible.Old.Config, possible.Block.Config
	r.from, r.to = keyless(possible.Old.Path()), keyless(possible.Block.Path())
	for call := possible.Block.Module.Call; call != nil && len(call.Path()) >= len(r.from); call = call.Block.Module.Call {
		if call.Block.Config.Repetition() != nil {
			return nil, Refusal("")
		}
	}
	switch r.isWhole = true; {
	case (old.ForEach == nil) != (now.ForEach == nil):
		return nil, Refusal("")
	case old.Count == nil && now.Count != nil:
		r.to = r.to.WithKey(address.Index(0))
	case old.Count != nil && now.Count == nil:
		r.from = r.from.WithKey(address.Index(0))
	}
	return []renaming{r}, nil
}

func keyless(at address.Address) address.Address {
	var steps address.Address
	for _, step := range at {
		steps = steps.Child(step.Name, address.Key{})
	}
	return steps
}

// wholeBlocks names a block in place of its instances where it is gone, and they all keep their keys in one other.
func wholeBlocks(each []renaming) []renaming {
	blockOf := func(at address.Address) string { return at.WithKey(address.Key{}).String() }
	targets, split := map[string]string{}, map[string]bool{}
	for _, r := range each {
		from, to := blockOf(r.from), blockOf(r.to)
		declared, _ := address.Declared(r.in.Head.Node, r.from)
		keepsKey := r.from.Last().Key == r.to.Last().Key && (r.last == nil || r.last.IsWhole())
		split[from] = split[from] || declared != nil && r.from.Static() != r.to.Static() || !keepsKey || targets[from] != "" && targets[from] != to
		targets[from] = to
	}
	whole := slices.Clone(each)
	for i, r := range whole {
		if !split[blockOf(r.from)] {
			whole[i].from, whole[i].to, whole[i].isWhole = r.from.WithKey(address.Key{}), r.to.WithKey(address.Key{}), true
		}
	}
	return whole
}

// chained starts a move inside a module that moves itself from where that one
// ends. Terraform takes two moves that cross the same boundary for a cycle.
func chained(renamings []renaming) []renaming {
	renamings = slices.Clone(renamings)
	for _, outer := range renamings {
		if !outer.from.Last().IsModule() {
			continue
		}
		move := address.Move{From: outer.from, To: outer.to}
		for i, r := range renamings {
			if r.in.Head != outer.in.Head || len(r.from) <= len(outer.from) {
				continue
			}
			if moved := move.Apply(r.from); moved != nil && r.to.Within(outer.to) {
				renamings[i].from, renamings[i].last = moved, nil
			}
		}
	}
	return renamings
}

func movePatches(renamings []renaming, repairing bool, users Users) ([]Patch, error) {
	var repairs []Change
	var rest []relocation
	for _, r := range renamings {
		if repair, found := r.repair(); repairing && found && r.savesEveryCaller(r.placed(0), users) {
			repairs = append(repairs, repair)
		} else if r.isMisplaced {
			return nil, nil
		} else {
			rest = append(rest, r.relocation)
		}
	}
	summary := "Add the moved blocks that keep the existing instances."
	if len(rest) == 0 {
		summary = "Correct the moved block, so that it keeps the existing instances."
	} else if len(repairs) > 0 {
		summary = "Correct and add the moved blocks that keep the existing instances."
	}
	var patches []Patch
	ways, err := placements(rest, users)
	for _, additions := range ways {
		if changes, fits := ordered(slices.Concat(repairs, additions)); fits {
			patches = append(patches, Patch{Summary: summary, Changes: changes, Effects: Moves})
		}
	}
	return patches, err
}

// repair corrects the one end of a new moved block that was meant for this object.
func (r renaming) repair() (Change, bool) {
	if m := r.last; m != nil {
		fits := len(m.Module)+len(m.To) == len(r.from) && (!m.IsWhole() || r.isWhole || r.from.Last().Key.Kind == address.NoKey)
		if !fits || r.shared() < len(m.Module) {
			return Change{}, false
		}
		return r.rewriteEnd(*m, m.Block.To, r.to), true
	}
	for _, m := range r.idle {
		if depth := len(m.Module); r.shared() >= depth && r.to.Within(m.Module) && slices.Equal(m.To, r.to[depth:]) {
			return r.rewriteEnd(m, m.Block.From, r.from), true
		}
	}
	return Change{}, false
}

func (r renaming) rewriteEnd(m address.Move, end *config.Attribute, at address.Address) Change {
	return source{address.NodeAt(r.in.Head.Node, m.Module).Module}.replace(end.Expr.Range(), at[len(m.Module):].String())
}
