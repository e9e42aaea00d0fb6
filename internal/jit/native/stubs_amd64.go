//go:build linux && amd64 && gc && !go1.27 && !race && !msan && !asan

package native

import (
	"unsafe"

	"github.com/krait/krait/internal/asm"
)

const (
	spOffset        = int32(unsafe.Offsetof(Context{}.sp))
	goSPOffset      = int32(unsafe.Offsetof(Context{}.goSP))
	goBPOffset      = int32(unsafe.Offsetof(Context{}.goBP))
	gateOffset      = int32(unsafe.Offsetof(Context{}.gate))
	attentionOffset = int32(unsafe.Offsetof(Context{}.attention))
	cycleOffset     = int32(unsafe.Offsetof(Context{}.cycle))
	hostOffset      = int32(unsafe.Offsetof(Context{}.host))

	// siteRegister is where the exit stub is given its Site.
	siteRegister = int(Scratch)

	// none stands for a register in a list of those that hold pointers.
	none = asm.SP
)

// A stubWriter assembles the routines that switch between Go and generated code.
type stubWriter struct {
	asm.Assembler
	callUnchecked asm.Label // calls a nosplit Go function, so nothing about the collector can change
	callGo        [resultKindsCount]asm.Label
}

func field(offset int32) asm.Operand { return asm.At(ContextRegister, offset) }

func installStubs() error {
	w := &stubWriter{}
	w.callUnchecked = w.begin()
	w.roundTrip()
	w.Ret()
	w.callGo = [...]asm.Label{
		Scalar:          w.goCall(none, none, none),
		Pointer:         w.goCall(asm.AX, none, none),
		ScalarAndError:  w.goCall(none, asm.CX, asm.BX),
		PointerAndError: w.goCall(asm.AX, asm.CX, asm.BX),
		OnlyError:       w.goCall(none, asm.BX, asm.AX),
	}
	enter, returnToGo := w.entry()
	exit, returnToExit := w.exit()
	service, barrier := w.service(), w.barrier()
	if err := stubs.code.Install(w.Len(), w.Link); err != nil {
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

func (w *stubWriter) begin() asm.Label {
	w.Align(32)
	return w.Here()
}

func (w *stubWriter) switchToGo() {
	w.Store(8, field(spOffset), asm.SP)
	w.Load(asm.SP, field(goSPOffset))
	w.Load(asm.BP, field(goBPOffset))
	w.Load(asm.R14, field(GOffset))
	w.Float(asm.Xorpd, asm.X15, asm.R(asm.X15))
}

func (w *stubWriter) switchFromGo() {
	w.Store(8, field(goSPOffset), asm.SP)
	w.Store(8, field(goBPOffset), asm.BP)
	w.Store(8, field(GOffset), asm.R14)
	w.Load(asm.SP, field(spOffset))
	w.Load(HostRegister, field(hostOffset))
}

// roundTrip has the gate call the func value in DX. It gets there and back by jumps, so that the
// processor's prediction of return addresses stays in step.
func (w *stubWriter) roundTrip() {
	resume := w.NewLabel()
	w.switchToGo()
	w.Lea(asm.R12, asm.AtLabel(resume))
	w.JumpIndirect(field(gateOffset))
	w.Bind(resume)
	w.switchFromGo()
}

// checkMarking follows a return from Go. It jumps to a new label if the collector is marking.
func (w *stubWriter) checkMarking() (marking, back asm.Label) {
	marking = w.NewLabel()
	w.MoveImm(Scratch, int64(uintptr(unsafe.Pointer(&writeBarrier))))
	w.LoadUnsigned(4, Scratch, asm.At(Scratch, 0))
	w.Store(4, field(MarkingOffset), Scratch)
	w.Test(Scratch, asm.R(Scratch))
	w.JumpIf(asm.NotEqual, marking)
	return marking, w.Here()
}

// shade calls the Go function of that name on two registers, and preserves those in keep.
func (w *stubWriter) shade(p, q asm.Reg, keep ...asm.Reg) {
	w.ArithImm(asm.Sub, 8, asm.R(asm.SP), 8*int32(len(keep)))
	for i, r := range keep {
		w.Store(8, asm.At(asm.SP, 8*int32(i)), r)
	}
	for _, move := range [...][2]asm.Reg{{asm.CX, q}, {asm.BX, p}} {
		if move[1] == none {
			w.MoveImm(move[0], 0)
		} else {
			w.Move(move[0], move[1])
		}
	}
	w.callWithContext(FuncValue(shade), w.callUnchecked)
	for i, r := range keep {
		w.Load(r, asm.At(asm.SP, 8*int32(i)))
	}
	w.ArithImm(asm.Add, 8, asm.R(asm.SP), 8*int32(len(keep)))
}

func (w *stubWriter) callWithContext(function unsafe.Pointer, stub asm.Label) {
	w.Move(asm.AX, ContextRegister)
	w.MoveImm(asm.DX, int64(uintptr(function)))
	w.Call(stub)
}

// jumpUnlessPointer relies on a pointer being positive as a signed number, with bit 62 clear.
func (w *stubWriter) jumpUnlessPointer(r asm.Reg, to asm.Label) {
	w.Test(r, asm.R(r))
	w.JumpIf(asm.LessOrEqual, to)
	w.BitTest(asm.R(r), 62)
	w.JumpIf(asm.Below, to)
}

// goCall writes the stub for Go functions whose results are pointers in p and q, and an error whose
// type word is in errorType.
func (w *stubWriter) goCall(p, q, errorType asm.Reg) asm.Label {
	start := w.begin()
	w.roundTrip()
	marking, back := w.checkMarking()
	if errorType != none {
		w.LoadUnsigned(4, Scratch, field(attentionOffset))
		w.Arith(asm.Or, Scratch, asm.R(errorType))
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
	w.MoveImm(Scratch, int64(uintptr(unsafe.Pointer(&currentCycle))))
	w.Load(Scratch, asm.At(Scratch, 0))
	w.Arith(asm.Cmp, Scratch, field(cycleOffset))
	w.JumpIf(asm.Equal, back)
	w.Bind(needed)
	w.shade(p, q, asm.AX, asm.BX, asm.CX, asm.X0)
	w.Jump(back)
	return start
}

// entry writes the stub that the gate calls, with the arguments of enter in R12, AX, R13 and DX.
func (w *stubWriter) entry() (start, returned asm.Label) {
	start = w.begin()
	w.Pop(field(gateOffset))
	w.switchFromGo()
	marking, back := w.checkMarking()
	loaded := w.NewLabel()
	for i, r := range ArgumentRegisters[1:] {
		w.ArithImm(asm.Cmp, 8, asm.R(asm.DX), int32(i))
		w.JumpIf(asm.Equal, loaded)
		w.Load(r, asm.At(asm.R13, 8*int32(i)))
	}
	w.Bind(loaded)
	w.CallIndirect(asm.R(asm.R12))
	returned = w.Here()
	w.switchToGo()
	w.MoveImm(asm.DX, 0)
	w.Push(field(gateOffset))
	w.Ret()
	w.Bind(marking)
	w.shade(asm.AX, asm.R13, asm.AX, asm.DX, asm.R12, asm.R13)
	w.Jump(back)
	return start, returned
}

func saved(r asm.Reg) asm.Operand { return asm.At(asm.SP, 8*int32(r)) }

// eachRegister visits the registers that can hold a function's values.
func eachRegister(visit func(asm.Reg)) {
	for r := asm.AX; r < FloatScratch; r++ {
		if r != asm.SP && r != Scratch && r != HostRegister && r != ContextRegister {
			visit(r)
		}
	}
}

func (w *stubWriter) saveRegisters() {
	w.ArithImm(asm.Sub, 8, asm.R(asm.SP), 8*savedWords)
	eachRegister(func(r asm.Reg) { w.Store(8, saved(r), r) })
}

func (w *stubWriter) restoreRegisters() {
	eachRegister(func(r asm.Reg) { w.Load(r, saved(r)) })
	w.ArithImm(asm.Add, 8, asm.R(asm.SP), 8*savedWords)
}

// exposePointers copies the saved registers named by the bits of mask to where the collector sees them.
func (w *stubWriter) exposePointers(mask asm.Reg) {
	next, done := w.Here(), w.NewLabel()
	w.LowestBit(asm.AX, asm.R(mask))
	w.JumpIf(asm.Equal, done)
	w.Load(asm.BX, asm.Indexed(asm.SP, asm.AX, 8, 0))
	w.Store(8, asm.Indexed(asm.SP, asm.AX, 8, PointerHalf), asm.BX)
	w.Lea(asm.AX, asm.At(mask, -1))
	w.Arith(asm.And, mask, asm.R(asm.AX))
	w.Jump(next)
	w.Bind(done)
}

// exit writes the stub that a function jumps to, with a Site in the scratch register, to be abandoned.
// It returns to that function's caller.
func (w *stubWriter) exit() (start, returned asm.Label) {
	start = w.begin()
	w.saveRegisters()
	w.Store(8, asm.At(asm.SP, PointerHalf+8*int32(siteRegister)), Scratch)
	w.Load(asm.CX, asm.At(Scratch, int32(unsafe.Offsetof(Site{}.PointerRegisters))))
	w.exposePointers(asm.CX)
	w.Move(asm.BX, Scratch)
	w.Move(asm.CX, asm.SP)
	w.callWithContext(FuncValue(exit), w.callGo[Pointer])
	returned = w.Here()
	w.Arith(asm.Add, asm.SP, asm.R(asm.BX))
	w.Ret()
	return start, returned
}

// service writes the stub that calls the Service in the float scratch register. The scratch register
// holds the mask of registers with pointers, and receives the result.
func (w *stubWriter) service() asm.Label {
	start := w.begin()
	w.saveRegisters()
	w.exposePointers(Scratch)
	w.Move(asm.AX, ContextRegister)
	w.Load(asm.BX, field(OperandOffset))
	w.Move(asm.DX, FloatScratch)
	w.Call(w.callGo[Pointer])
	w.Move(Scratch, asm.AX)
	w.restoreRegisters()
	w.Ret()
	return start
}

// barrier writes the stub that shades the word in the scratch register, which is being overwritten.
func (w *stubWriter) barrier() asm.Label {
	start, done := w.begin(), w.NewLabel()
	w.jumpUnlessPointer(Scratch, done)
	w.saveRegisters()
	w.Move(asm.BX, Scratch)
	w.callWithContext(FuncValue(shadeOverwritten), w.callUnchecked)
	w.restoreRegisters()
	w.Bind(done)
	w.Ret()
	return start
}
