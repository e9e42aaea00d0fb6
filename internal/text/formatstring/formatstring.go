// Package formatstring takes apart the templates of str.format.
//
//	template: (literal | "{{" | "}}" | "{" name ["!" conversion] [":" spec] "}")*
//	name:     key ("." attribute | "[" key "]")*
//
// Parsing goes one piece at a time and allocates nothing. Errors are the
// messages of Python's ValueError.
package formatstring

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd"
)

// An Error is a malformed template.
type Error string

func (e Error) Error() string { return string(e) }

// A Piece is literal text and the replacement field, if any, that follows it.
type Piece struct {
	Literal    string
	HasField   bool
	Name       string
	Conversion rune // 0 if none
	Spec       string
	NestedSpec bool // whether Spec holds fields of its own
}

// Parse reads the first piece of a template, and returns the rest.
func (p *Piece) Parse(template string) (rest string, err error) {
	i := 0
	for i < len(template) && template[i] != '{' && template[i] != '}' {
		i++
	}
	*p = Piece{Literal: template[:i]}
	switch {
	case i == len(template):
		return "", nil
	case i+1 < len(template) && template[i+1] == template[i]:
		p.Literal = template[:i+1]
		return template[i+2:], nil
	case template[i] == '}' || i+1 == len(template):
		return "", Error("Single '" + template[i:i+1] + "' encountered in format string")
	}
	p.HasField = true
	return p.parseName(template[i+1:])
}

func (p *Piece) parseName(field string) (rest string, err error) {
	inBrackets := false
	for i := range len(field) {
		c := field[i]
		if inBrackets || c == '[' {
			inBrackets = c != ']'
			continue
		}
		p.Name, rest = field[:i], field[i+1:]
		switch c {
		case '{':
			return "", Error("unexpected '{' in field name")
		case '}':
			return rest, nil
		case '!':
			return p.parseConversion(rest)
		case ':':
			return p.parseSpec(rest)
		}
	}
	return "", Error("expected '}' before end of string")
}

func (p *Piece) parseConversion(field string) (rest string, err error) {
	if field == "" {
		return "", Error("end of string while looking for conversion specifier")
	}
	var size int
	p.Conversion, size = text.DecodeRune(field)
	switch rest = field[size:]; {
	case rest == "":
		return p.parseSpec(rest)
	case rest[0] == '}':
		return rest[1:], nil
	case rest[0] == ':':
		return p.parseSpec(rest[1:])
	}
	return "", Error("expected ':' after conversion specifier")
}

func (p *Piece) parseSpec(field string) (rest string, err error) {
	depth := 1
	for i := range len(field) {
		switch field[i] {
		case '{':
			p.NestedSpec = true
			depth++
		case '}':
			if depth--; depth == 0 {
				p.Spec = field[:i]
				return field[i+1:], nil
			}
		}
	}
	return "", Error("unmatched '{' in format spec")
}

// A Key is one component of a field's name.
type Key struct {
	Text        string
	Number      int // -1 unless Text is a decimal number
	IsAttribute bool
}

// FirstKey returns the component of a field's name that chooses an argument.
func FirstKey(name string) (key Key, rest string, err error) {
	key.Text, rest = cutComponent(name)
	key.Number, err = parseNumber(key.Text)
	return key, rest, err
}

// NextKey returns the attribute or item at the start of the non-empty rest of a name.
func NextKey(name string) (key Key, rest string, err error) {
	switch name[0] {
	case '.':
		key.IsAttribute, key.Number = true, -1
		key.Text, rest = cutComponent(name[1:])
	case '[':
		var closed bool
		if key.Text, rest, closed = strings.Cut(name[1:], "]"); !closed {
			return key, "", Error("Missing ']' in format string")
		}
		key.Number, err = parseNumber(key.Text)
	default:
		return key, "", Error("Only '.' or '[' may follow ']' in format field specifier")
	}
	if key.Text == "" {
		err = Error("Empty attribute in format string")
	}
	return key, rest, err
}

func cutComponent(name string) (component, rest string) {
	i := 0
	for i < len(name) && name[i] != '.' && name[i] != '[' {
		i++
	}
	return name[:i], name[i:]
}

func parseNumber(s string) (int, error) {
	if s == "" {
		return -1, nil
	}
	number := 0
	for s != "" {
		r, size := text.DecodeRune(s)
		digit := ucd.Decimal(r)
		if digit < 0 {
			return -1, nil
		}
		if number > (math.MaxInt-digit)/10 {
			return -1, Error("Too many decimal digits in format string")
		}
		number, s = number*10+digit, s[size:]
	}
	return number, nil
}
