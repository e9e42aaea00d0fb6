package datetime

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/object"
)

var nameISOFormat = object.Intern("isoformat")

//py:slot date.__str__
//py:slot time.__str__
func plainText(t *object.Thread, self object.Value) (object.Value, error) {
	return t.CallMethod(self, nameISOFormat)
}

//py:slot datetime.__str__
func spacedText(t *object.Thread, self object.Value) (object.Value, error) {
	return t.CallMethod(self, nameISOFormat, object.StrValue(" "))
}

//py:method date.__format__(format, /)
//py:method time.__format__(format, /)
func format(t *object.Thread, self object.Value, spec *object.Str) (object.Value, error) {
	if spec.Len() > 0 {
		return t.CallMethod(self, object.Intern("strftime"), spec.Value())
	}
	text, err := t.Str(self)
	return object.ValueOrNone(text), err
}

// formatDate returns the format with its directives replaced, as time.strftime does.
//
//py:method date.strftime(format)
func (d *date) formatDate(t *object.Thread, format string) (object.Value, error) {
	fields, err := t.CallMethod(d.Value(), object.Intern("timetuple"))
	if err != nil {
		return object.Null, err
	}
	if dt, ok := asDateTime(d.Value()); ok {
		return strftime(t, format, fields, d.Date, &dt.daytime, d.Value())
	}
	return strftime(t, format, fields, d.Date, &daytime{zone: object.None}, object.None)
}

// formatTime returns the format with its directives replaced, as time.strftime does.
//
//py:method time.strftime(format)
func (c *timeOfDay) formatTime(t *object.Thread, format string) (object.Value, error) {
	day := civil.Date{Year: 1900, Month: 1, Day: 1}
	return strftime(t, format, timeTuple(day, c.Clock, -1), day, &c.daytime, object.None)
}

// strftime replaces the directives that time.strftime cannot, and leaves it the rest.
func strftime(t *object.Thread, format string, fields object.Value, day civil.Date, d *daytime, moment object.Value) (object.Value, error) {
	var expanded strings.Builder
	expanded.Grow(len(format) + 8)
	for {
		literal, rest, _ := strings.Cut(format, "%")
		if rest == "" {
			expanded.WriteString(format)
			return t.CallImported("time", "strftime", object.StrValue(expanded.String()), fields)
		}
		directive := format[len(literal):][:2]
		if strings.HasPrefix(rest, ":z") {
			directive = "%:z"
		}
		text, err := d.expand(t, directive, day, moment)
		if err == nil {
			err = t.Reserve(len(text))
		}
		if err != nil {
			return object.Null, err
		}
		expanded.WriteString(literal)
		expanded.WriteString(text)
		format = rest[len(directive)-1:]
	}
}

func (d *daytime) expand(t *object.Thread, directive string, day civil.Date, moment object.Value) (string, error) {
	switch directive[1:] {
	case "f":
		return fmt.Sprintf("%06d", d.Microsecond), nil
	case ":z":
		return d.offsetText(t, moment)
	case "z":
		offset, err := d.offsetText(t, moment)
		return strings.ReplaceAll(offset, ":", ""), err
	case "Z":
		name, err := askName(t, d.zone, moment)
		if name == nil {
			return "", err
		}
		return strings.ReplaceAll(name.Text(), "%", "%%"), nil
	// C does not pad early years.
	case "Y":
		return strconv.Itoa(10_000 + int(day.Year))[1:], nil
	case "C":
		return fmt.Sprintf("%02d", day.Year/100), nil
	case "F":
		return string(day.AppendISO(nil)), nil
	case "G":
		year, _ := day.Week()
		return fmt.Sprintf("%04d", year), nil
	}
	return directive, nil
}

// parse reads a string according to a format, as time.strptime does.
//
//py:classmethod date.strptime(string, format, /)
//py:classmethod time.strptime(string, format, /)
//py:classmethod datetime.strptime(string, format, /)
func parse(t *object.Thread, cls *object.Type, text, format *object.Str) (object.Value, error) {
	return t.CallImported("_strptime", "_strptime_datetime_"+cls.Layout.ShortName(), cls.Value(), text.Value(), format.Value())
}
