package asyncio

import (
	"cmp"

	"github.com/krait/krait/internal/object"
)

// This file holds the private attributes through which the library inspects a future.

//py:field Future._loop loop

//py:getter Future._state
func (f *Future) stateName() (*object.Str, error) {
	return object.Intern([...]string{"PENDING", "CANCELLED", "FINISHED", "FINISHED"}[f.status]), f.checkReady()
}

//py:getter Future._result
func (f *Future) storedResult() (object.Value, error) {
	if f.status != succeeded {
		return object.None, f.checkReady()
	}
	return f.outcome.OrNone(), nil
}

func (f *Future) storedException() object.Value {
	if f.status != failed {
		return object.None
	}
	return f.outcome.OrNone()
}

//py:getter Future._exception
func (f *Future) exceptionAttribute() (object.Value, error) {
	return f.storedException(), f.checkReady()
}

//py:getter Future._callbacks
func (f *Future) callbackList() (*object.List, error) {
	var pairs []object.Value
	for _, c := range f.callbacks() {
		pairs = append(pairs, object.NewPair(c.function, c.context.OrNone()).Value())
	}
	if pairs == nil {
		return nil, f.checkReady()
	}
	return object.NewList(pairs...), nil
}

//py:getter Future._asyncio_future_blocking
func (f *Future) isBlocking() bool { return f.blocking }

//py:setter Future._asyncio_future_blocking deletable
func (f *Future) setBlocking(t *object.Thread, v object.Value) error {
	return cmp.Or(f.checkReady(), setFlag(t, &f.blocking, v))
}

func errUndeletable() error { return object.AttributeError.Errorf("cannot delete attribute") }

func setFlag(t *object.Thread, flag *bool, v object.Value) error {
	if v.IsNull() {
		return errUndeletable()
	}
	value, err := t.Truth(v)
	if err == nil {
		*flag = value
	}
	return err
}

//py:getter Future._log_traceback
func (f *Future) logsTraceback() (bool, error) { return f.logTraceback, f.checkReady() }

//py:setter Future._log_traceback deletable
func (f *Future) setLogTraceback(t *object.Thread, v object.Value) error {
	var log bool
	if err := setFlag(t, &log, v); err != nil {
		return err
	} else if log {
		return object.ValueError.Errorf("_log_traceback can only be set to False")
	}
	f.logTraceback = false
	return nil
}

//py:getter Future._source_traceback
func (f *Future) sourceTraceback() object.Value {
	if rare := f.rare; rare != nil {
		return rare.sourceTraceback.OrNone()
	}
	return object.None
}

//py:getter Future._cancel_message
func (f *Future) cancelMessage() object.Value { return f.rarities().cancelMessage.OrNone() }

//py:setter Future._cancel_message deletable
func (f *Future) setCancelMessage(message object.Value) error {
	if message.IsNull() {
		return errUndeletable()
	}
	f.rarities().cancelMessage = message
	return nil
}

//py:setter Task._log_destroy_pending deletable
func (task *Task) setLogDestroyPending(t *object.Thread, v object.Value) error {
	return setFlag(t, &task.logDestroyPending, v)
}

//py:getter Future._asyncio_awaited_by
func (f *Future) awaitedBy(t *object.Thread) (*object.Set, error) {
	var waiters []object.Value
	if waiter := f.waiter; !waiter.IsNull() {
		waiters = append(waiters, waiter)
	}
	if rare := f.rare; rare != nil && rare.waiters != nil {
		for waiter := range rare.waiters.All {
			waiters = append(waiters, waiter)
		}
	}
	if waiters == nil {
		return nil, nil
	}
	return object.NewSetOf(t, object.FrozenSetType, waiters...)
}

// addWaiter records that one future awaits another, for asyncio's call graphs.
//
//py:function _asyncio.future_add_to_awaited_by(fut, waiter, /)
func addWaiter(t *object.Thread, future, waiter object.Value) error {
	f := object.Cast[Future](future)
	switch {
	case !isFuture(future) || !isFuture(waiter):
		return nil
	case f.waiter.IsNull() || f.waiter == waiter:
		f.waiter = waiter
		return nil
	}
	rare := f.rarities()
	if rare.waiters == nil {
		rare.waiters = object.NewSet()
	}
	return rare.waiters.Add(t, waiter)
}

// discardWaiter undoes future_add_to_awaited_by.
//
//py:function _asyncio.future_discard_from_awaited_by(fut, waiter, /)
func discardWaiter(t *object.Thread, future, waiter object.Value) (err error) {
	f := object.Cast[Future](future)
	if !isFuture(future) {
		return nil
	} else if f.waiter == waiter {
		f.waiter = object.Null
	}
	if rare := f.rare; rare != nil && rare.waiters != nil {
		_, err = rare.waiters.Discard(t, waiter)
	}
	return err
}
