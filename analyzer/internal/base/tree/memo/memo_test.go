package memo

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestEachKeyIsComputedOnce(t *testing.T) {
	const keys = 3
	var squares Map[int, int]
	var computed atomic.Int32
	var group sync.WaitGroup
	for i := range 20 * keys {
		group.Go(func() {
			key := i % keys
			got := squares.Get(key, func() int {
				computed.Add(1)
				return key * key
			})
			if got != key*key {
				t.Errorf("%d gives %d", key, got)
			}
		})
	}
	if group.Wait(); computed.Load() != keys {
		t.Errorf("%d keys were computed %d times", keys, computed.Load())
	}
}

func TestOneKeyMayAskForAnother(t *testing.T) {
	var factorials Map[int, int]
	var factorial func(int) int
	factorial = func(n int) int {
		return factorials.Get(n, func() int {
			if n == 0 {
				return 1
			}
			return n * factorial(n-1)
		})
	}
	if got := factorial(5); got != 120 {
		t.Errorf("got %d", got)
	}
}
