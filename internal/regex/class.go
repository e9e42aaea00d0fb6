package regex

import (
	"slices"
	"unicode/utf8"

	"github.com/krait/krait/internal/text/ucd"
)

const maxRune = utf8.MaxRune

// A class is a set of characters. Programs consult it only beyond ASCII, and have tables for the rest.
type class struct {
	spans      []span
	categories []category
	bitmaps    []bitmap
	negated    bool
	fold       foldKind
}

type span struct {
	low, high rune
	orUpper   bool // also holds the characters whose upper case is in range
}

func singleton(r rune, negated bool, fold foldKind) *class {
	return &class{spans: []span{{low: r, high: r}}, negated: negated, fold: fold}
}

func (c *class) contains(r rune) bool {
	listed := c.lists(c.fold.lower(r)) || c.fold == foldLocale && c.lists(upperASCII(r))
	return listed != c.negated
}

func (c *class) lists(r rune) bool {
	for _, s := range c.spans {
		if s.low <= r && r <= s.high {
			return true
		}
		if s.orUpper {
			if upper := ucd.ToUpper(r); s.low <= upper && upper <= s.high {
				return true
			}
		}
	}
	for i := range c.bitmaps {
		if c.bitmaps[i].contains(r) {
			return true
		}
	}
	for _, category := range c.categories {
		if category.contains(r) {
			return true
		}
	}
	return false
}

// mayExceedASCII errs towards true.
func (c *class) mayExceedASCII() bool { return c.negated || !c.listsOnlyASCII() }

// holdsAllBeyondASCII errs towards false.
func (c *class) holdsAllBeyondASCII() bool { return c.negated && c.listsOnlyASCII() }

func (c *class) listsOnlyASCII() bool {
	return c.fold != foldUnicode &&
		!slices.ContainsFunc(c.spans, func(s span) bool { return s.high >= utf8.RuneSelf || s.orUpper }) &&
		!slices.ContainsFunc(c.categories, func(c category) bool { return c.negated() || c >= categoryUnicodeDigit }) &&
		!slices.ContainsFunc(c.bitmaps, func(b bitmap) bool {
			return b.directory != nil || slices.Max(b.pages[wordsPerPage/2:]) != 0
		})
}

const wordsPerPage = 256 / 32

// A bitmap covers the first 256 characters, or with a directory the first 65536, in pages of 256.
type bitmap struct {
	directory []uint32 // a byte for each page
	pages     []uint32
}

func (b *bitmap) page(n int) int {
	return int(byte(b.directory[n/4] >> (n % 4 * 8)))
}

func (b *bitmap) contains(r rune) bool {
	page := int(r >> 8)
	if b.directory != nil && page < 256 {
		page = b.page(page)
	} else if page != 0 {
		return false
	}
	return b.pages[page*wordsPerPage+int(byte(r)/32)]>>(r%32)&1 != 0
}

// A category is a named class such as \d. Each is followed by its complement.
type category uint8

const (
	categoryDigit category = 2 * iota
	categorySpace
	categoryWord
	categoryLineBreak
	categoryLocaleWord
	categoryUnicodeDigit
	categoryUnicodeSpace
	categoryUnicodeWord
	categoryUnicodeLineBreak
	categoryCount
)

func (c category) negated() bool { return c&1 != 0 }

func (c category) contains(r rune) bool {
	var in bool
	switch c &^ 1 {
	case categoryDigit:
		in = '0' <= r && r <= '9'
	case categorySpace:
		in = r == ' ' || '\t' <= r && r <= '\r'
	case categoryWord, categoryLocaleWord:
		in = r == '_' || r < utf8.RuneSelf && ucd.IsAlnum(r)
	case categoryLineBreak:
		in = r == '\n'
	case categoryUnicodeDigit:
		in = ucd.IsDecimal(r)
	case categoryUnicodeSpace:
		in = ucd.IsSpace(r)
	case categoryUnicodeWord:
		in = r == '_' || ucd.IsAlnum(r)
	case categoryUnicodeLineBreak:
		in = ucd.IsLineBreak(r)
	}
	return in != c.negated()
}

// A foldKind is a way of ignoring case. The locale is always C, whose letters are ASCII's.
type foldKind uint8

const (
	foldNone foldKind = iota
	foldASCII
	foldLocale
	foldUnicode
)

func (f foldKind) lower(r rune) rune {
	switch {
	case f == foldNone:
		return r
	case 'A' <= r && r <= 'Z':
		return r + 'a' - 'A'
	case f == foldUnicode && r >= utf8.RuneSelf:
		return ucd.ToLower(r)
	}
	return r
}

func upperASCII(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return r + 'A' - 'a'
	}
	return r
}
