// Package binascii converts between binary data and the ways of writing it in ASCII.
package binascii

import (
	"hash/crc32"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/bytestype"
	"github.com/krait/krait/internal/types/element"
)

var (
	// The input is not in the expected encoding.
	errorType = object.DefineException("binascii.Error", object.ValueError)

	// The input ends too soon.
	incompleteType = object.DefineException("binascii.Incomplete", object.ExceptionType)
)

// Converts between binary data and the ways of writing it in ASCII.
//
//py:module binascii
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, errorType, incompleteType)
	return nil
}

// An encoded is the argument of a decoder: bytes-like, or a str of ASCII. Decoders run no Python code, so it needs no hold.
type encoded []byte

func (e *encoded) FromPython(t *object.Thread, v object.Value) error {
	if s, ok := v.AsStr(); ok {
		if *e = text.BytesOf(s.Text()); !s.IsASCII() {
			return object.ValueError.Errorf("string argument should contain only ASCII characters")
		}
		return t.Reserve(len(*e))
	}
	buffer, err := t.GetBuffer(v, object.BufferSimple)
	if err != nil {
		return object.TypeError.Errorf("argument should be bytes, buffer or ASCII string, not '%s'", v.TypeName())
	}
	*e = buffer.Data
	buffer.Release(t)
	return t.Reserve(len(*e))
}

// toHex returns two hexadecimal digits for each byte, with sep between groups of bytes_per_sep.
// Groups are counted from the right, or from the left if that is negative.
//
//py:function binascii.b2a_hex(data, sep=?, bytes_per_sep=1)
//py:function binascii.hexlify(data, sep=?, bytes_per_sep=1)
func toHex(t *object.Thread, data []byte, sep object.Value, bytesPerSep int32) (*object.Bytes, error) {
	digits, err := bytestype.Hex(t, data, sep, int(bytesPerSep))
	if err != nil {
		return nil, err
	}
	return object.BytesFromString(digits.Text()), nil
}

// fromHex returns the bytes that pairs of hexadecimal digits stand for.
//
//py:function binascii.a2b_hex(hexstr, /)
//py:function binascii.unhexlify(hexstr, /)
func fromHex(t *object.Thread, digits encoded) (*object.Bytes, error) {
	if len(digits)%2 != 0 {
		return nil, errorType.Errorf("Odd-length string")
	}
	result, data := t.AllocBytes(len(digits) / 2)
	if text.PutUnhexed(data, text.View(digits)) < len(data) {
		return nil, errorType.Errorf("Non-hexadecimal digit found")
	}
	return result, nil
}

// checksum32 continues a CRC-32 from the given value.
//
//py:function binascii.crc32(data, crc=0, /)
func checksum32(data []byte, crc element.LowBits) uint32 {
	return crc32.Update(uint32(crc), crc32.IEEETable, data)
}

// checksum16 continues a 16-bit CRC-CCITT from the given value.
//
//py:function binascii.crc_hqx(data, crc, /)
func checksum16(data []byte, start element.LowBits) int {
	crc := uint16(start)
	for _, b := range data {
		// One byte of division by x**16 + x**12 + x**5 + 1.
		top := crc>>8 ^ uint16(b)
		top ^= top >> 4
		crc = crc<<8 ^ top<<12 ^ top<<5 ^ top
	}
	return int(crc)
}
