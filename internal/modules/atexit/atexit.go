// Package atexit implements the atexit module.
package atexit

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// Functions to call when the program ends.
//
//py:module atexit

type callback struct {
	function object.Value
	args     *object.Tuple
	kwargs   *object.Dict
}

type schedule struct {
	object.Lock
	callbacks []*callback
}

var schedules = object.NewState[schedule]()

// edit replaces the list of callbacks with what change makes of it.
func edit(t *object.Thread, change func([]*callback) []*callback) {
	s := schedules.Of(t)
	t.Lock(&s.Lock)
	defer t.Unlock()
	s.callbacks = change(s.callbacks)
}

func snapshot(t *object.Thread) (copied []*callback) {
	edit(t, func(list []*callback) []*callback {
		copied = slices.Clone(list)
		return list
	})
	return copied
}

// register has func(*args, **kwargs) called at exit, before those registered earlier. It returns func.
//
//py:function atexit.register(func, /, *args, **kwargs)
func register(t *object.Thread, function object.Value, args []object.Value, kwargs *object.Dict) (object.Value, error) {
	if !function.IsCallable() {
		return object.Null, object.TypeError.Errorf("the first argument must be callable")
	}
	added := &callback{function, object.NewTuple(args...), kwargs}
	edit(t, func(list []*callback) []*callback { return append(list, added) })
	return function, nil
}

// unregister cancels every call of a function equal to func.
//
//py:function atexit.unregister(func, /)
func unregister(t *object.Thread, function object.Value) error {
	for _, c := range snapshot(t) {
		same, err := t.Equal(c.function, function)
		if err != nil {
			return err
		}
		if same {
			edit(t, func(list []*callback) []*callback {
				return slices.DeleteFunc(list, func(other *callback) bool { return other == c })
			})
		}
	}
	return nil
}

// Run calls the registered functions, latest first, and forgets them. Their exceptions are reported, not raised.
//
//py:function atexit._run_exitfuncs()
func Run(t *object.Thread) {
	for _, c := range slices.Backward(snapshot(t)) {
		if _, err := t.CallDict(c.function, c.args.Items(), c.kwargs); err != nil {
			message, _ := t.Sprintf("Exception ignored in atexit callback %s", c.function)
			t.Unraisable(err, message, object.Null)
		}
	}
	forget(t)
}

// forget cancels every call.
//
//py:function atexit._clear()
func forget(t *object.Thread) { edit(t, func([]*callback) []*callback { return nil }) }

// count returns the number of calls that are registered.
//
//py:function atexit._ncallbacks()
func count(t *object.Thread) int { return len(snapshot(t)) }
