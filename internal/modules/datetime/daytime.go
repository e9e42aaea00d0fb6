package datetime

import (
	"cmp"

	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/object"
)

// A daytime is what a time and a datetime have in common. Its methods take the
// moment to show to the zone, which for a time is None.
type daytime struct {
	civil.Clock
	fold int32        // 1 for the second of two moments with the same local time
	zone object.Value // None if naive
}

const (
	clockStateSize = 6
	foldBit        = 0x80
	// Pickles of earlier protocols must load in Pythons that know nothing of folds.
	firstFoldProtocol = 4
)

func (d *daytime) change(t *object.Thread, hour, minute, second, microsecond, zone, fold object.Value) error {
	in := fields{t: t}
	d.Hour, d.Minute, d.Second = in.read(hour, d.Hour), in.read(minute, d.Minute), in.read(second, d.Second)
	if d.Microsecond, d.fold = in.read(microsecond, d.Microsecond), in.read(fold, d.fold); in.err != nil {
		return in.err
	}
	if err := d.Check(); err != nil {
		return valueError(err)
	}
	if d.fold != 0 && d.fold != 1 {
		return object.ValueError.Errorf("fold must be either 0 or 1, not %d", d.fold)
	}
	d.zone = cmp.Or(zone, d.zone, object.None)
	return checkZone(d.zone)
}

// construct calls a subclass with the given arguments and then d's.
func (d *daytime) construct(t *object.Thread, cls *object.Type, args []object.Value) (object.Value, error) {
	args = append(append(args, ints(d.Hour, d.Minute, d.Second, d.Microsecond)...), d.zone)
	if d.fold == 0 {
		return t.Call(cls.Value(), args...)
	}
	return t.CallKw(cls.Value(), append(args, object.Int(1)), object.NewTuple(object.Intern("fold").Value()))
}

// reduce pickles self, whose state is prefix and then the clock. The fold goes in the byte at foldAt.
func (d *daytime) reduce(self object.Value, prefix []byte, foldAt, protocol int) *object.Tuple {
	state := append(prefix, byte(d.Hour), byte(d.Minute), byte(d.Second), byte(d.Microsecond>>16), byte(d.Microsecond>>8), byte(d.Microsecond))
	if d.fold != 0 && protocol >= firstFoldProtocol {
		state[foldAt] |= foldBit
	}
	if d.zone.IsNone() {
		return reduction(self, object.NewBytes(state).Value())
	}
	return reduction(self, object.NewBytes(state).Value(), d.zone)
}

func decodeDaytime(state []byte, foldByte byte, zone object.Value) (daytime, error) {
	d := daytime{fold: int32(foldByte / foldBit), zone: zone.OrNone(), Clock: civil.Clock{
		Hour: int32(state[0] &^ foldBit), Minute: int32(state[1]), Second: int32(state[2]),
		Microsecond: int32(state[3])<<16 | int32(state[4])<<8 | int32(state[5]),
	}}
	if checkZone(d.zone) != nil {
		return d, object.TypeError.Errorf("bad tzinfo state arg")
	}
	return d, nil
}

func parseDaytime(t *object.Thread, text string, source object.Value) (d daytime, nextDay bool, err error) {
	parsed, err := civil.ParseClock(text)
	if d = (daytime{Clock: parsed.Clock, zone: object.None}); err != nil || !parsed.HasOffset {
		return d, parsed.NextDay, parseError(t, err, source)
	}
	zone, err := newFixedZone(t, fixedZoneType, deltaOf(parsed.Offset), nil)
	d.zone = zone.Value()
	return d, parsed.NextDay, err
}

func (d *daytime) isoFormat(t *object.Thread, text []byte, precision string, moment object.Value) (string, error) {
	text, known := d.AppendISO(text, precision)
	if !known {
		return "", object.ValueError.Errorf("Unknown timespec value")
	}
	offset, err := d.offsetText(t, moment)
	return string(text) + offset, err
}

func (d *daytime) offsetText(t *object.Thread, moment object.Value) (string, error) {
	offset, err := askOffset(t, d.zone, nameOffset, moment)
	if offset == nil || err != nil {
		return "", err
	}
	return civil.FormatOffset(offset.asOffset()), nil
}

// keywords returns the parts of a repr for the zone and the fold.
func (d *daytime) keywords(t *object.Thread) (zone, fold string, err error) {
	if d.fold != 0 {
		fold = ", fold=1"
	}
	if d.zone.IsNone() {
		return "", fold, nil
	}
	repr, err := t.Repr(d.zone)
	if err != nil {
		return "", "", err
	}
	return ", tzinfo=" + repr.Text(), fold, nil
}

// offsetDifference returns how far a's zone is ahead of b's. They are alike unless just one is naive.
func offsetDifference(t *object.Thread, a, b *daytime, momentA, momentB object.Value) (difference int, alike bool, err error) {
	if a.zone == b.zone {
		return 0, true, nil
	}
	first, err := askOffset(t, a.zone, nameOffset, momentA)
	if err != nil {
		return 0, false, err
	}
	second, err := askOffset(t, b.zone, nameOffset, momentB)
	if err != nil || first == nil || second == nil {
		return 0, first == second, err
	}
	return first.asOffset() - second.asOffset(), true, nil
}

func compareIncomparable(op object.CompareOp, plural string) (object.Value, error) {
	if op.IsEquality() {
		return object.Bool(op == object.NotEqual), nil
	}
	return object.Null, object.TypeError.Errorf("can't compare offset-naive and offset-aware %s", plural)
}

// hash hashes a local time, in microseconds, as the universal time that it stands for.
func (d *daytime) hash(t *object.Thread, local int, moment object.Value) (int, error) {
	offset, err := askOffset(t, d.zone, nameOffset, moment)
	if err != nil {
		return 0, err
	} else if offset != nil {
		local -= offset.asOffset()
	}
	return seededHash(local), nil
}
