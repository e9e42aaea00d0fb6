package codecs

import (
	"encoding/binary"
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/codec"
	"github.com/krait/krait/internal/types/transcode"
)

// undefined marks a byte without a meaning in a decoding table.
const undefined = '\ufffe'

const mapsToUndefined = "character maps to <undefined>"

// An encodingMap is the inverse of a decoding table. It never changes.
type encodingMap struct {
	object.Object
	bytes map[rune]byte
	low   [256]uint16 // one more than the byte for each of the first characters, or zero
}

var encodingMapType = object.Define[encodingMap]("EncodingMap", nil, 0)

// buildMap returns the mapping that encodes what a table of 256 characters decodes.
//
//py:function _codecs.charmap_build(map, /)
func buildMap(table string) (*encodingMap, error) {
	if table == "" {
		return nil, object.TypeError.Errorf("bad argument type for built-in operation")
	}
	m := object.New[encodingMap](encodingMapType)
	m.bytes = make(map[rune]byte, math.MaxUint8+1)
	for code := 0; code <= math.MaxUint8 && table != ""; code++ {
		r, size := text.DecodeRune(table)
		if table = table[size:]; r != undefined {
			if m.bytes[r] = byte(code); r < 256 {
				m.low[r] = uint16(code) + 1
			}
		}
	}
	return m, nil
}

// size returns the map's size in memory, in bytes.
//
//py:method EncodingMap.size()
func (m *encodingMap) size() int { return m.Type().BasicSize() + len(m.bytes)*object.WordSize }

// A charmap codes one character at a time through any mapping.
type charmap struct {
	t       *object.Thread
	mapping object.Value
	err     error
}

//py:function _codecs.charmap_encode(str, errors=None, mapping=None, /)
func encodeCharmap(t *object.Thread, s *object.Str, errors string, mapping object.Value) (*object.Tuple, error) {
	if mapping.IsNone() {
		return encodeLatin1(t, s, errors)
	}
	c := charmap{t: t, mapping: mapping}
	return encodeWith(t, transcode.Coder{Name: "charmap", Step: c.encode, Failure: &c.err}, s, errors)
}

//py:function _codecs.charmap_decode(data, errors=None, mapping=None, /)
func decodeCharmap(t *object.Thread, data []byte, errors string, mapping object.Value) (*object.Tuple, error) {
	if mapping.IsNone() {
		return decodeLatin1(t, data, errors)
	}
	c := charmap{t: t, mapping: mapping}
	return decodeWith(t, transcode.Coder{Name: "charmap", Step: c.decode, Failure: &c.err}, data, errors, true)
}

// lookup returns None for a code that the mapping lacks, or after a failure.
func (c *charmap) lookup(code rune) object.Value {
	if c.err != nil {
		return object.None
	}
	value, err := c.t.LookupItem(c.mapping, object.Int(int(code)))
	c.err = object.Suppress(err, object.LookupError)
	return value.OrNone()
}

func (c *charmap) encode(dst []byte, src string, _ bool) ([]byte, int, codec.Fault) {
	low := new([256]uint16)
	if c.mapping.Is(encodingMapType) {
		low = &object.Cast[encodingMap](c.mapping).low
	}
	for i := 0; i < len(src); {
		r, size := text.DecodeRune(src[i:])
		if r < 256 && low[r] != 0 {
			dst, i = append(dst, byte(low[r]-1)), i+size
			continue
		}
		var ok bool
		if dst, ok = c.appendEncoded(dst, r); !ok {
			return dst, i, codec.Fault{Size: size + codec.RunSize(src[i+size:], c.isUnmapped), Reason: mapsToUndefined}
		}
		i += size
	}
	return dst, len(src), codec.Fault{}
}

func (c *charmap) isUnmapped(r rune) bool {
	_, ok := c.appendEncoded(nil, r)
	return !ok
}

func (c *charmap) appendEncoded(dst []byte, r rune) ([]byte, bool) {
	if c.mapping.Is(encodingMapType) {
		if b, ok := object.Cast[encodingMap](c.mapping).bytes[r]; ok {
			return append(dst, b), true
		}
		return dst, false
	}
	value := c.lookup(r)
	if data, ok := value.AsBytes(); ok {
		if c.err = c.t.Reserve(data.Len()); c.err == nil {
			return append(dst, data.Text()...), true
		}
	} else if code, ok := value.AsInt(); ok && uint(code) <= math.MaxUint8 {
		return append(dst, byte(code)), true
	} else if value.IsInt() {
		c.err = object.TypeError.Errorf("character mapping must be in range(256)")
	} else if !value.IsNone() {
		c.err = object.TypeError.Errorf("character mapping must return integer, bytes or None, not %s", value.TypeName())
	}
	return dst, false
}

func (c *charmap) decode(dst []byte, src string, _ bool) ([]byte, int, codec.Fault) {
	var known [256]uint32 // what a table has given for each byte: up to three bytes, under their number
	for i := range len(src) {
		if packed := known[src[i]]; packed != 0 {
			dst = binary.LittleEndian.AppendUint32(dst, packed)[:len(dst)+int(packed>>24)]
			continue
		}
		decoded := c.decodeByte(src[i])
		if decoded == string(undefined) || c.err != nil {
			return dst, i, codec.Fault{Size: 1, Reason: mapsToUndefined}
		}
		if dst = append(dst, decoded...); len(decoded) < 4 && c.mapping.Is(object.StrType) {
			packed := [4]byte{3: byte(len(decoded))}
			text.Put(packed[:], decoded)
			known[src[i]] = binary.LittleEndian.Uint32(packed[:])
		}
	}
	return dst, len(src), codec.Fault{}
}

func (c *charmap) decodeByte(b byte) string {
	if c.mapping.Is(object.StrType) {
		table := object.Cast[object.Str](c.mapping)
		if int(b) >= table.Len() {
			return string(undefined)
		}
		rest := table.Text()[table.Offset(int(b)):]
		return rest[:text.SizeFromLead(rest[0])]
	}
	value := c.lookup(rune(b))
	if s, ok := value.AsStr(); ok {
		c.err = c.t.Reserve(len(s.Text()))
		return s.Text()
	} else if code, ok := value.AsInt(); ok && uint(code) <= text.MaxRune {
		return text.FromRune(rune(code))
	} else if value.IsInt() {
		c.err = object.TypeError.Errorf("character mapping must be in range(0x110000)")
	} else if !value.IsNone() {
		c.err = object.TypeError.Errorf("character mapping must return integer, None or str")
	}
	return string(undefined)
}
