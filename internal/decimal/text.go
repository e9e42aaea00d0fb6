package decimal

import (
	"math"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/bigint"
)

func allDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return true
}

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

// Parse reads a number without spaces or underscores, and does not round it.
func (c *Calculation) Parse(text string) (d Decimal) {
	text, d.Negative = cutSign(text)
	if text != "" && text[0] > '9' {
		return c.parseSpecial(d, strings.ToLower(text))
	}
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		digits, negative := cutSign(text[at+1:])
		if digits == "" || !allDigits(digits) {
			return c.Invalid(ConversionSyntax)
		}
		size, _ := strconv.ParseUint(digits, 10, 64) // it saturates
		if d.Exponent, text = int64(min(size, farOutside)), text[:at]; negative {
			d.Exponent = -d.Exponent
		}
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if !allDigits(whole) || !allDigits(fraction) || len(whole)+len(fraction) == 0 {
		return c.Invalid(ConversionSyntax)
	}
	d.coefficient = c.pad(c.parseDigits(whole), int64(len(fraction))).add(c.parseDigits(fraction))
	d.Exponent -= int64(len(fraction))
	return d
}

func (c *Calculation) parseSpecial(d Decimal, text string) Decimal {
	if text == "inf" || text == "infinity" {
		return infinity(d.Negative)
	}
	text, signaling := strings.CutPrefix(text, "s")
	payload, isNaN := strings.CutPrefix(text, "nan")
	if !isNaN || !allDigits(payload) || int64(len(strings.TrimLeft(payload, "0"))) > c.payloadDigits() {
		return c.Invalid(ConversionSyntax)
	}
	if d.coefficient, d.Kind = c.parseDigits(payload), QuietNaN; signaling {
		d.Kind = SignalingNaN
	}
	return d
}

// FromFloat returns the exact value of x.
func (c *Calculation) FromFloat(x float64) Decimal {
	if math.IsNaN(x) {
		return Decimal{Kind: QuietNaN}
	} else if math.IsInf(x, 0) {
		return infinity(x < 0)
	}
	numerator, denominator := bigint.Ratio(math.Abs(x))
	places := int64(denominator.BitLen() - 1)
	coefficient := fromBig(denominator.Rsh(c.pad(fromBig(numerator), places).big(), uint(places)))
	return Decimal{coefficient, -places, math.Signbit(x), Finite}
}

// AppendDigits appends the coefficient, which for a NaN without a payload is nothing.
func (c *Calculation) AppendDigits(dst []byte, d Decimal) []byte {
	if d.IsNaN() && d.coefficient.isZero() {
		return dst
	}
	return c.appendDigits(dst, d.coefficient)
}

// A Notation says when a number is written with an exponent.
type Notation uint8

// The notations.
const (
	General     Notation = iota // when it is positive, or the number is below 1e-6
	Engineering                 // likewise, and it is a multiple of three
	Scientific                  // always
	Plain                       // never
)

// Append appends d, with the given letter before any exponent.
func (c *Calculation) Append(dst []byte, d Decimal, notation Notation, letter byte) []byte {
	if d.Negative {
		dst = append(dst, '-')
	}
	if d.Kind == Infinite {
		return append(dst, "Infinity"...)
	} else if d.IsNaN() {
		return c.AppendDigits(append(dst, "sNaN"[SignalingNaN-d.Kind:]...), d)
	}
	var buffer [40]byte
	digits := c.appendDigits(buffer[:0], d.coefficient)
	// The number has left digits before its point; the text has shown.
	length := int64(len(digits))
	left, shown := d.Exponent+length, int64(1)
	switch {
	case notation == Plain || notation != Scientific && d.Exponent <= 0 && left > -6:
		shown = left
	case notation == Engineering && d.IsZero():
		shown = ((left+1)%3+3)%3 - 1
	case notation == Engineering:
		shown = ((left-1)%3+3)%3 + 1
	}
	switch {
	case !c.hasRoom(max(shown, -shown)):
	case shown <= 0:
		dst = append(appendZeros(append(dst, "0."...), -shown), digits...)
	case shown >= length:
		dst = appendZeros(append(dst, digits...), shown-length)
	default:
		dst = append(append(append(dst, digits[:shown]...), '.'), digits[shown:]...)
	}
	if left == shown && notation != Scientific {
		return dst
	}
	if dst = append(dst, letter); left >= shown {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, left-shown, 10)
}

func appendZeros(dst []byte, count int64) []byte {
	for range count {
		dst = append(dst, '0')
	}
	return dst
}

// ToPlaces returns a finite d with the digits that a format's precision asks for, or all of them if that is negative.
func (c *Calculation) ToPlaces(d Decimal, notation Notation, precision int64) Decimal {
	digits := max(precision, 1)
	switch {
	case notation == Plain && precision >= 0:
		d, _ = c.rescale(d, -precision, c.Rounding)
		return d
	case notation == Plain && d.IsZero():
		d.Exponent = min(d.Exponent, 0)
		return d
	case precision < 0 || d.IsZero() || notation == General && d.coefficient.digits() <= digits:
		return d
	case notation == Scientific:
		digits = precision + 1
	}
	for range 2 { // rounding up may add a digit
		d, _ = c.rescale(d, d.Adjusted()+1-digits, c.Rounding)
	}
	return d
}
