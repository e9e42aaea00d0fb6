// Package complexmath holds the arithmetic of complex and the functions of cmath.
//
// Infinities, NaNs and signed zeros follow Annex G of the C standard, and the
// inverse functions follow Kahan's "Branch Cuts for Complex Elementary Functions",
// which keeps them accurate up to the limits of the range. Nothing here fails:
// callers turn infinities and NaNs into Python's exceptions.
//
// A conversion around a product keeps Go from fusing it with a sum, as it would on arm64.
package complexmath

import (
	"math"

	"github.com/krait/krait/internal/libm"
)

// IsFinite reports whether both parts are finite.
func IsFinite(z complex128) bool { return libm.IsFinite(real(z)) && libm.IsFinite(imag(z)) }

// IsInf reports whether either part is infinite.
func IsInf(z complex128) bool { return isInf(real(z)) || isInf(imag(z)) }

// IsNaN reports whether either part is a NaN.
func IsNaN(z complex128) bool { return math.IsNaN(real(z)) || math.IsNaN(imag(z)) }

func isInf(x float64) bool { return math.IsInf(x, 0) }

func bothNaN(z complex128) bool { return math.IsNaN(real(z)) && math.IsNaN(imag(z)) }

// product is the schoolbook formula. The conversions stop Go from fusing operations on some processors.
func product(z, w complex128) complex128 {
	a, b, c, d := real(z), imag(z), real(w), imag(w)
	return complex(float64(a*c)-float64(b*d), float64(a*d)+float64(b*c))
}

// Scale multiplies both parts by x.
func Scale(z complex128, x float64) complex128 { return complex(real(z)*x, imag(z)*x) }

func conjugate(z complex128) complex128 { return complex(real(z), -imag(z)) }

// direction keeps the way in which z points: ones for the infinite parts of an infinity, and zeros for NaNs.
func direction(z complex128) complex128 {
	part := func(x float64) float64 {
		switch {
		case isInf(x):
			return math.Copysign(1, x)
		case IsInf(z) || x != x:
			return math.Copysign(0, x)
		}
		return x
	}
	return complex(part(real(z)), part(imag(z)))
}

// Mul returns z * w.
func Mul(z, w complex128) complex128 {
	result := product(z, w)
	if bothNaN(result) && (IsInf(z) || IsInf(w) || IsInf(Scale(z, real(w))) || IsInf(Scale(z, imag(w)))) {
		return Scale(product(direction(z), direction(w)), math.Inf(1))
	}
	return result
}

// Div returns z / w by Smith's method, which avoids needless overflow. The divisor must not be zero.
func Div(z, w complex128) complex128 {
	a, b, c, d := real(z), imag(z), real(w), imag(w)
	var result complex128
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		norm := c + float64(d*ratio)
		result = complex((a+float64(b*ratio))/norm, (b-float64(a*ratio))/norm)
	} else {
		ratio := c / d
		norm := float64(c*ratio) + d
		result = complex((float64(a*ratio)+b)/norm, (float64(b*ratio)-a)/norm)
	}
	switch {
	case bothNaN(result) && IsInf(z) && IsFinite(w):
		return Scale(product(direction(z), conjugate(w)), math.Inf(1))
	case bothNaN(result) && IsFinite(z) && IsInf(w):
		return Scale(product(z, conjugate(direction(w))), 0)
	}
	return result
}

// DivReal returns x / w, where x has no imaginary part, not even a zero. The divisor must not be zero.
func DivReal(x float64, w complex128) complex128 {
	c, d := real(w), imag(w)
	if libm.IsFinite(x) && IsInf(w) && !libm.IsFinite(c) && !libm.IsFinite(d) {
		return Scale(Scale(conjugate(direction(w)), x), 0)
	}
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		norm := c + float64(d*ratio)
		return complex(x/norm, -x*ratio/norm)
	}
	ratio := c / d
	norm := float64(c*ratio) + d
	return complex(x*ratio/norm, -x/norm)
}

// Abs returns the distance of z from zero.
func Abs(z complex128) float64 { return libm.Hypot(real(z), imag(z)) }

// Phase returns the angle of z.
func Phase(z complex128) float64 { return libm.Atan2(imag(z), real(z)) }

// Pow returns z ** w, or false for zero to a negative or complex power.
func Pow(z, w complex128) (result complex128, defined bool) {
	if n := real(w); imag(w) == 0 && n == math.Floor(n) && math.Abs(n) <= 100 {
		if result = wholePow(z, uint(math.Abs(n))); n < 0 {
			return Div(1, result), result != 0
		}
		return result, true
	}
	if z == 0 {
		return 0, imag(w) == 0 && !(real(w) < 0)
	}
	size, angle := Abs(z), Phase(z)
	length, phase := libm.Pow(size, real(w)), float64(angle*real(w))
	if imag(w) != 0 {
		length *= libm.Exp(-angle * imag(w))
		phase += float64(imag(w) * libm.Log(size))
	}
	return complex(length*libm.Cos(phase), length*libm.Sin(phase)), true
}

func wholePow(z complex128, n uint) complex128 {
	result := complex128(1)
	for ; ; z = Mul(z, z) {
		if n&1 == 1 {
			result = Mul(result, z)
		}
		if n >>= 1; n == 0 {
			return result
		}
	}
}
