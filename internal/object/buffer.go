package object

import "github.com/krait/krait/internal/layout"

// BufferFlags say what the consumer of a buffer can handle. The values are those of inspect.BufferFlags.
type BufferFlags int

// The flags. BufferSimple asks for contiguous bytes.
const (
	BufferSimple        BufferFlags = 0
	BufferWritable      BufferFlags = 0x1
	BufferFormat        BufferFlags = 0x4
	BufferND            BufferFlags = 0x8
	BufferStrides       BufferFlags = 0x10 | BufferND
	BufferCContiguous   BufferFlags = 0x20 | BufferStrides
	BufferFContiguous   BufferFlags = 0x40 | BufferStrides
	BufferAnyContiguous BufferFlags = 0x80 | BufferStrides
	BufferIndirect      BufferFlags = 0x100 | BufferStrides
	BufferFullReadOnly  BufferFlags = BufferIndirect | BufferFormat
)

// A Buffer is access to an object's memory, until Release. Unless the consumer
// asked for strides, Data is exactly the items, contiguous.
type Buffer struct {
	Data     []byte
	ReadOnly bool
	Ending   bool // the memory is about to be released, so no more views may be made of it
	Owner    Value
	Geometry *Geometry // nil for plain bytes
	Exporter Exporter  // nil if there is nothing to release
}

// A Geometry says how the items of a buffer lie in its Data.
type Geometry struct {
	Format string
	layout.Grid
}

// An Exporter wants to know when a buffer is no longer used.
type Exporter interface{ ReleaseBuffer(t *Thread) }

// Release ends the use of the buffer. Calling it again does nothing.
func (b *Buffer) Release(t *Thread) {
	if exporter := b.Exporter; exporter != nil {
		b.Exporter = nil
		exporter.ReleaseBuffer(t)
	}
}

// HasBuffer reports whether v is bytes-like.
func (v Value) HasBuffer() bool { return v.Type().Slots.Buffer != nil }

// GetBuffer asks v for its memory.
func (t *Thread) GetBuffer(v Value, flags BufferFlags) (Buffer, error) {
	if v.Is(BytesType) && flags&BufferWritable == 0 {
		return Buffer{Data: Cast[Bytes](v).Data(), ReadOnly: true, Owner: v}, nil
	}
	return t.askForBuffer(v, flags)
}

func (t *Thread) askForBuffer(v Value, flags BufferFlags) (Buffer, error) {
	export := v.Type().Slots.Buffer
	if export == nil {
		return Buffer{}, TypeError.Errorf("a bytes-like object is required, not '%s'", v.TypeName())
	}
	buffer, err := export(t, v, flags)
	if err == nil && buffer.ReadOnly && flags&BufferWritable != 0 {
		buffer.Release(t)
		return Buffer{}, BufferError.Errorf("Object is not writable.")
	}
	if _, wrapped := buffer.Exporter.(*classExport); err == nil && !wrapped && v.Type().IsHeap() && !releaseHook(v.Type()).IsNull() {
		buffer.Exporter = &classExport{inner: buffer, self: v}
	}
	return buffer, err
}

// A classExport is a buffer of an object whose class defines __buffer__ or __release_buffer__.
type classExport struct {
	inner Buffer
	self  Value
	view  Value // what __buffer__ returned, if the class defines that
}

// releaseHook returns the __release_buffer__ that a class statement gave typ, or Null.
func releaseHook(typ *Type) Value {
	if found := typ.Lookup(nameReleaseBuffer); !found.IsNull() && !found.Is(MethodDescriptorType) {
		return found
	}
	return Null
}

func (export *classExport) ReleaseBuffer(t *Thread) {
	if err := export.release(t); err != nil {
		t.Unraisable(err, "Exception ignored in __release_buffer__ of "+export.self.TypeName(), Null)
	}
}

func (export *classExport) release(t *Thread) (err error) {
	view, hook := export.view, releaseHook(export.self.Type())
	if view.IsNull() {
		// The hook sees the memory for the last time, through a view that cannot be passed on.
		ending := export.inner
		ending.Ending = true
		if view, err = viewOf(t, ending); err != nil {
			return err
		}
	} else {
		export.inner.Release(t)
	}
	if !hook.IsNull() {
		_, err = t.CallFound(hook, export.self, []Value{view}, nil)
	}
	// A view of the object's own memory has served its purpose. One that is still in use refuses.
	if owner, _ := t.LookupAttr(view, Intern("obj")); owner == export.self {
		_, _ = t.CallMethod(view, Intern("release"))
	}
	return err
}

func dispatchBuffer(name *Str) BufferFunc {
	return func(t *Thread, self Value, flags BufferFlags) (Buffer, error) {
		view, err := t.callDunder(self, name, Int(int(flags)))
		if err != nil {
			return Buffer{}, err
		}
		if view.Type() != BuiltinTypeNamed("memoryview") {
			return Buffer{}, TypeError.Errorf("__buffer__ returned non-memoryview object")
		}
		buffer, err := t.GetBuffer(view, flags)
		buffer.Exporter, buffer.Owner = &classExport{buffer, self, view}, self
		return buffer, err
	}
}

// A bufferSource hands a buffer that has been obtained to memoryview.
type bufferSource struct {
	Object
	buffer Buffer
}

var bufferSourceType = Define[bufferSource]("_buffer_wrapper", nil, 0)

func init() {
	bufferSourceType.Slots.Buffer = func(_ *Thread, self Value, _ BufferFlags) (Buffer, error) {
		return Cast[bufferSource](self).buffer, nil
	}
}

func viewOf(t *Thread, buffer Buffer) (Value, error) {
	source := New[bufferSource](bufferSourceType)
	source.buffer = buffer
	return t.Call(BuiltinTypeNamed("memoryview").Value(), source.Value())
}

func wrapBuffer(_ *Type, name *Str, f BufferFunc) NativeFunc {
	return wrapFixed(name, 1, func(t *Thread, args []Value) (Value, error) {
		flags, err := t.ToInt32(args[1])
		if err != nil {
			return Null, err
		}
		buffer, err := f(t, args[0], BufferFlags(flags))
		if err != nil {
			return Null, err
		}
		return viewOf(t, buffer)
	})
}
