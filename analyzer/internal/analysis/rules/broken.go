package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

// stepsShown bounds the steps of a cycle that a message lists.
const stepsShown = 8

// Broken returns a Blocking skip for each sure error that the change brings, that
// leaves keys undecided, and that no rule which has run reports.
func (p *Pass) Broken() (skips []finding.Skip) {
	if cycle := p.NewCycle(); cycle != nil {
		return []finding.Skip{p.cycleSkip(cycle)}
	}
	seen := map[hcl.Range]bool{}
	for _, results := range p.found {
		for _, result := range results {
			isDefault := result.Error != nil && result.Error.Fault.IsNullInKeys() && result.Error.Certainty != rootplan.Sure
			seen[result.At] = seen[result.At] || !result.Hidden && !isDefault
		}
	}
	for _, e := range p.BrokenKeys() {
		cause := eval.CauseOf(e.Fault.Subject)
		at := cause.Expr.Range()
		if p.HeadTree.Exists(cause.Document.Filename) && cause.Document.Filename != "" {
			at = cause.Document
		}
		if seen[at] {
			continue
		}
		seen[at] = true
		_, calls := e.HolderOf(at)
		place := p.Place(calls, at)
		if place.Filename == "" {
			place = p.Place(e.Block.Module.Path(), e.Fault.Expr.Range())
		}
		skips = append(skips, finding.Skip{
			File: place.Filename, Line: place.Start.Line, Blocking: true,
			Reason: "Terraform cannot plan " + e.Block.Path().Static() + ", as " + ownKeysName(e) + " runs into an error: " + p.whatFails(e.Site, cause),
		})
	}
	return skips
}

func (p *Pass) cycleSkip(cycle []plan.Vertex) finding.Skip {
	first := max(0, slices.IndexFunc(cycle, p.IsEdited))
	cycle = slices.Concat(cycle[first:], cycle[:first])
	var names []string
	for _, step := range cycle {
		names = append(names, step.Block.Path().Static())
	}
	if names = slices.Compact(names); len(names) > stepsShown {
		names = append(names[:stepsShown], english.Count(len(names)-stepsShown, "more block"))
	}
	reason := names[0] + " refers to itself"
	if len(names) > 1 {
		reason = "its references form a cycle, as " + names[0] + " needs " + strings.Join(append(names[1:], names[0]), ", which needs ")
	}
	block := cycle[0].Block
	at := p.Place(block.Module.Path(), block.Config.Header)
	return finding.Skip{File: at.Filename, Line: at.Start.Line, Blocking: true, Reason: "Terraform cannot plan " + rootplan.RootName(p.Head.Dir) + ": " + reason}
}

// whatFails says in a clause what is wrong at a fault that is not about instances.
func (p *Pass) whatFails(site rootplan.Site, fault *eval.Fault) string {
	module, _ := site.HolderOf(fault.Expr.Range())
	code := codeOr(module, fault.Expr.Range(), "an expression")
	switch {
	case fault.Kind == eval.NoSuchKey, fault.Kind == eval.NoSuchAttribute:
		return code + " " + p.whatLacks(fault)
	case fault.Kind == eval.NullUse && fault.Detail == "":
		return code + " is null"
	case fault.Kind == eval.NullUse:
		return code + " uses a value that is null"
	case fault.Kind == eval.BadCall && fault.Detail == "try":
		return "every argument of try() fails"
	case fault.Kind == eval.BadCall:
		return fault.Detail + "() is given " + badArgument(fault)
	case p.Secrets().AreQuotedIn(fault.Detail):
		return code + " is an error"
	}
	return fault.Detail
}

// whatLacks ends a sentence that starts with the code which asks a value for a key or attribute.
func (p *Pass) whatLacks(fault *eval.Fault) string {
	subject, shape, key := fault.Subject, fault.Subject.Shape(), p.Secrets().Show(fault.Key)
	switch {
	case shape.IsSequence() && fault.Key.Kind == value.Number:
		_, most := subject.Bounds()
		return "asks for index " + key + " of a list that has " + amount(int(most), "item")
	case shape.IsMapping() && fault.Key.Kind == value.Unknown:
		return "asks for another key, whatever the values from outside the repository are, of " + article(shape.String()) + " that has " + p.keysIn(subject)
	case !shape.IsMapping():
		return "asks for " + key + " of a " + shape.String()
	}
	return "asks for " + key + " of " + article(shape.String()) + " that has " + p.keysIn(subject)
}

func (p *Pass) keysIn(mapping *value.Value) string {
	keys := make([]string, len(mapping.Keys))
	for i, key := range mapping.Keys {
		keys[i] = p.Secrets().Show(value.StringOf(key).Marked(mapping.Marks))
	}
	return listKeys(keys)
}
