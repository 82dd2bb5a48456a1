package rules

import (
	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Places returns the lines that a result shows: its own, and those of its causes.
func (r *Result) Places() []hcl.Range {
	places := []hcl.Range{{Filename: r.File, Start: hcl.Pos{Line: r.Line}, End: hcl.Pos{Line: r.EndLine}}}
	for _, cause := range r.Causes {
		places = append(places, hcl.Range{Filename: cause.File, Start: hcl.Pos{Line: cause.Line}})
	}
	return places
}

// Origins returns the other places where a result is caused: the calls that lead to it and, where
// instances are harmed, the variables, locals and arguments of calls that its block reads.
// An error has only the former, as a local on its way may have a mistake of its own.
func (p *Pass) Origins(r *Result) []hcl.Range {
	var places []hcl.Range
	node := p.Head.Node
	for _, step := range r.Calls {
		call := node.Module.ByAddress[step.Name]
		places, node = append(places, call.Header), node.Children[call.Name]
	}
	if r.Block == nil || !r.FixKind.ChangesAddresses() && len(r.Instances) == 0 {
		return places
	}
	for _, step := range r.Steps() {
		for before := range step.Before() {
			switch declared := before.Block.Config; declared.Kind {
			case config.Variable, config.Local:
				places = append(places, declared.Range)
			case config.Call:
				if argument := declared.Body.Attribute(before.Part); argument != nil {
					places = append(places, argument.Range)
				}
			default:
			}
		}
	}
	return places
}

// Steps returns those in which Terraform evaluates the result's block.
func (r *Result) Steps() []plan.Vertex {
	steps := []plan.Vertex{plan.VertexOf(r.Block, plan.KeysPart)}
	for _, part := range r.Block.Parts() {
		if step := plan.VertexOf(r.Block, part.Name); step != steps[len(steps)-1] {
			steps = append(steps, step)
		}
	}
	return steps
}
