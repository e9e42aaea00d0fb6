// Package bytestype holds the methods of bytes and bytearray.
//
// What only reads is written once for both, on a Go string that views the
// receiver's bytes. A view of a bytearray is safe to read whatever happens to
// the array, but is never kept: results copy from it.
package bytestype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

func isArray(self object.Value) bool { return self.Kind() == object.KindByteArray }

func contents(t *object.Thread, self object.Value) string {
	data, _ := self.ByteView(t)
	return data
}

// A loan is the bytes of an object, which cannot be resized until it is released.
// Unlike a Buffer it fits in registers, and for a bytes object it costs no call.
type loan struct {
	data     string
	exporter object.Exporter
}

func (l loan) release(t *object.Thread) {
	if l.exporter != nil {
		l.exporter.ReleaseBuffer(t)
	}
}

// borrow is contents for a method that goes on to run Python code.
func borrow(t *object.Thread, self object.Value) loan {
	array, ok := self.AsByteArray()
	if !ok {
		return loan{data: object.Cast[object.Bytes](self).Text()}
	}
	t.Lock(&array.Lock)
	own := loan{text.View(array.Data), array.Exports.Add()}
	t.Unlock()
	return own
}

// borrowArgument is borrow for any bytes-like object.
func borrowArgument(t *object.Thread, v object.Value) (loan, error) {
	if v.Is(object.BytesType) || v.Is(object.ByteArrayType) {
		return borrow(t, v), nil
	}
	buffer, err := t.GetBuffer(v, object.BufferSimple)
	if err != nil {
		return loan{}, err
	}
	return loan{text.View(buffer.Data), buffer.Exporter}, nil
}

// allocLike returns a new object of self's built-in type, and its bytes for the caller to fill.
func allocLike(t *object.Thread, self object.Value, size int) (object.Value, []byte, error) {
	if err := t.Reserve(size); err != nil {
		return object.Null, nil, err
	}
	if isArray(self) {
		array := object.NewByteArray(object.MakeBytes(size))
		return array.Value(), array.Data, nil
	}
	result, data := t.AllocBytes(size)
	return result.Value(), data, nil
}

// copyLike returns an object of self's built-in type with a copy of data.
func copyLike(t *object.Thread, self object.Value, data string) (object.Value, error) {
	result, storage, err := allocLike(t, self, len(data))
	if err == nil {
		text.Put(storage, data)
	}
	return result, err
}

// partOf is copyLike for a part of self's own contents, which bytes can share.
func partOf(t *object.Thread, self object.Value, part string) (object.Value, error) {
	if whole, ok := self.AsBytes(); ok {
		if err := t.ReservePart(part, whole.Text()); err != nil {
			return object.Null, err
		}
		return t.Subbytes(whole, part).Value(), nil
	}
	return copyLike(t, self, part)
}
