package oracle

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// event is one line of the engine's machine-readable output.
type event struct {
	Type       string
	Diagnostic struct {
		Severity, Summary string
		Snippet           struct{ Code string }
		Range             struct {
			Filename string
			Start    struct{ Line int }
		}
	}
	Change struct {
		Action    string
		Importing *struct{}
		Resource  struct{ Addr, Resource string }
		Previous  struct{ Addr string } `json:"previous_resource"`
	}
}

// ReadEvents reads the errors and changes in the output of a command with -json.
func ReadEvents(output string) (Answer, error) {
	var answer Answer
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "{") {
			continue
		}
		var e event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			return Answer{}, fmt.Errorf("reading %q: %w", line, err)
		}
		switch d, c := e.Diagnostic, e.Change; {
		case e.Type == "diagnostic" && d.Severity == "error":
			answer.Errors = append(answer.Errors, Error{filepath.ToSlash(d.Range.Filename), d.Range.Start.Line, d.Summary, strings.TrimSpace(d.Snippet.Code)})
		case e.Type == "planned_change" && !strings.HasPrefix(c.Resource.Resource, "data."):
			answer.Changes = append(answer.Changes, Change{c.Action, c.Resource.Addr, cmp.Or(c.Previous.Addr, c.Resource.Addr), c.Importing != nil})
		}
	}
	slices.SortFunc(answer.Errors, func(a, b Error) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Summary, b.Summary))
	})
	answer.Errors = slices.Compact(answer.Errors)
	slices.SortFunc(answer.Changes, func(a, b Change) int { return cmp.Compare(a.Address, b.Address) })
	return answer, nil
}
