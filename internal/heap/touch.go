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
	leadPerSize = 32 // a larger heap is fetched further ahead
)

var (
	// base is near the start of the heap, and frontier is the address beyond which no pages have been asked for.
	base, frontier atomic.Uintptr
	isFetching     atomic.Bool
)

// Grown is told of a new object. If that lies near the end of the heap, it has another core fetch the pages that
// the heap will grow into next, or fetches a few itself if no core has had the time.
func Grown(object unsafe.Pointer) {
	address, done := uintptr(object), frontier.Load()
	if done == 0 {
		base.Store(address)
		frontier.Store(address&^(touchStep-1) + 4*touchStep) // so that the shortest programs start no thread
		return
	}
	lead, mapped := max(touchStep, (address-min(address, base.Load()))/leadPerSize), address|(mappingUnit-1)+1
	if done >= min(address+lead, mapped) {
		return
	}
	fetch(address, min(address+minTouched, mapped))
	if !isFetching.Swap(true) {
		go func() {
			fetch(address, min(address+2*lead, mapped))
			isFetching.Store(false)
		}()
	}
}

func fetch(start, end uintptr) {
	for done := frontier.Load(); done < end; done = frontier.Load() {
		if next := max(done, start&^(touchStep-1)); frontier.CompareAndSwap(done, next+touchStep) {
			resident.Populate(next, touchStep)
		}
	}
}

// Touch prepares a new slice that is about to be read and written all over, such as a hash table.
func Touch[T any](items []T) []T {
	if size := uintptr(len(items)) * unsafe.Sizeof(items[0]); size >= minTouched {
		resident.Populate(uintptr(unsafe.Pointer(&items[0])), size)
	}
	return items
}
