package krait

import (
	"cmp"
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/krait/krait/internal/modules/datetime"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

// A toPython converts Go values to Python's. It never polls, because a poll can run the guest's finalisers, and Set has no deadline.
type toPython struct {
	py   *Interpreter
	t    *object.Thread
	name string // for a function
}

// scalarTo converts the commonest types, without allocating for small numbers.
func scalarTo[T any](x T) (object.Value, bool) {
	switch x := any(x).(type) {
	case int:
		return object.Int(x), true
	case int64:
		return object.Int64(x), true
	case float64:
		return object.Float(x), true
	case bool:
		return object.Bool(x), true
	case nil:
		return object.None, true
	}
	return object.Null, false
}

func (e toPython) value(x any) (object.Value, error) {
	if v, ok := scalarTo(x); ok {
		return v, nil
	}
	return e.reflected(reflect.ValueOf(x))
}

func (e toPython) reflected(x reflect.Value) (object.Value, error) {
	switch x.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Func:
		if x.IsNil() {
			return object.None, nil
		}
	}
	if x.Type().NumMethod() > 0 || x.Kind() == reflect.Struct {
		if v, known, err := e.known(x.Interface()); known {
			return v, err
		}
	}
	switch {
	case x.Kind() == reflect.Bool:
		return object.Bool(x.Bool()), nil
	case x.CanInt():
		return object.Int64(x.Int()), nil
	case x.CanUint():
		return object.Uint64(x.Uint()), nil
	case x.CanFloat():
		return object.Float(x.Float()), nil
	case x.CanComplex():
		return object.NewComplex(x.Complex()).Value(), nil
	case x.Kind() == reflect.String:
		return transcode.DecodeFS(x.String()).Value(), e.t.Reserve(x.Len())
	case x.Kind() == reflect.Slice && x.Type().Elem().Kind() == reflect.Uint8:
		return object.CopyBytes(x.Bytes()).Value(), e.t.Reserve(x.Len())
	case x.Kind() == reflect.Func:
		return e.function(x), nil
	}
	if err := e.t.Enter(" while converting a Go value"); err != nil {
		return object.Null, err
	}
	defer e.t.Leave()
	return e.composite(x)
}

// known converts the types that are not treated by their kind.
func (e toPython) known(x any) (v object.Value, known bool, err error) {
	switch x := x.(type) {
	case Value:
		if x.scope != nil && x.scope.py != e.py {
			err = object.ValueError.Errorf("the value belongs to another interpreter")
		}
		v = x.v.OrNone()
	case Func:
		v = x.bind(e.py, cmp.Or(e.name, anonymous))
	case *big.Int:
		v = object.CopyBig(x)
	case big.Int:
		v = object.CopyBig(&x)
	case time.Time:
		v, err = datetime.FromTime(e.t, x)
	case time.Duration:
		v = datetime.FromDuration(x)
	case error:
		v = e.py.exception(e.t, x).Value()
	default:
		return object.Null, false, nil
	}
	return v, true, err
}

func (e toPython) composite(x reflect.Value) (object.Value, error) {
	switch x.Kind() {
	case reflect.Pointer, reflect.Interface:
		return e.reflected(x.Elem())
	case reflect.Slice, reflect.Array:
		return e.list(x)
	case reflect.Map:
		return e.mapping(x)
	case reflect.Struct:
		return e.structure(x)
	}
	return object.Null, object.TypeError.Errorf("cannot convert Go's %s to Python", x.Type())
}

func (e toPython) list(x reflect.Value) (object.Value, error) {
	list := object.NewList()
	for i := range x.Len() {
		item, err := e.reflected(x.Index(i))
		if err == nil {
			err = list.Append(e.t, item)
		}
		if err != nil {
			return object.Null, err
		}
	}
	return list.Value(), nil
}

// mapping sorts what keys it can, because a dict has an order that programs show.
func (e toPython) mapping(x reflect.Value) (object.Value, error) {
	var entries [][2]reflect.Value
	for key, value := range x.Seq2() {
		entries = append(entries, [2]reflect.Value{key, value})
	}
	slices.SortFunc(entries, func(a, b [2]reflect.Value) int { return compareKeys(a[0], b[0]) })
	dict := object.NewDict()
	for _, entry := range entries {
		key, err := e.reflected(entry[0])
		if err != nil {
			return object.Null, err
		}
		if list, ok := key.AsList(); ok {
			key = list.ToTuple().Value()
		}
		if entry[0].Kind() == reflect.String {
			e.name = entry[0].String()
		}
		if err := e.store(dict, key, entry[1]); err != nil {
			return object.Null, err
		}
	}
	return dict.Value(), nil
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	}
	return 0
}

func (e toPython) structure(x reflect.Value) (object.Value, error) {
	dict := object.NewDict()
	for _, f := range fieldsOf(x.Type()) {
		value, err := x.FieldByIndexErr(f.index)
		if err != nil {
			continue // it is in an embedded pointer that is nil
		}
		e.name = f.name.Text()
		if err := e.store(dict, f.name.Value(), value); err != nil {
			return object.Null, err
		}
	}
	return dict.Value(), nil
}

func (e toPython) store(dict *object.Dict, key object.Value, x reflect.Value) error {
	value, err := e.reflected(x)
	if err != nil {
		return err
	}
	return dict.Set(e.t, key, value)
}
