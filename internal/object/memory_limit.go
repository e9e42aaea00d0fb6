package object

import (
	"runtime"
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
	// goFrameBytes stands for the Go stack that one level of native recursion takes.
	goFrameBytes = 512
	// callBytes stands for a Python call, with what measuring it and leaving it by an exception take.
	callBytes = 1024
	// instructionBytes stands for one instruction of register code.
	instructionBytes = 48
)

// A memoryAccount is what is known of the live data of an interpreter that has a limit.
type memoryAccount struct {
	due atomic.Bool // the timer has stopped, and the next thread to poll must look

	sync.Mutex
	timer     *time.Timer
	live      int       // at the last walk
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
	in, start, complete := t.Interp, time.Now(), true
	t.Pause(func() {
		roots := func(visit func(Value)) { live += in.roots(visit) }
		walkInAnyOrder(roots, func(bytes int) bool {
			live += bytes
			complete = !t.IsStopped()
			return complete && live <= 2*in.Limits.Memory
		})
	})
	if !complete {
		return live
	}
	// Garbage must not take the process past three times the limit. While this interpreter is
	// most of the heap, collecting that costs less than the walk did.
	if heapBytes() > in.Limits.Memory/2*3 && readMetric("/gc/heap/live:bytes") < 2*live {
		runtime.GC()
	}
	account := &in.memory
	account.Lock()
	defer account.Unlock()
	account.live, account.reserved, account.allocated = live, 0, allocatedBytes()
	account.heapHigh = max(account.heapHigh, heapBytes())
	account.nextWalk = time.Now().Add(walkPrice * time.Since(start))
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

// walkInAnyOrder is WalkFrom in little memory of its own, which is scarce when it matters.
func walkInAnyOrder(roots func(visit func(Value)), count func(bytes int) bool) {
	const deepest = 32
	var seen AddressSet
	var pending []Value
	var scanners [deepest]scanner
	depth, wanted := 0, true
	found := func(v Value) {
		if !wanted || !isWalked(v) || !seen.Add(v) {
			return
		} else if depth == deepest {
			pending = append(pending, v)
			return
		}
		depth++
		wanted = count(scanners[depth-1].measure(v)) && wanted
		depth--
	}
	for i := range scanners {
		scanners[i].visit = found
	}
	for roots(found); wanted && len(pending) > 0; {
		v := pending[len(pending)-1]
		pending, depth = pending[:len(pending)-1], 1
		wanted = count(scanners[0].measure(v)) && wanted
	}
}

// cacheBytes estimates what a class remembers about names, which a program can make as large as it likes.
func (typ *Type) cacheBytes() (bytes int) {
	const entryBytes = 160
	for name := range typ.bindings.all {
		bytes += entryBytes + len(name.text)
	}
	for pending := append([]*Shape{&typ.root}, typ.families...); len(pending) > 0; {
		shape := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; shape == nil {
			continue
		}
		bytes += (1+int(shape.getters.count+shape.setters.count))*entryBytes + len(shape.Names)*WordSize
		if len(shape.Names) > 0 {
			bytes += len(shape.Names[len(shape.Names)-1].text)
		}
		if shape.children != nil {
			pending = append(pending, *shape.children...)
		}
	}
	return bytes
}
