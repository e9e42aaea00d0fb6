package object

import "slices"

// An Undertaker calls the __del__ of objects once they are unreachable.
type Undertaker interface {
	// Adopt starts watching objects, some of which it may already know.
	Adopt(objects []Value)
	// Observe hears of a new object whose death the program could notice.
	Observe(t *Thread, v Value)
	// ExpectMore asks it to call FlushNursery after the next collection.
	ExpectMore()
	// Adopted lists the objects that it has yet to finalise.
	Adopted(visit func(Value))
	// ExpectPeer says that a socket or a pipe was opened, whose other end may wait for it to close.
	ExpectPeer()
	// ForgetDead clears the registers that the thread will not read again.
	ForgetDead(t *Thread)
	// Collect finalises all that is unreachable now, as gc.collect does.
	Collect(t *Thread, generation int) (collected int)
}

// Asking Go to finalise an object is slow, and most generators finish soon after
// they are made, so new objects wait in a nursery that keeps them alive. It grows
// for those that can finish, such as the coroutines and tasks of stdlib_asyncio.
const nurserySize, largestNursery = 512, 32 << 10

// IsSpent reports whether a watched object has nothing left for __del__ to do.
func (v Value) IsSpent() bool {
	if v.hasKind(KindGenerator) {
		return Cast[Generator](v).State == GeneratorFinished
	}
	return v.canBeSpent() && v.Type().Layout.IsSpent(v)
}

var nameFinalizer = Intern("__del__")

// canBeSpent reports whether v's built-in type has an IsSpent, and still supplies its __del__.
func (v Value) canBeSpent() bool {
	typ := v.Type()
	return typ.Layout.IsSpent != nil && (typ == typ.Layout || typ.Lookup(nameFinalizer) == typ.Layout.Lookup(nameFinalizer))
}

func (t *Thread) makeRoomInNursery() {
	t.nursery = slices.DeleteFunc(t.nursery, Value.IsSpent)
	lasting := 0
	for _, v := range t.nursery {
		if !v.hasKind(KindGenerator) && !v.canBeSpent() {
			lasting++
		}
	}
	if lasting > nurserySize/2 || len(t.nursery) > largestNursery/2 {
		t.FlushNursery()
	}
	t.nursery = slices.Grow(t.nursery, len(t.nursery))
}

// Watched returns the objects of a class that are watched and not known to be unreachable, some perhaps twice.
func (t *Thread) Watched(cls *Type) (objects []Value) {
	visit := func(v Value) {
		if v.IsInstance(cls) {
			objects = append(objects, v)
		}
	}
	t.Pause(func() {
		t.Interp.Undertaker.Adopted(visit)
		for _, thread := range t.Interp.Threads() {
			for _, v := range thread.nursery {
				visit(v)
			}
		}
	})
	return objects
}

// Watch arranges for the Del slot of v's type to be called once, after v becomes
// unreachable or at exit. Calling a class does this; Go code that makes such an
// object with New must do it too.
func (t *Thread) Watch(v Value) {
	if n := len(t.nursery); n > 0 && t.nursery[n-1].IsSpent() {
		t.nursery[n-1] = v
		return
	} else if n >= nurserySize && n == cap(t.nursery) {
		t.makeRoomInNursery()
	}
	if t.nursery = append(t.nursery, v); len(t.nursery) == 1 && t.Interp.Undertaker != nil {
		t.Interp.Undertaker.ExpectMore()
	}
}

func (t *Thread) watchIfFinalized(v Value) Value {
	if typ := v.Type(); typ.Slots.Del != nil && typ.Flags&HoldsOnlyMemory == 0 {
		if t.Watch(v); t.Interp.Undertaker != nil {
			t.Interp.Undertaker.Observe(t, v)
		}
	}
	return v
}

// FlushNursery hands over the objects that the thread has been asked to watch.
// Another thread may call it during a pause.
func (t *Thread) FlushNursery() {
	if undertaker := t.Interp.Undertaker; undertaker != nil {
		undertaker.Adopt(t.nursery)
	}
	clear(t.nursery)
	t.nursery = t.nursery[:0]
}
