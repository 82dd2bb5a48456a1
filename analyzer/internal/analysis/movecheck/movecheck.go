// Package movecheck finds the moved, removed and import blocks that Terraform
// rejects for the addresses in them.
package movecheck

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Rejection is one error about a moved or removed block.
type Rejection struct {
	// Module is the path of the module that holds the block, and Address what the block names.
	Module  address.Address
	Address string
	At      hcl.Range
	// Summary is Terraform's own heading.
	Problem, Summary, Remedy string
	// Other is a second place that bears on it.
	Other     hcl.Range
	OtherNote string
	// NeedsInputs is set where other inputs might get the block accepted.
	NeedsInputs bool
	// After is a block whose instances Terraform must have worked out to see it, or nil.
	After *plan.Block
}

// Check returns the rejections in one plan.
func Check(p *plan.Plan) []Rejection { return check(p, false) }

// CheckUndecided is Check where each call whose keys are not known has an instance. Terraform looks at no move in a module that has none.
func CheckUndecided(p *plan.Plan) []Rejection { return check(p, true) }

func check(p *plan.Plan, samples bool) []Rejection {
	var rejections []Rejection
	var moves []address.Move
	address.Walk(p.Root, func(node *config.Node, path address.Address) {
		for _, block := range node.Module.Moves {
			if move, ok := address.NewMove(path, block); ok {
				moves = append(moves, move)
			} else {
				rejections = append(rejections, malformed(path, block))
			}
		}
		for _, block := range node.Module.Removals {
			if rejection := checkRemoval(node, path, block, p.Context.Engine.OpenTofu); rejection != nil {
				rejections = append(rejections, *rejection)
			}
		}
	})
	if len(rejections) > 0 {
		return rejections
	}
	// Terraform looks for a cycle only among moves that are otherwise sound.
	if rejections = checkEnds(p, moves, samples); len(rejections) > 0 {
		return rejections
	}
	if cycle := firstInCycle(moves); cycle != nil {
		return []Rejection{*cycle}
	}
	return nil
}

func malformed(path address.Address, block *config.Move) Rejection {
	rejection := Rejection{
		Module: path, At: block.Header, Summary: `Invalid "moved" addresses`,
		Problem: "A moved block needs a from and a to that are both resources or both modules",
		Remedy:  "To move a resource into or out of a module, name the resource at both ends, as in module.NAME.TYPE.NAME.",
	}
	for _, end := range []*config.Attribute{block.To, block.From} {
		if end == nil {
			rejection.Summary, rejection.Problem, rejection.Remedy = "Missing required argument", "A moved block lacks its from or its to", "Give it both addresses."
		} else if _, err := address.Parse(end.Expr); err != nil {
			rejection.At, rejection.Summary = end.Expr.Range(), "Invalid expression"
			rejection.Problem = "The " + end.Name + " address of a moved block " + err.Error()
			rejection.Remedy = "Write both addresses out, with literal keys and no quotes around them."
		}
	}
	return rejection
}

func reject(move address.Move, problem, summary, remedy string) Rejection {
	return Rejection{
		Module: move.Module, Address: move.Start().Static(),
		At: move.Block.Range, Problem: problem, Summary: summary, Remedy: remedy,
	}
}

// ends remembers the first move from, or to, each address.
type ends map[string]end

type end struct {
	move  address.Move
	other string
}

// checkEnds looks at each move in each instance of its module.
func checkEnds(p *plan.Plan, moves []address.Move, samples bool) []Rejection {
	var rejections []Rejection
	sources, targets := ends{}, ends{}
	for _, move := range moves {
		for _, module := range p.Top.Modules(move.Module) {
			if module.IsSample() && !samples {
				continue
			}
			if rejection := checkMove(module, move, sources, targets); rejection != nil {
				if rejection.After == nil && module.Call != nil {
					rejection.After = module.Call.Block
				}
				rejections = append(rejections, *rejection)
				break
			}
		}
	}
	return rejections
}

func checkMove(module *plan.Module, move address.Move, sources, targets ends) *Rejection {
	from, to := slices.Concat(module.Path(), move.From).String(), slices.Concat(module.Path(), move.To).String()
	if from == to {
		return new(reject(move, "A moved block takes "+from+" to itself", "Redundant move statement", "Delete the block."))
	}
	if !move.IsWhole() {
		// An instance with no key is not the whole block of the same name.
		from, to = from+" ", to+" "
	}
	var rejection *Rejection
	if block := stillThere(module, move); block != nil {
		rejection = new(reject(move, move.From.String()+" is moved and still declared", "Moved object still exists", waysToFree(block.Config, move)))
		rejection.Other, rejection.OtherNote = block.Config.Header, block.Config.Address+" is declared here"
		rejection.NeedsInputs, rejection.After = !move.IsWhole() && block.Config.Repetition() != nil, block
	}
	for _, side := range []struct {
		seen        ends
		this, other string
		problem     string
	}{
		{sources, from, to, move.From.String() + " is moved to two places"},
		{targets, to, from, "Two objects are moved to " + move.To.String()},
	} {
		first, found := side.seen[side.this]
		if !found {
			side.seen[side.this] = end{move: move, other: side.other}
		} else if first.other != side.other && rejection == nil {
			rejection = new(reject(move, side.problem, "Ambiguous move statements", "Keep one of the two moved blocks."))
			rejection.Other, rejection.OtherNote = first.move.Block.Header, "the other moved block is here"
		}
	}
	return rejection
}

// waysToFree is the advice for a move that starts at something which is still declared.
func waysToFree(declared *config.Block, move address.Move) string {
	switch {
	case move.IsWhole() || declared.Repetition() == nil:
		return "Delete the declaration of " + declared.Address + ", or delete the moved block if both objects are wanted."
	case declared.Count != nil && move.From.Static() == move.To.Static():
		return "No moved block can shift instances within one count block. Delete it and keep the items in their order, or change to for_each and move each instance to its key."
	case declared.Count != nil:
		return "Lower count so that " + move.From.String() + " is no longer declared, or delete the moved block."
	}
	return "Take the key " + strconv.Quote(move.From.Last().Key.Text) + " out of for_each, or delete the moved block if both objects are wanted."
}

// stillThere returns the block that still declares what a move starts from, or nil.
func stillThere(module *plan.Module, move address.Move) *plan.Block {
	block, _ := module.At(move.From)
	if block == nil || !move.IsWhole() && !block.Expansion().SurelyHas(move.From.Last().Key) {
		return nil
	}
	return block
}
