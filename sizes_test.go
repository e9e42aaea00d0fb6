package krait_test

import (
	"runtime"
	"testing"

	"github.com/krait/krait"
)

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only empties the allocator's pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// The sizes in docs/objects.md are what Go's heap really holds, and what sys.getsizeof says.
func TestBytesPerItem(t *testing.T) {
	const count, word = 1_000_000, 8
	py := start(t, krait.Config{})
	py.set("count", count)
	py.exec("import sys\nclass Point:\n    def __init__(self, n): self.x = self.y = self.z = n")
	for _, c := range []struct {
		item string
		size int // of the object, beyond the list's word for it
	}{{"n * 1000", 0}, {"n / 7", 0}, {"Point(n)", 48}} {
		before := liveBytes()
		py.exec("items = [None] * count\nfor n in range(count): items[n] = " + c.item)
		if each := (liveBytes() - before) / count; each < float64(word+c.size)-0.5 || each > float64(word+c.size)+0.5 {
			t.Errorf("%s takes %.1f bytes in a list, not %d", c.item, each, word+c.size)
		}
		py.set("size", max(c.size, word))
		py.expect("sys.getsizeof(items[-1]) - size, sys.getsizeof(items) // count", "(0, 8)")
		py.exec("del items\nimport gc\ngc.collect()")
	}
}
