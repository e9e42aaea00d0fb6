package krait

import (
	"context"
	"reflect"

	"github.com/krait/krait/internal/object"
)

// A Func is a Go function that Python calls without reflection. Pass it wherever a function can go.
type Func struct {
	arity int
	call  func(py *Interpreter, t *object.Thread, args []object.Value) (object.Value, error)
}

func (f Func) bind(py *Interpreter, name string) object.Value {
	if f.call == nil {
		return object.None
	}
	return object.NewCallback(name, object.Null, func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if len(args) != f.arity || kw != nil {
			return object.Null, checkArguments(name, args, kw, f.arity, false)
		}
		return f.call(py, t, args)
	}).Value()
}

// Func0 is [Func1] for no argument.
func Func0[R any](f func() (R, error)) Func {
	return Func{0, func(py *Interpreter, t *object.Thread, _ []object.Value) (object.Value, error) {
		return finish(&typedCall{py: py, t: t}, f)
	}}
}

// Func1 wraps a function of one argument. A call allocates nothing for bools, floats and small ints.
func Func1[A, R any](f func(A) (R, error)) Func {
	return Func{1, func(py *Interpreter, t *object.Thread, args []object.Value) (object.Value, error) {
		c := typedCall{py: py, t: t}
		a := receive[A](&c, args[0])
		return finish(&c, func() (R, error) { return f(a) })
	}}
}

// Func2 is [Func1] for two arguments.
func Func2[A, B, R any](f func(A, B) (R, error)) Func {
	return Func{2, func(py *Interpreter, t *object.Thread, args []object.Value) (object.Value, error) {
		c := typedCall{py: py, t: t}
		a, b := receive[A](&c, args[0]), receive[B](&c, args[1])
		return finish(&c, func() (R, error) { return f(a, b) })
	}}
}

// Func3 is [Func1] for three arguments.
func Func3[A, B, C, R any](f func(A, B, C) (R, error)) Func {
	return Func{3, func(py *Interpreter, t *object.Thread, args []object.Value) (object.Value, error) {
		c := typedCall{py: py, t: t}
		a, b, third := receive[A](&c, args[0]), receive[B](&c, args[1]), receive[C](&c, args[2])
		return finish(&c, func() (R, error) { return f(a, b, third) })
	}}
}

// Call0 is [Call1] with no argument.
func Call0[R any](ctx context.Context, f Value) (R, error) {
	return callPython[R](ctx, f, 0, func(typedCall) ([3]object.Value, error) { return [3]object.Value{}, nil })
}

// Call1 calls f and converts its result, as in Call1[int](ctx, f, 21). It allocates
// nothing for bools, floats and small ints, once it has seen the context.
func Call1[R, A any](ctx context.Context, f Value, a A) (R, error) {
	return callPython[R](ctx, f, 1, func(c typedCall) ([3]object.Value, error) {
		args := [3]object.Value{send(&c, a)}
		return args, c.err
	})
}

// Call2 is [Call1] with two arguments.
func Call2[R, A, B any](ctx context.Context, f Value, a A, b B) (R, error) {
	return callPython[R](ctx, f, 2, func(c typedCall) ([3]object.Value, error) {
		args := [3]object.Value{send(&c, a), send(&c, b)}
		return args, c.err
	})
}

// Call3 is [Call1] with three arguments.
func Call3[R, A, B, C any](ctx context.Context, f Value, a A, b B, third C) (R, error) {
	return callPython[R](ctx, f, 3, func(c typedCall) ([3]object.Value, error) {
		args := [3]object.Value{send(&c, a), send(&c, b), send(&c, third)}
		return args, c.err
	})
}

// A typedCall converts the values of one call, until one fails.
type typedCall struct {
	py   *Interpreter
	t    *object.Thread
	loan *scope // nil while all are scalars
	err  error
}

func send[T any](c *typedCall, x T) object.Value {
	v, ok := scalarTo(x)
	if !ok && c.err == nil {
		v, c.err = toPython{py: c.py, t: c.t}.value(x)
	}
	return v
}

func receive[T any](c *typedCall, v object.Value) T {
	if x, ok := scalarFrom[T](v); ok || c.err != nil {
		return x
	}
	i, x := c.py.arguments(c.t), new(T)
	if c.loan != nil {
		i.scope = c.loan
	}
	c.loan, c.err = i.scope, i.into(reflect.ValueOf(x).Elem(), v)
	return *x
}

// finish calls a Go function whose arguments have been received.
func finish[R any](c *typedCall, f func() (R, error)) (object.Value, error) {
	var result R
	if c.err == nil {
		c.err = c.py.outside(c.t, c.loan, func() (err error) {
			result, err = f()
			return err
		})
	}
	if v := send(c, result); c.err == nil {
		return v, nil
	}
	return object.Null, c.err
}

func callPython[R any](ctx context.Context, f Value, count int, arguments func(c typedCall) ([3]object.Value, error)) (result R, err error) {
	if f.scope == nil {
		return result, errZeroValue
	}
	err = f.scope.run(ctx, func(t *object.Thread) error {
		c := typedCall{py: f.scope.py, t: t, loan: f.scope}
		args, err := arguments(c)
		if err != nil {
			return err
		}
		v, err := t.Call(f.v, args[:count]...)
		if err != nil {
			return err
		}
		result = receive[R](&c, v)
		return c.err
	})
	if err != nil {
		return *new(R), err
	}
	return result, nil
}
