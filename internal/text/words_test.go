package text

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// skewed returns text in which one of the given bytes is much the commonest.
func skewed(random *rand.Rand, bytes string, most int) string {
	buf, common, odds := make([]byte, random.IntN(most)), bytes[random.IntN(len(bytes))], 1+random.IntN(200)
	for i := range buf {
		if buf[i] = common; random.IntN(odds) == 0 {
			buf[i] = bytes[random.IntN(len(bytes))]
		}
	}
	return string(buf)
}

func TestSearchesAgreeWithStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	const bytes = "ab\x00\x01\x80\xff"
	for range 3000 {
		s, sub := skewed(random, bytes, 2500), skewed(random, bytes, 3)+skewed(random, bytes, 4)
		if Index(s, sub) != strings.Index(s, sub) || LastIndex(s, sub) != strings.LastIndex(s, sub) {
			t.Fatalf("%q is misplaced in %q", sub, s)
		}
		if sub == "" {
			continue
		}
		want := strings.Split(s, sub)
		parts := AppendSplit(nil, s, sub, -1)
		for i, part := range parts {
			if len(parts) != len(want) || s[part.Start:part.End] != want[i] {
				t.Fatalf("%q splits %q into %v", sub, s, parts)
			}
		}
	}
}

func TestPlainPrefixEndsAtEverySpecialByte(t *testing.T) {
	for c := range 256 {
		for at := range 18 {
			s, want := strings.Repeat("a", at)+string([]byte{byte(c)})+"b", at
			if c >= ' ' && c <= '~' && c != '"' && c != '\\' {
				want = len(s)
			}
			if got := PlainPrefixLen(s, '"'); got != want {
				t.Fatalf("PlainPrefixLen(%q) = %d", s, got)
			}
			if c > '~' {
				want = len(s)
			}
			if got := VerbatimPrefixLen(s, '"'); got != want {
				t.Fatalf("VerbatimPrefixLen(%q) = %d", s, got)
			}
		}
	}
}

func TestDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 20000 {
		n, width := random.Uint64()>>random.IntN(64), random.IntN(24)
		if got, want := string(AppendDigits([]byte("x"), n, width)), fmt.Sprintf("x%0*d", width, n); got != want {
			t.Fatalf("%s is written as %s", want, got)
		}
	}
	if got := string(AppendDecimal(nil, math.MinInt)); got != strconv.Itoa(math.MinInt) {
		t.Errorf("the least int is written as %s", got)
	}
}

func TestUnhexingStopsAtEveryOtherByte(t *testing.T) {
	for c := range 256 {
		for at := range 20 {
			digits := []byte("0189aAfF7b3C5d6E2e4c")
			digits[at] = byte(c)
			want, _ := hex.AppendDecode(nil, digits)
			got := make([]byte, len(digits)/2)
			if got = got[:PutUnhexed(got, string(digits))]; string(got) != string(want) {
				t.Fatalf("%q gives %x", digits, got)
			}
		}
	}
}
