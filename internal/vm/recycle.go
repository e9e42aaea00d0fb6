package vm

import (
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// In `await f()`, only the awaiting frame ever holds f's coroutine, which is then private. It need not be
// watched, because closing that frame closes it, and once it returns its memory can serve for another.
// Coroutines are otherwise more than half of what stdlib_asyncio allocates. Machine code does the same for
// a generator with no handlers that goes straight to a for loop or a `yield from` (control_generators).

// private is the Async of every private coroutine.
var private = new(object.AsyncState)

const (
	registersPerSize = 4
	spareSizes       = 12
	sparesPerSize    = 256
)

// spareCoroutines are a thread's finished private coroutines, by size. They are not typed, so that a walk of the heap passes them by.
type spareCoroutines [spareSizes][]unsafe.Pointer

// AwaitsResult reports whether an instruction is a call whose result is only awaited.
func AwaitsResult(r *regcode.Routine, in *instruction) bool {
	if in.Op < regcode.Call || in.Op > regcode.CallSpread {
		return false
	}
	next := advance(in, 1)
	return next.Op == regcode.GetAwaitable && next.B == in.A && next.A == in.A && int(in.A) >= r.FirstTemp
}

// IteratesResult reports whether an instruction is a call whose result goes straight to a for loop or a `yield from`.
func IteratesResult(r *regcode.Routine, in *instruction) bool {
	if in.Op < regcode.Call || in.Op > regcode.CallSpread {
		return false
	}
	next := advance(in, 1)
	return next.A == in.A && (r.FeedsLoop(in) || next.Op == regcode.GetYieldFromIter && next.B == in.A && int(in.A) >= r.FirstTemp)
}

// NewCoroutine is NewGenerator for a coroutine, or returns nil if the thread records where they are made.
func NewCoroutine(t *thread, isPrivate bool, fn *object.Function, r *regcode.Routine, pc int32, registers []value) *object.Generator {
	if Async.OfThread(t).OriginDepth != 0 {
		return nil
	} else if isPrivate && CanBePrivate(r) {
		return NewPrivate(t, object.CoroutineType, fn, r, pc, registers)
	}
	g := NewGenerator(object.CoroutineType, fn, r, pc, registers)
	t.Watch(g.Value())
	return g
}

// CanBePrivate reports whether a routine's frame is small enough to be kept for reuse.
func CanBePrivate(r *regcode.Routine) bool { return r.Registers/registersPerSize < spareSizes }

// NewPrivate is NewGenerator for one that only its caller's frame will hold.
func NewPrivate(t *thread, typ *object.Type, fn *object.Function, r *regcode.Routine, pc int32, registers []value) *object.Generator {
	var g *object.Generator
	size := r.Registers / registersPerSize
	if spares := &Async.OfThread(t).spares[size]; len(*spares) > 0 {
		last := len(*spares) - 1
		g, (*spares)[last], *spares = (*object.Generator)((*spares)[last]), nil, (*spares)[:last]
		g.Value().SetShape(typ.Root())
		g.State = object.GeneratorCreated
	} else {
		g = allocGenerator(typ, (size+1)*registersPerSize-1)
		g.Async = private
	}
	startAt(g, fn, r, pc, registers)
	return g
}

// Publish is for an object that the program is about to be given, other than by the call that made it.
// If it is a generator, it no longer belongs to the await or the loop that runs it.
func Publish(v value) {
	if g := object.Cast[object.Generator](v); v.Kind() == object.KindGenerator {
		if g.Owner = 0; g.Async == private {
			g.Async = nil
		}
	}
}

// Finish ends a generator that has just run to its end.
func Finish(t *thread, g *object.Generator) {
	f := frameOf(g)
	isUnseen := g.Async == private && f.Object == nil // a frame object tells of its generator
	if discard(g); !isUnseen {
		return
	}
	if spares := &Async.OfThread(t).spares[f.routine().Registers/registersPerSize]; len(*spares) < sparesPerSize {
		f.Function, *spares = nil, append(*spares, unsafe.Pointer(g))
	}
}
