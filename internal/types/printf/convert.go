package printf

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/numeral"
)

var nameBytes = object.Intern("__bytes__")

func (f *formatter) appendInt(dst []byte, d *directive, argument object.Value) ([]byte, error) {
	if argument.IsSmallInt() && *d == (directive{verb: 'd', precision: -1}) {
		return text.AppendDecimal(dst, argument.SmallInt()), nil
	}
	n, err := f.toInt(d.verb, argument)
	if err != nil {
		return nil, err
	}
	if d.precision > math.MaxInt32-3 {
		return nil, object.OverflowError.Errorf("precision too large")
	}
	base, prefix := 10, ""
	switch d.verb {
	case 'o':
		base, prefix = 8, "0o"
	case 'x':
		base, prefix = 16, "0x"
	case 'X':
		base, prefix = 16, "0X"
	}
	if !d.alt {
		prefix = ""
	}
	var scratch [48]byte
	digits, err := numeral.AppendInt(f.t, scratch[:0], n, base)
	if err != nil {
		return nil, err
	}
	for i := 0; d.verb == 'X' && i < len(digits); i++ {
		if digits[i] >= 'a' {
			digits[i] -= 'a' - 'A'
		}
	}
	return f.appendNumber(dst, d, prefix, digits, d.precision)
}

// toInt accepts any real number for the decimal verbs, and only integers for the others.
func (f *formatter) toInt(verb rune, argument object.Value) (n object.Value, err error) {
	if argument.IsInt() {
		return argument, nil
	}
	isDecimal := verb == 'd' || verb == 'i' || verb == 'u'
	if convert := argument.Type().Slots.Int; isDecimal && convert != nil {
		if n, err = convert(f.t, argument); err == nil {
			n, err = f.t.CheckIntResult("__int__", n)
		}
	} else {
		n, err = f.t.Index(argument)
	}
	switch {
	case !object.Matches(err, object.TypeError):
		return n, err
	case isDecimal:
		return n, object.TypeError.Errorf("%%%c format: a real number is required, not %s", verb, argument.TypeName())
	}
	return n, object.TypeError.Errorf("%%%c format: an integer is required, not %s", verb, argument.TypeName())
}

func (f *formatter) appendFloat(dst []byte, d *directive, argument object.Value) ([]byte, error) {
	x, err := f.t.ToFloat(argument)
	if f.isBytes && object.Matches(err, object.TypeError) {
		err = object.TypeError.Errorf("float argument required, not %s", argument.TypeName())
	}
	if d.precision < 0 {
		d.precision = 6
	}
	if err == nil {
		err = f.t.Reserve(d.precision)
	}
	if err != nil {
		return nil, err
	}
	var flags floatfmt.Flags
	if d.alt {
		flags = floatfmt.Alternate
	}
	var scratch [32]byte
	return f.appendNumber(dst, d, "", floatfmt.Append(scratch[:0], x, byte(d.verb), d.precision, flags), 0)
}

// appendNumber lays out digits, which may start with a minus sign, after enough zeros to make leastDigits.
func (f *formatter) appendNumber(dst []byte, d *directive, prefix string, digits []byte, leastDigits int) ([]byte, error) {
	sign := d.sign
	if digits[0] == '-' {
		sign, digits = '-', digits[1:]
	}
	zeros := max(leastDigits-len(digits), 0)
	size := len(prefix) + zeros + len(digits)
	if sign != 0 {
		size++
	}
	if err := f.t.Reserve(max(d.width, size)); err != nil {
		return nil, err
	}
	spaces := d.width - size
	if d.zero && !d.left && spaces > 0 {
		zeros, spaces = zeros+spaces, 0
	}
	if !d.left {
		dst, spaces = text.AppendRepeat(dst, " ", spaces), 0
	}
	if sign != 0 {
		dst = append(dst, sign)
	}
	dst = append(text.AppendRepeat(append(dst, prefix...), "0", zeros), digits...)
	return text.AppendRepeat(dst, " ", spaces), nil
}

// appendText serves the verbs s, b, r, a and c.
func (f *formatter) appendText(dst []byte, d *directive, argument object.Value) ([]byte, error) {
	s, err := f.toText(d.verb, argument)
	if err == nil {
		err = f.t.Reserve(max(len(s), d.width))
	}
	if err != nil {
		return nil, err
	}
	if d.precision >= 0 && d.precision < len(s) && d.verb != 'c' {
		if f.isBytes {
			s = s[:d.precision]
		} else {
			s = s[:text.RuneOffset(s, d.precision)]
		}
	}
	if d.width == 0 {
		return append(dst, s...), nil
	}
	spaces := d.width - f.alphabet().Len(s)
	dst = slices.Grow(dst, len(s)+max(spaces, 0))
	if d.left {
		return text.AppendRepeat(append(dst, s...), " ", spaces), nil
	}
	return append(text.AppendRepeat(dst, " ", spaces), s...), nil
}

func (f *formatter) toText(verb rune, argument object.Value) (string, error) {
	var s *object.Str
	var err error
	switch {
	case verb == 's' && !f.isBytes && argument.Is(object.StrType):
		return object.Cast[object.Str](argument).Text(), nil
	case verb == 'c' && f.isBytes:
		return f.toByte(argument)
	case verb == 'c':
		return f.toCharacter(argument)
	case verb == 'r' || verb == 'a':
		s, err = f.t.Repr(argument)
	case f.isBytes:
		return f.toBytes(argument)
	default:
		s, err = f.t.Str(argument)
	}
	if err != nil {
		return "", err
	}
	if verb == 'a' || f.isBytes {
		return text.EscapeNonASCII(s.Text()), nil
	}
	return s.Text(), nil
}

func (f *formatter) toBytes(argument object.Value) (string, error) {
	if data, ok := argument.ByteView(f.t); ok {
		return data, nil
	}
	result, err := f.t.CallSpecial(argument, nameBytes)
	switch {
	case err != nil:
		return "", err
	case !result.IsNull() && result.Kind() == object.KindBytes:
		return object.Cast[object.Bytes](result).Text(), nil
	case !result.IsNull():
		return "", object.TypeError.Errorf("__bytes__ returned non-bytes (type %s)", result.TypeName())
	case !argument.HasBuffer():
		return "", object.TypeError.Errorf("%%b requires a bytes-like object, or an object that implements __bytes__, not '%s'", argument.TypeName())
	}
	copied, err := f.t.Call(object.BytesType.Value(), argument)
	if err != nil {
		return "", err
	}
	return object.Cast[object.Bytes](copied).Text(), nil
}

func (f *formatter) toCharacter(argument object.Value) (string, error) {
	const requirement = "%c requires an int or a unicode character"
	if s, ok := argument.AsStr(); ok {
		if s.Len() != 1 {
			return "", object.TypeError.Errorf("%s, not a string of length %d", requirement, s.Len())
		}
		return s.Text(), nil
	}
	code, err := f.t.ClampedInt(argument)
	switch {
	case object.Matches(err, object.TypeError):
		return "", object.TypeError.Errorf("%s, not %s", requirement, argument.Type().FullName())
	case err != nil:
		return "", err
	case uint(code) > text.MaxRune:
		return "", object.OverflowError.Errorf("%%c arg not in range(0x110000)")
	}
	return text.FromRune(rune(code)), nil
}

func (f *formatter) toByte(argument object.Value) (string, error) {
	const requirement = "%c requires an integer in range(256) or a single byte"
	if data, ok := argument.ByteView(f.t); ok {
		if len(data) != 1 {
			return "", object.TypeError.Errorf("%s, not a %s object of length %d", requirement, argument.Type().Layout.ShortName(), len(data))
		}
		return data, nil
	}
	if !argument.HasIndex() {
		return "", object.TypeError.Errorf("%s, not %s", requirement, argument.Type().FullName())
	}
	code, err := f.t.ClampedInt(argument)
	if err == nil && uint(code) > math.MaxUint8 {
		err = object.OverflowError.Errorf("%%c arg not in range(256)")
	}
	return string([]byte{byte(code)}), err
}
