package multibyte

import "github.com/krait/krait/internal/object"

var (
	// The base of a reader that decodes a binary stream.
	readerType = object.Define[conversion]("_multibytecodec.MultibyteStreamReader", nil, object.Subclassable)
	// The base of a writer that encodes to a binary stream.
	writerType = object.Define[conversion]("_multibytecodec.MultibyteStreamWriter", nil, object.Subclassable)

	nameRead       = object.Intern("read")
	nameReadLine   = object.Intern("readline")
	nameSplitLines = object.Intern("splitlines")
	nameWrite      = object.Intern("write")
)

//py:field MultibyteStreamReader.stream stream
//py:field MultibyteStreamWriter.stream stream

//py:slot MultibyteStreamReader.__new__(stream, errors=None)
//py:slot MultibyteStreamWriter.__new__(stream, errors=None)
func newStream(t *object.Thread, cls *object.Type, stream object.Value, errors string) (*conversion, error) {
	c, err := newConversion(t, cls, errors)
	if err == nil {
		c.stream = stream
	}
	return c, err
}

// A sizeHint is a number of bytes, which is negative for no limit.
type sizeHint int

func (hint *sizeHint) FromPython(t *object.Thread, v object.Value) (err error) {
	size := -1
	if v.IsInt() {
		size, err = t.ToInt(v)
	} else if !v.IsNone() {
		err = object.TypeError.Errorf("arg 1 must be an integer")
	}
	*hint = sizeHint(size)
	return err
}

// readWith decodes what a method of the stream gives, and reads on until that makes a character.
func (c *conversion) readWith(t *object.Thread, method *object.Str, size sizeHint) (*object.Str, error) {
	for ; size != 0; size = 1 {
		var args []object.Value
		if size > 0 {
			args = append(args, object.Int(int(size)))
		}
		result, err := t.CallMethod(c.stream, method, args...)
		if err != nil {
			return nil, err
		}
		data, ok := result.AsBytes()
		if !ok {
			return nil, object.TypeError.Errorf("stream function returned a non-bytes object (%s)", result.TypeName())
		}
		final := size < 0 || data.Len() == 0
		if decoded, err := c.decode(t, data.Data(), final); err != nil || final || decoded.Len() > 0 {
			return decoded, err
		}
	}
	return object.EmptyStr, nil
}

// read decodes about the given number of bytes, or all of them.
//
//py:method MultibyteStreamReader.read(sizeobj=None, /)
func (c *conversion) read(t *object.Thread, size sizeHint) (*object.Str, error) {
	return c.readWith(t, nameRead, size)
}

// readLine decodes one line.
//
//py:method MultibyteStreamReader.readline(sizeobj=None, /)
func (c *conversion) readLine(t *object.Thread, size sizeHint) (*object.Str, error) {
	return c.readWith(t, nameReadLine, size)
}

// readLines returns what read does, as a list of lines.
//
//py:method MultibyteStreamReader.readlines(sizehintobj=None, /)
func (c *conversion) readLines(t *object.Thread, size sizeHint) (object.Value, error) {
	decoded, err := c.readWith(t, nameRead, size)
	if err != nil {
		return object.Null, err
	}
	return t.CallMethod(decoded.Value(), nameSplitLines, object.True)
}

// write encodes text to the stream.
//
//py:method MultibyteStreamWriter.write(strobj, /)
func (c *conversion) write(t *object.Thread, s object.Value) error {
	encoded, err := c.encodePiece(t, s, false)
	if err == nil {
		_, err = t.CallMethod(c.stream, nameWrite, encoded.Value())
	}
	return err
}

// writeLines writes each string of a sequence.
//
//py:method MultibyteStreamWriter.writelines(lines, /)
func (c *conversion) writeLines(t *object.Thread, lines object.Value) error {
	if !lines.IsSequence() {
		return object.TypeError.Errorf("arg must be a sequence object")
	}
	return t.ForEach(lines, func(line object.Value) error { return c.write(t, line) })
}

// flush writes any pending text.
//
//py:method MultibyteStreamWriter.reset()
func (c *conversion) flush(t *object.Thread) error {
	if c.pending == "" {
		return nil
	}
	encoded, err := c.encode(t, object.EmptyStr, true)
	if c.pending = ""; err == nil {
		_, err = t.CallMethod(c.stream, nameWrite, encoded.Value())
	}
	return err
}
