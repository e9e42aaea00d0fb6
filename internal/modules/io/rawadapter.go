package io

import (
	"github.com/krait/krait/internal/buffered"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// A rawAdapter presents a Python raw stream as a buffered.Raw.
type rawAdapter struct {
	stream object.Value
	file   *FileIO // the stream, if it is a plain FileIO

	// Whoever holds the buffered stream's lock sets one of these.
	thread *object.Thread
	behind *host.Host
}

func memoryView(t *object.Thread, of object.Value) (object.Value, error) {
	return t.Call(object.BuiltinTypeNamed("memoryview").Value(), of)
}

// Read calls readinto.
func (r *rawAdapter) Read(p []byte) (int, error) {
	if r.file != nil {
		return r.file.readOnce(r.thread, p)
	}
	array := object.NewByteArray(p[:len(p):len(p)])
	array.Exports.Add() // it can never be resized
	return r.transfer(nameReadInto, array.Value(), len(p))
}

// Write calls write.
func (r *rawAdapter) Write(p []byte) (int, error) {
	switch {
	case r.behind != nil:
		return r.behind.Write(nil, r.file.fd, p)
	case r.file != nil:
		return r.file.writeOnce(r.thread, p)
	}
	return r.transfer(nameWrite, object.CopyBytes(p).Value(), len(p))
}

func (r *rawAdapter) transfer(method *object.Str, memory object.Value, size int) (int, error) {
	t := r.thread
	view, err := memoryView(t, memory)
	if err != nil {
		return 0, err
	}
	result, err := callUninterrupted(t, r.stream, method, view)
	if err != nil {
		return 0, err
	} else if result.IsNone() {
		return 0, buffered.ErrWouldBlock
	}
	n, err := t.IndexOr(result, object.ValueError)
	if err != nil {
		return 0, object.OSError.Errorf("raw %s() failed", method).From(t.ToException(err))
	} else if n < 0 || n > size {
		return 0, object.OSError.Errorf("raw %s() returned invalid length %d (should have been between 0 and %d)", method, n, size)
	}
	return n, nil
}

// Seek calls seek, or tell if it would not move.
func (r *rawAdapter) Seek(offset int64, whence int) (int64, error) {
	t := r.thread
	if r.file != nil {
		return r.file.seek(t, int(offset), int32(whence))
	}
	method, args := nameSeek, []object.Value{object.Int64(offset), object.Int(whence)}
	if offset == 0 && whence == fromHere {
		method, args = nameTell, nil
	}
	result, err := t.CallMethod(r.stream, method, args...)
	if err != nil {
		return 0, err
	}
	position, err := t.IndexOr(result, object.ValueError)
	if err == nil && position < 0 {
		err = object.OSError.Errorf("Raw stream returned invalid position %d", position)
	}
	return int64(position), err
}
