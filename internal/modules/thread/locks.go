package thread

import (
	"fmt"
	"time"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/lock"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

var (
	// A lock that has no owner: any thread may release it.
	LockType = object.Define[Lock]("_thread.lock", nil, object.Weakrefs)
	// A lock that its owner may take again, and must release as many times.
	RLockType = object.Define[RLock]("_thread.RLock", nil, object.Subclassable|object.Weakrefs)
)

// A Lock is threading.Lock.
type Lock struct {
	object.Object
	lock lock.Lock
}

// An RLock is threading.RLock.
type RLock struct {
	object.Object
	lock lock.Lock
	// Only the owner changes these. What another thread reads may be stale, but is never its own identifier.
	owner, count int
}

// acquire takes a lock, running signal handlers while it waits.
func acquire(t *object.Thread, l *lock.Lock, timeout time.Duration) (acquired bool, err error) {
	if acquired = l.TryAcquire(t.Interp.Threaded); acquired || timeout == 0 {
		return acquired, nil
	} else if t.Shared && l.Spin() {
		return true, nil
	}
	deadline := host.After(timeout)
	err = oscall.Try(t, func() (err error) {
		acquired, err = l.Acquire(&t.Waker, deadline.Remaining())
		return err
	})
	return acquired, err
}

func timeoutOf(t *object.Thread, blocking bool, seconds object.Value) (timeout time.Duration, err error) {
	const unset = -time.Second
	if timeout = unset; seconds != object.Int(-1) {
		timeout, err = oscall.Duration(t, seconds, time.Second)
	}
	switch {
	case err != nil:
		return 0, err
	case !blocking && timeout != unset:
		return 0, object.ValueError.Errorf("can't specify a timeout for a non-blocking call")
	case !blocking:
		return 0, nil
	case timeout < 0 && timeout != unset:
		return 0, object.ValueError.Errorf("timeout value must be a non-negative number")
	}
	return timeout, nil
}

//py:slot lock.__new__()
func newLock(cls *object.Type) *Lock { return object.New[Lock](cls) }

// allocate returns a new lock.
//
//py:function _thread.allocate_lock()
//py:function _thread.allocate()
func allocate() *Lock { return newLock(LockType) }

// acquire takes the lock, and reports whether it did. It waits if blocking
// is true, for at most timeout seconds unless that is -1.
//
//py:method lock.acquire(blocking=True, timeout=-1)
//py:method lock.acquire_lock(blocking=True, timeout=-1)
func (l *Lock) acquire(t *object.Thread, blocking bool, seconds object.Value) (bool, error) {
	timeout, err := timeoutOf(t, blocking, seconds)
	if err != nil {
		return false, err
	}
	return acquire(t, &l.lock, timeout)
}

//py:method lock.__enter__()
func (l *Lock) enter(t *object.Thread) (bool, error) { return acquire(t, &l.lock, host.Forever) }

// release lets go of the lock.
//
//py:method lock.release()
//py:method lock.release_lock()
func (l *Lock) release(t *object.Thread) error {
	if !l.lock.Release(t.Interp.Threaded) {
		return object.RuntimeError.Errorf("release unlocked lock")
	}
	return nil
}

//py:method lock.__exit__(*args)
func (l *Lock) exit(t *object.Thread, _ []object.Value) error { return l.release(t) }

// locked reports whether the lock is held.
//
//py:method lock.locked()
//py:method lock.locked_lock()
func (l *Lock) locked() bool { return l.lock.Locked() }

//py:method lock._at_fork_reinit()
func (l *Lock) reset(t *object.Thread) { l.lock.Release(t.Interp.Threaded) }

func status(l *lock.Lock) string {
	if l.Locked() {
		return "locked"
	}
	return "unlocked"
}

//py:slot lock.__repr__
func (l *Lock) repr() string {
	return fmt.Sprintf("<%s _thread.lock object at %#x>", status(&l.lock), l.Value().Bits())
}

//py:slot RLock.__new__(*args, **kwargs)
func newRLock(cls *object.Type, _ []object.Value, _ *object.Tuple) *RLock {
	return object.New[RLock](cls)
}

// acquire takes the lock, and reports whether it did. Unless this thread owns it,
// it waits if blocking is true, for at most timeout seconds unless that is -1.
//
//py:method RLock.acquire(blocking=True, timeout=-1)
func (r *RLock) acquire(t *object.Thread, blocking bool, seconds object.Value) (bool, error) {
	timeout, err := timeoutOf(t, blocking, seconds)
	if err != nil {
		return false, err
	}
	return r.take(t, timeout)
}

//py:method RLock.__enter__()
func (r *RLock) enter(t *object.Thread) (bool, error) { return r.take(t, host.Forever) }

func (r *RLock) take(t *object.Thread, timeout time.Duration) (bool, error) {
	if !r.isOwned(t) {
		if acquired, err := acquire(t, &r.lock, timeout); !acquired {
			return false, err
		}
		r.owner = t.Ident
	}
	r.count++
	return true, nil
}

//py:method RLock._is_owned()
func (r *RLock) isOwned(t *object.Thread) bool { return r.owner == t.Ident }

//py:method RLock._recursion_count()
func (r *RLock) recursionCount(t *object.Thread) int {
	if !r.isOwned(t) {
		return 0
	}
	return r.count
}

func errNotAcquired() error { return object.RuntimeError.Errorf("cannot release un-acquired lock") }

// release undoes one acquire by this thread.
//
//py:method RLock.release()
func (r *RLock) release(t *object.Thread) error {
	if !r.isOwned(t) {
		return errNotAcquired()
	}
	if r.count--; r.count <= 0 {
		r.reset(t)
	}
	return nil
}

//py:method RLock.__exit__(*args)
func (r *RLock) exit(t *object.Thread, _ []object.Value) error { return r.release(t) }

// locked reports whether any thread holds the lock.
//
//py:method RLock.locked()
func (r *RLock) locked() bool { return r.lock.Locked() }

//py:method RLock._at_fork_reinit()
func (r *RLock) reset(t *object.Thread) {
	r.owner, r.count = 0, 0
	r.lock.Release(t.Interp.Threaded)
}

//py:method RLock._release_save()
func (r *RLock) releaseSave(t *object.Thread) (*object.Tuple, error) {
	if !r.isOwned(t) {
		return nil, errNotAcquired()
	}
	saved := oscall.Ints(r.count, r.owner)
	r.reset(t)
	return saved, nil
}

//py:method RLock._acquire_restore(state, /)
func (r *RLock) acquireRestore(t *object.Thread, saved *object.Tuple) error {
	if saved.Len() != 2 || !saved.At(0).IsSmallInt() || !saved.At(1).IsSmallInt() {
		return object.TypeError.Errorf("_acquire_restore() argument 1 must be a pair of integers")
	}
	// No handler may interrupt this: Condition.wait must leave holding the lock.
	for acquired := r.lock.TryAcquire(t.Interp.Threaded); !acquired; {
		t.Blocking(func() { acquired, _ = r.lock.Acquire(&t.Waker, host.Forever) })
	}
	r.count, r.owner = saved.At(0).SmallInt(), saved.At(1).SmallInt()
	return nil
}

//py:slot RLock.__repr__
func (r *RLock) repr() string {
	return fmt.Sprintf("<%s %s object owner=%d count=%d at %#x>", status(&r.lock), r.Value().TypeName(), r.owner, r.count, r.Value().Bits())
}
