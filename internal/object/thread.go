package object

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/krait/krait/internal/host"
)

// A Thread is the state of one Python thread, which runs on one goroutine.
//
// It is attached or detached. Only an attached thread touches objects, and it
// polls often; a pause waits until every other thread is detached or polling.
type Thread struct {
	// Poke is nonzero when the thread should poll.
	Poke atomic.Uint32
	// Shared is true once a second thread has run, and turns locking on.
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
	credit         int // bytes that Reserve allows before it looks at the heap again
	strings        strBlock
	locks          []*Lock
	lockBase       int // the locks before it are suspended
	lockID         uint32
	handling       HandlerState
	reprs          map[Value]struct{}
	staleWatchers  []Watcher
	spareIterators spareIterators
	spareParts     *List
	nursery        []Value // see Watch
	states         []any

	pendingLock sync.Mutex
	pending     []func(t *Thread) error
}

// maxNativeDepth bounds recursion through Go, whose stack overflow is fatal.
const maxNativeDepth = 40_000

// Enter counts one level of Go recursion, until Leave. The activity ends the
// message of the RecursionError, as in " in comparison".
func (t *Thread) Enter(activity string) error {
	if t.nativeDepth >= maxNativeDepth {
		return TooDeep(activity)
	}
	t.nativeDepth++
	return nil
}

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
	if t.Tracing {
		return 2
	}
	return 0
}

func (t *Thread) answerPoke() error {
	rest := t.restingPoke()
	if t.Poke.Swap(rest) == rest {
		return nil
	}
	mark := t.SuspendLocks()
	defer t.ResumeLocks(mark)
	t.Detach()
	t.Attach()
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

// Blocking runs wait detached, so it must touch no object.
func (t *Thread) Blocking(wait func()) {
	mark := t.SuspendLocks()
	t.Detach()
	wait()
	t.Attach()
	t.ResumeLocks(mark)
}

// Attach lets a new or detached thread touch objects. It waits for any pause to end.
func (t *Thread) Attach() {
	in := t.Interp
	in.mu.Lock()
	for in.pauser != nil && in.pauser != t {
		in.changed.Wait()
	}
	in.attached++
	in.mu.Unlock()
}

// Detach undoes Attach, on a thread that holds no locks.
func (t *Thread) Detach() {
	in := t.Interp
	in.mu.Lock()
	in.attached--
	if in.pauser != nil {
		in.changed.Broadcast()
	}
	in.mu.Unlock()
}

// Pause runs alone while every other thread is detached or waiting in a poll.
// Alone must not run Python code.
func (t *Thread) Pause(alone func()) {
	if t.Interp.isPausedBy(t) {
		alone()
		return
	}
	mark := t.SuspendLocks()
	t.Detach()
	t.Interp.beginPause(t)
	t.Attach()
	alone()
	t.Interp.endPause()
	t.ResumeLocks(mark)
}

// StopOthers begins a pause that never ends, so that no daemon thread runs while the interpreter is torn down.
func (t *Thread) StopOthers() {
	if in := t.Interp; !in.isPausedBy(t) {
		t.Detach()
		in.beginPause(t)
		t.Attach()
	}
}

// IsIdle reports whether every thread is detached.
func (in *Interpreter) IsIdle() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.attached == 0
}

func (in *Interpreter) isPausedBy(t *Thread) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.pauser == t
}

// beginPause is for a detached thread.
func (in *Interpreter) beginPause(t *Thread) {
	in.mu.Lock()
	for in.pauser != nil {
		in.changed.Wait()
	}
	in.pauser = t
	for _, other := range in.threads {
		if other != t {
			other.Poke.Store(1)
		}
	}
	for in.attached > 0 {
		in.changed.Wait()
	}
	in.mu.Unlock()
}

func (in *Interpreter) endPause() {
	in.mu.Lock()
	in.pauser = nil
	in.changed.Broadcast()
	in.mu.Unlock()
}

var threadCount atomic.Uint32

func (in *Interpreter) newThread() *Thread {
	id := threadCount.Add(1)
	t := &Thread{Interp: in, Ident: int(id), lockID: id, credit: creditBytes, locks: make([]*Lock, 0, 16)}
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

// NewThread returns a detached thread of the same interpreter, for another
// goroutine to Attach and at last Exit. The first one turns locking on.
func (t *Thread) NewThread() *Thread {
	if !t.Shared {
		t.Pause(func() {
			in := t.Interp
			in.mu.Lock()
			in.shared = true
			in.mu.Unlock()
			for _, thread := range in.Threads() {
				thread.Shared = true
			}
		})
		t.Interp.Unshared.rebind(t, False)
		t.notifyWatchers()
	}
	return t.Interp.newThread()
}

// Exit detaches the thread for good.
func (t *Thread) Exit() {
	t.FlushNursery()
	in := t.Interp
	in.mu.Lock()
	in.threads = slices.DeleteFunc(in.threads, func(other *Thread) bool { return other == t })
	in.mu.Unlock()
	t.Detach()
	t.Waker.Close()
}
