package lifetime

import (
	"maps"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/krait/krait/internal/object"
)

// A walk from Python's roots cannot see what Go code holds, and Go does not
// finalise cycles. Together they can tell: walk to find the suspects, cut the
// references among them, collect, and see which ones Go hands back. The others
// are held by Go, and keep alive what they reach. Then mend the cuts.

// A trial refers to its suspects by address, which keeps nothing alive and which
// Go never changes. Their finalizers keep them from being freed.
type trial struct {
	suspects   []suspect
	cuts       []cut
	bystanders []object.Value // unreachable objects that are not on trial
	reachable  *object.AddressSet
}

type suspect struct {
	address  uintptr
	order    int // zero unless it is watched
	handle   handle
	returned atomic.Pointer[object.Object]
}

type cut struct{ word, target uintptr }

func objectAt(address uintptr) object.Value {
	return (*object.Object)(unsafe.Add(nil, address)).Value()
}

// A verdict lists the watched objects that only garbage refers to.
type verdict struct {
	chained  []corpse // those that no cycle leads to, each before what it holds
	inCycles []corpse
	cyclic   int // how many objects, watched or not, are in cycles or held by them
}

// tryUnreachable acquits the objects in cycles, unless told otherwise. It needs a pause.
func (m *Manager) tryUnreachable(cycles bool) (found verdict) {
	tr := m.openTrial()
	if tr == nil {
		return found
	}
	runtime.GC()
	accused, held := tr.close()
	alive := map[object.Value]bool{}
	tr.walk(held, func(v object.Value) { alive[v] = true })
	everyone := slices.Concat(accused, tr.bystanders)
	dead := make([]bool, len(everyone))
	for i, v := range everyone {
		dead[i] = !alive[v]
	}
	for _, i := range graphOf(everyone).peel(dead) {
		if i < len(accused) && tr.suspects[i].order != 0 {
			found.chained = append(found.chained, corpse{accused[i], tr.suspects[i].order})
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, v := range accused {
		s := &tr.suspects[i]
		switch c := (corpse{v, s.order}); {
		case alive[v] || dead[i] && !cycles:
			if m.reviveWeakRefs(s.handle, v); c.order != 0 {
				m.watch(c)
			}
		case dead[i]:
			if found.cyclic++; c.order != 0 {
				found.inCycles = append(found.inCycles, c)
			}
		}
	}
	return found
}

// walk visits the unreachable objects that roots lead to.
func (tr *trial) walk(roots []object.Value, visit func(object.Value)) {
	object.WalkFrom(func(found func(object.Value)) {
		for _, root := range roots {
			found(root)
		}
	}, tr.reachable.Has, func(v object.Value, _ int) bool {
		visit(v)
		return true
	})
}

// unreached returns the watched objects that a walk from the roots misses, and, if there are any, what it finds.
func (m *Manager) unreached() (missing map[object.Value]bool, reachable *object.AddressSet) {
	missing, reachable = map[object.Value]bool{}, new(object.AddressSet)
	m.mu.Lock()
	for key := range m.watched {
		if o := key.Value(); o != nil && needsFinalizing(o.Value()) {
			missing[o.Value()] = true
		}
	}
	m.mu.Unlock()
	if len(missing) > 0 {
		object.WalkFrom(m.interp.Roots, nil, func(v object.Value, _ int) bool {
			if reachable.Add(v); v.Type().Slots.Del != nil {
				delete(missing, v)
			}
			return len(missing) > 0
		})
		maps.DeleteFunc(missing, func(v object.Value, _ bool) bool { return reachable.Has(v) }) // those whose class has lost its __del__
	}
	return missing, reachable
}

// canStandTrial accepts objects that have an allocation to themselves, and that
// Go refers to only through words that can be cut. Classes and functions fail
// that test, since shapes and caches point at them.
func canStandTrial(v object.Value) bool {
	switch v.Kind() {
	case object.KindType, object.KindGenerator:
		return false
	case object.KindList, object.KindDict, object.KindMethod, object.KindException:
		return true
	case object.KindTuple:
		return !object.Cast[object.Tuple](v).IsFlat() // such a one may be carved, or shared with another interpreter
	}
	return v.Type().IsHeap()
}

// openTrial is not inlined, so that no suspect lingers on its caller's stack.
//
//go:noinline
func (m *Manager) openTrial() *trial {
	missing, reachable := m.unreached()
	if len(missing) == 0 {
		return nil
	}
	m.takeWatched(object.Value.IsSpent) // one may stand trial, and Go allows it only one finalizer
	tr, orders := &trial{reachable: reachable}, map[object.Value]int{}
	for _, c := range m.takeWatched(func(v object.Value) bool { return missing[v] }) {
		orders[c.object] = c.order
	}
	var accused []object.Value
	classParts := map[object.Value]bool{}
	tr.walk(slices.Collect(maps.Keys(orders)), func(v object.Value) {
		if cls, ok := v.AsType(); ok {
			classParts[cls.Dict().Value()], classParts[cls.MRO.Value()], classParts[cls.Bases.Value()] = true, true, true
		}
		if orders[v] != 0 || canStandTrial(v) && !classParts[v] {
			accused = append(accused, v)
		} else {
			tr.bystanders = append(tr.bystanders, v)
		}
	})
	tr.suspects = make([]suspect, len(accused))
	for i, v := range accused {
		s := &tr.suspects[i]
		s.address, s.order, s.handle = uintptr(v.Bits()), orders[v], handleOf(v)
		onDeath(v, func(v object.Value) { s.returned.Store(object.Cast[object.Object](v)) })
	}
	tr.cutReferencesTo(accused)
	return tr
}

func (tr *trial) cutReferencesTo(accused []object.Value) {
	onTrial := map[object.Value]bool{}
	for _, v := range accused {
		onTrial[v] = true
	}
	var words []*object.Value
	for _, v := range slices.Concat(accused, tr.bystanders) {
		object.ReferenceWords(v, func(word *object.Value) {
			if onTrial[*word] {
				words = append(words, word)
			}
		})
		if list, ok := v.AsList(); ok && list.SelfReference() != nil {
			words = append(words, list.SelfReference())
		} else if onTrial[v] && v.Kind() == object.KindGenerator {
			// The object of its frame points back into it.
			if f := object.Cast[object.Generator](v).Frame(); f != nil && f.Object != nil && !tr.reachable.Has(f.Object.Value()) {
				words = append(words, (*object.Value)(unsafe.Pointer(&f.Object.Frame)))
			}
		}
	}
	for _, word := range words {
		if !word.IsNull() {
			tr.cuts = append(tr.cuts, cut{uintptr(unsafe.Pointer(word)), uintptr(word.Bits())})
			*word = object.Null
		}
	}
}

// close takes every suspect back and mends the cuts. Held are those that Go would not give up.
func (tr *trial) close() (all, held []object.Value) {
	for i := range tr.suspects {
		s := &tr.suspects[i]
		if o := s.handle.Value(); o != nil {
			cancelOnDeath(o.Value())
			held = append(held, o.Value())
		} else {
			awaitUntil(func() bool { return s.returned.Load() != nil })
		}
		all = append(all, objectAt(s.address))
	}
	for _, c := range tr.cuts {
		*(*object.Value)(unsafe.Add(nil, c.word)) = objectAt(c.target)
	}
	runtime.KeepAlive(tr)
	return all, held
}
