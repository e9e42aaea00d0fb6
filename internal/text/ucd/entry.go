package ucd

// A Version selects an edition of the database.
type Version uint8

const (
	// Current is Unicode 16.0.
	Current Version = iota
	// Legacy is Unicode 3.2, to which IDNA and stringprep are tied.
	Legacy
)

// String returns the version number.
func (v Version) String() string {
	if v == Legacy {
		return "3.2.0"
	}
	return "16.0.0"
}

// An Entry holds the properties that the unicodedata module reports.
type Entry struct {
	Category       string
	Bidirectional  string
	EastAsianWidth string
	Numeric        float64
	HasNumeric     bool
	Mirrored       bool
	Decomposes     bool
	Combining      uint8
	Decimal        int8 // -1 if none
}

// Entry returns the properties of a code point. The caller must not change them.
func (v Version) Entry(r rune) *Entry {
	if v == Legacy {
		return &legacyRecords[legacyIndices[int(legacyBlocks[r>>blockBits])<<blockBits|int(r&blockMask)]]
	}
	return &currentRecords[currentIndices[int(currentBlocks[r>>blockBits])<<blockBits|int(r&blockMask)]]
}

// IsAssigned reports whether this version defines r.
func (v Version) IsAssigned(r rune) bool { return v.Entry(r).Category != "Cn" }

// Hangul syllables are numbered by their leading consonant, vowel and optional
// trailing consonant (The Unicode Standard, section 3.12).
const (
	HangulFirst     = 0xAC00
	HangulLeads     = 19
	HangulVowels    = 21
	HangulTrails    = 28 // the first stands for none
	HangulSyllables = HangulLeads * HangulVowels * HangulTrails
)

// SplitHangul returns the numbers of a syllable's three parts.
func SplitHangul(r rune) (lead, vowel, trail rune, ok bool) {
	n := r - HangulFirst
	return n / (HangulVowels * HangulTrails), n / HangulTrails % HangulVowels, n % HangulTrails, n >= 0 && n < HangulSyllables
}

// JoinHangul is the inverse of SplitHangul.
func JoinHangul(lead, vowel, trail rune) rune {
	return HangulFirst + (lead*HangulVowels+vowel)*HangulTrails + trail
}
