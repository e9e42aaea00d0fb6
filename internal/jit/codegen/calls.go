package codegen

import (
	"unsafe"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/regalloc"
	"github.com/krait/krait/internal/jit/ssa"
)

func sliceLength(v *ssa.Value) int {
	if callee, ok := v.Ref.(*ssa.Callee); ok && callee.TakesSlice {
		return len(v.Args) - callee.SliceAt - callee.SliceTail
	}
	return 0
}

// largestSlice is how many pointer slots the function's calls need for passing slices.
func largestSlice(f *ssa.Func) (largest int) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			largest = max(largest, sliceLength(v))
		}
	}
	return largest
}

func (g *generator) moveTo(r asm.Reg, v *ssa.Value) regalloc.Move {
	return regalloc.Move{To: regalloc.At(r), From: g.registers.Locate(v)}
}

// goArguments places the arguments of a CallGo.
func (g *generator) goArguments(v *ssa.Value, callee *ssa.Callee) {
	var moves []regalloc.Move
	next, nextFloat, length := asm.Arg0, asm.F0, sliceLength(v)
	inRegisters := func(args []*ssa.Value) {
		for _, arg := range args {
			if arg.Type == ssa.Float {
				moves, nextFloat = append(moves, g.moveTo(nextFloat, arg)), nextFloat+1
			} else {
				moves, next = append(moves, g.moveTo(next, arg)), next+1
			}
		}
	}
	rest, slice := v.Args, asm.Arg0
	if callee.TakesSlice {
		inRegisters(rest[:callee.SliceAt])
		for i, item := range rest[callee.SliceAt:][:length] {
			g.Store(pointerSlot(int32(i)), g.operand(item))
		}
		slice, next, rest = next, next+3, rest[callee.SliceAt+length:]
	}
	if inRegisters(rest); next > asm.ArgCount {
		panic("codegen: too many arguments")
	}
	g.registers.PrepareCall(moves)
	if callee.TakesSlice {
		g.Compute(asm.Add, slice, asm.R(asm.SP), asm.Imm(native.PointerHalf))
		g.Load(slice+1, asm.Imm(int64(length)))
		g.Load(slice+2, asm.Imm(int64(length)))
	}
}

// errorRegister is the first of the two in which a fallible CallGo returns its error.
func errorRegister(v *ssa.Value) asm.Reg {
	if v.Type == ssa.Tagged || v.Type == ssa.Int {
		return asm.Arg1
	}
	return asm.Arg0
}

func (g *generator) callGo(v *ssa.Value) {
	callee := v.Ref.(*ssa.Callee)
	g.goArguments(v, callee)
	results, pointers, failure := native.Scalar, uint64(0), errorRegister(v)
	switch {
	case !callee.Fallible && v.Type == ssa.Tagged:
		results = native.Pointer
	case !callee.Fallible:
	case v.Type == ssa.Tagged:
		results, pointers = native.PointerAndError, 1<<asm.Arg0
	case v.Type == ssa.Int:
		results = native.ScalarAndError
	default:
		results = native.OnlyError
	}
	g.Load(asm.Closure, native.Address(callee.Func))
	g.code.Keep = append(g.code.Keep, callee.Func)
	g.countDepth(v.Aux)
	g.CallAddress(g.stubs.CallGo[results])
	if callee.Fallible {
		fail := g.callExit(v, pointers|3<<failure)
		if v.Caught {
			g.JumpIf(g.isZero(asm.At(asm.Context, native.AttentionOffset).Sized(4)).Not(), fail)
			g.Store(asm.At(asm.Context, native.FailureOffset), asm.R(failure))
			g.Store(asm.At(asm.Context, native.FailureOffset+8), asm.R(failure+1))
		} else {
			g.JumpIf(g.isZero(scratch).Not(), fail)
		}
	}
	g.countDepth(-v.Aux)
	if callee.Bool {
		g.update(asm.And, asm.Arg0, asm.Imm(1)) // Go defines only the low byte
	}
	if v.Type == ssa.Float {
		g.registers.Bind(v, asm.F0)
	} else if v.Type != ssa.Void {
		g.registers.Bind(v, asm.Arg0)
	}
}

func (g *generator) call(v *ssa.Value) {
	last := len(v.Args) - 1
	var moves []regalloc.Move
	for i, arg := range v.Args[:last] {
		moves = append(moves, g.moveTo(asm.Arg0+asm.Reg(i), arg))
	}
	isRecursive := v.Args[last].Is(0)
	if !isRecursive {
		moves = append(moves, g.moveTo(asm.Closure, v.Args[last]))
	}
	g.registers.PrepareCall(moves)
	g.countDepth(v.Aux)
	if isRecursive {
		g.Call(g.start)
	} else {
		g.CallIndirect(asm.Closure)
	}
	if fail := g.callExit(v, 1<<asm.Arg0); !v.Caught {
		g.JumpIf(g.isZero(asm.R(asm.Arg0)), fail)
	}
	g.countDepth(-v.Aux)
	g.registers.Bind(v, asm.Arg0)
}

func (g *generator) countDepth(change int64) {
	if change != 0 {
		g.Increase(asm.At(asm.Host, g.rt.DepthOffset), int32(change))
	}
}

// callExit records that a call returns to the current position, and returns its way out.
func (g *generator) callExit(v *ssa.Value, pointers uint64) asm.Label {
	e := g.newExit(&regalloc.Snapshot{State: v.State, Call: v})
	e.site.Return, e.site.PointerRegisters = int32(g.Len()), pointers
	g.code.Calls = append(g.code.Calls, e.site)
	return e.label
}

// CallResults reads what a call had returned when its function exited. A number is in raw.
func CallResults(call *ssa.Value, frame native.Frame) (tagged unsafe.Pointer, raw uint64, err error) {
	pointer := func(r asm.Reg) unsafe.Pointer { return frame.Pointer(native.RegisterSlot(r)) }
	switch {
	case call.Op == ssa.Call:
		return pointer(asm.Arg0), 0, nil
	case call.Type == ssa.Tagged:
		tagged = pointer(asm.Arg0)
	case call.Type != ssa.Int:
		raw = frame.Raw(native.RegisterSlot(asm.F0))
	case call.Ref.(*ssa.Callee).Bool:
		raw = frame.Raw(native.RegisterSlot(asm.Arg0)) & 1
	default:
		raw = frame.Raw(native.RegisterSlot(asm.Arg0))
	}
	errorWords := [...]unsafe.Pointer{pointer(errorRegister(call)), pointer(errorRegister(call) + 1)}
	return tagged, raw, *(*error)(unsafe.Pointer(&errorWords))
}

// callService leaves the service's result in the scratch register.
func (g *generator) callService(service unsafe.Pointer, operand asm.Operand, pointers regalloc.RegisterSet) {
	g.Store(asm.At(asm.Context, native.OperandOffset), operand)
	g.Load(asm.FloatScratch, native.Address(service))
	g.Load(asm.Scratch, asm.Imm(int64(pointers)))
	g.CallAddress(g.stubs.Service)
}

func (g *generator) poll(v *ssa.Value) {
	leave, pointers, done := g.exit(v), g.registers.PointerRegisters(), g.NewLabel()
	yield := g.slowPath(func() {
		g.callService(g.rt.Yield, asm.Imm(0), pointers)
		g.JumpIf(g.isZero(scratch).Not(), leave)
		g.Jump(done)
	})
	g.Load(asm.Scratch, asm.At(asm.Context, native.GOffset))
	g.JumpIf(g.Compare(asm.Lt, asm.At(asm.Scratch, native.StackGuardOffset), asm.Imm(0)), yield)
	g.JumpIf(g.isZero(asm.At(asm.Host, g.rt.PollOffset).Sized(4)).Not(), yield)
	g.Bind(done)
}
