package object

import (
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/krait/krait/internal/fence"
)

// A Lock guards the Go fields of one object. It is taken only once threads
// run in parallel, and a thread lets go of all its locks whenever it polls,
// blocks, runs Python code or has to wait for another lock. So locks cannot
// deadlock, and what a lock guards must be consistent at each of those points.
//
// Taking a lock is also a fence, so storing a value that was made beforehand needs no other.
type Lock struct{ state atomic.Uint32 }

// Fence comes before a store, made without a lock, that lets other threads see a value.
func (t *Thread) Fence() {
	if fence.Needed && t.Shared {
		fence.Stores()
	}
}

// Lock takes l until the matching Unlock. Locks nest, and may be taken again.
func (t *Thread) Lock(l *Lock) {
	t.locks = append(t.locks, l)
	if t.Shared {
		t.acquireNewest()
	}
}

// Unlock releases the lock taken last.
func (t *Thread) Unlock() {
	if t.Shared {
		t.releaseNewest()
	}
	t.locks = t.locks[:len(t.locks)-1]
}

// lockBriefly takes l if it is free, for a change that neither polls nor calls. It is cheaper than Lock.
func (t *Thread) lockBriefly(l *Lock) bool {
	taken := l.state.CompareAndSwap(0, t.lockID)
	fence.Stores()
	return taken
}

func (l *Lock) unlockBriefly() { l.state.Store(0) }

func (t *Thread) tryAcquire(l *Lock) bool {
	return t.lockBriefly(l) || l.state.Load() == t.lockID
}

//go:noinline
func (t *Thread) acquireNewest() {
	if !t.tryAcquire(t.locks[len(t.locks)-1]) {
		t.acquireAll()
	}
}

//go:noinline
func (t *Thread) releaseNewest() {
	held := t.locks[t.lockBase:]
	if newest := held[len(held)-1]; !slices.Contains(held[:len(held)-1], newest) {
		newest.state.Store(0)
	}
}

// acquireAll takes the thread's locks all at once, holding none while it waits.
func (t *Thread) acquireAll() {
	for attempt := 0; ; attempt++ {
		if !slices.ContainsFunc(t.locks[t.lockBase:], func(l *Lock) bool { return !t.tryAcquire(l) }) {
			return
		}
		t.releaseAll()
		switch {
		case attempt > 200:
			time.Sleep(50 * time.Microsecond)
		case attempt > 20:
			runtime.Gosched()
		}
	}
}

func (t *Thread) releaseAll() {
	for _, l := range t.locks[t.lockBase:] {
		l.state.CompareAndSwap(t.lockID, 0)
	}
}

// HoldsLocks reports whether SuspendLocks has anything to do.
func (t *Thread) HoldsLocks() bool { return len(t.locks) != t.lockBase }

// SuspendLocks lets go of the thread's locks until ResumeLocks is given the result.
func (t *Thread) SuspendLocks() (mark int) {
	if t.Shared {
		t.releaseAll()
	}
	mark, t.lockBase = t.lockBase, len(t.locks)
	return mark
}

// ResumeLocks takes back the locks that SuspendLocks let go.
func (t *Thread) ResumeLocks(mark int) {
	t.lockBase = mark
	if t.Shared && t.HoldsLocks() {
		t.acquireAll()
	}
}
