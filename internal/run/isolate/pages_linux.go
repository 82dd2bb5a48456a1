package isolate

import (
	"runtime"
	"syscall"
)

// useHugePages has the first bytes of the heap mapped 2 MiB at a time. Where Linux does that only
// on request, a short analysis otherwise spends a sixth of its time on page faults. Go makes no
// such request, so a block is marked and given back untouched, for the heap to fill.
func useHugePages(bytes int64) {
	_ = syscall.Madvise(make([]byte, bytes), syscall.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
}
