// Package lock provides the mutual exclusion behind Python's locks.
//
// Unlike sync.Mutex, a wait here can time out or be interrupted through a
// host.Waker, and releasing a free lock is an error that the caller can report.
// Taking or releasing a lock that nobody waits for is one atomic operation.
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
	state   atomic.Uint32
	mu      sync.Mutex
	waiters []chan struct{} // oldest first; closing one hands it the lock
}

const (
	free uint32 = iota
	held
	awaited // held, with waiters; entered and left only under mu
)

// Locked reports whether the lock is held.
func (l *Lock) Locked() bool { return l.state.Load() != free }

// TryAcquire takes the lock if it is free.
func (l *Lock) TryAcquire() bool { return l.state.CompareAndSwap(free, held) }

// Acquire takes the lock, and reports whether it did before the timeout or a wake.
func (l *Lock) Acquire(w *host.Waker, timeout time.Duration) (bool, error) {
	l.mu.Lock()
	for !l.state.CompareAndSwap(held, awaited) && l.state.Load() != awaited {
		if l.TryAcquire() {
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
func (l *Lock) Release() bool {
	return l.state.CompareAndSwap(held, free) || l.handOver()
}

func (l *Lock) handOver() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiters) == 0 {
		return l.state.CompareAndSwap(held, free)
	}
	close(l.waiters[0])
	l.dropWaiter(0)
	return true
}

func (l *Lock) dropWaiter(i int) {
	l.waiters = slices.Delete(l.waiters, i, i+1)
	if len(l.waiters) == 0 {
		l.state.Store(held)
	}
}
