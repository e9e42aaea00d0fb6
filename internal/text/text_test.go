package text

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRunesSurviveEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	samples := []rune{0, 'a', 0x7F, 0x80, 0x7FF, 0x800, 0xD7FF, 0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xFFFD, 0x10000, MaxRune}
	for range 500 {
		var runes []rune
		var offsets []int
		var buf []byte
		for range random.IntN(40) {
			r := samples[random.IntN(1+random.IntN(len(samples)))]
			runes, offsets, buf = append(runes, r), append(offsets, len(buf)), AppendRune(buf, r)
		}
		s := string(buf)
		offsets = append(offsets, len(s))
		if got := RuneCount(s); got != len(runes) {
			t.Fatalf("RuneCount(%q) = %d", s, got)
		}
		for i, want := range runes {
			first, firstSize := DecodeRune(s[offsets[i]:])
			last, lastSize := DecodeLastRune(s[:offsets[i+1]])
			if r, size := RuneAt(s, offsets[i]); r != first || size != firstSize || first != want || last != want || firstSize != RuneLen(want) || lastSize != firstSize || RuneOffset(s, i) != offsets[i] {
				t.Fatalf("code point %d of %q is misread", i, s)
			}
		}
		if i := slices.IndexFunc(runes, IsSurrogate); i >= 0 && IndexSurrogate(s) != offsets[i] || i < 0 && IndexSurrogate(s) != -1 {
			t.Fatalf("IndexSurrogate(%q) = %d", s, IndexSurrogate(s))
		}
		if IsASCII(s) != (len(s) == len(runes)) {
			t.Fatalf("IsASCII(%q) is wrong", s)
		}
	}
}

func TestMaxPartsIsABound(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	samples := []rune("ab \n\x1c\u0085\u00a0\u1680\u2028\u3000é")
	for range 1000 {
		var buf []byte
		for range random.IntN(60) {
			buf = AppendRune(buf, samples[random.IntN(len(samples))])
		}
		s := string(buf)
		if parts := max(len(Unicode.AppendFields(nil, s, -1)), len(Unicode.AppendLines(nil, s, false))); Unicode.MaxParts(s, "", -1) < parts {
			t.Fatalf("%q has %d parts, more than its bound", s, parts)
		}
	}
}

func TestQuote(t *testing.T) {
	for s, want := range map[string]string{
		"":                   `''`,
		"it's":               `"it's"`,
		`'"\`:                `'\'"\\'`,
		"\t\x00\x7f\u00a0é":  `'\t\x00\x7f\xa0é'`,
		"\xed\xa0\x80\u2028": `'\ud800\u2028'`,
		"🙂\U0010ffff":        `'🙂\U0010ffff'`,
	} {
		if got := Quote(s); got != want {
			t.Errorf("Quote(%q) = %s, want %s", s, got, want)
		}
	}
}

func TestASCIIAgreesWithUnicode(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const samples = "aZ q\t\n\r\x1c\x1f1@[`{"
	for range 2000 {
		buf := make([]byte, random.IntN(12))
		for i := range buf {
			buf[i] = samples[random.IntN(len(samples))]
		}
		s := string(buf)
		for casing := range SwapCase + 1 {
			RecaseASCII(buf, s, casing)
			if got, want := string(buf), string(AppendRecased(nil, s, casing)); got != want || KeepsCase(s, casing) && got != s {
				t.Fatalf("casing %d of %q is %q, want %q", casing, s, got, want)
			}
		}
		if left, right := ASCII.AppendFields(nil, s, -1), Unicode.AppendFieldsFromRight(nil, s, -1); !slices.Equal(left, right) {
			t.Fatalf("fields of %q are %v from the left and %v from the right", s, left, right)
		}
	}
}
