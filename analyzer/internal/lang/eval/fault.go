package eval

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
)

// FaultKind is what went wrong.
type FaultKind uint8

// The kinds of fault.
const (
	// Invalid is any error that has nothing to do with instances.
	Invalid FaultKind = iota
	NoSuchKey
	NoSuchAttribute
	NullUse
	BadCall
	// WrongForm is a function for maps that is given a count block, or the like.
	WrongForm
	DuplicateKey
	// UnknownKeys and InvalidKeys are about the value of count, for_each or enabled.
	UnknownKeys
	InvalidKeys
	// Refused is a validation or precondition that does not hold.
	Refused
	// UnlikeBranches is a conditional whose branches have no type in common.
	UnlikeBranches
	// BrokenKeys is a count or for_each that has no value, as its Subject comes from another error.
	BrokenKeys
	// NoInstance is a whole block that must have an instance, and has none.
	NoInstance
)

// Fault is an error that Terraform reports, or might.
type Fault struct {
	Kind FaultKind
	Expr hclsyntax.Expression
	// Origin is the block whose instances are at stake, if any.
	Origin *value.Origin
	// Subject is the value that was used, and Key the key or name asked of it. Either may be nil.
	Subject, Key *value.Value
	// Detail is the function's name for BadCall, and else says what is wrong.
	Detail string
	// FreeInput is set on a fault that only might happen: the input to choose next.
	FreeInput value.FreeInput
	// If, where it is set, must be so for the fault to happen.
	If *value.Premise
	// IfAny, where it is set, is a collection from outside the repository that must have an item for the fault to happen.
	IfAny *value.Value

	// OfKeys is set on a null or UnlikeBranches that a count or for_each needs. Of the latter, Subject and Key are the branches.
	OfKeys bool
	// ofItem is set on such a null where it comes from the item of a loop.
	ofItem bool
	// Undeclared is set where Expr names nothing.
	Undeclared bool
	// Document is the place in a file that cannot be decoded.
	Document hcl.Range
}

// Error returns the fault's Detail, so that the values that come from it can carry it.
func (f *Fault) Error() string { return f.Detail }

// CauseOf returns the fault that a Failed value comes from, or nil.
func CauseOf(failed *value.Value) *Fault {
	fault, _ := errors.AsType[*Fault](failed.Unknown.Err)
	return fault
}

// Risk is an expression that could fail for a reason that has nothing to do
// with instances, and the input to choose next in order to tell.
type Risk struct {
	Expr      hclsyntax.Expression
	FreeInput value.FreeInput
}

// Sure reports whether the fault happens, and not only might.
func (f *Fault) Sure() bool { return f.FreeInput == nil }

// Matters reports whether the fault is about count, for_each or instances.
func (f *Fault) Matters() bool {
	return f.Origin != nil || f.OfKeys || f.Kind == DuplicateKey || f.Kind == UnknownKeys || f.Kind == InvalidKeys
}

// Fail records a fault and returns the value of what failed.
func (e *Evaluator) Fail(fault Fault) *value.Value {
	if e.MakesKeys && fault.UsesNull() {
		fault.OfKeys, fault.ofItem = true, e.readsItem(fault.Expr)
	}
	e.Faults = append(e.Faults, fault)
	note := "an error"
	if fault.Kind == UnknownKeys {
		note = "keys that are known only after apply"
	}
	failed := FailedAt(fault.Expr.Range(), note)
	failed.Unknown.Err = &fault
	return failed
}

// Rejected returns the value of an input that Terraform refuses. The note names it, and the detail says what is wrong.
func Rejected(at hcl.Range, note, detail string) *value.Value {
	failed := FailedAt(at, note)
	failed.Unknown.Err = &Fault{Expr: &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: at}, Detail: detail}
	return failed
}

// FailedAt returns the value of an expression that is an error.
func FailedAt(at hcl.Range, note string) *value.Value {
	return value.Leaf(cty.DynamicPseudoType, value.Failed, "error", note, at)
}

func (e *Evaluator) invalid(expr hclsyntax.Expression, detail string) *value.Value {
	return e.Fail(Fault{Expr: expr, Detail: detail})
}

// nullUse takes Terraform's heading for the error, or "" where that depends on the context.
func (e *Evaluator) nullUse(null *value.Value, expr hclsyntax.Expression, summary string) *value.Value {
	return e.Fail(Fault{Kind: NullUse, Expr: expr, Origin: null.Origin, Subject: null, Detail: summary})
}

// risk records that an operation on subject could fail, depending on an unknown value.
func (e *Evaluator) risk(expr hclsyntax.Expression, subject, unknown *value.Value) {
	if !unknown.IsOurs() {
		return
	}
	e.addDoubt(unknown)
	switch freeInput := unknown.Unknown.FreeInput; {
	case freeInput == nil:
	case subject.Origin != nil:
		e.Faults = append(e.Faults, Fault{Expr: expr, Origin: subject.Origin, FreeInput: freeInput})
	case e.attempts+e.asides == 0:
		e.Risks = append(e.Risks, Risk{Expr: expr, FreeInput: freeInput})
	}
}

// Require records a fault where a value is null, or might be.
func (e *Evaluator) Require(v *value.Value, expr hclsyntax.Expression) {
	if e.riskOfNull(v, expr); v.Kind == value.Null {
		e.nullUse(v, expr, "")
	}
}

// RequireItems records a fault where a block has no instances, or might have none.
func (e *Evaluator) RequireItems(block *value.Value, expr hclsyntax.Expression) {
	switch least, _ := block.Bounds(); {
	case least > 0:
	case block.Kind == value.Unknown:
		e.risk(expr, block, block)
	default:
		e.Fail(Fault{Kind: NoInstance, Expr: expr, Origin: block.Origin, Subject: block})
	}
}

func (e *Evaluator) riskOfNull(v *value.Value, expr hclsyntax.Expression) {
	if v.Kind == value.Unknown && !v.Unknown.NotNull {
		e.risk(expr, v, v)
		e.riskOfNullInKeys(v, expr)
	}
}

func (e *Evaluator) addDoubt(unknown *value.Value) {
	if e.doubt == nil || e.doubt.Unknown.FreeInput == nil {
		e.doubt = unknown
	}
}

// Under turns the faults from index start on into ones that happen only if an
// unknown guard holds, or has items.
func (e *Evaluator) Under(guard *value.Value, start int) {
	e.assume(guard, true, start)
	e.behind(guard, start)
}

// behind is Under for a guard that may let the code be evaluated either way.
func (e *Evaluator) behind(guard *value.Value, start int) {
	if len(e.Faults) == start {
		return
	}
	if guard.IsOurs() {
		e.addDoubt(guard)
	}
	e.Faults = e.Faults[:start+len(guarded(guard, e.Faults[start:]))]
}

// Guarded returns, in place, what is left of faults behind an unknown guard.
// Those that no choice of inputs can show are dropped.
func Guarded(guard *value.Value, faults []Fault) []Fault {
	return guarded(guard, assuming(guard, true, faults))
}

func guarded(guard *value.Value, faults []Fault) []Fault {
	if !guard.IsOurs() || guard.Unknown.FreeInput == nil {
		return faults[:0]
	}
	faults = slices.DeleteFunc(faults, func(f Fault) bool { return !f.Matters() })
	for i := range faults {
		if faults[i].FreeInput == nil {
			faults[i].FreeInput = guard.Unknown.FreeInput
		}
	}
	return faults
}

// aside evaluates an expression whose errors and picks do not count. It also
// returns the error, if there is one, that leaves Terraform no type for the expression.
func (e *Evaluator) aside(expr hclsyntax.Expression) (v *value.Value, typeless *Fault) {
	faults, picks, doubt := len(e.Faults), len(e.Picks), e.doubt
	e.asides++
	v = e.Value(expr)
	e.asides--
	_, isCall := expr.(*hclsyntax.FunctionCallExpr)
	at := slices.IndexFunc(e.Faults[faults:], func(f Fault) bool { return f.Sure() && f.Kind != Invalid })
	if at >= 0 && (isCall || v.Is(value.Failed) && v.Type() == cty.DynamicPseudoType) {
		typeless = new(e.Faults[faults+at])
	}
	e.Faults, e.Picks, e.doubt = e.Faults[:faults], e.Picks[:picks], doubt
	return v, typeless
}

// primitive converts an operand that must not be null.
func (e *Evaluator) primitive(v *value.Value, ty cty.Type, expr hclsyntax.Expression) *value.Value {
	if v.Kind == value.Null {
		return e.nullUse(v, expr, "")
	}
	e.riskOfNull(v, expr)
	converted := value.Convert(v, ty)
	if converted == nil {
		return e.invalid(expr, "a "+ty.FriendlyName()+" is required, and the "+v.Shape().String()+" there cannot be made one")
	}
	if v.IsOurs() && converted != v && (ty != cty.String || !v.Shape().IsPrimitive()) {
		e.addDoubt(v)
	}
	return converted
}
