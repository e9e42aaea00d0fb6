package floatfmt

import (
	"math"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/text"
)

func trimSpace(s string) string { return text.Bytes.TrimSpace(s, text.Both) }

// Parse reads ASCII text as float(text) does.
func Parse(text string) (x float64, ok bool) {
	if text != "" && min(text[0], text[len(text)-1]) <= ' ' {
		text = trimSpace(text)
	}
	if x, ok = parseShortDecimal(text); ok {
		return x, true
	}
	text, ok = RemoveUnderscores(text)
	x, rest, found := cutFloat(text)
	return x, ok && found && rest == ""
}

// parseShortDecimal reads digits with an optional minus sign and point. Up to 15
// digits and their power of ten are exact as floats, so one division rounds correctly.
func parseShortDecimal(text string) (float64, bool) {
	digits, negative := strings.CutPrefix(text, "-")
	if len(digits) > 15 || digits == "" || digits == "." {
		return 0, false
	}
	mantissa, scale := 0, 0
	for _, c := range []byte(digits) {
		switch {
		case isDigit(c):
			mantissa, scale = mantissa*10+int(c-'0'), scale*10
		case c == '.' && scale == 0:
			scale = 1
		default:
			return 0, false
		}
	}
	x := float64(mantissa) / float64(max(scale, 1))
	if negative {
		x = -x
	}
	return x, true
}

// RemoveUnderscores drops the underscores from a number, and reports whether each was between digits.
func RemoveUnderscores(text string) (string, bool) {
	if !strings.Contains(text, "_") {
		return text, true
	}
	for i := range len(text) {
		if text[i] == '_' && (i == 0 || i == len(text)-1 || !isDigit(text[i-1]) || !isDigit(text[i+1])) {
			return "", false
		}
	}
	return strings.ReplaceAll(text, "_", ""), true
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func cutSign(text string) (sign float64, rest string) {
	switch {
	case strings.HasPrefix(text, "-"):
		return -1, text[1:]
	case strings.HasPrefix(text, "+"):
		return 1, text[1:]
	}
	return 1, text
}

func cutDigits(text string) (digits, rest string) {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

// cutWord removes a leading word, in any case.
func cutWord(text, word string) (rest string, found bool) {
	if len(text) >= len(word) && strings.EqualFold(text[:len(word)], word) {
		return text[len(word):], true
	}
	return text, false
}

// cutNonFinite reads a leading infinity or NaN.
func cutNonFinite(text string) (x float64, rest string, found bool) {
	if rest, found = cutWord(text, "inf"); found {
		rest, _ = cutWord(rest, "inity")
		return math.Inf(1), rest, true
	}
	rest, found = cutWord(text, "nan")
	return libm.NaN(), rest, found
}

// cutExponent reads a leading marker and signed decimal number, clamped far outside the range of floats.
func cutExponent(text string, marker byte) (exponent int, rest string) {
	if text == "" || text[0]|0x20 != marker {
		return 0, text
	}
	sign, rest := cutSign(text[1:])
	digits, rest := cutDigits(rest)
	if digits == "" {
		return 0, text
	}
	for i := range len(digits) {
		exponent = min(exponent*10+int(digits[i]-'0'), 1<<50)
	}
	return int(sign) * exponent, rest
}

// cutFloat reads the longest float at the start of text.
func cutFloat(text string) (x float64, rest string, found bool) {
	sign, unsigned := cutSign(text)
	whole, rest := cutDigits(unsigned)
	fraction := ""
	if strings.HasPrefix(rest, ".") {
		fraction, rest = cutDigits(rest[1:])
	}
	if whole == "" && fraction == "" {
		if x, rest, found = cutNonFinite(unsigned); !found {
			return 0, text, false
		}
		return math.Copysign(x, sign), rest, true
	}
	exponent, rest := cutExponent(rest, 'e')
	number := unsigned[:len(unsigned)-len(rest)]
	if len(number) > 500 {
		// strconv misplaces the point when thousands of digits offset the exponent.
		digits := strings.TrimLeft(whole+fraction, "0")
		number = "0." + digits + "e" + strconv.Itoa(exponent+len(digits)-len(fraction))
	}
	x, _ = strconv.ParseFloat(number, 64) // out of range gives infinity, as wanted
	return sign * x, rest, true
}

// ParseComplex reads ASCII text without underscores as complex(text) does.
func ParseComplex(text string) (z complex128, ok bool) {
	text = trimSpace(text)
	if len(text) >= 2 && text[0] == '(' && text[len(text)-1] == ')' {
		text = trimSpace(text[1 : len(text)-1])
	}
	re, rest, found := cutFloat(text)
	switch {
	case found && rest == "":
		return complex(re, 0), true
	case !found || rest[0] != '+' && rest[0] != '-':
		re, rest = 0, text
	}
	im, rest, found := cutFloat(rest)
	if !found {
		im, rest = cutSign(rest)
	}
	return complex(re, im), rest == "j" || rest == "J"
}
