//go:build linux && gc && !go1.27 && !race && !msan && !asan

package native

import (
	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/asm/arm64"
)

const reach = arm64.Reach

// NewAssembler starts some code for this processor.
func NewAssembler() asm.Assembler { return new(arm64.Assembler) }

// Generated code never touches Go's stack pointer, frame pointer or goroutine register, and the gate
// records its own address, so these have nothing to do.
func (w *stubWriter) saveGo()    {}
func (w *stubWriter) restoreGo() {}
func (w *stubWriter) arrive()    {}

func (w *stubWriter) depart() { w.JumpIndirect(field(gateOffset)) }
