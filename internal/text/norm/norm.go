// Package norm implements the normalisation forms of Unicode Standard Annex 15.
//
// Text is decomposed, its combining marks are put in canonical order, and for
// NFC and NFKC it is composed again.
package norm

import (
	"cmp"
	"slices"
	"sort"
	"sync/atomic"
	"unicode/utf8"

	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/ucd"
)

// A Form is a normalisation form.
type Form uint8

// The normalisation forms.
const (
	NFD Form = iota
	NFKD
	NFC
	NFKC
)

// The jamo that stand for part number 0 of a Hangul syllable.
const (
	leadBase  = 0x1100
	vowelBase = 0x1161
	trailBase = 0x11A7
)

// firstCombining is the lowest code point that can join the one before it.
const firstCombining = 0x300

type decomposition struct {
	code    rune
	tag     string // empty for a canonical decomposition
	mapping string
}

type composition struct{ first, second, composed rune }

// Decomposition returns one step of r's decomposition, or an empty mapping. A
// compatibility decomposition has a tag such as "<font>".
func Decomposition(r rune) (tag, mapping string) {
	if lead, vowel, trail, ok := ucd.SplitHangul(r); ok {
		mapping = string([]rune{leadBase + lead, vowelBase + vowel})
		if trail != 0 {
			mapping += string(trailBase + trail)
		}
		return "", mapping
	}
	if !ucd.Current.Entry(r).Decomposes {
		return "", ""
	}
	recent := &recentDecompositions[r%rune(len(recentDecompositions))]
	i := int(recent.Load())
	if decompositions[i].code != r {
		i = sort.Search(len(decompositions), func(i int) bool { return decompositions[i].code >= r })
		recent.Store(int32(i))
	}
	return decompositions[i].tag, decompositions[i].mapping
}

// recentDecompositions remembers where the search ended, for each residue of a code.
var recentDecompositions [512]atomic.Int32

// Normalize returns s in the given form.
func Normalize(form Form, s string) string { return NormalizeIn(ucd.Current, form, s) }

// NormalizeIn is Normalize by the rules of one version of Unicode.
func NormalizeIn(version ucd.Version, form Form, s string) string {
	if text.IsASCII(s) {
		return s
	}
	n := normalizer{version: version, form: form}
	var out []byte
	done := 0 // s[:done] is in out
	for i, last := 0, 0; i < len(s); {
		if version != ucd.Legacy {
			if last, i = skipKnownInert(s, last, i, form); i == len(s) {
				break
			}
		}
		r, size := text.DecodeRune(s[i:])
		if n.isInert(r) {
			last, i = i, i+size
			continue
		} else if form < NFC {
			last = i // nothing joins what comes before
		}
		// What has to be looked at runs from the last inert character to the next.
		for size > 0 && !n.isInert(r) {
			i += size
			r, size = text.DecodeRune(s[i:])
		}
		if out == nil {
			out, n.runes = make([]byte, 0, len(s)+len(s)/2), make([]rune, 0, 8)
		}
		out, done, last = n.appendNormal(append(out, s[done:last]...), s[last:i]), i, i
	}
	if done == 0 {
		return s
	}
	return text.Freeze(append(out, s[done:]...))
}

type normalizer struct {
	version ucd.Version
	form    Form
	runes   []rune
}

func (n *normalizer) appendNormal(out []byte, s string) []byte {
	n.runes = n.runes[:0]
	n.decompose(s)
	if n.orderMarks(); n.form >= NFC {
		n.compose()
	}
	for _, r := range n.runes {
		out = text.AppendRune(out, r)
	}
	return out
}

// verdicts remembers, for each character of the first plane, two bits for each form: whether
// it has been judged, and whether it is inert.
var verdicts [0x10000 / 4]atomic.Uint32

const judged, inert = 1, 2

// isInert reports whether r is in normal form and has no effect on what comes before it.
func (n *normalizer) isInert(r rune) bool {
	if r < 0xA0 || r > 0xFFFF || n.version == ucd.Legacy {
		return r < 0xA0
	}
	verdict := verdictOn(uint32(r), n.form)
	if verdict&judged == 0 {
		verdict = judge(r, n.form)
		verdicts[r/4].Or(verdict << verdictShift(uint32(r), n.form))
	}
	return verdict&inert != 0
}

// skipKnownInert passes the characters from i on that have been judged inert. It returns where the last
// of them starts, if there are any, and where they end.
func skipKnownInert(s string, last, i int, form Form) (_, end int) {
	for i < len(s) {
		r, size := uint32(s[i]), 1
		switch {
		case r < utf8.RuneSelf:
			last, i = i, i+1
			continue
		case r < 0xE0 && i+1 < len(s):
			r, size = r&0x1F<<6|uint32(s[i+1]&0x3F), 2
		case r < 0xF0 && i+2 < len(s):
			r, size = r&0x0F<<12|uint32(s[i+1]&0x3F)<<6|uint32(s[i+2]&0x3F), 3
		}
		if size == 1 || verdictOn(r, form)&inert == 0 {
			break
		}
		last, i = i, i+size
	}
	return last, i
}

func verdictShift(r uint32, form Form) uint32 { return (r%4*8 + uint32(form)*2) % 32 }

func verdictOn(r uint32, form Form) uint32 {
	return verdicts[uint16(r)/4].Load() >> verdictShift(r, form)
}

func judge(r rune, form Form) (verdict uint32) {
	n, alone := normalizer{form: form}, text.FromRune(r)
	n.decompose(alone)
	if first := n.runes[0]; combiningClass(first) != 0 || form >= NFC && joinsPrevious(first) || string(n.appendNormal(nil, alone)) != alone {
		return judged
	}
	return judged | inert
}

func joinsPrevious(r rune) bool {
	return r >= vowelBase && r < trailBase+ucd.HangulTrails ||
		slices.ContainsFunc(compositions[:], func(c composition) bool { return c.second == r })
}

func combiningClass(r rune) uint8 {
	if r < firstCombining {
		return 0
	}
	return ucd.Current.Entry(r).Combining
}

func (n *normalizer) decompose(s string) {
	for s != "" {
		r, size := text.DecodeRune(s)
		s = s[size:]
		if r < utf8.RuneSelf {
			n.runes = append(n.runes, r)
		} else if lead, vowel, trail, ok := ucd.SplitHangul(r); ok {
			if n.runes = append(n.runes, leadBase+lead, vowelBase+vowel); trail != 0 {
				n.runes = append(n.runes, trailBase+trail)
			}
		} else if mapping := n.mapping(r); mapping != "" {
			n.decompose(mapping)
		} else {
			n.runes = append(n.runes, r)
		}
	}
}

func (n *normalizer) mapping(r rune) string {
	if n.version == ucd.Legacy {
		if !n.version.IsAssigned(r) {
			return ""
		}
		for _, corrected := range &legacyDecompositions {
			if corrected[0] == r {
				return string(corrected[1])
			}
		}
	}
	tag, mapping := Decomposition(r)
	if tag != "" && n.form != NFKD && n.form != NFKC {
		return ""
	}
	return mapping
}

func (n *normalizer) orderMarks() {
	for start := 0; start < len(n.runes); {
		end := start
		for end < len(n.runes) && combiningClass(n.runes[end]) != 0 {
			end++
		}
		if end-start > 1 {
			slices.SortStableFunc(n.runes[start:end], func(a, b rune) int { return cmp.Compare(combiningClass(a), combiningClass(b)) })
		}
		start = end + 1
	}
}

func (n *normalizer) compose() {
	kept := n.runes[:0]
	starter := -1
	for _, r := range n.runes {
		class := combiningClass(r)
		if starter >= 0 && r >= firstCombining {
			blocked := starter != len(kept)-1 && combiningClass(kept[len(kept)-1]) >= class
			if composed, ok := composePair(kept[starter], r); ok && !blocked {
				kept[starter] = composed
				continue
			}
		}
		if class == 0 {
			starter = len(kept)
		}
		kept = append(kept, r)
	}
	n.runes = kept
}

func composePair(first, second rune) (rune, bool) {
	if lead, vowel := first-leadBase, second-vowelBase; uint32(lead) < ucd.HangulLeads && uint32(vowel) < ucd.HangulVowels {
		return ucd.JoinHangul(lead, vowel, 0), true
	}
	if _, _, trail, ok := ucd.SplitHangul(first); ok {
		return first + second - trailBase, trail == 0 && second > trailBase && second < trailBase+ucd.HangulTrails
	}
	i := sort.Search(len(compositions), func(i int) bool {
		c := &compositions[i]
		return c.first > first || c.first == first && c.second >= second
	})
	if i == len(compositions) || compositions[i].first != first || compositions[i].second != second {
		return 0, false
	}
	return compositions[i].composed, true
}
