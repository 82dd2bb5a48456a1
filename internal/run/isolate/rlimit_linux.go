//go:build !race

package isolate

import "syscall"

// limitData has the kernel refuse an allocation that is too sudden for
// watchMemory. The kernel also counts memory that was mapped and given back, so
// it gets room to spare. RLIMIT_AS would stop the runtime from starting.
func limitData(bytes uint64) error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	limit.Cur = min(limit.Cur, bytes+bytes/2+256<<20)
	return syscall.Setrlimit(syscall.RLIMIT_DATA, &limit)
}
