package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

// invocation is one function call with its arguments evaluated.
type invocation struct {
	*Evaluator
	expr *hclsyntax.FunctionCallExpr
	name string
	args []*value.Value
}

func (e *Evaluator) call(expr *hclsyntax.FunctionCallExpr) *value.Value {
	name := syntax.FunctionName(expr.Name)
	switch {
	case name == "try" && !expr.ExpandFinal:
		return e.try(expr)
	case name == "can" && !expr.ExpandFinal:
		return e.can(expr)
	}
	c := invocation{Evaluator: e, expr: expr, name: name}
	if name == "convert" && len(expr.Args) == 2 {
		return c.convertTo()
	}
	c.args = e.values(expr.Args)
	if expr.ExpandFinal {
		if result := c.expandFinal(); result != nil {
			return result
		}
	}
	for _, arg := range c.args {
		if arg.Is(value.Failed) {
			return arg
		}
		e.Budget.Spend(len(arg.Items))
	}
	return c.hooked()
}

func (c invocation) builtin() *value.Value {
	if builtin, found := structural[c.name]; found {
		return c.laidOut(builtin.invoke(c))
	}
	return c.laidOut(c.viaCty())
}

func (c invocation) isBuiltin(name string) bool {
	_, isStructural := structural[name]
	_, isPlain := funcs.Lookup(name, c.Engine)
	_, readsFiles := funcs.FileFunction(name, nil, "")
	return isStructural || isPlain || readsFiles
}

// unknownFunction takes a name for that of a later release, unless it is a known one in
// another case, with underscores or with two letters swapped. No release adds such a name.
func (c invocation) unknownFunction() *value.Value {
	const longestName = 32
	plain := strings.ToLower(strings.ReplaceAll(c.name, "_", ""))
	spellings := []string{plain}
	for i := 1; i < len(plain) && len(plain) <= longestName; i++ {
		spellings = append(spellings, plain[:i-1]+plain[i:i+1]+plain[i-1:i]+plain[i+1:])
	}
	if at := slices.IndexFunc(spellings, c.isBuiltin); at >= 0 {
		return c.invalid(c.expr, "there is no function "+c.name+"(), but there is "+spellings[at]+"()")
	}
	return c.unseen(value.Doubtful, "the function "+c.name+", which tfsteady does not evaluate")
}

// expandFinal spreads the last argument. It returns the call's result where it cannot.
func (c *invocation) expandFinal() *value.Value {
	last := len(c.args) - 1
	spread := c.args[last]
	switch {
	case spread.Kind == value.Null:
		return c.nullUse(spread, c.expr, "Invalid expanding argument value")
	case spread.Kind == value.Unknown && c.name == "merge":
		merged := shaped(c.info(), value.Object, c.args...).Marked(spread.Marks & value.Secret)
		if last > 0 {
			return merged
		}
		return merged.LaidOut(func() ([]value.Run, bool) { return nested(spread, (*value.Value).Runs) })
	case spread.Kind == value.Unknown:
		c.risk(c.expr, c.atStake(spread), spread)
		info := c.info()
		info.Op += "..."
		return c.unknown(cty.DynamicPseudoType, info).Marked(spread.Marks & value.Secret)
	case !spread.Kind.IsSequence():
		return c.invalid(c.expr, "only a list can be expanded")
	}
	if builtin, found := structural[c.name]; found && builtin.least > 0 && last+len(spread.Items) == 0 {
		return c.fail(spread)
	}
	c.args = c.args[:last]
	for _, item := range spread.Items {
		c.args = append(c.args, itemOf(spread, item))
	}
	return nil
}

// info explains a result that is unknown because an argument is.
func (c invocation) info() value.UnknownInfo {
	info, _ := value.Blame(c.name, c.expr, c.args...)
	info.Vague = false
	return info
}

// infoFrom explains a result that is unknown because of a value within the arguments.
func (c invocation) infoFrom(cause *value.Value) value.UnknownInfo {
	info := value.Derive(cause, c.name, c.expr, c.args...)
	if info.Vague = false; info.FreeInput == nil {
		info.FreeInput = value.FirstFreeInput(c.args...)
	}
	return info
}

// unknown returns an unknown result that may hold parts of the arguments.
func (c invocation) unknown(ty cty.Type, info value.UnknownInfo) *value.Value {
	info.Cover(c.args...)
	return value.UnknownOf(ty, info)
}

func (c invocation) origin() *value.Origin {
	for _, arg := range c.args {
		if arg.Origin != nil && arg.Kind != value.Instance {
			return arg.Origin.Derived()
		}
	}
	return nil
}

// fail is for an error that the size of subject, or its being null, causes.
func (c invocation) fail(subject *value.Value) *value.Value {
	return c.Fail(Fault{Kind: BadCall, Expr: c.expr, Origin: subject.Origin, Subject: subject, Detail: c.name})
}

func (c invocation) wrongType() *value.Value {
	for i, arg := range c.args {
		if !arg.Origin.IsWhole() {
			continue
		}
		isList, isMap := arg.Shape().IsSequence(), arg.Shape().IsMapping() || arg.Kind == value.Instance
		if i == 0 && slices.Contains(needsForm, c.name) || isMap && slices.Contains(takesLists, c.name) || isList && c.name == "merge" {
			return c.Fail(Fault{Kind: WrongForm, Expr: c.expr, Origin: arg.Origin, Subject: arg, Detail: c.name})
		}
	}
	fault := Fault{Expr: c.expr, Detail: "an argument of " + c.name + "() has the wrong type"}
	if len(c.args) == 1 {
		fault.Subject = c.args[0]
	}
	return c.Fail(fault)
}

// atStake returns an argument if the call fails where a block leaves it empty, and else null.
func (c invocation) atStake(arg *value.Value) *value.Value {
	if least, _ := arg.Bounds(); least == 0 && arg.Origin != nil && arg.Shape().IsSequence() && slices.Contains(needsItems, c.name) {
		return arg
	}
	return value.Nil
}

// emptied returns the first argument that is atStake, or null.
func (c invocation) emptied() *value.Value {
	for _, arg := range c.args {
		if c.atStake(arg) == arg {
			return arg
		}
	}
	return value.Nil
}

// needsItems are the functions that fail on a list which is empty, or shorter than another.
var needsItems = []string{"zipmap", "formatlist", "matchkeys", "index", "sum", "max", "min", "coalesce", "coalescelist"}

// takesLists are the functions that take no map or object.
var takesLists = []string{"concat", "reverse", "compact", "distinct", "setproduct", "toset", "tolist", "join", "sort"}

// needsForm are the functions that refuse a block's value only for its count or for_each.
var needsForm = []string{"keys", "values", "lookup", "element", "one", "coalescelist", "slice"}
