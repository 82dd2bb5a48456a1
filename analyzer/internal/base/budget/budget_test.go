package budget_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"tfsteady/analyzer/internal/base/budget"
)

func TestPhases(t *testing.T) {
	type phase struct {
		allowed, takes int
		// stoppedAt is the limit that the Stop names, or "".
		stoppedAt string
	}
	for name, phases := range map[string][]phase{
		"exactly enough":                     {{10, 10, ""}},
		"one too many":                       {{10, 11, "10"}},
		"an overrun ends only its phase":     {{10, 5000, "10"}, {90, 90, ""}},
		"a phase gets no more than the root": {{60, 60, ""}, {60, 41, "100"}},
		"what is not used is left":           {{90, 1, ""}, {99, 99, ""}},
	} {
		root := budget.New(t.Context(), 100)
		for i, p := range phases {
			stop := root.Phase(p.allowed, func() { root.Spend(p.takes) })
			if (stop == nil) != (p.stoppedAt == "") || stop != nil && (stop.Internal || !strings.Contains(stop.Err.Error(), " "+p.stoppedAt+" ")) {
				t.Errorf("%s, phase %d: got %+v", name, i, stop)
			}
		}
	}
}

func TestEndedContextStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if stop := budget.Guard(func() { budget.New(ctx, 100).Spend(1) }); stop == nil || !errors.Is(stop.Err, context.Canceled) {
		t.Errorf("got %+v", stop)
	}
}

func TestBugIsNamedByItsPlaceAlone(t *testing.T) {
	stop := budget.Guard(func() { panic("hunter2") })
	if stop == nil || !stop.Internal || !strings.Contains(stop.Err.Error(), "budget/budget_test.go:") || strings.Contains(stop.Err.Error(), "hunter2") {
		t.Errorf("got %+v", stop)
	}
}

func TestSharesShrinkWithMoreRoots(t *testing.T) {
	previous := budget.Run{Roots: 1}
	for _, roots := range []int{10, 100, 100_000} {
		run := budget.Run{Roots: roots}
		if budget.Searches(roots) <= 0 || budget.Searches(roots) > budget.Searches(previous.Roots) || run.SearchPhase(0) <= budget.Searches(1) || run.Keeps(budget.RootSteps) {
			t.Errorf("%d roots: %d steps for searches, in a phase of %d", roots, budget.Searches(roots), run.SearchPhase(0))
		}
		previous = run
	}
}

func TestALongSearchLeavesStepsForThoseAfterIt(t *testing.T) {
	allowance := budget.ForErrors(budget.Searches(1))
	_, end := allowance.Next(false)
	if allowance.Spend(end); allowance.IsSpent() {
		t.Error("one search took all the steps")
	}
}
