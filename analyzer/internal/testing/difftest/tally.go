package difftest

import (
	"fmt"
	"strings"

	"tfsteady/analyzer/finding"
)

// Measure is something that is counted. A Kind counts its disagreements, and a
// rule's id the changes in which the engine confirms that rule.
type Measure string

// The measures.
const (
	Changes          Measure = "changes"
	Discarded        Measure = "seeds whose base does not apply"
	Failing          Measure = "changes that fail to plan"
	Disturbing       Measure = "changes that plan, and disturb existing instances"
	Errors           Measure = "errors of the kinds that the rules report"
	ErrorsFound      Measure = "errors found"
	OtherErrors      Measure = "errors of other kinds"
	Failures         Measure = "failures reported"
	Warnings         Measure = "warnings reported"
	Hidden           Measure = "findings not judged, since another error hides them"
	Misled           Measure = "failures about a new kind of key, where a moved block leads edited instances nowhere"
	Plans            Measure = "instance sets compared"
	PlansDecided     Measure = "instance sets with every block decided"
	Displacing       Measure = "changes with a shift or an address change"
	DisplacedFound   Measure = "shifts and address changes found"
	DisplacedFixed   Measure = "shifts and address changes with a fix"
	Fixed            Measure = "changes with a fix"
	FixedClean       Measure = "fixed changes that plan"
	Uncovered        Measure = "fixed changes that fail on an error which the mended one hid"
	LeftDisturbed    Measure = "unsafe fixes that only leave disturbed what head disturbs too"
	LeftOutside      Measure = "fixed changes that keep a fault of head which hidden inputs decide"
	LeftOther        Measure = "fixed changes that keep an error of head which no rule is about"
	Warned           Measure = "fixed changes that leave disturbed what a warning with no fix names"
	Merged           Measure = "fixed changes in which head itself makes one instance of several"
	PastSaving       Measure = "fixed changes that leave destroyed what a moved block would not save"
	Retyped          Measure = "fixed changes in which a null gets another type"
	Hiding           Measure = "changes with inputs that the analyzer does not get"
	Unknowable       Measure = "errors and shifts that only some values of those inputs have"
	TooSlow          Measure = "changes with other values of those inputs that the engine takes too long for"
	DisplacedListed  Measure = "shifts and address changes whose instances the repository lists"
	FixedElsewhere   Measure = "fixed changes that were also applied with other inputs"
	Actions          Measure = "instances that are updated or replaced"
	ActionsPredicted Measure = "updates and replacements predicted"
	ActionsOutside   Measure = "updates and replacements left open beside hidden inputs"
	Following        Measure = "fixed changes in which an instance follows one that the change itself alters"
	Unrecorded       Measure = "checks left out for want of a recorded answer"
)

// ShownRules are the rules whose findings an engine can confirm.
var ShownRules = []string{
	finding.UnknownKeys, finding.InvalidKeys, finding.MissingIndex, finding.AbsentInstance,
	finding.KeyMismatch, finding.IndexShift, finding.AddressChange, finding.BadMove, finding.BadItem, finding.PreventDestroy,
}

// Tally holds counts over any number of changes.
type Tally map[Measure]int

// Add adds other to t.
func (t Tally) Add(other Tally) {
	for measure, n := range other {
		t[measure] += n
	}
}

// Share is part as a percentage of whole.
func (t Tally) Share(part, whole Measure) float64 {
	return 100 * float64(t[part]) / float64(max(1, t[whole]))
}

func (t Tally) String() string {
	rows := [][2]Measure{
		{Changes}, {Discarded}, {Failing, Changes}, {Disturbing, Changes}, {Hiding, Changes}, {Unknowable}, {TooSlow},
		{Errors}, {ErrorsFound, Errors}, {OtherErrors}, {Failures}, {Warnings}, {Hidden}, {Misled},
		{Plans}, {PlansDecided, Plans}, {Displacing}, {DisplacedFound, Displacing}, {DisplacedListed}, {DisplacedFixed, DisplacedListed},
		{Fixed}, {FixedClean, Fixed}, {Uncovered, Fixed}, {FixedElsewhere, Fixed}, {Actions}, {ActionsPredicted, Actions}, {ActionsOutside},
	}
	for _, rule := range ShownRules {
		rows = append(rows, [2]Measure{Measure(rule)})
	}
	for _, kind := range []Kind{Crash, FalseFailure, BadInputs, WrongInstances, WrongAction, UnsafeFix} {
		rows = append(rows, [2]Measure{Measure(kind)})
	}
	rows = append(rows, [2]Measure{LeftDisturbed}, [2]Measure{Following}, [2]Measure{LeftOutside}, [2]Measure{Warned}, [2]Measure{Merged}, [2]Measure{PastSaving}, [2]Measure{Retyped}, [2]Measure{LeftOther})
	var text strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&text, "%6d  %s", t[row[0]], row[0])
		if row[1] != "" {
			fmt.Fprintf(&text, " (%.1f%%)", t.Share(row[0], row[1]))
		}
		text.WriteByte('\n')
	}
	return text.String()
}
