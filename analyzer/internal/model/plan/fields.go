package plan

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
)

// Declares implements value.Fields.
func (i *Instance) Declares(name string) bool { return i.Block.Declares(name) }

// Lacks implements value.Fields. Another release of a provider may have what the schema does not.
func (i *Instance) Lacks(name string) bool {
	if !i.Declares("id") || i.Declares(name) {
		return false
	}
	_, otherRelease := i.Block.behaviour()
	return !otherRelease
}

// Names implements value.Fields.
func (i *Instance) Names() (names []string, complete bool) {
	if i.Block.Config.Kind != config.Call {
		names = append(i.Block.Config.Body.Names(), "id")
		if plan := i.Block.Module.Plan; i.Block.Config.Kind == config.Managed && !plan.validating && i.Prior() != nil {
			for _, diff := range i.Change().Diffs { // an update leaves the id known
				names = append(names, diff.unsettles...)
			}
		}
		return names, false
	}
	if i.Called() == nil {
		return []string{"outputs"}, false
	}
	for _, declared := range i.called.Node.Module.Blocks {
		if declared.Kind == config.Output {
			names = append(names, declared.Name)
		}
	}
	return names, true
}

// Field implements value.Fields.
func (i *Instance) Field(name string) *value.Value {
	if called := i.Called(); called != nil {
		if output := called.Node.Module.ByAddress["output."+name]; output != nil {
			return called.Block(output).Value()
		}
		return nil
	}
	if i.Block.Module.Plan.validating {
		return notYet(cty.DynamicPseudoType)
	}
	if i.change.started && !i.isDecided {
		return i.resourceField(name)
	}
	field := i.fields[name]
	if field == nil {
		if field = i.resourceField(name); i.fields == nil {
			i.fields = map[string]*value.Value{}
		}
		i.fields[name] = field
	}
	return field
}

func (i *Instance) resourceField(name string) *value.Value {
	declared, known := i.Block.Config, i.Block.Schema
	if declared.Kind == config.Call {
		if supplied := i.supplied(name, cty.DynamicPseudoType); supplied != nil {
			return supplied
		}
		return i.unknown(name, cty.DynamicPseudoType, value.Doubtful, "an output of "+declared.Address+", a module that could not be read")
	}
	attribute := undeclared
	if block := known(); block != nil && block.Attributes[name] != nil {
		attribute = block.Attributes[name]
	} else if block != nil && block.Blocks[name] != nil {
		return i.nestedField(name, block.Blocks[name])
	} else if block == nil && slices.ContainsFunc(declared.Body.Blocks, func(nested *config.Nested) bool { return nested.Type == name }) {
		return i.nestedField(name, nil)
	}
	given := value.Nil
	if declared.Body.Attribute(name) != nil || i.keepsIgnored(name) {
		given = i.given(name)
	}
	if declared.Type == "terraform_data" && (name == "input" || name == "triggers_replace") {
		return given.Unmarked(value.OwnKey)
	}
	return i.settle(name, attribute, given)
}

func (i *Instance) keepsIgnored(name string) bool {
	return ignoresAny(i.Block.Config, name) && i.Prior() != nil && i.Prior().Instance != nil
}

// given returns an argument as the provider gets it: with the old value of what ignore_changes names.
func (i *Instance) given(name string) *value.Value {
	given, prior := i.Part(name).Value, i.Prior()
	switch {
	case !ignoresAny(i.Block.Config, name):
		return given
	case i.Block.Module.Plan.Applied:
		return i.asApplied(name, given)
	case prior == nil, i.Change().Action == Replaced:
		return given
	}
	var before *value.Value
	if prior.Instance == nil {
		before = orNull(prior.Attributes.Get(name))
	} else {
		before = i.asApplied(name, prior.Instance.Part(name).Value)
	}
	kept, isExact := keepIgnored(i.Block.Config, name, before, given)
	if plan := i.Block.Module.Plan; (!isExact || i.Change().Replaces == value.Maybe) && plan.Digest(before) != plan.Digest(given) {
		return mayDiffer(i.unknown(name, cty.DynamicPseudoType, value.Doubtful, i.Block.Config.Address+"."+name+", whose changes are ignored"))
	}
	return kept
}

// asApplied returns an ignored argument as the state has it, where even a timestamp() is known.
func (i *Instance) asApplied(name string, given *value.Value) *value.Value {
	if afterApplyIn(given) == nil {
		return given
	}
	return i.unknown(name, cty.DynamicPseudoType, value.Opaque, i.Block.Config.Address+"."+name+", which is in the state")
}

// settle returns an attribute's value from what the configuration gives for it.
func (i *Instance) settle(name string, attribute *schema.Attribute, given *value.Value) *value.Value {
	var field *value.Value
	untyped := attribute.Type == cty.DynamicPseudoType
	switch converted := value.Convert(given, attribute.Type); {
	case given.Kind == value.Null:
		field = i.computed(name, attribute)
	case untyped && given.Kind.IsSequence() && given.IsKnown() && value.Convert(given, cty.List(cty.String)) != nil:
		field = value.TupleOf(given.Items).Marked(given.Marks&value.Secret | value.Loose)
	case converted == nil, untyped && !given.Shape().IsPrimitive() && !given.Is(value.Failed):
		field = i.unknown(name, attribute.Type, value.Doubtful, i.Block.Config.Address+"."+name+", which its provider may change")
		if i.Prior() != nil && i.Change().touches(name) != value.No {
			field = mayDiffer(field)
		}
	case i.losesKeys(name, attribute, converted):
		field = i.unknownFrom(converted, name, attribute)
	case converted.IsOurs() && converted.MayBeNull() && attribute.Computed:
		field = converted.Changed(converted.Type(), func(info *value.UnknownInfo) { info.Why, info.Open = value.Doubtful, false })
	default:
		field = converted.Unmarked(value.OwnKey).From(nil)
		if i.Block.Config.Kind == config.Managed && i.Block.Schema() != nil {
			field = unrefined(field)
		}
	}
	if attribute.Sensitive {
		return field.Marked(value.Sensitive)
	}
	return field
}

// unrefined returns an argument as a provider plans it: of what is unknown it no longer says that it is not null, or how it starts.
func unrefined(v *value.Value) *value.Value {
	switch {
	case v.Is(value.AfterApply):
		return v.Changed(v.Type(), func(info *value.UnknownInfo) {
			blank := value.Unbounded(info.Why)
			info.NotNull, info.Prefix, info.Min, info.Max = false, "", blank.Min, blank.Max
		})
	case !v.MayWait() || len(v.Items) == 0:
		return v
	}
	items := make([]*value.Value, len(v.Items))
	for n, item := range v.Items {
		items[n] = unrefined(item)
	}
	return v.WithItems(items)
}

// read returns an attribute of a data source.
func (i *Instance) read(name string, attribute *schema.Attribute) *value.Value {
	declared := i.Block.Config
	note := declared.Address + ", a data source"
	waits := i.waitsFor()
	switch {
	case waits == nil:
		if known := i.stored(name); known != nil && !i.asksAnew() {
			return known
		}
		if supplied := i.supplied(name, attribute.Type); supplied != nil {
			return supplied
		}
		if known := cmp.Or(i.localFile(name), i.providerRegion(name)); known != nil {
			return known
		}
		return i.unknown(name, attribute.Type, value.Opaque, note)
	case waits.Is(value.Failed):
		return waits
	case waits.Is(value.AfterApply) && attribute.AfterApply:
		field := i.unknown(name, attribute.Type, value.AfterApply, "so "+declared.Address+" is read during apply, and its "+name+" is unknown")
		field.Unknown.Cause = waits
		return mayDiffer(field)
	}
	field := i.unknown(name, attribute.Type, value.Doubtful, note)
	if field.Unknown.FreeInput = waits.Unknown.FreeInput; i.mayBeReadAnew {
		return mayDiffer(field)
	}
	return field
}

// asksAnew reports whether a data source has other arguments than those that a real state has its answer for.
func (i *Instance) asksAnew() bool {
	if i.policyDocument() != nil {
		return true // the code says more than the state
	}
	c, arguments := newComparison(i.Prior(), i, i.Block.Module.Plan.objects), i.Arguments()
	for n, name := range arguments.Keys {
		if stored := i.stored(name); stored != nil && c.differ(stored, arguments.Items[n], reading{ty: cty.DynamicPseudoType}) == surely {
			return true
		}
	}
	return false
}

// stored returns an attribute from a real state, or nil.
func (i *Instance) stored(name string) *value.Value {
	if prior := i.Prior(); prior != nil && prior.Attributes != nil {
		return prior.Attributes.Get(name)
	}
	return nil
}

func (i *Instance) unknown(name string, ty cty.Type, why value.Why, note string) *value.Value {
	field := value.Leaf(ty, why, name, note, i.Block.Config.Header)
	field.Unknown.Source = i
	return field
}
