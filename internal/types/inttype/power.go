package inttype

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
)

//py:operator int.__pow__
func power(t *object.Thread, base, exponent object.Value) (object.Value, error) {
	if !bothInts(base, exponent) {
		return object.NotImplemented, nil
	}
	if Sign(exponent) < 0 {
		x, err := object.IntToFloat(base)
		if err != nil {
			return object.Null, err
		}
		return object.FloatType.Slots.Binary[object.Power](t, object.Float(x), exponent)
	}
	size := bitLength(base)
	n, fits := exponent.AsInt()
	if size <= 1 && (!fits || n > 2) {
		// Only the parity of the exponent matters to 0, 1 and -1.
		if !fits {
			n = int(exponent.Big().Bit(0))
		}
		n, fits = 2-n&1, true
	}
	if !fits || n > math.MaxInt/max(size, 1) {
		return object.Null, object.NewError(object.MemoryError)
	}
	if base.IsSmallInt() && size*n < 64 {
		return object.Int(smallPower(base.SmallInt(), n)), nil
	}
	if n == 2 {
		return Multiply(t, base, base)
	}
	if base == object.SmallInt(2) {
		return LeftShift(t, object.SmallInt(1), exponent)
	}
	if w, ok := base.AsWide(); ok && size*n <= 128 {
		result := bigint.WideOf(1)
		for ; n != 0; n >>= 1 {
			if n&1 == 1 {
				result, _ = result.Mul(w)
			}
			w, _ = w.Mul(w) // it overflows only when it is no longer needed
		}
		return t.WideInt(result), nil
	}
	if err := t.Reserve(size * n / 8); err != nil {
		return object.Null, err
	}
	if size*n <= 64*64 && n > 0 {
		return object.CopyBig(workspaces.OfThread(t).power(base, n)), nil
	}
	return fromBig(bigint.Pow(base.Big(), uint64(n), t.Poll))
}

// power takes a positive exponent.
func (w *workspace) power(base object.Value, exponent int) *big.Int {
	x := load(&w.left, base)
	z, spare := w.result.Set(x), &w.remainder
	for bit := bits.Len(uint(exponent)) - 2; bit >= 0; bit-- {
		if z, spare = spare.Mul(z, z), z; exponent>>bit&1 == 1 {
			z, spare = spare.Mul(z, x), z
		}
	}
	return z
}

func smallPower(base, exponent int) int {
	result := 1
	for ; exponent != 0; exponent, base = exponent>>1, base*base {
		if exponent&1 == 1 {
			result *= base
		}
	}
	return result
}

//py:slot int.PowerMod
func powerMod(t *object.Thread, base, exponent, modulus object.Value) (object.Value, error) {
	switch {
	case !bothInts(base, exponent) || !modulus.IsInt():
		return object.NotImplemented, nil
	case Sign(modulus) == 0:
		return object.Null, object.ValueError.Errorf("pow() 3rd argument cannot be 0")
	case bothSmall(base, exponent) && modulus.IsSmallInt() && modulus.SmallInt() > 0:
		return smallPowerMod(base.SmallInt(), exponent.SmallInt(), modulus.SmallInt())
	case bitLength(modulus) == 1:
		return object.SmallInt(0), nil
	}
	x, n, m := base.Big(), exponent.Big(), new(big.Int).Abs(modulus.Big())
	if n.Sign() < 0 {
		inverse, err := bigint.ModInverse(x, m, t.Poll)
		if err != nil {
			return object.Null, err
		} else if inverse == nil {
			return object.Null, notInvertible()
		}
		x, n = inverse, new(big.Int).Neg(n)
	}
	result, err := bigint.ModPow(x, n, m, t.Poll)
	if err == nil && Sign(modulus) < 0 && result.Sign() != 0 {
		result.Sub(result, m)
	}
	return fromBig(result, err)
}

func notInvertible() error {
	return object.ValueError.Errorf("base is not invertible for the given modulus")
}

func smallPowerMod(base, exponent, modulus int) (object.Value, error) {
	if _, base = floorDivMod(base, modulus); exponent < 0 {
		inverse, ok := bigint.ModInverse64(base, modulus)
		if !ok {
			return object.Null, notInvertible()
		}
		base, exponent = inverse, -exponent
	}
	return object.Uint64(bigint.ModPow64(uint64(base), uint64(exponent), uint64(modulus))), nil
}

// round returns the nearest multiple of 10**-ndigits; a tie goes to the even one.
//
//py:method int.__round__(ndigits=None, /)
func round(t *object.Thread, v, ndigits object.Value) (object.Value, error) {
	if ndigits.IsNone() {
		return v.ExactInt(), nil
	}
	places, err := t.ClampedInt(ndigits)
	switch {
	case err != nil || places >= 0:
		return v.ExactInt(), err
	case places < -bitLength(v):
		return object.SmallInt(0), nil
	case v.IsSmallInt() && places >= -18:
		unit := smallPower(10, -places)
		units, rest := floorDivMod(v.SmallInt(), unit)
		if 2*rest+units&1 > unit {
			units++
		}
		return object.Int(units * unit), nil
	}
	unit, err := bigint.Pow(big.NewInt(10), uint64(-places), t.Poll)
	if err != nil {
		return object.Null, err
	}
	units, err := bigint.DivideToNearest(v.Big(), unit, t.Poll)
	if err != nil {
		return object.Null, err
	}
	return fromBig(bigint.Mul(units, unit, t.Poll))
}
