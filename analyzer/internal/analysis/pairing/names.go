package pairing

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
)

// This file knows an object again by its name, where the change edits its other arguments too.

// namePaths are the places where a resource says what its object is called, the surest first.
var namePaths = [][]string{
	{"name"}, {"identifier"}, {"bucket"}, {"metadata", "name"}, {"input", "name"}, {"triggers_replace"}, {"family"}, {"display_name"}, {"tags", "Name"},
}

// qualifiers tell apart objects of one name, as the type does DNS records, though a provider may update them.
var qualifiers = []string{"type", "set_identifier", "record_type"}

// nameIn returns the name of a resource's object and the argument that holds it, or nil.
func nameIn(resourceType string, arguments *value.Value) (name *value.Value, argument string) {
	paths := slices.Clip(namePaths[:1])
	for _, key := range arguments.Keys {
		if namesOwnType(key, resourceType) {
			paths = append(paths, []string{key})
		}
	}
	for _, path := range append(paths, namePaths[1:]...) {
		found := arguments.Get(path[0])
		if found != nil && len(path) > 1 {
			if found.Kind.IsSequence() && len(found.Items) == 1 { // a nested block
				found = found.Items[0]
			}
			found = found.Get(path[1])
		}
		if found != nil && (found.Text != "" || found.Kind == value.Unknown || len(found.Items) > 0) && !found.HasFailed() {
			return found, path[0]
		}
	}
	return nil, ""
}

// namesOwnType reports whether an argument is called after its resource, as function_name is in aws_lambda_function.
func namesOwnType(argument, resourceType string) bool {
	return slices.ContainsFunc([]string{"_name", "_id", "_identifier"}, func(suffix string) bool {
		noun, found := strings.CutSuffix(argument, suffix)
		return found && strings.HasSuffix(resourceType, "_"+noun)
	})
}

func nameOfInstance(instance *plan.Instance) *value.Value {
	name, _ := nameIn(instance.Block.Config.Type, instance.Arguments())
	return name
}

func nameOfObject(object *plan.Object) *value.Value {
	if object.Instance != nil {
		return nameOfInstance(object.Instance)
	}
	name, _ := nameIn(typeOf(object), object.Attributes)
	return name
}

func (c *Change) nameDigest(instance *plan.Instance) (value.Digest, bool) {
	if name := nameOfInstance(instance); name != nil {
		return c.digests.Of(name), true
	}
	return 0, false
}

// hasOtherName reports whether two resources surely call their objects differently. A tag or a name for display is only a label.
func (c *Change) hasOtherName(old, now *plan.Instance) bool {
	if !now.Block.IsResource() {
		return false
	}
	before, after := nameOfInstance(old), nameOfInstance(c.asApplied(now))
	_, argument := nameIn(old.Block.Config.Type, old.Arguments())
	return before != nil && after != nil && argument != "tags" && argument != "display_name" &&
		value.Equal(before, after, true) == value.No && !c.isSame(before, after)
}

// indexByName takes objects of one type. No provider keeps the names of terraform_data apart, so there a name that two have says nothing.
func (c *Change) indexByName(objects []*plan.Object) map[value.Digest][]*plan.Object {
	byName := map[value.Digest][]*plan.Object{}
	for _, object := range objects {
		if name := nameOfObject(object); name != nil {
			digest := c.digests.Of(name)
			byName[digest] = append(byName[digest], object)
		}
	}
	if len(byName) == 0 || typeOf(objects[0]) != "terraform_data" {
		return byName
	}
	for _, other := range c.Head.Prior.Objects {
		if typeOf(other) != "terraform_data" {
			continue
		}
		if name := nameOfObject(other); name != nil {
			if namesakes := byName[c.digests.Of(name)]; len(namesakes) > 0 && namesakes[0] != other {
				delete(byName, c.digests.Of(name))
			}
		}
	}
	return byName
}

// isNamedByInput reports whether an instance's name is not the same in every call of its module.
func isNamedByInput(instance *plan.Instance) bool {
	_, argument := nameIn(instance.Block.Config.Type, instance.Arguments())
	return slices.ContainsFunc(instance.Block.Parts(), func(part plan.Part) bool { return part.Name == argument && len(part.Refs) > 0 })
}

// isEditedNamesake reports whether an instance has an object's name, and a moved block would save the object.
func (c *Change) isEditedNamesake(object *plan.Object, instance *plan.Instance) bool {
	before := nameOfObject(object)
	after, isNamed := c.nameDigest(c.asApplied(instance))
	return before != nil && isNamed && c.digests.Of(before) == after && c.wouldSave(object, instance) == value.Yes
}

// namesakes returns the orphans that have an instance's name, and for which wouldSave gives an answer.
func (c *Change) namesakes(instance *plan.Instance, saved value.Truth) []*plan.Object {
	byName := c.orphansOf(instance.Block.Config.Type).byName
	if len(byName) == 0 {
		return nil
	}
	name, isNamed := c.nameDigest(c.asApplied(instance))
	if !isNamed {
		return nil
	}
	found := slices.Clone(c.shortlists.of(byName[name], instance.Path(), placeOf))
	return slices.DeleteFunc(found, func(object *plan.Object) bool { return c.wouldSave(object, instance) != saved })
}

// places say where an object is. One that is left out comes from the provider, and may be any.
var places = []string{"region", "zone", "location", "project", "namespace", "account_id"}

// wouldSave says whether an object that is moved to an instance is kept there. It is Maybe where arguments are
// only set or dropped, and the provider's answer is not known. One that may force and has another value is No.
func (c *Change) wouldSave(object *plan.Object, instance *plan.Instance) value.Truth {
	saved, diffs := value.Yes, plan.Compare(object, c.asApplied(instance), c.digests).Diffs
	// A provider's new release may take the same place under another name.
	isCarriedOver := func(diff plan.Diff) bool {
		return slices.ContainsFunc(diffs, func(other plan.Diff) bool {
			return c.isSame(other.Before, diff.After) && c.isSame(other.After, diff.Before)
		})
	}
	for _, diff := range diffs {
		switch isSetOrDropped := diff.Before.Kind == value.Null || diff.After.Kind == value.Null; {
		case slices.Contains(qualifiers, diff.Path), diff.Replaces == value.Yes:
			return value.No
		case diff.Replaces == value.No, c.isOtherHandle(diff.Before, diff.After), c.isOtherHandle(diff.After, diff.Before):
		case isSetOrDropped && (!slices.Contains(places, diff.Path) || isCarriedOver(diff)):
			saved = value.Maybe
		default:
			return value.No
		}
	}
	return saved
}

// handles are the attributes by which providers let one object point to another.
var handles = []string{"id", "arn", "self_link", "name"}

// isOtherHandle reports whether a value is the id of some object, and another is its name or a like handle.
func (c *Change) isOtherHandle(v, other *value.Value) bool {
	target := handleOf(v)
	if target == nil {
		return false
	}
	if second := handleOf(other); second != nil {
		return c.digests.Of(target.Value()) == c.digests.Of(second.Value())
	}
	name, isNamed := c.nameDigest(target)
	return isNamed && name == c.digests.Of(other)
}

func handleOf(v *value.Value) *plan.Instance {
	if v.Kind != value.Unknown || !slices.Contains(handles, v.Unknown.Defining().Op) {
		return nil
	}
	instance, _ := v.Unknown.Defining().Source.(*plan.Instance)
	return instance
}
