package io

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

var (
	// A stream of bytes in memory.
	BytesIOType       = object.Define[BytesIO]("_io.BytesIO", BufferedIOBaseType, object.Subclassable|object.HoldsOnlyMemory)
	bytesIOBufferType = object.Define[bytesIOBuffer]("_io._BytesIOBuffer", nil, 0)
)

// A BytesIO shares its memory with the bytes object that it was made from or
// that getvalue returned, and copies it only if it is about to change.
type BytesIO struct {
	Stream
	object.Lock
	data     []byte
	shared   *object.Bytes // the object with the same memory, if any
	position int           // may be past the end
	exports  object.Exports
}

//py:slot BytesIO.__init__(initial_bytes=b'')
func (b *BytesIO) init(t *object.Thread, initial object.Value) error {
	if err := b.checkResizable(t); err != nil {
		return err
	}
	b.data, b.shared, b.position = nil, nil, 0
	if initial.Is(object.BytesType) {
		b.shared = object.Cast[object.Bytes](initial)
		b.data = b.shared.Data()
		return nil
	} else if initial.IsNone() {
		return nil
	}
	_, err := b.writeObject(t, initial)
	b.position = 0
	return err
}

//py:method BytesIO.flush()
func (b *BytesIO) checkOpen() error { return b.flush() }

func (b *BytesIO) checkResizable(t *object.Thread) error {
	if b.exports.Busy(t) {
		return object.BufferError.Errorf("Existing exports of data: object cannot be re-sized")
	}
	return nil
}

func (b *BytesIO) unshare() {
	if b.shared != nil {
		b.data, b.shared = bytes.Clone(b.data), nil
	}
}

// able returns True.
//
//py:method BytesIO.readable()
//py:method BytesIO.writable()
//py:method BytesIO.seekable()
func (b *BytesIO) able() (bool, error) { return true, b.checkOpen() }

// closeMemory drops the contents.
//
//py:method BytesIO.close()
func (b *BytesIO) closeMemory(t *object.Thread) error {
	err := b.checkResizable(t)
	if err == nil {
		b.closed, b.data, b.shared = true, nil, nil
	}
	return err
}

// getValue returns the whole contents.
//
//py:method BytesIO.getvalue()
func (b *BytesIO) getValue(t *object.Thread) (*object.Bytes, error) {
	if b.exports.Busy(t) {
		return object.CopyBytes(b.data), b.checkOpen()
	}
	if b.shared == nil || b.shared.Len() != len(b.data) {
		b.shared = object.NewBytes(b.data)
	}
	return b.shared, b.checkOpen()
}

func (b *BytesIO) unread() []byte { return b.data[min(b.position, len(b.data)):] }

func (b *BytesIO) take(t *object.Thread, n int) (*object.Bytes, error) {
	taken := b.unread()[:n]
	if b.position += n; n == len(b.data) { // as it always is once closed
		return b.getValue(t)
	}
	return t.CopyData(text.View(taken)), nil
}

// read returns at most size bytes, or all that remain if size is negative or None.
//
//py:method BytesIO.read(size=-1, /)
//py:method BytesIO.read1(size=-1, /)
func (b *BytesIO) read(t *object.Thread, size limit) (*object.Bytes, error) {
	return b.take(t, size.cut(len(b.unread())))
}

// readLine returns the next line, or its first size bytes.
//
//py:method BytesIO.readline(size=-1, /)
func (b *BytesIO) readLine(t *object.Thread, size limit) (*object.Bytes, error) {
	rest := b.unread()
	rest = rest[:size.cut(len(rest))]
	if end := bytes.IndexByte(rest, '\n'); end >= 0 {
		return b.take(t, end+1)
	}
	return b.take(t, len(rest))
}

//py:iterator BytesIO

//py:slot BytesIO.__next__
func (b *BytesIO) next(t *object.Thread) (object.Value, error) {
	line, err := b.readLine(t, -1)
	if err != nil || line.Len() == 0 {
		return object.Null, err
	}
	return line.Value(), nil
}

// readLines returns a list of the remaining lines. With a positive size, it stops once they are that long.
//
//py:method BytesIO.readlines(size=None, /)
func (b *BytesIO) readLines(t *object.Thread, size limit) (*object.List, error) {
	rest := b.unread()
	if 0 < size && int(size) < len(rest) {
		if end := bytes.IndexByte(rest[size-1:], '\n'); end >= 0 {
			rest = rest[:int(size)+end]
		}
	}
	const perLine = 5 * object.WordSize
	count := bytes.Count(rest, []byte("\n")) + 1
	if err := cmp.Or(b.checkOpen(), t.Reserve(len(rest)+count*perLine)); err != nil {
		return nil, err
	}
	lines := slices.Grow(object.ScratchValues.Take(t), count)
	for line := range strings.Lines(text.View(rest)) {
		lines = append(lines, t.CopyData(line).Value())
	}
	b.position += len(rest)
	list := object.NewList(lines...)
	object.ScratchValues.PutBack(t, lines)
	return list, nil
}

// readInto fills a buffer, and returns the number of bytes.
//
//py:method BytesIO.readinto(buffer, /)
func (b *BytesIO) readInto(t *object.Thread, target object.Value) (int, error) {
	buffer, err := oscall.WritableBuffer(t, target, "readinto")
	if err != nil {
		return 0, err
	}
	defer buffer.Release(t)
	n := copy(buffer.Data, b.unread())
	b.position += n
	return n, b.checkOpen()
}

// writeObject writes bytes and returns their number. A gap before them is filled with zeros.
//
//py:method BytesIO.write(b, /)
func (b *BytesIO) writeObject(t *object.Thread, source object.Value) (int, error) {
	if source.Is(object.BytesType) {
		return b.write(t, object.Cast[object.Bytes](source).Data())
	}
	buffer, err := t.GetBuffer(source, object.BufferSimple)
	if err != nil {
		return 0, cmp.Or(b.checkOpen(), err)
	}
	defer buffer.Release(t)
	return b.write(t, buffer.Data)
}

func (b *BytesIO) write(t *object.Thread, data []byte) (int, error) {
	n := len(data)
	// Most writes add to the end, and find room there. A closed stream has none.
	if end := len(b.data); b.position == end && n < cap(b.data)-end && b.shared == nil && !b.exports.Busy(t) {
		b.data = b.data[:end+n]
		text.Put(b.data[end:], text.View(data))
		b.position += n
		return n, nil
	}
	if err := cmp.Or(b.checkOpen(), b.checkResizable(t)); err != nil || n == 0 {
		return 0, err
	} else if b.position > math.MaxInt-n {
		return 0, object.OverflowError.Errorf("new buffer size too large")
	}
	if growth := b.position + n - len(b.data); growth > 0 {
		if err := t.Reserve(growth); err != nil {
			return 0, err
		}
	}
	b.unshare()
	b.data = overwrite(b.data, b.position, n, data)
	b.position += n
	return n, nil
}

const leastRoom = 64

// overwrite replaces up to count bytes at start, after filling any gap before it with zeros.
func overwrite(data []byte, start, count int, replacement []byte) []byte {
	if start+count < len(data) {
		if count == len(replacement) {
			copy(data[start:], replacement)
			return data
		}
		return slices.Replace(data, start, start+count, replacement...)
	}
	if end := start + len(replacement); end > cap(data) {
		data = slices.Grow(data, max(end, 2*len(data), leastRoom)-len(data))
	}
	if start > len(data) {
		clear(data[len(data):start])
	}
	return append(data[:start], replacement...)
}

// writeLines writes each item of an iterable. It adds no line endings.
//
//py:method BytesIO.writelines(lines, /)
func (b *BytesIO) writeLines(t *object.Thread, lines object.Value) error {
	if err := b.checkOpen(); err != nil {
		return err
	}
	return t.ForEach(lines, func(line object.Value) error {
		_, err := b.writeObject(t, line)
		return err
	})
}

// tell returns the current position.
//
//py:method BytesIO.tell()
func (b *BytesIO) tell() (int, error) { return b.position, b.checkOpen() }

// seek moves to an offset from the start (0), the current position (1) or the end (2), and returns the new position.
//
//py:method BytesIO.seek(pos, whence=0, /)
func (b *BytesIO) seek(offset int, whence int32) (int, error) {
	switch {
	case b.closed:
		return 0, errClosed()
	case whence < fromStart || whence > fromEnd:
		return 0, object.ValueError.Errorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	case whence == fromStart && offset < 0:
		return 0, object.ValueError.Errorf("negative seek value %d", offset)
	}
	origin := [...]int{0, b.position, len(b.data)}[whence]
	if offset > math.MaxInt-origin {
		return 0, object.OverflowError.Errorf("new position too large")
	}
	b.position = max(origin+offset, 0)
	return b.position, nil
}

// truncate cuts the contents to a size, by default the current position, and returns it.
//
//py:method BytesIO.truncate(size=None, /)
func (b *BytesIO) truncate(t *object.Thread, given object.Value) (int, error) {
	size, err := truncationSize(t, given, b.position, "negative size value %d")
	if err = cmp.Or(b.checkOpen(), err, b.checkResizable(t)); err == nil {
		b.data = b.data[:min(size, len(b.data))]
	}
	return size, err
}

func truncationSize(t *object.Thread, given object.Value, position int, negative string) (int, error) {
	if given.IsNone() {
		return position, nil
	}
	var size limit
	err := size.FromPython(t, given)
	if err == nil && size < 0 {
		err = object.ValueError.Errorf(negative, size)
	}
	return int(size), err
}

// A bytesIOBuffer exports the memory of a BytesIO, which is not itself bytes-like.
type bytesIOBuffer struct {
	object.Object
	source *BytesIO
}

// getBuffer returns a memoryview through which the contents can be changed. They cannot be resized while it exists.
//
//py:method BytesIO.getbuffer()
func (b *BytesIO) getBuffer(t *object.Thread) (object.Value, error) {
	if err := b.checkOpen(); err != nil {
		return object.Null, err
	}
	exporter := object.New[bytesIOBuffer](bytesIOBufferType)
	exporter.source = b
	return memoryView(t, exporter.Value())
}

//py:slot _BytesIOBuffer.__buffer__
func (e *bytesIOBuffer) export(t *object.Thread, _ object.BufferFlags) object.Buffer {
	b := e.source
	t.Lock(&b.Lock)
	defer t.Unlock()
	b.unshare()
	return object.Buffer{Data: b.data, Owner: e.Value(), Exporter: b.exports.Add()}
}

//py:method BytesIO.__sizeof__()
func (b *BytesIO) sizeOf() int {
	if b.shared != nil {
		return b.Type().BasicSize()
	}
	return b.Type().BasicSize() + cap(b.data)
}

//py:method BytesIO.__getstate__()
func (b *BytesIO) getState(t *object.Thread) (*object.Tuple, error) {
	value, err := b.getValue(t)
	return object.NewTuple(value.Value(), object.Int(b.position), savedAttributes(b.Value())), err
}

//py:method BytesIO.__setstate__(state, /)
func (b *BytesIO) setState(t *object.Thread, saved object.Value) error {
	state, ok := saved.AsTuple()
	if !ok || state.Len() < 3 {
		return object.TypeError.Errorf("%s.__setstate__ argument should be 3-tuple, got %s", b.Value().TypeName(), saved.TypeName())
	}
	if err := b.init(t, object.None); err != nil {
		return err
	}
	if _, err := b.writeObject(t, state.At(0)); err != nil {
		return err
	}
	position, err := savedPosition(t, state.At(1), "second")
	if err != nil {
		return err
	}
	b.position = position
	return restoreAttributes(t, b.Value(), state.At(2), "third")
}

func savedPosition(t *object.Thread, saved object.Value, place string) (int, error) {
	if !saved.IsInt() {
		return 0, object.TypeError.Errorf("%s item of state must be an integer, not %s", place, saved.TypeName())
	}
	position, err := t.ToInt(saved)
	if err == nil && position < 0 {
		err = object.ValueError.Errorf("position value cannot be negative")
	}
	return position, err
}
