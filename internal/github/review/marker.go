package review

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"strings"
)

// state is what a comment says of its finding.
type state string

const (
	open    state = "open"
	fixed   state = "fixed"
	excused state = "accepted"
	// withdrawn is for a finding in callers that the change is no longer judged with.
	withdrawn state = "withdrawn"
	// replaced is final: a newer thread stands for the finding.
	replaced state = "replaced"
)

// marker is the hidden first line of a comment. It is all that is remembered of
// a review, and every later release must read it.
type marker struct {
	state state
	// finding identifies the finding, and about its rule and address.
	finding, about string
	// lines and suggested are digests of the text that the comment was put on,
	// and of the first suggestion that it made.
	lines, suggested string
	// folders has a digest of each folder that the finding arose in, with dots
	// between them. It is empty where there are too many.
	folders string
	// callers has a digest of each caller in another repository that the comment names, in the same way.
	callers string
	// resolved is set when the App, and no person, resolved the thread.
	resolved bool
}

const markerStart, markerEnd = "<!-- tfsteady:v1 ", " -->"

// on returns a comment's whole body.
func (m marker) on(text string) string {
	fields := url.Values{"state": {string(m.state)}, "finding": {m.finding}, "about": {m.about}, "lines": {m.lines}}
	if m.suggested != "" {
		fields.Set("suggested", m.suggested)
	}
	if m.folders != "" {
		fields.Set("folders", m.folders)
	}
	if m.callers != "" {
		fields.Set("callers", m.callers)
	}
	if m.resolved {
		fields.Set("resolved", "1")
	}
	return markerStart + fields.Encode() + markerEnd + "\n" + strings.TrimSpace(text)
}

// cutMarker splits a body. Only the first line counts: quoted code can look like a marker.
func cutMarker(body string) (m marker, text string, ok bool) {
	line, text, _ := strings.Cut(body, "\n")
	inner, starts := strings.CutPrefix(strings.TrimSpace(line), markerStart)
	inner, ends := strings.CutSuffix(inner, markerEnd)
	fields, err := url.ParseQuery(inner)
	m = marker{
		state: state(fields.Get("state")), finding: fields.Get("finding"), about: fields.Get("about"),
		lines: fields.Get("lines"), suggested: fields.Get("suggested"), folders: fields.Get("folders"),
		callers: fields.Get("callers"), resolved: fields.Has("resolved"),
	}
	return m, strings.TrimSpace(text), starts && ends && err == nil && m.finding != ""
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:8])
}
