package budget

import "context"

// Discovery gives the budgets for finding the roots of a run, which end with its context. Roots share
// what is found, so charging it to one would make that root's result depend on which came first.
type Discovery struct{ ctx context.Context }

// ForDiscovery returns the budgets of a run with this context.
func ForDiscovery(ctx context.Context) Discovery { return Discovery{ctx} }

// Source bounds what decides the modules that a root calls.
func (d Discovery) Source() *Budget { return New(d.ctx, 2_000_000) }

// Unit bounds a Terragrunt unit, or a stack with those below it.
func (d Discovery) Unit() *Budget { return New(d.ctx, 10_000_000) }

// Outputs bounds what a unit gives to others.
func (d Discovery) Outputs() *Budget { return New(d.ctx, 2_000_000) }
