// Package oracle asks real Terraform or OpenTofu what it does with a set of
// files, and remembers the answers.
package oracle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Command is what a question asks the engine to run.
type Command string

// The commands.
const (
	Apply  Command = "apply"
	Plan   Command = "plan"
	Format Command = "fmt"
)

// Question is one run of the engine, in the top folder of Files.
type Question struct {
	Command Command
	Files   map[string]string
	// Applied, if set, is applied first in the same environment, without Inputs.
	Applied   map[string]string `json:",omitempty"`
	VarFiles  []string          `json:",omitempty"`
	Workspace string            `json:",omitempty"`
	Inputs    map[string]any    `json:",omitempty"`
	// Values is the text of a tfvars file that comes after VarFiles.
	Values string `json:",omitempty"`
}

// Answer is what the engine did.
type Answer struct {
	Errors []Error `json:"errors,omitempty"`
	// Changes are those of a plan. An instance that is left alone has none.
	Changes []Change `json:"changes,omitempty"`
	// Objects and Outputs are what an apply made.
	Objects []Object `json:"objects,omitempty"`
	Outputs string   `json:"outputs,omitempty"`
	// Unformatted are the files that fmt would rewrite.
	Unformatted []string `json:"unformatted,omitempty"`
	// State is the state file after an apply.
	State json.RawMessage `json:"state,omitempty"`
}

// Error is an error diagnostic.
type Error struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Summary string `json:"summary"`
	// Code is the text of the lines that it points at.
	Code string `json:"code,omitempty"`
}

// Change is the planned action on a managed instance.
type Change struct {
	Action  string `json:"action"`
	Address string `json:"address"`
	// Previous is the address in the state, which differs from Address after a move.
	Previous string `json:"previous"`
	// Imported is set where the object is new to the state, and not made by the plan.
	Imported bool `json:"imported,omitempty"`
}

// Disturbs reports whether the change rewrites or deletes an existing object.
func (c Change) Disturbs() bool {
	return !c.Imported && (c.Action == "update" || c.Action == "replace" || c.Action == "delete")
}

// key names a question.
func (q Question) key() (string, error) {
	text, err := json.Marshal(q)
	return digest(string(text)), err
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}
