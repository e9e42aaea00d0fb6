// Package names maps between code points and their Unicode 16.0 names.
//
// Names that follow a rule (Hangul syllables, numbered ideographs) are computed.
// The rest are a compressed list that is unpacked at first use, since few
// programs ever ask.
package names

import (
	"compress/gzip"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/krait/krait/internal/text/ucd"
)

// packedList holds lines of NAME;CODE. Names come first, in code order; after a
// blank line come aliases and named sequences, the latter with several codes.
//
//go:embed names_gen.txt.gz
var packedList string

// A numberedRange names each of its code points by a prefix and its hexadecimal code.
type numberedRange struct {
	prefix      string
	first, last rune
}

const (
	hangulPrefix = "HANGUL SYLLABLE "
	tangutPrefix = "TANGUT IDEOGRAPH-"
)

var (
	hangulLeads  = [ucd.HangulLeads]string{"G", "GG", "N", "D", "DD", "R", "M", "B", "BB", "S", "SS", "", "J", "JJ", "C", "K", "T", "P", "H"}
	hangulVowels = [ucd.HangulVowels]string{"A", "AE", "YA", "YAE", "EO", "E", "YEO", "YE", "O", "WA", "WAE", "OE", "YO", "U", "WEO", "WE", "WI", "YU", "EU", "YI", "I"}
	hangulTrails = [ucd.HangulTrails]string{"", "G", "GG", "GS", "N", "NJ", "NH", "D", "L", "LG", "LM", "LB", "LS", "LT", "LP", "LH", "M", "B", "BS", "S", "SS", "NG", "J", "C", "K", "T", "P", "H"}
)

var list = sync.OnceValue(func() string {
	var unpacked strings.Builder
	reader, err := gzip.NewReader(strings.NewReader(packedList))
	if err == nil {
		_, err = io.Copy(&unpacked, reader)
	}
	if err != nil {
		panic(err)
	}
	return unpacked.String()
})

var codesByName = sync.OnceValue(func() map[string]string {
	codes := make(map[string]string, strings.Count(list(), "\n"))
	for line := range strings.SplitSeq(list(), "\n") {
		if name, code, ok := strings.Cut(line, ";"); ok {
			codes[name] = code
		}
	}
	return codes
})

var namesInCodeOrder = sync.OnceValues(func() (codes []rune, names []string) {
	primary, _, _ := strings.Cut(list(), "\n\n")
	for line := range strings.SplitSeq(primary, "\n") {
		name, code, _ := strings.Cut(line, ";")
		codes, names = append(codes, parseCode(code)), append(names, name)
	}
	return codes, names
})

// parseCode returns -1 for what is not a hexadecimal code.
func parseCode(hex string) rune {
	code, err := strconv.ParseUint(hex, 16, 24)
	if err != nil {
		return -1
	}
	return rune(code)
}

// Name returns the name of r, or "" if it has none. As in Python 3.14, the
// names of Tangut ideographs serve only for looking up.
func Name(r rune) string {
	if name := ruleName(r); name != "" && !strings.HasPrefix(name, tangutPrefix) {
		return name
	}
	codes, names := namesInCodeOrder()
	if i, found := slices.BinarySearch(codes, r); found {
		return names[i]
	}
	return ""
}

func ruleName(r rune) string {
	if lead, vowel, trail, ok := ucd.SplitHangul(r); ok {
		return hangulPrefix + hangulLeads[lead] + hangulVowels[vowel] + hangulTrails[trail]
	}
	for _, span := range &numberedRanges {
		if span.first <= r && r <= span.last {
			return fmt.Sprintf("%s%04X", span.prefix, r)
		}
	}
	return ""
}

// Lookup returns the code point with the given name or alias, in any letter case.
func Lookup(name string) (rune, bool) {
	if sequence := LookupSequence(name); len(sequence) == 1 {
		return sequence[0], true
	}
	return 0, false
}

// LookupSequence is Lookup extended to named sequences. It returns nil for an unknown name.
func LookupSequence(name string) []rune {
	name = strings.Map(upperASCII, name)
	if syllable, ok := strings.CutPrefix(name, hangulPrefix); ok {
		return lookupHangul(syllable)
	}
	if dash := strings.LastIndexByte(name, '-'); dash >= 0 {
		if r := parseCode(name[dash+1:]); r >= 0 && ruleName(r) == name {
			return []rune{r}
		}
	}
	var sequence []rune
	for code := range strings.FieldsSeq(codesByName()[name]) {
		sequence = append(sequence, parseCode(code))
	}
	return sequence
}

func upperASCII(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return r - 'a' + 'A'
	}
	return r
}

func lookupHangul(syllable string) []rune {
	start := strings.IndexAny(syllable, "AEIOUWY")
	if start < 0 {
		return nil
	}
	end := strings.LastIndexAny(syllable, "AEIOU") + 1
	lead := slices.Index(hangulLeads[:], syllable[:start])
	vowel := slices.Index(hangulVowels[:], syllable[start:max(start, end)])
	trail := slices.Index(hangulTrails[:], syllable[end:])
	if lead < 0 || vowel < 0 || trail < 0 {
		return nil
	}
	return []rune{ucd.JoinHangul(rune(lead), rune(vowel), rune(trail))}
}
