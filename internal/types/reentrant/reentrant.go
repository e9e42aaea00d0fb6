// Package reentrant is a lock that native modules hold while Python code runs.
// Unlike an object.Lock, it stays held across polls and blocking calls.
package reentrant

import (
	"sync/atomic"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/lock"
	"github.com/krait/krait/internal/object"
)

// A Lock may be taken again by the thread that holds it. The zero Lock is free.
type Lock struct {
	inner lock.Lock
	owner atomic.Int64 // a thread's Ident
	depth int
}

// Acquire takes the lock. It fails only if a signal handler raises while it waits.
func (l *Lock) Acquire(t *object.Thread) error {
	if l.owner.Load() != int64(t.Ident) {
		for acquired := l.inner.TryAcquire(true); !acquired; {
			if err := t.Poll(); err != nil {
				return err
			}
			t.Blocking(func() { acquired, _ = l.inner.Acquire(&t.Waker, host.Forever) })
		}
		l.owner.Store(int64(t.Ident))
	}
	l.depth++
	return nil
}

// Release undoes one Acquire, and reports whether t held the lock.
func (l *Lock) Release(t *object.Thread) bool {
	if l.owner.Load() != int64(t.Ident) {
		return false
	}
	if l.depth--; l.depth == 0 {
		l.owner.Store(0)
		l.inner.Release(true)
	}
	return true
}

// Held reports whether any thread holds the lock.
func (l *Lock) Held() bool { return l.inner.Locked() }
