// Package finding holds what an analysis returns. It is data only, and its
// JSON form is the output of `tfsteady check --format json`.
//
// Paths are relative to the analysed tree and use "/". Lines count from 1 and
// ranges include their end.
package finding

// Level says how sure and how soon the harm is.
type Level string

// The levels, most severe first.
const (
	Failure Level = "failure"
	Warning Level = "warning"
	Notice  Level = "notice"
	// Never is a threshold that no finding reaches.
	Never Level = "never"
)

// AtLeast reports whether l is as severe as threshold.
func (l Level) AtLeast(threshold Level) bool {
	return l.rank() >= threshold.rank()
}

// WorseFirst orders levels for sorting.
func WorseFirst(a, b Level) int { return b.rank() - a.rank() }

func (l Level) rank() int {
	switch l {
	case Notice:
		return 1
	case Warning:
		return 2
	case Failure:
		return 3
	case Never:
		return 4
	}
	return 0
}

// Finding is one fault, however many roots and environments show it.
type Finding struct {
	Rule  string `json:"rule"`
	Level Level  `json:"level"`
	// Message is plain text. It quotes names and values from the analysed code.
	Message string `json:"message"`
	// Fingerprint stays the same when lines move or the branch is rebased.
	Fingerprint string `json:"fingerprint"`
	// Address is the block at stake, with module path and without instance keys.
	Address string `json:"address"`
	// Instances are the existing instances that are harmed, by base address.
	Instances []string `json:"instances"`
	File      string   `json:"file"`
	Line      int      `json:"line"`
	EndLine   int      `json:"end_line"`
	// Root is where `terraform plan` shows the fault, in the first of
	// Environments and with Inputs on top.
	Root         string         `json:"root"`
	Inputs       map[string]any `json:"inputs,omitempty"`
	Environments []Environment  `json:"environments"`
	// Causes lead from the origin to the finding.
	Causes []Cause `json:"causes"`
	// Shifts is set for index-shift.
	Shifts []Shift `json:"shifts,omitempty"`
	Fix    *Fix    `json:"fix,omitempty"`
	// Remedy is plain text that says what to do where there is no Fix.
	Remedy string `json:"remedy,omitempty"`
	// InModule is set where the code is in a remote module. File is then the call that brings it in.
	InModule Place `json:"in_module,omitzero"`
	// Callers are the roots in other repositories that it hits, the worst first.
	Callers []Hit `json:"callers,omitempty"`
}

// Environment is one way in which a root is planned.
type Environment struct {
	Root      string   `json:"root"`
	Name      string   `json:"name"`
	VarFiles  []string `json:"var_files"`
	Workspace string   `json:"workspace"`
	// Env has the environment variables that it is planned with.
	Env map[string]string `json:"env,omitempty"`
}

// Cause is one step on the way to a finding.
type Cause struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// InModule is as in a Finding.
	InModule Place `json:"in_module,omitzero"`
}

// Shift is an index that stands for another item after the change. Before or
// After is empty where the index does not exist.
type Shift struct {
	Index  string `json:"index"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Action is what becomes of the instance there, such as "replaced" or "rewritten in place". It is empty where nothing does, or we cannot tell.
	Action string `json:"action,omitempty"`
}

// Fix is a set of edits that hold only together. Findings that one change
// mends carry equal fixes.
type Fix struct {
	Summary string `json:"summary"`
	Edits   []Edit `json:"edits"`
}

// Edit replaces whole lines with Text, which carries its own line ends.
// EndLine = Line-1 inserts before Line, also into a new file.
type Edit struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Text    string `json:"text"`
}
