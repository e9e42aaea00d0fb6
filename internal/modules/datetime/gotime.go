package datetime

import (
	"math"
	"time"

	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/object"
)

// IsDateTime reports whether v is a datetime.
func IsDateTime(v object.Value) bool { return v.IsInstance(dateTimeType) }

// IsDelta reports whether v is a timedelta.
func IsDelta(v object.Value) bool { return v.IsInstance(deltaType) }

// FromTime returns an aware datetime with the same clock and offset, to the microsecond.
func FromTime(t *object.Thread, moment time.Time) (object.Value, error) {
	_, offset := moment.Zone()
	zone, err := t.Call(fixedZoneType.Value(), NewOffset(int64(offset)))
	if err != nil {
		return object.Null, err
	}
	n := object.Int
	return t.Call(dateTimeType.Value(), n(moment.Year()), n(int(moment.Month())), n(moment.Day()),
		n(moment.Hour()), n(moment.Minute()), n(moment.Second()), n(moment.Nanosecond()/1000), zone)
}

// ToTime converts a datetime, or a date as its midnight. Without an offset it is read as UTC.
func ToTime(t *object.Thread, v object.Value) (_ time.Time, ok bool, err error) {
	day, ok := object.As[date](v, dateType)
	if !ok {
		return time.Time{}, false, nil
	}
	var clock civil.Clock
	zone := time.UTC
	if dt, ok := asDateTime(v); ok {
		clock = dt.Clock
		offset, err := askOffset(t, dt.zone, nameOffset, v)
		if err != nil {
			return time.Time{}, true, err
		} else if offset != nil && offset.asOffset() != 0 {
			zone = time.FixedZone("", offset.asOffset()/civil.Second)
		}
	}
	return time.Date(int(day.Year), time.Month(day.Month), int(day.Day),
		int(clock.Hour), int(clock.Minute), int(clock.Second), int(clock.Microsecond)*1000, zone), true, nil
}

// FromDuration returns a timedelta, to the microsecond.
func FromDuration(d time.Duration) object.Value { return deltaOf(int(d.Microseconds())).Value() }

// ToDuration converts a timedelta.
func ToDuration(v object.Value) (_ time.Duration, ok bool, err error) {
	const mostDays = math.MaxInt64 / 1000 / civil.Day
	d, ok := asDelta(v)
	if !ok {
		return 0, false, nil
	} else if d.days < -mostDays-1 || d.days > mostDays || max(d.asOffset(), -d.asOffset()) > math.MaxInt64/1000 {
		return 0, true, object.OverflowError.Errorf("timedelta does not fit Go's time.Duration")
	}
	return time.Duration(d.asOffset()) * time.Microsecond, true, nil
}
