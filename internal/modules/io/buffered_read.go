package io

import (
	"bytes"

	"github.com/krait/krait/internal/buffered"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// unguarded returns the bytes that were read ahead, if they can be taken without entering: no other thread runs
// meanwhile, and no operation is under way.
func (b *Buffered) unguarded(t *object.Thread) []byte {
	if t.Shared || !b.ready || b.raw.file == nil || b.raw.thread != nil {
		return nil
	}
	return b.buffer.Ahead()
}

// read returns size bytes, or fewer if the stream ends or would block; or everything, if size is -1 or None.
//
//py:method BufferedReader.read(size=-1, /)
//py:method BufferedRandom.read(size=-1, /)
func (b *Buffered) read(t *object.Thread, size limit) (object.Value, error) {
	if size < -1 && b.ready {
		return object.Null, object.ValueError.Errorf("read length must be non-negative or -1")
	}
	if size > 0 && int(size) <= len(b.unguarded(t)) {
		return b.take(t, int(size)).Value(), nil
	}
	if err := b.enterOpen(t, "read of"); err != nil {
		return object.Null, err
	}
	defer b.leave()
	if size < 0 {
		return b.readAll(t)
	} else if int(size) <= len(b.buffer.Ahead()) {
		return b.take(t, int(size)).Value(), nil
	}
	data, err := b.fill(t, int(size), b.buffer.Read)
	return noneIfBlocked(data.Value(), err)
}

// fill is oscall.Fill, but never lends shared memory to a raw stream that Python code could keep.
func (b *Buffered) fill(t *object.Thread, size int, read func([]byte) (int, error)) (*object.Bytes, error) {
	if b.raw.file != nil {
		return oscall.Fill(t, size, read)
	}
	if err := t.Reserve(size); err != nil {
		return object.EmptyBytes, err
	}
	data := make([]byte, size)
	n, err := read(data)
	return t.CopyData(text.View(data[:n])), err
}

func (b *Buffered) take(t *object.Thread, n int) *object.Bytes {
	taken := t.CopyData(text.View(b.buffer.Ahead()[:n]))
	b.buffer.Discard(n)
	return taken
}

func (b *Buffered) readAll(t *object.Thread) (object.Value, error) {
	if err := b.flushPending(t); err != nil {
		return object.Null, err
	}
	ahead := bytes.Clone(b.buffer.Ahead())
	b.buffer.Forget()
	if b.raw.file != nil {
		return b.raw.file.readAllAfter(t, ahead)
	}
	method, err := t.LookupAttr(b.raw.stream, nameReadAll)
	if err != nil {
		return object.Null, err
	} else if method.IsNull() {
		return readToEnd(t, b.raw.stream, ahead)
	}
	result, err := t.Call(method)
	if err != nil {
		return object.Null, err
	}
	if rest, ok := result.AsBytes(); ok && len(ahead) > 0 {
		ahead = append(ahead, rest.Text()...)
	} else if !ok && !result.IsNone() {
		return object.Null, object.TypeError.Errorf("readall() should return bytes")
	} else if len(ahead) == 0 {
		return result, nil
	}
	return object.NewBytes(ahead).Value(), nil
}

// read1 returns at most size bytes, with at most one read of the raw stream.
//
//py:method BufferedReader.read1(size=-1, /)
//py:method BufferedRandom.read1(size=-1, /)
func (b *Buffered) read1(t *object.Thread, size int) (*object.Bytes, error) {
	if err := b.enterOpen(t, "read of"); err != nil {
		return nil, err
	}
	defer b.leave()
	if size < 0 {
		size = b.buffer.Size()
	}
	if ahead := len(b.buffer.Ahead()); ahead > 0 || size == 0 {
		return b.take(t, min(ahead, size)), nil
	}
	data, err := b.fill(t, size, b.buffer.ReadDirectly)
	if err == buffered.ErrWouldBlock {
		err = nil
	}
	return data, err
}

// read1Into is read1 for a caller that has memory to fill.
func (b *Buffered) read1Into(t *object.Thread, p []byte) (int, error) {
	if err := b.enterOpen(t, "read of"); err != nil {
		return 0, err
	}
	defer b.leave()
	n, err := b.buffer.ReadOnce(p)
	if err == buffered.ErrWouldBlock {
		err = nil
	}
	return n, err
}

// peek returns some of the next bytes without consuming them.
//
//py:method BufferedReader.peek(size=0, /)
//py:method BufferedRandom.peek(size=0, /)
func (b *Buffered) peek(t *object.Thread, _ int) (*object.Bytes, error) {
	if err := b.enterOpen(t, "peek of"); err != nil {
		return nil, err
	}
	defer b.leave()
	ahead, err := b.buffer.Peek()
	if err == buffered.ErrWouldBlock {
		err = nil
	}
	return object.CopyBytes(ahead), err
}

// readInto fills a buffer, and returns the number of bytes.
//
//py:method BufferedReader.readinto(buffer, /)
//py:method BufferedRandom.readinto(buffer, /)
func (b *Buffered) readInto(t *object.Thread, target object.Value) (object.Value, error) {
	return b.readIntoWith(t, target, b.buffer.Read)
}

// readInto1 is readinto with at most one read of the raw stream.
//
//py:method BufferedReader.readinto1(buffer, /)
//py:method BufferedRandom.readinto1(buffer, /)
func (b *Buffered) readInto1(t *object.Thread, target object.Value) (object.Value, error) {
	return b.readIntoWith(t, target, func(p []byte) (int, error) {
		n := copy(p, b.buffer.Ahead())
		b.buffer.Discard(n)
		if n == len(p) || n > 0 && len(p)-n <= b.buffer.Size() {
			return n, nil
		}
		more, err := b.buffer.ReadOnce(p[n:])
		if n > 0 && err == buffered.ErrWouldBlock {
			err = nil
		}
		return n + more, err
	})
}

func (b *Buffered) readIntoWith(t *object.Thread, target object.Value, read func([]byte) (int, error)) (object.Value, error) {
	buffer, err := oscall.WritableBuffer(t, target, "readinto")
	if err != nil {
		return object.Null, err
	}
	defer buffer.Release(t)
	if err := b.enterOpen(t, "readinto of"); err != nil {
		return object.Null, err
	}
	defer b.leave()
	n, err := read(buffer.Data)
	return noneIfBlocked(object.Int(n), err)
}

// readLine returns the next line, or its first size bytes.
//
//py:method BufferedReader.readline(size=-1, /)
//py:method BufferedRandom.readline(size=-1, /)
func (b *Buffered) readLine(t *object.Thread, size limit) (*object.Bytes, error) {
	if end := bytes.IndexByte(b.unguarded(t), '\n'); end >= 0 {
		return b.take(t, size.cut(end+1)), nil
	}
	if err := b.enterOpen(t, "readline of"); err != nil {
		return nil, err
	}
	defer b.leave()
	if end := bytes.IndexByte(b.buffer.Ahead(), '\n'); end >= 0 {
		return b.take(t, size.cut(end+1)), nil
	}
	line, err := b.buffer.ReadLine(int(size), t.Reserve)
	return object.NewBytes(line), err
}

//py:slot BufferedReader.__next__
//py:slot BufferedRandom.__next__
func (b *Buffered) next(t *object.Thread) (object.Value, error) {
	if b.Type().IsHeap() {
		return nextLine(t, b.Value())
	}
	line, err := b.readLine(t, -1)
	if err != nil || line.Len() == 0 {
		return object.Null, err
	}
	return line.Value(), nil
}
