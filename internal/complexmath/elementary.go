package complexmath

import (
	"math"

	"github.com/krait/krait/internal/libm"
)

// Beyond these, intermediate results would overflow or lose bits.
const (
	huge         = math.MaxFloat64 / 4
	hugeSquared  = 0x1p510
	hugeExponent = 708
	subnormal    = 0x1p-1022
)

// exceeds reports whether either part is larger than limit, even if the other is a NaN.
func exceeds(z complex128, limit float64) bool {
	return math.Abs(real(z)) > limit || math.Abs(imag(z)) > limit
}

func timesI(z complex128) complex128 { return complex(-imag(z), real(z)) }
func overI(z complex128) complex128  { return complex(imag(z), -real(z)) }

func unit(angle float64) complex128 { return complex(libm.Cos(angle), libm.Sin(angle)) }

// Sqrt returns the square root of z that is not to the left of zero.
func Sqrt(z complex128) complex128 {
	x, y := real(z), imag(z)
	var major, minor float64
	switch {
	case isInf(y):
		return complex(math.Inf(1), y)
	case z == 0:
		return complex(0, y)
	case exceeds(z, 1):
		major = 2 * math.Sqrt(math.Abs(x)/8+libm.Hypot(x/8, y/8))
	default:
		major = math.Sqrt(math.Abs(x)*0x1p107+Abs(Scale(z, 0x1p107))) * 0x1p-54
	}
	if minor = math.Abs(y) / (2 * major); x < 0 {
		major, minor = minor, major
	}
	return complex(major, math.Copysign(minor, y))
}

// logAbs returns the logarithm of Abs(z).
func logAbs(z complex128) float64 {
	switch size := Abs(z); {
	case exceeds(z, huge):
		return libm.Log(Abs(Scale(z, 0.5))) + math.Ln2
	case size < subnormal:
		return libm.Log(Abs(Scale(z, 1<<53))) - 53*math.Ln2
	case 0.71 <= size && size <= 1.73:
		x, y := math.Abs(real(z)), math.Abs(imag(z))
		x, y = max(x, y), min(x, y)
		return math.Log1p(float64((x-1)*(x+1))+float64(y*y)) / 2
	default:
		return libm.Log(size)
	}
}

// Log returns the natural logarithm of z.
func Log(z complex128) complex128 { return complex(logAbs(z), Phase(z)) }

// Log10 returns the decimal logarithm of z.
func Log10(z complex128) complex128 { return complex(logAbs(z)/math.Ln10, Phase(z)/math.Ln10) }

// Rect returns the number with the given distance from zero and angle.
func Rect(size, angle float64) complex128 {
	switch {
	case angle == 0 && size != size:
		return complex(size, 0)
	case angle == 0:
		return complex(size, angle*math.Copysign(1, size))
	case !libm.IsFinite(angle) && size == 0:
		return 0
	case !libm.IsFinite(angle) && isInf(size):
		return complex(math.Inf(1), libm.NaN())
	}
	return Scale(unit(angle), size)
}

// Exp returns e**z.
func Exp(z complex128) complex128 {
	switch x, y := real(z), imag(z); {
	case y == 0:
		return complex(libm.Exp(x), y)
	case isInf(x):
		return Rect(libm.Exp(x), y)
	case x > hugeExponent:
		return Scale(Scale(unit(y), libm.Exp(x-1)), math.E)
	default:
		return Scale(unit(y), libm.Exp(x))
	}
}

// hyperbolic returns f(x)*cos(y) + g(x)*sin(y)*i, where f and g are Sinh and Cosh. An exact zero stays zero.
func hyperbolic(z complex128, f, g func(float64) float64) complex128 {
	x, y := real(z), imag(z)
	if isInf(x) && !libm.IsFinite(y) {
		return complex(math.Inf(1), libm.NaN())
	}
	factor := 1.0
	if math.Abs(x) > hugeExponent {
		x, factor = x-math.Copysign(1, x), math.E
	}
	times := func(a, b float64) float64 {
		if (a == 0 || b == 0) && !libm.IsFinite(a*b) {
			if a != a || b != b {
				return 0
			}
			return math.Copysign(0, a) * math.Copysign(0, b)
		}
		return a * b * factor
	}
	return complex(times(f(x), libm.Cos(y)), times(g(x), libm.Sin(y)))
}

// Cosh returns the hyperbolic cosine of z.
func Cosh(z complex128) complex128 { return hyperbolic(z, libm.Cosh, libm.Sinh) }

// Sinh returns the hyperbolic sine of z.
func Sinh(z complex128) complex128 {
	if math.IsNaN(real(z)) && imag(z) == 0 {
		return z
	}
	return hyperbolic(z, libm.Sinh, libm.Cosh)
}

// Tanh returns the hyperbolic tangent of z.
func Tanh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case y == 0:
		return complex(libm.Tanh(x), y)
	case isInf(x) && !libm.IsFinite(y):
		return complex(math.Copysign(1, x), 0)
	case x == 0:
		return complex(x, libm.Tan(y))
	case math.Abs(x) > hugeExponent && libm.IsFinite(y):
		return complex(math.Copysign(1, x), 4*libm.Sin(y)*libm.Cos(y)*libm.Exp(-2*math.Abs(x)))
	}
	tanh, tan, sech := libm.Tanh(x), libm.Tan(y), 1/libm.Cosh(x)
	norm := 1 + float64((tanh*tan)*(tanh*tan))
	return complex(tanh*(1+float64(tan*tan))/norm, tan/norm*sech*sech)
}

// Cos returns the cosine of z.
func Cos(z complex128) complex128 { return Cosh(timesI(z)) }

// Sin returns the sine of z.
func Sin(z complex128) complex128 { return overI(Sinh(timesI(z))) }

// Tan returns the tangent of z.
func Tan(z complex128) complex128 { return overI(Tanh(timesI(z))) }

// Acos returns the arccosine of z.
func Acos(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case exceeds(z, huge):
		return complex(libm.Atan2(math.Abs(y), x), -math.Copysign(logAbs(z)+math.Ln2, y))
	case x == 0 && y != y:
		return complex(math.Pi/2, y)
	}
	below, above := Sqrt(complex(1-x, -y)), Sqrt(complex(1+x, y))
	return complex(2*libm.Atan2(real(below), real(above)), math.Asinh(imag(product(conjugate(above), below))))
}

// Acosh returns the inverse hyperbolic cosine of z.
func Acosh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case exceeds(z, huge):
		return complex(logAbs(z)+math.Ln2, Phase(z))
	case x == 0 && y != y:
		return complex(y, math.Pi/2)
	}
	below, above := Sqrt(complex(x-1, y)), Sqrt(complex(x+1, y))
	return complex(math.Asinh(real(product(conjugate(below), above))), 2*libm.Atan2(imag(below), real(above)))
}

// Asinh returns the inverse hyperbolic sine of z.
func Asinh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case exceeds(z, huge):
		return complex(math.Copysign(logAbs(z)+math.Ln2, x), libm.Atan2(y, math.Abs(x)))
	case x != x && y == 0:
		return z
	}
	above, below := Sqrt(complex(1+y, -x)), Sqrt(complex(1-y, x))
	return complex(math.Asinh(imag(product(conjugate(above), below))), libm.Atan2(y, real(product(above, below))))
}

// Atanh returns the inverse hyperbolic tangent of z.
func Atanh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case x < 0:
		return -Atanh(-z)
	case y != y && (x == 0 || isInf(x)):
		return complex(math.Copysign(0, x), y)
	case IsInf(z):
		return complex(math.Copysign(0, x), math.Copysign(math.Pi/2, y))
	case IsNaN(z):
		return complex(libm.NaN(), libm.NaN())
	case exceeds(z, hugeSquared):
		half := Abs(Scale(z, 0.5))
		return complex(x/4/half/half, math.Copysign(math.Pi/2, y))
	case z == 1:
		return complex(math.Inf(1), y)
	case x == 1 && math.Abs(y) < 1/hugeSquared:
		return complex(-libm.Log(math.Sqrt(math.Abs(y))/math.Sqrt2), math.Copysign(math.Pi/4, y))
	}
	return complex(math.Log1p(4*x/(float64((1-x)*(1-x))+float64(y*y)))/4, libm.Atan2(2*y, float64((1-x)*(1+x))-float64(y*y))/2)
}

// Asin returns the arcsine of z.
func Asin(z complex128) complex128 { return overI(Asinh(timesI(z))) }

// Atan returns the arctangent of z.
func Atan(z complex128) complex128 { return overI(Atanh(timesI(z))) }
