// Package codec converts between text and the encodings that Python builds in.
//
// A conversion is a Step, which runs until the input ends or it meets a Fault.
// Its caller applies the program's error handler, and may then start another
// Step anywhere in the input, since a Step keeps no state across a Fault.
package codec

import (
	"slices"
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
)

// A Fault describes input that cannot be converted. The zero Fault means none.
type Fault struct {
	Size   int // in bytes of input
	Reason string
}

// A Step appends the conversion of src to dst. It returns the offset at which it
// stopped: where the fault starts, if there is one. Unless final is set, a
// decoding step also stops, without a fault, before an incomplete last sequence.
type Step func(dst []byte, src string, final bool) (out []byte, stop int, fault Fault)

const surrogatesNotAllowed = "surrogates not allowed"

// incomplete ends a step at a sequence that the input cuts short.
func incomplete(dst []byte, src string, stop int, final bool, reason string) ([]byte, int, Fault) {
	if !final || stop == len(src) {
		return dst, stop, Fault{}
	}
	return dst, stop, Fault{len(src) - stop, reason}
}

// RunSize returns the size of the longest prefix of s whose code points are all in a class.
func RunSize(s string, inClass func(rune) bool) int {
	end := 0
	for end < len(s) {
		r, size := text.DecodeRune(s[end:])
		if !inClass(r) {
			break
		}
		end += size
	}
	return end
}

// DecodeASCII is the decoding Step of ASCII.
func DecodeASCII(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	stop := text.ASCIIPrefixLen(src)
	if dst = append(dst, src[:stop]...); stop == len(src) {
		return dst, stop, Fault{}
	}
	return dst, stop, Fault{1, "ordinal not in range(128)"}
}

// EncodeASCII is the encoding Step of ASCII.
func EncodeASCII(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	return encodeBelow(dst, src, 0x80, "ordinal not in range(128)")
}

// DropNonASCII is EncodeASCII that leaves out what it cannot encode.
func DropNonASCII(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	end := len(dst)
	dst = slices.Grow(dst, len(src))[:end+len(src)]
	for _, c := range []byte(src) {
		dst[end] = c
		end += int(^c >> 7)
	}
	return dst[:end], len(src), Fault{}
}

// DecodeLatin1 is the decoding Step of ISO 8859-1.
func DecodeLatin1(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	return text.AppendLatin1(dst, src), len(src), Fault{}
}

// EncodeLatin1 is the encoding Step of ISO 8859-1.
func EncodeLatin1(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	return encodeBelow(dst, src, 0xC4, "ordinal not in range(256)")
}

// encodeBelow encodes each character as its code, up to one whose UTF-8 starts with badLead or more.
func encodeBelow(dst []byte, src string, badLead byte, reason string) ([]byte, int, Fault) {
	i := text.ASCIIPrefixLen(src)
	for dst = append(dst, src[:i]...); i < len(src) && src[i] < badLead; i++ {
		c := src[i]
		if c >= utf8.RuneSelf {
			i++
			c = c<<6 | src[i]&0x3F
		}
		dst = append(dst, c)
	}
	end := i
	for end < len(src) && src[end] >= badLead {
		end += text.SizeFromLead(src[end])
	}
	if end == i {
		return dst, i, Fault{}
	}
	return dst, i, Fault{end - i, reason}
}

// EncodeUTF8 is the encoding Step of UTF-8.
func EncodeUTF8(dst []byte, src string, _ bool) ([]byte, int, Fault) {
	i := text.IndexSurrogate(src)
	if i < 0 {
		return append(dst, src...), len(src), Fault{}
	}
	return append(dst, src[:i]...), i, Fault{RunSize(src[i:], text.IsSurrogate), surrogatesNotAllowed}
}

// DecodeUTF8 is the decoding Step of UTF-8.
func DecodeUTF8(dst []byte, src string, final bool) ([]byte, int, Fault) {
	stop := text.ASCIIPrefixLen(src)
	if utf8.ValidString(src[stop:]) {
		return append(dst, src...), len(src), Fault{}
	}
	for stop < len(src) {
		r, size := utf8.DecodeRuneInString(src[stop:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		stop += size
	}
	dst = append(dst, src[:stop]...)
	bad := src[stop:]
	switch {
	case !utf8.FullRuneInString(bad):
		return incomplete(dst, src, stop, final, "unexpected end of data")
	case bad[0] < 0xC2 || bad[0] > 0xF4:
		return dst, stop, Fault{1, "invalid start byte"}
	case !final && len(bad) == 2 && bad[0] == 0xED && bad[1]&0xE0 == 0xA0:
		// Two thirds of a surrogate, which the surrogatepass handler needs whole.
		return dst, stop, Fault{}
	}
	// The fault is the longest prefix that could have begun a valid sequence.
	size := 1
	for !utf8.FullRuneInString(bad[:size+1]) {
		size++
	}
	return dst, stop, Fault{size, "invalid continuation byte"}
}
