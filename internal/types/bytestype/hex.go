package bytestype

import (
	"strings"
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
	result, out := object.AllocStr(size, size)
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
	result := object.NewBytes(data).Value()
	if cls.Layout == object.ByteArrayType {
		result = object.NewByteArray(data).Value()
	}
	if cls == cls.Layout {
		return result, nil
	}
	return t.Call(cls.Value(), result)
}

func parseHex(t *object.Thread, digits string) ([]byte, error) {
	if err := t.Reserve(len(digits) / 2); err != nil {
		return nil, err
	}
	data := make([]byte, 0, len(digits)/2)
	for i := 0; i < len(digits); i++ {
		for ; i+2 < len(digits) && text.HexValue(digits[i])|text.HexValue(digits[i+1]) >= 0; i += 2 {
			data = append(data, byte(text.HexValue(digits[i])<<4|text.HexValue(digits[i+1])))
		}
		high := text.HexValue(digits[i])
		switch {
		case high < 0 && strings.IndexByte(" \t\n\v\f\r", digits[i]) >= 0:
			continue
		case high < 0:
			return nil, notHexadecimal(i)
		case i+1 == len(digits):
			return nil, object.ValueError.Errorf("fromhex() arg must contain an even number of hexadecimal digits")
		}
		i++
		low := text.HexValue(digits[i])
		if low < 0 {
			return nil, notHexadecimal(i)
		}
		data = append(data, byte(high<<4|low))
	}
	return data, nil
}

func notHexadecimal(position int) error {
	return object.ValueError.Errorf("non-hexadecimal number found in fromhex() arg at position %d", position)
}
