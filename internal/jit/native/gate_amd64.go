//go:build linux && gc && !go1.27 && !race && !msan && !asan

package native

import (
	"unsafe"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/asm/amd64"
)

const (
	reach      = amd64.Reach
	goBPOffset = int32(unsafe.Offsetof(Context{}.goBP))
)

// NewAssembler starts some code for this processor.
func NewAssembler() asm.Assembler { return new(amd64.Assembler) }

// saveGo saves the registers that Go expects to find unchanged.
func (w *stubWriter) saveGo() {
	w.Store(field(goSPOffset), asm.R(asm.SP))
	w.Store(field(goBPOffset), asm.R(amd64.FramePointer))
	w.Store(field(GOffset), asm.R(amd64.Goroutine))
}

func (w *stubWriter) restoreGo() {
	w.Load(asm.SP, field(goSPOffset))
	w.Load(amd64.FramePointer, field(goBPOffset))
	w.Load(amd64.Goroutine, field(GOffset))
	w.Load(amd64.Zero, asm.Imm(0))
}

// arrive pops the address of the gate, which has called the entry stub.
func (w *stubWriter) arrive() {
	w.Store(field(gateOffset), asm.At(asm.SP, 0))
	w.moveStack(1)
}

// depart returns from that call.
func (w *stubWriter) depart() {
	w.moveStack(-1)
	w.Store(asm.At(asm.SP, 0), field(gateOffset))
	w.Ret()
}
