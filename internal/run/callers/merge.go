package callers

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/english"
)

// cause is one finding of the module's report, with all that it does to callers.
type cause struct {
	// at is its index in the report.
	at   int
	hits []*hit
}

// merge makes one finding of the hits that one edit brings under one rule. Where
// the module's own analysis has found the same, they join that finding.
func merge(report *finding.Report, hits []*hit) (causes []*cause) {
	own := len(report.Findings)
	for _, h := range hits {
		at := slices.IndexFunc(report.Findings[:own], h.isFoundBy)
		i := slices.IndexFunc(causes, func(c *cause) bool {
			return c.at == at || at < 0 && c.hits[0].Rule == h.Rule && c.hits[0].edit == h.edit
		})
		if i < 0 {
			if at < 0 {
				at, report.Findings = len(report.Findings), append(report.Findings, h.inModule())
			}
			i, causes = len(causes), append(causes, &cause{at: at})
		}
		causes[i].hits = append(causes[i].hits, h)
	}
	twins := map[string]int{}
	for _, c := range causes {
		f := &report.Findings[c.at]
		c.addTo(f, c.at < own)
		if c.at >= own {
			// It must not depend on who calls the module today.
			identity := fmt.Sprintf("callers %q %q %q", f.Rule, f.File, f.Address)
			f.Fingerprint = fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%s %d", identity, twins[identity])))
			twins[identity]++
		}
	}
	return causes
}

func (h *hit) isFoundBy(own finding.Finding) bool {
	return own.Rule == h.Rule && h.InModule.Package == headPackage && own.File == h.InModule.File && own.Line == h.InModule.Line
}

// hasComeTrue reports whether a notice of the module's own only foretells what a hit shows.
func hasComeTrue(own finding.Finding, hits []*hit) bool {
	foretold := finding.TraitsOf(own.Rule).Foretells
	return own.Level == finding.Notice && slices.ContainsFunc(hits, func(h *hit) bool {
		own.Rule = foretold
		return h.isFoundBy(own)
	})
}

// inModule is the finding as the module's reviewers see it, on the edited line.
func (h *hit) inModule() finding.Finding {
	f := finding.Finding{
		Rule: h.Rule, Level: h.Level, Address: h.block(), Root: ".", File: h.edit.File, Line: h.edit.Line, EndLine: h.edit.EndLine,
		Inputs: h.Inputs, Shifts: h.Shifts, Remedy: h.remedy(),
	}
	add := func(at finding.Place, file string, line int, message string) {
		cause := finding.Cause{File: at.File, Line: at.Line, Message: plain(message)}
		if at.Package == basePackage && at.File == f.File { // what the change deletes has no line
			cause = finding.Cause{Message: cause.Message}
		} else if at.Package != headPackage {
			cause = finding.Cause{Message: fmt.Sprintf("%s (%s, %s:%d)", cause.Message, h.upgrade.Name, file, line)}
		}
		if !slices.Contains(f.Causes, cause) {
			f.Causes = append(f.Causes, cause)
		}
	}
	for _, cause := range h.Causes {
		add(cause.InModule, cause.File, cause.Line, cause.Message)
	}
	switch at := h.InModule; {
	case h.traits().IsForModule:
		add(at, h.File, h.Line, "the caller relies on what was there")
	case at.Package == basePackage: // a block that is removed, as a cause has said
	case at.Package != headPackage || at.File != f.File || at.Line != f.Line:
		add(at, h.File, h.Line, "it shows in "+h.Address)
	}
	return f
}

// remedy is for the module's author. The analyzer's is for whoever owns the caller.
func (h *hit) remedy() string {
	switch rule := h.traits(); {
	case rule.ModuleRemedy != "":
		return rule.ModuleRemedy
	case len(h.Instances) > 0:
		return "Keep the old value for existing callers, such as behind a new variable, or release this as a breaking change."
	case rule.IsForModule, h.InModule.Package == headPackage && h.Remedy != "":
		return plain(h.Remedy)
	}
	return "Keep what the callers rely on, or release this as a breaking change."
}

func (h *hit) traits() finding.Traits { return finding.TraitsOf(h.Rule) }

// addTo names the callers in a finding. One of the module's own keeps its words, unless a caller shows more harm.
func (c *cause) addTo(f *finding.Finding, isOwn bool) {
	first := c.hits[0]
	keepsWords := isOwn && f.Level.AtLeast(first.Level) && (len(f.Instances) > 0 || len(first.Instances) == 0)
	var names []string
	for _, h := range c.hits {
		if !slices.Contains(names, h.upgrade.Name) {
			names = append(names, h.upgrade.Name)
		} else if h.traits().IsForModule && slices.ContainsFunc(f.Callers, h.isInPlansOf) {
			continue // one deletion may remove many variables, and the message names those
		}
		if !f.Level.AtLeast(h.Level) {
			f.Level = h.Level
		}
		entry := finding.Hit{
			Repository: h.upgrade.Name, Version: h.upgrade.version, Level: h.Level,
			Address: h.Address, Environments: h.Environments, Instances: h.Instances, Inputs: h.Inputs,
			File: h.File, Line: h.Line, EndLine: h.EndLine,
		}
		if at := h.InModule; at.Package == headPackage {
			entry.File, entry.Line, entry.EndLine, entry.InModule = at.File, at.Line, at.EndLine, true
		}
		entry.MovesFile, entry.Moves = h.movesInCaller()
		if slices.ContainsFunc(f.Callers, func(other finding.Hit) bool {
			return other.Repository == entry.Repository && other.Moves == entry.Moves
		}) {
			entry.MovesFile, entry.Moves = "", "" // findings that one change mends carry equal fixes
		}
		f.Callers = append(f.Callers, entry)
	}
	if keepsWords {
		f.Message += " It hits " + someOf(names) + "."
		return
	}
	f.Message = fmt.Sprintf("In %s, %s: %s", first.upgrade.Name, first.upgrade.when(), first.Message)
	if others := c.otherBlocks(); first.traits().IsForModule && len(others) > 0 {
		f.Message += " The same edit breaks calls at " + english.ShortList(others, mostNamed) + "."
	}
	if len(names) > 1 {
		f.Message += " It also hits " + someOf(names[1:]) + "."
	}
	if isOwn {
		return
	}
	for _, h := range c.hits {
		f.Address, f.Instances = min(f.Address, h.block()), append(f.Instances, h.Instances...)
	}
	f.Instances = slices.Compact(slices.Sorted(slices.Values(f.Instances)))
}

func (h *hit) isInPlansOf(entry finding.Hit) bool {
	return entry.Repository == h.upgrade.Name && entry.Version == h.upgrade.version && reflect.DeepEqual(entry.Environments, h.Environments)
}

// mostNamed bounds the variables and outputs that a message lists.
const mostNamed = 20

// otherBlocks returns the variables and outputs of the hits but the first's.
func (c *cause) otherBlocks() (blocks []string) {
	for _, h := range c.hits {
		if block := h.block(); block != c.hits[0].block() && !strings.HasPrefix(block, "module.") && !slices.Contains(blocks, block) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// when says when the change reaches the calls.
func (p pin) when() string {
	switch {
	case p.follows:
		return "which takes this change with its next init"
	case p.version == "":
		return "once it upgrades"
	}
	return "once it upgrades from " + p.version
}
