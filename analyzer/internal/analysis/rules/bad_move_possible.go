package rules

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/inputsearch"
	"tfsteady/analyzer/internal/analysis/movecheck"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// This file has the part of bad-move that is about modules of which the repository shows no instance.

func (p *Pass) movesRejectedWithOtherInputs() (results []*Result) {
	if !p.isSearched || !callsModuleWithMoves(p.Head.Node) {
		return nil
	}
	for _, environment := range p.Environments {
		open := environment.OpenPlan()
		if open == nil {
			open = environment.Scenarios[0].Fresh
		}
		for _, rejection := range movecheck.CheckUndecided(open) {
			isHere := func(result *Result) bool { return result.Identity == p.rejectionIdentity(rejection) }
			if slices.ContainsFunc(p.rejectedMoves(), isHere) || slices.ContainsFunc(results, isHere) || p.isRejectedInBase(rejection) {
				continue
			}
			if result := p.possibleRejectionResult(environment, rejection); result != nil {
				results = append(results, result)
			}
		}
	}
	return results
}

func callsModuleWithMoves(root *config.Node) (found bool) {
	address.Walk(root, func(node *config.Node, _ address.Address) {
		found = found || node != root && len(node.Module.Moves) > 0
	})
	return found
}

func (p *Pass) isRejectedInBase(rejection movecheck.Rejection) bool {
	_, base := p.Symbolic()
	return base != nil && slices.ContainsFunc(movecheck.CheckUndecided(base), func(old movecheck.Rejection) bool { return old.Problem == rejection.Problem })
}

// possibleRejectionResult returns nil where nothing is found that gives the module an instance.
func (p *Pass) possibleRejectionResult(environment *rootplan.Environment, rejection movecheck.Rejection) *Result {
	own := environment.Scenarios[0]
	var found *inputsearch.Counterexample
	if environment.OpenPlan() != nil {
		p.SearchForCallers(func(allowance *budget.Allowance) {
			found, _ = environment.Space().Find(rejecting(rejection), allowance)
		})
	}
	if found == nil && sameRejection(movecheck.CheckUndecided(own.Fresh), rejection) == nil {
		return nil
	}
	result := p.rejectionResult(own, rejection)
	result.Message += " It does so only where " + rejection.Module.Static() + " has an instance."
	if result.Level, result.Environments = finding.Warning, []finding.Environment{own.Describe()}; found != nil {
		result.Inputs, result.Environments[0].Workspace = inputsOf(found), found.Workspace
	}
	return result
}

// rejecting is the goal of inputs with which Terraform gives a rejection.
func rejecting(rejection movecheck.Rejection) inputsearch.Goal {
	return inputsearch.Goal{Probe: func(p *plan.Plan) (*plan.Vertex, value.FreeInput) {
		if sure := sameRejection(movecheck.Check(p), rejection); sure != nil && sure.After != nil {
			return new(plan.VertexOf(sure.After, plan.KeysPart)), nil
		}
		if possible := sameRejection(movecheck.CheckUndecided(p), rejection); possible != nil && possible.After != nil {
			return nil, possible.After.OpenInput()
		}
		return nil, nil
	}}
}

func sameRejection(among []movecheck.Rejection, like movecheck.Rejection) *movecheck.Rejection {
	if at := slices.IndexFunc(among, func(other movecheck.Rejection) bool { return other.At == like.At }); at >= 0 {
		return &among[at]
	}
	return nil
}
