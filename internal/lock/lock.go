// Package lock provides the mutual exclusion behind Python's locks.
//
// Unlike sync.Mutex, a wait here can time out or be interrupted through a
// host.Waker, and releasing a free lock is an error that the caller can report.
// Taking or releasing a lock that nobody waits for is at most one atomic operation.
//
// A running thread may take a lock ahead of those that wait. Were it always handed to one that is
// asleep, every thread would soon sleep at every turn. A waiter is passed over for only so long.
package lock

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/krait/krait/internal/host"
)

// A Lock may be released by any thread. The zero Lock is free.
type Lock struct {
	state   uint32
	mu      sync.Mutex
	waiters []*waiter // oldest first
}

type waiter struct {
	since  time.Time
	called chan struct{} // closed as it is taken from the list
	owns   bool          // it has been handed the lock, and need not try again
}

// The bits of the state.
const (
	held    uint32 = 1 << iota
	awaited        // changed only under mu
)

const (
	patience = time.Millisecond
	spins    = 2000 // about a microsecond, which is far less than to sleep and be woken
)

// Locked reports whether the lock is held.
func (l *Lock) Locked() bool { return atomic.LoadUint32(&l.state)&held != 0 }

// TryAcquire takes the lock if it is free. Shared says whether other threads may exist.
func (l *Lock) TryAcquire(shared bool) bool {
	return l.change(shared, 0, held) || atomic.OrUint32(&l.state, held)&held == 0
}

// change spares a program with one thread the atomic operation, which is a quarter of a short write to a file.
func (l *Lock) change(shared bool, from, to uint32) bool {
	if shared {
		return atomic.CompareAndSwapUint32(&l.state, from, to)
	} else if l.state != from {
		return false
	}
	l.state = to
	return true
}

// Spin takes the lock if a thread on another core is about to release it.
func (l *Lock) Spin() bool {
	for range spins {
		if !l.Locked() && l.TryAcquire(true) {
			return true
		}
	}
	return false
}

// Acquire takes the lock, and reports whether it did before the timeout or a wake.
func (l *Lock) Acquire(w *host.Waker, timeout time.Duration) (bool, error) {
	me, deadline := &waiter{since: time.Now()}, host.After(timeout)
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.noteWaiters()
	for place := len(l.waiters); atomic.OrUint32(&l.state, held|awaited)&held != 0; place = 0 {
		me.called, l.waiters = make(chan struct{}), slices.Insert(l.waiters, place, me)
		l.mu.Unlock()
		isCalled, err := w.Wait(me.called, deadline.Remaining())
		l.mu.Lock()
		if !isCalled {
			l.waiters = slices.DeleteFunc(l.waiters, func(other *waiter) bool { return other == me })
			if !me.owns && !l.TryAcquire(true) { // it may have been called just as the wait ended
				return false, err
			}
		}
		if me.owns || !isCalled {
			break
		}
	}
	return true, nil
}

func (l *Lock) noteWaiters() {
	if len(l.waiters) == 0 {
		atomic.AndUint32(&l.state, ^awaited)
	}
}

// Release frees the lock, and calls the longest waiter. It reports whether the lock was held.
func (l *Lock) Release(shared bool) bool { return l.change(shared, held, 0) || l.releaseAwaited() }

func (l *Lock) releaseAwaited() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiters) > 0 && l.Locked() {
		first := l.waiters[0]
		first.owns, l.waiters = time.Since(first.since) > patience, slices.Delete(l.waiters, 0, 1)
		close(first.called)
		if l.noteWaiters(); first.owns {
			return true
		}
	}
	return atomic.AndUint32(&l.state, ^held)&held != 0
}
