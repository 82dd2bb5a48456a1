package plan

import (
	"slices"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

// Object is a resource instance that exists.
type Object struct {
	// Was is its address before the moves, and At after them.
	Was, At address.Address
	// Instance is set where it comes from an applied base, and Attributes where from a real state.
	Instance   *Instance
	Attributes *value.Value
	// Data is set for a data source, and Tainted where the next plan replaces the object.
	Data, Tainted bool
	// Moves are the moved blocks that took it.
	Moves []address.Move
}

// State is what exists.
type State struct {
	Objects []*Object
	// Open has the blocks and calls whose instances are not known, each with no key of its own.
	Open []*Object
	// Unknown is set where nothing at all is known.
	Unknown bool

	byAddress map[string]*Object
	counts    map[string]int
	open      map[string]address.Address
	// held has the static addresses of those in open, and of the objects.
	held memo[map[string]bool]
}

// State returns the managed instances of an applied plan.
func (p *Plan) State() *State {
	state := &State{}
	p.Top.Walk(false, func(block *Block) {
		kind := block.Config.Kind
		if kind != config.Managed && kind != config.Call {
			return
		}
		expansion := block.Expansion()
		if !expansion.Decided() || block.IsUnread() {
			state.Open = append(state.Open, &Object{Was: block.Path(), At: block.Path()})
		} else if kind == config.Managed {
			for _, instance := range expansion.Instances {
				at := instance.Path()
				state.Objects = append(state.Objects, &Object{Was: at, At: at, Instance: instance})
			}
		}
	})
	return state
}

// At returns the object at an address, or nil.
func (s *State) At(at address.Address) *Object { return s.byAddress[at.String()] }

// Count returns how many objects the resource at an address has.
func (s *State) Count(block address.Address) int { return s.counts[block.String()] }

// MayHold reports whether an object that we do not know of may be at an address.
func (s *State) MayHold(at address.Address) bool {
	for length := 1; length <= len(at) && len(s.open) > 0; length++ {
		if s.open[at[:length].WithKey(address.Key{}).String()] != nil {
			return true
		}
	}
	return s.Unknown
}

// mayHoldAnyOf reports whether a block may have an object, whatever its keys and those of the calls above it are.
func (s *State) mayHoldAnyOf(block address.Address) bool {
	held := s.held.get(nil, func() map[string]bool {
		held := map[string]bool{}
		for _, object := range s.Objects {
			held[object.At.Static()] = true
		}
		for _, at := range s.open {
			held[at.Static()] = true
		}
		return held
	})
	for length := range block {
		if held[block[:length+1].Static()] {
			return true
		}
	}
	return s.Unknown
}

func (s *State) doubt(block address.Address) { s.open[block.String()] = block }

// moved returns the state as a plan of root sees it.
func (s *State) moved(root *config.Node, version engine.Engine) *State {
	next := &State{
		Objects: cloned(s.Objects), Open: cloned(s.Open), Unknown: s.Unknown,
		byAddress: map[string]*Object{}, counts: map[string]int{}, open: map[string]address.Address{},
	}
	moves := address.Moves(root)
	for _, object := range next.Objects {
		next.byAddress[object.At.String()] = object
	}
	for _, object := range next.Objects {
		next.relocate(object, impliedAddress(root, version, moves, object.At))
	}
	next.applyAll(moves)
	for _, object := range next.Objects {
		next.counts[object.At.WithKey(address.Key{}).String()]++
	}
	for _, block := range next.Open {
		next.doubt(block.At)
		next.spreadDoubt(block, moves)
	}
	return next
}

func cloned(objects []*Object) []*Object {
	clones := make([]*Object, len(objects))
	for i, object := range objects {
		clone := *object
		clones[i] = &clone
	}
	return clones
}

// impliedAddress returns where Terraform moves an object by itself, as its block gains or loses count.
func impliedAddress(root *config.Node, version engine.Engine, moves []address.Move, at address.Address) address.Address {
	for length := len(at); length > 0; length-- {
		if at[length-1].IsModule() && !version.MovesModulesItself() {
			break
		}
		declared, _ := address.Declared(root, at[:length])
		key := at[length-1].Key
		switch {
		case declared == nil || declared.ForEach != nil:
			continue
		case declared.Count != nil && key.Kind == address.NoKey:
			key = address.Index(0)
		case declared.Count == nil && key == address.Index(0):
			key = address.Key{}
		default:
			continue
		}
		if !slices.ContainsFunc(moves, func(move address.Move) bool { return move.Names(at[:length]) }) {
			at = slices.Concat(at[:length].WithKey(key), at[length:])
		}
	}
	return at
}

// relocate moves an object unless the target is taken.
func (s *State) relocate(object *Object, to address.Address) bool {
	if slices.Equal(object.At, to) || s.byAddress[to.String()] != nil {
		return false
	}
	delete(s.byAddress, object.At.String())
	object.At, s.byAddress[to.String()] = to, object
	return true
}

// within has the objects that are, or have been, in each block or module call, and in each of its instances.
type within map[selection][]*Object

// selection is an address without keys, and the key of its last step unless it stands for them all.
type selection struct {
	block   string
	key     address.Key
	isWhole bool
}

func (w within) add(object *Object) {
	for length := range object.At {
		name := object.At[:length+1].Static()
		for _, in := range []selection{{block: name, isWhole: true}, {block: name, key: object.At[length].Key}} {
			w[in] = append(w[in], object)
		}
	}
}

func (w within) selectedBy(move address.Move) []*Object {
	in := selection{block: move.Start().Static(), isWhole: move.IsWhole()}
	if !in.isWhole {
		in.key = move.From.Last().Key
	}
	return w[in]
}

func (s *State) applyAll(moves []address.Move) {
	if len(moves) == 0 {
		return
	}
	objects := within{}
	for _, object := range s.Objects {
		objects.add(object)
	}
	for progress := true; progress; {
		progress = false
		for _, move := range moves {
			progress = s.apply(move, objects) || progress
		}
	}
}

func (s *State) apply(move address.Move, objects within) (progress bool) {
	target := func(object *Object) address.Address {
		to := move.Apply(object.At)
		if to == nil || slices.ContainsFunc(object.Moves, func(done address.Move) bool { return done.Block == move.Block }) {
			return nil
		}
		return to
	}
	for _, object := range objects.selectedBy(move) {
		if to := target(object); to != nil && s.relocate(object, to) {
			object.Moves, progress = append(object.Moves, move), true
			objects.add(object)
		}
	}
	for _, block := range s.Open {
		inside := len(block.At) > len(move.Module)+len(move.From)
		if to := target(block); to != nil && (move.IsWhole() || inside) {
			block.At, block.Moves, progress = to, append(block.Moves, move), true
		}
	}
	return progress
}

// spreadDoubt marks the targets of moves that may take instances of a block whose keys are not known.
func (s *State) spreadDoubt(block *Object, moves []address.Move) {
	for _, move := range moves {
		from := move.Start()
		if !from.Within(block.At) {
			continue
		}
		known := min(len(move.Module), len(block.At))
		to := slices.Concat(block.At[:known], move.Module[known:], move.To)
		s.doubt(to.WithKey(address.Key{}))
		block.Moves = append(block.Moves, move)
	}
}
