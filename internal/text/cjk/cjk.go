// Package cjk converts between text and the multibyte encodings of Chinese,
// Japanese and Korean.
//
// Which bytes mean which characters is data, unpacked at first use. The code
// here holds only the rules for finding where a sequence ends, and the states of
// the encodings that switch between character sets.
package cjk

import (
	"strings"

	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/codec"
)

// A State is what a conversion remembers between sequences, as Python's getstate shows it.
type State [8]byte

// A scheme converts the one sequence at the start of src, and returns its size.
// If ok is false it appends nothing, and the size is that of the fault, or
// incomplete if src ends too soon to tell.
type scheme interface {
	encode(state *State, dst []byte, src string) (out []byte, size int, ok bool)
	decode(state *State, dst []byte, src string) (out []byte, size int, ok bool)
	// finish appends what returns an encoder to ASCII.
	finish(state *State, dst []byte) []byte
}

const incomplete = 0

// A Codec is one encoding. It never changes.
type Codec struct {
	Name string
	// EncoderStart and DecoderStart are the states in which conversions begin.
	EncoderStart, DecoderStart State

	scheme scheme
	table  *table
}

// Find returns the codec with the given name, or nil.
func Find(name string) *Codec {
	c := &Codec{Name: name}
	if name == "hz" {
		name = "gb2312"
	}
	if c.table = loadTable(name); c.table == nil {
		return nil
	}
	switch plain := (stateless{c.table}); {
	case c.Name == "hz":
		c.scheme = hz{c.table}
	case name == "gb18030":
		c.scheme = gb18030{plain}
	case name == "euc_kr":
		c.scheme = eucKR{plain}
	case strings.HasPrefix(name, "iso2022"):
		c.scheme = iso2022{table: c.table, shifts: name == "iso2022_kr", hasG2: name == "iso2022_jp_2"}
		c.EncoderStart, c.DecoderStart = State{ascii, ascii}, State{ascii, ascii, ascii}
	default:
		c.scheme = plain
	}
	return c
}

const illegalSequence = "illegal multibyte sequence"

// Encoder returns the encoding Step that goes on from a state, and updates it.
func (c *Codec) Encoder(state *State) codec.Step { return step(state, c.scheme.encode) }

// Decoder returns the decoding Step that goes on from a state, and updates it.
func (c *Codec) Decoder(state *State) codec.Step { return step(state, c.scheme.decode) }

func step(state *State, convert func(*State, []byte, string) ([]byte, int, bool)) codec.Step {
	return func(dst []byte, src string, final bool) ([]byte, int, codec.Fault) {
		for i := 0; i < len(src); {
			out, size, ok := convert(state, dst, src[i:])
			switch {
			case ok:
				dst, i = out, i+size
			case size != incomplete:
				return dst, i, codec.Fault{Size: size, Reason: illegalSequence}
			case final:
				return dst, i, codec.Fault{Size: len(src) - i, Reason: "incomplete multibyte sequence"}
			default:
				return dst, i, codec.Fault{}
			}
		}
		return dst, len(src), codec.Fault{}
	}
}

// Finish appends what ends an encoded text, which leaves the state in ASCII.
func (c *Codec) Finish(state *State, dst []byte) []byte { return c.scheme.finish(state, dst) }

// UndecidedSize returns the size of the last character of s if its encoding depends on the next, and otherwise zero.
func (c *Codec) UndecidedSize(s string) int {
	last, size := text.DecodeLastRune(s)
	previous, previousSize := text.DecodeLastRune(s[:len(s)-size])
	if _, isPaired := c.table.encoding[chars{previous, last}]; !c.table.startsPair[last] || isPaired && previousSize > 0 {
		return 0
	}
	return size
}
