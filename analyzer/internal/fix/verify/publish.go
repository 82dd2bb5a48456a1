package verify

import (
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/fix"
)

// publish gives the findings fixes that do not overlap, and that hold together as they do alone.
func (f *fixer) publish() {
	printer := &fix.Printer{Files: f.Head}
	offers := f.withoutCollisions(printer, f.holdingTogether())
	edits := make([][]finding.Edit, len(offers))
	for i, o := range offers {
		edits[i] = printer.Edits(o.patch)
	}
	for i, o := range offers {
		single, others := printer.AsOne(edits[i]), slices.Concat(slices.Concat(edits[:i]...), slices.Concat(edits[i+1:]...))
		if !fix.Collide(single, others) {
			edits[i] = single
		}
		proved := &finding.Fix{Summary: o.patch.Summary, Edits: edits[i]}
		for _, g := range o.findings {
			g.Fix, g.Remedy = proved, ""
		}
	}
}

func joined(offers ...*offer) (*offer, bool) {
	joint := &offer{trial: offers[0].trial}
	patches := make([]fix.Patch, len(offers))
	for i, o := range offers {
		patches[i], joint.findings = o.patch, append(joint.findings, o.findings...)
	}
	var fits bool
	joint.patch, fits = fix.Join(patches...)
	return joint, fits
}

// holdingTogether drops each offer that spoils one before it. Offers that only respell a value cannot.
func (f *fixer) holdingTogether() []*offer {
	var kept []*offer
	for rest := f.offers; len(rest) > 0; {
		var near, far []*offer
		for _, o := range rest {
			if len(near) == 0 || slices.ContainsFunc(near, func(other *offer) bool { return f.shareRoot(o.patch, other.patch) }) {
				near = append(near, o)
			} else {
				far = append(far, o)
			}
		}
		if rest = far; f.holdTogether(near) {
			kept = append(kept, near...)
			continue
		}
		holding := near[:1:1]
		for _, o := range near[1:] {
			if more := append(slices.Clone(holding), o); f.holdTogether(more) {
				holding = more
			}
		}
		kept = append(kept, holding...)
	}
	return kept
}

func (f *fixer) holdTogether(offers []*offer) bool {
	joint, fits := joined(offers...)
	wereApart := slices.ContainsFunc(offers, func(o *offer) bool { return o.trial != joint.trial })
	return fits && (!wereApart || joint.patch.Effects == 0 || len(f.verify(*joint)) == 0)
}

// withoutCollisions makes one fix of those that edit the same line.
func (f *fixer) withoutCollisions(printer *fix.Printer, offers []*offer) []*offer {
	type printed struct {
		parts []*offer
		edits []finding.Edit
	}
	var all []printed
	for _, o := range offers {
		next := printed{parts: []*offer{o}, edits: printer.Edits(o.patch)}
		collides := func(other printed) bool { return fix.Collide(other.edits, next.edits) }
		for at := slices.IndexFunc(all, collides); at >= 0; at = slices.IndexFunc(all, collides) {
			parts := slices.Concat(all[at].parts, next.parts)
			joint, fits := joined(parts...)
			if !fits {
				next.edits = nil
				break
			}
			next, all = printed{parts: parts, edits: printer.Edits(joint.patch)}, slices.Delete(all, at, at+1)
		}
		if len(next.edits) > 0 {
			all = append(all, next)
		}
	}
	merged := make([]*offer, len(all))
	for i, p := range all {
		merged[i], _ = joined(p.parts...) // they did fit above
	}
	return merged
}
