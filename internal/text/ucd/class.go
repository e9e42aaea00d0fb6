// Package ucd answers questions about single code points from the Unicode
// Character Database, version 16.0, with Python's definitions of the classes.
//
// The tables are static two-level tries, written by tools/ucdgen: the high bits
// of a code point choose a block, shared between all ranges that are alike, and
// the low bits choose a record.
package ucd

import "unicode/utf8"

const (
	blockBits = 7
	blockMask = 1<<blockBits - 1
)

type flags uint16

const (
	alpha flags = 1 << iota
	decimal
	digit
	numeric
	space
	lineBreak
	printable
	lower
	upper
	title
	caseIgnorable
	identifierStart
	identifierContinue
)

// A Set is a class of characters. Unlike a function, it can be passed to a loop without costing a call for each.
type Set flags

// The sets, as the functions below describe them.
const (
	Letters         = Set(alpha)
	Alphanumerics   = Set(alpha | numeric)
	Decimals        = Set(decimal)
	Digits          = Set(digit)
	Numerics        = Set(numeric)
	Spaces          = Set(space)
	Printables      = Set(printable)
	LowerCase       = Set(lower)
	UpperCase       = Set(upper)
	Cased           = Set(lower | upper | title)
	IdentifierParts = Set(identifierContinue)
)

// SetsOf returns the union of the sets that hold r.
func SetsOf(r rune) Set { return Set(classOf(r).flags) }

// SetsOfASCII is SetsOf for a character of the first block.
func SetsOfASCII(c byte) Set { return Set(classRecords[classIndices[c&blockMask]].flags) }

// A Case names one of the case mappings.
type Case uint8

// The case mappings.
const (
	Lower Case = iota
	Upper
	Title
	Fold
)

// class is what str's methods need to know of a code point.
type class struct {
	caseDeltas [4]int32 // distance to the first code point of each mapping
	flags      flags
	digit      int8
	expansion  uint8 // index in caseExpansions, or 0 when every mapping is one code point
}

func classOf(r rune) *class {
	if uint32(r) > utf8.MaxRune {
		r = utf8.MaxRune
	}
	return &classRecords[classIndices[int(classBlocks[r>>blockBits])<<blockBits|int(r&blockMask)]]
}

// IsAlpha reports whether r is a letter.
func IsAlpha(r rune) bool { return classOf(r).flags&alpha != 0 }

// IsAlnum reports whether r is a letter or has a numeric value.
func IsAlnum(r rune) bool { return classOf(r).flags&(alpha|numeric) != 0 }

// IsDecimal reports whether r is a digit of a positional base-ten system.
func IsDecimal(r rune) bool { return classOf(r).flags&decimal != 0 }

// IsSpace reports whether str.split treats r as white space.
func IsSpace(r rune) bool { return classOf(r).flags&space != 0 }

// IsLineBreak reports whether str.splitlines ends a line at r.
func IsLineBreak(r rune) bool { return classOf(r).flags&lineBreak != 0 }

// IsPrintable reports whether repr shows r unescaped.
func IsPrintable(r rune) bool { return classOf(r).flags&printable != 0 }

// IsLower reports whether r is lower case.
func IsLower(r rune) bool { return classOf(r).flags&lower != 0 }

// IsUpper reports whether r is upper case.
func IsUpper(r rune) bool { return classOf(r).flags&upper != 0 }

// IsTitle reports whether r is one of the title-case digraphs, such as U+01C5.
func IsTitle(r rune) bool { return classOf(r).flags&title != 0 }

// IsCased reports whether r is lower, upper or title case.
func IsCased(r rune) bool { return classOf(r).flags&(lower|upper|title) != 0 }

// IsCaseIgnorable reports whether context-dependent casing rules look past r.
func IsCaseIgnorable(r rune) bool { return classOf(r).flags&caseIgnorable != 0 }

// IsIdentifierStart reports whether r is an underscore or has the property XID_Start.
func IsIdentifierStart(r rune) bool { return classOf(r).flags&identifierStart != 0 }

// IsIdentifierContinue reports whether r has the property XID_Continue.
func IsIdentifierContinue(r rune) bool { return classOf(r).flags&identifierContinue != 0 }

// Digit returns the value of a digit, or -1.
func Digit(r rune) int { return int(classOf(r).digit) }

// Decimal returns the value of a decimal digit, or -1.
func Decimal(r rune) int {
	if c := classOf(r); c.flags&decimal != 0 {
		return int(c.digit)
	}
	return -1
}

// ToLower returns the first code point of r's lower-case form.
func ToLower(r rune) rune { return r + classOf(r).caseDeltas[Lower] }

// ToUpper returns the first code point of r's upper-case form.
func ToUpper(r rune) rune { return r + classOf(r).caseDeltas[Upper] }

// ToCase returns the first code point that r maps to. Where r has a mapping to
// several code points, expansion is the whole result; otherwise it is empty.
func ToCase(to Case, r rune) (first rune, expansion string) {
	c := classOf(r)
	return r + c.caseDeltas[to], caseExpansions[c.expansion][to]
}
