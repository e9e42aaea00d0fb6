package asm

// Reg is a register of the imaginary processor.
type Reg uint8

// The registers. Those from Arg0 and from F0 are Go's for arguments and results, in its order.
const (
	Arg0 Reg = iota
	Arg1
	Arg2

	ArgCount = 8

	Closure Reg = ArgCount // where Go passes a func value
	General Reg = 9        // the first of the rest, of which there are at least three

	// These are set aside.
	Scratch Reg = 20
	Host    Reg = 21
	Context Reg = 22
	SP      Reg = 23

	F0           Reg = 24
	FloatScratch Reg = 47

	RegisterCount = 48
)

// The registers that some instructions are tied to, because they are on amd64.
const (
	Low        = Arg0
	High       = Closure
	ShiftCount = Arg2
)

// IsFloat reports whether r is a floating-point register.
func (r Reg) IsFloat() bool { return r >= F0 }

// Kind says what an Operand is.
type Kind uint8

// The kinds of Operand.
const (
	Register Kind = iota
	Constant
	Memory
	IndexedMemory
)

// Operand is a register, a constant or a place in memory.
type Operand struct {
	Kind        Kind
	Base, Index Reg
	Width       uint8 // of memory: 1, 4 or 8 bytes. Narrow loads are unsigned.

	// Ordered memory is loaded by an acquire and stored by a release, as all memory is on amd64.
	Ordered bool

	Value int64 // the constant, or the offset
}

// R is the register itself.
func R(r Reg) Operand { return Operand{Base: r, Width: 8} }

// Imm is a constant. For a float it gives the bits.
func Imm(n int64) Operand { return Operand{Kind: Constant, Width: 8, Value: n} }

// At is the word at base+offset.
func At(base Reg, offset int32) Operand {
	return Operand{Kind: Memory, Base: base, Width: 8, Value: int64(offset)}
}

// Indexed is the word at base+offset, plus index times the operand's width. The index cannot be SP.
func Indexed(base, index Reg, offset int32) Operand {
	return Operand{Kind: IndexedMemory, Base: base, Index: index, Width: 8, Value: int64(offset)}
}

// Sized is the same place in memory with another width.
func (o Operand) Sized(width uint8) Operand {
	o.Width = width
	return o
}

// IsMemory reports whether o is a place in memory.
func (o Operand) IsMemory() bool { return o.Kind >= Memory }

// Uses reports whether o is the register, or an address made from it.
func (o Operand) Uses(r Reg) bool {
	return o.Kind != Constant && o.Base == r || o.Kind == IndexedMemory && o.Index == r
}
