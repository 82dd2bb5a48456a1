package fix

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/refs"
)

// Root is a root under review.
type Root struct {
	*rules.Pass
	// Applied is set where a base or a state says what exists.
	Applied bool
}

// draft gathers the candidates for one error, the likeliest first.
type draft struct {
	site
	root   Root
	users  Users
	result *rules.Result
	// calls leads to the site's module.
	calls   address.Address
	patches []Patch
}

// ForError returns the patches that may mend an error about a reference or about keys, the likeliest first.
func ForError(root Root, result *rules.Result, users Users) []Patch {
	d := &draft{root: root, users: users, result: result}
	var sites []site
	if misuse := result.Misuse; misuse != nil {
		d.calls = misuse.Path
		sites = source{misuse.Node.Module}.sitesIn(misuse.User, func(e expr) bool {
			reference, ok := e.(*hclsyntax.ScopeTraversalExpr)
			return ok && reference.Traversal.SourceRange() == misuse.Ref.Traversal.SourceRange()
		})
	} else if e := result.Error; e != nil {
		d.calls = e.Block.Module.Path()
		sites = source{e.Block.Module.Node.Module}.sitesIn(e.Block.Config, func(found expr) bool { return found == e.Fault.Expr })
	}
	if len(sites) != 1 {
		return nil
	}
	switch d.site = sites[0]; result.FixKind {
	case rules.AddIndex:
		d.missingIndex()
	case rules.GuardInstance:
		d.absentInstance()
	case rules.MatchKey:
		d.keyMismatch()
	case rules.ConvertKeys:
		d.invalidKeys()
	case rules.StaticKeys:
		d.unknownKeys()
	}
	return d.patches
}

// offer adds a candidate, unless it is empty or there already.
func (d *draft) offer(summary string, effects Effect, changes ...Change) {
	if len(changes) > 0 && !slices.ContainsFunc(d.patches, func(p Patch) bool { return slices.Equal(p.Changes, changes) }) {
		d.patches = append(d.patches, Patch{Summary: summary, Changes: changes, Effects: effects})
	}
}

// inBase returns base's declaration of a block of the site's module, or nil.
func (d *draft) inBase(block *config.Block) *config.Block {
	if d.root.Base == nil {
		return nil
	}
	declared, _ := address.Declared(d.root.Base.Node, d.calls.Child(block.Address, address.Key{}))
	return declared
}

// forAnyInput returns what an expression is whatever the site's module is given.
func (d *draft) forAnyInput(e expr) *value.Value {
	return d.root.forAnyInput(address.NodeAt(d.root.Head.Node, d.calls), e)
}

// planned returns a block of the site's module in each scenario and module instance.
func (d *draft) planned(block *config.Block) []*plan.Block {
	var found []*plan.Block
	for _, scenario := range d.root.Scenarios() {
		found = append(found, scenario.Head.Top.Find(d.calls.Child(block.Address, address.Key{}))...)
	}
	return found
}

// mayNameWhole reports whether the site can read all of a block. For a module
// call that waits for all its outputs, and so makes a cycle if one needs the site.
func (d *draft) mayNameWhole(target *config.Block) bool {
	return target.Kind != config.Call || !refs.Of(d.Module).Reaches(target, d.block)
}
