package asyncio

import (
	"strconv"

	"github.com/krait/krait/internal/modules/contextvars"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// A future that runs a coroutine in its loop.
var TaskType = object.Define[Task]("_asyncio.Task", FutureType, object.Subclassable)

// A Task that is not done is either waiting for a future, or scheduled to take a step, or taking one.
type Task struct {
	Future
	coroutine, context object.Value
	awaited            object.Value  // the future that it is waiting for
	name               object.Value  // or, until the name is needed, its number
	usual              *continuation // the one that raises nothing; nil once done, for it makes a cycle
	cancelRequests     int32

	mustCancel, logDestroyPending, listed bool
}

func init() {
	FutureType.IsSpent = func(v object.Value) bool { return !object.Cast[Future](v).logTraceback }
	TaskType.IsSpent = func(v object.Value) bool {
		task := object.Cast[Task](v)
		return task.isDone() && !task.logTraceback
	}
}

//py:field Task._coro coroutine
//py:field Task._fut_waiter awaited
//py:field Task._must_cancel mustCancel
//py:field Task._log_destroy_pending logDestroyPending

//py:slot Task.__new__(*args, **kwargs)
func newTask(cls *object.Type, _ []object.Value, _ *object.Tuple) *Task { return object.New[Task](cls) }

//py:slot Task.__init__(coro, *, loop=None, name=None, context=None, eager_start=False)
func (task *Task) initTask(t *object.Thread, coroutine, loop, name, context object.Value, eager bool) (err error) {
	if err := task.init(t, loop); err != nil {
		return err
	}
	if !coroutine.Is(object.CoroutineType) {
		if accepted, err := t.CallImported("asyncio.coroutines", "iscoroutine", coroutine); err != nil {
			return err
		} else if accepted.IsFalse() {
			task.logDestroyPending = false
			return t.Errorf(object.TypeError, "a coroutine was expected, got %s", coroutine)
		}
	}
	if context.IsNone() {
		context = contextvars.CopyCurrent(t)
	}
	task.coroutine, task.context, task.awaited = coroutine, context, object.Null
	task.cancelRequests, task.mustCancel, task.logDestroyPending = 0, false, true
	if name.IsNone() {
		task.name = object.Int64(state.Of(t).tasksNamed.Add(1))
	} else if err := task.setName(t, name); err != nil {
		return err
	}
	if eager {
		if running, err := t.CallMethod(task.loop.OrNone(), object.Intern("is_running")); err != nil {
			return err
		} else if running.IsTrue() {
			return task.startNow(t)
		}
	}
	if err := task.scheduleStep(t, nil); err != nil {
		return err
	}
	task.listed = true
	return nil
}

// startNow takes the first step without waiting for the loop.
func (task *Task) startNow(t *object.Thread) error {
	previous, err := swapTask(t, task.loop.OrNone(), task.Value())
	if err != nil {
		return err
	}
	task.listed = true
	advance := object.NewCallback("step", task.Value(), func(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.None, object.Cast[Task](args[0]).advance(t, nil)
	})
	_, err = t.CallMethod(task.context.OrNone(), object.Intern("run"), advance.Value())
	current.OfThread(t).task = nullIfNone(previous)
	if task.isDone() {
		task.coroutine = object.Null
	}
	return err
}

// scheduleStep has the loop resume the coroutine, raising the error in it unless that is nil.
func (task *Task) scheduleStep(t *object.Thread, raise error) error {
	var exception *object.Exception
	if raise != nil {
		exception = t.ToException(raise)
	}
	return task.callSoon(t, callback{task.continuation(exception), task.context}, object.Null)
}

func (task *Task) wakeUp(t *object.Thread, future object.Value) error {
	err := discardWaiter(t, future, task.Value())
	if err != nil {
		return err
	}
	if f := plainFuture(future); f != nil {
		_, err = f.result(t)
	} else {
		_, err = t.CallMethod(future, nameResult)
	}
	if err != nil {
		return task.step(t, t.ToException(err))
	}
	return task.step(t, nil)
}

func (task *Task) step(t *object.Thread, raise *object.Exception) error {
	if task.isDone() {
		return invalidState(t, "__step(): already done")
	}
	here, loop := current.OfThread(t), task.loop.OrNone()
	if err := here.enter(t, loop, task.Value()); err != nil {
		return err
	}
	err := task.advance(t, raise)
	if leaveErr := here.leave(t, loop, task.Value()); leaveErr != nil {
		return leaveErr
	}
	return err
}

func isCancellation(t *object.Thread, exception *object.Exception) bool {
	cls, ok := state.Of(t).cancelledError.AsType()
	return ok && exception != nil && exception.Type().IsSubtype(cls)
}

// advance runs the coroutine until it next waits or ends.
func (task *Task) advance(t *object.Thread, raise *object.Exception) error {
	if task.mustCancel && !isCancellation(t, raise) {
		raise = task.cancellation(t)
	}
	task.mustCancel, task.awaited = false, object.Null
	result, returned, err := resume(t, task.coroutine.OrNone(), raise)
	if err == nil && !returned {
		return task.waitFor(t, result)
	}
	switch task.usual = nil; {
	case err != nil:
		return task.fail(t, t.ToException(err))
	case task.mustCancel: // it cancelled itself just before it returned
		task.mustCancel = false
		_, err := task.cancel(t, task.cancelMessage())
		return err
	}
	return task.setResult(t, result)
}

func resume(t *object.Thread, coroutine object.Value, raise *object.Exception) (result object.Value, returned bool, err error) {
	switch {
	case raise != nil:
		result, err = t.CallMethod(coroutine, nameThrow, raise.Value())
	case coroutine.Kind() == object.KindGenerator:
		return vm.Send(t, coroutine, object.None)
	default:
		result, err = t.CallMethod(coroutine, nameSend, object.None)
	}
	if object.Matches(err, object.StopIteration) {
		return object.Cast[object.StopException](t.ToException(err).Value()).Result.OrNone(), true, nil
	}
	return result, false, err
}

func (task *Task) fail(t *object.Thread, exception *object.Exception) error {
	if isCancellation(t, exception) {
		task.rarities().cancellation = exception.Value()
		_, err := task.cancel(t, object.None)
		return err
	}
	if err := task.setException(t, exception.Value()); err != nil {
		return err
	}
	if endsLoop(exception) {
		return exception
	}
	return nil
}

// waitFor acts on what the coroutine yielded. A mistake is raised in the coroutine at the next step.
func (task *Task) waitFor(t *object.Thread, yielded object.Value) error {
	if yielded.IsNone() {
		return task.scheduleStep(t, nil)
	}
	self := task.Value()
	loop, blocking, err := examine(t, yielded)
	var mistake string
	switch {
	case err != nil:
		return err
	case loop.IsNull() && yielded.Is(object.GeneratorType):
		mistake = "yield was used instead of yield from for generator in task %s with %s"
	case loop.IsNull():
		return task.scheduleStep(t, t.Errorf(object.RuntimeError, "Task got bad yield: %s", yielded))
	case loop != task.loop:
		mistake = "Task %s got Future %s attached to a different loop"
	case !blocking:
		mistake = "yield was used instead of yield from in task %s with %s"
	case yielded == self:
		return task.scheduleStep(t, t.Errorf(object.RuntimeError, "Task cannot await on itself: %s", self))
	}
	if mistake != "" {
		return task.scheduleStep(t, t.Errorf(object.RuntimeError, mistake, self, yielded))
	}
	if err := task.subscribe(t, yielded); err != nil {
		return err
	}
	if task.awaited = yielded; task.mustCancel {
		passed, err := passCancellation(t, yielded, task.cancelMessage())
		task.mustCancel = !passed
		return err
	}
	return nil
}

// examine returns the loop of any kind of future, and whether await yielded it; or Null for another object.
func examine(t *object.Thread, v object.Value) (loop object.Value, blocking bool, err error) {
	if f := plainFuture(v); f != nil {
		return f.loop.OrNone(), f.blocking, nil
	}
	flag, err := t.LookupAttr(v, nameBlocking)
	if err != nil || flag.IsAbsent() {
		return object.Null, false, err
	}
	if blocking, err = t.Truth(flag); err == nil {
		loop, err = loopOf(t, v)
	}
	return loop, blocking, err
}

func (task *Task) subscribe(t *object.Thread, future object.Value) error {
	if err := addWaiter(t, future, task.Value()); err != nil {
		return err
	}
	if f := plainFuture(future); f != nil {
		f.blocking = false
		return f.addDoneCallback(t, task.continuation(nil), task.context)
	}
	if err := t.SetAttr(future, nameBlocking, object.False); err != nil {
		return err
	}
	return callWithContext(t, future, nameAddDoneCallback, task.continuation(nil), task.context.OrNone())
}

func passCancellation(t *object.Thread, future, message object.Value) (bool, error) {
	passed, err := t.CallMethod(future, nameCancel, message)
	if err != nil {
		return false, err
	}
	return t.Truth(passed)
}

// requestCancel arranges for CancelledError to be raised in the coroutine,
// which may catch it. It returns False if the task is already done.
//
//py:method Task.cancel(msg=None)
func (task *Task) requestCancel(t *object.Thread, message object.Value) (bool, error) {
	if task.logTraceback = false; task.isDone() {
		return false, nil
	}
	task.cancelRequests++
	if awaited := task.awaited; !awaited.IsNull() {
		if passed, err := passCancellation(t, awaited, message); passed || err != nil {
			return passed, err
		}
	}
	task.mustCancel = true
	task.rarities().cancelMessage = message
	return true, nil
}

// cancelling returns how many times cancel was called, less the calls of uncancel.
//
//py:method Task.cancelling()
func (task *Task) cancelling() int32 { return task.cancelRequests }

// uncancel withdraws one request to cancel, and returns how many remain.
//
//py:method Task.uncancel()
func (task *Task) uncancel() int32 {
	if task.cancelRequests > 0 {
		task.cancelRequests--
		task.mustCancel = task.mustCancel && task.cancelRequests > 0
	}
	return task.cancelRequests
}

//py:method Task.set_result(result, /)
func (task *Task) refuseResult(_ object.Value) error {
	return object.RuntimeError.Errorf("Task does not support set_result operation")
}

//py:method Task.set_exception(exception, /)
func (task *Task) refuseException(_ object.Value) error {
	return object.RuntimeError.Errorf("Task does not support set_exception operation")
}

// getCoroutine returns the coroutine that the task runs.
//
//py:method Task.get_coro()
func (task *Task) getCoroutine() object.Value { return task.coroutine.OrNone() }

// getContext returns the context that the task runs in.
//
//py:method Task.get_context()
func (task *Task) getContext() object.Value { return task.context.OrNone() }

// getName returns the task's name.
//
//py:method Task.get_name()
func (task *Task) getName() object.Value {
	if name := task.name; name.IsSmallInt() {
		task.name = object.StrValue("Task-" + strconv.Itoa(name.SmallInt()))
	}
	return task.name.OrNone()
}

// setName names the task str(value).
//
//py:method Task.set_name(value, /)
func (task *Task) setName(t *object.Thread, value object.Value) error {
	name, err := t.Str(value)
	if err == nil {
		task.name = name.Value()
	}
	return err
}

// getStack returns the frame where the coroutine waits, or the frames of the traceback that ended it.
//
//py:method Task.get_stack(*, limit=None)
func (task *Task) getStack(t *object.Thread, limit object.Value) (object.Value, error) {
	return t.CallImported("asyncio.base_tasks", "_task_get_stack", task.Value(), limit)
}

// printStack prints what get_stack returns, as a traceback.
//
//py:method Task.print_stack(*, limit=None, file=None)
func (task *Task) printStack(t *object.Thread, limit, file object.Value) (object.Value, error) {
	return t.CallImported("asyncio.base_tasks", "_task_print_stack", task.Value(), limit, file)
}

//py:slot Task.__repr__
func (task *Task) describe(t *object.Thread) (object.Value, error) {
	if err := task.checkReady(); err != nil {
		return object.Null, err
	}
	return t.CallImported("asyncio.base_tasks", "_task_repr", task.Value())
}

//py:slot Task.__del__
func (task *Task) finalizeTask(t *object.Thread) {
	if !task.isDone() && task.logDestroyPending {
		task.report(t, "Task was destroyed but it is pending!", "task", task.Value(), object.None)
	}
	task.finalize(t)
}
