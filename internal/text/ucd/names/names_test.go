package names

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLookupInvertsName(t *testing.T) {
	for r := rune(0); r <= utf8.MaxRune; r += 7 {
		if name := Name(r); name != "" {
			if got, ok := Lookup(strings.ToLower(name)); !ok || got != r {
				t.Fatalf("U+%04X is named %q, which gives U+%04X", r, name, got)
			}
		}
	}
}

func TestLookup(t *testing.T) {
	for name, want := range map[string]string{
		"SNOWMAN":                     "☃",
		"LINE FEED":                   "\n",
		"HANGUL SYLLABLE HAN":         "한",
		"CJK UNIFIED IDEOGRAPH-5C71":  "山",
		"TANGUT IDEOGRAPH-17000":      "\U00017000",
		"KEYCAP DIGIT ONE":            "1\ufe0f\u20e3",
		"CJK UNIFIED IDEOGRAPH-05C71": "",
		"HANGUL SYLLABLE ":            "",
		"":                            "",
	} {
		if got := string(LookupSequence(name)); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}
