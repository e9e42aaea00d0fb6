package heap

import (
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
	"unsafe"
	"weak"
)

// Each of these has a pointer to a leaf and a number, at places that differ within one size class.
type (
	leaf  struct{ serial, _ uint64 }
	front struct {
		leaf   *leaf
		number uint64
		_      [4]uint64
	}
	back struct {
		_      [4]uint64
		number uint64
		leaf   *leaf
	}
	odd struct {
		number uint64
		leaf   *leaf
		_      uint64
	}
	largest struct {
		_      [62]uint64
		number uint64
		leaf   *leaf
	}
)

type holder struct {
	leaf   **leaf
	number *uint64
}

func blank[T comparable](t *testing.T) *T {
	p := New[T]()
	if *p != *new(T) {
		t.Errorf("a new %T is not zero", *p)
	}
	return p
}

func newHolder(t *testing.T, kind int) holder {
	switch kind % 4 {
	case 0:
		p := blank[front](t)
		return holder{&p.leaf, &p.number}
	case 1:
		p := blank[back](t)
		return holder{&p.leaf, &p.number}
	case 2:
		p := blank[odd](t)
		return holder{&p.leaf, &p.number}
	}
	p := blank[largest](t)
	return holder{&p.leaf, &p.number}
}

func TestObjectsSurviveConstantCollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(5))
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			kept := make([]holder, 2000)
			for serial := range uint64(150_000) {
				h := newHolder(t, random.Int())
				*h.leaf, *h.number = blank[leaf](t), serial
				(*h.leaf).serial = serial
				if random.IntN(8) > 0 {
					continue // leaves gaps of every length in the pages
				}
				old := &kept[random.IntN(len(kept))]
				if old.leaf != nil && (*old.leaf).serial != *old.number {
					t.Errorf("object %d has the leaf of %d", *old.number, (*old.leaf).serial)
					return
				}
				*old = h
			}
		})
	}
	group.Wait()
}

func TestOnlyPointersKeepObjectsAlive(t *testing.T) {
	const count = 4000
	holders := make([]holder, count)
	var pointedAt, numbered [count]weak.Pointer[leaf]
	for i := range holders {
		h, kept, dropped := newHolder(t, i), New[leaf](), New[leaf]()
		*h.leaf, *h.number = kept, uint64(uintptr(unsafe.Pointer(dropped)))
		holders[i], pointedAt[i], numbered[i] = h, weak.Make(kept), weak.Make(dropped)
	}
	runtime.GC()
	runtime.GC()
	for i := range holders {
		if pointedAt[i].Value() != *holders[i].leaf || numbered[i].Value() != nil {
			t.Fatalf("object %d: the leaf it points at is %p, and its neighbour is %p", i, pointedAt[i].Value(), numbered[i].Value())
		}
	}
}

func TestChainLinksDistinctBlankObjects(t *testing.T) {
	type linked struct{ before, link, after unsafe.Pointer }
	const offset = unsafe.Offsetof(linked{}.link)
	seen := map[*linked]bool{}
	for round := range 20 {
		link := TypeOf[linked]().Chain(offset)
		if round%5 == 0 {
			runtime.GC()
		}
		for link != nil {
			object := (*linked)(unsafe.Add(link, -int(offset)))
			if seen[object] || object.before != nil || object.after != nil {
				t.Fatalf("%p is in use: %v", object, *object)
			}
			seen[object], link = true, object.link
		}
	}
	if len(seen) < 40 {
		t.Errorf("20 chains had only %d objects", len(seen))
	}
}

var escaped *front

func BenchmarkNew(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	b.Run("builtin", func(b *testing.B) {
		for range b.N {
			escaped = new(front)
		}
	})
	b.Run("heap", func(b *testing.B) {
		for range b.N {
			escaped = New[front]()
		}
	})
}
