// Package datetime is the _datetime module, on the calendar of package civil. Its objects are immutable.
package datetime

import (
	"strconv"
	"strings"

	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/object"
)

// Dates, times of day, durations and time zones.
//
//py:module _datetime
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, dateType, dateTimeType, timeType, deltaType, zoneInfoType, fixedZoneType)
	m.SetInt(t, "MINYEAR", civil.MinYear)
	m.SetInt(t, "MAXYEAR", civil.MaxYear)
	m.Set(t, "UTC", utc.Value())
	return nil
}

func init() {
	first, last := civil.Date{Year: civil.MinYear, Month: 1, Day: 1}, civil.Date{Year: civil.MaxYear, Month: 12, Day: 31}
	const widestOffset = civil.Day - civil.Minute
	lastTime := daytime{Clock: civil.ClockAt(civil.Day - 1), zone: object.None}
	constant := func(cls *object.Type, name string, v object.Value) {
		cls.AddConstant(name, func() object.Value { return v })
	}
	limits := func(cls *object.Type, least, most object.Value) {
		constant(cls, "min", least)
		constant(cls, "max", most)
	}
	limits(dateType, allocDate(dateType, first), allocDate(dateType, last))
	limits(dateTimeType, allocDateTime(dateTimeType, first, daytime{zone: object.None}), allocDateTime(dateTimeType, last, lastTime))
	limits(timeType, allocTime(timeType, daytime{zone: object.None}), allocTime(timeType, lastTime))
	limits(deltaType, allocDelta(deltaType, -maxDeltaDays, 0).Value(), allocDelta(deltaType, maxDeltaDays, civil.Day-1).Value())
	limits(fixedZoneType, allocFixedZone(deltaOf(-widestOffset), nil).Value(), allocFixedZone(deltaOf(widestOffset), nil).Value())
	constant(fixedZoneType, "utc", utc.Value())
	constant(dateType, "resolution", deltaOf(civil.Day).Value())
	for _, cls := range [...]*object.Type{dateTimeType, timeType, deltaType} {
		constant(cls, "resolution", deltaOf(1).Value())
	}
}

// valueError raises what package civil reports, if anything.
func valueError(err error) error {
	if err == nil {
		return nil
	}
	return object.ValueError.Errorf("%s", err)
}

// parseError is valueError for the parsing of text.
func parseError(t *object.Thread, err error, text object.Value) error {
	if err == civil.ErrSyntax {
		return t.Errorf(object.ValueError, "Invalid isoformat string: %s", text)
	}
	return valueError(err)
}

func isoText(v object.Value) (string, error) {
	s, ok := v.AsStr()
	if !ok {
		return "", object.TypeError.Errorf("fromisoformat: argument must be str")
	}
	return s.Text(), nil
}

// fields reads the arguments for the numbers in a date or a time, until one fails.
type fields struct {
	t   *object.Thread
	err error
}

// read returns the old number if the argument is absent.
func (f *fields) read(argument object.Value, old int32) int32 {
	if argument.IsNull() {
		return old
	}
	return f.convert(argument)
}

func (f *fields) convert(argument object.Value) (n int32) {
	if f.err == nil {
		n, f.err = f.t.ToInt32(argument)
	}
	return n
}

func ints(numbers ...int32) []object.Value {
	values := make([]object.Value, len(numbers))
	for i, n := range numbers {
		values[i] = object.Int(int(n))
	}
	return values
}

// callText returns the start of a repr: the class, and the numbers without the zeros that end them after the first few.
func callText(self object.Value, required int, numbers ...int32) string {
	for len(numbers) > required && numbers[len(numbers)-1] == 0 {
		numbers = numbers[:len(numbers)-1]
	}
	parts := make([]string, len(numbers))
	for i, n := range numbers {
		parts[i] = strconv.Itoa(int(n))
	}
	return self.TypeName() + "(" + strings.Join(parts, ", ")
}

// pickledState returns the bytes of a constructor's first argument, if it has the size of
// the state that __reduce__ makes. A pickle from Python 2 gives them as Latin-1 text.
func pickledState(v object.Value, size int) ([]byte, error) {
	if v.IsNull() {
		return nil, nil
	}
	if bytes, ok := v.AsBytes(); ok && bytes.Len() == size {
		return bytes.Data(), nil
	}
	s, ok := v.AsStr()
	if !ok || s.Len() != size {
		return nil, nil
	}
	var state []byte
	for _, r := range s.Text() {
		if r > 0xFF {
			return nil, object.ValueError.Errorf("Failed to encode latin1 string when unpickling a date or time. " +
				"pickle.load(data, encoding='latin1') is assumed.")
		}
		state = append(state, byte(r))
	}
	return state, nil
}

func reduction(self object.Value, args ...object.Value) *object.Tuple {
	return object.NewPair(self.Type().Value(), object.NewTuple(args...).Value())
}
