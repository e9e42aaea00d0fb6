package text

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode/utf8"
)

// AppendReplace appends s with the first count occurrences of old replaced.
func (a Alphabet) AppendReplace(buf []byte, s, old, with string, count int) []byte {
	for n := range count {
		i := 0
		if old != "" {
			i = Index(s, old)
		} else if n > 0 && s != "" {
			_, i = a.first(s)
		}
		if i < 0 {
			break // another thread changed the bytes behind a View
		}
		buf = append(append(buf, s[:i]...), with...)
		s = s[i+len(old):]
	}
	return append(buf, s...)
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

// ZeroPad inserts count zeros at the start of s, after any sign.
func ZeroPad(s string, count int) string {
	buf := make([]byte, 0, len(s)+count)
	if s != "" && (s[0] == '+' || s[0] == '-') {
		buf, s = append(buf, s[0]), s[1:]
	}
	return Freeze(append(AppendRepeat(buf, "0", count), s...))
}

// AppendRepeat appends count copies of s.
func AppendRepeat(buf []byte, s string, count int) []byte {
	if count <= 0 {
		return buf
	}
	start := len(buf)
	end := start + count*len(s)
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
	plain := ASCIIPrefixLen(data)
	if plain == len(data) {
		return data
	}
	buf := append(make([]byte, 0, 2*len(data)-plain), data[:plain]...)
	for i := plain; i < len(data); i++ {
		buf = utf8.AppendRune(buf, rune(data[i]))
	}
	return Freeze(buf)
}

// Reverse fills dst, which is as long as s, with the code points of s in reverse order.
func Reverse(dst []byte, s string) {
	end := len(dst)
	for i := 0; i < len(s); {
		size := SizeFromLead(s[i])
		end -= size
		for j := range size {
			dst[end+j] = s[i+j]
		}
		i += size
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
		binary.LittleEndian.PutUint64(dst, word(s))
		binary.LittleEndian.PutUint64(dst[n-8:], word(s[n-8:]))
	case n >= 4:
		binary.LittleEndian.PutUint32(dst, halfWord(s))
		binary.LittleEndian.PutUint32(dst[n-4:], halfWord(s[n-4:]))
	case n > 0:
		dst[0], dst[n/2], dst[n-1] = s[0], s[n/2], s[n-1]
	}
	return rest
}

func halfWord(s string) uint32 {
	_ = s[3]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}
