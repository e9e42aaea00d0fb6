package builtins

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// asyncIter returns an asynchronous iterator over an object.
//
//py:function builtins.aiter(async_iterable, /)
func asyncIter(t *object.Thread, v object.Value) (object.Value, error) {
	slot := v.Type().Slots.AIter
	if slot == nil {
		return object.Null, object.TypeError.Errorf("'%s' object is not an async iterable", v.TypeName())
	}
	iterator, err := slot(t, v)
	if err == nil && iterator.Type().Slots.ANext == nil {
		err = object.TypeError.Errorf("aiter() returned not an async iterator of type '%s'", iterator.TypeName())
	}
	return iterator, err
}

// asyncNext returns an awaitable for an asynchronous iterator's next item.
// At the end that gives the default, or raises StopAsyncIteration.
//
//py:function builtins.anext(async_iterator, default=?, /)
func asyncNext(t *object.Thread, iterator, fallback object.Value) (object.Value, error) {
	slot := iterator.Type().Slots.ANext
	if slot == nil {
		return object.Null, object.TypeError.Errorf("'%s' object is not an async iterator", iterator.TypeName())
	}
	awaitable, err := slot(t, iterator)
	if err != nil || fallback.IsNull() {
		return awaitable, err
	}
	wrapper := object.New[nextOrDefault](nextOrDefaultType)
	wrapper.awaitable, wrapper.fallback = awaitable, fallback
	return wrapper.Value(), nil
}

var nextOrDefaultType = object.Define[nextOrDefault]("anext_awaitable", nil, 0)

// A nextOrDefault awaits the result of __anext__, and gives fallback in place of StopAsyncIteration.
//
//py:iterator anext_awaitable
type nextOrDefault struct {
	object.Object
	awaitable, fallback object.Value
	iterator            object.Value // Null until the awaiting starts
}

//py:slot anext_awaitable.__await__
func (n *nextOrDefault) await() object.Value { return n.Value() }

func (n *nextOrDefault) forward(t *object.Thread, method string, args ...object.Value) (result object.Value, err error) {
	if n.iterator.IsNull() {
		if result, err = vm.Awaitable(t, n.awaitable); err != nil {
			return object.Null, err
		}
		n.iterator = result
	}
	if method == "__next__" && !n.iterator.IsIterator() {
		method, args = "send", []object.Value{object.None}
	}
	if result, err = t.CallMethod(n.iterator, object.Intern(method), args...); object.Matches(err, object.StopAsyncIteration) {
		err = t.Raise(object.StopIteration.Value(), n.fallback)
	}
	return result, err
}

//py:slot anext_awaitable.__next__
func (n *nextOrDefault) next(t *object.Thread) (object.Value, error) { return n.forward(t, "__next__") }

// send resumes the wrapped awaitable with a value.
//
//py:method anext_awaitable.send(arg, /)
func (n *nextOrDefault) send(t *object.Thread, v object.Value) (object.Value, error) {
	return n.forward(t, "send", v)
}

// throw raises an exception in the wrapped awaitable.
//
//py:method anext_awaitable.throw(*args)
func (n *nextOrDefault) throw(t *object.Thread, args []object.Value) (object.Value, error) {
	return n.forward(t, "throw", args...)
}

// close ends the wrapped awaitable.
//
//py:method anext_awaitable.close()
func (n *nextOrDefault) close(t *object.Thread) (object.Value, error) { return n.forward(t, "close") }
