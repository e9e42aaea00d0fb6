package amd64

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
	return regalloc.Move{To: regalloc.At(uint8(r)), From: g.registers.Locate(v)}
}

// goArguments places the arguments of a CallGo.
func (g *generator) goArguments(v *ssa.Value, callee *ssa.Callee) {
	var moves []regalloc.Move
	var slice []asm.Reg
	ints, float, length := native.ArgumentRegisters[:], asm.X0, sliceLength(v)
	inRegisters := func(args []*ssa.Value) {
		for _, arg := range args {
			if arg.Type == ssa.Float {
				moves, float = append(moves, g.moveTo(float, arg)), float+1
			} else {
				moves, ints = append(moves, g.moveTo(ints[0], arg)), ints[1:]
			}
		}
	}
	rest := v.Args
	if callee.TakesSlice {
		inRegisters(rest[:callee.SliceAt])
		for i, item := range rest[callee.SliceAt:][:length] {
			g.move(regalloc.Location{Kind: regalloc.InPointerSlot, Index: int32(i)}, g.registers.Locate(item))
		}
		slice, ints, rest = ints[:3], ints[3:], rest[callee.SliceAt+length:]
	}
	inRegisters(rest)
	g.registers.PrepareCall(moves)
	if slice != nil {
		g.Lea(slice[0], asm.At(asm.SP, native.PointerHalf))
		g.MoveImm(slice[1], int64(length))
		g.MoveImm(slice[2], int64(length))
	}
}

func (g *generator) callGo(v *ssa.Value) {
	callee := v.Ref.(*ssa.Callee)
	g.goArguments(v, callee)
	results, pointers := native.Scalar, uint64(0)
	switch {
	case !callee.Fallible && v.Type == ssa.Tagged:
		results = native.Pointer
	case !callee.Fallible:
	case v.Type == ssa.Tagged:
		results, pointers = native.PointerAndError, 1<<asm.AX|1<<asm.BX|1<<asm.CX
	case v.Type == ssa.Int:
		results, pointers = native.ScalarAndError, 1<<asm.BX|1<<asm.CX
	default:
		results, pointers = native.OnlyError, 1<<asm.AX|1<<asm.BX
	}
	g.MoveImm(asm.DX, addressOf(callee.Func))
	g.code.Keep = append(g.code.Keep, callee.Func)
	g.countDepth(v, asm.Add)
	g.CallAddress(g.stubs.CallGo[results])
	if callee.Fallible {
		g.JumpIf(asm.NotEqual, g.callExit(v, pointers))
	}
	g.countDepth(v, asm.Sub)
	if callee.Bool {
		g.LoadUnsigned(1, asm.AX, asm.R(asm.AX))
	}
	if v.Type == ssa.Float {
		g.bind(v, asm.X0)
	} else if v.Type != ssa.Void {
		g.bind(v, asm.AX)
	}
}

func (g *generator) call(v *ssa.Value) {
	last := len(v.Args) - 1
	var moves []regalloc.Move
	for i, arg := range v.Args[:last] {
		moves = append(moves, g.moveTo(native.ArgumentRegisters[i], arg))
	}
	isRecursive := v.Args[last].Is(0)
	if !isRecursive {
		moves = append(moves, g.moveTo(asm.DX, v.Args[last]))
	}
	g.registers.PrepareCall(moves)
	g.countDepth(v, asm.Add)
	if isRecursive {
		g.Call(g.start)
	} else {
		g.CallIndirect(asm.R(asm.DX))
	}
	fail := g.callExit(v, 1<<asm.AX)
	g.Test(asm.AX, asm.R(asm.AX))
	g.JumpIf(asm.Equal, fail)
	g.countDepth(v, asm.Sub)
	g.bind(v, asm.AX)
}

func (g *generator) countDepth(v *ssa.Value, op asm.Arith) {
	if v.Aux != 0 {
		g.ArithImm(op, 8, asm.At(native.HostRegister, g.rt.DepthOffset), int32(v.Aux))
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
	pointer := func(r asm.Reg) unsafe.Pointer { return frame.Pointer(native.RegisterSlot(int(r))) }
	var errorWords [2]unsafe.Pointer
	switch {
	case call.Op == ssa.Call:
		tagged = pointer(asm.AX)
	case call.Type == ssa.Tagged:
		tagged, errorWords = pointer(asm.AX), [...]unsafe.Pointer{pointer(asm.BX), pointer(asm.CX)}
	case call.Type == ssa.Int:
		raw, errorWords = frame.Raw(native.RegisterSlot(int(asm.AX))), [...]unsafe.Pointer{pointer(asm.BX), pointer(asm.CX)}
		if call.Ref.(*ssa.Callee).Bool {
			raw &= 1
		}
	default:
		raw, errorWords = frame.Raw(native.RegisterSlot(int(asm.X0))), [...]unsafe.Pointer{pointer(asm.AX), pointer(asm.BX)}
	}
	return tagged, raw, *(*error)(unsafe.Pointer(&errorWords))
}

func (g *generator) serviceOperand() asm.Operand {
	return asm.At(native.ContextRegister, native.OperandOffset)
}

// callService leaves the service's result in the scratch register.
func (g *generator) callService(service unsafe.Pointer, pointers regalloc.RegisterSet) {
	g.Load(floatScratch, g.constant(addressOf(service)))
	g.MoveImm(scratch, int64(pointers))
	g.CallAddress(g.stubs.Service)
}

func (g *generator) poll(v *ssa.Value) {
	leave, pointers, done := g.exit(v), g.registers.PointerRegisters(), g.NewLabel()
	yield := g.slowPath(func() {
		g.callService(g.rt.Yield, pointers)
		g.Test(scratch, asm.R(scratch))
		g.JumpIf(asm.NotEqual, leave)
		g.Jump(done)
	})
	g.Load(scratch, asm.At(native.ContextRegister, native.GOffset))
	g.ArithImm(asm.Cmp, 8, asm.At(scratch, native.StackGuardOffset), 0)
	g.JumpIf(asm.Less, yield)
	g.ArithImm(asm.Cmp, 4, asm.At(native.HostRegister, g.rt.PollOffset), 0)
	g.JumpIf(asm.NotEqual, yield)
	g.Bind(done)
}
