package decimal

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/decimal"
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/formatspec"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/inttype"
)

func (k *task) text(d decimal.Decimal, notation decimal.Notation) (object.Value, error) {
	var buffer [48]byte
	return k.thread.CopyStr(k.Append(buffer[:0], d, notation, k.letter())).Value(), k.Err
}

//py:slot Decimal.__str__
func (n *number) str(t *object.Thread) (object.Value, error) {
	if s, ok := n.Short(); ok {
		var buffer [24]byte
		if plain, ok := s.AppendPlain(buffer[:0]); ok {
			return t.CopyText(text.View(plain), len(plain)).Value(), nil
		}
	}
	c, err := current(t)
	if err != nil {
		return object.Null, err
	}
	return c.begin(t).text(n.Decimal, decimal.General)
}

//py:slot Decimal.__repr__
func (n *number) repr(t *object.Thread) (string, error) {
	text, err := n.str(t)
	if err != nil {
		return "", err
	}
	return "Decimal('" + object.Cast[object.Str](text).Text() + "')", nil
}

//py:method Decimal.__reduce__()
func (n *number) reduce(t *object.Thread) (*object.Tuple, error) {
	text, err := n.str(t)
	return object.NewPair(n.Type().Value(), object.NewTuple(text.OrNone()).Value()), err
}

// size returns the bytes that the number takes.
//
//py:method Decimal.__sizeof__()
func (n *number) size() int {
	return n.Type().BasicSize() + max(0, len(n.Coefficient().Bits())-2)*object.WordSize
}

// format lays the number out as a float's specification says, and rounds as the current context does.
//
//py:method Decimal.__format__(format_spec, override=?, /)
func (n *number) format(t *object.Thread, text *object.Str, conventions object.Value) (object.Value, error) {
	c, err := current(t)
	if err != nil {
		return object.Null, err
	}
	k := c.begin(t)
	spec, err := formatspec.Parse(text.Text(), "Decimal", formatspec.ForFloat)
	switch {
	case !conventions.IsNull() && conventions.Kind() != object.KindDict:
		return object.Null, object.TypeError.Errorf("optional argument must be a dict")
	case spec.Type == 'N':
		return n.formatInCapitals(t, text, conventions)
	case spec.Size() > decimal.Limit/2:
		return object.Null, object.ValueError.Errorf("invalid format string")
	case err != nil || !conventions.IsNull() || spec.Type == 'n' || spec.Alternate || spec.ZeroPadded && spec.Align != '=':
		return k.formatInPython(n.Decimal, text, conventions)
	}
	if err := t.Reserve(spec.Size()); err != nil {
		return object.Null, err
	}
	d, notation, letter := n.Decimal, decimal.General, k.letter()
	switch spec.Type {
	case 'e', 'E':
		notation = decimal.Scientific
	case 'f', 'F', '%':
		notation = decimal.Plain
	}
	if spec.Type != 0 {
		letter = 'E' | byte(spec.Type)&0x20
	}
	if d.Kind != decimal.Finite && spec.ZeroPadded {
		spec.Fill, spec.Align = " ", '>'
	} else if d.Kind == decimal.Finite {
		if spec.Type == '%' {
			d.Exponent += 2
		}
		d = k.ToPlaces(d, notation, int64(spec.Precision))
		d.Negative = d.Negative && (!spec.NoNegativeZero || !d.IsZero())
	}
	if d.IsZero() && notation == decimal.Scientific && spec.Precision > 0 {
		return k.formatInPython(n.Decimal, text, conventions)
	}
	var digits, laidOut [48]byte
	written := k.Append(digits[:0], d, notation, letter)
	if k.Err != nil {
		return object.Null, k.Err
	}
	return t.CopyStr(spec.AppendDecimal(laidOut[:0], written)).Value(), nil
}

// formatInCapitals is the deprecated type N, which is n in upper case.
func (n *number) formatInCapitals(t *object.Thread, spec *object.Str, conventions object.Value) (object.Value, error) {
	if err := t.Warnf(object.DeprecationWarning, "Format specifier 'N' is deprecated and will be removed in Python 3.18"); err != nil {
		return object.Null, err
	}
	text, err := n.format(t, object.NewStr(spec.Slice(0, spec.Len()-1).Text()+"n"), conventions)
	if err != nil {
		return object.Null, err
	}
	return t.CallMethod(text, object.Intern("upper"))
}

// formatInPython leaves locales and other rare cases to the library's own Decimal.
func (k *task) formatInPython(d decimal.Decimal, spec *object.Str, conventions object.Value) (object.Value, error) {
	t := k.thread
	text, err := k.text(d, decimal.General)
	if err != nil {
		return object.Null, err
	}
	twin, err := t.CallImported("_pydecimal", "Decimal", text)
	if err != nil {
		return object.Null, err
	}
	none := object.None
	settings, err := t.CallImported("_pydecimal", "Context", none, k.context.roundingName().Value(), none, none, object.Int(k.context.capitalsBit()))
	if err != nil {
		return object.Null, err
	}
	if !conventions.IsNull() {
		if conventions, err = withListedGrouping(t, object.Cast[object.Dict](conventions)); err != nil {
			return object.Null, err
		}
	}
	result, err := t.CallMethod(twin, object.Intern("__format__"), spec.Value(), settings, conventions.OrNone())
	if object.Matches(err, object.ValueError) {
		err = object.ValueError.Errorf("invalid format string")
	}
	return result, err
}

// withListedGrouping turns a locale's group sizes from C's string into the list that Python uses.
func withListedGrouping(t *object.Thread, conventions *object.Dict) (object.Value, error) {
	conventions = conventions.Copy()
	sizes, ok := conventions.GetText("grouping").OrNone().AsStr()
	if !ok {
		return conventions.Value(), nil
	}
	var listed []object.Value
	for _, size := range sizes.Text() {
		if size > math.MaxInt8 {
			return object.Null, object.ValueError.Errorf("invalid override dict")
		}
		listed = append(listed, object.Int(int(size)))
	}
	if last := len(listed) - 1; last >= 0 && listed[last] != object.Int(math.MaxInt8) && listed[last] != object.Int(0) {
		listed = append(listed, object.Int(0))
	}
	conventions.SetText(t, "grouping", object.NewList(listed...).Value())
	return conventions.Value(), nil
}

// asTuple returns the sign, the digits and the exponent.
//
//py:method Decimal.as_tuple()
func (n *number) asTuple(t *object.Thread) (object.Value, error) {
	c := exact(t)
	text := c.AppendDigits(nil, n.Decimal)
	if err := t.ReserveValues(len(text)); err != nil {
		return object.Null, err
	} else if c.Err != nil {
		return object.Null, c.Err
	}
	digits, exponent := object.AllocTuple(len(text)), object.Int64(n.Exponent)
	for i, digit := range text {
		digits.Items()[i] = object.Int(int(digit - '0'))
	}
	if n.Kind != decimal.Finite {
		exponent = object.Char([...]rune{decimal.Infinite: 'F', decimal.QuietNaN: 'n', decimal.SignalingNaN: 'N'}[n.Kind]).Value()
	}
	return t.Call(environments.Of(t).tuple, object.Int(bit(n.Negative)), digits.Value(), exponent)
}

func (n *number) checkFinite(target string) error {
	if n.IsNaN() {
		return object.ValueError.Errorf("cannot convert NaN to %s", target)
	} else if n.Kind == decimal.Infinite {
		return object.OverflowError.Errorf("cannot convert Infinity to %s", target)
	}
	return nil
}

func wholeNumber(t *object.Thread, d decimal.Decimal, rounding decimal.Rounding) (object.Value, error) {
	c := exact(t)
	d = c.Whole(d, rounding)
	if s, ok := d.Short(); ok && s.Coefficient <= object.MaxSmallInt {
		return object.SmallInt(int(s.Coefficient) * (1 - 2*bit(d.Negative))), c.Err
	}
	n := d.Coefficient()
	if d.Negative {
		n = new(big.Int).Neg(n)
	}
	return object.IntFromBig(n), c.Err
}

func (n *number) toInt(t *object.Thread, rounding decimal.Rounding) (object.Value, error) {
	if err := n.checkFinite("integer"); err != nil {
		return object.Null, err
	}
	return wholeNumber(t, n.Decimal, rounding)
}

//py:slot Decimal.__int__
//py:method Decimal.__trunc__()
func (n *number) truncate(t *object.Thread) (object.Value, error) {
	return n.toInt(t, decimal.RoundDown)
}

//py:method Decimal.__floor__()
func (n *number) floor(t *object.Thread) (object.Value, error) { return n.toInt(t, decimal.RoundFloor) }

//py:method Decimal.__ceil__()
func (n *number) ceil(t *object.Thread) (object.Value, error) {
	return n.toInt(t, decimal.RoundCeiling)
}

//py:method Decimal.__round__(ndigits=?, /)
func (n *number) round(t *object.Thread, ndigits object.Value) (object.Value, error) {
	if ndigits.IsNull() {
		return n.toInt(t, decimal.RoundHalfEven)
	} else if !ndigits.IsInt() {
		return object.Null, object.TypeError.Errorf("optional arg must be an integer")
	}
	places, err := t.ToInt(ndigits)
	if err != nil {
		return object.Null, err
	}
	c, err := current(t)
	if err != nil {
		return object.Null, err
	}
	exponent := -int64(max(places, -math.MaxInt))
	if result := c.quantizeShort(n.Value(), exponent, c.Rounding); !result.IsNull() {
		return result, nil
	}
	k := c.begin(t)
	return k.result(k.Quantize(n.Decimal, decimal.Decimal{Exponent: exponent}))
}

// asIntegerRatio returns the exact value as a numerator and a positive denominator, in lowest terms.
//
//py:method Decimal.as_integer_ratio()
func (n *number) asIntegerRatio(t *object.Thread) (*object.Tuple, error) {
	if err := n.checkFinite("integer ratio"); err != nil {
		return nil, err
	}
	scaled, unit := n.Decimal, decimal.FromInt(1)
	if n.Exponent < 0 && !n.IsZero() {
		scaled.Exponent, unit.Exponent = 0, -n.Exponent
	}
	var parts [2]object.Value
	var err error
	for i, d := range [...]decimal.Decimal{scaled, unit} {
		if parts[i], err = wholeNumber(t, d, decimal.RoundDown); err != nil {
			return nil, err
		}
	}
	common, err := bigint.GCD(parts[0].Big(), parts[1].Big(), t.Poll)
	for i := 0; i < len(parts) && err == nil; i++ {
		parts[i], err = inttype.FloorDivide(t, parts[i], object.IntFromBig(common))
	}
	return object.NewTuple(parts[:]...), err
}

//py:slot Decimal.__float__
func (n *number) toFloat(t *object.Thread) (float64, error) {
	switch n.Kind {
	case decimal.SignalingNaN:
		return 0, object.ValueError.Errorf("cannot convert signaling NaN to float")
	case decimal.QuietNaN:
		return math.Copysign(libm.NaN(), float64(-bit(n.Negative))), nil
	}
	c := exact(t)
	var buffer [48]byte
	x, _ := floatfmt.Parse(string(c.Append(buffer[:0], n.Decimal, decimal.General, 'e')))
	return x, c.Err
}

//py:method Decimal.__complex__()
func (n *number) toComplex(t *object.Thread) (complex128, error) {
	x, err := n.toFloat(t)
	return complex(x, 0), err
}

//py:slot Decimal.__bool__
func (n *number) isNonzero() bool { return !n.IsZero() }

//py:slot Decimal.__hash__
func (n *number) hash() (int, error) {
	sign := 1 - 2*bit(n.Negative)
	switch n.Kind {
	case decimal.SignalingNaN:
		return 0, object.TypeError.Errorf("Cannot hash a signaling NaN value")
	case decimal.QuietNaN:
		return object.HashIdentity(n.Value()), nil
	case decimal.Infinite:
		return sign * object.HashInfinity, nil
	}
	const tenth = (9*object.HashModulus + 1) / 10 // the inverse of ten
	base, power := uint64(10), n.Exponent
	if power < 0 {
		base, power = tenth, -power
	}
	s, isShort := n.Short()
	if !isShort {
		s.Coefficient = uint64(object.HashBig(object.IntFromBig(n.Coefficient())))
	}
	high, low := bits.Mul64(s.Coefficient, bigint.ModPow64(base, uint64(power), object.HashModulus))
	return object.HashBig(object.Int(sign * int(bits.Rem64(high, low, object.HashModulus)))), nil
}
