package vm

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// AsyncSettings are what sys lets a thread configure about coroutines and asynchronous generators.
type AsyncSettings struct {
	FirstIter, Finalizer value // Null if unset
	OriginDepth          int
	spares               spareCoroutines
}

// Async holds each thread's settings.
var Async = object.NewState[AsyncSettings]()

func trackOrigin(t *thread, g *object.Generator) {
	depth := Async.OfThread(t).OriginDepth
	var origin []value
	for caller := (*frame)(t.CurrentFrame().Back); caller != nil && len(origin) < depth; caller = caller.back() {
		code := caller.Routine.Code
		origin = append(origin, object.NewTuple(code.Filename.Value(), object.Int(caller.core().Line()), code.Name.Value()).Value())
	}
	if origin != nil {
		g.Async = &object.AsyncState{Origin: object.NewTuple(origin...).Value()}
	}
}

// An AsyncYield marks a value that an asynchronous generator yields, as opposed to one that passes through an await.
type AsyncYield struct {
	object.Object
	Item value
}

// AsyncYieldType is the type of an AsyncYield.
var AsyncYieldType = object.Define[AsyncYield]("async_generator_wrapped_value", nil, 0)

func isCoroutine(v value) bool {
	return v.Is(object.CoroutineType) ||
		v.Is(object.GeneratorType) && GeneratorCode(object.Cast[object.Generator](v)).Flags&bytecode.FlagIterableCoroutine != 0
}

// Awaitable returns the iterator that `await v` drives.
func Awaitable(t *thread, v value) (value, error) {
	if isCoroutine(v) {
		return v, nil
	}
	await := v.Type().Slots.Await
	if await == nil {
		return null, object.TypeError.Errorf("'%s' object can't be awaited", v.TypeName())
	}
	iterator, err := await(t, v)
	switch {
	case err != nil:
		return null, err
	case isCoroutine(iterator):
		return null, object.TypeError.Errorf("__await__() returned a coroutine")
	case !iterator.IsIterator():
		return null, object.TypeError.Errorf("__await__() returned non-iterator of type '%s'", iterator.TypeName())
	}
	return iterator, nil
}

func getAwaitable(t *thread, f *frame, in *instruction) (value, error) {
	v := f.get(in.B)
	if in.Sub != bytecode.AwaitExpression && v.Type().Slots.Await == nil && !isCoroutine(v) {
		method := specialNames[bytecode.SpecialAEnter]
		if in.Sub == bytecode.AwaitAExit {
			method = specialNames[bytecode.SpecialAExit]
		}
		return null, object.TypeError.Errorf("'async with' received an object from %s that does not implement __await__: %s", method, v.TypeName())
	}
	if v.Is(object.CoroutineType) && !Delegate(object.Cast[object.Generator](v)).IsNull() {
		return null, object.RuntimeError.Errorf("coroutine is being awaited already")
	}
	return Awaitable(t, v)
}

func getAsyncIter(t *thread, f *frame, in *instruction) (value, error) {
	iterable := f.get(in.B)
	aiter := iterable.Type().Slots.AIter
	if aiter == nil {
		return null, object.TypeError.Errorf("'async for' requires an object with __aiter__ method, got %s", iterable.TypeName())
	}
	iterator, err := aiter(t, iterable)
	if err == nil && iterator.Type().Slots.ANext == nil {
		err = object.TypeError.Errorf("'async for' received an object from __aiter__ that does not implement __anext__: %s", iterator.TypeName())
	}
	return iterator, err
}

func getAsyncNext(t *thread, f *frame, in *instruction) (value, error) {
	iterator := f.get(in.B)
	anext := iterator.Type().Slots.ANext
	if anext == nil {
		return null, object.TypeError.Errorf("'async for' requires an iterator with __anext__ method, got %s", iterator.TypeName())
	}
	next, err := anext(t, iterator)
	if err != nil || iterator.Is(object.AsyncGeneratorType) {
		return next, err
	}
	awaitable, err := Awaitable(t, next)
	if err != nil {
		return null, object.TypeError.Errorf("'async for' received an invalid object from __anext__: %s", next.TypeName()).From(t.ToException(err))
	}
	return awaitable, nil
}

func endAsyncFor(t *thread, f *frame, in *instruction) (value, error) {
	if f.get(in.B).IsInstance(object.StopAsyncIteration) {
		return null, nil
	}
	return reraise(t, f, in)
}
