package rootplan

import "tfsteady/analyzer/internal/model/plan"

// Focus limits the errors to some blocks, the search for inputs to some sites,
// and both to the version in use. A nil Focus limits nothing.
type Focus struct {
	Blocks func(*plan.Block) bool
	Sites  func(Site) bool
}

func (f *Focus) hasPart(block *plan.Block, _ plan.Part) bool { return f == nil || f.Blocks(block) }

func (f *Focus) hasSite(site Site) bool { return f == nil || f.Sites(site) }
