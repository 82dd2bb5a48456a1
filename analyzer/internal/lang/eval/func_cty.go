package eval

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

// afterApply are the functions whose result no plan knows.
var afterApply = []string{"timestamp", "uuid", "bcrypt"}

// needsWhole are the functions whose result is unknown when any part of an argument is.
var needsWhole = []string{"format", "join", "jsonencode", "yamlencode", "sum", "transpose", "matchkeys"}

// buildsText are the functions that put their arguments together, and do not look for one in another.
var buildsText = []string{"format", "formatlist", "join"}

// emptyWithout are the functions whose result is empty where a block has no instances.
var emptyWithout = []string{"sort", "formatlist", "chunklist", "setunion"}

// worthKeeping are the functions that are slow on large text.
var worthKeeping = []string{"jsondecode", "yamldecode", "csvdecode", "file", "fileset", "fileexists", "regexall", "filesha256", "filemd5"}

type callKey struct{ name, first, second string }

func (c invocation) viaCty() *value.Value {
	if slices.Contains(afterApply, c.name) {
		leaf := value.Leaf(cty.String, value.AfterApply, c.name, c.name+"() is unknown in every plan", c.expr.Range())
		return leaf.Changed(cty.String, func(info *value.UnknownInfo) { info.NotNull = true })
	}
	var marks value.Marks
	for _, arg := range c.args {
		marks |= arg.DeepMarks()&value.Secret | arg.Marks&carried
	}
	if chunks := c.chunks(); chunks != nil {
		return chunks
	}
	if c.name == "index" {
		marks |= value.Position
	}
	if syntax.IsFileFunction(c.name) && len(c.args) > 0 && c.args[0].Kind == value.String {
		c.Reads = append(c.Reads, path.Join(c.WorkDir, c.args[0].Text))
	}
	key, keep := c.key()
	if c.isEmptiedByBlock() {
		return c.compute().Marked(marks).From(c.origin())
	} else if !keep {
		return c.compute().Marked(marks)
	}
	results := &c.Memo.decoded
	if syntax.IsFileFunction(c.name) {
		results = &c.read
	}
	if result, found := results.Load(key); found {
		return result.(*value.Value).Marked(marks)
	}
	result := c.compute()
	if result.IsKnown() {
		results.Store(key, result)
	}
	return result.Marked(marks)
}

// isEmptiedByBlock reports whether the result is as short as it is for want of instances. A text that is made from some is not.
func (c invocation) isEmptiedByBlock() bool {
	if c.name == "join" || c.name == "split" {
		return len(c.args) == 2 && len(c.args[1].Items) == 0 && c.args[1].Text == ""
	}
	return slices.Contains(emptyWithout, c.name)
}

func (c invocation) key() (callKey, bool) {
	if len(c.args) == 0 || len(c.args) > 2 || !slices.Contains(worthKeeping, c.name) {
		return callKey{}, false
	}
	first, second := c.args[0], c.args[len(c.args)-1]
	return callKey{c.name, first.Text, second.Text}, first.Kind == value.String && second.Kind == value.String
}

func (c invocation) compute() *value.Value {
	fn, found := funcs.Lookup(c.name, c.Engine)
	if !found {
		fn, found = funcs.FileFunction(c.name, c.Files, c.WorkDir)
	}
	if !found && strings.HasPrefix(c.name, "provider::") {
		return c.providerFunction()
	} else if !found {
		return c.unknownFunction()
	}
	args, failed := c.arguments(fn)
	if failed != nil {
		return failed
	}
	if slices.ContainsFunc(args, isLargeFile) {
		return c.unseen(value.Opaque, c.name+"() of a file that is too large to work on")
	}
	if at := c.indexOfText(args); at >= 0 {
		return value.IntOf(at)
	}
	if refuted := c.refutedStart(args); refuted != nil {
		return refuted
	}
	c.reserveConversion(args)
	if decoded := c.decodeJSON(args); decoded != nil {
		return decoded
	}
	result, err := c.apply(c.name, fn, args)
	if errors.Is(err, funcs.ErrTooLarge) {
		c.stop(err)
	}
	if err != nil {
		return c.ctyFailure(err)
	}
	if result.IsWhollyKnown() {
		known := value.Constant(result)
		if _, kept := c.key(); !kept && !syntax.IsFileFunction(c.name) { // else the first root to ask would pay for all
			c.Budget.Spend(len(known.Items))
			c.reserveText(int(known.Size().Bytes), c.expr)
		}
		return known
	}
	return c.partial(result)
}

// indexOfText spares index, which loops call for each item, a copy of its list. It returns -1 where cty must decide.
func (c invocation) indexOfText(args []*value.Value) int {
	if c.name != "index" || len(args) != 2 || args[0].Kind != value.List && args[0].Kind != value.Tuple || !args[0].IsKnown() || args[1].Kind != value.String {
		return -1
	}
	return slices.IndexFunc(args[0].Items, func(item *value.Value) bool { return item.Kind == value.String && item.Text == args[1].Text })
}

var literalStart = regexp.MustCompile(`^\^[\w-]+$`)

// refutedStart returns the result of a test for a start that an unknown text surely does not have, or nil.
func (c invocation) refutedStart(args []*value.Value) *value.Value {
	switch {
	case len(args) != 2:
	case c.name == "startswith" && args[0].NeverStartsWith(args[1].Text):
		return value.BoolOf(false)
	case c.name == "regex" && args[1].Kind == value.Unknown && literalStart.MatchString(args[0].Text) && args[1].NeverStartsWith(args[0].Text[1:]):
		return c.invalid(c.expr, "regex() is given a text that its pattern does not match")
	}
	return nil
}

func (c invocation) ctyFailure(err error) *value.Value {
	for _, arg := range c.args {
		if arg.HasFailed() {
			return arg.Worst()
		}
		if null := slices.IndexFunc(arg.Items, isAbsence); null >= 0 {
			return c.fail(arg.Items[null])
		}
		if isAbsence(arg) || arg.Kind != value.Unknown && c.atStake(arg) == arg && arg.Origin != nil {
			return c.fail(arg)
		}
	}
	if slices.ContainsFunc(c.args, (*value.Value).HasInstances) {
		return c.unseen(value.Doubtful, c.name+" of whole resources")
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c.absentFile()
	case slices.ContainsFunc(c.args, func(arg *value.Value) bool { return arg.DeepMarks()&value.Secret != 0 }):
		return c.invalid(c.expr, c.name+"() fails on a sensitive value")
	case strings.HasSuffix(c.name, "decode") && len(c.args) == 1 && c.args[0].Kind == value.String:
		return c.undecodable(err)
	}
	return c.invalid(c.expr, c.name+"() fails: "+err.Error())
}

// isLargeFile reports whether a text is longer than any that an expression may build.
func isLargeFile(v *value.Value) bool { return len(v.Text) > funcs.MostBytes }

func isAbsence(v *value.Value) bool { return v.Kind == value.Null && v.Origin != nil }

// unseen returns a result that we do not work out.
func (c invocation) unseen(why value.Why, note string) *value.Value {
	info := value.Unbounded(why)
	info.Op, info.Operands, info.Note, info.At = c.name, c.args, note, c.expr
	result := value.UnknownOf(cty.DynamicPseudoType, info)
	c.addDoubt(result)
	return result
}

func (c invocation) arguments(fn function.Function) ([]*value.Value, *value.Value) {
	params, rest := fn.Params(), fn.VarParam()
	args := make([]*value.Value, len(c.args))
	for i, arg := range c.args {
		param := rest
		if i < len(params) {
			param = &params[i]
		}
		if param == nil {
			return nil, c.invalid(c.expr, c.name+"() is given too many arguments")
		}
		if arg.Kind == value.Null && !param.AllowNull {
			return nil, c.fail(arg)
		}
		c.riskOfNull(arg, c.expr)
		if arg = value.Convert(arg, param.Type); arg == nil {
			return nil, c.wrongType()
		}
		args[i] = arg
	}
	return args, nil
}

// partial labels the unknown parts of a result from cty.
func (c invocation) partial(result cty.Value) *value.Value {
	cause := value.WorstOf(c.args...)
	if cause == nil {
		unseen := c.unseen(value.Opaque, c.name+"(), which depends on the machine or the moment")
		return value.FromCty(result, *unseen.Unknown)
	}
	info := c.infoFrom(cause)
	readsFile := syntax.IsFileFunction(c.name)
	if readsFile && info.FreeInput != nil {
		info.FreeInput = info.FreeInput.InFileName()
	}
	if slices.ContainsFunc(c.args, (*value.Value).HasOurs) {
		info.Vague = true
		direct := slices.ContainsFunc(c.args, func(arg *value.Value) bool { return arg.Is(value.AfterApply) })
		direct = direct && result.Type().IsPrimitiveType() && result.Type() != cty.Bool
		if !direct && !slices.Contains(needsWhole, c.name) {
			info.Weaken()
		}
		for _, arg := range c.args {
			if arg.IsOurs() {
				c.risk(c.expr, c.emptied(), arg)
				if sample, found := samples[c.name]; found && arg == c.args[0] {
					suggest(arg, value.StringOf(sample))
				}
			} else if arg.Kind == value.String && !readsFile && !slices.Contains(buildsText, c.name) {
				c.suggestText(cause, arg)
			}
		}
	} else if cause.Unknown.Vague && result.Type() == cty.Bool {
		info.Weaken()
	}
	if !result.IsKnown() && !result.Type().IsPrimitiveType() {
		info.Note = c.name + "() of an unknown value has unknown keys and length"
	}
	if low, high := c.args[0].Bounds(); c.name == "sort" && low == high && !result.IsKnown() {
		info.Weaken() // Terraform keeps a length that only the type gives
	}
	out := value.FromCty(result, info)
	if c.name == "sort" && cause.Is(value.AfterApply) && !c.refines(cause) {
		return value.UnknownOf(result.Type(), info)
	}
	return out
}

// samples are texts that the functions which parse their first argument accept, and one that lower changes.
var samples = map[string]string{
	"cidrhost": "10.0.0.0/16", "cidrnetmask": "10.0.0.0/16", "cidrsubnet": "10.0.0.0/16", "cidrsubnets": "10.0.0.0/16",
	"jsondecode": "{}", "base64decode": "e30=", "timeadd": "2030-01-01T00:00:00Z", "parseint": "1", "lower": "Example",
}
