package rootplan

import (
	"slices"

	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

// withInvalid adds the errors that Terraform gives before it plans, and so
// also in blocks that are switched off. They hide all others.
func (s *Plans) withInvalid(errors []*Error) []*Error {
	// An old one is no finding, and matters only where there is an error for it to hide.
	reach := s.Environments[0].judged()
	if len(errors) > 0 {
		reach = edits.Everything
	}
	if reach == edits.Everything && s.Focus == nil && s.passesValidation() {
		return errors
	}
	sites := slices.DeleteFunc(sitesIn(s.head.Validation(), reach, false, s.Focus.limit(mayBeInvalid)), isHidden)
	if len(sites) == 0 {
		return errors
	}
	for _, e := range errors {
		e.Hidden = e.Hidden || !s.FailsValidation(e)
	}
	var base *plan.Plan
	if s.base != nil {
		base = s.base.Validation()
	}
	for _, site := range sites {
		if site.existedIn(base, s) {
			continue
		}
		for _, environment := range s.Environments {
			environment.add(&errors, &Error{Site: site, Certainty: Sure, Always: true}, environment.Scenarios[0].Workspace)
		}
	}
	return errors
}

// FailsValidation reports whether Terraform gives an error before it plans. It does for sensitive keys where a declaration makes them so.
func (s *Plans) FailsValidation(e *Error) bool {
	isSensitive := func(block *plan.Block) bool { return block.Expansion().Keys.Marks&value.Sensitive != 0 }
	return e.Always || e.Certainty == Sure && e.Part == plan.KeysPart && e.Fault.Kind == eval.InvalidKeys && e.Block.Config.ForEach != nil &&
		isSensitive(e.Block) && slices.ContainsFunc(s.head.Validation().Top.Find(e.Block.Path()), isSensitive)
}

// passesValidation looks at each module by itself, so that the roots which call one share that work.
func (s *Plans) passesValidation() bool {
	passes := func(p *plan.Plan) bool { return len(sitesIn(p, edits.OneModule, false, mayBeInvalid)) == 0 }
	if s.isValid == nil {
		mayFail := func(node *config.Node) bool { return !s.head.ValidatesAlone(node, passes) }
		s.isValid = new(passes(s.head.Validation()) && !slices.ContainsFunc(s.Head.Node.Nodes()[1:], mayFail))
	}
	return *s.isValid
}

func mayBeInvalid(block *plan.Block, part plan.Part) bool {
	if block.Config.Kind == config.Check { // the walk does not evaluate its assertions
		return false
	}
	hasKnownForm := func(ref refs.Ref) bool {
		return ref.Target.Kind == config.Call || ref.Target.Kind == config.Managed && !ref.Target.HasKeys() && len(ref.Rest) == 0
	}
	return part.Name == plan.KeysPart || part.HasDynamic || part.BuildsKeys || slices.ContainsFunc(part.Refs, hasKnownForm)
}
