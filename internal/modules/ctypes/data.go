//go:build linux && (amd64 || arm64)

package ctypes

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
)

// The base of all C data types.
var dataType = object.Define[data]("_ctypes._CData", nil, object.Subclassable)

// A data is an instance of any C type.
type data struct {
	object.Object
	ctype      *ctype
	memory     []byte // at least ctype.size bytes
	ownsMemory bool

	base      *data         // the instance that this is a part of, or was reached through
	index     int           // which part
	kept      object.Value  // in an instance with no base: see keep
	borrowed  object.Buffer // from from_buffer
	outgrown  [][]byte      // from before a resize: pointers may still lead there
	prototype *prototype    // of a function, if it is not that of the class
}

// The bases of each kind of type.
var (
	scalarType   = object.Define[data]("_ctypes._SimpleCData", dataType, object.Subclassable).WithMetaclass(scalarMeta)
	arrayType    = object.Define[data]("_ctypes.Array", dataType, object.Subclassable).WithMetaclass(arrayMeta)
	pointerType  = object.Define[data]("_ctypes._Pointer", dataType, object.Subclassable).WithMetaclass(pointerMeta)
	structType   = object.Define[data]("_ctypes.Structure", dataType, object.Subclassable).WithMetaclass(structMeta)
	unionType    = object.Define[data]("_ctypes.Union", dataType, object.Subclassable).WithMetaclass(unionMeta)
	functionType = object.Define[data]("_ctypes.CFuncPtr", dataType, object.Subclassable).WithMetaclass(functionMeta)
)

func asData(v object.Value) (*data, bool) {
	if !v.IsInstance(dataType) {
		return nil, false
	}
	return object.Cast[data](v), true
}

func (d *data) require(k kind) error {
	if d.ctype.kind != k {
		return object.TypeError.Errorf("%s is not that kind of C type", d.Value().TypeName())
	}
	return nil
}

// allocate returns zeroed bytes that have an address of their own, aligned for any scalar.
func allocate(t *object.Thread, size int) ([]byte, error) {
	const unit = 16
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	return make([]byte, size, (size/unit+1)*unit), nil
}

//py:slot _CData.__new__(*args, **kwargs)
func newData(t *object.Thread, class *object.Type, _ []object.Value, _ *object.Tuple) (*data, error) {
	c, err := concrete(class.Value())
	if err != nil {
		return nil, err
	}
	memory, err := allocate(t, c.size)
	d := c.view(memory, nil, 0)
	d.ownsMemory = true
	return d, err
}

// view makes an instance of some memory, which may be the part of base that has that index.
func (c *ctype) view(memory []byte, base *data, index int) *data {
	d := object.New[data](c.class)
	d.ctype, d.memory, d.base, d.index, c.final = c, memory, base, index, true
	return d
}

func (d *data) root() *data {
	for d.base != nil {
		d = d.base
	}
	return d
}

// The indices under which a pointer keeps its target, and any instance the buffer that it was made from.
const (
	targetIndex = 1
	bufferIndex = math.MaxUint32
)

// keep holds on to what the pointers in a part of d point at, unless that is Null. A scalar has one such
// object. Any other instance has a dict, whose keys are the indices that lead to each part.
func (d *data) keep(t *object.Thread, index int, target object.Value) {
	switch root := d.root(); {
	case target.IsNull():
	case root.ctype.kind == scalarKind:
		t.Fence()
		root.kept = target
	default:
		path := strconv.FormatInt(int64(index), 16)
		for ; d != root; d = d.base {
			path += ":" + strconv.FormatInt(int64(d.index), 16)
		}
		root.keptDict(t).SetStr(t, object.NewStr(path), target)
	}
}

func (d *data) keptDict(t *object.Thread) *object.Dict {
	t.Lock(&d.ctype.Lock)
	defer t.Unlock()
	if d.kept.IsNull() {
		kept := object.NewDict()
		t.Fence()
		d.kept = kept.Value()
	}
	return object.Cast[object.Dict](d.kept)
}

// keptForCopy is what a copy of d's bytes has to keep, whatever becomes of d.
func (d *data) keptForCopy(t *object.Thread) object.Value {
	switch root := d.root(); {
	case root.ctype.kind == scalarKind:
		return root.kept
	case d == root:
		return d.keptDict(t).Copy().Value()
	default:
		return root.keptDict(t).Value() // which may be far larger than d's share of it
	}
}

func loadAddress(memory []byte) int { return int(binary.LittleEndian.Uint64(memory)) }

func storeAddress(memory []byte, address int) { binary.LittleEndian.PutUint64(memory, uint64(address)) }

// point stores an address in memory, a part of d, and keeps its target alive.
func (d *data) point(t *object.Thread, index int, memory []byte, address int, target object.Value) {
	storeAddress(memory, address)
	d.keep(t, index, target)
}

// load returns what memory, a part of d, holds: a Python value for a fundamental type, and otherwise a view.
func (d *data) load(t *object.Thread, c *ctype, index int, memory []byte) (object.Value, error) {
	if c.kind == scalarKind && c.scalar.fundamental {
		return c.scalar.load(t, memory)
	}
	return c.view(memory[:c.size], d, index).Value(), nil
}

// store writes an instance of c, or a value that converts to one, in memory, a part of d.
func (d *data) store(t *object.Thread, c *ctype, index int, memory []byte, value object.Value) error {
	memory = memory[:c.size]
	source, isData := asData(value)
	switch {
	case isData && value.IsInstance(c.class):
		copy(memory, source.memory)
		d.keep(t, index, source.keptForCopy(t))
		return nil
	case c.kind == scalarKind && (!isData || c.scalar.code == 'O'):
		target, err := c.scalar.store(t, memory, value)
		d.keep(t, index, target)
		return err
	case c.kind == pointerKind && value.IsNone():
		d.point(t, index, memory, 0, value)
		return nil
	case c.kind == pointerKind && isData && source.ctype.kind == arrayKind && source.ctype.item == c.item:
		d.point(t, index, memory, addressOf(source.memory), value)
		return nil
	case isData:
		return object.TypeError.Errorf("incompatible types, %s instance instead of %s instance", value.TypeName(), c.class.MessageName())
	}
	if args, ok := value.AsTuple(); ok {
		made, err := t.Call(c.class.Value(), args.Items()...)
		if err != nil {
			return object.RuntimeError.Errorf("(%s) %v", c.class.MessageName(), err).From(t.ToException(err))
		}
		if made.IsInstance(c.class) {
			return d.store(t, c, index, memory, made)
		}
	}
	return object.TypeError.Errorf("expected %s instance, got %s", c.class.MessageName(), value.TypeName())
}

//py:slot _CData.__hash__
func (d *data) hash() (int, error) { return 0, object.TypeError.Errorf("unhashable type") }

//py:slot _CData.__buffer__
func (d *data) buffer(flags object.BufferFlags) object.Buffer {
	buffer, element := object.Buffer{Data: d.memory, Owner: d.Value()}, d.ctype
	for element.kind == arrayKind {
		element = element.item
	}
	if flags&object.BufferND != 0 && len(d.memory) == d.ctype.size {
		buffer.Geometry = &object.Geometry{Format: d.ctype.format, Grid: layout.NewGrid(element.size, d.ctype.shape...)}
	}
	return buffer
}

//py:getter _CData._b_base_ member
func (d *data) container() *data { return d.base }

//py:getter _CData._b_needsfree_ member
func (d *data) owner() bool { return d.ownsMemory }

//py:getter _CData._objects member
func (d *data) keptObjects() object.Value { return d.root().kept.OrNone() }

func (c *ctype) hasPointers() bool {
	switch c.kind {
	case scalarKind:
		return c.scalar.isPointer()
	case arrayKind:
		return c.item.hasPointers()
	case recordKind:
		for _, f := range c.fields {
			if f.ctype.hasPointers() {
				return true
			}
		}
		return false
	}
	return true
}

//py:method _CData.__reduce__()
func (d *data) reduce(t *object.Thread) (*object.Tuple, error) {
	if d.ctype.hasPointers() {
		return nil, object.ValueError.Errorf("ctypes objects containing pointers cannot be pickled")
	}
	rebuild, err := t.GetAttr(d.Type().Value(), object.Intern("from_buffer_copy"))
	return object.NewTuple(rebuild, object.NewTuple(object.CopyBytes(d.memory).Value()).Value(), object.ValueOrNone(d.Value().CopyAttributes())), err
}
