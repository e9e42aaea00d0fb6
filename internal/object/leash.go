package object

import (
	"context"
	"errors"
	"sync/atomic"
)

// Limits bound one interpreter. Zero means no limit. They do not change once it runs.
type Limits struct {
	Memory    int // bytes of live data
	Threads   int // that Python code has started and that have not ended; negative allows none
	Recursion int // the most that sys.setrecursionlimit can set
}

// The reasons for a stop that come from the interpreter itself.
var (
	ErrSteps  = errors.New("the limit on steps was reached")
	ErrMemory = errors.New("the limit on memory was reached")
)

// A Leash ends the work of the threads that wear it: one that a host has called, and those it starts.
//
// A stop is final. From then on every Poll, Enter and large Reserve fails, and the VM runs no handler, so the threads
// leave their Python calls whatever those say.
type Leash struct {
	// Context is the host's, for the functions that it has given to Python.
	Context context.Context

	outer     *Leash // whose stop and steps count too
	reason    atomic.Pointer[error]
	steps     *atomic.Int64 // polls that are left, or nil for any number
	inherited atomic.Bool
}

// NewLeash returns a leash within outer, which may be nil.
func NewLeash(outer *Leash) *Leash {
	if outer == nil {
		return &Leash{}
	}
	return &Leash{outer: outer, steps: outer.steps}
}

// AllowSteps sets how many polls may pass before the leash stops. Call it before any thread wears the leash.
func (l *Leash) AllowSteps(steps int64) {
	if l.steps == nil {
		l.steps = new(atomic.Int64)
	}
	l.steps.Store(steps)
}

// Reason returns why the leash was stopped, or nil.
func (l *Leash) Reason() error {
	for ; l != nil; l = l.outer {
		if reason := l.reason.Load(); reason != nil {
			return *reason
		}
	}
	return nil
}

// IsInherited reports whether a thread that wore the leash has started another.
func (l *Leash) IsInherited() bool { return l.inherited.Load() }

func (l *Leash) inherit() *Leash {
	for link := l; link != nil; link = link.outer {
		link.inherited.Store(true)
	}
	return l
}

// Stop stops the threads of in that wear l, unless it has been stopped before. Any goroutine may call it.
func (l *Leash) Stop(in *Interpreter, reason error) {
	if l.reason.CompareAndSwap(nil, &reason) {
		in.pokeAll(true)
	}
}

// StopAll stops every leash that a thread is wearing. Any goroutine may call it.
func (in *Interpreter) StopAll(reason error) {
	for _, t := range in.Threads() {
		if l := t.leash.Load(); l != nil {
			l.reason.CompareAndSwap(nil, &reason)
		}
	}
	in.pokeAll(true)
}

func (in *Interpreter) pokeAll(wake bool) {
	for _, t := range in.Threads() {
		if t.alert(); wake {
			t.Waker.Wake()
		}
	}
}

// Leash returns what the thread wears, or nil.
func (t *Thread) Leash() *Leash { return t.leash.Load() }

// Wear changes the thread's leash.
func (t *Thread) Wear(l *Leash) {
	t.leash.Store(l)
	t.alert()
}

// alert has the thread look at its leash in the next Poll or Enter.
func (t *Thread) alert() {
	t.Poke.Store(1)
	t.freeDepth.Store(0)
}

// IsStopped reports whether the thread must leave its Python calls.
func (t *Thread) IsStopped() bool { return t.leash.Load().Reason() != nil }

func (t *Thread) countsSteps() bool {
	l := t.leash.Load()
	return l != nil && l.steps != nil
}

// checkLeash counts a step, and fails if the thread is stopped.
func (t *Thread) checkLeash() error {
	l := t.leash.Load()
	if l != nil && l.steps != nil && l.steps.Add(-1) < 0 {
		outermost := l
		for outermost.outer != nil {
			outermost = outermost.outer
		}
		outermost.Stop(t.Interp, ErrSteps)
	}
	reason := l.Reason()
	if reason == nil {
		return nil
	}
	t.alert()
	return StopError(reason)
}

// StopError returns the exception with which a thread leaves its calls for that reason.
func StopError(reason error) *Exception {
	if reason == ErrMemory {
		return MemoryError.Errorf("%v", reason)
	}
	return KeyboardInterrupt.Errorf("%v", reason)
}
