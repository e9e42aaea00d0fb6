package interp

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/krait/krait/internal/object"
)

// Go's own pacing would collect a small heap every 4 MB, which a Python program can fill in a millisecond.
// Here the heap grows by what the program allocates in ten times as long as the last collection took, so
// only a program that allocates fast pays with memory.
const (
	periodPerCollection = 10

	leastGrowth     = 8 << 20
	smallHeapGrowth = 24 << 20  // the most for a small heap
	mediumGrowth    = 128 << 20 // the most until as much as that has to be scanned

	// One thread leaves the collector a core of its own. Several lose what it takes, so it runs less often.
	parallelPatience = 3
	parallelGrowth   = 384 << 20 // in place of mediumGrowth, which replaces smallHeapGrowth

	goHeapMinimum = 4 << 20 // at 100 percent
)

// A pacer sets the collector's target after each collection.
type pacer struct {
	since            time.Time
	allocated        int     // in all
	collecting       float64 // seconds, in all
	growth           int
	percent, ceiling int
}

// PaceCollector starts a pacer, unless the user has tuned the collector.
func PaceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		(&pacer{since: time.Now(), growth: leastGrowth}).apply(0)
	}
}

func (p *pacer) afterCollection() {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}, {Name: "/gc/heap/allocs:bytes"}, {Name: "/cpu/classes/gc/total:cpu-seconds"},
	}
	metrics.Read(samples)
	live, scanned, allocated := int(samples[0].Value.Uint64()), int(samples[1].Value.Uint64()), int(samples[2].Value.Uint64())
	collecting := samples[3].Value.Float64()

	rate := float64(allocated-p.allocated) / max(time.Since(p.since), time.Microsecond).Seconds()
	wanted := int(rate * (collecting - p.collecting) * periodPerCollection)
	most := max(min(3*scanned, mediumGrowth), scanned, smallHeapGrowth)
	if object.ThreadsCompete() {
		wanted, most = wanted*parallelPatience, max(min(5*scanned, parallelGrowth), scanned, mediumGrowth)
	}
	least := max(leastGrowth, scanned/2, live/4)
	p.growth = max(min((p.growth+wanted)/2, most), least)
	p.since, p.allocated, p.collecting = time.Now(), allocated, collecting
	p.apply(live)
}

func (p *pacer) apply(live int) {
	// Each setting stops the world, so small changes are not made.
	differs := func(a, b int) bool { return max(a-b, b-a) > a/8 }
	percent := 100 * p.growth / max(live, 1)
	percent = min(percent, 100*(live+p.growth)/goHeapMinimum)
	if differs(p.percent, percent) {
		p.percent = percent
		debug.SetGCPercent(percent)
	}
	if ceiling := object.MemoryCeiling(); ceiling < p.ceiling || differs(p.ceiling, ceiling) {
		p.ceiling = ceiling
		debug.SetMemoryLimit(int64(ceiling / 8 * 5)) // a little above the most that may be live
	}
	runtime.AddCleanup(new(*int), (*pacer).afterCollection, p)
}
