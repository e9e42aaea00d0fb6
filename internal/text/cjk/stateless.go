package cjk

import (
	"slices"

	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd"
)

// In a stateless encoding, the first byte of a sequence gives its size. After a
// bad sequence only that byte is skipped, since the next may be ASCII.
type stateless struct{ table *table }

func (s stateless) encode(_ *State, dst []byte, src string) ([]byte, int, bool) {
	if out, size := s.table.encodeKnown(dst, src); size > 0 {
		return out, size, true
	}
	code, size, ok := s.table.encode(src)
	return appendCode(dst, code), size, ok
}

func (s stateless) decode(_ *State, dst []byte, src string) ([]byte, int, bool) {
	if out, size := s.table.decodeKnown(dst, src); size > 0 {
		return out, size, true
	}
	return s.decodeSized(dst, src, int(s.table.sizes[src[0]]))
}

func (s stateless) decodeSized(dst []byte, src string, size int) ([]byte, int, bool) {
	if len(src) < size {
		return dst, incomplete, false
	}
	if out, ok := s.table.appendDecoded(dst, codeOf(src[:size])); ok {
		return out, size, true
	}
	return dst, 1, false
}

func (stateless) finish(_ *State, dst []byte) []byte { return dst }

// GB 18030 adds four-byte sequences, in which letters from 0x81 alternate with
// ASCII digits. From 90 30 81 30 on they count through the supplementary planes.
type gb18030 struct{ stateless }

const (
	gbLetters            = 126
	gbFirstLetter        = 0x81
	gbFirstSupplementary = 0x90
	firstSupplementary   = 0x10000
)

func (g gb18030) encode(state *State, dst []byte, src string) ([]byte, int, bool) {
	r, size := text.DecodeRune(src)
	if r < firstSupplementary {
		return g.stateless.encode(state, dst, src)
	}
	n := r - firstSupplementary
	return append(dst, gbFirstSupplementary+byte(n/10/gbLetters/10), '0'+byte(n/10/gbLetters%10),
		gbFirstLetter+byte(n/10%gbLetters), '0'+byte(n%10)), size, true
}

func (g gb18030) decode(state *State, dst []byte, src string) ([]byte, int, bool) {
	if src[0] < 0x80 || len(src) < 2 || src[1]-'0' >= 10 {
		return g.stateless.decode(state, dst, src)
	}
	if len(src) < 4 || src[0] < gbFirstSupplementary || src[2]-gbFirstLetter >= gbLetters || src[3]-'0' >= 10 {
		return g.decodeSized(dst, src, 4)
	}
	n := ((rune(src[0]-gbFirstSupplementary)*10+rune(src[1]-'0'))*gbLetters+rune(src[2]-gbFirstLetter))*10 + rune(src[3]-'0')
	if firstSupplementary+n > text.MaxRune {
		return dst, 1, false
	}
	return text.AppendRune(dst, firstSupplementary+n), 4, true
}

// EUC-KR spells a syllable that it has no code for as a filler and three letters (KS X 1001, annex 3).
type eucKR struct{ stateless }

const (
	hangulFiller  = '\u3164'
	encodedFiller = "\xa4\xd4"
	spelledSize   = 8
	firstVowel    = 'ㅏ'
)

var (
	leadLetters  = []rune("ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ")
	trailLetters = []rune("\u3164ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")
)

func (e eucKR) encode(state *State, dst []byte, src string) ([]byte, int, bool) {
	out, size, ok := e.stateless.encode(state, dst, src)
	r, _ := text.DecodeRune(src)
	lead, vowel, trail, isSyllable := ucd.SplitHangul(r)
	if ok || !isSyllable {
		return out, size, ok
	}
	for _, letter := range [...]rune{hangulFiller, leadLetters[lead], firstVowel + vowel, trailLetters[trail]} {
		dst = appendCode(dst, e.table.encoding[chars{letter}])
	}
	return dst, size, true
}

func (e eucKR) decode(state *State, dst []byte, src string) ([]byte, int, bool) {
	if len(src) < 2 || src[:2] != encodedFiller {
		return e.stateless.decode(state, dst, src)
	}
	if len(src) < spelledSize {
		return dst, incomplete, false
	}
	letter := func(i int) rune {
		if src[i:i+2] == encodedFiller {
			return hangulFiller
		}
		return e.table.decoding[codeOf(src[i:i+2])][0]
	}
	lead, vowel, trail := slices.Index(leadLetters, letter(2)), letter(4)-firstVowel, slices.Index(trailLetters, letter(6))
	if lead < 0 || uint32(vowel) >= ucd.HangulVowels || trail < 0 {
		return dst, 1, false
	}
	return text.AppendRune(dst, ucd.JoinHangul(rune(lead), vowel, rune(trail))), spelledSize, true
}
