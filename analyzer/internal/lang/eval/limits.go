package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/lang/value"
)

// A few lines can double a value forty times, so each is charged for before it is built.
const (
	// mostParts bounds a value with all that it holds. A part that it holds twice counts twice.
	mostParts = 1_000_000
	// mostConverted bounds the parts that one call hands to cty, where each takes several times the memory.
	mostConverted = 250_000
	// mostText bounds all the text that one argument builds.
	mostText = 2 * funcs.MostBytes

	// Text costs a step for so many bytes. Past longText in one argument it costs more, which bounds the memory of a root.
	bytesPerStep     = 64
	longText         = 256 << 10
	longBytesPerStep = 4
)

func (e *Evaluator) refuse(at hcl.Range, err error) {
	if e.templates > 0 {
		at = e.rendering
	}
	panic(budget.Stop{Err: err, File: at.Filename, Line: at.Start.Line})
}

func pastLimit(limit int, unit string) error {
	return fmt.Errorf("%w: %w", funcs.ErrTooLarge, budget.PastLimit(limit, unit))
}

// admit refuses a value that is cheap only as long as its parts are shared, or a number is not written out.
func (e *Evaluator) admit(v *value.Value, expr hcl.Expression) {
	e.reserveParts(v.Size(), expr)
	if v.IsVast() {
		e.refuse(expr.Range(), fmt.Errorf("%w: a number has thousands of digits", funcs.ErrTooLarge))
	}
}

func (e *Evaluator) reserveParts(size value.Size, expr hcl.Expression) {
	if size.Parts > mostParts {
		e.refuse(expr.Range(), pastLimit(mostParts, "parts in one value"))
	}
}

func (e *Evaluator) reserveItems(items int, expr hcl.Expression) {
	if items > value.MostItems {
		e.refuse(expr.Range(), pastLimit(value.MostItems, "items in one collection"))
	}
	e.Budget.Spend(items)
}

func (e *Evaluator) reserveText(bytes int, at value.Place) {
	switch e.text += bytes; {
	case bytes > funcs.MostBytes:
		e.refuse(at.Range(), pastLimit(funcs.MostBytes>>20, "MiB for one string"))
	case e.text > mostText:
		e.refuse(at.Range(), pastLimit(mostText>>20, "MiB of text built for one argument"))
	case e.text > longText:
		e.Budget.Spend(bytes / longBytesPerStep)
	default:
		e.Budget.Spend(bytes / bytesPerStep)
	}
}

// reserveConversion charges for the arguments that cty is about to copy out in full.
func (c invocation) reserveConversion(args []*value.Value) {
	size := value.SizeOf(args...)
	switch {
	case size.Parts > mostConverted:
		c.stop(pastLimit(mostConverted, "parts in the arguments of one call"))
	case size.Bytes > funcs.MostBytes:
		c.stop(pastLimit(funcs.MostBytes>>20, "MiB in the arguments of one call"))
	}
	for _, arg := range args {
		c.admit(arg, c.expr)
	}
	c.Budget.Spend(int(size.Parts) - len(args))
}

func (c invocation) stop(err error) { c.refuse(c.expr.Range(), fmt.Errorf("%s: %w", c.name, err)) }
