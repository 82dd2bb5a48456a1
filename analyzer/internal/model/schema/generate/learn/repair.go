package learn

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/model/schema/generate/plugin"
)

// A repair makes at most so many settings, and tries at most so many for each.
const maxRepairs, maxRepairTries = 4, 12

var word = regexp.MustCompile(`[\w.-]*\w`)

// steady creates an instance that, as a control, is not replaced when nothing is edited.
func (s *study) steady(d draft) instance {
	for {
		made := s.create(d)
		control := s.edit(made, d, nil)
		made.faults = control.faults
		for _, path := range control.forcedBy {
			made.faults = append(made.faults, plugin.Fault{Text: "replaced with no edit, for " + madeUpText, Path: path})
		}
		if !s.mendState(made.faults) {
			return made
		}
	}
}

// least makes an instance with as few settings as the provider takes.
func (s *study) least() instance {
	var chosenText []*field
	for _, f := range s.top.children {
		switch {
		case !f.settable || !f.computed:
		case f.valueType == cty.String:
			chosenText = append(chosenText, f)
		case f.valueType == cty.Number && s.samplesOf(f).valid:
			f.inState = s.samplesOf(f).values[1]
		}
	}
	// Text in the state may be taken for a setting that needs others.
	if made := s.steady(draft{}); made.faults != nil && made.planned != nil && s.learnt.Legacy {
		for _, f := range chosenText {
			f.inState = ""
		}
	}
	// Other values of an argument, such as another kind of target, may switch the rest off. So they come last.
	if made := s.repaired(draft{}, nil, s.steady); made.faults == nil {
		return made
	}
	s.triesAnything = true
	defer func() { s.triesAnything = false }()
	return s.repaired(draft{}, nil, s.steady)
}

// mendState takes from the provider's faults the values that it wants in a state, and reports whether there were new ones.
func (s *study) mendState(faults []plugin.Fault) (mended bool) {
	for _, fault := range faults {
		f := s.top
		for name := range strings.SplitSeq(dotted(fault.Path), ".") {
			if i := slices.IndexFunc(f.children, func(child *field) bool { return child.name == name }); i >= 0 {
				f = f.children[i]
			}
		}
		if f.computed && f.inState == nil && f.valueType == cty.String && strings.Contains(fault.Text, madeUpText) {
			if f.inState, mended = stringSamples(f.name, fault.Text).values[0], true; f.settable && s.samplesOf(f).valid {
				f.inState = s.samplesOf(f).values[0]
			}
		}
	}
	return mended
}

// repaired meets rules across arguments: it sets what the provider's faults
// mention, other than the field to keep, until it makes the instance.
func (s *study) repaired(d draft, keep *field, try func(draft) instance) instance {
	made := try(d)
	seen := map[string]bool{}
	for range maxRepairs {
		if made.faults == nil || s.stopped() {
			break
		}
		text := faultText(made.faults)
		seen[text] = true
		best := made
		for _, candidate := range s.repairs(made.draft, keep, text) {
			next := try(candidate)
			if next.faults == nil {
				return next
			}
			if other := faultText(next.faults); !seen[other] && (faultText(best.faults) == text || len(other) < len(faultText(best.faults))) {
				best = next
			}
		}
		if faultText(best.faults) == text {
			break
		}
		made = best
	}
	return made
}

func faultText(faults []plugin.Fault) string {
	var text strings.Builder
	for _, fault := range faults {
		text.WriteString(fault.Text + " " + dotted(fault.Path) + "\n")
	}
	return text.String()
}

func (s *study) repairs(d draft, keep *field, complaint string) []draft {
	words := word.FindAllString(complaint, -1)
	for _, w := range slices.Clone(words) {
		words = append(words, strings.Split(w, ".")...)
	}
	mentioned := func(value any) bool { text, ok := value.(string); return ok && slices.Contains(words, text) }
	var likely, possible []draft
	allAtOnce := d
	for _, f := range s.arguments {
		if _, present := d[f.parent]; f == keep || !present && !f.atTop() && !f.parent.required && !mentioned(f.parent.name) {
			continue
		}
		_, isSet := d[f]
		if f.holdsObjects() {
			if !isSet && mentioned(f.name) {
				likely = append(likely, d.with(f, objects(1)))
			}
			continue
		}
		if !mentioned(f.name) && !f.required {
			continue
		}
		for i, value := range s.samplesOf(f).values {
			switch {
			case isSet && same(d[f], value), !isSet && f.required && i == 0:
			case mentioned(value), mentioned(f.name) && i == 0:
				if mentioned(f.name) {
					allAtOnce = allAtOnce.with(f, value)
				}
				likely = append(likely, d.with(f, value))
			case mentioned(f.name) && (keep != nil || s.triesAnything):
				possible = append(possible, d.with(f, value))
			}
		}
	}
	if len(likely) > 1 {
		likely = slices.Insert(likely, min(len(likely), maxRepairTries/2), allAtOnce)
	}
	all := append(likely, possible...)
	if all = all[:min(len(all), maxRepairTries)]; s.triesAnything {
		return append(all, s.withEachArgument(d)...)
	}
	return all
}

// withEachArgument also tries what no fault mentions, as nothing at all is learnt without the least instance.
func (s *study) withEachArgument(d draft) (all []draft) {
	for _, f := range s.top.children {
		if _, isSet := d[f]; isSet || !f.settable || f.required {
			continue
		}
		if f.holdsObjects() {
			all = append(all, d.with(f, objects(1)))
		} else if values := s.samplesOf(f).values; values != nil {
			all = append(all, d.with(f, values[0]))
		}
	}
	return all
}
