package io

import (
	"strings"

	"github.com/krait/krait/internal/newline"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

// A stream of text over a buffered stream of bytes.
//
// With newline=None, every line ending is read as '\n'. With newline=”, every ending
// ends a line but is kept. Otherwise only the given ending does, and '\n' is written as it.
// With line_buffering, writing a line ending flushes the stream.
var TextIOWrapperType = object.Define[TextIOWrapper]("_io.TextIOWrapper", TextIOBaseType, object.Subclassable)

const defaultChunkSize = 8 << 10

// A TextIOWrapper encodes and decodes for its buffer.
type TextIOWrapper struct {
	Stream
	object.Lock
	ready, detached bool
	buffer          object.Value
	plain           *Buffered // the buffer, if it and its file are the built-in types themselves

	textSettings
	reads, writes, canSeek, hasRead1 bool
	chunkSize                        int

	native  string       // the encoding's canonical name if it needs no codec object, or ""
	encoder object.Value // Null for a native encoding
	pending []byte       // encoded, but not yet given to the buffer

	decoder decoder
	decoded *object.Str // the text of the latest chunk; nil if nothing has been read
	used    int         // how many bytes of that text were consumed
	spare   []byte      // the memory of the latest chunk, if only decoded and snapshot refer to it
	// snapshot lets tell rebuild the text: it is the decoder's state before the chunk, with the chunk as its input.
	snapshot    decoderState
	hasSnapshot bool
	telling     bool // false during iteration, which takes no snapshots
}

type textSettings struct {
	encoding, errors            *object.Str
	newline                     newline.Mode
	lineBuffering, writeThrough bool
}

//py:field TextIOWrapper.buffer buffer
//py:field TextIOWrapper.encoding encoding
//py:field TextIOWrapper.line_buffering lineBuffering
//py:field TextIOWrapper.write_through writeThrough

//py:getter TextIOWrapper.errors
func (w *TextIOWrapper) errorHandler() (*object.Str, error) { return w.errors, w.checkReady() }

//py:getter TextIOWrapper.newlines
func (w *TextIOWrapper) newlines() (object.Value, error) {
	return seenNewlines(w.decoder.newlines.Seen), w.checkReady()
}

//py:getter TextIOWrapper._CHUNK_SIZE
func (w *TextIOWrapper) getChunkSize() (int, error) { return w.chunkSize, w.checkAttached() }

//py:setter TextIOWrapper._CHUNK_SIZE deletable
func (w *TextIOWrapper) setChunkSize(t *object.Thread, v object.Value) error {
	if v.IsNull() {
		return object.AttributeError.Errorf("cannot delete attribute")
	}
	size, err := t.IndexOr(v, object.ValueError)
	if err != nil {
		return err
	} else if size <= 0 {
		return object.ValueError.Errorf("a strictly positive integer is required")
	}
	w.chunkSize = size
	return w.checkAttached()
}

// localeEncoding is the encoding of every locale, as Krait sees it.
const localeEncoding = "UTF-8"

// checkName rejects what could not be the name of an encoding or an error handler.
func checkName(t *object.Thread, name *object.Str) error {
	if name == nil {
		return nil
	} else if strings.IndexByte(name.Text(), 0) >= 0 {
		return object.ValueError.Errorf("embedded null character")
	} else if name.IsASCII() {
		return nil
	}
	_, err := transcode.Encode(t, name, "", "")
	return err
}

func parseNewline(t *object.Thread, argument *object.Str) (newline.Mode, error) {
	if argument == nil {
		return newline.Translated, nil
	}
	if err := checkName(t, argument); err != nil {
		return 0, err
	}
	mode, ok := newline.Parse(argument.Text())
	if !ok {
		return 0, object.ValueError.Errorf("illegal newline value: %s", argument)
	}
	return mode, nil
}

// choose replaces the encoding and the error handler with those that are given.
func (s *textSettings) choose(t *object.Thread, encoding, errors *object.Str) error {
	if err := checkName(t, encoding); err != nil {
		return err
	}
	if err := checkName(t, errors); err != nil {
		return err
	}
	if encoding != nil {
		if s.encoding, s.errors = encoding, object.Intern("strict"); encoding.Text() == "locale" {
			s.encoding = object.Intern(localeEncoding)
		}
	}
	if errors != nil {
		if s.errors = errors; t.Interp.Config.DevMode {
			_, err := transcode.LookupHandler(t, errors.Text())
			return err
		}
	}
	return nil
}

//py:slot TextIOWrapper.__init__(buffer, encoding=None, errors=None, newline=None, line_buffering=False, write_through=False)
func (w *TextIOWrapper) init(t *object.Thread, buffer object.Value, encoding, errors, newline *object.Str, lineBuffering, writeThrough bool) (err error) {
	defer watchAgain(t, w.Value(), isSpent(w.Value()))
	w.ready, w.detached = false, false
	if encoding == nil {
		if encoding, err = defaultEncoding(t, 1); err != nil {
			return err
		}
	}
	settings := textSettings{lineBuffering: lineBuffering, writeThrough: writeThrough}
	if err := settings.choose(t, encoding, errors); err != nil {
		return err
	}
	if settings.newline, err = parseNewline(t, newline); err != nil {
		return err
	}
	if err := w.attach(t, buffer); err != nil {
		return err
	}
	if err := w.configure(t, settings); err != nil {
		return err
	}
	w.ready = true
	return nil
}

func (w *TextIOWrapper) attach(t *object.Thread, buffer object.Value) (err error) {
	w.buffer, w.plain, w.chunkSize, w.pending = buffer, nil, defaultChunkSize, nil
	w.forgetText()
	if isPlainBuffered(buffer) {
		if b := object.Cast[Buffered](buffer); b.ready && b.raw.file != nil && buffer.ExistingDict() == nil {
			w.plain, w.reads, w.writes, w.hasRead1 = b, b.reads, b.writes, true
			w.canSeek, err = b.raw.file.seekable(t)
			w.telling = w.canSeek
			return err
		}
	}
	for i, answer := range [...]*bool{&w.reads, &w.writes, &w.canSeek} {
		if *answer, err = ask(t, buffer, [...]*object.Str{nameReadable, nameWritable, nameSeekable}[i]); err != nil {
			return err
		}
	}
	read1, err := t.LookupAttr(buffer, nameRead1)
	w.hasRead1, w.telling = !read1.IsNull(), w.canSeek
	return err
}

// configure makes the encoder and the decoder.
func (w *TextIOWrapper) configure(t *object.Thread, s textSettings) error {
	var encoder, codec object.Value
	native := transcode.Canonical(s.encoding.Text())
	if native != "utf-8" && native != "ascii" && native != "latin-1" {
		info, err := transcode.LookupText(t, s.encoding.Text(), "codecs.open()")
		if native = ""; err == nil && w.reads {
			codec, err = t.CallMethod(info, object.Intern("incrementaldecoder"), s.errors.Value())
		}
		if err == nil && w.writes {
			encoder, err = t.CallMethod(info, object.Intern("incrementalencoder"), s.errors.Value())
		}
		if err != nil {
			return err
		}
	}
	w.textSettings, w.native, w.encoder = s, native, encoder
	w.decoder = decoder{
		codec: codec, encoding: native, errors: s.errors.Text(),
		universal: s.newline.Universal(), newlines: newline.Decoder{Translate: s.newline == newline.Translated},
	}
	if encoder.IsNull() || !w.canSeek {
		return nil
	}
	position, err := t.CallMethod(w.buffer, nameTell)
	if err != nil || position == object.Int(0) {
		return err
	}
	return w.resetEncoder(t, false)
}

// resetEncoder prepares to write at a new position. Only the start of the file gets a byte order mark.
func (w *TextIOWrapper) resetEncoder(t *object.Thread, atStart bool) error {
	switch {
	case w.encoder.IsNull():
		return nil
	case atStart:
		return call(t, w.encoder, nameReset)
	}
	return call(t, w.encoder, nameSetState, object.Int(0))
}

// reconfigure flushes the stream and changes the settings that are given.
//
//py:method TextIOWrapper.reconfigure(*, encoding=None, errors=None, newline=?, line_buffering=None, write_through=None)
func (w *TextIOWrapper) reconfigure(t *object.Thread, encoding, errors *object.Str, newline, lineBuffering, writeThrough object.Value) (err error) {
	if err := w.checkAttached(); err != nil {
		return err
	}
	changesCodec := encoding != nil || errors != nil || !newline.IsNull()
	if changesCodec && w.decoded != nil {
		return UnsupportedOperation.Errorf("It is not possible to set the encoding or newline of stream after the first read")
	}
	if encoding != nil && strings.IndexByte(encoding.Text(), 0) >= 0 {
		return object.LookupError.Errorf("unknown encoding: %s", encoding)
	}
	settings := w.textSettings
	if err := settings.choose(t, encoding, errors); err != nil {
		return err
	}
	if !newline.IsNull() {
		argument, ok := newline.AsStr()
		if !ok && !newline.IsNone() {
			return object.TypeError.Errorf("reconfigure() argument 'newline' must be str or None, not %s", newline.TypeName())
		}
		if settings.newline, err = parseNewline(t, argument); err != nil {
			return err
		}
	}
	for i, flag := range [...]object.Value{lineBuffering, writeThrough} {
		if !flag.IsNone() {
			n, err := t.ToInt(flag)
			if err != nil {
				return err
			}
			*[...]*bool{&settings.lineBuffering, &settings.writeThrough}[i] = n > 0
		}
	}
	if err := call(t, w.Value(), nameFlush); err != nil {
		return err
	}
	if changesCodec {
		return w.configure(t, settings)
	}
	w.textSettings = settings
	return nil
}

func (w *TextIOWrapper) checkReady() error {
	if !w.ready {
		return errUninitialized()
	}
	return nil
}

func (w *TextIOWrapper) checkAttached() error {
	if w.detached {
		return object.ValueError.Errorf("underlying buffer has been detached")
	}
	return w.checkReady()
}

// isPlainlyOpen reports whether the stream is known to be open without asking any object.
func (w *TextIOWrapper) isPlainlyOpen() bool {
	switch {
	case !w.ready || w.Type() != TextIOWrapperType:
		return false
	case w.plain != nil:
		file := w.plain.raw.file
		return file != nil && file.fd >= 0
	}
	return w.buffer.Is(BytesIOType) && !object.Cast[BytesIO](w.buffer).closed
}

func (w *TextIOWrapper) checkOpen(t *object.Thread) error {
	if w.isPlainlyOpen() {
		return nil
	} else if err := w.checkAttached(); err != nil {
		return err
	}
	return checkOpen(t, w.Value())
}

//py:slot TextIOWrapper.__repr__
func (w *TextIOWrapper) repr(t *object.Thread) (string, error) {
	if err := w.checkReady(); err != nil {
		return "", err
	}
	return describe(t, w.Value(), nameName, nameMode, object.Intern("encoding"))
}

// closeText flushes the stream and closes its buffer.
//
//py:method TextIOWrapper.close()
func (w *TextIOWrapper) closeText(t *object.Thread) error {
	if err := w.checkAttached(); err != nil {
		return err
	}
	if closed, err := isClosed(t, w.buffer); closed || err != nil || w.detached {
		return err
	}
	if w.finalizing {
		_, _ = w.callBuffer(t, nameDeallocWarn, w.Value()) // only files have the method
	}
	flushErr := call(t, w.Value(), nameFlush)
	_, err := w.callBuffer(t, nameClose)
	return both(t, flushErr, err)
}

// detach flushes the stream and returns its buffer, leaving this stream unusable.
//
//py:method TextIOWrapper.detach()
func (w *TextIOWrapper) detach(t *object.Thread) (object.Value, error) {
	if err := w.checkAttached(); err != nil {
		return object.Null, err
	}
	if err := call(t, w.Value(), nameFlush); err != nil {
		return object.Null, err
	}
	buffer, err := w.buffer, w.checkAttached()
	w.buffer, w.plain, w.detached = object.None, nil, true
	watchDetached(t, buffer)
	return buffer, err
}
