package rules

import (
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

var _ = define(Rule{ID: finding.UnknownKeys, Level: finding.Failure, Fix: StaticKeys, Searches: true, Run: func(p *Pass) []*Result {
	return p.errorResults(p.errors(), func(e *rootplan.Error) *explanation {
		if e.Fault.Kind != eval.UnknownKeys {
			return nil
		}
		account := lateValue(e)
		account.summary = "Invalid " + keyword(e.Block.Config) + " argument"
		for _, info := range e.Fault.Subject.Chain() {
			if info.Note != "" && info.Why == value.AfterApply {
				_, calls := e.HolderOf(info.Range())
				account.causes = append(account.causes, step{calls, info.Range(), info.Note})
			}
		}
		return account
	})
}})

// lateValue names what the keys wait for, and advises by the reason why that comes late.
func lateValue(e *rootplan.Error) *explanation {
	declared, chain := e.Block.Config, e.Fault.Subject.Chain()
	depends := "its " + keyword(declared) + " depends on "
	account := &explanation{remedy: "Decide it by something that is written in the code, such as a bool variable or the length of a list, and not by that value."}
	if declared.ForEach != nil {
		depends = "the keys of its for_each depend on "
		account.remedy = "Give it a map whose keys are written in the code, keep that value in the map's values, and read it with each.value."
	}
	var origin *plan.Instance
	for _, info := range chain {
		if source, ok := info.Source.(*plan.Instance); ok && source.Block.Config.Kind == config.Data {
			return lateRead(e, depends, source)
		} else if ok && origin == nil {
			origin, account.problem = source, depends+nameFrom(e.Block, source.Block)+source.Key.String()+"."+info.Op+", which is known only after apply"
		}
	}
	switch {
	case origin == nil && chain[0].Op == "timestamp":
		account.problem = depends + "timestamp(), which is known only after apply"
		account.remedy = "Leave the time out of it. plantimestamp() is known to the plan, but would give other instances on each run."
	case origin == nil:
		account.problem = depends + chain[0].Op + "(), which is known only after apply"
	}
	for _, info := range chain {
		if info.Op == "try" && info.Note != "" {
			account.problem += ", and try() or can() makes its whole result unknown where any part is"
			account.remedy = "Replace try() or can() there with lookup() or a conditional, which keep the keys and the length."
			break
		}
	}
	return account
}

// lateRead is for keys that come from a data source which is read during apply.
func lateRead(e *rootplan.Error, depends string, data *plan.Instance) *explanation {
	name := nameFrom(e.Block, data.Block)
	problem := depends + name + ", which is read only during apply because "
	switch wait := data.Wait(); {
	case wait == nil:
		return &explanation{
			problem: problem + "one of its arguments is known only then",
			remedy:  "Take the keys from the resources or variables that " + name + " would find, or give it arguments that the plan knows.",
		}
	case wait.DependsOn == nil:
		return &explanation{
			problem: problem + "it refers to " + nameFrom(e.Block, wait.For) + ", which this plan changes",
			remedy: "If " + name + " can be read before " + wait.For.Config.Address + " is applied, pass it that value through a local. " +
				"Else take the keys from the resources or variables that it would find.",
		}
	case wait.DependsOn == data.Block:
		return &explanation{
			problem: problem + "its depends_on names " + nameFrom(e.Block, wait.For) + ", which this plan changes",
			remedy: "If " + name + " can be read before " + wait.For.Config.Address + " is applied, remove that from its depends_on. " +
				"Else take the keys from the resources or variables that it would find.",
		}
	default:
		call := wait.DependsOn.Path().Static()
		return &explanation{
			problem: problem + "the depends_on of " + call + " names " + wait.For.Config.Address + ", which this plan changes",
			remedy: "The depends_on of a module call holds back every data source in it. Remove " + wait.For.Config.Address + " from that of " + call +
				" and pass the call one of its attributes or outputs for the order, or read the data source outside the module.",
		}
	}
}
