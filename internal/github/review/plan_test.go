package review

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aymanbagabas/go-udiff"

	"tfsteady/analyzer/finding"
	"tfsteady/templates"
)

// change is a pull request on main.tf. Each line starts with " ", "+" or "-".
type change []string

func (c change) side(without byte) (text string) {
	for _, line := range c {
		if line[0] != without {
			text += line[1:] + "\n"
		}
	}
	return text
}

func (c change) plan(threads []thread, findings ...finding.Finding) plan {
	return c.planReport(threads, &finding.Report{Findings: findings})
}

func (c change) planReport(threads []thread, report *finding.Report) plan {
	head := fstest.MapFS{"main.tf": {Data: []byte(c.side('-'))}}
	_, patch, _ := strings.Cut(udiff.Unified("a", "b", c.side('+'), c.side('-')), "+++ b\n")
	result := Result{Commit: "c0ffee0", Report: report, Text: templates.PullRequest{Head: head, MergeBase: "ba5e"}}
	return makePlan(result, parseDiff(map[string]string{"main.tf": patch}), threads)
}

// filler returns unchanged lines, each unlike any other.
func filler(name string, n int) (c change) {
	for i := range n {
		c = append(c, fmt.Sprint(" ", name, i))
	}
	return c
}

func findingAt(line int, edits ...finding.Edit) finding.Finding {
	f := finding.Finding{
		Rule: finding.AbsentInstance, Level: finding.Warning, Message: "It may be absent.", Fingerprint: fmt.Sprint(line),
		File: "main.tf", Line: line, EndLine: line,
	}
	if len(edits) > 0 {
		f.Fix = &finding.Fix{Summary: "Guard it.", Edits: edits}
	}
	return f
}

func replace(first, last int, text string) finding.Edit {
	return finding.Edit{File: "main.tf", Line: first, EndLine: last, Text: text}
}

func because(f finding.Finding, line int) finding.Finding {
	f.Causes = []finding.Cause{{File: "main.tf", Line: line}}
	return f
}

func suggested(text string) (string, bool) {
	_, rest, ok := strings.Cut(text, "```suggestion\n")
	block, _, _ := strings.Cut(rest, "```")
	return block, ok
}

func describe(comments []comment) string {
	var all []string
	for _, c := range comments {
		text := fmt.Sprintf("%d-%d", c.at.first, c.at.last)
		if block, ok := suggested(c.text); ok {
			text += fmt.Sprintf(" %q", block)
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestPlacement(t *testing.T) {
	edited := slices.Concat(change{" a", "-b", "+B", " c", " d"}, filler("x", 20))
	list := slices.Concat(change{"+top"}, filler("x", 8), change{" names = ["}, filler("  n", 12), change{"-  last", " ]"}, filler("y", 20))
	elsewhere := findingAt(2)
	elsewhere.File = "other.tf"
	shared := replace(4, 3, "moved\n")
	twin := findingAt(4, shared)
	for name, c := range map[string]struct {
		change   change
		findings []finding.Finding
		want     string
	}{
		"a fix on the edited line":        {edited, []finding.Finding{findingAt(2, replace(2, 2, "X\n"))}, `2-2 "X\n"`},
		"an insertion below it":           {edited, []finding.Finding{findingAt(2, replace(4, 3, "X\n"))}, `2-3 "B\nc\nX\n"`},
		"a deletion":                      {edited, []finding.Finding{findingAt(2, replace(2, 2, ""))}, `2-2 ""`},
		"a fix across deleted lines":      {edited, []finding.Finding{findingAt(2, replace(1, 2, "X\n"))}, "2-2"},
		"a fix partly outside the diff":   {edited, []finding.Finding{findingAt(2, replace(2, 2, "X\n"), replace(20, 20, "Y\n"))}, "2-2"},
		"a fix in two files":              {edited, []finding.Finding{findingAt(2, replace(2, 2, "X\n"), finding.Edit{File: "other.tf", Line: 1, Text: "Y\n"})}, "2-2"},
		"a fix that changes nothing":      {edited, []finding.Finding{findingAt(2, replace(2, 2, "B\n"))}, "2-2"},
		"two fixes for one line":          {edited, []finding.Finding{findingAt(2, replace(2, 2, "X\n")), findingAt(2, replace(2, 2, "Y\n"))}, `2-2 "X\n", 2-2`},
		"one insertion for two findings":  {edited, []finding.Finding{findingAt(2, shared), twin}, `2-3 "B\nc\nmoved\n", 4-4`},
		"harm far below its cause":        {edited, []finding.Finding{because(findingAt(20), 2)}, "2-2"},
		"harm in another file":            {edited, []finding.Finding{because(elsewhere, 2)}, "2-2"},
		"no file in the diff":             {edited, []finding.Finding{elsewhere}, ""},
		"an item deleted inside its list": {list, []finding.Finding{because(elsewhere, 10)}, "23-23"},
	} {
		if got := describe(c.change.plan(nil, c.findings...).comments); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// Whatever the diff and the fixes, committing a suggestion makes exactly its whole fix.
func TestSuggestionIsItsWholeFix(t *testing.T) {
	dice, offered := rand.New(rand.NewPCG(1, 2)), 0
	for range 300 {
		c := filler("line", 30)
		for i := range c {
			c[i] = string("      +++-"[dice.IntN(10)]) + c[i][1:]
		}
		head := c.side('-')
		lines := slices.Collect(strings.Lines(head))
		var findings []finding.Finding
		for n := range 4 {
			line := 1 + dice.IntN(len(lines)-6)
			findings = append(findings, findingAt(1+dice.IntN(len(lines)),
				replace(line, line-1+dice.IntN(3), fmt.Sprintln("fix", n)), replace(line+4, line+3+dice.IntN(2), strings.Repeat("more\n", dice.IntN(3)))))
		}
		var taken []span
		for _, comment := range c.plan(nil, findings...).comments {
			block, ok := suggested(comment.text)
			if !ok {
				continue
			}
			want, _ := finding.Apply([]byte(head), comment.findings[0].Fix.Edits)
			got := strings.Join(slices.Replace(slices.Clone(lines), comment.at.first-1, comment.at.last, block), "")
			if got != string(want) || slices.ContainsFunc(taken, comment.at.overlaps) {
				t.Fatalf("%q with %+v: the suggestion at %v is %q, beside %v", c, comment.findings[0].Fix, comment.at, block, taken)
			}
			taken, offered = append(taken, comment.at), offered+1
		}
	}
	if offered < 300 {
		t.Errorf("only %d suggestions were tried", offered)
	}
}

// posted returns the thread that a comment starts, as GitHub gives it back.
func posted(t *testing.T, c comment) thread {
	m, text, ok := cutMarker(strings.ReplaceAll(c.marker.on(c.text), "-->\n", "-->\r\n"))
	if !ok || m != c.marker {
		t.Fatalf("the marker came back as %+v", m)
	}
	return thread{id: "thread", marker: m, text: text, at: c.at}
}

func TestStandingThread(t *testing.T) {
	c, f := change{"+a", "+b", "+c", "+d"}, findingAt(2, replace(2, 3, "X\n"))
	standing := posted(t, c.plan(nil, f).comments[0])
	outdated, resolved := standing, standing
	outdated.outdated = true
	resolved.outdated, resolved.resolved, resolved.resolver = true, true, "dev"
	lagging := findingAt(3, replace(3, 3, "X\n"))
	lagging.Fingerprint = f.Fingerprint

	for name, step := range map[string]struct {
		change change
		thread thread
		report finding.Report
		want   string
	}{
		"nothing changed":             {c, standing, finding.Report{Findings: []finding.Finding{f}}, ""},
		"the fix changed":             {c, standing, finding.Report{Findings: []finding.Finding{findingAt(2, replace(2, 2, "Y\n"))}}, `open "Y\nc\n";`},
		"the fix outgrew its lines":   {c, standing, finding.Report{Findings: []finding.Finding{findingAt(2, replace(2, 4, "Y\n"))}}, "open;"},
		"GitHub has not moved it":     {append(change{"+new"}, c...), standing, finding.Report{Findings: []finding.Finding{lagging}}, "open;"},
		"outdated, same suggestion":   {c, outdated, finding.Report{Findings: []finding.Finding{f}}, "open;"},
		"outdated, new suggestion":    {c, outdated, finding.Report{Findings: []finding.Finding{findingAt(2, replace(2, 2, "Y\n"))}}, `replaced;2-2 "Y\n"`},
		"resolved by a person":        {c, resolved, finding.Report{Findings: []finding.Finding{findingAt(2, replace(2, 2, "Y\n"))}}, "open;"},
		"gone":                        {c, standing, finding.Report{}, "fixed;"},
		"ignored in the code":         {c, standing, finding.Report{Ignored: []finding.Ignored{{Rule: f.Rule}}}, "accepted;"},
		"hidden by a syntax error":    {c, standing, finding.Report{Skipped: []finding.Skip{{Blocking: true}}}, ""},
		"hidden in an unread module":  {c, standing, finding.Report{Skipped: []finding.Skip{{File: "main.tf", Line: 9, Unchecked: true}}}, ""},
		"hidden below a local module": {c, standing, finding.Report{Skipped: []finding.Skip{{File: "net/main.tf", Unchecked: true}}}, ""},
		"its own line is skipped":     {c, standing, finding.Report{Skipped: []finding.Skip{{File: "main.tf", Line: 2}}}, ""},
		"an unedited call is skipped": {c, standing, finding.Report{Skipped: []finding.Skip{{File: "main.tf", Line: 9}}}, "fixed;"},
		"another root is partial": {c, standing, finding.Report{
			Skipped: []finding.Skip{{File: "dns/main.tf", Unchecked: true}}, Plans: []finding.Plan{{Environment: finding.Environment{Root: "dns"}}},
		}, "fixed;"},
	} {
		p, got := step.change.planReport([]thread{step.thread}, &step.report), ""
		for _, e := range p.edits {
			got += string(e.marker.state)
			if block, ok := suggested(e.text); ok {
				got += fmt.Sprintf(" %q", block)
			}
			got += ";"
		}
		if got += describe(p.comments); got != step.want {
			t.Errorf("%s: got %s, want %s", name, got, step.want)
		}
	}
}

func TestWorstFindingsGetTheComments(t *testing.T) {
	var findings []finding.Finding
	var added change
	for n := range maxComments + 5 {
		findings, added = append(findings, findingAt(n+1)), append(added, "+a")
	}
	findings[len(findings)-1].Level = finding.Failure
	p := added.plan(nil, findings...)
	if len(p.comments) != maxComments || len(p.uncommented) != 5 || p.comments[0].findings[0].Level != finding.Failure {
		t.Errorf("%d comments, the first a %s, and %d without", len(p.comments), p.comments[0].findings[0].Level, len(p.uncommented))
	}
}

// The literals are what earlier releases posted.
func TestStoredMarkerIsRead(t *testing.T) {
	const body = "<!-- tfsteady:v1 about=a&finding=KEY&lines=l&resolved=1&state=fixed&suggested=s -->\nText"
	if m, text, ok := cutMarker(body); !ok || text != "Text" || m != (marker{state: fixed, finding: "KEY", about: "a", lines: "l", suggested: "s", resolved: true}) {
		t.Errorf("%+v, %q, %t", m, text, ok)
	}
	if _, _, ok := cutMarker("Quoted:\n" + body); ok {
		t.Error("a marker below the first line counts")
	}
	if key := keyOf(finding.Finding{Fingerprint: "abc"}, 0); key != "262f7611ae2adda7" {
		t.Errorf("a finding's key is now %s, so every open thread would be posted again", key)
	}
}

func TestOneCauseIsOneComment(t *testing.T) {
	c := slices.Concat(change{" a", "-b", "+B", " c"}, filler("x", 40))
	first, second, third, otherRule := because(findingAt(20), 2), because(findingAt(30), 2), because(findingAt(40), 2), because(findingAt(35), 2)
	second.Message, otherRule.Rule = "So may this.", finding.KeyMismatch
	comments := c.plan(nil, first, second, third, otherRule).comments
	if len(comments) != 2 || len(comments[0].findings) != 3 || comments[0].findings[0].Line != 20 || !strings.Contains(comments[0].text, "So may this.") {
		t.Fatalf("comments: %+v", comments)
	}
	threads := []thread{{id: "1", marker: comments[0].marker, text: comments[0].text, at: comments[0].at}}
	if again := c.plan(threads, first, second, third); len(again.comments)+len(again.edits) > 0 {
		t.Errorf("the same findings bring %+v", again)
	}
	if rest := c.plan(threads, second, third); len(rest.comments) != 1 || len(rest.edits) != 1 || rest.edits[0].marker.state != fixed {
		t.Errorf("with the first mended: %+v", rest)
	}
}
