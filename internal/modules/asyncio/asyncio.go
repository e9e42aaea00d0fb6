// Package asyncio is the _asyncio module: Future, Task, and each thread's running loop and task.
//
// Like the library's own versions, futures and tasks belong to their loop's thread.
// They take no locks: every field is one word, or is replaced and never changed,
// so a program that races on them gets wrong answers but cannot crash.
package asyncio

import (
	"sync/atomic"

	"github.com/krait/krait/internal/object"
)

type moduleState struct {
	cancelledError, invalidStateError object.Value
	contextKeyword                    *object.Tuple
	// Tasks of other classes, which the library registers by hand.
	foreignTasks, foreignEagerTasks object.Value
	tasksNamed                      atomic.Int64
}

// running is what one thread is doing.
type running struct {
	loop, task object.Value // either may be Null
	view       *loopView    // of the last loop that was looked at
}

var (
	state   = object.NewState[moduleState]()
	current = object.NewState[running]()

	nameAdd             = object.Intern("add")
	nameAddDoneCallback = object.Intern("add_done_callback")
	nameBlocking        = object.Intern("_asyncio_future_blocking")
	nameCallSoon        = object.Intern("call_soon")
	nameCancel          = object.Intern("cancel")
	nameDiscard         = object.Intern("discard")
	nameGetDebug        = object.Intern("get_debug")
	nameGetLoop         = object.Intern("get_loop")
	nameResult          = object.Intern("result")
	nameSend            = object.Intern("send")
	nameThrow           = object.Intern("throw")
)

// Futures and tasks for asyncio.
//
//py:module _asyncio
func setup(t *object.Thread, m *object.Module) (err error) {
	m.AddTypes(t, FutureType, TaskType)
	s := state.Of(t)
	s.contextKeyword, s.foreignEagerTasks = object.NewTuple(object.Intern("context").Value()), object.NewSet().Value()
	if s.foreignTasks, err = t.CallImported("weakref", "WeakSet"); err != nil {
		return err
	}
	if s.cancelledError, err = t.ImportAttr("asyncio.exceptions", "CancelledError"); err != nil {
		return err
	}
	s.invalidStateError, err = t.ImportAttr("asyncio.exceptions", "InvalidStateError")
	return err
}

func nullIfNone(v object.Value) object.Value {
	if v.IsNone() {
		return object.Null
	}
	return v
}

// runningLoopOrNone returns the loop that is running in this thread, or None.
//
//py:function _asyncio._get_running_loop()
func runningLoopOrNone(t *object.Thread) object.Value { return current.OfThread(t).loop.OrNone() }

//py:function _asyncio._set_running_loop(loop, /)
func setRunningLoop(t *object.Thread, loop object.Value) {
	here := current.OfThread(t)
	here.loop, here.view = nullIfNone(loop), nil
}

// runningLoop returns the loop that is running in this thread, or raises RuntimeError.
//
//py:function _asyncio.get_running_loop()
func runningLoop(t *object.Thread) (object.Value, error) {
	if loop := current.OfThread(t).loop; !loop.IsNull() {
		return loop, nil
	}
	return object.Null, object.RuntimeError.Errorf("no running event loop")
}

// eventLoop returns the running loop, or else the one that was set for this thread.
//
//py:function _asyncio.get_event_loop()
func eventLoop(t *object.Thread) (object.Value, error) {
	if loop := current.OfThread(t).loop; !loop.IsNull() {
		return loop, nil
	}
	policy, err := t.CallImported("asyncio.events", "_get_event_loop_policy")
	if err != nil {
		return object.Null, err
	}
	return t.CallMethod(policy, object.Intern("get_event_loop"))
}

// currentTask returns the task that a loop, by default the running one, is executing; or None.
//
//py:function _asyncio.current_task(loop=None)
func currentTask(t *object.Thread, loop object.Value) (task object.Value, err error) {
	if loop.IsNone() {
		loop, err = runningLoop(t)
	}
	if here := current.OfThread(t); err != nil || here.loop == loop {
		return here.task.OrNone(), err
	}
	t.Pause(func() {
		for _, other := range t.Interp.Threads() {
			if there := current.OfThread(other); there.loop == loop {
				task = there.task
			}
		}
	})
	return task.OrNone(), nil
}

// swapTask makes a task the current one, and returns the one that was.
//
//py:function _asyncio._swap_current_task(loop, task)
func swapTask(t *object.Thread, loop, task object.Value) (previous object.Value, err error) {
	here := current.OfThread(t)
	if here.loop != loop {
		return object.Null, errOtherLoop(t, loop)
	}
	previous, here.task = here.task, nullIfNone(task)
	return previous.OrNone(), nil
}

func errOtherLoop(t *object.Thread, loop object.Value) error {
	return t.Errorf(object.RuntimeError, "loop %s is not the running loop", loop)
}

// enterTask makes a task the current one, where there is none.
//
//py:function _asyncio._enter_task(loop, task)
func enterTask(t *object.Thread, loop, task object.Value) error {
	return current.OfThread(t).enter(t, loop, task)
}

func (here *running) enter(t *object.Thread, loop, task object.Value) error {
	if here.loop != loop {
		return errOtherLoop(t, loop)
	} else if !here.task.IsNull() {
		return t.Errorf(object.RuntimeError, "Cannot enter into task %s while another task %s is being executed.", task, here.task)
	}
	here.task = nullIfNone(task)
	return nil
}

// leaveTask undoes _enter_task.
//
//py:function _asyncio._leave_task(loop, task)
func leaveTask(t *object.Thread, loop, task object.Value) error {
	return current.OfThread(t).leave(t, loop, task)
}

func (here *running) leave(t *object.Thread, loop, task object.Value) error {
	if here.loop != loop {
		return errOtherLoop(t, loop)
	} else if here.task != task {
		return t.Errorf(object.RuntimeError, "Invalid attempt to leave task %s while task %s is entered.", task, here.task.OrNone())
	}
	here.task = object.Null
	return nil
}

func changeRegister(t *object.Thread, foreign object.Value, change *object.Str, v object.Value) error {
	task, native := object.As[Task](v, TaskType)
	if !native {
		_, err := t.CallMethod(foreign, change, v)
		return err
	}
	task.listed = change == nameAdd
	return nil
}

//py:function _asyncio._register_task(task)
func registerTask(t *object.Thread, task object.Value) error {
	return changeRegister(t, state.Of(t).foreignTasks, nameAdd, task)
}

//py:function _asyncio._unregister_task(task)
func unregisterTask(t *object.Thread, task object.Value) error {
	return changeRegister(t, state.Of(t).foreignTasks, nameDiscard, task)
}

//py:function _asyncio._register_eager_task(task)
func registerEagerTask(t *object.Thread, task object.Value) error {
	return changeRegister(t, state.Of(t).foreignEagerTasks, nameAdd, task)
}

//py:function _asyncio._unregister_eager_task(task)
func unregisterEagerTask(t *object.Thread, task object.Value) error {
	return changeRegister(t, state.Of(t).foreignEagerTasks, nameDiscard, task)
}

// allTasks returns the set of unfinished tasks of a loop, by default the running one.
//
//py:function _asyncio.all_tasks(loop=None)
func allTasks(t *object.Thread, loop object.Value) (_ *object.Set, err error) {
	if loop.IsNone() {
		if loop, err = runningLoop(t); err != nil {
			return nil, err
		}
	}
	s := state.Of(t)
	var native []object.Value
	// Every unfinished task is watched, so there is no need for a second weak set of them.
	for _, v := range t.Watched(TaskType) {
		if task := object.Cast[Task](v); task.listed && task.loop == loop && !task.isDone() {
			native = append(native, v)
		}
	}
	tasks, err := object.NewSetOf(t, object.SetType, native...)
	for _, register := range [...]object.Value{s.foreignEagerTasks, s.foreignTasks} {
		if err == nil {
			err = addUnfinished(t, tasks, register, loop)
		}
	}
	return tasks, err
}

func addUnfinished(t *object.Thread, tasks *object.Set, register, loop object.Value) error {
	candidates, err := t.ToTuple(register)
	if err != nil {
		return err
	}
	return t.ForEach(candidates.Value(), func(task object.Value) error {
		if own, err := loopOf(t, task); own != loop {
			return err
		}
		if done, err := t.CallMethod(task, object.Intern("done")); err != nil || done.IsTrue() {
			return err
		}
		return tasks.Add(t, task)
	})
}

// loopOf returns the loop of any kind of future.
func loopOf(t *object.Thread, future object.Value) (object.Value, error) {
	method, err := t.LookupAttr(future, nameGetLoop)
	if err != nil {
		return object.Null, err
	} else if method.IsNull() {
		return t.GetAttr(future, object.Intern("_loop"))
	}
	return t.Call(method)
}
