package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

const (
	// widest is the most lines that a finding covers.
	widest = 30
	// mostCauses keeps a chain readable. Its middle is left out.
	mostCauses = 10
)

// Result is a finding with the evidence behind it, of which a fix is made.
type Result struct {
	finding.Finding
	// At is where the fault is, also where that is in a remote module.
	At hcl.Range
	// Calls leads from the root to the module that has it.
	Calls address.Address
	// Identity is the same for one fault in any root, and wherever its lines move.
	Identity string
	// Hidden is set where Terraform stops at another error first.
	Hidden bool
	// Shown is the level that the settings give it. Level stays the rule's own, which says how sure it is.
	Shown finding.Level
	// FixKind is that of the rule, unless the rule sets HasNoFix.
	FixKind  FixKind
	HasNoFix bool

	// Block is the block at stake. It is nil for a Misuse and for bad-move.
	Block *plan.Block
	// The evidence. Shifts and Renames have an entry for each scenario and module instance that shows the fault.
	Error    *rootplan.Error
	Misuse   *Misuse
	Shifts   []*pairing.Shift
	Renames  []*pairing.Rename
	Possible *pairing.PossibleRename
}

// newResult returns a result about a range in the module at a path of calls.
func (p *Pass) newResult(level finding.Level, path address.Address, at hcl.Range, message string) *Result {
	place := p.Place(path, at)
	result := &Result{At: at, Calls: path, Finding: finding.Finding{
		Level: level, Message: message, Instances: []string{}, Causes: []finding.Cause{},
		File: place.Filename, Line: place.Start.Line, EndLine: min(place.End.Line, place.Start.Line+widest-1),
	}}
	if place.End.Column == 1 && place.End.Line > place.Start.Line {
		result.EndLine = min(result.EndLine, place.End.Line-1)
	}
	if result.InModule = inModule(at); config.IsRemote(at.Filename) {
		result.Message += result.InModule.Aside()
	}
	return result
}

// inModule is zero for a range in the analysed tree.
func inModule(at hcl.Range) finding.Place {
	if !config.IsRemote(at.Filename) {
		return finding.Place{}
	}
	id, file := config.SplitRemote(at.Filename)
	return finding.Place{Package: id, File: file, Line: at.Start.Line, EndLine: max(at.Start.Line, at.End.Line)}
}

// blockResult returns a result about a block, placed on its count or for_each, else on its header.
func (p *Pass) blockResult(level finding.Level, block *plan.Block, message string) *Result {
	at := block.Config.Header
	if repetition := block.Config.Repetition(); repetition != nil {
		at = repetition.Range
	}
	result := p.newResult(level, block.Module.Path(), at, message)
	result.Block, result.Address = block, block.Path().Static()
	result.Identity = blockIdentity(block.Module.Node.Module, block.Config)
	return result
}

func blockIdentity(module *config.Module, block *config.Block) string {
	dir := module.Dir
	if module.Prefix != "" {
		dir = "remote:" + dir
	}
	return dir + " " + block.Address
}

// addCause appends a step to the chain, unless it has no place or repeats one.
func (p *Pass) addCause(result *Result, path address.Address, at hcl.Range, message string) {
	place := p.Place(path, at)
	cause := finding.Cause{File: place.Filename, Line: place.Start.Line, Message: message, InModule: inModule(at)}
	if place.Filename == "" || slices.Contains(result.Causes, cause) {
		return
	}
	if result.Causes = append(result.Causes, cause); len(result.Causes) > mostCauses {
		result.Causes = slices.Delete(result.Causes, mostCauses/2, mostCauses/2+1)
	}
}

// addEdits starts the chain with what the change edits on the way to a step.
func (p *Pass) addEdits(result *Result, environment *rootplan.Environment, vertex plan.Vertex) {
	for _, edit := range p.Edits(environment, vertex) {
		if edit.At.Filename != result.File || edit.At.Start.Line < result.Line || edit.At.Start.Line > result.EndLine {
			p.addCause(result, edit.Module, edit.At, "this change edits "+edit.What)
		}
	}
}

// codeIdentity is how code goes into a fingerprint. Comments on open pull requests hold those, so it must stay as it is.
func codeIdentity(module *config.Module, at hcl.Range) string {
	const longest = 70
	text := []rune(strings.Join(strings.Fields(module.Text(at)), " "))
	if len(text) > longest {
		return string(text[:longest-1]) + "…"
	}
	return string(text)
}

func addresses(objects []*plan.Object) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.Was.String()
	}
	return names
}

// Union returns the names in a and b, each once.
func Union(a, b []string) []string { return distinct(a, b, func(name string) string { return name }) }

// WithEnvironments returns the environments in known and more, each once.
func WithEnvironments(known []finding.Environment, more ...finding.Environment) []finding.Environment {
	return distinct(known, more, func(e finding.Environment) [3]string { return [3]string{e.Root, e.Name, e.Workspace} })
}

func distinct[T any, K comparable](a, b []T, keyOf func(T) K) []T {
	all, seen := make([]T, 0, len(a)+len(b)), make(map[K]bool, len(a)+len(b))
	for _, item := range slices.Concat(a, b) {
		if key := keyOf(item); !seen[key] {
			seen[key], all = true, append(all, item)
		}
	}
	return all
}

// gathered merges the results that one block gets in several scenarios and module instances.
type gathered []*Result

func (g *gathered) add(result *Result, scenario *rootplan.Scenario) {
	at := slices.IndexFunc(*g, func(other *Result) bool { return other.Address == result.Address })
	if at < 0 {
		at, *g = len(*g), append(*g, result)
		if scenario.MayStartAnew() {
			result.Message += " The change also names another state in the backend, so this holds if the old one is migrated."
		}
	}
	kept := (*g)[at]
	if kept != result {
		kept.Shifts, kept.Renames = append(kept.Shifts, result.Shifts...), append(kept.Renames, result.Renames...)
		kept.Instances = Union(kept.Instances, result.Instances)
		if !kept.Level.AtLeast(result.Level) {
			kept.Level = result.Level
		}
	}
	kept.Environments = WithEnvironments(kept.Environments, scenario.Describe())
}

// harmLevel is the level of harm to existing instances. Guessed inputs, a
// source that is not pinned and another state show only what may happen.
func harmLevel(scenario *rootplan.Scenario, block *plan.Block) finding.Level {
	if scenario.Environment.Guessed || block.Module.Node.Unpinned || scenario.MayStartAnew() {
		return finding.Warning
	}
	return finding.Failure
}
