// Package decimal provides _decimal, the quick form of the decimal module.
package decimal

import (
	"github.com/krait/krait/internal/decimal"
	"github.com/krait/krait/internal/modules/contextvars"
	"github.com/krait/krait/internal/object"
)

// An environment is the module's state in one interpreter. It is filled in once.
type environment struct {
	classes      [len(signals)]*object.Type
	base         *object.Type // DecimalException
	signalDict   *object.Type
	tuple        object.Value // DecimalTuple
	rational     object.Value
	variable     *contextvars.Variable // holds the current context
	templates    [3]*context           // DefaultContext, BasicContext and ExtendedContext
	invalidClass *object.Type          // InvalidContext, which nothing raises
}

var environments = object.NewState[environment]()

var roundingNames = [...]string{
	decimal.RoundUp: "ROUND_UP", decimal.RoundDown: "ROUND_DOWN", decimal.RoundCeiling: "ROUND_CEILING", decimal.RoundFloor: "ROUND_FLOOR",
	decimal.RoundHalfUp: "ROUND_HALF_UP", decimal.RoundHalfDown: "ROUND_HALF_DOWN", decimal.RoundHalfEven: "ROUND_HALF_EVEN",
	decimal.Round05Up: "ROUND_05UP",
}

// Decimal floating-point arithmetic.
//
//py:module _decimal
func setup(t *object.Thread, m *object.Module) error {
	env := environments.Of(t)
	if env.variable == nil {
		if err := env.fill(t); err != nil {
			return err
		}
	}
	m.AddTypes(t, decimalType, contextType, env.base, env.invalidClass)
	m.AddTypes(t, env.classes[:]...)
	m.Set(t, "DecimalTuple", env.tuple)
	for i, name := range [...]string{"DefaultContext", "BasicContext", "ExtendedContext"} {
		m.Set(t, name, env.templates[i].Value())
	}
	for _, name := range roundingNames {
		m.Set(t, name, object.Intern(name).Value())
	}
	m.SetInt(t, "MAX_PREC", decimal.Limit)
	m.SetInt(t, "MAX_EMAX", decimal.Limit)
	m.SetInt(t, "MIN_EMIN", -decimal.Limit)
	m.SetInt(t, "MIN_ETINY", int(decimal.Widest.Tiny()))
	m.SetInt(t, "IEEE_CONTEXT_MAX_BITS", maxInterchangeBits)
	m.Set(t, "HAVE_THREADS", object.True)
	m.Set(t, "HAVE_CONTEXTVAR", object.True)
	m.Set(t, "__version__", object.StrValue("1.70"))           // of the specification
	m.Set(t, "__libmpdec_version__", object.StrValue("4.0.0")) // whose behaviour this follows
	return nil
}

func (env *environment) fill(t *object.Thread) (err error) {
	if err = env.defineSignals(t); err != nil {
		return err
	}
	if env.tuple, err = t.CallImported("collections", "namedtuple", object.StrValue("DecimalTuple"), object.StrValue("sign digits exponent")); err != nil {
		return err
	}
	if err = t.SetAttr(env.tuple, object.Intern("__module__"), object.StrValue("decimal")); err != nil {
		return err
	}
	if env.rational, err = t.ImportAttr("numbers", "Rational"); err != nil {
		return err
	}
	number, err := t.ImportAttr("numbers", "Number")
	if err != nil {
		return err
	}
	if _, err = t.CallMethod(number, object.Intern("register"), decimalType.Value()); err != nil {
		return err
	}
	const serious = decimal.InvalidOperation | decimal.DivisionByZero | decimal.Overflow
	for i, template := range [...]struct {
		precision int64
		rounding  decimal.Rounding
		traps     decimal.Signals
	}{{28, decimal.RoundHalfEven, serious}, {9, decimal.RoundHalfUp, serious | decimal.Underflow | decimal.Clamped}, {9, decimal.RoundHalfEven, 0}} {
		limits := decimal.Context{Precision: template.precision, MinExponent: -999999, MaxExponent: 999999, Rounding: template.rounding}
		env.templates[i] = settings{Context: limits, traps: template.traps, capitals: true}.instance(contextType)
	}
	env.variable = contextvars.NewVariable(object.NewStr("current_context"), object.Null)
	return nil
}

// current returns the context of this thread or task.
//
//py:function _decimal.getcontext()
func current(t *object.Thread) (*context, error) {
	env := environments.Of(t)
	if v := env.variable.Current(t); !v.IsNull() {
		return asContext(v, "the current context")
	}
	c := env.templates[0].fresh()
	install(t, c)
	return c, nil
}

func install(t *object.Thread, c *context) { environments.Of(t).variable.Assign(t, c.Value()) }

func asContext(v object.Value, what string) (*context, error) {
	if c, ok := object.As[context](v, contextType); ok {
		return c, nil
	}
	return nil, object.TypeError.Errorf("%s must be a context", what)
}

// An optionalContext is an argument whose default is the current context.
type optionalContext struct{ *context }

func (o *optionalContext) FromPython(t *object.Thread, v object.Value) (err error) {
	if v.IsAbsent() {
		o.context, err = current(t)
	} else {
		o.context, err = asContext(v, "optional argument")
	}
	return err
}

// setCurrent changes the context of this thread or task. The module's own three are copied first.
//
//py:function _decimal.setcontext(context, /)
func setCurrent(t *object.Thread, v object.Value) error {
	c, err := asContext(v, "argument")
	if err != nil {
		return err
	}
	for _, template := range environments.Of(t).templates {
		if c == template {
			c = c.fresh()
		}
	}
	install(t, c)
	return nil
}

var managerType = object.Define[manager]("decimal.ContextManager", nil, 0)

type manager struct {
	object.Object
	inner, outer *context
}

// localContext returns a context manager that works in a copy of a context, with the given attributes changed.
//
//py:function _decimal.localcontext(ctx=None, prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None) as (ctx=None, **kwargs)
func localContext(t *object.Thread, base optionalContext, precision, rounding, lowest, highest, capitals, clamp, flags, traps object.Value) (m *manager, err error) {
	m = object.New[manager](managerType)
	if m.outer, err = current(t); err != nil {
		return nil, err
	}
	m.inner = base.copy()
	return m, m.inner.init(t, precision, rounding, lowest, highest, capitals, clamp, flags, traps)
}

//py:method ContextManager.__enter__()
func (m *manager) enter(t *object.Thread) *context {
	install(t, m.inner)
	return m.inner
}

//py:method ContextManager.__exit__(*args)
func (m *manager) exit(t *object.Thread, _ []object.Value) { install(t, m.outer) }

const maxInterchangeBits = 512

// interchangeContext returns the context of one of IEEE 754's decimal formats. Bits must be a multiple of 32.
//
//py:function _decimal.IEEEContext(bits, /)
func interchangeContext(bits int) (*context, error) {
	if bits <= 0 || bits > maxInterchangeBits || bits%32 != 0 {
		return nil, object.ValueError.Errorf("argument must be a multiple of 32, with a maximum of %d", maxInterchangeBits)
	}
	highest := int64(3) << (bits/16 + 3)
	limits := decimal.Context{Precision: int64(9*bits/32 - 2), MinExponent: 1 - highest, MaxExponent: highest, Rounding: decimal.RoundHalfEven, Clamp: true}
	return settings{Context: limits, capitals: true}.instance(contextType), nil
}
