package templates_test

import (
	"bytes"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"tfsteady/analyzer/finding"
	"tfsteady/templates"
)

// pieces are what a map key or a file name can hold, and Markdown or a terminal would act on.
var pieces = []string{
	"@victim", "<img src=x>", "<!--", "-->", "</details>", "[a](https://evil.example)", "www.evil.example", "#12", "GH-12", ":tada:",
	"`", " `a ", "``", "```", "\n```suggestion\nsmuggled\n```\n", strings.Repeat("`", 300), "~~~", "|", `\`, `\|`, `"`, "(", ")", "[", "]", "]: ",
	"&#64;victim", "*", "_", "$x$", "\n", "\r", "\n\n", "\t", " ", " ", " = ", ".", "word", "\x1b[2J", "\u202e", "\xff", "\n::error::x",
}

// everywhere is a report that has text in each place where users' text can stand, n times.
func everywhere(text string, n int) (templates.PullRequest, *finding.Report) {
	texts := slices.Repeat([]string{text}, n)
	environment := finding.Environment{Root: text, Name: text, VarFiles: texts, Workspace: text}
	f := finding.Finding{
		Rule: finding.KeyMismatch, Level: finding.Failure, Message: text, Address: text, File: text, Line: 1, EndLine: 2, Root: text,
		Instances: texts, Inputs: map[string]any{text: text, "list": texts},
		Environments: slices.Repeat([]finding.Environment{environment}, n),
		Causes:       slices.Repeat([]finding.Cause{{File: text, Line: 1, Message: text}}, n),
		Shifts:       slices.Repeat([]finding.Shift{{Index: text, Before: text, After: text}}, n),
		Fix:          &finding.Fix{Summary: text, Edits: []finding.Edit{{File: "main.tf", Line: 1, EndLine: 1, Text: text + "\n"}}},
	}
	remedied := f
	remedied.Fix, remedied.Remedy, remedied.File = nil, text, "main.tf"
	p := pull
	p.Head = fstest.MapFS{"main.tf": {Data: []byte("first\n" + text + "\n")}, text: {}}
	return p, &finding.Report{
		Findings: slices.Repeat([]finding.Finding{f, remedied}, n),
		Skipped:  slices.Repeat([]finding.Skip{{File: text, Line: 1, Reason: text}}, n),
		Coverage: finding.Coverage{Roots: 1, Undecided: slices.Repeat([]finding.Undecided{{Root: text, Address: text, File: text, Reason: text}}, n)},
		Plans:    slices.Repeat([]finding.Plan{{Environment: environment, Engine: text, Instances: texts, Moved: []finding.Move{{From: text, To: text}}}}, n),
		Ignored:  slices.Repeat([]finding.Ignored{{Rule: finding.BadMove, Address: text, File: text, Reason: text}}, n),
		Loosened: texts,
	}
}

// bodies are all the texts that GitHub renders. The first one may have a suggestion.
func bodies(p templates.PullRequest, report *finding.Report, text string) []string {
	f := report.Findings[0]
	comment := p.Comment(f, templates.Placement{Suggestion: &text})
	_, summary := p.Summary(report, []templates.Acceptance{{Finding: f, By: text}}, text)
	_, unfinished := templates.Unfinished(text)
	return []string{
		comment, p.Comment(f, templates.Placement{}), p.Comment(report.Findings[1], templates.Placement{}), summary, unfinished,
		p.ReviewBody(nil, report.Findings), templates.Fixed(comment, commit), templates.Accepted(comment, text), templates.Replaced(comment),
	}
}

var (
	github     = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	suggestion = regexp.MustCompile(`(?s)<code class="language-suggestion">(.*?)</code>`)
	ourMarkup  = regexp.MustCompile(`(?s)<code[ >].*?</code>|<a href="` + regexp.QuoteMeta(pull.BlobURL) + `/[\w%./~-]+(#L[\dL-]+)?">|` +
		`</?(a|p|em|strong|pre|table|thead|tbody|tr|th|td|ol|ul|li|h3|sub|blockquote|details|summary)( style="[\w:-]+")?>`)
	live       = regexp.MustCompile("[@<>#`|\\\\$]|evil|GH-|:tada|smuggled\n")
	controlled = regexp.MustCompile("[\x00-\x08\x0b-\x1f\u202e]")
)

func checkInert(t *testing.T, text string) {
	t.Helper()
	p, report := everywhere(text, 1)
	for i, body := range bodies(p, report, text) {
		var page bytes.Buffer
		if err := github.Convert([]byte(body), &page); err != nil {
			t.Fatal(err)
		}
		if found := live.FindString(html.UnescapeString(ourMarkup.ReplaceAllString(page.String(), ""))); found != "" {
			t.Fatalf("with %q, %q is live in:\n%s\n%s", text, found, body, &page)
		}
		for j, block := range suggestion.FindAllStringSubmatch(page.String(), -1) {
			if want := strings.ReplaceAll(text, "\r\n", "\n"); i+j > 0 || strings.TrimSpace(html.UnescapeString(block[1])) != strings.TrimSpace(want) {
				t.Fatalf("with %q, there is a wrong suggestion in:\n%s", text, body)
			}
		}
		if i < 3 && !strings.HasSuffix(page.String(), "</sub></p>\n") {
			t.Fatalf("with %q, a block is left open in:\n%s", text, body)
		}
	}
	terminal := findings(t, templates.Output{Format: "text", Head: p.Head}, report) + instances(t, "text", report)
	if controlled.MatchString(terminal) || !utf8.ValidString(terminal) {
		t.Fatalf("with %q, the terminal gets %q", text, terminal)
	}
	if commands := findings(t, templates.Output{Format: "github"}, report); strings.Count("\n"+commands, "\n::") != len(report.Findings) {
		t.Fatalf("with %q, the workflow commands are:\n%s", text, commands)
	}
}

func TestTextStaysText(t *testing.T) {
	for _, piece := range pieces {
		checkInert(t, piece)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		text := ""
		for range 2 + random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		checkInert(t, text)
	}
}

func TestTextsFitGitHub(t *testing.T) {
	for _, unit := range []string{"@ ` |", "語\x00"} {
		text := strings.Repeat(unit, 1000)
		p, report := everywhere(text, 8)
		title, message := templates.Annotation(report.Findings[0])
		if len(title) > 255 || !utf8.ValidString(title) {
			t.Errorf("with %q, the title is %q", unit, title)
		}
		for i, body := range append(bodies(p, report, text), message) {
			if len(body) > 64_535 || !utf8.ValidString(body) {
				t.Errorf("with %q, text %d has %d bytes", unit, i, len(body))
			}
		}
	}
}

func TestSuggestionIsWholeOrAbsent(t *testing.T) {
	for lines, want := range map[int]bool{0: true, 3000: true, 8000: false} {
		text := strings.Repeat("  a = 1\n", lines)
		comment := pull.Comment(absent, templates.Placement{Suggestion: &text})
		if strings.Contains(comment, "```suggestion\n"+text+"```") != want || strings.Contains(comment, "```diff") == want {
			t.Errorf("%d lines: got %.500s", lines, comment)
		}
	}
}
