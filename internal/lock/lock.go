// Package lock provides the mutual exclusion behind Python's locks.
//
// Unlike sync.Mutex, a wait here can time out or be interrupted through a
// host.Waker, and releasing a free lock is an error that the caller can report.
// Taking or releasing a lock that nobody waits for is at most one atomic operation.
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
	waiters []chan struct{} // oldest first; closing one hands it the lock
}

const (
	free uint32 = iota
	held
	awaited // held, with waiters; entered and left only under mu
)

// Locked reports whether the lock is held.
func (l *Lock) Locked() bool { return atomic.LoadUint32(&l.state) != free }

// TryAcquire takes the lock if it is free. Shared says whether other threads may exist.
func (l *Lock) TryAcquire(shared bool) bool { return l.change(shared, free, held) }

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

// Acquire takes the lock, and reports whether it did before the timeout or a wake.
func (l *Lock) Acquire(w *host.Waker, timeout time.Duration) (bool, error) {
	l.mu.Lock()
	for !atomic.CompareAndSwapUint32(&l.state, held, awaited) && atomic.LoadUint32(&l.state) != awaited {
		if l.TryAcquire(true) {
			l.mu.Unlock()
			return true, nil
		}
	}
	turn := make(chan struct{})
	l.waiters = append(l.waiters, turn)
	l.mu.Unlock()

	acquired, err := w.Wait(turn, timeout)
	if acquired {
		return true, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.Index(l.waiters, turn); i >= 0 {
		l.dropWaiter(i)
		return false, err
	}
	return true, nil // it was handed over just as the wait ended
}

// Release frees the lock or hands it to the longest waiter. It reports whether the lock was held.
func (l *Lock) Release(shared bool) bool { return l.change(shared, held, free) || l.handOver() }

func (l *Lock) handOver() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiters) == 0 {
		return atomic.CompareAndSwapUint32(&l.state, held, free)
	}
	close(l.waiters[0])
	l.dropWaiter(0)
	return true
}

func (l *Lock) dropWaiter(i int) {
	l.waiters = slices.Delete(l.waiters, i, i+1)
	if len(l.waiters) == 0 {
		atomic.StoreUint32(&l.state, held)
	}
}
