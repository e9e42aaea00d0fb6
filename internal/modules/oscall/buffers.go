package oscall

import (
	"github.com/krait/krait/internal/buffered"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// WritableBuffer returns the memory that the named function is to fill. The caller releases it.
func WritableBuffer(t *object.Thread, v object.Value, function string) (object.Buffer, error) {
	buffer, err := t.GetBuffer(v, object.BufferWritable)
	if object.Matches(err, object.TypeError) || object.Matches(err, object.BufferError) {
		err = object.TypeError.Errorf("%s() argument must be read-write bytes-like object, not %s", function, v.TypeName())
	}
	return buffer, err
}

// WithBuffers calls use with the memory of each item of a sequence.
func WithBuffers(t *object.Thread, sequence object.Value, flags object.BufferFlags, use func([][]byte) error) error {
	items, err := t.ToTuple(sequence)
	if err != nil {
		return err
	}
	data := make([][]byte, items.Len())
	for i, item := range items.Items() {
		buffer, err := t.GetBuffer(item, flags)
		if object.Matches(err, object.BufferError) && flags == object.BufferWritable {
			return object.TypeError.Errorf("a read-write bytes-like object is required, not '%s'", item.TypeName())
		} else if err != nil {
			return err
		}
		defer buffer.Release(t)
		data[i] = buffer.Data
	}
	return use(data)
}

// Fill returns the bytes that fill stores in a buffer of the given size, which it must not keep.
func Fill(t *object.Thread, size int, fill func(p []byte) (int, error)) (*object.Bytes, error) {
	if size <= smallBytes || size > buffered.LargestLoan {
		if err := t.Reserve(size); err != nil {
			return object.EmptyBytes, err
		}
		p := make([]byte, size)
		n, err := fill(p)
		return TrimmedBytes(t, p[:min(max(n, 0), size)]), err
	}
	// Programs ask for far more than usually comes, as asyncio does from every socket.
	scratch := buffered.Borrow(size)[:size]
	n, err := fill(scratch)
	filled := t.CopyData(text.View(scratch[:min(max(n, 0), size)]))
	if buffered.Recycle(scratch); err == nil {
		err = t.Reserve(filled.Len())
	}
	return filled, err
}

// TrimmedBytes takes over data, unless that would keep much unused memory alive.
func TrimmedBytes(t *object.Thread, data []byte) *object.Bytes {
	if len(data) < cap(data)/2 {
		return t.CopyData(text.View(data))
	}
	return object.NewBytes(data)
}

const smallBytes = 400
