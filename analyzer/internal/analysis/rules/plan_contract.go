package rules

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/contract"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/value"
)

var _ = define(Rule{ID: finding.PlanContract, Level: finding.Notice, Run: func(p *Pass) []*Result {
	if !p.Head.Library || p.Head.Example {
		return nil
	}
	var results []*Result
	var losses []contract.Loss
	var needs []contract.Need
	p.SearchForCallers(func(allowance *budget.Allowance) { losses = contract.Losses(p.Plans, allowance) })
	p.SearchForCallers(func(allowance *budget.Allowance) { needs = contract.Needs(p.Plans, allowance) })
	for _, loss := range losses {
		output := loss.Output
		result := p.newResult(finding.Notice, nil, output.Config.Value.Expr.Range(), output.Config.Address+
			" has no known length or keys on a first plan, so a caller that loops over it in count or for_each gets unknown keys.")
		result.Block, result.Address = output, output.Config.Address
		result.Identity = blockIdentity(output.Module.Node.Module, output.Config)
		result.Remedy = "Build the value without try(), compact() or distinct() around what comes after apply, for example with a conditional on length()."
		if loss.Counterexample != nil {
			result.Inputs = inputsOf(loss.Counterexample)
		}
		for _, step := range loss.Unknown.Chain() {
			if step.Note != "" && step.Why == value.AfterApply && step.Range() != output.Config.Header {
				p.addCause(result, nil, step.Range(), step.Note)
			}
		}
		results = append(results, result)
	}
	for _, need := range needs {
		block, input := need.Block, need.Variable
		result := p.blockResult(finding.Notice, block, "The "+keyword(block.Config)+" of "+block.Config.Address+" now needs "+input.Address+
			" at plan time, so a caller that passes a value known only after apply gets unknown keys.")
		result.Identity += " " + input.Address
		result.Remedy = "Let a separate bool variable decide " + block.Config.Address + ", and use " + input.Address + " only in its arguments."
		if keyword(block.Config) == "for_each" {
			result.Remedy = "Take a map whose keys callers write out, and use its values only in the arguments of " + block.Config.Address +
				". Or say in the description of " + input.Address + " that it must be known at plan time."
		}
		p.addCause(result, nil, input.Header, "callers could pass "+input.Address+" a value known only after apply")
		results = append(results, result)
	}
	return results
}})
