package rootplan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

// Trace is the way from an edit to a part of a block that it gives another value.
type Trace struct {
	Edit Edit
	// Through has the variables, locals and outputs between them, in that order.
	Through []*plan.Block
}

// TraceDiff returns the edit behind a difference in an instance, or nil where there is none.
func (c *Scenario) TraceDiff(instance *plan.Instance, diff plan.Diff) *Trace {
	if c.Base == nil {
		return nil
	}
	start := traced{now: diff.Step.Block, part: diff.Step.Part, subject: edits.Subject{
		Names:  append(strings.FieldsFunc(diff.Path, func(r rune) bool { return strings.ContainsRune(".[]", r) }), instance.Key.Text),
		Values: slices.Concat(textsOnlyIn(diff.After, diff.Before), textsOnlyIn(diff.Before, diff.After)),
	}}
	if old := instance.Prior().Instance; old != nil && start.now == instance.Block {
		start.old = old.Block
	} else {
		start.old, _ = c.Base.Top.At(start.now.Path())
	}
	return c.trace(start)
}

// TraceKeys returns the edit that takes a key from a block, or nil where there is none.
func (c *Scenario) TraceKeys(block *plan.Block, key string) *Trace {
	if c.Base == nil {
		return nil
	}
	old, _ := c.Base.Top.At(block.Path())
	return c.trace(traced{now: block, old: old, part: plan.KeysPart, subject: edits.Subject{Names: []string{key}}})
}

func textsOnlyIn(v, other *value.Value) (texts []string) {
	if v.Kind.IsPrimitive() && v.AsText() != other.AsText() {
		return []string{v.AsText()}
	}
	for _, item := range v.Items {
		if item.Kind.IsPrimitive() && !slices.ContainsFunc(other.Items, func(twin *value.Value) bool { return twin.AsText() == item.AsText() }) {
			return []string{item.AsText()}
		}
	}
	return nil
}

// traced is a part of a block of head, with the block of base that it takes the place of, if any.
type traced struct {
	now, old *plan.Block
	part     string
	subject  edits.Subject
	reader   *traced
}

// trace goes back along the references whose values differ, nearest first, until it meets an edit.
func (c *Scenario) trace(start traced) *Trace {
	seen := map[plan.Vertex]bool{}
	for queue := []*traced{&start}; len(queue) > 0; queue = queue[1:] {
		step := queue[0]
		if vertex := (plan.Vertex{Block: step.now, Part: step.part}); !seen[vertex] && !step.isUnchanged() {
			seen[vertex] = true
			c.Environment.plans.Budget.Spend(1)
			if edit, isEdited := c.editIn(step); isEdited {
				return &Trace{Edit: edit, Through: step.through()}
			}
			queue = append(queue, step.sources()...)
		}
	}
	return nil
}

func isNamedValue(block *plan.Block) bool {
	kind := block.Config.Kind
	return kind == config.Variable || kind == config.Local || kind == config.Output
}

func (t *traced) isUnchanged() bool {
	head := t.now.Module.Plan
	return t.old != nil && isNamedValue(t.now) && !t.now.Value().HasInstances() && head.Digest(t.now.Value()) == head.Digest(t.old.Value())
}

func (t *traced) through() (blocks []*plan.Block) {
	for t = t.reader; t != nil; t = t.reader {
		if isNamedValue(t.now) {
			blocks = append(blocks, t.now)
		}
	}
	return blocks
}

// isGiven reports whether a variable takes its value from its call, on either side.
func (t *traced) isGiven() bool {
	return slices.ContainsFunc([]*plan.Block{t.now, t.old}, func(variable *plan.Block) bool {
		return variable != nil && variable.Config.Kind == config.Variable && variable.Module.Call != nil &&
			variable.Module.Call.Block.Config.Body.Attribute(variable.Config.Name) != nil
	})
}

func (c *Scenario) editIn(t *traced) (edit Edit, isEdited bool) {
	s, declared, environment := c.Environment.plans, t.now.Config, c.Environment.Environment
	edit = Edit{Module: t.now.Module.Path(), At: declared.PartRange(t.part), What: declared.Address}
	given, isSet := environment.Values[declared.Name]
	_, wasSet := c.Environment.inBase().Values[declared.Name]
	switch {
	case isRootVariable(t.now) && (isSet || wasSet):
		if edit.What = "the value of " + declared.Address; isSet {
			edit.At = given.Range
		}
	case t.isGiven():
		return edit, false
	case t.old == nil || s.Change.Differs(t.old.Config, declared, t.part):
	default:
		files := s.editedFiles(t.now)
		if len(files) == 0 {
			return edit, false
		}
		edit.At, edit.What = files[0].At, files[0].What
	}
	if !config.IsRemote(edit.At.Filename) {
		if line := s.Change.LineAbout(edit.At, t.subject); line != edit.At || edit.At != declared.Range {
			edit.At = line
		} else {
			edit.At = declared.Header
		}
	}
	return edit, true
}

// sources returns the parts that an unedited one takes its value from.
func (t *traced) sources() (sources []*traced) {
	add := func(now, old *plan.Block, part string, names ...string) {
		subject := edits.Subject{Names: slices.Concat(t.subject.Names, names), Values: t.subject.Values}
		sources = append(sources, &traced{now: now, old: old, part: part, subject: subject, reader: t})
	}
	if call := t.now.Module.Call; t.isGiven() && call != nil {
		var old *plan.Block
		if t.old != nil && t.old.Module.Call != nil {
			old = t.old.Module.Call.Block
		}
		add(call.Block, old, t.now.Config.Name, t.now.Config.Name, call.Key.Text)
		return sources
	}
	for _, ref := range refs.Of(t.now.Module.Node.Module).Refs(t.now.Config, t.part) {
		now, old, names := t.now.Module.Block(ref.Target), blockNamed(t.old.Module, ref.Target.Address), stepNames(ref.Rest)
		switch {
		case isNamedValue(now):
			add(now, old, plan.ValuePart, names...)
			continue
		case ref.Target.Kind == config.Call:
			for _, output := range outputsOf(now, old, ref.Output()) {
				add(output.now, output.old, plan.ValuePart, names...)
			}
		case ref.Target.Body.Attribute(ref.Output()) != nil:
			add(now, old, ref.Output(), names...)
		case ref.Output() == "" || ref.Target.Kind != config.Managed:
			for _, name := range ref.Target.Body.Names() {
				add(now, old, name, names...)
			}
		}
		add(now, old, plan.KeysPart)
	}
	if t.part != plan.KeysPart && t.now.Config.Repetition() != nil {
		add(t.now, t.old, plan.KeysPart, namesOfEach(t.now.Config, t.part)...)
	}
	return sources
}

func blockNamed(module *plan.Module, address string) *plan.Block {
	if module == nil || module.Node.Module.ByAddress[address] == nil {
		return nil
	}
	return module.Block(module.Node.Module.ByAddress[address])
}

// outputsOf returns one output, or with "" all, in each instance that a call has on both sides.
func outputsOf(call, old *plan.Block, name string) (outputs []traced) {
	for _, instance := range call.Expansion().Instances {
		if old == nil || instance.Called() == nil || old.Expansion().Get(instance.Key) == nil {
			continue
		}
		for _, declared := range instance.Called().Node.Module.Blocks {
			if declared.Kind == config.Output && (name == "" || name == declared.Name) {
				outputs = append(outputs, traced{now: instance.Called().Block(declared), old: blockNamed(old.Expansion().Get(instance.Key).Called(), declared.Address)})
			}
		}
	}
	return outputs
}

func stepNames(traversal hcl.Traversal) (names []string) {
	for n := range traversal {
		names = append(names, syntax.StepName(traversal, n))
	}
	return names
}

// namesOfEach returns the attributes that a part takes from each.value.
func namesOfEach(block *config.Block, part string) (names []string) {
	block.PartExpressions(part, func(expr hclsyntax.Expression) {
		for _, traversal := range expr.Variables() {
			if traversal.RootName() == "each" && len(traversal) > 2 {
				names = append(names, stepNames(traversal[2:])...)
			}
		}
	})
	return names
}
