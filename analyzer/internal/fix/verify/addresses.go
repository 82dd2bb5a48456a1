package verify

import (
	"errors"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/analysis/rules"
	"tfsteady/analyzer/internal/fix"
	"tfsteady/analyzer/internal/model/address"
)

const (
	notProved     = "No fix is offered, as the one that was tried would still disturb an instance, change a value or bring an error."
	readsPosition = "No fix is offered, as the instances use count.index as a value too, so they would change under any key."
)

// link is a shift or an address change among the others.
type link struct {
	*Finding
	// reads has its own places, and those of other links that its block reads.
	reads []blockPlace
	// leader is another link of its cluster, or itself.
	leader *link
}

// links are those of one round, by the places that they own.
type links map[blockPlace][]*link

// fixAddresses mends the findings of some kinds. Those that depend on each other get one fix.
func (f *fixer) fixAddresses(kinds ...rules.FixKind) {
	var all []*link
	for _, g := range f.findings {
		if first := g.Members[0]; slices.Contains(kinds, first.FixKind) && !g.isMended && first.In.Applied {
			all = append(all, &link{Finding: g})
		}
	}
	var owners links
	if f.guard(func() { owners = connect(all) }) != nil {
		return
	}
	groups := clusters(all, owners)
	tasks, refusals := make([]*task, len(groups)), make([]string, len(groups))
	for i, cluster := range groups {
		var patches []fix.Patch
		patches, refusals[i] = f.draft(cluster)
		tasks[i] = f.newTask(findingsOf(cluster), patches)
	}
	f.settle(tasks)
	for i, cluster := range groups {
		switch {
		case cluster[0].isMended:
			f.takeAlongAdvice(tasks[i])
		case cluster[0].Untried:
		case len(cluster) == 1:
			cluster[0].refuse(refusals[i])
		default:
			f.fixPart(cluster, owners)
		}
	}
}

func (l *link) refuse(reason string) { l.Remedy = strings.TrimSpace(reason + " " + l.Remedy) }

func findingsOf(some []*link) []*Finding {
	findings := make([]*Finding, len(some))
	for i, l := range some {
		findings[i] = l.Finding
	}
	return findings
}

func connect(all []*link) links {
	owners := links{}
	for _, l := range all {
		l.reads = l.places()
		for _, place := range l.reads {
			owners[place] = append(owners[place], l)
		}
	}
	if len(all) < 2 {
		return owners
	}
	for _, l := range all {
		for _, m := range l.Members {
			for _, step := range m.Steps() {
				for before := range step.Before() {
					if place := placeOfBlock(before.Block); owners[place] != nil && !slices.Contains(l.reads, place) {
						l.reads = append(l.reads, place)
					}
				}
			}
		}
	}
	return owners
}

// places returns the finding's block, and the old blocks that it takes objects from.
func (l *link) places() []blockPlace {
	places := []blockPlace{placeOf(l.Members[0].Result)}
	for _, m := range l.Members {
		for _, rename := range m.Renames {
			for _, pair := range rename.Pairs {
				places = append(places, blockPlace{dir: m.Root, address: "from " + pair.From.WithKey(address.Key{}).String()})
			}
		}
	}
	return slices.Compact(places)
}

// needs returns a link and those that must be mended with it.
func (owners links) needs(l *link) []*link {
	needed, seen := []*link{l}, map[*link]bool{l: true}
	for _, place := range l.reads {
		for _, other := range owners[place] {
			if !seen[other] {
				seen[other], needed = true, append(needed, other)
			}
		}
	}
	return needed
}

// clusters returns the links that are connected either way, in their order.
func clusters(all []*link, owners links) (groups [][]*link) {
	for _, l := range all {
		l.leader = l
	}
	for _, l := range all {
		for _, place := range l.reads {
			l.top().leader = owners[place][0].top()
		}
	}
	index := map[*link]int{}
	for _, l := range all {
		at, found := index[l.top()]
		if !found {
			at, index[l.top()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], l)
	}
	return groups
}

func (l *link) top() *link {
	if l.leader != l {
		l.leader = l.leader.top()
	}
	return l.leader
}

// fixPart mends as much of a cluster as holds, from its origins on. A finding is
// never mended without those that it needs, as its instances would be disturbed all the same.
func (f *fixer) fixPart(cluster []*link, owners links) {
	var proved offer
	var kept []*link
	isKept, isRefused := map[*link]bool{}, map[*link]bool{}
	slices.SortStableFunc(cluster, func(a, b *link) int { return len(a.reads) - len(b.reads) })
	refusals := map[*link]string{}
	for _, l := range cluster {
		more := slices.DeleteFunc(owners.needs(l), func(other *link) bool { return isKept[other] })
		if at := slices.IndexFunc(more, func(other *link) bool { return isRefused[other] }); at >= 0 {
			isRefused[l], refusals[l] = true, "No fix is offered, as it depends on "+more[at].Address+", which has none."
		} else if len(more) > 0 {
			next, refusal := f.prove(slices.Concat(kept, more))
			if isRefused[l], refusals[l] = next == nil, refusal; next != nil {
				proved, kept = *next, append(kept, more...)
				for _, other := range more {
					isKept[other] = true
				}
			}
		}
	}
	if len(kept) > 0 {
		t := &task{}
		f.acceptAlone(t, proved)
		f.takeAlongAdvice(t)
	}
	for _, l := range cluster {
		if l.Untried = !l.isMended && f.isSpent(); !l.isMended && !l.Untried {
			l.refuse(refusals[l])
		}
	}
}

// prove returns the first candidate that holds, or else what to tell users.
func (f *fixer) prove(some []*link) (*offer, string) {
	if f.isSpent() {
		return nil, ""
	}
	patches, refusal := f.draft(some)
	for _, patch := range patches {
		if candidate := (offer{patch, findingsOf(some)}); len(f.verify(candidate)) == 0 {
			return &candidate, ""
		}
	}
	return nil, refusal
}

// draft returns the candidates that mend some links together, and what to tell users if none holds.
func (f *fixer) draft(some []*link) (patches []fix.Patch, refusal string) {
	var evidence []fix.Evidence
	for _, l := range some {
		for _, m := range l.Members {
			evidence = append(evidence, fix.Evidence{Result: m.Result, In: m.In.root()})
		}
	}
	patches, err := f.addressPatches(evidence)
	if refusal, isRefused := errors.AsType[fix.Refusal](err); isRefused {
		return nil, string(refusal)
	} else if len(patches) > 0 && patches[0].Has(fix.KeepsPosition) {
		return patches, readsPosition
	}
	return patches, notProved
}

func (f *fixer) addressPatches(evidence []fix.Evidence) (patches []fix.Patch, err error) {
	f.guard(func() { patches, err = fix.ForAddresses(evidence, f.draftUsers()) })
	return patches, err
}

// takeAlongAdvice adds to a proved task the notices about blocks that it rewrites.
func (f *fixer) takeAlongAdvice(t *task) {
	if !t.patch.Has(fix.Rekeys) {
		return
	}
	for _, g := range f.findings {
		if first := g.Members[0]; first.FixKind == rules.KeyBeforeShift && !g.isMended && t.patch.Touches(first.Block.Config.Repetition().Range) {
			g.isMended, t.findings = true, append(t.findings, g)
		}
	}
}
