// Package generate makes Terraform configurations, and edits to them, from a
// seed. It writes what people write, with and without their mistakes, and does
// not know which edits fail: only Terraform says that.
package generate

import (
	"fmt"
	"maps"
	"math/rand/v2"
)

// SeedsPerBase consecutive seeds edit the same base, so it is applied once.
const SeedsPerBase = 5

// Dialect is the newer syntax that an engine accepts.
type Dialect struct {
	Removed bool // removed blocks
	Enabled bool // OpenTofu's lifecycle.enabled
}

// Change is a repository before and after some edits, as contents by path.
type Change struct {
	Base, Head map[string]string
	Edits      []string
	// Outside has files that Terraform reads and the repository does not hold: first
	// as they are, and then with other contents, of which the last has empty collections.
	Outside []map[string]string
	// OtherInputs is a tfvars file with other valid values for some variables.
	OtherInputs string
}

// New returns the change of a seed. Now and then its base does not apply.
func New(seed uint64, dialect Dialect) Change {
	g := &generator{rng: rand.New(rand.NewPCG(seed/SeedsPerBase, 1)), dialect: dialect, taken: map[string]int{}}
	g.buildBase()
	return g.change(seed)
}

func (g *generator) change(seed uint64) Change {
	change := Change{Base: g.render(), Outside: g.outside()}
	g.rng = rand.New(rand.NewPCG(seed, 2))
	for range pick(g, 1, 1, 1, 2) {
		change.Edits = append(change.Edits, g.edit())
	}
	for change.Head = g.render(); maps.Equal(change.Base, change.Head); change.Head = g.render() {
		change.Edits = append(change.Edits, g.edit())
	}
	change.OtherInputs = g.otherInputs()
	return change
}

// generator holds one repository, which edits change in place.
type generator struct {
	rng     *rand.Rand
	dialect Dialect
	taken   map[string]int

	modules    []*module
	sources    []*source
	settings   []*setting
	references []*reference
	passages   []*passage
	// note says more about the last edit.
	note string

	providers    bool // null and random are used as well as terraform_data
	environments bool // dev.tfvars and prod.tfvars stand in for terraform.tfvars
	workspaces   bool
	library      bool // it is a module for other repositories, and so has no tfvars
	hides        bool // new collections may come from outside the repository
	crlf         bool
	secrets      bool // root outputs must be declared sensitive
}

func (g *generator) buildBase() {
	g.providers, g.environments, g.workspaces, g.crlf = g.chance(10), g.chance(10), g.chance(6), g.chance(5)
	g.environments, g.hides = g.environments && !g.library, !g.library && g.chance(18)
	root := g.newModule(".", nil)
	g.addBlock(root, g.overCollection(g.view(root), g.chance(75)))
	g.fill(root, 2+g.rng.IntN(3))
	if g.chance(55) {
		g.addPassage(false)
	}
	g.hides = false // what is outside is the same for base and head
}

// fill adds blocks to a module, with the references between them.
func (g *generator) fill(m *module, blocks int) {
	for range blocks {
		switch leaders := filter(m.blocks, (*block).repeated); {
		case m.depth() < 2 && g.chance(16):
			g.addCall(m)
		case len(leaders) > 0 && g.chance(25):
			g.addFollower(pick(g, leaders...))
		default:
			g.addBlock(m, g.repetition(m))
		}
	}
	for _, b := range m.blocks {
		if g.chance(55) {
			g.use(b, g.workingReference(b))
		}
		if g.chance(5) {
			m.move(b.addressAs("former_"+b.name), b.address())
		}
	}
}

func (g *generator) chance(percent int) bool { return g.rng.IntN(100) < percent }

// name returns one of the words, numbered if it was used before.
func (g *generator) name(words ...string) string {
	word := pick(g, words...)
	if g.taken[word]++; g.taken[word] > 1 {
		return fmt.Sprintf("%s_%d", word, g.taken[word])
	}
	return word
}

func pick[T any](g *generator, choices ...T) T { return choices[g.rng.IntN(len(choices))] }

func filter[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, each := range all {
		if keep(each) {
			kept = append(kept, each)
		}
	}
	return kept
}
