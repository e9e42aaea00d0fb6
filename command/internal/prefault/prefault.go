// Package prefault shortens the command's start-up, most of which is the kernel's handling of page faults.
//
// It imports next to nothing, so that Go initialises it before the packages that allocate.
package prefault

import (
	"unsafe"

	"github.com/krait/krait/internal/heap/resident"
)

const startUpHeap, largestPage = 1536 << 10, 64 << 10

// newest has a size that nothing has had before, and so marks the end of the heap.
var newest *[9000]byte

func init() {
	newest = new([9000]byte)
	go resident.Populate(uintptr(unsafe.Pointer(newest))&^(largestPage-1), startUpHeap)
	growStack(0)
}

// growStack saves copying the stack several times later on. Each copy reads the tables of all the functions that are
// on it, from pages of the executable that are otherwise never touched.
//
//go:noinline
func growStack(i int) byte {
	var frame [24 << 10]byte
	frame[i] = 1
	return frame[2*i]
}
