// Package lifetime decides when objects die, without reference counts.
//
// Go's collector frees memory. Only watched objects need more: those with a
// __del__. Each has a Go finalizer that hands it back to its interpreter, whose
// main thread calls __del__ at its next poll. Go never finalises an object in a
// cycle; cycles.go finds those, and collect.go says when to look. An object is finalised never early, at most once,
// and at the latest at exit.
package lifetime

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"

	"github.com/krait/krait/internal/object"
)

// A Manager keeps the watched objects and weak references of one interpreter.
type Manager struct {
	// Automatic is whether the search for cycles runs unasked: gc.isenabled().
	Automatic atomic.Bool
	// Threshold is how many more objects must be watched before that search runs again.
	Threshold atomic.Int64
	// OnCollect, if not nil, is told "start" and "stop" around each search for cycles.
	OnCollect func(t *object.Thread, phase string, generation, collected int)

	interp    *object.Interpreter
	armed     atomic.Bool
	collector atomic.Pointer[object.Thread] // the thread that is collecting, if any
	births    atomic.Int64                  // of objects with a __del__, since the last collection that they caused
	liveBytes atomic.Int64                  // after that collection
	idle      idleCollector
	prompt    promptness
	deletions deletions

	mu          sync.Mutex
	watched     map[handle]int // to the order of adoption
	adopted     int
	survivors   int // watched objects after the last search for cycles
	afterSearch int // the same, after a search of any kind
	returned    []corpse
	weakRefs    map[handle]*weakList
}

// A handle names an object without keeping it alive.
type handle = weak.Pointer[object.Object]

func handleOf(v object.Value) handle { return weak.Make(object.Cast[object.Object](v)) }

// A corpse is an unreachable object whose __del__ has not run.
type corpse struct {
	object object.Value
	order  int
}

// Install makes a new Manager the interpreter's undertaker.
func Install(in *object.Interpreter) *Manager {
	m := &Manager{interp: in, watched: map[handle]int{}, weakRefs: map[handle]*weakList{}}
	m.Automatic.Store(true)
	m.Threshold.Store(defaultThreshold)
	in.Undertaker = m
	return m
}

// Of returns the thread's Manager.
func Of(t *object.Thread) *Manager { return t.Interp.Undertaker.(*Manager) }

func needsFinalizing(v object.Value) bool { return !v.IsSpent() }

// Adopted implements object.Undertaker.
func (m *Manager) Adopted(visit func(object.Value)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key := range m.watched {
		if o := key.Value(); o != nil {
			visit(o.Value())
		}
	}
	for _, c := range m.returned {
		visit(c.object)
	}
}

// Adopt implements object.Undertaker.
func (m *Manager) Adopt(objects []object.Value) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Go keeps a span's finalizers in a list sorted by address, so the newest go in first.
	for i, v := range slices.Backward(objects) {
		if needsFinalizing(v) {
			m.watch(corpse{v, m.adopted + 1 + i})
		}
	}
	m.adopted += len(objects)
}

func (m *Manager) watch(c corpse) {
	key, order := handleOf(c.object), c.order
	if m.watched[key] != 0 {
		return
	}
	m.watched[key] = order
	onDeath(c.object, func(v object.Value) {
		m.mu.Lock()
		delete(m.watched, key)
		if needsFinalizing(v) {
			m.returned = append(m.returned, corpse{v, order})
		}
		first := len(m.returned) == 1
		m.mu.Unlock()
		if first {
			m.interp.Main.Schedule(m.tend)
		}
	})
}

// onDeath sets the Go finalizer of v's allocation.
func onDeath(v object.Value, handBack func(object.Value)) {
	start := v.Allocation()
	offset := uintptr(v.Bits()) - uintptr(start)
	runtime.SetFinalizer((*byte)(start), func(start *byte) {
		handBack((*object.Object)(unsafe.Add(unsafe.Pointer(start), offset)).Value())
	})
}

func cancelOnDeath(v object.Value) { runtime.SetFinalizer((*byte)(v.Allocation()), nil) }

// ExpectMore implements object.Undertaker.
func (m *Manager) ExpectMore() {
	if !m.armed.Load() && m.armed.CompareAndSwap(false, true) {
		// Nothing refers to the sentinel, so it dies in the next collection.
		runtime.AddCleanup(new([2]*byte), func(manager weak.Pointer[Manager]) {
			if m := manager.Value(); m != nil {
				m.armed.Store(false)
				m.interp.Main.Schedule(m.afterCollection)
			}
		}, weak.Make(m))
	}
}

func (m *Manager) afterCollection(t *object.Thread) error {
	if m.isCollecting() {
		m.ExpectMore()
		return nil
	}
	t.FlushNursery()
	m.takeWatched(object.Value.IsSpent) // a finalizer would keep a cycle through them for ever
	m.reportDeadReferents(t)
	m.prompt.renewIfDue()
	m.finalizeReturned(t)
	m.mu.Lock()
	waiting := len(m.weakRefs) > 0 || len(m.watched) > m.survivors || m.prompt.dormant.Load()
	m.mu.Unlock()
	if cycles, chains := m.dueSearches(); cycles || chains {
		m.collectUnasked(t)
	}
	if waiting {
		m.ExpectMore()
	}
	return nil
}

// tend finalises what Go has handed back.
func (m *Manager) tend(t *object.Thread) error {
	if m.isCollecting() {
		m.ExpectMore()
	} else {
		m.finalizeReturned(t)
	}
	return nil
}

func (m *Manager) finalizeReturned(t *object.Thread) int {
	m.mu.Lock()
	corpses := m.returned
	m.returned = nil
	m.mu.Unlock()
	finalize(t, corpses)
	return len(corpses)
}

// finalize runs a program's own finalisers first, oldest first, while the files
// they may use are open. Then come native objects, wrappers before what they wrap.
func finalize(t *object.Thread, corpses []corpse) {
	rank := func(c corpse) int {
		if c.object.Type().IsHeap() || c.object.Kind() == object.KindGenerator {
			return c.order - 1<<62
		}
		return -c.order
	}
	slices.SortFunc(corpses, func(a, b corpse) int { return cmp.Compare(rank(a), rank(b)) })
	finalizeInOrder(t, corpses)
}

func finalizeInOrder(t *object.Thread, corpses []corpse) {
	for _, c := range corpses {
		typ := c.object.Type()
		if del := typ.Slots.Del; del != nil {
			if _, err := del(t, c.object); err != nil {
				reportFailure(t, err, "Exception ignored while calling deallocator", typ.Lookup(nameDel).OrNone())
			}
		}
	}
}

var nameDel = object.Intern("__del__")

func reportFailure(t *object.Thread, err error, message string, culprit object.Value) {
	if repr, failure := t.Repr(culprit); failure == nil {
		message += " " + repr.Text()
	}
	t.Unraisable(err, message, object.Null)
}

// takeWatched stops watching the live objects that take accepts, and returns them.
func (m *Manager) takeWatched(take func(object.Value) bool) (taken []corpse) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, order := range m.watched {
		if o := key.Value(); o != nil && take(o.Value()) {
			cancelOnDeath(o.Value())
			delete(m.watched, key)
			taken = append(taken, corpse{o.Value(), order})
		}
	}
	return taken
}

// FinalizeAll runs every finaliser that has not run, as the interpreter exits.
func (m *Manager) FinalizeAll(t *object.Thread) {
	m.collector.Store(t)
	t.FlushNursery()
	m.awaitFinalizers()
	m.finalizeReturned(t)
	finalize(t, m.takeWatched(func(v object.Value) bool {
		return v.Kind() != object.KindGenerator || object.Cast[object.Generator](v).State != object.GeneratorRunning
	}))
}

// Growth returns how many more objects are watched than after the last search for cycles.
func (m *Manager) Growth() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return max(len(m.watched)-m.survivors, 0)
}

// IsWatched reports whether the object v is still to be finalised.
func (m *Manager) IsWatched(t *object.Thread, v object.Value) bool {
	t.FlushNursery()
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.watched[handleOf(v)] != 0
}
