package eval

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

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
	Budget  *Budget
	Memo    *Memo
	// Older, if set, learns what would differ on an older version.
	Older *Differences

	// read has the results of file functions, which depend on WorkDir.
	read      sync.Map
	recent    map[string]cty.Value
	literals  map[*hclsyntax.LiteralValueExpr]*value.Value
	templates int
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

func (c *Context) leanedOnUnknowns() {
	if c.Older != nil {
		c.Older.Unknowns = true
	}
}

// refines reports whether facts about an unknown value may be used.
func (c *Context) refines(v *value.Value) bool {
	if !v.Is(value.AfterApply) {
		return true
	}
	c.leanedOnUnknowns()
	return c.Engine.AtLeast(1, 6)
}

func (c *Context) shortCircuits() bool {
	if c.Engine.OpenTofu {
		return c.Engine.AtLeast(1, 10)
	}
	return c.Engine.AtLeast(1, 12)
}

// Budget bounds the work for one root. Evaluation has no error path, so a
// spent budget or an ended context panics with a [Stop], which [Guard] recovers.
type Budget struct {
	ctx          context.Context
	limit, spent int
	nextCheck    int
}

// checkEvery is how many steps pass between two looks at the context.
const checkEvery = 1 << 14

// NewBudget returns a budget of so many steps.
func NewBudget(ctx context.Context, steps int) *Budget { return &Budget{ctx: ctx, limit: steps} }

// Spent returns the steps used so far.
func (b *Budget) Spent() int { return b.spent }

// Spend uses steps.
func (b *Budget) Spend(steps int) {
	if b.spent += steps; b.spent < b.nextCheck {
		return
	}
	b.nextCheck = b.spent + checkEvery
	if err := b.ctx.Err(); err != nil {
		panic(Stop{Err: err})
	}
	if b.spent > b.limit {
		panic(Stop{Err: fmt.Errorf("past the limit of %d evaluation steps for one root", b.limit)})
	}
}

// Stop ends an evaluation at a limit. File is empty where no one place is to blame.
type Stop struct {
	Err  error
	File string
	Line int
}

// Guard runs work, and returns the Stop that ended it, if one did.
func Guard(work func()) (stopped *Stop) {
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case Stop:
			stopped = &raised
		default:
			panic(raised)
		}
	}()
	work()
	return nil
}
