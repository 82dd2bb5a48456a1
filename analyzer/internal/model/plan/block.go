package plan

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
)

// Block is a declaration in one instance of a module.
type Block struct {
	Module *Module
	Config *config.Block

	value     *value.Value
	expansion *Expansion
	origin    *value.Origin
	pending   memo[pending]
	carrying  memo[bool]
	// computing and expanding break reference cycles, which Terraform rejects anyway.
	computing, expanding bool
	// isConstant is set on a local, once it is evaluated, that is the same in every plan.
	isConstant bool
}

// memo is a result that is computed once, and is zero while it is being computed.
type memo[T any] struct {
	started bool
	result  T
}

func (m *memo[T]) get(whileComputing T, compute func() T) T {
	if !m.started {
		m.started, m.result = true, whileComputing
		m.result = compute()
	}
	return m.result
}

// Path returns the block's address, with the keys of the modules above it.
func (b *Block) Path() address.Address { return b.Module.Path().Child(b.Config.Address, address.Key{}) }

// IsResource reports whether the block is a managed, data or ephemeral resource.
func (b *Block) IsResource() bool { return b.Config.Kind.IsResource() }

// IsObservable reports whether the block's values leave its module, which those of a variable or a local do not.
func (b *Block) IsObservable() bool {
	return b.Config.Kind.HasInstances() || b.Config.Kind == config.Output || b.Config.Kind == config.Provider
}

// IsUnread reports whether the block calls a module that could not be had.
func (b *Block) IsUnread() bool {
	return b.Config.Kind == config.Call && b.Module.Node.Children[b.Config.Name] == nil
}

func (b *Block) cycle() *value.Value {
	return value.Leaf(cty.DynamicPseudoType, value.Doubtful, "cycle", b.Config.Address+" refers to itself", b.Config.Header)
}

// Value returns what a reference to the block gives.
func (b *Block) Value() *value.Value {
	if b.value != nil {
		return b.value
	}
	if b.computing {
		return b.cycle()
	}
	if b.Module.Plan.validating {
		if b.value = b.validationValue(); b.value != nil {
			return b.value
		}
	}
	b.computing = true
	switch b.Config.Kind {
	case config.Variable:
		b.value = b.variable()
	case config.Local, config.Output:
		b.value = b.named(b.single().Part(ValuePart).Value)
	default:
		b.value = b.collection()
	}
	b.computing = false
	return b.value
}

func (b *Block) single() *Instance { return b.Expansion().Instances[0] }

// named returns the value of a variable, local or output as its readers see it.
func (b *Block) named(v *value.Value) *value.Value {
	if b.Config.Sensitive {
		v = v.Marked(value.Sensitive)
	}
	if b.Config.IsEphemeral {
		v = v.Marked(value.Ephemeral)
	}
	if v.Kind == value.Unknown && v.Unknown.Why >= value.Doubtful {
		return v.Via("it passes through "+b.Config.Address, b.Config.Header)
	}
	return v
}

func (b *Block) variable() *value.Value {
	plan, input := b.Module.Plan, b.Config.Input
	declared := plan.Index.Variable(b.Config)
	var given *value.Value
	if call := b.Module.Call; call == nil {
		given = plan.Inputs.Variable(b.Config)
	} else if plan.IsLeftOpen != nil && plan.IsLeftOpen(call, b.Config) {
		name := call.Address() + "." + b.Config.Address
		given = value.Leaf(declared.Type.Type, value.Opaque, name, b.Config.Address+", which "+call.Block.Config.Address+" has yet to be edited for", b.Config.Header)
	} else if argument := call.Block.Config.Body.Attribute(b.Config.Name); argument != nil {
		passed := call.Part(argument.Name).Value.Unmarked(value.OwnKey)
		if given = declared.Type.Convert(passed); given == nil {
			given = eval.Rejected(argument.Range, "an argument that does not fit its type",
				"the value that "+call.Block.Config.Address+" passes as "+b.Config.Name+" does not fit that variable's type")
		}
	} else if declared.Default == nil {
		given = eval.Rejected(call.Block.Config.Header, "an argument that is missing",
			call.Block.Config.Address+" does not set its required variable "+b.Config.Name)
	}
	fallback := declared.Default
	switch {
	case given == nil && fallback == nil:
		given = declared.Unset
	case given == nil, given.Kind == value.Null && !input.Nullable && fallback != nil:
		given = fallback
	case given.IsOurs() && !input.Nullable && !given.Unknown.NotNull:
		given = given.Changed(given.Type(), func(info *value.UnknownInfo) {
			if info.NotNull, info.Open, info.Min = true, false, min(info.Min, 0); fallback != nil {
				info.Adjusted = info.Adjusted.Mix(declared.defaultDigest)
			}
		})
	}
	return b.named(given)
}

// collection returns the value of a resource or module call.
func (b *Block) collection() *value.Value {
	expansion, declared := b.Expansion(), b.Config
	if expansion.Open != nil {
		return b.openCollection(expansion.Open)
	}
	items := make([]*value.Value, len(expansion.Instances))
	keys := make([]string, len(items))
	for i, instance := range expansion.Instances {
		items[i], keys[i] = instance.Value(), instance.Key.Text
	}
	switch {
	case declared.Count != nil:
		return value.TupleOf(items).From(b.Origin())
	case declared.ForEach != nil:
		return value.SortedObject(keys, items).From(b.Origin()).Marked(expansion.Keys.Marks & value.Position)
	case len(items) == 0:
		return value.Nil.From(b.Origin())
	}
	return items[0].From(b.Origin())
}

func (b *Block) openCollection(keys *value.Value) *value.Value {
	if !keys.IsOurs() {
		return keys
	}
	info := value.Derive(keys, b.Config.Address, value.Span(b.Config.Header), keys)
	info.Counted = keys.Is(value.Opaque) || keys.Unknown.Counted
	if !b.Module.Plan.Applied {
		info.Why = value.Doubtful
	}
	if b.Config.Enabled == nil {
		info.NotNull, info.Shape = true, value.Tuple
		info.Min, info.Max = keys.Bounds()
		info.Min = max(info.Min, 0)
	}
	if sample := b.Expansion().Sample; sample != nil {
		info.Operands = []*value.Value{keys, sample.Value()}
		if b.Config.Kind != config.Call {
			info.Op = "instances"
		}
	}
	if b.Config.ForEach != nil {
		info.Shape = value.Object
	}
	all := value.UnknownOf(cty.DynamicPseudoType, info).From(b.Origin())
	return all.LaidOut(func() ([]value.Run, bool) { return b.Expansion().instanceRuns(all) })
}

// OpenInput returns an input that must be chosen to tell the keys of the block or of a call above it, or nil.
func (b *Block) OpenInput() value.FreeInput {
	for ; ; b = b.Module.Call.Block {
		if keys := b.Expansion().Open; keys != nil && keys.Unknown.FreeInput != nil {
			return keys.Unknown.FreeInput
		}
		if b.Module.Call == nil {
			return nil
		}
	}
}

// Origin returns the block as the source of values.
func (b *Block) Origin() *value.Origin {
	if b.origin == nil {
		b.origin = &value.Origin{Owner: b, Whole: true}
	}
	return b.origin
}

// Declares reports whether the block's instances are known to have an attribute.
func (b *Block) Declares(name string) bool {
	if b.Config.Kind == config.Call {
		child := b.Module.Node.Children[b.Config.Name]
		return child != nil && child.Module.ByAddress["output."+name] != nil
	}
	known := b.Schema()
	return known != nil && (known.Attributes[name] != nil || known.Blocks[name] != nil)
}

// Requires reports whether a provider refuses null for an argument.
func (b *Block) Requires(name string) bool {
	if !b.IsResource() || b.Schema() == nil || b.Config.Body.Attribute(name) == nil {
		return false
	}
	attribute := b.Schema().Attributes[name]
	return attribute != nil && !attribute.Optional && !attribute.Computed
}

// IsSensitive reports whether a provider hides what is at a path such as auth[0].password, or any part of it.
func (b *Block) IsSensitive(path string) bool {
	in := b.Schema()
	for name := range strings.SplitSeq(indexes.ReplaceAllString(path, ""), ".") {
		if in == nil || in.Blocks[name] == nil {
			return in != nil && in.Attributes[name] != nil && in.Attributes[name].Sensitive
		}
		in = in.Blocks[name].Block
	}
	return true // a whole block may hold anything
}

var modes = map[config.Kind]schema.Mode{config.Managed: schema.Managed, config.Data: schema.Data, config.Ephemeral: schema.Ephemeral}

// Schema returns a resource's schema, or nil where its provider is not known.
func (b *Block) Schema() *schema.Block {
	program := b.Module.Plan.Program
	known, found := program.schemas[b.Config]
	if !found {
		if program.Schemas.Serves(b.Config.Type, providerSource(b.Module.Node.Module, b.Config)) {
			known = program.Schemas.Lookup(modes[b.Config.Kind], b.Config.Type)
		}
		program.schemas[b.Config] = known
	}
	return known
}

// Evaluate returns the value of an expression in the block's module, and drops its errors.
func (b *Block) Evaluate(expr hclsyntax.Expression) *value.Value {
	evaluator := b.Module.Plan.evaluator(b.Module)
	return evaluator.Value(expr)
}
