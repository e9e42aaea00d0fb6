package object

import (
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// Go does not say whose an allocation is, so only a walk can measure one interpreter. A walk is
// wanted once enough has been allocated to fill the room that the last one found. Large
// allocations pass Reserve, which knows its own interpreter's. Small ones do not, so a timer
// watches what the whole process allocates.

const (
	watchInterval = time.Millisecond
	// walkPrice is how many times its own length must pass after a walk, unless the heap is at a new high.
	walkPrice = 10
)

// A memoryAccount is what is known of the live data of an interpreter that has a limit.
type memoryAccount struct {
	due atomic.Bool // the timer has stopped, and the next thread to poll must look

	sync.Mutex
	timer     *time.Timer
	live      int       // at the last walk
	dying     int       // what only objects that await their finalisers held then
	reserved  int       // since then
	allocated int       // by the process, up to then
	heapHigh  int       // the largest heap that a walk has seen
	nextWalk  time.Time // before which another is too costly
}

// SetLimits sets the limits of an interpreter that has run nothing yet.
func (in *Interpreter) SetLimits(limits Limits) {
	if in.Limits = limits; limits.Recursion > 0 {
		in.Main.SetRecursionLimit(limits.Recursion)
	}
	if limits.Memory > 0 {
		in.Main.credit = in.credit()
		in.memory.allocated = allocatedBytes()
		in.memory.timer = time.AfterFunc(time.Hour, in.watchMemory)
		in.memory.timer.Reset(watchInterval)
	}
}

func (in *Interpreter) credit() int {
	if in.Limits.Memory > 0 {
		return min(creditBytes, in.Limits.Memory/16)
	}
	return creditBytes
}

// watchMemory is the timer's function. It leaves an idle interpreter alone until that polls again.
func (in *Interpreter) watchMemory() {
	if in.IsIdle() || in.wantsWalk() {
		in.memory.due.Store(true)
		in.pokeAll(false)
	} else {
		in.memory.timer.Reset(watchInterval)
	}
}

func (in *Interpreter) wantsWalk() bool {
	account, limit := &in.memory, in.Limits.Memory
	account.Lock()
	defer account.Unlock()
	room := max(limit-account.live, limit/8)
	if allocatedBytes()-account.allocated <= room {
		return false
	}
	return time.Now().After(account.nextWalk) || heapBytes() > account.heapHigh+room
}

// answerTimer stops every thread if the timer is waiting and too much is live.
func (t *Thread) answerTimer() {
	in := t.Interp
	if !in.memory.due.Load() || t.IsStopped() || !in.memory.due.CompareAndSwap(true, false) {
		return
	}
	if in.wantsWalk() && t.measure() > in.Limits.Memory {
		in.StopAll(ErrMemory)
	}
	in.memory.timer.Reset(watchInterval)
}

// limitHasRoom is the check of Reserve. If it fails, every thread is stopped.
func (t *Thread) limitHasRoom(bytes int) bool {
	in := t.Interp
	account, limit := &in.memory, in.Limits.Memory
	if limit == 0 {
		return true
	}
	account.Lock()
	account.reserved += min(bytes, limit) + in.credit()
	mayFit := account.live+account.reserved <= limit
	account.Unlock()
	if mayFit || bytes < in.credit() && !in.wantsWalk() {
		return true
	}
	if bytes > limit || t.measure() > limit-bytes {
		in.StopAll(ErrMemory)
		return false
	}
	account.Lock()
	defer account.Unlock()
	account.reserved += bytes
	return true
}

// HasFarTooMuch reports whether twice the limit is live. A host that kept calling an interpreter
// which is over its limit would otherwise let it grow a little each time.
func (t *Thread) HasFarTooMuch() bool { return t.measure() > 2*t.Interp.Limits.Memory }

// measure walks the live data, until it is plainly too much or the thread is stopped.
func (t *Thread) measure() (live int) {
	in, start, dying := t.Interp, time.Now(), 0
	t.Pause(func() {
		c := newCensus(t, 2*in.Limits.Memory)
		live = c.count(in.roots)
		dying = c.count(in.dyingRoots)
	})
	if t.IsStopped() {
		return live
	}
	// Garbage must not take the process past three times the limit. While this interpreter is
	// most of the heap, collecting that costs less than the walk did.
	taken := heapBytes() + readMetric("/memory/classes/heap/free:bytes")
	if taken > in.Limits.Memory/4*7 && readMetric("/gc/heap/live:bytes") < 2*live && live > in.Limits.Memory/4 {
		debug.FreeOSMemory()
	}
	account := &in.memory
	account.Lock()
	defer account.Unlock()
	account.live, account.reserved, account.allocated = live, 0, allocatedBytes()
	account.heapHigh = max(account.heapHigh, heapBytes())
	account.nextWalk = time.Now().Add(walkPrice * time.Since(start))

	// Go frees nothing that waits for a finaliser. That is not held against the program until a collection has had its chance.
	overdue := min(account.dying, dying)
	if account.dying = dying; dying > in.Limits.Memory/4 {
		t.scheduleWithoutWaking(func(t *Thread) error {
			in.Undertaker.Collect(t, 0)
			return nil
		})
	}
	if overdue > in.Limits.Memory {
		return live + overdue
	}
	return live
}

// Hold counts as live what x refers to, until Release. It is for a result that Go code builds up, where the
// program controls its size and no frame has it yet. X is a Value, a slice of them, or a pointer to either.
func (t *Thread) Hold(x any) { t.held = append(t.held, x) }

// Release ends the last Hold.
func (t *Thread) Release() {
	last := len(t.held) - 1
	t.held[last], t.held = nil, t.held[:last]
}
