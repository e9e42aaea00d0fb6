// Package formatspec implements the mini-language of format() and f-strings:
//
//	[[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type]
//
// Parse makes a Spec, whose Append methods add a formatted value to a buffer and
// allocate nothing in the usual cases. Every error is the text of a ValueError.
// The type n follows the C locale.
package formatspec

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd"
)

// A Subject is the kind of value that a specification is for.
type Subject uint8

// The subjects differ in their default alignment and type, and in what they allow.
const (
	ForString Subject = iota
	ForInt
	ForFloat
	ForComplex
)

// A Spec is a parsed format specification.
type Spec struct {
	Fill             string // one character
	Width            int
	Precision        int  // -1 if absent
	Type             rune // 0 if absent for a float or complex
	Align            byte // one of < > ^ =
	Sign             byte // one of + - space, or 0 if absent
	Grouping         byte // a comma, an underscore or 0
	FractionGrouping byte
	NoNegativeZero   bool
	Alternate        bool
	ZeroPadded       bool // the fill comes from a zero before the width
}

// A complaint is the message of a ValueError, which unlike Go's errors is a sentence.
type complaint string

func (c complaint) Error() string { return string(c) }

func complain(format string, args ...any) error { return complaint(fmt.Sprintf(format, args...)) }

type scanner struct {
	rest string
	err  error
}

func (s *scanner) accept(c byte) bool {
	if s.rest == "" || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// number reads decimal digits of any script, or returns -1.
func (s *scanner) number() int {
	n := -1
	for s.rest != "" {
		digit, size := int(s.rest[0]-'0'), 1
		if s.rest[0] >= utf8.RuneSelf {
			var r rune
			r, size = text.DecodeRune(s.rest)
			digit = ucd.Decimal(r)
		}
		if uint(digit) > 9 {
			break
		}
		if n > (math.MaxInt-digit)/10 {
			s.fail(complaint("Too many decimal digits in format string"))
			break
		}
		n, s.rest = max(n, 0)*10+digit, s.rest[size:]
	}
	return n
}

func (s *scanner) grouping() byte {
	var separator, other byte
	switch {
	case s.accept(','):
		separator, other = ',', '_'
	case s.accept('_'):
		separator, other = '_', ','
	default:
		return 0
	}
	if s.accept(other) {
		s.fail(complaint("Cannot specify both ',' and '_'."))
	}
	return separator
}

func isAlignment(c byte) bool { return c == '<' || c == '>' || c == '^' || c == '=' }

// Parse reads a specification and checks that it suits the subject. typeName appears in messages.
func Parse(source, typeName string, subject Subject) (Spec, error) {
	spec := Spec{Precision: -1}
	s := scanner{rest: source}
	if _, size := text.DecodeRune(source); size < len(source) && isAlignment(source[size]) {
		spec.Fill, spec.Align, s.rest = source[:size], source[size], source[size+1:]
	} else if source != "" && isAlignment(source[0]) {
		spec.Align, s.rest = source[0], source[1:]
	}
	if signed := s.rest; s.accept('+') || s.accept('-') || s.accept(' ') {
		spec.Sign = signed[0]
	}
	spec.NoNegativeZero = s.accept('z')
	spec.Alternate = s.accept('#')
	if spec.Fill == "" {
		spec.Fill = " "
		if s.accept('0') {
			spec.Fill, spec.ZeroPadded = "0", true
			if spec.Align == 0 && subject != ForString {
				spec.Align = '='
			}
		}
	}
	spec.Width = max(s.number(), 0)
	spec.Grouping = s.grouping()
	if s.accept('.') {
		spec.Precision = s.number()
		spec.FractionGrouping = s.grouping()
		if spec.Precision < 0 && spec.FractionGrouping == 0 {
			s.fail(complaint("Format specifier missing precision"))
		}
	}
	if s.err != nil {
		return spec, s.err
	}
	switch r, size := text.DecodeRune(s.rest); {
	case size < len(s.rest):
		return spec, complain("Invalid format specifier '%s' for object of type '%s'", source, typeName)
	case size > 0:
		spec.Type = r
	case subject == ForString:
		spec.Type = 's'
	case subject == ForInt:
		spec.Type = 'd'
	}
	if spec.Align == 0 {
		spec.Align = '>'
		if subject == ForString {
			spec.Align = '<'
		}
	}
	if err := spec.checkGrouping(); err != nil {
		return spec, err
	}
	return spec, spec.check(typeName, subject)
}

func (s *Spec) typeIn(types string) bool {
	return s.Type < utf8.RuneSelf && strings.IndexByte(types, byte(s.Type)) >= 0
}

func (s *Spec) quotedType() string {
	if s.Type > ' ' && s.Type < utf8.RuneSelf {
		return "'" + string(s.Type) + "'"
	}
	return fmt.Sprintf(`'\x%x'`, s.Type)
}

func (s *Spec) checkGrouping() error {
	separator := s.Grouping
	if separator == 0 || s.typeIn("deEfFgG%\x00") || separator == '_' && s.typeIn("boxX") {
		if separator = s.FractionGrouping; separator == 0 || s.Type != 'n' {
			return nil
		}
	}
	return complain("Cannot specify '%c' with %s.", separator, s.quotedType())
}

// WantsFloat reports whether an int must be converted to a float for this specification.
func (s *Spec) WantsFloat() bool { return 'e' <= s.Type|0x20 && s.Type|0x20 <= 'g' || s.Type == '%' }

func (s *Spec) check(typeName string, subject Subject) error {
	switch {
	case subject == ForString && s.Type == 's':
		return s.checkString()
	case subject == ForInt && s.typeIn("dxXbocn"):
		return s.checkInt()
	case subject == ForInt && s.WantsFloat(), subject == ForFloat && s.typeIn("f\x00eEFgGn%"):
		return s.checkPrecision()
	case subject == ForComplex && s.typeIn("f\x00eEFgGn"):
		return s.checkComplex()
	}
	return complain("Unknown format code %s for object of type '%s'", s.quotedType(), typeName)
}

func (s *Spec) checkString() error {
	var refused string
	switch {
	case s.Sign == ' ':
		refused = "Space"
	case s.Sign != 0:
		refused = "Sign"
	case s.NoNegativeZero:
		refused = "Negative zero coercion (z)"
	case s.Alternate:
		refused = "Alternate form (#)"
	case s.Align == '=':
		refused = "'=' alignment"
	default:
		return nil
	}
	return complaint(refused + " not allowed in string format specifier")
}

func (s *Spec) checkInt() error {
	switch {
	case s.Precision >= 0:
		return complaint("Precision not allowed in integer format specifier")
	case s.NoNegativeZero:
		return complaint("Negative zero coercion (z) not allowed in integer format specifier")
	case s.Type == 'c' && s.Sign != 0:
		return complaint("Sign not allowed with integer format specifier 'c'")
	case s.Type == 'c' && s.Alternate:
		return complaint("Alternate form (#) not allowed with integer format specifier 'c'")
	}
	return nil
}

func (s *Spec) checkPrecision() error {
	if s.Precision > math.MaxInt32 {
		return errors.New("precision too big")
	}
	return nil
}

func (s *Spec) checkComplex() error {
	switch {
	case s.Fill == "0":
		return complaint("Zero padding is not allowed in complex format specifier")
	case s.Align == '=':
		return complaint("'=' alignment flag is not allowed in complex format specifier")
	}
	return s.checkPrecision()
}

// Size bounds the bytes that the width and precision can add to a result. It saturates.
func (s *Spec) Size() int {
	const huge = math.MaxInt / 16
	size := min(s.Width, huge) * len(s.Fill)
	if s.Type != 's' {
		size += 3 * min(max(s.Precision, 0), huge)
	}
	return size
}
