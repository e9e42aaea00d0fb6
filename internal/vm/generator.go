package vm

import (
	"unsafe"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A generator's frame follows it in one allocation. While it is suspended, its
// PC is at the Yield, or the MakeGenerator, that will receive the next value.

const generatorSize = int(unsafe.Sizeof(object.Generator{}))

func (f *frame) generator() *object.Generator {
	return (*object.Generator)(unsafe.Add(unsafe.Pointer(f), -generatorSize))
}

func frameOf(g *object.Generator) *frame {
	return (*frame)(unsafe.Add(unsafe.Pointer(g), generatorSize))
}

func makeGenerator(t *thread, f *frame) value {
	r := f.routine()
	typ, variables := object.GeneratorType, f.registers(0, r.FirstTemp)
	if r.Code.Flags&bytecode.FlagCoroutine != 0 {
		caller := f.back()
		isPrivate := f.Exit == toRegister && AwaitsResult(caller.routine(), caller.at(caller.PC))
		if g := NewCoroutine(t, isPrivate, f.Function, r, f.PC, variables); g != nil {
			return g.Value()
		}
		typ = object.CoroutineType
	} else if r.Code.Flags&bytecode.FlagAsyncGenerator != 0 {
		typ = object.AsyncGeneratorType
	}
	g := NewGenerator(typ, f.Function, r, f.PC, variables)
	if typ == object.CoroutineType {
		trackOrigin(t, g)
	}
	if typ != object.GeneratorType {
		t.Watch(g.Value())
	} else if r.Catches {
		WatchGenerator(t, g)
	}
	if r.CleansUp() && typ == object.GeneratorType && isMadeForLoop(f) {
		g.Owner = ownedByLoop
	}
	return g.Value()
}

// WatchGenerator sees to it that a new generator with handlers is closed when it dies.
func WatchGenerator(t *thread, g *object.Generator) {
	if t.Watch(g.Value()); Of(t).AfterDrop != nil {
		t.Interp.Undertaker.Observe(t, g.Value())
	}
}

// GeneratorOf returns the generator that owns a frame, or nil.
func GeneratorOf(f *object.Frame) *object.Generator {
	if f.Exit&ofGenerator == 0 {
		return nil
	}
	return (*frame)(f).generator()
}

// claim marks a generator that is in the given state as running.
func claim(t *thread, g *object.Generator, state uint32) bool {
	if t.Shared {
		return Claim(g, state)
	}
	g.State = object.GeneratorRunning
	return true
}

// enterGenerator makes a claimed generator's frame the running one.
func enterGenerator(t *thread, g *object.Generator, exit uint32) *frame {
	f := frameOf(g)
	f.Back, f.Exit = t.Frame, exit|ofGenerator
	t.Frame = f.core()
	t.Headroom--
	if t.Tracing && !t.InHook {
		follow(t, f).Suspended = true
	}
	if f.routine().Catches {
		g.Handling.Outer, t.Handling = t.Handling, &g.Handling
	}
	return f
}

// tryResume enters a generator with the value sent, or returns nil if that needs Resume's care.
func tryResume(t *thread, g *object.Generator, sent value, exit uint32) *frame {
	state := g.State
	if state != object.GeneratorSuspended && (state != object.GeneratorCreated || !sent.IsNone()) || t.Headroom <= 0 || !claim(t, g, state) {
		return nil
	}
	f := enterGenerator(t, g, exit)
	in := f.finish(f.at(f.PC), sent)
	if in.Form == jump { // back to the Send of a `yield from`
		in = advance(in, in.D)
	}
	f.PC = in.PC
	return f
}

func suspend(t *thread, f *frame) {
	g := f.generator()
	t.Frame, f.Back = f.Back, nil
	t.Headroom++
	if f.routine().Catches {
		t.Handling, g.Handling.Outer = g.Handling.Outer, nil
	}
	g.State = object.GeneratorSuspended
}

// finishGenerator is the end of leave for a generator's frame.
func finishGenerator(t *thread, f *frame) {
	g := f.generator()
	if f.routine().Catches {
		t.Handling = g.Handling.Outer
	}
	Finish(t, g)
}

func discard(g *object.Generator) {
	f := frameOf(g)
	f.Back, f.Object = nil, nil
	clear(f.registers(0, f.routine().Registers))
	g.Handling, g.State = object.HandlerState{}, object.GeneratorFinished
}

// GeneratorCode returns the code that a generator runs or ran.
func GeneratorCode(g *object.Generator) *object.Code {
	return frameOf(g).Routine.Code
}

// GeneratorBytes returns the size of a generator with its frame.
func GeneratorBytes(g *object.Generator) int {
	return generatorSize + (object.FrameWords+frameOf(g).Routine.Registers)*object.WordSize
}

// GeneratorKind names a generator's type as messages do.
func GeneratorKind(g *object.Generator) string {
	if g.Type() == object.AsyncGeneratorType {
		return "async generator"
	}
	return g.Type().ShortName()
}

// Resume sends a value to a generator. When done is true, the result is what it returned.
func Resume(t *thread, g *object.Generator, sent value) (result value, done bool, err error) {
	if HasMachineCode(t, g, sent) {
		if result, done, err = resumeMachineCode(t, g, sent); !result.IsNull() || err != nil {
			return result, done, err
		}
	}
	if f := tryResume(t, g, sent, toGo); f != nil {
		result, yielded, err := reenter(t, f, nil)
		return result, !yielded, err
	}
	switch {
	case g.State == object.GeneratorFinished && g.Type() == object.CoroutineType:
		return null, true, object.RuntimeError.Errorf("cannot reuse already awaited coroutine")
	case g.State == object.GeneratorFinished:
		return object.None, true, nil
	case g.State == object.GeneratorCreated && !sent.IsNone():
		return null, false, object.TypeError.Errorf("can't send non-None value to a just-started %s", GeneratorKind(g))
	}
	return null, false, cannotEnter(t, g)
}

func cannotEnter(t *thread, g *object.Generator) error {
	if t.Headroom <= 0 {
		return object.TooDeep("")
	}
	return object.ValueError.Errorf("%s already executing", GeneratorKind(g))
}

// Delegate returns what a suspended generator is awaiting or yielding from, or Null.
func Delegate(g *object.Generator) value {
	if f := frameOf(g); g.State == object.GeneratorSuspended {
		return delegateOf(f)
	}
	return null
}

func delegateOf(f *frame) value {
	if in := f.at(f.PC); in.Op == regcode.Yield {
		return f.get(in.C)
	}
	return null
}

var (
	nameSend  = object.Intern("send")
	nameThrow = object.Intern("throw")
	nameClose = object.Intern("close")
)

// Throw raises an exception where a generator is suspended, first offering it to
// its delegate. A GeneratorExit closes the delegate instead, if closes is true.
func Throw(t *thread, g *object.Generator, exc *object.Exception, closes bool) (result value, done bool, err error) {
	state := g.State
	switch {
	case state == object.GeneratorFinished && g.Type() == object.CoroutineType:
		return Resume(t, g, object.None)
	case state == object.GeneratorFinished:
		return null, true, exc
	case state == object.GeneratorRunning || t.Headroom <= 0 || !claim(t, g, state):
		return null, false, cannotEnter(t, g)
	}
	f := enterGenerator(t, g, toGo)
	err = exc
	if delegate := delegateOf(f); !delegate.IsNull() {
		if closes && exc.Type().IsSubtype(object.GeneratorExit) {
			if failure := closeDelegate(t, delegate); failure != nil {
				err = failure
			}
		} else if result, err = throwToDelegate(t, delegate, exc, closes); err == nil {
			suspend(t, f)
			return result, false, nil
		}
	}
	// Only what the generator itself is handling becomes the context.
	exc = t.ToException(err)
	exc.SetContext(g.Handling.Exception)
	result, yielded, err := reenter(t, f, exc)
	return result, !yielded, err
}

func asResumable(v value) (*object.Generator, bool) {
	return object.Cast[object.Generator](v), v.Is(object.GeneratorType) || v.Is(object.CoroutineType)
}

// throwToDelegate returns what the delegate yields. Its return comes back as a StopIteration.
func throwToDelegate(t *thread, delegate value, exc *object.Exception, closes bool) (value, error) {
	if g, ok := asResumable(delegate); ok {
		if err := t.Enter(""); err != nil {
			return null, err
		}
		defer t.Leave()
		result, done, err := Throw(t, g, exc, closes)
		if done && err == nil {
			return null, Stop(result)
		}
		return result, err
	}
	throw, err := t.LookupAttr(delegate, nameThrow)
	switch {
	case err != nil:
		return null, err
	case throw.IsNull():
		return null, exc
	}
	return t.Call(throw, exc.Value())
}

func closeDelegate(t *thread, delegate value) error {
	method, err := t.LookupAttr(delegate, nameClose)
	if err != nil {
		t.Unraisable(err, "Exception ignored while closing generator", delegate)
	}
	if method.IsNull() {
		return nil
	}
	_, err = t.Call(method)
	return err
}

// Stop returns the StopIteration that carries a generator's return value.
func Stop(result value) *object.Exception {
	if result.IsNone() {
		return object.NewError(object.StopIteration)
	}
	return object.NewError(object.StopIteration, result)
}

// YieldOrStop turns the return of a generator into a StopIteration.
func YieldOrStop(result value, done bool, err error) (value, error) {
	if done && err == nil {
		return null, Stop(result)
	}
	return result, err
}

// NeedsClosing reports whether closing a generator would run any of its code.
func NeedsClosing(g *object.Generator) bool {
	f := frameOf(g)
	if g.State != object.GeneratorSuspended {
		return false
	}
	// The outermost handler of every generator only checks for a stray StopIteration.
	handler := f.routine().HandlerAt(f.PC)
	if handler == nil {
		return !delegateOf(f).IsNull()
	}
	first := f.at(handler.Target)
	return first.Op != regcode.Intrinsic1 || first.Sub != bytecode.IntrinsicStopIterationError
}

// finishQuietly ends a generator without running any more of it.
func finishQuietly(t *thread, g *object.Generator) {
	if f := frameOf(g); f.Object != nil {
		detach(t, f)
	}
	discard(g)
}

// Close is generator.close.
func Close(t *thread, g *object.Generator) (value, error) {
	state := g.State
	if state == object.GeneratorFinished {
		return object.None, nil
	}
	watched := t.Tracing && state == object.GeneratorSuspended && (!t.ProfileFunc.IsNull() || watchedByTools(t, frameOf(g).routine())&EventUnwind != 0)
	if state != object.GeneratorRunning && !watched && !NeedsClosing(g) && claim(t, g, state) {
		finishQuietly(t, g)
		return object.None, nil
	}
	result, done, err := Throw(t, g, object.NewError(object.GeneratorExit), true)
	switch {
	case err != nil:
		return object.None, object.Suppress(err, object.GeneratorExit)
	case !done:
		return null, object.RuntimeError.Errorf("%s ignored GeneratorExit", GeneratorKind(g))
	}
	return result, nil
}

// beginSend is Send, except that it may return a generator's frame to run.
func beginSend(t *thread, f *frame, receiver, sent value) (result value, callee *frame, done bool, err error) {
	// The loop of a `yield from` has no Loop to count it.
	if r := f.routine(); r.Budget >= 0 {
		r.Budget--
	} else if tier := Of(t).Tier; tier != nil && !t.Tracing {
		tier.Count(t, f.core())
	}
	if g, ok := asResumable(receiver); ok && !HasMachineCode(t, g, sent) {
		if callee = tryResume(t, g, sent, toSend); callee != nil {
			return null, callee, false, nil
		}
	}
	result, done, err = Send(t, receiver, sent)
	return result, nil, done, err
}

// Send advances the delegate of a `yield from` or an await.
func Send(t *thread, receiver, sent value) (result value, done bool, err error) {
	if g, ok := asResumable(receiver); ok {
		return Resume(t, g, sent)
	}
	if send := receiver.Type().Send; send != nil {
		return send(t, receiver, sent)
	} else if sent.IsNone() && receiver.IsIterator() {
		result, err = t.NextOrStop(receiver)
	} else {
		result, err = t.CallMethod(receiver, nameSend, sent)
	}
	switch {
	case object.Matches(err, object.StopIteration):
		return stopValue(err.(*object.Exception)), true, nil
	case result.IsNull() && err == nil:
		return object.None, true, nil
	}
	return result, false, err
}

func stopValue(stop *object.Exception) value {
	return object.Cast[object.StopException](stop.Value()).Result.OrNone()
}

func cleanupThrow(_ *thread, f *frame, in *instruction) (value, error) {
	exc, ok := f.get(in.B).AsException()
	switch {
	case !ok:
		return null, wrongOperand(in)
	case exc.Type().IsSubtype(object.StopIteration):
		return stopValue(exc), nil
	}
	return null, reraised{exc}
}

func getYieldFromIter(t *thread, f *frame, in *instruction) (value, error) {
	iterable := f.get(in.B)
	if !iterable.Is(object.CoroutineType) {
		return t.Iter(iterable)
	}
	if f.Routine.Code.Flags&(bytecode.FlagCoroutine|bytecode.FlagIterableCoroutine) == 0 {
		return null, object.TypeError.Errorf("cannot 'yield from' a coroutine object in a non-coroutine generator")
	}
	return iterable, nil
}
