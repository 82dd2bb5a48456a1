package plan

import (
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// The parts of a block that a plan evaluates, beside those of its body.
const (
	KeysPart           = config.KeysPart
	ValuePart          = config.ValuePart
	PreconditionsPart  = config.PreconditionsPart
	PostconditionsPart = config.PostconditionsPart
)

// Result is one evaluated part of one instance.
type Result struct {
	Value  *value.Value
	Faults []eval.Fault
	Risks  []eval.Risk
	Picks  []eval.Pick
	Reads  []string

	part string
}

// Part evaluates one part. Its value is null where the block lacks it.
func (i *Instance) Part(name string) *Result {
	for _, result := range i.parts {
		if result.part == name && result.Value == nil {
			return &Result{Value: i.Block.cycle()}
		} else if result.part == name {
			return result
		}
	}
	result := &Result{part: name}
	i.parts = append(i.parts, result)
	if name == ValuePart && i.Block.Config.Kind == config.Local {
		i.evaluateLocal(result)
	} else {
		i.evaluate(result)
	}
	return result
}

func (i *Instance) evaluate(result *Result) {
	name, e := result.part, i.Block.Module.Plan.borrowEvaluator(i)
	defer i.Block.Module.Plan.giveBack(e)
	e.Walks = i.openForEaches()
	switch declared := i.Block.Config; {
	case name == ValuePart && declared.Value != nil:
		e.MakesKeys = declared.Kind == config.Local && i.Block.Parts()[0].FeedsKeys
		result.Value = e.Value(declared.Value.Expr)
	case name == config.ReplaceTriggeredByPart:
		result.Value = value.Nil
		i.findTriggers(e)
	case name == PreconditionsPart:
		result.Value = conditions(e, declared.Preconditions, true)
	case name == PostconditionsPart:
		result.Value = conditions(e, declared.Postconditions, declared.Kind != config.Check)
	default:
		if result.Value = argument(e, declared.Body, name); result.Value.Origin != nil && i.Block.Requires(name) {
			e.Require(result.Value, declared.Body.Attribute(name).Expr)
		}
	}
	result.Faults, result.Risks, result.Picks, result.Reads = e.Faults, e.Risks, e.Picks, e.Reads
}

// Arguments returns an object of all the instance's arguments that are not null.
func (i *Instance) Arguments() *value.Value {
	arguments := map[string]*value.Value{}
	for _, name := range i.Block.Config.Body.Names() {
		if v := i.Part(name).Value; v.Kind != value.Null {
			arguments[name] = v
		}
	}
	return value.ObjectOf(arguments)
}

// conditions returns false if one does not hold, else one that we cannot decide, else true.
func conditions(e *eval.Evaluator, all []*config.Condition, binding bool) *value.Value {
	verdict := value.BoolOf(true)
	for _, condition := range all {
		holds := value.Convert(e.Value(condition.Test), cty.Bool)
		if condition.Message != nil {
			e.Value(condition.Message)
		}
		switch {
		case holds == nil, holds.Is(value.Failed):
			verdict = value.BoolOf(false)
		case holds.Kind != value.Unknown && !holds.True:
			if verdict = value.BoolOf(false); binding {
				e.Fail(eval.Fault{Kind: eval.Refused, Expr: condition.Test})
			}
		case holds.IsOurs() && (verdict.True || verdict.IsOurs() && verdict.Unknown.FreeInput == nil):
			verdict = holds
		}
	}
	return verdict
}

func argument(e *eval.Evaluator, body *config.Body, name string) *value.Value {
	if attribute := body.Attribute(name); attribute != nil {
		return e.Value(attribute.Expr)
	}
	var blocks, open []*value.Value
	for _, nested := range body.Blocks {
		switch {
		case nested.Type != name:
		case nested.ForEach == nil:
			blocks = append(blocks, object(e, nested.Body))
		default:
			items, unknown := dynamic(e, nested)
			if blocks = append(blocks, items...); unknown != nil {
				open = append(open, unknown)
			}
		}
	}
	if info, unknown := value.Blame("blocks", nil, open...); unknown {
		info.Operands = append(info.Operands, blocks...)
		info.Cover(blocks...)
		return value.UnknownOf(cty.DynamicPseudoType, info)
	}
	if len(blocks) == 0 {
		return value.Nil
	}
	return value.TupleOf(blocks)
}

func object(e *eval.Evaluator, body *config.Body) *value.Value {
	attributes := map[string]*value.Value{}
	for _, name := range body.Names() {
		if v := argument(e, body, name); v.Kind != value.Null {
			attributes[name] = v
		}
	}
	return value.ObjectOf(attributes)
}

// dynamic returns the blocks that a dynamic block makes. Where its for_each is
// unknown it returns that too, and at most one block that stands for all.
func dynamic(e *eval.Evaluator, nested *config.Nested) (blocks []*value.Value, unknown *value.Value) {
	expr := nested.ForEach.Expr
	content := func(key, item *value.Value) {
		e.Bind(nested.Iterator, value.SortedObject([]string{"key", "value"}, []*value.Value{key, item}))
		blocks = append(blocks, object(e, nested.Body))
		e.Unbind()
	}
	collection := e.DynamicKeys(expr)
	if collection.Kind != value.Unknown {
		for i, item := range collection.Items {
			content(collection.KeyAt(i), item)
		}
		return blocks, nil
	}
	if collection.IsOurs() {
		e.Walk(collection, expr, content)
	}
	return blocks, collection
}

// Reads returns the files that the block reads, and the folders that it lists.
func (b *Block) Reads() []string {
	var names []string
	for _, part := range b.Parts() {
		if part.ReadsFiles && part.Name == KeysPart {
			names = append(names, b.Expansion().reads...)
		} else if part.ReadsFiles {
			for _, instance := range b.Expansion().Evaluated() {
				result := instance.Part(part.Name)
				if names = append(names, result.Reads...); b.Config.LocalFile() != nil && result.Value.Kind == value.String {
					names = append(names, path.Join(b.Module.Plan.Context.WorkDir, result.Value.Text))
				}
			}
		}
	}
	return names
}

// Faults returns the errors that Terraform reports, or might, in one part of
// the block, over all its instances.
func (b *Block) Faults(part string) []eval.Fault {
	var faults []eval.Fault
	if part == KeysPart {
		faults = slices.Clone(b.Expansion().Faults)
	} else {
		for _, instance := range b.Expansion().Evaluated() {
			faults = append(faults, instance.faults(part)...)
		}
		if len(faults) == 0 && b.Expansion().Sample != nil && b.readsOwnKey(part) {
			for _, instance := range b.Expansion().sureInstances() {
				faults = append(faults, instance.faults(part)...)
			}
		}
	}
	for call := b.Module.Call; call != nil && len(faults) > 0; call = call.Block.Module.Call {
		if guard := call.guard(); guard != nil {
			faults = eval.Guarded(guard, faults)
		}
	}
	return faults
}

// FaultsIfAny returns the errors that Terraform reports in one part wherever the
// collection from outside the repository, which gives the block its keys, has an item.
func (b *Block) FaultsIfAny(part string) []eval.Fault {
	if part == KeysPart || b.Expansion().instanceIfAny().instance == nil {
		return nil
	}
	supposed, instance := b.Expansion().instanceIfAny(), b.Expansion().Sample
	if b.readsOwnKey(part) {
		instance = supposed.instance
	}
	faults := slices.DeleteFunc(instance.admittedFaults(part), func(fault eval.Fault) bool { return !fault.Sure() })
	for i := range faults {
		faults[i].IfAny = supposed.over
	}
	return faults
}

func (b *Block) readsOwnKey(name string) bool {
	return slices.ContainsFunc(b.Parts(), func(part Part) bool { return part.Name == name && (part.UsesEach || part.UsesCount) })
}

func (i *Instance) faults(part string) []eval.Fault {
	faults := i.admittedFaults(part)
	if guard := i.guard(); guard != nil && len(faults) > 0 {
		return eval.Guarded(guard, faults)
	}
	return faults
}

// admittedFaults returns those that the instance has if it is there, unless a precondition stops Terraform first.
func (i *Instance) admittedFaults(part string) []eval.Fault {
	faults := slices.Clone(i.Part(part).Faults)
	if len(faults) == 0 {
		return nil
	}
	if part != PreconditionsPart && len(i.Block.Config.Preconditions) > 0 {
		switch allowed := i.Part(PreconditionsPart).Value; {
		case allowed.Kind == value.Unknown:
			faults = eval.Guarded(allowed, faults)
		case !allowed.True:
			return nil
		}
	}
	return faults
}
