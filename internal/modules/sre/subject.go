package sre

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regex"
	"github.com/krait/krait/internal/text"
)

// A subject is a str or a bytes-like object, seen as bytes.
type subject struct {
	t      *object.Thread
	value  object.Value
	str    *object.Str // nil for bytes
	text   string
	buffer *object.Buffer // nil unless the bytes are borrowed
}

func notASubject(v object.Value) error {
	return object.TypeError.Errorf("expected string or bytes-like object, got '%s'", v.TypeName())
}

// open makes s show v, until close.
func (s *subject) open(t *object.Thread, v object.Value) error {
	s.t, s.value = t, v
	if str, ok := v.AsStr(); ok {
		s.str, s.text = str, str.Text()
	} else if bytes, ok := v.AsBytes(); ok {
		s.text = bytes.Text()
	} else if buffer, err := t.GetBuffer(v, object.BufferSimple); err == nil {
		s.buffer, s.text = new(buffer), text.View(buffer.Data)
	} else {
		return notASubject(v)
	}
	return nil
}

func (s *subject) close(t *object.Thread) {
	if s.buffer != nil {
		s.buffer.Release(t)
	}
}

// encodingOf returns the encoding of a subject that is s, or for nil is bytes.
func encodingOf(s *object.Str) regex.Encoding {
	if s != nil && !s.IsASCII() {
		return regex.UTF8
	}
	return regex.Bytes
}

// locate clips an index to the subject, and returns it with its byte offset.
func (s *subject) locate(index int) (clipped, offset int) {
	if encodingOf(s.str) == regex.Bytes {
		index = max(0, min(index, len(s.text)))
		return index, index
	}
	index = max(0, min(index, s.str.Len()))
	return index, s.str.Offset(index)
}

// slice returns part of the subject as a str or as bytes.
func (s *subject) slice(start, end int) object.Value {
	if s.str != nil {
		return s.t.Substring(s.str, s.text[start:end]).Value()
	}
	// A borrowed buffer may have shrunk since it was matched.
	part := s.text[min(start, len(s.text)):min(end, len(s.text))]
	if whole, ok := s.value.AsBytes(); ok {
		return s.t.Subbytes(whole, part).Value()
	}
	return s.t.CopyData(part).Value()
}

// group is slice for the bounds of a group, which are negative if it took no part in the match.
func (s *subject) group(start, end int, absent object.Value) object.Value {
	if start < 0 {
		return absent
	}
	return s.slice(start, end)
}

// result returns a copy of built, as the same kind of string as the subject.
func (s *subject) result(built []byte) object.Value {
	if s.str != nil {
		return s.t.CopyStr(built).Value()
	}
	return s.t.CopyData(text.View(built)).Value()
}
