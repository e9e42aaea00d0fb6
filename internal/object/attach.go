package object

import (
	"slices"
	"sync/atomic"
	"time"
)

// Locks slow a program that has no use for them, such as one whose other threads nearly always wait. So
// threads start by taking turns: one is attached at a time, and gives way at its next poll to any that wakes.
// Once they have kept each other waiting for a few milliseconds, locking is turned on and all run at once, for good.

const (
	patienceWithTurns = 5 * time.Millisecond
	// One part in this of the time that passes pays off earlier waiting.
	toleratedWaiting = 50
)

// contention is how long threads that were running have recently waited to go on.
type contention struct {
	waited   time.Duration
	reckoned time.Time
}

// add reports whether taking turns has now cost too much.
func (c *contention) add(start, end time.Time) bool {
	c.waited = max(0, c.waited-end.Sub(c.reckoned)/toleratedWaiting) + end.Sub(start)
	c.reckoned = end
	return c.waited > patienceWithTurns
}

// Blocking runs wait detached, so it must touch no object.
func (t *Thread) Blocking(wait func()) {
	mark := t.SuspendLocks()
	t.Detach()
	wait()
	t.Attach()
	t.ResumeLocks(mark)
}

// Attach lets a new or detached thread touch objects. It waits for any pause to end, and for its turn.
func (t *Thread) Attach() {
	in := t.Interp
	in.mu.Lock()
	if !in.admits(t) {
		in.awaitAdmission(t)
	}
	if in.countAttached(1); !in.shared {
		in.lastAttached, in.Threaded = t, in.Threaded || len(in.threads) > 1
	}
	in.mu.Unlock()
}

var parallelInterpreters atomic.Int32

// ThreadsCompete reports whether some interpreter is running several threads at this moment.
func ThreadsCompete() bool { return parallelInterpreters.Load() > 0 }

func (in *Interpreter) countAttached(change int) {
	if in.attached += change; max(in.attached, in.attached-change) == 2 {
		parallelInterpreters.Add(int32(change))
	}
}

func (in *Interpreter) admits(t *Thread) bool {
	if in.pauser != nil {
		return in.pauser == t
	}
	return in.shared || in.attached == 0 && (len(in.queue) == 0 || in.queue[0] == t)
}

func (in *Interpreter) awaitAdmission(t *Thread) {
	if !in.shared {
		in.queue = append(in.queue, t)
		in.lastAttached.Poke.Store(1)
	}
	for !in.admits(t) {
		in.changed.Wait()
	}
	if !in.shared {
		if in.queue = slices.DeleteFunc(in.queue, func(other *Thread) bool { return other == t }); len(in.queue) > 0 {
			t.Poke.Store(1)
		}
	}
}

// Detach undoes Attach, on a thread that holds no locks.
func (t *Thread) Detach() {
	in := t.Interp
	in.mu.Lock()
	if in.countAttached(-1); in.pauser != nil || len(in.queue) > 0 {
		in.changed.Broadcast()
	}
	in.mu.Unlock()
}

// giveWay lets a pause, or the threads that wait for a turn, go first. The thread holds no locks.
func (t *Thread) giveWay() {
	in := t.Interp
	in.mu.Lock()
	contended := len(in.queue) > 0 && in.pauser == nil
	in.mu.Unlock()
	start := time.Now()
	t.Detach()
	t.Attach()
	if contended && !t.Shared && in.contention.add(start, time.Now()) {
		t.RunInParallel()
	}
}

// RunInParallel turns locking on, after which no thread waits for a turn.
func (t *Thread) RunInParallel() {
	in := t.Interp
	t.Pause(func() {
		in.mu.Lock()
		in.shared, in.Threaded, in.queue, in.lastAttached = true, true, nil, nil
		for _, thread := range in.threads {
			thread.Shared = true
		}
		in.mu.Unlock()
		in.Unshared.rebind(t, False)
		t.notifyWatchers()
	})
}

// Pause runs alone while every other thread is detached or waiting in a poll.
// Alone must not run Python code.
func (t *Thread) Pause(alone func()) {
	if t.Interp.isPausedBy(t) {
		alone()
		return
	}
	mark := t.SuspendLocks()
	t.beginPause()
	alone()
	t.Interp.endPause()
	t.ResumeLocks(mark)
}

// StopOthers begins a pause that lasts, so that no daemon thread runs while the interpreter is torn down.
func (t *Thread) StopOthers() {
	if !t.Interp.isPausedBy(t) {
		t.beginPause()
	}
}

// ResumeOthers ends the pause of StopOthers.
func (t *Thread) ResumeOthers() { t.Interp.endPause() }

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

// beginPause does not wait while threads take turns, since t is then alone already.
func (t *Thread) beginPause() {
	in := t.Interp
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.countAttached(-1); in.pauser != nil {
		in.changed.Broadcast()
	}
	for in.pauser != nil {
		in.changed.Wait()
	}
	in.pauser = t
	for _, other := range in.threads {
		if other != t && in.attached > 0 {
			other.Poke.Store(1)
		}
	}
	for in.attached > 0 {
		in.changed.Wait()
	}
	in.countAttached(1)
}

func (in *Interpreter) endPause() {
	in.mu.Lock()
	in.pauser = nil
	in.changed.Broadcast()
	in.mu.Unlock()
}
