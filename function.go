package krait

import (
	"cmp"
	"context"
	"reflect"

	"github.com/krait/krait/internal/object"
)

// anonymous names a Go function that is not the value of a global, a field or a key.
const anonymous = "<go function>"

// A signature is a Go function's type without the context and the error.
type signature struct {
	reflect.Type
	first      int // parameter that is not the context
	fixed      int // parameters after that which are not variadic
	results    int
	returnsErr bool
}

func signatureOf(typ reflect.Type) signature {
	s := signature{Type: typ, results: typ.NumOut()}
	if typ.NumIn() > 0 && typ.In(0) == contextType {
		s.first = 1
	}
	if s.fixed = typ.NumIn() - s.first; typ.IsVariadic() {
		s.fixed--
	}
	if s.returnsErr = s.results > 0 && typ.Out(s.results-1) == errorType; s.returnsErr {
		s.results--
	}
	return s
}

func checkArguments(name string, args []object.Value, kw *object.Tuple, least int, variadic bool) error {
	switch {
	case kw != nil:
		return object.TypeError.Errorf("%s() takes no keyword arguments", name)
	case variadic && len(args) < least:
		return object.CountError(name, len(args), least, object.MaxItems)
	case !variadic && len(args) != least:
		return object.CountError(name, len(args), least, least)
	}
	return nil
}

// function returns a Python callable, or an iterator, for a Go function.
func (e toPython) function(f reflect.Value) object.Value {
	if isIterator(f.Type()) {
		return e.iterator(f)
	}
	py, name, s := e.py, cmp.Or(e.name, anonymous), signatureOf(f.Type())
	return object.NewCallback(name, object.Null, func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if err := checkArguments(name, args, kw, s.fixed, s.IsVariadic()); err != nil {
			return object.Null, err
		}
		return py.callGo(t, f, s, args)
	}).Value()
}

// arguments starts the conversion of a Go function's arguments.
func (py *Interpreter) arguments(t *object.Thread) *toGo {
	return &toGo{t: t, scope: &scope{py: py}, patience: patienceOf(t.Leash().Context)}
}

func (py *Interpreter) callGo(t *object.Thread, f reflect.Value, s signature, args []object.Value) (object.Value, error) {
	i, in := py.arguments(t), make([]reflect.Value, s.first+len(args))
	if s.first > 0 {
		in[0] = reflect.ValueOf(loanContext{t.Leash().Context, i.scope})
	}
	for n, arg := range args {
		typ := s.In(s.first + min(n, s.fixed))
		if n >= s.fixed {
			typ = typ.Elem()
		}
		in[s.first+n] = reflect.New(typ).Elem()
		if err := i.into(in[s.first+n], arg); err != nil {
			return object.Null, err
		}
	}
	var out []reflect.Value
	err := py.outside(t, i.scope, func() (err error) {
		if out = f.Call(in); s.returnsErr {
			err, _ = out[s.results].Interface().(error)
		}
		return err
	})
	if err != nil {
		return object.Null, err
	}
	return toPython{py: py, t: t}.results(out[:s.results])
}

// results converts no value to None, and several to a tuple.
func (e toPython) results(out []reflect.Value) (_ object.Value, err error) {
	switch len(out) {
	case 0:
		return object.None, nil
	case 1:
		return e.reflected(out[0])
	}
	tuple := object.AllocTuple(len(out))
	for n, x := range out {
		if tuple.Items()[n], err = e.reflected(x); err != nil {
			return object.Null, err
		}
	}
	return tuple.Value(), nil
}

// function makes a Go function, or an iterator, that uses a Python object.
func (i *toGo) function(target reflect.Value, v object.Value) error {
	if isIterator(target.Type()) {
		return i.iterator(target, v)
	} else if !v.IsCallable() {
		return mismatch(v, target)
	}
	f, s := i.wrap(v), signatureOf(target.Type())
	target.Set(reflect.MakeFunc(s.Type, func(in []reflect.Value) []reflect.Value {
		out := newValues(s.NumOut(), s.Out)
		work := func(i *toGo) error {
			result, err := toPython{py: i.scope.py, t: i.t}.call(v, s.spread(in))
			if err != nil {
				return err
			}
			return i.results(out[:s.results], result)
		}
		var err error
		if s.first > 0 {
			err = f.inspectWithin(in[0].Interface().(context.Context), work)
		} else {
			err = f.inspect(work)
		}
		return deliver(out, err, s.returnsErr)
	}))
	return nil
}

func newValues(count int, typeOf func(int) reflect.Type) []reflect.Value {
	values := make([]reflect.Value, count)
	for n := range values {
		values[n] = reflect.New(typeOf(n)).Elem()
	}
	return values
}

// deliver puts an error last among zero values, or panics if there is no place for it.
func deliver(out []reflect.Value, err error, hasPlace bool) []reflect.Value {
	if err == nil {
		return out
	} else if !hasPlace {
		panic(err)
	}
	for _, x := range out {
		x.SetZero()
	}
	out[len(out)-1].Set(reflect.ValueOf(err))
	return out
}

// spread returns the arguments that Python receives.
func (s signature) spread(in []reflect.Value) (args []any) {
	for _, x := range in[s.first : s.first+s.fixed] {
		args = append(args, x.Interface())
	}
	if s.IsVariadic() {
		for _, x := range in[len(in)-1].Seq2() {
			args = append(args, x.Interface())
		}
	}
	return args
}

// results is the inverse of toPython.results.
func (i *toGo) results(out []reflect.Value, v object.Value) error {
	items := []object.Value{v}
	if len(out) > 1 {
		items = make([]object.Value, len(out))
		if err := i.t.Unpack(v, items); err != nil {
			return err
		}
	}
	for n, target := range out {
		if err := i.into(target, items[n]); err != nil {
			return err
		}
	}
	return nil
}
