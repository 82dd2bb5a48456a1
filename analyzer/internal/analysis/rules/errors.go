package rules

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/inputsearch"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// explanation is a rule's account of an error.
type explanation struct {
	// problem says what is wrong, and summary is Terraform's own heading for it.
	problem, summary, remedy string
}

// errorResults returns a result for each error of evaluation that explain accounts for.
func (p *Pass) errorResults(explain func(*rootplan.Error) *explanation) []*Result {
	var results []*Result
	for _, e := range p.Errors() {
		account := explain(e)
		if account == nil || p.isMisuse(e) {
			continue
		}
		path := e.Block.Module.Path()
		result := p.newResult(e.Level, path, e.Fault.Expr.Range(), sentence(e, account))
		result.Error, result.Block, result.Address = e, e.Block, e.Block.Path().Static()
		result.Remedy, result.Environments = account.remedy, e.Environments
		result.Hidden = e.Hidden || len(p.Misuses()) > 0
		result.Identity = blockIdentity(e.Block.Module.Node.Module, e.Block.Config) + " " + e.Part
		if e.Part != plan.KeysPart || e.Fault.Origin != nil {
			result.Identity += " " + e.Text()
		}
		if e.Witness != nil && !e.Always {
			result.Inputs = inputsOf(e.Witness)
		}
		p.addEdits(result, e.Setting, e.Vertex())
		p.addChain(result, e)
		results = append(results, result)
	}
	return results
}

func sentence(e *rootplan.Error, account *explanation) string {
	text := account.problem + `, so the plan stops with "` + account.summary + `".`
	if account.summary == "" {
		text = account.problem + ", so the plan stops on a null value."
	}
	switch circumstance := circumstances(e); {
	case e.Always:
		return text
	case e.UpTo != nil:
		return text + " This holds for " + e.UpTo.String() + " and older, which the root still allows" + strings.TrimSuffix(", "+circumstance, ", ") + "."
	case circumstance != "":
		return text + " This happens " + circumstance + "."
	}
	return text
}

func circumstances(e *rootplan.Error) string {
	var parts []string
	if e.FirstApply {
		parts = append(parts, "on the first plan in a new workspace, not on today's")
	}
	if e.Witness != nil {
		if chosen := chosenInputs(e.Witness); len(chosen) > 0 {
			parts = append(parts, "with "+strings.Join(chosen, ", "))
		}
	}
	if workspace := e.Environments[0].Workspace; e.Witness == nil && len(e.Environments) < len(e.Setting.Scenarios) && e.Level != finding.Failure ||
		e.Witness != nil && e.Witness.Chose(nil) {
		parts = append(parts, "in the workspace "+workspace)
	}
	return strings.Join(parts, " and ")
}

// chosenInputs leaves out the required variables that are only there to let the plan run.
func chosenInputs(w *inputsearch.Witness) []string {
	var chosen []string
	for _, name := range slices.Sorted(maps.Keys(w.Changed)) {
		if w.Chose(w.Plan.Root.Module.ByAddress["var."+name]) {
			chosen = append(chosen, name+" = "+w.Changed[name].Describe())
		}
	}
	return chosen
}

func inputsOf(w *inputsearch.Witness) map[string]any {
	inputs := make(map[string]any, len(w.Changed))
	for name, v := range w.Changed {
		inputs[name] = plain(v)
	}
	return inputs
}

func plain(v *value.Value) any {
	switch {
	case v.Kind == value.Bool:
		return v.True
	case v.Kind == value.Number:
		return json.Number(v.AsText())
	case v.Kind == value.String:
		return v.Text
	case v.Kind.IsMapping():
		object := make(map[string]any, len(v.Keys))
		for i, key := range v.Keys {
			object[key] = plain(v.Items[i])
		}
		return object
	case v.Kind.IsSequence():
		list := make([]any, len(v.Items))
		for i, item := range v.Items {
			list[i] = plain(item)
		}
		return list
	}
	return nil
}

func (p *Pass) addChain(result *Result, e *rootplan.Error) {
	path := e.Block.Module.Path()
	if source := e.Source(); source != nil {
		at, text := source.Config.Header, source.Config.Address+" has no count or for_each"
		if repetition := source.Config.Repetition(); repetition != nil {
			at = repetition.Range
			text = repetition.Name + " gives " + source.Config.Address + " " + instanceCount(source)
		}
		p.addCause(result, source.Module.Path(), at, text)
	}
	if e.Fault.Kind != eval.UnknownKeys {
		return
	}
	for _, step := range e.Fault.Subject.Chain() {
		if step.Note != "" && step.Why == value.AfterApply {
			p.addCause(result, path, step.Range, step.Note)
		}
	}
}

func instanceCount(block *plan.Block) string {
	switch expansion := block.Expansion(); {
	case !expansion.Decided():
		return "its instances"
	case len(expansion.Instances) == 0:
		return "no instances"
	default:
		return plural(len(expansion.Instances), "instance")
	}
}

// keyword returns "count", "for_each" or "enabled".
func keyword(block *config.Block) string { return block.Repetition().Name }

func quoted(e *rootplan.Error) string { return quote(e.Block.Module.Node.Module, e.Fault.Expr.Range()) }

// summaryOf returns Terraform's heading for an error about an instance.
func summaryOf(fault eval.Fault) string {
	switch {
	case fault.Kind == eval.NoSuchAttribute:
		return "Unsupported attribute"
	case fault.Kind == eval.NullUse:
		return fault.Detail
	case fault.Kind == eval.NoSuchKey && fault.Detail == "":
		return "Invalid index"
	case fault.Detail == "one", fault.Detail == "slice", fault.Detail == "lookup",
		fault.Subject != nil && fault.Subject.Kind == value.Null && !slices.Contains([]string{"coalesce", "format", "try"}, fault.Detail):
		return "Invalid function argument"
	}
	return "Error in function call"
}
