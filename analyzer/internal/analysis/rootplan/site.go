package rootplan

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/analysis/edits"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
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

// sitesIn returns the first of each fault that matters in a plan, among the parts in reach that wanted accepts.
func sitesIn(p *plan.Plan, reach *edits.Reach, samples bool, wanted func(*plan.Block, plan.Piece) bool) []Site {
	var sites []Site
	seen := map[siteKey]int{}
	walkReach(p, reach, samples, func(block *plan.Block, reached *edits.Reach) {
		for _, piece := range block.Pieces() {
			if !reached.Has(block.Config, piece.Part) || !wanted(block, piece) || !block.IsTelling(piece) || !block.IsEvaluated() {
				continue
			}
			for _, fault := range block.Faults(piece.Part) {
				if !fault.Matters() {
					continue
				}
				site := Site{Block: block, Part: piece.Part, Fault: fault}
				if at, found := seen[site.key()]; !found {
					seen[site.key()] = len(sites)
					sites = append(sites, site)
				} else if sites[at].Block != block && isHidden(sites[at]) {
					sites[at] = site
				}
			}
		}
	})
	return sites
}

// isHidden reports whether Terraform stops before a sure fault, at an error that we report or a refused input.
func isHidden(site Site) bool { return site.Fault.Sure() && StopsBefore(site.Vertex()) }

// StopsBefore reports whether Terraform never gets to a step, as one that it waits for fails.
func StopsBefore(step plan.Vertex) bool {
	for before := range step.Before() {
		if block := before.Block; block.Config.PreventDestroy != nil && len(block.Module.Plan.Protected()[block.Path().Static()]) > 0 {
			return true
		}
		for _, piece := range before.Pieces() {
			hides := func(fault eval.Fault) bool { return fault.Sure() && (fault.Matters() || fault.Kind == eval.Refused) }
			if slices.ContainsFunc(before.Block.Faults(piece.Part), hides) {
				return true
			}
		}
	}
	return false
}

// in returns the site as another plan of head has it. Failing that, it returns an input that could bring it about.
func (s Site) in(p *plan.Plan) (*Site, value.Hole) {
	var next value.Hole
	for _, block := range p.Top.Find(s.Block.Path()) {
		for _, fault := range block.Faults(s.Part) {
			switch {
			case fault.Expr != s.Fault.Expr || !fault.Matters():
			case fault.Sure():
				return &Site{Block: block, Part: s.Part, Fault: fault}, nil
			case next == nil:
				next = fault.Hole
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
func (s Site) Text() string { return unspaced(s.Block.Module.Node.Module.Text(s.Fault.Expr.Range())) }

func unspaced(code string) string { return strings.Join(strings.Fields(code), "") }
