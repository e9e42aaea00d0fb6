package binascii

import (
	"bytes"
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// fromQuoted decodes quoted-printable data. In a header, underscores stand for spaces.
//
//py:function binascii.a2b_qp(data, header=False)
func fromQuoted(rest encoded, header bool) []byte {
	data := make([]byte, 0, len(rest))
	for len(rest) > 0 {
		c := rest[0]
		switch rest = rest[1:]; {
		case c == '_' && header:
			data = append(data, ' ')
		case c != '=':
			data = append(data, c)
		case len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r':
			_, rest, _ = bytes.Cut(rest, []byte("\n"))
		case rest[0] == '=':
			data, rest = append(data, '='), rest[1:]
		case len(rest) > 1 && text.HexValue(rest[0]) >= 0 && text.HexValue(rest[1]) >= 0:
			data, rest = append(data, byte(text.HexValue(rest[0])<<4|text.HexValue(rest[1]))), rest[2:]
		default:
			data = append(data, '=')
		}
	}
	return data
}

const maxQuotedLine = 76

// A quoter writes quoted-printable lines (RFC 2045).
type quoter struct {
	quoteTabs, isText, header bool
	newline                   string
	output                    []byte
	column                    int
}

// toQuoted encodes data as quoted-printable. Line ends are kept if istext is true, and blanks
// within a line unless quotetabs is. In a header, spaces become underscores.
//
//py:function binascii.b2a_qp(data, quotetabs=False, istext=True, header=False)
func toQuoted(t *object.Thread, data []byte, quoteTabs, isText, header bool) ([]byte, error) {
	if err := t.ReserveEach(len(data), len("=00")); err != nil {
		return nil, err
	}
	q := quoter{quoteTabs: quoteTabs, isText: isText, header: header, newline: "\n"}
	if first := bytes.IndexByte(data, '\n'); first > 0 && data[first-1] == '\r' {
		q.newline = "\r\n"
	}
	for len(data) > 0 {
		data = q.write(data[0], data[1:])
	}
	return q.output, nil
}

// write encodes c, and returns what follows it.
func (q *quoter) write(c byte, rest []byte) []byte {
	switch {
	case q.needsEscape(c, rest):
		q.wrapFor(len("=00"))
		q.output = fmt.Appendf(q.output, "=%02X", c)
	case q.isText && c == '\n':
		q.endLine()
	case q.isText && c == '\r' && len(rest) > 0 && rest[0] == '\n':
		q.endLine()
		return rest[1:]
	default:
		if len(rest) == 0 || rest[0] == '\n' {
			q.column++
		} else {
			q.wrapFor(1)
		}
		if q.header && c == ' ' {
			c = '_'
		}
		q.output = append(q.output, c)
	}
	return rest
}

func (q *quoter) needsEscape(c byte, rest []byte) bool {
	switch c {
	case '_':
		return q.header
	case '.': // alone on a line, it would end an SMTP message
		return q.column == 0 && (len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r' || rest[0] == 0)
	case '\r', '\n':
		return !q.isText
	case ' ', '\t':
		return q.quoteTabs || len(rest) == 0
	}
	return c == '=' || c < ' ' || c > '~'
}

// wrapFor makes room on the line for width characters, and an equals sign after them.
func (q *quoter) wrapFor(width int) {
	if q.column+width >= maxQuotedLine {
		q.output, q.column = append(append(q.output, '='), q.newline...), 0
	}
	q.column += width
}

// endLine escapes a blank at the end of the line, which mail might strip.
func (q *quoter) endLine() {
	if last := len(q.output) - 1; last >= 0 && (q.output[last] == ' ' || q.output[last] == '\t') {
		q.output = fmt.Appendf(q.output[:last], "=%02X", q.output[last])
	}
	q.output, q.column = append(q.output, q.newline...), 0
}
