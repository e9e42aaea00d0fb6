// Package norm implements the normalisation forms of Unicode Standard Annex 15.
//
// Text is decomposed, its combining marks are put in canonical order, and for
// NFC and NFKC it is composed again.
package norm

import (
	"cmp"
	"slices"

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
	i, _ := slices.BinarySearchFunc(decompositions[:], r, func(d decomposition, r rune) int { return int(d.code - r) })
	return decompositions[i].tag, decompositions[i].mapping
}

// Normalize returns s in the given form.
func Normalize(form Form, s string) string { return NormalizeIn(ucd.Current, form, s) }

// NormalizeIn is Normalize by the rules of one version of Unicode.
func NormalizeIn(version ucd.Version, form Form, s string) string {
	if text.IsASCII(s) {
		return s
	}
	n := normalizer{version: version, compatible: form == NFKD || form == NFKC, runes: make([]rune, 0, len(s))}
	n.decompose(s)
	n.orderMarks()
	if form == NFC || form == NFKC {
		n.compose()
	}
	buf := make([]byte, 0, len(s))
	for _, r := range n.runes {
		buf = text.AppendRune(buf, r)
	}
	return string(buf)
}

type normalizer struct {
	version    ucd.Version
	compatible bool
	runes      []rune
}

func combiningClass(r rune) uint8 { return ucd.Current.Entry(r).Combining }

func (n *normalizer) decompose(s string) {
	for s != "" {
		r, size := text.DecodeRune(s)
		s = s[size:]
		if mapping := n.mapping(r); mapping != "" {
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
	if tag != "" && !n.compatible {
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
	i, found := slices.BinarySearchFunc(compositions[:], composition{first: first, second: second}, func(a, b composition) int {
		return cmp.Or(int(a.first-b.first), int(a.second-b.second))
	})
	if !found {
		return 0, false
	}
	return compositions[i].composed, true
}
