package datetime

import (
	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/object"
)

// A fixedZone's name is nil unless one was given.
type fixedZone struct {
	object.Object
	offset *delta
	name   *object.Str
}

var (
	// The base of the classes that describe time zones.
	zoneInfoType = object.Define[object.Object]("datetime.tzinfo", nil, object.Subclassable)

	// A time zone at a fixed offset from UTC.
	fixedZoneType = object.Define[fixedZone]("datetime.timezone", zoneInfoType, 0)

	utc = allocFixedZone(deltaOf(0), nil)

	nameOffset  = object.Intern("utcoffset")
	nameDST     = object.Intern("dst")
	nameName    = object.Intern("tzname")
	nameFromUTC = object.Intern("fromutc")
)

func checkZone(zone object.Value) error {
	if zone.IsNone() || zone.IsInstance(zoneInfoType) {
		return nil
	}
	return object.TypeError.Errorf("tzinfo argument must be None or of a tzinfo subclass, not type '%s'", zone.TypeName())
}

// asOffset returns the microseconds of a delta of less than a day.
func (d *delta) asOffset() int { return d.days*civil.Day + d.rest }

func checkOffset(t *object.Thread, d *delta) error {
	if d.days == 0 || d.days == -1 && d.rest > 0 {
		return nil
	}
	return t.Errorf(object.ValueError,
		"offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24), not %s", d.Value())
}

// askOffset calls a zone's utcoffset or dst. It returns nil for None, and if the zone is None.
func askOffset(t *object.Thread, zone object.Value, method *object.Str, moment object.Value) (*delta, error) {
	switch {
	case zone.IsNone():
		return nil, nil
	case zone.Is(fixedZoneType) && method == nameOffset:
		return object.Cast[fixedZone](zone).offset, nil
	}
	answer, err := t.CallMethod(zone, method, moment)
	if err != nil || answer.IsNone() {
		return nil, err
	}
	offset, ok := asDelta(answer)
	if !ok {
		return nil, object.TypeError.Errorf("tzinfo.%s() must return None or timedelta, not '%s'", method, answer.TypeName())
	}
	return offset, checkOffset(t, offset)
}

func askName(t *object.Thread, zone, moment object.Value) (*object.Str, error) {
	if zone.IsNone() {
		return nil, nil
	}
	answer, err := t.CallMethod(zone, nameName, moment)
	if err != nil || answer.IsNone() {
		return nil, err
	}
	name, ok := answer.AsStr()
	if !ok {
		return nil, object.TypeError.Errorf("tzinfo.tzname() must return None or a string, not '%s'", answer.TypeName())
	}
	return name, nil
}

//py:slot tzinfo.__new__(*args, **kwargs)
func newZoneInfo(cls *object.Type, _ []object.Value, _ *object.Tuple) object.Value {
	return cls.Alloc()
}

func abstract(method *object.Str) error {
	return object.NotImplementedError.Errorf("a tzinfo subclass must implement %s()", method)
}

// abstractName returns the name of the zone at the local time dt.
//
//py:method tzinfo.tzname(dt, /)
func abstractName(_, _ object.Value) error { return abstract(nameName) }

// abstractOffset returns how far the local time dt is ahead of UTC.
//
//py:method tzinfo.utcoffset(dt, /)
func abstractOffset(_, _ object.Value) error { return abstract(nameOffset) }

// abstractDST returns the part of the offset at the local time dt that is daylight saving.
//
//py:method tzinfo.dst(dt, /)
func abstractDST(_, _ object.Value) error { return abstract(nameDST) }

func ownMoment(zone, moment object.Value) (*dateTime, error) {
	dt, ok := asDateTime(moment)
	switch {
	case !ok:
		return nil, object.TypeError.Errorf("fromutc: argument must be a datetime")
	case dt.zone != zone:
		return nil, object.ValueError.Errorf("fromutc: dt.tzinfo is not self")
	}
	return dt, nil
}

// fromUTC returns the local time for dt, whose fields are in UTC. It assumes that the standard offset never changes.
//
//py:method tzinfo.fromutc(dt, /)
func fromUTC(t *object.Thread, zone, moment object.Value) (object.Value, error) {
	dt, err := ownMoment(zone, moment)
	ask := func(method *object.Str) int {
		var offset *delta
		if err == nil {
			offset, err = askOffset(t, zone, method, dt.Value())
		}
		if err == nil && offset == nil {
			err = object.ValueError.Errorf("fromutc: non-None %s() result required", method)
		}
		if err != nil {
			return 0
		}
		return offset.asOffset()
	}
	shift := func(amount int) {
		if err == nil {
			if moment, err = dt.shifted(t, 0, amount); err == nil {
				dt, err = ownMoment(zone, moment)
			}
		}
	}
	shift(ask(nameOffset) - ask(nameDST))
	shift(ask(nameDST))
	return moment, err
}

//py:method tzinfo.__reduce__()
func reduceZone(t *object.Thread, zone object.Value) (*object.Tuple, error) {
	args := object.EmptyTuple.Value()
	getArgs, err := t.LookupAttr(zone, object.Intern("__getinitargs__"))
	if !getArgs.IsNull() {
		args, err = t.Call(getArgs)
	}
	if err != nil {
		return nil, err
	}
	state, err := t.CallMethod(zone, object.Intern("__getstate__"))
	return object.NewTuple(zone.Type().Value(), args, state), err
}

func allocFixedZone(offset *delta, name *object.Str) *fixedZone {
	z := object.New[fixedZone](fixedZoneType)
	z.offset, z.name = offset, name
	return z
}

//py:slot timezone.__new__(offset, name=?)
func newFixedZone(t *object.Thread, _ *object.Type, offset *delta, name *object.Str) (*fixedZone, error) {
	if name == nil && !offset.truth() {
		return utc, nil
	}
	return allocFixedZone(offset, name), checkOffset(t, offset)
}

func checkMoment(method *object.Str, moment object.Value) error {
	if moment.IsNone() || moment.IsInstance(dateTimeType) {
		return nil
	}
	return object.TypeError.Errorf("%s(dt) argument must be a datetime instance or None, not %s", method, moment.TypeName())
}

//py:method timezone.utcoffset(dt, /)
func (z *fixedZone) offsetAt(moment object.Value) (*delta, error) {
	return z.offset, checkMoment(nameOffset, moment)
}

//py:method timezone.dst(dt, /)
func (*fixedZone) dstAt(moment object.Value) error { return checkMoment(nameDST, moment) }

//py:method timezone.tzname(dt, /)
func (z *fixedZone) nameAt(moment object.Value) (*object.Str, error) {
	return z.text(), checkMoment(nameName, moment)
}

//py:method timezone.fromutc(dt, /)
func (z *fixedZone) fromUTC(t *object.Thread, moment object.Value) (object.Value, error) {
	dt, err := ownMoment(z.Value(), moment)
	if err != nil {
		return object.Null, err
	}
	return dt.shifted(t, 0, z.offset.asOffset())
}

//py:slot timezone.__str__
func (z *fixedZone) text() *object.Str {
	switch {
	case z.name != nil:
		return z.name
	case z.offset.truth():
		return object.NewStr("UTC" + civil.FormatOffset(z.offset.asOffset()))
	}
	return object.Intern("UTC")
}

//py:method timezone.__getinitargs__()
func (z *fixedZone) arguments() *object.Tuple {
	if z.name == nil {
		return object.NewTuple(z.offset.Value())
	}
	return object.NewPair(z.offset.Value(), z.name.Value())
}

//py:slot timezone.__repr__
func (z *fixedZone) repr(t *object.Thread) (string, error) {
	if z == utc {
		return "datetime.timezone.utc", nil
	}
	shown, err := t.Repr(object.NewList(z.arguments().Items()...).Value())
	if err != nil {
		return "", err
	}
	return "datetime.timezone(" + shown.Slice(1, shown.Len()-1).Text() + ")", nil
}

//py:slot timezone.Equality
func (z *fixedZone) compare(other object.Value, op object.CompareOp) object.Value {
	if !other.Is(fixedZoneType) {
		return object.NotImplemented
	}
	return z.offset.compare(object.Cast[fixedZone](other).offset.Value(), op)
}

//py:slot timezone.__hash__
func (z *fixedZone) hash(t *object.Thread) (int, error) { return z.offset.hash(t) }
