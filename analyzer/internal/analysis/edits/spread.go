package edits

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
	"tfsteady/analyzer/internal/repo/layout"
)

// spreading is a walk from edits to all that depends on them. Each part is queued once, so it ends on any graph.
type spreading struct {
	set   *Set
	queue []reachedPart
	// triesWhole is set where the root allows a version whose try looks at all that its argument names.
	triesWhole bool
	// inFirstPlans is set where nothing exists, so that no argument can replace an object.
	inFirstPlans bool
}

type reachedPart struct {
	module *reachedModule
	block  *config.Block
	part   string
}

// reachedModule is a Reach while it is being worked out.
type reachedModule struct {
	*Reach
	walk   *spreading
	node   *config.Node
	caller *reachedModule
	call   *config.Block

	children map[*config.Block]*reachedModule
	// valued has the blocks whose readers are marked, argued those whose arguments' readers are,
	// and providers the configurations whose users are.
	valued, argued map[*config.Block]bool
	providers      map[string]bool
	// changesObjects is set once a managed resource in or below the module may change.
	changesObjects, defersReads bool
}

// From returns what edits to some parts of a root would reach.
func From(root *layout.Root, starts ...Start) *Reach {
	return new(Set).spread(nil, root, starts, false)
}

// spread goes from the starts and, unless base is nil, from what differs from it.
func (s *Set) spread(base, head *layout.Root, starts []Start, inFirstPlans bool) *Reach {
	walk := &spreading{set: s, inFirstPlans: inFirstPlans, triesWhole: !head.Oldest.AtLeast(1, 6)}
	top := walk.module(head.Node, nil, nil)
	if base != nil {
		top.markEdits(base.Node)
	}
	for _, start := range starts {
		top.markAt(start.Block, start.Part)
	}
	for len(walk.queue) > 0 {
		next := walk.queue[len(walk.queue)-1]
		walk.queue = walk.queue[:len(walk.queue)-1]
		next.module.follow(next.block, next.part)
	}
	return top.Reach
}

func (w *spreading) module(node *config.Node, caller *reachedModule, call *config.Block) *reachedModule {
	return &reachedModule{
		Reach: &Reach{parts: map[*config.Block][]string{}, called: map[*config.Block]*Reach{}},
		walk:  w, node: node, caller: caller, call: call,
		children: map[*config.Block]*reachedModule{}, valued: map[*config.Block]bool{}, argued: map[*config.Block]bool{}, providers: map[string]bool{},
	}
}

// child returns nil for a module that cannot be read.
func (m *reachedModule) child(call *config.Block) *reachedModule {
	node := m.node.Children[call.Name]
	if m.children[call] == nil && node != nil {
		m.children[call] = m.walk.module(node, m, call)
		m.called[call] = m.children[call].Reach
	}
	return m.children[call]
}

// mark takes nil for a block that head lacks.
func (m *reachedModule) mark(block *config.Block, part string) {
	if block != nil && !m.everything && !slices.Contains(m.parts[block], part) {
		m.parts[block] = append(m.parts[block], part)
		m.walk.queue = append(m.walk.queue, reachedPart{m, block, part})
	}
}

// markAt marks the block at an address or else, where the way leads into a module that cannot be read, its call.
func (m *reachedModule) markAt(at address.Address, part string) {
	block := m.node.Module.ByAddress[at[0].Name]
	if block == nil || len(at) == 1 {
		m.mark(block, part)
	} else if child := m.child(block); child != nil {
		child.markAt(at[1:], part)
	} else {
		m.mark(block, config.OtherPart)
	}
}

// markEdits marks what differs from base, here and in the modules below.
func (m *reachedModule) markEdits(base *config.Node) {
	set, module := m.walk.set, m.node.Module
	edits := set.inModule(base.Module, module)
	for block, parts := range edits.parts {
		for _, part := range parts {
			m.mark(block, part)
		}
	}
	for block := range edits.added {
		m.mark(block, config.OtherPart)
	}
	for _, block := range edits.removed {
		m.markRemoved(base.Module, block)
	}
	for _, end := range edits.moveEnds {
		if at, err := address.Parse(end); err == nil {
			m.markAt(at, config.OtherPart)
		}
	}
	for _, place := range relocated(base, m.node) {
		m.mark(place.From, place.Part)
	}
	for _, block := range module.Blocks {
		if edits.providerSources && block.Kind.IsResource() {
			m.mark(block, config.OtherPart)
		}
		if block.Kind != config.Call || edits.added[block] {
			continue
		}
		if before, now := base.Children[block.Name], m.node.Children[block.Name]; set.HasUnread(base, m.node, block) {
			m.mark(block, config.OtherPart)
		} else if now != nil && set.hasCode(before, now) {
			m.child(block).markEdits(before)
		}
	}
}

// markRemoved marks what relied on a block of base.
func (m *reachedModule) markRemoved(base *config.Module, block *config.Block) {
	for _, edge := range refs.Of(base).Readers(block) {
		m.mark(m.node.Module.ByAddress[edge.From.Address], edge.Part)
	}
	m.markOutside(block)
}

// follow marks what depends on one part.
func (m *reachedModule) follow(block *config.Block, part string) {
	switch {
	case block.Kind == config.Call:
		m.followCall(block, part)
	case block.Kind == config.Data || block.Kind == config.Ephemeral:
		m.markValue(block) // any part can put off its read until apply
	case part == config.DependsOnPart, part == config.ProvisionersPart, part == config.PreconditionsPart, part == config.PostconditionsPart:
	case m.walk.inFirstPlans && block.Kind == config.Managed && !strings.HasPrefix(part, "#") && !namesObject(strings.TrimSuffix(part, "_prefix")):
		m.markArguments(block)
	default:
		m.markValue(block)
	}
}

// namesObject tells the attributes that a first plan has alike whatever the other arguments are.
func namesObject(attribute string) bool {
	return attribute == "id" || attribute == "arn" || attribute == "self_link"
}

// markArguments is markValue, less what takes only the keys of a resource and the names of its objects.
func (m *reachedModule) markArguments(block *config.Block) {
	if m.valued[block] || m.argued[block] {
		return
	}
	m.argued[block] = true
	graph := refs.Of(m.node.Module)
	for _, edge := range graph.Readers(block) {
		if read := graph.OutputsRead(edge); read.All || slices.ContainsFunc(read.Names, func(name string) bool { return !namesObject(name) }) {
			m.mark(edge.From, edge.Part)
		}
	}
	m.markOutside(block)
}

func (m *reachedModule) followCall(call *config.Block, part string) {
	switch child := m.child(call); {
	case child == nil:
		m.markValue(call)
	case part == config.KeysPart, part == config.OtherPart:
		child.everything = true
		m.markValue(call)
	case part == config.DependsOnPart:
		child.markReads()
	case !strings.HasPrefix(part, "#"): // another source shows as the edits between the two modules
		child.mark(child.node.Module.ByAddress["var."+part], config.ValuePart)
	}
}

// markValue marks all that takes a block's value.
func (m *reachedModule) markValue(block *config.Block) {
	if m.valued[block] {
		return
	}
	m.valued[block] = true
	for _, edge := range refs.Of(m.node.Module).Readers(block) {
		m.mark(edge.From, edge.Part)
	}
	m.markOutside(block)
}

// markOutside marks what depends on a block without naming it.
func (m *reachedModule) markOutside(block *config.Block) {
	switch block.Kind {
	case config.Managed, config.Call:
		m.markWaiting()
	case config.Provider:
		m.markProvider(block.Address)
	case config.Output:
		m.markCallReaders(func(edge refs.Edge) bool {
			read := refs.Of(m.caller.node.Module).OutputsRead(edge)
			return !waitsForAll(edge) && (read.All || read.InTry && m.walk.triesWhole || slices.Contains(read.Names, block.Name))
		})
	case config.Import:
		var target address.Address
		for names := strings.Split(block.Name, "."); len(names) >= 2; names = names[2:] {
			target = target.Child(names[0]+"."+names[1], address.Key{})
		}
		if target != nil {
			m.markAt(target, config.OtherPart)
		}
	}
}

// waitsForAll reports whether a reference to a call is about the resources in it, and not about its outputs.
func waitsForAll(edge refs.Edge) bool {
	return edge.Part == config.DependsOnPart || edge.Part == config.TargetPart
}

func (m *reachedModule) markCallReaders(reads func(refs.Edge) bool) {
	if m.caller == nil {
		return
	}
	for _, edge := range refs.Of(m.caller.node.Module).Readers(m.call) {
		if reads(edge) {
			m.caller.mark(edge.From, edge.Part)
		}
	}
}

// markWaiting marks what waits for the module, or for one above it, as a resource in it may change.
func (m *reachedModule) markWaiting() {
	for ; m != nil && !m.changesObjects; m = m.caller {
		m.changesObjects = true
		m.markCallReaders(waitsForAll)
	}
}

// markReads marks the data sources in and below a module whose call waits for something that is reached.
func (m *reachedModule) markReads() {
	if m.defersReads {
		return
	}
	m.defersReads = true
	for _, block := range m.node.Module.Blocks {
		if block.Kind == config.Data || block.Kind == config.Ephemeral || block.Kind == config.Call {
			m.mark(block, config.DependsOnPart)
		}
	}
}

// markProvider marks the resources that use a provider configuration, also in the modules that get it.
func (m *reachedModule) markProvider(name string) {
	if m.providers[name] {
		return
	}
	m.providers[name] = true
	for _, block := range m.node.Module.Blocks {
		if block.Provider == name {
			m.mark(block, config.OtherPart)
		}
		if block.Kind != config.Call || m.child(block) == nil {
			continue
		}
		if _, isReplaced := block.Providers[name]; !isReplaced {
			m.child(block).markProvider(name)
		}
		for inner, outer := range block.Providers {
			if outer == name {
				m.child(block).markProvider(inner)
			}
		}
	}
}
