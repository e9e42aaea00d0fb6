package newline

import "testing"

func TestDecodingDoesNotDependOnTheSplit(t *testing.T) {
	const text = "a\r\nb\rc\n\r\r\n\r"
	for i := range len(text) + 1 {
		d := Decoder{Translate: true}
		got := d.Decode(text[:i], false) + d.Decode(text[i:], false) + d.Decode("", true)
		if got != "a\nb\nc\n\n\n\n" || d.Seen != SeenCR|SeenLF|SeenCRLF {
			t.Errorf("split at %d: %q, seen %q", i, got, d.Seen.Endings())
		}
	}
}

func TestLineLength(t *testing.T) {
	for mode, want := range []int{Translated: 5, Untranslated: 2, LF: 5, CR: 2, CRLF: 5} {
		if got := Mode(mode).LineLength("a\rb\r\nc"); got != want {
			t.Errorf("mode %d: %d, want %d", mode, got, want)
		}
		if got := Mode(mode).LineLength("abc"); got != -1 {
			t.Errorf("mode %d without an ending: %d", mode, got)
		}
	}
}
