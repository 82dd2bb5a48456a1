package terragrunt

import (
	"path"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
)

// This file names the errors at which Terragrunt stops, and past which the unit is analysed with an opaque value.

// Failure identifies such an error in any revision: by its file and the code that fails.
type Failure struct{ file, code string }

// noteFailed leaves out the errors that a function may give only for want of what a real run has.
func (e *evaluation) noteFailed(failed *value.Value) {
	switch cause := eval.CauseOf(failed); {
	case cause == nil:
	case cause.Document.Filename != "":
		e.fail(cause.Document, "the file cannot be decoded")
	case cause.Undeclared:
		e.fail(cause.Expr.Range(), cause.Detail)
	case cause.Kind == eval.NoSuchKey, cause.Kind == eval.NoSuchAttribute:
		e.fail(cause.Expr.Range(), "it asks for a key that is not there")
	}
}

// noteUnparsed takes the problem of a file that a function reads, or nil.
func (e *evaluation) noteUnparsed(problem *finding.Skip) {
	if problem != nil && problem.Syntax {
		e.fail(hcl.Range{Filename: problem.File, Start: hcl.Pos{Line: problem.Line}}, "the file has a syntax error")
	}
}

// noteIfNoUnit takes the folder that a dependency's config_path names.
func (e *evaluation) noteIfNoUnit(dir string, at hcl.Range) {
	has := func(name string) bool { return e.holds(path.Join(dir, name)) }
	if e.components[dir] == nil && !has(FileName) && !has(FileName+".json") && !has(StackFileName) && path.Ext(dir) != ".hcl" {
		e.fail(at, "the dependency's config_path names no unit")
	}
}

func (e *evaluation) fail(at hcl.Range, why string) {
	name := e.inTree(at.Filename)
	if e.isRemote(name) {
		return // a skip must be in this repository
	}
	source, _ := e.content(name) // without it, the file alone identifies the error
	put(&e.failures, Failure{name, string(at.SliceBytes(source))}, finding.Skip{
		File: name, Line: at.Start.Line, Unchecked: true, Reason: "Terragrunt stops here, as " + why + ", so what depends on it is not analysed",
	})
}
