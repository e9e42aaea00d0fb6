package io

import (
	"cmp"
	"math"

	"github.com/krait/krait/internal/newline"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// A stream of text in memory. The newline argument is as for TextIOWrapper.
var StringIOType = object.Define[StringIO]("_io.StringIO", TextIOBaseType, object.Subclassable|object.HoldsOnlyMemory)

// A StringIO keeps its text as a str does, and its position both in characters and in bytes.
// It shares its memory with a str as a BytesIO does with a bytes object.
type StringIO struct {
	Stream
	object.Lock
	ready    bool
	data     []byte
	shared   *object.Str // the str that data is the start of, if any
	length   int         // in characters
	position int         // in characters, and maybe past the end
	offset   int         // of the position in data, or len(data)
	newline  newline.Mode
	newlines newline.Decoder
}

//py:slot StringIO.__init__(initial_value='', newline='\n')
func (s *StringIO) init(t *object.Thread, initial, newlineArgument object.Value) error {
	mode := newline.Translated
	if argument, ok := newlineArgument.AsStr(); ok {
		if mode, ok = newline.Parse(argument.Text()); !ok {
			return t.Errorf(object.ValueError, "illegal newline value: %s", newlineArgument)
		}
	} else if !newlineArgument.IsNone() {
		return object.TypeError.Errorf("newline must be str or None, not %s", newlineArgument.TypeName())
	}
	if !initial.IsNone() && initial.Kind() != object.KindStr {
		return object.TypeError.Errorf("initial_value must be str or None, not %s", initial.TypeName())
	}
	s.ready, s.closed = true, false
	s.newline, s.newlines = mode, newline.Decoder{Translate: mode == newline.Translated}
	given, ok := initial.AsStr()
	if !ok {
		given = object.EmptyStr
	}
	if translated, length := s.translate(given.Text(), given.Len()); translated != given.Text() {
		given = object.NewStrOfLength(translated, length)
	}
	s.reset(given.Exact())
	return nil
}

// reset replaces the contents, and goes to their start.
func (s *StringIO) reset(contents *object.Str) {
	s.data, s.shared, s.length, s.position, s.offset = text.BytesOf(contents.Text()), contents, contents.Len(), 0, 0
}

// translate gives a piece of text the line endings that the stream keeps.
func (s *StringIO) translate(piece string, length int) (string, int) {
	translated := s.newline.ForWriting(piece)
	if s.newline.Universal() {
		translated = s.newlines.Decode(translated, true)
	}
	return translated, length + len(translated) - len(piece) // only one-byte characters come and go
}

func (s *StringIO) checkOpen() error {
	switch {
	case !s.ready:
		return errUninitialized()
	case s.closed:
		return object.ValueError.Errorf("I/O operation on closed file")
	}
	return nil
}

// able returns True.
//
//py:method StringIO.readable()
//py:method StringIO.writable()
//py:method StringIO.seekable()
func (s *StringIO) able() (bool, error) { return true, s.checkOpen() }

//py:getter StringIO.line_buffering
func (s *StringIO) lineBuffering() (bool, error) { return false, s.checkOpen() }

//py:getter StringIO.newlines
func (s *StringIO) seen() (object.Value, error) { return seenNewlines(s.newlines.Seen), s.checkOpen() }

//py:getter StringIO.closed
func (s *StringIO) isClosed() (bool, error) {
	if !s.ready {
		return false, errUninitialized()
	}
	return s.closed, nil
}

// closeMemory drops the contents.
//
//py:method StringIO.close()
func (s *StringIO) closeMemory() {
	s.closed = true
	s.reset(object.EmptyStr)
}

// getValue returns the whole contents.
//
//py:method StringIO.getvalue()
func (s *StringIO) getValue(t *object.Thread) (*object.Str, error) {
	const leastShared = 256
	switch {
	case s.shared != nil && s.shared.Len() == s.length:
	case len(s.data) < max(leastShared, cap(s.data)/2):
		return t.CopyText(text.View(s.data), s.length), s.checkOpen()
	default:
		s.shared = object.NewStrOfLength(text.Freeze(s.data), s.length)
	}
	return s.shared, s.checkOpen()
}

func (s *StringIO) isASCII() bool { return s.length == len(s.data) }

// measure returns the size and the length of the next characters, up to the limit.
func (s *StringIO) measure(most limit) (size, length int) {
	rest := s.data[s.offset:]
	if length = max(s.length-s.position, 0); most.cut(length) == length {
		return len(rest), length
	} else if s.isASCII() {
		return int(most), int(most)
	}
	return prefix(text.View(rest), most)
}

func (s *StringIO) take(t *object.Thread, size, length int) (*object.Str, error) {
	taken := s.data[s.offset:][:size]
	if s.offset, s.position = s.offset+size, s.position+length; size == len(s.data) { // as it always is once closed
		return s.getValue(t)
	}
	return t.CopyText(text.View(taken), length), nil
}

// read returns at most size characters, or all that remain if size is negative or None.
//
//py:method StringIO.read(size=-1, /)
func (s *StringIO) read(t *object.Thread, most limit) (*object.Str, error) {
	size, length := s.measure(most)
	return s.take(t, size, length)
}

// readLine returns the next line, or its first size characters.
//
//py:method StringIO.readline(size=-1, /)
func (s *StringIO) readLine(t *object.Thread, most limit) (*object.Str, error) {
	size, length := s.measure(most)
	rest := text.View(s.data[s.offset:][:size])
	if end := s.newline.LineLength(rest); end >= 0 {
		if size, length = end, end; !s.isASCII() {
			length = text.RuneCount(rest[:end])
		}
	}
	return s.take(t, size, length)
}

//py:slot StringIO.__next__
func (s *StringIO) next(t *object.Thread) (object.Value, error) {
	var line *object.Str
	var err error
	if s.Type() == StringIOType {
		line, err = s.readLine(t, -1)
	} else if err = s.checkOpen(); err == nil {
		line, err = overriddenLine(t, s.Value())
	}
	if err != nil || line.Text() == "" {
		return object.Null, err
	}
	return line.Value(), nil
}

// write writes a string and returns its length. A gap before it is filled with zeros.
//
//py:method StringIO.write(s, /)
func (s *StringIO) write(t *object.Thread, v object.Value) (int, error) {
	given, ok := v.AsStr()
	if !ok && s.ready {
		return 0, object.TypeError.Errorf("string argument expected, got '%s'", v.TypeName())
	} else if !ok {
		return 0, errUninitialized()
	}
	return given.Len(), s.store(t, given.Text(), given.Len())
}

// WriteString makes a StringIO a Writer.
func (s *StringIO) WriteString(t *object.Thread, piece string) error {
	t.Lock(&s.Lock)
	err := s.store(t, piece, text.RuneCount(piece))
	t.Unlock()
	return err
}

func (s *StringIO) store(t *object.Thread, piece string, length int) error {
	if s.newline != newline.LF && s.checkOpen() == nil {
		piece, length = s.translate(piece, length)
	}
	// Most writes add to the end, and find room there. A closed stream has none.
	if end := len(s.data); s.position == s.length && len(piece) < cap(s.data)-end && s.shared == nil {
		s.data = s.data[:end+len(piece)]
		text.Put(s.data[end:], piece)
		s.offset, s.position, s.length = len(s.data), s.length+length, s.length+length
		return nil
	}
	if err := s.checkOpen(); err != nil || piece == "" {
		return err
	} else if s.position > math.MaxInt-len(piece) {
		return object.OverflowError.Errorf("new buffer size too large")
	}
	gap := max(s.position-s.length, 0)
	growth := gap + len(piece)
	if growth > cap(s.data)-len(s.data) || s.shared != nil {
		growth += len(s.data) // all of it moves to a new block
	}
	if err := t.Reserve(growth); err != nil {
		return err
	}
	if s.shared != nil {
		s.data, s.shared = append(make([]byte, 0, max(len(s.data)+len(piece), leastRoom)), s.data...), nil
	}
	replaced, _ := s.measure(limit(length))
	s.data = overwrite(s.data, s.offset+gap, replaced, text.BytesOf(piece))
	s.offset, s.position = s.offset+gap+len(piece), s.position+length
	s.length = max(s.length, s.position)
	return nil
}

func (s *StringIO) moveTo(position int) {
	if position < s.position {
		s.position, s.offset = 0, 0
	}
	size, _ := s.measure(limit(position - s.position))
	s.position, s.offset = position, s.offset+size
}

// tell returns the current position.
//
//py:method StringIO.tell()
func (s *StringIO) tell() (int, error) { return s.position, s.checkOpen() }

// seek goes to a position, or with seek(0, 2) to the end. It returns the new position.
//
//py:method StringIO.seek(pos, whence=0, /)
func (s *StringIO) seek(position int, whence int32) (int, error) {
	switch err := s.checkOpen(); {
	case err != nil:
		return 0, err
	case whence < fromStart || whence > fromEnd:
		return 0, object.ValueError.Errorf("Invalid whence (%d, should be 0, 1 or 2)", whence)
	case whence == fromStart && position < 0:
		return 0, object.ValueError.Errorf("Negative seek position %d", position)
	case whence != fromStart && position != 0:
		return 0, object.OSError.Errorf("Can't do nonzero cur-relative seeks")
	}
	s.moveTo([...]int{position, s.position, s.length}[whence])
	return s.position, nil
}

// truncate cuts the contents to a length, by default the current position, and returns it.
//
//py:method StringIO.truncate(pos=None, /)
func (s *StringIO) truncate(t *object.Thread, given object.Value) (int, error) {
	length, err := truncationSize(t, given, s.position, "Negative size value %d")
	if err = cmp.Or(s.checkOpen(), err); err == nil && length < s.length {
		position := s.position
		s.moveTo(length)
		s.data, s.length = s.data[:s.offset], length
		s.moveTo(position)
	}
	return length, err
}

//py:method StringIO.__getstate__()
func (s *StringIO) getState(t *object.Thread) (*object.Tuple, error) {
	value, err := s.getValue(t)
	argument := object.None
	if s.newline != newline.Translated {
		argument = object.StrValue(s.newline.Argument())
	}
	return object.NewTuple(value.Value(), argument, object.Int(s.position), savedAttributes(s.Value())), err
}

//py:method StringIO.__setstate__(state, /)
func (s *StringIO) setState(t *object.Thread, saved object.Value) error {
	if s.closed {
		return s.checkOpen()
	}
	state, ok := saved.AsTuple()
	if !ok || state.Len() < 4 {
		return object.TypeError.Errorf("%s.__setstate__ argument should be 4-tuple, got %s", s.Value().TypeName(), saved.TypeName())
	}
	if err := s.init(t, state.At(0), state.At(1)); err != nil {
		return err
	}
	if value, ok := state.At(0).AsStr(); ok {
		s.reset(value.Exact()) // it was translated before it was saved
	}
	position, err := savedPosition(t, state.At(2), "third")
	if err != nil {
		return err
	}
	s.moveTo(position)
	return restoreAttributes(t, s.Value(), state.At(3), "fourth")
}
