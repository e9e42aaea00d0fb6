package io

import (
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

func isPlainBuffered(v object.Value) bool {
	return v.Is(BufferedReaderType) || v.Is(BufferedWriterType) || v.Is(BufferedRandomType)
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
	defer watchAgain(t, b.Value(), isSpent(b.Value()))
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
