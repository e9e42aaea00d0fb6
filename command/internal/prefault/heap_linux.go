package prefault

import (
	"syscall"
	"unsafe"
)

const (
	startUpHeap   = 1536 << 10
	populateWrite = 23 // MADV_POPULATE_WRITE, which package syscall lacks
	largestPage   = 64 << 10
)

// newest has a size that nothing has had before, and so marks the end of the heap.
var newest *[9000]byte

// prepareHeap has another core fetch, in bulk, the pages that start-up will fill. It is only advice, which changes no
// contents, so a refusal does not matter.
func prepareHeap() {
	newest = new([9000]byte)
	start := uintptr(unsafe.Pointer(newest)) &^ (largestPage - 1)
	go func() { _, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, startUpHeap, populateWrite) }()
}
