package learn

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/model/schema/generate/plugin"
)

// firstMembers is how many members of an enumeration are tried before all pairs are: only if these disagree.
const firstMembers = 5

// aboutReplacing picks the flags to try beside each argument. Trying all would square the work.
var aboutReplacing = regexp.MustCompile(`replace|recreate|force_new|assign_ipv6`)

func (s *study) attribute(f *field, holder instance) (*schema.Argument, []plugin.Fault) {
	sample := s.samplesOf(f)
	values := sample.values
	if values == nil {
		return nil, []plugin.Fault{{Text: "it takes values of any type"}}
	}
	// The first value must differ from what stands there when it is left out.
	if !f.required && same(values[0], f.in(holder.planned)) {
		values = append([]any{values[1], values[0]}, values[2:]...)
	}
	first := s.repaired(holder.draft.with(f, values[0]), f, s.create)
	for i := 1; i < len(values) && first.faults != nil && sample.closed; i++ {
		values = append(slices.Clone(values[1:]), values[0])
		first = s.create(holder.draft.with(f, values[0]))
	}
	a := &schema.Argument{}
	if faults := s.changes(a, f, first, values, sample); a.Change == schema.NotLearnt {
		return nil, faults
	}
	// Within the older SDK's blocks, where most attributes are, one that changes in place is taken to
	// be set and unset in place too. That halves the calls, and can claim no false replacement.
	if s.learnt.Legacy && !f.atTop() && a.Change != schema.Depends && a.Change != schema.Replaces && len(first.draft) == len(holder.draft.with(f, nil)) {
		if a.ToUnknown = a.Change; !f.required {
			if a.Set, a.Unset = a.Change, a.Change; f.computed {
				a.Unset = schema.NoChange
			}
			s.leftOut(a, f, f.in(holder.planned))
		}
	} else if a.ToUnknown = s.edit(first, first.draft.with(f, unknown), f).effect; !f.required {
		s.presence(a, f, holder, first)
	}
	s.spellings(a, f, first, sample.respaced)
	if a.Change == schema.InPlace && f.atTop() {
		s.flags(a, f, first.draft, values[1])
	}
	// A provider that ignores an edit here may heed it beside other arguments.
	if !f.writeOnly && f.top().name != "timeouts" {
		for _, effect := range []*schema.Effect{&a.Change, &a.Set, &a.ToUnknown} {
			if *effect == schema.NoChange {
				*effect = schema.Depends
			}
		}
	}
	return a, nil
}

// note keeps what an update makes unknown.
func (s *study) note(a *schema.Argument, result answer) schema.Effect {
	a.Unsettles = slices.Compact(slices.Sorted(slices.Values(append(a.Unsettles, result.unknown...))))
	return result.effect
}

// changes edits one value into another, in more ways where the answer may turn on them.
func (s *study) changes(a *schema.Argument, f *field, first instance, values []any, sample samples) (faults []plugin.Fault) {
	instances, effects := map[int]instance{0: first}, map[[2]int]schema.Effect{}
	ask := func(from, to int) schema.Effect {
		if effect, asked := effects[[2]int{from, to}]; asked {
			return effect
		}
		if _, made := instances[from]; !made {
			instances[from] = s.create(first.draft.with(f, values[from]))
		}
		result := s.edit(instances[from], first.draft.with(f, values[to]), f)
		if result.faults != nil && f.valueType == cty.String && !sample.closed && instances[from].faults == nil {
			result = s.renamed(instances[from], f, values[from], values[to])
		}
		if faults == nil {
			faults = result.faults
		}
		effects[[2]int{from, to}], a.Change = result.effect, a.Change.And(s.note(a, result))
		return result.effect
	}
	ask(0, 1)
	if !sample.closed && !sample.ordered || first.faults != nil {
		return faults
	}
	for i := 1; i < min(len(values), firstMembers) && (i < 2 || f.atTop() || a.Change == schema.NotLearnt); i++ {
		ask(0, i)
		ask(i, 0)
	}
	switch {
	case a.Change != schema.Depends:
	case sample.closed:
		a.Pairs = map[string]schema.Effect{}
		for from := range values {
			for to := range values {
				if from == to {
					continue
				}
				if effect := ask(from, to); effect == schema.InPlace || effect == schema.Replaces {
					a.Pairs[fmt.Sprint(values[from], ">", values[to])] = effect
				}
			}
		}
	case f.valueType == cty.Number && ask(0, 1) != schema.NoChange && ask(1, 0) != schema.NoChange:
		if a.Grow, a.Shrink = ask(0, 1), ask(1, 0); values[0].(int64) > values[1].(int64) {
			a.Grow, a.Shrink = a.Shrink, a.Grow
		}
	}
	return faults
}

// renamed edits a name together with all that repeats it, as a table's key and the attribute that it names.
func (s *study) renamed(before instance, f *field, from, to any) answer {
	after, config := before.draft.with(f, to), s.config(before.draft)
	for _, other := range s.arguments {
		if other.valueType == cty.String && other.in(config) == from && (!other.atTop() || !other.required) {
			after = after.with(other, to)
		}
	}
	result := s.edit(before, after, f)
	if result.effect == schema.Replaces && !slices.ContainsFunc(result.forcedBy, func(path plugin.Path) bool { return dotted(path) == f.path }) {
		result.effect = schema.NotLearnt
	}
	return result
}

// presence learns what setting and unsetting do.
func (s *study) presence(a *schema.Argument, f *field, holder, with instance) {
	without := holder
	if _, isSet := holder.draft[f]; isSet || len(with.draft) != len(holder.draft.with(f, nil)) {
		without = s.create(with.draft.without(f))
	}
	a.Set = s.note(a, s.edit(without, with.draft, f))
	a.Unset = s.note(a, s.edit(with, without.draft, f))
	s.leftOut(a, f, f.in(without.planned))
}

// leftOut reads the value that a new instance is planned with where the argument is not set.
func (s *study) leftOut(a *schema.Argument, f *field, unset any) {
	a.Chosen = unset == unknown
	switch text := fmt.Sprint(unset); {
	case a.Chosen:
		// The state holds what the provider chose, which may be this very value.
		a.Set = schema.Depends
	case unset == nil || f.holdsObjects() || !f.valueType.IsPrimitiveType():
		if f.computed && a.Unset == schema.NoChange {
			a.Set = schema.Depends
		}
	case strings.Contains(text, "example") || text != "" && text != "true" && strings.Contains(s.Settings, `"`+text+`"`):
		a.Set, a.Unset = schema.Depends, schema.Depends
	case a.Unset == schema.NoChange:
		// A default for new instances only.
		a.Set = schema.Depends
	default:
		a.Default = &text
	}
}

// spellings learns which other ways to write a value the provider takes for the same value.
func (s *study) spellings(a *schema.Argument, f *field, first instance, respaced string) {
	text, isText := first.draft[f].(string)
	if !isText || a.Change == schema.NoChange {
		return
	}
	ignores := func(other string) bool {
		return other != text && s.edit(first, first.draft.with(f, other), f).effect == schema.NoChange
	}
	if respaced != "" {
		a.JSON = ignores(respaced)
		return
	}
	if f.atTop() || a.Change != schema.InPlace {
		a.Respelt = ignores(strings.ToUpper(text)) || text == strings.ToUpper(text) && ignores(strings.ToLower(text))
	}
	if a.Change == schema.Replaces && strings.HasPrefix(text, "example") {
		a.TrailingDot = ignores(text + ".")
		if strings.HasPrefix(s.resourceType, "google_") {
			// The state holds the path that the API gave back.
			linked := s.create(first.draft.with(f, "projects/example/global/things/"+text))
			a.Qualified = s.edit(linked, first.draft, f).effect == schema.NoChange
		}
	}
}

// flags learns which boolean arguments turn an update into a replacement.
func (s *study) flags(a *schema.Argument, f *field, before draft, after any) {
	for _, flag := range s.top.children {
		if flag == f || !flag.settable || flag.valueType != cty.Bool || !aboutReplacing.MatchString(flag.name) {
			continue
		}
		flagged := s.create(before.with(flag, true))
		if s.edit(flagged, flagged.draft.with(f, after), f).effect == schema.Replaces {
			if a.ReplacesIf == nil {
				a.ReplacesIf = map[string]bool{}
			}
			a.ReplacesIf[flag.name] = true
		}
	}
}
