package rootplan

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// mostEdits bounds the edits that are blamed for one finding.
const mostEdits = 3

// Edit is a line that the change touches.
type Edit struct {
	Module address.Address
	At     hcl.Range
	What   string
}

// Edits returns the nearest edits on the way to a step, the farthest first, each at its first changed line.
func (s *Plans) Edits(environment *Environment, vertex plan.Vertex) []Edit {
	if environment.inBase() == nil {
		return nil
	}
	variables := edits.Variables(*environment.inBase(), environment.Environment)
	found := environment.editsAt(vertex, variables)
	for before := range vertex.Before() {
		if len(found) >= mostEdits {
			break
		}
		found = append(found, environment.editsAt(before, variables)...)
	}
	found = found[:min(len(found), mostEdits)]
	for i := range found {
		if !config.IsRemote(found[i].At.Filename) {
			found[i].At = s.Change.FirstLine(found[i].At)
		}
	}
	slices.Reverse(found)
	return found
}

// editsAt returns what the change touches in one step: its value in the environment, its code, and files that it reads.
func (t *Environment) editsAt(step plan.Vertex, variables []string) (found []Edit) {
	s, declared := t.plans, step.Block.Config
	if given, isSet := t.Values[declared.Name]; isSet && isRootVariable(step.Block) && slices.Contains(variables, declared.Name) {
		found = append(found, Edit{At: given.Range, What: "the value of " + declared.Address})
	}
	if s.IsEdited(step) {
		found = append(found, Edit{Module: step.Block.Module.Path(), At: rangeOf(step), What: declared.Address})
	}
	return append(found, s.editedFiles(step.Block)...)
}

func (s *Plans) editedFiles(reader *plan.Block) (found []Edit) {
	for _, name := range reader.Reads() {
		if s.Change.HasPath(name) && !s.HeadTree.IsDir(name) {
			found = append(found, Edit{At: hcl.Range{Filename: name, Start: hcl.InitialPos}, What: name + ", which " + reader.Config.Address + " reads"})
		}
	}
	return found
}

func isRootVariable(block *plan.Block) bool {
	return block.Config.Kind == config.Variable && block.Module.Call == nil
}

func rangeOf(step plan.Vertex) hcl.Range {
	if argument := step.Block.Config.Body.Attribute(step.Part); argument != nil {
		return argument.Range
	}
	return step.Block.Config.Range
}

// IsEdited reports whether a step's own code differs from base's.
func (s *Plans) IsEdited(vertex plan.Vertex) bool {
	if s.Base == nil {
		return true
	}
	block := vertex.Block
	before := address.NodeAt(s.Base.Node, block.Module.Path())
	has := func(part string) bool {
		return s.Change.HasPart(before.Module, block.Module.Node.Module, block.Config, part)
	}
	return before == nil || has(vertex.Part) || vertex.Part == plan.KeysPart && has(config.DependsOnPart)
}
