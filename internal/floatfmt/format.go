// Package floatfmt converts floats to and from text as Python does.
//
// Every conversion is correctly rounded, ties to even. The Append functions
// allocate nothing when their destination has room.
package floatfmt

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/krait/krait/internal/text"
)

// Flags adjust what Append writes.
type Flags uint8

const (
	// Alternate keeps the decimal point, and for 'g' the trailing zeros.
	Alternate Flags = 1 << iota
	// PointZero writes ".0" after a whole number that has no exponent.
	PointZero
	// NoNegativeZero drops the sign of a number that rounds to zero.
	NoNegativeZero
)

// AppendRepr appends repr(x).
func AppendRepr(dst []byte, x float64) []byte { return Append(dst, x, 'r', 0, PointZero) }

// Repr returns repr(x).
func Repr(x float64) string {
	var buffer [32]byte
	return string(AppendRepr(buffer[:0], x))
}

// Append appends x in the style of a verb: one of C's e, f and g in either case, or r for the
// shortest text that reads back as x, which ignores the precision. At most precision+330 bytes are added.
func Append(dst []byte, x float64, verb byte, precision int, flags Flags) []byte {
	start := len(dst)
	if math.Signbit(x) && x == x {
		dst = append(dst, '-')
	}
	body := len(dst)
	switch x = math.Abs(x); {
	case x != x:
		dst = append(dst, "nan"...)
	case x > math.MaxFloat64:
		dst = append(dst, "inf"...)
	default:
		dst = appendFinite(dst, x, verb|0x20, precision, flags)
		if flags&NoNegativeZero != 0 && !bytes.ContainsAny(mantissaOf(dst[body:]), "123456789") {
			dst = append(dst[:start], dst[body:]...)
		}
	}
	if verb < 'a' {
		for i := start; i < len(dst); i++ {
			if dst[i] >= 'a' {
				dst[i] -= 'a' - 'A'
			}
		}
	}
	return dst
}

func mantissaOf(number []byte) []byte {
	if end := bytes.IndexByte(number, 'e'); end >= 0 {
		return number[:end]
	}
	return number
}

func appendFinite(dst []byte, x float64, verb byte, precision int, flags Flags) []byte {
	start := len(dst)
	switch verb {
	case 'f':
		dst = appendFixed(dst, x, precision)
	case 'e':
		dst = strconv.AppendFloat(dst, x, 'e', precision, 64)
	case 'g':
		dst = appendGeneral(dst, x, max(precision, 1), flags)
	default:
		if x == 0 || 1e-4 <= x && x < 1e16 {
			dst = strconv.AppendFloat(dst, x, 'f', -1, 64)
		} else {
			dst = strconv.AppendFloat(dst, x, 'e', -1, 64)
		}
	}
	if flags&(Alternate|PointZero) == 0 || bytes.IndexByte(dst[start:], '.') >= 0 {
		return dst
	}
	end := start + len(mantissaOf(dst[start:]))
	switch {
	case flags&PointZero != 0 && end == len(dst):
		return append(dst, ".0"...)
	case flags&Alternate != 0:
		return slices.Insert(dst, end, '.')
	}
	return dst
}

// appendGeneral writes the given number of significant digits, with an exponent only when it is far from zero.
func appendGeneral(dst []byte, x float64, digits int, flags Flags) []byte {
	start := len(dst)
	dst = strconv.AppendFloat(dst, x, 'e', digits-1, 64)
	end := start + len(mantissaOf(dst[start:]))
	exponent, _ := strconv.Atoi(string(dst[end+1:]))
	limit := digits
	if flags&PointZero != 0 {
		limit-- // the added zero counts as a digit
	}
	if -4 <= exponent && exponent < limit {
		dst = appendFixed(dst[:start], x, digits-1-exponent)
		end = len(dst)
	}
	if flags&Alternate != 0 || bytes.IndexByte(dst[start:end], '.') < 0 {
		return dst
	}
	kept := bytes.TrimSuffix(bytes.TrimRight(dst[start:end], "0"), []byte("."))
	return append(dst[:start+len(kept)], dst[end:]...)
}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// scaleExactly returns a non-negative x times 10**places, rounded to a whole number, if that fits a word.
func scaleExactly(x float64, places int) (scaled uint64, ok bool) {
	if uint(places) >= uint(len(powersOfTen)) || x >= 1<<52 || x*float64(powersOfTen[places]) >= 1<<62 {
		return 0, false
	}
	shift := 1075 - int(math.Float64bits(x)>>52)
	if shift >= 128 {
		return 0, true
	}
	high, low := bits.Mul64(math.Float64bits(x)&(1<<52-1)|1<<52, powersOfTen[places])
	var rest uint64 // the fraction, with its last bit set if more would follow
	if shift < 64 {
		scaled, rest = high<<(64-shift)|low>>shift, low<<(64-shift)
	} else {
		scaled, rest = high>>(shift-64), high<<(128-shift)|low>>(shift-64)|min(low<<(128-shift), 1)
	}
	if rest > 1<<63 || rest == 1<<63 && scaled&1 == 1 {
		scaled++
	}
	return scaled, true
}

// appendFixed uses integer arithmetic where it can, because strconv's 'f' with a precision is several times slower.
func appendFixed(dst []byte, x float64, places int) []byte {
	scaled, ok := scaleExactly(x, places)
	if !ok {
		return strconv.AppendFloat(dst, x, 'f', places, 64)
	}
	unit := powersOfTen[places]
	if dst = text.AppendDigits(dst, scaled/unit, 1); places > 0 {
		dst = text.AppendDigits(append(dst, '.'), scaled%unit, places)
	}
	return dst
}

// AppendComplexRepr appends repr(z).
func AppendComplexRepr(dst []byte, z complex128) []byte {
	if real(z) == 0 && !math.Signbit(real(z)) {
		return append(Append(dst, imag(z), 'r', 0, 0), 'j')
	}
	dst = Append(append(dst, '('), real(z), 'r', 0, 0)
	if !math.Signbit(imag(z)) || math.IsNaN(imag(z)) {
		dst = append(dst, '+')
	}
	return append(Append(dst, imag(z), 'r', 0, 0), "j)"...)
}
