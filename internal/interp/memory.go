package interp

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"

	"github.com/krait/krait/internal/lifetime"
	"github.com/krait/krait/internal/object"
)

// worthTidying is the live heap above which a finished temporary may be holding much of it (bench/parallel/binary_trees.py).
const worthTidying = 32 << 20

// WatchMemory tells the interpreter how much is live after each collection, until stop is called.
func WatchMemory(in *object.Interpreter) (stop func()) {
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
			if live[0].Value.Uint64() > worthTidying {
				in.Main.Schedule(lifetime.ReleaseTemporaries)
			}
		}, struct{}{})
	}
	afterNextCollection()
	return func() { stopped.Store(true) }
}
