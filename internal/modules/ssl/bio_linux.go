package ssl

import "github.com/krait/krait/internal/object"

// A queue of bytes between TLS and whatever carries it.
var memoryBIOType = object.Define[memoryBIO]("_ssl.MemoryBIO", nil, 0)

type memoryBIO struct {
	object.Object
	object.Lock
	data  []byte
	ended bool
}

//py:slot MemoryBIO.__new__()
func newMemoryBIO(cls *object.Type) *memoryBIO { return object.New[memoryBIO](cls) }

// pending is how many bytes there are to read.
//
//py:getter MemoryBIO.pending
func (b *memoryBIO) pending() int { return len(b.data) }

// atEnd is true once everything before write_eof has been read.
//
//py:getter MemoryBIO.eof
func (b *memoryBIO) atEnd() bool { return b.ended && len(b.data) == 0 }

// take returns bytes that nothing writes to again.
func (b *memoryBIO) take(limit int) (taken []byte) {
	if limit < 0 || limit >= len(b.data) {
		taken, b.data = b.data, nil
	} else {
		taken, b.data = b.data[:limit:limit], b.data[limit:]
	}
	return taken
}

// read removes and returns at most size bytes, or all of them if size is negative.
//
//py:method MemoryBIO.read(size=-1, /)
func (b *memoryBIO) read(size int) []byte { return b.take(size) }

// write adds bytes, and returns their number.
//
//py:method MemoryBIO.write(b, /)
func (b *memoryBIO) write(t *object.Thread, data []byte) (int, error) {
	if b.ended {
		return 0, plainError(t, "cannot write() after write_eof()")
	} else if err := t.Reserve(len(data)); err != nil {
		return 0, err
	}
	b.data = append(b.data, data...)
	return len(data), nil
}

// end says that no more bytes will be written.
//
//py:method MemoryBIO.write_eof()
func (b *memoryBIO) end() { b.ended = true }
