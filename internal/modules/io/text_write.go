package io

import (
	"strings"

	"github.com/krait/krait/internal/newline"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/transcode"
)

// A Writer is a text stream that Go can write to without making a str.
type Writer interface {
	// WriteString writes text, and keeps no reference to it.
	WriteString(t *object.Thread, s string) error
}

// FastWriter returns file if calling its write method is the same as calling WriteString, and otherwise nil.
func FastWriter(file object.Value) Writer {
	switch {
	case !file.Is(TextIOWrapperType) && !file.Is(StringIOType) || !file.OwnAttr(nameWrite).IsNull():
		return nil
	case file.Is(StringIOType):
		return object.Cast[StringIO](file)
	}
	return object.Cast[TextIOWrapper](file)
}

// WriteString makes a TextIOWrapper a Writer.
func (w *TextIOWrapper) WriteString(t *object.Thread, s string) error {
	t.Lock(&w.Lock)
	err := w.writeText(t, s, nil)
	t.Unlock()
	return err
}

// write writes a string and returns its length.
//
//py:method TextIOWrapper.write(text, /)
func (w *TextIOWrapper) write(t *object.Thread, s *object.Str) (int, error) {
	return s.Len(), w.writeText(t, s.Text(), s)
}

// writeText writes s, which is the text of whole unless that is nil.
func (w *TextIOWrapper) writeText(t *object.Thread, s string, whole *object.Str) error {
	if err := w.checkOpen(t); err != nil {
		return err
	} else if !w.writes {
		return UnsupportedOperation.Errorf("not writable")
	}
	endsLine := w.lineBuffering && newline.Untranslated.LineLength(s) >= 0
	if translated := w.newline.ForWriting(s); translated != s {
		s, whole = translated, nil
	}
	encoded, err := w.encode(t, s, whole)
	if err != nil {
		return err
	}
	if b := w.plain; b != nil && b.Value().ExistingDict() == nil && len(w.pending) == 0 {
		_, err = b.write(t, text.BytesOf(encoded))
	} else {
		err = w.queue(t, encoded, endsLine || w.writeThrough)
	}
	if err == nil && endsLine {
		_, err = w.callBuffer(t, nameFlush)
	}
	if err != nil || !w.reads {
		return err
	}
	if w.hasSnapshot { // without one, the stream has no position that reading and writing share
		w.forgetText()
	}
	return w.decoder.reset(t)
}

func (w *TextIOWrapper) encode(t *object.Thread, s string, whole *object.Str) (string, error) {
	if w.native != "" && (whole != nil && whole.IsASCII() || text.IsASCII(s)) || w.native == "utf-8" && text.IndexSurrogate(s) < 0 {
		return s, nil
	}
	if whole == nil {
		whole = object.NewStr(strings.Clone(s))
	}
	if w.native != "" {
		encoded, err := transcode.Encode(t, whole, w.native, w.errors.Text())
		if err != nil {
			return "", err
		}
		return encoded.Text(), nil
	}
	result, err := t.CallMethod(w.encoder, nameEncode, whole.Value())
	if err != nil {
		return "", err
	}
	if encoded, ok := result.AsBytes(); ok {
		return encoded.Text(), nil
	}
	return "", object.TypeError.Errorf("encoder should return a bytes object, not '%s'", result.TypeName())
}

// queue gathers small writes, which would each cost a call of the buffer.
func (w *TextIOWrapper) queue(t *object.Thread, encoded string, urgent bool) error {
	// The buffer's write method may itself write to this stream.
	for len(encoded) >= w.chunkSize && len(w.pending) > 0 {
		if err := w.writePending(t); err != nil {
			return err
		}
	}
	if w.pending = append(w.pending, encoded...); urgent || len(w.pending) >= w.chunkSize {
		return w.writePending(t)
	}
	return nil
}

func (w *TextIOWrapper) writePending(t *object.Thread) error {
	if len(w.pending) == 0 {
		return nil
	}
	data := object.NewBytes(w.pending)
	w.pending = nil
	_, err := callUninterrupted(t, w.buffer, nameWrite, data.Value())
	return err
}

// flushText writes all buffered output.
//
//py:method TextIOWrapper.flush()
func (w *TextIOWrapper) flushText(t *object.Thread) (object.Value, error) {
	if err := w.checkOpen(t); err != nil {
		return object.Null, err
	}
	w.telling = w.canSeek
	if err := w.writePending(t); err != nil {
		return object.Null, err
	}
	return w.callBuffer(t, nameFlush)
}

// truncate cuts the file to a size in bytes, by default the current position, and returns it.
//
//py:method TextIOWrapper.truncate(pos=None, /)
func (w *TextIOWrapper) truncate(t *object.Thread, size object.Value) (object.Value, error) {
	if err := w.checkAttached(); err != nil {
		return object.Null, err
	}
	if err := call(t, w.Value(), nameFlush); err != nil {
		return object.Null, err
	}
	return w.callBuffer(t, nameTruncate, size)
}
