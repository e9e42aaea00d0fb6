package datetime

import (
	"math"
	"time"

	"github.com/krait/krait/internal/civil"
	timemodule "github.com/krait/krait/internal/modules/time"
	"github.com/krait/krait/internal/object"
)

func localZone(t *object.Thread) *time.Location { return timemodule.Zone(t) }

// toInstant converts a POSIX time, to the nearest microsecond or else down to the second.
func toInstant(t *object.Thread, timestamp object.Value, exactly bool) (civil.Instant, error) {
	var seconds, fraction float64
	if timestamp.IsFloat() {
		if seconds = math.Floor(timestamp.Float()); exactly {
			seconds, fraction = math.Modf(timestamp.Float())
		}
	} else if n, err := t.ClampedInt(timestamp); err == nil {
		seconds = float64(n)
	} else {
		return 0, err
	}
	switch {
	case math.IsNaN(seconds):
		return 0, object.ValueError.Errorf("Invalid value NaN (not a number)")
	case math.Abs(seconds) >= math.MaxInt64:
		return 0, object.OverflowError.Errorf("timestamp out of range for platform time_t")
	case math.Abs(seconds) >= math.MaxInt64/2/civil.Second:
		return 0, object.ValueError.Errorf("year must be in 1..9999, not %d", time.Unix(int64(seconds), 0).UTC().Year())
	}
	return civil.Instant(int(seconds)*civil.Second + int(math.RoundToEven(fraction*civil.Second))), nil
}

// atInstant returns the datetime for a universal instant: in a zone, in the local one for None, or naive UTC for Null.
func atInstant(t *object.Thread, cls *object.Type, instant civil.Instant, zone object.Value) (object.Value, error) {
	d := daytime{zone: zone.OrNone()}
	if err := checkZone(d.zone); err != nil {
		return object.Null, err
	}
	if zone.IsNone() {
		var fold bool
		if instant, fold = instant.Local(localZone(t)); fold {
			d.fold = 1
		}
	}
	var day civil.Date
	day, d.Clock = instant.Split()
	result, err := makeDateTime(t, cls, day, d)
	if err != nil || zone.IsAbsent() || zone == utc.Value() {
		return result, err
	}
	return t.CallMethod(zone, nameFromUTC, result)
}

// now returns the current time in a zone, by default the local one.
//
//py:classmethod datetime.now(tz=None)
func now(t *object.Thread, cls *object.Type, zone object.Value) (object.Value, error) {
	return atInstant(t, cls, civil.Instant(time.Now().UnixMicro()), zone)
}

// fromTimestamp returns a POSIX time in a zone, by default the local one.
//
//py:classmethod datetime.fromtimestamp(timestamp, tz=None)
func fromTimestamp(t *object.Thread, cls *object.Type, timestamp, zone object.Value) (object.Value, error) {
	instant, err := toInstant(t, timestamp, true)
	if err != nil {
		return object.Null, err
	}
	return atInstant(t, cls, instant, zone)
}

func warnNaiveUTC(t *object.Thread, method, replacement string) error {
	return t.Warnf(object.DeprecationWarning, "datetime.datetime.%s() is deprecated and scheduled for removal in a future version. "+
		"Use timezone-aware objects to represent datetimes in UTC: datetime.datetime.%s.", method, replacement)
}

// utcNow returns the current time in UTC, without a zone. It is deprecated.
//
//py:classmethod datetime.utcnow()
func utcNow(t *object.Thread, cls *object.Type) (object.Value, error) {
	if err := warnNaiveUTC(t, "utcnow", "now(datetime.UTC)"); err != nil {
		return object.Null, err
	}
	return now(t, cls, object.Null)
}

// utcFromTimestamp returns a POSIX time in UTC, without a zone. It is deprecated.
//
//py:classmethod datetime.utcfromtimestamp(timestamp, /)
func utcFromTimestamp(t *object.Thread, cls *object.Type, timestamp object.Value) (object.Value, error) {
	if err := warnNaiveUTC(t, "utcfromtimestamp", "fromtimestamp(timestamp, datetime.UTC)"); err != nil {
		return object.Null, err
	}
	return fromTimestamp(t, cls, timestamp, object.Null)
}

// universal returns the instant that dt stands for. A naive one is in the local zone.
func (dt *dateTime) universal(t *object.Thread) (civil.Instant, error) {
	switch offset, err := dt.offset(t); {
	case err != nil:
		return 0, err
	case offset != nil:
		return dt.local() - civil.Instant(offset.asOffset()), nil
	}
	return dt.local().Universal(localZone(t), dt.fold != 0), nil
}

// timestamp returns the POSIX time, as a float.
//
//py:method datetime.timestamp()
func (dt *dateTime) timestamp(t *object.Thread) (object.Value, error) {
	instant, err := dt.universal(t)
	if err != nil {
		return object.Null, err
	}
	return t.Binary(object.TrueDivide, object.Int(int(instant)), object.Int(civil.Second))
}

// inZone returns the same instant in another zone, by default the local one.
//
//py:method datetime.astimezone(tz=None)
func (dt *dateTime) inZone(t *object.Thread, zone object.Value) (object.Value, error) {
	if err := checkZone(zone); err != nil || zone == dt.zone && !zone.IsNone() {
		return dt.Value(), err
	}
	instant, err := dt.universal(t)
	if err != nil {
		return object.Null, err
	}
	if _, _, err := dt.plus(0, int(instant-dt.local())); err != nil {
		return object.Null, err
	}
	if zone.IsNone() {
		name, offset := instant.Zone(localZone(t))
		zone = allocFixedZone(deltaOf(int(offset)), object.NewStr(name)).Value()
	}
	return atInstant(t, dt.Type(), instant, zone)
}
