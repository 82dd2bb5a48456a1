package plan

import (
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/schema"
)

// sensitivity notes the update that Terraform plans where a value stays, and only which parts of it are sensitive changes.
func (c *comparison) sensitivity(name string, before, after *value.Value) {
	if c.old.Instance == nil || !isSensitiveAnywhere(before) && !isSensitiveAnywhere(after) || c.now.Block.IsSensitive(name) {
		return
	}
	changes := differInSensitivity(before, after)
	switch {
	case isSensitiveAnywhere(before) != isSensitiveAnywhere(after):
		changes = max(changes, value.Maybe)
	case changes == value.Yes:
		changes = value.Maybe // the marks move, and functions differ by version in where they put them
	default:
		return
	}
	if !c.keepsMarks(name) {
		changes = value.Maybe
	}
	c.diffs = append(c.diffs, Diff{Path: name, Step: c.step, Before: before, After: after, Changes: changes})
}

func isSensitiveAnywhere(v *value.Value) bool { return v.DeepMarks()&value.Sensitive != 0 }

// keepsMarks reports whether an argument has no parts that its provider may mark itself.
func (c *comparison) keepsMarks(name string) bool {
	if c.now.Block.Config.Type == "terraform_data" {
		return true
	}
	in := c.now.Block.Schema()
	return in != nil && in.Attributes[name] != nil && !schema.HoldsObjects(in.Attributes[name].Type)
}

// differInSensitivity compares the marks of two equal values, part by part.
func differInSensitivity(before, after *value.Value) value.Truth {
	switch {
	case !isSensitiveAnywhere(before) && !isSensitiveAnywhere(after):
		return value.No
	case (before.Marks^after.Marks)&value.Sensitive == 0:
	case hasSureMarks(before) && hasSureMarks(after):
		return value.Yes
	default:
		return value.Maybe
	}
	found := value.No
	for n := range min(len(before.Items), len(after.Items)) {
		found = max(found, differInSensitivity(before.Items[n], after.Items[n]))
	}
	return found
}

// hasSureMarks leaves out null, and unknown values that may be sensitive where they come from. An id is not.
func hasSureMarks(v *value.Value) bool {
	if v.Kind == value.Unknown {
		return v.Unknown.Defining().Op == "id" && v.Unknown.Defining().Source != nil && v.Unknown.NotNull
	}
	return v.Kind != value.Null
}
