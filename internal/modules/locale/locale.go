// Package locale is the _locale module. Locales belong to the C library, which
// Krait does not use, so it has only the C locale, always with UTF-8 for its encoding.
package locale

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/krait/krait/internal/object"
)

// There is no such locale.
var localeError = object.DefineException("locale.Error", object.ExceptionType)

// The categories, in the order of their numbers.
var categories = [...]string{"LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES", "LC_ALL"}

const (
	allCategories = len(categories) - 1
	noLimit       = 127 // CHAR_MAX
	utf8Locale    = "C.UTF-8"
)

// chosen holds the name that each category was last set to.
type chosen struct {
	sync.Mutex
	names [allCategories]string
}

var state = object.NewState[chosen]()

// An item is something that nl_langinfo reports, under the GNU C library's number.
type item struct {
	name   string
	number int
	value  string
}

var items = sync.OnceValue(func() []item {
	const ofTime, ofNumbers, ofMoney, ofMessages = 2 << 16, 1 << 16, 4 << 16, 5 << 16
	all := []item{
		{"CODESET", 14, "UTF-8"}, {"RADIXCHAR", ofNumbers, "."}, {"THOUSEP", ofNumbers + 1, ""}, {"CRNCYSTR", ofMoney + 15, "-"},
		{"YESEXPR", ofMessages, "^[yY]"}, {"NOEXPR", ofMessages + 1, "^[nN]"},
		{"AM_STR", ofTime + 38, "AM"}, {"PM_STR", ofTime + 39, "PM"}, {"D_T_FMT", ofTime + 40, "%a %b %e %H:%M:%S %Y"},
		{"D_FMT", ofTime + 41, "%m/%d/%y"}, {"T_FMT", ofTime + 42, "%H:%M:%S"}, {"T_FMT_AMPM", ofTime + 43, "%I:%M:%S %p"},
		{"ERA", ofTime + 44, ""}, {"ERA_D_FMT", ofTime + 46, ""}, {"ALT_DIGITS", ofTime + 47, ""},
		{"ERA_D_T_FMT", ofTime + 48, ""}, {"ERA_T_FMT", ofTime + 49, ""},
	}
	for i := range 7 {
		n, day := strconv.Itoa(i+1), time.Weekday(i).String()
		all = append(all, item{"ABDAY_" + n, ofTime + i, day[:3]}, item{"DAY_" + n, ofTime + 7 + i, day})
	}
	for i := range 12 {
		n, month := strconv.Itoa(i+1), time.Month(i+1).String()
		all = append(all, item{"ABMON_" + n, ofTime + 14 + i, month[:3]}, item{"MON_" + n, ofTime + 26 + i, month})
	}
	return all
})

// The C locale, which is the only one.
//
//py:module _locale
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, localeError)
	m.SetInt(t, "CHAR_MAX", noLimit)
	for number, name := range categories {
		m.SetInt(t, name, number)
	}
	for _, i := range items() {
		m.SetInt(t, i.name, i.number)
	}
	state.Of(t).names = [...]string{utf8Locale, "C", "C", "C", "C", "C"}
	return nil
}

// setlocale returns the locale of a category, after setting it unless locale is None.
// The empty name, for the user's preference, gives 'C.UTF-8'.
//
//py:function _locale.setlocale(category, locale=None, /)
func setlocale(t *object.Thread, category int32, name *object.Str) (string, error) {
	c := state.Of(t)
	c.Lock()
	defer c.Unlock()
	if category < 0 || int(category) > allCategories {
		return "", localeError.Errorf("unsupported locale setting")
	}
	if name != nil {
		names, ok := parse(c.names, int(category), name.Text())
		if !ok {
			return "", localeError.Errorf("unsupported locale setting")
		}
		c.names = names
	}
	if int(category) != allCategories {
		return c.names[category], nil
	} else if len(slices.Compact(slices.Clone(c.names[:]))) == 1 {
		return c.names[0], nil
	}
	parts := make([]string, len(c.names))
	for i, name := range c.names {
		parts[i] = categories[i] + "=" + name
	}
	return strings.Join(parts, ";"), nil
}

// parse applies a locale's name, or for all categories the list that setlocale returns.
func parse(names [allCategories]string, category int, text string) (_ [allCategories]string, ok bool) {
	for part := range strings.SplitSeq(text, ";") {
		target := category
		if label, name, labelled := strings.Cut(part, "="); labelled && category == allCategories {
			target, part = slices.Index(categories[:], label), name
		}
		switch part = cmp.Or(part, utf8Locale); part {
		case "POSIX":
			part = "C"
		case "C", utf8Locale, "C.utf8":
		default:
			return names, false
		}
		for i := range names {
			if target == i || target == allCategories {
				names[i] = part
			}
		}
	}
	return names, true
}

// conventions returns how numbers and money are written.
//
//py:function _locale.localeconv()
func conventions(t *object.Thread) *object.Dict {
	d := object.NewDict()
	d.SetText(t, "decimal_point", object.StrValue("."))
	for name := range strings.FieldsSeq("thousands_sep int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign") {
		d.SetText(t, name, object.StrValue(""))
	}
	for name := range strings.FieldsSeq("int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space p_sign_posn n_sign_posn") {
		d.SetText(t, name, object.Int(noLimit))
	}
	d.SetText(t, "grouping", object.NewList().Value())
	d.SetText(t, "mon_grouping", object.NewList().Value())
	return d
}

// information returns one fact about the locale.
//
//py:function _locale.nl_langinfo(key, /)
func information(key int32) (string, error) {
	if i := slices.IndexFunc(items(), func(i item) bool { return i.number == int(key) }); i >= 0 {
		return items()[i].value, nil
	}
	return "", object.ValueError.Errorf("unsupported langinfo constant")
}

// encoding returns the locale's encoding.
//
//py:function _locale.getencoding()
func encoding() string { return "UTF-8" }

// sortKey returns a string that compares as the locale would have this one compare.
//
//py:function _locale.strxfrm(string, /)
func sortKey(s string) (string, error) {
	if strings.IndexByte(s, 0) >= 0 {
		return "", object.ValueError.Errorf("embedded null character")
	}
	return s, nil
}

// collate compares two strings as the locale does, which is by code point.
//
//py:function _locale.strcoll(os1, os2, /)
func collate(a, b string) (int, error) {
	_, err := sortKey(a + b)
	return strings.Compare(a, b), err
}
