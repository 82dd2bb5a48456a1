package eval

import (
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/lang/value"
)

// Context is what the evaluations of one root share. It is for one goroutine.
type Context struct {
	Engine engine.Engine
	// Files is the tree, and WorkDir the folder in it where relative paths start.
	Files   funcs.Files
	WorkDir string
	Budget  *budget.Budget
	Memo    *Memo
	// Secrets is set where the code declares any. Without it, an operand that is not needed is not evaluated for its marks.
	Secrets bool
	// Private is set where values stay in this goroutine, so that their runs can wait until they are asked for.
	Private bool
	// Functions, if set, is asked first about each call. It returns nil to leave one to Terraform's function.
	Functions func(Call) *value.Value

	// read has the results of file functions, which depend on WorkDir.
	read   sync.Map
	recent map[string]cty.Value
	// texts has a value for each string and name in the code, and numbers one for each number.
	texts   map[string]*value.Value
	numbers map[*hclsyntax.LiteralValueExpr]*value.Value
	// keyed is the latest map whose keys were listed, and keyList that list. Each instance of a block may ask for it.
	keyed, keyList *value.Value
	// filters has the latest index of each for expression.
	filters map[*hclsyntax.ForExpr]filterIndex
	// templates counts those that are being rendered, the outermost at rendering.
	templates int
	rendering hcl.Range
	rendered  rendered
}

// Memo keeps the work on large texts that every root would repeat. It is safe for concurrent use.
type Memo struct {
	decoded   sync.Map // callKey to *value.Value
	templates sync.Map // text to hclsyntax.Expression, which is nil for one that is not valid
}

// Differences say where an evaluation leaned on newer behaviour.
type Differences struct {
	// Unknowns is set where an older version knows less.
	Unknowns bool
	// Hidden has the expressions whose errors && and || hid.
	Hidden map[hclsyntax.Expression]bool
}

func (e *Evaluator) leanedOnUnknowns() {
	if e.Older != nil {
		e.Older.Unknowns = true
	}
}

// refines reports whether facts about an unknown value may be used.
func (e *Evaluator) refines(v *value.Value) bool {
	if !v.Is(value.AfterApply) {
		return true
	}
	e.leanedOnUnknowns()
	return e.Engine.AtLeast(1, 6)
}

func (c *Context) shortCircuits() bool {
	if c.Engine.OpenTofu {
		return c.Engine.AtLeast(1, 10)
	}
	return c.Engine.AtLeast(1, 12)
}
