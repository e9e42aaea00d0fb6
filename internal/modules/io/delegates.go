package io

import "github.com/krait/krait/internal/object"

// This file holds what a buffered or text stream only passes to the stream below it.

func (b *Buffered) rawAttribute(t *object.Thread, name *object.Str) (object.Value, error) {
	if err := b.checkReady(); err != nil {
		return object.Null, err
	}
	return t.GetAttr(b.raw.stream, name)
}

func (b *Buffered) callRaw(t *object.Thread, method *object.Str) (object.Value, error) {
	if err := b.checkReady(); err != nil {
		return object.Null, err
	}
	return t.CallMethod(b.raw.stream, method)
}

//py:getter BufferedReader.raw member
//py:getter BufferedWriter.raw member
//py:getter BufferedRandom.raw member
func (b *Buffered) rawStream() object.Value { return b.raw.stream.OrNone() }

//py:getter BufferedReader.name
//py:getter BufferedWriter.name
//py:getter BufferedRandom.name
func (b *Buffered) name(t *object.Thread) (object.Value, error) { return b.rawAttribute(t, nameName) }

//py:getter BufferedReader.mode
//py:getter BufferedWriter.mode
//py:getter BufferedRandom.mode
func (b *Buffered) mode(t *object.Thread) (object.Value, error) { return b.rawAttribute(t, nameMode) }

//py:method BufferedReader.flush()
func (b *Buffered) flushRaw(t *object.Thread) (object.Value, error) { return b.callRaw(t, nameFlush) }

//py:method BufferedReader.readable()
//py:method BufferedRandom.readable()
func (b *Buffered) readable(t *object.Thread) (object.Value, error) {
	return b.callRaw(t, nameReadable)
}

//py:method BufferedWriter.writable()
//py:method BufferedRandom.writable()
func (b *Buffered) writable(t *object.Thread) (object.Value, error) {
	return b.callRaw(t, nameWritable)
}

//py:method BufferedReader.seekable()
//py:method BufferedWriter.seekable()
//py:method BufferedRandom.seekable()
func (b *Buffered) seekable(t *object.Thread) (object.Value, error) {
	return b.callRaw(t, nameSeekable)
}

//py:method BufferedReader.fileno()
//py:method BufferedWriter.fileno()
//py:method BufferedRandom.fileno()
func (b *Buffered) fileno(t *object.Thread) (object.Value, error) { return b.callRaw(t, nameFileno) }

//py:method BufferedReader.isatty()
//py:method BufferedWriter.isatty()
//py:method BufferedRandom.isatty()
func (b *Buffered) isatty(t *object.Thread) (object.Value, error) { return b.callRaw(t, nameIsatty) }

//py:method BufferedReader._dealloc_warn(source, /)
//py:method BufferedWriter._dealloc_warn(source, /)
//py:method BufferedRandom._dealloc_warn(source, /)
func (b *Buffered) warnUnclosed(t *object.Thread, source object.Value) {
	if b.ready {
		_ = call(t, b.raw.stream, nameDeallocWarn, source) // only files have the method
	}
}

//py:slot BufferedReader.__repr__
//py:slot BufferedWriter.__repr__
//py:slot BufferedRandom.__repr__
func (b *Buffered) repr(t *object.Thread) (string, error) { return describe(t, b.Value(), nameName) }

func (w *TextIOWrapper) bufferAttribute(t *object.Thread, name *object.Str) (object.Value, error) {
	if err := w.checkAttached(); err != nil {
		return object.Null, err
	}
	return t.GetAttr(w.buffer, name)
}

func (w *TextIOWrapper) callBuffer(t *object.Thread, method *object.Str, args ...object.Value) (object.Value, error) {
	if err := w.checkAttached(); err != nil {
		return object.Null, err
	}
	return t.CallMethod(w.buffer, method, args...)
}

//py:getter TextIOWrapper.name
func (w *TextIOWrapper) name(t *object.Thread) (object.Value, error) {
	return w.bufferAttribute(t, nameName)
}

//py:getter TextIOWrapper.closed
func (w *TextIOWrapper) bufferClosed(t *object.Thread) (object.Value, error) {
	return w.bufferAttribute(t, nameClosed)
}

//py:method TextIOWrapper.readable()
func (w *TextIOWrapper) readable(t *object.Thread) (object.Value, error) {
	return w.callBuffer(t, nameReadable)
}

//py:method TextIOWrapper.writable()
func (w *TextIOWrapper) writable(t *object.Thread) (object.Value, error) {
	return w.callBuffer(t, nameWritable)
}

//py:method TextIOWrapper.seekable()
func (w *TextIOWrapper) seekable(t *object.Thread) (object.Value, error) {
	return w.callBuffer(t, nameSeekable)
}

//py:method TextIOWrapper.fileno()
func (w *TextIOWrapper) fileno(t *object.Thread) (object.Value, error) {
	return w.callBuffer(t, nameFileno)
}

//py:method TextIOWrapper.isatty()
func (w *TextIOWrapper) isatty(t *object.Thread) (object.Value, error) {
	return w.callBuffer(t, nameIsatty)
}
