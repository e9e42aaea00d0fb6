// Package memoryview implements memoryview.
//
// A view is a format and a grid over memory that it never owns. Views made from
// one another share one hold on the exporter, which ends when the last of them is
// released or collected. Only a view's share in that ever changes, so views need no lock.
package memoryview

import (
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/krait/krait/internal/layout"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

// Access to the memory of another object, without copying it.
var Type = object.Define[View]("memoryview", nil, object.Weakrefs|object.MatchesSequence)

// A View is a memoryview.
type View struct {
	object.Object
	object.Geometry
	element  layout.Element // zero unless Format is one native code
	room     layout.Room
	memory   []byte
	exporter object.Value
	hold     atomic.Pointer[hold] // nil once released
	readOnly bool
	hash     int // zero until known
	exports  object.Exports
}

type hold struct {
	object.Buffer
	views atomic.Int32
}

// New returns memoryview(v).
func New(t *object.Thread, v object.Value) (*View, error) {
	return fromFlags(t, Type, v, int32(object.BufferFullReadOnly))
}

//py:slot memoryview.__new__(object)
func newView(t *object.Thread, _ *object.Type, v object.Value) (*View, error) { return New(t, v) }

// fromFlags returns a view of the buffer that an object gives for some inspect.BufferFlags.
//
//py:classmethod memoryview._from_flags(object, flags)
func fromFlags(t *object.Thread, _ *object.Type, v object.Value, flags int32) (*View, error) {
	if v.Is(Type) {
		source := object.Cast[View](v)
		return source.derive(source.Grid)
	}
	if !v.HasBuffer() {
		return nil, object.TypeError.Errorf("memoryview: a bytes-like object is required, not '%s'", v.TypeName())
	}
	buffer, err := t.GetBuffer(v, object.BufferFlags(flags))
	if err != nil {
		return nil, err
	}
	return FromBuffer(buffer), nil
}

// FromBuffer returns a view that takes over a buffer.
func FromBuffer(buffer object.Buffer) *View {
	buffer.Keep()
	view := object.New[View](Type)
	view.memory, view.exporter, view.readOnly, view.Geometry = buffer.Data, buffer.Owner, buffer.ReadOnly, geometryOf(buffer, &view.room)
	view.element = elementOf(view.Format)
	view.share(&hold{Buffer: buffer})
	return view
}

func (v *View) share(h *hold) {
	h.views.Add(1)
	v.hold.Store(h)
}

func (v *View) isReleased() bool { return v.hold.Load() == nil }

func geometryOf(buffer object.Buffer, room *layout.Room) object.Geometry {
	if buffer.Geometry == nil {
		return object.Geometry{Format: "B", Grid: room.Line(1, len(buffer.Data))}
	}
	return *buffer.Geometry
}

// elementOf returns the element of a format that a view can read and write, or else zero.
func elementOf(format string) layout.Element {
	if code := strings.TrimPrefix(format, "@"); len(code) == 1 && !strings.Contains("xspFD", code) {
		if e, ok := layout.Native(code[0]); ok {
			return e
		}
	}
	return layout.Element{}
}

// contents returns the items in C's order, without copying them if they lie so.
func contents(grid layout.Grid, memory []byte) []byte {
	if grid.IsContiguous() {
		return memory[grid.Offset:][:grid.Bytes():grid.Bytes()]
	}
	return grid.Gather(nil, memory)
}

func (v *View) check() error {
	if v.isReleased() {
		return object.ValueError.Errorf("operation forbidden on released memoryview object")
	}
	return nil
}

// shareable returns the hold, if another view or buffer may be made from v.
func (v *View) shareable() (*hold, error) {
	h := v.hold.Load()
	if h != nil && h.Ending {
		return nil, object.ValueError.Errorf("cannot create new view on restricted memoryview")
	} else if h == nil {
		return nil, v.check()
	}
	return h, nil
}

// derive returns another view of the same memory.
func (v *View) derive(grid layout.Grid) (*View, error) {
	h, err := v.shareable()
	if err != nil {
		return nil, err
	}
	view := object.New[View](Type)
	view.Format, view.Grid, view.element = v.Format, view.room.Copy(grid), v.element
	view.memory, view.exporter, view.readOnly = v.memory, v.exporter, v.readOnly
	view.share(h)
	return view, nil
}

// Release ends the use of the view, and lets the exporter resize once its other views have ended too.
//
//py:method memoryview.release()
func (v *View) Release(t *object.Thread) error {
	if v.exports.Busy(t) {
		count, plural := v.exports.Count(t), "s"
		if count == 1 {
			plural = ""
		}
		return object.BufferError.Errorf("memoryview has %d exported buffer%s", count, plural)
	}
	if h := v.hold.Swap(nil); h != nil && h.views.Add(-1) == 0 {
		h.Release(t)
	}
	return nil
}

//py:method memoryview.__enter__()
func (v *View) enter() (*View, error) { return v, v.check() }

// exit releases the view.
//
//py:method memoryview.__exit__(*exc_info)
func (v *View) exit(t *object.Thread, _ []object.Value) error { return v.Release(t) }

//py:slot memoryview.__buffer__
func (v *View) export(flags object.BufferFlags) (object.Buffer, error) {
	if _, err := v.shareable(); err != nil {
		return object.Buffer{}, err
	}
	if problem := v.cannotExport(flags); problem != "" {
		return object.Buffer{}, object.BufferError.Errorf("memoryview: %s", problem)
	}
	buffer := object.Buffer{Data: v.memory, ReadOnly: v.readOnly, Owner: v.Value(), Geometry: &v.Geometry, Exporter: v.exports.Add()}
	if flags&object.BufferStrides != object.BufferStrides {
		buffer.Data, buffer.Geometry = contents(v.Grid, v.memory), nil
		if flags&object.BufferND != 0 {
			buffer.Geometry = &object.Geometry{Format: v.Format, Grid: layout.NewGrid(v.ItemSize, v.Shape...)}
		}
	}
	return buffer, nil
}

func (v *View) cannotExport(flags object.BufferFlags) string {
	wants := func(flag object.BufferFlags) bool { return flags&flag == flag }
	switch {
	case wants(object.BufferWritable) && v.readOnly:
		return "underlying buffer is not writable"
	case (wants(object.BufferCContiguous) || !wants(object.BufferStrides)) && !v.IsContiguous():
		return "underlying buffer is not C-contiguous"
	case wants(object.BufferFContiguous) && !v.Transposed().IsContiguous():
		return "underlying buffer is not Fortran contiguous"
	case wants(object.BufferAnyContiguous) && !v.IsContiguous() && !v.Transposed().IsContiguous():
		return "underlying buffer is not contiguous"
	case wants(object.BufferFormat) && !wants(object.BufferND):
		return "cannot cast to unsigned bytes if the format flag is present"
	}
	return ""
}

// ReleaseExport ends a view that the exporter's __buffer__ returned.
//
//py:method memoryview.__release_buffer__(buffer, /)
//py:method bytearray.__release_buffer__(buffer, /)
func ReleaseExport(t *object.Thread, exporter, v object.Value) error {
	view, ok := object.As[View](v, Type)
	switch {
	case !ok:
		return object.TypeError.Errorf("expected a memoryview object")
	case view.isReleased():
		return object.ValueError.Errorf("memoryview's buffer has already been released")
	case view.exporter != exporter:
		return object.ValueError.Errorf("memoryview's buffer does not point to this object")
	}
	return view.Release(t)
}

//py:slot memoryview.__repr__
func (v *View) repr() string {
	if v.isReleased() {
		return fmt.Sprintf("<released memory at %#x>", v.Value().Bits())
	}
	return fmt.Sprintf("<memory at %#x>", v.Value().Bits())
}

//py:classmethod memoryview.__class_getitem__(item, /)
func parameterize(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

func intTuple(numbers []int) *object.Tuple {
	tuple := object.AllocTuple(len(numbers))
	for i, n := range numbers {
		tuple.Items()[i] = object.Int(n)
	}
	return tuple
}

// owner is the object whose memory this is.
//
//py:getter memoryview.obj
func (v *View) owner() (object.Value, error) { return v.exporter.OrNone(), v.check() }

// size is the total size of the items in bytes.
//
//py:getter memoryview.nbytes
func (v *View) size() (int, error) { return v.Bytes(), v.check() }

// isReadOnly tells whether the view refuses changes.
//
//py:getter memoryview.readonly
func (v *View) isReadOnly() (bool, error) { return v.readOnly, v.check() }

// itemSize is the size of one item in bytes.
//
//py:getter memoryview.itemsize
func (v *View) itemSize() (int, error) { return v.ItemSize, v.check() }

// format describes an item, in the syntax of the struct module.
//
//py:getter memoryview.format
func (v *View) format() (string, error) { return v.Format, v.check() }

// dimensions is the number of dimensions.
//
//py:getter memoryview.ndim
func (v *View) dimensions() (int, error) { return len(v.Shape), v.check() }

// shape is the length of each dimension.
//
//py:getter memoryview.shape
func (v *View) shape() (*object.Tuple, error) { return intTuple(v.Shape), v.check() }

// strides is the distance in bytes between neighbours in each dimension.
//
//py:getter memoryview.strides
func (v *View) strides() (*object.Tuple, error) { return intTuple(v.Strides), v.check() }

// suboffsets is empty, because no buffer holds pointers to its rows.
//
//py:getter memoryview.suboffsets
func (v *View) suboffsets() (*object.Tuple, error) { return object.EmptyTuple, v.check() }

// inCOrder tells whether the items lie without gaps, the last index varying fastest.
//
//py:getter memoryview.c_contiguous
func (v *View) inCOrder() (bool, error) { return v.IsContiguous(), v.check() }

// inFortranOrder tells whether the items lie without gaps, the first index varying fastest.
//
//py:getter memoryview.f_contiguous
func (v *View) inFortranOrder() (bool, error) { return v.Transposed().IsContiguous(), v.check() }

// inEitherOrder tells whether the items lie without gaps.
//
//py:getter memoryview.contiguous
func (v *View) inEitherOrder() (bool, error) {
	return v.IsContiguous() || v.Transposed().IsContiguous(), v.check()
}
