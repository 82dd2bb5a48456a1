// Package budget bounds the work of an analysis in counted steps, so that a
// limit falls at the same place on any machine. A [Run] gives each root a
// [Budget], and each phase of the work on that root gets a part of it.
package budget

import "context"

// checkEvery is how many steps pass between two looks at the context.
const checkEvery = 1 << 14

// Budget counts the steps of one root. It is for one goroutine. Evaluation has no
// error path, so a spent budget or an ended context panics with a [Stop].
type Budget struct {
	ctx   context.Context
	spent int
	// end is where the present phase is stopped, and allowed what it was given.
	end, allowed int
	nextCheck    int
}

// New returns a budget of so many steps.
func New(ctx context.Context, steps int) *Budget {
	return &Budget{ctx: ctx, end: steps, allowed: steps}
}

// Spent returns the steps used so far.
func (b *Budget) Spent() int { return b.spent }

// Spend uses steps.
func (b *Budget) Spend(steps int) {
	if b.spent += steps; b.spent < b.nextCheck {
		return
	}
	b.nextCheck = min(b.spent+checkEvery, b.end+1)
	if err := b.ctx.Err(); err != nil {
		panic(Stop{Err: err})
	}
	if b.spent > b.end {
		panic(Stop{Err: PastLimit(b.allowed, "evaluation steps for one root")})
	}
}

// Phase is [Guard] for work that may take at most so many of the steps that are left.
// What it takes past them is not held against later phases.
func (b *Budget) Phase(steps int, work func()) *Stop {
	end, allowed := b.end, b.allowed
	if steps < end-b.spent {
		b.end, b.allowed, b.nextCheck = b.spent+steps, steps, 0
	}
	defer func() { b.spent, b.end, b.allowed = min(b.spent, b.end), end, allowed }()
	return Guard(work)
}

// ForModule returns a budget for work on one module that all roots share. Charging
// it to one would make that root's result depend on which came first.
func (b *Budget) ForModule() *Budget { return New(b.ctx, moduleSteps) }
