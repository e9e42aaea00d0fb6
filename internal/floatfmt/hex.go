package floatfmt

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/krait/krait/internal/bigint"
)

// The errors of ParseHex.
var (
	ErrHexSyntax = errors.New("invalid hexadecimal floating-point string")
	ErrHexRange  = errors.New("hexadecimal value too large to represent as a float")
)

// Hex returns x.hex().
func Hex(x float64) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return Repr(x)
	}
	sign := ""
	if math.Signbit(x) {
		sign = "-"
	}
	if x == 0 {
		return sign + "0x0.0p+0"
	}
	bits := math.Float64bits(x)
	biased := int(bits >> 52 & 0x7ff)
	return fmt.Sprintf("%s0x%d.%013xp%+d", sign, min(biased, 1), bits&(1<<52-1), max(biased, 1)-1023)
}

// ParseHex reads text as float.fromhex does.
func ParseHex(text string) (float64, error) {
	sign, text := cutSign(trimSpace(text))
	if x, rest, found := cutNonFinite(text); found && rest == "" {
		return math.Copysign(x, sign), nil
	}
	text, _ = cutWord(text, "0x")
	var mantissa uint64 // the leading bits; the last is set if any later one is
	exponent, digits, afterPoint := 0, 0, false
	for ; text != ""; text = text[1:] {
		if text[0] == '.' && !afterPoint {
			afterPoint = true
			continue
		}
		digit := strings.IndexByte("0123456789abcdef0123456789ABCDEF", text[0])
		if digit < 0 {
			break
		}
		digits++
		if mantissa < 1<<60 {
			mantissa = mantissa<<4 | uint64(digit&15)
		} else {
			mantissa |= uint64(min(digit, 1))
			exponent += 4
		}
		if afterPoint {
			exponent -= 4
		}
	}
	written, rest := cutExponent(text, 'p')
	if digits == 0 || rest != "" {
		return 0, ErrHexSyntax
	}
	x := bigint.ScaleToFloat(mantissa, exponent+written)
	if math.IsInf(x, 0) {
		return 0, ErrHexRange
	}
	return sign * x, nil
}
