package pairing

import (
	"slices"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
)

// Latent is a block whose instances, whatever they are, get new addresses.
type Latent struct {
	// Block is at head, and Old is at base. They differ in name or in their kind of key.
	Block, Old *plan.Block
}

// Latents compares two plans in which every input is unknown.
func Latents(head, base *plan.Plan) []Latent {
	digests := value.NewDigester(nil)
	moves, removals := address.Moves(head.Root), removalsIn(head.Root)
	isSpokenFor := func(path address.Address) bool {
		return slices.ContainsFunc(moves, func(move address.Move) bool { return touches(move, path) && leadsSomewhere(move, moves, head.Root) }) ||
			slices.ContainsFunc(removals, func(r removal) bool { return path.Within(r.from) })
	}
	var latents []Latent
	address.Walk(base.Root, func(before *config.Node, path address.Address) {
		now := address.NodeAt(head.Root, path)
		if now == nil || now.Module == before.Module {
			return
		}
		for _, old := range before.Module.Blocks {
			at := path.Child(old.Address, address.Key{})
			if old.Kind != config.Managed && old.Kind != config.Call || now.Module.ByAddress[old.Address] == old || isSpokenFor(at) {
				continue
			}
			if latent := latentAt(head, base, at, digests); latent.Block != nil {
				latents = append(latents, latent)
			}
		}
	})
	return latents
}

// touches reports whether a move starts at or in the block at a path.
func touches(move address.Move, path address.Address) bool {
	return slices.Concat(move.Module, move.From).Within(path) && len(move.Module) < len(path)
}

// leadsSomewhere reports whether head declares a move's target, or moves it on.
func leadsSomewhere(move address.Move, moves []address.Move, head *config.Node) bool {
	to := slices.Concat(move.Module, move.To)
	declared, sure := address.Declared(head, to)
	return declared != nil || !sure || slices.ContainsFunc(moves, func(next address.Move) bool { return to.Within(slices.Concat(next.Module, next.From)) })
}

func latentAt(head, base *plan.Plan, at address.Address, digests *value.Digester) Latent {
	old := firstWithInstances(base.Top.Find(at))
	if old == nil {
		return Latent{}
	}
	if same := head.Top.Find(at); len(same) > 0 {
		if block := firstWithInstances(same); block != nil && losesAddresses(old.Config, block.Config, head) {
			return Latent{Block: block, Old: old}
		}
		return Latent{}
	}
	content := old.Expansion().Evaluated()[0].Content(digests)
	var found *plan.Block
	for _, module := range head.Top.Modules(at[:len(at)-1]) {
		module.Walk(true, func(block *plan.Block) {
			declared := block.Config
			if found != nil || declared.Kind != old.Config.Kind || declared.Type != old.Config.Type {
				return
			}
			instances := block.Expansion().Evaluated()
			if stood, _ := address.Declared(base.Root, block.Path()); stood == nil && len(instances) > 0 && instances[0].Content(digests) == content {
				found = block
			}
		})
	}
	return Latent{Block: found, Old: old}
}

func firstWithInstances(blocks []*plan.Block) *plan.Block {
	for _, block := range blocks {
		if len(block.Expansion().Evaluated()) > 0 {
			return block
		}
	}
	return nil
}

// losesAddresses reports whether a block's kind of key changed in a way that no implicit move covers.
func losesAddresses(old, now *config.Block, head *plan.Plan) bool {
	if (old.ForEach == nil) != (now.ForEach == nil) {
		return true
	}
	movesItself := now.Kind == config.Managed || head.Context.Engine.MovesModulesItself()
	return (old.Count == nil) != (now.Count == nil) && !movesItself
}
