package regex

import (
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
)

// These test the text around a position.

func (a anchor) holds(subject string, pos int) bool {
	switch a {
	case atBeginning:
		return pos == 0
	case atBeginningOfLine:
		return pos == 0 || subject[pos-1] == '\n'
	case atEnd:
		return pos == len(subject) || pos == len(subject)-1 && subject[pos] == '\n'
	case atEndOfLine:
		return pos == len(subject) || subject[pos] == '\n'
	}
	return pos == len(subject)
}

// step returns the position after the character at pos if that is a member longer than a byte, or -1.
func (t *charTest) step(subject string, pos int) int {
	if t.wide != nil && subject[pos] >= utf8.RuneSelf {
		if r, size := text.DecodeRune(subject[pos:]); t.wide.contains(r) {
			return pos + size
		}
	}
	return -1
}

// scan takes up to most members from pos. It returns where the first fewest end, which is past end if there are too few.
func (t *charTest) scan(subject string, pos, fewest, most int) (shortest, end int) {
	shortest = unbounded
	for taken := 0; ; taken++ {
		if taken == fewest {
			shortest = pos
		}
		if taken == most || pos >= len(subject) {
			return shortest, pos
		}
		if b := subject[pos]; t.table[b] || t.wideAll && b >= utf8.RuneSelf {
			pos += text.SizeFromLead(b)
		} else if next := t.step(subject, pos); next >= 0 {
			pos = next
		} else {
			return shortest, pos
		}
	}
}

func (t *charTest) follows(subject string, pos int) bool {
	return pos < len(subject) && (t.table[subject[pos]] || t.wide != nil && t.step(subject, pos) >= 0)
}

func (t *charTest) precedes(subject string, pos int) bool {
	if pos == 0 {
		return false
	}
	if b := subject[pos-1]; t.wide == nil || b < utf8.RuneSelf {
		return t.table[b]
	}
	r, _ := text.DecodeLastRune(subject[:pos])
	return t.wide.contains(r)
}
