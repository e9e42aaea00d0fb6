// Package layout describes how C-like values lie in memory.
//
// An Element is one scalar: its kind, size, alignment and byte order. A Record is
// a sequence of them at offsets, and a Grid places equal items in any number of
// dimensions. One description serves a whole block of plain bytes, so array,
// memoryview and struct agree by construction. Native layouts are those of the
// 64-bit little-endian targets that Krait supports.
package layout

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A Kind says what an element's bytes mean.
type Kind uint8

// The kinds, with the format codes that have them.
const (
	Signed       Kind = iota + 1 // b h i l q n
	Unsigned                     // B H I L Q N
	Pointer                      // P
	Float                        // e f d
	Complex                      // F D
	Bool                         // ?
	Char                         // c
	CodePoint                    // w, in arrays only
	Padding                      // x
	String                       // s
	PascalString                 // p
)

// An Element describes one scalar.
type Element struct {
	Size      int
	Code      byte
	Kind      Kind
	BigEndian bool
}

// Native returns the element that a format code has in the platform's C.
func Native(code byte) (e Element, ok bool) {
	switch code {
	case 'l', 'n':
		return Element{Code: code, Kind: Signed, Size: 8}, true
	case 'L', 'N':
		return Element{Code: code, Kind: Unsigned, Size: 8}, true
	case 'P':
		return Element{Code: code, Kind: Pointer, Size: 8}, true
	}
	return Standard(code, false)
}

// Standard returns the element that a format code has after a byte-order mark.
func Standard(code byte, bigEndian bool) (e Element, ok bool) {
	e = Element{Code: code, BigEndian: bigEndian, Size: 1}
	switch code {
	case 'b', 'h', 'i', 'l', 'q':
		e.Kind = Signed
	case 'B', 'H', 'I', 'L', 'Q':
		e.Kind = Unsigned
	case 'e', 'f', 'd':
		e.Kind = Float
	case 'F', 'D':
		e.Kind = Complex
	case '?':
		e.Kind = Bool
	case 'c':
		e.Kind = Char
	case 'x':
		e.Kind = Padding
	case 's':
		e.Kind = String
	case 'p':
		e.Kind = PascalString
	}
	switch code {
	case 'h', 'H', 'e':
		e.Size = 2
	case 'i', 'I', 'l', 'L', 'f':
		e.Size = 4
	case 'q', 'Q', 'd', 'F':
		e.Size = 8
	case 'D':
		e.Size = 16
	}
	return e, e.Kind != 0
}

// Alignment returns the number of which a native element's offset is a multiple.
func (e Element) Alignment() int {
	if e.Kind == Complex {
		return e.Size / 2
	}
	return e.Size
}

// Range returns the least and greatest values of an integer element. A pointer takes either sign.
func (e Element) Range() (least int64, greatest uint64) {
	all := uint64(math.MaxUint64) >> (64 - 8*e.Size)
	switch e.Kind {
	case Signed:
		return ^int64(all >> 1), all >> 1
	case Pointer:
		return math.MinInt64, all
	}
	return 0, all
}

// LoadUint returns the bits of the element at the start of memory.
func (e Element) LoadUint(memory []byte) uint64 {
	var n uint64
	switch e.Size {
	case 1:
		return uint64(memory[0])
	case 2:
		n = uint64(binary.LittleEndian.Uint16(memory))
	case 4:
		n = uint64(binary.LittleEndian.Uint32(memory))
	default:
		n = binary.LittleEndian.Uint64(memory)
	}
	if e.BigEndian {
		return bits.ReverseBytes64(n) >> (64 - 8*e.Size)
	}
	return n
}

// LoadInt is LoadUint in two's complement.
func (e Element) LoadInt(memory []byte) int64 {
	unused := uint(64-8*e.Size) & 63
	return int64(e.LoadUint(memory)<<unused) >> unused
}

// StoreUint writes the low bits of n at the start of memory.
func (e Element) StoreUint(memory []byte, n uint64) {
	if e.BigEndian {
		n = bits.ReverseBytes64(n) >> (64 - 8*e.Size)
	}
	switch e.Size {
	case 1:
		memory[0] = byte(n)
	case 2:
		binary.LittleEndian.PutUint16(memory, uint16(n))
	case 4:
		binary.LittleEndian.PutUint32(memory, uint32(n))
	default:
		binary.LittleEndian.PutUint64(memory, n)
	}
}

// LoadFloat returns the float at the start of memory.
func (e Element) LoadFloat(memory []byte) float64 {
	switch n := e.LoadUint(memory); e.Size {
	case 2:
		return half.widen(n)
	case 4:
		if x := math.Float32frombits(uint32(n)); x == x {
			return float64(x)
		}
		return single.widen(n)
	default:
		return math.Float64frombits(n)
	}
}

// StoreFloat writes x, rounded, at the start of memory. It returns false if a finite x became infinite.
func (e Element) StoreFloat(memory []byte, x float64) (fits bool) {
	n, fits := math.Float64bits(x), true
	switch {
	case e.Size == 2:
		n, fits = half.narrow(x)
	case e.Size == 4 && math.Abs(x) <= math.MaxFloat32:
		n = uint64(math.Float32bits(float32(x)))
	case e.Size == 4:
		n, fits = single.narrow(x)
	}
	e.StoreUint(memory, n)
	return fits
}

// part returns the element of each half of a complex one.
func (e Element) part() Element {
	return Element{Kind: Float, Size: e.Size / 2, BigEndian: e.BigEndian}
}

// LoadComplex returns the complex number at the start of memory.
func (e Element) LoadComplex(memory []byte) complex128 {
	return complex(e.part().LoadFloat(memory), e.part().LoadFloat(memory[e.Size/2:]))
}

// StoreComplex is StoreFloat for a complex number.
func (e Element) StoreComplex(memory []byte, z complex128) (fits bool) {
	fits = e.part().StoreFloat(memory, real(z))
	return e.part().StoreFloat(memory[e.Size/2:], imag(z)) && fits
}

// A narrowFloat is an IEEE 754 format smaller than float64. Converting by hand keeps a signalling NaN as it is.
type narrowFloat struct{ exponentBits, fractionBits int }

var (
	half   = narrowFloat{5, 10}
	single = narrowFloat{8, 23}
)

func (f narrowFloat) bias() int        { return 1<<(f.exponentBits-1) - 1 }
func (f narrowFloat) infinity() uint64 { return (1<<f.exponentBits - 1) << f.fractionBits }

func (f narrowFloat) widen(n uint64) float64 {
	sign := n >> (f.exponentBits + f.fractionBits) << 63
	fraction, exponent := n&(1<<f.fractionBits-1), int(n&f.infinity()>>f.fractionBits)
	if n&f.infinity() == f.infinity() {
		return math.Float64frombits(sign | 0x7ff<<52 | fraction<<(52-f.fractionBits))
	}
	if exponent > 0 {
		fraction |= 1 << f.fractionBits
	}
	x := math.Ldexp(float64(fraction), max(exponent, 1)-f.bias()-f.fractionBits)
	return math.Float64frombits(sign | math.Float64bits(x))
}

func (f narrowFloat) narrow(x float64) (n uint64, fits bool) {
	wide := math.Float64bits(x)
	sign := wide >> 63 << (f.exponentBits + f.fractionBits)
	switch {
	case math.IsInf(x, 0):
		return sign | f.infinity(), true
	case x != x:
		payload := wide & (1<<52 - 1) >> (52 - f.fractionBits)
		if payload == 0 {
			payload = 1 << (f.fractionBits - 1)
		}
		return sign | f.infinity() | payload, true
	}
	// Adding the rounded significand lets it carry into the exponent.
	exponent := max(int(wide>>52&0x7ff)-1023+f.bias(), 1)
	significand := math.RoundToEven(math.Ldexp(math.Abs(x), f.bias()+f.fractionBits-exponent))
	n = uint64(exponent-1)<<f.fractionBits + uint64(significand)
	return sign | min(n, f.infinity()), n < f.infinity()
}
