package codecs

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/codec"
	"github.com/krait/krait/internal/types/transcode"
)

// Every encoder and decoder returns its result and how much of the input it used.

func encodeWith(t *object.Thread, encoder transcode.Coder, s *object.Str, errors string) (*object.Tuple, error) {
	encoded, err := encoder.Encode(t, "", s, errors)
	return object.NewPair(object.ValueOrNone(encoded), object.Int(s.Len())), err
}

func decodeWith(t *object.Thread, decoder transcode.Coder, data []byte, errors string, final bool) (*object.Tuple, error) {
	decoded, used, err := decoder.Decode(t, text.View(data), 0, errors, final)
	return object.NewPair(object.ValueOrNone(decoded), object.Int(used)), err
}

func encodeWide(t *object.Thread, s *object.Str, errors string, unitSize, order int) (*object.Tuple, error) {
	encoded, err := transcode.EncodeWide(t, s, errors, unitSize, order)
	return object.NewPair(object.ValueOrNone(encoded), object.Int(s.Len())), err
}

func decodeWide(t *object.Thread, data []byte, errors string, unitSize, order int, final bool) (*object.Tuple, error) {
	decoded, used, _, err := transcode.DecodeWide(t, text.View(data), errors, unitSize, order, final)
	return object.NewPair(object.ValueOrNone(decoded), object.Int(used)), err
}

// detectWide is decodeWide with the byte order as a third result.
func detectWide(t *object.Thread, data []byte, errors string, unitSize, order int, final bool) (*object.Tuple, error) {
	decoded, used, order, err := transcode.DecodeWide(t, text.View(data), errors, unitSize, order, final)
	return object.NewTuple(object.ValueOrNone(decoded), object.Int(used), object.Int(order)), err
}

//py:function _codecs.ascii_encode(str, errors=None, /)
func encodeASCII(t *object.Thread, s *object.Str, errors string) (*object.Tuple, error) {
	return encodeWith(t, transcode.ASCIIEncoder(), s, errors)
}

//py:function _codecs.ascii_decode(data, errors=None, /)
func decodeASCII(t *object.Thread, data []byte, errors string) (*object.Tuple, error) {
	return decodeWith(t, transcode.ASCIIDecoder(), data, errors, true)
}

//py:function _codecs.latin_1_encode(str, errors=None, /)
func encodeLatin1(t *object.Thread, s *object.Str, errors string) (*object.Tuple, error) {
	return encodeWith(t, transcode.Latin1Encoder(), s, errors)
}

//py:function _codecs.latin_1_decode(data, errors=None, /)
func decodeLatin1(t *object.Thread, data []byte, errors string) (*object.Tuple, error) {
	return decodeWith(t, transcode.Latin1Decoder(), data, errors, true)
}

//py:function _codecs.utf_7_encode(str, errors=None, /)
func encodeUTF7(t *object.Thread, s *object.Str, errors string) (*object.Tuple, error) {
	return encodeWith(t, transcode.Coder{Name: "utf7", Step: codec.EncodeUTF7}, s, errors)
}

//py:function _codecs.utf_7_decode(data, errors=None, final=False, /)
func decodeUTF7(t *object.Thread, data []byte, errors string, final bool) (*object.Tuple, error) {
	return decodeWith(t, transcode.Coder{Name: "utf7", Step: codec.DecodeUTF7}, data, errors, final)
}

//py:function _codecs.utf_8_encode(str, errors=None, /)
func encodeUTF8(t *object.Thread, s *object.Str, errors string) (*object.Tuple, error) {
	return encodeWith(t, transcode.UTF8Encoder(), s, errors)
}

//py:function _codecs.utf_8_decode(data, errors=None, final=False, /)
func decodeUTF8(t *object.Thread, data []byte, errors string, final bool) (*object.Tuple, error) {
	return decodeWith(t, transcode.UTF8Decoder(), data, errors, final)
}

//py:function _codecs.utf_16_encode(str, errors=None, byteorder=0, /)
func encodeUTF16(t *object.Thread, s *object.Str, errors string, order int) (*object.Tuple, error) {
	return encodeWide(t, s, errors, 2, order)
}

//py:function _codecs.utf_16_decode(data, errors=None, final=False, /)
func decodeUTF16(t *object.Thread, data []byte, errors string, final bool) (*object.Tuple, error) {
	return decodeWide(t, data, errors, 2, transcode.UnknownOrder, final)
}

//py:function _codecs.utf_16_ex_decode(data, errors=None, byteorder=0, final=False, /)
func detectUTF16(t *object.Thread, data []byte, errors string, order int, final bool) (*object.Tuple, error) {
	return detectWide(t, data, errors, 2, order, final)
}

//py:function _codecs.utf_16_le_encode(str, errors=None, /)
func encodeUTF16LE(t *object.Thread, s *object.Str, errors string) (*object.Tuple, error) {
	return encodeWide(t, s, errors, 2, transcode.LittleEndian)
}

//py:function _codecs.utf_16_le_decode(data, errors=None, final=False, /)
func decodeUTF16LE(t *object.Thread, data []byte, errors string, final bool) (*object.Tuple, error) {
	return decodeWide(t, data, errors, 2, transcode.LittleEndian, final)
}

//py:function _codecs.utf_16_be_encode(str, errors=None, /)
func encodeUTF16BE(t *object.Thread, s *object.Str, errors string) (*object.Tuple, error) {
	return encodeWide(t, s, errors, 2, transcode.BigEndian)
}

//py:function _codecs.utf_16_be_decode(data, errors=None, final=False, /)
func decodeUTF16BE(t *object.Thread, data []byte, errors string, final bool) (*object.Tuple, error) {
	return decodeWide(t, data, errors, 2, transcode.BigEndian, final)
}

//py:function _codecs.utf_32_encode(str, errors=None, byteorder=0, /)
func encodeUTF32(t *object.Thread, s *object.Str, errors string, order int) (*object.Tuple, error) {
	return encodeWide(t, s, errors, 4, order)
}

//py:function _codecs.utf_32_decode(data, errors=None, final=False, /)
func decodeUTF32(t *object.Thread, data []byte, errors string, final bool) (*object.Tuple, error) {
	return decodeWide(t, data, errors, 4, transcode.UnknownOrder, final)
}

//py:function _codecs.utf_32_ex_decode(data, errors=None, byteorder=0, final=False, /)
func detectUTF32(t *object.Thread, data []byte, errors string, order int, final bool) (*object.Tuple, error) {
	return detectWide(t, data, errors, 4, order, final)
}

//py:function _codecs.utf_32_le_encode(str, errors=None, /)
func encodeUTF32LE(t *object.Thread, s *object.Str, errors string) (*object.Tuple, error) {
	return encodeWide(t, s, errors, 4, transcode.LittleEndian)
}

//py:function _codecs.utf_32_le_decode(data, errors=None, final=False, /)
func decodeUTF32LE(t *object.Thread, data []byte, errors string, final bool) (*object.Tuple, error) {
	return decodeWide(t, data, errors, 4, transcode.LittleEndian, final)
}

//py:function _codecs.utf_32_be_encode(str, errors=None, /)
func encodeUTF32BE(t *object.Thread, s *object.Str, errors string) (*object.Tuple, error) {
	return encodeWide(t, s, errors, 4, transcode.BigEndian)
}

//py:function _codecs.utf_32_be_decode(data, errors=None, final=False, /)
func decodeUTF32BE(t *object.Thread, data []byte, errors string, final bool) (*object.Tuple, error) {
	return decodeWide(t, data, errors, 4, transcode.BigEndian, final)
}
