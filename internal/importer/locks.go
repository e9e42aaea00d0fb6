package importer

import (
	"sync"
	"sync/atomic"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// moduleLocks keeps two threads from running one module, and one from using a module that
// the other has not finished. A lock is reentrant, and exists only while it is held.
type moduleLocks struct {
	count atomic.Int32

	mu      sync.Mutex
	held    map[string]*moduleLock
	awaited map[*object.Thread]*moduleLock
}

type moduleLock struct {
	owner    *object.Thread // nil once released
	depth    int
	released chan struct{}
}

func (l *moduleLocks) anyHeld(t *object.Thread) bool { return t.Interp.Threaded && l.count.Load() > 0 }

// acquire takes a module's lock. It reports false, without the lock, if waiting would deadlock.
func (l *moduleLocks) acquire(t *object.Thread, name string) (bool, error) {
	for {
		busy, deadlock := l.takeOrQueue(t, name)
		if busy == nil {
			return !deadlock, nil
		}
		t.Blocking(func() { _, _ = t.Waker.Wait(busy.released, host.Forever) })
		l.mu.Lock()
		delete(l.awaited, t)
		l.mu.Unlock()
		if err := t.Poll(); err != nil {
			return false, err
		}
	}
}

// takeOrQueue takes the lock if it can, and otherwise notes that t will wait for it.
func (l *moduleLocks) takeOrQueue(t *object.Thread, name string) (busy *moduleLock, deadlock bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held == nil {
		l.held, l.awaited = map[string]*moduleLock{}, map[*object.Thread]*moduleLock{}
	}
	lock := l.held[name]
	if lock == nil {
		lock = &moduleLock{owner: t}
		l.held[name] = lock
		l.count.Add(1)
	}
	if lock.owner == t {
		lock.depth++
		return nil, false
	}
	// No thread ever queues so as to close a cycle, so this walk ends.
	for next := lock; next != nil; next = l.awaited[next.owner] {
		if next.owner == t {
			return nil, true
		}
	}
	if lock.released == nil {
		lock.released = make(chan struct{})
	}
	l.awaited[t] = lock
	return lock, false
}

func (l *moduleLocks) release(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lock := l.held[name]
	if lock.depth--; lock.depth > 0 {
		return
	}
	lock.owner = nil
	delete(l.held, name)
	l.count.Add(-1)
	if lock.released != nil {
		close(lock.released)
	}
}

// waitFor waits until no other thread is importing the module. If that would deadlock,
// the import is circular, and the caller accepts a module that is partly initialised.
func (l *moduleLocks) waitFor(t *object.Thread, name string) error {
	locked, err := l.acquire(t, name)
	if locked {
		l.release(name)
	}
	return err
}

func deadlock(name string) error {
	return object.RuntimeError.Errorf("deadlock detected while importing '%s'", name)
}

// Holds a module's lock for the length of a with statement.
var lockManagerType = object.Define[lockManager]("_imp._ModuleLockManager", nil, 0)

// A lockManager replaces importlib's own, so that reload and the loaders use the same locks.
type lockManager struct {
	object.Object
	object.Lock
	name    string
	entered int
}

//py:slot _ModuleLockManager.__new__(name, /)
func newLockManager(t *object.Thread, cls *object.Type, name object.Value) (*lockManager, error) {
	text, err := t.Str(name)
	if err != nil {
		return nil, err
	}
	manager := object.New[lockManager](cls)
	manager.name = text.Text()
	return manager, nil
}

//py:method _ModuleLockManager.__enter__()
func (m *lockManager) enter(t *object.Thread) error {
	locked, err := systems.Of(t).locks.acquire(t, m.name)
	if locked {
		m.entered++
	} else if err == nil {
		err = deadlock(m.name)
	}
	return err
}

//py:method _ModuleLockManager.__exit__(*args)
func (m *lockManager) exit(t *object.Thread, _ []object.Value) error {
	if m.entered == 0 {
		return object.RuntimeError.Errorf("cannot release un-acquired lock")
	}
	m.entered--
	systems.Of(t).locks.release(m.name)
	return nil
}
