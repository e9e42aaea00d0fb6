package bigint

import (
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"strings"

	"github.com/krait/krait/internal/text"
)

// ErrSyntax reports text that is not an integer in the given base.
var ErrSyntax = errors.New("invalid integer literal")

// A DigitLimitError reports a conversion refused because its time grows faster than its length.
type DigitLimitError struct {
	Limit  int
	Digits int // zero when converting to text
}

func (e *DigitLimitError) Error() string {
	detail := ""
	if e.Digits > 0 {
		detail = fmt.Sprintf(": value has %d digits", e.Digits)
	}
	return fmt.Sprintf("Exceeds the limit (%d digits) for integer string conversion%s; "+
		"use sys.set_int_max_str_digits() to increase the limit", e.Limit, detail)
}

// ParseShort reads an optional minus sign and up to 18 decimal digits, which is nearly every call of int(text).
func ParseShort(source string) (n int64, ok bool) {
	digits := strings.TrimPrefix(source, "-")
	if len(digits) == 0 || len(digits) > 18 {
		return 0, false
	}
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + int64(digit)
	}
	if len(digits) < len(source) {
		n = -n
	}
	return n, true
}

// ParseWide reads plain digits of a base from 2 to 36, if their number fits.
func ParseWide(digits string, base int) (w Wide, ok bool) {
	if len(digits) > 128 {
		return w, false // leading zeros count against the limit on digits
	}
	for i := range len(digits) {
		digit := digitValue(digits[i])
		high, low := bits.Mul64(w.Low, uint64(base))
		if ok = digit < base && w.High < 1<<58; !ok {
			break
		}
		low, carry := bits.Add64(low, uint64(digit), 0)
		w = Wide{Low: low, High: w.High*uint64(base) + high + carry}
	}
	return w, ok
}

// Parse reads ASCII text as int(text, base) does. Base 0 takes the base from the prefix.
// Unless maxDigits is zero, it limits bases that are not powers of two.
func Parse(source string, base, maxDigits int, poll Poll) (*big.Int, error) {
	source = text.Bytes.TrimSpace(source, text.Both)
	negative := strings.HasPrefix(source, "-")
	if negative || strings.HasPrefix(source, "+") {
		source = source[1:]
	}
	if named := prefixBase(source); named != 0 && (base == 0 || base == named) {
		base, source = named, strings.TrimPrefix(source[2:], "_")
	}
	if base == 0 {
		if strings.HasPrefix(source, "0") && strings.Trim(source, "0_") != "" {
			return nil, ErrSyntax
		}
		base = 10
	}
	if !wellFormed(source, base) {
		return nil, ErrSyntax
	}
	digits := strings.ReplaceAll(source, "_", "")
	var z *big.Int
	if w, ok := ParseWide(digits, base); ok {
		z = w.Big()
	} else if base&(base-1) == 0 {
		z = packDigits(digits, bits.TrailingZeros(uint(base)))
	} else if maxDigits > 0 && len(digits) > maxDigits {
		return nil, &DigitLimitError{Limit: maxDigits, Digits: len(digits)}
	} else {
		var err error
		if z, err = (&converter{base: base, poll: poll}).parse(digits); err != nil {
			return nil, err
		}
	}
	if negative {
		z.Neg(z)
	}
	return z, nil
}

func prefixBase(source string) int {
	if len(source) >= 2 && source[0] == '0' {
		switch source[1] {
		case 'b', 'B':
			return 2
		case 'o', 'O':
			return 8
		case 'x', 'X':
			return 16
		}
	}
	return 0
}

func digitValue(c byte) int {
	switch {
	case c-'0' <= 9:
		return int(c - '0')
	case c|0x20-'a' < 26:
		return int(c|0x20-'a') + 10
	}
	return 36
}

// wellFormed reports whether source is digits of the base, with single underscores between them.
func wellFormed(source string, base int) bool {
	// Skipping the plain digits first makes it cheap to refuse a huge number.
	plain, limit := 0, byte(min(base, 10))
	for plain < len(source) && source[plain]-'0' < limit {
		plain++
	}
	afterDigit := plain > 0
	for i := plain; i < len(source); i++ {
		isDigit := digitValue(source[i]) < base
		if !isDigit && (source[i] != '_' || !afterDigit) {
			return false
		}
		afterDigit = isDigit
	}
	return afterDigit
}

// packDigits reads digits of width bits each, in linear time.
func packDigits(digits string, width int) *big.Int {
	packed := make([]big.Word, len(digits)*width/bits.UintSize+2)
	for i := range len(digits) {
		value := big.Word(digitValue(digits[len(digits)-1-i]))
		word, shift := i*width/bits.UintSize, i*width%bits.UintSize
		packed[word] |= value << shift
		packed[word+1] |= value >> (bits.UintSize - shift)
	}
	return new(big.Int).SetBits(packed)
}

// A converter turns long numbers to and from text by halves.
type converter struct {
	base   int
	poll   Poll
	powers []*big.Int // powers[i] is base ** (leafDigits << i)
}

const leafDigits = 1 << 10

// divider returns the largest kept power of the base with fewer than length zeros, and their number.
func (c *converter) divider(length int) (power *big.Int, zeros int, err error) {
	level := bits.Len(uint((length-1)/leafDigits)) - 1
	for len(c.powers) <= level {
		if len(c.powers) == 0 {
			power, err = Pow(big.NewInt(int64(c.base)), leafDigits, c.poll)
		} else {
			last := c.powers[len(c.powers)-1]
			power, err = Mul(last, last, c.poll)
		}
		if err != nil {
			return nil, 0, err
		}
		c.powers = append(c.powers, power)
	}
	return c.powers[level], leafDigits << level, c.poll()
}

func (c *converter) parse(digits string) (*big.Int, error) {
	if len(digits) <= 2*leafDigits {
		z, _ := new(big.Int).SetString(digits, c.base)
		return z, nil
	}
	power, zeros, err := c.divider(len(digits))
	if err != nil {
		return nil, err
	}
	high, err := c.parse(digits[:len(digits)-zeros])
	if err != nil {
		return nil, err
	}
	low, err := c.parse(digits[len(digits)-zeros:])
	if err != nil {
		return nil, err
	}
	if high, err = Mul(high, power, c.poll); err != nil {
		return nil, err
	}
	return high.Add(high, low), nil
}
