package math

import (
	"math"

	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/inttype"
)

// The functions that round floats, take them apart and classify them.

var (
	nameFloor = object.Intern("__floor__")
	nameCeil  = object.Intern("__ceil__")
	nameTrunc = object.Intern("__trunc__")
)

// roundByMethod asks a number to round itself, and failing that rounds it as a float.
func roundByMethod(t *object.Thread, v object.Value, method *object.Str, round func(float64) float64) (object.Value, error) {
	if v.IsExactInt() {
		return v, nil
	}
	if !v.IsExactFloat() {
		if rounded, err := t.CallSpecial(v, method); err != nil || !rounded.IsNull() {
			return rounded, err
		}
		if method == nameTrunc {
			return object.Null, object.TypeError.Errorf("type %s doesn't define __trunc__ method", v.TypeName())
		}
	}
	x, err := t.ToFloat(v)
	if err != nil {
		return object.Null, err
	}
	return inttype.FromFloat(round(x))
}

// floor returns the largest int that is not greater than x.
//
//py:function math.floor(x, /)
func floor(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsSmallFloat() {
		return inttype.FromFloat(math.Floor(v.SmallFloat()))
	}
	return roundByMethod(t, v, nameFloor, math.Floor)
}

// ceil returns the smallest int that is not less than x.
//
//py:function math.ceil(x, /)
func ceil(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsSmallFloat() {
		return inttype.FromFloat(math.Ceil(v.SmallFloat()))
	}
	return roundByMethod(t, v, nameCeil, math.Ceil)
}

// trunc returns the nearest int from x towards zero.
//
//py:function math.trunc(x, /)
func trunc(t *object.Thread, v object.Value) (object.Value, error) {
	return roundByMethod(t, v, nameTrunc, math.Trunc)
}

// fabs returns the absolute value of x, as a float.
//
//py:function math.fabs(x, /)
func fabs(x float64) float64 { return math.Abs(x) }

// copySign returns x with the sign of y.
//
//py:function math.copysign(x, y, /)
func copySign(x, y float64) float64 { return math.Copysign(x, y) }

func defined(result, x, y float64) (float64, error) {
	if math.IsNaN(result) && !math.IsNaN(x) && !math.IsNaN(y) {
		return 0, domainError()
	}
	return result, nil
}

// fmod returns the remainder of x / y, which unlike x % y has the sign of x.
//
//py:function math.fmod(x, y, /)
func fmod(x, y float64) (float64, error) { return defined(libm.Fmod(x, y), x, y) }

// remainder returns the difference between x and the nearest multiple of y. A tie goes to the even multiple.
//
//py:function math.remainder(x, y, /)
func remainder(x, y float64) (float64, error) { return defined(libm.Remainder(x, y), x, y) }

// fma returns x * y + z, rounded only once.
//
//py:function math.fma(x, y, z, /)
func fma(x, y, z float64) (float64, error) {
	switch result := math.FMA(x, y, z); {
	case math.IsNaN(result) && !math.IsNaN(x) && !math.IsNaN(y) && !math.IsNaN(z):
		return 0, object.ValueError.Errorf("invalid operation in fma")
	case math.IsInf(result, 0) && libm.IsFinite(x) && libm.IsFinite(y) && libm.IsFinite(z):
		return 0, object.OverflowError.Errorf("overflow in fma")
	default:
		return result, nil
	}
}

// modf returns the fractional and whole parts of x, as floats with its sign.
//
//py:function math.modf(x, /)
func modf(x float64) *object.Tuple {
	whole, fraction := math.Trunc(x), 0.0
	if !math.IsInf(x, 0) {
		fraction = x - whole
	}
	return object.NewPair(object.Float(math.Copysign(fraction, x)), object.Float(whole))
}

// frexp returns (m, e) such that x == m * 2**e and 0.5 <= abs(m) < 1, or two zeros for zero.
//
//py:function math.frexp(x, /)
func frexp(x float64) *object.Tuple {
	fraction, exponent := math.Frexp(x)
	return object.NewPair(object.Float(fraction), object.Int(exponent))
}

// ldexp returns x * 2**i.
//
//py:function math.ldexp(x, i, /)
func ldexp(t *object.Thread, x float64, i object.Value) (float64, error) {
	if !i.IsInt() {
		return 0, object.TypeError.Errorf("Expected an int as second argument to ldexp.")
	}
	exponent, err := t.ClampedInt(i)
	if err != nil {
		return 0, err
	}
	return inRange(math.Ldexp(x, max(math.MinInt32, min(exponent, math.MaxInt32))), x)
}

// rank numbers the floats in order, with both zeros at 1<<63.
func rank(x float64) uint64 {
	size := math.Float64bits(math.Abs(x))
	if x < 0 {
		return 1<<63 - size
	}
	return 1<<63 + size
}

// nextAfter returns the float next to x in the direction of y, or that many steps on, but never beyond y.
//
//py:function math.nextafter(x, y, /, *, steps=None)
func nextAfter(t *object.Thread, x, y float64, steps object.Value) (float64, error) {
	count := uint64(1)
	if !steps.IsNone() {
		n, err := t.Index(steps)
		switch {
		case err != nil:
			return 0, err
		case inttype.Sign(n) < 0:
			return 0, object.ValueError.Errorf("steps must be a non-negative integer")
		case n.Big().IsUint64():
			count = n.Big().Uint64()
		default:
			count = math.MaxUint64
		}
	}
	from, to := rank(x), rank(y)
	switch {
	case count == 0 || math.IsNaN(x):
		return x, nil
	case steps.IsNone() && x != y:
		return math.Nextafter(x, y), nil
	case math.IsNaN(y) || max(from, to)-min(from, to) <= count:
		return y, nil
	case from > to:
		count = -count
	}
	place := int64(from + count - 1<<63)
	if place == 0 {
		return math.Copysign(0, x), nil
	}
	return math.Copysign(math.Float64frombits(uint64(max(place, -place))), float64(place)), nil
}

// ulp returns the value of the last bit of x.
//
//py:function math.ulp(x, /)
func ulp(x float64) float64 {
	switch x = math.Abs(x); {
	case !libm.IsFinite(x):
		return x
	case x == math.MaxFloat64:
		return x - math.Nextafter(x, 0)
	}
	return math.Nextafter(x, math.Inf(1)) - x
}

// isFinite reports whether x is neither infinite nor a NaN.
//
//py:function math.isfinite(x, /)
func isFinite(x float64) bool { return libm.IsFinite(x) }

// isInf reports whether x is infinite.
//
//py:function math.isinf(x, /)
func isInf(x float64) bool { return math.IsInf(x, 0) }

// isNaN reports whether x is not a number.
//
//py:function math.isnan(x, /)
func isNaN(x float64) bool { return math.IsNaN(x) }

// isClose reports whether a and b differ by at most abs_tol, or by at most rel_tol times the larger.
//
//py:function math.isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)
func isClose(a, b, relative, absolute float64) (bool, error) {
	if relative < 0 || absolute < 0 {
		return false, object.ValueError.Errorf("tolerances must be non-negative")
	}
	if a == b || math.IsInf(a, 0) || math.IsInf(b, 0) {
		return a == b, nil
	}
	gap := math.Abs(a - b)
	return gap <= relative*max(math.Abs(a), math.Abs(b)) || gap <= absolute, nil
}
