package rootplan

import "tfsteady/analyzer/internal/model/plan"

// Focus limits the errors and the walks over what is reached to some blocks, the search for inputs
// to some sites, and all to the version in use. A nil Focus limits nothing.
type Focus struct {
	Blocks func(*plan.Block) bool
	Sites  func(Site) bool
}

func (f *Focus) hasBlock(block *plan.Block) bool { return f == nil || f.Blocks(block) }

// limit narrows a choice of parts to those of its blocks.
func (f *Focus) limit(parts func(*plan.Block, plan.Part) bool) func(*plan.Block, plan.Part) bool {
	return func(block *plan.Block, part plan.Part) bool { return parts(block, part) && f.hasBlock(block) }
}

func (f *Focus) hasSite(site Site) bool { return f == nil || f.Sites(site) }
