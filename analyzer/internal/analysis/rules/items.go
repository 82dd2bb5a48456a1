package rules

import (
	"cmp"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/pairing"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/plan"
)

// This file names the items of lists in messages and tables.

// shiftRows has a row for each index that stands for another item.
func shiftRows(secrets rootplan.Secrets, slots []pairing.Slot, compared *pairing.Change) (rows []finding.Shift) {
	for _, slot := range slots {
		if slot.Next == slot.Now && slot.Now != nil {
			continue
		}
		row := finding.Shift{Index: slot.Key.String(), Before: describeItem(secrets, slot.Before), After: describeItem(secrets, slot.After)}
		for _, harm := range slices.Backward(harms) {
			if slices.ContainsFunc(slot.Objects, func(object *plan.Object) bool { return harmTo(compared, object) == harm.action }) {
				row.Action = harm.done
			}
		}
		if slot.Before == nil {
			row.Action = "created"
		}
		rows = append(rows, row)
	}
	return rows
}

// nameItem returns an item, or what names it, whole. It returns "" where that is too long, or secret.
func nameItem(secrets rootplan.Secrets, item *value.Value) string {
	const longest = 160
	if item.Kind.IsMapping() && len(item.Items) == 1 {
		item = item.Items[0].Marked(item.Marks)
	}
	if text := pairing.NameOf(item).Expression(secrets.AreQuotedIn); len(text) <= longest {
		return text
	}
	return ""
}

// describeItem returns an item for a table: all of it if that is short and known, else its name.
func describeItem(secrets rootplan.Secrets, item *value.Value) string {
	if item == nil {
		return ""
	}
	text := secrets.Show(item)
	if !item.IsKnown() || strings.HasSuffix(text, "…") {
		return cmp.Or(nameItem(secrets, item), text)
	}
	return text
}
