package parallel

import (
	"slices"
	"testing"
)

func TestEachNumberIsDoneOnce(t *testing.T) {
	for _, c := range []struct{ threads, count int }{{0, 0}, {0, 100}, {-1, 3}, {1, 5}, {8, 3}, {3, 1000}} {
		calls := make([]int, c.count)
		Each(c.threads, c.count, func(i int) { calls[i]++ })
		if want := slices.Repeat([]int{1}, c.count); !slices.Equal(calls, want) {
			t.Errorf("%+v: the calls were %v", c, calls)
		}
	}
}

func TestOneThreadKeepsTheOrder(t *testing.T) {
	var order []int
	Each(1, 4, func(i int) { order = append(order, i) })
	if !slices.Equal(order, []int{0, 1, 2, 3}) {
		t.Errorf("the order was %v", order)
	}
}
