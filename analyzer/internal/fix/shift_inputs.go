package fix

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// idInput is a module's list of ids, which cannot be keys. Every call fills it from a block
// that gets keys in the same fix, so it becomes a map with those.
type idInput struct {
	module, caller *config.Module
	variable       *config.Block
	// retyped makes the variable a map.
	retyped Change
	// sources has, by the address of each call, the block whose ids it passes. The caller's rewrite sets them.
	sources map[string]*keying
}

var listType = regexp.MustCompile(`(?m)^[^"#]*?\btype\s*=\s*(list)\(`)

// idInputs returns the inputs that some shifted blocks take their items from, and that can be keyed.
func idInputs(shifts []Evidence, users Users) (inputs []*idInput) {
	isShifted := func(module *config.Module, block *config.Block) bool {
		return block != nil && slices.ContainsFunc(shifts, func(e Evidence) bool {
			return isSameModule(e.Block.Module.Node.Module, module) && e.Block.Config.Address == block.Address
		})
	}
	for _, e := range shifts {
		k := newKeyings(e.Block.Module.Node.Module)
		own := k.of(e.Block.Config)
		if e.Block.Module.Call == nil || own == nil || own.items == nil || own.limit != nil {
			continue
		}
		variable := k.declared(own.items)
		if !isPlainList(variable) || users.hasUnseenCallers(variable) || slices.ContainsFunc(inputs, func(in *idInput) bool { return in.is(k.Module, variable) }) {
			continue
		}
		needsOrder := slices.ContainsFunc(k.usesOf(variable), func(at site) bool {
			p, isPick := pickOf(at.parent())
			isOwnItem := isPick && isNamed(p.index, "count", "index") && isShifted(k.Module, at.block) && k.of(at.block) != nil && k.of(at.block).collection == own.collection
			return !isOwnItem && !isCounted(at)
		})
		in := &idInput{module: k.Module, caller: e.Block.Module.Call.Block.Module.Node.Module, variable: variable, sources: map[string]*keying{}}
		match := listType.FindStringSubmatchIndex(k.Text(variable.Range))
		if !needsOrder && match != nil && in.isAlwaysGiven(users, isShifted) {
			start := variable.Range.Start.Byte
			in.retyped = Change{File: variable.Range.Filename, Start: start + match[2], End: start + match[3], Text: "map"}
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// isPlainList reports whether a block is a required list of strings with no validation.
func isPlainList(block *config.Block) bool {
	return block != nil && block.Kind == config.Variable && block.Input.Type.Equals(cty.List(cty.String)) && block.Value == nil && len(block.Preconditions) == 0
}

func (in *idInput) is(module *config.Module, variable *config.Block) bool {
	return variable != nil && isSameModule(in.module, module) && in.variable.Address == variable.Address
}

// isAlwaysGiven reports whether all calls are in one module, and each passes an attribute of a shifted block's instances.
func (in *idInput) isAlwaysGiven(users Users, isShifted func(*config.Module, *config.Block) bool) bool {
	always := true
	for _, root := range users(in.variable.Range.Filename) {
		always = always && !isSameModule(root.Head.Node.Module, in.module)
		address.Walk(root.Head.Node, func(node *config.Node, _ address.Address) {
			for name, child := range node.Children {
				if child == nil || !isSameModule(child.Module, in.module) {
					continue
				}
				_, from, _ := in.passedBy(source{node.Module}, node.Module.ByAddress["module."+name])
				if always = always && isSameModule(node.Module, in.caller) && isShifted(node.Module, from); always {
					in.sources["module."+name] = nil
				}
			}
		})
	}
	return always
}

// passedBy returns a call's argument where that is from[*] and then rest.
func (in *idInput) passedBy(s source, call *config.Block) (argument expr, from *config.Block, rest string) {
	given := call.Body.Attribute(in.variable.Name)
	if given == nil {
		return nil, nil, ""
	}
	list, rest := s.splatOf(given.Expr)
	if _, isSplat := given.Expr.(*hclsyntax.SplatExpr); !isSplat || rest == "" || s.declared(list) == nil || s.declared(list).Count == nil {
		return nil, nil, ""
	}
	return given.Expr, s.declared(list), rest
}

// passAsMaps returns the new text of each argument of the caller that gives ids to one of the inputs.
func (r *rekey) passAsMaps(family map[*config.Block]*keying) map[expr]string {
	arguments := map[expr]string{}
	for _, in := range r.inputs {
		if !isSameModule(in.caller, r.Module) {
			continue
		}
		for call := range in.sources {
			argument, from, rest := in.passedBy(r.source, r.ByAddress[call])
			item := itemName(from.Address)
			in.sources[call], arguments[argument] = family[from], "{ for key, "+item+" in "+from.Address+" : key => "+item+rest+" }"
		}
	}
	return arguments
}

// keysIn returns the new keys of the block that a module instance gets its ids from, or nil.
func (in *idInput) keysIn(module *plan.Module) map[address.Key]string {
	if module.Call == nil {
		return nil
	}
	from, caller := in.sources[module.Call.Block.Config.Address], module.Call.Block.Module
	if from == nil || caller.Node.Module.ByAddress[from.block.Address] != from.block {
		return nil
	}
	return from.keysIn(caller.Block(from.block))
}
