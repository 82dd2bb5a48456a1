// Package learn finds out from a running provider what edits do to an instance of a
// resource type. It makes up an instance, edits one argument at a time, and reads the plans.
package learn

import (
	"context"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/model/schema/generate/plugin"
)

// A call costs in proportion to the size of the type. Of a type with more than
// largeType arguments, only the shallowest few are studied one by one, and the
// rest in batches, unless it is a hugeType. Only the older SDK plans a batch of unchecked values.
const largeType, hugeType, fewArguments = 1000, 40_000, 30

// Provider answers as package plugin does.
type Provider interface {
	Validate(ctx context.Context, resourceType string, config any) ([]plugin.Fault, error)
	Plan(ctx context.Context, resourceType string, prior, proposed, config any) (plugin.Planned, error)
}

// Subject is a configured provider.
type Subject struct {
	Provider Provider
	Version  string
	// Requests counts those that it has sent to its API.
	Requests func() int64
	// Settings is the text of its configuration. A value from there is no default.
	Settings string
	// Unlearnt is told why nothing was learnt of an argument.
	Unlearnt func(resourceType, path, reason string)
}

// study is the work on one type.
type study struct {
	Subject
	ctx          context.Context
	resourceType string
	top          *field
	arguments    []*field
	samples      map[*field]samples
	// holders has for each block an instance with that block, and otherwise as little as it takes.
	holders map[*field]instance
	// control is the answer when nothing is edited. What it shows comes from the made-up state.
	control answer
	// triesAnything widens repairs.
	triesAnything bool
	crashes       int
	err           error
	learnt        *schema.Behaviour
}

// Behaviour studies one resource type.
func (subject Subject) Behaviour(ctx context.Context, resourceType string, block *tfjson.SchemaBlock) (*schema.Behaviour, error) {
	s := &study{
		Subject: subject, ctx: ctx, resourceType: resourceType, top: newResource(block),
		samples: map[*field]samples{}, holders: map[*field]instance{},
		learnt: &schema.Behaviour{Version: subject.Version, Arguments: map[string]*schema.Argument{}},
	}
	var deep []*field
	if s.arguments = s.top.arguments(); len(s.arguments) > largeType {
		s.arguments, deep = s.arguments[:fewArguments], s.arguments[fewArguments:]
	}
	least := s.least()
	s.holders[s.top] = least
	s.control = s.edit(least, least.draft, nil)
	for _, f := range s.arguments {
		if argument, faults := s.argument(f); argument != nil {
			s.learnt.Arguments[f.path] = argument
		} else {
			s.Unlearnt(resourceType, f.path, faultText(faults))
		}
	}
	if len(deep) < hugeType && least.faults == nil && s.learnt.Legacy {
		s.inBatches(deep)
	}
	s.doubtEditsInSets()
	return s.learnt, s.err
}

func (s *study) argument(f *field) (*schema.Argument, []plugin.Fault) {
	holder := s.holders[f.parent]
	switch {
	case holder.faults != nil:
		s.holders[f] = holder
		return nil, holder.faults
	case f.holdsObjects():
		return s.block(f, holder)
	}
	return s.attribute(f, holder)
}

func (s *study) block(f *field, holder instance) (*schema.Argument, []plugin.Fault) {
	count := max(1, f.minItems)
	one := s.repaired(holder.draft.with(f, objects(count)), f, s.steady)
	if s.holders[f] = one; one.faults != nil {
		return nil, one.faults
	}
	a := &schema.Argument{}
	if !f.isBlock {
		if a.ToUnknown = s.edit(one, one.draft.with(f, unknown), f).effect; a.ToUnknown == schema.NoChange {
			a.ToUnknown = schema.Depends
		}
	}
	if f.nesting != tfjson.SchemaNestingModeSingle && f.maxItems != count {
		two := s.create(one.draft.with(f, objects(count+1)))
		a.Change = s.note(a, s.edit(one, two.draft, f)).And(s.note(a, s.edit(two, one.draft, f)))
	}
	if !f.required {
		s.presence(a, f, holder, one)
	}
	return a, nil
}

// doubtEditsInSets allows for the older SDK, to which an edited object in a set is
// a new one: any of its arguments that is set and forces replacement then does so.
func (s *study) doubtEditsInSets() {
	for _, set := range s.arguments {
		if !s.learnt.Legacy || set.nesting != tfjson.SchemaNestingModeSet {
			continue
		}
		var inside []*schema.Argument
		for path, a := range s.learnt.Arguments {
			if strings.HasPrefix(path, set.path+".") {
				inside = append(inside, a)
			}
		}
		if !slices.ContainsFunc(inside, func(a *schema.Argument) bool { return a.Change == schema.Replaces }) {
			continue
		}
		for _, a := range inside {
			for _, effect := range []*schema.Effect{&a.Change, &a.Set, &a.Unset, &a.ToUnknown} {
				if *effect == schema.InPlace {
					*effect = schema.Depends
				}
			}
		}
	}
}
