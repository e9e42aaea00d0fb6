//go:build linux && (amd64 || arm64)

package ctypes

import (
	"unsafe"

	"github.com/krait/krait/internal/ffi"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

const (
	pointerSize = 8
	wcharSize   = 4
)

// C data types, and calls of C functions.
//
//py:module _ctypes
func setup(t *object.Thread, m *object.Module) error {
	if err := t.Interp.Host.Require(host.Everything); err != nil {
		return object.ImportError.Errorf("ctypes is not allowed: %v", err)
	}
	m.AddTypes(t, scalarType, arrayType, pointerType, structType, unionType, functionType, fieldType, argumentError)
	m.Set(t, "__version__", object.StrValue("1.1.0"))
	for _, constant := range [...]struct {
		name  string
		value int
	}{
		{"RTLD_LOCAL", ffi.Local}, {"RTLD_GLOBAL", ffi.Global}, {"SIZEOF_TIME_T", 8}, {"CTYPES_MAX_ARGCOUNT", maxArguments},
		{"FUNCFLAG_CDECL", flagCDecl}, {"FUNCFLAG_PYTHONAPI", flagPythonAPI},
		{"FUNCFLAG_USE_ERRNO", flagUseErrno}, {"FUNCFLAG_USE_LASTERROR", flagUseLastError},
		{"_memmove_addr", int(ffi.Standard("memmove"))}, {"_memset_addr", int(ffi.Standard("memset"))},
	} {
		m.SetInt(t, constant.name, constant.value)
	}
	for i := range helpers {
		m.SetInt(t, "_"+helpers[i].name+"_addr", helpers[i].address())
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

// objectAt returns the object that has the given id.
//
//py:function _ctypes.PyObj_FromPtr(address, /)
func objectAt(t *object.Thread, id object.Value) (object.Value, error) {
	bits, err := lowBits(t, id)
	if err != nil {
		return object.Null, err
	}
	return newScalar('O').load(t, ffi.Address(uintptr(bits)).Bytes)
}
