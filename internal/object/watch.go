package object

// An Undertaker calls the __del__ of objects once they are unreachable.
type Undertaker interface {
	// Adopt starts watching objects, some of which it may already know.
	Adopt(objects []Value)
	// ExpectMore asks it to call FlushNursery after the next collection.
	ExpectMore()
	// Collect finalises all that is unreachable now, as gc.collect does.
	Collect(t *Thread, generation int) (collected int)
}

// Asking Go to finalise an object is slow, and most generators finish soon after
// they are made, so new objects wait in a nursery that keeps them alive.
const nurserySize = 512

// Watch arranges for the Del slot of v's type to be called once, after v becomes
// unreachable or at exit. Calling a class does this; Go code that makes such an
// object with New must do it too.
func (t *Thread) Watch(v Value) {
	if len(t.nursery) == nurserySize {
		t.FlushNursery()
	}
	if t.nursery = append(t.nursery, v); len(t.nursery) == 1 && t.Interp.Undertaker != nil {
		t.Interp.Undertaker.ExpectMore()
	}
}

func (t *Thread) watchIfFinalized(v Value) Value {
	if typ := v.Type(); typ.Slots.Del != nil && typ.Flags&HoldsOnlyMemory == 0 {
		t.Watch(v)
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
