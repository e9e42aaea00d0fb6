// Package amd64 is the asm.Assembler for amd64. It uses the baseline instruction set: SSE2 and nothing later.
package amd64

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/krait/krait/internal/asm"
)

// Reach is how far apart code and the addresses that it calls may be.
const Reach = 1 << 31

// The registers that Go's runtime gives a meaning. Generated code has other uses for them.
const (
	FramePointer = asm.General
	Goroutine    = asm.Host
	Zero         = asm.FloatScratch
)

// numbers gives each integer register's number in an instruction.
var numbers = [asm.F0]byte{
	0, 3, 1, 7, 6, 8, 9, 10, // AX, BX, CX, DI, SI, R8, R9, R10
	2, 5, 12, 13, // DX, BP, R12, R13
	asm.Scratch: 11, asm.Host: 14, asm.Context: 15, asm.SP: 4,
}

func number(r asm.Reg) byte {
	if r.IsFloat() {
		return min(byte(r-asm.F0), 15)
	}
	return numbers[r]
}

// Assembler implements asm.Assembler. Its zero value is empty and ready.
type Assembler struct{ asm.Buffer }

func (*Assembler) Registers() (ints, floats int) { return 12, 15 }

func (a *Assembler) Align(n int) {
	for gap := -a.Len() & (n - 1); gap > 0; gap = -a.Len() & (n - 1) {
		switch {
		case gap >= 8:
			a.bytes(0x0F, 0x1F, 0x84, 0, 0, 0, 0, 0)
		case gap >= 4:
			a.bytes(0x0F, 0x1F, 0x40, 0)
		case gap >= 2:
			a.bytes(0x66, 0x90)
		default:
			a.bytes(0x90)
		}
	}
}

func (a *Assembler) Finish(frameSize int) int {
	a.EmitPool()
	for _, at := range a.FrameSizes {
		binary.LittleEndian.PutUint32(a.Code[at:], uint32(frameSize))
	}
	return frameSize
}

func (a *Assembler) Link(address uintptr) []byte {
	for _, r := range a.References {
		distance := a.Distance(r, address)
		if !fitsInt32(distance) {
			panic("amd64: target out of reach")
		}
		binary.LittleEndian.PutUint32(a.Code[r.At:], uint32(distance))
	}
	return a.Code
}

func fitsInt32(n int64) bool { return math.MinInt32 <= n && n <= math.MaxInt32 }

func fitsInt8(n int64) bool { return math.MinInt8 <= n && n <= math.MaxInt8 }

// isImmediate reports whether o is a constant that an instruction can hold. Others go in the pool.
func isImmediate(o asm.Operand) bool { return o.Kind == asm.Constant && fitsInt32(o.Value) }

func (a *Assembler) bytes(b ...byte) { a.Code = append(a.Code, b...) }

func (a *Assembler) int32(n int64) { a.Code = binary.LittleEndian.AppendUint32(a.Code, uint32(n)) }

// refer emits a distance that is followed by trailing more bytes of the same instruction.
func (a *Assembler) refer(l asm.Label, address uintptr, trailing int) {
	at := int32(a.Len())
	a.References = append(a.References, asm.Reference{At: at, From: at + 4 + int32(trailing), Label: l, Address: address})
	a.int32(0)
}

// opcode emits an instruction up to its ModRM byte, for operands of the given width.
// An opcode above 0xFF begins with the escape 0x0F, and its third byte is a mandatory prefix.
func (a *Assembler) opcode(width uint8, opcode uint32, reg, index, base byte) {
	if prefix := byte(opcode >> 16); prefix != 0 {
		a.bytes(prefix)
	}
	rex := reg&8>>1 | index&8>>2 | base&8>>3
	if width == 8 {
		rex |= 8
	}
	// Without a REX prefix, byte registers 4 to 7 would be AH to BH.
	if rex != 0 || width == 1 {
		a.bytes(0x40 | rex)
	}
	if opcode > 0xFF {
		a.bytes(0x0F)
	}
	a.bytes(byte(opcode))
}

func (a *Assembler) relative(width uint8, opcode uint32, reg byte, l asm.Label, immediateSize int) {
	a.opcode(width, opcode, reg, 0, 0)
	a.bytes(reg&7<<3 | 5)
	a.refer(l, 0, immediateSize)
}

// encode emits an instruction up to its immediate, which will be immediateSize bytes long. reg is the
// number of a register, or more of the opcode. A constant for rm is read from the pool.
func (a *Assembler) encode(width uint8, opcode uint32, reg byte, rm asm.Operand, immediateSize int) {
	if rm.Kind == asm.Constant {
		a.relative(width, opcode, reg, a.Pooled(rm.Value), immediateSize)
		return
	}
	base, index := number(rm.Base), number(rm.Index)
	a.opcode(width, opcode, reg, index, base)
	field, base := reg&7<<3, base&7
	if rm.Kind == asm.Register {
		a.bytes(0xC0 | field | base)
		return
	}
	mode := byte(0x80)
	if rm.Value == 0 && base != 5 {
		mode = 0
	} else if fitsInt8(rm.Value) {
		mode = 0x40
	}
	switch {
	case rm.Kind == asm.IndexedMemory:
		a.bytes(mode|field|4, byte(bits.TrailingZeros8(rm.Width))<<6|index&7<<3|base)
	case base == 4:
		a.bytes(mode|field|4, 0x24)
	default:
		a.bytes(mode | field | base)
	}
	switch mode {
	case 0x40:
		a.bytes(byte(rm.Value))
	case 0x80:
		a.int32(rm.Value)
	}
}

// op emits an instruction on a register and one more operand, without an immediate.
func (a *Assembler) op(width uint8, opcode uint32, reg asm.Reg, rm asm.Operand) {
	a.encode(width, opcode, number(reg), rm, 0)
}
