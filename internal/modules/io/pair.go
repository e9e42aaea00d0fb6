package io

import "github.com/krait/krait/internal/object"

// Buffers for a raw stream that is read and another that is written, as one stream.
var BufferedRWPairType = object.Define[BufferedPair]("_io.BufferedRWPair", BufferedIOBaseType, object.Subclassable)

// A BufferedPair passes each call to one of its halves, which are Null until __init__ succeeds.
type BufferedPair struct {
	Stream
	reader, writer object.Value
}

//py:slot BufferedRWPair.__init__(reader, writer, buffer_size=131072, /)
func (p *BufferedPair) init(t *object.Thread, rawReader, rawWriter object.Value, size int) error {
	if _, err := checkWritable(t, rawWriter); err != nil {
		return err
	}
	reader, err := t.Call(BufferedReaderType.Value(), rawReader, object.Int(size))
	if err != nil {
		return err
	}
	writer, err := t.Call(BufferedWriterType.Value(), rawWriter, object.Int(size))
	if err == nil {
		p.reader, p.writer = reader, writer
	}
	return err
}

func forward(t *object.Thread, half object.Value, method *object.Str, args ...object.Value) (object.Value, error) {
	if half.IsNull() {
		return object.Null, errUninitialized()
	}
	return t.CallMethod(half, method, args...)
}

//py:method BufferedRWPair.read(*args)
func (p *BufferedPair) read(t *object.Thread, args []object.Value) (object.Value, error) {
	return forward(t, p.reader, nameRead, args...)
}

//py:method BufferedRWPair.read1(*args)
func (p *BufferedPair) read1(t *object.Thread, args []object.Value) (object.Value, error) {
	return forward(t, p.reader, nameRead1, args...)
}

//py:method BufferedRWPair.peek(*args)
func (p *BufferedPair) peek(t *object.Thread, args []object.Value) (object.Value, error) {
	return forward(t, p.reader, namePeek, args...)
}

//py:method BufferedRWPair.readinto(buffer, /)
func (p *BufferedPair) readInto(t *object.Thread, buffer object.Value) (object.Value, error) {
	return forward(t, p.reader, nameReadInto, buffer)
}

//py:method BufferedRWPair.readinto1(buffer, /)
func (p *BufferedPair) readInto1(t *object.Thread, buffer object.Value) (object.Value, error) {
	return forward(t, p.reader, object.Intern("readinto1"), buffer)
}

//py:method BufferedRWPair.readable()
func (p *BufferedPair) readable(t *object.Thread) (object.Value, error) {
	return forward(t, p.reader, nameReadable)
}

//py:method BufferedRWPair.write(buffer, /)
func (p *BufferedPair) write(t *object.Thread, buffer object.Value) (object.Value, error) {
	return forward(t, p.writer, nameWrite, buffer)
}

//py:method BufferedRWPair.flush()
func (p *BufferedPair) flushWriter(t *object.Thread) (object.Value, error) {
	return forward(t, p.writer, nameFlush)
}

//py:method BufferedRWPair.writable()
func (p *BufferedPair) writable(t *object.Thread) (object.Value, error) {
	return forward(t, p.writer, nameWritable)
}

//py:method BufferedRWPair.close()
func (p *BufferedPair) closeBoth(t *object.Thread) error {
	_, writerErr := forward(t, p.writer, nameClose)
	_, readerErr := forward(t, p.reader, nameClose)
	return both(t, writerErr, readerErr)
}

//py:method BufferedRWPair.isatty()
func (p *BufferedPair) isatty(t *object.Thread) (object.Value, error) {
	if answer, err := forward(t, p.writer, nameIsatty); !answer.IsFalse() {
		return answer, err
	}
	return forward(t, p.reader, nameIsatty)
}

//py:getter BufferedRWPair.closed
func (p *BufferedPair) isClosed(t *object.Thread) (object.Value, error) {
	if p.writer.IsNull() {
		return object.Null, object.RuntimeError.Errorf("the BufferedRWPair object is being garbage-collected")
	}
	return t.GetAttr(p.writer, nameClosed)
}
