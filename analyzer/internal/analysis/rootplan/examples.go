package rootplan

import (
	"slices"

	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/repo/layout"
)

// Judged returns the plan that says what happens to existing instances. That is
// Head, but for an example that is never applied: there it is base's own code
// and inputs calling head's modules, so that only the modules' edits show.
func (c *Scenario) Judged() *plan.Plan {
	s := c.Environment.plans
	if c.judged != nil {
		return c.judged
	}
	c.judged = c.Head
	if s.Head.NeverApplied() && len(s.States) == 0 && c.Base != nil && slices.ContainsFunc(s.Changed, layout.IsExamplePath) {
		upgraded := *s.Base
		upgraded.Node = s.Base.Upgraded(s.Head)
		program := s.program(&upgraded, s.head.Context.Engine)
		program.Context.Files = exampleFiles{own: program.Context.Files, modules: s.head.Context.Files}
		c.judged = program.Over(c.Base.State(), c.Base.Inputs)
	}
	return c.judged
}

// exampleFiles takes an example's files from one revision, and all others from another.
type exampleFiles struct{ own, modules funcs.Files }

func (f exampleFiles) holderOf(name string) funcs.Files {
	if layout.IsExamplePath(name) {
		return f.own
	}
	return f.modules
}

func (f exampleFiles) ReadFile(name string) ([]byte, error) { return f.holderOf(name).ReadFile(name) }

func (f exampleFiles) Files(dir string) ([]string, error) { return f.holderOf(dir).Files(dir) }
