package civil

import (
	"errors"
	"strings"
)

// ErrSyntax reports text that is not in an ISO 8601 form.
var ErrSyntax = errors.New("not in ISO format")

func appendDigits(dst []byte, n int32, width int) []byte {
	dst = append(dst, "000000"[:width]...)
	for i := len(dst) - 1; n > 0 && i >= len(dst)-width; i, n = i-1, n/10 {
		dst[i] += byte(n % 10)
	}
	return dst
}

// AppendISO appends YYYY-MM-DD.
func (d Date) AppendISO(dst []byte) []byte {
	dst = append(appendDigits(dst, d.Year, 4), '-')
	return appendDigits(append(appendDigits(dst, d.Month, 2), '-'), d.Day, 2)
}

// AppendISO appends as much of HH:MM:SS.ffffff as precision, a timespec of the datetime module, names.
func (c Clock) AppendISO(dst []byte, precision string) (_ []byte, known bool) {
	start := len(dst)
	dst = append(appendDigits(dst, c.Hour, 2), ':')
	dst = append(appendDigits(dst, c.Minute, 2), ':')
	dst = append(appendDigits(dst, c.Second, 2), '.')
	dst = appendDigits(dst, c.Microsecond, 6)
	if precision == "auto" && c.Microsecond == 0 {
		precision = "seconds"
	}
	switch precision {
	case "hours":
		return dst[:start+2], true
	case "minutes":
		return dst[:start+5], true
	case "seconds":
		return dst[:start+8], true
	case "milliseconds":
		return dst[:start+12], true
	}
	return dst, precision == "microseconds" || precision == "auto"
}

// FormatOffset returns ±HH:MM, with seconds and microseconds if it has any.
func FormatOffset(offset int) string {
	sign, precision := "+", "auto"
	if offset < 0 {
		sign, offset = "-", -offset
	}
	if offset%Minute == 0 {
		precision = "minutes"
	}
	text, _ := ClockAt(offset).AppendISO([]byte(sign), precision)
	return string(text)
}

// A reader consumes text, and remembers whether that ever went wrong.
type reader struct {
	rest   string
	failed bool
}

func isDigitAt(s string, i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }

func (r *reader) accept(mark byte) (found bool) {
	if found = r.rest != "" && r.rest[0] == mark; found {
		r.rest = r.rest[1:]
	}
	return found
}

// separator consumes the mark, which must be there just if the form is the extended one.
func (r *reader) separator(mark byte, extended bool) {
	r.failed = r.accept(mark) != extended || r.failed
}

func (r *reader) number(width int) (n int32) {
	i := 0
	for ; i < width && isDigitAt(r.rest, i); i++ {
		n = 10*n + int32(r.rest[i]-'0')
	}
	r.rest, r.failed = r.rest[i:], r.failed || i < width
	return n
}

func (r *reader) succeeded() bool { return !r.failed && r.rest == "" }

// ParseDate reads a calendar date or a week date, with or without hyphens.
func ParseDate(s string) (Date, error) {
	r := reader{rest: s}
	year, extended, byWeek := r.number(4), r.accept('-'), r.accept('W')
	middle, day := r.number(2), int32(1)
	if !byWeek {
		r.separator('-', extended)
		day = r.number(2)
	} else if r.rest != "" {
		r.separator('-', extended)
		day = r.number(1)
	}
	if !r.succeeded() {
		return Date{}, ErrSyntax
	}
	if !byWeek {
		return Date{year, middle, day}, Date{year, middle, day}.Check()
	}
	d, err := FromWeek(year, middle, day)
	if _, malformed := errors.AsType[invalid](err); malformed {
		err = ErrSyntax
	}
	return d, err
}

// DateLength returns how much of a date and time is the date. Any character can separate
// them, so a week date may be ambiguous; it then ends where the time has digits in pairs.
func DateLength(s string) int {
	n := 8
	switch rest := s[min(4, len(s)):]; {
	case strings.HasPrefix(rest, "-W"):
		if len(s) > 8 && s[8] == '-' && !isDigitAt(s, 10) {
			n = 10
		}
	case strings.HasPrefix(rest, "-"):
		n = 10
	case strings.HasPrefix(rest, "W"):
		end := 7
		for isDigitAt(s, end) {
			end++
		}
		if end == 7 || end > 8 && end%2 == 0 {
			n = 7
		}
	}
	return min(n, len(s))
}

func parseClock(s string) (c Clock, ok bool) {
	r := reader{rest: s}
	c.Hour = r.number(2)
	extended := strings.HasPrefix(r.rest, ":")
	for _, field := range [...]*int32{&c.Minute, &c.Second} {
		if r.rest == "" {
			return c, r.succeeded()
		}
		r.separator(':', extended)
		*field = r.number(2)
	}
	if r.accept('.') || r.accept(',') {
		r.failed = r.failed || r.rest == ""
		for scale := int32(Second / 10); isDigitAt(r.rest, 0); scale /= 10 {
			c.Microsecond += scale * r.number(1)
		}
	}
	return c, r.succeeded()
}

// A ZonedClock is a parsed time of day.
type ZonedClock struct {
	Clock
	NextDay   bool // the time was 24:00
	HasOffset bool
	Offset    int
}

// ParseClock reads a time of day, with or without colons, and any offset from UTC.
func ParseClock(s string) (z ZonedClock, err error) {
	zone, ok := "", false
	if i := strings.IndexFunc(s, func(c rune) bool { return c == 'Z' || c == '+' || c == '-' }); i >= 0 {
		s, zone = s[:i], s[i:]
	}
	z.Clock, ok = parseClock(s)
	if z.HasOffset = zone != ""; ok && z.HasOffset && zone != "Z" {
		var offset Clock
		offset, ok = parseClock(zone[1:])
		if z.Offset, ok = offset.Elapsed(), ok && zone[0] != 'Z'; zone[0] == '-' {
			z.Offset = -z.Offset
		}
	}
	switch {
	case !ok:
		return z, ErrSyntax
	case z.Clock == Clock{Hour: 24}:
		z.Hour, z.NextDay = 0, true
	case z.Hour == 24:
		return z, errors.New("minute, second, and microsecond must be 0 when hour is 24")
	}
	return z, z.Check()
}
