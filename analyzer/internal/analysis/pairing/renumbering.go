package pairing

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Renumbering is a shift under keys that stay: a range or a priority comes
// from an item's position, the position changes, and that replaces the instance.
type Renumbering struct {
	// Block is the resource, or the module call above it whose instances are the items.
	Block     *plan.Block
	Instances []*plan.Instance
}

// renumbered is a replaced instance, with the values from its position that it loses and gains.
type renumbered struct {
	instance     *plan.Instance
	argument     string
	lost, gained []string
	// isComputed is set where they are computed from the position, and not only taken from a parallel list.
	isComputed bool
}

// Renumberings takes the instances that the plan changes.
func (c *Change) Renumberings(changed []*plan.Instance) (found []*Renumbering) {
	var blocks []*config.Block
	byBlock, pairsByPosition := map[*config.Block][]renumbered{}, map[*config.Block]bool{}
	for _, instance := range changed {
		if instance.Change().Action != plan.Replaced || instance.Prior().Instance == nil || c.isInShift(instance.Block) {
			continue
		}
		declared := instance.Block.Config
		if _, isKnown := pairsByPosition[declared]; !isKnown {
			blocks, pairsByPosition[declared] = append(blocks, declared), takesFromParallelList(instance.Block)
		}
		if r, isRenumbered := c.renumberedIn(instance, pairsByPosition[declared]); isRenumbered {
			byBlock[declared] = append(byBlock[declared], r)
		}
	}
	index := &holders{Change: c, byArgument: map[[2]string]*holdersOfArgument{}}
	for _, declared := range blocks {
		block := index.blockOfItems(byBlock[declared])
		if block == nil {
			continue
		}
		at := slices.IndexFunc(found, func(r *Renumbering) bool { return r.Block == block })
		if at < 0 {
			at, found = len(found), append(found, &Renumbering{Block: block})
		}
		for _, r := range byBlock[declared] {
			found[at].Instances = append(found[at].Instances, r.instance)
		}
	}
	return found
}

// renumberedIn reports whether values from a position are all that replace an instance.
func (c *Change) renumberedIn(instance *plan.Instance, pairsByPosition bool) (renumbered, bool) {
	r := renumbered{instance: instance, isComputed: true}
	for _, diff := range instance.Change().Reasons() {
		if diff.Step.Block != instance.Block || diff.Step.Part == "" || diff.Cause() != nil {
			return r, false
		}
		isPicked := pairsByPosition || !instance.IsPositional() && slices.ContainsFunc(instance.Part(diff.Step.Part).Picks, func(pick eval.Pick) bool {
			return pick.Key.Marks&value.Position != 0
		})
		before, after := c.leavesOf(diff.Before, instance), c.leavesOf(diff.After, instance)
		r.argument = diff.Step.Part
		r.lost, r.gained = nil, nil
		for _, leaf := range without(after, before) {
			if r.isComputed = r.isComputed && leaf.isFromPosition; !leaf.isFromPosition && !isPicked {
				return r, false
			}
			r.gained = append(r.gained, leaf.text)
		}
		for _, leaf := range without(before, after) {
			r.lost = append(r.lost, leaf.text)
		}
	}
	return r, len(r.gained) > 0
}

// leaf is a plain value in an argument, or the digest of an unknown one.
type leaf struct {
	text           string
	isFromPosition bool
}

func without(leaves, others []leaf) []leaf {
	texts := map[string]bool{}
	for _, other := range others {
		texts[other.text] = true
	}
	return slices.DeleteFunc(slices.Clone(leaves), func(l leaf) bool { return texts[l.text] })
}

// leavesOf returns the plain values in an argument. They are known without the instance's
// own keys, so that "app-1" and "cache-1" are the same number in two hands.
func (c *Change) leavesOf(v *value.Value, instance *plan.Instance) (leaves []leaf) {
	keys := instance.Path()
	var visit func(*value.Value)
	visit = func(v *value.Value) {
		c.Head.Context.Budget.Spend(1)
		if v.Kind.IsPrimitive() {
			text := v.AsText()
			for _, step := range keys {
				if v.Kind == value.String && step.Key.Text != text {
					text = strings.Replace(text, step.Key.Text, "", 1)
				}
			}
			leaves = append(leaves, leaf{text, v.Marks&value.Position != 0})
		}
		if v.Kind == value.Unknown {
			leaves = append(leaves, leaf{"#" + strconv.FormatUint(uint64(c.digests.Of(v)), 36), v.Marks&value.Position != 0})
		}
		for _, item := range v.Items {
			visit(item)
		}
	}
	visit(v)
	return leaves
}

// takesFromParallelList reports whether the for_each of a block, or of a call above it, pairs two lists by position.
func takesFromParallelList(block *plan.Block) (pairs bool) {
	var positions []string
	visitForEach(block, func(node hclsyntax.Node) {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "zipmap" {
			pairs = true
		}
		if loop, isLoop := node.(*hclsyntax.ForExpr); isLoop && loop.KeyVar != "" && block.Evaluate(loop.CollExpr).Shape().IsSequence() {
			positions = append(positions, loop.KeyVar)
		}
		if _, key := indexing(node); key != nil {
			for _, read := range key.Variables() {
				pairs = pairs || slices.Contains(positions, read.RootName())
			}
		}
	})
	return pairs || block.Module.Call != nil && takesFromParallelList(block.Module.Call.Block)
}

// holders says which instances have a value in an argument, by type and argument.
type holders struct {
	*Change
	byArgument map[[2]string]*holdersOfArgument
}

type holdersOfArgument struct {
	before map[string]*plan.Object
	after  map[string]*plan.Instance
}

func (h *holders) of(r renumbered) *holdersOfArgument {
	resourceType := r.instance.Block.Config.Type
	if known := h.byArgument[[2]string{resourceType, r.argument}]; known != nil {
		return known
	}
	found := &holdersOfArgument{before: map[string]*plan.Object{}, after: map[string]*plan.Instance{}}
	h.byArgument[[2]string{resourceType, r.argument}] = found
	instances := slices.Clone(h.Added)
	for _, object := range h.Head.Prior.Objects {
		now, _ := h.Head.Top.Instance(object.At)
		if typeOf(object) != resourceType || now != nil && now.Change().Action != plan.Replaced {
			continue
		} else if now != nil {
			instances = append(instances, now)
		}
		for _, held := range h.leavesOf(object.Instance.Part(r.argument).Value, object.Instance) {
			if found.before[held.text] == nil || now == nil {
				found.before[held.text] = object
			}
		}
	}
	for _, instance := range slices.Backward(instances) { // so that a new instance has the last word
		if instance.Block.Config.Type == resourceType {
			for _, held := range h.leavesOf(instance.Part(r.argument).Value, instance) {
				found.after[held.text] = instance
			}
		}
	}
	return found
}

// blockOfItems tells a shift from an edit of the numbering itself. In a shift a value passes to an
// item that comes or from one that goes, or all values change hands. It returns nil for an edit.
func (h *holders) blockOfItems(group []renumbered) (block *plan.Block) {
	isReordered := true
	for _, r := range group {
		var giver, taker *plan.Block
		for _, text := range r.gained {
			if object := h.of(r).before[text]; object != nil {
				giver = whereTheyPart(r.instance, object.Instance)
				if now, _ := h.Head.Top.Instance(object.At); now == nil && giver != nil {
					return giver
				}
			}
		}
		for _, text := range r.lost {
			if other := h.of(r).after[text]; other != nil {
				if taker = whereTheyPart(r.instance, other); other.Prior() == nil && taker != nil {
					return taker
				}
			}
		}
		block, isReordered = giver, isReordered && r.isComputed && giver != nil && taker != nil
	}
	if !isReordered {
		return nil
	}
	return block
}

// whereTheyPart returns the block of an instance, or the call above it, whose keys tell it from
// another. It is nil where those are positions themselves, as then no item keeps its key.
func whereTheyPart(instance, other *plan.Instance) *plan.Block {
	own, theirs := instance.Path(), other.Path()
	depth := 0
	for depth < len(own) && depth < len(theirs) && own[depth] == theirs[depth] {
		depth++
	}
	if depth == len(own) || depth == len(theirs) {
		return nil
	} else if own[depth].Name != theirs[depth].Name {
		return instance.Block
	}
	for up := len(own) - 1 - depth; up > 0; up-- {
		instance = instance.Block.Module.Call
	}
	if instance.IsPositional() {
		return nil
	}
	return instance.Block
}
