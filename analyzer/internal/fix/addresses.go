package fix

import (
	"cmp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Users returns the roots that load a file.
type Users func(file string) []Root

// Evidence is a result in its root.
type Evidence struct {
	*rules.Result
	In Root
}

// ObjectName names an object among those of every root and scenario.
func ObjectName(scenario *rootplan.Scenario, object *plan.Object) string {
	environment := scenario.Describe()
	return strings.Join([]string{environment.Root, environment.Name, environment.Workspace, object.Was.String()}, "\x00")
}

// ForAddresses returns the patches that may mend some shifts and address changes
// together, the likeliest first. Its error is a Refusal.
func ForAddresses(evidence []Evidence, users Users) ([]Patch, error) {
	var renames, shifts []Evidence
	for _, e := range evidence {
		switch version := e.In.Head.Engine; {
		case !e.In.Applied:
			return nil, Refusal("")
		case !version.AtLeast(1, 1):
			return nil, Refusal("No fix is offered, as " + version.String() + " has no moved blocks.")
		case e.FixKind == rules.AddMoves:
			renames = append(renames, e)
		default:
			shifts = append(shifts, e)
		}
	}
	var parts [][]Patch
	inputs := idInputs(shifts, users)
	if len(inputs) > 0 { // a caller chooses the keys that it passes on
		slices.SortStableFunc(shifts, func(a, b Evidence) int { return len(a.Block.Module.Path()) - len(b.Block.Module.Path()) })
	}
	for len(shifts) > 0 {
		module := shifts[0].Block.Module.Node.Module
		isElsewhere := func(e Evidence) bool { return !isSameModule(e.Block.Module.Node.Module, module) }
		patches, left, err := forShifts(slices.DeleteFunc(slices.Clone(shifts), isElsewhere), renames, inputs, users)
		if err != nil {
			return nil, err
		}
		parts, renames, shifts = append(parts, patches), left, slices.DeleteFunc(shifts, func(e Evidence) bool { return !isElsewhere(e) })
	}
	if len(renames) > 0 {
		patches, err := forRenames(renames, users)
		if err != nil {
			return nil, err
		}
		parts = append(parts, patches)
	}
	return withoutSecrets(sideBySide(parts), secretsOf(evidence))
}

func isSameModule(a, b *config.Module) bool { return a.Dir == b.Dir && a.Prefix == b.Prefix }

// sideBySide joins the first candidate of each part, then the second, and so on.
func sideBySide(parts [][]Patch) []Patch {
	longest := slices.MaxFunc(parts, func(a, b []Patch) int { return cmp.Compare(len(a), len(b)) })
	var patches []Patch
	for i := range longest {
		chosen := make([]Patch, len(parts))
		for n, part := range parts {
			chosen[n] = part[min(i, len(part)-1)]
		}
		if joined, fits := Join(chosen...); fits {
			patches = append(patches, joined)
		}
	}
	return patches
}
