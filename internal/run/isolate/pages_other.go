//go:build !linux

package isolate

// useHugePages does nothing: only Linux takes such advice.
func useHugePages(int64) {}
