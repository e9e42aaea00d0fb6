package datetime

import (
	"cmp"

	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

type dateTime struct {
	date
	daytime
}

// A date and a time of day, with or without a time zone.
var dateTimeType = object.Define[dateTime]("datetime.datetime", dateType, object.Subclassable)

//py:field datetime.hour Hour
//py:field datetime.minute Minute
//py:field datetime.second Second
//py:field datetime.microsecond Microsecond
//py:field datetime.tzinfo zone
//py:field datetime.fold fold

func asDateTime(v object.Value) (*dateTime, bool) { return object.As[dateTime](v, dateTimeType) }

func allocDateTime(cls *object.Type, day civil.Date, d daytime) object.Value {
	dt := object.New[dateTime](cls)
	dt.Date, dt.daytime = day, d
	return dt.Value()
}

// makeDateTime goes through the constructor of a subclass.
func makeDateTime(t *object.Thread, cls *object.Type, day civil.Date, d daytime) (object.Value, error) {
	if cls == dateTimeType {
		return allocDateTime(cls, day, d), valueError(day.Check())
	}
	return d.construct(t, cls, ints(day.Year, day.Month, day.Day))
}

//py:slot datetime.__new__(year, month=?, day=?, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)
func newDateTime(t *object.Thread, cls *object.Type, year, month, day, hour, minute, second, microsecond, zone, fold object.Value) (object.Value, error) {
	var d daytime
	state, err := pickledState(year, dateStateSize+clockStateSize)
	calendar, pickled := decodeDate(state)
	if pickled && day.IsNull() {
		d, err = decodeDaytime(state[dateStateSize:], state[monthByte], month)
	} else if err == nil {
		if calendar, err = dateFromArguments(t, year, month, day); err == nil {
			err = d.change(t, hour, minute, second, microsecond, zone, fold)
		}
	}
	return allocDateTime(cls, calendar, d), err
}

const monthByte = 2

//py:method datetime.__reduce_ex__(protocol, /)
func (dt *dateTime) reduceFor(protocol int) *object.Tuple {
	return dt.daytime.reduce(dt.Value(), encodeDate(dt.Date), monthByte, protocol)
}

//py:method datetime.__reduce__()
func (dt *dateTime) reducePortably() *object.Tuple { return dt.reduceFor(2) }

// combine joins a date and a time.
//
//py:classmethod datetime.combine(date, time, tzinfo=?)
func combine(t *object.Thread, cls *object.Type, day *date, clock *timeOfDay, zone object.Value) (object.Value, error) {
	d := clock.daytime
	d.zone = cmp.Or(zone, d.zone)
	if err := checkZone(d.zone); err != nil {
		return object.Null, err
	}
	return makeDateTime(t, cls, day.Date, d)
}

// dateTimeFromISO parses a date, and optionally a time, in an ISO 8601 form.
//
//py:classmethod datetime.fromisoformat(string, /)
func dateTimeFromISO(t *object.Thread, cls *object.Type, source object.Value) (object.Value, error) {
	s, err := isoText(source)
	if err != nil {
		return object.Null, err
	}
	n, d, nextDay := civil.DateLength(s), daytime{zone: object.None}, false
	day, err := civil.ParseDate(s[:n])
	if err = parseError(t, err, source); err == nil && n < len(s) {
		_, separator := text.DecodeRune(s[n:])
		d, nextDay, err = parseDaytime(t, s[n+separator:], source)
	}
	if err != nil {
		return object.Null, err
	} else if nextDay {
		day = civil.FromOrdinal(day.Ordinal() + 1)
	}
	return makeDateTime(t, cls, day, d)
}

// replaceAny returns a datetime with the given fields changed.
//
//py:method datetime.replace(year=?, month=?, day=?, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)
//py:method datetime.__replace__(year=?, month=?, day=?, hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)
func (dt *dateTime) replaceAny(t *object.Thread, year, month, day, hour, minute, second, microsecond, zone, fold object.Value) (object.Value, error) {
	calendar, d := dt.Date, dt.daytime
	err := changeDate(t, &calendar, year, month, day)
	if err == nil {
		err = d.change(t, hour, minute, second, microsecond, zone, fold)
	}
	if err != nil {
		return object.Null, err
	}
	return makeDateTime(t, dt.Type(), calendar, d)
}

// datePart returns the date.
//
//py:method datetime.date()
func (dt *dateTime) datePart() object.Value { return allocDate(dateType, dt.Date) }

// naiveTime returns the time of day, without the zone.
//
//py:method datetime.time()
func (dt *dateTime) naiveTime() object.Value {
	return allocTime(timeType, daytime{dt.Clock, dt.fold, object.None})
}

// zonedTime returns the time of day, with the zone.
//
//py:method datetime.timetz()
func (dt *dateTime) zonedTime() object.Value { return allocTime(timeType, dt.daytime) }

// offset returns how far the zone is ahead of UTC, or None.
//
//py:method datetime.utcoffset()
func (dt *dateTime) offset(t *object.Thread) (*delta, error) {
	return askOffset(t, dt.zone, nameOffset, dt.Value())
}

// dst returns the part of the offset that is daylight saving, or None.
//
//py:method datetime.dst()
func (dt *dateTime) dst(t *object.Thread) (*delta, error) {
	return askOffset(t, dt.zone, nameDST, dt.Value())
}

// zoneName returns the name of the zone, or None.
//
//py:method datetime.tzname()
func (dt *dateTime) zoneName(t *object.Thread) (*object.Str, error) {
	return askName(t, dt.zone, dt.Value())
}

// localTuple returns the fields as time.localtime would.
//
//py:method datetime.timetuple()
func (dt *dateTime) localTuple(t *object.Thread) (object.Value, error) {
	switch saving, err := dt.dst(t); {
	case err != nil:
		return object.Null, err
	case saving == nil:
		return timeTuple(dt.Date, dt.Clock, -1), nil
	case saving.truth():
		return timeTuple(dt.Date, dt.Clock, 1), nil
	}
	return timeTuple(dt.Date, dt.Clock, 0), nil
}

// universalTuple returns the fields in UTC, as time.gmtime would.
//
//py:method datetime.utctimetuple()
func (dt *dateTime) universalTuple(t *object.Thread) (object.Value, error) {
	day, clock := dt.Date, dt.Clock
	offset, err := dt.offset(t)
	if err == nil && offset != nil {
		day, clock, err = dt.plus(0, -offset.asOffset())
	}
	if err != nil {
		return object.Null, err
	}
	return timeTuple(day, clock, 0), nil
}

// iso returns YYYY-MM-DD, the separator, as much of HH:MM:SS.ffffff as timespec asks for, and any offset.
//
//py:method datetime.isoformat(sep='T', timespec='auto')
func (dt *dateTime) iso(t *object.Thread, separator *object.Str, precision string) (string, error) {
	if separator.Len() != 1 {
		return "", object.TypeError.Errorf("isoformat() argument 1 must be a unicode character, not a string of length %d", separator.Len())
	}
	prefix := append(dt.Date.AppendISO(make([]byte, 0, 32)), separator.Text()...)
	return dt.daytime.isoFormat(t, prefix, precision, dt.Value())
}

// fullCTime returns the date and time as time.ctime would.
//
//py:method datetime.ctime()
func (dt *dateTime) fullCTime() string { return cTime(dt.Date, dt.Clock) }

//py:slot datetime.__repr__
func (dt *dateTime) fullRepr(t *object.Thread) (string, error) {
	zone, fold, err := dt.keywords(t)
	return callText(dt.Value(), 5, dt.Year, dt.Month, dt.Day, dt.Hour, dt.Minute, dt.Second, dt.Microsecond) + fold + zone + ")", err
}

func (dt *dateTime) local() civil.Instant { return civil.At(dt.Date, dt.Clock) }

func (dt *dateTime) withFold(fold int32) object.Value {
	if fold == dt.fold {
		return dt.Value()
	}
	return allocDateTime(dt.Type(), dt.Date, daytime{dt.Clock, fold, dt.zone})
}

//py:slot datetime.__hash__
func (dt *dateTime) hashMoment(t *object.Thread) (int, error) {
	return dt.daytime.hash(t, int(dt.local()), dt.withFold(0))
}

// dependsOnFold reports whether dt is in a fold or a gap. Such a time equals none in another zone, as PEP 495 requires.
func (dt *dateTime) dependsOnFold(t *object.Thread) (bool, error) {
	first, err := dt.offset(t)
	if err != nil {
		return false, err
	}
	second, err := askOffset(t, dt.zone, nameOffset, dt.withFold(1-dt.fold))
	return first != second && (first == nil || second == nil || first.asOffset() != second.asOffset()), err
}

//py:slot datetime.Compare
func (dt *dateTime) compareMoments(t *object.Thread, value object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := asDateTime(value)
	if !ok {
		return object.NotImplemented, nil
	}
	if dt.zone == other.zone {
		return object.Bool(op.Holds(cmp.Or(cmp.Compare(dt.rank(), other.rank()), cmp.Compare(dt.Elapsed(), other.Elapsed())))), nil
	}
	ahead, alike, err := offsetDifference(t, &dt.daytime, &other.daytime, dt.Value(), value)
	order := cmp.Compare(dt.local()-civil.Instant(ahead), other.local())
	for _, side := range [...]*dateTime{dt, other} {
		if err == nil && alike && order == 0 && op.IsEquality() {
			var ambiguous bool
			ambiguous, err = side.dependsOnFold(t)
			alike = !ambiguous
		}
	}
	switch {
	case err != nil:
		return object.Null, err
	case !alike:
		return compareIncomparable(op, "datetimes")
	}
	return object.Bool(op.Holds(order)), nil
}

func (dt *dateTime) plus(days, microseconds int) (civil.Date, civil.Clock, error) {
	carried, rest := civil.SplitDays(dt.Elapsed() + microseconds)
	day, err := addDays(dt.Date, days+carried)
	return day, civil.ClockAt(rest), err
}

func (dt *dateTime) shifted(t *object.Thread, days, microseconds int) (object.Value, error) {
	day, clock, err := dt.plus(days, microseconds)
	if err != nil {
		return object.Null, err
	}
	if dt.Type() != dateTimeType {
		return makeDateTime(t, dt.Type(), day, daytime{Clock: clock, zone: dt.zone})
	}
	moved := object.New[dateTime](dateTimeType)
	moved.Date, moved.Clock, moved.zone = day, clock, dt.zone
	return moved.Value(), nil
}

//py:slot datetime.__add__
//py:slot datetime.__radd__
func (dt *dateTime) addDuration(t *object.Thread, value object.Value) (object.Value, error) {
	if duration, ok := asDelta(value); ok {
		return dt.shifted(t, duration.days, duration.rest)
	}
	return object.NotImplemented, nil
}

//py:slot datetime.__sub__
func (dt *dateTime) minus(t *object.Thread, value object.Value) (object.Value, error) {
	if duration, ok := asDelta(value); ok {
		return dt.shifted(t, -duration.days, -duration.rest)
	}
	other, ok := asDateTime(value)
	if !ok {
		return object.NotImplemented, nil
	}
	if dt.zone == other.zone {
		return allocDelta(deltaType, dt.Ordinal()-other.Ordinal(), dt.Elapsed()-other.Elapsed()).Value(), nil
	}
	ahead, alike, err := offsetDifference(t, &dt.daytime, &other.daytime, dt.Value(), value)
	if err == nil && !alike {
		err = object.TypeError.Errorf("can't subtract offset-naive and offset-aware datetimes")
	}
	return deltaOf(int(dt.local()-other.local()) - ahead).Value(), err
}
