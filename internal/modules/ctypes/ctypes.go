// Package ctypes implements the data half of _ctypes: C's scalars, arrays, structures,
// unions and pointers, laid out in memory. Krait is a static executable, so it has no C
// symbols and loads no libraries: the only function pointers that can be called are the
// module's own (see function.go).
//
// An instance is a view of some bytes. Go's heap never moves, so their address is stable;
// but the collector does not see addresses stored in them, so whatever such an address
// points at is also kept in the instance that owns the bytes. As in CPython, a wrong
// address can read or overwrite anything, so importing the module needs every grant.
package ctypes

import (
	"unsafe"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

const (
	pointerSize = 8
	wcharSize   = 4
)

// C data types. Calls to C libraries are not supported.
//
//py:module _ctypes
func setup(t *object.Thread, m *object.Module) error {
	if err := t.Interp.Host.Require(host.Everything); err != nil {
		return object.ImportError.Errorf("ctypes is not allowed: %v", err)
	}
	for _, root := range [...]struct {
		name       string
		meta, base *object.Type
	}{
		{"_SimpleCData", scalarMeta, scalarType}, {"Array", arrayMeta, arrayType}, {"_Pointer", pointerMeta, pointerType},
		{"Structure", structMeta, recordType}, {"Union", unionMeta, recordType}, {"CFuncPtr", functionMeta, functionType},
		{"ArgumentError", object.TypeType, object.ExceptionType},
	} {
		namespace := object.NewDict()
		namespace.SetText(t, "__module__", object.StrValue("_ctypes"))
		namespace.SetText(t, "__slots__", object.EmptyTuple.Value())
		// Without the metaclass's __init__ the class has no C type, which makes it abstract.
		args := []object.Value{object.StrValue(root.name), object.NewTuple(root.base.Value()).Value(), namespace.Value()}
		class, err := object.TypeType.Slots.New(t, root.meta, args, nil)
		if err != nil {
			return err
		}
		if root.base.IsSubtype(dataType) {
			object.Cast[object.Type](class).Base = dataType // programs find _CData, which has no name, as a root's __base__
		}
		m.Set(t, root.name, class)
	}
	m.AddTypes(t, fieldType)
	m.Set(t, "__version__", object.StrValue("1.1.0"))
	for _, constant := range [...]struct {
		name  string
		value int
	}{
		{"RTLD_LOCAL", 0}, {"RTLD_GLOBAL", 0x100}, {"SIZEOF_TIME_T", 8}, {"CTYPES_MAX_ARGCOUNT", 1024},
		{"FUNCFLAG_CDECL", 1}, {"FUNCFLAG_PYTHONAPI", 4}, {"FUNCFLAG_USE_ERRNO", 8}, {"FUNCFLAG_USE_LASTERROR", 16},
	} {
		m.SetInt(t, constant.name, constant.value)
	}
	for i := range ownFunctions {
		m.SetInt(t, "_"+ownFunctions[i].name+"_addr", ownFunctions[i].address())
	}
	return nil
}

func addressOf(memory []byte) int { return int(uintptr(unsafe.Pointer(unsafe.SliceData(memory)))) }

// memoryAt returns the bytes at an address, taken on trust.
func memoryAt(address, size int) ([]byte, error) {
	switch {
	case address == 0 && size != 0:
		return nil, object.ValueError.Errorf("NULL pointer access")
	case size < 0 || address < 0 || address+size < 0:
		return nil, object.ValueError.Errorf("invalid memory range")
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), nil
}

// typeOfEither returns the C type of a class or of an instance, or nil.
func typeOfEither(v object.Value) *ctype {
	if d, ok := asData(v); ok {
		return d.ctype
	}
	return typeOf(v)
}

// sizeOf returns the number of bytes that a C type or an instance of one takes.
//
//py:function _ctypes.sizeof(obj, /)
func sizeOf(v object.Value) (int, error) {
	if d, ok := asData(v); ok {
		return len(d.memory), nil
	}
	if c := typeOf(v); c != nil {
		return c.size, nil
	}
	return 0, object.TypeError.Errorf("this type has no size")
}

// alignmentOf returns the alignment of a C type or of an instance of one.
//
//py:function _ctypes.alignment(obj, /)
func alignmentOf(v object.Value) (int, error) {
	if c := typeOfEither(v); c != nil {
		return c.alignment, nil
	}
	return 0, object.TypeError.Errorf("no alignment info")
}

// bufferInfo returns the format, the number of dimensions and the shape of a C type's buffers.
//
//py:function _ctypes.buffer_info(arg, /)
func bufferInfo(v object.Value) (*object.Tuple, error) {
	c := typeOfEither(v)
	if c == nil {
		return nil, object.TypeError.Errorf("not a ctypes type or object")
	}
	shape := object.AllocTuple(len(c.shape))
	for i, length := range c.shape {
		shape.Items()[i] = object.Int(length)
	}
	return object.NewTuple(object.StrValue(c.format), object.Int(shape.Len()), shape.Value()), nil
}

// instanceAddress returns the address of an instance's bytes.
//
//py:function _ctypes.addressof(obj, /)
func instanceAddress(t *object.Thread, d *data) (int, error) {
	return addressOf(d.memory), t.Audit("ctypes.addressof", d.Value())
}

// resize gives an instance more bytes than its type needs.
//
//py:function _ctypes.resize(obj, size, /)
func resize(t *object.Thread, d *data, size int) error {
	switch {
	case size < d.ctype.size:
		return object.ValueError.Errorf("minimum size is %d", d.ctype.size)
	case !d.ownsMemory:
		return object.ValueError.Errorf("Memory cannot be resized because this object doesn't own it")
	}
	memory, err := allocate(t, size)
	if err == nil {
		t.Pause(func() {
			copy(memory, d.memory)
			d.outgrown, d.memory = append(d.outgrown, d.memory), memory
		})
	}
	return err
}

// The address of an instance, for use as an argument.
var referenceType = object.Define[reference]("_ctypes.CArgObject", nil, 0)

//py:field CArgObject._obj target
type reference struct {
	object.Object
	target object.Value
	offset int
}

// byReference returns a light pointer to an instance, or to an offset in it.
//
//py:function _ctypes.byref(obj, offset=0, /)
func byReference(d *data, offset int) *reference {
	r := object.New[reference](referenceType)
	r.target, r.offset = d.Value(), offset
	return r
}

var privateErrno = object.NewState[int]()

// getErrno returns this thread's copy of errno.
//
//py:function _ctypes.get_errno()
func getErrno(t *object.Thread) int { return *privateErrno.OfThread(t) }

// setErrno sets this thread's copy of errno, and returns the old value.
//
//py:function _ctypes.set_errno(value, /)
func setErrno(t *object.Thread, value int32) (old int) {
	errno := privateErrno.OfThread(t)
	old, *errno = *errno, int(value)
	return old
}
