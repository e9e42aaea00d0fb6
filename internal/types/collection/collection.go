// Package collection holds the behaviour that Python's containers have in common:
// subscripts, searching, printing and pickling.
package collection

import (
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// Reducer returns the builtin, iter or reversed, that remakes a pickled iterator. The
// lookup can run Python code, so call it before reading the iterator's state.
func Reducer(t *object.Thread, name string) (object.Value, error) {
	builtins := t.CurrentScope().Builtins
	if builtins.IsNull() {
		builtins = t.Interp.Builtins.Value()
	}
	function, err := t.LookupItem(builtins, object.Intern(name).Value())
	if err == nil && function.IsNull() {
		err = object.NewError(object.AttributeError, object.StrValue(name))
	}
	return function, err
}

// Reduction returns what __reduce__ does for function(argument), followed by any state.
func Reduction(function, argument object.Value, state ...object.Value) *object.Tuple {
	return object.NewTuple(append([]object.Value{function, object.NewTuple(argument).Value()}, state...)...)
}

// ReduceToList pickles an iterator as one over a list of what a copy of it yields.
func ReduceToList(t *object.Thread, duplicate object.Value) (*object.Tuple, error) {
	rest, err := t.ToList(duplicate)
	if err != nil {
		return nil, err
	}
	iter, err := Reducer(t, "iter")
	if err != nil {
		return nil, err
	}
	return Reduction(iter, rest.Value()), nil
}

// State returns v.__getstate__().
func State(t *object.Thread, v object.Value) (object.Value, error) {
	return t.CallMethod(v, object.Intern("__getstate__"))
}

// A Printer builds the repr of a container. It ignores whatever follows an error.
type Printer struct {
	t    *object.Thread
	text []byte
	err  error
}

// Print returns the repr that write builds for self, or recursive if that is already under way.
func Print(t *object.Thread, self object.Value, recursive string, write func(p *Printer)) (string, error) {
	if !t.EnterRepr(self) {
		return recursive, nil
	}
	defer t.LeaveRepr(self)
	p := Printer{t: t, text: object.ScratchBytes.Take(t)}
	write(&p)
	printed := string(p.text)
	object.ScratchBytes.PutBack(t, p.text[:0])
	return printed, p.err
}

// Text adds text as it is.
func (p *Printer) Text(s string) { p.text = append(p.text, s...) }

// Item adds the repr of v, after a comma unless its index is zero. It reports whether to go on.
func (p *Printer) Item(index int, v object.Value) bool {
	if index > 0 {
		p.Text(", ")
	}
	return p.Repr(v)
}

// Items adds the reprs of items, with commas between them.
func (p *Printer) Items(items []object.Value) {
	for i := 0; i < len(items) && p.Item(i, items[i]); {
		i++
	}
}

// Repr adds the repr of v, and reports whether to go on.
func (p *Printer) Repr(v object.Value) bool {
	if p.err != nil {
		return false
	}
	before := len(p.text)
	switch {
	case v.IsSmallInt():
		p.text = text.AppendDecimal(p.text, v.SmallInt())
	case v.IsSmallFloat():
		p.text = floatfmt.AppendRepr(p.text, v.SmallFloat())
	case v.Is(object.StrType) && object.Cast[object.Str](v).Len() < 1024:
		p.text = text.AppendQuote(p.text, object.Cast[object.Str](v).Text())
	default:
		repr, err := p.t.Repr(v)
		if !p.Check(err) || !p.Check(p.t.Reserve(len(repr.Text()))) {
			return false
		}
		p.Text(repr.Text())
		before = len(p.text)
	}
	return p.Check(p.t.Reserve(len(p.text)-before)) && p.Check(p.t.Poll())
}

// Check records an error, and reports whether to go on.
func (p *Printer) Check(err error) bool {
	if p.err == nil {
		p.err = err
	}
	return p.err == nil
}
