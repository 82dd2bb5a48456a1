package rootplan

import "tfsteady/analyzer/internal/model/plan"

// Focus limits Errors to some blocks, its search for inputs to some sites, and
// both to the version in use. It must come before Errors.
func (s *Survey) Focus(wanted func(*plan.Block) bool, worthSearching func(Site) bool) {
	s.surveyed = true
	s.gather(func(block *plan.Block, _ plan.Piece) bool { return wanted(block) }, worthSearching)
	s.gatherInvalid()
}
