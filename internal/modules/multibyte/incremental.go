package multibyte

import (
	"bytes"
	"cmp"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text/cjk"
	"github.com/krait/krait/internal/types/transcode"
)

var (
	// The base of an encoder that takes its text in pieces.
	encoderType = object.Define[conversion]("_multibytecodec.MultibyteIncrementalEncoder", nil, object.Subclassable)
	// The base of a decoder that takes its bytes in pieces.
	decoderType = object.Define[conversion]("_multibytecodec.MultibyteIncrementalDecoder", nil, object.Subclassable)

	nameCodec = object.Intern("codec")
)

// maxPending is the most pending bytes that a saved state can hold.
const maxPending = 8

//py:slot MultibyteIncrementalEncoder.__new__(errors=None)
//py:slot MultibyteIncrementalDecoder.__new__(errors=None)
func newConversion(t *object.Thread, cls *object.Type, errors string) (*conversion, error) {
	attribute, err := t.GetAttr(cls.Value(), nameCodec)
	if err != nil {
		return nil, err
	}
	holder, ok := object.As[multibyteCodec](attribute, codecType)
	if !ok {
		return nil, object.TypeError.Errorf("codec is unexpected type")
	}
	c := object.New[conversion](cls)
	c.codec, c.errors, c.state = holder.codec, cmp.Or(errors, "strict"), holder.codec.EncoderStart
	if cls.IsSubtype(decoderType) || cls.IsSubtype(readerType) {
		c.state = c.codec.DecoderStart
	}
	return c, nil
}

// The library's classes also inherit from those of the codecs module, whose __init__ must not run.
//
//py:slot MultibyteIncrementalEncoder.__init__(*args, **kwargs)
//py:slot MultibyteIncrementalDecoder.__init__(*args, **kwargs)
//py:slot MultibyteStreamReader.__init__(*args, **kwargs)
//py:slot MultibyteStreamWriter.__init__(*args, **kwargs)
func skipInit(object.Value, []object.Value, *object.Tuple) {}

//py:getter MultibyteIncrementalEncoder.errors
//py:getter MultibyteIncrementalDecoder.errors
//py:getter MultibyteStreamReader.errors
//py:getter MultibyteStreamWriter.errors
func (c *conversion) errorHandler() string { return c.errors }

//py:setter MultibyteIncrementalEncoder.errors deletable
//py:setter MultibyteIncrementalDecoder.errors deletable
//py:setter MultibyteStreamReader.errors deletable
//py:setter MultibyteStreamWriter.errors deletable
func (c *conversion) setErrorHandler(value object.Value) error {
	if value.IsNull() {
		return object.AttributeError.Errorf("cannot delete attribute")
	}
	name, ok := value.AsStr()
	if !ok {
		return object.TypeError.Errorf("errors must be a string")
	}
	c.errors = name.Text()
	return nil
}

// encodePiece returns as much of the encoding as is certain, or all of it if final is true.
//
//py:method MultibyteIncrementalEncoder.encode(input, final=False)
func (c *conversion) encodePiece(t *object.Thread, input object.Value, final bool) (*object.Bytes, error) {
	s, err := textOf(t, input)
	if err != nil {
		return nil, err
	}
	return c.encode(t, s, final)
}

// decodePiece returns the text of the complete sequences. If final is true, all must be complete.
//
//py:method MultibyteIncrementalDecoder.decode(input, final=False)
func (c *conversion) decodePiece(t *object.Thread, input []byte, final bool) (*object.Str, error) {
	return c.decode(t, input, final)
}

// reset drops pending input and returns to ASCII.
//
//py:method MultibyteIncrementalEncoder.reset()
//py:method MultibyteIncrementalDecoder.reset()
//py:method MultibyteStreamReader.reset()
func (c *conversion) reset() {
	c.codec.Finish(&c.state, nil)
	c.pending = ""
}

func numberOf(littleEndian []byte) object.Value {
	return object.IntFromBig(bigint.FromBytes(littleEndian, true, false))
}

func fillFromNumber(littleEndian []byte, number object.Value) error {
	if !number.IsInt() {
		return object.TypeError.Errorf("setstate(): illegal state argument")
	}
	if !bigint.FillBytes(littleEndian, number.Big(), true, false) {
		return object.OverflowError.Errorf("int too big to convert")
	}
	return nil
}

// encoderState returns an int whose bytes are the size of the pending text, that text, and the codec's state.
//
//py:method MultibyteIncrementalEncoder.getstate()
func (c *conversion) encoderState() object.Value {
	return numberOf(bytes.Join([][]byte{{byte(len(c.pending))}, []byte(c.pending), c.state[:]}, nil))
}

// setEncoderState restores what getstate returned.
//
//py:method MultibyteIncrementalEncoder.setstate(state, /)
func (c *conversion) setEncoderState(t *object.Thread, state object.Value) error {
	var saved [1 + maxPending + len(cjk.State{})]byte
	if err := fillFromNumber(saved[:], state); err != nil {
		return err
	}
	size := int(saved[0])
	if size > maxPending {
		return c.tooMuchPending(t, object.UnicodeEncodeError, object.EmptyStr.Value())
	}
	pending, err := transcode.Decode(t, saved[1:1+size], "", "")
	if err == nil {
		c.pending = pending.Text()
		copy(c.state[:], saved[1+size:])
	}
	return err
}

func (c *conversion) tooMuchPending(t *object.Thread, cls *object.Type, subject object.Value) error {
	return t.Raise(cls.Value(), object.StrValue(c.codec.Name), subject, object.Int(0), object.Int(0), object.StrValue("pending buffer too large"))
}

// decoderState returns the pending bytes, and the codec's state as an int.
//
//py:method MultibyteIncrementalDecoder.getstate()
func (c *conversion) decoderState() *object.Tuple {
	return object.NewPair(object.BytesFromString(c.pending).Value(), numberOf(c.state[:]))
}

// setDecoderState restores what getstate returned.
//
//py:method MultibyteIncrementalDecoder.setstate(state, /)
func (c *conversion) setDecoderState(t *object.Thread, state *object.Tuple) error {
	if state.Len() != 2 || state.At(0).Kind() != object.KindBytes {
		return object.TypeError.Errorf("setstate(): illegal state argument")
	}
	var saved cjk.State
	if err := fillFromNumber(saved[:], state.At(1)); err != nil {
		return err
	}
	pending := object.Cast[object.Bytes](state.At(0))
	if pending.Len() > maxPending {
		return c.tooMuchPending(t, object.UnicodeDecodeError, pending.Value())
	}
	c.pending, c.state = pending.Text(), saved
	return nil
}
