// Package survey plans one root in each of its environments and workspaces, on
// head and on base, and gathers the errors that the plans show.
package survey

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/config"
	"tfsteady/analyzer/internal/engine"
	"tfsteady/analyzer/internal/eval"
	"tfsteady/analyzer/internal/layout"
	"tfsteady/analyzer/internal/plan"
	"tfsteady/analyzer/internal/schema"
	"tfsteady/analyzer/internal/tree"
	"tfsteady/analyzer/internal/value"
	"tfsteady/analyzer/internal/witness"
)

// Subject is a root to survey.
type Subject struct {
	Head *layout.Root
	// Base is nil where there is no base, or the root is new.
	Base *layout.Root
	// BaseUnreadable is set where base has the root, and it could not be read.
	BaseUnreadable bool
	// HeadTree and BaseTree are the revisions, and Changed the paths that differ.
	HeadTree, BaseTree *tree.Tree
	Changed            []string
	// State, if set, is what exists, in place of an applied base. Variables are its values of them.
	State     *plan.State
	Variables map[string]*value.Value
	// JudgedAlone reports whether a root that is no example uses a module. An example leaves the search in it to that root.
	JudgedAlone func(*config.Module) bool

	Schemas *schema.Table
	Index   *plan.Index
	Budget  *eval.Budget
}

// Survey is a root's plans. It is for one goroutine.
type Survey struct {
	Subject
	Settings []*Setting
	// Skips are the searches that were given up.
	Skips []finding.Skip

	head, base *plan.Program
	errors     []*Error
	surveyed   bool
	symbolic   [2]*plan.Plan
}

// Setting is one environment, planned in each workspace that can make a difference.
type Setting struct {
	Environment layout.Environment
	Scenarios   []*Scenario

	survey *Survey
	space  *witness.Space
}

// Scenario is one environment in one workspace.
type Scenario struct {
	Setting   *Setting
	Workspace string
	// Head is the plan over what exists, and Fresh the first plan in a new
	// workspace. They are one where nothing exists.
	Head, Fresh *plan.Plan
	// Base is base once applied, and BaseFresh its first plan. Both are nil without one.
	Base, BaseFresh *plan.Plan
}

// New plans a root lazily: little is evaluated until it is asked for.
func New(subject Subject) *Survey { return newSurvey(subject, subject.Head.Engine) }

func newSurvey(subject Subject, version engine.Engine) *Survey {
	s := &Survey{Subject: subject}
	s.head = s.program(subject.Head, version)
	if base := subject.Base; base != nil && version == subject.Head.Engine {
		s.base = s.program(base, base.Engine)
	} else if base != nil {
		s.base = s.program(base, version)
	}
	if version == subject.Head.Engine && subject.Head.Oldest != version {
		s.head.Context.Older = &eval.Differences{Hidden: map[hclsyntax.Expression]bool{}}
	}
	for _, environment := range subject.Head.Environments {
		setting := &Setting{Environment: environment, survey: s}
		for _, workspace := range setting.workspaces() {
			setting.Scenarios = append(setting.Scenarios, setting.scenario(workspace))
		}
		s.Settings = append(s.Settings, setting)
	}
	return s
}

func (s *Survey) program(root *layout.Root, version engine.Engine) *plan.Program {
	return plan.NewProgram(root.Node, &eval.Context{Engine: version, Budget: s.Budget}, s.Schemas, s.Index)
}

// Scenarios returns those of every setting.
func (s *Survey) Scenarios() []*Scenario {
	var all []*Scenario
	for _, setting := range s.Settings {
		all = append(all, setting.Scenarios...)
	}
	return all
}

// Symbolic returns head and base, applied with every variable unknown. Base may be nil.
func (s *Survey) Symbolic() (head, base *plan.Plan) {
	if s.symbolic[0] == nil {
		workspace := value.Leaf(cty.String, value.Opaque, "terraform.workspace", "the workspace", hcl.Range{})
		inputs := plan.Inputs{Variable: s.unset, Workspace: workspace}
		if s.symbolic[0] = s.head.Apply(inputs); s.base != nil {
			s.symbolic[1] = s.base.Apply(inputs)
		}
	}
	return s.symbolic[0], s.symbolic[1]
}

func (t *Setting) workspaces() []string {
	switch names := t.survey.Head.Workspaces; {
	case t.Environment.Workspace != "":
		return []string{t.Environment.Workspace}
	case len(names) > 0:
		return names
	}
	return []string{"default"}
}

func (t *Setting) scenario(workspace string) *Scenario {
	s := t.survey
	inputs := s.inputs(t.Environment, workspace)
	scenario := &Scenario{Setting: t, Workspace: workspace, Fresh: s.head.Fresh(inputs)}
	existing := s.State
	if environment := t.inBase(); environment != nil {
		before := s.inputs(*environment, workspace)
		scenario.Base, scenario.BaseFresh = s.base.Apply(before), s.base.Fresh(before)
		if existing == nil {
			existing = scenario.Base.State()
		}
	} else if s.BaseUnreadable && existing == nil {
		existing = &plan.State{Unknown: true}
	}
	if scenario.Head = scenario.Fresh; existing != nil {
		scenario.Head = s.head.Over(existing, inputs)
	}
	return scenario
}

// inBase returns the environment as base has it, or nil where it is new.
func (t *Setting) inBase() *layout.Environment {
	s := t.survey
	if s.Base == nil {
		return nil
	}
	for i, environment := range s.Base.Environments {
		if environment.Name == t.Environment.Name {
			return &s.Base.Environments[i]
		}
	}
	if len(s.Base.Environments) == 1 && len(s.Head.Environments) == 1 {
		return &s.Base.Environments[0]
	}
	return nil
}

func (s *Survey) inputs(environment layout.Environment, workspace string) plan.Inputs {
	converted := map[*config.Block]*value.Value{}
	return plan.Inputs{Workspace: value.StringOf(workspace), Variable: func(variable *config.Block) *value.Value {
		v, found := converted[variable]
		if !found {
			v = s.input(environment, variable)
			converted[variable] = v
		}
		return v
	}}
}

func (s *Survey) unset(variable *config.Block) *value.Value { return s.Index.Variable(variable).Unset }

func (s *Survey) input(environment layout.Environment, variable *config.Block) *value.Value {
	given, isSet := environment.Values[variable.Name]
	v := s.Variables[variable.Name]
	switch {
	case isSet:
		gap := value.Unbounded(value.Opaque)
		gap.Op, gap.Note, gap.Range = variable.Address, variable.Address+", whose value comes from outside the repository", given.Range
		v = value.FromCty(given.Value, gap)
	case v == nil && environment.Open:
		return s.unset(variable)
	case v == nil:
		return nil
	}
	if v = s.Index.Variable(variable).Type.Convert(v); v == nil {
		return eval.FailedAt(given.Range, "a value that does not fit its type")
	}
	return v
}

// Space returns the other inputs that the environment may be planned with.
func (t *Setting) Space() *witness.Space {
	if t.space == nil {
		t.space = witness.NewSpace(t.Scenarios[0].Fresh, t.varies, t.workspaces())
	}
	return t.space
}

// SpaceWith is Space with one variable fixed.
func (t *Setting) SpaceWith(fixed *config.Block, v *value.Value) *witness.Space {
	own := t.Scenarios[0].Fresh.Inputs
	inputs := plan.Inputs{Workspace: own.Workspace, Variable: func(variable *config.Block) *value.Value {
		if variable == fixed {
			return v
		}
		return own.Variable(variable)
	}}
	varies := func(variable *config.Block) bool { return variable != fixed && t.varies(variable) }
	return witness.NewSpace(t.survey.head.Fresh(inputs), varies, t.workspaces())
}

// Open returns the plan in which every input that may vary is unknown, or nil where none may.
func (t *Setting) Open() *plan.Plan {
	for _, declared := range t.survey.Head.Node.Module.Blocks {
		if declared.Input != nil && t.varies(declared) {
			return t.Space().Open()
		}
	}
	return nil
}

func (t *Setting) varies(variable *config.Block) bool {
	root := t.survey.Head
	if _, isSet := t.Environment.Values[variable.Name]; isSet && variable.Sensitive || t.survey.Variables[variable.Name] != nil {
		return false
	}
	for _, environment := range root.Environments {
		if _, isSet := environment.Values[variable.Name]; !isSet {
			return true
		}
	}
	return !root.Backend
}

// BaseWith returns base's first plan with a witness's inputs, or nil where base lacks the environment.
func (t *Setting) BaseWith(w *witness.Witness) *plan.Plan {
	before := t.Scenarios[0].BaseFresh
	if before == nil {
		return nil
	}
	return t.survey.base.Fresh(plan.Inputs{Workspace: value.StringOf(w.Workspace), Variable: func(variable *config.Block) *value.Value {
		given := w.Changed[variable.Name]
		if atHead := t.survey.Head.Node.Module.ByAddress[variable.Address]; given == nil && atHead != nil && w.Chose(atHead) {
			given = w.Plan.Inputs.Variable(atHead)
		}
		if given == nil {
			return before.Inputs.Variable(variable)
		}
		return t.survey.Index.Variable(variable).Type.Convert(given)
	}})
}

// Describe returns the scenario as users know it.
func (c *Scenario) Describe() finding.Environment { return c.Setting.Describe(c.Workspace) }

// Describe returns the environment, in a workspace, as users know it.
func (t *Setting) Describe(workspace string) finding.Environment {
	return finding.Environment{
		Root: t.survey.Head.Dir, Name: t.Environment.Name, Workspace: workspace,
		VarFiles: append([]string{}, t.Environment.VarFiles...),
	}
}
