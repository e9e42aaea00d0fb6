// Package asm encodes amd64 instructions.
//
// It covers the baseline instruction set (SSE2 and nothing later), and only the forms that the JIT
// emits. Operands are in Intel's order, destination first, and are 64 bits wide unless a method's
// name or Width argument says otherwise. Code is position-independent until Link is told its address.
package asm

import (
	"encoding/binary"
	"math"
)

// Reg is a general register (0 to 15) or an SSE register (16 to 31).
type Reg uint8

// The general registers, in encoding order, and the ends of the SSE registers.
const (
	AX Reg = iota
	CX
	DX
	BX
	SP
	BP
	SI
	DI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	X0
	X15 = X0 + 15
)

// IsFloat reports whether r is an SSE register.
func (r Reg) IsFloat() bool { return r >= X0 }

// Width is the size of an operand in bytes: 1, 4 or 8.
type Width uint8

type operandKind uint8

const (
	direct operandKind = iota
	based
	indexed
	relative
)

// Operand is a register or a place in memory.
type Operand struct {
	kind        operandKind
	base, index Reg
	scaleLog    uint8
	offset      int32 // the Label of a relative operand
}

// R is the register itself.
func R(r Reg) Operand { return Operand{base: r} }

// At is the memory at base+offset.
func At(base Reg, offset int32) Operand { return Operand{kind: based, base: base, offset: offset} }

// Indexed is the memory at base+index*scale+offset. The index cannot be SP.
func Indexed(base, index Reg, scale Width, offset int32) Operand {
	scaleLog := [...]uint8{2: 1, 4: 2, 8: 3}[scale]
	return Operand{kind: indexed, base: base, index: index, scaleLog: scaleLog, offset: offset}
}

// AtLabel is the memory at a label in the same code.
func AtLabel(l Label) Operand { return Operand{kind: relative, offset: int32(l)} }

// Register returns the register that o is, if it is one.
func (o Operand) Register() (Reg, bool) { return o.base, o.kind == direct }

// Label names a position in the code, possibly before it is known.
type Label int32

// A reference is a 32-bit distance to be filled in, measured from the end of its instruction.
type reference struct {
	at, end int32
	label   Label
	address uintptr // of a target outside this code, in place of label
}

// Assembler accumulates code. Its zero value is empty and ready.
type Assembler struct {
	code       []byte
	labels     []int32
	references []reference
}

// Len is the size of the code so far.
func (a *Assembler) Len() int { return len(a.code) }

// NewLabel makes a label that must be bound before Link.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, -1)
	return Label(len(a.labels) - 1)
}

// Bind puts the label at the current position.
func (a *Assembler) Bind(l Label) { a.labels[l] = int32(len(a.code)) }

// Here makes a label at the current position.
func (a *Assembler) Here() Label {
	l := a.NewLabel()
	a.Bind(l)
	return l
}

// Offset is the position of a bound label.
func (a *Assembler) Offset(l Label) int { return int(a.labels[l]) }

// Link returns the code as it must be to run at the given address, which has to lie within 2 GB
// of every outside target.
func (a *Assembler) Link(address uintptr) []byte {
	for _, r := range a.references {
		target := int64(r.address - address)
		if r.address == 0 {
			if target = int64(a.labels[r.label]); target < 0 {
				panic("asm: unbound label")
			}
		}
		distance := target - int64(r.end)
		if !FitsInt32(distance) {
			panic("asm: target out of reach")
		}
		a.Patch32(int(r.at), int32(distance))
	}
	return a.code
}

// Patch32 overwrites four bytes of the code.
func (a *Assembler) Patch32(at int, n int32) { binary.LittleEndian.PutUint32(a.code[at:], uint32(n)) }

// Word emits eight bytes of data.
func (a *Assembler) Word(n uint64) { a.code = binary.LittleEndian.AppendUint64(a.code, n) }

// Align pads with instructions that do nothing, up to a multiple of n.
func (a *Assembler) Align(n int) {
	for gap := -len(a.code) & (n - 1); gap > 0; gap = -len(a.code) & (n - 1) {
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

// FitsInt32 reports whether n can be an immediate operand.
func FitsInt32(n int64) bool { return math.MinInt32 <= n && n <= math.MaxInt32 }

func fitsInt8(n int32) bool { return math.MinInt8 <= n && n <= math.MaxInt8 }

func (a *Assembler) bytes(b ...byte) { a.code = append(a.code, b...) }

func (a *Assembler) int32(n int32) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

// refer emits a distance that is followed by trailing more bytes of the same instruction.
func (a *Assembler) refer(l Label, address uintptr, trailing int) {
	at := int32(len(a.code))
	a.references = append(a.references, reference{at, at + 4 + int32(trailing), l, address})
	a.int32(0)
}

// encode emits an instruction up to its immediate, which will be immediateSize bytes long.
// An opcode above 0xFF begins with the escape 0x0F, and its third byte is a mandatory prefix.
func (a *Assembler) encode(w Width, opcode uint32, reg Reg, rm Operand, immediateSize int) {
	if prefix := byte(opcode >> 16); prefix != 0 {
		a.bytes(prefix)
	}
	rex := byte(reg&8>>1 | rm.index&8>>2 | rm.base&8>>3)
	if w == 8 {
		rex |= 8
	}
	// Without a REX prefix, byte registers 4 to 7 would be AH to BH.
	if rex != 0 || w == 1 {
		a.bytes(0x40 | rex)
	}
	if opcode > 0xFF {
		a.bytes(0x0F)
	}
	a.bytes(byte(opcode))

	field, base := byte(reg&7)<<3, byte(rm.base&7)
	switch rm.kind {
	case direct:
		a.bytes(0xC0 | field | base)
		return
	case relative:
		a.bytes(field | 5)
		a.refer(Label(rm.offset), 0, immediateSize)
		return
	}
	mode := byte(0x80)
	if rm.offset == 0 && base != 5 {
		mode = 0
	} else if fitsInt8(rm.offset) {
		mode = 0x40
	}
	switch {
	case rm.kind == indexed:
		a.bytes(mode|field|4, rm.scaleLog<<6|byte(rm.index&7)<<3|base)
	case base == 4:
		a.bytes(mode|field|4, 0x24)
	default:
		a.bytes(mode | field | base)
	}
	switch mode {
	case 0x40:
		a.bytes(byte(rm.offset))
	case 0x80:
		a.int32(rm.offset)
	}
}
