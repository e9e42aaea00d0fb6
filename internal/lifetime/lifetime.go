// Package lifetime decides when objects die, without reference counts.
//
// Go's collector frees memory. Only watched objects need more: those with a
// __del__. Each has a Go finalizer that hands it back to its interpreter, whose
// main thread calls __del__ at its next poll. Go never finalises an object in a
// cycle; cycles.go finds those. An object is finalised never early, at most once,
// and at the latest at exit.
package lifetime

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
	"weak"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// A Manager keeps the watched objects and weak references of one interpreter.
type Manager struct {
	// Automatic is whether the search for cycles runs unasked: gc.isenabled().
	Automatic atomic.Bool
	// Threshold is how many more objects must be watched before that search runs again.
	Threshold atomic.Int64
	// OnCollect, if not nil, is told "start" and "stop" around each search for cycles.
	OnCollect func(t *object.Thread, phase string, generation, collected int)

	interp     *object.Interpreter
	armed      atomic.Bool
	collecting atomic.Bool
	idle       idleCollector
	prompt     promptness

	mu        sync.Mutex
	watched   map[handle]int // to the order of adoption
	adopted   int
	survivors int // watched objects after the last search for cycles
	returned  []corpse
	weakRefs  map[handle]*weakList
}

// A handle names an object without keeping it alive.
type handle = weak.Pointer[object.Object]

func handleOf(v object.Value) handle { return weak.Make(object.Cast[object.Object](v)) }

// A corpse is an unreachable object whose __del__ has not run.
type corpse struct {
	object object.Value
	order  int
}

const defaultThreshold = 2000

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
	if m.collecting.Load() {
		m.ExpectMore()
		return nil
	}
	t.FlushNursery()
	m.takeWatched(object.Value.IsSpent) // a finalizer would keep a cycle through them for ever
	m.reportDeadReferents(t)
	m.prompt.renewIfDue()
	m.mu.Lock()
	growth, threshold := len(m.watched)-m.survivors, int(m.Threshold.Load())
	due := m.Automatic.Load() && threshold > 0 && growth > max(threshold, m.survivors)
	waiting := len(m.weakRefs) > 0 || growth > 0 || m.prompt.dormant.Load()
	m.mu.Unlock()
	if due {
		m.Collect(t, 0)
	}
	if waiting {
		m.ExpectMore()
	}
	return nil
}

// tend finalises what Go has handed back.
func (m *Manager) tend(t *object.Thread) error {
	if !m.collecting.Load() {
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

// Collect frees everything that is unreachable, and runs the finalisers and
// callbacks. It returns the number of objects in cycles that needed finalising.
func (m *Manager) Collect(t *object.Thread, generation int) (collected int) {
	if !m.collecting.CompareAndSwap(false, true) {
		return 0
	}
	defer m.collecting.Store(false)
	if m.OnCollect != nil {
		m.OnCollect(t, "start", generation, 0)
		defer func() { m.OnCollect(t, "stop", generation, collected) }()
	}
	if generation > 0 {
		// The program asked, so it is watching objects die and can bear the cost.
		m.prompt.renew()
		t.Pause(func() {
			vm.Of(t).ForgetCaches(t)
			t.ForgetAccesses()
		})
	}
	always := func() bool { return true }
	m.collectAcyclic(t, always)
	var corpses []corpse
	t.Pause(func() { corpses, collected = m.findCycles() })
	if len(corpses) > 0 {
		m.reportDeadReferents(t)
		finalize(t, corpses)
		clear(corpses)
		m.collectAcyclic(t, always)
	}
	m.finalizeReturned(t)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.survivors = len(m.watched)
	return collected
}

// collectAcyclic runs Go's collector until finalisers release nothing more, or a
// few times: a longer chain of watched objects is left to the search for cycles.
func (m *Manager) collectAcyclic(t *object.Thread, mayRepeat func() bool) {
	for range 3 {
		t.Pause(m.dropHiddenReferences)
		runtime.GC()
		m.awaitFinalizers()
		if m.finalizeReturned(t)+m.reportDeadReferents(t) == 0 || !mayRepeat() {
			return
		}
	}
}

// dropHiddenReferences forgets what only the implementation still refers to.
func (m *Manager) dropHiddenReferences() {
	for _, thread := range m.interp.Threads() {
		thread.FlushNursery()
		m.ForgetDead(thread)
	}
}

// ForgetDead implements object.Undertaker.
func (m *Manager) ForgetDead(t *object.Thread) {
	t.ForgetReleasedLocks()
	for f := t.CurrentFrame(); f != nil; f = f.Back {
		vm.ClearDeadRegisters(f)
	}
	if t.Machine != nil {
		t.Machine.Sweep()
	}
}

// The finalizer goroutine is shared with the host, which may be blocking it.
const finalizerPatience = time.Second

func awaitUntil(done func() bool) {
	for deadline := time.Now().Add(finalizerPatience); !done() && time.Now().Before(deadline); {
		time.Sleep(20 * time.Microsecond)
	}
}

// awaitFinalizers waits for the objects whose handles the last collection cleared.
func (m *Manager) awaitFinalizers() {
	awaitUntil(func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		for key := range m.watched {
			if key.Value() == nil {
				return false
			}
		}
		return true
	})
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
	m.collecting.Store(true)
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
