package sqlite

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/krait/krait/internal/object"
)

// A BLOB in a table, as a file of fixed size that can also be indexed.
var blobType = object.Define[blob]("sqlite3.Blob", nil, object.Weakrefs|object.NotSequence)

type blob struct {
	object.Object
	connection *connection
	handle     *sqlite3.Blob // open while its session lists it
	position   int
}

// openBlob opens the BLOB in one column of one row.
//
//py:method Connection.blobopen(table, column, rowid, /, *, readonly=False, name=?)
func (c *connection) openBlob(t *object.Thread, table, column identifier, rowID int, readOnly bool, name identifier) (*blob, error) {
	b := object.New[blob](blobType)
	b.connection = c
	err := c.use(t, func(s *session) (err error) {
		if b.handle, err = s.db.OpenBlob(name.schema(), string(table), string(column), int64(rowID), !readOnly); err == nil {
			s.blobs = append(s.blobs, b.handle)
			t.Watch(b.Value())
		}
		return err
	})
	return b, err
}

// use runs work, which receives the size of the open blob.
func (b *blob) use(t *object.Thread, work func(size int) error) error {
	return b.connection.use(t, func(s *session) error {
		if !slices.Contains(s.blobs, b.handle) {
			return programmingError.Errorf("Cannot operate on a closed blob.")
		}
		return work(int(b.handle.Size()))
	})
}

func (b *blob) release(s *session) error {
	i := slices.Index(s.blobs, b.handle)
	if i < 0 {
		return nil
	}
	s.blobs = slices.Delete(s.blobs, i, i+1)
	if err := b.handle.Close(); !errors.Is(err, sqlite3.READONLY) { // that one, a write has reported
		return err
	}
	return nil
}

// close ends the access to the BLOB.
//
//py:method Blob.close()
func (b *blob) close(t *object.Thread) error { return b.connection.use(t, b.release) }

//py:slot Blob.__del__
func (b *blob) finalize(t *object.Thread) error {
	if s := b.connection.session; s != nil && s.db != nil {
		return s.run(t, func() error { return b.release(s) })
	}
	return nil
}

//py:slot Blob.__len__
func (b *blob) length(t *object.Thread) (length int, err error) {
	err = b.use(t, func(size int) error {
		length = size
		return nil
	})
	return length, err
}

//py:method Blob.__enter__()
func (b *blob) enter(t *object.Thread) (*blob, error) {
	_, err := b.length(t)
	return b, err
}

//py:method Blob.__exit__(type, value, traceback, /)
func (b *blob) exit(t *object.Thread, _, _, _ object.Value) (bool, error) {
	_, err := b.length(t)
	return false, cmp.Or(err, b.close(t))
}

func (b *blob) readAt(t *object.Thread, start, count int) ([]byte, error) {
	_, err := b.handle.Seek(int64(start), io.SeekStart)
	if err = cmp.Or(err, t.Reserve(count)); err != nil {
		return nil, err
	}
	data := make([]byte, count)
	_, err = io.ReadFull(b.handle, data)
	return data, err
}

func (b *blob) writeAt(start int, data []byte) error {
	_, err := b.handle.Seek(int64(start), io.SeekStart)
	if err == nil && len(data) > 0 { // the library cannot write nothing
		_, err = b.handle.Write(data)
	}
	return err
}

// read returns up to length bytes from the current position, or all the rest.
//
//py:method Blob.read(length=-1, /)
func (b *blob) read(t *object.Thread, length int32) (data []byte, err error) {
	err = b.use(t, func(size int) (err error) {
		count := size - b.position
		if length >= 0 {
			count = min(count, int(length))
		}
		if data, err = b.readAt(t, b.position, count); err == nil {
			b.position += count
		}
		return err
	})
	return data, err
}

// write overwrites bytes at the current position.
//
//py:method Blob.write(data, /)
func (b *blob) write(t *object.Thread, data []byte) error {
	return b.use(t, func(size int) error {
		if len(data) > size-b.position {
			return object.ValueError.Errorf("data longer than blob length")
		}
		err := b.writeAt(b.position, data)
		if err == nil {
			b.position += len(data)
		}
		return err
	})
}

// seek sets the position, counting from the start, the current position or the end.
//
//py:method Blob.seek(offset, origin=0, /)
func (b *blob) seek(t *object.Thread, offset, origin int32) error {
	return b.use(t, func(size int) error {
		if origin < io.SeekStart || origin > io.SeekEnd {
			return object.ValueError.Errorf("'origin' should be os.SEEK_SET, os.SEEK_CUR, or os.SEEK_END")
		}
		switch position := [...]int{0, b.position, size}[origin] + int(offset); {
		case position != int(int32(position)):
			return object.OverflowError.Errorf("seek offset results in overflow")
		case position < 0 || position > size:
			return object.ValueError.Errorf("offset out of blob range")
		default:
			b.position = position
			return nil
		}
	})
}

// tell returns the current position.
//
//py:method Blob.tell()
func (b *blob) tell(t *object.Thread) (int, error) {
	_, err := b.length(t)
	return b.position, err
}

// A selection is the bytes that a subscript picks, within the run of extent bytes from start.
type selection struct{ start, extent, first, step, count int }

func selectBytes(t *object.Thread, key object.Value, size int) (selection, error) {
	if slice, ok := key.AsSlice(); ok {
		span, err := slice.Span(t)
		if err != nil {
			return selection{}, err
		}
		count := span.Clip(size)
		if count == 0 {
			return selection{}, nil
		}
		last := span.Start + (count-1)*span.Step
		start := min(span.Start, last)
		return selection{start, max(span.Start, last) - start + 1, span.Start - start, span.Step, count}, nil
	}
	if !key.HasIndex() {
		return selection{}, object.TypeError.Errorf("Blob indices must be integers")
	}
	i, err := t.IndexOr(key, object.IndexError)
	if i < 0 {
		i += size
	}
	if err == nil && (i < 0 || i >= size) {
		err = object.IndexError.Errorf("Blob index out of range")
	}
	return selection{start: i, extent: 1, count: 1}, err
}

// subscript reads the run that a key selects from, for visit.
func (b *blob) subscript(t *object.Thread, key object.Value, visit func(s selection, run []byte) error) error {
	size, err := b.length(t)
	if err != nil {
		return err
	}
	s, err := selectBytes(t, key, size)
	if err != nil {
		return err
	}
	return b.use(t, func(int) error {
		run, err := b.readAt(t, s.start, s.extent)
		if err != nil {
			return err
		}
		return visit(s, run)
	})
}

//py:slot Blob.__getitem__
func (b *blob) getItem(t *object.Thread, key object.Value) (result object.Value, err error) {
	err = b.subscript(t, key, func(s selection, run []byte) error {
		picked, data := object.AllocBytes(s.count)
		for i := range data {
			data[i] = run[s.first+i*s.step]
		}
		if result = picked.Value(); key.Kind() != object.KindSlice {
			result = object.Int(int(data[0]))
		}
		return nil
	})
	return result, err
}

// replacement is the bytes that an assignment to a subscript stores.
func replacement(t *object.Thread, key, value object.Value) ([]byte, error) {
	if key.Kind() == object.KindSlice {
		buffer, err := t.GetBuffer(value, object.BufferSimple)
		defer buffer.Release(t)
		return slices.Clone(buffer.Data), err
	}
	if !key.HasIndex() {
		return nil, nil // selectBytes refuses the key
	}
	n, err := t.ClampedInt(value)
	if err == nil && n != int(byte(n)) {
		err = object.ValueError.Errorf("byte must be in range(0, 256)")
	}
	return []byte{byte(n)}, err
}

//py:slot Blob.__setitem__
func (b *blob) setItem(t *object.Thread, key, value object.Value) error {
	data, invalid := replacement(t, key, value)
	return b.subscript(t, key, func(s selection, run []byte) error {
		if invalid != nil {
			return invalid
		}
		if len(data) != s.count {
			return object.IndexError.Errorf("Blob slice assignment is wrong size")
		}
		for i, c := range data {
			run[s.first+i*s.step] = c
		}
		return b.writeAt(s.start, run)
	})
}

//py:slot Blob.__delitem__
func (*blob) deleteItem(key object.Value) error {
	if key.Kind() == object.KindSlice {
		return object.TypeError.Errorf("Blob doesn't support slice deletion")
	}
	return object.TypeError.Errorf("Blob doesn't support item deletion")
}
