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
	// needs are the findings whose blocks it reads, or which must be mended with it.
	needs []*link
}

// fixAddresses mends together the shifts and address changes that depend on each other, and then tries the notices.
func (f *fixer) fixAddresses() {
	for _, isAdvice := range []bool{false, true} {
		var links []*link
		for _, g := range f.findings {
			if kind := g.Members[0].FixKind; kind.ChangesAddresses() && isAdvice == (kind == rules.KeyBeforeShift) && !f.isMended(g) && g.Members[0].In.Applied {
				links = append(links, &link{Finding: g})
			}
		}
		if f.guard(func() { connect(links) }) != nil {
			return
		}
		for _, cluster := range clusters(links) {
			f.fixCluster(cluster)
		}
	}
}

func connect(links []*link) {
	owners := map[blockPlace][]*link{}
	for _, l := range links {
		for _, place := range l.places() {
			owners[place] = append(owners[place], l)
		}
	}
	if len(links) < 2 {
		return
	}
	for _, l := range links {
		places := l.places()
		for _, m := range l.Members {
			for _, step := range m.Steps() {
				for before := range step.Before() {
					places = append(places, placeOfBlock(before.Block))
				}
			}
		}
		for _, place := range places {
			for _, other := range owners[place] {
				if other != l && !slices.Contains(l.needs, other) {
					l.needs = append(l.needs, other)
				}
			}
		}
	}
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

// clusters returns the links that are connected either way, in their order.
func clusters(links []*link) [][]*link {
	var all [][]*link
	for rest := slices.Clone(links); len(rest) > 0; {
		inside := map[*link]bool{rest[0]: true}
		for grown := true; grown; {
			grown = false
			for _, l := range rest {
				for _, other := range l.needs {
					if inside[l] != inside[other] {
						inside[l], inside[other], grown = true, true, true
					}
				}
			}
		}
		all = append(all, slices.DeleteFunc(slices.Clone(rest), func(l *link) bool { return !inside[l] }))
		rest = slices.DeleteFunc(rest, func(l *link) bool { return inside[l] })
	}
	return all
}

// fixCluster mends all of a cluster or else as much as holds, from its origins on.
// A finding is never mended without those that it needs, as its instances would be disturbed all the same.
func (f *fixer) fixCluster(cluster []*link) {
	proved, refusal := f.proveMoves(cluster)
	refusals := map[*link]string{cluster[0]: refusal}
	if proved == nil && len(cluster) > 1 {
		proved, refusals = f.provePart(cluster)
	}
	if proved != nil {
		f.trials++
		proved.trial, f.offers = f.trials, append(f.offers, proved)
	}
	for _, l := range cluster {
		if !f.isMended(l.Finding) {
			l.Remedy = strings.TrimSpace(refusals[l] + " " + l.Remedy)
		}
	}
}

func (f *fixer) provePart(cluster []*link) (proved *offer, refusals map[*link]string) {
	refusals = map[*link]string{}
	var kept []*link
	slices.SortStableFunc(cluster, func(a, b *link) int { return len(a.needs) - len(b.needs) })
	for _, l := range cluster {
		more := slices.DeleteFunc(append([]*link{l}, l.needs...), func(other *link) bool { return slices.Contains(kept, other) })
		if at := slices.IndexFunc(more, func(other *link) bool { _, isRefused := refusals[other]; return isRefused }); at >= 0 {
			refusals[l] = "No fix is offered, as it depends on " + more[at].Address + ", which has none."
		} else if len(more) > 0 {
			next, refusal := f.proveMoves(slices.Concat(kept, more))
			if next != nil {
				proved, kept = next, append(kept, more...)
			} else {
				refusals[l] = refusal
			}
		}
	}
	return proved, refusals
}

// proveMoves returns the first candidate that holds, or else what to tell users.
func (f *fixer) proveMoves(links []*link) (*offer, string) {
	var evidence []fix.Evidence
	var findings []*Finding
	for _, l := range links {
		findings = append(findings, l.Finding)
		for _, m := range l.Members {
			evidence = append(evidence, fix.Evidence{Result: m.Result, In: m.In.root()})
		}
	}
	patches, err := f.addressPatches(evidence)
	if refusal, isRefused := errors.AsType[fix.Refusal](err); isRefused {
		return nil, string(refusal)
	}
	for _, patch := range patches {
		if _, applies := patch.Apply(f.Head); !applies {
			continue
		}
		if candidate := (offer{patch: patch, findings: findings}); len(f.verify(candidate)) == 0 {
			candidate.findings = append(candidate.findings, f.adviceMendedBy(candidate)...)
			return &candidate, ""
		}
	}
	if f.isSpent() {
		return nil, ""
	} else if len(patches) > 0 && patches[0].Has(fix.KeepsPosition) {
		return nil, readsPosition
	}
	return nil, notProved
}

func (f *fixer) addressPatches(evidence []fix.Evidence) (patches []fix.Patch, err error) {
	f.guard(func() {
		patches, err = fix.ForChurn(evidence, func(file string) (roots []fix.Root) {
			for _, b := range f.users(file) {
				roots = append(roots, b.root())
			}
			return roots
		})
		if slices.ContainsFunc(patches, func(patch fix.Patch) bool { return writesSecret(patch, evidence) }) {
			patches, err = nil, fix.Refusal("No fix is offered, as its keys would show a sensitive value.")
		}
	})
	return patches, err
}

// writesSecret reports whether a patch has a key made from a value that is marked sensitive only further on.
func writesSecret(patch fix.Patch, evidence []fix.Evidence) bool {
	for _, change := range patch.Changes {
		for line := range strings.Lines(change.Text) {
			_, key, _ := strings.Cut(line, `["`)
			if slices.ContainsFunc(evidence, func(e fix.Evidence) bool { return e.In.QuotesSecret(key) }) {
				return true
			}
		}
	}
	return false
}

// adviceMendedBy returns the notices about blocks that a rewrite takes along.
func (f *fixer) adviceMendedBy(o offer) []*Finding {
	return slices.DeleteFunc(slices.Clone(f.findings), func(g *Finding) bool {
		first := g.Members[0]
		return first.FixKind != rules.KeyBeforeShift || slices.Contains(o.findings, g) || f.isMended(g) ||
			!o.patch.Has(fix.Rekeys) || !o.patch.Touches(first.Block.Config.Repetition().Range)
	})
}

// extendWithMoves offers a patch with moved blocks, where all that is wrong
// with it is that the keys which it mends are new addresses for what exists.
func (f *fixer) extendWithMoves(o offer, problems []problem) bool {
	var evidence []fix.Evidence
	for _, p := range problems {
		if p.uncovered == nil {
			return false
		}
		evidence = append(evidence, *p.uncovered)
	}
	moves, _ := f.addressPatches(evidence) // a refusal leaves no patches
	for _, next := range moves {
		if patch, fits := o.patch.Then(next); fits && len(f.verify(offer{patch: patch, findings: o.findings})) == 0 {
			f.trials++
			f.offers = append(f.offers, &offer{patch: patch, findings: o.findings, trial: f.trials})
			return true
		}
	}
	return false
}

// tryAfterMoves is for a reference whose fix holds only once what it reads has been moved.
func (f *fixer) tryAfterMoves(t task) {
	for _, moves := range f.offers {
		if moves.patch.Effects != fix.Moves || !f.shareRoot(moves.patch, t.patches[0]) {
			continue
		}
		for _, patch := range t.patches {
			joint, fits := joined(moves, &offer{patch: patch, findings: []*Finding{t.finding}})
			if fits && len(f.verify(*joint)) == 0 {
				moves.patch, moves.findings = joint.patch, joint.findings
				return
			}
		}
	}
}
