package decimal

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/krait/krait/internal/decimal"
	"github.com/krait/krait/internal/object"
)

// signals names the exception for each bit of decimal.Signals. Of several that trap at once, the first is raised.
var signals = [...]string{
	"InvalidOperation", "FloatOperation", "DivisionByZero", "Overflow", "Underflow", "Subnormal", "Inexact", "Rounded", "Clamped",
	"ConversionSyntax", "DivisionImpossible", "DivisionUndefined",
}

// flagCount is the number of signals that have a flag and a trap. The rest are causes of InvalidOperation.
const (
	flagCount = 9
	allFlags  = 1<<flagCount - 1
)

func (env *environment) class(signal decimal.Signals) *object.Type {
	return env.classes[bits.TrailingZeros16(uint16(signal))]
}

func (env *environment) defineSignals(t *object.Thread) (err error) {
	define := func(name string, bases ...*object.Type) *object.Type {
		if err != nil {
			return nil
		}
		parents, namespace := object.AllocTuple(len(bases)), object.NewDict()
		for i, base := range bases {
			parents.Items()[i] = base.Value()
		}
		namespace.SetText(t, "__module__", object.StrValue("decimal"))
		var class object.Value
		class, err = t.Call(object.TypeType.Value(), object.StrValue(name), parents.Value(), namespace.Value())
		return object.Cast[object.Type](class)
	}
	signal := func(s decimal.Signals, bases ...*object.Type) *object.Type {
		i := bits.TrailingZeros16(uint16(s))
		env.classes[i] = define(signals[i], bases...)
		return env.classes[i]
	}
	env.base = define("DecimalException", object.ArithmeticError)
	invalid, inexact, rounded := signal(decimal.InvalidOperation, env.base), signal(decimal.Inexact, env.base), signal(decimal.Rounded, env.base)
	signal(decimal.Underflow, inexact, rounded, signal(decimal.Subnormal, env.base))
	signal(decimal.Overflow, inexact, rounded)
	signal(decimal.Clamped, env.base)
	signal(decimal.FloatOperation, env.base, object.TypeError)
	signal(decimal.DivisionByZero, env.base, object.ZeroDivisionError)
	signal(decimal.ConversionSyntax, invalid)
	signal(decimal.DivisionImpossible, invalid)
	signal(decimal.DivisionUndefined, invalid, object.ZeroDivisionError)
	if env.invalidClass = define("InvalidContext", invalid); err != nil {
		return err
	}
	mapping, err := t.ImportAttr("collections.abc", "MutableMapping")
	if err != nil {
		return err
	}
	if abstract, ok := mapping.AsType(); ok {
		env.signalDict = define("SignalDict", signalViewType, abstract)
		return err
	}
	return object.TypeError.Errorf("collections.abc.MutableMapping is not a class")
}

func (env *environment) list(set decimal.Signals) *object.List {
	var classes []object.Value
	for i, class := range env.classes {
		if set&(1<<i) != 0 {
			classes = append(classes, class.Value())
		}
	}
	return object.NewList(classes...)
}

// signal sets the flags of what was raised, and returns an exception if any of that traps.
func (c *context) signal(t *object.Thread, raised decimal.Signals) error {
	if c.flags |= raised & allFlags; raised&c.traps == 0 {
		return nil
	}
	env, trapped := environments.Of(t), raised&c.traps
	shown := trapped
	if causes := raised &^ allFlags; causes != 0 && trapped&decimal.InvalidOperation != 0 {
		shown = trapped&^decimal.InvalidOperation | causes
	}
	return object.NewError(env.class(trapped), env.list(shown).Value())
}

func badSignal() error {
	return object.KeyError.Errorf("valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n" +
		"   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]")
}

// A signalName is an argument that is the class of a signal.
type signalName decimal.Signals

func (s *signalName) FromPython(t *object.Thread, v object.Value) error {
	i := slices.IndexFunc(environments.Of(t).classes[:flagCount], func(class *object.Type) bool { return class.Value() == v })
	if i < 0 {
		return badSignal()
	}
	*s = 1 << i
	return nil
}

// signalsOf reads a dict with a truth value for every signal, or another context's flags or traps.
func signalsOf(t *object.Thread, v object.Value) (set decimal.Signals, err error) {
	if view, ok := object.As[signalView](v, signalViewType); ok {
		return view.get()
	}
	dict, ok := v.AsDict()
	if !ok {
		return 0, object.TypeError.Errorf("argument must be a signal dict")
	}
	for i, class := range environments.Of(t).classes[:flagCount] {
		value, err := dict.Get(t, class.Value())
		if err != nil {
			return 0, err
		} else if value.IsNull() || dict.Len() != flagCount {
			return 0, object.KeyError.Errorf("invalid signal dict")
		}
		if on, err := t.Truth(value); err != nil {
			return 0, err
		} else if on {
			set |= 1 << i
		}
	}
	return set, nil
}

// signalsListed is signalsOf for a constructor, which also takes a list.
func signalsListed(t *object.Thread, v object.Value) (set decimal.Signals, err error) {
	list, ok := v.AsList()
	if !ok {
		return signalsOf(t, v)
	}
	for _, class := range list.Items() {
		var name signalName
		if err := name.FromPython(t, class); err != nil {
			return 0, err
		}
		set |= decimal.Signals(name)
	}
	return set, nil
}

var signalViewType = object.Define[signalView]("decimal.SignalDictMixin", nil, object.Subclassable)

// A signalView shows a context's flags or traps as a mapping.
type signalView struct {
	object.Object
	owner *context
	set   *decimal.Signals // within the owner; nil if there is none
}

func (c *context) view(t *object.Thread, set *decimal.Signals) *signalView {
	view := object.New[signalView](environments.Of(t).signalDict)
	view.owner, view.set = c, set
	return view
}

//py:slot SignalDictMixin.__new__()
func newSignalView(cls *object.Type) *signalView { return object.New[signalView](cls) }

func (v *signalView) get() (decimal.Signals, error) {
	if v.set == nil {
		return 0, object.ValueError.Errorf("invalid signal dict")
	}
	return *v.set, nil
}

//py:slot SignalDictMixin.__len__
func (v *signalView) length() (int, error) {
	_, err := v.get()
	return flagCount, err
}

//py:slot SignalDictMixin.__iter__
func (v *signalView) iter(t *object.Thread) (*object.ListIterator, error) {
	_, err := v.get()
	return environments.Of(t).list(allFlags).Iter(), err
}

//py:slot SignalDictMixin.__getitem__
func (v *signalView) getItem(t *object.Thread, key object.Value) (bool, error) {
	var name signalName
	set, err := v.get()
	if err == nil {
		err = name.FromPython(t, key)
	}
	return set&decimal.Signals(name) != 0, err
}

//py:slot SignalDictMixin.__setitem__
func (v *signalView) setItem(t *object.Thread, key, value object.Value) error {
	var name signalName
	if _, err := v.get(); err != nil {
		return err
	} else if err := name.FromPython(t, key); err != nil {
		return err
	}
	on, err := t.Truth(value)
	if on {
		*v.set |= decimal.Signals(name)
	} else if err == nil {
		*v.set &^= decimal.Signals(name)
	}
	return err
}

//py:slot SignalDictMixin.__delitem__
func (v *signalView) delItem(object.Value) error {
	return object.ValueError.Errorf("signal keys cannot be deleted")
}

// copy returns a dict with the same items.
//
//py:method SignalDictMixin.copy()
func (v *signalView) copy(t *object.Thread) (*object.Dict, error) {
	dict := object.NewDict()
	set, err := v.get()
	for i := 0; i < flagCount && err == nil; i++ {
		err = dict.Set(t, environments.Of(t).classes[i].Value(), object.Bool(set&(1<<i) != 0))
	}
	return dict, err
}

//py:slot SignalDictMixin.Compare
func (v *signalView) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	set, err := v.get()
	if err != nil || !op.IsEquality() || other.Kind() != object.KindDict && !other.IsInstance(signalViewType) {
		return object.NotImplemented, err
	}
	others, err := signalsOf(t, other)
	if err != nil {
		return object.NotImplemented, object.Suppress(err, object.KeyError)
	}
	return object.Bool((set == others) == (op == object.Equal)), nil
}

//py:slot SignalDictMixin.__repr__
func (v *signalView) repr() (string, error) {
	set, err := v.get()
	items := make([]string, flagCount)
	for i := range items {
		items[i] = fmt.Sprintf("<class 'decimal.%s'>:%s", signals[i], [...]string{"False", "True"}[set>>i&1])
	}
	return "{" + strings.Join(items, ", ") + "}", err
}

// describe lists signals in the order that the repr of a context has in CPython.
func describe(set decimal.Signals) string {
	var names []string
	for _, s := range [...]decimal.Signals{
		decimal.Clamped, decimal.InvalidOperation, decimal.DivisionByZero, decimal.Inexact, decimal.FloatOperation,
		decimal.Overflow, decimal.Rounded, decimal.Subnormal, decimal.Underflow,
	} {
		if set&s != 0 {
			names = append(names, signals[bits.TrailingZeros16(uint16(s))])
		}
	}
	return "[" + strings.Join(names, ", ") + "]"
}
