package syntax

import "strings"

func isHexDigit(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }
func isOctalDigit(c byte) bool  { return c-'0' < 8 }
func isBinaryDigit(c byte) bool { return c-'0' < 2 }

func (l *lexer) number() {
	if l.peekAt(0) == '0' {
		switch l.peekAt(1) | 0x20 {
		case 'x':
			l.radixInteger("hexadecimal", isHexDigit)
			return
		case 'o':
			l.radixInteger("octal", isOctalDigit)
			return
		case 'b':
			l.radixInteger("binary", isBinaryDigit)
			return
		}
	}
	if !l.digitPart() {
		return
	}
	integerEnd := l.pos
	if l.peekAt(0) == '.' {
		if l.pos++; !l.digitPart() {
			return
		}
	}
	if !l.exponent() {
		return
	}
	if l.peekAt(0)|0x20 == 'j' {
		l.pos++
		l.endNumber("imaginary")
		return
	}
	digits := l.src[l.start.offset:l.pos]
	if l.pos == integerEnd && digits[0] == '0' && l.peekAt(0)|0x20 != 'e' && !l.extraTokens {
		if significant := strings.TrimLeft(digits, "0_"); significant != "" {
			l.failAtToken(l.pos-len(significant), "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
			return
		}
	}
	l.endNumber("decimal")
}

// digitPart scans optional decimal digits, with single underscores between them.
func (l *lexer) digitPart() bool {
	for isDigit(l.peekAt(0)) {
		if l.pos++; l.peekAt(0) == '_' {
			if l.pos++; !isDigit(l.peekAt(0)) {
				l.fail("invalid decimal literal")
				return false
			}
		}
	}
	return true
}

func (l *lexer) exponent() bool {
	if l.peekAt(0)|0x20 != 'e' {
		return true
	}
	switch next := l.peekAt(1); {
	case isDigit(next):
		l.pos++
	case next == '+' || next == '-':
		if l.pos += 2; !isDigit(l.peekAt(0)) {
			l.fail("invalid decimal literal")
			return false
		}
	}
	return l.digitPart()
}

func (l *lexer) radixInteger(radix string, isValid func(byte) bool) {
	l.pos += 2
	for more := true; more; more = l.peekAt(0) == '_' {
		if l.peekAt(0) == '_' {
			l.pos++
		}
		first := l.pos
		for isValid(l.peekAt(0)) {
			l.pos++
		}
		if c := l.peekAt(0); isDigit(c) {
			l.pos++
			l.fail("invalid digit '%c' in %s literal", c, radix)
			return
		}
		if l.pos == first {
			l.fail("invalid %s literal", radix)
			return
		}
	}
	l.endNumber(radix)
}

// endNumber emits a number unless a name runs into it. A keyword may, as in "1if x else 2", with a warning.
func (l *lexer) endNumber(what string) {
	if c := l.peekAt(0); c < 0x80 && isNameStart(c) && !l.extraTokens {
		if !startsWithOperatorWord(l.src[l.pos:]) {
			l.fail("invalid %s literal", what)
			return
		}
		if l.warn != nil {
			if err := l.warn(l.errorBefore(l.here(), "invalid %s literal", what)); err != nil {
				l.stop(lexicalFault{err: err, urgent: true})
				return
			}
		}
	}
	l.emit(Number)
}

func startsWithOperatorWord(s string) bool {
	for _, word := range [...]string{"and", "else", "for", "if", "in", "is", "not", "or"} {
		if rest, ok := strings.CutPrefix(s, word); ok {
			return word[0] == 'i' || rest == "" || !isNamePart(rest[0])
		}
	}
	return false
}
