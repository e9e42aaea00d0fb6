//go:build js

package main

import (
	"context"
	"syscall/js"

	"github.com/krait/krait/internal/interp"
	"github.com/krait/krait/internal/object"
)

// WebAssembly runs one goroutine at a time and switches only where one waits or allocates, so nothing here locks.

// A table numbers things, so that they can be named to JavaScript or passed through package krait.
type table[T any] struct {
	items map[int]T
	last  int
}

func (t *table[T]) add(item T) int {
	t.last++
	number := t.last
	if t.items == nil {
		t.items = map[int]T{}
	}
	t.items[number] = item
	return number
}

func (t *table[T]) remove(number int) { delete(t.items, number) }

// A request is a call from JavaScript: the name of a function of _web, and its arguments on the wire.
type request struct {
	call   js.Value
	result any // on the wire; the exception if it failed
}

// An operation is a call to JavaScript: the name of one of the embedder's operations, and its arguments on the wire.
type operation struct {
	call    []any
	outcome js.Value
}

var (
	requests   table[*request]
	operations table[*operation]
	exit       object.Value // runOperation, as package krait wraps it
	callers    callerStack
)

//py:function _web.start(exit, /)
func start(t *object.Thread, function object.Value) {
	exit = function
	interp.WatchMemory(t.Interp)
}

//py:function _web.answer(number, /)
func answer(t *object.Thread, number int) error {
	r := requests.items[number]
	if r == nil {
		return object.ValueError.Errorf("there is no such request")
	}
	name := r.call.Index(0).String()
	if object.FindModule("_web").Function(name) == nil {
		return object.NotImplementedError.Errorf("%s needs an interpreter that was loaded with the option stages", name)
	}
	args, err := itemsFromWire(t, r.call, 1)
	var result object.Value
	if err == nil {
		result, err = t.CallImported("_web", name, args...)
	}
	if err == nil {
		r.result, err = toWire(t, result, 0)
	}
	if err != nil {
		r.result = exceptionToWire(t, t.ToException(err))
	}
	return err
}

// operate has JavaScript do an operation, and returns its result or raises what it throws.
func operate(t *object.Thread, name string, args ...object.Value) (object.Value, error) {
	call, err := itemsToWire(t, name, args, 0)
	if err != nil {
		return object.Null, err
	}
	o := &operation{call: call}
	number := operations.add(o)
	defer operations.remove(number)
	if _, err := t.Call(exit, object.Int(number)); err != nil {
		return object.Null, err
	}
	return fromWire(t, o.outcome)
}

// runOperation is outside Python, whose thread it lends to any request that JavaScript makes meanwhile.
func runOperation(ctx context.Context, number int) (err error) {
	o := operations.items[number]
	callers = append(callers, ctx)
	o.outcome = embedder.Call("operate", o.call...)
	callers = callers[:len(callers)-1]
	o.outcome, err = settled(ctx, o.outcome)
	return err
}

// A callerStack holds the contexts of the operations that JavaScript is in the middle of.
type callerStack []context.Context

func (s callerStack) innermost() context.Context {
	if len(s) == 0 {
		return context.Background()
	}
	return s[len(s)-1]
}

// settled returns a result of the embedder. One that is not ready is a function, which takes the callback for it.
func settled(ctx context.Context, result js.Value) (js.Value, error) {
	if result.Type() != js.TypeFunction {
		return result, nil
	}
	arrived := make(chan js.Value, 1)
	var callback js.Func
	callback = js.FuncOf(func(_ js.Value, args []js.Value) any {
		arrived <- args[0]
		callback.Release()
		return nil
	})
	result.Invoke(callback)
	select {
	case result = <-arrived:
		return result, nil
	case <-ctx.Done():
		return js.Undefined(), ctx.Err()
	}
}
