package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The providers' usual words for what a configuration lacks or has too much of.
var (
	needsOne   = regexp.MustCompile("\": one of `([^`]+)` must be specified|(?:one \\(and only one\\) of|one attribute out of|one of these attributes must be configured:) \\[([^\\]]+)\\]")
	needsAll   = regexp.MustCompile("all of `([^`]+)` must be specified|Block (\\S+) must have a configuration value")
	allowsOne  = regexp.MustCompile("only one of `[^`]+` can be specified, but `([^`]+)` were")
	conflicts  = regexp.MustCompile(`conflicts with (\S+)`)
	enumerated = regexp.MustCompile(`(?:one of:?|Valid Values:) \["?([\w.:/-]+)`)
	exampleID  = regexp.MustCompile(`> (/subscriptions/[\w./-]+)`)
	position   = regexp.MustCompile(`\.\d+\b|\[\d+\]|\[Value\(.*?\)\]`)
)

// repair edits a probe for an error at one of its arguments, and says whether the error may now be gone.
func (p *probe) repair(at *argument, message string) bool {
	if named := p.named(allowsOne, message); len(named) > 1 {
		for _, extra := range named[1:] {
			extra.drop()
		}
		return true
	}
	if named := p.named(conflicts, message); len(named) > 0 && at != p.root {
		return !named[0].present || at.drop()
	}
	if named := p.named(needsOne, message); len(named) > 0 {
		if present := slices.DeleteFunc(slices.Clone(named), func(a *argument) bool { return !a.present }); len(present) > 0 {
			for _, extra := range present[1:] {
				extra.drop()
			}
			return true
		}
		return slices.ContainsFunc(named, (*argument).add)
	}
	if named := p.named(needsAll, message); len(named) > 0 {
		return !slices.ContainsFunc(named, func(a *argument) bool { return !a.add() }) || at.drop()
	}
	if at.schema == nil {
		return at.revalue(message)
	}
	return at.drop() || at.blur()
}

// named finds the arguments that a message lists.
func (p *probe) named(pattern *regexp.Regexp, message string) []*argument {
	var found []*argument
	if match := pattern.FindStringSubmatch(position.ReplaceAllString(message, "")); match != nil {
		for path := range strings.SplitSeq(strings.Join(match[1:], ""), ",") {
			if a := p.root.find(strings.Split(path, ".")); a != nil {
				found = append(found, a)
			}
		}
	}
	return found
}

func (a *argument) find(path []string) *argument {
	if len(path) == 0 {
		return a
	}
	for _, child := range a.children {
		if child.name == path[0] {
			return child.find(path[1:])
		}
	}
	return nil
}

func (a *argument) add() bool {
	if !a.dropped {
		a.set(false, maxDepth)
		a.required = true
	}
	return !a.dropped
}

// drop removes the argument, or the nearest optional block around it.
func (a *argument) drop() bool {
	if a.required {
		return a.parent != nil && a.parent.drop()
	}
	a.present, a.dropped = false, true
	return true
}

// revalue tries the value that the message suggests, then none, then an unknown one.
func (a *argument) revalue(message string) bool {
	a.attempts++
	for _, pattern := range []*regexp.Regexp{enumerated, exampleID} {
		if match := pattern.FindStringSubmatch(message); match != nil && a.attempts == 1 && strings.Contains(a.value, `"example"`) {
			a.value = strings.Replace(a.value, `"example"`, strconv.Quote(match[1]), 1)
			return true
		}
	}
	return a.required && a.blur() || a.drop()
}

// blur makes every value at or under the argument unknown, and says whether any was not.
func (a *argument) blur() bool {
	changed := a.schema == nil && a.present && a.value != unknownValue
	if changed {
		a.value = unknownValue
	}
	for _, child := range a.children {
		changed = child.blur() || changed
	}
	return changed
}
