package object

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"

	"github.com/krait/krait/internal/host"
)

// Live data may fill half of the process's memory. The rest is for garbage,
// gaps between blocks, and the handlers of the MemoryError.

// refusedAt is the size of the heap at the last MemoryError, or zero if it has shrunk since.
var refusedAt atomic.Int64

// MemoryCeiling returns the size that Go's memory can hope to reach.
func MemoryCeiling() int { return host.MemoryCeiling(readMetric("/memory/classes/total:bytes")) }

func heapBytes() int { return readMetric("/memory/classes/heap/objects:bytes") }

func allocatedBytes() int { return readMetric("/gc/heap/allocs:bytes") }

func readMetric(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

// heapRoom returns how large the heap may be: a little more after a refusal, so that handlers can run.
func heapRoom() int {
	ceiling := MemoryCeiling()
	return max(ceiling/2, min(int(refusedAt.Load())+ceiling/16+2*creditBytes, ceiling/8*7))
}

// processHasRoom reports whether the heap can take these bytes too, if need be after a collection.
func processHasRoom(bytes int) bool {
	room := heapRoom()
	if bytes > room {
		return false
	}
	if heapBytes()+bytes <= room {
		return true
	}
	runtime.GC()
	live := heapBytes()
	// A heap that only just fits would be collected again at every check.
	if live+bytes > room-room/16 {
		refusedAt.Store(int64(live))
		return false
	}
	return true
}

// CheckLiveBytes takes the result of a collection, and raises MemoryError in the running
// threads if it is too large. It catches the small objects, which do not pass Reserve.
func (in *Interpreter) CheckLiveBytes(live int) {
	if live < int(refusedAt.Load())/2 {
		refusedAt.Store(0)
	}
	if live <= heapRoom() {
		return
	}
	for _, t := range in.Threads() {
		t.scheduleWithoutWaking(func(*Thread) error {
			// Several collections may have reported the same excess.
			if heapBytes() > int(refusedAt.Load())+creditBytes && !processHasRoom(0) {
				return NewError(MemoryError)
			}
			return nil
		})
	}
}
