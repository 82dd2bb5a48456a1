//go:build !linux || race

package isolate

// limitData does nothing: only Linux counts mappings against RLIMIT_DATA, and
// the race detector maps terabytes.
func limitData(uint64) error { return nil }
