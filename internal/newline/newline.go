// Package newline implements the line endings of Python's text streams: which
// sequences end a line, and how they are translated on reading and writing.
package newline

import "strings"

// A Mode is the newline argument of a text stream.
type Mode uint8

// The modes, with the argument that selects each.
const (
	Translated   Mode = iota // None: any ending is read as "\n"
	Untranslated             // "": any ending ends a line and is kept
	LF                       // "\n"
	CR                       // "\r"
	CRLF                     // "\r\n"
)

// Parse returns the mode that a newline argument other than None selects.
func Parse(argument string) (Mode, bool) {
	for mode := Untranslated; mode <= CRLF; mode++ {
		if argument == mode.Argument() {
			return mode, true
		}
	}
	return 0, false
}

// Argument is the inverse of Parse.
func (m Mode) Argument() string { return [...]string{"", "", "\n", "\r", "\r\n"}[m] }

// Universal reports whether all three endings end a line.
func (m Mode) Universal() bool { return m <= Untranslated }

// ForWriting returns s with each "\n" as the mode writes it.
func (m Mode) ForWriting(s string) string {
	if m < CR {
		return s
	}
	return strings.ReplaceAll(s, "\n", m.Argument())
}

// LineLength returns the length in bytes of the first line of decoded text, ending included, or -1 if it has no ending.
func (m Mode) LineLength(s string) int {
	end := -1
	switch m {
	case Translated, LF:
		end = strings.IndexByte(s, '\n')
	case CR:
		end = strings.IndexByte(s, '\r')
	case CRLF:
		if end = strings.Index(s, "\r\n"); end >= 0 {
			end++
		}
	case Untranslated:
		if end = indexEnding(s); end >= 0 && strings.HasPrefix(s[end:], "\r\n") {
			end++
		}
	}
	if end < 0 {
		return -1
	}
	return end + 1
}

// indexEnding is strings.IndexAny(s, "\r\n"), but faster. It looks at a window at a time, in case s lacks one of them.
func indexEnding(s string) int {
	const size = 256
	for start := 0; start < len(s); start += size {
		window := s[start:min(start+size, len(s))]
		beforeLF, _, hasLF := strings.Cut(window, "\n")
		if i := strings.IndexByte(beforeLF, '\r'); i >= 0 {
			return start + i
		} else if hasLF {
			return start + len(beforeLF)
		}
	}
	return -1
}

// Seen is a set of line endings.
type Seen uint8

// The endings, in the order that the newlines attribute lists them.
const (
	SeenCR Seen = 1 << iota
	SeenLF
	SeenCRLF
)

// Endings lists the members of the set.
func (s Seen) Endings() []string {
	var endings []string
	for i, ending := range [...]string{"\r", "\n", "\r\n"} {
		if s&(1<<i) != 0 {
			endings = append(endings, ending)
		}
	}
	return endings
}

// A Decoder reads universal newlines from text that arrives in pieces.
// It holds back a final "\r", so that "\r\n" is never split between its results.
type Decoder struct {
	Translate bool // turn every ending into "\n"
	PendingCR bool
	Seen      Seen
}

// Decode takes the next piece of text; final says that it is the last.
func (d *Decoder) Decode(s string, final bool) string {
	if d.PendingCR && (s != "" || final) {
		s, d.PendingCR = "\r"+s, false
	}
	if !final && strings.HasSuffix(s, "\r") {
		s, d.PendingCR = s[:len(s)-1], true
	}
	if strings.IndexByte(s, '\r') < 0 {
		if d.Seen&SeenLF == 0 && strings.IndexByte(s, '\n') >= 0 {
			d.Seen |= SeenLF
		}
		return s
	}
	pairs := strings.Count(s, "\r\n")
	if pairs > 0 {
		d.Seen |= SeenCRLF
	}
	if strings.Count(s, "\r") > pairs {
		d.Seen |= SeenCR
	}
	if strings.Count(s, "\n") > pairs {
		d.Seen |= SeenLF
	}
	if d.Translate {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	}
	return s
}

// Reset forgets what was held back and what was seen.
func (d *Decoder) Reset() { d.PendingCR, d.Seen = false, 0 }
