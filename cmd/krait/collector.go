package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between collections the heap may grow by twice what is live, within these bounds, or else by as much
// as is live. Go's own pacing would collect a small heap every 4 MB.
const (
	leastGrowth = 32 << 20
	mostGrowth  = 128 << 20

	goHeapMinimum = 4 << 20 // at 100 percent
	leastPercent  = 100
	mostPercent   = 100 * leastGrowth / goHeapMinimum
)

// paceCollector gives the heap a floor, unless the user has tuned the collector.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		setGrowth(mostPercent)
	}
}

// setGrowth sets the collector's target, and has it set again after the next collection.
func setGrowth(percent int) {
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*int), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		size := int(live[0].Value.Uint64()) + 1
		growth := min(max(2*size, leastGrowth), mostGrowth)
		setGrowth(min(max(100*growth/size, leastPercent), mostPercent))
	}, struct{}{})
}
