package object

import (
	"unsafe"

	"github.com/krait/krait/internal/heap"
)

// Bytes is an immutable sequence of bytes.
type Bytes struct {
	Object
	data string
	hash int
}

// A ByteArray is a mutable sequence of bytes. Its fields need its lock.
type ByteArray struct {
	Object
	Lock
	Data    []byte
	Exports Exports // buffers in use forbid resizing
}

// EmptyBytes is b"".
var EmptyBytes = &Bytes{Object: Object{&BytesType.root}}

// singleBytes holds the bytes objects of length one.
var singleBytes = func() *[256]Bytes {
	objects, values := new([256]Bytes), new([256]byte)
	for i := range objects {
		values[i] = byte(i)
		objects[i] = Bytes{Object{&BytesType.root}, unsafe.String(&values[i], 1), 0}
	}
	return objects
}()

// NewBytes returns a bytes object that takes over data.
func NewBytes(data []byte) *Bytes {
	return BytesFromString(unsafe.String(unsafe.SliceData(data), len(data)))
}

// BytesFromString returns a bytes object that shares the storage of s.
func BytesFromString(s string) *Bytes {
	if len(s) == 0 {
		return EmptyBytes
	}
	return heap.Copy(Bytes{Object{&BytesType.root}, s, 0})
}

// AllocBytes returns a bytes object of the given size, and its bytes, which the
// caller fills before anything else sees the object.
func AllocBytes(size int) (*Bytes, []byte) {
	if size == 0 {
		return EmptyBytes, nil
	}
	return initInlineBytes(allocScalars(inlineStrSize(size, size)/WordSize), size)
}

// MakeBytes is make([]byte, size), but faster if that is small.
func MakeBytes(size int) []byte {
	if size == 0 || size > maxSmallWords*WordSize {
		return make([]byte, size)
	}
	return unsafe.Slice((*byte)(allocScalars((size+WordSize-1)/WordSize)), size)
}

func initInlineBytes(p unsafe.Pointer, size int) (*Bytes, []byte) {
	putHeader(p, &BytesType.root, strHeader, size, 0)
	return (*Bytes)(p), unsafe.Slice((*byte)(unsafe.Add(p, strHeader)), size)
}

// CopyBytes returns a bytes object with a copy of data.
func CopyBytes(data []byte) *Bytes {
	b, storage := AllocBytes(len(data))
	copy(storage, data)
	return b
}

// NewBytesOf returns an instance of cls, a subclass of bytes.
func NewBytesOf(cls *Type, s string) *Bytes {
	b := New[Bytes](cls)
	b.data = s
	return b
}

// AsBytes returns v if it is a bytes object or an instance of a subclass.
func (v Value) AsBytes() (*Bytes, bool) { return asKind[Bytes](v, KindBytes) }

// AsByteArray returns v if it is a bytearray or an instance of a subclass.
func (v Value) AsByteArray() (*ByteArray, bool) { return asKind[ByteArray](v, KindByteArray) }

// Text returns the bytes as a Go string.
func (b *Bytes) Text() string { return b.data }

// Data returns the bytes, which the caller must not change.
func (b *Bytes) Data() []byte { return unsafe.Slice(unsafe.StringData(b.data), len(b.data)) }

// Len returns the number of bytes.
func (b *Bytes) Len() int { return len(b.data) }

// Hash returns hash(b).
func (b *Bytes) Hash() int {
	if b.hash == 0 {
		b.hash = HashText(b.data)
	}
	return b.hash
}

// NewByteArray returns a bytearray that takes over data.
func NewByteArray(data []byte) *ByteArray {
	array := New[ByteArray](ByteArrayType)
	array.Data = data
	return array
}

// View returns the bytes as they lie now, as a string that must not be kept:
// it stays safe to read, but later changes may or may not show in it.
func (b *ByteArray) View(t *Thread) string {
	t.Lock(&b.Lock)
	view := unsafe.String(unsafe.SliceData(b.Data), len(b.Data))
	t.Unlock()
	return view
}

// ByteView returns the contents of a bytes object, or the View of a bytearray.
func (v Value) ByteView(t *Thread) (string, bool) {
	switch v.Kind() {
	case KindBytes:
		return Cast[Bytes](v).data, true
	case KindByteArray:
		return Cast[ByteArray](v).View(t), true
	}
	return "", false
}
