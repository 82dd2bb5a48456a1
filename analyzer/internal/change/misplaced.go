package change

import (
	"tfsteady/analyzer/internal/plan"
	"tfsteady/analyzer/internal/value"
)

// findMisplaced finds the objects that are moved to the wrong key: head has
// the same thing under another one.
func (p *pairing) findMisplaced() {
	byContent := map[*plan.Block]map[value.Digest][]*plan.Instance{}
	for _, object := range p.Moved {
		here, _ := p.Head.Top.Instance(object.At)
		last := len(object.Moves) - 1
		if here == nil || object.Instance == nil || last < 0 || object.Moves[last].IsWhole() || p.settled[object] || !p.IsDisturbed(object) {
			continue
		}
		if byContent[here.Block] == nil {
			byContent[here.Block] = map[value.Digest][]*plan.Instance{}
			for _, instance := range here.Block.Expansion().Instances {
				content := instance.Content(p.items)
				byContent[here.Block][content] = append(byContent[here.Block][content], instance)
			}
		}
		if homes := byContent[here.Block][object.Instance.Content(p.items)]; len(homes) == 1 && homes[0] != here {
			rename := p.renameOf(here.Block)
			rename.Misplaced = append(rename.Misplaced, Pair{From: object.At, To: homes[0], Objects: []*plan.Object{object}})
			rename.Unpaired = append(rename.Unpaired, object)
		}
	}
}
