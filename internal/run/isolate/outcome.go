package isolate

import (
	"bytes"
	"encoding/json"
	"fmt"

	"tfsteady/analyzer/finding"
)

// Outcome is what the analyzer returned, with the report as JSON.
type Outcome struct {
	Report []byte
	// EditTexts repeats the text of each edit. JSON would change the bytes that
	// are not UTF-8, which a comment on an edited line may hold.
	EditTexts []string
	Err       WireError
}

func newOutcome(report *finding.Report, err error) Outcome {
	if err != nil {
		return Outcome{Err: toWire(err)}
	}
	encoded, err := json.Marshal(report)
	outcome := Outcome{Report: encoded, Err: toWire(err)}
	for _, edit := range editsOf(report) {
		outcome.EditTexts = append(outcome.EditTexts, edit.Text)
	}
	return outcome
}

func (o *Outcome) decode() (*finding.Report, error) {
	if err := o.Err.restore(); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(o.Report))
	decoder.UseNumber() // an input may be a number that a float64 would round
	var report finding.Report
	if err := decoder.Decode(&report); err != nil {
		return nil, fmt.Errorf("reading the analyzer's report: %w", err)
	}
	for i, edit := range editsOf(&report) {
		edit.Text = o.EditTexts[i]
	}
	return &report, nil
}

func editsOf(report *finding.Report) (edits []*finding.Edit) {
	for _, f := range report.Findings {
		if f.Fix == nil {
			continue
		}
		for i := range f.Fix.Edits {
			edits = append(edits, &f.Fix.Edits[i])
		}
	}
	return edits
}
