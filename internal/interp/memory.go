package interp

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"

	"github.com/krait/krait/internal/object"
)

// watchMemory tells the interpreter how much is live after each collection, until stop is called.
func watchMemory(in *object.Interpreter) (stop func()) {
	var stopped atomic.Bool
	var afterNextCollection func()
	afterNextCollection = func() {
		runtime.AddCleanup(new(*int), func(struct{}) {
			if stopped.Load() {
				return
			}
			afterNextCollection()
			live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
			metrics.Read(live)
			in.CheckLiveBytes(int(live[0].Value.Uint64()))
		}, struct{}{})
	}
	afterNextCollection()
	return func() { stopped.Store(true) }
}
