package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A block is made of parts. Those of its Body go by the name of the argument
// or the type of the nested block, and the others by these names.
const (
	// KeysPart is count, for_each or enabled.
	KeysPart = "#keys"
	// ValuePart is a local's or an output's value, or a variable's default.
	ValuePart          = "#value"
	PreconditionsPart  = "#preconditions"
	PostconditionsPart = "#postconditions"

	DependsOnPart          = "#depends_on"
	ReplaceTriggeredByPart = "#replace_triggered_by"
	ProvisionersPart       = "#provisioners"
	// SourcePart is a call's source and version, and TargetPart an import's "to".
	SourcePart = "#source"
	TargetPart = "#to"
	// OtherPart is all that is left, such as provider, ignore_changes or a variable's type.
	OtherPart = "#other"
)

// UnevaluatedParts may refer to other blocks, and give the block no value.
var UnevaluatedParts = []string{DependsOnPart, ReplaceTriggeredByPart, ProvisionersPart, SourcePart, TargetPart}

// Names lists the names of a body's arguments and the types of its nested blocks.
func (b *Body) Names() []string {
	names := make([]string, 0, len(b.Attributes)+len(b.Blocks))
	for _, attribute := range b.Attributes {
		names = append(names, attribute.Name)
	}
	for _, nested := range b.Blocks {
		if !slices.Contains(names, nested.Type) {
			names = append(names, nested.Type)
		}
	}
	return names
}

// Dynamic returns the dynamic blocks, at any depth, in the nested blocks of one type, or with "" of all.
func (b *Body) Dynamic(name string) (found []*Nested) {
	for _, nested := range b.Blocks {
		if name != "" && nested.Type != name {
			continue
		}
		if nested.ForEach != nil {
			found = append(found, nested)
		}
		found = append(found, nested.Body.Dynamic("")...)
	}
	return found
}

// EvaluatedParts lists what a plan evaluates of the block, in that order.
func (b *Block) EvaluatedParts() []string {
	var parts []string
	if b.Repetition() != nil {
		parts = append(parts, KeysPart)
	}
	if len(b.Preconditions) > 0 {
		parts = append(parts, PreconditionsPart)
	}
	if b.Kind == Local || b.Kind == Output {
		parts = append(parts, ValuePart)
	}
	parts = append(parts, b.Body.Names()...)
	if len(b.Postconditions) > 0 {
		parts = append(parts, PostconditionsPart)
	}
	return parts
}

// PartExpressions visits the expressions in one part of the block.
func (b *Block) PartExpressions(part string, visit func(hclsyntax.Expression)) {
	switch part {
	case KeysPart:
		visitAttributes(visit, b.Repetition())
	case ValuePart, TargetPart:
		if (b.Kind == Import) == (part == TargetPart) {
			visitAttributes(visit, b.Value)
		}
	case SourcePart:
		visitAttributes(visit, b.Source, b.Version)
	case PreconditionsPart:
		visitConditions(visit, b.Preconditions)
	case PostconditionsPart:
		visitConditions(visit, b.Postconditions)
	case DependsOnPart:
		visitAll(visit, b.DependsOn)
	case ReplaceTriggeredByPart:
		visitAll(visit, b.ReplaceTriggeredBy)
	case ProvisionersPart:
		for _, body := range b.Provisioners {
			body.Expressions("", visit)
		}
	default:
		b.Body.Expressions(part, visit)
	}
}

// Expressions calls visit with each whole expression that the block evaluates.
func (b *Block) Expressions(visit func(hclsyntax.Expression)) {
	visitAttributes(visit, b.Count, b.ForEach, b.Enabled, b.Value)
	for _, part := range [...]string{"", ProvisionersPart, PreconditionsPart, PostconditionsPart} {
		b.PartExpressions(part, visit)
	}
}

// Expressions visits the expressions of one argument or type of nested block, or with "" of all.
func (b *Body) Expressions(name string, visit func(hclsyntax.Expression)) {
	for _, attribute := range b.Attributes {
		if name == "" || attribute.Name == name {
			visit(attribute.Expr)
		}
	}
	for _, nested := range b.Blocks {
		if name == "" || nested.Type == name {
			visitAttributes(visit, nested.ForEach)
			nested.Body.Expressions("", visit)
		}
	}
}

func visitAttributes(visit func(hclsyntax.Expression), attributes ...*Attribute) {
	for _, attribute := range attributes {
		if attribute != nil {
			visit(attribute.Expr)
		}
	}
}

func visitConditions(visit func(hclsyntax.Expression), conditions []*Condition) {
	for _, condition := range conditions {
		if visit(condition.Test); condition.Message != nil {
			visit(condition.Message)
		}
	}
}

func visitAll(visit func(hclsyntax.Expression), exprs []hclsyntax.Expression) {
	for _, expr := range exprs {
		visit(expr)
	}
}

// PartRange returns where a part is written. That is all of the block for one that it lacks, or has more than once.
func (b *Block) PartRange(part string) hcl.Range {
	attribute := b.Body.Attribute(part)
	switch part {
	case KeysPart:
		attribute = b.Repetition()
	case ValuePart:
		attribute = b.Value
	}
	if attribute != nil {
		return attribute.Range
	}
	nested := slices.DeleteFunc(slices.Clone(b.Body.Blocks), func(nested *Nested) bool { return nested.Type != part })
	if len(nested) == 1 {
		return nested[0].Range
	}
	return b.Range
}
