package native

import "github.com/krait/krait/internal/asm"

// The registers that generated amd64 code sets aside. A call of any kind destroys all others, but for
// SP. The service and barrier stubs destroy only the scratch registers.
const (
	ContextRegister = asm.R15
	HostRegister    = asm.R14
	Scratch         = asm.R11
	FloatScratch    = asm.X15
)

// ArgumentRegisters carry integer and pointer arguments, to Go and between generated functions alike.
// Float arguments to Go start at X0.
var ArgumentRegisters = [MaxArgs]asm.Reg{asm.AX, asm.BX, asm.CX, asm.DI, asm.SI, asm.R8, asm.R9, asm.R10}

// StackGuardOffset is where a goroutine keeps the word that the runtime makes negative to preempt it.
const StackGuardOffset = 16
