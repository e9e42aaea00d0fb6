package libm

import "math"

// Fmod returns the exact remainder of x / y, with the sign of x.
func Fmod(x, y float64) float64 {
	a, b := math.Abs(x), math.Abs(y)
	if a < b {
		return x
	}
	quotient := math.Trunc(a / b)
	if !(quotient < 1<<53) {
		return math.Mod(x, y)
	}
	// Rounding can only have made the quotient one too large.
	remainder := math.FMA(-quotient, b, a)
	if remainder < 0 {
		remainder += b
	}
	return math.Copysign(remainder, x)
}

// FloorMod returns Python's x % y, which has the sign of y. The divisor must not be zero.
func FloorMod(x, y float64) float64 {
	remainder := Fmod(x, y)
	switch {
	case remainder == 0:
		return math.Copysign(0, y)
	case (remainder < 0) != (y < 0):
		return remainder + y
	}
	return remainder
}

// FloorDivMod returns Python's divmod(x, y). The divisor must not be zero.
func FloorDivMod(x, y float64) (quotient, remainder float64) {
	remainder = Fmod(x, y)
	quotient = (x - remainder) / y
	if remainder == 0 {
		remainder = math.Copysign(0, y)
	} else if (remainder < 0) != (y < 0) {
		quotient, remainder = quotient-1, remainder+y
	}
	if quotient == 0 {
		return math.Copysign(0, x/y), remainder
	}
	// The quotient is whole but for the rounding of its division.
	whole := math.Floor(quotient)
	if quotient-whole > 0.5 {
		whole++
	}
	return whole, remainder
}

// Remainder returns x - n*y for the whole n nearest to x / y, ties to even.
func Remainder(x, y float64) float64 {
	if !IsFinite(x) || !IsFinite(y) || y == 0 {
		return math.Remainder(x, y)
	}
	b := math.Abs(y)
	remainder := Fmod(math.Abs(x), 2*b)
	odd := remainder >= b
	if odd {
		remainder -= b
	}
	if other := b - remainder; remainder > other || remainder == other && odd {
		remainder = -other
	}
	return math.Copysign(1, x) * remainder
}
