package difftest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

// The summaries of the errors that count, for_each, indexes and moves can cause.
var (
	keyErrors = []string{
		"Invalid count argument", "Invalid for_each argument", "Invalid for_each set argument", "Invalid enabled argument",
		"Incorrect value type", "Duplicate object key", "Inconsistent conditional result types", "Invalid dynamic for_each value",
	}
	indexErrors = []string{
		"Missing resource instance key", "Unexpected resource instance key", "Invalid index", "Unsupported attribute",
		"Error in function call", "Invalid function argument", "Attempt to get attribute from null value",
		"Attempt to index null value", "Invalid template interpolation value", "Iteration over null value",
	}
	moveErrors = []string{
		"Moved object still exists", "Ambiguous move statements", "Redundant move statement", "Cyclic dependency in move statements",
		"Removed resource still exists", "Removed module still exists", "Removed resource block still exists", "Removed module block still exists",
	}
	importErrors = []string{
		"Configuration for import target does not exist", "Import block target does not exist", "Invalid import 'to' expression",
		"Invalid import 'to' key", "Invalid import id argument",
	}
)

const destroyError = "Instance cannot be destroyed"

func inScope(e oracle.Error) bool {
	return slices.Contains(slices.Concat(keyErrors, indexErrors, moveErrors, importErrors), e.Summary) || e.Summary == destroyError
}

func isAboutAddresses(f finding.Finding) bool {
	return f.Rule == finding.IndexShift || f.Rule == finding.AddressChange
}

// predicts reports whether f stands where e does. A cycle of moves has no place, nor has a
// missing instance to import to. A protected instance is reported where the edit is.
func predicts(f finding.Finding, e oracle.Error) bool {
	switch {
	case e.Summary == destroyError || f.Rule == finding.PreventDestroy:
		block := resourceHeader.ReplaceAllString(e.Code, ".$1.$2")
		return e.Summary == destroyError && f.Rule == finding.PreventDestroy && strings.HasSuffix("."+f.Address, block)
	case e.File == "" && slices.Contains(importErrors, e.Summary):
		return strings.Contains(f.Message, "import") && !isAboutAddresses(f)
	case e.File == "":
		return f.Rule == finding.BadMove && slices.Contains(moveErrors, e.Summary)
	}
	return !isAboutAddresses(f) && f.File == e.File && f.Line <= e.Line && e.Line <= f.EndLine
}

var resourceHeader = regexp.MustCompile(`^resource "(.*)" "(.*)" \{$`)

func shows(answer oracle.Answer, f finding.Finding) bool {
	return slices.ContainsFunc(answer.Errors, func(e oracle.Error) bool { return predicts(f, e) })
}

func describe(f finding.Finding) string {
	return fmt.Sprintf("%s %s at %s:%d %q", f.Rule, f.Level, f.File, f.Line, f.Message)
}

// verdict is what the engine says of a finding.
type verdict int

const (
	confirmed verdict = iota
	refuted
	hidden // another error stops the plan before it gets there
)

// checkFindings asks the engine to show each failure, and each warning by its inputs.
func (c *comparison) checkFindings(findings []finding.Finding) {
	for _, f := range findings {
		if f.Level == finding.Notice || isAboutAddresses(f) && f.Level != finding.Failure && len(c.Outside) == 0 {
			continue
		}
		c.ifRecorded(func() {
			check, measure := c.checkWarning, Warnings
			switch {
			case f.Rule == finding.ForcedReplacement:
				check = c.checkReplacement
			case isAboutAddresses(f) && f.Level == finding.Warning:
				check = c.checkAddressWarning
			case isAboutAddresses(f):
				check, measure = c.checkAddressFailure, Failures
			case f.Level == finding.Failure:
				check, measure = c.checkFailure, Failures
			}
			c.Tally[measure]++
			switch check(f) {
			case confirmed:
				c.Tally[Measure(f.Rule)] = 1
			case hidden:
				c.Tally[Hidden]++
			}
		})
	}
}

func (c *comparison) checkFailure(f finding.Finding) verdict {
	q := c.planQuestion(c.Head, firstEnvironment(f))
	q.Inputs = f.Inputs
	v := c.uncover(q, f)
	if v == refuted {
		c.disagree(FalseFailure, f.Rule, "we say %s; the plan has the errors %v", describe(f), c.ask(q).Errors)
	}
	return v
}

// checkWarning plans from nothing, as the reader of a warning would, unless it is about what exists. Only where
// the change already fails may another error stand in the way.
func (c *comparison) checkWarning(f finding.Finding) verdict {
	env := firstEnvironment(f)
	q := env.question(oracle.Plan, c.Head)
	if f.Rule == finding.PreventDestroy {
		q = c.planQuestion(c.Head, env)
	}
	q.Inputs = f.Inputs
	if shows(c.ask(q), f) {
		return confirmed
	}
	v := refuted
	if len(c.plan(c.Head, c.environments()[0]).Errors) > 0 || len(c.plan(c.Head, env).Errors) > 0 {
		v = c.uncover(q, f)
	}
	if v == refuted {
		inputs, _ := json.Marshal(f.Inputs)
		c.disagree(BadInputs, f.Rule, "we say %s with the inputs %s in %v; that plan has the errors %v", describe(f), inputs, env, c.ask(q).Errors)
	}
	return v
}

// uncover plans until f shows, each time without the declarations that failed,
// since one error can keep the engine from reaching the next.
func (c *comparison) uncover(q oracle.Question, f finding.Finding) verdict {
	for {
		answer := c.ask(q)
		if shows(answer, f) {
			return confirmed
		}
		if len(answer.Errors) == 0 || slices.ContainsFunc(answer.Errors, rejectsInputs) {
			return refuted
		}
		all := declarationsOf(q.Files)
		failed := all.withDependents(all.keysAt(answer.Errors))
		if len(failed) == 0 || failed[all.keyAt(f.File, f.Line)] {
			return hidden
		}
		q.Files = all.blank(q.Files, failed)
	}
}

func rejectsInputs(e oracle.Error) bool { return strings.Contains(e.Summary, "variable") }

// checkErrorsFound looks for a failure at each of the engine's errors.
func (c *comparison) checkErrorsFound(findings []finding.Finding) {
	// Which workspaces exist is not known, so a fault in the default one may be a warning.
	level := finding.Failure
	for _, text := range c.Head {
		if strings.Contains(text, "terraform.workspace") {
			level = finding.Warning
		}
	}
	for _, e := range c.errors(c.Head) {
		if !inScope(e) {
			c.Tally[OtherErrors]++
			continue
		}
		there := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !predicts(f, e) })
		if slices.ContainsFunc(there, func(f finding.Finding) bool { return f.Level.AtLeast(level) }) {
			c.Tally[Errors]++
			c.Tally[ErrorsFound]++
			continue
		}
		if !c.holdsWhateverIsOutside(true, func() bool { return slices.Contains(c.errors(c.Head), e) }) {
			c.Tally[Unknowable]++
			continue
		}
		c.Tally[Errors]++
		c.disagree(MissedError, e.Summary, "the plan fails with %v; we say %s", e, describeAll(findings))
	}
}

// errors returns the errors of planning files in any environment.
func (c *comparison) errors(files Files) []oracle.Error {
	var all []oracle.Error
	for _, env := range c.environments() {
		for _, e := range c.plan(files, env).Errors {
			if !slices.Contains(all, e) {
				all = append(all, e)
			}
		}
	}
	return all
}

func describeAll(findings []finding.Finding) string {
	var all []string
	for _, f := range findings {
		if f.Level != finding.Notice {
			all = append(all, describe(f))
		}
	}
	if len(all) == 0 {
		return "nothing"
	}
	return strings.Join(all, ", ")
}
