// Package numeral turns numbers into text, and prepares text to be read as a
// number, for int, float and complex alike.
package numeral

import (
	"strconv"
	"unicode/utf8"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/formatspec"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd"
)

// ASCII returns s with the digits and spaces of every script replaced by ASCII's.
// Other characters outside ASCII become question marks, which no number contains.
func ASCII(s *object.Str) string {
	if s.IsASCII() {
		return s.Text()
	}
	plain := make([]byte, 0, s.Len())
	for rest := s.Text(); rest != ""; {
		r, size := text.DecodeRune(rest)
		switch digit := ucd.Decimal(r); {
		case r < utf8.RuneSelf:
		case digit >= 0:
			r = '0' + rune(digit)
		case ucd.IsSpace(r):
			r = ' '
		default:
			r = '?'
		}
		plain, rest = append(plain, byte(r)), rest[size:]
	}
	return text.Freeze(plain)
}

// Text returns the text to parse from a str or a bytes-like object, or false for anything else.
func Text(t *object.Thread, v object.Value) (string, bool) {
	if s, ok := v.AsStr(); ok {
		return ASCII(s), true
	}
	if b, ok := v.AsBytes(); ok {
		return b.Text(), true
	}
	buffer, err := t.GetBuffer(v, object.BufferSimple)
	defer buffer.Release(t)
	return string(buffer.Data), err == nil
}

// LimitError turns bigint's refusal of too many digits into a ValueError, and returns other errors as they are.
func LimitError(err error) error {
	if limit, ok := err.(*bigint.DigitLimitError); ok {
		return object.ValueError.Errorf("%s", limit)
	}
	return err
}

// AppendInt appends the int v in base 2, 8, 10 or 16, without a prefix.
func AppendInt(t *object.Thread, dst []byte, v object.Value, base int) ([]byte, error) {
	if v.IsSmallInt() && base == 10 {
		return text.AppendDecimal(dst, v.SmallInt()), nil
	} else if v.IsSmallInt() {
		return strconv.AppendInt(dst, int64(v.SmallInt()), base), nil
	}
	if w, ok := v.AsWide(); ok && (base >= 10 || w.High == 0) {
		return w.Append(dst, base), nil
	}
	n := v.Big()
	if err := t.Reserve(n.BitLen()); err != nil {
		return nil, err
	}
	// Passing dst on would move the caller's buffer to the heap.
	digits, err := bigint.Append(object.ScratchBytes.Take(t), n, base, t.Interp.MaxStrDigits, t.Poll)
	dst = append(dst, digits...)
	object.ScratchBytes.PutBack(t, digits[:0])
	return dst, LimitError(err)
}

// AppendFormatted appends an int, float or complex of any class, as its built-in class formats it for a spec that is not empty.
func AppendFormatted(t *object.Thread, dst []byte, v object.Value, spec string) ([]byte, error) {
	subject := formatspec.ForComplex
	if v.IsInt() {
		subject = formatspec.ForInt
	} else if v.IsFloat() {
		subject = formatspec.ForFloat
	}
	parsed, err := t.ParseSpec(spec, v.TypeName(), subject)
	if err != nil {
		return nil, err
	}
	switch subject {
	case formatspec.ForInt:
		return appendFormattedInt(t, dst, v, *parsed) // a copy, because converting v may run Python code
	case formatspec.ForFloat:
		return parsed.AppendFloat(dst, v.Float()), nil
	}
	return parsed.AppendComplex(dst, object.Cast[object.Complex](v).Complex), nil
}

func appendFormattedInt(t *object.Thread, dst []byte, v object.Value, spec formatspec.Spec) ([]byte, error) {
	n, fits := v.AsInt()
	switch {
	case spec.Type == 'c' && !fits:
		return nil, object.OverflowError.Errorf("Python int too large to convert to C long")
	case spec.Type == 'c' && uint(n) > utf8.MaxRune:
		return nil, object.OverflowError.Errorf("%%c arg not in range(0x110000)")
	case spec.WantsFloat():
		x, err := t.ToFloat(v)
		return spec.AppendFloat(dst, x), err
	case fits:
		return spec.AppendInt(dst, int64(n)), nil
	}
	var buffer [64]byte
	digits, err := AppendInt(t, buffer[:0], v, spec.Base())
	if err != nil {
		return nil, err
	}
	return spec.AppendDigits(dst, digits), nil
}

// format returns the number laid out as the specification says.
//
//py:method int.__format__(format_spec, /)
//py:method float.__format__(format_spec, /)
//py:method complex.__format__(format_spec, /)
func format(t *object.Thread, v object.Value, spec string) (*object.Str, error) {
	if spec == "" {
		return t.Str(v)
	}
	var buffer [64]byte
	formatted, err := AppendFormatted(t, buffer[:0], v, spec)
	return t.CopyStr(formatted), err
}
