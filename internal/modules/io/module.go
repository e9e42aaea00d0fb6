// Package io is the _io module: raw, buffered and text streams.
//
// The layers call each other through Python methods, so that any of them can be
// replaced, but skip that when the layer below is the plain built-in one. Text
// written to a plain file goes straight into the buffered layer's bytes.
//
// A buffered stream has a real lock, which it holds while it calls its raw stream.
// The other streams use object.Lock, and keep their fields valid across every call.
package io

import (
	"cmp"

	"github.com/krait/krait/internal/object"
)

const defaultBufferSize = 128 << 10

// The values of whence.
const (
	fromStart = iota
	fromHere
	fromEnd
)

// The stream does not support the operation.
var UnsupportedOperation = object.DefineException("io.UnsupportedOperation", object.OSError).AddBase(object.ValueError)

var (
	nameClose       = object.Intern("close")
	nameClosed      = object.Intern("closed")
	nameDeallocWarn = object.Intern("_dealloc_warn")
	nameDecode      = object.Intern("decode")
	nameEncode      = object.Intern("encode")
	nameFileno      = object.Intern("fileno")
	nameFinalizing  = object.Intern("_finalizing")
	nameFlush       = object.Intern("flush")
	nameGetState    = object.Intern("getstate")
	nameIsatty      = object.Intern("isatty")
	nameMode        = object.Intern("mode")
	nameName        = object.Intern("name")
	namePeek        = object.Intern("peek")
	nameRead        = object.Intern("read")
	nameRead1       = object.Intern("read1")
	nameReadable    = object.Intern("readable")
	nameReadAll     = object.Intern("readall")
	nameReadInto    = object.Intern("readinto")
	nameReadLine    = object.Intern("readline")
	nameReset       = object.Intern("reset")
	nameSeek        = object.Intern("seek")
	nameSeekable    = object.Intern("seekable")
	nameSetState    = object.Intern("setstate")
	nameTell        = object.Intern("tell")
	nameTruncate    = object.Intern("truncate")
	nameWritable    = object.Intern("writable")
	nameWrite       = object.Intern("write")
)

// Streams of bytes and of text, and the open function that stacks them.
//
//py:module _io
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, IOBaseType, RawIOBaseType, BufferedIOBaseType, TextIOBaseType, FileIOType, BytesIOType, bytesIOBufferType,
		StringIOType, BufferedReaderType, BufferedWriterType, BufferedRandomType, BufferedRWPairType, TextIOWrapperType,
		newlineDecoderType, UnsupportedOperation, object.BlockingIOError)
	m.SetInt(t, "DEFAULT_BUFFER_SIZE", defaultBufferSize)
	return nil
}

// FlushAll writes the output that dropped or forgotten files still hold. It is for the interpreter's exit.
func FlushAll(t *object.Thread) { t.Interp.Host.FlushDirty() }

// A limit is a parameter for which None, like a negative number, means no limit.
type limit int

// FromPython converts an argument.
func (l *limit) FromPython(t *object.Thread, v object.Value) error {
	if v.IsSmallInt() {
		*l = limit(v.SmallInt())
		return nil
	} else if v.IsNone() {
		*l = -1
		return nil
	} else if !v.HasIndex() {
		return object.TypeError.Errorf("argument should be integer or None, not '%s'", v.TypeName())
	}
	n, err := t.IndexOr(v, object.OverflowError)
	*l = limit(n)
	return err
}

// cut returns n, or the limit if that is lower.
func (l limit) cut(n int) int {
	if l < 0 {
		return n
	}
	return min(n, int(l))
}

// call calls a method for its effect.
func call(t *object.Thread, v object.Value, method *object.Str, args ...object.Value) error {
	_, err := t.CallMethod(v, method, args...)
	return err
}

// ask calls a method for the truth of its result.
func ask(t *object.Thread, v object.Value, method *object.Str) (bool, error) {
	answer, err := t.CallMethod(v, method)
	if err != nil {
		return false, err
	}
	return t.Truth(answer)
}

// both returns the error of two steps that both ran: the later one, with the earlier as its context.
func both(t *object.Thread, earlier, later error) error {
	if earlier == nil || later == nil {
		return cmp.Or(later, earlier)
	}
	exception := t.ToException(later)
	exception.SetContext(t.ToException(earlier))
	return exception
}

func errClosed() error { return object.ValueError.Errorf("I/O operation on closed file.") }

func errUninitialized() error {
	return object.ValueError.Errorf("I/O operation on uninitialized object")
}

// refusePickling raises TypeError, since an open file cannot be pickled.
//
//py:method FileIO.__getstate__()
//py:method BufferedReader.__getstate__()
//py:method BufferedWriter.__getstate__()
//py:method BufferedRandom.__getstate__()
//py:method TextIOWrapper.__getstate__()
func refusePickling(self object.Value) error {
	return object.TypeError.Errorf("cannot pickle '%s' instances", self.Type().ShortName())
}

// describe returns the repr of a stream, with those of the attributes that it can tell.
func describe(t *object.Thread, self object.Value, attributes ...*object.Str) (string, error) {
	if !t.EnterRepr(self) {
		return "", object.RuntimeError.Errorf("reentrant call inside %s.__repr__", self.TypeName())
	}
	defer t.LeaveRepr(self)
	text := "<" + self.TypeName()
	for _, name := range attributes {
		value, err := t.LookupAttr(self, name)
		if err = object.Suppress(err, object.ValueError); err != nil {
			return "", err
		} else if value.IsNull() {
			continue
		}
		repr, err := t.Repr(value)
		if err != nil {
			return "", err
		}
		text += " " + name.Text() + "=" + repr.Text()
	}
	return text + ">", nil
}

// savedAttributes returns a copy of an object's __dict__ for pickling, or None if it has nothing.
func savedAttributes(self object.Value) object.Value {
	if attributes := self.CopyAttributes(); attributes != nil && attributes.Len() > 0 {
		return attributes.Value()
	}
	return object.None
}

func restoreAttributes(t *object.Thread, self, saved object.Value, position string) error {
	if saved.IsNone() {
		return nil
	} else if saved.Kind() != object.KindDict {
		return object.TypeError.Errorf("%s item of state should be a dict, got a %s", position, saved.TypeName())
	}
	_, err := t.InstanceDict(self).Update(t, saved, nil)
	return err
}
