package bytestype

import (
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// hex returns two hexadecimal digits for each byte. If sep is given, it stands
// between groups of bytes_per_sep bytes, counted from the right if that is positive.
//
// >>> b'abc'.hex(':', 2)
// '61:6263'
//
//py:method bytes.hex(sep=?, bytes_per_sep=1)
//py:method bytearray.hex(sep=?, bytes_per_sep=1)
func hex(t *object.Thread, self, sep object.Value, groupSize int32) (*object.Str, error) {
	own := borrow(t, self)
	defer own.release(t)
	return hexOf(t, own.data, sep, int(groupSize))
}

// Hex returns data.hex(sep, groupSize). Sep is Null for none.
func Hex(t *object.Thread, data []byte, sep object.Value, groupSize int) (*object.Str, error) {
	return hexOf(t, text.View(data), sep, groupSize)
}

func hexOf(t *object.Thread, data string, sep object.Value, groupSize int) (*object.Str, error) {
	separator, err := hexSeparator(t, sep)
	if err == nil {
		err = t.ReserveEach(len(data), 3)
	}
	if err != nil || data == "" {
		return object.EmptyStr, err
	}
	if sep.IsNull() || groupSize == 0 {
		result, out := t.AllocStr(2*len(data), 2*len(data))
		text.PutHex(out, data)
		return result, nil
	}
	group := max(groupSize, -groupSize)
	untilSeparator := group
	if groupSize > 0 {
		untilSeparator = (len(data)-1)%group + 1
	}
	size := 2*len(data) + (len(data)-1)/group
	result, out := t.AllocStr(size, size)
	out = out[:0]
	for _, b := range []byte(data) {
		if untilSeparator == 0 {
			out, untilSeparator = append(out, separator), group
		}
		out = text.AppendHex(out, rune(b), 2)
		untilSeparator--
	}
	return result, nil
}

func hexSeparator(t *object.Thread, sep object.Value) (byte, error) {
	if sep.IsNull() {
		return 0, nil
	}
	length, err := t.Len(sep)
	if err != nil {
		return 0, err
	}
	var spelled string
	if s, ok := sep.AsStr(); ok {
		spelled = s.Text()
	} else if b, ok := sep.AsBytes(); ok {
		spelled = b.Text()
	} else if length == 1 {
		return 0, object.TypeError.Errorf("sep must be str or bytes.")
	}
	switch {
	case length != 1 || spelled == "":
		return 0, object.ValueError.Errorf("sep must be length 1.")
	case spelled[0] >= utf8.RuneSelf:
		return 0, object.ValueError.Errorf("sep must be ASCII.")
	}
	return spelled[0], nil
}

// fromHex returns the bytes that pairs of hexadecimal digits denote. White space may stand between pairs.
//
//py:classmethod bytes.fromhex(string, /)
//py:classmethod bytearray.fromhex(string, /)
func fromHex(t *object.Thread, cls *object.Type, source object.Value) (object.Value, error) {
	var digits string
	if s, ok := source.AsStr(); ok {
		if digits = s.Text(); !s.IsASCII() {
			return object.Null, notHexadecimal(text.ASCIIPrefixLen(digits))
		}
	} else if !source.HasBuffer() {
		return object.Null, object.TypeError.Errorf("fromhex() argument must be str or bytes-like, not %s", source.Type().FullName())
	} else {
		buffer, err := t.GetBuffer(source, object.BufferSimple)
		if err != nil {
			return object.Null, err
		}
		defer buffer.Release(t)
		digits = text.View(buffer.Data)
	}
	data, err := parseHex(t, digits)
	if err != nil {
		return object.Null, err
	}
	result := data.Value()
	if cls.Layout == object.ByteArrayType {
		result = object.NewByteArray([]byte(data.Text())).Value()
	}
	if cls == cls.Layout {
		return result, nil
	}
	return t.Call(cls.Value(), result)
}

func parseHex(t *object.Thread, digits string) (*object.Bytes, error) {
	if err := t.Reserve(len(digits) / 2); err != nil {
		return nil, err
	}
	result, data := t.AllocBytes(len(digits) / 2)
	for size, i := 0, 0; ; i++ {
		pairs := text.PutUnhexed(data[size:], digits[i:])
		switch size, i = size+pairs, i+2*pairs; {
		case i == len(digits):
			return t.Subbytes(result, result.Text()[:size]), nil
		case text.Bytes.IsSpace(digits[i : i+1]):
		case text.HexValue(digits[i]) < 0:
			return nil, notHexadecimal(i)
		case i+1 == len(digits):
			return nil, object.ValueError.Errorf("fromhex() arg must contain an even number of hexadecimal digits")
		default:
			return nil, notHexadecimal(i + 1)
		}
	}
}

func notHexadecimal(position int) error {
	return object.ValueError.Errorf("non-hexadecimal number found in fromhex() arg at position %d", position)
}
