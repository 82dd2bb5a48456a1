package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
)

// computed returns an attribute that the configuration leaves to the provider.
func (i *Instance) computed(name string, attribute *schema.Attribute) *value.Value {
	declared := i.Block.Config
	switch declared.Kind {
	case config.Data:
		return i.read(name, attribute)
	case config.Ephemeral:
		return i.unknown(name, attribute.Type, value.Doubtful, declared.Address+", an ephemeral resource")
	}
	if derived := i.derived(name, attribute); derived != nil {
		return derived
	}
	switch change := i.Change(); {
	case change.isNew() && i.isChosenAtApply(name, attribute):
		return i.afterApply(name, attribute)
	case change.isNew() && i.staysNull(name, attribute):
		return value.NullOf(attribute.Type)
	case change.isNew(), change.Replaces == value.Maybe && !i.isPresumedKept():
		return i.doubtful(name, attribute)
	case change.Action == Updated && change.unsettles(name) == value.Yes:
		return i.afterApply(name, attribute)
	case change.unsettles(name) != value.No, i.isOverwritten(name, attribute):
		return i.doubtful(name, attribute)
	}
	return i.surviving(name, attribute)
}

// isPresumedKept is for an object of a real state that differs at most in values which we cannot see.
func (i *Instance) isPresumedKept() bool {
	prior := i.Prior()
	return prior != nil && prior.Instance == nil && i.Change().Rewritten != value.Yes
}

// isOverwritten reports whether an update may change an attribute that head does not set, as when base did.
func (i *Instance) isOverwritten(name string, attribute *schema.Attribute) bool {
	if tags := tagging[i.Block.family()]; name == tags.all && i.Change().touches(tags.own) != value.No {
		return true
	}
	isNested := strings.Contains(name, ".")
	return i.Change().touches(name) != value.No && (!isNested || attribute.Optional)
}

// surviving returns an attribute that keeps the value which the state has.
func (i *Instance) surviving(name string, attribute *schema.Attribute) *value.Value {
	if stored := i.stored(name); stored != nil {
		return stored
	}
	if prior := i.Prior(); prior != nil && prior.Instance != nil && prior.Instance.Block.Config.Body.Attribute(name) != nil {
		if old := prior.Instance.Field(name); afterApplyIn(old) == nil {
			return old
		}
	}
	field := i.unknown(name, attribute.Type, value.Opaque, i.Block.Config.Address+"."+name+", which is in the state")
	if name == "id" || name == "arn" {
		field.Unknown.NotNull, field.Unknown.Min = true, 1
		field.Unknown.IsUUID = i.Block.Config.Type == "terraform_data" && !i.IsSample() && !i.Block.Module.Plan.mayImport(i)
	}
	return field
}

var indexes = regexp.MustCompile(`\[\d+\]`)

// isChosenAtApply reports whether an attribute that a new instance leaves unset is surely unknown in the plan.
func (i *Instance) isChosenAtApply(name string, attribute *schema.Attribute) bool {
	switch {
	case attribute.AfterApply, i.isGenerated(name), name == "id" && i.Block.Schema() == nil:
		return true
	case attribute == undeclared && !i.leavesOutBlock(name), !attribute.Optional, !attribute.Computed, i.Block.isInherited(name):
		return false
	}
	learnt, otherRelease := i.Block.behaviour()
	argument := learnt.Argument(indexes.ReplaceAllString(name, ""))
	return argument != nil && argument.Chosen && !otherRelease
}

// staysNull reports whether a collection that a new instance leaves unset is null in the plan. No provider may fill one in that is not computed.
func (i *Instance) staysNull(name string, attribute *schema.Attribute) bool {
	learnt, otherRelease := i.Block.behaviour()
	return isPlainCollection(name, attribute) && attribute.Optional && !attribute.Computed && learnt.Argument(name) != nil && !otherRelease
}

// isPlainCollection reports whether an attribute is outside all nested blocks, and holds strings, numbers or bools.
func isPlainCollection(name string, attribute *schema.Attribute) bool {
	return attribute.Type.IsCollectionType() && attribute.Type.ElementType().IsPrimitiveType() && !strings.Contains(name, ".")
}

func (i *Instance) leavesOutBlock(name string) bool {
	return i.Block.Schema() != nil && i.Block.Schema().Blocks[name] != nil && i.Part(name).Value.Kind == value.Null
}

func (i *Instance) afterApply(name string, attribute *schema.Attribute) *value.Value {
	note := " is known only after apply, as "
	switch i.Change().Action {
	case Created:
		note += "the instance is new"
	case Replaced:
		note += "this change replaces the instance"
	default:
		note += "this change updates the instance"
	}
	field := i.unknown(name, attribute.Type, value.AfterApply, i.Block.Config.Address+i.Key.String()+"."+name+note)
	field.Unknown.NotNull = attribute.NotNull
	return i.ifExisting(field)
}

// doubtful returns an attribute that the plan may know, or may leave until apply.
func (i *Instance) doubtful(name string, attribute *schema.Attribute) *value.Value {
	return i.ifExisting(i.unknown(name, attribute.Type, value.Doubtful, i.Block.Config.Address+"."+name+", which its provider sets"))
}

func (i *Instance) ifExisting(field *value.Value) *value.Value {
	if i.Prior() == nil {
		return field
	}
	return mayDiffer(field)
}

var afterTheChange = []*value.Value{value.StringOf("after the change")}

// mayDiffer gives an unknown attribute another digest than base's has, so that what holds it is not taken for unchanged.
func mayDiffer(field *value.Value) *value.Value {
	return field.Changed(field.Type(), func(info *value.UnknownInfo) { info.Operands = afterTheChange })
}

// derived returns an attribute that a provider works out at plan time from the arguments, or nil.
func (i *Instance) derived(name string, attribute *schema.Attribute) *value.Value {
	switch declared := i.Block.Config; {
	case declared.Type == "terraform_data" && name == "output":
		return i.echo(attribute)
	case declared.Type == "aws_acm_certificate" && name == "domain_validation_options":
		return i.validationOptions(attribute)
	case declared.Type == "aws_acm_certificate" && name == "subject_alternative_names":
		return cmp.Or(i.certifiedDomains(), i.doubtful(name, attribute))
	case name == "tags_all" && i.Block.family() == "aws" && i.Block.Declares("tags") && attribute != undeclared:
		return i.allTags(attribute)
	case attribute.Optional && attribute != undeclared && name != "id" && !ignoresAny(declared, name) && i.stored(name) == nil:
		return i.defaultOf(name, attribute)
	}
	return nil
}

// defaultOf returns the value that the provider plans for an argument that is not set, or nil.
func (i *Instance) defaultOf(name string, attribute *schema.Attribute) *value.Value {
	learnt, otherRelease := i.Block.behaviour()
	switch argument := learnt.Argument(name); {
	case argument == nil || otherRelease:
	case argument.Default != nil:
		return value.Convert(value.StringOf(*argument.Default), attribute.Type)
	case i.Block.family() == "aws" && i.Block.isInherited(name) && i.Block.providerSetting(name).Kind == value.String:
		return i.Block.providerSetting(name)
	}
	return nil
}

// losesKeys reports whether a collection becomes wholly unknown for one unknown value, as it does in the older SDK.
func (i *Instance) losesKeys(name string, attribute *schema.Attribute, given *value.Value) bool {
	if given.Kind != value.Map && !isPlainCollection(name, attribute) || i.Block.Config.Kind != config.Managed || !slices.ContainsFunc(given.Items, func(item *value.Value) bool { return item.Is(value.AfterApply) }) {
		return false
	}
	learnt, otherRelease := i.Block.behaviour()
	return learnt.Argument(name) != nil && learnt.Legacy && !otherRelease
}

// unknownFrom returns an attribute that is derived from an argument of which a part is known only after apply.
func (i *Instance) unknownFrom(argument *value.Value, name string, attribute *schema.Attribute) *value.Value {
	info := value.Derive(afterApplyIn(argument), name, value.Span(i.Block.Config.Header), argument)
	info.Note = "so all of " + i.Block.Config.Address + "." + name + " is unknown"
	return value.UnknownOf(attribute.Type, info)
}

// allTags returns the provider's default tags with the instance's own. They are all unknown where one is.
func (i *Instance) allTags(attribute *schema.Attribute) *value.Value {
	own, defaults := i.given("tags"), tagging["aws"].defaults(i.Block)
	if afterApplyIn(own) != nil {
		return i.unknownFrom(own, "tags_all", attribute)
	}
	all := mergeTags(defaults, own)
	isComplete := i.Block.providerBlock() != nil && i.Block.providerSetting("ignore_tags").Kind == value.Null
	if converted := value.Convert(all, cty.Map(cty.String)); isComplete && converted != nil && !all.MayWait() && len(all.Items) > 0 {
		return converted
	}
	return nil
}
