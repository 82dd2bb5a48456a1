package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// Misuse is a reference that Terraform rejects before it evaluates anything:
// one with no key to a resource that needs one, or the reverse.
type Misuse struct {
	// Path leads to Node, whose block User holds the reference.
	Path address.Address
	Node *config.Node
	User *config.Block
	Ref  refs.Ref
}

// allMisuses returns those in head, brought by the change or not.
func (p *Pass) allMisuses() []Misuse {
	if p.misuses == nil {
		p.misuses = new(misusesIn(p.Head.Node))
	}
	return *p.misuses
}

func misusesIn(root *config.Node) []Misuse {
	var misuses []Misuse
	seen := map[*config.Module]bool{}
	address.Walk(root, func(node *config.Node, path address.Address) {
		if seen[node.Module] {
			return
		}
		seen[node.Module] = true
		for _, use := range refs.Of(node.Module).Misused {
			misuses = append(misuses, Misuse{Path: path, Node: node, User: use.From, Ref: use.Ref})
		}
	})
	return misuses
}

// isMisuse reports whether an error of evaluation is one that is reported as a Misuse.
func (p *Pass) isMisuse(e *rootplan.Error) bool {
	reference, ok := e.Fault.Expr.(*hclsyntax.ScopeTraversalExpr)
	return ok && slices.ContainsFunc(p.allMisuses(), func(m Misuse) bool { return m.at() == reference.Traversal.SourceRange() })
}

func (m Misuse) at() hcl.Range { return m.Ref.Traversal.SourceRange() }

func (m Misuse) code() string { return codeOr(m.Node.Module, m.at(), "this reference") }

func (m Misuse) identity() string {
	return blockIdentity(m.Node.Module, m.User) + " " + codeIdentity(m.Node.Module, m.at())
}

// misuseResults returns a result for each misuse that the change brings and explain accounts for.
func (p *Pass) misuseResults(explain func(Misuse) *explanation) []*Result {
	var results []*Result
	var inBase []Misuse
	if p.Base != nil && len(p.allMisuses()) > 0 {
		inBase = misusesIn(p.Base.Node)
	}
	for _, misuse := range p.allMisuses() {
		account := explain(misuse)
		if account == nil || slices.ContainsFunc(inBase, func(old Misuse) bool { return old.identity() == misuse.identity() }) {
			continue
		}
		level := finding.Failure
		if misuse.Node.Unpinned {
			level = finding.Warning
		}
		result := p.newResult(level, misuse.Path, misuse.at(), account.after("Every plan fails at "+misuse.User.Address))
		result.Misuse, result.Identity, result.Remedy = &misuse, misuse.identity(), account.remedy
		result.Address = misuse.Path.Child(misuse.User.Address, address.Key{}).Static()
		if target := misuse.Ref.Target; target.HasKeys() {
			p.addCause(result, misuse.Path, target.Repetition().Range, target.Address+" has "+keyword(target))
		} else {
			p.addCause(result, misuse.Path, target.Header, target.Address+" has no count or for_each")
		}
		results = append(results, result)
	}
	return results
}
