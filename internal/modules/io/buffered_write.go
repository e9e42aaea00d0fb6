package io

import (
	"syscall"

	"github.com/krait/krait/internal/buffered"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// takesUnguarded reports whether bytes can be added to the pending ones without entering. That needs there to be no other
// thread at all, since even a detached one may write them behind.
func (b *Buffered) takesUnguarded(t *object.Thread) bool {
	return !t.Interp.Threaded && b.ready && b.raw.thread == nil && b.raw.file != nil && b.raw.file.fd >= 0 && b.listed == b.watched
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
