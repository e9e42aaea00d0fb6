package heap

import (
	"sync/atomic"
	"unsafe"
)

// The system gives a process its memory a page at a time, at the first write, and twice over if a read came
// first. That is a tenth of a short program's time, and is far cheaper when asked for in bulk.
const (
	touchStep   = 512 << 10
	mappingUnit = 4 << 20 // Go maps its heap in these
	minTouched  = 64 << 10

	// The first new pages are left alone, so that the shortest programs start no thread.
	untouchedPages = 48
)

var (
	freshPages  atomic.Int64
	touchedUpTo atomic.Uintptr
)

// touchAhead is told of an address in a page that is new to the process, and has another core
// fetch the pages that the heap will grow into next.
func touchAhead(address uintptr) {
	next, done := address&^(touchStep-1)+touchStep, touchedUpTo.Load()
	if freshPages.Add(1) > untouchedPages && next >= done && next%mappingUnit != 0 && touchedUpTo.CompareAndSwap(done, next+touchStep) {
		go populate(next, touchStep)
	}
}

// Touch prepares a new slice that is about to be read and written all over, such as a hash table.
func Touch[T any](items []T) []T {
	if size := uintptr(len(items)) * unsafe.Sizeof(items[0]); size >= minTouched {
		populate(uintptr(unsafe.Pointer(&items[0])), size)
	}
	return items
}
