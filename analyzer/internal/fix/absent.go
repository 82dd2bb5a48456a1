package fix

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/config"
	"tfsteady/analyzer/internal/eval"
	"tfsteady/analyzer/internal/refs"
	"tfsteady/analyzer/internal/value"
)

// need is what a site takes for granted.
type need struct {
	// target is the block that may be absent, or nil where it is in another module.
	target *config.Block
	// test is an expression that holds where the site can be evaluated, or "".
	test string
	// prepare are changes that the site needs in any case.
	prepare []Change
	// viaOne is the site written with one(), or "".
	viaOne string
}

func (d *draft) absentInstance() {
	e := d.result.Error
	n := need{}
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
	return len(hclsyntax.Variables(d.resolved(target.Count.Expr))) == 0 || isLater && d.isToggle(target)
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

// presenceTest returns the test that the faulty operation lacks, or "".
func (d *draft) presenceTest(target *config.Block) string {
	fault := d.result.Error.Fault
	if target != nil && !d.mayNameWhole(target) {
		return strings.Join(d.conditionsOf(target), " && ")
	}
	if target != nil && target.Enabled != nil {
		return target.Address + " != null"
	}
	if collection, key := d.failedIndex(); fault.Kind == eval.NoSuchKey && collection != "" {
		if _, err := strconv.Atoi(key); err == nil || key == "count.index" {
			return "length(" + collection + ") > " + key
		}
	}
	var lengths []string
	for _, ref := range refs.In(d.Module, d.expr()) {
		if length := "length(" + ref.Target.Address + ")"; ref.Target.Count != nil && !slices.Contains(lengths, length) {
			lengths = append(lengths, length)
		}
	}
	switch call := callOf(d.expr(), "element"); {
	case len(lengths) > 1 && fault.Kind == eval.BadCall:
		return strings.Join(lengths, " + ") + " > 0"
	case call != nil && len(lengths) == 0:
		return "length(" + d.text(call.Args[0]) + ") > 0"
	case target != nil:
		return "length(" + target.Address + ") > 0"
	}
	return ""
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

// offerPresence offers each way to keep a site from being evaluated without what it needs.
func (d *draft) offerPresence(n need) {
	guards := d.guards()
	if n.test != "" && len(guards) > 0 && !d.fallsBackToNull() {
		d.offerGuard(n, guards[0])
	}
	d.offerDynamicCondition(n)
	d.offerCondition(n)
	holder := d.holder()
	if !d.acceptsNull(holder, n.target) {
		if n.test != "" && len(guards) > 0 {
			d.offerGuard(n, guards[0])
		}
		d.offerCount(n)
		return
	}
	if n.viaOne != "" && holder.expr() == d.chain().expr() && d.root.Head.Engine.AtLeast(0, 15) {
		d.offer("Read "+n.target.Address+" with one(), which gives null where it has no instance.", 0, d.replace(holder.expr().Range(), n.viaOne))
	}
	if n.test != "" && len(guards) > 0 {
		d.offerGuard(n, guards[0])
	}
	if n.test != "" && !strings.HasPrefix(d.text(holder.expr()), "<<") {
		opening, closing := parentheses(holder)
		changes := d.wrap(holder.expr(), opening+n.test+" ? ", " : null"+closing)
		d.offer("Give null unless "+n.test+".", 0, append(changes, n.prepare...)...)
	}
}

func (d *draft) fallsBackToNull() bool {
	holder := d.holder()
	choice, ok := holder.parent().(*hclsyntax.ConditionalExpr)
	return ok && (isNull(choice.TrueResult) || isNull(choice.FalseResult))
}

// holder returns the least expression around the site whose value is only passed on, and so may be null.
func (d *draft) holder() site {
	at := d.chain()
	for ; at.parent() != nil; at = at.up() {
		switch parent := at.parent().(type) {
		case *hclsyntax.ObjectConsExpr:
			if _, isKey := at.expr().(*hclsyntax.ObjectConsKeyExpr); !isKey {
				return at
			}
		case *hclsyntax.TemplateWrapExpr:
			if at.up().parent() == nil {
				return at
			}
		case *hclsyntax.ConditionalExpr:
			if parent.Condition != at.expr() && !d.isDirective(parent) && !at.isInTemplate() {
				return at
			}
		}
	}
	return at
}

func (s site) isInTemplate() bool {
	return slices.ContainsFunc(s.path[:len(s.path)-1], func(e expr) bool {
		_, isTemplate := e.(*hclsyntax.TemplateExpr)
		return isTemplate
	})
}

// offerGuard lets the other branch stand in, unless the guard is there to keep that branch's value out.
func (d *draft) offerGuard(n need, guard *gate) {
	tested := refs.In(d.Module, guard.condition)
	if slices.ContainsFunc(refs.In(d.Module, guard.other), func(used refs.Ref) bool {
		return slices.ContainsFunc(tested, func(ref refs.Ref) bool { return d.Text(ref.Traversal.SourceRange()) == d.Text(used.Traversal.SourceRange()) })
	}) {
		return
	}
	d.offer("Add the missing condition, "+n.test+", to the guard.", 0, append(d.require(guard, n.test), n.prepare...)...)
}

// offerDynamicCondition leaves out the dynamic block that the site is in.
func (d *draft) offerDynamicCondition(n need) {
	entries := innermostDynamic(d.block.Body, d.path[0].Range())
	if entries == nil || n.target == nil || !d.isToggle(n.target) || len(d.guards()) > 0 {
		return
	}
	g := d.gateOf(entries)
	condition := cmp.Or(strings.Join(lacking(d.conditionsOf(n.target), append(d.given(), d.conditions(g)...)), " && "), n.test)
	if g != nil && condition != "" {
		d.offer("Add the missing condition, "+condition+", to the dynamic block.", 0, append(d.require(g, condition), n.prepare...)...)
	}
}

// innermostDynamic returns the for_each of the dynamic block whose content holds a range, or nil.
func innermostDynamic(body *config.Body, at hcl.Range) expr {
	for _, nested := range body.Blocks {
		if !nested.Range.Overlaps(at) {
			continue
		}
		if inner := innermostDynamic(nested.Body, at); inner != nil || nested.ForEach == nil || nested.ForEach.Range.Overlaps(at) {
			return inner
		}
		return nested.ForEach.Expr
	}
	return nil
}

// offerCondition gives the site's block the condition of the block that it reads.
func (d *draft) offerCondition(n need) {
	repetition := d.block.Repetition()
	if repetition == nil || n.target == nil || repetition.Expr == d.path[0] || len(d.guards()) > 0 {
		return
	}
	conditions := []string{strings.Join(lacking(d.conditionsOf(n.target), d.conditionsOf(d.block)), " && ")}
	if d.isToggle(d.block) && n.test == "length("+n.target.Address+") > 0" {
		conditions = append(conditions, n.test)
	}
	for _, condition := range conditions {
		if condition == "" {
			continue
		}
		var changes []Change
		switch g := d.gateOf(repetition.Expr); {
		case repetition == d.block.Enabled:
			changes = d.require(&gate{condition: repetition.Expr}, condition)
		case g != nil:
			changes = d.require(g, condition)
		case repetition == d.block.Count:
			changes = d.wrap(bare(repetition.Expr), condition+" ? ", " : 0")
		default:
			changes = d.filter(func(string) string { return condition })
		}
		d.offer("Create "+d.block.Address+" only where "+condition+".", Resizes, append(changes, n.prepare...)...)
	}
}

// filter keeps the entries of the block's for_each whose key passes a test.
func (d *draft) filter(test func(key string) string) []Change {
	entries := bare(d.block.ForEach.Expr)
	key, item := unusedName("key", d.text(entries), test("")), unusedName("value", d.text(entries), test(""))
	return d.wrap(entries, "{ for "+key+", "+item+" in ", " : "+key+" => "+item+" if "+test(key)+" }")
}

// offerCount gives a single resource that nothing reads the count of the block that it needs.
// Terraform moves it to [0] by itself.
func (d *draft) offerCount(n need) {
	block := d.block
	isNewAddress := block.Kind == config.Managed && !d.root.Applied
	if n.target == nil || !d.isToggle(n.target) || block.Repetition() != nil || block.Kind > config.Data || isNewAddress ||
		block.Range.Start.Line == block.Range.End.Line || len(d.usesOf(block)) > 0 {
		return
	}
	count := d.belowLine(block.Header, "  count = "+d.text(bare(n.target.Count.Expr))+"\n")
	d.offer("Give "+block.Address+" the count of "+n.target.Address+".", Resizes, append([]Change{count}, n.prepare...)...)
}
