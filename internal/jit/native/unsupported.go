//go:build !(linux && (amd64 || arm64) && gc && !go1.27 && !race && !msan && !asan)

package native

import (
	"errors"
	"unsafe"

	"github.com/krait/krait/internal/asm"
)

// NewAssembler must not be called where Available fails.
func NewAssembler() asm.Assembler { panic("native: machine code is not available") }

func prepare() error { return errors.ErrUnsupported }

func enter(*Context, uintptr, unsafe.Pointer, *unsafe.Pointer, int) unsafe.Pointer {
	panic("native: machine code is not available")
}
