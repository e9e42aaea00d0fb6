package contextvars

import (
	"fmt"
	"sync/atomic"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

// A variable with a separate value in each context.
//
//py:field ContextVar.name name
var VariableType = object.Define[Variable]("_contextvars.ContextVar", nil, 0)

// A Variable is a ContextVar.
type Variable struct {
	object.Object
	name     object.Value
	fallback object.Value // Null if there is no default
	number   uint64
}

var variableCount atomic.Uint64

// NewVariable returns a variable whose default may be Null.
func NewVariable(name *object.Str, fallback object.Value) *Variable {
	v := object.New[Variable](VariableType)
	v.name, v.fallback, v.number = name.Value(), fallback, variableCount.Add(1)
	return v
}

//py:slot ContextVar.__new__(name, /, *, default=?)
func newVariable(t *object.Thread, _ *object.Type, name, fallback object.Value) (*Variable, error) {
	text, ok := name.AsStr()
	if !ok {
		return nil, object.TypeError.Errorf("context variable name must be a str")
	}
	_, err := t.Hash(name)
	return NewVariable(text, fallback), err
}

// Current returns the value in the current context, or Null. It ignores the default.
func (v *Variable) Current(t *object.Thread) object.Value { return current(t).values.get(v) }

// Assign changes the value in the current context.
func (v *Variable) Assign(t *object.Thread, value object.Value) {
	c := current(t)
	c.values = c.values.with(v, v.number, value)
}

// get returns the value in the current context, or else the argument, or else the variable's
// default. With none of them, it raises LookupError.
//
//py:method ContextVar.get(default=?, /)
func (v *Variable) get(t *object.Thread, fallback object.Value) (object.Value, error) {
	for _, value := range [...]object.Value{v.Current(t), fallback, v.fallback} {
		if !value.IsNull() {
			return value, nil
		}
	}
	return object.Null, object.NewError(object.LookupError, v.Value())
}

// set changes the value in the current context, and returns a token that can undo that.
//
//py:method ContextVar.set(value, /)
func (v *Variable) set(t *object.Thread, value object.Value) *token {
	c, undo := current(t), object.New[token](tokenType)
	undo.context, undo.variable, undo.previous = c, v, c.values.get(v)
	c.values = c.values.with(v, v.number, value)
	return undo
}

// reset undoes the set that returned the token.
//
//py:method ContextVar.reset(token, /)
func (v *Variable) reset(t *object.Thread, value object.Value) error {
	undo, ok := object.As[token](value, tokenType)
	switch {
	case !ok:
		return t.Errorf(object.TypeError, "expected an instance of Token, got %s", value)
	case undo.used:
		return t.Errorf(object.RuntimeError, "%s has already been used once", value)
	case undo.variable != v:
		return t.Errorf(object.ValueError, "%s was created by a different ContextVar", value)
	case undo.context != current(t):
		return t.Errorf(object.ValueError, "%s was created in a different Context", value)
	}
	undo.used, undo.context.values = true, undo.context.values.with(v, v.number, undo.previous)
	return nil
}

//py:slot ContextVar.__repr__
func (v *Variable) repr(t *object.Thread) (string, error) {
	if v.fallback.IsNull() {
		return t.Sprintf("<ContextVar name=%s at %s>", v.name, address(v.Value()))
	}
	return t.Sprintf("<ContextVar name=%s default=%s at %s>", v.name, v.fallback, address(v.Value()))
}

func address(v object.Value) string { return fmt.Sprintf("%#x", v.Bits()) }

//py:classmethod ContextVar.__class_getitem__(object, /)
//py:classmethod Token.__class_getitem__(object, /)
func subscript(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

// What ContextVar.set returns. As a context manager, it resets the variable on the way out.
var tokenType = object.Define[token]("_contextvars.Token", nil, 0)

type token struct {
	object.Object
	context  *context
	variable *Variable
	previous object.Value
	used     bool
}

var (
	missingType = object.Define[missingMarker]("Token.MISSING", nil, 0)
	missing     = object.New[missingMarker](missingType).Value()
)

type missingMarker struct{ object.Object }

func init() {
	tokenType.Slots.Hash = object.Unhashable
	tokenType.AddConstant("MISSING", func() object.Value { return missing })
	missingType.Slots.Repr = func(*object.Thread, object.Value) (object.Value, error) {
		return object.StrValue("<Token.MISSING>"), nil
	}
}

//py:slot Token.__new__(*args, **kwargs)
func newToken(_ *object.Type, _ []object.Value, _ *object.Tuple) (object.Value, error) {
	return object.Null, object.RuntimeError.Errorf("Tokens can only be created by ContextVars")
}

//py:getter Token.var
func (undo *token) owner() *Variable { return undo.variable }

//py:getter Token.old_value
func (undo *token) oldValue() object.Value {
	if undo.previous.IsNull() {
		return missing
	}
	return undo.previous
}

//py:slot Token.__repr__
func (undo *token) repr(t *object.Thread) (string, error) {
	state := ""
	if undo.used {
		state = " used"
	}
	return t.Sprintf("<Token%s var=%s at %s>", state, undo.variable.Value(), address(undo.Value()))
}

//py:method Token.__enter__()
func (undo *token) enter() *token { return undo }

//py:method Token.__exit__(type, val, tb, /)
func (undo *token) exit(t *object.Thread, _, _, _ object.Value) error {
	return undo.variable.reset(t, undo.Value())
}
