package ctypes

import (
	"encoding/binary"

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

	base     *data         // the instance that this is a part of, or was reached through
	kept     *object.Dict  // in an instance with no base: what the pointer at each address points at
	borrowed object.Buffer // from from_buffer
	outgrown [][]byte      // from before a resize: pointers may still lead there
}

// The bases of each kind of type. A class may mix them, so each checks an instance's kind.
var (
	scalarType   = object.Define[data]("_ctypes._ScalarData", dataType, object.Subclassable)
	arrayType    = object.Define[data]("_ctypes._ArrayData", dataType, object.Subclassable)
	pointerType  = object.Define[data]("_ctypes._PointerData", dataType, object.Subclassable)
	recordType   = object.Define[data]("_ctypes._RecordData", dataType, object.Subclassable)
	functionType = object.Define[data]("_ctypes._FunctionData", dataType, object.Subclassable)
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
	d := c.view(memory, nil)
	d.ownsMemory = true
	return d, err
}

func (c *ctype) view(memory []byte, base *data) *data {
	d := object.New[data](c.class)
	d.ctype, d.memory, d.base, c.final = c, memory, base, true
	return d
}

func (d *data) root() *data {
	for d.base != nil {
		d = d.base
	}
	return d
}

// keep holds on to what the pointers in memory, a part of d, point at.
func (d *data) keep(t *object.Thread, memory []byte, target object.Value) error {
	root := d.root()
	if root.kept == nil {
		root.kept = object.NewDict()
	}
	return root.kept.Set(t, object.NewPair(object.Int(addressOf(memory)), object.Int(len(memory))).Value(), target)
}

func loadAddress(memory []byte) int { return int(binary.LittleEndian.Uint64(memory)) }

// point stores an address in memory, a part of d, and keeps its target alive.
func (d *data) point(t *object.Thread, memory []byte, address int, target object.Value) error {
	binary.LittleEndian.PutUint64(memory, uint64(address))
	return d.keep(t, memory[:pointerSize], target)
}

// load returns what memory, a part of d, holds: a Python value for a fundamental type, and otherwise a view.
func (d *data) load(t *object.Thread, c *ctype, memory []byte) (object.Value, error) {
	if c.kind == scalarKind && c.scalar.fundamental {
		return c.scalar.load(t, memory)
	}
	return c.view(memory[:c.size], d).Value(), nil
}

// store writes an instance of c, or a value that converts to one, in memory, a part of d.
func (d *data) store(t *object.Thread, c *ctype, memory []byte, value object.Value) error {
	memory = memory[:c.size]
	source, isData := asData(value)
	switch {
	case isData && value.IsInstance(c.class):
		copy(memory, source.memory)
		if kept := source.root().kept; kept != nil {
			return d.keep(t, memory, kept.Copy().Value())
		}
		return nil
	case c.kind == scalarKind && (!isData || c.scalar.code == 'O'):
		return d.storeScalar(t, c.scalar, memory, value)
	case c.kind == pointerKind && value.IsNone():
		return d.point(t, memory, 0, value)
	case c.kind == pointerKind && isData && source.ctype.kind == arrayKind && source.ctype.item == c.item:
		return d.point(t, memory, addressOf(source.memory), value)
	case isData:
		return object.TypeError.Errorf("incompatible types, %s instance instead of %s instance", value.TypeName(), c.class.MessageName())
	}
	if args, ok := value.AsTuple(); ok {
		made, err := t.Call(c.class.Value(), args.Items()...)
		if err != nil {
			return object.RuntimeError.Errorf("(%s) %v", c.class.MessageName(), err).From(t.ToException(err))
		}
		if made.IsInstance(c.class) {
			return d.store(t, c, memory, made)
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
func (d *data) keptObjects() *object.Dict { return d.root().kept }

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
