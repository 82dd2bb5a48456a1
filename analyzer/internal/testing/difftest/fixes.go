package difftest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

// repair is head with the fixes of some findings applied.
type repair struct {
	files    Files
	findings []finding.Finding
	// whole is set when no failure is left that the analyzer or the engine knows of.
	whole bool
	// warned has the instances that a warning about addresses, which has no fix, still names.
	warned []string
}

// checkFixes applies every fix that fits with those before it, and plans the result.
func (c *comparison) checkFixes(findings []finding.Finding) {
	r := repair{whole: c.Tally[Measure(MissedError)]+c.Tally[Measure(MissedDisplacement)]+c.Tally[OtherErrors]+c.Tally[Unknowable] == 0}
	var edits []finding.Edit
	for _, f := range findings {
		if f.Fix != nil {
			if _, err := edited(c.Head, f.Fix.Edits); err != nil {
				c.disagree(UnsafeFix, "does not apply", "the fix of %s: %v", describe(f), err)
				return
			}
			if files, err := edited(c.Head, slices.Concat(edits, f.Fix.Edits)); err == nil {
				edits, r.files, r.findings = append(edits, f.Fix.Edits...), files, append(r.findings, f)
				continue
			}
		}
		if isAboutAddresses(f) && f.Level == finding.Warning {
			r.warned = append(r.warned, f.Instances...)
		}
		r.whole = r.whole && f.Level != finding.Failure && (len(c.Outside) == 0 || !isAboutAddresses(f))
	}
	if r.files == nil {
		return
	}
	c.ifRecorded(func() {
		c.Tally[Fixed]++
		c.checkFormat(r)
		if c.checkFixedErrors(r) {
			c.Tally[FixedClean]++
			for _, env := range c.environments() {
				c.checkFixedInstances(r, env)
			}
		}
		c.checkFixedWarnings(r)
		c.checkOtherInputs(r)
	})
}

// edited returns files with the edits made.
func edited(files Files, edits []finding.Edit) (Files, error) {
	byFile := map[string][]finding.Edit{}
	for _, edit := range edits {
		byFile[edit.File] = append(byFile[edit.File], edit)
	}
	out := maps.Clone(files)
	for name, edits := range byFile {
		text, err := finding.Apply([]byte(files[name]), edits)
		if err != nil {
			return nil, err
		}
		out[name] = string(text)
	}
	return out, nil
}

func (c *comparison) unsafe(r repair, topic, format string, args ...any) {
	c.disagree(UnsafeFix, r.findings[0].Rule+" "+topic, "after the fix of %s "+format, append([]any{describe(r.findings[0])}, args...)...)
}

func (c *comparison) checkFormat(r repair) {
	unformatted := func(files Files) []string {
		return c.ask(oracle.Question{Command: oracle.Format, Files: files}).Unformatted
	}
	if after := unformatted(r.files); len(after) > 0 {
		if spoiled := without(after, unformatted(c.Head)); len(spoiled) > 0 {
			c.unsafe(r, "format", "fmt rewrites %v", spoiled)
		}
	}
}

// checkFixedErrors reports whether the fixed head plans.
func (c *comparison) checkFixedErrors(r repair) bool {
	after := c.errors(r.files)
	switch {
	case len(after) == 0:
		return true
	case len(c.errors(c.Head)) > 0 && !r.whole:
	case len(c.errors(c.Head)) > 0 && c.areUncovered(r, after):
		c.Tally[Uncovered]++
	case !slices.ContainsFunc(after, func(e oracle.Error) bool { return !c.failsByOutside(r, e) }):
		c.Tally[LeftOutside] = 1
	case c.areOthersOfHead(r, after):
		c.Tally[LeftOther] = 1
	default:
		c.unsafe(r, "error", "the plan fails with %v", after)
	}
	return false
}

// areUncovered reports whether errors were hidden by those that the fixes mend:
// each is on a line that head has too, and the next analysis reports it.
func (c *comparison) areUncovered(r repair, errors []oracle.Error) bool {
	report, err := c.Analyze(c.ctx, asFS(c.Base), asFS(r.files), analyzer.Options{Engine: c.Engine, Version: c.Version, Threads: 1})
	return err == nil && !slices.ContainsFunc(errors, func(e oracle.Error) bool {
		lines := strings.Split(r.files[e.File], "\n")
		isOld := e.Line >= 1 && e.Line <= len(lines) && slices.Contains(strings.Split(c.Head[e.File], "\n"), lines[e.Line-1])
		return !isOld || !slices.ContainsFunc(report.Findings, func(f finding.Finding) bool {
			return predicts(f, e) || f.File == e.File && f.Line <= e.Line && e.Line <= f.EndLine
		})
	})
}

// areOthersOfHead reports whether some errors are of kinds that no rule reports, and that the engine gives
// for head too once the declarations that fail first are taken out. Any others must be uncovered ones.
func (c *comparison) areOthersOfHead(r repair, errors []oracle.Error) bool {
	rest := slices.DeleteFunc(slices.Clone(errors), func(e oracle.Error) bool { return !inScope(e) && c.headHas(e) })
	return len(rest) < len(errors) && c.areUncovered(r, rest)
}

// headHas reports whether head has an error of the fixed files, in front or behind others.
func (c *comparison) headHas(e oracle.Error) bool {
	return slices.ContainsFunc(c.environments(), func(env environment) bool {
		_, behind := c.planBehindErrors(env)
		return slices.ContainsFunc(behind, func(other oracle.Error) bool {
			return other.File == e.File && other.Summary == e.Summary && other.Code == e.Code
		})
	})
}

// checkFixedInstances wants the fixed head to make what head makes, and to
// leave alone each existing object that is still wanted.
func (c *comparison) checkFixedInstances(r repair, env environment) {
	meant, made := c.apply(c.Head, env), c.apply(r.files, env)
	switch {
	case len(made.Errors) > 0 && len(meant.Errors) == 0:
		c.unsafe(r, "first apply", "a first apply fails with %v", made.Errors)
		return
	case len(made.Errors) > 0:
		return
	case len(meant.Errors) == 0 && !c.makesTheSame(meant, made):
		c.unsafe(r, "arguments", "a first apply makes other objects than head's")
	case len(meant.Errors) == 0 && meant.Outputs != made.Outputs:
		c.unsafe(r, "outputs", "the outputs differ from head's")
	case c.Tally[Retyped] > 0 && len(without(replacedAddresses(c.plan(r.files, env)), replacedAddresses(c.plan(c.Head, env)))) > 0:
		c.unsafe(r, "null", "the plan replaces an object for a null of another type")
	}
	harmed := needless(c.plan(r.files, env), c.apply(c.Base, env).Objects, made.Objects)
	harmed = append(harmed, without(c.displacedBy(r.files, env), harmed)...)
	if harmed = without(harmed, c.excused(r, env)); len(harmed) == 0 {
		return
	}
	for _, excuse := range []struct {
		measure   Measure
		addresses func(repair, environment) []string
	}{{Following, c.following}, {LeftOutside, c.disturbedByOutside}, {Merged, c.merged}, {Warned, c.stillWarned}, {PastSaving, c.pastSaving}} {
		if harmed = without(harmed, excuse.addresses(r, env)); len(harmed) == 0 {
			c.Tally[excuse.measure] = 1
			return
		}
	}
	if r.whole && len(without(harmed, disturbedAddresses(c.plan(c.Head, env)))) == 0 {
		c.Tally[LeftDisturbed] = 1
	}
	c.unsafe(r, "disturbs", "the plan disturbs %v, which head still wants", harmed)
}

// excused returns the instances that head disturbed already, where the fixes
// did not set out to save them and a failure still warns of the change.
func (c *comparison) excused(r repair, env environment) []string {
	if r.whole {
		return nil
	}
	plan := c.plan(c.Head, env)
	var addresses []string
	for _, o := range c.apply(c.Base, env).Objects {
		if len(plan.Errors) > 0 || slices.Contains(disturbedAddresses(plan), o.Address) {
			addresses = append(addresses, o.Address)
		}
	}
	for _, f := range r.findings {
		addresses = without(addresses, f.Instances)
	}
	return addresses
}

// following returns the instances that keep their address and arguments, and that head changes without the
// fixes too. They follow another instance, by an unknown value or replace_triggered_by, and that one is judged itself.
func (c *comparison) following(r repair, env environment) []string {
	plan, _ := c.planBehindErrors(env)
	had, wanted := c.apply(c.Base, env).Objects, c.apply(r.files, env).Objects
	var addresses []string
	for _, change := range disturbed(plan) {
		if change.Action != "delete" && objectAt(had, change.Previous).Content == objectAt(wanted, change.Address).Content {
			addresses = append(addresses, change.Previous)
		}
	}
	return addresses
}

// stillWarned returns the instances that head disturbs without the fixes too, and that a warning which stays names.
func (c *comparison) stillWarned(r repair, env environment) []string {
	if len(r.warned) == 0 {
		return nil
	}
	plan, _ := c.planBehindErrors(env)
	return slices.DeleteFunc(disturbedAddresses(plan), func(address string) bool { return !slices.Contains(r.warned, address) })
}

// pastSaving returns the instances that head destroys without the fixes too, that no fix is for, and that the
// engine replaces for their edited arguments even where moved blocks lead them to their new addresses. That is no rename.
func (c *comparison) pastSaving(r repair, env environment) []string {
	had, wanted := c.apply(c.Base, env).Objects, c.apply(r.files, env).Objects
	before, _ := c.planBehindErrors(env)
	after, files := c.plan(r.files, env), maps.Clone(r.files)
	var moved []string
	for _, gone := range disturbed(after) {
		old := objectAt(had, gone.Previous)
		isFixed := func(f finding.Finding) bool { return slices.Contains(f.Instances, old.Address) }
		if gone.Action != "delete" || !slices.Contains(before.Changes, gone) || slices.ContainsFunc(r.findings, isFixed) {
			continue
		}
		for _, made := range after.Changes {
			if now := objectAt(wanted, made.Address); made.Action == "create" && now.Identity == old.Identity && now.Content != old.Content {
				files["meant.tf"] += fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", gone.Address, made.Address)
				moved = append(moved, old.Address)
			}
		}
	}
	var addresses []string
	for _, change := range disturbed(c.plan(files, env)) {
		if change.Action == "replace" && slices.Contains(moved, change.Previous) {
			addresses = append(addresses, change.Previous)
		}
	}
	return addresses
}

// merged returns the instances that head disturbs without the fixes too, where several equal ones become one. That is no rename.
func (c *comparison) merged(r repair, env environment) []string {
	had, wanted := c.apply(c.Base, env).Objects, c.apply(r.files, env).Objects
	plan, _ := c.planBehindErrors(env)
	return slices.DeleteFunc(disturbedAddresses(plan), func(address string) bool {
		isOther := func(o oracle.Object) bool { return o.Content != objectAt(had, address).Content }
		return len(slices.DeleteFunc(slices.Clone(had), isOther)) < 2 || len(slices.DeleteFunc(slices.Clone(wanted), isOther)) != 1
	})
}

// planBehindErrors plans head without the declarations that fail, and returns all the errors on the way.
func (c *comparison) planBehindErrors(env environment) (plan oracle.Answer, errors []oracle.Error) {
	for files := c.Head; ; {
		plan = c.plan(files, env)
		all := declarationsOf(files)
		failed := all.withDependents(all.keysAt(plan.Errors))
		if errors = append(errors, plan.Errors...); len(failed) == 0 {
			return plan, errors
		}
		files = all.blank(files, failed)
	}
}

// makesTheSame reports whether two applies make equal objects. A null may differ in type, which it takes from a branch that a fix mends.
func (c *comparison) makesTheSame(meant, made oracle.Answer) bool {
	agreeOn := func(digest func(oracle.Object) string) bool {
		surplus := map[string]int{}
		for _, o := range meant.Objects {
			surplus[digest(o)]++
		}
		for _, o := range made.Objects {
			surplus[digest(o)]--
		}
		maps.DeleteFunc(surplus, func(_ string, n int) bool { return n == 0 })
		return len(surplus) == 0
	}
	if agreeOn(func(o oracle.Object) string { return o.Content }) {
		return true
	} else if !agreeOn(func(o oracle.Object) string { return cmp.Or(o.Values, o.Content) }) {
		return false
	}
	c.Tally[Retyped] = 1
	return true
}

// checkFixedWarnings wants fewer errors with the inputs of each fixed warning.
func (c *comparison) checkFixedWarnings(r repair) {
	for _, f := range r.findings {
		if f.Level != finding.Warning || isAboutAddresses(f) {
			continue
		}
		q := firstEnvironment(f).question(oracle.Plan, c.Head)
		q.Inputs = f.Inputs
		before := c.ask(q)
		q.Files = r.files
		if after := c.ask(q); shows(before, f) && len(after.Errors) >= len(before.Errors) {
			c.unsafe(repair{findings: []finding.Finding{f}}, "inputs", "the inputs %v still give %v", f.Inputs, after.Errors)
		}
	}
}

// checkOtherInputs wants a fix to change nothing for inputs that the repository does not have, where head works with them.
func (c *comparison) checkOtherInputs(r repair) {
	if c.OtherInputs == "" {
		return
	}
	q := c.environments()[0].question(oracle.Apply, c.Head)
	q.Values = c.OtherInputs
	meant := c.ask(q)
	if len(meant.Errors) > 0 {
		return
	}
	c.Tally[FixedElsewhere]++
	q.Files = r.files
	switch made := c.ask(q); {
	case len(made.Errors) > 0:
		c.unsafe(r, "other inputs", "the inputs %q, with which head applies, give %v", c.OtherInputs, made.Errors)
	case !c.makesTheSame(meant, made) || meant.Outputs != made.Outputs:
		c.unsafe(r, "other inputs", "the inputs %q give other objects or outputs than head's", c.OtherInputs)
	}
}
