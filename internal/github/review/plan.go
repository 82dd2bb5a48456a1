package review

import (
	"bytes"
	"slices"
	"strconv"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/github/accepted"
	"tfsteady/templates"
)

// maxComments bounds the open threads of a pull request. A larger review is not
// read, and GitHub may time out on it. The check annotates every finding.
const maxComments = 20

// plan is what brings a pull request's threads in line with a result.
type plan struct {
	edits    []edit
	comments []comment
	// uncommented are the findings that have no thread and get none.
	uncommented []finding.Finding
}

// edit rewrites a thread's first comment.
type edit struct {
	thread thread
	marker marker
	text   string
}

// comment starts a thread.
type comment struct {
	findings []finding.Finding
	at       span
	marker   marker
	text     string
}

// keyed is a finding with the identity that its marker gets.
type keyed struct {
	finding.Finding
	key string
	// alike share its comment.
	alike []finding.Finding
}

type planner struct {
	Result
	suggester
	plan
	openThreads int
}

func makePlan(result Result, d diff, threads []thread) plan {
	p := planner{Result: result, suggester: suggester{diff: d, head: result.Text.Head}}
	byKey := map[string]thread{}
	threads = slices.DeleteFunc(slices.Clone(threads), func(t thread) bool { return t.marker.state == replaced })
	for _, t := range threads {
		byKey[t.marker.finding] = t
	}
	// Threads that stand come first: they cannot move, so they have first call on their lines.
	var outdated, fresh []keyed
	kept := map[string]bool{}
	hasThread := func(key string) bool { return byKey[key].id != "" }
	for _, f := range p.fold(result.Report.Findings, hasThread) {
		t, exists := byKey[f.key]
		kept[t.id] = true
		switch {
		case !exists:
			fresh = append(fresh, f)
		case t.outdated:
			outdated = append(outdated, f)
		default:
			p.refresh(t, f, p.inPlace(t, f))
		}
	}
	for _, f := range outdated {
		p.renew(byKey[f.key], f)
	}
	for _, f := range fresh {
		p.start(f)
	}
	for _, t := range threads {
		if !kept[t.id] && t.marker.state == open {
			p.retire(t)
		}
	}
	return p.plan
}

func keyOf(f finding.Finding, twins int) string { return digest(f.Fingerprint, strconv.Itoa(twins)) }

// inPlace returns the suggestion that a standing thread can carry. GitHub moves
// comments a moment after a push, so its numbers count only if the text agrees.
func (p *planner) inPlace(t thread, f keyed) *suggestion {
	if t.resolvedByPerson() || p.digestOf(t.at) != t.marker.lines {
		return nil
	}
	return p.on(t.at, f.Fix)
}

// refresh keeps a thread's text true: a suggestion from an earlier commit may do harm now.
func (p *planner) refresh(t thread, f keyed, offered *suggestion) {
	m, text := t.marker, p.write(f, offered)
	m.state, m.resolved, m.callers = open, false, callersOf(f.Finding)
	if m.folders != "" {
		m.folders = foldersOf(f.Finding)
	}
	if m.suggested == "" && offered != nil {
		m.suggested = digest(offered.text)
	}
	if !t.resolvedByPerson() {
		p.openThreads++
	}
	if m.on(text) != t.marker.on(t.text) {
		p.edits = append(p.edits, edit{t, m, text})
	}
}

// renew deals with a finding that outlived the lines of its comment. Only a
// suggestion that was not made before is worth another one.
func (p *planner) renew(t thread, f keyed) {
	offered := p.anywhere(f.Finding)
	if offered == nil || t.resolvedByPerson() || digest(offered.text) == t.marker.suggested {
		p.refresh(t, f, nil)
		return
	}
	p.close(t, replaced, templates.Replaced(t.quotable()))
	p.add(f, offered.span, offered)
}

func (p *planner) start(f keyed) {
	if p.openThreads < maxComments {
		if offered := p.anywhere(f.Finding); offered != nil {
			p.add(f, offered.span, offered)
			return
		}
		if at, ok := anchor(f.Finding, p.diff, p.head); ok {
			p.add(f, at, nil)
			return
		}
	}
	p.uncommented = append(append(p.uncommented, f.Finding), f.alike...)
}

func (p *planner) add(f keyed, at span, offered *suggestion) {
	m := marker{state: open, finding: f.key, about: digest(f.Rule, f.Address), lines: p.digestOf(at), folders: foldersOf(f.Finding), callers: callersOf(f.Finding)}
	if offered != nil {
		m.suggested = digest(offered.text)
	}
	p.openThreads++
	p.comments = append(p.comments, comment{append([]finding.Finding{f.Finding}, f.alike...), at, m, p.write(f, offered)})
}

func (p *planner) write(f keyed, offered *suggestion) string {
	placement := templates.Placement{CanAccept: accepted.Eligible(f.Finding), Alike: f.alike}
	if offered != nil {
		p.take(offered, f.Fix)
		placement.Suggestion = &offered.text
	}
	return p.Text.Comment(f.Finding, placement)
}

// retire closes the thread of a finding that is no longer reported.
func (p *planner) retire(t thread) {
	for _, a := range p.Accepted {
		if keyOf(a.Finding, 0) == t.marker.finding {
			p.close(t, excused, templates.Accepted(t.quotable(), a.By))
			return
		}
	}
	for _, ignored := range p.Report.Ignored {
		if digest(ignored.Rule, ignored.Address) == t.marker.about {
			p.close(t, excused, templates.Accepted(t.quotable(), "tfsteady:ignore"))
			return
		}
	}
	switch {
	case !hasAllCallers(p.Report, t.marker):
		p.close(t, withdrawn, templates.Withdrawn())
	case analysed(t, p.Report):
		p.close(t, fixed, templates.Fixed(t.quotable(), p.Commit))
	}
}

func (p *planner) close(t thread, as state, text string) {
	m := t.marker
	m.state = as
	m.resolved = t.canResolve && !t.resolvedByPerson()
	p.edits = append(p.edits, edit{t, m, text})
}

func (p *planner) digestOf(at span) string {
	lines := readLines(p.head, at.path)
	if at.first < 1 || at.first > at.last || at.last > len(lines) {
		return ""
	}
	return digest(bytes.Join(lines[at.first-1:at.last], nil))
}
