package bigint

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// leadingBits returns the first 64 bits of x's magnitude, with the last one set if any later bit is,
// and the number of bits dropped. Rounding that word to fewer bits rounds x.
func leadingBits(x *big.Int) (leading uint64, dropped int) {
	all := x.Bits()
	switch len(all) {
	case 0:
		return 0, 0
	case 1:
		return uint64(all[0]), 0
	}
	high, low := uint64(all[len(all)-1]), uint64(all[len(all)-2])
	gap := bits.LeadingZeros64(high)
	leading, dropped = high<<gap|low>>(64-gap), x.BitLen()-64
	if int(x.TrailingZeroBits()) < dropped {
		leading |= 1
	}
	return leading, dropped
}

// Frexp returns x as fraction * 2**exponent, with the fraction rounded to a float in [0.5, 1).
func Frexp(x *big.Int) (fraction float64, exponent int) {
	leading, dropped := leadingBits(x)
	fraction, exponent = math.Frexp(float64(leading))
	return fraction * float64(x.Sign()), exponent + dropped
}

// ToFloat returns the float nearest to x, and whether that is finite.
func ToFloat(x *big.Int) (float64, bool) {
	f := math.Ldexp(Frexp(x))
	return f, !math.IsInf(f, 0)
}

// FromFloat returns the whole part of a finite f.
func FromFloat(f float64) *big.Int {
	if math.Abs(f) < 1<<63 {
		return big.NewInt(int64(f))
	}
	fraction, exponent := math.Frexp(f)
	z := big.NewInt(int64(fraction * (1 << 53)))
	return z.Lsh(z, uint(exponent-53))
}

// Ratio returns a finite f as a fraction in lowest terms.
func Ratio(f float64) (numerator, denominator *big.Int) {
	if f == math.Trunc(f) {
		return FromFloat(f), big.NewInt(1)
	}
	fraction, exponent := math.Frexp(f)
	mantissa := int64(fraction * (1 << 53))
	twos := bits.TrailingZeros64(uint64(mantissa))
	return big.NewInt(mantissa >> twos), new(big.Int).Lsh(big.NewInt(1), uint(53-exponent-twos))
}

// CompareFloat orders x and f exactly. f must not be a NaN.
func CompareFloat(x *big.Int, f float64) int {
	if math.IsInf(f, 0) {
		return cmp.Compare(0, f)
	}
	// Rounding keeps order, so only a tie needs the exact values.
	if rounded, _ := ToFloat(x); rounded != f {
		return cmp.Compare(rounded, f)
	}
	return x.Cmp(FromFloat(f))
}

// TrueDiv returns the float nearest to x / y, and whether that is finite. The divisor must not be zero.
func TrueDiv(x, y *big.Int) (float64, bool) {
	sign := 1.0
	if (x.Sign() < 0) != (y.Sign() < 0) {
		sign = -1
	}
	scale := x.BitLen() - y.BitLen()
	switch {
	case x.Sign() == 0 || scale < -1080:
		return math.Copysign(0, sign), true
	case scale > 1030:
		return math.Inf(int(sign)), false
	}
	// The quotient gets 62 or 63 bits, the last of which records a remainder.
	scale -= 62
	x, y = magnitude(x), magnitude(y)
	if scale < 0 {
		x = new(big.Int).Lsh(x, uint(-scale))
	} else {
		y = new(big.Int).Lsh(y, uint(scale))
	}
	quotient, remainder, _ := divideMagnitudes(x, y, func() error { return nil }) // one word of quotient takes one pass
	f := sign * ScaleToFloat(quotient.Uint64()|uint64(remainder.Sign()), scale)
	return f, !math.IsInf(f, 0)
}

// TrueDiv returns the float nearest to x / y, for a y that is not zero and has at most 64 significant bits.
func (x Wide) TrueDiv(y Wide) (quotient float64, ok bool) {
	dividend, _ := x.Lsh(uint(128 - x.BitLen()))
	divisor, _ := y.Lsh(uint(128 - y.BitLen()))
	if divisor.Low != 0 || divisor.High == 0 {
		return 0, false
	}
	// Halving the dividend leaves a quotient of 63 or 64 bits, the last of which records any remainder.
	leading, remainder := bits.Div64(dividend.High>>1, dividend.High<<63|dividend.Low>>1, divisor.High)
	quotient = ScaleToFloat(leading|min(remainder|dividend.Low&1, 1), x.BitLen()-y.BitLen()-63)
	if x.Negative != y.Negative {
		quotient = -quotient
	}
	return quotient, true
}

// ScaleToFloat returns the float nearest to mantissa * 2**exponent. It rounds once, even to a subnormal.
func ScaleToFloat(mantissa uint64, exponent int) float64 {
	dropped := max(bits.Len64(mantissa)-53, -1074-exponent)
	if dropped > 64 {
		return 0
	}
	if dropped > 0 {
		rest := mantissa << (64 - dropped)
		mantissa >>= dropped
		if rest > 1<<63 || rest == 1<<63 && mantissa&1 == 1 {
			mantissa++
		}
		exponent += dropped
	}
	return math.Ldexp(float64(mantissa), exponent)
}
