package object

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/text"
)

// A Thread is the state of one Python thread, which runs on one goroutine.
//
// It is attached or detached. Only an attached thread touches objects, and it
// polls often; a pause waits until every other thread is detached or polling.
type Thread struct {
	// Poke is nonzero when the thread should poll.
	Poke atomic.Uint32
	// Shared is true once threads run in parallel, and turns locking on. It may become so at any poll.
	Shared bool

	Frame    *Frame  // the innermost interpreted call; outside the VM, use CurrentFrame or CurrentScope
	Machine  Machine // nil until the thread runs machine code
	Headroom int     // how many more Python calls the recursion limit allows
	Stack    Stack
	Interp   *Interpreter
	Handling *HandlerState

	// Ident is what threading.get_ident returns.
	Ident int
	// Waker interrupts the thread's blocking calls.
	Waker host.Waker
	// TraceFunc and ProfileFunc are those of sys.settrace and sys.setprofile, or Null.
	TraceFunc, ProfileFunc Value
	// Tracing is true while there is either or the interpreter is Monitored, and InHook while an event is handled.
	Tracing, InHook bool

	nativeDepth    int
	freeDepth      atomic.Int32 // up to which Enter need not look further
	credit         int          // bytes that Reserve allows before it looks at the heap again
	strings        strBlock
	locks          []*Lock
	lockBase       int // the locks before it are suspended
	lockID         uint32
	handling       HandlerState
	outerReprs     [4]Value           // the containers whose repr is under way
	reprs          map[Value]struct{} // those that do not fit there
	staleWatchers  []Watcher
	spareIterators spareIterators
	recent         recentParts
	spareParts     *List
	parts          []text.Part // see takeParts
	nursery        []Value     // see Watch
	states         []any
	held           []any // see Hold
	leash          atomic.Pointer[Leash]

	pendingLock sync.Mutex
	pending     []func(t *Thread) error
}

// maxNativeDepth bounds recursion through Go, whose stack overflow is fatal.
const maxNativeDepth = 40_000

// IsWasm says whether this is WebAssembly. Go has no preemption there, and switches goroutines by unwinding the engine's stack.
const IsWasm = runtime.GOARCH == "wasm"

// Enter counts one level of Go recursion, until Leave. The activity ends the
// message of the RecursionError, as in " in comparison".
func (t *Thread) Enter(activity string) error {
	if t.nativeDepth >= int(t.freeDepth.Load()) {
		return t.enterSlowly(activity)
	}
	t.nativeDepth++
	return nil
}

// enterSlowly also lets a leash end recursion that never polls, as in hashing a tuple that is reached many ways.
func (t *Thread) enterSlowly(activity string) error {
	if !t.countsSteps() {
		t.freeDepth.Store(maxNativeDepth)
	}
	if err := t.checkLeash(); err != nil {
		return err
	} else if t.nativeDepth >= maxNativeDepth {
		return TooDeep(activity)
	}
	t.nativeDepth++
	return nil
}

// HasGoStack reports whether Enter would succeed.
func (t *Thread) HasGoStack() bool { return t.nativeDepth < maxNativeDepth }

// Leave ends a successful Enter.
func (t *Thread) Leave() { t.nativeDepth-- }

// TooDeep is the error for recursion past a limit.
//
//go:noinline
func TooDeep(activity string) error {
	return NewError(RecursionError, StrValue("maximum recursion depth exceeded"+activity))
}

func (t *Thread) checkDepthAndPoll(activity string) error {
	if t.nativeDepth >= maxNativeDepth {
		return TooDeep(activity)
	}
	return t.Poll()
}

// Depth returns the number of Python calls under way.
func (t *Thread) Depth() int { return t.Interp.recursionLimit - t.Headroom }

// IsPoked reports whether Poll has work to do.
func (t *Thread) IsPoked() bool { return t.Poke.Load() != 0 }

// Poll takes part in a pause and runs what was scheduled, such as signal
// handlers. Every loop that can run long calls it.
func (t *Thread) Poll() error {
	if t.Poke.Load() == 0 {
		return nil
	}
	return t.answerPoke()
}

// SetTracing keeps the thread poked while it is tracing, so that every call takes the VM's slow path.
func (t *Thread) SetTracing(tracing bool) {
	t.Tracing = tracing
	t.Poke.Store(1)
}

func (t *Thread) restingPoke() uint32 {
	if t.Tracing || t.countsSteps() {
		return 2
	}
	return 0
}

func (t *Thread) answerPoke() error {
	rest := t.restingPoke()
	if t.Poke.Load() == rest || t.Poke.Swap(rest) == rest {
		return t.checkLeash()
	}
	mark := t.SuspendLocks()
	defer t.ResumeLocks(mark)
	t.giveWay()
	t.answerTimer()
	if err := t.checkLeash(); err != nil {
		return err
	}
	for {
		job := t.takePending()
		if job == nil {
			return nil
		}
		if err := job(t); err != nil {
			t.Poke.Store(1) // other jobs may be waiting
			return err
		}
	}
}

func (t *Thread) takePending() (job func(t *Thread) error) {
	t.pendingLock.Lock()
	defer t.pendingLock.Unlock()
	if len(t.pending) > 0 {
		job, t.pending = t.pending[0], t.pending[1:]
	}
	return job
}

// Schedule has the thread run job at its next poll, and wakes it if it is
// blocked. An error from job is raised there. Any goroutine may call it.
func (t *Thread) Schedule(job func(t *Thread) error) {
	t.scheduleWithoutWaking(job)
	t.Waker.Wake()
}

func (t *Thread) scheduleWithoutWaking(job func(t *Thread) error) {
	t.pendingLock.Lock()
	t.pending = append(t.pending, job)
	t.pendingLock.Unlock()
	t.Poke.Store(1)
}

var threadCount atomic.Uint32

func (in *Interpreter) newThread() *Thread {
	id := threadCount.Add(1)
	t := &Thread{Interp: in, Ident: int(id), lockID: id, credit: in.credit(), locks: make([]*Lock, 0, 16)}
	t.Handling = &t.handling
	in.mu.Lock()
	defer in.mu.Unlock()
	t.Headroom, t.Shared = in.recursionLimit, in.shared
	if in.Monitored {
		t.SetTracing(true)
	}
	in.threads = append(in.threads, t)
	return t
}

// NewThread returns a detached thread of the same interpreter, for another goroutine to Attach and at last Exit.
func (t *Thread) NewThread() *Thread {
	other := t.Interp.newThread()
	other.Wear(t.Leash().inherit())
	return other
}

// AdoptThread is NewThread for a goroutine that has no thread. The result wears no leash.
func (in *Interpreter) AdoptThread() *Thread { return in.newThread() }

// ForgetLeftovers drops the references that finished calls have left in the thread. Another thread may call it during a pause.
func (t *Thread) ForgetLeftovers() {
	clear(t.locks[len(t.locks):cap(t.locks)])
	if t.Machine != nil {
		t.Machine.Sweep()
	}
}

// Exit detaches the thread for good.
func (t *Thread) Exit() {
	t.FlushNursery()
	t.ForgetLeftovers()
	in := t.Interp
	in.mu.Lock()
	in.threads = slices.DeleteFunc(in.threads, func(other *Thread) bool { return other == t })
	in.mu.Unlock()
	t.Detach()
	t.Waker.Close()
}
