package multiprocessing

import (
	"math"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// A semaphore or a recursive lock that processes share by name.
var semLockType = object.Define[semLock]("_multiprocessing.SemLock", nil, object.Subclassable)

// The kinds of SemLock.
const recursiveMutex, countingSemaphore = 0, 1

type semLock struct {
	object.Object
	object.Lock
	semaphore  host.Semaphore
	name       object.Value // Null if it was unlinked at once
	kind, most int32
	// count is how many more times this process has acquired it than released it, and owner the thread that last did.
	count, owner int
}

func init() {
	semLockType.AddConstant("SEM_VALUE_MAX", func() object.Value { return object.Int(math.MaxInt32) })
}

// Locks that processes share.
//
//py:module _multiprocessing
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, semLockType)
	m.Set(t, "flags", object.NewDict().Value())
	return nil
}

//py:field SemLock.name name
//py:field SemLock.kind kind
//py:field SemLock.maxvalue most

// handle is zero: only the name leads to the semaphore.
//
//py:getter SemLock.handle
func (s *semLock) handle() int { return 0 }

func open(t *object.Thread, cls *object.Type, kind, value, most int32, name string) (*semLock, error) {
	semaphore, err := oscall.Get(t, host.Files, func() (host.Semaphore, error) { return t.Interp.Host.OpenSemaphore(name, value) })
	if err != nil {
		return nil, err
	}
	s := object.New[semLock](cls)
	s.semaphore, s.name, s.kind, s.most = semaphore, object.StrValue(name), kind, most
	// A __del__ method could bring the object back, but nothing can once Go has freed it.
	runtime.AddCleanup(s, host.Semaphore.Close, semaphore)
	return s, nil
}

//py:slot SemLock.__new__(kind, value, maxvalue, name, unlink)
func newSemLock(t *object.Thread, cls *object.Type, kind, value, most int32, name string, unlinkNow bool) (*semLock, error) {
	if kind != recursiveMutex && kind != countingSemaphore {
		return nil, object.ValueError.Errorf("unrecognized kind")
	} else if value < 0 {
		return nil, t.ToException(unix.EINVAL)
	}
	s, err := open(t, cls, kind, value, most, name)
	if err == nil && unlinkNow {
		s.name, err = object.Null, unlinkSemaphore(t, name)
	}
	return s, err
}

//py:classmethod SemLock._rebuild(handle, kind, maxvalue, name, /)
func rebuild(t *object.Thread, cls *object.Type, _ object.Value, kind, most int32, name string) (*semLock, error) {
	return open(t, cls, kind, -1, most, name)
}

// acquire lowers the count, and reports whether it did. If block is true it waits, for at most timeout seconds unless that is None.
//
//py:method SemLock.acquire(block=True, timeout=None)
func (s *semLock) acquire(t *object.Thread, block bool, seconds object.Value) (acquired bool, err error) {
	defer runtime.KeepAlive(s)
	var deadline host.Deadline
	if !seconds.IsNone() {
		timeout, err := oscall.Duration(t, seconds, time.Second)
		if deadline = host.After(max(timeout, 0)); err != nil {
			return false, err
		}
	}
	if acquired = s.kind == recursiveMutex && s.isMine(t) || s.semaphore.TryAcquire(); !acquired && block {
		err = oscall.Try(t, func() (err error) {
			acquired, err = s.semaphore.Acquire(&t.Waker, deadline.Remaining())
			return err
		})
	}
	if acquired {
		s.count, s.owner = s.count+1, t.Ident
	}
	return acquired, err
}

// release undoes acquire.
//
//py:method SemLock.release()
func (s *semLock) release(t *object.Thread) error {
	if s.kind == recursiveMutex && !s.isMine(t) {
		return object.AssertionError.Errorf("attempt to release recursive lock not owned by thread")
	} else if s.kind == countingSemaphore && s.semaphore.Value() >= s.most {
		return object.ValueError.Errorf("semaphore or lock released too many times")
	}
	if s.count--; s.kind == countingSemaphore || s.count == 0 {
		s.semaphore.Release()
	}
	runtime.KeepAlive(s)
	return nil
}

//py:method SemLock.__enter__()
func (s *semLock) enter(t *object.Thread) (bool, error) { return s.acquire(t, true, object.None) }

//py:method SemLock.__exit__(exc_type=None, exc_value=None, exc_tb=None, /)
func (s *semLock) exit(t *object.Thread, _, _, _ object.Value) error { return s.release(t) }

//py:method SemLock._count()
func (s *semLock) held() int { return s.count }

//py:method SemLock._is_mine()
func (s *semLock) isMine(t *object.Thread) bool { return s.count > 0 && s.owner == t.Ident }

//py:method SemLock._get_value()
func (s *semLock) value() int32 {
	defer runtime.KeepAlive(s)
	return s.semaphore.Value()
}

//py:method SemLock._is_zero()
func (s *semLock) isZero() bool { return s.value() == 0 }

//py:method SemLock._after_fork()
func (s *semLock) forget() { s.count = 0 }

func unlink(t *object.Thread, name string, locate func(string) (string, error)) error {
	return oscall.Do(t, host.Files, func() error {
		path, err := locate(name)
		if err != nil {
			return err
		}
		return unix.Unlink(path)
	}, &oscall.Path{Object: object.StrValue(name)})
}

// unlinkSemaphore removes the name of a semaphore.
//
//py:function _multiprocessing.sem_unlink(name, /)
func unlinkSemaphore(t *object.Thread, name string) error { return unlink(t, name, host.SemaphorePath) }

// Memory that processes share by name.
//
//py:module _posixshmem

// openShared returns a descriptor for a named piece of shared memory.
//
//py:function _posixshmem.shm_open(path, flags, mode=511)
func openShared(t *object.Thread, name oscall.Path, flags, mode int32) (int, error) {
	return oscall.Get(t, host.Files, func() (int, error) {
		path, err := host.SharedMemoryPath(name.Name)
		if err != nil {
			return 0, err
		}
		return t.Interp.Host.Open(host.WorkingDirectory, path, int(flags)|unix.O_NOFOLLOW, uint32(mode))
	}, &name)
}

// unlinkShared removes the name of a piece of shared memory.
//
//py:function _posixshmem.shm_unlink(path, /)
func unlinkShared(t *object.Thread, name oscall.Path) error {
	return unlink(t, name.Name, host.SharedMemoryPath)
}
