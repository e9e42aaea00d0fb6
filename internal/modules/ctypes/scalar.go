//go:build linux && (amd64 || arm64)

package ctypes

import (
	"bytes"
	"math"
	"runtime"
	"strings"
	"unsafe"

	"github.com/krait/krait/internal/ffi"
	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/complextype"
	"github.com/krait/krait/internal/types/element"
)

// scalarCodes are the values of _type_. Beyond the struct module's: v is a 16-bit bool, u is wchar_t,
// z and Z point at strings of char and wchar_t, O at an object, g is long double and G its complex.
const scalarCodes = "cbBhHiIlLdDFGfuzZqQPOv?g"

// A scalar says how a simple type is stored.
type scalar struct {
	code        byte
	element     layout.Element
	passed      *ffi.Type
	fundamental bool // fields and items of the type read as Python values; those of its subclasses do not
}

func newScalar(code byte) scalar {
	s := scalar{code: code}
	switch {
	case s.isPointer():
		s.element, _ = layout.Native('Q')
	case code == 'u':
		s.element, _ = layout.Native('I')
	case code == 'v':
		s.element, _ = layout.Native('h')
	case code == 'g':
		s.element = layout.Element{Kind: layout.Float, Size: ffi.LongDoubleSize}
	case code == 'G':
		s.element = layout.Element{Kind: layout.Complex, Size: 2 * ffi.LongDoubleSize}
	default:
		s.element, _ = layout.Native(code)
	}
	switch {
	case s.isPointer():
		s.passed = ffi.Pointer
	case code == 'i': // the commonest
		s.passed = ffi.Int
	case s.element.Kind == layout.Complex:
		s.passed = ffi.NewComplexType(s.element.Size / 2)
	default:
		s.passed = ffi.NewType(s.element.Size, s.element.Size, s.parts(0)...)
	}
	return s
}

// parts describes the scalar, at an offset, to the calling convention.
func (s scalar) parts(offset int) []ffi.Part {
	part := ffi.Part{Offset: offset, Size: s.element.Size}
	switch {
	case s.element.Kind == layout.Complex:
		half := part.Size / 2
		return []ffi.Part{{Offset: offset, Size: half, Class: ffi.Float}, {Offset: offset + half, Size: half, Class: ffi.Float}}
	case s.element.Kind == layout.Float:
		part.Class = ffi.Float
	case s.element.Kind == layout.Signed, s.code == 'c' && runtime.GOARCH == "amd64":
		part.Class = ffi.Signed
	}
	return []ffi.Part{part}
}

// isAddress leaves out the pointers to objects.
func (s scalar) isAddress() bool { return s.isPointer() && s.code != 'O' }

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
	s := newScalar(code.Text()[0])
	s.fundamental = typeOf(object.Cast[object.Type](class).Base.Value()) == nil
	if err := attachScalar(t, class, s); err != nil || s.isPointer() || s.element.Size == 1 || s.code == 'u' || s.code == 'g' || s.code == 'G' {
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

func (s scalar) load(t *object.Thread, memory []byte) (object.Value, error) {
	switch {
	case s.code == 'g':
		return object.Float(ffi.LoadLongDouble(memory)), nil
	case s.code == 'G':
		return object.NewComplex(complex(ffi.LoadLongDouble(memory), ffi.LoadLongDouble(memory[ffi.LongDoubleSize:]))).Value(), nil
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

// store converts a value and writes it in memory. It returns what must be kept alive with that, or Null.
func (s scalar) store(t *object.Thread, memory []byte, value object.Value) (target object.Value, err error) {
	switch {
	case s.code == 'O':
		storeAddress(memory, int(value.Bits()))
		return value, nil
	case s.isPointer():
		address, target, err := s.addressFor(t, value)
		if err == nil {
			storeAddress(memory, address)
		}
		return target, err
	}
	return object.Null, s.storeNumber(t, memory, value)
}

func (s scalar) storeNumber(t *object.Thread, memory []byte, value object.Value) error {
	switch {
	case s.code == 'g':
		x, err := t.ToFloat(value)
		if err == nil {
			ffi.StoreLongDouble(memory, x)
		}
		return err
	case s.code == 'G':
		z, err := complextype.FromNumber(t, value)
		if err == nil {
			ffi.StoreLongDouble(memory, real(z))
			ffi.StoreLongDouble(memory[ffi.LongDoubleSize:], imag(z))
		}
		return err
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
		return storeChar(t, memory, value)
	case s.code == 'u':
		char, ok := value.AsStr()
		if !ok {
			return object.TypeError.Errorf("a unicode character expected, not instance of %s", value.TypeName())
		} else if char.Len() != 1 {
			return object.TypeError.Errorf("a unicode character expected, not a string of length %d", char.Len())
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
	if value.IsSmallInt() {
		return uint64(value.SmallInt()), nil
	}
	n, err := t.Index(value)
	if err == nil {
		n, err = t.Binary(object.And, n, object.Uint64(math.MaxUint64))
	}
	if err != nil {
		return 0, err
	}
	return n.Big().Uint64(), nil
}

func storeChar(t *object.Thread, memory []byte, value object.Value) error {
	const expected = "one character bytes, bytearray, or an integer in range(256) expected, not "
	if n, ok := value.AsInt(); value.IsInt() && ok && n == n&0xff {
		memory[0] = byte(n)
		return nil
	}
	switch b, isBytes := value.ByteView(t); {
	case value.IsInt():
		return object.TypeError.Errorf("integer not in range(256)")
	case !isBytes:
		return object.TypeError.Errorf(expected+"%s", value.TypeName())
	case len(b) != 1:
		return object.TypeError.Errorf(expected+"%s of length %d", value.TypeName(), len(b))
	default:
		memory[0] = b[0]
		return nil
	}
}

func (s scalar) addressFor(t *object.Thread, value object.Value) (address int, target object.Value, err error) {
	switch {
	case value.IsNone():
		return 0, value, nil
	case value.IsInt():
		bits, err := lowBits(t, value)
		return int(bits), object.None, err
	case s.code == 'z' && value.Kind() == object.KindBytes:
		contents, err := terminatedCopy(t, object.Cast[object.Bytes](value))
		return addressOf(contents), value, err
	case s.code == 'Z' && value.Kind() == object.KindStr:
		contents := append(encodeWide(object.Cast[object.Str](value)), 0, 0, 0, 0)
		return addressOf(contents), object.NewByteArray(contents).Value(), nil
	case s.code == 'z':
		return 0, object.Null, object.TypeError.Errorf("bytes or integer address expected instead of %s instance", value.TypeName())
	case s.code == 'Z':
		return 0, object.Null, object.TypeError.Errorf("unicode string or integer address expected instead of %s instance", value.TypeName())
	}
	return 0, object.Null, object.TypeError.Errorf("'%s' object cannot be interpreted as ctypes.c_void_p", value.TypeName())
}

//py:slot _SimpleCData.__init__(value=?, /)
func (d *data) initScalar(t *object.Thread, value object.Value) error {
	if value.IsNull() {
		return nil
	}
	return d.setValue(t, value)
}

//py:getter _SimpleCData.value
func (d *data) value(t *object.Thread) (object.Value, error) {
	if err := d.require(scalarKind); err != nil {
		return object.Null, err
	}
	return d.ctype.scalar.load(t, d.memory)
}

//py:setter _SimpleCData.value deletable
func (d *data) setValue(t *object.Thread, value object.Value) error {
	if value.IsNull() {
		return object.TypeError.Errorf("can't delete attribute")
	}
	if err := d.require(scalarKind); err != nil {
		return err
	}
	target, err := d.ctype.scalar.store(t, d.memory, value)
	d.keep(t, 0, target)
	return err
}

//py:slot _SimpleCData.__bool__
//py:slot _Pointer.__bool__
//py:slot CFuncPtr.__bool__
func (d *data) isNonzero() bool { return bytes.Count(d.memory, []byte{0}) < len(d.memory) }

//py:slot _SimpleCData.__repr__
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
