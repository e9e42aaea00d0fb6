package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/krait/krait/internal/object"
)

// Between collections the heap may grow by twice what is live, within these bounds, or else by as
// much as is live. Go's own pacing would collect a small heap every 4 MB. Touching memory for the
// first time costs more than a few collections, so the lower bound rises with each one.
const (
	firstFloor = 16 << 20
	floorStep  = 1 << 20
	lastFloor  = 32 << 20
	mostGrowth = 128 << 20

	goHeapMinimum = 4 << 20 // at 100 percent
)

// paceCollector gives the heap a floor, unless the user has tuned the collector.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		pace(1, firstFloor)
	}
}

// pace sets the collector's target, and has it set again after the next collection.
func pace(live, floor int) {
	growth := min(max(2*live, floor), mostGrowth)
	debug.SetGCPercent(max(100*growth/max(live, goHeapMinimum), 100))
	debug.SetMemoryLimit(int64(object.MemoryCeiling() / 8 * 5)) // a little above the most that may be live
	runtime.AddCleanup(new(*int), func(floor int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		pace(int(live[0].Value.Uint64()), floor)
	}, min(floor+floorStep, lastFloor))
}
