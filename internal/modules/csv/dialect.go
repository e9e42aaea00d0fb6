package csv

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// unset stands for a special character that a dialect does without.
const unset = -1

// A dialect never changes.
type dialect struct {
	object.Object
	delimiter, quote, escape              rune
	lineTerminator                        string
	quoting                               int
	doubleQuote, skipInitialSpace, strict bool
	ordinary                              [4]uint64 // a bit for each byte that is sure to have no meaning
}

// The conventions of one kind of delimited file.
var dialectType = object.Define[dialect]("_csv.Dialect", nil, object.Subclassable)

//py:field Dialect.lineterminator lineTerminator
//py:field Dialect.quoting quoting
//py:field Dialect.doublequote doubleQuote
//py:field Dialect.skipinitialspace skipInitialSpace
//py:field Dialect.strict strict

func charOrNone(r rune) object.Value {
	if r == unset {
		return object.None
	}
	return object.Char(r).Value()
}

//py:getter Dialect.delimiter
func (d *dialect) delimiterChar() object.Value { return charOrNone(d.delimiter) }

//py:getter Dialect.quotechar
func (d *dialect) quoteChar() object.Value { return charOrNone(d.quote) }

//py:getter Dialect.escapechar
func (d *dialect) escapeChar() object.Value { return charOrNone(d.escape) }

// refusePickling raises TypeError.
//
//py:method Dialect.__reduce__(*args)
//py:method Dialect.__reduce_ex__(*args)
func refusePickling(self object.Value, _ []object.Value) error {
	return object.TypeError.Errorf("cannot pickle '%s' instances", self.Type().ShortName())
}

// makeDialect calls Dialect(base, **options). Base may be Null.
func makeDialect(t *object.Thread, base object.Value, options *object.Dict) (*dialect, error) {
	var args []object.Value
	if !base.IsNull() {
		args = append(args, base)
	}
	d, err := t.CallDict(dialectType.Value(), args, options)
	return object.Cast[dialect](d), err
}

// An optionReader converts a dialect's options, taking those not given from a base. It keeps the first error.
type optionReader struct {
	t    *object.Thread
	base object.Value
	err  error
}

// get returns Null for an option that is nowhere, or after an error.
func (o *optionReader) get(name string, given object.Value) object.Value {
	if o.err != nil {
		return object.Null
	}
	if given.IsNull() && !o.base.IsNull() {
		given, o.err = o.t.LookupAttr(o.base, object.Intern(name))
	}
	return given
}

func (o *optionReader) flag(name string, given object.Value, value bool) bool {
	if given = o.get(name, given); !given.IsNull() {
		value, o.err = o.t.Truth(given)
	}
	return value
}

func (o *optionReader) char(name string, given object.Value, value rune) rune {
	if given = o.get(name, given); given.IsNull() {
		return value
	}
	expected := "a unicode character"
	if name != "delimiter" {
		if expected += " or None"; given.IsNone() {
			return unset
		}
	}
	switch s, ok := given.AsStr(); {
	case !ok:
		o.err = object.TypeError.Errorf("%q must be %s, not %s", name, expected, given.Type().FullName())
	case s.Len() != 1:
		o.err = object.TypeError.Errorf("%q must be %s, not a string of length %d", name, expected, s.Len())
	default:
		value, _ = text.DecodeRune(s.Text())
	}
	return value
}

func (o *optionReader) lineTerminator(given object.Value) string {
	if given = o.get("lineterminator", given); !given.IsNull() {
		if s, ok := given.AsStr(); ok {
			return s.Text()
		}
		o.err = object.TypeError.Errorf(`"lineterminator" must be a string, not %s`, given.Type().FullName())
	}
	return "\r\n"
}

func (o *optionReader) quoting(given object.Value, quote rune) int {
	given = o.get("quoting", given)
	style, fits := given.OrNone().AsInt()
	switch {
	case given.IsNull() && quote == unset:
		return quoteNone
	case given.IsNull():
		return quoteMinimal
	case !given.IsExactInt():
		o.err = object.TypeError.Errorf(`"quoting" must be an integer`)
	case !fits || uint(style) >= quotingStyles:
		o.err = object.TypeError.Errorf(`bad "quoting" value`)
	case quote == unset && style != quoteNone:
		o.err = object.TypeError.Errorf("quotechar must be set if quoting enabled")
	}
	return style
}

//py:slot Dialect.__new__(dialect=?, delimiter=?, doublequote=?, escapechar=?, lineterminator=?, quotechar=?, quoting=?, skipinitialspace=?, strict=?)
func newDialect(t *object.Thread, cls *object.Type,
	base, delimiter, doubleQuote, escape, lineTerminator, quote, quoting, skipInitialSpace, strict object.Value,
) (*dialect, error) {
	o := optionReader{t: t, base: base}
	if base.OrNone().Kind() == object.KindStr {
		o.base, o.err = getDialect(t, base)
	}
	overridden := cmp.Or(delimiter, doubleQuote, escape, lineTerminator, quote, quoting, skipInitialSpace, strict)
	if same, ok := object.As[dialect](o.base.OrNone(), dialectType); ok && overridden.IsNull() {
		return same, nil
	}
	d := object.New[dialect](cls)
	d.delimiter = o.char("delimiter", delimiter, ',')
	d.doubleQuote = o.flag("doublequote", doubleQuote, true)
	d.escape = o.char("escapechar", escape, unset)
	d.lineTerminator = o.lineTerminator(lineTerminator)
	d.quote = o.char("quotechar", quote, '"')
	d.quoting = o.quoting(quoting, d.quote)
	d.skipInitialSpace = o.flag("skipinitialspace", skipInitialSpace, false)
	d.strict = o.flag("strict", strict, false)
	if o.err != nil {
		return nil, o.err
	}
	d.ordinary = [4]uint64{1<<64 - 1<<' ', math.MaxUint64, math.MaxUint64, math.MaxUint64}
	for _, c := range [...]rune{d.delimiter, d.quote, d.escape} {
		if uint32(c) < utf8.RuneSelf {
			d.ordinary[c/64] &^= 1 << (c % 64)
		} else if c != unset {
			d.ordinary[2], d.ordinary[3] = 0, 0
		}
	}
	return d, d.checkSpecialChars()
}

// checkSpecialChars makes sure that no character has two meanings.
func (d *dialect) checkSpecialChars() error {
	names, chars := [...]string{"delimiter", "escapechar", "quotechar"}, [...]rune{d.delimiter, d.escape, d.quote}
	for i, c := range chars {
		switch {
		case isNewline(c) || c == ' ' && i > 0 && d.skipInitialSpace:
			return object.ValueError.Errorf("bad %s value", names[i])
		case c != unset && d.endsLines(c):
			return object.ValueError.Errorf("bad %s or lineterminator value", names[i])
		}
	}
	for i, c := range chars {
		for j := i + 1; j < len(chars); j++ {
			if c != unset && c == chars[j] {
				return object.ValueError.Errorf("bad %s or %s value", names[i], names[j])
			}
		}
	}
	return nil
}

func isNewline(c rune) bool { return c == '\n' || c == '\r' }

func (d *dialect) endsLines(c rune) bool {
	if d.lineTerminator == "\r\n" {
		return isNewline(c)
	}
	return strings.Contains(d.lineTerminator, text.FromRune(c))
}

// ordinaryPrefix returns how many bytes at the start of s are sure to have no meaning in the dialect.
func (d *dialect) ordinaryPrefix(s string) int {
	for i, b := range []byte(s) {
		if d.ordinary[b/64]>>(b%64)&1 == 0 {
			return i
		}
	}
	return len(s)
}

// isPlainDelimiter reports whether c ends a field, and every field is read as a str.
func (d *dialect) isPlainDelimiter(c byte) bool {
	return c < utf8.RuneSelf && rune(c) == d.delimiter && d.quoting != quoteNonNumeric && d.quoting != quoteStrings
}

func (d *dialect) isQuote(c byte) bool {
	return c < utf8.RuneSelf && rune(c) == d.quote && d.quoting != quoteNone
}
