package rootplan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/base/tree"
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
func (s *Survey) Edits(setting *Setting, vertex plan.Vertex) []Edit {
	edits := s.touched(setting, vertex)
	edits = edits[:min(len(edits), mostEdits)]
	for i := range edits {
		edits[i].At = s.firstEditIn(edits[i].At)
	}
	slices.Reverse(edits)
	return edits
}

// touched returns what the change touches on the way to a step: code, values in the setting, and files that are read.
func (s *Survey) touched(setting *Setting, vertex plan.Vertex) []Edit {
	before := setting.inBase()
	if before == nil {
		return nil
	}
	var edits []Edit
	for _, step := range append([]plan.Vertex{vertex}, slices.Collect(vertex.Before())...) {
		declared, path := step.Block.Config, step.Block.Module.Path()
		if given, isSet := setting.Environment.Values[declared.Name]; isSet && declared.Kind == config.Variable && len(path) == 0 {
			if old, wasSet := before.Values[declared.Name]; !wasSet || !old.Value.RawEquals(given.Value) {
				edits = append(edits, Edit{At: given.Range, What: "the value of " + declared.Address})
			}
		}
		if s.IsEdited(step) {
			edits = append(edits, Edit{Module: path, At: rangeOf(step), What: declared.Address})
		}
		for _, name := range step.Block.Reads() {
			if slices.Contains(s.Changed, name) {
				edits = append(edits, Edit{At: hcl.Range{Filename: name, Start: hcl.InitialPos}, What: name + ", which " + declared.Address + " reads"})
			}
		}
	}
	return edits
}

// ReadsChange reports whether a block reads a changed file, also through a link or by listing a folder above it.
func (s *Survey) ReadsChange(block *plan.Block) bool {
	for _, read := range block.Reads() {
		for _, name := range append(s.HeadTree.Trail(read), read) {
			if slices.ContainsFunc(s.Changed, func(changed string) bool { return name == "." || strings.HasPrefix(changed+"/", name+"/") }) {
				return true
			}
		}
	}
	return false
}

// followsChangedFile reports whether a step, or one that it waits for, reads a changed file.
func (s *Survey) followsChangedFile(vertex plan.Vertex) bool {
	for before := range vertex.Before() {
		if s.ReadsChange(before.Block) {
			return true
		}
	}
	return s.ReadsChange(vertex.Block)
}

func rangeOf(step plan.Vertex) hcl.Range {
	if argument := step.Block.Config.Body.Attribute(step.Part); argument != nil {
		return argument.Range
	}
	return step.Block.Config.Range
}

// firstEditIn returns the first line from a range on that does not go on as it does in base's copy of the file.
func (s *Survey) firstEditIn(at hcl.Range) hcl.Range {
	if IsRemote(at) {
		return at
	}
	now, old := linesOf(s.HeadTree, at.Filename), linesOf(s.BaseTree, at.Filename)
	line := at.Start.Line
	if line < 1 || line > len(now) {
		return at
	}
	same := 0
	for start := range old {
		n := 0
		for start+n < len(old) && line+n <= len(now) && old[start+n] == now[line+n-1] {
			n++
		}
		same = max(same, n)
	}
	if line += same; line > len(now) || at.End.Line > 0 && line > at.End.Line {
		return at
	}
	return hcl.Range{Filename: at.Filename, Start: hcl.Pos{Line: line}, End: hcl.Pos{Line: line}}
}

func linesOf(files *tree.Tree, name string) []string {
	content, _ := files.ReadFile(name) // a file that is not there has no lines
	var lines []string
	for line := range bytes.Lines(content) {
		lines = append(lines, strings.Join(strings.Fields(string(line)), " "))
	}
	return lines
}

// FollowsEdit reports whether the code of a step, or of one that it waits for, differs from base's.
func (s *Survey) FollowsEdit(vertex plan.Vertex) bool {
	if s.IsEdited(vertex) {
		return true
	}
	for before := range vertex.Before() {
		if s.IsEdited(before) {
			return true
		}
	}
	return false
}

// IsEdited reports whether a step's own code differs from base's.
func (s *Survey) IsEdited(vertex plan.Vertex) bool {
	if s.Base == nil {
		return true
	}
	node := address.NodeAt(s.Base.Node, vertex.Block.Module.Path())
	if node == nil {
		return true
	}
	now, before := vertex.Block.Config, node.Module.ByAddress[vertex.Block.Config.Address]
	if before == now || before == nil {
		return before == nil
	}
	return code(node.Module, before, vertex.Part) != code(vertex.Block.Module.Node.Module, now, vertex.Part)
}

// code returns the text of a step, with that of any override.
func code(module *config.Module, block *config.Block, part string) string {
	var text strings.Builder
	write := func(expr hclsyntax.Expression) { text.WriteString(module.Text(expr.Range()) + "\n") }
	switch {
	case part == "":
		text.WriteString(module.Text(block.Range))
		block.Expressions(write)
	case part != plan.KeysPart:
		block.PartExpressions(part, write)
	default:
		if repetition := block.Repetition(); repetition != nil {
			text.WriteString(module.Text(repetition.Range))
		}
		for _, expr := range block.DependsOn {
			write(expr)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// editsConditions reports whether the change edits or drops a validation or
// condition, which may let inputs through that base refused.
func (s *Survey) editsConditions() bool {
	if s.loosens == nil {
		s.loosens = new(false)
		address.Walk(s.Base.Node, func(before *config.Node, path address.Address) {
			now := address.NodeAt(s.Head.Node, path)
			if now == nil || now.Module == before.Module {
				return
			}
			for _, old := range before.Module.Blocks {
				if conditionsCode(before.Module, old) != "" && conditionsCode(before.Module, old) != conditionsCode(now.Module, now.Module.ByAddress[old.Address]) {
					*s.loosens = true
				}
			}
		})
	}
	return *s.loosens
}

func conditionsCode(module *config.Module, block *config.Block) string {
	if block == nil {
		return ""
	}
	return code(module, block, plan.PreconditionsPart) + code(module, block, plan.PostconditionsPart)
}
