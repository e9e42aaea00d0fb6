package mmap

import (
	"bytes"
	"cmp"
	"math"

	"github.com/krait/krait/internal/object"
)

func (m *mapping) unread() []byte { return m.data[min(m.position, len(m.data)):] }

func (m *mapping) take(t *object.Thread, n int) (*object.Bytes, error) {
	if err := cmp.Or(m.checkOpen(), t.Reserve(n)); err != nil {
		return nil, err
	}
	taken := object.CopyBytes(m.unread()[:n])
	m.position += n
	return taken, nil
}

// read returns at most n bytes, or all that remain if n is negative or None.
//
//py:method mmap.read(n=None, /)
func (m *mapping) read(t *object.Thread, limit object.Value) (_ *object.Bytes, err error) {
	n := -1
	if !limit.IsNone() {
		if n, err = t.ToInt(limit); err != nil {
			return nil, err
		}
	}
	if n < 0 || n > len(m.unread()) {
		n = len(m.unread())
	}
	return m.take(t, n)
}

// readLine returns the next line.
//
//py:method mmap.readline()
func (m *mapping) readLine(t *object.Thread) (*object.Bytes, error) {
	return m.take(t, cmp.Or(bytes.IndexByte(m.unread(), '\n')+1, len(m.unread())))
}

// readByte returns the next byte as an int.
//
//py:method mmap.read_byte()
func (m *mapping) readByte() (int, error) {
	rest := m.unread()
	if len(rest) == 0 {
		return 0, cmp.Or[error](m.checkOpen(), object.ValueError.Errorf("read byte out of range"))
	}
	m.position++
	return int(rest[0]), nil
}

// write stores bytes at the position, where they must fit, and returns their number.
//
//py:method mmap.write(bytes, /)
func (m *mapping) write(data []byte) (int, error) {
	if err := m.checkWritable(); err != nil {
		return 0, err
	} else if len(data) > len(m.data)-m.position {
		return 0, object.ValueError.Errorf("data out of range")
	}
	m.position += copy(m.unread(), data)
	return len(data), nil
}

// writeByte stores one byte at the position.
//
//py:method mmap.write_byte(byte, /)
func (m *mapping) writeByte(b int) error {
	if b < 0 || b > math.MaxUint8 {
		return object.OverflowError.Errorf("unsigned byte integer is out of range")
	} else if m.checkWritable() == nil && len(m.unread()) == 0 {
		return object.ValueError.Errorf("write byte out of range")
	}
	_, err := m.write([]byte{byte(b)})
	return err
}

// tell returns the position.
//
//py:method mmap.tell()
func (m *mapping) tell() (int, error) { return m.position, m.checkOpen() }

// seekable returns True.
//
//py:method mmap.seekable()
func (m *mapping) seekable() bool { return true }

// seek moves to an offset from the start (0), the position (1) or the end (2), and returns the new position.
//
//py:method mmap.seek(pos, whence=0, /)
func (m *mapping) seek(offset int, whence int32) (int, error) {
	origins := [...]int{0, m.position, len(m.data)}
	switch {
	case m.isClosed():
		return 0, m.checkOpen()
	case whence < 0 || int(whence) >= len(origins):
		return 0, object.ValueError.Errorf("unknown seek type")
	case offset < -origins[whence] || offset > len(m.data)-origins[whence]:
		return 0, object.ValueError.Errorf("seek out of range")
	}
	m.position = origins[whence] + offset
	return m.position, nil
}

// move copies count bytes from the offset src to the offset dest.
//
//py:method mmap.move(dest, src, count, /)
func (m *mapping) move(to, from, count int) error {
	if err := m.checkWritable(); err != nil {
		return err
	} else if min(to, from, count) < 0 || count > len(m.data)-max(to, from) {
		return object.ValueError.Errorf("source, destination, or count out of range")
	}
	copy(m.data[to:], m.data[from:][:count])
	return nil
}

func (m *mapping) search(t *object.Thread, index func(data, wanted []byte) int, wanted []byte, from, to object.Value) (int, error) {
	start, startErr := t.SliceIndex(from.OrNone(), m.position)
	end, endErr := t.SliceIndex(to.OrNone(), math.MaxInt)
	if err := cmp.Or(startErr, endErr, m.checkOpen()); err != nil {
		return 0, err
	}
	if start, end = object.ClipIndex(start, len(m.data)), object.ClipIndex(end, len(m.data)); start <= end {
		if i := index(m.data[start:end], wanted); i >= 0 {
			return start + i, nil
		}
	}
	return -1, nil
}

// find returns the lowest offset of some bytes, from the position unless start is given; or -1.
//
//py:method mmap.find(sub, start=?, end=?, /)
func (m *mapping) find(t *object.Thread, wanted []byte, start, end object.Value) (int, error) {
	return m.search(t, bytes.Index, wanted, start, end)
}

// findLast is find for the highest offset.
//
//py:method mmap.rfind(sub, start=?, end=?, /)
func (m *mapping) findLast(t *object.Thread, wanted []byte, start, end object.Value) (int, error) {
	return m.search(t, bytes.LastIndex, wanted, start, end)
}

//py:slot mmap.__len__
func (m *mapping) length() (int, error) { return len(m.data), m.checkOpen() }

// Iterates over a mapping, giving each byte as a bytes object.
var iteratorType = object.Define[iterator]("mmap.iterator", nil, 0)

type iterator struct {
	object.Object
	source *mapping
	index  int
}

//py:iterator iterator

//py:slot mmap.__iter__
func (m *mapping) iterate() *iterator {
	it := object.New[iterator](iteratorType)
	it.source = m
	return it
}

//py:slot iterator.__next__
func (it *iterator) next(t *object.Thread) (object.Value, error) {
	m := it.source
	t.Lock(&m.Lock)
	defer t.Unlock()
	if err := m.checkOpen(); err != nil || it.index >= len(m.data) {
		return object.Null, err
	}
	it.index++
	return object.CopyBytes(m.data[it.index-1 : it.index]).Value(), nil
}

// A selection is the bytes that a subscript picks.
type selection struct {
	start, step, count int
	single             bool
}

func (m *mapping) pick(t *object.Thread, key object.Value) (selection, error) {
	if slice, ok := key.AsSlice(); ok {
		span, err := slice.Span(t)
		if err := cmp.Or(err, m.checkOpen()); err != nil {
			return selection{}, err
		}
		count := span.Clip(len(m.data))
		return selection{start: span.Start, step: span.Step, count: count}, nil
	} else if !key.HasIndex() {
		return selection{}, cmp.Or[error](m.checkOpen(), object.TypeError.Errorf("mmap indices must be integers"))
	}
	i, err := t.IndexOr(key, object.IndexError)
	if i < 0 {
		i += len(m.data)
	}
	if err = cmp.Or(err, m.checkOpen()); err == nil && (i < 0 || i >= len(m.data)) {
		err = object.IndexError.Errorf("mmap index out of range")
	}
	return selection{start: i, step: 1, count: 1, single: true}, err
}

//py:slot mmap.__getitem__
func (m *mapping) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	s, err := m.pick(t, key)
	switch err := cmp.Or(err, t.Reserve(s.count)); {
	case err != nil:
		return object.Null, err
	case s.single:
		return object.Int(int(m.data[s.start])), nil
	case s.step == 1:
		return object.CopyBytes(m.data[s.start:][:s.count]).Value(), nil
	}
	result, storage := object.AllocBytes(s.count)
	for i := range storage {
		storage[i] = m.data[s.start+i*s.step]
	}
	return result.Value(), nil
}

//py:slot mmap.__setitem__
func (m *mapping) setItem(t *object.Thread, key, value object.Value) error {
	if err := m.checkWritable(); err != nil {
		return err
	}
	var data []byte
	if key.HasIndex() {
		if !value.HasIndex() {
			return object.TypeError.Errorf("mmap item value must be an int")
		}
		b, err := t.ClampedInt(value)
		if data = []byte{byte(b)}; err != nil || b < 0 || b > math.MaxUint8 {
			return cmp.Or[error](err, object.ValueError.Errorf("mmap item value must be in range(0, 256)"))
		}
	} else {
		buffer, err := t.GetBuffer(value, object.BufferSimple)
		if err != nil {
			return err
		}
		defer buffer.Release(t)
		data = buffer.Data
	}
	switch s, err := m.pick(t, key); {
	case err != nil:
		return err
	case s.count != len(data):
		return object.IndexError.Errorf("mmap slice assignment is wrong size")
	case s.step == 1:
		copy(m.data[s.start:], data)
	default:
		for i, b := range data {
			m.data[s.start+i*s.step] = b
		}
	}
	return nil
}

//py:slot mmap.__delitem__
func (m *mapping) deleteItem(_ object.Value) error {
	return cmp.Or[error](m.checkWritable(), object.TypeError.Errorf("mmap doesn't support item deletion"))
}
