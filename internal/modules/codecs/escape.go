package codecs

import (
	"cmp"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/codec"
	"github.com/krait/krait/internal/types/transcode"
)

// bytesOrText is an argument that is bytes-like, or a str that stands for its UTF-8.
type bytesOrText []byte

func (data *bytesOrText) FromPython(t *object.Thread, v object.Value) error {
	if s, ok := v.AsStr(); ok {
		encoded, err := transcode.Encode(t, s, "", "")
		if err == nil {
			*data = encoded.Data()
		}
		return err
	}
	buffer, err := t.GetBuffer(v, object.BufferSimple)
	defer buffer.Release(t)
	if err == nil {
		err = t.Reserve(len(buffer.Data))
	}
	if err == nil {
		*data = append(*data, buffer.Data...)
	}
	return err
}

//py:function _codecs.readbuffer_encode(data, errors=None, /)
func encodeBuffer(data bytesOrText, _ string) *object.Tuple {
	return object.NewPair(object.NewBytes(data).Value(), object.Int(len(data)))
}

//py:function _codecs.unicode_escape_encode(str, errors=None, /)
func encodeUnicodeEscape(t *object.Thread, s *object.Str, errors string) (*object.Tuple, error) {
	return encodeWith(t, transcode.Coder{Name: "unicodeescape", Step: codec.EncodeUnicodeEscape}, s, errors)
}

//py:function _codecs.unicode_escape_decode(data, errors=None, final=True, /)
func decodeUnicodeEscape(t *object.Thread, data bytesOrText, errors string, final bool) (*object.Tuple, error) {
	var unescaper codec.Unescaper
	result, err := decodeWith(t, transcode.Coder{Name: "unicodeescape", Step: unescaper.DecodeText}, data, errors, final)
	if err != nil {
		return nil, err
	}
	return result, warnOfEscape(t, "", unescaper.FirstInvalid)
}

//py:function _codecs.raw_unicode_escape_encode(str, errors=None, /)
func encodeRawUnicodeEscape(t *object.Thread, s *object.Str, errors string) (*object.Tuple, error) {
	return encodeWith(t, transcode.Coder{Name: "rawunicodeescape", Step: codec.EncodeRawUnicodeEscape}, s, errors)
}

//py:function _codecs.raw_unicode_escape_decode(data, errors=None, final=True, /)
func decodeRawUnicodeEscape(t *object.Thread, data bytesOrText, errors string, final bool) (*object.Tuple, error) {
	return decodeWith(t, transcode.Coder{Name: "rawunicodeescape", Step: codec.DecodeRawUnicodeEscape}, data, errors, final)
}

//py:function _codecs.escape_encode(data, errors=None, /)
func encodeEscape(t *object.Thread, data *object.Bytes, _ string) (*object.Tuple, error) {
	if err := t.ReserveEach(data.Len(), len(`\xff`)); err != nil {
		return nil, err
	}
	return object.NewPair(object.NewBytes(codec.EscapeBytes(data.Text())).Value(), object.Int(data.Len())), nil
}

//py:function _codecs.escape_decode(data, errors=None, /)
func decodeEscape(t *object.Thread, data bytesOrText, errors string) (*object.Tuple, error) {
	var unescaper codec.Unescaper
	var out []byte
	for at := 0; at < len(data); {
		var stop int
		var fault codec.Fault
		out, stop, fault = unescaper.DecodeBytes(out, text.View(data[at:]), true)
		switch at += stop; {
		case fault.Size == 0:
		case fault.Reason == codec.TrailingBackslash:
			return nil, object.ValueError.Errorf("%s", fault.Reason)
		case cmp.Or(errors, "strict") == "strict":
			return nil, object.ValueError.Errorf("%s at position %d", fault.Reason, at)
		case errors == "replace":
			out = append(out, '?')
		case errors != "ignore":
			return nil, object.ValueError.Errorf("decoding error; unknown error handling code: %s", errors)
		}
		at += fault.Size
	}
	return object.NewPair(object.NewBytes(out).Value(), object.Int(len(data))), warnOfEscape(t, "b", unescaper.FirstInvalid)
}

func warnOfEscape(t *object.Thread, prefix, escape string) error {
	if escape == "" {
		return nil
	}
	kind := ""
	if escape[0]-'0' < 8 {
		kind = "octal "
	}
	return t.Warnf(object.DeprecationWarning,
		`%s"\%s" is an invalid %sescape sequence. Such sequences will not work in the future. `, prefix, escape, kind)
}
