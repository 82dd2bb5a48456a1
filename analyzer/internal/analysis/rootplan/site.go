package rootplan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Site is a fault at one expression, in one instance of its module.
type Site struct {
	Block *plan.Block
	Part  string
	Fault eval.Fault
}

// siteKey is a site whatever the plan and the keys of its modules.
type siteKey struct {
	address string
	expr    hclsyntax.Expression
}

func (s Site) key() siteKey { return siteKey{s.Block.Path().Static(), s.Fault.Expr} }

// Vertex returns the step of the plan that has the fault.
func (s Site) Vertex() plan.Vertex { return plan.VertexOf(s.Block, s.Part) }

// Source returns the block whose instances are at stake, or nil.
func (s Site) Source() *plan.Block {
	if s.Fault.Origin == nil {
		return nil
	}
	return s.Fault.Origin.Owner.(*plan.Block)
}

// Sought says which faults to gather, and in which parts to look for them.
type Sought struct {
	Parts func(*plan.Block, plan.Part) bool
	Is    func(Site) bool
	// ifAny adds the faults that need an item from outside the repository.
	ifAny bool
}

// faultsOf returns the faults of a part. With ifAny it adds those of other expressions that need an item from outside the repository.
func faultsOf(block *plan.Block, part string, ifAny bool) []eval.Fault {
	faults := block.Faults(part)
	if !ifAny {
		return faults
	}
	for _, fault := range block.FaultsIfAny(part) {
		if !slices.ContainsFunc(faults, func(other eval.Fault) bool { return other.Expr == fault.Expr }) {
			faults = append(faults, fault)
		}
	}
	return faults
}

// aboutInstances seeks the faults that are about keys or instances, in the parts that wanted accepts.
func aboutInstances(wanted func(*plan.Block, plan.Part) bool) Sought {
	return Sought{
		Parts: func(block *plan.Block, part plan.Part) bool {
			return wanted(block, part) && block.ConcernsInstances(part)
		},
		Is: func(site Site) bool { return site.Fault.Matters() },
	}
}

func sitesIn(p *plan.Plan, reach *edits.Reach, samples bool, wanted func(*plan.Block, plan.Part) bool) []Site {
	return aboutInstances(wanted).in(p, reach, samples)
}

// in returns the first of each fault in a plan, among the parts in reach.
func (q Sought) in(p *plan.Plan, reach *edits.Reach, samples bool) []Site {
	var sites []Site
	seen := map[siteKey]int{}
	walkReach(p, reach, samples, func(block *plan.Block, reached *edits.Reach) {
		for _, part := range block.Checked() {
			if !reached.Has(block.Config, part.Name) || !q.Parts(block, part) || !block.IsEvaluated() {
				continue
			}
			for _, fault := range faultsOf(block, part.Name, q.ifAny) {
				site := Site{Block: block, Part: part.Name, Fault: fault}
				if !q.Is(site) {
					continue
				}
				if at, found := seen[site.key()]; !found {
					seen[site.key()] = len(sites)
					sites = append(sites, site)
				} else if sites[at].Block != block && (isHidden(sites[at]) || sites[at].Fault.IfAny != nil && fault.IfAny == nil) {
					sites[at] = site
				}
			}
		}
	})
	return sites
}

// mayEqual reports whether another fault at the site's expression can count as the same.
func (s Site) mayEqual(other eval.Fault) bool {
	return other.Matters() == s.Fault.Matters() && other.IsNullInKeys() == s.Fault.IsNullInKeys() && (other.Matters() || other.Kind == s.Fault.Kind)
}

// isHidden reports whether Terraform stops before a sure fault, at an error that we report or a refused input.
// A null stops it before another null, as where a variable that every caller sets has null as its default.
func isHidden(site Site) bool {
	return site.Fault.Sure() && StopsBefore(site.Vertex(), func(earlier Site) bool {
		return site.Fault.Kind == eval.NullUse && earlier.Fault.Kind == eval.NullUse
	})
}

// StopsBefore reports whether Terraform never gets to a step, as one that it waits for fails:
// by an error about instances, a refused input, or a sure fault that also accepts. That may be nil.
func StopsBefore(step plan.Vertex, also func(Site) bool) bool {
	for before := range step.Before() {
		block := before.Block
		if block.Config.PreventDestroy != nil && len(block.Module.Plan.Protected()[block.Path().Static()]) > 0 {
			return true
		}
		for _, part := range before.Parts() {
			if slices.ContainsFunc(block.Faults(part.Name), func(fault eval.Fault) bool {
				isCertain := fault.Matters() && fault.IfAny == nil && !fault.IsNullInKeys() // a real run may set what is null by default
				return fault.Sure() && (isCertain || fault.Kind == eval.Refused || also != nil && also(Site{block, part.Name, fault}))
			}) {
				return true
			}
		}
	}
	return false
}

// surelyFails reports whether a plan has a sure fault that counts. It may evaluate the whole root.
func surelyFails(p *plan.Plan, counts func(Site) bool) (found bool) {
	p.Top.Walk(false, func(block *plan.Block) {
		for _, part := range block.Parts() {
			found = found || slices.ContainsFunc(block.Faults(part.Name), func(fault eval.Fault) bool {
				return fault.Sure() && fault.If == nil && fault.IfAny == nil && counts(Site{Block: block, Part: part.Name, Fault: fault})
			})
		}
	})
	return found
}

// in returns the site as another plan of head has it. Failing that, it returns an input that could bring it about.
func (s Site) in(p *plan.Plan) (*Site, value.FreeInput) {
	var next value.FreeInput
	for _, block := range p.Top.Find(s.Block.Path()) {
		for _, fault := range faultsOf(block, s.Part, s.Fault.IfAny != nil) {
			switch {
			case fault.Expr != s.Fault.Expr || !s.mayEqual(fault):
			case fault.Sure():
				return &Site{Block: block, Part: s.Part, Fault: fault}, nil
			case next == nil:
				next = fault.FreeInput
			}
		}
	}
	return nil, next
}

// isOutOfReach reports whether a plan fails before it gets to the site, as one does in a workspace that the code has no entry for.
func (s Site) isOutOfReach(p *plan.Plan) bool {
	return slices.ContainsFunc(p.Top.Find(s.Block.Path()), func(block *plan.Block) bool {
		expansion := block.Expansion()
		return expansion.Open != nil && expansion.Open.Is(value.Failed)
	})
}

// Text returns the expression at fault, without its spacing.
func (s Site) Text() string {
	module, _ := s.HolderOf(s.Fault.Expr.Range())
	return unspaced(module.Text(s.Fault.Expr.Range()))
}

// HolderOf returns the module whose code has a range, and the calls that lead to it.
// That is the site's own, unless the site's keys take an error from another.
func (s Site) HolderOf(at hcl.Range) (*config.Module, address.Address) {
	module, calls := s.Block.Module.Node.Module, s.Block.Module.Path()
	if module.Sources[at.Filename] != nil {
		return module, calls
	}
	address.Walk(s.Block.Module.Plan.Root, func(node *config.Node, path address.Address) {
		if module.Sources[at.Filename] == nil && node.Module.Sources[at.Filename] != nil {
			module, calls = node.Module, slices.Clone(path)
		}
	})
	return module, calls
}

func unspaced(code string) string { return strings.Join(strings.Fields(code), "") }
