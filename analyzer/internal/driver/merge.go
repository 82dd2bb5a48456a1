package driver

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/analysis/rules"
)

// group is one fault, with the result that each root has for it.
type group struct {
	finding.Finding
	// members are by level, worst first. The first speaks for all.
	members []member
}

type member struct {
	*rules.Result
	review *review
}

// merge makes one finding of each fault that Terraform would show, in the order of the report.
func merge(reviews []*review) []*group {
	var members []member
	for _, reviewed := range reviews {
		for _, result := range reviewed.results {
			if !result.Hidden {
				members = append(members, member{Result: result, review: reviewed})
			}
		}
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.rank(), b.rank()) })
	type place struct {
		identity, file string
		line           int
		at             hcl.Range
	}
	var groups []*group
	byPlace := map[place][]*group{}
	for _, m := range members {
		key := place{m.Identity, m.File, m.Line, m.At}
		if at := slices.IndexFunc(byPlace[key], m.belongsTo); at >= 0 {
			byPlace[key][at].add(m)
			continue
		}
		g := &group{Finding: m.Finding, members: []member{m}}
		byPlace[key], groups = append(byPlace[key], g), append(groups, g)
	}
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Address, b.Address))
	})
	fingerprint(groups)
	return groups
}

func (m member) rank() int {
	rank := 2 * slices.Index([]finding.Level{finding.Failure, finding.Warning, finding.Notice}, m.Level)
	if m.review.target.Head.Example {
		rank++
	}
	return rank
}

// belongsTo keeps apart the calls of one module whose instances are harmed, as each needs its own moves.
func (m member) belongsTo(g *group) bool {
	return len(m.Instances) == 0 || m.Address == g.Address || m.Root != g.Root
}

func (g *group) add(m member) {
	g.members = append(g.members, m)
	if m.Level != g.Level {
		return
	}
	g.Environments = rules.WithEnvironments(g.Environments, m.Environments...)
	g.Instances = rules.Union(g.Instances, m.Instances)
}

func fingerprint(groups []*group) {
	seen := map[string]int{}
	for _, g := range groups {
		identity := g.members[0].Identity
		if len(g.Instances) > 0 || rootplan.IsRemote(g.members[0].At) {
			identity += " " + g.Address
		}
		if seen[identity]++; seen[identity] > 1 {
			identity += " " + strconv.Itoa(seen[identity])
		}
		sum := sha256.Sum256([]byte(identity))
		g.Fingerprint = hex.EncodeToString(sum[:12])
	}
}
