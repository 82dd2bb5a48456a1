package budget

const (
	// The searches for inputs in all roots share allSearchSteps, and each root gets at least leastSearchSteps.
	// A search that finds something is not counted, and seldom takes more than a few thousand.
	allSearchSteps, leastSearchSteps = 1_200_000, 120_000
	// One search may take mostSteps. Once a third of its allowance is gone, it gets only fewSteps.
	mostSteps, fewSteps = 150_000, 15_000
	// callersShare divides a root's steps, to give those of the searches on behalf of a library's callers.
	callersShare = 6
	// reserveShare divides what an allowance has above the least, to give the steps that no long search may take.
	reserveShare = 8
)

// Searches returns the steps that each of so many roots may spend on searches for inputs that find none.
func Searches(roots int) int { return max(allSearchSteps/max(roots, 1), leastSearchSteps) }

// Allowance is the steps that some searches may take together without finding anything.
type Allowance struct{ steps, spent int }

// ForErrors returns the allowance of a root's searches for errors, given its [Searches].
func ForErrors(steps int) *Allowance { return &Allowance{steps: steps} }

// ForCallers returns that of one kind of search for what its callers might pass.
func ForCallers(steps int) *Allowance { return &Allowance{steps: steps / callersShare} }

// Spend counts a search that found nothing.
func (a *Allowance) Spend(steps int) { a.spent += steps }

// IsSpent reports whether no further search is made.
func (a *Allowance) IsSpent() bool { return a.spent >= a.steps }

// IsAmple reports whether the next search gets as many steps as the first did.
func (a *Allowance) IsAmple() bool { return a.spent <= a.steps/3 }

// Next returns the steps after which a search takes up no new line of choices, and those after which it is cut off.
// It leaves a reserve, so that one long line does not cost the easy searches after it their turn.
func (a *Allowance) Next(isBrief bool) (limit, end int) {
	left, reserve := a.steps-a.spent, max(a.steps-leastSearchSteps, 0)/reserveShare
	if end = max(left-reserve, min(left, fewSteps)); isBrief || !a.IsAmple() {
		return fewSteps, end
	}
	return min(mostSteps, max(a.steps/3, fewSteps)), end
}
