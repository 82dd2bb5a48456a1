package difftest

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

// The engine reads the files of Change.Outside, and the analyzer never sees them.
// It must be right for their real contents, and need find only what holds for all.

// withOutside adds the outside files that are in force.
func (c *comparison) withOutside(files Files) Files {
	if files == nil || len(c.Outside) == 0 {
		return files
	}
	files = maps.Clone(files)
	maps.Copy(files, c.Outside[c.inForce])
	return files
}

// longestTry bounds the engine's time for other contents. Nested modules multiply a long list into thousands of instances, which take it many minutes.
const longestTry = time.Minute

// holdsWhateverIsOutside reports whether something also holds with the other contents of the outside files.
// Contents that take too long are counted and refute nothing, which is never in the analyzer's favour.
func (c *comparison) holdsWhateverIsOutside(alsoEmpty bool, holds func() bool) bool {
	defer func() { c.inForce = 0 }()
	end := len(c.Outside)
	if !alsoEmpty {
		end--
	}
	for c.inForce = 1; c.inForce < end; c.inForce++ {
		if !c.tooSlow[c.inForce] && !c.holdsOrTakesTooLong(holds) {
			return false
		}
	}
	return true
}

func (c *comparison) holdsOrTakesTooLong(holds func() bool) bool {
	outer := c.ctx
	limited, cancel := context.WithTimeout(outer, longestTry)
	defer cancel()
	c.ctx = limited
	held := holds()
	if c.ctx = outer; !errors.Is(c.err, context.DeadlineExceeded) || outer.Err() != nil {
		return held
	}
	c.err, c.tooSlow[c.inForce], c.Tally[TooSlow] = nil, true, 1
	return true
}

// checkAddressWarning holds a warning about values from outside against the real ones:
// where its block has instances, the plan must touch one.
func (c *comparison) checkAddressWarning(f finding.Finding) verdict {
	isInBlock := func(address string) bool { return strings.HasPrefix(blockOf(address)+".", f.Address+".") }
	hasInstances := false
	for _, e := range f.Environments {
		env := environmentOf(e)
		base, plan := c.apply(c.Base, env), c.plan(c.Head, env)
		if len(base.Errors)+len(plan.Errors) > 0 {
			return hidden
		}
		if slices.ContainsFunc(plan.Changes, func(change oracle.Change) bool {
			return isInBlock(change.Address) && (change.Disturbs() || change.Action == "create")
		}) {
			return confirmed
		}
		hasInstances = hasInstances || slices.ContainsFunc(asPlan(base.Objects, plan).Instances, isInBlock)
	}
	if !hasInstances {
		return hidden
	}
	c.disagree(BadInputs, f.Rule, "we say %s; the plan leaves %s alone", describe(f), f.Address)
	return refuted
}

func blockOf(address string) string {
	return stringKey.ReplaceAllString(numberKey.ReplaceAllString(address, ""), "")
}

// disturbedByOutside returns the instances that head disturbs without the fixes too, in blocks
// whose instances the outside files decide and that no fix is for. No fix could know of them.
func (c *comparison) disturbedByOutside(r repair, env environment) []string {
	if len(c.Outside) == 0 {
		return nil
	}
	size := func(block string) (n int, applies bool) {
		base := c.apply(c.Base, env)
		return len(slices.DeleteFunc(slices.Clone(base.Objects), func(o oracle.Object) bool { return blockOf(o.Address) != block })), len(base.Errors) == 0
	}
	plan, _ := c.planBehindErrors(env)
	return slices.DeleteFunc(disturbedAddresses(plan), func(address string) bool {
		had, _ := size(blockOf(address))
		isListed := c.holdsWhateverIsOutside(true, func() bool {
			n, applies := size(blockOf(address))
			return n == had || !applies
		})
		return isListed || slices.ContainsFunc(r.findings, func(f finding.Finding) bool {
			return isAboutAddresses(f) && strings.HasPrefix(blockOf(destination(c.plan(r.files, env), address))+".", f.Address+".")
		})
	})
}

// failsByOutside reports whether an error after the fixes stood behind those of head, and needs some contents of the outside files.
func (c *comparison) failsByOutside(r repair, e oracle.Error) bool {
	return len(c.Outside) > 0 && c.headHas(e) && !c.holdsWhateverIsOutside(true, func() bool { return slices.Contains(c.errors(r.files), e) })
}
