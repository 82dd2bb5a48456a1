package fix

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// need is what a site takes for granted.
type need struct {
	// target is the block that may be absent, or nil where it is in another module.
	target *config.Block
	// isSwitchedOff is set where a condition in the code leaves the instance out. Otherwise an
	// entry is missing from some list or map, and nothing that is built may silently do without it.
	isSwitchedOff bool
	// test is an expression that holds where the site can be evaluated, or "".
	test string
	// prepare are changes that the site needs in any case.
	prepare []Change
	// viaOne is the site written with one(), or "".
	viaOne string
}

func (d *draft) absentInstance() {
	e := d.result.Error
	n := need{isSwitchedOff: source{e.Source().Module.Node.Module}.isSwitch(e.Source().Config)}
	if e.Source().Module == e.Block.Module {
		n.target = e.Source().Config
	}
	d.offerLazyOperator()
	if e.Fault.Detail == "one" || d.isNeverThere(n.target) {
		return
	}
	n.test, n.viaOne = d.presenceTest(n.target), d.viaOne(n.target)
	d.offerPresence(n)
}

// isNeverThere reports whether no input gives the instance that is asked for, so that null would hide a mistake.
func (d *draft) isNeverThere(target *config.Block) bool {
	if target == nil || target.Count == nil {
		return false
	}
	key := d.result.Error.Fault.Key
	isLater := key != nil && key.Marks&value.OwnKey == 0 && key.AsText() != "0"
	count := d.resolved(target.Count.Expr)
	isFixed := len(hclsyntax.Variables(count)) == 0 && !d.isNothing(count)
	return isFixed || isLater && d.isToggle(target)
}

// offerLazyOperator spells && and || as conditionals, for versions that evaluate both sides.
func (d *draft) offerLazyOperator() {
	version := d.root.Head.Engine
	if d.result.Error.UpTo == nil && (version.AtLeast(1, 12) || version.OpenTofu && version.AtLeast(1, 10)) {
		return
	}
	for at := d.site; at.parent() != nil; at = at.up() {
		operation, ok := at.parent().(*hclsyntax.BinaryOpExpr)
		if !ok || operation.RHS != at.expr() || operation.Op != hclsyntax.OpLogicalAnd && operation.Op != hclsyntax.OpLogicalOr {
			continue
		}
		between := hcl.Range{Filename: operation.SrcRange.Filename, Start: operation.LHS.Range().End, End: operation.RHS.Range().Start}
		middle, end := " ? ", " : false"
		if operation.Op == hclsyntax.OpLogicalOr {
			middle, end = " ? true : ", ""
		}
		opening, closing := parentheses(at.up())
		changes := append(d.wrap(operation, opening, end+closing), d.replace(between, middle))
		d.offer("Use a conditional, which evaluates only the side that it needs.", 0, changes...)
		return
	}
}

// parentheses returns those that a conditional needs in order to stand at a site.
func parentheses(at site) (opening, closing string) {
	switch at.parent().(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.ConditionalExpr:
		return "(", ")"
	}
	if subjectOf(at.parent()) == at.expr() {
		return "(", ")"
	}
	return "", ""
}

// presenceTest returns a test that is false just where the faulty operation fails, or "".
func (d *draft) presenceTest(target *config.Block) string {
	isDirect := d.needs(target)
	switch {
	case target != nil && !d.mayNameWhole(target):
		if isDirect && d.isToggle(target) {
			return strings.Join(d.conditionsOf(target), " && ")
		}
		return ""
	case isDirect && target.Enabled != nil:
		return target.Address + " != null"
	}
	fault := d.result.Error.Fault
	if collection, key := d.failedIndex(); fault.Kind == eval.NoSuchKey && collection != "" {
		if _, err := strconv.Atoi(key); err == nil || key == "count.index" {
			return "length(" + collection + ") > " + key
		}
	}
	if call := callOf(d.expr(), "element"); call != nil {
		if parts := callOf(call.Args[0], "concat"); parts != nil {
			return d.anyHasItems(parts.Args)
		}
		return d.anyHasItems(call.Args[:1])
	}
	switch call := callOf(d.expr(), "coalescelist"); {
	case call != nil:
		return d.anyHasItems(call.Args)
	case isDirect:
		return "length(" + target.Address + ") > 0"
	case fault.Kind == eval.NullUse && d.declared(d.expr()) != nil:
		return d.text(d.expr()) + " != null"
	}
	return ""
}

func (d *draft) anyHasItems(lists []expr) string {
	var lengths []string
	for _, list := range lists {
		if block := d.countedBlock(list); block != nil && d.mayNameWhole(block) {
			lengths = append(lengths, "length("+block.Address+")")
		} else if !d.isNothing(list) {
			lengths = append(lengths, "length("+d.text(list)+")")
		}
	}
	return strings.Join(lengths, " + ") + " > 0"
}

// needs reports whether the faulty operation surely fails where a block has no instance, as nothing else can stand in.
func (d *draft) needs(target *config.Block) bool {
	isOnly := func(e expr) bool {
		call := callOf(d.resolved(e), "one")
		return call != nil && d.countedBlock(call.Args[0]) == target
	}
	e := d.expr()
	if p, isPick := pickOf(e); isPick {
		return target != nil && (d.countedBlock(p.from) == target || d.declared(p.from) == target)
	}
	if call, isCall := e.(*hclsyntax.FunctionCallExpr); isCall && callOf(e, "one") == nil {
		return target != nil && callOf(e, "coalesce", "try") == nil && slices.ContainsFunc(call.Args, isOnly)
	}
	if subject := subjectOf(e); subject != nil {
		return target != nil && (isOnly(subject) || d.countedBlock(subject) == target)
	}
	return target != nil && (d.refOf(e).Target == target || isOnly(e))
}

// failedIndex returns the text of the collection and of the key that it lacks, or "".
func (d *draft) failedIndex() (collection, key string) {
	var steps hcl.Traversal
	switch e := d.expr().(type) {
	case *hclsyntax.IndexExpr:
		return d.text(e.Collection), d.text(bare(e.Key))
	case *hclsyntax.ScopeTraversalExpr:
		steps = e.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		steps = e.Traversal
	}
	wanted, whole := d.result.Error.Fault.Key, d.expr().Range()
	for _, step := range steps {
		if index, ok := step.(hcl.TraverseIndex); ok && wanted != nil && value.Constant(index.Key).AsText() == wanted.AsText() {
			whole.End = index.SrcRange.Start
			return d.Text(whole), strings.Trim(d.Text(index.SrcRange), "[]. ")
		}
	}
	return "", ""
}

// viaOne returns x[0].id, element(x[*].id, 0) or one(x).id as one(x[*].id), or "".
func (d *draft) viaOne(target *config.Block) string {
	if target == nil || !d.isToggle(target) || !d.mayNameWhole(target) {
		return ""
	}
	whole := d.chain().expr().Range()
	if ref := d.refOf(d.expr()); ref.Target == target && len(ref.Rest) > 0 {
		return oneOf(target, d.between(ref.Rest[0].SourceRange(), whole))
	}
	if subject := subjectOf(d.expr()); subject != nil {
		if call := callOf(subject, "one"); call != nil && d.declared(call.Args[0]) == target {
			return oneOf(target, d.between(subject.Range(), whole))
		}
	}
	if call := callOf(d.chain().expr(), "element"); call != nil {
		if splat, ok := bare(call.Args[0]).(*hclsyntax.SplatExpr); ok && d.declared(splat.Source) == target {
			return "one(" + d.text(splat) + ")"
		}
	}
	return ""
}

func oneOf(target *config.Block, rest string) string {
	if rest == "" {
		return "one(" + target.Address + ")"
	}
	return "one(" + target.Address + "[*]" + rest + ")"
}
