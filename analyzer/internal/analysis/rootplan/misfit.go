package rootplan

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// MisfitKind is a way in which a call no longer fits its module.
type MisfitKind uint8

// The kinds of misfit.
const (
	// SetsRemoved is an argument whose variable is gone.
	SetsRemoved MisfitKind = iota
	// LacksRequired is a variable that has no default now, and no argument.
	LacksRequired
	// PassesUnfit is a value that its variable's type no longer takes.
	PassesUnfit
	// PassesNull is a null that its variable no longer allows.
	PassesNull
	// PassesInvalid is a value that fails a validation.
	PassesInvalid
	// TakesInvalid is a default that fails one.
	TakesInvalid
	// FailsPrecondition is a precondition in the module that does not hold for this call.
	FailsPrecondition
	// ReadsRemoved is a reference to an output that is gone.
	ReadsRemoved
	// CallsRemoved is a source that leads to no module.
	CallsRemoved
)

// Misfit is an error that a root gets because a module's variables or outputs change.
type Misfit struct {
	Kind MisfitKind
	// Call leads to the module.
	Call address.Address
	// Declared is the variable, output or resource. It is base's where head has none, and nil for CallsRemoved.
	// Within leads to its module, which is the called one or lies below that.
	Declared *config.Block
	Within   address.Address
	// Edit is the module's code that brings the error.
	Edit hcl.Range
	// At is the caller's code, in the module that Holder leads to.
	At     hcl.Range
	Holder address.Address
	// Environments is nil for all. IsSure is false where the inputs that show it are a guess, or only some workspaces do.
	Environments []finding.Environment
	IsSure       bool
}

// String is a clause about the call.
func (m *Misfit) String() string {
	if m.Kind == CallsRemoved {
		return "the change leaves no module in the folder that its source names"
	}
	return fmt.Sprintf([...]string{
		SetsRemoved:       "it sets %s, which the change removes",
		LacksRequired:     "it does not set %s, which the change requires",
		PassesUnfit:       "it passes a value that does not fit the new type of %s",
		PassesNull:        "it passes null, which %s no longer allows",
		PassesInvalid:     "it passes a value that fails a validation of %s",
		TakesInvalid:      "the default of %s fails a validation",
		FailsPrecondition: "a precondition of %s does not hold for what it passes",
		ReadsRemoved:      "the change removes its %s, which is still read",
	}[m.Kind], m.Within[len(m.Call):].Child(m.Declared.Address, address.Key{}).Static())
}

// Misfits returns each way in which the root no longer fits a module that changes. Only a caller has any.
func (s *Plans) Misfits() []*Misfit {
	if s.misfits == nil {
		s.misfits = new([]*Misfit)
		for _, u := range s.upgrades {
			if u.after == nil {
				*s.misfits = append(*s.misfits, u.removedModule())
			} else {
				*s.misfits = slices.Concat(*s.misfits, u.unmatchedArguments(), s.unfitArguments(u), s.refusals(u), s.readsOfRemoved(u))
			}
		}
	}
	return *s.misfits
}

// misfit is about the call's argument for a variable, or its header where it has none.
func (u *upgrade) misfit(kind MisfitKind, within address.Address, declared *config.Block) *Misfit {
	m := &Misfit{Kind: kind, Call: u.path, Declared: declared, Within: within, Edit: declared.Range, At: u.call.Header, Holder: u.path[:len(u.path)-1], IsSure: true}
	if argument := u.call.Body.Attribute(declared.Name); argument != nil && declared.Kind == config.Variable && len(within) == len(u.path) {
		m.At = argument.Range
	}
	return m
}

func (u *upgrade) removedModule() *Misfit {
	m := &Misfit{Kind: CallsRemoved, Call: u.path, Within: u.path, At: u.call.Source.Range, Holder: u.path[:len(u.path)-1], IsSure: true}
	if len(u.before.Blocks) > 0 {
		m.Edit = u.before.Blocks[0].Header
	}
	return m
}

func (u *upgrade) unmatchedArguments() (found []*Misfit) {
	for _, argument := range u.unsupported {
		found = append(found, u.misfit(SetsRemoved, u.path, u.removed("var."+argument.Name)))
	}
	for _, variable := range u.after.Blocks {
		if u.lacks(variable) {
			found = append(found, u.misfit(LacksRequired, u.path, variable))
		}
	}
	return found
}

// unfitArguments also follows the values that the module passes on to others.
func (s *Plans) unfitArguments(u *upgrade) (found []*Misfit) {
	validation := s.head.Validation()
	for _, taker := range append([]*upgrade{u}, u.inner(address.NodeAt(s.Base.Node, u.path), address.NodeAt(s.Head.Node, u.path))...) {
		for _, variable := range taker.after.Blocks {
			if variable.Kind != config.Variable || taker.call.Body.Attribute(variable.Name) == nil {
				continue
			}
			m := u.misfit(PassesUnfit, taker.path, variable)
			var passed *value.Value
			m.IsSure = false
			for _, scenario := range s.Scenarios() {
				if call := taker.unfitCall(scenario.Head, variable); call != nil {
					passed = call.Part(variable.Name).Value
					m.Environments, m.IsSure = append(m.Environments, scenario.Describe()), m.IsSure || !scenario.Environment.Guessed && !call.IsSample()
				}
			}
			// Terraform turns a constant down before it plans, also in a call that is off.
			if call := taker.unfitCall(validation, variable); !m.IsSure && call != nil && call.Part(variable.Name).Value.IsKnown() {
				passed, m.Environments, m.IsSure = call.Part(variable.Name).Value, nil, true
			}
			if passed == nil {
				continue
			}
			if found = append(found, m); passed.Kind == value.Null {
				m.Kind = PassesNull
			}
		}
	}
	return found
}

// unfitCall returns an instance of the call in a plan of head whose value for a variable no longer fits, or nil.
func (u *upgrade) unfitCall(p *plan.Plan, variable *config.Block) *plan.Instance {
	for _, block := range p.Top.Find(u.path) {
		for _, call := range block.Expansion().Evaluated() {
			if u.isUnfit(call, variable) {
				return call
			}
		}
	}
	return nil
}

// refusals returns the validations and preconditions in and below the module that no longer hold.
func (s *Plans) refusals(u *upgrade) (found []*Misfit) {
	for _, e := range s.OwnErrors(Sought{
		Parts: func(block *plan.Block, part plan.Part) bool {
			return part.Name == plan.PreconditionsPart && block.Module.Path().Within(u.path)
		},
		Is: func(site Site) bool { return site.Fault.Kind == eval.Refused && site.Fault.Sure() },
	}) {
		declared, kind := e.Block.Config, PassesInvalid
		switch {
		case s.FollowsAbsentFile(e.Vertex()), e.Hidden && declared.Kind != config.Variable:
			continue
		case declared.Kind != config.Variable:
			kind = FailsPrecondition
		case e.Block.Module.Call.Block.Config.Body.Attribute(declared.Name) == nil:
			kind = TakesInvalid
		}
		m := u.misfit(kind, e.Block.Module.Path(), declared)
		m.Edit, m.Environments, m.IsSure = e.Fault.Expr.Range(), e.Environments, e.Certainty == Sure
		found = append(found, m)
	}
	return found
}

// readsOfRemoved asks the plans and not the code, as a reference need not fail: it may be in a try.
func (s *Plans) readsOfRemoved(u *upgrade) (found []*Misfit) {
	if !slices.ContainsFunc(u.before.Blocks, func(old *config.Block) bool { return old.Kind == config.Output && u.removed(old.Address) != nil }) {
		return nil
	}
	outputOf := func(fault eval.Fault) *config.Block {
		if fault.Kind != eval.Invalid || fault.Subject == nil || fault.Key == nil || !fault.Sure() {
			return nil
		}
		if call, _ := fault.Subject.Fields.(*plan.Instance); call == nil || call.Block.Path().Static() != u.path.Static() {
			return nil
		}
		return u.removed("output." + fault.Key.Text)
	}
	sought := Sought{Parts: everyPart, Is: func(site Site) bool { return outputOf(site.Fault) != nil }}
	errors := s.OwnErrors(sought)
	for _, site := range sought.in(s.head.Validation(), s.Environments[0].judged(), false) {
		errors = append(errors, &Error{Site: site, Certainty: Sure})
	}
	for _, e := range errors {
		m := u.misfit(ReadsRemoved, u.path, outputOf(e.Fault))
		m.At, m.Holder, m.Environments, m.IsSure = e.Fault.Expr.Range(), e.Block.Module.Path(), e.Environments, e.Certainty == Sure
		if !slices.ContainsFunc(found, func(other *Misfit) bool { return other.At == m.At }) {
			found = append(found, m)
		}
	}
	return found
}

// MisfitSkips names each call that must be edited, as what it does then is known only in part.
func (s *Plans) MisfitSkips() (skips []finding.Skip) {
	for _, u := range s.upgrades {
		if at := slices.IndexFunc(s.Misfits(), func(m *Misfit) bool { return slices.Equal(m.Call, u.path) }); at >= 0 {
			subject := u.path.Static() + " must be edited before it can upgrade"
			skips = withSkip(skips, s.Place(u.path[:len(u.path)-1], u.call.Header), subject, config.Unread{Reason: s.Misfits()[at].String()}, true)
		}
	}
	return skips
}
