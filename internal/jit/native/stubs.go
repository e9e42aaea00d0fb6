//go:build linux && (amd64 || arm64) && gc && !go1.27 && !race && !msan && !asan

package native

import (
	"unsafe"

	"github.com/krait/krait/internal/asm"
)

const (
	spOffset    = int32(unsafe.Offsetof(Context{}.sp))
	goSPOffset  = int32(unsafe.Offsetof(Context{}.goSP))
	gateOffset  = int32(unsafe.Offsetof(Context{}.gate))
	cycleOffset = int32(unsafe.Offsetof(Context{}.cycle))
	hostOffset  = int32(unsafe.Offsetof(Context{}.host))

	// The gate passes the arguments of enter in these, and in Arg0. It is given a resumption address in the first.
	entryRegister = asm.General + 1
	restRegister  = asm.General + 2
	countRegister = asm.Closure

	// none stands for a register in a list of those that hold pointers.
	none = asm.SP
)

// A stubWriter assembles the routines that switch between Go and generated code.
type stubWriter struct {
	asm.Assembler
	callUnchecked asm.Label // calls a nosplit Go function, so nothing about the collector can change
	callGo        [resultKindsCount]asm.Label
}

func field(offset int32) asm.Operand { return asm.At(asm.Context, offset) }

func installStubs() error {
	w := &stubWriter{Assembler: NewAssembler()}
	w.callUnchecked = w.routine()
	w.roundTrip()
	w.Ret()
	w.callGo = [...]asm.Label{
		Scalar:          w.goCall(none, none, none),
		Pointer:         w.goCall(asm.Arg0, none, none),
		ScalarAndError:  w.goCall(none, asm.Arg2, asm.Arg1),
		PointerAndError: w.goCall(asm.Arg0, asm.Arg2, asm.Arg1),
		OnlyError:       w.goCall(none, asm.Arg1, asm.Arg0),
	}
	enter, returnToGo := w.entry()
	exit, returnToExit := w.exit()
	service, barrier := w.service(), w.barrier()
	w.Finish(0)
	if err := stubs.code.Install(w); err != nil {
		return err
	}
	address := func(l asm.Label) uintptr { return stubs.code.Address + uintptr(w.Offset(l)) }
	for kind, l := range w.callGo {
		stubs.CallGo[kind] = address(l)
	}
	stubs.Service, stubs.Barrier, stubs.Exit = address(service), address(barrier), address(exit)
	stubs.enter, stubs.returnToGo, stubs.returnToExit = address(enter), address(returnToGo), address(returnToExit)
	return nil
}

// begin starts a stub that is jumped to.
func (w *stubWriter) begin() asm.Label {
	w.Align(32)
	return w.Here()
}

// routine starts a stub that is called.
func (w *stubWriter) routine() asm.Label {
	start := w.begin()
	w.Enter()
	return start
}

func (w *stubWriter) moveStack(words int) {
	w.Compute(asm.Add, asm.SP, asm.R(asm.SP), asm.Imm(8*int64(words)))
}

func (w *stubWriter) isZero(r asm.Reg) asm.Condition { return w.Compare(asm.Eq, asm.R(r), asm.Imm(0)) }

func (w *stubWriter) switchToGo() {
	w.Store(field(spOffset), asm.R(asm.SP))
	w.restoreGo()
}

func (w *stubWriter) switchFromGo() {
	w.saveGo()
	w.Load(asm.SP, field(spOffset))
	w.Load(asm.Host, field(hostOffset))
}

// roundTrip has the gate call the func value in Closure. It gets there and back by jumps, so that the
// processor's prediction of return addresses stays in step.
func (w *stubWriter) roundTrip() {
	resume := w.NewLabel()
	w.switchToGo()
	w.LoadAddress(entryRegister, resume)
	w.JumpIndirect(field(gateOffset))
	w.Bind(resume)
	w.switchFromGo()
}

// checkMarking follows a return from Go. It jumps to a new label if the collector is marking.
func (w *stubWriter) checkMarking() (marking, back asm.Label) {
	marking = w.NewLabel()
	w.Load(asm.Scratch, Address(unsafe.Pointer(&writeBarrier)))
	w.Load(asm.Scratch, asm.At(asm.Scratch, 0).Sized(4))
	w.Store(field(MarkingOffset).Sized(4), asm.R(asm.Scratch))
	w.JumpIf(w.isZero(asm.Scratch).Not(), marking)
	return marking, w.Here()
}

// shade calls the Go function of that name on two registers, and preserves those in keep.
func (w *stubWriter) shade(p, q asm.Reg, keep ...asm.Reg) {
	w.moveStack(-len(keep))
	for i, r := range keep {
		w.Store(asm.At(asm.SP, 8*int32(i)), asm.R(r))
	}
	for _, move := range [...][2]asm.Reg{{asm.Arg2, q}, {asm.Arg1, p}} {
		if move[1] == none {
			w.Load(move[0], asm.Imm(0))
		} else {
			w.Load(move[0], asm.R(move[1]))
		}
	}
	w.callWithContext(Address(FuncValue(shade)), w.callUnchecked)
	for i, r := range keep {
		w.Load(r, asm.At(asm.SP, 8*int32(i)))
	}
	w.moveStack(len(keep))
}

func (w *stubWriter) callWithContext(function asm.Operand, stub asm.Label) {
	w.Load(asm.Arg0, asm.R(asm.Context))
	w.Load(asm.Closure, function)
	w.Call(stub)
}

// jumpUnlessPointer relies on a pointer being positive as a signed number, with bit 62 clear.
func (w *stubWriter) jumpUnlessPointer(r asm.Reg, to asm.Label) {
	w.JumpIf(w.Compare(asm.Le, asm.R(r), asm.Imm(0)), to)
	w.JumpIf(w.Test(r, 1<<62), to)
}

// goCall writes the stub for Go functions whose results are pointers in p and q, and an error whose
// type word is in errorType.
func (w *stubWriter) goCall(p, q, errorType asm.Reg) asm.Label {
	start := w.routine()
	w.roundTrip()
	marking, back := w.checkMarking()
	if errorType != none {
		w.Load(asm.Scratch, field(AttentionOffset).Sized(4))
		w.Compute(asm.Or, asm.Scratch, asm.R(asm.Scratch), asm.R(errorType))
	}
	w.Ret()
	w.Bind(marking)
	// Many calls bring no pointer, and then only a new cycle needs Go.
	needed := w.NewLabel()
	for _, r := range [...]asm.Reg{p, q} {
		if r != none {
			next := w.NewLabel()
			w.jumpUnlessPointer(r, next)
			w.Jump(needed)
			w.Bind(next)
		}
	}
	w.Load(asm.Scratch, Address(unsafe.Pointer(&currentCycle)))
	w.JumpIf(w.Compare(asm.Eq, asm.At(asm.Scratch, 0), field(cycleOffset)), back)
	w.Bind(needed)
	w.shade(p, q, asm.Arg0, asm.Arg1, asm.Arg2, asm.F0)
	w.Jump(back)
	return start
}

// entry writes the stub by which the gate starts a function.
func (w *stubWriter) entry() (start, returned asm.Label) {
	start = w.begin()
	w.arrive()
	w.switchFromGo()
	marking, back := w.checkMarking()
	loaded := w.NewLabel()
	for i := range int32(MaxArgs - 1) {
		w.JumpIf(w.Compare(asm.Eq, asm.R(countRegister), asm.Imm(int64(i))), loaded)
		w.Load(asm.Arg1+asm.Reg(i), asm.At(restRegister, 8*i))
	}
	w.Bind(loaded)
	w.CallIndirect(entryRegister)
	returned = w.Here()
	w.switchToGo()
	w.Load(asm.Closure, asm.Imm(0))
	w.depart()
	w.Bind(marking)
	w.shade(asm.Arg0, restRegister, asm.Arg0, countRegister, entryRegister, restRegister)
	w.Jump(back)
	return start, returned
}

func saved(r asm.Reg) asm.Operand { return asm.At(asm.SP, 8*int32(r)) }

// eachRegister visits the registers that can hold a function's values.
func (w *stubWriter) eachRegister(visit func(asm.Reg)) {
	ints, floats := w.Registers()
	for r := range asm.Reg(ints) {
		visit(r)
	}
	for r := range asm.Reg(floats) {
		visit(asm.F0 + r)
	}
}

func (w *stubWriter) saveRegisters() {
	w.moveStack(-savedWords)
	w.eachRegister(func(r asm.Reg) { w.Store(saved(r), asm.R(r)) })
}

func (w *stubWriter) restoreRegisters() {
	w.eachRegister(func(r asm.Reg) { w.Load(r, saved(r)) })
	w.moveStack(savedWords)
}

// exposePointers copies the saved registers named by the bits of mask to where the collector sees them.
func (w *stubWriter) exposePointers(mask asm.Reg) {
	const number, value = asm.Arg0, asm.Arg1
	next, done := w.Here(), w.NewLabel()
	w.JumpIf(w.isZero(mask), done)
	w.Unary(asm.LowestBit, number, asm.R(mask))
	w.Load(value, asm.Indexed(asm.SP, number, 0))
	w.Store(asm.Indexed(asm.SP, number, PointerHalf), asm.R(value))
	w.Compute(asm.Add, value, asm.R(mask), asm.Imm(-1))
	w.Compute(asm.And, mask, asm.R(mask), asm.R(value))
	w.Jump(next)
	w.Bind(done)
}

// exit writes the stub that a function jumps to, with a Site in the scratch register, to be abandoned.
// It returns to that function's caller.
func (w *stubWriter) exit() (start, returned asm.Label) {
	start = w.begin()
	w.saveRegisters()
	w.Store(asm.At(asm.SP, PointerHalf+8*int32(asm.Scratch)), asm.R(asm.Scratch))
	w.Load(asm.Arg2, asm.At(asm.Scratch, int32(unsafe.Offsetof(Site{}.PointerRegisters))))
	w.exposePointers(asm.Arg2)
	w.Load(asm.Arg1, asm.R(asm.Scratch))
	w.Load(asm.Arg2, asm.R(asm.SP))
	w.callWithContext(Address(FuncValue(exit)), w.callGo[Pointer])
	returned = w.Here()
	w.Compute(asm.Add, asm.SP, asm.R(asm.SP), asm.R(asm.Arg1))
	w.Ret()
	return start, returned
}

// service writes the stub that calls the Service in the float scratch register. The scratch register
// holds the mask of registers with pointers, and receives the result.
func (w *stubWriter) service() asm.Label {
	start := w.routine()
	w.saveRegisters()
	w.exposePointers(asm.Scratch)
	w.Load(asm.Arg1, field(OperandOffset))
	w.callWithContext(asm.R(asm.FloatScratch), w.callGo[Pointer])
	w.Load(asm.Scratch, asm.R(asm.Arg0))
	w.restoreRegisters()
	w.Ret()
	return start
}

// barrier writes the stub that shades the word in the scratch register, which is being overwritten.
func (w *stubWriter) barrier() asm.Label {
	start, done := w.routine(), w.NewLabel()
	w.jumpUnlessPointer(asm.Scratch, done)
	w.saveRegisters()
	w.Load(asm.Arg1, asm.R(asm.Scratch))
	w.callWithContext(Address(FuncValue(shadeOverwritten)), w.callUnchecked)
	w.restoreRegisters()
	w.Bind(done)
	w.Ret()
	return start
}
