// Package cjk converts between text and the multibyte encodings of Chinese,
// Japanese and Korean.
//
// Which bytes mean which characters is data, unpacked at first use. The code
// here holds only the rules for finding where a sequence ends, and the states of
// the encodings that switch between character sets.
package cjk

import (
	"strings"
	"sync"

	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/codec"
)

// A State is what a conversion remembers between sequences, as Python's getstate shows it.
type State [8]byte

// A scheme converts the sequence at the start of src, and maybe some more, and returns their size.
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

	// rules loads the table at the first conversion, since some libraries look up every codec as they start.
	rules func() (scheme, *table)
}

// Find returns the codec with the given name, or nil.
func Find(name string) *Codec {
	tableName := name
	if name == "hz" {
		tableName = "gb2312"
	}
	if !hasTable(tableName) {
		return nil
	}
	c := &Codec{Name: name, rules: sync.OnceValues(func() (scheme, *table) {
		table := loadTable(tableName)
		return schemeFor(name, table), table
	})}
	if strings.HasPrefix(name, "iso2022") {
		c.EncoderStart, c.DecoderStart = State{ascii, ascii}, State{ascii, ascii, ascii}
	}
	return c
}

func schemeFor(name string, t *table) scheme {
	switch {
	case name == "hz":
		return hz{t}
	case name == "gb18030":
		return gb18030{stateless{t}}
	case name == "euc_kr":
		return eucKR{stateless{t}}
	case strings.HasPrefix(name, "iso2022"):
		return iso2022{table: t, shifts: name == "iso2022_kr", hasG2: name == "iso2022_jp_2"}
	}
	return stateless{t}
}

func (c *Codec) scheme() scheme {
	s, _ := c.rules()
	return s
}

const illegalSequence = "illegal multibyte sequence"

// Encoder returns the encoding Step that goes on from a state, and updates it.
func (c *Codec) Encoder(state *State) codec.Step { return step(state, c.scheme().encode) }

// Decoder returns the decoding Step that goes on from a state, and updates it.
func (c *Codec) Decoder(state *State) codec.Step { return step(state, c.scheme().decode) }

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
func (c *Codec) Finish(state *State, dst []byte) []byte { return c.scheme().finish(state, dst) }

// UndecidedSize returns the size of the last character of s if its encoding depends on the next, and otherwise zero.
func (c *Codec) UndecidedSize(s string) int {
	_, table := c.rules()
	last, size := text.DecodeLastRune(s)
	previous, previousSize := text.DecodeLastRune(s[:len(s)-size])
	if _, isPaired := table.encoding[chars{previous, last}]; !table.startsPair[last] || isPaired && previousSize > 0 {
		return 0
	}
	return size
}
