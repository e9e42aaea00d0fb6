// Package unicodedata gives Python the Unicode Character Database.
package unicodedata

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/norm"
	"github.com/krait/krait/internal/text/ucd"
	"github.com/krait/krait/internal/text/ucd/names"
)

type database struct {
	object.Object
	version ucd.Version
}

// One version of the Unicode Character Database.
var databaseType = object.Define[database]("unicodedata.UCD", nil, 0)

func newDatabase(version ucd.Version) *database {
	db := object.New[database](databaseType)
	db.version = version
	return db
}

// setup provides the properties and names of Unicode characters, and normalisation.
//
//py:module unicodedata
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, databaseType)
	m.Set(t, "unidata_version", object.StrValue(ucd.Current.String()))
	m.Set(t, "ucd_3_2_0", newDatabase(ucd.Legacy).Value())
	// The module's functions are the methods of the current version.
	current := newDatabase(ucd.Current).Value()
	for name, value := range databaseType.Dict().All {
		if value.Is(object.MethodDescriptorType) {
			function := object.Cast[object.MethodDescriptor](value).BindTo(current)
			function.Module = object.Intern("unicodedata").Value()
			m.Dict(t).SetStr(t, object.Cast[object.Str](name), function.Value())
		}
	}
	return nil
}

//py:getter UCD.unidata_version
func (db *database) versionName() string { return db.version.String() }

// A character is an argument that must be a string of length one.
type character rune

func (c *character) FromPython(_ *object.Thread, v object.Value) error {
	s, ok := v.AsStr()
	if !ok {
		return object.TypeError.Errorf("argument must be a unicode character, not %s", v.TypeName())
	}
	if s.Len() != 1 {
		return object.TypeError.Errorf("argument must be a unicode character, not a string of length %d", s.Len())
	}
	r, _ := text.DecodeRune(s.Text())
	*c = character(r)
	return nil
}

func (db *database) entry(c character) *ucd.Entry { return db.version.Entry(rune(c)) }

// orDefault returns a property if the character has it, and otherwise the default or a ValueError.
func orDefault(property object.Value, has bool, fallback object.Value, message string) (object.Value, error) {
	switch {
	case has:
		return property, nil
	case fallback.IsNull():
		return object.Null, object.ValueError.Errorf("%s", message)
	}
	return fallback, nil
}

// decimal returns the value of a decimal digit.
//
//py:method UCD.decimal(chr, default=?, /)
func (db *database) decimal(c character, fallback object.Value) (object.Value, error) {
	value := int(db.entry(c).Decimal)
	return orDefault(object.Int(value), value >= 0, fallback, "not a decimal")
}

// digit returns the value of any kind of digit.
//
//py:method UCD.digit(chr, default=?, /)
func (db *database) digit(c character, fallback object.Value) (object.Value, error) {
	value := ucd.Digit(rune(c))
	return orDefault(object.Int(value), value >= 0, fallback, "not a digit")
}

// numeric returns a character's numeric value, as a float.
//
//py:method UCD.numeric(chr, default=?, /)
func (db *database) numeric(c character, fallback object.Value) (object.Value, error) {
	return orDefault(object.Float(db.entry(c).Numeric), db.entry(c).HasNumeric, fallback, "not a numeric character")
}

// name returns a character's name.
//
//py:method UCD.name(chr, default=?, /)
func (db *database) name(c character, fallback object.Value) (object.Value, error) {
	name := names.Name(rune(c))
	return orDefault(object.StrValue(name), name != "" && db.version.IsAssigned(rune(c)), fallback, "no such name")
}

// maxNameLength is well above the length of any name.
const maxNameLength = 256

// lookup returns the character or the sequence with the given name.
//
//py:method UCD.lookup(name, /)
func (db *database) lookup(name string) (string, error) {
	if len(name) > maxNameLength {
		return "", object.KeyError.Errorf("name too long")
	}
	found := names.LookupSequence(name)
	// Unicode 3.2 had neither aliases nor named sequences.
	if found == nil || db.version == ucd.Legacy && (len(found) > 1 || !strings.EqualFold(names.Name(found[0]), name)) {
		return "", object.KeyError.Errorf("undefined character name '%s'", name)
	}
	return string(found), nil
}

// category returns a character's general category, such as 'Lu'.
//
//py:method UCD.category(chr, /)
func (db *database) category(c character) string { return db.entry(c).Category }

// bidirectional returns a character's bidirectional class, or an empty string.
//
//py:method UCD.bidirectional(chr, /)
func (db *database) bidirectional(c character) string { return db.entry(c).Bidirectional }

// eastAsianWidth returns a character's width class in East Asian text.
//
//py:method UCD.east_asian_width(chr, /)
func (db *database) eastAsianWidth(c character) string { return db.entry(c).EastAsianWidth }

// combining returns a character's canonical combining class.
//
//py:method UCD.combining(chr, /)
func (db *database) combining(c character) int { return int(db.entry(c).Combining) }

// mirrored returns 1 if a character is mirrored in right-to-left text, and otherwise 0.
//
//py:method UCD.mirrored(chr, /)
func (db *database) mirrored(c character) int {
	if db.entry(c).Mirrored {
		return 1
	}
	return 0
}

// decomposition returns a character's decomposition as any tag and then hexadecimal codes.
//
//py:method UCD.decomposition(chr, /)
func (db *database) decomposition(c character) string {
	if !db.entry(c).Decomposes {
		return ""
	}
	spelled, mapping := norm.Decomposition(rune(c))
	for _, r := range mapping {
		spelled += fmt.Sprintf(" %04X", r)
	}
	return strings.TrimPrefix(spelled, " ")
}

var formNames = []string{norm.NFD: "NFD", norm.NFKD: "NFKD", norm.NFC: "NFC", norm.NFKC: "NFKC"}

// normalize returns a string in the form 'NFC', 'NFKC', 'NFD' or 'NFKD'.
//
//py:method UCD.normalize(form, unistr, /)
func (db *database) normalize(t *object.Thread, formName string, s *object.Str) (*object.Str, error) {
	form := slices.Index(formNames, formName)
	if form < 0 && s.Len() > 0 {
		return nil, object.ValueError.Errorf("invalid normalization form")
	}
	if err := t.ReserveEach(len(s.Text()), object.WordSize); err != nil {
		return nil, err
	}
	if normal := norm.NormalizeIn(db.version, norm.Form(form), s.Text()); normal != s.Text() {
		return object.NewStr(normal), nil
	}
	return s.Exact(), nil
}

// isNormalized tells whether a string is already in the given form.
//
//py:method UCD.is_normalized(form, unistr, /)
func (db *database) isNormalized(t *object.Thread, formName string, s *object.Str) (bool, error) {
	normal, err := db.normalize(t, formName, s)
	return err == nil && normal.Equal(s), err
}
