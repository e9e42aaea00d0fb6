package transcode

import (
	"cmp"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/codec"
)

// A Coder is one direction of one encoding.
type Coder struct {
	Name string // as exceptions report it
	Step codec.Step
	// Failure, if set, is where a Step that runs Python code leaves its error before it stops.
	Failure *error
	// unitSize is nonzero for the UTF encoders, which take from an error handler
	// only ASCII text or whole code units.
	unitSize int
}

// UTF8Encoder returns the Coder that encodes to UTF-8.
func UTF8Encoder() Coder { return Coder{Name: "utf-8", Step: codec.EncodeUTF8, unitSize: 1} }

// UTF8Decoder returns the Coder that decodes UTF-8.
func UTF8Decoder() Coder { return Coder{Name: "utf-8", Step: codec.DecodeUTF8} }

// ASCIIEncoder returns the Coder that encodes to ASCII.
func ASCIIEncoder() Coder { return Coder{Name: "ascii", Step: codec.EncodeASCII} }

// ASCIIDecoder returns the Coder that decodes ASCII.
func ASCIIDecoder() Coder { return Coder{Name: "ascii", Step: codec.DecodeASCII} }

// Latin1Encoder returns the Coder that encodes to Latin-1.
func Latin1Encoder() Coder { return Coder{Name: "latin-1", Step: codec.EncodeLatin1} }

// Latin1Decoder returns the Coder that decodes Latin-1.
func Latin1Decoder() Coder { return Coder{Name: "latin-1", Step: codec.DecodeLatin1} }

func (c Coder) failure() error {
	if c.Failure == nil {
		return nil
	}
	return *c.Failure
}

// Decode decodes data from the offset start on, and returns the offset at which it stopped.
func (c Coder) Decode(t *object.Thread, data string, start int, errors string, final bool) (*object.Str, int, error) {
	if err := t.Reserve(len(data)); err != nil {
		return nil, 0, err
	}
	out := slices.Grow(object.ScratchBytes.Take(t), len(data))
	var subject *object.Bytes
	handling := handling{name: errors}
	for at, size := start, len(data); ; {
		var stop int
		var fault codec.Fault
		out, stop, fault = c.Step(out, data[at:], final)
		if err := c.failure(); err != nil {
			return nil, 0, err
		}
		if at += stop; fault.Size == 0 {
			if final {
				at = size // a handler may have swapped the input for another
			}
			return t.FinishStr(out), at, nil
		}
		if subject == nil {
			subject = object.CopyBytes(text.BytesOf(data))
		}
		replacement, err := c.repairDecoding(t, &subject, &at, fault, &handling)
		if err == nil {
			err = pace(t, replacement)
		}
		if err != nil {
			return nil, 0, err
		}
		out, data = append(out, replacement...), subject.Text()
	}
}

// A handling is the error handler of one call, which is looked up at the first fault.
type handling struct {
	name    string
	builtin *builtinHandler
	handler object.Value
}

func (h *handling) find(t *object.Thread) (_ *builtinHandler, _ object.Value, err error) {
	if h.handler.IsNull() {
		h.builtin, h.handler, err = findHandler(t, h.name)
	}
	return h.builtin, h.handler, err
}

// pace keeps a handler that never advances interruptible and within memory.
func pace(t *object.Thread, replacement string) error {
	if err := t.Reserve(len(replacement)); err != nil {
		return err
	}
	return t.Poll()
}

// repairDecoding applies the error handler, which moves the position and may replace the subject.
func (c Coder) repairDecoding(t *object.Thread, subject **object.Bytes, at *int, fault codec.Fault, h *handling) (string, error) {
	builtin, handler, err := h.find(t)
	if err != nil {
		return "", err
	}
	if builtin != nil && builtin.decode != nil {
		if replacement, size, ok := builtin.decode(c.Name, (*subject).Text()[*at:], fault.Size); ok {
			*at += size
			return replacement, nil
		}
	}
	exc, err := c.newError(t, object.UnicodeDecodeError, (*subject).Value(), *at, *at+fault.Size, fault.Reason)
	if err != nil {
		return "", err
	}
	replacement, position, err := callHandler(t, handler, exc, false)
	if err != nil {
		return "", err
	}
	if *subject, err = bytesSubject(exc); err != nil {
		return "", err
	}
	*at, err = resumePosition(position, (*subject).Len())
	return object.Cast[object.Str](replacement).Text(), err
}

// Encode returns prefix followed by the encoding of s.
func (c Coder) Encode(t *object.Thread, prefix string, s *object.Str, errors string) (*object.Bytes, error) {
	src := s.Text()
	size := len(prefix) + max(len(src), s.Len()*c.unitSize)
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	out := append(slices.Grow(object.ScratchBytes.Take(t), size), prefix...)
	handling := handling{name: errors}
	for at := 0; ; {
		var stop int
		var fault codec.Fault
		out, stop, fault = c.Step(out, src[at:], true)
		err := c.failure()
		if err == nil && fault.Size == 0 {
			return t.FinishBytes(out), nil
		}
		if err == nil {
			out, at, err = c.repairEncoding(t, out, s, at+stop, fault, &handling)
		}
		if err != nil {
			return nil, err
		}
	}
}

// repairEncoding appends what the error handler gives for the fault at a byte offset, and returns where to go on.
func (c Coder) repairEncoding(t *object.Thread, out []byte, s *object.Str, at int, fault codec.Fault, h *handling) ([]byte, int, error) {
	builtin, handler, err := h.find(t)
	if err != nil {
		return nil, 0, err
	}
	bad := s.Text()[at : at+fault.Size]
	if builtin != nil && builtin.encode != nil {
		// Escaped bytes are restored up to the first character that is not one.
		if h.name == "surrogateescape" {
			bad = bad[:cmp.Or(codec.RunSize(bad, isEscapedByte), len(bad))]
		}
		if replacement, ok := builtin.encode(c.Name, bad); ok {
			if out, ok = c.appendReplacement(out, replacement, builtin.givesBytes); ok {
				return out, at + len(bad), pace(t, replacement)
			}
		}
	}
	start := s.IndexAt(at)
	exc, err := c.newError(t, object.UnicodeEncodeError, s.Value(), start, start+text.RuneCount(bad), fault.Reason)
	if err != nil {
		return nil, 0, err
	}
	result, position, err := callHandler(t, handler, exc, true)
	if err == nil {
		position, err = resumePosition(position, s.Len())
	}
	if err != nil {
		return nil, 0, err
	}
	var replacement string
	data, isBytes := result.AsBytes()
	if isBytes {
		replacement = data.Text()
	} else {
		replacement = object.Cast[object.Str](result).Text()
	}
	out, ok := c.appendReplacement(out, replacement, isBytes)
	if err := c.failure(); err != nil {
		return nil, 0, err
	} else if !ok {
		return nil, 0, &exc.Exception
	}
	return out, s.Offset(position), pace(t, replacement)
}

func (c Coder) appendReplacement(out []byte, replacement string, isBytes bool) ([]byte, bool) {
	switch {
	case isBytes && c.unitSize > 1 && len(replacement)%c.unitSize != 0:
		return out, false
	case isBytes || replacement == "":
		return append(out, replacement...), true
	case c.unitSize > 0 && !text.IsASCII(replacement):
		return out, false
	}
	if longer, stop, _ := c.Step(out, replacement, true); stop == len(replacement) {
		return longer, true
	}
	return out, false
}

func (c Coder) newError(t *object.Thread, cls *object.Type, subject object.Value, start, end int, reason string) (*object.UnicodeException, error) {
	exc, err := t.Call(cls.Value(), object.StrValue(c.Name), subject, object.Int(start), object.Int(end), object.StrValue(reason))
	return object.Cast[object.UnicodeException](exc), err
}

func callHandler(t *object.Thread, handler object.Value, exc *object.UnicodeException, encoding bool) (replacement object.Value, position int, err error) {
	result, err := t.Call(handler, exc.Value())
	if err != nil {
		return object.Null, 0, err
	}
	if pair, ok := result.AsTuple(); ok && pair.Len() == 2 {
		if kind := pair.At(0).Kind(); kind == object.KindStr || encoding && kind == object.KindBytes {
			position, err = t.ClampedInt(pair.At(1))
			return pair.At(0), position, err
		}
	}
	if encoding {
		return object.Null, 0, object.TypeError.Errorf("encoding error handler must return (str/bytes, int) tuple")
	}
	return object.Null, 0, object.TypeError.Errorf("decoding error handler must return (str, int) tuple")
}

func resumePosition(position, length int) (int, error) {
	if position < 0 {
		position += length
	}
	if position < 0 || position > length {
		return 0, object.IndexError.Errorf("position %d from error handler out of bounds", position)
	}
	return position, nil
}
