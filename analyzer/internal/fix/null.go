package fix

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/model/schema"
)

// depth is where a null stands in the value that carries it.
type depth uint8

const (
	atTop depth = iota
	inObject
	inList
)

// nullConsumers are the functions whose result holds no null that they were given.
var nullConsumers = []string{"can", "coalesce", "compact", "contains", "jsonencode", "keys", "length", "yamlencode"}

// nullFlow follows a null to the arguments that it would end up in. A provider
// may refuse it there, which no analysis of the code would show. What the
// language itself refuses is left to that analysis.
type nullFlow struct {
	plan *plan.Plan
	// origin has the conditions under which the value is not null.
	origin     *config.Module
	conditions []string
	seen       map[*config.Block]bool
}

func (f *nullFlow) isAccepted(at site, d depth) bool {
	if at.Module == f.origin && len(f.conditions) > 0 && len(lacking(f.conditions, at.given())) == 0 {
		return true
	}
	for ; at.parent() != nil; at = at.up() {
		switch parent := at.parent().(type) {
		case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.TemplateExpr:
			return true
		case *hclsyntax.ConditionalExpr:
			if parent.Condition == at.expr() {
				return true
			}
		case *hclsyntax.ObjectConsExpr:
			d = max(d, inObject)
		case *hclsyntax.TupleConsExpr, *hclsyntax.ForExpr:
			d = inList
		case *hclsyntax.FunctionCallExpr:
			if slices.Contains(nullConsumers, parent.Name) {
				return true
			} else if parent.Name != "try" && parent.Name != "merge" {
				d = inList
			}
		}
	}
	return f.isAcceptedBy(at, d)
}

func (f *nullFlow) isAcceptedBy(whole site, d depth) bool {
	block := whole.block
	isValue := block.Value != nil && block.Value.Expr == whole.expr()
	switch {
	case block.Kind == config.Local:
		return f.isAcceptedByUsers(whole.source, block, d)
	case block.Kind == config.Output && isValue:
		return f.isAcceptedByCallers(whole.Module, block, d)
	case block.Kind == config.Call:
		return f.isAcceptedByModule(whole, d)
	case block.Kind > config.Ephemeral:
		return false
	}
	module := &plan.Module{Plan: f.plan, Node: f.nodeOf(whole.Module)}
	attribute := attributeFor(whole.expr(), block.Body, module.Block(block).Schema())
	switch {
	case attribute == nil:
		return false
	case attribute.Type == cty.DynamicPseudoType:
		return d != atTop || attribute.Optional
	case d == atTop:
		return attribute.Optional && !joinsThings.MatchString(block.Type) && !mayBeOneOfSeveral(block, whole.expr())
	}
	return d == inObject && attribute.Type.IsMapType()
}

// A schema calls an argument optional also where one of several must be given.
// That is the rule in a resource that joins two things, and for where a thing is placed.
var (
	joinsThings = regexp.MustCompile(`_(association|attachment|binding|gateway|mapping|member|permission|propagation|route|rule|subscription|target)$`)
	placesThing = regexp.MustCompile(`(subnet|vpc|gateway|table|zone|template|cluster)_(id|name|arn|identifier)$|^(ami|bucket|cidr_block)$`)
)

func mayBeOneOfSeveral(block *config.Block, e expr) bool {
	return block.Kind != config.Managed ||
		slices.ContainsFunc(block.Body.Attributes, func(a *config.Attribute) bool { return a.Expr == e && placesThing.MatchString(a.Name) })
}

func (f *nullFlow) isAcceptedByUsers(module source, block *config.Block, d depth) bool {
	if f.seen[block] {
		return true
	}
	f.seen[block] = true
	return !slices.ContainsFunc(module.usesOf(block), func(use site) bool { return !f.isAccepted(use, d) })
}

func (f *nullFlow) isAcceptedByCallers(module *config.Module, output *config.Block, d depth) bool {
	if f.seen[output] {
		return true
	}
	f.seen[output] = true
	for _, node := range f.plan.Root.Nodes() {
		caller := source{node.Module}
		for _, call := range caller.Calls() {
			if child := node.Children[call.Name]; child == nil || child.Module != module {
				continue
			}
			for _, use := range caller.usesOf(call) {
				taken := caller.refOf(use.expr()).Output()
				if taken == output.Name && !f.isAccepted(use, d) || taken == "" && !f.isAccepted(use, inList) {
					return false
				}
			}
		}
	}
	return true
}

func (f *nullFlow) isAcceptedByModule(whole site, d depth) bool {
	child := f.nodeOf(whole.Module).Children[whole.block.Name]
	at := slices.IndexFunc(whole.block.Body.Attributes, func(a *config.Attribute) bool { return a.Expr == whole.expr() })
	if child == nil || at < 0 {
		return false
	}
	variable := child.Module.ByAddress["var."+whole.block.Body.Attributes[at].Name]
	if variable == nil || len(variable.Preconditions) > 0 || !variable.Input.Nullable && variable.Input.Default == cty.NilVal {
		return false
	}
	return f.isAcceptedByUsers(source{child.Module}, variable, d)
}

func (f *nullFlow) nodeOf(module *config.Module) *config.Node {
	nodes := f.plan.Root.Nodes()
	return nodes[slices.IndexFunc(nodes, func(node *config.Node) bool { return node.Module == module })]
}

// attributeFor returns the schema of the argument whose value is e, or nil.
func attributeFor(e expr, body *config.Body, known *schema.Block) *schema.Attribute {
	if known == nil {
		return nil
	}
	for _, attribute := range body.Attributes {
		if attribute.Expr == e {
			return known.Attributes[attribute.Name]
		}
	}
	for _, nested := range body.Blocks {
		if inner := known.Blocks[nested.Type]; inner != nil {
			if found := attributeFor(e, nested.Body, inner.Block); found != nil {
				return found
			}
		}
	}
	return nil
}
