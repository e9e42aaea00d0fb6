// Package text holds the string algorithms behind Python's str and bytes, and
// knows nothing of objects.
//
// Text is a Go string in generalised UTF-8: like UTF-8, except that the
// surrogates U+D800 to U+DFFF are allowed. Each takes three bytes, and a high
// one never merges with a following low one. Byte order is therefore code point
// order, and a byte-wise match always falls on code point boundaries.
//
// Go's range loop and unicode/utf8 see a surrogate as three errors, so walk text
// with DecodeRune and build it with AppendRune.
package text

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// MaxRune is the largest code point.
const MaxRune = utf8.MaxRune

// IsSurrogate reports whether r is in U+D800 to U+DFFF.
func IsSurrogate(r rune) bool { return r&^0x7FF == 0xD800 }

// DecodeRune returns the first code point of s and its size in bytes. It returns
// (utf8.RuneError, 0) for empty text and (utf8.RuneError, 1) for a malformed byte.
func DecodeRune(s string) (r rune, size int) {
	// This shape keeps the function within the inlining allowance.
	for _, first := range []byte(s) {
		if first >= utf8.RuneSelf {
			break
		}
		return rune(first), 1 //nolint:staticcheck // the loop only looks at the first byte
	}
	r, size = decodeMultibyte(s)
	return
}

func decodeMultibyte(s string) (rune, int) {
	if len(s) == 0 {
		return utf8.RuneError, 0
	}
	lead := rune(s[0])
	if len(s) < 2 || lead < 0xC2 || s[1]&0xC0 != 0x80 {
		return utf8.RuneError, 1
	}
	if lead < 0xE0 {
		return lead&0x1F<<6 | rune(s[1]&0x3F), 2
	}
	if len(s) < 3 || s[2]&0xC0 != 0x80 {
		return utf8.RuneError, 1
	}
	r := lead&0x0F<<12 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F)
	if lead < 0xF0 {
		if r < 0x800 {
			return utf8.RuneError, 1
		}
		return r, 3
	}
	if len(s) < 4 || s[3]&0xC0 != 0x80 {
		return utf8.RuneError, 1
	}
	r = r<<6 | rune(s[3]&0x3F)
	if r < 0x10000 || r > MaxRune {
		return utf8.RuneError, 1
	}
	return r, 4
}

// RuneAt is DecodeRune for text that is known to be well formed. It does not branch on the size of the
// code point, which cannot be predicted when scripts mix.
func RuneAt(s string, at int) (r rune, size int) {
	if at+4 > len(s) {
		return DecodeRune(s[at:])
	}
	w := bits.ReverseBytes32(halfWord(s, at))
	form := &runeForms[w>>28]
	return rune((w>>6&form.leadBits | w>>4&0x3F000 | w>>2&0xFC0 | w&0x3F) >> (form.unused & 31)), int(form.size)
}

// runeForms describes an encoding, taken as four bytes, by the top four bits of the first.
var runeForms = [16]struct {
	leadBits     uint32
	unused, size uint8
}{
	{0x7F << 18, 18, 1}, {0x7F << 18, 18, 1}, {0x7F << 18, 18, 1}, {0x7F << 18, 18, 1},
	{0x7F << 18, 18, 1}, {0x7F << 18, 18, 1}, {0x7F << 18, 18, 1}, {0x7F << 18, 18, 1},
	0xC: {0x1F << 18, 12, 2}, {0x1F << 18, 12, 2}, {0x0F << 18, 6, 3}, {0x07 << 18, 0, 4},
}

// DecodeLastRune is DecodeRune for the last code point of s.
func DecodeLastRune(s string) (rune, int) {
	start := len(s) - 1
	if start < 0 {
		return utf8.RuneError, 0
	}
	if s[start] < utf8.RuneSelf {
		return rune(s[start]), 1
	}
	for start > 0 && len(s)-start < utf8.UTFMax && !utf8.RuneStart(s[start]) {
		start--
	}
	if r, size := decodeMultibyte(s[start:]); start+size == len(s) {
		return r, size
	}
	return utf8.RuneError, 1
}

// AppendRune appends the encoding of r, which may be a surrogate.
func AppendRune(buf []byte, r rune) []byte {
	if uint32(r) < utf8.RuneSelf {
		return append(buf, byte(r))
	}
	return appendMultibyte(buf, r)
}

func appendMultibyte(buf []byte, r rune) []byte {
	switch {
	case uint32(r) < 0x800:
		return append(buf, 0xC0|byte(r>>6), 0x80|byte(r)&0x3F)
	case uint32(r) < 0x10000:
		return append(buf, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(buf, r)
}

// RuneLen returns how many bytes encode r.
func RuneLen(r rune) int {
	switch {
	case r < 0x80:
		return 1
	case r < 0x800:
		return 2
	case r < 0x10000:
		return 3
	}
	return 4
}

// SizeFromLead returns the size of the code point whose encoding starts with lead.
func SizeFromLead(lead byte) int {
	const sizeByTopFourBits = 0x4322_1111_1111_1111
	return int(uint64(sizeByTopFourBits) >> (lead >> 4 * 4) & 0xF)
}

// FromRune returns the text that holds only r.
func FromRune(r rune) string {
	var buf [utf8.UTFMax]byte
	return string(AppendRune(buf[:0], r))
}

// RuneCount returns the number of code points in s.
func RuneCount(s string) int {
	count, i := len(s)-continuationBytes(leftover(s)), 0
	if len(s) >= 64 {
		i = ASCIIPrefixLen(s) &^ 7
	}
	for ; i+8 <= len(s); i += 8 {
		count -= continuationBytes(word(s, i))
	}
	return count
}

// RuneOffset returns the byte offset of code point number n, or len(s) if s has no more than n.
func RuneOffset(s string, n int) int {
	offset := 0
	for ; n >= 8 && len(s)-offset >= 8; offset += 8 {
		n -= 8 - continuationBytes(word(s, offset))
	}
	for ; offset < len(s); offset++ {
		if utf8.RuneStart(s[offset]) {
			if n <= 0 {
				break
			}
			n--
		}
	}
	return offset
}

// IsASCII reports whether every byte of s is below 128.
func IsASCII(s string) bool { return ASCIIPrefixLen(s) == len(s) }

// ASCIIPrefixLen returns the offset of the first byte of s that is not ASCII, or len(s).
func ASCIIPrefixLen(s string) int {
	i := 0
	for ; i+32 <= len(s); i += 32 {
		if four := s[i : i+32]; (word(four, 0)|word(four, 8)|word(four, 16)|word(four, 24))&highBits != 0 {
			break
		}
	}
	for ; i+8 <= len(s); i += 8 {
		if high := word(s, i) & highBits; high != 0 {
			return i + bits.TrailingZeros64(high)/8
		}
	}
	return min(i+bits.TrailingZeros64(leftover(s)&highBits)/8, len(s))
}

// IndexSurrogate returns the byte offset of the first surrogate in s, or -1.
func IndexSurrogate(s string) int {
	for offset := 0; ; offset++ {
		i := strings.IndexByte(s[offset:], 0xED)
		if offset += i; i < 0 || offset+1 == len(s) {
			return -1
		}
		if s[offset+1] >= 0xA0 {
			return offset
		}
	}
}
