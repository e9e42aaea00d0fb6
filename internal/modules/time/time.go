// Package time is the time module: clocks, sleeping, and conversions to and from the calendar.
package time

import (
	"math"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/krait/krait/internal/localtime"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

type moduleState struct {
	zone   atomic.Pointer[time.Location]
	module *object.Module
}

var state = object.NewState[moduleState]()

// A moment on the calendar. Months and days of the year count from 1, and Monday is day 0 of the week.
var StructTimeType = structseq.Define("time.struct_time",
	"tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst | tm_zone tm_gmtoff")

// Clocks, and conversions between seconds since 1970 and the calendar.
//
//py:module time
func setup(t *object.Thread, m *object.Module) error {
	state.Of(t).module = m
	m.AddTypes(t, StructTimeType)
	m.SetInt(t, "_STRUCT_TM_ITEMS", 11)
	oscall.AddConstants(t, m, clocks[:])
	tzset(t)
	return nil
}

// Zone returns the interpreter's local time zone.
func Zone(t *object.Thread) *time.Location {
	if zone := state.Of(t).zone.Load(); zone != nil {
		return zone
	}
	return loadZone(t)
}

func loadZone(t *object.Thread) *time.Location {
	tz, set := t.Interp.Host.LookupEnv("TZ")
	zone := localtime.LoadZone(tz, set, t.Interp.Host.ReadFile)
	state.Of(t).zone.Store(zone)
	return zone
}

// tzset sets the local time zone from the variable TZ.
//
//py:function time.tzset()
func tzset(t *object.Thread) {
	standard, summer := localtime.Seasons(loadZone(t), time.Now())
	m, daylight := state.Of(t).module, 0
	if standard.Offset != summer.Offset {
		daylight = 1
	}
	m.SetInt(t, "timezone", -standard.Offset)
	m.SetInt(t, "altzone", -summer.Offset)
	m.SetInt(t, "daylight", daylight)
	m.Set(t, "tzname", object.NewPair(oscall.Decode(standard.Zone), oscall.Decode(summer.Zone)).Value())
}

// split converts seconds, or the present if they are None.
func split(t *object.Thread, seconds object.Value, zone *time.Location) (f localtime.Fields, err error) {
	const secondsPerYear = 31_556_952
	moment := time.Now().Unix()
	if !seconds.IsNone() {
		if moment, _, err = oscall.Timestamp(t, seconds); err != nil {
			return f, err
		}
	}
	if years := moment / secondsPerYear; years > math.MaxInt32 || years < math.MinInt32 {
		return f, t.ToException(syscall.EOVERFLOW)
	}
	return localtime.Split(moment, zone), nil
}

func structTime(f localtime.Fields) object.Value {
	n := object.Int
	return structseq.New(StructTimeType, n(f.Year), n(f.Month), n(f.Day), n(f.Hour), n(f.Minute), n(f.Second),
		n(f.Weekday), n(f.YearDay), n(f.DST), oscall.Decode(f.Zone), n(f.Offset))
}

// gmtime converts seconds since 1970, by default the present, to the calendar in UTC.
//
//py:function time.gmtime(seconds=None, /)
func gmtime(t *object.Thread, seconds object.Value) (object.Value, error) {
	f, err := split(t, seconds, time.UTC)
	f.Zone = "GMT"
	return structTime(f), err
}

// local converts seconds since 1970, by default the present, to the local calendar.
//
//py:function time.localtime(seconds=None, /)
func local(t *object.Thread, seconds object.Value) (object.Value, error) {
	f, err := split(t, seconds, Zone(t))
	return structTime(f), err
}

// fieldsOf reads a tuple of nine numbers, or gives the present for Null.
func fieldsOf(t *object.Thread, v object.Value, function string) (f localtime.Fields, err error) {
	if v.IsNull() {
		return split(t, object.None, Zone(t))
	}
	tuple, ok := v.AsTuple()
	if !ok {
		return f, object.TypeError.Errorf("Tuple or struct_time argument required")
	} else if tuple.Len() != 9 {
		return f, object.TypeError.Errorf("%s(): illegal time tuple argument", function)
	}
	for i, field := range [...]*int{&f.Year, &f.Month, &f.Day, &f.Hour, &f.Minute, &f.Second, &f.Weekday, &f.YearDay, &f.DST} {
		n, err := t.ToInt32(tuple.At(i))
		if *field = int(n); err != nil {
			return f, err
		}
	}
	if f.Year < math.MinInt32+1900 {
		return f, object.OverflowError.Errorf("year out of range")
	}
	if v.Is(StructTimeType) {
		if zone, ok := tuple.At(9).AsStr(); ok {
			f.Zone = zone.Text()
		}
		if offset := tuple.At(10); !offset.IsNone() {
			f.Offset, err = t.ToInt(offset)
		}
	}
	return f, err
}

// checkedFields is fieldsOf for formatting, where a zero stands for the first month or day.
func checkedFields(t *object.Thread, v object.Value, function string) (localtime.Fields, error) {
	f, err := fieldsOf(t, v, function)
	if err != nil {
		return f, err
	}
	for _, field := range [...]struct {
		name        string
		value, most int
	}{
		{"month", f.Month, 12}, {"day of month", f.Day, 31}, {"hour", f.Hour, 23}, {"minute", f.Minute, 59},
		{"seconds", f.Second, 61}, {"day of week", (f.Weekday + 1) % 7, 6}, {"day of year", f.YearDay, 366},
	} {
		if field.value < 0 || field.value > field.most {
			return f, object.ValueError.Errorf("%s out of range", field.name)
		}
	}
	f.Month, f.Day, f.YearDay = max(f.Month, 1), max(f.Day, 1), max(f.YearDay, 1)
	return f, nil
}

// mktime converts a moment on the local calendar to seconds since 1970.
//
//py:function time.mktime(time_tuple, /)
func mktime(t *object.Thread, moment object.Value) (float64, error) {
	f, err := fieldsOf(t, moment, "mktime")
	return float64(localtime.Join(f, Zone(t))), err
}

// strftime formats a moment on the calendar, by default the present, as C's function of that name does.
//
//py:function time.strftime(format, time_tuple=?, /)
func strftime(t *object.Thread, format string, moment object.Value) (string, error) {
	f, err := checkedFields(t, moment, "strftime")
	if err == nil {
		err = t.ReserveEach(strings.Count(format, "%"), localtime.WidthLimit)
	}
	if err != nil {
		return "", err
	}
	if f.Zone == "" && f.DST >= 0 && strings.Contains(format, "Z") {
		standard, summer := localtime.Seasons(Zone(t), time.Now())
		if f.Zone = standard.Zone; f.DST > 0 {
			f.Zone = summer.Zone
		}
	}
	return localtime.Format(format, &f, Zone(t)), nil
}

// asctime formats a moment on the calendar, by default the present, like 'Sun Jun 20 23:21:05 1993'.
//
//py:function time.asctime(time_tuple=?, /)
func asctime(t *object.Thread, moment object.Value) (string, error) {
	f, err := checkedFields(t, moment, "asctime")
	if err != nil {
		return "", err
	}
	return localtime.Format("%c", &f, time.UTC), nil
}

// ctime is asctime(localtime(seconds)).
//
//py:function time.ctime(seconds=None, /)
func ctime(t *object.Thread, seconds object.Value) (string, error) {
	f, err := split(t, seconds, Zone(t))
	if err != nil {
		return "", err
	}
	return localtime.Format("%c", &f, time.UTC), nil
}

// strptime parses text according to a format like those of strftime.
//
//py:function time.strptime(*args)
func strptime(t *object.Thread, args []object.Value) (object.Value, error) {
	return t.CallImported("_strptime", "_strptime_time", args...)
}
