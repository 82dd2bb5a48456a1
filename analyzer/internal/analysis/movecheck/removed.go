package movecheck

import (
	"slices"
	"strings"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
)

func checkRemoval(node *config.Node, path address.Address, block *config.Removal, openTofu bool) *Rejection {
	if block.From == nil {
		return nil
	}
	rejection := &Rejection{Module: path, At: block.From.Expr.Range(), Summary: "Invalid expression"}
	from, err := address.Parse(block.From.Expr)
	if err != nil {
		rejection.Problem = "The address of a removed block " + err.Error()
		rejection.Remedy = "Write out the address of a whole resource or module call that is no longer declared, with no key and no quotes."
		return rejection
	}
	rejection.Address = slices.Concat(path, from).Static()
	declared, _ := address.Declared(node, from)
	keyed := slices.IndexFunc(from, func(step address.Step) bool { return step.Key.Kind != address.NoKey })
	switch {
	case strings.HasPrefix(from.Last().Name, "data."):
		rejection.Problem, rejection.Summary = "A removed block cannot name the data source "+from.String(), "Data source address not allowed"
		rejection.Remedy = "Delete the block: a data source leaves the state by itself."
		return rejection
	case keyed >= 0:
		rejection.Problem, rejection.Summary = "A removed block takes no instance key, and "+from.String()+" has one", kindOf(from[keyed])+" instance keys not allowed"
		rejection.Remedy = "Write from = " + from.Static() + ", which covers every instance."
		if declared != nil {
			rejection.Remedy = removeOne(from)
		}
		return rejection
	case declared == nil:
		return nil
	}
	rejection.Problem = from.String() + " is removed and still declared"
	rejection.Remedy = "To keep it, delete the removed block. Else delete its declaration and every reference to it."
	if openTofu {
		rejection.At, rejection.Summary = block.Range, "Removed "+strings.ToLower(kindOf(from.Last()))+" block still exists"
		rejection.Other, rejection.OtherNote = declared.Header, from.String()+" is declared here"
		return rejection
	}
	rejection.Module = slices.Concat(path, from[:len(from)-1])
	rejection.At, rejection.Summary = declared.Header, "Removed "+strings.ToLower(kindOf(from.Last()))+" still exists"
	rejection.Other, rejection.OtherNote = block.Header, "this block removes it"
	return rejection
}

func kindOf(step address.Step) string {
	if step.IsModule() {
		return "Module"
	}
	return "Resource"
}

// removeOne is the advice for one instance of a block that stays, which a removed block may not name even without the key.
func removeOne(from address.Address) string {
	spare := from.Last().Name + "_removed"
	return "Change count or for_each so that " + from.String() + " is no longer declared, add a moved block from it to an unused address such as " +
		spare + ", and write from = " + spare + " here."
}
