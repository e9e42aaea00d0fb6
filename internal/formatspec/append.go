package formatspec

import (
	"math"
	"strconv"

	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/text"
)

func (s *Spec) appendFill(dst []byte, count int) []byte {
	if count == 0 {
		return dst
	}
	return text.AppendRepeat(dst, s.Fill, count)
}

// padding divides the fill for a text of the given length between its two sides.
func (s *Spec) padding(length int) (before, after int) {
	total := max(s.Width-length, 0)
	switch s.Align {
	case '<':
		return 0, total
	case '^':
		return total / 2, total - total/2
	}
	return total, 0
}

// AppendString appends str, which is length characters long.
func (s *Spec) AppendString(dst []byte, str string, length int) []byte {
	if 0 <= s.Precision && s.Precision < length {
		str, length = str[:text.RuneOffset(str, s.Precision)], s.Precision
	}
	before, after := s.padding(length)
	return s.appendFill(append(s.appendFill(dst, before), str...), after)
}

// Base returns the base in which an int's digits are written.
func (s *Spec) Base() int {
	switch s.Type {
	case 'b':
		return 2
	case 'o':
		return 8
	case 'x', 'X':
		return 16
	}
	return 10
}

// AppendInt appends n. For the type c it must be a code point.
func (s *Spec) AppendInt(dst []byte, n int64) []byte {
	isPlain := s.Type == 'd' && n >= 0 && s.Grouping == 0 && s.Sign == 0
	if isPlain && s.Fill == "0" && s.Align == '=' && s.Width <= 20 {
		return text.AppendDigits(dst, uint64(n), s.Width)
	}
	var buffer [72]byte
	switch {
	case s.WantsFloat():
		return s.AppendFloat(dst, float64(n))
	case isPlain:
		digits := text.AppendDecimal(buffer[:0], int(n))
		before, after := s.padding(len(digits))
		return s.appendFill(append(s.appendFill(dst, before), digits...), after)
	case s.Type != 'c':
		return s.AppendDigits(dst, strconv.AppendInt(buffer[:0], n, s.Base()))
	}
	before, after := s.padding(1)
	return s.appendFill(text.AppendRune(s.appendFill(dst, before), rune(n)), after)
}

// AppendDigits appends an int of any size, given as an optional minus sign and digits in s.Base(), which it may change.
func (s *Spec) AppendDigits(dst, digits []byte) []byte {
	var buffer [3]byte
	prefix, digits := s.cutSign(buffer[:0], digits)
	group := 3
	if s.Base() != 10 {
		group = 4
		if s.Alternate {
			prefix = append(prefix, '0', byte(s.Type))
		}
	}
	if s.Type == 'X' {
		for i, c := range digits {
			if c >= 'a' {
				digits[i] = c - 'a' + 'A'
			}
		}
	}
	return s.appendNumber(dst, prefix, digits, nil, group)
}

// cutSign moves a number's sign, or the one that the specification asks for, to prefix.
func (s *Spec) cutSign(prefix, number []byte) (signed, unsigned []byte) {
	switch {
	case number[0] == '-':
		return append(prefix, '-'), number[1:]
	case s.Sign == '+' || s.Sign == ' ':
		return append(prefix, s.Sign), number
	}
	return prefix, number
}

// appendNumber lays out a sign and base prefix, the digits to be grouped, and what follows them.
func (s *Spec) appendNumber(dst, prefix, digits, tail []byte, group int) []byte {
	count, separators := len(digits), 0
	if s.Grouping != 0 && count > 0 {
		if s.Fill == "0" && s.Align == '=' {
			// The zeros are grouped too, and a separator never comes first.
			room := s.Width - len(prefix) - len(tail)
			count = max(count, room-(room-1)/(group+1))
		}
		separators = (count - 1) / group
	}
	before, after := s.padding(len(prefix) + count + separators + len(tail))
	if s.Align == '=' {
		dst = s.appendFill(append(dst, prefix...), before)
	} else {
		dst = append(s.appendFill(dst, before), prefix...)
	}
	if s.Grouping == 0 {
		return s.appendFill(append(append(dst, digits...), tail...), after)
	}
	for left := count; left > 0; left-- {
		if left < count && left%group == 0 {
			dst = append(dst, s.Grouping)
		}
		if left > len(digits) {
			dst = append(dst, '0')
		} else {
			dst = append(dst, digits[len(digits)-left])
		}
	}
	return s.appendFill(append(dst, tail...), after)
}

// AppendFloat appends x.
func (s *Spec) AppendFloat(dst []byte, x float64) []byte {
	if s.Type == 0 {
		return s.appendReal(dst, x, floatfmt.PointZero)
	}
	return s.appendReal(dst, x, 0)
}

func (s *Spec) appendReal(dst []byte, x float64, flags floatfmt.Flags) []byte {
	verb, precision := byte(s.Type), s.Precision
	switch {
	case verb == 0 && precision < 0:
		verb = 'r'
	case verb == 0 || verb == 'n':
		verb = 'g'
	case verb == '%':
		verb, x = 'f', x*100
	}
	if precision < 0 {
		precision = 6
	}
	if s.Alternate {
		flags |= floatfmt.Alternate
	}
	if s.NoNegativeZero {
		flags |= floatfmt.NoNegativeZero
	}
	var buffer [64]byte
	return s.AppendDecimal(dst, floatfmt.Append(buffer[:0], x, verb, precision, flags))
}

// AppendDecimal appends a number that is already rounded and written out in ASCII, with a minus sign if it has one.
func (s *Spec) AppendDecimal(dst, number []byte) []byte {
	var sign [1]byte
	prefix, number := s.cutSign(sign[:0], number)
	if s.Type == '%' {
		number = append(number, '%')
	}
	digits, tail := cutDigits(number)
	if s.FractionGrouping != 0 && len(tail) > 0 && tail[0] == '.' {
		tail = groupFraction(tail, s.FractionGrouping)
	}
	return s.appendNumber(dst, prefix, digits, tail, 3)
}

func cutDigits(number []byte) (digits, rest []byte) {
	end := 0
	for end < len(number) && number[end]-'0' <= 9 {
		end++
	}
	return number[:end], number[end:]
}

// groupFraction separates the digits after the point with which tail starts.
func groupFraction(tail []byte, separator byte) []byte {
	digits, rest := cutDigits(tail[1:])
	grouped := []byte{'.'}
	for i, digit := range digits {
		if i > 0 && i%3 == 0 {
			grouped = append(grouped, separator)
		}
		grouped = append(grouped, digit)
	}
	return append(grouped, rest...)
}

// AppendComplex appends z.
func (s *Spec) AppendComplex(dst []byte, z complex128) []byte {
	part := *s
	part.Width = 0
	var number []byte
	withReal := s.Type != 0 || real(z) != 0 || math.Signbit(real(z))
	bracketed := withReal && s.Type == 0
	if bracketed {
		number = append(number, '(')
	}
	if withReal {
		number = part.appendReal(number, real(z), 0)
		part.Sign = '+'
	}
	number = append(part.appendReal(number, imag(z), 0), 'j')
	if bracketed {
		number = append(number, ')')
	}
	before, after := s.padding(len(number))
	return s.appendFill(append(s.appendFill(dst, before), number...), after)
}
