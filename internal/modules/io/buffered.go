package io

import (
	"bytes"
	"syscall"
	"time"

	"github.com/krait/krait/internal/buffered"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/lock"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

var (
	// A buffer for reading a raw stream.
	BufferedReaderType = object.Define[Buffered]("_io.BufferedReader", BufferedIOBaseType, object.Subclassable)
	// A buffer for writing a raw stream.
	BufferedWriterType = object.Define[Buffered]("_io.BufferedWriter", BufferedIOBaseType, object.Subclassable)
	// A buffer for reading and writing a raw stream that can seek.
	BufferedRandomType = object.Define[Buffered]("_io.BufferedRandom", BufferedIOBaseType, object.Subclassable)
)

// A Buffered is any of the three buffers around one raw stream.
type Buffered struct {
	Stream
	ready, detached bool
	reads, writes   bool

	guard  lock.Lock   // held for the rest
	raw    *rawAdapter // apart, because an object that points into itself is never finalised
	buffer buffered.Stream
	// watched says that the host must learn of pending output, and listed that it has.
	watched, listed bool
}

//py:slot BufferedReader.__new__(*args, **kwargs)
//py:slot BufferedWriter.__new__(*args, **kwargs)
//py:slot BufferedRandom.__new__(*args, **kwargs)
func blankBuffered(cls *object.Type, _ []object.Value, _ *object.Tuple) *Buffered {
	b := object.New[Buffered](cls)
	b.raw = new(rawAdapter)
	return b
}

//py:slot BufferedReader.__init__(raw, buffer_size=131072)
func (b *Buffered) initReader(t *object.Thread, raw object.Value, size int) error {
	return b.init(t, raw, size, true, false)
}

//py:slot BufferedWriter.__init__(raw, buffer_size=131072)
func (b *Buffered) initWriter(t *object.Thread, raw object.Value, size int) error {
	return b.init(t, raw, size, false, true)
}

//py:slot BufferedRandom.__init__(raw, buffer_size=131072)
func (b *Buffered) initRandom(t *object.Thread, raw object.Value, size int) error {
	return b.init(t, raw, size, true, true)
}

func (b *Buffered) init(t *object.Thread, raw object.Value, size int, reads, writes bool) error {
	b.ready, b.detached = false, false
	for i, ability := range [...]*object.Str{nameSeekable, nameReadable, nameWritable} {
		if needed := [...]bool{reads && writes, reads, writes}[i]; needed {
			if _, err := checkAbility(t, raw, ability); err != nil {
				return err
			}
		}
	}
	if size <= 0 {
		return object.ValueError.Errorf("buffer size must be strictly positive")
	}
	// The buffer is allocated as it fills, so only an unusual size is worth checking.
	if size > defaultBufferSize {
		if err := t.Reserve(size); err != nil {
			return err
		}
	}
	if err := b.enter(t); err != nil {
		return err
	}
	b.attach(raw, size, reads, writes)
	b.leave()
	return nil
}

func (b *Buffered) attach(raw object.Value, size int, reads, writes bool) {
	const firstRead = 8 << 10
	b.raw.stream, b.raw.file, b.buffer = raw, nil, buffered.New(b.raw, size, size)
	if raw.Is(FileIOType) && !b.Type().IsHeap() {
		b.raw.file = object.Cast[FileIO](raw)
		if b.raw.file.info.Regular {
			b.buffer = buffered.New(b.raw, size, firstRead)
		}
		b.buffer.Private = true
	}
	b.ready, b.reads, b.writes = true, reads, writes
	b.watched = b.raw.file != nil && b.raw.file.info.Regular
}

// enter takes the stream's lock, until leave.
func (b *Buffered) enter(t *object.Thread) error {
	if !b.guard.TryAcquire(t.Interp.Threaded) {
		if err := b.awaitLock(t); err != nil {
			return err
		}
	}
	b.raw.thread = t
	return nil
}

func (b *Buffered) awaitLock(t *object.Thread) error {
	if b.raw.thread == t {
		return t.Errorf(object.RuntimeError, "reentrant call inside %s", b.Value())
	}
	timeout := host.Forever
	if t.Interp.Finalizing.Load() {
		timeout = time.Second // a daemon thread may have stopped for good while it held the lock
	}
	acquired := false
	err := oscall.Try(t, func() (err error) {
		acquired, err = b.guard.Acquire(&t.Waker, timeout)
		return err
	})
	if err == nil && !acquired {
		err = t.Errorf(object.PythonFinalizationError, "could not acquire lock for %s at interpreter shutdown", b.Value())
	}
	return err
}

func (b *Buffered) leave() {
	shared := b.raw.thread.Interp.Threaded
	b.raw.thread = nil
	b.guard.Release(shared)
}

// unguarded returns the bytes that were read ahead, if they can be taken without entering: no other thread runs
// meanwhile, and no operation is under way.
func (b *Buffered) unguarded(t *object.Thread) []byte {
	if t.Shared || !b.ready || b.raw.file == nil || b.raw.thread != nil {
		return nil
	}
	return b.buffer.Ahead()
}

// takesUnguarded is the same for adding to the pending bytes, which even a detached thread may write behind.
func (b *Buffered) takesUnguarded(t *object.Thread) bool {
	return !t.Interp.Threaded && b.ready && b.raw.thread == nil && b.raw.file != nil && b.raw.file.fd >= 0 && b.listed == b.watched
}

// enterOpen is enter for an operation that needs the stream to be open, or else to have bytes read ahead.
func (b *Buffered) enterOpen(t *object.Thread, operation string) error {
	closed, err := b.isClosed(t)
	if err == nil {
		err = b.enter(t)
	}
	if err == nil && (closed && len(b.buffer.Ahead()) == 0 || !b.ready) {
		b.leave()
		return object.ValueError.Errorf("%s closed file", operation)
	}
	return err
}

func (b *Buffered) checkReady() error {
	switch {
	case b.ready:
		return nil
	case b.detached:
		return object.ValueError.Errorf("raw stream has been detached")
	}
	return errUninitialized()
}

//py:getter BufferedReader.closed
//py:getter BufferedWriter.closed
//py:getter BufferedRandom.closed
func (b *Buffered) isClosed(t *object.Thread) (bool, error) {
	if file := b.raw.file; b.ready && file != nil {
		return file.fd < 0, nil
	}
	closed, err := b.rawAttribute(t, nameClosed)
	if err != nil {
		return false, err
	}
	return t.Truth(closed)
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
	return oscall.CopyBytes(t, data[:n]), err
}

func (b *Buffered) take(t *object.Thread, n int) *object.Bytes {
	taken := oscall.CopyBytes(t, b.buffer.Ahead()[:n])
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

// write takes all of the bytes and returns their number. If the raw stream would
// block and the buffer is full, it raises BlockingIOError with how many it took.
//
//py:method BufferedWriter.write(buffer, /)
//py:method BufferedRandom.write(buffer, /)
func (b *Buffered) write(t *object.Thread, data []byte) (n int, err error) {
	if b.takesUnguarded(t) && b.buffer.TryWrite(data) {
		return len(data), nil
	}
	if err := b.checkReady(); err != nil {
		return 0, err
	}
	if err := b.enter(t); err != nil {
		return 0, err
	}
	// Another thread may have closed the stream while this one waited for it.
	if closed, closedErr := b.isClosed(t); closed {
		err = object.ValueError.Errorf("write to closed file")
	} else if err = closedErr; err == nil {
		if n = len(data); !b.buffer.TryWrite(data) {
			n, err = b.buffer.Write(data)
		}
		if b.watched && !b.listed {
			b.listed = true
			t.Interp.Host.MarkDirty(b)
		}
	}
	b.leave()
	return n, blockedWrite(t, err, n)
}

func blockedWrite(t *object.Thread, err error, written int) error {
	if err != buffered.ErrWouldBlock {
		return err
	}
	return t.Raise(object.BlockingIOError.Value(), object.Int(int(syscall.EAGAIN)),
		object.StrValue("write could not complete without blocking"), object.Int(written))
}

func (b *Buffered) flushPending(t *object.Thread) error { return blockedWrite(t, b.buffer.Flush(), 0) }

// WriteBehind makes a Buffered a host.DirtyBuffer.
func (b *Buffered) WriteBehind(h *host.Host) {
	if !b.guard.TryAcquire(true) {
		h.MarkDirty(b)
		return
	}
	defer b.guard.Release(true)
	if b.listed = false; b.watched {
		b.raw.behind = h
		_ = b.buffer.Flush() // what fails stays pending, and is reported by the next flush
		b.raw.behind = nil
	}
}

// flushWrites writes the buffered output to the raw stream.
//
//py:method BufferedWriter.flush()
//py:method BufferedRandom.flush()
func (b *Buffered) flushWrites(t *object.Thread) error {
	if err := b.enterOpen(t, "flush of"); err != nil {
		return err
	}
	defer b.leave()
	return b.synchronize(t)
}

// synchronize makes the raw stream's contents and position what the user takes them to be.
func (b *Buffered) synchronize(t *object.Thread) error {
	if err := b.flushPending(t); err != nil {
		return err
	}
	return b.buffer.Rewind()
}

// seek moves to an offset from the start (0), the current position (1) or the end (2), and returns the new position.
//
//py:method BufferedReader.seek(target, whence=0, /)
//py:method BufferedWriter.seek(target, whence=0, /)
//py:method BufferedRandom.seek(target, whence=0, /)
func (b *Buffered) seek(t *object.Thread, target object.Value, whence int32) (int64, error) {
	const lastWhence = 4 // SEEK_HOLE
	if b.ready && (whence < 0 || whence > lastWhence) {
		return 0, object.ValueError.Errorf("whence value %d unsupported", whence)
	}
	if err := b.enterOpen(t, "seek of"); err != nil {
		return 0, err
	}
	defer b.leave()
	if _, err := checkSeekable(t, b.raw.stream); err != nil {
		return 0, err
	}
	offset, err := t.IndexOr(target, object.ValueError)
	if err != nil {
		return 0, err
	}
	position, err := b.buffer.Seek(int64(offset), int(whence))
	return position, blockedWrite(t, err, 0)
}

// tell returns the current position.
//
//py:method BufferedReader.tell()
//py:method BufferedWriter.tell()
//py:method BufferedRandom.tell()
func (b *Buffered) tell(t *object.Thread) (int64, error) {
	if err := b.checkReady(); err != nil {
		return 0, err
	}
	if b.raw.thread != t { // a raw stream may ask from inside a read or a write
		if err := b.enter(t); err != nil {
			return 0, err
		}
		defer b.leave()
	}
	return b.buffer.Tell()
}

// truncate cuts the file to a size, by default the current position, and returns it.
//
//py:method BufferedReader.truncate(pos=None, /)
//py:method BufferedWriter.truncate(pos=None, /)
//py:method BufferedRandom.truncate(pos=None, /)
func (b *Buffered) truncate(t *object.Thread, size object.Value) (object.Value, error) {
	if err := b.enterOpen(t, "truncate of"); err != nil {
		return object.Null, err
	}
	defer b.leave()
	if !b.writes {
		return object.Null, UnsupportedOperation.Errorf("truncate")
	}
	if err := b.synchronize(t); err != nil {
		return object.Null, err
	}
	b.buffer.Forget()
	return t.CallMethod(b.raw.stream, nameTruncate, size)
}

// closeBuffered flushes the stream and closes the raw one.
//
//py:method BufferedReader.close()
//py:method BufferedWriter.close()
//py:method BufferedRandom.close()
func (b *Buffered) closeBuffered(t *object.Thread) error {
	if closed, err := b.isClosed(t); closed || err != nil {
		return err
	}
	if b.finalizing {
		b.warnUnclosed(t, b.Value())
	}
	flushErr := call(t, b.Value(), nameFlush)
	if err := b.enter(t); err != nil {
		return both(t, flushErr, err)
	}
	defer b.leave()
	err := call(t, b.raw.stream, nameClose)
	b.discard(t)
	return both(t, flushErr, err)
}

func (b *Buffered) discard(t *object.Thread) {
	b.buffer.Forget()
	if b.listed {
		b.listed = false
		t.Interp.Host.MarkClean(b)
	}
}

// detach flushes the stream and returns the raw one, leaving this one unusable.
//
//py:method BufferedReader.detach()
//py:method BufferedWriter.detach()
//py:method BufferedRandom.detach()
func (b *Buffered) detach(t *object.Thread) (object.Value, error) {
	if err := b.checkReady(); err != nil {
		return object.Null, err
	}
	if err := call(t, b.Value(), nameFlush); err != nil {
		return object.Null, err
	}
	if err := b.enter(t); err != nil {
		return object.Null, err
	}
	defer b.leave()
	raw := b.raw.stream
	b.discard(t)
	b.ready, b.detached, b.watched, b.raw.stream, b.raw.file = false, true, false, object.None, nil
	watchDetached(t, raw)
	return raw, nil
}
