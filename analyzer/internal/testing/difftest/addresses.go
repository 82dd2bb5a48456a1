package difftest

import (
	"regexp"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

// What a change means to keep is read from head itself: applied from nothing,
// it makes the objects that its author wants.

func objectAt(objects []oracle.Object, address string) oracle.Object {
	for _, o := range objects {
		if o.Address == address {
			return o
		}
	}
	return oracle.Object{}
}

func disturbed(plan oracle.Answer) []oracle.Change {
	if len(plan.Errors) > 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(plan.Changes), func(c oracle.Change) bool { return !c.Disturbs() })
}

// disturbedAddresses returns their addresses in the state.
func disturbedAddresses(plan oracle.Answer) []string {
	var addresses []string
	for _, change := range disturbed(plan) {
		addresses = append(addresses, change.Previous)
	}
	return addresses
}

func replacedAddresses(plan oracle.Answer) []string {
	plan.Changes = slices.DeleteFunc(slices.Clone(plan.Changes), func(c oracle.Change) bool { return c.Action != "replace" })
	return disturbedAddresses(plan)
}

// destination returns the address that a plan gives to an existing instance.
func destination(plan oracle.Answer, address string) string {
	for _, change := range plan.Changes {
		if change.Previous == address && change.Action != "create" {
			return change.Address
		}
	}
	return address
}

// displaced returns the instances that head disturbs although it wants the same
// object, at an address that no such object reaches.
func (c *comparison) displaced(env environment) []string {
	return c.displacedBy(c.Head, env)
}

func (c *comparison) displacedBy(files Files, env environment) []string {
	plan := c.plan(files, env)
	changes := disturbed(plan)
	if len(changes) == 0 {
		return nil
	}
	had, wanted := c.apply(c.Base, env).Objects, c.apply(files, env).Objects
	arriving := map[string]string{}
	for _, o := range had {
		arriving[destination(plan, o.Address)] = o.Identity
	}
	var addresses []string
	for _, change := range changes {
		identity := objectAt(had, change.Previous).Identity
		elsewhere := slices.ContainsFunc(wanted, func(o oracle.Object) bool { return o.Identity == identity && arriving[o.Address] != identity })
		if elsewhere && objectAt(wanted, change.Address).Identity != identity {
			addresses = append(addresses, change.Previous)
		}
	}
	return addresses
}

var (
	numberKey = regexp.MustCompile(`\[\d+\]`)
	stringKey = regexp.MustCompile(`\["[^"]*"\]`)
)

// rekeyed returns the instances that a plan deletes while it fills their block
// with another kind of key, as when count gives way to for_each. It goes by the address that at gives.
func rekeyed(plan oracle.Answer, at func(oracle.Change) string) []string {
	keyed := func(address, number, text string) string {
		return stringKey.ReplaceAllString(numberKey.ReplaceAllString(address, number), text)
	}
	var addresses []string
	for _, gone := range plan.Changes {
		if gone.Action == "delete" && slices.ContainsFunc(plan.Changes, func(made oracle.Change) bool {
			return made.Action == "create" && keyed(made.Address, "", "") == keyed(at(gone), "", "") &&
				keyed(made.Address, "#", "$$") != keyed(at(gone), "#", "$$")
		}) {
			addresses = append(addresses, gone.Previous)
		}
	}
	return addresses
}

// needless returns the instances that a plan disturbs although as many objects
// with the very same arguments are wanted.
func needless(plan oracle.Answer, had, wanted []oracle.Object) []string {
	surplus := map[string]int{}
	for _, o := range had {
		surplus[o.Content]++
	}
	for _, o := range wanted {
		surplus[o.Content]--
	}
	var addresses []string
	for _, change := range disturbed(plan) {
		if content := objectAt(had, change.Previous).Content; surplus[content] > 0 {
			surplus[content]--
		} else {
			addresses = append(addresses, change.Previous)
		}
	}
	return addresses
}

// checkAddressFailure holds a shift or an address change against the plans of its
// environments: each instance that it names is disturbed, and one is displaced or rekeyed.
func (c *comparison) checkAddressFailure(f finding.Finding) verdict {
	var harmed, displaced, misled []string
	intentKnown := true
	for _, e := range f.Environments {
		env := environmentOf(e)
		plan := c.plan(c.Head, env)
		if len(plan.Errors) > 0 || len(c.apply(c.Base, env).Errors) > 0 {
			return hidden
		}
		harmed = append(harmed, disturbedAddresses(plan)...)
		displaced = slices.Concat(displaced, c.displaced(env), rekeyed(plan, func(gone oracle.Change) string { return gone.Address }))
		misled = append(misled, rekeyed(plan, func(gone oracle.Change) string { return gone.Previous })...)
		intentKnown = intentKnown && len(c.apply(c.Head, env).Errors) == 0
	}
	if spared := without(f.Instances, harmed); len(spared) > 0 || len(f.Instances) == 0 {
		c.disagree(FalseFailure, f.Rule+" of untouched instances", "we say %s of %v; the plan leaves %v alone", describe(f), f.Instances, spared)
		return refuted
	}
	switch {
	case !intentKnown || overlap(f.Instances, displaced):
	case overlap(f.Instances, misled):
		c.Tally[Misled]++
	default:
		c.disagree(FalseFailure, f.Rule+" that is meant", "we say %s of %v; head wants none of them at another address", describe(f), f.Instances)
		return refuted
	}
	return confirmed
}

// checkDisplacedFound looks for a finding, with a fix, where instances are displaced.
func (c *comparison) checkDisplacedFound(findings []finding.Finding) {
	everyDisplaced := func() (all []string) {
		for _, env := range c.environments() {
			all = append(all, c.displaced(env)...)
		}
		return all
	}
	displaced := everyDisplaced()
	if len(displaced) == 0 {
		return
	}
	reported := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !isAboutAddresses(f) })
	if len(reported) == 0 && !c.holdsWhateverIsOutside(false, func() bool { return len(everyDisplaced()) > 0 }) {
		c.Tally[Unknowable]++
		return
	}
	if c.Tally[Displacing]++; len(reported) == 0 {
		c.Tally[DisplacedListed]++
		c.disagree(MissedDisplacement, "displaced", "the plan disturbs %v, which head wants elsewhere; we say %s", displaced, describeAll(findings))
		return
	}
	c.Tally[DisplacedFound]++
	if len(c.Outside) > 0 && slices.ContainsFunc(reported, func(f finding.Finding) bool { return f.Level == finding.Warning && f.Fix == nil }) {
		return // no move can be written for items that nobody can list
	}
	c.Tally[DisplacedListed]++
	if at := slices.IndexFunc(reported, func(f finding.Finding) bool { return f.Fix == nil }); at >= 0 {
		c.disagree(NoFix, reported[at].Rule, "%s has no fix: %s", describe(reported[at]), reported[at].Remedy)
		return
	}
	c.Tally[DisplacedFixed]++
}

// without returns the members of all that are not in some.
func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}

func overlap(a, b []string) bool { return len(without(a, b)) < len(a) }
