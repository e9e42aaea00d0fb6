package asyncio

import (
	"slices"

	"github.com/krait/krait/internal/modules/contextvars"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

// A result that is not ready yet. Callbacks are run through the loop once it is. It is not thread-safe.
var FutureType = object.Define[Future]("_asyncio.Future", nil, object.Subclassable|object.HasDict|object.Weakrefs|object.HoldsOnlyMemory)

// A Future is watched only once it has an exception to report.
type Future struct {
	object.Object
	status       status
	blocking     bool // it was yielded by await, and no task has taken it yet
	logTraceback bool

	loop    object.Value // Null until __init__ runs
	outcome object.Value // the result, or the exception
	first   callback     // most futures have only one
	waiter  object.Value // the future that awaits this one, if there is only one
	rare    *rarities    // nil until it is needed
}

type status uint8

const (
	pending status = iota
	cancelled
	succeeded
	failed
)

type callback struct{ function, context object.Value }

type rarities struct {
	later           *object.List // of (function, context)
	waiters         *object.Set
	traceback       *object.Traceback // the exception's when it was set
	sourceTraceback object.Value
	cancelMessage   object.Value
	cancellation    object.Value // the CancelledError that ended a task
}

func (f *Future) rarities() *rarities {
	rare := f.rare
	if rare == nil {
		rare = new(rarities)
		f.rare = rare
	}
	return rare
}

// plainFuture returns v if it is a Future or a Task whose methods are the built-in ones.
func plainFuture(v object.Value) *Future {
	if v.Is(FutureType) || v.Is(TaskType) {
		return object.Cast[Future](v)
	}
	return nil
}

func isFuture(v object.Value) bool { return plainFuture(v) != nil || v.IsInstance(FutureType) }

//py:slot Future.__new__(*args, **kwargs)
func newFuture(cls *object.Type, _ []object.Value, _ *object.Tuple) *Future {
	return object.New[Future](cls)
}

//py:slot Future.__init__(*, loop=None)
func (f *Future) init(t *object.Thread, loop object.Value) (err error) {
	*f = Future{Object: f.Object}
	if loop.IsNone() {
		if loop, err = eventLoop(t); err != nil {
			return err
		}
	}
	if f.loop = loop; !plainQueue(t, loop).IsNull() {
		return nil // it is not being debugged
	}
	debug, err := t.CallMethod(loop, nameGetDebug)
	if err != nil || debug.IsFalse() || t.Interp.Finalizing.Load() {
		return err
	}
	if on, err := t.Truth(debug); !on {
		return err
	}
	f.rarities().sourceTraceback, err = t.CallImported("traceback", "extract_stack")
	return err
}

func (f *Future) checkReady() error {
	if f.loop.IsNull() {
		return object.RuntimeError.Errorf("Future object is not initialized.")
	}
	return nil
}

func invalidState(t *object.Thread, message string) error {
	return t.Raise(state.Of(t).invalidStateError, object.StrValue(message))
}

// getLoop returns the loop that the future belongs to.
//
//py:method Future.get_loop()
func (f *Future) getLoop() (object.Value, error) { return f.loop, f.checkReady() }

// isDone reports whether the future has a result or an exception, or was cancelled.
//
//py:method Future.done()
func (f *Future) isDone() bool { return f.status != pending }

// isCancelled reports whether the future was cancelled.
//
//py:method Future.cancelled()
func (f *Future) isCancelled() bool { return f.status == cancelled }

// result returns the future's result, or raises its exception.
//
//py:method Future.result()
func (f *Future) result(t *object.Thread) (object.Value, error) {
	switch f.status {
	case succeeded:
		return f.outcome.OrNone(), nil
	case pending:
		return object.Null, invalidState(t, "Result is not set.")
	case cancelled:
		return object.Null, f.cancellation(t)
	}
	exception, ok := f.outcome.OrNone().AsException()
	if !ok {
		return object.None, nil // only a race leaves it so
	}
	f.logTraceback, exception.Traceback, exception.Chained = false, f.rarities().traceback, false
	return object.Null, exception
}

// exception returns the future's exception, or None if it has a result.
//
//py:method Future.exception()
func (f *Future) exception(t *object.Thread) (object.Value, error) {
	switch f.status {
	case pending:
		return object.Null, invalidState(t, "Exception is not set.")
	case cancelled:
		return object.Null, f.cancellation(t)
	}
	f.logTraceback = false
	return f.storedException(), nil
}

// cancellation returns the error with which to report that the future was cancelled.
func (f *Future) cancellation(t *object.Thread) *object.Exception {
	rare := f.rarities()
	if exception, ok := rare.cancellation.OrNone().AsException(); ok {
		rare.cancellation, exception.Chained = object.Null, false
		return exception
	}
	if message := rare.cancelMessage; !message.IsAbsent() {
		return t.ToException(t.Raise(state.Of(t).cancelledError, message))
	}
	return t.ToException(t.Raise(state.Of(t).cancelledError))
}

//py:method Future._make_cancelled_error()
func (f *Future) makeCancelledError(t *object.Thread) object.Value { return f.cancellation(t).Value() }

func (f *Future) settle(t *object.Thread, status status, outcome object.Value) error {
	if err := f.checkReady(); err != nil {
		return err
	} else if f.isDone() {
		return invalidState(t, "invalid state")
	}
	f.outcome, f.status = outcome, status
	if exception, ok := outcome.AsException(); ok && status == failed {
		f.logTraceback, f.rarities().traceback = true, exception.Traceback
		t.Watch(f.Value())
	}
	first, later := f.first, f.takeLater()
	if f.first = (callback{}); !first.function.IsNull() {
		if err := f.callSoon(t, first, f.Value()); err != nil {
			return err
		}
	}
	for _, c := range later {
		if err := f.callSoon(t, c, f.Value()); err != nil {
			return err
		}
	}
	return nil
}

func (f *Future) later() (callbacks []callback) {
	if rare := f.rare; rare != nil && rare.later != nil {
		for _, pair := range rare.later.ToTuple().Items() {
			callbacks = append(callbacks, callback{object.Cast[object.Tuple](pair).At(0), object.Cast[object.Tuple](pair).At(1)})
		}
	}
	return callbacks
}

func (f *Future) takeLater() []callback {
	callbacks := f.later()
	if callbacks != nil {
		f.rarities().later = object.NewList()
	}
	return callbacks
}

// setResult gives the future its result.
//
//py:method Future.set_result(result, /)
func (f *Future) setResult(t *object.Thread, result object.Value) error {
	return f.settle(t, succeeded, result)
}

// setException gives the future an exception, or a new instance of a class of them.
//
//py:method Future.set_exception(exception, /)
func (f *Future) setException(t *object.Thread, v object.Value) (err error) {
	if v.IsExceptionClass() && !f.isDone() {
		if v, err = t.Call(v); err != nil {
			return err
		}
	}
	if exception, ok := v.AsException(); ok && v.IsInstance(object.StopIteration) {
		v = object.RuntimeError.Errorf("StopIteration interacts badly with generators and cannot be raised into a Future").From(exception).Value()
	} else if !ok && !f.isDone() && !f.loop.IsNull() {
		return object.TypeError.Errorf("invalid exception object")
	}
	return f.settle(t, failed, v)
}

// cancel cancels the future unless it is done, and reports whether it did.
//
//py:method Future.cancel(msg=None)
func (f *Future) cancel(t *object.Thread, message object.Value) (bool, error) {
	if f.logTraceback = false; f.isDone() {
		return false, nil
	}
	f.rarities().cancelMessage = message
	return true, f.settle(t, cancelled, object.None)
}

// addDoneCallback has a function called with the future once it is done.
//
//py:method Future.add_done_callback(fn, /, *, context=?)
func (f *Future) addDoneCallback(t *object.Thread, function, context object.Value) error {
	if f.loop.IsNull() {
		return object.RuntimeError.Errorf("uninitialized Future object")
	} else if context.IsAbsent() {
		context = contextvars.CopyCurrent(t)
	}
	if f.isDone() {
		return f.callSoon(t, callback{function, context}, f.Value())
	}
	return f.store(t, callback{function, context})
}

func (f *Future) store(t *object.Thread, c callback) error {
	if f.first.function.IsNull() {
		f.first = c
		return nil
	}
	rare := f.rarities()
	if rare.later == nil {
		rare.later = object.NewList()
	}
	return rare.later.Append(t, object.NewPair(c.function, c.context.OrNone()).Value())
}

func (f *Future) callbacks() []callback {
	if first := f.first; !first.function.IsNull() {
		return append([]callback{first}, f.later()...)
	}
	return f.later()
}

// removeDoneCallback removes every callback that equals fn, and returns how many there were.
//
//py:method Future.remove_done_callback(fn, /)
func (f *Future) removeDoneCallback(t *object.Thread, function object.Value) (removed int, err error) {
	// Comparing can run code that changes the callbacks, so nothing is removed until that is over.
	var matches []object.Value
	for _, c := range f.callbacks() {
		if equal, err := t.Equal(c.function, function); err != nil {
			return 0, err
		} else if equal {
			matches = append(matches, c.function)
		}
	}
	all := f.callbacks()
	f.first = callback{}
	f.takeLater()
	for _, c := range all {
		if slices.Contains(matches, c.function) {
			removed++
		} else if err := f.store(t, c); err != nil {
			return 0, err
		}
	}
	return removed, f.checkReady()
}

//py:slot Future.__del__
func (f *Future) finalize(t *object.Thread) {
	if f.logTraceback {
		f.logTraceback = false
		f.report(t, f.Type().ShortName()+" exception was never retrieved", "future", f.Value(), f.storedException())
	}
}

// report tells the loop's exception handler of a failure that nobody else can be told of.
func (f *Future) report(t *object.Thread, message, role string, culprit, exception object.Value) {
	context := object.NewDict()
	context.SetText(t, "message", object.StrValue(message))
	if !exception.IsNone() {
		context.SetText(t, "exception", exception)
	}
	context.SetText(t, role, culprit)
	if source := f.sourceTraceback(); !source.IsNone() {
		context.SetText(t, "source_traceback", source)
	}
	if _, err := t.CallMethod(f.loop.OrNone(), object.Intern("call_exception_handler"), context.Value()); err != nil {
		t.Unraisable(err, "Exception ignored while calling the exception handler of", f.loop.OrNone())
	}
}

//py:slot Future.__repr__
func (f *Future) repr(t *object.Thread) (object.Value, error) {
	if err := f.checkReady(); err != nil {
		return object.Null, err
	}
	return t.CallImported("asyncio.base_futures", "_future_repr", f.Value())
}

//py:classmethod Future.__class_getitem__(item, /)
func alias(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}
