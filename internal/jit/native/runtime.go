//go:build linux && (amd64 || arm64) && gc && !go1.27 && !race && !msan && !asan

package native

import (
	"errors"
	"os"
	"sync/atomic"
	"unsafe"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/executable"
	"github.com/krait/krait/internal/host"
)

// This file and those of the gate hold all that is known about the Go runtime: its register calling
// convention, the write-barrier flag, the word it clears at each collection, and where a goroutine
// keeps its stack guard.

//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

// clearEachCycle has the runtime zero a word whenever it stops the world to begin a collection.
//
//go:linkname clearEachCycle crypto/internal/boring/bcache.registerCache
func clearEachCycle(word unsafe.Pointer)

// currentCycle names the collection in progress, or is zero if nobody has yet needed to. The runtime
// takes it for a pointer, so names are chosen far outside the heap.
var currentCycle, lastCycleName uintptr

// The runtime's list of such words has no lock, so it is changed before any goroutine of ours runs.
func init() { clearEachCycle(unsafe.Pointer(&currentCycle)) }

func enter(c *Context, entry uintptr, first unsafe.Pointer, rest *unsafe.Pointer, count int) unsafe.Pointer

// shade tells the collector, which is marking, of two pointers that generated code is about to hold,
// and of the whole stack if this cycle has not seen it. It must not be preempted, or the collector
// could finish before hearing of them.
//
//go:nosplit
func shade(c *Context, p, q unsafe.Pointer) {
	c.sinks[0], c.sinks[1] = p, q
	if atomic.LoadUintptr(&currentCycle) == 0 {
		atomic.CompareAndSwapUintptr(&currentCycle, 0, 1<<62|atomic.AddUintptr(&lastCycleName, 1))
	}
	if cycle := atomic.LoadUintptr(&currentCycle); c.cycle != cycle {
		c.cycle = cycle
		shadeStack(c)
	}
}

//go:nosplit
func shadeStack(c *Context) {
	c.sinks[2] = c.host
	c.sinks[2] = (*[2]unsafe.Pointer)(unsafe.Pointer(&c.Failure))[1] // which is overwritten with no barrier
	// Generated code unlinks pooled objects with no barrier, so it must only find black ones there.
	for i := range c.pools {
		c.pools[i] = nil
	}
	sp := c.sp
	for l := c.level; l != nil; l = l.older {
		if l != c.level {
			sp = l.sp
		}
		top := int(sp-uintptr(unsafe.Pointer(&l.raw))) / 8
		for i := range l.pointers {
			if p := l.pointers[i]; p != nil && i >= top {
				c.sinks[2] = p
			} else if p != nil {
				l.pointers[i] = nil
			}
		}
	}
}

// shadeOverwritten is the slow path of the write barrier. Like shade, it must not be preempted.
//
//go:nosplit
func shadeOverwritten(c *Context, p unsafe.Pointer) { c.sinks[0] = p }

// All code lies in one reservation, so that any of it reaches any other by a direct call.
const arenaSize = 256 << 20

func prepare() error {
	var err error
	arena.pageSize = os.Getpagesize()
	if arena.memory, err = executable.Reserve(min(arenaSize, reach, host.AddressSpaceLeft()/8) &^ (arena.pageSize - 1)); err != nil {
		return err
	}
	if err := installStubs(); err != nil {
		return err
	}
	return selfTest()
}

// selfTest checks the calling convention and the place of the stack guard, by a call from generated
// code to a Go closure that takes every argument register.
func selfTest() error {
	passed := false
	check := func(a, b, c, d, e, f, stackGuard, stackPointer int64) {
		const preempting, smallFrames, largestStack = 0, 4096, 1 << 31
		room := stackPointer - stackGuard
		passed = [...]int64{a, b, c, d, e, f} == [...]int64{0, 1, 2, 3, 4, 5} &&
			(stackGuard < preempting || -smallFrames < room && room < largestStack)
	}
	a := NewAssembler()
	a.Enter()
	const guardRegister, stackRegister = asm.Arg0 + 6, asm.Arg0 + 7
	for r := range guardRegister {
		a.Load(r, asm.Imm(int64(r)))
	}
	a.Load(guardRegister, field(GOffset))
	a.Load(guardRegister, asm.At(guardRegister, StackGuardOffset))
	a.Load(stackRegister, field(goSPOffset))
	a.Load(asm.Closure, Address(FuncValue(check)))
	a.CallAddress(stubs.CallGo[Scalar])
	a.Load(asm.Arg0, asm.R(asm.Host))
	a.Ret()
	a.Finish(0)
	code := &Code{Keep: []any{check}}
	if err := code.Install(a); err != nil {
		return err
	}
	host := unsafe.Pointer(code)
	if NewContext(host, nil).Run(code, nil, nil, 0) != host || !passed {
		return errors.New("generated code cannot call Go as it expects to")
	}
	return nil
}
