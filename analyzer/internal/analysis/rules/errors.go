package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/inputsearch"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

// longestInputs bounds the text of the inputs that a message spells out, and mostInputs the number that it names.
const longestInputs, mostInputs = 100, 6

// errorLevels says how much an error counts, in every rule about errors.
var errorLevels = map[rootplan.Certainty]finding.Level{rootplan.Sure: finding.Failure, rootplan.Possible: finding.Warning, rootplan.Former: finding.Notice}

// explanation is a rule's account of an error.
type explanation struct {
	// problem is a clause that says what is wrong, and summary is Terraform's own heading for it, if that is sure.
	problem, summary, remedy string
	// causes lead from the origin to the error, after the edits.
	causes []step
}

// step is a place on the way to an error.
type step struct {
	calls address.Address
	at    hcl.Range
	note  string
}

// errorResults returns a result for each of the errors that explain accounts for.
func (p *Pass) errorResults(errors []*rootplan.Error, explain func(*rootplan.Error) *explanation) []*Result {
	var results []*Result
	for _, e := range errors {
		account := explain(e)
		if account == nil || p.isMisuse(e) {
			continue
		}
		if e.Part == config.ReplaceTriggeredByPart {
			account.ofTrigger(e)
		}
		module, calls := e.HolderOf(e.Fault.Expr.Range())
		result := p.newResult(errorLevels[e.Certainty], calls, e.Fault.Expr.Range(), sentence(e, account))
		result.Error, result.Block, result.Address = e, e.Block, e.Block.Path().Static()
		result.Remedy, result.Environments, result.HasNoFix = account.remedy, e.Environments, e.Part == config.ReplaceTriggeredByPart || e.Fault.IfAny != nil
		result.Hidden = e.Hidden || p.isHiddenByMisuse(e)
		switch result.Identity = blockIdentity(module, e.Block.Config) + " " + e.Part; {
		case e.Fault.Kind == eval.UnlikeBranches: // any number of blocks may read it
			result.Identity = blockIdentity(module, &config.Block{Address: e.Text()})
		case e.Part != plan.KeysPart || e.Fault.Origin != nil || !e.Fault.Matters():
			result.Identity += " " + e.Text()
		}
		if e.Counterexample != nil && !e.Always {
			result.Inputs = inputsOf(e.Counterexample)
		}
		p.addEdits(result, e.Environment, e.Vertex())
		for _, cause := range append(sourceStep(e.Source()), account.causes...) {
			p.addCause(result, cause.calls, cause.at, cause.note)
		}
		results = append(results, result)
	}
	return results
}

// ofTrigger adapts an account to replace_triggered_by, which takes only references and has a heading of its own.
func (account *explanation) ofTrigger(e *rootplan.Error) {
	account.summary = "no change found"
	source := e.Source().Config
	if source.HasKeys() && !takesBlockForSingle(e) {
		account.remedy = "replace_triggered_by takes no conditional. Let it name a terraform_data whose input has the ids of " + source.Address + ", however many there are."
	}
}

// isHiddenByMisuse reports whether a misuse keeps Terraform from an error. Its validation goes on with the blocks that do not wait for one.
func (p *Pass) isHiddenByMisuse(e *rootplan.Error) bool {
	return len(p.allMisuses()) > 0 && (!p.FailsValidation(e) || e.Vertex().IsOrFollows(func(step plan.Vertex) bool {
		return step.Block != e.Block && slices.ContainsFunc(p.allMisuses(), func(m Misuse) bool { return m.User == step.Block.Config })
	}))
}

// stopsBefore reports whether Terraform stops at an error that we report, before it works out a block's instances.
func (p *Pass) stopsBefore(block *plan.Block) bool {
	return len(p.allMisuses()) > 0 || slices.ContainsFunc(p.Errors(), func(e *rootplan.Error) bool { return e.Always }) ||
		rootplan.StopsBefore(plan.VertexOf(block, plan.KeysPart), func(site rootplan.Site) bool {
			return readsWhatItemLacks(site) && isPlainRead(site) && !p.restsOnAbsentFile(site)
		})
}

// sentence says when the plan fails, where and why.
func sentence(e *rootplan.Error, account *explanation) string {
	opening := "The plan fails"
	switch circumstance := circumstances(e); {
	case e.Always:
		opening = "Every plan fails"
	case circumstance != "":
		opening = strings.ToUpper(circumstance[:1]) + circumstance[1:] + ", the plan fails"
	}
	text := account.after(opening + " at " + e.Block.Config.Address)
	switch {
	case e.UpTo != nil:
		return text + " Newer versions do not, but the root still allows " + e.UpTo.String() + "."
	case e.FirstApply && e.Part == config.ReplaceTriggeredByPart:
		return text + " Today's plan passes, as the state still has the instance. Once that is destroyed, every plan fails."
	case e.FirstApply && !e.Always:
		return text + " Today's plan passes, as the value is in the state."
	}
	return text
}

func (account *explanation) after(opening string) string {
	return account.afterIn("Terraform", opening)
}

func (account *explanation) afterIn(program, opening string) string {
	if account.summary == "" {
		return opening + ": " + account.problem + "."
	}
	return opening + ": " + account.problem + ". " + program + ` stops with "` + account.summary + `".`
}

func circumstances(e *rootplan.Error) string {
	var parts []string
	if e.UpTo != nil {
		parts = append(parts, "on "+e.UpTo.String()+" and older")
	}
	if e.FirstApply {
		parts = append(parts, "in a new workspace")
	} else if e.Counterexample == nil && len(e.Environments) < len(e.Environment.Scenarios) && e.Certainty != rootplan.Sure || e.Counterexample != nil && e.Counterexample.Chose(nil) {
		parts = append(parts, "in the workspace "+e.Environments[0].Workspace)
	}
	if e.Counterexample != nil {
		if chosen := chosenInputs(e); chosen != "" {
			parts = append(parts, chosen)
		}
	}
	if e.Fault.IfAny != nil {
		parts = append(parts, "if the values from outside the repository give any keys")
	}
	return strings.Join(parts, ", ")
}

// bringsAbout reports whether an input of the counterexample bears on the error. A required variable may only be there to let the plan run.
func bringsAbout(variable *config.Block, e *rootplan.Error) bool {
	if e.Counterexample.Chose(variable) {
		return variable.Value != nil || isReadBefore(variable, e)
	}
	return e.Source() != nil && follows(plan.Vertex{Block: e.Source(), Part: plan.KeysPart}, variable)
}

func isReadBefore(variable *config.Block, e *rootplan.Error) bool {
	return follows(e.Vertex(), variable)
}

func follows(step plan.Vertex, variable *config.Block) bool {
	return step.IsOrFollows(func(before plan.Vertex) bool { return before.Block.Config == variable })
}

func chosenInputs(e *rootplan.Error) string {
	w := e.Counterexample
	var names, chosen []string
	for _, matters := range []func(*config.Block, *rootplan.Error) bool{bringsAbout, isReadBefore} {
		for _, name := range slices.Sorted(maps.Keys(w.Changed)) {
			if matters(w.Plan.Root.Module.ByAddress["var."+name], e) {
				names, chosen = append(names, "var."+name), append(chosen, name+" = "+w.Changed[name].Describe())
			}
		}
		if len(chosen) > 0 || w.Chose(nil) { // else the message would read as if every plan failed
			break
		}
	}
	switch text := english.List(chosen); {
	case len(chosen) == 0:
		return ""
	case len(text) > longestInputs || strings.Contains(text, "…"):
		return "with some valid values of " + english.ShortList(names, mostInputs)
	default:
		return "with " + text
	}
}

func inputsOf(w *inputsearch.Counterexample) map[string]any {
	inputs := make(map[string]any, len(w.Changed))
	for name, v := range w.Changed {
		inputs[name] = value.ToJSON(v)
	}
	return inputs
}

func sourceStep(source *plan.Block) []step {
	if source == nil {
		return nil
	}
	if repetition := source.Config.Repetition(); repetition != nil {
		return []step{{source.Module.Path(), repetition.Range, repetition.Name + " gives " + source.Config.Address + " " + instanceCount(source)}}
	}
	return []step{{source.Module.Path(), source.Config.Header, source.Config.Address + " has no count or for_each"}}
}

// summaryOf returns Terraform's heading for an error about an instance.
func summaryOf(fault eval.Fault) string {
	switch {
	case fault.Kind == eval.NoSuchAttribute:
		return "Unsupported attribute"
	case fault.Kind == eval.NullUse:
		return fault.Detail
	case fault.Kind == eval.NoSuchKey && fault.Detail == "":
		return "Invalid index"
	case fault.Detail == "one", fault.Detail == "slice", fault.Detail == "lookup", fault.Detail == "formatlist",
		fault.Subject != nil && fault.Subject.Kind == value.Null && !slices.Contains([]string{"coalesce", "format", "try"}, fault.Detail):
		return "Invalid function argument"
	}
	return "Error in function call"
}
