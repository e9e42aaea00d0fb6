//go:build !linux

package host

import "runtime"

// MemoryCeiling returns the size that Go's memory can hope to reach. Package os does not know the machine's.
func MemoryCeiling(int) int {
	if runtime.GOARCH == "wasm" {
		return 2 << 30 // Go's runtime can address no more than 4 GB there, and never unmaps
	}
	return 32 << 30
}
