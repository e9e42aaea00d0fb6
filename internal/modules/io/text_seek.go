package io

import (
	"encoding/binary"
	"math/big"
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
)

// A cookie is a position in a text stream, as a recipe for getting there: go to a
// byte where the decoder holds no input, decode a few more, and drop some of the text.
// Where a character starts and the decoder has no state, it is just the byte's offset.
type cookie struct {
	start int
	flags int // the decoder's, at start
	feed  int // bytes to decode
	skip  int // bytes of text to drop
	final bool
}

const cookieSize = 1 + 4*8

func (c cookie) value() object.Value {
	if c == (cookie{start: c.start}) {
		return object.Int(c.start)
	}
	packed := []byte{0}
	if c.final {
		packed[0] = 1
	}
	for _, field := range [...]int{c.skip, c.feed, c.flags, c.start} {
		packed = binary.BigEndian.AppendUint64(packed, uint64(field))
	}
	return object.IntFromBig(new(big.Int).SetBytes(packed))
}

func parseCookie(t *object.Thread, v object.Value) (c cookie, err error) {
	if v, err = t.Index(v); err != nil {
		return c, err
	}
	n := v.Big()
	if n.Sign() < 0 {
		return c, t.Errorf(object.ValueError, "negative seek position %s", v)
	} else if n.BitLen() > 8*cookieSize {
		return c, object.OverflowError.Errorf("int too big to convert")
	}
	packed := n.FillBytes(make([]byte, cookieSize))
	for i, field := range [...]*int{&c.skip, &c.feed, &c.flags, &c.start} {
		*field = int(binary.BigEndian.Uint64(packed[1+8*i:]))
	}
	c.final = packed[0] != 0
	return c, nil
}

// rewindDecoder gives the decoder the state that it had at the cookie's start.
func (w *TextIOWrapper) rewindDecoder(t *object.Thread, c cookie) error {
	if c.start == 0 && c.flags == 0 {
		return w.decoder.reset(t) // its first state need not be the one numbered zero
	}
	return w.decoder.setState(t, decoderState{flags: c.flags})
}

func (w *TextIOWrapper) checkSeekable(t *object.Thread) error {
	if err := w.checkOpen(t); err != nil || w.canSeek {
		return err
	}
	return UnsupportedOperation.Errorf("underlying stream is not seekable")
}

// tell returns the current position, as a number that means something only to seek.
//
//py:method TextIOWrapper.tell()
func (w *TextIOWrapper) tell(t *object.Thread) (object.Value, error) {
	if err := w.checkSeekable(t); err != nil {
		return object.Null, err
	} else if !w.telling {
		return object.Null, object.OSError.Errorf("telling position disabled by next() call")
	}
	if err := call(t, w.Value(), nameFlush); err != nil {
		return object.Null, err
	}
	position, err := w.callBuffer(t, nameTell)
	if err != nil || !w.hasSnapshot {
		return position, err
	}
	end, err := t.ToInt(position)
	if err != nil {
		return object.Null, err
	}
	c := cookie{start: end - len(w.snapshot.input), flags: w.snapshot.flags, skip: w.used}
	if c.skip == 0 {
		return c.value(), nil
	}
	guess := len(w.snapshot.input) * w.used / len(w.decoded.Text())
	input, seen := w.snapshot.input, w.decoder.newlines.Seen
	saved, err := w.decoder.state(t)
	if err != nil {
		return object.Null, err
	}
	c, err = w.tighten(t, c, input, guess)
	w.decoder.newlines.Seen = seen
	return c.value(), both(t, err, w.decoder.setState(t, saved))
}

// trial decodes some input, and returns the size of its text and the decoder's state afterwards.
func (w *TextIOWrapper) trial(t *object.Thread, input string, final bool) (int, decoderState, error) {
	decoded, err := w.decoder.decode(t, object.BytesFromString(input), final)
	if err != nil {
		return 0, decoderState{}, err
	}
	state, err := w.decoder.state(t)
	return len(decoded.Text()), state, err
}

// tighten moves the start of a cookie as far through the input as it can go, and works out the rest.
// It leaps to about guess bytes, and then goes one byte at a time.
func (w *TextIOWrapper) tighten(t *object.Thread, c cookie, input string, guess int) (cookie, error) {
	for retreat := 1; ; retreat *= 2 {
		if err := w.rewindDecoder(t, c); err != nil {
			return c, err
		} else if guess <= 0 {
			break
		}
		size, state, err := w.trial(t, input[:guess], false)
		if err != nil {
			return c, err
		} else if size <= c.skip && state.input == "" {
			c.start, c.flags, c.skip, input = c.start+guess, state.flags, c.skip-size, input[guess:]
			break
		}
		guess -= retreat
	}
	for produced := 0; produced < c.skip; input = input[min(1, len(input)):] {
		if c.final {
			return c, object.OSError.Errorf("can't reconstruct logical file position")
		}
		c.final = input == ""
		next := input[:min(1, len(input))]
		size, state, err := w.trial(t, next, c.final)
		if err != nil {
			return c, err
		}
		if produced, c.feed = produced+size, c.feed+len(next); !c.final && state.input == "" && produced <= c.skip {
			c, produced = cookie{start: c.start + c.feed, flags: state.flags, skip: c.skip - produced}, 0
		}
	}
	return c, nil
}

// seek goes to a position that tell returned, or with seek(0, 2) to the end. It returns the new position.
//
//py:method TextIOWrapper.seek(cookie, whence=0, /)
func (w *TextIOWrapper) seek(t *object.Thread, target object.Value, whence int32) (object.Value, error) {
	if err := w.checkSeekable(t); err != nil {
		return object.Null, err
	}
	isZero, err := t.Equal(target, object.Int(0))
	switch {
	case err != nil || whence == fromStart:
	case whence != fromHere && whence != fromEnd:
		err = object.ValueError.Errorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	case !isZero:
		err = UnsupportedOperation.Errorf("can't do nonzero %s-relative seeks", [...]string{fromHere: "cur", fromEnd: "end"}[whence])
	case whence == fromHere:
		target, err = t.CallMethod(w.Value(), nameTell)
	}
	if err != nil {
		return object.Null, err
	}
	if whence == fromEnd {
		return w.seekEnd(t)
	}
	c, err := parseCookie(t, target)
	if err != nil {
		return object.Null, err
	}
	if _, err := w.moveBuffer(t, object.Int(c.start)); err != nil {
		return object.Null, err
	}
	if w.reads {
		if err := w.replay(t, c); err != nil {
			return object.Null, err
		}
	}
	return target, w.resetEncoder(t, c.start == 0 && c.flags == 0)
}

func (w *TextIOWrapper) moveBuffer(t *object.Thread, args ...object.Value) (object.Value, error) {
	if err := call(t, w.Value(), nameFlush); err != nil {
		return object.Null, err
	}
	position, err := w.callBuffer(t, nameSeek, args...)
	if err == nil {
		w.forgetText()
	}
	return position, err
}

func (w *TextIOWrapper) seekEnd(t *object.Thread) (object.Value, error) {
	position, err := w.moveBuffer(t, object.Int(0), object.Int(fromEnd))
	if err == nil {
		err = w.decoder.reset(t)
	}
	if err != nil {
		return object.Null, err
	}
	return position, w.resetEncoder(t, position == object.Int(0))
}

// replay follows a cookie from its start, where the buffer already is.
func (w *TextIOWrapper) replay(t *object.Thread, c cookie) error {
	if err := w.rewindDecoder(t, c); err != nil {
		return err
	}
	if c.skip == 0 {
		w.snapshot, w.hasSnapshot = decoderState{flags: c.flags}, true
		return nil
	}
	input, err := w.readBytes(t, nameRead, object.Int(c.feed))
	if err != nil {
		return err
	}
	decoded, err := w.decoder.decode(t, input, c.final)
	if err != nil {
		return err
	}
	if s := decoded.Text(); c.skip < 0 || c.skip > len(s) || c.skip < len(s) && !utf8.RuneStart(s[c.skip]) {
		return object.OSError.Errorf("can't restore logical file position")
	}
	w.decoded, w.used, w.snapshot, w.hasSnapshot = decoded, c.skip, decoderState{input.Text(), c.flags}, true
	return nil
}
