package ctypes

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"unicode"
	"unsafe"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/element"
)

// scalarCodes are the values of _type_. Beyond the struct module's: v is a 16-bit bool, u is wchar_t,
// z and Z point at strings of char and wchar_t, O at an object, and g is long double.
const scalarCodes = "cbBhHiIlLqQfdgFD?vuzZPO"

// A scalar says how a simple type is stored.
type scalar struct {
	code        byte
	element     layout.Element
	fundamental bool // fields and items of the type read as Python values; those of its subclasses do not
}

func newScalar(code byte, bigEndian bool) scalar {
	s := scalar{code: code}
	switch {
	case s.isPointer():
		s.element, _ = layout.Native('Q')
	case code == 'u':
		s.element, _ = layout.Native('I')
	case code == 'v':
		s.element, _ = layout.Native('h')
	case code == 'g':
		s.element.Size = 16
	default:
		s.element, _ = layout.Native(code)
	}
	s.element.BigEndian = bigEndian
	return s
}

func (s scalar) isPointer() bool { return strings.IndexByte("zZPO", s.code) >= 0 }

func (s scalar) isInteger() bool { return strings.IndexByte("bBhHiIlLqQ", s.code) >= 0 }

// format is the buffer protocol's, in which l and L have four bytes.
func (s scalar) format() string {
	order := "<"
	if s.element.BigEndian {
		order = ">"
	}
	return order + strings.NewReplacer("l", "q", "L", "Q").Replace(string(s.code))
}

//py:slot PyCSimpleType.__init__(*args, **kwargs)
func initScalarClass(t *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) error {
	given, err := requiredAttr(t, class, nameItem.Text())
	if err != nil {
		return err
	}
	code, ok := given.AsStr()
	switch {
	case !ok:
		return object.TypeError.Errorf("class must define a '_type_' string attribute")
	case code.Len() != 1:
		return object.ValueError.Errorf("class must define a '_type_' attribute which must be a string of length 1")
	case !strings.Contains(scalarCodes, code.Text()):
		return object.AttributeError.Errorf("class must define a '_type_' attribute which must be\na single character string containing one of '%s'.", scalarCodes)
	}
	s := newScalar(code.Text()[0], false)
	s.fundamental = typeOf(object.Cast[object.Type](class).Base.Value()) == nil
	if err := attachScalar(t, class, s); err != nil || s.isPointer() || s.element.Size == 1 || s.code == 'u' || s.code == 'g' {
		return err
	}
	return addBigEndianTwin(t, object.Cast[object.Type](class), s)
}

func attachScalar(t *object.Thread, class object.Value, s scalar) error {
	alignment := s.element.Size
	if s.element.Kind == layout.Complex {
		alignment /= 2
	}
	c, err := attach(t, class, scalarType, scalarKind, s.element.Size, alignment, s.format())
	if err == nil {
		c.scalar = s
	}
	return err
}

func addBigEndianTwin(t *object.Thread, little *object.Type, s scalar) error {
	namespace := object.NewDict()
	namespace.SetStr(t, nameItem, object.StrValue(string(s.code)))
	namespace.SetText(t, "__module__", object.StrValue(little.ModuleName()))
	args := []object.Value{object.StrValue(little.ShortName() + "_be"), little.Bases.Value(), namespace.Value()}
	big, err := object.TypeType.Slots.New(t, little.Type(), args, nil)
	if err != nil {
		return err
	}
	for _, class := range [...]*object.Type{little, object.Cast[object.Type](big)} {
		class.SetClassAttr(t, object.Intern("__ctype_le__"), little.Value())
		class.SetClassAttr(t, object.Intern("__ctype_be__"), big)
	}
	s.element.BigEndian = true
	return attachScalar(t, big, s)
}

func noLongDouble() error {
	return object.NotImplementedError.Errorf("long double values are not supported")
}

func (s scalar) load(t *object.Thread, memory []byte) (object.Value, error) {
	switch {
	case s.code == 'g':
		return object.Null, noLongDouble()
	case s.code == 'u':
		return decodeWide(memory[:wcharSize])
	case s.code == 'v':
		return object.Bool(s.element.LoadUint(memory) != 0), nil
	case !s.isPointer():
		return element.Load(s.element, memory), nil
	}
	switch address := loadAddress(memory); {
	case address == 0 && s.code == 'O':
		return object.Null, object.ValueError.Errorf("PyObject is NULL")
	case address == 0:
		return object.None, nil
	case s.code == 'O':
		return *(*object.Value)(unsafe.Pointer(&memory[0])), nil
	case s.code == 'z':
		return stringAt(t, address, -1, 1)
	case s.code == 'Z':
		return stringAt(t, address, -1, wcharSize)
	}
	return element.Load(s.element, memory), nil
}

// storeScalar converts a value and writes it in memory, a part of d.
func (d *data) storeScalar(t *object.Thread, s scalar, memory []byte, value object.Value) error {
	switch {
	case s.code == 'g':
		return noLongDouble()
	case s.code == 'O':
		return d.point(t, memory, int(value.Bits()), value)
	case s.isPointer():
		return d.storeAddress(t, s.code, memory, value)
	case s.isInteger():
		bits, err := lowBits(t, value)
		if err == nil {
			s.element.StoreUint(memory, bits)
		}
		return err
	case s.code == 'v':
		truth, err := t.Truth(value)
		if clear(memory[:2]); truth {
			s.element.StoreUint(memory, math.MaxUint16)
		}
		return err
	case s.code == 'c':
		return storeChar(memory, value)
	case s.code == 'u':
		char, ok := value.AsStr()
		if !ok || char.Len() != 1 {
			return object.TypeError.Errorf("a unicode character expected, not %s", value.TypeName())
		}
		copy(memory, encodeWide(char))
		return nil
	}
	if err := element.Store(t, s.element, memory, value); err != element.ErrRange { // C rounds to infinity
		return err
	}
	return nil
}

// lowBits converts an integer as C does, without checking its range.
func lowBits(t *object.Thread, value object.Value) (uint64, error) {
	n, err := t.Index(value)
	if err == nil {
		n, err = t.Binary(object.And, n, object.Uint64(math.MaxUint64))
	}
	if err != nil {
		return 0, err
	}
	return n.Big().Uint64(), nil
}

func storeChar(memory []byte, value object.Value) error {
	if n, ok := value.AsInt(); value.IsInt() && ok && n == n&0xff {
		memory[0] = byte(n)
	} else if b, ok := value.AsBytes(); ok && b.Len() == 1 {
		memory[0] = b.Data()[0]
	} else if b, ok := value.AsByteArray(); ok && len(b.Data) == 1 {
		memory[0] = b.Data[0]
	} else {
		return object.TypeError.Errorf("one character bytes, bytearray, or an integer in range(256) expected, not %s", value.TypeName())
	}
	return nil
}

func (d *data) storeAddress(t *object.Thread, code byte, memory []byte, value object.Value) error {
	var contents []byte
	switch {
	case value.IsNone():
		return d.point(t, memory, 0, value)
	case value.IsInt():
		address, _ := lowBits(t, value)
		return d.point(t, memory, int(address), object.None)
	case code == 'z' && value.Kind() == object.KindBytes:
		contents = append(bytes.Clone(object.Cast[object.Bytes](value).Data()), 0)
	case code == 'Z' && value.Kind() == object.KindStr:
		contents = append(encodeWide(object.Cast[object.Str](value)), 0, 0, 0, 0)
	case code == 'z':
		return object.TypeError.Errorf("bytes or integer address expected instead of %s instance", value.TypeName())
	case code == 'Z':
		return object.TypeError.Errorf("unicode string or integer address expected instead of %s instance", value.TypeName())
	default:
		return object.TypeError.Errorf("'%s' object cannot be interpreted as ctypes.c_void_p", value.TypeName())
	}
	// A bytes object has no terminator, so C is given a copy.
	return d.point(t, memory, addressOf(contents), object.NewByteArray(contents).Value())
}

func encodeWide(s *object.Str) (memory []byte) {
	for rest := s.Text(); rest != ""; {
		r, size := text.DecodeRune(rest)
		memory, rest = binary.LittleEndian.AppendUint32(memory, uint32(r)), rest[size:]
	}
	return memory
}

func decodeWide(memory []byte) (object.Value, error) {
	var encoded []byte
	for ; len(memory) >= wcharSize; memory = memory[wcharSize:] {
		r := binary.LittleEndian.Uint32(memory)
		if r > unicode.MaxRune {
			return object.Null, object.ValueError.Errorf("character U+%x is not in range [U+0000; U+10ffff]", r)
		}
		encoded = text.AppendRune(encoded, rune(r))
	}
	return object.CopyStr(encoded).Value(), nil
}

//py:slot _ScalarData.__init__(value=?, /)
func (d *data) initScalar(t *object.Thread, value object.Value) error {
	if value.IsNull() {
		return nil
	}
	return d.setValue(t, value)
}

//py:getter _ScalarData.value
func (d *data) value(t *object.Thread) (object.Value, error) {
	if err := d.require(scalarKind); err != nil {
		return object.Null, err
	}
	return d.ctype.scalar.load(t, d.memory)
}

//py:setter _ScalarData.value deletable
func (d *data) setValue(t *object.Thread, value object.Value) error {
	if value.IsNull() {
		return object.TypeError.Errorf("can't delete attribute")
	}
	if err := d.require(scalarKind); err != nil {
		return err
	}
	return d.storeScalar(t, d.ctype.scalar, d.memory, value)
}

//py:slot _ScalarData.__bool__
//py:slot _PointerData.__bool__
//py:slot _FunctionData.__bool__
func (d *data) isNonzero() bool { return bytes.Count(d.memory, []byte{0}) < len(d.memory) }

//py:slot _ScalarData.__repr__
func (d *data) reprScalar(t *object.Thread) (string, error) {
	if !d.ctype.scalar.fundamental {
		return t.Sprintf("<%s object at %#x>", d.Value().TypeName(), d.Value().Bits())
	}
	value, err := d.value(t)
	if err != nil {
		return "", err
	}
	return t.Sprintf("%s(%s)", d.Value().TypeName(), value)
}
