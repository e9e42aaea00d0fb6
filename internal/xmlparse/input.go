package xmlparse

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/codec"
)

// malformed stands for input that its encoding does not define. It is never valid UTF-8.
const malformed = 0xFF

// input turns bytes into UTF-8, and follows the position in them.
type input struct {
	forced            string // the encoding that the program chose, if any
	started, detected bool
	utf16             codec.Wide // its UnitSize is zero for other encodings
	charset           *[256]rune // nil unless each byte is one character
	undecoded         []byte
	arrived           []byte // decoded, but not yet in the scanner's text
	stuckAt           int    // the size of the text when a scan last made no progress

	counted             int // the offset in the text that the rest describe
	line, column, index int
	afterReturn         bool
}

// ForceUTF8 overrides the document's encoding, unless parsing has begun.
func (p *Parser) ForceUTF8() {
	if !p.input.started {
		p.input.forced = "utf-8"
	}
}

// Position returns the line, the column and the byte index of the current event or of the error.
func (p *Parser) Position() (line, column, index int) {
	p.input.count(p.buffer, p.event)
	return p.input.line, p.input.column, p.input.index
}

// Context returns the buffered input from the current event on.
func (p *Parser) Context() string { return p.buffer[p.event:] }

func (in *input) count(buffer string, end int) {
	fresh := buffer[min(in.counted, end):end]
	if in.utf16.UnitSize == 0 && in.charset == nil && !in.afterReturn && strings.IndexByte(fresh, '\r') < 0 {
		if lines := strings.Count(fresh, "\n"); lines > 0 {
			in.line, in.column = in.line+lines, 0
		}
		in.column += text.RuneCount(fresh[strings.LastIndexByte(fresh, '\n')+1:])
		in.index, fresh = in.index+len(fresh), ""
	}
	for _, c := range []byte(fresh) {
		isStart := utf8.RuneStart(c)
		switch {
		case c == '\r' || c == '\n' && !in.afterReturn:
			in.line, in.column = in.line+1, 0
		case c != '\n' && isStart:
			in.column++
		}
		in.afterReturn = c == '\r'
		switch {
		case in.utf16.UnitSize != 0:
			in.index += 2 * (asInt(isStart) + asInt(c >= 0xF0 && c != malformed))
		case in.charset == nil || isStart:
			in.index++
		}
	}
	in.counted = max(in.counted, end)
}

// receive adds data to the text, and reports whether it is worth scanning now.
func (p *Parser) receive(data []byte, final bool) bool {
	in := &p.input
	if !in.started {
		in.started = true
		p.dtd.wasRead = p.dtd.wasRead || p.role == parameterEntity
	}
	in.undecoded = append(in.undecoded, data...)
	if !in.detected && !p.detectEncoding(final) {
		return false
	}
	in.decode()
	left := len(p.text) - p.pos
	if p.pos > 0 {
		in.stuckAt = 0
	}
	if p.Deferral && !final && left+len(in.arrived) < 2*in.stuckAt {
		return false
	}
	in.count(p.buffer, p.pos)
	p.buffer = p.buffer[p.pos:] + string(in.arrived)
	p.scanner = scanner{buffer: p.buffer, text: p.buffer, final: final}
	in.arrived, in.counted, in.stuckAt = in.arrived[:0], 0, len(p.text)
	return true
}

// detectEncoding follows appendix F of the XML specification. It reports false if it needs more bytes.
func (p *Parser) detectEncoding(final bool) bool {
	const utf8Mark = "\xef\xbb\xbf"
	in := &p.input
	head := text.View(in.undecoded)
	if !final && (len(head) < 2 || head == utf8Mark[:2]) {
		return false
	}
	in.detected = true
	if in.forced != "" && !isUTF16(in.forced) && !strings.EqualFold(in.forced, "utf-8") {
		p.chooseCharset(in.forced)
		return true
	}
	switch {
	case strings.HasPrefix(head, utf8Mark):
		in.index = len(utf8Mark)
	case strings.HasPrefix(head, "\xfe\xff"), strings.HasPrefix(head, "\xff\xfe"):
		in.utf16, in.index = codec.Wide{UnitSize: 2, BigEndian: head[0] == 0xFE}, 2
	case isUTF16(in.forced):
		in.utf16 = codec.Wide{UnitSize: 2, BigEndian: !strings.EqualFold(in.forced, "utf-16le") && !strings.HasPrefix(head, "<\x00")}
	case len(head) >= 2 && (head[0] == 0 || head[1] == 0):
		in.utf16 = codec.Wide{UnitSize: 2, BigEndian: head[0] == 0}
	}
	in.undecoded = in.undecoded[in.index:]
	return true
}

func isUTF16(encoding string) bool {
	return slices.Contains([]string{"utf-16", "utf-16be", "utf-16le"}, strings.ToLower(encoding))
}

func (in *input) decode() {
	rest := text.View(in.undecoded)
	switch {
	case in.charset != nil:
		for _, b := range in.undecoded {
			if r := in.charset[b]; r == utf8.RuneError {
				in.arrived = append(in.arrived, malformed)
			} else {
				in.arrived = utf8.AppendRune(in.arrived, r)
			}
		}
		rest = ""
	case in.utf16.UnitSize != 0:
		for {
			decoded, stop, fault := in.utf16.Decode(in.arrived, rest, false)
			if in.arrived, rest = decoded, rest[stop+fault.Size:]; fault.Size == 0 {
				break
			}
			in.arrived = append(in.arrived, malformed)
		}
	default:
		in.arrived, rest = append(in.arrived, rest...), ""
	}
	in.undecoded = append(in.undecoded[:0], rest...)
}

// chooseCharset selects a one-byte encoding, which must agree with ASCII on the characters of markup.
func (p *Parser) chooseCharset(encoding string) {
	charset, err := p.handler.Charset(encoding)
	p.check(err)
	for b, r := range charset {
		if int(r) != b && (isMarkup(rune(b)) || isMarkup(r)) {
			p.fail(UnknownEncoding, p.start)
		}
	}
	p.input.charset = charset
}

func isMarkup(r rune) bool {
	return r < utf8.RuneSelf && (isSpace(byte(r)) || r > ' ' && !strings.ContainsRune("$@\\^`{}~\x7f", r))
}

// obeyEncoding applies an XML declaration's encoding to the text after it.
func (p *Parser) obeyEncoding(encoding string, offset int) {
	in := &p.input
	switch wide := in.utf16.UnitSize != 0; {
	case encoding == "" || in.forced != "":
	case wide != isUTF16(encoding) && (!wide || strings.EqualFold(encoding, "utf-8")),
		wide && strings.EqualFold(encoding, [...]string{"utf-16be", "utf-16le"}[asInt(in.utf16.BigEndian)]):
		p.fail(IncorrectEncoding, offset)
	case wide && !isUTF16(encoding):
		p.chooseCharset(encoding)
		p.fail(IncorrectEncoding, offset)
	case !wide && !strings.EqualFold(encoding, "utf-8"):
		p.chooseCharset(encoding)
		in.undecoded = []byte(p.text[p.pos:])
		in.decode()
		p.buffer = p.text[:p.pos] + string(in.arrived)
		p.text, in.arrived = p.buffer, nil
	}
}
