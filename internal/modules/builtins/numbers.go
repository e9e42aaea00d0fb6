package builtins

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/floattype"
	"github.com/krait/krait/internal/types/numeral"
)

// abs returns the number's distance from zero.
//
//py:function builtins.abs(x, /)
func abs(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsSmallInt() {
		return object.Int(max(v.SmallInt(), -v.SmallInt())), nil
	}
	return t.Abs(v)
}

// divMod returns the pair (x // y, x % y).
//
//py:function builtins.divmod(x, y, /)
func divMod(t *object.Thread, x, y object.Value) (object.Value, error) {
	return t.Binary(object.DivMod, x, y)
}

// pow returns base ** exp, or with mod its remainder, which is found without computing the whole power.
//
//py:function builtins.pow(base, exp, mod=None)
func pow(t *object.Thread, base, exponent, modulus object.Value) (object.Value, error) {
	if base.IsExactInt() && exponent.IsExactInt() && modulus.IsExactInt() {
		return object.IntType.Slots.PowerMod(t, base, exponent, modulus)
	}
	return t.PowerMod(base, exponent, modulus)
}

var nameRound = object.Intern("__round__")

// round returns the nearest int, or with ndigits the nearest number with that many decimal places.
//
//py:function builtins.round(number, ndigits=None)
func round(t *object.Thread, number, ndigits object.Value) (rounded object.Value, err error) {
	switch {
	case number.IsExactFloat():
		return floattype.Round(t, number, ndigits)
	case ndigits.IsNone():
		rounded, err = t.CallSpecial(number, nameRound)
	default:
		rounded, err = t.CallSpecial(number, nameRound, ndigits)
	}
	if err == nil && rounded.IsNull() {
		err = object.TypeError.Errorf("type %s doesn't define __round__ method", number.TypeName())
	}
	return rounded, err
}

// bin returns an integer in binary, after '0b'.
//
// >>> bin(10)
// '0b1010'
//
//py:function builtins.bin(integer, /)
func bin(t *object.Thread, v object.Value) (*object.Str, error) { return literal(t, v, 2, 'b') }

// oct returns an integer in octal, after '0o'.
//
// >>> oct(493)
// '0o755'
//
//py:function builtins.oct(integer, /)
func oct(t *object.Thread, v object.Value) (*object.Str, error) { return literal(t, v, 8, 'o') }

// hex returns an integer in hexadecimal, after '0x'.
//
// >>> hex(-255)
// '-0xff'
//
//py:function builtins.hex(integer, /)
func hex(t *object.Thread, v object.Value) (*object.Str, error) { return literal(t, v, 16, 'x') }

func literal(t *object.Thread, v object.Value, base int, letter byte) (*object.Str, error) {
	n, err := t.Index(v)
	if err != nil {
		return nil, err
	}
	var buffer [72]byte
	digits, err := numeral.AppendInt(t, append(buffer[:0], '0', letter), n, base)
	if err != nil {
		return nil, err
	}
	if digits[2] == '-' {
		digits[0], digits[1], digits[2] = '-', '0', letter
	}
	return t.CopyStr(digits), nil
}
