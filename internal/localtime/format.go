package localtime

import (
	"strconv"
	"strings"
	"time"
)

// WidthLimit bounds a field's width, and with it the ratio of a result's size to its format's.
const WidthLimit = 1024

// Format expands a strftime(3) format, with the GNU flags and widths.
// A conversion that it does not know is copied. The zone serves %s.
func Format(format string, f *Fields, zone *time.Location) string {
	var out []byte
	for {
		start := strings.IndexByte(format, '%')
		if start < 0 {
			return string(append(out, format...))
		}
		out = append(out, format[:start]...)
		c, length := parseConversion(format[start:])
		if expanded, ok := c.expand(f, zone); ok {
			out = append(out, expanded...)
		} else {
			out = append(out, format[start:start+length]...)
		}
		format = format[start+length:]
	}
}

// A conversion is one %-directive.
type conversion struct {
	pad        byte // '_', '-', '0', or 0 for the verb's own
	upper      bool
	changeCase bool
	width      int
	verb       byte
}

func parseConversion(s string) (c conversion, length int) {
	i := 1
	for ; i < len(s) && strings.IndexByte("_-0^#", s[i]) >= 0; i++ {
		switch s[i] {
		case '^':
			c.upper = true
		case '#':
			c.changeCase = true
		default:
			c.pad = s[i]
		}
	}
	for ; i < len(s) && '0' <= s[i] && s[i] <= '9'; i++ {
		c.width = min(c.width*10+int(s[i]-'0'), WidthLimit)
	}
	if i < len(s) && (s[i] == 'E' || s[i] == 'O') { // the C locale has no alternative forms
		i++
	}
	if i < len(s) {
		c.verb = s[i]
		i++
	}
	return c, i
}

func (c conversion) expand(f *Fields, zone *time.Location) (string, bool) {
	if value, digits, pad := numericField(c.verb, f); digits > 0 {
		return c.number(value, digits, pad), true
	}
	var text string
	switch c.verb {
	case 'a', 'A', 'b', 'h', 'B':
		text = time.Month(f.Month).String()
		if c.verb == 'a' || c.verb == 'A' {
			text = time.Weekday(sundayBased(f)).String()
		}
		if c.verb >= 'a' {
			text = text[:3]
		}
		c.upper = c.upper || c.changeCase
	case 'p', 'P', 'Z':
		text = [...]string{"AM", "PM"}[f.Hour/12]
		if c.verb == 'Z' {
			text = f.Zone
		}
		if c.verb == 'P' || c.changeCase {
			text, c.upper = strings.ToLower(text), false
		}
	case 's':
		text = strconv.FormatInt(Join(*f, zone), 10)
	case 'z':
		if f.DST >= 0 {
			sign, minutes := "+", f.Offset/60
			if f.Offset < 0 {
				sign, minutes = "-", -minutes
			}
			text = sign + conversion{pad: c.pad}.number(minutes/60*100+minutes%60, 4, '0')
		}
	case 'n':
		text = "\n"
	case 't':
		text = "\t"
	case '%':
		text = "%"
	default:
		parts := compositeFormat(c.verb)
		if parts == "" {
			return "", false
		}
		text = Format(parts, f, zone)
	}
	if c.upper {
		text = strings.ToUpper(text)
	}
	fill := " "
	if c.pad == '0' {
		fill = "0"
	}
	return strings.Repeat(fill, max(c.width-len(text), 0)) + text, true
}

func compositeFormat(verb byte) string {
	switch verb {
	case 'c':
		return "%a %b %e %H:%M:%S %Y"
	case 'D', 'x':
		return "%m/%d/%y"
	case 'F':
		return "%Y-%m-%d"
	case 'r':
		return "%I:%M:%S %p"
	case 'R':
		return "%H:%M"
	case 'T', 'X':
		return "%H:%M:%S"
	}
	return ""
}

// numericField returns a verb's number with its usual width and padding; the width is 0 for other verbs.
func numericField(verb byte, f *Fields) (value, digits int, pad byte) {
	switch verb {
	case 'C':
		return (f.Year - modulo(f.Year, 100)) / 100, 1, '0'
	case 'd':
		return f.Day, 2, '0'
	case 'e':
		return f.Day, 2, '_'
	case 'G':
		year, _ := isoWeek(f)
		return year, 1, '0'
	case 'g':
		year, _ := isoWeek(f)
		return modulo(year, 100), 2, '0'
	case 'H':
		return f.Hour, 2, '0'
	case 'I':
		return (f.Hour+11)%12 + 1, 2, '0'
	case 'j':
		return f.YearDay, 3, '0'
	case 'k':
		return f.Hour, 2, '_'
	case 'l':
		return (f.Hour+11)%12 + 1, 2, '_'
	case 'M':
		return f.Minute, 2, '0'
	case 'm':
		return f.Month, 2, '0'
	case 'S':
		return f.Second, 2, '0'
	case 'U':
		return (f.YearDay + 6 - sundayBased(f)) / 7, 2, '0'
	case 'u':
		return modulo(f.Weekday, 7) + 1, 1, '0'
	case 'V':
		_, week := isoWeek(f)
		return week, 2, '0'
	case 'W':
		return (f.YearDay + 6 - modulo(f.Weekday, 7)) / 7, 2, '0'
	case 'w':
		return sundayBased(f), 1, '0'
	case 'Y':
		return f.Year, 1, '0'
	case 'y':
		return modulo(f.Year, 100), 2, '0'
	}
	return 0, 0, 0
}

func (c conversion) number(value, digits int, pad byte) string {
	if c.pad != 0 {
		pad = c.pad
	}
	if pad == '-' {
		digits = 0
	}
	text := strconv.Itoa(value)
	missing := max(max(digits, c.width)-len(text), 0)
	switch {
	case pad != '0':
		return strings.Repeat(" ", missing) + text
	case value < 0:
		return "-" + strings.Repeat("0", missing) + text[1:]
	}
	return strings.Repeat("0", missing) + text
}

// isoWeek finds the week from its Thursday. It trusts Weekday and YearDay, as C does.
func isoWeek(f *Fields) (year, week int) {
	year = f.Year
	thursday := f.YearDay - modulo(f.Weekday, 7) + 3
	if thursday < 1 {
		year--
		thursday += daysIn(year)
	} else if thursday > daysIn(year) {
		thursday -= daysIn(year)
		year++
	}
	return year, (thursday + 6) / 7
}

func daysIn(year int) int {
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 366
	}
	return 365
}

func sundayBased(f *Fields) int { return modulo(f.Weekday+1, 7) }

func modulo(a, b int) int { return (a%b + b) % b }
