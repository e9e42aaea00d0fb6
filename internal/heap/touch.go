package heap

import (
	"sync/atomic"
	"unsafe"

	"github.com/krait/krait/internal/heap/resident"
)

// The system gives a process its memory a page at a time, at the first write, and twice over if a read came
// first. That is a tenth of a short program's time, and is far cheaper when asked for in bulk.
const (
	touchStep   = 256 << 10
	mappingUnit = 4 << 20 // Go maps its heap in these
	minTouched  = 64 << 10
)

// touchedUpTo is the address beyond which the heap has not been, as far as is known.
var touchedUpTo atomic.Uintptr

// Grown is told of a new object. If that lies near the end of the heap, it has another core fetch the pages that
// the heap will grow into next.
func Grown(object unsafe.Pointer) {
	address, done := uintptr(object), touchedUpTo.Load()
	if address+touchStep < done {
		return
	}
	if done == 0 {
		touchedUpTo.Store(address + 3*touchStep) // so that the shortest programs start no thread
		return
	}
	start, end := max(done, address)&^(touchStep-1), min(address&^(touchStep-1)+3*touchStep, address|(mappingUnit-1)+1)
	if end > done && touchedUpTo.CompareAndSwap(done, end) {
		go resident.Populate(start, end-start)
	}
}

// Touch prepares a new slice that is about to be read and written all over, such as a hash table.
func Touch[T any](items []T) []T {
	if size := uintptr(len(items)) * unsafe.Sizeof(items[0]); size >= minTouched {
		resident.Populate(uintptr(unsafe.Pointer(&items[0])), size)
	}
	return items
}
