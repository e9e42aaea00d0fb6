package syntax

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd/names"
)

// numberValue evaluates the current token, whose form the lexer has checked.
func (p *parser) numberValue() any {
	spelling := p.textOf(p.token())
	digits := strings.ReplaceAll(spelling, "_", "")
	if len(digits) != len(spelling) && !p.hasVersion(6) {
		p.failHere("Underscores in numeric literals are only supported in Python 3.6 and greater")
	}
	base := 10
	switch {
	case len(digits) > 2 && digits[0] == '0' && strings.IndexByte("xob", digits[1]|0x20) >= 0:
		base = 0 // the prefix decides
	case digits[len(digits)-1]|0x20 == 'j':
		return complex(0, parseFloat(digits[:len(digits)-1]))
	case strings.ContainsAny(digits, ".eE"):
		return parseFloat(digits)
	}
	if small, err := strconv.ParseInt(digits, base, 64); err == nil {
		return small
	}
	if limit := p.options.MaxIntDigits; base == 10 && limit > 0 && len(digits) > limit {
		line := p.token().Line
		p.failAt(Span{line, -1, line, -1}, "Exceeds the limit (%d digits) for integer string conversion: value has %d digits; "+
			"use sys.set_int_max_str_digits() to increase the limit - Consider hexadecimal for huge integer literals "+
			"to avoid decimal conversion limits.", limit, len(digits))
	}
	large, _ := new(big.Int).SetString(digits, base)
	return large
}

func parseFloat(digits string) float64 {
	// The only possible error is overflow, and then the value is the infinity that Python wants.
	value, _ := strconv.ParseFloat(digits, 64)
	return value
}

// plainString consumes a STRING token and evaluates it.
func (p *parser) plainString() (value string, isBytes bool, kind string) {
	t := p.token()
	start, raw := t.Start, false
	for ; p.src[start] != '"' && p.src[start] != '\''; start++ {
		raw = raw || p.src[start]|0x20 == 'r'
		isBytes = isBytes || p.src[start]|0x20 == 'b'
	}
	if p.src[t.Start] == 'u' {
		kind = "u"
	}
	quotes := int32(1)
	if t.End-start >= 6 && p.src[start+1] == p.src[start] {
		quotes = 3
	}
	start, end := start+quotes, t.End-quotes
	value = p.src[start:end]
	if isBytes && !text.IsASCII(value) {
		p.failHere("bytes can only contain ASCII literal characters")
	}
	if !raw {
		value = p.unescape(t, start, end, isBytes)
	}
	p.advance()
	return value, isBytes, kind
}

// unescape evaluates the escapes in the part of a token between two offsets.
func (p *parser) unescape(t *Token, start, end int32, isBytes bool) string {
	body := p.src[start:end]
	if strings.IndexByte(body, '\\') < 0 {
		return body
	}
	u := unescaper{parser: p, token: t, start: start, body: body, isBytes: isBytes, out: make([]byte, 0, len(body))}
	for {
		plain, _, found := strings.Cut(body[u.next:], `\`)
		u.out = append(u.out, plain...)
		if !found {
			return string(u.out)
		}
		u.backslash = u.next + len(plain)
		u.next = u.backslash + 1
		u.escape()
	}
}

// An unescaper is the state of evaluating the body of one literal.
type unescaper struct {
	parser  *parser
	token   *Token
	start   int32 // of body in the source
	body    string
	isBytes bool
	out     []byte
	// backslash and next are the offsets in body of the current escape, and of what is unread.
	backslash, next int
}

func (u *unescaper) escape() {
	if u.next == len(u.body) {
		// Only the text of an f-string can end in a backslash, just before a brace.
		u.keepUnknown(rune(u.parser.src[u.token.End]))
		return
	}
	c := u.body[u.next]
	u.next++
	switch simple := strings.IndexByte(`\'"abfnrtv`, c); {
	case simple >= 0:
		u.out = append(u.out, "\\'\"\a\b\f\n\r\t\v"[simple])
	case c == '\n':
	case isOctalDigit(c):
		u.octal()
	case c == 'x':
		u.hexadecimal(`\xXX`)
	case c == 'u' && !u.isBytes:
		u.hexadecimal(`\uXXXX`)
	case c == 'U' && !u.isBytes:
		u.hexadecimal(`\UXXXXXXXX`)
	case c == 'N' && !u.isBytes:
		u.named()
	default:
		u.next--
		u.keepUnknown(rune(c))
	}
}

func (u *unescaper) keepUnknown(c rune) {
	u.out = append(u.out, '\\')
	if c < 0x80 {
		u.warn(string(c), "escape sequence")
	}
}

func (u *unescaper) add(r rune) {
	if u.isBytes {
		u.out = append(u.out, byte(r))
	} else {
		u.out = text.AppendRune(u.out, r)
	}
}

// digits consumes digits until the escape is as long as size, and returns their value.
func (u *unescaper) digits(first, size, base int, isValid func(byte) bool) uint64 {
	for u.next < min(len(u.body), u.backslash+size) && isValid(u.body[u.next]) {
		u.next++
	}
	value, _ := strconv.ParseUint(u.body[first:u.next], base, 64)
	return value
}

func (u *unescaper) octal() {
	value := u.digits(u.backslash+1, len(`\ooo`), 8, isOctalDigit)
	if value > 0o377 {
		u.warn(u.body[u.backslash+1:u.next], "octal escape sequence")
	}
	u.add(rune(value))
}

func (u *unescaper) hexadecimal(form string) {
	value := u.digits(u.next, len(form), 16, isHexDigit)
	switch complete := u.next == u.backslash+len(form); {
	case !complete && u.isBytes:
		u.parser.failHere(`(value error) invalid \x escape at position %d`, u.backslash)
	case !complete:
		u.fail("truncated " + form + " escape")
	case value > unicode.MaxRune:
		u.fail("illegal Unicode character")
	}
	u.add(rune(value))
}

func (u *unescaper) named() {
	const malformed = `malformed \N character escape`
	rest, ok := strings.CutPrefix(u.body[u.next:], "{")
	if !ok {
		u.fail(malformed)
	}
	name, _, closed := strings.Cut(rest, "}")
	if u.next += 1 + len(name); !closed || name == "" {
		u.fail(malformed)
	}
	u.next++
	r, found := names.Lookup(name)
	if !found {
		u.fail("unknown Unicode character name")
	}
	u.add(r)
}

func (u *unescaper) fail(reason string) {
	u.parser.failHere("(unicode error) 'unicodeescape' codec can't decode bytes in position %d-%d: %s", u.backslash, u.next-1, reason)
}

// warn reports the first doubtful escape of a literal.
func (u *unescaper) warn(escape, what string) {
	p := u.parser
	if p.warn == nil || p.quiet || p.warned >= u.token.End {
		return
	}
	p.warned = u.token.End
	before := p.src[:int(u.start)+u.backslash]
	line := u.token.Line + int32(strings.Count(before[u.token.Start:], "\n"))
	col := int32(len(before) - strings.LastIndexByte(before, '\n') - 1)
	const consequence = "Such sequences will not work in the future. "
	advice := fmt.Sprintf(`Did you mean "\\%s"? A raw string is also an option.`, escape)
	fault := fmt.Sprintf(`"\%s" is an invalid %s. `, escape, what)
	warning := errorAt(p.src, SyntaxError, Span{line, col, line, col + 2}, fault+consequence+advice)
	if err := p.warn(warning); err != nil {
		if err == error(warning) {
			warning.Msg = fault + advice
		}
		panic(diagnosis{err})
	}
}
