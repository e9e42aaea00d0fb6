//go:build linux && (amd64 || arm64)

package ctypes

import (
	"fmt"
	"math"
	"weak"

	"github.com/krait/krait/internal/ffi"
	"github.com/krait/krait/internal/object"
)

type kind uint8

const (
	scalarKind kind = iota
	arrayKind
	recordKind
	pointerKind
	functionKind
)

// A ctype is the C type of a class, which keeps it in its namespace. An abstract class has none.
type ctype struct {
	object.Object
	object.Lock
	class           *object.Type
	kind            kind
	size, alignment int
	format          string // with shape, for the buffer protocol
	shape           []int

	scalar    scalar
	item      *ctype     // of an array or a pointer; nil in a pointer that is not complete yet
	length    int        // of an array
	fields    []*field   // of a record, its bases' included
	parts     []ffi.Part // of a small record
	passed    *ffi.Type  // of a record that has been given fields
	prototype *prototype // of a function
	final     bool       // the layout has been relied on

	pointer object.Value // __pointer_type__
	arrays  map[int]weak.Pointer[object.Type]
}

var (
	ctypeType = object.Define[ctype]("_ctypes.CType", nil, 0)
	nameCType = object.Intern("__ctype__")
	nameItem  = object.Intern("_type_")
)

// The metaclasses, whose __init__ works out the C type of a new class.
var (
	baseMeta     = object.Define[object.Type]("_ctypes.CType_Type", object.TypeType, object.Subclassable)
	scalarMeta   = object.Define[object.Type]("_ctypes.PyCSimpleType", baseMeta, object.Subclassable)
	arrayMeta    = object.Define[object.Type]("_ctypes.PyCArrayType", baseMeta, object.Subclassable)
	pointerMeta  = object.Define[object.Type]("_ctypes.PyCPointerType", baseMeta, object.Subclassable)
	structMeta   = object.Define[object.Type]("_ctypes.PyCStructType", baseMeta, object.Subclassable)
	unionMeta    = object.Define[object.Type]("_ctypes.UnionType", baseMeta, object.Subclassable)
	functionMeta = object.Define[object.Type]("_ctypes.PyCFuncPtrType", baseMeta, object.Subclassable)
)

// typeOf returns the C type of a class, or nil.
func typeOf(v object.Value) *ctype {
	if class, ok := v.AsType(); ok {
		if c, ok := object.As[ctype](class.Dict().GetStr(nameCType).OrNone(), ctypeType); ok && c.class == class {
			return c
		}
	}
	return nil
}

// concrete is typeOf for a class that is about to have instances.
func concrete(class object.Value) (*ctype, error) {
	c := typeOf(class)
	if c == nil {
		return nil, object.TypeError.Errorf("abstract class")
	}
	c.final = true
	return c, nil
}

// attach gives a class its C type. The class must derive from base, whose methods rely on that kind of type.
func attach(t *object.Thread, self object.Value, base *object.Type, k kind, size, alignment int, format string) (*ctype, error) {
	class := object.Cast[object.Type](self)
	switch {
	case typeOf(self) != nil:
		return nil, object.SystemError.Errorf("StgInfo of '%s' is already initialized.", class.MessageName())
	case !class.IsHeap() || !class.IsSubtype(base):
		return nil, object.TypeError.Errorf("%s does not derive from the class that goes with its metaclass", class.MessageName())
	}
	for _, other := range [...]*object.Type{scalarType, arrayType, pointerType, structType, unionType, functionType} {
		if other != base && class.IsSubtype(other) {
			return nil, object.TypeError.Errorf("%s derives from two kinds of C type", class.MessageName())
		}
	}
	c := object.New[ctype](ctypeType)
	c.class, c.kind, c.size, c.alignment, c.format = class, k, size, alignment, format
	class.SetClassAttr(t, nameCType, c.Value())
	return c, nil
}

//py:getter CType_Type.__pointer_type__
func cachedPointer(t *object.Thread, class object.Value) (object.Value, error) {
	if c := typeOf(class); c != nil && !c.pointer.IsNull() {
		return c.pointer, nil
	}
	return object.Null, t.Errorf(object.AttributeError, "%s has no attribute '__pointer_type__'", class)
}

//py:setter CType_Type.__pointer_type__ deletable
func cachePointer(t *object.Thread, class, pointer object.Value) error {
	c := typeOf(class)
	if c == nil {
		return t.Errorf(object.TypeError, "%s must have storage info", class)
	}
	c.pointer = pointer
	return nil
}

// arrayOf returns the class of arrays with that many items of a class.
//
//py:operator CType_Type.__mul__
func arrayOf(t *object.Thread, class, count object.Value) (object.Value, error) {
	if !class.IsInstance(baseMeta) {
		class, count = count, class
	}
	if !count.HasIndex() {
		return object.NotImplemented, nil
	}
	length, err := t.IndexOr(count, object.OverflowError)
	item := typeOf(class)
	switch {
	case err != nil:
		return object.Null, err
	case length < 0:
		return object.Null, object.ValueError.Errorf("Array length must be >= 0, not %d", length)
	case item == nil:
		return object.Null, object.TypeError.Errorf("_type_ must have storage info")
	}
	t.Lock(&item.Lock)
	defer t.Unlock()
	if cached := item.arrays[length].Value(); cached != nil {
		return cached.Value(), nil
	}
	namespace := object.NewDict()
	namespace.SetStr(t, nameItem, class)
	namespace.SetText(t, "_length_", object.Int(length))
	name := object.StrValue(fmt.Sprintf("%s_Array_%d", item.class.ShortName(), length))
	array, err := t.Call(arrayMeta.Value(), name, object.NewTuple(arrayType.Value()).Value(), namespace.Value())
	if err != nil {
		return object.Null, err
	}
	if item.arrays == nil {
		item.arrays = map[int]weak.Pointer[object.Type]{}
	}
	item.arrays[length] = weak.Make(object.Cast[object.Type](array))
	return array, nil
}

//py:slot PyCArrayType.__init__(*args, **kwargs)
func initArrayClass(t *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) error {
	given, err := requiredAttr(t, class, "_length_")
	if err != nil {
		return err
	}
	if !given.IsInt() {
		return object.TypeError.Errorf("The '_length_' attribute must be an integer")
	}
	length, fits := given.AsInt()
	switch {
	case given.Big().Sign() < 0:
		return object.ValueError.Errorf("The '_length_' attribute must not be negative")
	case !fits:
		return object.OverflowError.Errorf("The '_length_' attribute is too large")
	}
	itemClass, err := requiredAttr(t, class, nameItem.Text())
	if err != nil {
		return err
	}
	item := typeOf(itemClass)
	switch {
	case item == nil:
		return object.TypeError.Errorf("_type_ must have storage info")
	case item.size > 0 && length > math.MaxInt/item.size:
		return object.OverflowError.Errorf("array too large")
	}
	c, err := attach(t, class, arrayType, arrayKind, length*item.size, item.alignment, item.format)
	if err == nil {
		c.item, c.length, c.shape = item, length, append([]int{length}, item.shape...)
		addTextAttributes(t, c)
	}
	return err
}

func requiredAttr(t *object.Thread, class object.Value, name string) (object.Value, error) {
	value, err := t.LookupAttr(class, object.Intern(name))
	if value.IsNull() && err == nil {
		err = object.AttributeError.Errorf("class must define a '%s' attribute", name)
	}
	return value, err
}

// fromAddress returns an instance that is the memory at an address.
//
//py:method CType_Type.from_address(value, /)
func fromAddress(t *object.Thread, class object.Value, address int) (*data, error) {
	c, err := concrete(class)
	if err != nil {
		return nil, err
	}
	memory, err := memoryAt(address, c.size)
	if err != nil {
		return nil, err
	}
	return c.view(memory, nil, 0), t.Audit("ctypes.cdata", object.Int(address))
}

// window returns the part of a buffer that an instance at an offset would take.
func (c *ctype) window(buffer []byte, offset int) ([]byte, error) {
	switch {
	case offset < 0:
		return nil, object.ValueError.Errorf("offset cannot be negative")
	case c.size > len(buffer)-offset:
		return nil, object.ValueError.Errorf("Buffer size too small (%d instead of at least %d bytes)", len(buffer), c.size+offset)
	}
	return buffer[offset : offset+c.size], nil
}

// fromBuffer returns an instance that shares the memory of a writable buffer.
//
//py:method CType_Type.from_buffer(obj, offset=0, /)
func fromBuffer(t *object.Thread, class, source object.Value, offset int) (*data, error) {
	c, err := concrete(class)
	if err != nil {
		return nil, err
	}
	buffer, err := t.GetBuffer(source, object.BufferFullReadOnly)
	if err != nil {
		return nil, err
	}
	if g := buffer.Geometry; g != nil && g.IsContiguous() {
		buffer.Data = buffer.Data[g.Offset:][:g.Bytes()]
	}
	memory, err := c.window(buffer.Data, offset)
	if buffer.ReadOnly {
		err = object.TypeError.Errorf("underlying buffer is not writable")
	} else if buffer.Geometry != nil && !buffer.Geometry.IsContiguous() {
		err = object.TypeError.Errorf("underlying buffer is not C contiguous")
	}
	if err != nil {
		buffer.Release(t)
		return nil, err
	}
	buffer.Keep()
	d := c.view(memory, nil, 0)
	d.borrowed = buffer
	d.keep(t, bufferIndex, source)
	return d, nil
}

// fromBufferCopy returns an instance that is a copy of some of a buffer's bytes.
//
//py:method CType_Type.from_buffer_copy(buffer, offset=0, /)
func fromBufferCopy(t *object.Thread, class object.Value, buffer []byte, offset int) (*data, error) {
	d, err := newData(t, object.Cast[object.Type](class), nil, nil)
	if err != nil {
		return nil, err
	}
	memory, err := d.ctype.window(buffer, offset)
	copy(d.memory, memory)
	return d, err
}
