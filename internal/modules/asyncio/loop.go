package asyncio

import (
	"github.com/krait/krait/internal/modules/collections"
	"github.com/krait/krait/internal/modules/contextvars"
	"github.com/krait/krait/internal/object"
)

// Each step of a task would cost a call of call_soon, a Handle, and a call of its _run: a quarter of
// stdlib_asyncio. Nobody ever sees that handle. So while the library's own versions of those methods are in
// use, a task's continuation goes straight into the loop's queue, and has what the loop asks of a handle.

// A loopView says where the loops of one shape keep their state. It holds while its accesses do.
type loopView struct {
	shape        *object.Shape
	methods      [5]*object.Access
	debug, ready *object.Access
	isPlain      bool
}

func viewOf(t *object.Thread, shape *object.Shape) *loopView {
	view := &loopView{shape: shape, debug: shape.Getter(object.Intern("_debug")), ready: shape.Getter(object.Intern("_ready"))}
	view.isPlain = view.debug.Kind == object.AccessSlot && view.ready.Kind == object.AccessSlot
	handle, _ := t.ImportAttr("asyncio.events", "Handle")
	handleClass, ok := handle.OrNone().AsType()
	if !ok {
		handleClass = object.ObjectType
	}
	for i, method := range [...]struct {
		shape       *object.Shape
		class, name string
	}{
		{shape, "BaseEventLoop", "call_soon"}, {shape, "BaseEventLoop", "_call_soon"}, {shape, "BaseEventLoop", "get_debug"},
		{handleClass.Root(), "Handle", "__init__"}, {handleClass.Root(), "Handle", "_run"},
	} {
		access := method.shape.Getter(object.Intern(method.name))
		view.methods[i] = access
		view.isPlain = view.isPlain && access.MethodShape != nil && isOriginal(access.Found, method.class+"."+method.name)
	}
	return view
}

// isOriginal reports whether v is the function that asyncio defines under a qualified name.
func isOriginal(v object.Value, name string) bool {
	fn, ok := object.As[object.Function](v, object.FunctionType)
	if !ok || fn.Code.QualName.Text() != name {
		return false
	}
	home, ok := fn.Globals.GetText("__package__").OrNone().AsStr()
	return ok && home.Text() == "asyncio"
}

func (view *loopView) holdsFor(loop object.Value) bool {
	if view == nil || loop.AnyShape() != view.shape {
		return false
	}
	for _, method := range &view.methods {
		if !method.IsCurrent() {
			return false
		}
	}
	return true
}

// plainQueue returns the queue of ready handles of the running loop, provided that it is the one given, is not
// being debugged or traced, and schedules as the library does. Otherwise it returns Null.
func plainQueue(t *object.Thread, loop object.Value) object.Value {
	here := current.OfThread(t)
	if here.loop != loop || loop.IsNull() || t.Tracing {
		return object.Null
	}
	if !here.view.holdsFor(loop) {
		here.view = viewOf(t, loop.AnyShape())
	}
	if view := here.view; view.isPlain && loop.Slot(view.debug.Index).IsFalse() {
		return loop.Slot(view.ready.Index)
	}
	return object.Null
}

// callSoon has the loop call a function, with the argument unless that is Null.
func (f *Future) callSoon(t *object.Thread, c callback, argument object.Value) error {
	if step := object.Cast[continuation](c.function); c.function.OrNone().Is(continuationType) && !step.isQueued && step.runsIn(c.context) {
		if queue := plainQueue(t, f.loop); !queue.IsNull() && queue.Is(collections.DequeType) {
			step.isQueued, step.argument = true, argument
			return collections.AppendToDeque(t, queue, c.function)
		}
	}
	if argument.IsNull() {
		return callWithContext(t, f.loop.OrNone(), nameCallSoon, c.function, c.context.OrNone())
	}
	return callWithContext(t, f.loop.OrNone(), nameCallSoon, c.function, argument, c.context.OrNone())
}

// callWithContext calls a method whose last argument is the keyword context.
func callWithContext(t *object.Thread, receiver object.Value, name *object.Str, args ...object.Value) error {
	method, unbound, err := t.FindMethod(receiver, name)
	if err != nil {
		return err
	} else if !unbound {
		receiver = object.Null
	}
	_, err = t.CallWithSelf(method, receiver, args, state.Of(t).contextKeyword)
	return err
}

var continuationType = object.Define[continuation]("_asyncio.TaskStepMethWrapper", nil, 0)

// A continuation is the callback that takes a task's next step. It is called
// with the future that the task waits for, or with nothing.
type continuation struct {
	object.Object
	task     object.Value
	raise    *object.Exception
	argument object.Value // while it is queued
	isQueued bool         // as its own handle
}

func init() { continuationType.AddConstant("_cancelled", func() object.Value { return object.False }) }

//py:field TaskStepMethWrapper.__self__ task

func (c *continuation) owner() *Task { return object.Cast[Task](c.task) }

// runsIn reports whether a context is the task's, and is a real one and not just something with a run method.
func (c *continuation) runsIn(context object.Value) bool {
	return context == c.owner().context && context.OrNone().Is(contextvars.ContextType)
}

func (task *Task) continuation(raise *object.Exception) object.Value {
	if usual := task.usual; usual != nil && raise == nil {
		return usual.Value()
	}
	c := object.New[continuation](continuationType)
	if c.task, c.raise = task.Value(), raise; raise == nil {
		task.usual = c
	}
	return c.Value()
}

//py:slot TaskStepMethWrapper.__call__(future=?, /)
func (c *continuation) call(t *object.Thread, future object.Value) error {
	if future.IsNull() {
		return c.owner().step(t, c.raise)
	}
	return c.owner().wakeUp(t, future)
}

//py:method TaskStepMethWrapper._run()
func (c *continuation) run(t *object.Thread) error {
	task, future := c.owner(), c.argument
	c.isQueued, c.argument = false, object.Null
	entry, err := contextvars.Enter(t, task.context.OrNone())
	if err == nil {
		err = c.call(t, future)
		entry.Exit(t)
	}
	if err == nil || endsLoop(err) {
		return err
	}
	description, failure := t.Repr(c.Value())
	if failure == nil {
		task.report(t, "Exception in callback "+description.Text()+"()", "handle", c.Value(), t.ToException(err).Value())
	}
	return failure
}

// endsLoop reports whether an error passes through an event loop, which handles all others.
func endsLoop(err error) bool {
	return object.Matches(err, object.KeyboardInterrupt) || object.Matches(err, object.SystemExit)
}
