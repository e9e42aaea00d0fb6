package codec

import (
	"math/rand/v2"
	"testing"

	"github.com/krait/krait/internal/text"
)

func TestRoundTripInPieces(t *testing.T) {
	utf16, utf32 := Wide{UnitSize: 2}, Wide{UnitSize: 4, BigEndian: true}
	codecs := map[string][2]Step{
		"utf-8":          {EncodeUTF8, DecodeUTF8},
		"utf-7":          {EncodeUTF7, DecodeUTF7},
		"utf-16":         {utf16.Encode, utf16.Decode},
		"utf-32":         {utf32.Encode, utf32.Decode},
		"unicode_escape": {EncodeUnicodeEscape, new(Unescaper).DecodeText},
	}
	samples := []rune("a+-\\~\n\x00é€\ufffd🙂")
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		var original []byte
		for range random.IntN(8) {
			original = text.AppendRune(original, samples[random.IntN(len(samples))])
		}
		for name, steps := range codecs {
			encoded, _, encodeFault := steps[0](nil, string(original), true)
			decoded, stop, firstFault := steps[1](nil, string(encoded[:random.IntN(len(encoded)+1)]), false)
			decoded, _, lastFault := steps[1](decoded, string(encoded[stop:]), true)
			if string(decoded) != string(original) || encodeFault.Size+firstFault.Size+lastFault.Size != 0 {
				t.Fatalf("%s: %q became %q, then %q", name, original, encoded, decoded)
			}
		}
	}
}

func TestUTF8Faults(t *testing.T) {
	for src, want := range map[string]Fault{
		"a\x80":          {1, "invalid start byte"},
		"a\xc0\x80":      {1, "invalid start byte"},
		"a\xe2\x82":      {2, "unexpected end of data"},
		"a\xed\xa0\x80":  {1, "invalid continuation byte"},
		"a\xf0\x9f\x99z": {3, "invalid continuation byte"},
		"a\xf4\x90":      {1, "invalid continuation byte"},
	} {
		if out, stop, got := DecodeUTF8(nil, src, true); string(out) != "a" || stop != 1 || got != want {
			t.Errorf("%q gave %q, %d, %v; want %v", src, out, stop, got, want)
		}
	}
}
