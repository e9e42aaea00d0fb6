package cjk

import (
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
)

// HZ (RFC 1843) writes GB 2312 without its high bits, between ~{ and ~}.
type hz struct{ table *table }

const (
	hzInChinese = 0 // the byte of the State that is nonzero between the brackets
	highBits    = 0x8080
)

func (h hz) encode(state *State, dst []byte, src string) ([]byte, int, bool) {
	if c := src[0]; c < utf8.RuneSelf {
		if dst = append(h.finish(state, dst), c); c == '~' {
			dst = append(dst, c)
		}
		return dst, 1, true
	}
	code, size, ok := h.table.encode(src)
	if ok && state[hzInChinese] == 0 {
		dst, state[hzInChinese] = append(dst, "~{"...), 1
	}
	return appendCode(dst, code&^highBits), size, ok
}

func (hz) finish(state *State, dst []byte) []byte {
	if state[hzInChinese] != 0 {
		dst, state[hzInChinese] = append(dst, "~}"...), 0
	}
	return dst
}

func (h hz) decode(state *State, dst []byte, src string) ([]byte, int, bool) {
	inChinese := state[hzInChinese] != 0
	switch c := src[0]; {
	case c >= utf8.RuneSelf:
		return dst, 1, false
	case c != '~' && !inChinese:
		return append(dst, c), 1, true
	case len(src) < 2:
		return dst, incomplete, false
	case c != '~':
		if out, ok := h.table.appendDecoded(dst, codeOf(src[:2])^highBits); ok {
			return out, 2, true
		}
	case src[1] == '~' && !inChinese:
		return append(dst, '~'), 2, true
	case src[1] == '\n' && !inChinese:
		return dst, 2, true
	case src[1] == '{' && !inChinese:
		state[hzInChinese] = 1
		return dst, 2, true
	case src[1] == '}' && inChinese:
		state[hzInChinese] = 0
		return dst, 2, true
	}
	return dst, 1, false
}

// In ISO 2022 (RFC 1468, 1554, 1557), escape sequences put character sets in the
// registers G0 to G2. Text is in G0, or in G1 between shift-out and shift-in.
// A character set is numbered by the last byte of its escape sequence.
type iso2022 struct {
	table         *table
	shifts, hasG2 bool
}

// The bytes of an ISO 2022 State, and the bits of its flags.
const (
	g0, g1, g2, flags = 0, 1, 2, 4

	shifted         = 1
	inForeignEscape = 2 // an escape sequence that is not about character sets is being passed on
)

const (
	escape, shiftOut, shiftIn = 0x1B, 0x0E, 0x0F

	doubleByte = 0x80 // added to the number of a set with two bytes for each character
	ascii      = 'B'
	jisX0208   = 'B' | doubleByte

	singleShifted = 1 << 24 // added to the code of a character taken from G2
	maxEscapeSize = 16
)

func (s iso2022) encode(state *State, dst []byte, src string) ([]byte, int, bool) {
	if src[0] < utf8.RuneSelf {
		return append(s.finish(state, dst), src[0]), 1, true
	}
	code, size, ok := s.table.encode(src)
	if !ok {
		return dst, size, false
	}
	if charset := byte(code >> 16); !s.shifts {
		dst = designate(state, dst, g0, charset)
	} else if dst = designate(state, dst, g1, charset); state[flags]&shifted == 0 {
		dst = append(dst, shiftOut)
		state[flags] |= shifted
	}
	return appendCode(dst, code&0xFFFF), size, true
}

func (iso2022) finish(state *State, dst []byte) []byte {
	if state[flags]&shifted != 0 {
		dst = append(dst, shiftIn)
		state[flags] &^= shifted
	}
	return designate(state, dst, g0, ascii)
}

func designate(state *State, dst []byte, register int, charset byte) []byte {
	if state[register] == charset {
		return dst
	}
	state[register] = charset
	if dst = append(dst, escape); charset&doubleByte != 0 {
		dst = append(dst, '$')
	}
	if charset != jisX0208 { // which is older than the general form
		dst = append(dst, "()"[register])
	}
	return append(dst, charset&^doubleByte)
}

func endsEscape(c byte) bool { return c >= '@' && c <= 'Z' }

func (s iso2022) decode(state *State, dst []byte, src string) ([]byte, int, bool) {
	charset := state[g0+state[flags]&shifted]
	switch c := src[0]; {
	case state[flags]&inForeignEscape != 0:
		if endsEscape(c) {
			state[flags] &^= inForeignEscape
		}
		return text.AppendRune(dst, rune(c)), 1, true
	case c == escape:
		return s.decodeEscape(state, dst, src)
	case c == shiftOut && s.shifts:
		state[flags] |= shifted
		return dst, 1, true
	case c == shiftIn && s.shifts:
		state[flags] &^= shifted
		return dst, 1, true
	case c == '\n':
		state[flags] &^= shifted
		return append(dst, c), 1, true
	case c >= utf8.RuneSelf:
		return dst, 1, false
	case c < ' ' || charset == ascii:
		return append(dst, c), 1, true
	}
	size := max(int(s.table.sizes[charset]), 1)
	if len(src) < size {
		return dst, incomplete, false
	}
	dst, ok := s.table.appendDecoded(dst, uint32(charset)<<16|codeOf(src[:size]))
	return dst, size, ok
}

func (s iso2022) decodeEscape(state *State, dst []byte, src string) ([]byte, int, bool) {
	switch {
	case len(src) < 2 || len(src) < 3 && src[1] == 'N' && s.hasG2:
		return dst, incomplete, false
	case src[1] == 'N' && s.hasG2:
		dst, ok := s.table.appendDecoded(dst, singleShifted|uint32(state[g2])<<16|uint32(src[2]))
		return dst, 3, ok
	case strings.IndexByte("()$.&", src[1]) < 0:
		state[flags] |= inForeignEscape
		return append(dst, escape), 1, true
	}
	// The 1990 revision of JIS X 0208 is announced by a prefix to its usual escape.
	const revised = "\x1b&@"
	last := 1
	if !s.shifts && strings.HasPrefix(src, revised) {
		last = len(revised) + 1
	}
	for last < min(len(src), maxEscapeSize) && !endsEscape(src[last]) {
		last++
	}
	switch {
	case last == maxEscapeSize:
		return dst, 1, false
	case last >= len(src):
		return dst, incomplete, false
	}
	return dst, last + 1, s.applyEscape(state, src[1:last], src[last])
}

func (s iso2022) applyEscape(state *State, middle string, charset byte) bool {
	register := g0
	switch middle {
	case "(", "$", "$(":
	case ")", "$)":
		register = g1
	case ".":
		register = g2
	case "&@\x1b$":
		if charset|doubleByte != jisX0208 {
			return false
		}
	default:
		return false
	}
	if strings.Contains(middle, "$") {
		charset |= doubleByte
	}
	if s.table.sizes[charset] == 0 || register == g2 && !s.hasG2 {
		return false
	}
	state[register] = charset
	return true
}
