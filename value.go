package krait

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

// A Value is a Python object of one interpreter. It needs no releasing. The zero Value stands for
// None as an argument, and cannot be used otherwise.
//
// Looking at an object can run Python code. Where that takes no context, as in [As] and String, it has as
// much time as the call that gave the Value had.
type Value struct {
	scope    *scope
	v        object.Value
	patience time.Duration // zero for no limit
}

var errZeroValue = errors.New("krait: use of the zero Value")

// Keywords, as the last argument of [Value.Call], are keyword arguments.
type Keywords map[string]any

// Call converts the arguments and calls v.
func (v Value) Call(ctx context.Context, args ...any) (Value, error) {
	return v.derive(ctx, func(t *object.Thread) (object.Value, error) {
		return toPython{py: v.scope.py, t: t}.call(v.v, args)
	})
}

func (e toPython) call(f object.Value, args []any) (result object.Value, err error) {
	var names *object.Tuple
	if last := len(args) - 1; last >= 0 {
		if keywords, ok := args[last].(Keywords); ok {
			args, names = withKeywords(args[:last], keywords)
		}
	}
	converted := e.t.PushValues(len(args))
	defer e.t.PopValues(converted)
	for i, arg := range args {
		if converted[i], err = e.value(arg); err != nil {
			return object.Null, err
		}
	}
	return e.t.CallKw(f, converted, names)
}

func withKeywords(positional []any, keywords Keywords) (args []any, names *object.Tuple) {
	if len(keywords) == 0 {
		return positional, nil
	}
	args, names = slices.Clone(positional), object.AllocTuple(len(keywords))
	for i, name := range slices.Sorted(maps.Keys(keywords)) {
		args, names.Items()[i] = append(args, keywords[name]), transcode.DecodeFS(name).Value()
	}
	return args, names
}

// Attr returns an attribute of v.
func (v Value) Attr(ctx context.Context, name string) (Value, error) {
	return v.derive(ctx, func(t *object.Thread) (object.Value, error) { return t.GetAttr(v.v, transcode.DecodeFS(name)) })
}

// IsNone reports whether v is None.
func (v Value) IsNone() bool { return v.v.IsAbsent() }

// Type returns the name of v's class, with its module unless that is builtins or __main__.
func (v Value) Type() string { return v.v.OrNone().Type().FullName() }

// String returns str(v), or else says why that failed.
func (v Value) String() string {
	text := "None"
	if v.IsNone() {
		return text
	}
	if err := v.inspect(func(i *toGo) error {
		s, err := i.t.Str(v.v)
		if err == nil {
			text = s.Text()
		}
		return err
	}); err != nil {
		return "<" + v.Type() + " whose str() failed: " + err.Error() + ">"
	}
	return text
}

// As converts v to a T, as the package's documentation describes.
func As[T any](v Value) (T, error) {
	if result, ok := scalarFrom[T](v.v); ok {
		return result, nil
	}
	result := new(T)
	err := v.inspect(func(i *toGo) error { return i.into(reflect.ValueOf(result).Elem(), v.v) })
	if err != nil {
		return *new(T), err
	}
	return *result, nil
}

func (v Value) derive(ctx context.Context, work func(t *object.Thread) (object.Value, error)) (Value, error) {
	if v.scope == nil {
		return Value{}, errZeroValue
	}
	return v.scope.value(ctx, work)
}

// inspect runs work that has no context of its own.
func (v Value) inspect(work func(i *toGo) error) error {
	ctx := context.Background()
	if v.patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, v.patience)
		defer cancel()
	}
	return v.inspectWithin(ctx, work)
}

func (v Value) inspectWithin(ctx context.Context, work func(i *toGo) error) error {
	if v.scope == nil {
		return errZeroValue
	}
	return v.scope.run(ctx, func(t *object.Thread) error {
		return work(&toGo{t: t, scope: v.scope, patience: v.patience})
	})
}
