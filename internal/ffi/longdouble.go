//go:build linux && (amd64 || arm64)

package ffi

import (
	"encoding/binary"
	"math"
	"math/big"
)

// A long double is 16 bytes: on amd64 the x87's 80 bits and padding, and on arm64 IEEE's binary128. Both have
// a sign and a 15-bit exponent. Only the x87 stores the leading one of the significand.
const (
	LongDoubleSize = 16

	signBit      = 1 << 15
	maxExponent  = signBit - 1
	exponentBias = maxExponent / 2
	leadingOne   = 1 << 63
)

// StoreLongDouble writes x, which is exact.
func StoreLongDouble(memory []byte, x float64) {
	var top uint16
	var significand uint64
	switch fraction, exponent := math.Frexp(math.Abs(x)); {
	case math.IsNaN(x) || math.IsInf(x, 0):
		top, significand = maxExponent, leadingOne|math.Float64bits(x)<<11
	case x != 0:
		top, significand = uint16(exponent-1+exponentBias), uint64(math.Ldexp(fraction, 64))
	}
	if math.Signbit(x) {
		top |= signBit
	}
	if clear(memory[:LongDoubleSize]); isAMD64 {
		binary.LittleEndian.PutUint64(memory, significand)
		binary.LittleEndian.PutUint16(memory[8:], top)
	} else {
		binary.LittleEndian.PutUint64(memory[6:], significand<<1)
		binary.LittleEndian.PutUint16(memory[14:], top)
	}
}

// LoadLongDouble rounds to the nearest float64.
func LoadLongDouble(memory []byte) (x float64) {
	significand, top := binary.LittleEndian.Uint64(memory), binary.LittleEndian.Uint16(memory[8:])
	if !isAMD64 {
		// The bits that do not fit matter only in breaking a tie.
		dropped := min(significand<<15, 1)
		significand, top = leadingOne|binary.LittleEndian.Uint64(memory[6:])>>1|dropped, binary.LittleEndian.Uint16(memory[14:])
	}
	switch exponent := int(top &^ signBit); {
	case exponent == maxExponent && significand<<1 != 0:
		x = math.NaN()
	case exponent == maxExponent:
		x = math.Inf(1)
	default:
		exact := new(big.Float).SetUint64(significand)
		x, _ = exact.SetMantExp(exact, exponent-exponentBias-63).Float64()
	}
	if top&signBit != 0 {
		return -x
	}
	return x
}
