package pickle

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/memoryview"
)

type pickleBuffer struct {
	object.Object
	view object.Value // a memoryview; Null once released
}

// Marks a buffer as one that protocol 5 may send out of band, without copying it.
var bufferType = object.Define[pickleBuffer]("pickle.PickleBuffer", nil, object.Weakrefs)

//py:slot PickleBuffer.__new__(buffer, /)
func newBuffer(t *object.Thread, cls *object.Type, source object.Value) (*pickleBuffer, error) {
	view, err := memoryview.New(t, source)
	if err != nil {
		return nil, err
	}
	b := object.New[pickleBuffer](cls)
	b.view = view.Value()
	return b, nil
}

func (b *pickleBuffer) open() (object.Value, error) {
	if view := b.view; !view.IsNull() {
		return view, nil
	}
	return object.Null, object.ValueError.Errorf("operation forbidden on released PickleBuffer object")
}

//py:slot PickleBuffer.__buffer__
func (b *pickleBuffer) export(t *object.Thread, flags object.BufferFlags) (object.Buffer, error) {
	view, err := b.open()
	if err != nil {
		return object.Buffer{}, err
	}
	// A view of its own lets the consumer outlive release.
	own, err := memoryview.New(t, view)
	if err != nil {
		return object.Buffer{}, err
	}
	buffer, err := t.GetBuffer(own.Value(), flags)
	if err == nil {
		buffer.Owner, err = t.GetAttr(view, object.Intern("obj"))
		buffer.Exporter = &ownView{own.Value(), buffer.Exporter}
	}
	return buffer, err
}

// An ownView is released together with the only buffer taken from it.
type ownView struct {
	view  object.Value
	inner object.Exporter
}

func (v *ownView) ReleaseBuffer(t *object.Thread) {
	if v.inner != nil {
		v.inner.ReleaseBuffer(t)
	}
	if _, err := t.CallMethod(v.view, object.Intern("release")); err != nil {
		t.Unraisable(err, "Exception ignored while releasing a PickleBuffer", object.Null)
	}
}

// raw returns the memory as a flat memoryview of bytes. It must be contiguous.
//
//py:method PickleBuffer.raw()
func (b *pickleBuffer) raw(t *object.Thread) (*memoryview.View, error) {
	buffer, err := b.export(t, object.BufferAnyContiguous)
	if object.Matches(err, object.BufferError) {
		return nil, object.BufferError.Errorf("cannot extract raw buffer from non-contiguous buffer")
	} else if err != nil {
		return nil, err
	}
	buffer.Geometry = nil
	return memoryview.FromBuffer(buffer), nil
}

// release lets go of the underlying buffer.
//
//py:method PickleBuffer.release()
func (b *pickleBuffer) release(t *object.Thread) (err error) {
	if view := b.view; !view.IsNull() {
		b.view = object.Null
		_, err = t.CallMethod(view, object.Intern("release"))
	}
	return err
}
