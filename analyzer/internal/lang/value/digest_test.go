package value

import (
	"math/rand/v2"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

type testSource struct{ symbol Symbol }

func (s *testSource) Symbol() Symbol { return s.symbol }

// graphOf returns an attribute of each source. Source i has settings[i], and reads those in edges[i].
func graphOf(edges [][]int, settings []int) []*Value {
	sources, attributes := make([]*testSource, len(edges)), make([]*Value, len(edges))
	for i := range edges {
		sources[i], attributes[i] = &testSource{}, Leaf(cty.String, Opaque, "id", "", hcl.Range{})
		attributes[i].Unknown.Source = sources[i]
	}
	for i, reads := range edges {
		arguments := []*Value{IntOf(settings[i])}
		for _, other := range reads {
			arguments = append(arguments, attributes[other])
		}
		sources[i].symbol = Symbol{Name: "thing", Arguments: TupleOf(arguments)}
	}
	return attributes
}

func reaches(edges [][]int, from, to int, seen map[int]bool) bool {
	seen[from] = true
	for _, next := range edges[from] {
		if !seen[next] && reaches(edges, next, to, seen) {
			return true
		}
	}
	return from == to
}

func TestDigestOnAnyGraph(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		edges := make([][]int, 1+random.IntN(8))
		for i := range edges {
			for range random.IntN(3) {
				edges[i] = append(edges[i], random.IntN(len(edges)))
			}
		}
		settings := random.Perm(len(edges))
		before, same := graphOf(edges, settings), graphOf(edges, settings)
		edited := random.IntN(len(edges))
		settings[edited] = -1
		after, digests := graphOf(edges, settings), NewDigester(nil)
		for _, i := range random.Perm(len(edges)) {
			digests.Of(same[i])
		}
		for i := range edges {
			if digests.Of(before[i]) != digests.Of(same[i]) {
				t.Fatalf("%v: the digest of %d depends on the order of the calls", edges, i)
			}
			if differs := digests.Of(before[i]) != digests.Of(after[i]); differs != reaches(edges, i, edited, map[int]bool{}) {
				t.Fatalf("%v: with %d edited, the digest of %d differs: %t", edges, edited, i, differs)
			}
		}
	}
}
