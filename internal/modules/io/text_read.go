package io

import (
	"strings"

	"github.com/krait/krait/internal/newline"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

func (w *TextIOWrapper) forgetText() { w.decoded, w.used, w.spare, w.hasSnapshot = nil, 0, nil, false }

// unread returns the decoded text that has not been consumed.
func (w *TextIOWrapper) unread() string {
	if w.decoded == nil {
		return ""
	}
	return w.decoded.Text()[w.used:]
}

// take consumes n bytes of the decoded text. It copies them, so that a line does not keep its chunk alive.
func (w *TextIOWrapper) take(t *object.Thread, n int) *object.Str {
	piece := w.unread()[:n]
	w.used += n
	length := n
	if n > 0 && !w.decoded.IsASCII() {
		length = text.RuneCount(piece)
	}
	return t.CopyText(piece, length)
}

// prefix returns the size in bytes and the length of the first characters of s, up to the limit.
func prefix(s string, most limit) (size, length int) {
	if most < 0 {
		return len(s), 0
	}
	for size < len(s) && length < int(most) {
		_, width := text.DecodeRune(s[size:])
		size, length = size+width, length+1
	}
	return size, length
}

func (w *TextIOWrapper) beginRead(t *object.Thread) error {
	if err := w.checkOpen(t); err != nil {
		return err
	} else if !w.reads {
		return UnsupportedOperation.Errorf("not readable")
	} else if len(w.pending) == 0 {
		return nil
	}
	return w.writePending(t)
}

// readBytes calls one of the buffer's methods for reading.
func (w *TextIOWrapper) readBytes(t *object.Thread, method *object.Str, args ...object.Value) (*object.Bytes, error) {
	if err := w.checkAttached(); err != nil {
		return nil, err
	}
	result, err := callUninterrupted(t, w.buffer, method, args...)
	if err != nil {
		return nil, err
	} else if data, ok := result.AsBytes(); ok {
		return data, nil
	} else if result.IsNone() && len(args) == 0 {
		return nil, object.BlockingIOError.Errorf("Read returned None.")
	}
	buffer, err := t.GetBuffer(result, object.BufferSimple)
	if err != nil {
		return nil, object.TypeError.Errorf("underlying %s() should have returned a bytes-like object, not '%s'", method, result.TypeName())
	}
	defer buffer.Release(t)
	return object.CopyBytes(buffer.Data), nil
}

// readChunkBytes fills the memory of the last chunk if it can, which halves the garbage of reading lines.
func (w *TextIOWrapper) readChunkBytes(t *object.Thread, size int) (*object.Bytes, error) {
	if memory := w.spare; len(memory) == size && w.plain != nil && w.unread() == "" {
		w.spare, w.hasSnapshot = nil, false
		n, err := w.plain.read1Into(t, memory)
		return object.NewBytes(memory[:n]), err
	} else if w.hasRead1 {
		return w.readBytes(t, nameRead1, object.Int(size))
	}
	return w.readBytes(t, nameRead, object.Int(size))
}

// readChunk replaces the decoded text with the next chunk's, and reports whether the stream had more.
func (w *TextIOWrapper) readChunk(t *object.Thread, size int) (more bool, err error) {
	var before decoderState
	telling := w.telling
	if telling {
		if before, err = w.decoder.state(t); err != nil {
			return false, err
		}
	}
	// A codec, an error handler or a replaced method could keep the chunk.
	private := w.plain != nil && w.plain.Value().ExistingDict() == nil && w.native != "" && w.decoder.errors == "strict"
	if !private {
		w.spare = nil
	}
	chunk, err := w.readChunkBytes(t, max(size, w.chunkSize))
	if err != nil {
		return false, err
	}
	decoded, err := w.decoder.decode(t, chunk, chunk.Len() == 0)
	if err != nil {
		return false, err
	}
	// Another thread, or the buffer itself, may have read a chunk meanwhile.
	if rest := w.unread(); rest != "" {
		decoded, telling = object.NewStr(rest+decoded.Text()), false
	}
	if w.decoded, w.used = decoded, 0; private && chunk.Len() == defaultChunkSize {
		w.spare = chunk.Data()
	}
	if w.hasSnapshot = telling; telling {
		w.snapshot = decoderState{before.input + chunk.Text(), before.flags}
	}
	return chunk.Len() > 0 || decoded.Len() > 0, t.Reserve(len(decoded.Text()))
}

// read returns size characters, or fewer at the end; or everything, if size is negative or None.
//
//py:method TextIOWrapper.read(size=-1, /)
func (w *TextIOWrapper) read(t *object.Thread, size limit) (*object.Str, error) {
	if err := w.beginRead(t); err != nil {
		return nil, err
	} else if size < 0 {
		return w.readAll(t)
	}
	var gathered []byte
	for {
		n, length := prefix(w.unread(), size)
		if size -= limit(length); size == 0 && gathered == nil {
			return w.take(t, n), nil
		}
		gathered = append(gathered, w.unread()[:n]...)
		if w.used += n; size == 0 {
			break
		}
		const largestChunk = 1 << 20
		if more, err := w.readChunk(t, min(int(size), largestChunk)); err != nil {
			return nil, err
		} else if !more {
			break
		}
	}
	return object.NewStr(text.Freeze(gathered)), nil
}

func (w *TextIOWrapper) readAll(t *object.Thread) (*object.Str, error) {
	data, err := w.readBytes(t, nameRead)
	if err != nil {
		return nil, err
	}
	decoded, err := w.decoder.decode(t, data, true)
	if err != nil {
		return nil, err
	}
	if rest := w.unread(); rest != "" {
		decoded = object.NewStr(rest + decoded.Text())
	}
	w.forgetText()
	return decoded, nil
}

// readyLine takes the next line if it is decoded already and nothing needs asking. Otherwise it returns nil.
func (w *TextIOWrapper) readyLine(t *object.Thread) *object.Str {
	if len(w.pending) == 0 && w.isPlainlyOpen() {
		if end := w.newline.LineLength(w.unread()); end >= 0 {
			return w.take(t, end)
		}
	}
	return nil
}

// readLine returns the next line, or its first size characters.
//
//py:method TextIOWrapper.readline(size=-1, /)
func (w *TextIOWrapper) readLine(t *object.Thread, size int) (*object.Str, error) {
	if size < 0 {
		if line := w.readyLine(t); line != nil {
			return line, nil
		}
	}
	if err := w.beginRead(t); err != nil {
		return nil, err
	}
	var line []byte
	for left := limit(size); ; {
		rest := w.unread()
		end := w.newline.LineLength(rest)
		if w.newline == newline.CRLF && strings.HasPrefix(rest, "\n") && strings.HasSuffix(text.View(line), "\r") {
			end = 1 // the ending was split between chunks
		}
		if end >= 0 {
			rest = rest[:end]
		}
		n, length := prefix(rest, left)
		left -= limit(length)
		done := end >= 0 || left == 0
		if done && line == nil {
			return w.take(t, n), nil
		}
		line = append(line, rest[:n]...)
		if w.used += n; done {
			break
		}
		if more, err := w.readChunk(t, 0); err != nil {
			return nil, err
		} else if !more {
			w.forgetText()
			break
		}
	}
	return object.NewStr(text.Freeze(line)), nil
}

//py:slot TextIOWrapper.__next__
func (w *TextIOWrapper) next(t *object.Thread) (object.Value, error) {
	w.telling = false
	if line := w.readyLine(t); line != nil {
		return line.Value(), nil
	} else if err := w.checkAttached(); err != nil {
		return object.Null, err
	}
	var line *object.Str
	var err error
	if w.Type() == TextIOWrapperType {
		line, err = w.readLine(t, -1)
	} else {
		line, err = overriddenLine(t, w.Value())
	}
	if err != nil {
		return object.Null, err
	} else if line.Text() == "" {
		w.hasSnapshot, w.telling = false, w.canSeek
		return object.Null, nil
	}
	return line.Value(), nil
}

func overriddenLine(t *object.Thread, self object.Value) (*object.Str, error) {
	result, err := t.CallMethod(self, nameReadLine)
	if err != nil {
		return nil, err
	} else if line, ok := result.AsStr(); ok {
		return line, nil
	}
	return nil, object.OSError.Errorf("readline() should have returned a str object, not '%s'", result.TypeName())
}
