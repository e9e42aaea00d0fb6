// Package native runs generated machine code inside a Go program, without cgo.
//
// Generated code runs within the frame of one Go assembly function, but on a stack of its own. To
// call Go it switches back and has that function make the call, so Go's unwinder sees only Go frames.
//
// # The stack and the collector
//
// A stack segment is one Go object in two halves. The stack pointer moves through the raw half,
// which holds return addresses and numbers. Each raw word has a twin in the other half, a fixed
// distance away, which the collector scans: pointers are spilled there, before any call to Go.
//
// Spills have no write barrier. The collector's phase changes only while the thread is in Go, so
// each return from Go does what the runtime does for a goroutine's stack: the first in a cycle shades
// all the stack, and each shades the results that it brings. Machine code therefore always has a
// black stack, and by the rule of Go's hybrid barrier its stores to the heap need shade only the
// pointer that they overwrite. Filling a new object needs no barrier at all.
//
// Everything that depends on Go's internals is in runtime.go and the gate, which are built only
// for the Go releases that they have been tested with. Elsewhere Available reports false.
package native

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/krait/krait/internal/asm"
)

const (
	segmentWords = 16 << 10

	// PointerHalf is the distance in bytes from a raw stack word to its twin for pointers.
	PointerHalf = -8 * segmentWords

	// MaxFrameWords bounds a frame. A segment keeps that much in reserve, and some for the stubs,
	// so that a function can make its frame before it checks for room.
	MaxFrameWords = 1024
	reserveWords  = MaxFrameWords + 128

	// Run moves to a new segment unless this many words are free above the reserve.
	entryRoomWords = 2 * MaxFrameWords

	// MaxArgs is the most arguments that a generated function takes, and also that a call to Go passes.
	MaxArgs = asm.ArgCount

	// StackGuardOffset is where a goroutine keeps the word that the runtime makes negative to preempt it.
	StackGuardOffset = 16

	// PoolCount is the number of allocation pools in a Context.
	PoolCount = 48
)

type segment struct {
	pointers [segmentWords]unsafe.Pointer
	raw      [segmentWords]uintptr
}

func (s *segment) address(index int) uintptr {
	return uintptr(unsafe.Pointer(&s.raw)) + 8*uintptr(index)
}

func (s *segment) index(address uintptr) int { return int(address-s.address(0)) / 8 }

// A level is a segment in use, or kept for reuse.
type level struct {
	*segment
	sp            uintptr // where it was left for the next one
	older, deeper *level
}

// Context is the machine state of one thread. Generated code holds its address in a register.
type Context struct {
	sp    uintptr // of generated code, while it is calling Go
	limit uintptr // frames must stay above this

	// Go's side of the switch, saved on each entry because the goroutine's stack moves.
	goSP, goBP, g, gate uintptr

	marking   uint32        // the runtime's write-barrier flag, as of the last return from Go
	attention atomic.Uint32 // see Interrupt
	cycle     uintptr       // the collection for which the stack was last shaded
	operand   uint64        // passes an argument to a Service
	host      unsafe.Pointer
	sinks     [3]unsafe.Pointer // storing a pointer in one shades it

	// pools are lists of blank objects, linked through their first words, that generated code takes
	// from without calling Go.
	pools [PoolCount]unsafe.Pointer

	// Results is where a Go function leaves what it returns beyond one value.
	Results [8]unsafe.Pointer

	// Failure is the error of a function that has returned null, or of a call that is caught. Whoever reads it clears it.
	Failure error

	level  *level
	onExit func(*Context, *Site, Frame) unsafe.Pointer
}

// Offsets of the fields of Context that generated code uses.
const (
	LimitOffset     = int32(unsafe.Offsetof(Context{}.limit))
	GOffset         = int32(unsafe.Offsetof(Context{}.g))
	MarkingOffset   = int32(unsafe.Offsetof(Context{}.marking))
	OperandOffset   = int32(unsafe.Offsetof(Context{}.operand))
	ResultsOffset   = int32(unsafe.Offsetof(Context{}.Results))
	FailureOffset   = int32(unsafe.Offsetof(Context{}.Failure))
	AttentionOffset = int32(unsafe.Offsetof(Context{}.attention))
	PoolsOffset     = int32(unsafe.Offsetof(Context{}.pools))
)

// NewContext makes the state for a thread. Generated code keeps host in a register. When a function
// leaves by one of its sites, onExit finishes its work and gives the value that it returns.
func NewContext(host unsafe.Pointer, onExit func(*Context, *Site, Frame) unsafe.Pointer) *Context {
	const noCycle = 1 // zero would match a collection that has yet to be named
	c := &Context{host: host, onExit: onExit, cycle: noCycle}
	c.moveTo(&level{segment: new(segment)}, 0)
	return c
}

// Host returns what NewContext was given.
func (c *Context) Host() unsafe.Pointer { return c.host }

// moveTo makes l current, with the given stack pointer, or empty if that is zero.
func (c *Context) moveTo(l *level, sp uintptr) {
	if sp == 0 {
		sp = l.address(segmentWords - 1)
	}
	c.level, c.sp, c.limit = l, sp, l.address(reserveWords)
}

// Run calls a generated function. Its arguments are first and then count words at rest,
// which is in the heap. Go code called by that function may call Run again.
func (c *Context) Run(code *Code, first unsafe.Pointer, rest *unsafe.Pointer, count int) unsafe.Pointer {
	if c.sp < c.limit+8*entryRoomWords {
		return c.runDeeper(code, first, rest, count)
	}
	result := enter(c, code.Address, first, rest, count)
	runtime.KeepAlive(code)
	return result
}

func (c *Context) runDeeper(code *Code, first unsafe.Pointer, rest *unsafe.Pointer, count int) unsafe.Pointer {
	l := c.level
	if l.deeper == nil {
		l.deeper = &level{segment: new(segment), older: l}
	}
	l.sp = c.sp
	c.moveTo(l.deeper, 0)
	result := c.Run(code, first, rest, count)
	c.moveTo(l, l.sp)
	l.deeper.deeper = nil
	return result
}

// Checkpoint returns a function that drops the frames pushed since, after a Go panic has passed through them.
func (c *Context) Checkpoint() (restore func()) {
	l, sp := c.level, c.sp
	return func() { c.moveTo(l, sp) }
}

// Interrupt makes the thread's generated code take the exit of the next fallible call that returns
// to it, and of every later one until TakeInterrupt. Any goroutine may call it.
func (c *Context) Interrupt() { c.attention.Store(1) }

// TakeInterrupt reports whether Interrupt was called, and forgets it.
func (c *Context) TakeInterrupt() bool { return c.attention.Load() != 0 && c.attention.Swap(0) != 0 }

// Stock fills an empty pool with blank objects, which are linked through their first words.
func (c *Context) Stock(pool int, first unsafe.Pointer) { c.pools[pool] = first }

// Sweep forgets the pointers that returned functions left on the stack.
func (c *Context) Sweep() {
	clear(c.level.pointers[:c.level.index(c.sp)])
	clear(c.sinks[:])
	clear(c.Results[:])
	c.Failure = nil
	c.level.deeper = nil
}

// Service is a Go function that generated code calls out of line, with every register preserved.
// It must not run generated code.
type Service func(c *Context, operand uint64) unsafe.Pointer

// FuncValue is the word that generated code needs in order to call f, which must be a Go func.
func FuncValue[F any](f F) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&f)) }

// Address is a pointer as a constant. The code that holds it must keep it alive.
func Address(p unsafe.Pointer) asm.Operand { return asm.Imm(int64(uintptr(p))) }
