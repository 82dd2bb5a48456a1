package fix

import (
	"cmp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

// use is one path of calls to the module, in one scenario.
type use struct {
	root     Root
	scenario *rootplan.Scenario
	calls    address.Address
}

func (u use) find(p *plan.Plan, block *config.Block) []*plan.Block {
	return p.Top.Find(u.calls.Child(block.Address, address.Key{}))
}

// rekey is the rewrite of the positional blocks in one module.
type rekey struct {
	keyings
	// members are the blocks to rewrite, in source order.
	members []*keying
	uses    []use
	// renames are those of members, whose objects come from another address.
	renames []Evidence
	inputs  []*idInput
	users   Users
	// secrets are those of the members' instances.
	secrets []rootplan.Secrets
}

// forShifts rewrites blocks of one module, and those that go with them, to for_each
// on stable keys. It returns the renames that are not of those blocks.
func forShifts(shifts, renames []Evidence, inputs []*idInput, users Users) (patches []Patch, left []Evidence, err error) {
	module := shifts[0].Block.Module.Node.Module
	if module.Prefix != "" {
		return nil, nil, Refusal("No fix is offered, as the block is in a module from outside the repository.")
	}
	r := &rekey{keyings: newKeyings(module), inputs: inputs, users: users}
	family, err := r.family(shifts)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range renames {
		if isSameModule(e.Block.Module.Node.Module, module) && family[r.ByAddress[e.Block.Config.Address]] != nil && e.Possible == nil {
			r.renames = append(r.renames, e)
		} else {
			left = append(left, e)
		}
	}
	if patches, err = r.patches(shifts, family); err == nil {
		patches, err = withoutSecrets(patches, r.secrets)
	}
	return patches, left, err
}

func (r *rekey) patches(evidence []Evidence, family map[*config.Block]*keying) ([]Patch, error) {
	r.findUses(r.users(r.members[0].block.Range.Filename))
	isAdvice := !slices.ContainsFunc(evidence, func(e Evidence) bool { return e.FixKind == rules.KeyByItem })
	var retyped []Change
	for _, k := range r.members {
		if at := slices.IndexFunc(r.inputs, func(in *idInput) bool { return k.items != nil && in.is(r.Module, r.declared(k.items)) }); at >= 0 && k.input == nil {
			k.input, retyped = r.inputs[at], append(retyped, r.inputs[at].retyped)
		}
	}
	if err := cmp.Or(r.checkUses(isAdvice), r.chooseNames()); err != nil {
		return nil, err
	}
	writer := &rewriter{source: r.source, family: family, given: r.passAsMaps(family)}
	changes, err := writer.module()
	if err != nil {
		return nil, err
	}
	rewrite := Patch{Summary: r.summary(), Changes: append(changes, retyped...), Effects: Rekeys}
	for _, k := range r.members {
		rewrite.rekeyed = append(rewrite.rekeyed, k.block.Address)
	}
	if len(retyped) > 0 {
		rewrite.Effects |= Retypes
	}
	if writer.positions > 0 {
		if rewrite.Effects |= KeepsPosition; isAdvice {
			return nil, Refusal("No fix is offered, as the instances also use their position as a value.")
		}
	}
	return r.withMoves(rewrite)
}

// family returns the blocks at stake, and those that walk the same items and read or are read by them.
func (r *rekey) family(evidence []Evidence) (map[*config.Block]*keying, error) {
	family := map[*config.Block]*keying{}
	var queue []*keying
	add := func(k *keying) {
		if k != nil && family[k.block] == nil {
			family[k.block], queue = k, append(queue, k)
		}
	}
	for _, e := range evidence {
		k := r.of(r.ByAddress[e.Block.Config.Address])
		if k == nil {
			return nil, Refusal("No fix is offered, as the code of " + e.Block.Config.Address + " does not show one list with an item for each instance.")
		}
		add(k)
	}
	for i := 0; i < len(queue); i++ {
		member := queue[i]
		add(member.leader)
		for _, block := range r.neighbours(member.block) {
			if k := r.of(block); k != nil && k.collection == member.collection && (r.reads(block, member.block) || r.reads(member.block, block)) {
				add(k)
			}
		}
	}
	r.members = slices.SortedFunc(slices.Values(queue), func(a, b *keying) int { return inSourceOrder(a.block, b.block) })
	return family, nil
}

// neighbours returns the blocks that one names, and those that name it, directly or through locals.
func (s source) neighbours(block *config.Block) (found []*config.Block) {
	block.Expressions(func(e expr) { found = append(found, refs.Closure(s.Module, e)...) })
	seen := map[*config.Block]bool{}
	for pending := []*config.Block{block}; len(pending) > 0; pending = pending[1:] {
		for _, edge := range refs.Of(s.Module).Readers(pending[0]) {
			if edge.From.Kind != config.Local {
				found = append(found, edge.From)
			} else if !seen[edge.From] {
				seen[edge.From], pending = true, append(pending, edge.From)
			}
		}
	}
	return slices.Compact(slices.SortedFunc(slices.Values(found), inSourceOrder))
}

func inSourceOrder(a, b *config.Block) int {
	return cmp.Or(cmp.Compare(a.Range.Filename, b.Range.Filename), cmp.Compare(a.Range.Start.Byte, b.Range.Start.Byte))
}

// reads reports whether a block names another, directly or through locals.
func (s source) reads(block, other *config.Block) (reads bool) {
	block.Expressions(func(e expr) { reads = reads || slices.Contains(refs.Closure(s.Module, e), other) })
	return reads
}

func (r *rekey) findUses(roots []Root) {
	for _, root := range roots {
		address.Walk(root.Head.Node, func(node *config.Node, calls address.Address) {
			if isSameModule(node.Module, r.Module) {
				for _, scenario := range root.Scenarios() {
					r.uses = append(r.uses, use{root, scenario, calls})
				}
			}
		})
	}
}

// checkUses refuses where instances may exist that we cannot list.
func (r *rekey) checkUses(isAdvice bool) error {
	for _, u := range r.uses {
		for _, k := range r.members {
			at := u.calls.Child(k.block.Address, address.Key{})
			isInBase := u.root.Base == nil && u.scenario.Head.Prior != nil
			if u.root.Base != nil {
				old, sure := address.Declared(u.root.Base.Node, at)
				isInBase = old != nil || !sure
			}
			switch root := u.root.Head; {
			case !u.root.Applied, isInBase && (u.scenario.Environment.Guessed || root.HasUnplanned):
				return Refusal("No fix is offered, as the repository does not say which instances exist in " + root.Dir + ".")
			case root.Node.Module.ByAddress["import."+at.Static()] != nil:
				return Refusal("No fix is offered, as an import block names an instance of " + k.block.Address + ".")
			case isInBase && (u.root.servesOthers() || isAdvice && root.Library) && len(r.inputsOf(k.source())) > 0:
				return errUnseenCallers
			case u.root.servesOthers() && r.readsUntyped(k.source()):
				return Refusal("No fix is offered, as the input of " + k.block.Address + " has no type that says what its items are.")
			}
		}
	}
	return nil
}

// chooseNames finds for each collection a key that every first plan knows, and that no two items share.
func (r *rekey) chooseNames() error {
	named := map[*collection]bool{}
	for _, k := range r.members {
		if named[k.collection] || k.input != nil {
			continue
		}
		named[k.collection] = true
		values, isKnown := r.valuesOf(k.collection)
		isNamed := k.isMap
		if isKnown && !isNamed && len(values) > 0 {
			module := &plan.Module{Plan: r.uses[0].scenario.Fresh, Node: address.NodeAt(r.uses[0].root.Head.Node, r.uses[0].calls)}
			k.naming, isNamed = r.namingOf(module.Block(k.block), k.source(), values)
		}
		hasCallers := slices.ContainsFunc(r.uses, func(u use) bool { return len(u.calls) > 0 || u.root.servesOthers() })
		if !isKnown || len(values) == 0 || !isNamed || k.naming.isItem() && hasCallers && r.listsIDs(k.source()) {
			return Refusal("No fix is offered, as nothing in the items of " + k.block.Address + " is sure to be unique, known at plan time and no secret, as a key must be.")
		}
	}
	return nil
}

func (r *rekey) valuesOf(c *collection) (values []*value.Value, isKnown bool) {
	for _, k := range r.members {
		for _, u := range r.uses {
			for _, block := range u.find(u.scenario.Fresh, k.block) {
				if k.collection != c || len(block.Expansion().Instances) == 0 {
					continue
				}
				c.isMap = c.isMap || c.loop == nil && c.limit == nil && block.Evaluate(c.items).Kind.IsMapping()
				items := c.evaluate(block)
				if items == nil || c.isMap && items.Marks&value.Position != 0 {
					return nil, false
				}
				r.secrets = append(r.secrets, u.root.Secrets(block.Expansion().Instances...))
				values = append(values, items)
			}
		}
	}
	return values, true
}

func (r *rekey) summary() string {
	names := make([]string, len(r.members))
	for i, k := range r.members {
		names[i] = k.block.Address
	}
	return "Give " + strings.Join(names, ", ") + " a for_each on stable keys"
}
