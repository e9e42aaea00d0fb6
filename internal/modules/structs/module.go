// Package structs provides _struct, which converts between values and C structs held in bytes.
package structs

import (
	"reflect"
	"strings"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

// A format is malformed, or the values do not fit it.
var errorType = object.DefineException("struct.error", object.ExceptionType)

// Converts between Python values and C structs held in bytes.
//
// A format may start with a byte order: @ native with alignment (the default),
// = native, < little-endian, > or ! big-endian. Codes follow, each with an optional count:
// x padding, c one byte, ? bool, b h i l q signed integers, B H I L Q unsigned ones,
// n N P native sizes and pointers, e f d floats, F D complex numbers,
// s bytes of that length, p bytes after a length byte.
//
//py:module _struct
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, structType, errorType)
	return nil
}

// A format is a parsed format string. It never changes.
type format struct {
	text string
	*layout.Record
}

func formatText(t *object.Thread, v object.Value) (string, error) {
	if s, ok := v.AsStr(); ok {
		if s.IsASCII() {
			return s.Text(), nil
		}
		_, err := transcode.Encode(t, s, "ascii", "")
		return "", err
	}
	if b, ok := v.AsBytes(); ok {
		return b.Text(), nil
	}
	return "", object.TypeError.Errorf("Struct() argument 1 must be a str or bytes object, not %s", v.TypeName())
}

var recentFormats = object.NewState[struct {
	object.Lock
	byText map[string]*layout.Record
}]()

const maxRecentFormats = 100

// A thread also remembers a few formats by their objects, which are nearly always constants.
var lastFormats = object.NewState[[13]struct {
	source object.Value
	format format
}]()

func (f *format) FromPython(t *object.Thread, v object.Value) error {
	last := &lastFormats.OfThread(t)[v.Bits()/object.WordSize%13]
	if last.source == v {
		*f = last.format
		return nil
	}
	err := f.parse(t, v)
	if err == nil && v.Is(object.StrType) && len(f.text) <= 64 {
		last.source, last.format = v, *f
	}
	return err
}

func (f *format) parse(t *object.Thread, v object.Value) (err error) {
	if f.text, err = formatText(t, v); err != nil {
		return err
	}
	recent := recentFormats.Of(t)
	t.Lock(&recent.Lock)
	defer t.Unlock()
	if f.Record = recent.byText[f.text]; f.Record != nil {
		return nil
	}
	if strings.Contains(f.text, "\x00") {
		return errorType.Errorf("embedded null character")
	}
	if f.Record, err = layout.ParseRecord(f.text); err != nil {
		return errorType.Errorf("%s", err)
	}
	if recent.byText == nil || len(recent.byText) >= maxRecentFormats {
		recent.byText = map[string]*layout.Record{}
	}
	recent.byText[f.text] = f.Record
	return nil
}

// clearCache forgets the formats that were parsed recently.
//
//py:function _struct._clearcache()
func clearCache(t *object.Thread) {
	recent := recentFormats.Of(t)
	t.Lock(&recent.Lock)
	recent.byText = nil
	t.Unlock()
}

// calcSize returns the number of bytes that a format describes.
//
//py:function _struct.calcsize(format, /)
func calcSize(f format) int { return f.Size }

// A parsed format, with the module's functions as methods.
var structType = object.Define[compiled]("_struct.Struct", nil, object.Subclassable|object.Weakrefs)

type compiled struct {
	object.Object
	format *format // nil until __init__
}

//py:slot Struct.__new__(*args, **kwargs)
func newCompiled(cls *object.Type, _ []object.Value, _ *object.Tuple) *compiled {
	return object.New[compiled](cls)
}

//py:slot Struct.__init__(format)
func (s *compiled) init(f format) { s.format = &f }

func (s *compiled) current() (format, error) {
	if f := s.format; f != nil {
		return *f, nil
	}
	return format{}, object.RuntimeError.Errorf("Struct object is not initialized")
}

// text is the format.
//
//py:getter Struct.format
func (s *compiled) text() (string, error) {
	f, err := s.current()
	return f.text, err
}

// size is the number of bytes that the format describes.
//
//py:getter Struct.size
func (s *compiled) size() int {
	if f := s.format; f != nil {
		return f.Size
	}
	return -1
}

// footprint returns the bytes that the object and its parsed format take.
//
//py:method Struct.__sizeof__()
func (s *compiled) footprint() (int, error) {
	f, err := s.current()
	if err != nil {
		return 0, err
	}
	return s.Type().BasicSize() + len(f.Fields)*int(reflect.TypeFor[layout.Field]().Size()), nil
}

//py:slot Struct.__repr__
func (s *compiled) repr(t *object.Thread) (string, error) {
	f, err := s.current()
	if err != nil {
		return "", err
	}
	quoted, err := t.Repr(object.StrValue(f.text))
	if err != nil {
		return "", err
	}
	return s.Type().ShortName() + "(" + quoted.Text() + ")", nil
}

// pack returns the values as bytes.
//
//py:method Struct.pack(*values)
func (s *compiled) pack(t *object.Thread, values []object.Value) (*object.Bytes, error) {
	f, err := s.current()
	if err != nil {
		return nil, err
	}
	return pack(t, f, values)
}

// packInto takes a writable buffer, an offset and values, and writes the values there.
//
//py:method Struct.pack_into(*args)
func (s *compiled) packInto(t *object.Thread, args []object.Value) error {
	f, err := s.current()
	if err != nil {
		return err
	}
	return packInto(t, f, args)
}

// unpack returns a tuple of the values in a buffer of exactly the format's size.
//
//py:method Struct.unpack(buffer, /)
func (s *compiled) unpack(t *object.Thread, data []byte) (*object.Tuple, error) {
	f, err := s.current()
	if err != nil {
		return nil, err
	}
	return unpack(t, f, data)
}

// unpackFrom returns a tuple of the values at an offset in a buffer.
//
//py:method Struct.unpack_from(buffer, offset=0)
func (s *compiled) unpackFrom(t *object.Thread, data []byte, offset int) (*object.Tuple, error) {
	f, err := s.current()
	if err != nil {
		return nil, err
	}
	return unpackFrom(t, f, data, offset)
}

// iterUnpack returns an iterator that unpacks a buffer, one struct after another.
//
//py:method Struct.iter_unpack(buffer, /)
func (s *compiled) iterUnpack(t *object.Thread, source object.Value) (*unpacker, error) {
	f, err := s.current()
	if err != nil {
		return nil, err
	}
	return iterUnpack(t, f, source)
}
