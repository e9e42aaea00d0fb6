package text

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// AppendReplace appends s with the first count occurrences of old replaced. All says that there are no others.
func (a Alphabet) AppendReplace(buf []byte, s, old, with string, count int, all bool) []byte {
	if all && len(old) == 1 && len(with) == 1 {
		return appendReplacedByte(buf, s, old[0], with[0])
	}
	for n := range count {
		i := 0
		if old != "" {
			i = Index(s, old)
		} else if n > 0 && s != "" {
			_, i = a.first(s)
		}
		if i < 0 {
			break
		}
		buf = append(append(buf, s[:i]...), with...)
		s = s[i+len(old):]
	}
	return append(buf, s...)
}

func appendReplacedByte(buf []byte, s string, old, with byte) []byte {
	start := len(buf)
	buf = append(buf, s...)
	dst, i := buf[start:], 0
	for ; i+8 <= len(s); i += 8 {
		w := word(s, i)
		putWord(dst, i, w^bytesEqual(w, old)>>7*uint64(old^with))
	}
	for ; i < len(s); i++ {
		if s[i] == old {
			dst[i] = with
		}
	}
	return buf
}

// AppendPadded appends s between the given numbers of fill characters.
func AppendPadded(buf []byte, s, fill string, left, right int) []byte {
	return AppendRepeat(append(AppendRepeat(buf, fill, left), s...), fill, right)
}

// Padding divides the room between a length and a width among the sides to be padded.
func Padding(length, width int, sides Sides) (left, right int) {
	room := max(width, length) - length
	switch sides {
	case Left:
		return room, 0
	case Right:
		return 0, room
	}
	// An odd character goes to the left only when the width is odd too.
	left = room/2 + room&width&1
	return left, room - left
}

// AppendZeroPadded appends s with count zeros at its start, after any sign.
func AppendZeroPadded(buf []byte, s string, count int) []byte {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		buf, s = append(buf, s[0]), s[1:]
	}
	return append(AppendRepeat(buf, "0", count), s...)
}

// AppendRepeat appends count copies of s.
func AppendRepeat(buf []byte, s string, count int) []byte {
	if count <= 0 {
		return buf
	}
	start := len(buf)
	end := start + count*len(s)
	if len(s) == 1 && count <= 256 {
		for ; count >= 8; count -= 8 {
			buf = binary.LittleEndian.AppendUint64(buf, uint64(s[0])*lowBits)
		}
		for range count {
			buf = append(buf, s[0])
		}
		return buf
	}
	for buf = append(buf, s...); len(buf) < end; {
		buf = append(buf, buf[start:start+min(len(buf)-start, end-len(buf))]...)
	}
	return buf
}

// ExpandedSize returns the size of ExpandTabs' result, or math.MaxInt if that overflows.
func (a Alphabet) ExpandedSize(s string, tabSize int) int {
	size := 0
	a.walkTabs(s, tabSize, func(run string, spaces int) {
		size += min(len(run)+spaces, math.MaxInt-size)
	})
	return size
}

// ExpandTabs replaces each tab by the spaces that lead to the next multiple of tabSize columns.
func (a Alphabet) ExpandTabs(s string, tabSize int) string {
	buf := make([]byte, 0, a.ExpandedSize(s, tabSize))
	a.walkTabs(s, tabSize, func(run string, spaces int) {
		buf = AppendRepeat(append(buf, run...), " ", spaces)
	})
	return Freeze(buf)
}

// walkTabs visits each run of s between tabs, with the number of spaces that follow it.
func (a Alphabet) walkTabs(s string, tabSize int, visit func(run string, spaces int)) {
	for {
		run, rest, found := strings.Cut(s, "\t")
		if !found || tabSize <= 0 {
			visit(run, 0)
		} else {
			// Each run starts at a tab stop, so earlier ones do not matter.
			column := a.Len(run[strings.LastIndexAny(run, "\r\n")+1:])
			visit(run, tabSize-column%tabSize)
		}
		if !found {
			return
		}
		s = rest
	}
}

// FromLatin1 returns the text whose code points are the given bytes.
func FromLatin1(data string) string {
	if IsASCII(data) {
		return data
	}
	return Freeze(AppendLatin1(nil, data))
}

// AppendLatin1 appends the text whose code points are the given bytes.
func AppendLatin1(buf []byte, data string) []byte {
	end := len(buf)
	room := slices.Grow(buf, 2*len(data))[:end+2*len(data)]
	for i := 0; i < len(data); {
		if i+8 <= len(data) {
			w := word(data, i)
			putWord(room, end, w)
			plain := bits.TrailingZeros64(w&highBits) / 8
			if i, end = i+plain, end+plain; plain == 8 {
				continue
			}
		}
		if c := data[i]; c < utf8.RuneSelf {
			room[end], end = c, end+1
		} else {
			room[end], room[end+1], end = 0xC0|c>>6, c&0xBF, end+2
		}
		i++
	}
	return room[:end]
}

// Reverse fills dst, which is as long as s, with the code points of s in reverse order.
func Reverse(dst []byte, s string) {
	end := len(dst)
	for i := 0; i < len(s); {
		switch c := s[i]; {
		case c < utf8.RuneSelf:
			dst[end-1], end, i = c, end-1, i+1
		case c < 0xE0:
			dst[end-2], dst[end-1], end, i = c, s[i+1], end-2, i+2
		case c < 0xF0:
			dst[end-3], dst[end-2], dst[end-1], end, i = c, s[i+1], s[i+2], end-3, i+3
		default:
			end, i = end-copy(dst[end-4:end], s[i:]), i+4
		}
	}
}

// reverseBytes fills dst, which is as long as s, with the bytes of s in reverse order.
func reverseBytes(dst []byte, s string) {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		putWord(dst, i, bits.ReverseBytes64(word(s, len(s)-8-i)))
	}
	for ; i < len(s); i++ {
		dst[i] = s[len(s)-1-i]
	}
}

// ReverseInPlace is slices.Reverse, a word at a time.
func ReverseInPlace(data []byte) {
	low, high := 0, len(data)
	for ; high-low >= 16; low, high = low+8, high-8 {
		first, last := word(View(data), low), word(View(data), high-8)
		putWord(data, low, bits.ReverseBytes64(last))
		putWord(data, high-8, bits.ReverseBytes64(first))
	}
	slices.Reverse(data[low:high])
}

// PutStrided fills dst with the bytes of s from start on, at intervals of step.
func PutStrided(dst []byte, s string, start, step int) {
	if step == -1 {
		reverseBytes(dst, s[start+1-len(dst):start+1])
		return
	}
	for i := range dst {
		dst[i], start = s[start], start+step
	}
}

// Put copies s to the start of dst, and returns the room after it. Short pieces,
// which most are, move as two overlapping words instead of through a call.
func Put(dst []byte, s string) []byte {
	n := len(s)
	rest := dst[n:]
	switch {
	case n > 16:
		copy(dst, s)
	case n >= 8:
		putWord(dst, 0, word(s, 0))
		putWord(dst, n-8, word(s, n-8))
	case n >= 4:
		binary.LittleEndian.PutUint32(dst, halfWord(s, 0))
		binary.LittleEndian.PutUint32(dst[n-4:], halfWord(s, n-4))
	case n > 0:
		dst[0], dst[n/2], dst[n-1] = s[0], s[n/2], s[n-1]
	}
	return rest
}
