package datetime

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/inttype"
)

type delta struct {
	object.Object
	days int
	rest int // microseconds, less than a day
}

// A duration, to the microsecond. The arguments may be ints or floats of either sign, and are added up.
var deltaType = object.Define[delta]("datetime.timedelta", nil, object.Subclassable)

const maxDeltaDays = 999_999_999

//py:field timedelta.days days

//py:getter timedelta.seconds member
func (d *delta) seconds() int { return d.rest / civil.Second }

//py:getter timedelta.microseconds member
func (d *delta) microseconds() int { return d.rest % civil.Second }

func allocDelta(cls *object.Type, days, microseconds int) *delta {
	d := object.New[delta](cls)
	d.days, d.rest = civil.SplitDays(microseconds)
	d.days += days
	return d
}

func deltaOf(microseconds int) *delta { return allocDelta(deltaType, 0, microseconds) }

func asDelta(v object.Value) (*delta, bool) { return object.As[delta](v, deltaType) }

func checkedDelta(cls *object.Type, days, microseconds int) (object.Value, error) {
	d := allocDelta(cls, days, microseconds)
	if d.days < -maxDeltaDays || d.days > maxDeltaDays {
		return object.Null, object.OverflowError.Errorf("days=%d; must have magnitude <= %d", d.days, maxDeltaDays)
	}
	return d.Value(), nil
}

// A calculation works with Python's ints, and ignores whatever follows an error.
type calculation struct {
	t   *object.Thread
	err error
}

func (c *calculation) apply(a object.Value, op object.BinaryOp, b object.Value) (result object.Value) {
	if c.err == nil {
		result, c.err = c.t.Binary(op, a, b)
	}
	return result
}

func (c *calculation) total(d *delta) object.Value {
	return c.apply(c.apply(object.Int(d.days), object.Multiply, object.Int(civil.Day)), object.Add, object.Int(d.rest))
}

// nearest divides, rounding halves to even.
func (c *calculation) nearest(a, b object.Value) object.Value {
	if c.err == nil && inttype.Sign(b) == 0 {
		c.err = inttype.DivisionByZero()
	}
	if c.err == nil && inttype.Sign(b) < 0 {
		a, b = c.apply(object.Int(0), object.Subtract, a), c.apply(object.Int(0), object.Subtract, b)
	}
	if c.err != nil {
		return object.Null
	}
	quotient, err := bigint.DivideToNearest(a.Big(), b.Big(), c.t.Poll)
	if c.err = err; err != nil {
		return object.Null
	}
	return object.IntFromBig(quotient)
}

// ratio returns an int or a float as a fraction.
func (c *calculation) ratio(number object.Value) (numerator, denominator object.Value) {
	if number.IsInt() {
		return number.ExactInt(), object.Int(1)
	}
	var parts [2]object.Value
	pair, err := c.t.CallMethod(number, object.Intern("as_integer_ratio"))
	if err == nil && pair.Kind() != object.KindTuple {
		err = object.TypeError.Errorf("unexpected return type from as_integer_ratio(): expected tuple, not '%s'", pair.TypeName())
	} else if err == nil {
		err = c.t.Unpack(pair, parts[:])
	}
	for i := 0; err == nil && i < len(parts); i++ {
		parts[i], err = c.t.Index(parts[i])
	}
	c.err = cmp.Or(c.err, err)
	return parts[0], parts[1]
}

// delta ends a calculation whose result is in microseconds.
func (c *calculation) delta(cls *object.Type, total object.Value) (object.Value, error) {
	if total.IsSmallInt() && c.err == nil {
		return checkedDelta(cls, 0, total.SmallInt())
	}
	whole, rest := c.apply(total, object.FloorDivide, object.Int(civil.Day)), c.apply(total, object.Modulo, object.Int(civil.Day))
	if c.err != nil {
		return object.Null, c.err
	}
	days, err := c.t.ToInt32(whole)
	if err != nil {
		return object.Null, err
	}
	return checkedDelta(cls, int(days), rest.SmallInt())
}

//py:slot timedelta.__new__(days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0)
func newDelta(t *object.Thread, cls *object.Type, days, seconds, micros, millis, minutes, hours, weeks object.Value) (object.Value, error) {
	c, total, fraction := calculation{t: t}, object.Int(0), 0.0
	for _, part := range [...]struct {
		name   string
		amount object.Value
		unit   int
	}{
		{"microseconds", micros, 1}, {"milliseconds", millis, 1000}, {"seconds", seconds, civil.Second},
		{"minutes", minutes, civil.Minute}, {"hours", hours, civil.Hour}, {"days", days, civil.Day}, {"weeks", weeks, 7 * civil.Day},
	} {
		amount := part.amount
		switch {
		case amount == object.SmallInt(0):
			continue
		case amount.IsFloat():
			whole, rest := math.Modf(amount.Float())
			var err error
			if amount, err = inttype.FromFloat(whole); err != nil {
				return object.Null, err
			}
			whole, rest = math.Modf(float64(rest * float64(part.unit))) // not fused with what Modf subtracts
			total, fraction = c.apply(total, object.Add, object.Int(int(whole))), fraction+rest
		case !amount.IsInt():
			return object.Null, object.TypeError.Errorf("unsupported type for timedelta %s component: %s", part.name, amount.TypeName())
		}
		total = c.apply(total, object.Add, c.apply(amount.ExactInt(), object.Multiply, object.Int(part.unit)))
	}
	if fraction != 0 {
		// A half goes to the even total, so round together with the total's last bit.
		odd := 0.0
		if c.apply(total, object.And, object.Int(1)) == object.Int(1) {
			odd = 1
		}
		total = c.apply(total, object.Add, object.Int(int(math.RoundToEven(fraction+odd)-odd)))
	}
	return c.delta(cls, total)
}

// totalSeconds returns the duration in seconds, as a float.
//
//py:method timedelta.total_seconds()
func (d *delta) totalSeconds(t *object.Thread) (object.Value, error) {
	c := calculation{t: t}
	seconds := c.apply(c.total(d), object.TrueDivide, object.Int(civil.Second))
	return seconds, c.err
}

func bothDeltas(left, right object.Value) (a, b *delta, ok bool) {
	a, okLeft := asDelta(left)
	b, okRight := asDelta(right)
	return a, b, okLeft && okRight
}

//py:operator timedelta.__add__
func addDeltas(left, right object.Value) (object.Value, error) {
	if a, b, ok := bothDeltas(left, right); ok {
		return checkedDelta(deltaType, a.days+b.days, a.rest+b.rest)
	}
	return object.NotImplemented, nil
}

//py:operator timedelta.__sub__
func subtractDeltas(left, right object.Value) (object.Value, error) {
	if a, b, ok := bothDeltas(left, right); ok {
		return checkedDelta(deltaType, a.days-b.days, a.rest-b.rest)
	}
	return object.NotImplemented, nil
}

//py:slot timedelta.__neg__
func (d *delta) negative() (object.Value, error) { return checkedDelta(deltaType, -d.days, -d.rest) }

//py:slot timedelta.__pos__
func (d *delta) positive() (object.Value, error) { return checkedDelta(deltaType, d.days, d.rest) }

//py:slot timedelta.__abs__
func (d *delta) absolute() (object.Value, error) {
	if d.days < 0 {
		return d.negative()
	}
	return d.positive()
}

//py:slot timedelta.__mul__
//py:slot timedelta.__rmul__
func (d *delta) multiply(t *object.Thread, factor object.Value) (object.Value, error) {
	if !factor.IsInt() && !factor.IsFloat() {
		return object.NotImplemented, nil
	}
	c := calculation{t: t}
	numerator, denominator := c.ratio(factor)
	product := c.apply(c.total(d), object.Multiply, numerator)
	if denominator != object.Int(1) {
		product = c.nearest(product, denominator)
	}
	return c.delta(deltaType, product)
}

//py:slot timedelta.__truediv__
func (d *delta) divide(t *object.Thread, divisor object.Value) (object.Value, error) {
	c := calculation{t: t}
	if other, ok := asDelta(divisor); ok {
		quotient := c.apply(c.total(d), object.TrueDivide, c.total(other))
		return quotient, c.err
	}
	if !divisor.IsInt() && !divisor.IsFloat() {
		return object.NotImplemented, nil
	}
	numerator, denominator := c.ratio(divisor)
	return c.delta(deltaType, c.nearest(c.apply(c.total(d), object.Multiply, denominator), numerator))
}

//py:slot timedelta.__floordiv__
func (d *delta) floorDivide(t *object.Thread, divisor object.Value) (object.Value, error) {
	c := calculation{t: t}
	if other, ok := asDelta(divisor); ok {
		quotient := c.apply(c.total(d), object.FloorDivide, c.total(other))
		return quotient, c.err
	}
	if !divisor.IsInt() {
		return object.NotImplemented, nil
	}
	return c.delta(deltaType, c.apply(c.total(d), object.FloorDivide, divisor.ExactInt()))
}

//py:slot timedelta.__mod__
func (d *delta) remainder(t *object.Thread, divisor object.Value) (object.Value, error) {
	other, ok := asDelta(divisor)
	if !ok {
		return object.NotImplemented, nil
	}
	c := calculation{t: t}
	return c.delta(deltaType, c.apply(c.total(d), object.Modulo, c.total(other)))
}

//py:slot timedelta.__divmod__
func (d *delta) divMod(t *object.Thread, divisor object.Value) (object.Value, error) {
	remainder, err := d.remainder(t, divisor)
	if err != nil || remainder == object.NotImplemented {
		return remainder, err
	}
	quotient, err := d.floorDivide(t, divisor)
	return object.NewPair(quotient, remainder).Value(), err
}

//py:slot timedelta.__bool__
func (d *delta) truth() bool { return d.days != 0 || d.rest != 0 }

//py:slot timedelta.Compare
func (d *delta) compare(value object.Value, op object.CompareOp) object.Value {
	other, ok := asDelta(value)
	if !ok {
		return object.NotImplemented
	}
	return object.Bool(op.Holds(cmp.Or(cmp.Compare(d.days, other.days), cmp.Compare(d.rest, other.rest))))
}

func (d *delta) parts() []object.Value {
	return []object.Value{object.Int(d.days), object.Int(d.seconds()), object.Int(d.microseconds())}
}

//py:slot timedelta.__hash__
func (d *delta) hash(t *object.Thread) (int, error) { return t.HashItems(d.parts()) }

//py:method timedelta.__reduce__()
func (d *delta) reduce() *object.Tuple { return reduction(d.Value(), d.parts()...) }

//py:slot timedelta.__repr__
func (d *delta) repr() string {
	var shown []string
	for i, part := range d.parts() {
		if n := part.SmallInt(); n != 0 {
			shown = append(shown, fmt.Sprintf("%s=%d", [...]string{"days", "seconds", "microseconds"}[i], n))
		}
	}
	return d.Value().TypeName() + "(" + cmp.Or(strings.Join(shown, ", "), "0") + ")"
}

//py:slot timedelta.__str__
func (d *delta) text() string {
	clock, _ := civil.ClockAt(d.rest).AppendISO(nil, "auto")
	text := strings.TrimPrefix(string(clock), "0")
	switch d.days {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", d.days, text)
	}
	return fmt.Sprintf("%d days, %s", d.days, text)
}
