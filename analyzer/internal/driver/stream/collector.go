package stream

import (
	"cmp"
	"fmt"
	"slices"

	"tfsteady/analyzer/finding"
)

// Collector merges updates. It is for one goroutine at a time.
type Collector struct {
	// Progress, if set, is called when a root is done, and Activity after any step, with words for it.
	Progress func(done, total int)
	Activity func(string)

	settings *Settings
	start    *Start
	answers  *finding.Answers
	// roots is nil at each that has not come.
	roots         []*Root
	planned, done int
	skips         []finding.Skip
	fixes         map[string]Fix
}

// Add takes the next update.
func (c *Collector) Add(u Update) {
	c.settings, c.skips = cmp.Or(u.Settings, c.settings), append(c.skips, u.Skips...)
	switch {
	case u.Answers != nil:
		c.answers = u.Answers
	case u.Start != nil:
		c.start, c.roots, c.fixes = u.Start, make([]*Root, len(u.Start.Roots)), map[string]Fix{}
	case u.Root != nil:
		c.addRoot(*u.Root)
	case u.Fixes != nil:
		for _, fix := range u.Fixes.Fixes {
			for _, fingerprint := range fix.Fingerprints {
				c.fixes[fingerprint] = fix
			}
		}
		c.say("Tried fixes for %d of %d findings", u.Fixes.Done, u.Fixes.Total)
	}
}

func (c *Collector) addRoot(root Root) {
	if root.Done {
		if c.done++; c.Progress != nil {
			c.Progress(c.done, len(c.roots))
		}
	}
	if earlier := c.roots[root.Index]; earlier != nil {
		root.Plans, root.Coverage = earlier.Plans, earlier.Coverage
		if root.SameResults {
			root.Results = earlier.Results
		}
		c.say("Tried other inputs in %d of %d roots", c.done, len(c.roots))
	} else {
		c.planned++
		c.say("Analysed %d of %d roots", c.planned, len(c.roots))
	}
	c.roots[root.Index] = &root
}

func (c *Collector) say(format string, done, total int) {
	if c.Activity != nil {
		c.Activity(fmt.Sprintf(format, done, total))
	}
}

// HasResults reports whether any root has come.
func (c *Collector) HasResults() bool { return c.planned > 0 }

// IsEmpty reports whether nothing was analysed or skipped.
func (c *Collector) IsEmpty() bool {
	return len(c.skips) == 0 && !slices.ContainsFunc(c.roots, func(root *Root) bool { return root != nil && root.Coverage.Roots+len(root.Skips) > 0 })
}

// Groups returns the findings so far that are neither accepted nor excluded, without their fixes.
func (c *Collector) Groups() []*Group {
	return slices.DeleteFunc(merge(c.roots), func(g *Group) bool { return len(g.Members) == 0 })
}

// Report returns what has come. Where the analysis did not run to its end, cut says why.
func (c *Collector) Report(cut *Cut) *finding.Report {
	if c.answers != nil {
		return &finding.Report{Answers: c.answers}
	}
	settings := cmp.Or(c.settings, &Settings{FailOn: finding.Failure})
	report := &finding.Report{
		Findings: []finding.Finding{}, FailOn: settings.FailOn, FailOnIncomplete: settings.FailOnIncomplete, Loosened: settings.Loosened,
	}
	skips := slices.Clone(c.skips)
	for _, root := range c.roots {
		if root != nil {
			skips, report.Plans = append(skips, root.Skips...), append(report.Plans, root.Plans...)
			total := &report.Coverage
			total.Roots += root.Coverage.Roots
			total.Blocks += root.Coverage.Blocks
			total.Decided += root.Coverage.Decided
			total.Undecided = append(total.Undecided, root.Coverage.Undecided...)
		}
	}
	report.Coverage.OutsideValues = mostNeeded(report.Coverage.Undecided, settings.Dir)
	groups := merge(c.roots)
	for _, g := range groups {
		fix, found := c.fixes[g.Fingerprint]
		if found {
			g.Fix, g.Remedy = fix.Fix, fix.Remedy
		}
		if len(g.Members) == 0 || joinTwin(report.Findings, g.Finding) {
			continue
		}
		if report.Findings = append(report.Findings, g.Finding); fix.Untried {
			report.UntriedFixes++
		}
	}
	if cut != nil {
		skips = append(skips, c.unfinished(*cut, len(report.Findings) > 0)...)
	}
	report.Ignored, report.Skipped = c.ignored(groups), tidy(skips)
	return report
}

// ignored lists what is accepted, and then the new comments that accept nothing yet.
func (c *Collector) ignored(groups []*Group) []finding.Ignored {
	type place struct {
		file string
		line int
	}
	var all []finding.Ignored
	listed, used := map[finding.Ignored]bool{}, map[place]bool{}
	for _, g := range groups {
		for _, m := range g.accepted {
			if ignored := *m.Accepted; !listed[ignored] {
				listed[ignored], used[place{ignored.CommentFile, ignored.CommentLine}], all = true, true, append(all, ignored)
			}
		}
	}
	for _, ignored := range cmp.Or(c.start, &Start{}).NewIgnores {
		if !used[place{ignored.CommentFile, ignored.CommentLine}] {
			all = append(all, ignored)
		}
	}
	return all
}

func (c *Collector) unfinished(cut Cut, hasFindings bool) (skips []finding.Skip) {
	if c.start == nil {
		return []finding.Skip{cut.fatal(finding.Skip{Reason: cut.Reason})}
	}
	for i, root := range c.roots {
		if root == nil {
			skips = append(skips, cut.NotPlanned(c.start.Roots[i]))
		} else if !root.Done {
			skips = append(skips, cut.NotSearched(c.start.Roots[i]))
		}
	}
	if hasFindings {
		skips = append(skips, cut.NotFixed())
	}
	return skips
}

func tidy(skips []finding.Skip) []finding.Skip {
	slices.SortFunc(skips, func(a, b finding.Skip) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Reason, b.Reason))
	})
	return append([]finding.Skip{}, slices.Compact(skips)...)
}
