package io

import (
	"bytes"
	"syscall"

	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

var (
	// The base of every stream. It can neither read, write nor seek.
	IOBaseType = object.Define[Stream]("_io._IOBase", nil, object.Subclassable|object.HasDict|object.Weakrefs)
	// The base of unbuffered streams of bytes.
	RawIOBaseType = object.Define[Stream]("_io._RawIOBase", IOBaseType, object.Subclassable)
	// The base of buffered streams of bytes.
	BufferedIOBaseType = object.Define[Stream]("_io._BufferedIOBase", IOBaseType, object.Subclassable)
	// The base of streams of text.
	TextIOBaseType = object.Define[Stream]("_io._TextIOBase", IOBaseType, object.Subclassable)
)

// A Stream is the layout that every stream starts with.
type Stream struct {
	object.Object
	closed     bool
	finalizing bool // the stream is being closed because it was dropped
}

//py:slot _IOBase.__new__(*args, **kwargs)
//py:slot TextIOWrapper.__new__(*args, **kwargs)
//py:slot BufferedRWPair.__new__(*args, **kwargs)
//py:slot BytesIO.__new__(*args, **kwargs)
//py:slot StringIO.__new__(*args, **kwargs)
//py:slot IncrementalNewlineDecoder.__new__(*args, **kwargs)
func newBlank(cls *object.Type, _ []object.Value, _ *object.Tuple) object.Value { return cls.Alloc() }

//py:field _IOBase.closed closed
//py:field FileIO._finalizing finalizing writable
//py:field BufferedReader._finalizing finalizing writable
//py:field BufferedWriter._finalizing finalizing writable
//py:field BufferedRandom._finalizing finalizing writable
//py:field TextIOWrapper._finalizing finalizing writable

//py:getter _IOBase.__dict__
func attributesOf(t *object.Thread, self object.Value) *object.Dict { return t.InstanceDict(self) }

//py:slot _IOBase.__del__
func finalize(t *object.Thread, self object.Value) {
	if closed, err := isClosed(t, self); closed || err != nil {
		return // a stream that cannot say is half made or detached
	}
	_ = t.SetAttr(self, nameFinalizing, object.True) // it only asks for a warning
	if err := call(t, self, nameClose); err != nil {
		t.Unraisable(err, "Exception ignored while finalizing file", self)
	}
}

func isClosed(t *object.Thread, stream object.Value) (bool, error) {
	closed, err := t.LookupAttr(stream, nameClosed)
	if err != nil || closed.IsNull() {
		return false, err
	}
	return t.Truth(closed)
}

// checkOpen raises ValueError if the stream is closed.
//
//py:method _IOBase._checkClosed()
func checkOpen(t *object.Thread, self object.Value) error {
	closed, err := isClosed(t, self)
	if closed {
		return errClosed()
	}
	return err
}

func checkAbility(t *object.Thread, self object.Value, ability *object.Str) (bool, error) {
	answer, err := t.CallMethod(self, ability)
	if err == nil && !answer.IsTrue() {
		err = UnsupportedOperation.Errorf("File or stream is not %s.", ability)
	}
	return true, err
}

//py:method _IOBase._checkReadable()
func checkReadable(t *object.Thread, self object.Value) (bool, error) {
	return checkAbility(t, self, nameReadable)
}

//py:method _IOBase._checkWritable()
func checkWritable(t *object.Thread, self object.Value) (bool, error) {
	return checkAbility(t, self, nameWritable)
}

//py:method _IOBase._checkSeekable()
func checkSeekable(t *object.Thread, self object.Value) (bool, error) {
	return checkAbility(t, self, nameSeekable)
}

// lacksAbility reports whether the stream supports this kind of access.
//
//py:method _IOBase.readable()
//py:method _IOBase.writable()
//py:method _IOBase.seekable()
func lacksAbility(_ object.Value) bool { return false }

// baseIsatty reports whether the stream is a terminal.
//
//py:method _IOBase.isatty()
func baseIsatty(t *object.Thread, self object.Value) (bool, error) { return false, checkOpen(t, self) }

// baseSeek moves to an offset from the start (0), the current position (1) or the end (2), and returns the new position.
//
//py:method _IOBase.seek(offset, whence=0, /)
func baseSeek(_ object.Value, _, _ int) error { return UnsupportedOperation.Errorf("seek") }

// baseTell returns the current position.
//
//py:method _IOBase.tell()
func baseTell(t *object.Thread, self object.Value) (object.Value, error) {
	return t.CallMethod(self, nameSeek, object.Int(0), object.Int(fromHere))
}

// baseTruncate cuts the file to a size, by default the current position, and returns it.
//
//py:method _IOBase.truncate(size=None, /)
func baseTruncate(_, _ object.Value) error { return UnsupportedOperation.Errorf("truncate") }

// baseFileno returns the stream's file descriptor, or raises OSError if it has none.
//
//py:method _IOBase.fileno()
func baseFileno(_ object.Value) error { return UnsupportedOperation.Errorf("fileno") }

// flush writes any buffered output.
//
//py:method _IOBase.flush()
func (s *Stream) flush() error {
	if s.closed {
		return errClosed()
	}
	return nil
}

// close flushes and closes the stream. Closing it again does nothing.
//
//py:method _IOBase.close()
func (s *Stream) close(t *object.Thread) error {
	if s.closed {
		return nil
	}
	err := call(t, s.Value(), nameFlush)
	s.closed = true
	return err
}

//py:method _IOBase.__enter__()
//py:slot _IOBase.__iter__
func selfIfOpen(t *object.Thread, self object.Value) (object.Value, error) {
	return self, checkOpen(t, self)
}

//py:method _IOBase.__exit__(*args)
func exit(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	return t.CallMethod(self, nameClose)
}

//py:slot _IOBase.__next__
func nextLine(t *object.Thread, self object.Value) (object.Value, error) {
	line, err := t.CallMethod(self, nameReadLine)
	if err != nil {
		return object.Null, err
	}
	if n, err := t.Len(line); n == 0 {
		return object.Null, err
	}
	return line, nil
}

// callUninterrupted calls a method again for as long as it raises InterruptedError.
func callUninterrupted(t *object.Thread, v object.Value, method *object.Str, args ...object.Value) (object.Value, error) {
	for {
		result, err := t.CallMethod(v, method, args...)
		if !object.Matches(err, object.OSError) ||
			object.Cast[object.OSException](t.ToException(err).Value()).Errno != object.Int(int(syscall.EINTR)) {
			return result, err
		}
		if err := t.Poll(); err != nil {
			return object.Null, err
		}
	}
}

func callForBytes(t *object.Thread, self object.Value, method *object.Str, size int) ([]byte, error) {
	result, err := callUninterrupted(t, self, method, object.Int(size))
	if err != nil {
		return nil, err
	}
	if data, ok := result.AsBytes(); ok {
		return data.Data(), nil
	}
	return nil, object.OSError.Errorf("%s() should have returned a bytes object, not '%s'", method, result.TypeName())
}

// baseReadLine returns the next line, or its first size bytes.
//
//py:method _IOBase.readline(size=-1, /)
func baseReadLine(t *object.Thread, self object.Value, size limit) ([]byte, error) {
	peek, err := t.LookupAttr(self, namePeek)
	if err != nil {
		return nil, err
	}
	var line []byte
	for (size < 0 || len(line) < int(size)) && !bytes.HasSuffix(line, []byte("\n")) {
		count := 1
		if !peek.IsNull() {
			ahead, err := callForBytes(t, self, namePeek, 1)
			if err != nil {
				return nil, err
			}
			if end := bytes.IndexByte(ahead, '\n'); end >= 0 {
				ahead = ahead[:end+1]
			}
			count = max(size.cut(len(line)+len(ahead))-len(line), 1)
		}
		piece, err := callForBytes(t, self, nameRead, count)
		if len(piece) == 0 {
			return line, err
		}
		if err := t.Reserve(len(piece)); err != nil {
			return nil, err
		}
		line = append(line, piece...)
	}
	return line, nil
}

// readLines returns a list of the remaining lines. With a positive hint, it stops once they are longer than that.
//
//py:method _IOBase.readlines(hint=-1, /)
func readLines(t *object.Thread, self object.Value, hint limit) (*object.List, error) {
	if hint <= 0 {
		return t.ToList(self)
	}
	lines := object.NewList()
	iterator, err := t.Iter(self)
	for total := 0; err == nil && total <= int(hint); {
		var line object.Value
		if line, err = t.Next(iterator); line.IsNull() {
			break
		}
		var n int
		if n, err = t.Len(line); err == nil {
			total, err = total+n, lines.Append(t, line)
		}
	}
	return lines, err
}

// writeLines writes each item of an iterable. It adds no line endings.
//
//py:method _IOBase.writelines(lines, /)
func writeLines(t *object.Thread, self, lines object.Value) error {
	if err := checkOpen(t, self); err != nil {
		return err
	}
	writer := FastWriter(self)
	return t.ForEach(lines, func(line object.Value) error {
		if s, ok := line.AsStr(); ok && writer != nil {
			return writer.WriteString(t, s.Text())
		}
		_, err := callUninterrupted(t, self, nameWrite, line)
		return err
	})
}

// rawRead returns at most size bytes, from one call of readinto; or everything, if size is negative.
//
//py:method _RawIOBase.read(size=-1, /)
func rawRead(t *object.Thread, self object.Value, size int) (object.Value, error) {
	if size < 0 {
		return t.CallMethod(self, nameReadAll)
	}
	if err := t.Reserve(size); err != nil {
		return object.Null, err
	}
	array := object.NewByteArray(make([]byte, size))
	result, err := t.CallMethod(self, nameReadInto, array.Value())
	if err != nil || result.IsNone() {
		return result, err
	}
	n, err := t.IndexOr(result, object.ValueError)
	if err != nil {
		return object.Null, err
	}
	t.Lock(&array.Lock)
	defer t.Unlock()
	if n < 0 || n > len(array.Data) {
		return object.Null, object.ValueError.Errorf("readinto returned %d outside buffer size %d", n, len(array.Data))
	}
	return object.CopyBytes(array.Data[:n]).Value(), nil
}

// rawReadAll reads to the end of the stream.
//
//py:method _RawIOBase.readall()
func rawReadAll(t *object.Thread, self object.Value) (object.Value, error) {
	return readToEnd(t, self, nil, object.Int(defaultBufferSize))
}

// readToEnd adds to data what the stream's read method returns, until that is empty or None.
func readToEnd(t *object.Thread, stream object.Value, data []byte, args ...object.Value) (object.Value, error) {
	for {
		result, err := callUninterrupted(t, stream, nameRead, args...)
		if err != nil || result.IsNone() && len(data) == 0 {
			return result, err
		}
		piece, ok := result.AsBytes()
		if !ok && !result.IsNone() {
			return object.Null, object.TypeError.Errorf("read() should return bytes")
		} else if !ok || piece.Len() == 0 {
			return object.NewBytes(data).Value(), nil
		}
		if err := t.Reserve(piece.Len()); err != nil {
			return object.Null, err
		}
		data = append(data, piece.Text()...)
	}
}

// rawTransfer is for subclasses to define.
//
//py:method _RawIOBase.readinto(*args)
//py:method _RawIOBase.write(*args)
func rawTransfer(_ object.Value, _ []object.Value) error {
	return object.NewError(object.NotImplementedError)
}

// baseRead returns at most size items, or all that remain if size is negative.
//
//py:method _BufferedIOBase.read(size=-1, /)
//py:method _TextIOBase.read(size=-1, /)
func baseRead(_ object.Value, _ limit) error { return UnsupportedOperation.Errorf("read") }

// baseRead1 returns at most size bytes, with at most one read of the raw stream.
//
//py:method _BufferedIOBase.read1(size=-1, /)
func baseRead1(_ object.Value, _ limit) error { return UnsupportedOperation.Errorf("read1") }

// baseWrite writes bytes and returns how many it took.
//
//py:method _BufferedIOBase.write(b, /)
func baseWrite(_ object.Value, _ []byte) error { return UnsupportedOperation.Errorf("write") }

// baseWriteText writes a string and returns its length.
//
//py:method _TextIOBase.write(s, /)
func baseWriteText(_ object.Value, _ string) error { return UnsupportedOperation.Errorf("write") }

// baseReadTextLine returns the next line, or its first size characters.
//
//py:method _TextIOBase.readline(size=-1, /)
func baseReadTextLine(_ object.Value, _ limit) error { return UnsupportedOperation.Errorf("readline") }

// baseDetach returns the underlying stream, and leaves this one unusable.
//
//py:method _BufferedIOBase.detach()
//py:method _TextIOBase.detach()
func baseDetach(_ object.Value) error { return UnsupportedOperation.Errorf("detach") }

// baseSetting is None unless a subclass defines it.
//
//py:getter _TextIOBase.encoding
//py:getter _TextIOBase.errors
//py:getter _TextIOBase.newlines
func baseSetting(_ object.Value) object.Value { return object.None }

// baseReadInto fills a buffer by calling read, and returns the number of bytes.
//
//py:method _BufferedIOBase.readinto(buffer, /)
func baseReadInto(t *object.Thread, self, target object.Value) (int, error) {
	return readThrough(t, self, nameRead, target)
}

// baseReadInto1 fills a buffer by calling read1, and returns the number of bytes.
//
//py:method _BufferedIOBase.readinto1(buffer, /)
func baseReadInto1(t *object.Thread, self, target object.Value) (int, error) {
	return readThrough(t, self, nameRead1, target)
}

func readThrough(t *object.Thread, self object.Value, method *object.Str, target object.Value) (int, error) {
	buffer, err := oscall.WritableBuffer(t, target, "readinto")
	if err != nil {
		return 0, err
	}
	defer buffer.Release(t)
	result, err := t.CallMethod(self, method, object.Int(len(buffer.Data)))
	if err != nil {
		return 0, err
	}
	data, ok := result.AsBytes()
	if !ok {
		return 0, object.TypeError.Errorf("read() should return bytes")
	} else if data.Len() > len(buffer.Data) {
		return 0, object.ValueError.Errorf("read() returned too much data: %d bytes requested, %d returned", len(buffer.Data), data.Len())
	}
	return copy(buffer.Data, data.Text()), nil
}
