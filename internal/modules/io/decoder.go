package io

import (
	"math/bits"
	"unicode/utf8"

	"github.com/krait/krait/internal/newline"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/transcode"
)

// A decoder turns pieces of bytes into text, and then reads universal newlines if it is asked to.
// It decodes the commonest encodings itself, so that they need no import.
type decoder struct {
	codec            object.Value // an incremental decoder; or Null, for one of the encodings below
	encoding, errors string       // "utf-8", "ascii" or "latin-1"
	partial          [utf8.UTFMax]byte
	partialSize      int

	universal bool
	newlines  newline.Decoder
}

// A decoderState is what getstate returns: input that is not decoded yet, and the rest as a number.
type decoderState struct {
	input string
	flags int
}

func (d *decoder) decode(t *object.Thread, input *object.Bytes, final bool) (*object.Str, error) {
	decoded, err := d.decodeBytes(t, input, final)
	if err != nil {
		return nil, err
	}
	return d.readNewlines(decoded, final), nil
}

func (d *decoder) readNewlines(s *object.Str, final bool) *object.Str {
	if d.universal {
		if result := d.newlines.Decode(s.Text(), final); result != s.Text() {
			return object.NewStr(result)
		}
	}
	return s
}

func (d *decoder) decodeBytes(t *object.Thread, input *object.Bytes, final bool) (*object.Str, error) {
	if !d.codec.IsNull() {
		return decoderResult(t.CallMethod(d.codec, nameDecode, input.Value(), object.Bool(final)))
	}
	data := input.Text()
	if d.partialSize > 0 {
		data = string(d.partial[:d.partialSize]) + data
	} else if text.IsASCII(data) {
		return object.NewASCII(data), nil
	}
	whole := len(data)
	if d.encoding == "utf-8" && !final {
		whole -= partialSuffix(data)
	}
	decoded, err := transcode.DecodeString(t, data[:whole], d.encoding, d.errors)
	if err == nil {
		d.partialSize = copy(d.partial[:], data[whole:])
	}
	return decoded, err
}

// partialSuffix returns how many bytes at the end of data begin a UTF-8 sequence without finishing it.
func partialSuffix(data string) int {
	for size := 1; size < utf8.UTFMax && size <= len(data); size++ {
		if lead := data[len(data)-size]; utf8.RuneStart(lead) {
			if 0xC2 <= lead && lead <= 0xF4 && bits.LeadingZeros8(^lead) > size {
				return size
			}
			break
		}
	}
	return 0
}

func decoderResult(result object.Value, err error) (*object.Str, error) {
	if err != nil {
		return nil, err
	}
	if s, ok := result.AsStr(); ok {
		return s, nil
	}
	return nil, object.TypeError.Errorf("decoder should return a string result, not '%s'", result.TypeName())
}

func (d *decoder) state(t *object.Thread) (state decoderState, err error) {
	if d.codec.IsNull() {
		state.input = string(d.partial[:d.partialSize])
	} else {
		result, err := t.CallMethod(d.codec, nameGetState)
		if err != nil {
			return state, err
		}
		if state, err = parseDecoderState(t, result); err != nil {
			return state, err
		}
	}
	if d.universal {
		if state.flags <<= 1; d.newlines.PendingCR {
			state.flags |= 1
		}
	}
	return state, nil
}

func parseDecoderState(t *object.Thread, v object.Value) (decoderState, error) {
	pair, ok := v.AsTuple()
	if !ok || pair.Len() != 2 {
		return decoderState{}, object.TypeError.Errorf("illegal decoder state")
	}
	input, ok := pair.At(0).AsBytes()
	if !ok {
		return decoderState{}, object.TypeError.Errorf(
			"illegal decoder state: the first item should be a bytes object, not '%s'", pair.At(0).TypeName())
	}
	flags, err := t.ToInt(pair.At(1))
	return decoderState{input.Text(), flags}, err
}

func (s decoderState) tuple() *object.Tuple {
	return object.NewPair(object.BytesFromString(s.input).Value(), object.Int(s.flags))
}

func (d *decoder) setState(t *object.Thread, state decoderState) error {
	if d.universal {
		d.newlines.PendingCR, state.flags = state.flags&1 != 0, state.flags>>1
	}
	if d.codec.IsNull() {
		d.partialSize = copy(d.partial[:], state.input)
		return nil
	}
	return call(t, d.codec, nameSetState, state.tuple().Value())
}

func (d *decoder) reset(t *object.Thread) error {
	d.newlines.Reset()
	if d.partialSize = 0; d.codec.IsNull() {
		return nil
	}
	return call(t, d.codec, nameReset)
}

// seenNewlines gives the value of a newlines attribute.
func seenNewlines(seen newline.Seen) object.Value {
	var endings []object.Value
	for _, ending := range seen.Endings() {
		endings = append(endings, object.StrValue(ending))
	}
	switch len(endings) {
	case 0:
		return object.None
	case 1:
		return endings[0]
	}
	return object.NewTuple(endings...).Value()
}

// Reads universal newlines from the output of an incremental decoder, or from text if
// the decoder is None. It never splits '\r\n', and translates each ending to '\n' if asked.
var newlineDecoderType = object.Define[newlineDecoder]("_io.IncrementalNewlineDecoder", nil, object.Subclassable)

type newlineDecoder struct {
	object.Object
	object.Lock
	decoder decoder
}

//py:slot IncrementalNewlineDecoder.__init__(decoder, translate, errors='strict')
func (n *newlineDecoder) init(codec object.Value, translate bool, _ object.Value) {
	if codec.IsNone() {
		codec = object.Null
	}
	n.decoder = decoder{codec: codec, universal: true, newlines: newline.Decoder{Translate: translate}}
}

func (n *newlineDecoder) checkReady() error {
	if !n.decoder.universal {
		return object.ValueError.Errorf("IncrementalNewlineDecoder.__init__() not called")
	}
	return nil
}

//py:method IncrementalNewlineDecoder.decode(input, final=False)
func (n *newlineDecoder) decode(t *object.Thread, input object.Value, final bool) (*object.Str, error) {
	err := n.checkReady()
	if err == nil && !n.decoder.codec.IsNull() {
		input, err = t.CallMethod(n.decoder.codec, nameDecode, input, object.Bool(final))
	}
	decoded, err := decoderResult(input, err)
	if err != nil {
		return nil, err
	}
	return n.decoder.readNewlines(decoded, final), nil
}

//py:method IncrementalNewlineDecoder.getstate()
func (n *newlineDecoder) getState(t *object.Thread) (*object.Tuple, error) {
	if err := n.checkReady(); err != nil {
		return nil, err
	}
	state, err := n.decoder.state(t)
	return state.tuple(), err
}

//py:method IncrementalNewlineDecoder.setstate(state, /)
func (n *newlineDecoder) setState(t *object.Thread, saved object.Value) error {
	if err := n.checkReady(); err != nil {
		return err
	}
	state, err := parseDecoderState(t, saved)
	if err != nil {
		return err
	}
	return n.decoder.setState(t, state)
}

//py:method IncrementalNewlineDecoder.reset()
func (n *newlineDecoder) reset(t *object.Thread) error {
	if err := n.checkReady(); err != nil {
		return err
	}
	return n.decoder.reset(t)
}

//py:getter IncrementalNewlineDecoder.newlines
func (n *newlineDecoder) newlines() (object.Value, error) {
	return seenNewlines(n.decoder.newlines.Seen), n.checkReady()
}
