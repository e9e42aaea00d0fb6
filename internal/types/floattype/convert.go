package floattype

import (
	"math"
	"math/bits"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/inttype"
	"github.com/krait/krait/internal/types/numeral"
)

//py:slot float.__new__(x=0, /)
func newFloat(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	x, err := FromObject(t, v)
	if err != nil || cls == object.FloatType {
		return x, err
	}
	instance := object.New[object.BoxedFloat](cls)
	instance.Float = x.Float()
	return instance.Value(), nil
}

// FromObject returns float(v).
func FromObject(t *object.Thread, v object.Value) (object.Value, error) {
	switch slots := &v.Type().Slots; {
	case v.IsExactFloat():
		return v, nil
	case v.IsSmallInt():
		return object.Float(float64(v.SmallInt())), nil
	case slots.Float != nil || slots.Index != nil:
		x, err := t.CallFloat(v)
		return object.Float(x), err
	}
	text, ok := numeral.Text(t, v)
	if !ok {
		return object.Null, object.TypeError.Errorf("float() argument must be a string or a real number, not '%s'", v.TypeName())
	}
	x, ok := floatfmt.Parse(text)
	if !ok {
		return object.Null, notAFloat(t, v)
	}
	return object.Float(x), nil
}

var couldNotConvert = object.NewASCII("could not convert string to float: ")

// notAFloat does without fmt, because programs try float() on text to see whether it is a number.
func notAFloat(t *object.Thread, v object.Value) error {
	message, err := t.Repr(v)
	if err == nil {
		message, err = t.Concat(couldNotConvert, message)
	}
	if err != nil {
		return err
	}
	return object.NewError(object.ValueError, message.Value())
}

func construct(t *object.Thread, cls *object.Type, x object.Value) (object.Value, error) {
	if cls == object.FloatType {
		return x, nil
	}
	return t.Call(cls.Value(), x)
}

// fromNumber converts a real number, and unlike float() never a string.
//
//py:classmethod float.from_number(number, /)
func fromNumber(t *object.Thread, cls *object.Type, number object.Value) (object.Value, error) {
	if !number.IsExactFloat() {
		x, err := t.ToFloat(number)
		if err != nil {
			return object.Null, err
		}
		number = object.Float(x)
	}
	return construct(t, cls, number)
}

// fromHex reads hexadecimal text, whose exponent is a power of two.
//
// >>> float.fromhex('0x1.8p1')
// 3.0
//
//py:classmethod float.fromhex(string, /)
func fromHex(t *object.Thread, cls *object.Type, text string) (object.Value, error) {
	switch x, err := floatfmt.ParseHex(text); err {
	case nil:
		return construct(t, cls, object.Float(x))
	case floatfmt.ErrHexRange:
		return object.Null, object.OverflowError.Errorf("%s", err)
	default:
		return object.Null, object.ValueError.Errorf("%s", err)
	}
}

// hex returns the exact value as hexadecimal text, which fromhex reads.
//
// >>> (3.0).hex()
// '0x1.8000000000000p+1'
//
//py:method float.hex()
func hex(v object.Value) string { return floatfmt.Hex(v.Float()) }

//py:slot float.__repr__
func repr(t *object.Thread, v object.Value) *object.Str {
	var buffer [32]byte
	return t.CopyStr(floatfmt.AppendRepr(buffer[:0], v.Float()))
}

// plain returns the number itself, as a plain float.
//
//py:slot float.__float__
//py:slot float.__pos__
//py:method float.conjugate()
//py:getter float.real
func plain(v object.Value) object.Value {
	if v.IsExactFloat() {
		return v
	}
	return object.Float(v.Float())
}

// imaginaryPart is zero.
//
//py:getter float.imag
func imaginaryPart(object.Value) float64 { return 0 }

// truncate returns the nearest int towards zero.
//
//py:slot float.__int__
//py:method float.__trunc__()
func truncate(v object.Value) (object.Value, error) { return inttype.FromFloat(v.Float()) }

// floor returns the largest int that is not greater.
//
//py:method float.__floor__()
func floor(v object.Value) (object.Value, error) { return inttype.FromFloat(math.Floor(v.Float())) }

// ceil returns the smallest int that is not less.
//
//py:method float.__ceil__()
func ceil(v object.Value) (object.Value, error) { return inttype.FromFloat(math.Ceil(v.Float())) }

// Round returns the nearest int, or with ndigits the float nearest to that many
// decimal places. A tie goes to the even digit.
//
//py:method float.__round__(ndigits=None, /)
func Round(t *object.Thread, v, ndigits object.Value) (object.Value, error) {
	x := v.Float()
	if ndigits.IsNone() {
		return inttype.FromFloat(math.RoundToEven(x))
	}
	places, err := t.ClampedInt(ndigits)
	if err != nil {
		return object.Null, err
	}
	rounded := floatfmt.Round(x, places)
	if libm.IsFinite(x) && !libm.IsFinite(rounded) {
		return object.Null, object.OverflowError.Errorf("rounded value too large to represent")
	}
	return object.Float(rounded), nil
}

// isInteger reports whether the number is finite and whole.
//
//py:method float.is_integer()
func isInteger(v object.Value) bool { return v.Float()-math.Trunc(v.Float()) == 0 }

// asIntegerRatio returns the exact value as a numerator and a positive denominator, in lowest terms.
//
// >>> (-0.75).as_integer_ratio()
// (-3, 4)
//
//py:method float.as_integer_ratio()
func asIntegerRatio(v object.Value) (*object.Tuple, error) {
	switch x := v.Float(); {
	case math.IsInf(x, 0):
		return nil, object.OverflowError.Errorf("cannot convert Infinity to integer ratio")
	case math.IsNaN(x):
		return nil, object.ValueError.Errorf("cannot convert NaN to integer ratio")
	}
	if x := v.Float(); 0x1p-8 <= math.Abs(x) && math.Abs(x) < 0x1p53 { // both parts fit a word
		fraction, exponent := math.Frexp(x)
		mantissa := int64(fraction * (1 << 53))
		twos := min(bits.TrailingZeros64(uint64(mantissa)), 53-exponent)
		return object.NewPair(object.Int64(mantissa>>twos), object.Int64(1<<(53-exponent-twos))), nil
	}
	numerator, denominator := bigint.Ratio(v.Float())
	return object.NewPair(object.IntFromBig(numerator), object.IntFromBig(denominator)), nil
}

//py:method float.__getnewargs__()
func newArguments(v object.Value) *object.Tuple { return object.NewTuple(object.Float(v.Float())) }

// storageFormat describes how the C type 'double' or 'float' is stored.
//
//py:classmethod float.__getformat__(typestr, /)
func storageFormat(_ *object.Type, name string) (string, error) {
	if name != "double" && name != "float" {
		return "", object.ValueError.Errorf("__getformat__() argument 1 must be 'double' or 'float'")
	}
	return "IEEE, little-endian", nil
}
