package datetime

import (
	"cmp"
	"strings"

	"github.com/krait/krait/internal/object"
)

type timeOfDay struct {
	object.Object
	daytime
}

// A time of day, with or without a time zone.
var timeType = object.Define[timeOfDay]("datetime.time", nil, object.Subclassable)

//py:field time.hour Hour
//py:field time.minute Minute
//py:field time.second Second
//py:field time.microsecond Microsecond
//py:field time.tzinfo zone
//py:field time.fold fold

func allocTime(cls *object.Type, d daytime) object.Value {
	result := object.New[timeOfDay](cls)
	result.daytime = d
	return result.Value()
}

func makeTime(t *object.Thread, cls *object.Type, d daytime) (object.Value, error) {
	if cls == timeType {
		return allocTime(cls, d), nil
	}
	return d.construct(t, cls, nil)
}

//py:slot time.__new__(hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)
func newTime(t *object.Thread, cls *object.Type, hour, minute, second, microsecond, zone, fold object.Value) (object.Value, error) {
	var d daytime
	state, err := pickledState(hour, clockStateSize)
	if state != nil && state[0]&^foldBit < 24 && second.IsNull() {
		d, err = decodeDaytime(state, state[0], minute)
	} else if err == nil {
		err = d.change(t, hour, minute, second, microsecond, zone, fold)
	}
	return allocTime(cls, d), err
}

//py:method time.__reduce_ex__(protocol, /)
func (c *timeOfDay) reduceFor(protocol int) *object.Tuple {
	return c.reduce(c.Value(), nil, 0, protocol)
}

//py:method time.__reduce__()
func (c *timeOfDay) reducePortably() *object.Tuple { return c.reduceFor(2) }

// timeFromISO parses a time in an ISO 8601 form.
//
//py:classmethod time.fromisoformat(string, /)
func timeFromISO(t *object.Thread, cls *object.Type, source object.Value) (object.Value, error) {
	text, err := isoText(source)
	if err != nil {
		return object.Null, err
	}
	d, _, err := parseDaytime(t, strings.TrimPrefix(text, "T"), source)
	if err != nil {
		return object.Null, err
	}
	return makeTime(t, cls, d)
}

// replace returns a time with the given fields changed.
//
//py:method time.replace(hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)
//py:method time.__replace__(hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?)
func (c *timeOfDay) replace(t *object.Thread, hour, minute, second, microsecond, zone, fold object.Value) (object.Value, error) {
	changed := c.daytime
	if err := changed.change(t, hour, minute, second, microsecond, zone, fold); err != nil {
		return object.Null, err
	}
	return makeTime(t, c.Type(), changed)
}

// offset returns how far the zone is ahead of UTC, or None.
//
//py:method time.utcoffset()
func (c *timeOfDay) offset(t *object.Thread) (*delta, error) {
	return askOffset(t, c.zone, nameOffset, object.None)
}

// dst returns the part of the offset that is daylight saving, or None.
//
//py:method time.dst()
func (c *timeOfDay) dst(t *object.Thread) (*delta, error) {
	return askOffset(t, c.zone, nameDST, object.None)
}

// zoneName returns the name of the zone, or None.
//
//py:method time.tzname()
func (c *timeOfDay) zoneName(t *object.Thread) (*object.Str, error) {
	return askName(t, c.zone, object.None)
}

// iso returns as much of HH:MM:SS.ffffff as timespec asks for, and any offset.
//
//py:method time.isoformat(timespec='auto')
func (c *timeOfDay) iso(t *object.Thread, precision string) (string, error) {
	return c.isoFormat(t, nil, precision, object.None)
}

//py:slot time.__repr__
func (c *timeOfDay) repr(t *object.Thread) (string, error) {
	zone, fold, err := c.keywords(t)
	return callText(c.Value(), 2, c.Hour, c.Minute, c.Second, c.Microsecond) + zone + fold + ")", err
}

//py:slot time.__hash__
func (c *timeOfDay) hashTime(t *object.Thread) (int, error) {
	return c.hash(t, c.Elapsed(), object.None)
}

//py:slot time.Compare
func (c *timeOfDay) compare(t *object.Thread, value object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.As[timeOfDay](value, timeType)
	if !ok {
		return object.NotImplemented, nil
	}
	ahead, alike, err := offsetDifference(t, &c.daytime, &other.daytime, object.None, object.None)
	switch {
	case err != nil:
		return object.Null, err
	case !alike:
		return compareIncomparable(op, "times")
	}
	return object.Bool(op.Holds(cmp.Compare(c.Elapsed()-ahead, other.Elapsed()))), nil
}
