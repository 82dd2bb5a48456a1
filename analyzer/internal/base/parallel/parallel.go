// Package parallel spreads independent work over the CPUs.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for each number below count, in order of starting, and waits for all.
// With 0 threads it takes one for each CPU.
//
// A thread goes on from one call to the next, as parsing and evaluating grow a deep stack.
func Each(threads, count int, do func(i int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(count, cmp.Or(max(threads, 0), runtime.GOMAXPROCS(0))) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	group.Wait()
}
