package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/model/config"
)

// conditional is a count or for_each of the form "condition ? size : nothing".
type conditional struct {
	condition, size expr
	// other is the branch that is not taken. Only a site's guards have it.
	other expr
	// negated is set where the branches are the other way round.
	negated bool
}

// conditionalOf returns nil for an expression of another form.
func (s source) conditionalOf(e expr) *conditional {
	choice, ok := bare(e).(*hclsyntax.ConditionalExpr)
	switch {
	case !ok:
		return nil
	case s.isNothing(choice.FalseResult):
		return &conditional{condition: choice.Condition, size: choice.TrueResult}
	case s.isNothing(choice.TrueResult):
		return &conditional{condition: choice.Condition, size: choice.FalseResult, negated: true}
	}
	return nil
}

func (s source) isNothing(e expr) bool {
	return slices.Contains([]string{"0", `"0"`, "{}", "[]", "toset([])", "tomap({})"}, s.spelling(e))
}

func (s source) isOne(e expr) bool { return strings.Trim(s.spelling(e), `"`) == "1" }

// isToggle reports whether a block's count is at most one, whatever the inputs are.
func (s source) isToggle(block *config.Block) bool {
	return block.Count != nil && s.isAtMostOne(block.Count.Expr, mostAliases)
}

// isSwitch reports whether a block has one instance or none, by a condition that its author wrote.
func (s source) isSwitch(block *config.Block) bool { return block.Enabled != nil || s.isToggle(block) }

func (s source) isAtMostOne(e expr, depth int) bool {
	e = s.resolved(e)
	if choice, ok := e.(*hclsyntax.ConditionalExpr); ok && depth > 0 {
		return s.isAtMostOne(choice.TrueResult, depth-1) && s.isAtMostOne(choice.FalseResult, depth-1)
	}
	return s.isOne(e) || s.isNothing(e)
}

// conditionsOf returns what must all hold for a block to have instances, as far as its code says.
func (s source) conditionsOf(block *config.Block) []string {
	repetition := block.Repetition()
	switch {
	case repetition == nil || isJSON(repetition.Range):
		return nil
	case repetition == block.Enabled:
		return s.conjuncts(repetition.Expr)
	}
	return s.conditions(s.conditionalOf(s.resolved(repetition.Expr)))
}

func (s source) conditions(g *conditional) []string {
	switch {
	case g == nil:
		return nil
	case g.negated:
		return []string{s.negation(g.condition)}
	}
	return s.conjuncts(g.condition)
}

func (s source) conjuncts(e expr) []string {
	if both, ok := bare(e).(*hclsyntax.BinaryOpExpr); ok && both.Op == hclsyntax.OpLogicalAnd {
		return append(s.conjuncts(both.LHS), s.conjuncts(both.RHS)...)
	}
	return []string{s.operand(e)}
}

func (s source) negation(e expr) string {
	switch inner := bare(e).(type) {
	case *hclsyntax.UnaryOpExpr:
		return s.operand(inner.Val)
	case *hclsyntax.BinaryOpExpr:
		if opposite, ok := map[*hclsyntax.Operation]string{hclsyntax.OpEqual: " != ", hclsyntax.OpNotEqual: " == "}[inner.Op]; ok {
			return s.text(inner.LHS) + opposite + s.text(inner.RHS)
		}
		return "!(" + s.text(inner) + ")"
	}
	return "!" + s.operand(e)
}

func opposite(condition string) string {
	if length, found := strings.CutSuffix(condition, " > 0"); found && !strings.Contains(length, " ") {
		return length + " == 0"
	}
	parsed, problems := hclsyntax.ParseExpression([]byte(condition), "", hcl.InitialPos)
	if problems.HasErrors() {
		return "!(" + condition + ")"
	}
	return source{&config.Module{Content: &config.Content{Sources: map[string][]byte{"": []byte(condition)}}}}.negation(parsed)
}

// lacking returns the conditions that are wanted and not had.
func lacking(wanted, had []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(condition string) bool { return slices.Contains(had, condition) })
}

// require makes a conditional give instances only where another condition holds too.
func (s source) require(g *conditional, condition string) []Change {
	inner := g.condition
	_, isChoice := inner.(*hclsyntax.ConditionalExpr)
	either, isBinary := inner.(*hclsyntax.BinaryOpExpr)
	switch {
	case g.negated:
		return s.wrap(inner, "", " || "+opposite(condition))
	case isChoice, isBinary && either.Op == hclsyntax.OpLogicalOr:
		return s.wrap(inner, "(", ") && "+condition)
	}
	return s.wrap(inner, "", " && "+condition)
}

// guards returns the conditionals that a site is in a branch of, innermost first.
func (s site) guards() []*conditional {
	var found []*conditional
	for at := s; at.parent() != nil; at = at.up() {
		if choice, ok := at.parent().(*hclsyntax.ConditionalExpr); ok && choice.Condition != at.expr() {
			guard := &conditional{condition: choice.Condition, size: at.expr(), other: choice.FalseResult}
			if guard.negated = choice.FalseResult == at.expr(); guard.negated {
				guard.other = choice.TrueResult
			}
			found = append(found, guard)
		}
	}
	return found
}

// given returns the conditions that surely hold where a site is evaluated.
func (s site) given() []string {
	var all []string
	if repetition := s.block.Repetition(); repetition != nil && repetition.Expr != s.path[0] {
		all = s.conditionsOf(s.block)
	}
	for _, guard := range s.guards() {
		all = append(all, s.conditions(guard)...)
	}
	return all
}
