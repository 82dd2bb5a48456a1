package learn

import (
	"errors"
	"slices"

	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/model/schema/generate/plugin"
)

// maxCrashes ends the study of a type, as a large provider takes seconds to start.
const maxCrashes = 4

var givenUp = []plugin.Fault{{Text: "the provider crashed"}}

// instance is a made-up instance that exists.
type instance struct {
	draft          draft
	planned, state any
	faults         []plugin.Fault
}

// answer is what the provider plans for one edit.
type answer struct {
	effect schema.Effect
	// forcedBy has the causes of a replacement.
	forcedBy []plugin.Path
	// unknown has the attributes at the top that are known only after apply.
	unknown []string
	// requests counts those that the provider sent to its API, and that were refused.
	requests int64
	faults   []plugin.Fault
}

func (s *study) config(d draft) any {
	return d.object(s.top, 0, func(f *field, index int) any {
		if values := s.samplesOf(f).values; values != nil {
			return values[index%len(values)]
		}
		return nil
	})
}

func (s *study) stopped() bool { return s.err != nil || s.crashes >= maxCrashes }

func (s *study) failed(err error) bool {
	if errors.Is(err, plugin.ErrLost) {
		s.crashes++
		s.Unlearnt(s.resourceType, "*", err.Error())
	} else if err != nil {
		s.err = err
	}
	return err != nil
}

func (s *study) validate(d draft, fill filler) []plugin.Fault {
	if s.stopped() {
		return givenUp
	}
	faults, err := s.Provider.Validate(s.ctx, s.resourceType, d.object(s.top, 0, fill))
	if s.failed(err) {
		return givenUp
	}
	return faults
}

func (s *study) plan(prior any, d draft) plugin.Planned {
	config := s.config(d)
	if s.stopped() {
		return plugin.Planned{Faults: givenUp}
	}
	planned, err := s.Provider.Plan(s.ctx, s.resourceType, prior, s.top.proposed(prior, config), config)
	if s.failed(err) {
		return plugin.Planned{Faults: givenUp}
	}
	s.learnt.Legacy = s.learnt.Legacy || planned.Legacy
	return planned
}

// create takes the state from the provider's own plan: one without the defaults would be replaced for them.
func (s *study) create(d draft) instance {
	planned := s.plan(nil, d)
	return instance{d, planned.State, s.top.applied(planned.State), planned.Faults}
}

// edit asks what becomes of an instance with another configuration, which differs in the field.
func (s *study) edit(before instance, after draft, edited *field) answer {
	if before.faults != nil {
		return answer{faults: before.faults}
	}
	requests := s.Requests()
	planned := s.plan(before.state, after)
	result := answer{requests: s.Requests() - requests, faults: planned.Faults}
	// Providers also list paths that did not change, which Terraform drops.
	changed := func(path plugin.Path) bool { return !same(at(before.state, path), at(planned.State, path)) }
	forces := func(path plugin.Path) bool {
		return len(path) > 0 && changed(path) && (path[0] != "id" || edited != nil && edited.path == "id")
	}
	switch {
	case planned.Faults != nil:
	case slices.ContainsFunc(planned.RequiresReplace, forces):
		result.effect = schema.Replaces
		result.forcedBy = slices.DeleteFunc(planned.RequiresReplace, func(path plugin.Path) bool { return !forces(path) })
	case result.requests > s.control.requests && edited != nil:
		// What it wanted to know might have changed its answer.
		result.effect = schema.Depends
	case edited != nil && !changed(plugin.Path{edited.top().name}):
		result.effect = schema.NoChange
	default:
		result.effect = schema.InPlace
		for _, f := range s.top.children {
			if f.in(planned.State) == unknown && (edited == nil || f != edited.top() && !slices.Contains(s.control.unknown, f.name)) {
				result.unknown = append(result.unknown, f.name)
			}
		}
	}
	return result
}
