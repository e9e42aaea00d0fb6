package decimal

import (
	"fmt"
	"slices"

	"github.com/krait/krait/internal/decimal"
	"github.com/krait/krait/internal/object"
)

// The precision, rounding and range of results, the signals that raise exceptions (traps), and those that have occurred (flags).
// What is not given comes from DefaultContext.
//
// >>> Context(prec=3).divide(2, 3)
// Decimal('0.667')
var contextType = object.Define[context]("decimal.Context", nil, object.Subclassable)

// A context needs no lock: each field is one word, and any mixture of their values is valid.
type context struct {
	object.Object
	settings
}

type settings struct {
	decimal.Context
	flags, traps decimal.Signals
	capitals     bool
}

func (s settings) instance(cls *object.Type) *context {
	c := object.New[context](cls)
	c.settings = s
	return c
}

//py:slot Context.__new__(*args, **kwargs)
func newContext(t *object.Thread, cls *object.Type, _ []object.Value, _ *object.Tuple) *context {
	c := environments.Of(t).templates[0].instance(cls)
	c.clearFlags()
	return c
}

var settingNames = [...]*object.Str{
	object.Intern("prec"), object.Intern("rounding"), object.Intern("Emin"), object.Intern("Emax"), object.Intern("capitals"), object.Intern("clamp"),
}

//py:slot Context.__init__(prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None)
func (c *context) init(t *object.Thread, precision, rounding, lowest, highest, capitals, clamp, flags, traps object.Value) (err error) {
	given := [...]object.Value{precision, rounding, lowest, highest, capitals, clamp}
	for i, name := range settingNames {
		if err == nil && !given[i].IsNone() {
			err = t.SetThroughDescriptor(contextType.Lookup(name), c.Value(), given[i])
		}
	}
	if err == nil && !traps.IsNone() {
		c.traps, err = signalsListed(t, traps)
	}
	if err == nil && !flags.IsNone() {
		c.flags, err = signalsListed(t, flags)
	}
	return err
}

// copy returns a context with the same attributes.
//
//py:method Context.copy()
//py:method Context.__copy__()
func (c *context) copy() *context { return c.instance(contextType) }

// fresh returns a copy without the flags.
func (c *context) fresh() *context {
	c = c.copy()
	c.clearFlags()
	return c
}

// clearFlags forgets the signals that have occurred.
//
//py:method Context.clear_flags()
func (c *context) clearFlags() { c.flags = 0 }

// clearTraps stops every signal from raising an exception.
//
//py:method Context.clear_traps()
func (c *context) clearTraps() { c.traps = 0 }

// tiny returns the lowest exponent of a last digit: Emin - prec + 1.
//
//py:method Context.Etiny()
func (c *context) tiny() int64 { return c.Tiny() }

// top returns the highest exponent of the last digit of a number of full precision: Emax - prec + 1.
//
//py:method Context.Etop()
func (c *context) top() int64 { return c.Top() }

// precision is the most digits that a result has.
//
//py:getter Context.prec
func (c *context) precision() int64 { return c.Precision }

// lowest is the lowest exponent of the first digit of a normal number.
//
//py:getter Context.Emin
func (c *context) lowest() int64 { return c.MinExponent }

// highest is the highest exponent of a first digit.
//
//py:getter Context.Emax
func (c *context) highest() int64 { return c.MaxExponent }

// roundingName is the way in which digits are dropped.
//
//py:getter Context.rounding
func (c *context) roundingName() *object.Str { return object.Intern(roundingNames[c.Rounding]) }

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

// capitalsBit is 1 to write exponents after E, and 0 after e.
//
//py:getter Context.capitals
func (c *context) capitalsBit() int { return bit(c.capitals) }

// clampBit is 1 to keep exponents at or below Etop.
//
//py:getter Context.clamp
func (c *context) clampBit() int { return bit(c.Clamp) }

// flagView tells for each signal whether it has occurred.
//
//py:getter Context.flags
func (c *context) flagView(t *object.Thread) *signalView { return c.view(t, &c.flags) }

// trapView tells for each signal whether it raises an exception.
//
//py:getter Context.traps
func (c *context) trapView(t *object.Thread) *signalView { return c.view(t, &c.traps) }

func setWithin(field *int64, n int, least, most int64, complaint string) error {
	if int64(n) < least || int64(n) > most {
		return object.ValueError.Errorf("%s", complaint)
	}
	*field = int64(n)
	return nil
}

//py:setter Context.prec
func (c *context) setPrecision(n int) error {
	return setWithin(&c.Precision, n, 1, decimal.Limit, "valid range for prec is [1, MAX_PREC]")
}

//py:setter Context.Emin
func (c *context) setLowest(n int) error {
	return setWithin(&c.MinExponent, n, -decimal.Limit, 0, "valid range for Emin is [MIN_EMIN, 0]")
}

//py:setter Context.Emax
func (c *context) setHighest(n int) error {
	return setWithin(&c.MaxExponent, n, 0, decimal.Limit, "valid range for Emax is [0, MAX_EMAX]")
}

func setBit(field *bool, n int, name string) error {
	if n != 0 && n != 1 {
		return object.ValueError.Errorf("valid values for %s are 0 or 1", name)
	}
	*field = n == 1
	return nil
}

//py:setter Context.capitals
func (c *context) setCapitals(n int) error { return setBit(&c.capitals, n, "capitals") }

//py:setter Context.clamp
func (c *context) setClamp(n int) error { return setBit(&c.Clamp, n, "clamp") }

func roundingNamed(v object.Value) (decimal.Rounding, error) {
	if name, ok := v.AsStr(); ok {
		if i := slices.Index(roundingNames[:], name.Text()); i >= 0 {
			return decimal.Rounding(i), nil
		}
	}
	return 0, object.TypeError.Errorf("valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n" +
		"   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]")
}

//py:setter Context.rounding
func (c *context) setRounding(v object.Value) error {
	rounding, err := roundingNamed(v)
	if err == nil {
		c.Rounding = rounding
	}
	return err
}

func setSignals(t *object.Thread, field *decimal.Signals, v object.Value) error {
	set, err := signalsOf(t, v)
	if err == nil {
		*field = set
	}
	return err
}

//py:setter Context.flags
func (c *context) setFlags(t *object.Thread, v object.Value) error { return setSignals(t, &c.flags, v) }

//py:setter Context.traps
func (c *context) setTraps(t *object.Thread, v object.Value) error { return setSignals(t, &c.traps, v) }

//py:slot Context.__delattr__
func (c *context) delAttr(*object.Str) error {
	return object.AttributeError.Errorf("context attributes cannot be deleted")
}

//py:slot Context.__repr__
func (c *context) repr() string {
	return fmt.Sprintf("Context(prec=%d, rounding=%s, Emin=%d, Emax=%d, capitals=%d, clamp=%d, flags=%s, traps=%s)",
		c.Precision, c.roundingName(), c.MinExponent, c.MaxExponent, c.capitalsBit(), c.clampBit(), describe(c.flags), describe(c.traps))
}

//py:method Context.__reduce__()
func (c *context) reduce(t *object.Thread) *object.Tuple {
	env := environments.Of(t)
	return object.NewPair(c.Type().Value(), object.NewTuple(
		object.Int64(c.Precision), c.roundingName().Value(), object.Int64(c.MinExponent), object.Int64(c.MaxExponent),
		object.Int(c.capitalsBit()), object.Int(c.clampBit()), env.list(c.flags).Value(), env.list(c.traps).Value(),
	).Value())
}

// A task is one calculation in a context.
type task struct {
	decimal.Calculation
	thread  *object.Thread
	context *context
}

// begin starts a calculation.
func (c *context) begin(t *object.Thread) *task {
	return &task{Calculation: decimal.Calculation{Context: c.Context, Host: t}, thread: t, context: c}
}

// err reports the calculation's signals to its context, and returns what must be raised.
func (k *task) err() error {
	if k.Err != nil {
		return k.Err
	}
	return k.context.signal(k.thread, k.Raised)
}

// result ends the calculation with its result.
func (k *task) result(d decimal.Decimal) (object.Value, error) {
	if err := k.err(); err != nil {
		return object.Null, err
	}
	return box(decimalType, d), nil
}

// letter returns what comes before an exponent.
func (k *task) letter() byte { return "eE"[k.context.capitalsBit()] }
