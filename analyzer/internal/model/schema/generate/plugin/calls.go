package plugin

import (
	"context"
	"fmt"
)

// Path leads into a value. A step is a name or key, or an index.
type Path []any

// Fault is an error that the provider reports.
type Fault struct {
	Text string
	Path Path
}

// Planned is the provider's answer to a proposed change.
type Planned struct {
	State           any
	RequiresReplace []Path
	Faults          []Fault
	// Legacy is set for a type written with the older SDK, which does not tell null from empty.
	Legacy bool
}

func (p *Provider) configure(ctx context.Context) error {
	// A provider made of several servers finds out here which of them serves what.
	if _, err := p.call(ctx, "GetSchema", "GetProviderSchema", nil); err != nil {
		return err
	}
	reply, err := p.call(ctx, "Configure", "ConfigureProvider", message(nil).withBytes(1, []byte("1.15.0")).withValue(2, p.Config))
	if err != nil {
		return err
	}
	if found := faults(reply.all(1)); len(found) > 0 {
		return fmt.Errorf("configuring: %s", found[0].Text)
	}
	return nil
}

// Validate returns what is wrong with a resource's configuration.
func (p *Provider) Validate(ctx context.Context, resourceType string, config any) ([]Fault, error) {
	request := message(nil).withBytes(1, []byte(resourceType)).withValue(2, config)
	reply, err := p.call(ctx, "ValidateResourceTypeConfig", "ValidateResourceConfig", request)
	return faults(reply.all(1)), err
}

// Plan asks what a change of one instance does. The prior state of a new instance is nil.
func (p *Provider) Plan(ctx context.Context, resourceType string, prior, proposed, config any) (Planned, error) {
	request := message(nil).withBytes(1, []byte(resourceType)).withValue(2, prior).withValue(3, proposed).withValue(4, config)
	reply, err := p.call(ctx, "PlanResourceChange", "PlanResourceChange", request)
	if err != nil {
		return Planned{}, err
	}
	planned := Planned{Faults: faults(reply.all(4)), Legacy: reply.one(5).number() == 1}
	if len(planned.Faults) > 0 {
		return planned, nil
	}
	for _, path := range reply.all(2) {
		planned.RequiresReplace = append(planned.RequiresReplace, path.path())
	}
	if planned.State, err = reply.one(1).value(); err != nil {
		planned.Faults = []Fault{{Text: "unreadable planned state: " + err.Error()}}
	}
	return planned, nil
}

func faults(diagnostics []message) []Fault {
	const severityError = 1
	var found []Fault
	for _, d := range diagnostics {
		if d.one(1).number() == severityError {
			found = append(found, Fault{string(d.one(2)) + ": " + string(d.one(3)), d.one(4).path()})
		}
	}
	return found
}
