package generate

import (
	"fmt"
	"math/rand/v2"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// otherInputs returns assignments that give some of the root's variables other valid values.
func (g *generator) otherInputs() (lines string) {
	for _, s := range g.settings {
		if g.chance(60) {
			lines += s.name + " = " + pick(g, s.kind.values...) + "\n"
		}
	}
	for _, s := range g.sources {
		if s.module.call != nil || s.home > inTfvars || g.chance(30) {
			continue
		}
		var items []item
		for range pick(g, 0, 1, 2, 3, 5) {
			items = append(items, g.newItem(items))
		}
		if len(items) > 0 || !s.validated {
			lines += s.name + " = " + s.literal(items) + "\n"
		}
	}
	return string(hclwrite.Format([]byte(lines)))
}

// ReleasedSource is how the callers of a Release name its module.
const ReleasedSource = "git::https://github.com/acme/network.git?ref=main"

// Release is a change to a module, and roots in other repositories that call it.
type Release struct {
	Change
	Callers []map[string]string
}

// NewRelease returns the release of a seed. The first caller takes the module's
// defaults, and the others give their own inputs, with which the base may not apply.
func NewRelease(seed uint64, dialect Dialect, callers int) Release {
	g := &generator{rng: rand.New(rand.NewPCG(seed/SeedsPerBase, 3)), dialect: dialect, taken: map[string]int{}, library: true}
	g.buildBase()
	var release Release
	for inputs := ""; len(release.Callers) < callers; inputs = g.otherInputs() {
		call := fmt.Sprintf("module \"network\" {\nsource = %q\n\n%s}", ReleasedSource, inputs)
		release.Callers = append(release.Callers, tree{"main.tf": {call}}.files())
	}
	release.Change = g.change(seed)
	return release
}
