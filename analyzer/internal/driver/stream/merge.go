package stream

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rules"
)

// Group is one mistake, with the result that each root has for it.
type Group struct {
	finding.Finding
	// Members are by level, worst first. The first speaks for all.
	Members []Member
	// accepted are the results that a comment accepts.
	accepted []Member
}

// Member is a result, by the places of its root in [Start] and of itself in [Root].
type Member struct {
	*Result
	RootIndex, Index int
}

// merge makes one finding of each mistake that Terraform would show, in the order of the report.
func merge(roots []*Root) []*Group {
	var members []Member
	for _, root := range roots {
		for i := 0; root != nil && i < len(root.Results); i++ {
			members = append(members, Member{Result: &root.Results[i], RootIndex: root.Index, Index: i})
		}
	}
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(a.rank(), b.rank()) })
	type place struct {
		identity, file string
		line           int
		at             hcl.Range
	}
	var groups []*Group
	byPlace := map[place][]*Group{}
	for _, m := range members {
		key := place{m.Identity, m.File, m.Line, m.At}
		at := slices.IndexFunc(byPlace[key], m.belongsTo)
		if at < 0 {
			at, groups = len(byPlace[key]), append(groups, &Group{Finding: m.Finding})
			byPlace[key] = append(byPlace[key], groups[len(groups)-1])
		}
		byPlace[key][at].Members = append(byPlace[key][at].Members, m)
	}
	slices.SortStableFunc(groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Address, b.Address))
	})
	seen := map[string]int{}
	for _, g := range groups {
		g.settle(g.fingerprint(seen))
	}
	return groups
}

// joinTwin lets an earlier finding stand for one that repeats its mistake on the same line, as
// "${a[0].x}-${a[0].y}" does. It reports whether there is one. Twins come one after the other.
func joinTwin(earlier []finding.Finding, f finding.Finding) bool {
	for i := len(earlier) - 1; i >= 0; i-- {
		twin := &earlier[i]
		if twin.File != f.File || twin.Line != f.Line || twin.Rule != f.Rule || twin.Address != f.Address {
			break
		}
		if twin.Level == f.Level && twin.InModule == f.InModule && twin.Fix == f.Fix && slices.Equal(twin.Causes, f.Causes) && slices.Equal(twin.Instances, f.Instances) {
			twin.Environments = rules.WithEnvironments(twin.Environments, f.Environments...)
			return true
		}
	}
	return false
}

func (m Member) rank() int {
	rank := 2 * slices.Index([]finding.Level{finding.Failure, finding.Warning, finding.Notice}, m.Level)
	if m.InExample {
		rank++
	}
	return rank
}

// belongsTo keeps apart the calls of one module whose instances are harmed, as each needs its own moves.
func (m Member) belongsTo(g *Group) bool {
	return len(m.Instances) == 0 || m.Address == g.Address || m.Root != g.Root
}

// fingerprint counts in what is accepted or excluded, so that a comment changes no other finding's.
func (g *Group) fingerprint(seen map[string]int) string {
	identity := g.Members[0].Identity
	harms := func(m Member) bool { return m.Level == g.Level && len(m.Instances) > 0 }
	if slices.ContainsFunc(g.Members, harms) || g.Members[0].Remote {
		identity += " " + g.Address
	}
	if seen[identity]++; seen[identity] > 1 {
		identity += " " + strconv.Itoa(seen[identity])
	}
	sum := sha256.Sum256([]byte(identity))
	return hex.EncodeToString(sum[:12])
}

// settle makes the finding of the members that are neither accepted nor excluded. There may be none.
func (g *Group) settle(fingerprint string) {
	all := g.Members
	g.Members = nil
	for _, m := range all {
		if m.Accepted != nil {
			g.accepted = append(g.accepted, m)
		} else if !m.Excluded {
			g.Members = append(g.Members, m)
		}
	}
	if len(g.Members) == 0 {
		return
	}
	g.Finding = g.Members[0].Finding
	var environments []finding.Environment
	var instances []string
	for _, m := range g.Members {
		if m.Level == g.Level {
			environments, instances = append(environments, m.Environments...), append(instances, m.Instances...)
		}
	}
	g.Environments, g.Instances = rules.WithEnvironments(nil, environments...), rules.Union([]string{}, instances)
	g.Level, g.Fingerprint = g.Members[0].Shown, fingerprint
}
