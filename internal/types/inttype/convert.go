package inttype

import (
	"math"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/numeral"
)

//py:slot int.__new__(x=?, /, base=?)
func newInt(t *object.Thread, cls *object.Type, x, base object.Value) (n object.Value, err error) {
	switch {
	case x.IsNull() && base.IsNull():
		n = object.SmallInt(0)
	case x.IsNull():
		err = object.TypeError.Errorf("int() missing string argument")
	case base.IsNull():
		n, err = FromObject(t, x)
	default:
		n, err = parseInBase(t, x, base)
	}
	if err != nil || cls == object.IntType {
		return n, err
	}
	return object.NewIntOf(cls, n), nil
}

// FromObject returns int(v).
func FromObject(t *object.Thread, v object.Value) (object.Value, error) {
	if v.Is(object.StrType) {
		if n, ok := bigint.ParseShort(object.Cast[object.Str](v).Text()); ok {
			return object.Int64(n), nil
		}
	}
	switch slots := &v.Type().Slots; {
	case v.IsExactInt():
		return v, nil
	case v.IsSmallFloat():
		return FromFloat(v.SmallFloat())
	case slots.Int != nil:
		result, err := slots.Int(t, v)
		if err != nil {
			return object.Null, err
		}
		return t.CheckIntResult("__int__", result)
	case slots.Index != nil:
		return t.Index(v)
	}
	spelled, ok := numeral.Text(t, v)
	if !ok {
		return object.Null, object.TypeError.Errorf(
			"int() argument must be a string, a bytes-like object or a real number, not '%s'", v.TypeName())
	}
	return parse(t, v, spelled, 10)
}

func parseInBase(t *object.Thread, v, baseValue object.Value) (object.Value, error) {
	base, err := t.ClampedInt(baseValue)
	switch kind := v.Kind(); {
	case err != nil:
		return object.Null, err
	case base != 0 && (base < 2 || base > 36):
		return object.Null, object.ValueError.Errorf("int() base must be >= 2 and <= 36, or 0")
	case kind != object.KindStr && kind != object.KindBytes && kind != object.KindByteArray:
		return object.Null, object.TypeError.Errorf("int() can't convert non-string with explicit base")
	}
	spelled, _ := numeral.Text(t, v)
	return parse(t, v, spelled, base)
}

func parse(t *object.Thread, source object.Value, spelled string, base int) (object.Value, error) {
	digits := spelled
	if digits != "" && min(digits[0], digits[len(digits)-1]) <= ' ' { // as when it is a line of a file
		digits = text.Bytes.TrimSpace(digits, text.Both)
	}
	if n, ok := bigint.ParseShort(digits); ok && base == 10 {
		return object.Int64(n), nil
	}
	if w, ok := bigint.ParseWide(digits, base); ok {
		return t.WideInt(w), nil
	}
	n, err := bigint.Parse(spelled, base, t.Interp.MaxStrDigits, t.Poll)
	if err != bigint.ErrSyntax {
		return fromBig(n, numeral.LimitError(err))
	}
	const longestShown = 200
	if source.Kind() != object.KindStr {
		source = object.BytesFromString(spelled[:min(len(spelled), longestShown)]).Value()
	}
	shown, err := t.Repr(source)
	if err != nil {
		return object.Null, err
	}
	// Programs try int() on text to see whether it is a number, so this does without fmt.
	message := text.AppendDecimal(append(object.ScratchBytes.Take(t), "invalid literal for int() with base "...), base)
	message = append(append(message, ": "...), shown.Text()[:shown.Offset(min(shown.Len(), longestShown))]...)
	return object.Null, object.NewError(object.ValueError, t.FinishStr(message).Value())
}

// FromFloat returns the whole part of x.
func FromFloat(x float64) (object.Value, error) {
	switch {
	case math.Abs(x) < 1<<63:
		return object.Int(int(x)), nil
	case math.IsNaN(x):
		return object.Null, object.ValueError.Errorf("cannot convert float NaN to integer")
	case math.IsInf(x, 0):
		return object.Null, object.OverflowError.Errorf("cannot convert float infinity to integer")
	}
	return object.IntFromBig(bigint.FromFloat(x)), nil
}

// Repr returns the decimal digits of an int of any class.
//
//py:slot int.__repr__
func Repr(t *object.Thread, v object.Value) (*object.Str, error) {
	var buffer [128]byte
	digits, err := numeral.AppendInt(t, buffer[:0], v, 10)
	return t.CopyText(text.View(digits), len(digits)), err
}

// plain returns the number itself, as a plain int.
//
//py:slot int.__int__
//py:slot int.__index__
//py:slot int.__pos__
//py:method int.__trunc__()
//py:method int.__floor__()
//py:method int.__ceil__()
//py:method int.conjugate()
//py:getter int.real
//py:getter int.numerator
func plain(v object.Value) object.Value { return v.ExactInt() }

// imaginaryPart is zero.
//
//py:getter int.imag
func imaginaryPart(object.Value) int { return 0 }

// denominator is one.
//
//py:getter int.denominator
func denominator(object.Value) int { return 1 }

// isInteger returns True, as float's method of this name does for whole numbers.
//
//py:method int.is_integer()
func isInteger(object.Value) bool { return true }

// asIntegerRatio returns the number and 1.
//
// >>> (7).as_integer_ratio()
// (7, 1)
//
//py:method int.as_integer_ratio()
func asIntegerRatio(v object.Value) *object.Tuple {
	return object.NewPair(v.ExactInt(), object.SmallInt(1))
}

//py:slot int.__float__
func toFloat(v object.Value) (float64, error) { return object.IntToFloat(v) }

//py:method int.__getnewargs__()
func newArguments(v object.Value) *object.Tuple { return object.NewTuple(v.ExactInt()) }

// size returns the bytes that the number takes.
//
//py:method int.__sizeof__()
func size(v object.Value) int { return v.Size() }
