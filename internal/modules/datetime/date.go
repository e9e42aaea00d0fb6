package datetime

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/krait/krait/internal/civil"
	timemodule "github.com/krait/krait/internal/modules/time"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/structseq"
)

type date struct {
	object.Object
	civil.Date
}

var (
	// A day of the Gregorian calendar, in the years 1 to 9999.
	dateType = object.Define[date]("datetime.date", nil, object.Subclassable)

	// An ISO year, week and weekday.
	weekDateType = object.Define[object.Tuple]("datetime.IsoCalendarDate", object.TupleType, 0)
)

//py:field date.year Year
//py:field date.month Month
//py:field date.day Day

const dateStateSize = 4

func allocDate(cls *object.Type, day civil.Date) object.Value {
	d := object.New[date](cls)
	d.Date = day
	return d.Value()
}

// makeDate goes through the constructor of a subclass.
func makeDate(t *object.Thread, cls *object.Type, day civil.Date) (object.Value, error) {
	if cls == dateType {
		return allocDate(cls, day), valueError(day.Check())
	}
	return t.Call(cls.Value(), ints(day.Year, day.Month, day.Day)...)
}

func changeDate(t *object.Thread, d *civil.Date, year, month, day object.Value) error {
	in := fields{t: t}
	if d.Year, d.Month, d.Day = in.read(year, d.Year), in.read(month, d.Month), in.read(day, d.Day); in.err != nil {
		return in.err
	}
	return valueError(d.Check())
}

func dateFromArguments(t *object.Thread, year, month, day object.Value) (d civil.Date, err error) {
	if _, err := t.ToInt32(year); err != nil {
		return d, err
	}
	if month.IsNull() {
		return d, object.TypeError.Errorf("function missing required argument 'month' (pos 2)")
	} else if day.IsNull() {
		return d, object.TypeError.Errorf("function missing required argument 'day' (pos 3)")
	}
	err = changeDate(t, &d, year, month, day)
	return d, err
}

func encodeDate(d civil.Date) []byte {
	return []byte{byte(d.Year >> 8), byte(d.Year), byte(d.Month), byte(d.Day)}
}

// decodeDate reports whether state can be a pickled date.
func decodeDate(state []byte) (d civil.Date, ok bool) {
	if state != nil {
		d = civil.Date{Year: int32(state[0])<<8 | int32(state[1]), Month: int32(state[2] &^ foldBit), Day: int32(state[3])}
	}
	return d, 1 <= d.Month && d.Month <= 12
}

//py:slot date.__new__(year, month=?, day=?)
func newDate(t *object.Thread, cls *object.Type, year, month, day object.Value) (object.Value, error) {
	state, err := pickledState(year, dateStateSize)
	d, pickled := decodeDate(state)
	if err == nil && (!pickled || !month.IsNull()) {
		d, err = dateFromArguments(t, year, month, day)
	}
	return allocDate(cls, d), err
}

//py:method date.__reduce__()
func (d *date) reduce() *object.Tuple {
	return reduction(d.Value(), object.NewBytes(encodeDate(d.Date)).Value())
}

// today returns the current local date.
//
//py:classmethod date.today()
func today(t *object.Thread, cls *object.Type) (object.Value, error) {
	now, err := t.CallImported("time", "time")
	if err != nil {
		return object.Null, err
	}
	return t.CallMethod(cls.Value(), object.Intern("fromtimestamp"), now)
}

// dateFromTimestamp returns the local date at a POSIX time.
//
//py:classmethod date.fromtimestamp(timestamp, /)
func dateFromTimestamp(t *object.Thread, cls *object.Type, timestamp object.Value) (object.Value, error) {
	instant, err := toInstant(t, timestamp, false)
	if err != nil {
		return object.Null, err
	}
	instant, _ = instant.Local(localZone(t))
	day, _ := instant.Split()
	return makeDate(t, cls, day)
}

// fromOrdinal returns the date with the given number, where 1 January of the year 1 is 1.
//
//py:classmethod date.fromordinal(ordinal, /)
func fromOrdinal(t *object.Thread, cls *object.Type, ordinal int32) (object.Value, error) {
	if ordinal < 1 {
		return object.Null, object.ValueError.Errorf("ordinal must be >= 1")
	}
	return makeDate(t, cls, civil.FromOrdinal(int(ordinal)))
}

// dateFromISO parses a date in an ISO 8601 form.
//
//py:classmethod date.fromisoformat(string, /)
func dateFromISO(t *object.Thread, cls *object.Type, source object.Value) (object.Value, error) {
	s, err := isoText(source)
	if err != nil {
		return object.Null, err
	}
	day, err := civil.ParseDate(s)
	if err != nil {
		return object.Null, parseError(t, err, source)
	}
	return makeDate(t, cls, day)
}

// fromWeek returns the date for an ISO year, week and weekday.
//
//py:classmethod date.fromisocalendar(year, week, day)
func fromWeek(t *object.Thread, cls *object.Type, year, week, weekday object.Value) (object.Value, error) {
	in := fields{t: t}
	y, w, d := in.read(year, 0), in.read(week, 0), in.read(weekday, 0)
	if object.Matches(in.err, object.OverflowError) {
		return object.Null, object.ValueError.Errorf("ISO calendar component out of range")
	} else if in.err != nil {
		return object.Null, in.err
	}
	day, err := civil.FromWeek(y, w, d)
	if err != nil {
		return object.Null, valueError(err)
	}
	return makeDate(t, cls, day)
}

// replace returns a date with the given fields changed.
//
//py:method date.replace(year=?, month=?, day=?)
//py:method date.__replace__(year=?, month=?, day=?)
func (d *date) replace(t *object.Thread, year, month, day object.Value) (object.Value, error) {
	changed := d.Date
	if err := changeDate(t, &changed, year, month, day); err != nil {
		return object.Null, err
	}
	return makeDate(t, d.Type(), changed)
}

// ordinal returns the number of the day, where 1 January of the year 1 is 1.
//
//py:method date.toordinal()
func (d *date) ordinal() int { return d.Ordinal() }

// weekday returns the day of the week, from 0 for Monday.
//
//py:method date.weekday()
func (d *date) weekday() int { return d.Weekday() }

// isoWeekday returns the day of the week, from 1 for Monday.
//
//py:method date.isoweekday()
func (d *date) isoWeekday() int { return d.Weekday() + 1 }

// weekDate returns the ISO year, week and weekday.
//
//py:method date.isocalendar()
func (d *date) weekDate() *object.Tuple {
	year, week := d.Week()
	return newWeekDate(weekDateType, int32(year), int32(week), int32(d.isoWeekday()))
}

//py:slot IsoCalendarDate.__new__(year, week, weekday)
func newWeekDate(cls *object.Type, year, week, weekday int32) *object.Tuple {
	return object.NewTupleOf(cls, []object.Value{object.Int(int(year)), object.Int(int(week)), object.Int(int(weekday))})
}

//py:getter IsoCalendarDate.year
func weekYear(w *object.Tuple) object.Value { return w.At(0) }

//py:getter IsoCalendarDate.week
func weekNumber(w *object.Tuple) object.Value { return w.At(1) }

//py:getter IsoCalendarDate.weekday
func weekDay(w *object.Tuple) object.Value { return w.At(2) }

//py:slot IsoCalendarDate.__repr__
func weekDateRepr(w *object.Tuple) string {
	return fmt.Sprintf("datetime.IsoCalendarDate(year=%d, week=%d, weekday=%d)", w.At(0).SmallInt(), w.At(1).SmallInt(), w.At(2).SmallInt())
}

//py:method IsoCalendarDate.__reduce__()
func reduceWeekDate(w *object.Tuple) *object.Tuple {
	return reduction(object.EmptyTuple.Value(), object.NewTuple(w.Items()...).Value())
}

func timeTuple(d civil.Date, c civil.Clock, dst int) object.Value {
	n := func(field int32) object.Value { return object.SmallInt(int(field)) }
	return structseq.New(timemodule.StructTimeType, n(d.Year), n(d.Month), n(d.Day), n(c.Hour), n(c.Minute), n(c.Second),
		object.Int(d.Weekday()), object.Int(d.YearDay()), object.Int(dst), object.None, object.None)
}

// timeTuple returns the date as time.localtime would.
//
//py:method date.timetuple()
func (d *date) timeTuple() object.Value { return timeTuple(d.Date, civil.Clock{}, -1) }

// isoFormat returns YYYY-MM-DD.
//
//py:method date.isoformat()
func (d *date) isoFormat() string { return string(d.AppendISO(nil)) }

func cTime(d civil.Date, c civil.Clock) string {
	return time.UnixMicro(int64(civil.At(d, c))).UTC().Format(time.ANSIC)
}

// cTime returns the date as time.ctime would.
//
//py:method date.ctime()
func (d *date) cTime() string { return cTime(d.Date, civil.Clock{}) }

//py:slot date.__repr__
func (d *date) repr() string { return callText(d.Value(), 3, d.Year, d.Month, d.Day) + ")" }

func (d *date) rank() int { return int(d.Year)<<16 | int(d.Month)<<8 | int(d.Day) }

//py:slot date.__hash__
func (d *date) hash() int { return seededHash(d.rank()) }

// seededHash hashes a date or time as text is hashed, so that outside input cannot be chosen to collide.
func seededHash(n int) int {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], uint64(n))
	return object.HashText(text.View(bytes[:]))
}

// asPlainDate accepts a date that is not a datetime.
func asPlainDate(v object.Value) (*date, bool) {
	d, ok := object.As[date](v, dateType)
	return d, ok && v.Type().Layout == dateType
}

//py:slot date.Compare
func (d *date) compare(value object.Value, op object.CompareOp) object.Value {
	other, ok := asPlainDate(value)
	if !ok || d.Type().Layout != dateType {
		return object.NotImplemented
	}
	return object.Bool(op.Holds(cmp.Compare(d.rank(), other.rank())))
}

func addDays(d civil.Date, days int) (civil.Date, error) {
	if day := int(d.Day) + days; 1 <= day && day <= 28 {
		d.Day = int32(day)
		return d, nil
	}
	ordinal := d.Ordinal() + days
	if ordinal < 1 || ordinal > civil.MaxOrdinal {
		return d, object.OverflowError.Errorf("date value out of range")
	}
	return civil.FromOrdinal(ordinal), nil
}

func (d *date) move(t *object.Thread, value object.Value, direction int) (object.Value, error) {
	duration, ok := asDelta(value)
	if !ok || d.Type().Layout != dateType {
		return object.NotImplemented, nil
	}
	day, err := addDays(d.Date, direction*duration.days)
	if err != nil {
		return object.Null, err
	}
	return makeDate(t, d.Type(), day)
}

//py:slot date.__add__
//py:slot date.__radd__
func (d *date) add(t *object.Thread, value object.Value) (object.Value, error) {
	return d.move(t, value, 1)
}

//py:slot date.__sub__
func (d *date) subtract(t *object.Thread, value object.Value) (object.Value, error) {
	if other, ok := asPlainDate(value); ok && d.Type().Layout == dateType {
		return checkedDelta(deltaType, d.Ordinal()-other.Ordinal(), 0)
	}
	return d.move(t, value, -1)
}
