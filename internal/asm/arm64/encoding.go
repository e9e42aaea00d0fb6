// Package arm64 is the asm.Assembler for arm64. It uses the baseline instruction set, ARMv8.0.
//
// The stack pointer of generated code is an ordinary register, so its frames need no padding and the
// real one stays on Go's stack. Operands that an instruction cannot hold pass through temporary
// registers, which are known only here.
package arm64

import (
	"encoding/binary"
	"math/bits"

	"github.com/krait/krait/internal/asm"
)

// Reach is how far apart code and the addresses that it calls may be.
const Reach = 1 << 27

// A register is the number of one in an instruction, and has the bit vector if it is for floats.
type register uint32

const (
	firstTemporary   register = 16
	secondTemporary  register = 17
	addressTemporary register = 27
	linkRegister     register = 30
	zeroRegister     register = 31

	vector               register = 32
	firstFloatTemporary           = vector | 30
	secondFloatTemporary          = vector | 31
)

// numbers leaves out the temporaries, the system's R18, and Go's R28 and R29.
var numbers = [asm.F0]register{
	0, 1, 2, 3, 4, 5, 6, 7,
	26, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21,
	asm.Scratch: 22, asm.Host: 23, asm.Context: 24, asm.SP: 25,
}

func number(r asm.Reg) register {
	if r.IsFloat() {
		return vector | register(r-asm.F0)
	}
	return numbers[r]
}

func (r register) isFloat() bool { return r&vector != 0 }

// Assembler implements asm.Assembler. Its zero value is empty and ready.
type Assembler struct{ asm.Buffer }

func (*Assembler) Registers() (ints, floats int) {
	return int(asm.Scratch), int(asm.FloatScratch - asm.F0)
}

func (a *Assembler) word(instruction uint32) {
	a.Code = binary.LittleEndian.AppendUint32(a.Code, instruction)
}

// emit fills in the three fields for registers that most instructions have.
func (a *Assembler) emit(opcode uint32, d, n, m register) {
	a.word(opcode | uint32(m&31<<16|n&31<<5|d&31))
}

func (a *Assembler) patch(at int, field uint32) {
	binary.LittleEndian.PutUint32(a.Code[at:], binary.LittleEndian.Uint32(a.Code[at:])|field)
}

func (a *Assembler) refer(opcode uint32, l asm.Label, address uintptr) {
	at := int32(a.Len())
	a.References = append(a.References, asm.Reference{At: at, From: at, Label: l, Address: address})
	a.word(opcode)
}

func (a *Assembler) Align(n int) {
	for a.Len()&(n-1) != 0 {
		a.word(0xD503201F) // nop
	}
}

func (a *Assembler) Finish(frameSize int) int {
	a.EmitPool()
	if frameSize > 0xFFF {
		frameSize = (frameSize + 0xFFF) &^ 0xFFF // so that one instruction can hold it
	}
	field, _ := arithmeticImmediate(int64(frameSize))
	for _, at := range a.FrameSizes {
		a.patch(at, field)
	}
	return frameSize
}

func (a *Assembler) Link(address uintptr) []byte {
	for _, r := range a.References {
		size, shift := 19, 5
		if binary.LittleEndian.Uint32(a.Code[r.At:])&0x7C000000 == branch {
			size, shift = 26, 0
		}
		words := a.Distance(r, address) / 4
		if words < -1<<(size-1) || words >= 1<<(size-1) {
			panic("arm64: target out of reach")
		}
		a.patch(int(r.At), uint32(words)&(1<<size-1)<<shift)
	}
	return a.Code
}

// arithmeticImmediate encodes a constant for add or sub: twelve bits, perhaps shifted by twelve.
func arithmeticImmediate(n int64) (field uint32, ok bool) {
	if n&^0xFFF == 0 {
		return uint32(n) << 10, true
	}
	return 1<<22 | uint32(n>>12&0xFFF)<<10, n&^0xFFF000 == 0
}

// logicalImmediate encodes a constant for and, orr or eor, which is a rotated run of ones that may
// repeat in each half, quarter and so on of the word.
func logicalImmediate(n uint64) (field uint32, ok bool) {
	size := 64
	for size > 2 && bits.RotateLeft64(n, size/2) == n {
		size /= 2
	}
	starts := n &^ bits.RotateLeft64(n, 1)
	if bits.OnesCount64(starts) != 64/size {
		return 0, false
	}
	rotation := -bits.TrailingZeros64(starts) & (size - 1)
	ones := bits.OnesCount64(n) / (64 / size)
	return uint32(size>>6<<22 | rotation<<16 | (-2*size&63|(ones-1))<<10), true
}

// loadConstant builds n from its 16-bit parts, leaving out those that are all zeros or else all ones.
func (a *Assembler) loadConstant(d register, n int64) {
	const movn, movz, movk = 0x92800000, 0xD2800000, 0xF2800000
	count := func(n int64) (parts int) {
		for shift := 0; shift < 64; shift += 16 {
			parts += min(int(uint16(n>>shift)), 1)
		}
		return parts
	}
	opcode, blank := uint32(movz), uint16(0)
	if count(^n) < count(n) {
		opcode, blank = movn, 0xFFFF
	}
	if field, ok := logicalImmediate(uint64(n)); ok && min(count(n), count(^n)) > 1 {
		a.emit(logicalImmediates[asm.Or]|field, d, zeroRegister, 0)
		return
	}
	for i := range uint32(4) {
		part := uint16(n >> (16 * i))
		if part == blank && (i > 0 || n != 0 && n != -1) {
			continue
		}
		if opcode == movn {
			part = ^part
		}
		a.emit(opcode|i<<21|uint32(part)<<5, d, 0, 0)
		opcode = movk
	}
}

// addImmediate computes d = n + amount if one instruction can. flags is setFlags or 0.
func (a *Assembler) addImmediate(flags uint32, d, n register, amount int64) bool {
	opcode := uint32(addImmediate)
	if amount < 0 {
		opcode, amount = subImmediate, -amount
	}
	field, ok := arithmeticImmediate(amount)
	if ok {
		a.emit(opcode|flags|field, d, n, 0)
	}
	return ok
}

// displace returns a register that holds base+offset.
func (a *Assembler) displace(base register, offset int64) register {
	if offset == 0 {
		return base
	}
	if !a.addImmediate(0, addressTemporary, base, offset) {
		a.loadConstant(secondTemporary, offset)
		a.emit(onRegisters[asm.Add], addressTemporary, base, secondTemporary)
	}
	return addressTemporary
}

// The directions of access.
const (
	storing = 0
	loading = 1 << 22
)

// access loads or stores r. It may destroy the second temporary, but not the first.
func (a *Assembler) access(direction uint32, r register, m asm.Operand) {
	const scaledOffset, byteOffset, scaledIndex, ordered = 0x39000000, 0x38000000, 0x38207800, 0x089FFC00
	scale := uint32(bits.TrailingZeros8(m.Width))
	opcode := scale<<30 | direction
	if r.isFloat() {
		opcode |= 1 << 26
	}
	base, offset := number(m.Base), m.Value
	isOrdered := m.Ordered && !r.isFloat() // a float refers to nothing that could be stale
	if m.Kind == asm.IndexedMemory {
		if offset == 0 && !isOrdered {
			a.emit(opcode|scaledIndex, r, base, number(m.Index))
			return
		}
		a.emit(onRegisters[asm.Add]|scale<<10, addressTemporary, base, number(m.Index))
		base = addressTemporary
	}
	isAligned := offset&int64(m.Width-1) == 0
	switch {
	case isOrdered:
		a.emit(opcode|ordered, r, a.displace(base, offset), 0)
	case isAligned && 0 <= offset && offset>>scale <= 0xFFF:
		a.emit(opcode|scaledOffset|uint32(offset>>scale)<<10, r, base, 0)
	case -256 <= offset && offset < 256:
		a.emit(opcode|byteOffset|uint32(offset&0x1FF)<<12, r, base, 0)
	case isAligned:
		a.emit(opcode|scaledOffset|uint32(offset&0xFFF>>scale)<<10, r, a.displace(base, offset&^0xFFF), 0)
	default:
		a.emit(opcode|scaledOffset, r, a.displace(base, offset), 0)
	}
}

func (a *Assembler) move(d, n register) {
	switch {
	case d == n:
	case d.isFloat() && n.isFloat():
		a.emit(0x1E604000, d, n, 0) // fmov
	case d.isFloat():
		a.emit(0x9E670000, d, n, 0)
	case n.isFloat():
		a.emit(0x9E660000, d, n, 0)
	default:
		a.emit(onRegisters[asm.Or], d, zeroRegister, n)
	}
}

func (a *Assembler) load(d register, src asm.Operand) {
	switch {
	case src.Kind == asm.Register:
		a.move(d, number(src.Base))
	case src.IsMemory():
		a.access(loading, d, src)
	case !d.isFloat():
		a.loadConstant(d, src.Value)
	case src.Value == 0:
		a.move(d, zeroRegister)
	default:
		a.refer(0x5C000000|uint32(d&31), a.Pooled(src.Value), 0) // ldr
	}
}

// inRegister returns the register that o is, or loads o into spare.
func (a *Assembler) inRegister(o asm.Operand, spare register) register {
	if o.Kind == asm.Register {
		return number(o.Base)
	}
	a.load(spare, o)
	return spare
}
