package builtins

import (
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// repr returns text that describes the object, and that often could be evaluated to make it again.
//
//py:function builtins.repr(obj, /)
func repr(t *object.Thread, v object.Value) (*object.Str, error) { return t.Repr(v) }

// ascii returns the object's repr with every character outside ASCII escaped.
//
//py:function builtins.ascii(obj, /)
func ascii(t *object.Thread, v object.Value) (*object.Str, error) {
	s, err := t.Repr(v)
	if err != nil || s.IsASCII() {
		return s, err
	}
	const longestGrowth = 3 // from the two bytes of U+0100 to its six-character escape
	if err := t.ReserveEach(len(s.Text()), longestGrowth); err != nil {
		return nil, err
	}
	return object.NewASCII(text.EscapeNonASCII(s.Text())), nil
}

// format returns the value laid out by its __format__ method.
//
//py:function builtins.format(value, format_spec='', /)
func format(t *object.Thread, v object.Value, spec *object.Str) (*object.Str, error) {
	return t.Format(v, spec)
}

// chr returns the character with the given code point.
//
//py:function builtins.chr(i, /)
func chr(t *object.Thread, v object.Value) (*object.Str, error) {
	code, err := t.ClampedInt(v)
	if err != nil {
		return nil, err
	}
	if uint(code) > utf8.MaxRune {
		return nil, object.ValueError.Errorf("chr() arg not in range(0x110000)")
	}
	return object.Char(rune(code)), nil
}

// ord returns the code point of one character, or the value of one byte.
//
//py:function builtins.ord(character, /)
func ord(t *object.Thread, v object.Value) (int, error) {
	var length int
	if s, ok := v.AsStr(); ok {
		if length = s.Len(); length == 1 {
			r, _ := text.DecodeRune(s.Text())
			return int(r), nil
		}
	} else if b, ok := v.AsBytes(); ok {
		if length = b.Len(); length == 1 {
			return int(b.Data()[0]), nil
		}
	} else if b, ok := v.AsByteArray(); ok {
		t.Lock(&b.Lock)
		data := b.Data
		t.Unlock()
		if length = len(data); length == 1 {
			return int(data[0]), nil
		}
	} else {
		return 0, object.TypeError.Errorf("ord() expected string of length 1, but %s found", v.TypeName())
	}
	return 0, object.TypeError.Errorf("ord() expected a character, but string of length %d found", length)
}
