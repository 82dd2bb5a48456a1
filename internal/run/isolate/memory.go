package isolate

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// An analysis is short and most of what it parses stays alive, so the heap
	// may grow fast until it reaches comfortable. It stays there while two fifths are free,
	// and from then on comes to be collected at twice what is alive.
	gcPercent   = 1000
	comfortable = 330 << 20

	// outOfMemory is also how the runtime begins when an allocation is refused.
	outOfMemory = "fatal error: out of memory"
)

// enforce makes this process die at the limits on stack and memory.
func enforce(limits Limits) error {
	debug.SetMaxStack(int(limits.Stack))
	debug.SetGCPercent(gcPercent)
	go watchMemory(limits.Memory)
	return limitData(uint64(limits.Memory))
}

// watchMemory paces the collector, and holds the limit where the operating
// system has no way to.
func watchMemory(limit int64) {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	var soft int64
	for ; ; time.Sleep(20 * time.Millisecond) {
		metrics.Read(samples)
		live, held := int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64()-samples[2].Value.Uint64())
		if held > limit {
			fmt.Fprintln(os.Stderr, outOfMemory)
			os.Exit(2)
		}
		if next := max(min(comfortable, limit/2), min(live*2, live*4-comfortable*5/4, limit*9/10), live*5/4); next != soft {
			soft = next
			debug.SetMemoryLimit(soft)
		}
	}
}
