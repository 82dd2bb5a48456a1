package finding

import (
	"fmt"
	"testing"
)

func TestApply(t *testing.T) {
	at := func(line, end int, text string) Edit { return Edit{Line: line, EndLine: end, Text: text} }
	const refused = "refused"
	for name, c := range map[string]struct {
		content string
		edits   []Edit
		want    string
	}{
		"replaces":              {"a\nb\nc\n", []Edit{at(2, 2, "B\n")}, "a\nB\nc\n"},
		"inserts":               {"a\nb\n", []Edit{at(2, 1, "x\n")}, "a\nx\nb\n"},
		"into a new file":       {"", []Edit{at(1, 0, "x\n")}, "x\n"},
		"in any order":          {"a\r\nb\r\nc", []Edit{at(3, 3, "C"), at(1, 1, "")}, "b\r\nC"},
		"equal ones count once": {"a\n", []Edit{at(2, 1, "x\n"), at(2, 1, "x\n")}, "a\nx\n"},
		"overlapping":           {"a\nb\n", []Edit{at(1, 2, "x\n"), at(2, 2, "y\n")}, refused},
		"past the end":          {"a\n", []Edit{at(2, 2, "x\n")}, refused},
		"before the start":      {"a\n", []Edit{at(0, 0, "x\n")}, refused},
	} {
		got, err := Apply([]byte(c.content), c.edits)
		if err != nil {
			got = []byte(refused)
		}
		if string(got) != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestVerdict(t *testing.T) {
	warned, blocked, partial := []Finding{{Level: Warning}}, []Skip{{Blocking: true}}, []Skip{{Unchecked: true}}
	for name, c := range map[string]struct {
		report          Report
		threshold       Level
		fails, complete bool
	}{
		"below the threshold":    {Report{Findings: warned}, Failure, false, true},
		"at it":                  {Report{Findings: warned}, Warning, true, true},
		"a harmless skip":        {Report{Skipped: []Skip{{}}}, Notice, false, true},
		"blocked":                {Report{Skipped: blocked}, Failure, true, false},
		"advisory":               {Report{Findings: warned, Skipped: blocked}, Never, false, false},
		"partial":                {Report{Skipped: partial}, Failure, false, false},
		"partial is not allowed": {Report{Skipped: partial, FailOnIncomplete: true}, Failure, true, false},
	} {
		if fails, complete := c.report.Fails(c.threshold), c.report.Complete(); fails != c.fails || complete != c.complete {
			t.Errorf("%s: fails=%t, complete=%t", name, fails, complete)
		}
	}
}

func TestByCause(t *testing.T) {
	at := func(line, origin int) Finding {
		return Finding{Line: line, Causes: []Cause{{Line: origin, Message: "edited"}}}
	}
	fixed, ofCallers := at(2, 9), at(2, 9)
	fixed.Fix, ofCallers.Callers = &Fix{}, []Hit{{}}
	for want, findings := range map[string][]Finding{
		"[[1 3] [2]]":   {at(1, 9), at(2, 8), at(3, 9)},
		"[[1 1 2]]":     {at(1, 9), at(1, 8), at(2, 8)},
		"[[1] [2]]":     {at(1, 9), fixed},
		"[[2] [1] [2]]": {ofCallers, at(1, 9), ofCallers},
		"[[4] [5]]":     {{Line: 4}, {Line: 5}},
	} {
		var lines [][]int
		for i, group := range ByCause(findings) {
			lines = append(lines, nil)
			for _, f := range group {
				lines[i] = append(lines[i], f.Line)
			}
		}
		if got := fmt.Sprint(lines); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
