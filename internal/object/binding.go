package object

import (
	"sync"

	"github.com/krait/krait/internal/fence"
)

// A Binding mirrors what one name means in a namespace: a module's globals, or a
// class together with its bases. Inline caches read Current instead of looking
// the name up, and machine code that treats it as a constant watches it.
type Binding struct {
	Object
	Current Value  // Null while the name is unbound
	Slot    *Value // in a dict, where the value is stored while the name is bound
	Changes uint32 // how often a bound name was rebound, which tells constants from variables
	Watched bool

	// In a module, the inline caches of its globals keep these here, beside Current.
	Globals *Dict
	Builtin *Binding // what the name means while it is unbound

	watchers []Watcher
	accesses *Access // in a class, the first of those that depend on Current
}

// A Watcher relies on a Binding keeping its value.
type Watcher interface {
	// Invalidate is called once, by the thread that made the change, before it
	// runs more Python code. No container is half changed, so it may pause.
	Invalidate(t *Thread)
}

// watchLock guards every list of watchers.
var watchLock sync.Mutex

// Retired is the value of a binding that its class no longer keeps current.
var Retired = New[Object](ObjectType).Value()

func newBinding(current Value) *Binding {
	return &Binding{Object: Object{&ObjectType.root}, Current: current}
}

// Watch asks that w be told of the next change. It reports false if the binding
// no longer has the expected value. Call it from an attached thread.
func (b *Binding) Watch(w Watcher, expected Value) bool {
	watchLock.Lock()
	defer watchLock.Unlock()
	b.Watched = true
	b.watchers = append(b.watchers, w)
	return b.Current == expected
}

// rebind changes the value, and queues the watchers for notifyWatchers.
func (b *Binding) rebind(t *Thread, value Value) {
	if b.Current == value {
		return
	}
	if !b.Current.IsNull() && b.Changes < 1<<30 {
		b.Changes++
	}
	fence.Stores()
	b.Current = value
	if b.accesses != nil {
		b.expireAccesses()
	}
	if b.Watched || t.Shared {
		watchLock.Lock()
		t.staleWatchers = append(t.staleWatchers, b.watchers...)
		b.watchers, b.Watched = nil, false
		watchLock.Unlock()
	}
}

func (t *Thread) notifyWatchers() {
	stale := t.staleWatchers
	t.staleWatchers = nil
	for _, w := range stale {
		w.Invalidate(t)
	}
}

// Binding returns the binding that mirrors an interned name in d.
func (d *Dict) Binding(t *Thread, name *Str) *Binding {
	t.Lock(&d.lock)
	defer t.Unlock()
	if d.bindings == nil {
		bindings := NewDict()
		fence.Stores()
		d.bindings = bindings
	}
	if b := d.bindings.GetStr(name); !b.IsNull() {
		return Cast[Binding](b)
	}
	b := newBinding(Null)
	b.Current = d.link(name, b)
	fence.Stores()
	d.bindings.AddNew(name, b.Value())
	return b
}

// IsNamespace reports whether d has bindings, so that a store must go through
// its primitives.
func (d *Dict) IsNamespace() bool { return d.bindings != nil }

// TryStore rebinds a bound global without a lookup. It reports false when the
// store has to go through the dict.
func (b *Binding) TryStore(t *Thread, value Value) bool {
	if b.Slot == nil || b.Watched || t.Shared {
		return false
	}
	b.Current, *b.Slot = value, value
	b.Changes = (b.Changes + 1) | b.Changes&(1<<30)
	return true
}

// link points b at the storage of name, and returns the value there.
func (d *Dict) link(name *Str, b *Binding) Value {
	position := d.PositionOf(name)
	if position < 0 {
		b.Slot = nil
		return Null
	}
	b.Slot = d.table.value(position)
	return *b.Slot
}

func (d *Dict) relinkBindings() {
	for name, b := range d.bindings.All {
		d.link(Cast[Str](name), Cast[Binding](b))
	}
}

// unlockAfterChange ends a change to the given key, or to all if it is Null.
func (d *Dict) unlockAfterChange(t *Thread, key Value) {
	if d.bindings == nil {
		t.Unlock()
		return
	}
	if key.IsNull() {
		for name, b := range d.bindings.All {
			Cast[Binding](b).rebind(t, d.link(Cast[Str](name), Cast[Binding](b)))
		}
	} else if name, ok := key.AsStr(); ok {
		if b := d.bindings.GetStr(name); !b.IsNull() {
			Cast[Binding](b).rebind(t, d.link(name, Cast[Binding](b)))
		}
	}
	t.Unlock()
	t.notifyWatchers()
}
