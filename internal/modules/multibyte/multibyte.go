// Package multibyte offers the East Asian codecs to the library's encodings package.
package multibyte

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/cjk"
	"github.com/krait/krait/internal/types/transcode"
)

type multibyteCodec struct {
	object.Object
	codec *cjk.Codec
}

// One East Asian encoding.
var codecType = object.Define[multibyteCodec]("_multibytecodec.MultibyteCodec", nil, 0)

// setup provides the incremental and stream forms of the East Asian codecs.
//
//py:module _multibytecodec
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, encoderType, decoderType, readerType, writerType)
	return nil
}

// East Asian codecs.
//
//py:module _codecs_cn
//py:module _codecs_hk
//py:module _codecs_iso2022
//py:module _codecs_jp
//py:module _codecs_kr
//py:module _codecs_tw

// getCodec returns the codec with the given name.
//
//py:function _codecs_cn.getcodec(encoding, /)
//py:function _codecs_hk.getcodec(encoding, /)
//py:function _codecs_iso2022.getcodec(encoding, /)
//py:function _codecs_jp.getcodec(encoding, /)
//py:function _codecs_kr.getcodec(encoding, /)
//py:function _codecs_tw.getcodec(encoding, /)
func getCodec(name string) (*multibyteCodec, error) {
	c := object.New[multibyteCodec](codecType)
	if c.codec = cjk.Find(name); c.codec == nil {
		return nil, object.LookupError.Errorf("no such codec is supported.")
	}
	return c, nil
}

// encode returns the encoding of a whole text, and the text's length.
//
//py:method MultibyteCodec.encode(input, errors=None)
func (c *multibyteCodec) encode(t *object.Thread, input object.Value, errors string) (*object.Tuple, error) {
	s, err := textOf(t, input)
	if err != nil {
		return nil, err
	}
	whole := conversion{codec: c.codec, errors: errors, state: c.codec.EncoderStart}
	encoded, err := whole.encode(t, s, true)
	return object.NewPair(object.ValueOrNone(encoded), object.Int(s.Len())), err
}

// decode returns the text that some bytes encode, and their length.
//
//py:method MultibyteCodec.decode(input, errors=None)
func (c *multibyteCodec) decode(t *object.Thread, input []byte, errors string) (*object.Tuple, error) {
	whole := conversion{codec: c.codec, errors: errors, state: c.codec.DecoderStart}
	decoded, err := whole.decode(t, input, true)
	return object.NewPair(object.ValueOrNone(decoded), object.Int(len(input))), err
}

func textOf(t *object.Thread, v object.Value) (*object.Str, error) {
	if s, ok := v.AsStr(); ok {
		return s, nil
	}
	return t.Str(v)
}

// A conversion is an encoding or a decoding under way. A failed step leaves its pending input as it was.
type conversion struct {
	object.Object
	object.Lock
	codec   *cjk.Codec
	errors  string
	state   cjk.State
	pending string       // input that cannot be converted until more arrives
	stream  object.Value // of a reader or a writer
}

func (c *conversion) encode(t *object.Thread, s *object.Str, final bool) (*object.Bytes, error) {
	ready, pending := c.pending+s.Text(), ""
	if !final {
		cut := len(ready) - c.codec.UndecidedSize(ready)
		ready, pending = ready[:cut], ready[cut:]
	}
	encoded, err := transcode.Coder{Name: c.codec.Name, Step: c.codec.Encoder(&c.state)}.Encode(t, "", object.NewStr(ready), c.errors)
	if err != nil {
		return nil, err
	}
	if c.pending = pending; final {
		encoded = object.BytesFromString(encoded.Text() + string(c.codec.Finish(&c.state, nil)))
	}
	return encoded, nil
}

func (c *conversion) decode(t *object.Thread, input []byte, final bool) (*object.Str, error) {
	data := c.pending + text.View(input)
	decoded, used, err := transcode.Coder{Name: c.codec.Name, Step: c.codec.Decoder(&c.state)}.Decode(t, data, 0, c.errors, final)
	if err == nil {
		c.pending = strings.Clone(data[min(used, len(data)):])
	}
	return decoded, err
}
