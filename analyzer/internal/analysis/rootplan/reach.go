package rootplan

import (
	"cmp"
	"slices"

	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// IsReached reports whether the change can make any difference to a root. It
// plans nothing, and evaluates only what it takes to tell which files the root reads.
func IsReached(subject Subject) bool {
	if subject.Change == nil || len(subject.States) > 0 || subject.Change.HasRoot(subject.Base, subject.Head) {
		return true
	}
	if subject.ReadsNoChange {
		return false
	}
	subject.Base = nil
	return slices.ContainsFunc(New(subject).Environments, func(environment *Environment) bool { return len(environment.readsOfChange()) > 0 })
}

// FollowsEdit reports whether an edit reaches a step of a first plan, in any environment.
func (s *Plans) FollowsEdit(vertex plan.Vertex) bool {
	return slices.ContainsFunc(s.Environments, func(environment *Environment) bool {
		return reachIn(environment.reachInFirstPlans(), vertex.Block.Module).Has(vertex.Block.Config, vertex.Part)
	})
}

// WalkReached visits the blocks of the judged plan that may plan otherwise than in base.
func (c *Scenario) WalkReached(visit func(*plan.Block)) {
	reach := c.Environment.judged()
	if c.Judged() != c.Head {
		reach = edits.Everything // its top module is base's
	}
	c.Environment.plans.walkReached(c.Judged(), reach, false, visit)
}

func (s *Plans) walkReached(p *plan.Plan, reach *edits.Reach, samples bool, visit func(*plan.Block)) {
	walkReach(p, reach, samples, func(block *plan.Block, _ *edits.Reach) {
		if s.Focus.hasBlock(block) {
			visit(block)
		}
	})
}

// WalkReached visits the blocks that an edit reaches in one of the environment's plans of head, samples included.
func (t *Environment) WalkReached(p *plan.Plan, visit func(*plan.Block)) {
	t.plans.walkReached(p, t.reach(), true, visit)
}

// Reaches reports whether the change can make a block of the scenario's head differ from base's.
func (c *Scenario) Reaches(block *plan.Block) bool {
	return reachIn(c.Environment.judged(), block.Module).Has(block.Config, "")
}

// reach returns what the change can make differ in the environment, with its own inputs or any others.
func (t *Environment) reach() *edits.Reach {
	if s := t.plans; t.reached == nil && (s.Change == nil || t.inBase() == nil) {
		t.reached = edits.Everything
	} else if t.reached == nil {
		t.starts = t.readsOfChange()
		t.reached = s.Change.Reach(s.Base, s.Head, t.Environment, t.starts...)
	}
	return t.reached
}

func (t *Environment) reachInFirstPlans() *edits.Reach {
	if s := t.plans; t.reachedFirst == nil && t.reach() != edits.Everything {
		t.reachedFirst = s.Change.ReachInFirstPlans(s.Base, s.Head, t.Environment, t.starts...)
	}
	return cmp.Or(t.reachedFirst, edits.Everything)
}

// judged is reach, but for a real state, which may differ from base anywhere.
func (t *Environment) judged() *edits.Reach {
	if t.stored().State != nil {
		return edits.Everything
	}
	return t.reach()
}

// searched adds to reachInFirstPlans what follows the inputs that a condition of base kept out, and head may let through.
func (t *Environment) searched() *edits.Reach {
	s := t.plans
	if t.reach() == edits.Everything || len(s.loosened()) == 0 {
		return t.reachInFirstPlans()
	}
	if len(s.Head.Workspaces) > 0 {
		return edits.Everything
	}
	starts := slices.Clip(t.starts)
	note := func(step plan.Vertex) {
		if isRootVariable(step.Block) {
			starts = append(starts, edits.Start{Block: step.Block.Path(), Part: config.ValuePart})
		}
	}
	_, base := s.Symbolic()
	for _, path := range s.loosened() {
		for _, block := range base.Top.Find(path) {
			note(plan.Vertex{Block: block})
			for before := range (plan.Vertex{Block: block}).Before() {
				note(before)
			}
		}
	}
	return s.Change.ReachInFirstPlans(s.Base, s.Head, t.Environment, starts...)
}

// loosened returns the blocks of base that lose a validation or condition.
func (s *Plans) loosened() []address.Address {
	if s.losesConditions == nil {
		s.losesConditions = new(s.Change.Loosened(s.Base.Node, s.Head.Node))
	}
	return *s.losesConditions
}

// readsOfChange returns the parts that read a changed file, or list a folder above one.
func (t *Environment) readsOfChange() []edits.Start {
	switch s := t.plans; {
	case s.ReadsNoChange:
		return nil
	case s.Focus != nil: // the root of a trial is not seen again
		return t.findReads()
	default:
		return s.Change.Readers(s.Head, t.Environment, t.findReads)
	}
}

func (t *Environment) findReads() (starts []edits.Start) {
	s := t.plans
	readers := map[*config.Node]bool{}
	walker := plan.Walker{
		Samples: true,
		Visits:  func(module *plan.Module, _ *config.Block) bool { return module.Node.Module.ReadsFiles },
		Enters:  func(call *plan.Block) bool { return readsFiles(call.Module.Node.Children[call.Config.Name], readers) },
	}
	visit := func(block *plan.Block) {
		if !slices.ContainsFunc(block.Reads(), s.Change.HasRead) {
			return
		}
		for _, part := range block.Parts() {
			if part.ReadsFiles {
				starts = append(starts, edits.Start{Block: block.Path(), Part: part.Name})
			}
		}
	}
	if !readsFiles(s.Head.Node, readers) {
		return nil
	}
	for _, scenario := range t.Scenarios {
		var made []*value.Value
		walker.Walk(scenario.Fresh.Top, func(block *plan.Block) {
			visit(block)
			made = append(made, madeFromFiles(block)...)
		})
		for _, selection := range scenario.selecting(value.OutsideValuesOf(made)) {
			walker.Walk(s.head.Fresh(selection.in(scenario.Fresh.Inputs)).Top, visit)
		}
	}
	if open := t.OpenPlan(); open != nil {
		walker.Walk(open.Top, visit)
	}
	return starts
}

func readsFiles(node *config.Node, known map[*config.Node]bool) bool {
	reads, isKnown := known[node]
	if !isKnown {
		reads = node.Module.ReadsFiles
		for _, child := range node.Children {
			reads = reads || readsFiles(child, known)
		}
		known[node] = reads
	}
	return reads
}

// reachIn returns the share of a root's reach that is in one module instance.
func reachIn(reach *edits.Reach, module *plan.Module) *edits.Reach {
	if module.Call == nil || reach == edits.Everything {
		return reach
	}
	call := module.Call.Block
	return reachIn(reach, call.Module).Called(call.Config)
}

// walkReach visits the blocks that a reach has, but for plain variables, each with its module's share.
func walkReach(p *plan.Plan, reach *edits.Reach, samples bool, visit func(*plan.Block, *edits.Reach)) {
	latest, share := p.Top, reach
	shareOf := func(module *plan.Module) *edits.Reach {
		if module != latest {
			latest, share = module, reachIn(reach, module)
		}
		return share
	}
	plan.Walker{
		Samples: samples,
		Visits: func(module *plan.Module, block *config.Block) bool {
			return !block.IsPlainVariable() && shareOf(module).Has(block, "")
		},
		Enters: func(call *plan.Block) bool { return shareOf(call.Module).Called(call.Config) != nil },
	}.Walk(p.Top, func(block *plan.Block) { visit(block, shareOf(block.Module)) })
}
