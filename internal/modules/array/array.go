// Package array provides sequences of numbers or characters stored as plain C values.
//
// An array is bytes and one description of its element. Converting a value may run
// Python code, so it is done into scratch space before the array is looked at.
package array

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/element"
	"github.com/krait/krait/internal/types/generics"
	"github.com/krait/krait/internal/types/inttype"
	"github.com/krait/krait/internal/types/memoryview"
)

const typeCodes = "bBuwhHiIlLqQfd"

// Compact sequences of numbers or characters of one type.
//
//py:module array
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, arrayType)
	m.Set(t, "ArrayType", arrayType.Value())
	m.Set(t, "typecodes", object.StrValue(typeCodes))
	abstract, err := t.ImportAttr("collections.abc", "MutableSequence")
	if err == nil {
		_, err = t.CallMethod(abstract, object.Intern("register"), arrayType.Value())
	}
	return err
}

// A mutable sequence whose items all have the C type that a code names:
// b h i l q signed integers, B H I L Q unsigned ones, f d floats, w characters.
var arrayType = object.Define[array]("array.array", nil, object.Subclassable|object.Weakrefs|object.MatchesSequence)

type array struct{ object.Array }

func init() {
	object.ArrayType = arrayType
	arrayType.AppendItems = func(_ *object.Thread, items []object.Value, self object.Value) []object.Value {
		a, start := object.Cast[array](self), len(items)
		if a.Element.Kind != layout.CodePoint { // which may be out of range
			items = slices.Grow(items, a.length())[:start+a.length()]
			element.LoadAll(a.Element, a.Data, items[start:])
		}
		return items
	}
}

func elementOf(code rune) (e layout.Element, ok bool) {
	switch {
	case code == 'u' || code == 'w':
		return layout.Element{Code: byte(code), Kind: layout.CodePoint, Size: 4}, true
	case strings.ContainsRune(typeCodes, code):
		return layout.Native(byte(code))
	}
	return e, false
}

func allocate(cls *object.Type, e layout.Element, data []byte) *array {
	a := object.New[array](cls)
	a.Element, a.Data = e, data
	return a
}

// like returns a plain array of the same kind, with room for count items.
func (a *array) like(t *object.Thread, count int) (*array, error) {
	if err := t.ReserveEach(count, a.Element.Size); err != nil {
		return nil, err
	}
	return allocate(arrayType, a.Element, object.MakeBytes(count * a.Element.Size)[:0]), nil
}

func asArray(v object.Value) (*array, bool) { return object.As[array](v, arrayType) }

// contents returns the bytes of an array that the thread may not have locked.
func (a *array) contents(t *object.Thread) []byte {
	t.Lock(&a.Lock)
	defer t.Unlock()
	return a.Data
}

func typeCode(function string, position int, v object.Value) (rune, error) {
	s, ok := v.AsStr()
	switch {
	case !ok:
		return 0, object.TypeError.Errorf("%s() argument %d must be a unicode character, not %s", function, position, v.TypeName())
	case s.Len() != 1:
		return 0, object.TypeError.Errorf("%s() argument %d must be a unicode character, not a string of length %d", function, position, s.Len())
	}
	code, _ := text.DecodeRune(s.Text())
	return code, nil
}

//py:slot array.__new__(*args, **kwargs)
func newArray(t *object.Thread, cls *object.Type, args []object.Value, kw *object.Tuple) (*array, error) {
	switch args = args[:len(args)-kw.Len()]; {
	case kw != nil && cls.InheritsSlot(arrayType, "__init__"):
		return nil, object.TypeError.Errorf("array.array() takes no keyword arguments")
	case len(args) == 0:
		return nil, object.TypeError.Errorf("array() takes at least 1 argument (0 given)")
	case len(args) > 2:
		return nil, object.TypeError.Errorf("array() takes at most 2 arguments (%d given)", len(args))
	}
	code, err := typeCode("array", 1, args[0])
	if err == nil && code == 'u' {
		err = t.Warnf(object.DeprecationWarning, "The 'u' type code is deprecated and will be removed in Python 3.16")
	}
	initializer := object.Null
	if len(args) == 2 {
		initializer = args[1]
	}
	if err == nil {
		err = t.Audit("array.__new__", args[0], initializer.OrNone())
	}
	if err != nil {
		return nil, err
	}
	e, ok := elementOf(code)
	if !ok {
		return nil, object.ValueError.Errorf("bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)")
	}
	a := allocate(cls, e, nil)
	if initializer.IsNull() {
		return a, nil
	}
	return a, a.fill(t, initializer)
}

func (a *array) fill(t *object.Thread, initializer object.Value) error {
	other, isArray := asArray(initializer)
	holdsText := a.Element.Kind == layout.CodePoint
	switch kind := initializer.Kind(); {
	case kind == object.KindStr && holdsText:
		return a.fromText(t, object.Cast[object.Str](initializer))
	case kind == object.KindStr:
		return object.TypeError.Errorf("cannot use a str to initialize an array with typecode '%c'", a.Element.Code)
	case isArray && other.Element.Kind == layout.CodePoint && !holdsText:
		return object.TypeError.Errorf("cannot use a unicode array to initialize an array with typecode '%c'", a.Element.Code)
	case kind == object.KindBytes || kind == object.KindByteArray:
		return a.fromBytes(t, initializer)
	case isArray && other.Element == a.Element:
		return a.splice(t, 0, 0, other.contents(t))
	}
	if items, ok := initializer.ExactItems(); ok && t.ReserveEach(len(items), a.Element.Size) == nil {
		a.Data = make([]byte, len(items)*a.Element.Size)
		if element.StoreImmediates(a.Element, a.Data, items) == len(items) {
			return nil
		}
		a.Data = a.Data[:0]
	}
	return a.appendEach(t, initializer)
}

//py:slot array.__len__
func (a *array) length() int { return len(a.Data) / a.Element.Size }

// load returns the item at the start of memory.
func (a *array) load(memory []byte) (object.Value, error) {
	if a.Element.Kind != layout.CodePoint {
		return element.Load(a.Element, memory), nil
	}
	code := a.Element.LoadUint(memory)
	if code > utf8.MaxRune {
		return object.Null, object.ValueError.Errorf("character U+%x is not in range [U+0000; U+10ffff]", code)
	}
	return object.Char(rune(code)).Value(), nil
}

// at returns item i, or Null if there is none.
func (a *array) at(i int) (object.Value, error) {
	if uint(i) >= uint(len(a.Data)) || i*a.Element.Size >= len(a.Data) {
		return object.Null, nil
	}
	return a.load(a.Data[i*a.Element.Size:])
}

// encode returns the bytes of an item, in scratch.
func (a *array) encode(t *object.Thread, scratch *[8]byte, v object.Value) ([]byte, error) {
	item := scratch[:a.Element.Size]
	if a.Element.Kind == layout.CodePoint {
		s, ok := v.AsStr()
		if !ok {
			return nil, object.TypeError.Errorf("array item must be a unicode character, not %s", v.Type().FullName())
		} else if s.Len() != 1 {
			return nil, object.TypeError.Errorf("array item must be a unicode character, not a string of length %d", s.Len())
		}
		code, _ := text.DecodeRune(s.Text())
		a.Element.StoreUint(item, uint64(code))
		return item, nil
	}
	switch err := element.Store(t, a.Element, item, v); {
	case err != element.ErrRange:
		return item, err
	case a.Element.Kind == layout.Float:
		return item, nil
	}
	return nil, overflow(a.Element.Code, v.IsInt() && inttype.Sign(v) < 0)
}

func overflow(code byte, negative bool) error {
	names := [...]string{"signed char", "unsigned byte integer", "signed short integer", "unsigned short", "signed integer", "unsigned int"}
	switch named := strings.IndexByte("bBhHiI", code); {
	case negative && strings.IndexByte("ILQ", code) >= 0:
		return object.OverflowError.Errorf("can't convert negative value to unsigned int")
	case named < 0:
		return object.OverflowError.Errorf("int too big to convert")
	case negative:
		return object.OverflowError.Errorf("%s is less than minimum", names[named])
	default:
		return object.OverflowError.Errorf("%s is greater than maximum", names[named])
	}
}

func (a *array) checkResizable(t *object.Thread) error {
	if a.Exports.Busy(t) {
		return object.BufferError.Errorf("cannot resize an array that is exporting buffers")
	}
	return nil
}

// splice replaces the items from start to end, which are clipped to the length, with those in data.
func (a *array) splice(t *object.Thread, start, end int, data []byte) error {
	if len(a.Data)+len(data) > cap(a.Data) {
		if err := t.Reserve(len(a.Data) + len(data)); err != nil {
			return err
		}
	}
	length := a.length()
	start, end = min(start, length)*a.Element.Size, min(end, length)*a.Element.Size
	if len(data) != end-start {
		if err := a.checkResizable(t); err != nil {
			return err
		}
	}
	if a.Data = slices.Replace(a.Data, start, end, data...); len(a.Data) == 0 && start < end {
		a.Data = nil
	}
	return nil
}

//py:slot array.__buffer__
func (a *array) export(flags object.BufferFlags) object.Buffer {
	buffer := object.Buffer{Data: slices.Clip(a.Data), Owner: a.Value(), Exporter: a.Exports.Add()}
	if flags&(object.BufferFormat|object.BufferND) != 0 {
		format := string(rune(a.Element.Code))
		if a.Element.Kind == layout.CodePoint {
			format = "w"
		}
		buffer.Geometry = &object.Geometry{Format: format, Grid: layout.NewGrid(a.Element.Size, a.length())}
	}
	return buffer
}

// releaseExport ends a view that __buffer__ returned.
//
//py:method array.__release_buffer__(buffer, /)
func releaseExport(t *object.Thread, a, view object.Value) error {
	return memoryview.ReleaseExport(t, a, view)
}

// code is the character that names the type of the items.
//
//py:getter array.typecode
func (a *array) code() *object.Str { return object.Char(rune(a.Element.Code)) }

// itemSize is the size of one item in bytes.
//
//py:getter array.itemsize
func (a *array) itemSize() int { return a.Element.Size }

//py:classmethod array.__class_getitem__(item, /)
func parameterize(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

// size returns the bytes that the array takes, with its spare room.
//
//py:method array.__sizeof__()
func (a *array) size() int { return a.Type().BasicSize() + cap(a.Data) }
