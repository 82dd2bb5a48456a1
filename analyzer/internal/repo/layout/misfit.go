package layout

import (
	"fmt"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/refs"
)

// misfits names the calls that stay as they are while their remote module changes,
// and no longer fit it. They must be edited first, so today's plan of them says little.
func (c Change) misfits() (skips []finding.Skip) {
	seen := map[*config.Node]bool{}
	var visit func(before, after *config.Node)
	visit = func(before, after *config.Node) {
		if seen[after] || before.Module.Content != after.Module.Content {
			return
		}
		seen[after] = true
		for _, call := range after.Module.Calls() {
			was, is := before.Children[call.Name], after.Children[call.Name]
			if was == nil || is == nil {
				continue
			}
			if why, fails := misfit(after.Module, call, was.Module, is.Module); why != "" {
				reason := fmt.Sprintf("%s must be edited before it can upgrade: %s", call.Address, why)
				skips = append(skips, finding.Skip{File: call.Header.Filename, Line: call.Header.Start.Line, Reason: reason, Blocking: fails, Unchecked: !fails})
			}
			visit(was, is)
		}
	}
	if c.Base != nil {
		visit(c.Base.Node, c.Head.Node)
	}
	return skips
}

// misfit returns the first way in which a call fits a module's base and not its head, or "".
// Reading an output that is gone need not fail, as in a try.
func misfit(caller *config.Module, call *config.Block, before, after *config.Module) (why string, fails bool) {
	if before.Content == after.Content {
		return "", false
	}
	isRemoved := func(address string) bool { return before.ByAddress[address] != nil && after.ByAddress[address] == nil }
	for _, argument := range call.Body.Attributes {
		if isRemoved("var." + argument.Name) {
			return fmt.Sprintf("it sets var.%s, which the change removes", argument.Name), true
		}
	}
	for _, block := range after.Blocks {
		if isRequired(block) && !isRequired(before.ByAddress[block.Address]) && call.Body.Attribute(block.Name) == nil {
			return fmt.Sprintf("it does not set %s, which the change requires", block.Address), true
		}
	}
	for _, edge := range refs.Of(caller).Readers(call) {
		if name := edge.Ref.Output(); isRemoved("output." + name) {
			return fmt.Sprintf("%s reads output.%s, which the change removes", edge.From.Address, name), false
		}
	}
	return "", false
}

func isRequired(block *config.Block) bool {
	return block != nil && block.Kind == config.Variable && block.Value == nil
}
