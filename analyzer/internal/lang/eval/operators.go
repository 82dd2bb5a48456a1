package eval

import (
	"math"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

func (e *Evaluator) unary(expr *hclsyntax.UnaryOpExpr) *value.Value {
	v := e.primitive(e.Value(expr.Val), expr.Op.Type, expr.Val)
	if expr.Op == hclsyntax.OpNegate {
		return e.arithmetic(hclsyntax.OpSubtract, "-", value.IntOf(0), v, expr)
	}
	if v.Kind == value.Bool {
		return value.BoolOf(!v.True).Marked(v.Marks & value.Secret)
	}
	info := value.Derive(v, "!", expr, v)
	info.NotNull = true
	return itemOf(v, value.UnknownOf(cty.Bool, info))
}

var symbols = map[*hclsyntax.Operation]string{
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*",
	hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%",
	hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=",
}

func (e *Evaluator) binary(expr *hclsyntax.BinaryOpExpr) *value.Value {
	switch expr.Op {
	case hclsyntax.OpLogicalAnd:
		return e.logic(expr, "&&", false)
	case hclsyntax.OpLogicalOr:
		return e.logic(expr, "||", true)
	case hclsyntax.OpEqual:
		return e.equality(expr, "==", true)
	case hclsyntax.OpNotEqual:
		return e.equality(expr, "!=", false)
	}
	left := e.primitive(e.Value(expr.LHS), cty.Number, expr.LHS)
	right := e.primitive(e.Value(expr.RHS), cty.Number, expr.RHS)
	if expr.Op.Type == cty.Bool {
		return e.comparison(expr, left, right).Marked((left.Marks | right.Marks) & value.Secret)
	}
	return e.arithmetic(expr.Op, symbols[expr.Op], left, right, expr)
}

func (e *Evaluator) equality(expr *hclsyntax.BinaryOpExpr, op string, wanted bool) *value.Value {
	a, b := e.Value(expr.LHS), e.Value(expr.RHS)
	marks := (a.DeepMarks() | b.DeepMarks()) & value.Secret
	if equal := e.equal(a, b); equal != value.Maybe {
		return value.BoolOf((equal == value.Yes) == wanted).Marked(marks)
	}
	info := comparisonInfo(op, expr, a, b)
	return value.UnknownOf(cty.Bool, info).Marked(marks)
}

func (e *Evaluator) equal(a, b *value.Value) value.Truth {
	if b.Kind == value.Unknown {
		a, b = b, a
	}
	suggest(a, b)
	switch {
	case a.HasFailed() || b.HasFailed():
		return value.Maybe
	case a.Kind == value.Unknown && a.Unknown.Open && b.Kind == value.Null:
		// Code that tests an input for null makes null one of its values.
		return value.Maybe
	}
	equal := value.Equal(a, b, true)
	if equal != value.Maybe && a.Is(value.AfterApply) && !e.refines(a) {
		return value.Equal(a, b, false)
	}
	return equal
}

// comparisonInfo explains a comparison that is not decided.
func comparisonInfo(op string, expr hclsyntax.Expression, a, b *value.Value) value.UnknownInfo {
	cause := value.WorstOf(a, b)
	if cause == nil {
		cause = value.Leaf(cty.Bool, value.Opaque, "types", "a comparison that depends on exact types", expr.Range())
	}
	info := value.Derive(cause, op, expr, a, b)
	info.NotNull, info.Vague, info.FreeInput = true, false, value.FirstFreeInput(a, b)
	info.Note = "it is compared here"
	sureOfNull := a.Kind == value.Null || b.Kind == value.Null
	bare := func(v *value.Value) bool {
		return v.Is(value.AfterApply) && v.Unknown.Prefix == "" && !v.Unknown.NotNull && !v.Unknown.Vague
	}
	switch {
	case cause.Is(value.Failed), bare(a), bare(b):
	case a.HasOurs() || b.HasOurs(), cause.Unknown.Vague && (!sureOfNull || !cause.Unknown.NotNull):
		info.Weaken()
	}
	return info
}

func (e *Evaluator) comparison(expr *hclsyntax.BinaryOpExpr, left, right *value.Value) *value.Value {
	if left.Kind != right.Kind {
		suggest(left, right.Marked(value.Loose))
		suggest(right, left.Marked(value.Loose))
	}
	small, large := left, right
	if expr.Op == hclsyntax.OpGreaterThan || expr.Op == hclsyntax.OpGreaterThanOrEqual {
		small, large = right, left
	}
	strict := expr.Op == hclsyntax.OpGreaterThan || expr.Op == hclsyntax.OpLessThan
	lowSmall, highSmall := small.Bounds()
	lowLarge, highLarge := large.Bounds()
	// Terraform decides by bounds only where they do not touch.
	exact := !left.Is(value.AfterApply) && !right.Is(value.AfterApply)
	holds := highSmall < lowLarge || exact && !strict && highSmall == lowLarge
	fails := lowSmall > highLarge || exact && strict && lowSmall == highLarge
	if (holds || fails) && !left.HasFailed() && !right.HasFailed() && e.refines(left) && e.refines(right) {
		return value.BoolOf(holds)
	}
	return value.UnknownOf(cty.Bool, comparisonInfo(symbols[expr.Op], expr, left, right))
}

// exactUpTo keeps sums and products of whole numbers within an int64.
const exactUpTo = math.MaxInt32

func (e *Evaluator) arithmetic(op *hclsyntax.Operation, symbol string, a, b *value.Value, expr hclsyntax.Expression) *value.Value {
	marks := (a.Marks | b.Marks) & carried
	if info, open := value.Blame(symbol, expr, a, b); open {
		info.NotNull, info.Vague = true, false
		if info.Why <= value.Doubtful {
			info.Min, info.Max = arithmeticBounds(op, a, b)
		}
		return value.UnknownOf(cty.Number, info).Marked(marks)
	}
	if a.IsWhole() && b.IsWhole() && max(a.Int, -a.Int, b.Int, -b.Int) < exactUpTo {
		switch op {
		case hclsyntax.OpAdd:
			return value.IntOf(a.Int + b.Int).Marked(marks)
		case hclsyntax.OpSubtract:
			return value.IntOf(a.Int - b.Int).Marked(marks)
		case hclsyntax.OpMultiply:
			return value.IntOf(a.Int * b.Int).Marked(marks)
		}
	}
	result, err := op.Impl.Call([]cty.Value{precise(a), precise(b)})
	if err != nil {
		return e.invalid(expr, err.Error())
	}
	return value.Constant(result).Marked(marks)
}

// precise returns a number with the precision that Terraform parses one with.
func precise(number *value.Value) cty.Value {
	if number.IsWhole() {
		return cty.MustParseNumberVal(number.AsText())
	}
	return number.Cty()
}

func arithmeticBounds(op *hclsyntax.Operation, a, b *value.Value) (low, high float64) {
	lowA, highA := a.Bounds()
	lowB, highB := b.Bounds()
	switch {
	case op == hclsyntax.OpAdd:
		return lowA + lowB, highA + highB
	case op == hclsyntax.OpSubtract:
		return lowA - highB, highA - lowB
	case lowA < 0 || lowB < 0, op == hclsyntax.OpDivide: // a quotient, which may be a fraction, must not pass for a safe count
		return math.Inf(-1), math.Inf(1)
	case op == hclsyntax.OpMultiply:
		return lowA * lowB, math.Inf(1)
	}
	return 0, math.Inf(1)
}
