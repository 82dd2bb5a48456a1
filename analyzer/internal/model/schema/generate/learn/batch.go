package learn

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/model/schema"
)

const batchSize = 400

// inBatches edits many attributes at once. If that replaces nothing, none of them forces
// replacement. Otherwise nothing is learnt of any.
func (s *study) inBatches(arguments []*field) {
	arguments = slices.Clone(arguments)
	// Neighbours share their blocks, which keeps the instance small.
	slices.SortFunc(arguments, func(a, b *field) int { return strings.Compare(a.path, b.path) })
	for _, f := range arguments {
		// Asking what each wants would cost a call apiece.
		if !f.holdsObjects() {
			s.samples[f] = s.samplesOfType(f, f.valueType, "")
		}
	}
	least := s.holders[s.top].draft
	for batch := range slices.Chunk(arguments, batchSize) {
		before, after := maps.Clone(least), maps.Clone(least)
		var edited []*field
		for _, f := range batch {
			if values := s.samples[f].values; values != nil {
				maps.Copy(before, draft{}.with(f, values[0]))
				maps.Copy(after, draft{}.with(f, values[1]))
				edited = append(edited, f)
			}
		}
		if edited == nil {
			continue
		}
		// This spares a plan. Blocks with no defaults can only lead to a replacement too many.
		state, config := maps.Clone(s.holders[s.top].state.(map[string]any)), s.config(before)
		for _, f := range edited {
			state[f.top().name] = f.top().in(config)
		}
		result := s.edit(instance{state: state}, after, edited[0])
		if result.effect != schema.InPlace {
			s.Unlearnt(s.resourceType, edited[0].path+" and its batch", fmt.Sprint(faultText(result.faults), result.forcedBy))
			continue
		}
		for _, f := range edited {
			s.learnt.Arguments[f.path] = &schema.Argument{Change: schema.InPlace}
		}
	}
}
