package survey

import "tfsteady/analyzer/internal/plan"

// Focus limits Errors to some blocks, and to the version in use. It must come before Errors.
func (s *Survey) Focus(wanted func(*plan.Block) bool) {
	s.surveyed = true
	s.gather(func(block *plan.Block, _ plan.Piece) bool { return wanted(block) }, func(Site) bool { return true })
}
