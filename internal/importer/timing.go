package importer

import (
	"time"

	"github.com/krait/krait/internal/object"
)

// importClock is what -X importtime knows of the imports under way on a thread.
type importClock struct {
	started bool
	depth   int
	nested  time.Duration // spent in the finished imports of the innermost one
}

var importClocks = object.NewState[importClock]()

// timeImport starts timing an import, and returns the function that reports it.
func timeImport(t *object.Thread, name *object.Str) (stop func()) {
	clock := importClocks.OfThread(t)
	if !clock.started {
		diagnostics{t}.printf("import time: self [us] | cumulative | imported package\n")
	}
	outer, start := *clock, time.Now()
	*clock = importClock{started: true, depth: outer.depth + 1}
	return func() {
		total := time.Since(start)
		diagnostics{t}.printf("import time: %9d | %10d | %*s%s\n", (total - clock.nested).Microseconds(), total.Microseconds(), 2*outer.depth, "", name)
		clock.depth, clock.nested = outer.depth, outer.nested+total
	}
}

func reportCached(t *object.Thread, name *object.Str) {
	diagnostics{t}.printf("import time: cached    | cached     | %*s%s\n", 2*importClocks.OfThread(t).depth, "", name)
}
