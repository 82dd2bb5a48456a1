// Package rootplan plans one root in each of its environments and workspaces, on
// head and on base, and gathers the errors that the plans show.
package rootplan

import (
	"path"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/analysis/inputsearch"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/repo/layout"
)

// Subject is a root to plan.
type Subject struct {
	Head *layout.Root
	// Base is nil where there is no base, or the root is new.
	Base *layout.Root
	// BaseUnreadable is set where base has the root, and it could not be read.
	BaseUnreadable bool
	// HeadTree and BaseTree are the revisions, and Changed the paths that differ.
	HeadTree, BaseTree *tree.Tree
	Changed            []string
	// Change is nil where there is no base. ReadsNoChange is set where no file function in the root can meet a changed file.
	Change        *edits.Set
	ReadsNoChange bool
	// IsCaller is set where the root stays as it is, and the change is to a remote module that it calls.
	IsCaller bool
	// States say what exists, in place of an applied base, by the name of head's environment.
	States map[string]Stored
	// SearchSteps is the evaluation steps that the searches for inputs may take together without finding any.
	SearchSteps int
	Focus       *Focus

	// DataTypes has patterns of the resource types that the settings say hold data.
	DataTypes []string

	Schemas *schema.Table
	Index   *plan.Index
	Budget  *budget.Budget
}

// Stored is a real state. Variables are those of the saved plan that it is from, if any.
type Stored struct {
	State     *plan.State
	Variables map[string]*value.Value
}

// Plans is a root's plans. It is for one goroutine.
type Plans struct {
	Subject
	Environments []*Environment
	// Skips are the searches that were given up.
	Skips []finding.Skip
	// TooHard has the block of each of those that had as many steps as a search can get.
	TooHard map[finding.Skip]*plan.Block
	// SkippedSearches is set where the steps ran out before every search for an error was begun.
	SkippedSearches bool

	head, base *plan.Program
	// own and searched are nil until they are asked for.
	own      *ownErrors
	searched *[]*Error
	// isValid is nil until head's modules are validated.
	isValid *bool
	// older has what would differ on an older version.
	older           *eval.Differences
	secrets         texts
	secretKeys      texts
	losesConditions *[]address.Address
	symbolic        [2]*plan.Plan
	anyCaller       *Scenario
	upgrades        []*upgrade
	upgradeOf       map[*config.Block]*upgrade
	misfits         *[]*Misfit
	followers       map[string]*edits.Reach

	selectedInstances int
}

// Environment is one of the root's, planned in each workspace that can make a difference.
type Environment struct {
	layout.Environment
	Scenarios []*Scenario

	plans *Plans
	space *inputsearch.Space
	// reached follows the edits to code and values, and the starts that changed files give.
	reached, reachedFirst *edits.Reach
	starts                []edits.Start
}

// Scenario is one environment in one workspace.
type Scenario struct {
	Environment *Environment
	Workspace   string
	// Selection is nil but in [Scenario.Selections].
	Selection *Selection
	// Head is the plan over what exists, and Fresh the first plan in a new
	// workspace. They are one where nothing exists.
	Head, Fresh *plan.Plan
	// Base is base once applied, and BaseFresh its first plan. Both are nil without one.
	Base, BaseFresh *plan.Plan

	judged     *plan.Plan
	selections *[]*Scenario
	// isOverridden is nil until runsWithOtherValues is asked.
	isOverridden *bool
}

// New plans a root lazily: little is evaluated until it is asked for.
func New(subject Subject) *Plans { return newPlans(subject, subject.Head.Engine) }

func newPlans(subject Subject, version engine.Engine) *Plans {
	s := &Plans{Subject: subject, TooHard: map[finding.Skip]*plan.Block{}, followers: map[string]*edits.Reach{}}
	s.head = s.program(subject.Head, version)
	if base := subject.Base; base != nil && version == subject.Head.Engine {
		s.base = s.program(base, base.Engine)
	} else if base != nil {
		s.base = s.program(base, version)
	}
	if subject.IsCaller && subject.Base != nil {
		s.planUpgrades()
	}
	if version == subject.Head.Engine && subject.Head.Oldest != version && subject.Focus == nil {
		s.older = &eval.Differences{Hidden: map[hclsyntax.Expression]bool{}}
	}
	for _, given := range subject.Head.Environments {
		environment := &Environment{Environment: given, plans: s}
		for _, workspace := range environment.workspaces() {
			environment.Scenarios = append(environment.Scenarios, environment.scenario(workspace, nil))
		}
		s.Environments = append(s.Environments, environment)
	}
	return s
}

func (s *Plans) program(root *layout.Root, version engine.Engine) *plan.Program {
	program := plan.NewProgram(root.Node, &eval.Context{Engine: version, Budget: s.Budget}, s.Schemas, s.Index)
	program.LockFile = func() []byte {
		content, _ := s.HeadTree.ReadFile(path.Join(s.Head.Dir, ".terraform.lock.hcl")) // most roots have none
		return content
	}
	return program
}

// Scenarios returns those of every environment.
func (s *Plans) Scenarios() []*Scenario {
	var all []*Scenario
	for _, environment := range s.Environments {
		all = append(all, environment.Scenarios...)
	}
	return all
}

// Symbolic returns head and base, applied with every variable unknown. Base may be nil.
func (s *Plans) Symbolic() (head, base *plan.Plan) {
	if s.symbolic[0] == nil {
		workspace := plan.AnyWorkspace()
		inputs := plan.Inputs{Variable: s.unset, Workspace: workspace}
		if s.symbolic[0] = s.head.Apply(inputs); s.base != nil {
			s.symbolic[1] = s.base.Apply(inputs)
		}
	}
	return s.symbolic[0], s.symbolic[1]
}

func (t *Environment) workspaces() []string {
	switch names := t.plans.Head.Workspaces; {
	case t.Workspace != "":
		return []string{t.Workspace}
	case len(names) > 0:
		return names
	}
	return []string{"default"}
}

// scenario takes a nil selection for the repository's own inputs.
func (t *Environment) scenario(workspace string, selection *Selection) *Scenario {
	s := t.plans
	inputs := t.inputs(t.Environment, workspace)
	inputs.Older = s.older
	inputs = selection.in(inputs)
	scenario := &Scenario{Environment: t, Workspace: workspace, Selection: selection, Fresh: s.head.Fresh(inputs)}
	existing := t.stored().State
	if environment := t.inBase(); environment != nil {
		before := selection.in(t.inputs(*environment, workspace))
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

func (t *Environment) stored() Stored { return t.plans.States[t.Name] }

// inBase returns the environment as base has it, or nil where it is new.
func (t *Environment) inBase() *layout.Environment {
	return edits.InBase(t.plans.Base, t.plans.Head, t.Environment)
}

// BaseFails reports whether base cannot be planned with the scenario's inputs, so that nobody may have applied it. It may evaluate the whole root.
func (c *Scenario) BaseFails() bool {
	return c.Base != nil && surelyFails(c.Base, func(Site) bool { return true })
}

// MayStartAnew reports whether the change gives the root another state, which has base's objects only if somebody migrates them.
func (c *Scenario) MayStartAnew() bool {
	s := c.Environment.plans
	return c.Environment.stored().State == nil && s.Head.NamesOtherState(s.Base)
}

// Describe returns the scenario as users know it.
func (c *Scenario) Describe() finding.Environment { return c.Environment.Describe(c.Workspace) }

// Describe returns the environment, in a workspace, as users know it.
func (t *Environment) Describe(workspace string) finding.Environment {
	described := finding.Environment{Root: t.plans.Head.Dir, Name: t.Name, Workspace: workspace, VarFiles: append([]string{}, t.VarFiles...)}
	if len(t.Env) > 0 { // an empty one would come back from the child as nil
		described.Env = t.Env
	}
	return described
}
