package lifetime

import (
	"cmp"
	"slices"
	"weak"

	"github.com/krait/krait/internal/object"
)

// A WeakRef is a weak reference or a proxy.
type WeakRef struct {
	object.Object
	Callback object.Value // Null if there is none, or it has been called
	Hash     int          // of the referent, once asked for
	Hashed   bool

	target handle
	order  int
}

// A weakList holds the references to one object, without keeping them alive: a
// callback is owed only to a reference that outlives its referent.
type weakList struct {
	refs      []weak.Pointer[WeakRef]
	callbacks bool
}

// Target returns the referent, or Null if it has died.
func (r *WeakRef) Target() object.Value {
	if o := r.target.Value(); o != nil {
		return o.Value()
	}
	return object.Null
}

// NewWeakRef returns an instance of cls that refers to target. Without a
// callback, that is an existing one if cls is built in.
func (m *Manager) NewWeakRef(t *object.Thread, cls *object.Type, target, callback object.Value) (*WeakRef, error) {
	if target.Type().Flags&object.Weakrefs == 0 {
		return nil, object.TypeError.Errorf("cannot create weak reference to '%s' object", target.TypeName())
	}
	if callback.IsNone() {
		callback = object.Null
	}
	m.Observe(t, target)
	key, shared := handleOf(target), callback.IsNull() && !cls.IsHeap()
	m.mu.Lock()
	defer m.mu.Unlock()
	list := m.weakRefs[key]
	if list == nil {
		list = new(weakList)
		m.weakRefs[key] = list
		m.ExpectMore()
	}
	// The shared reference and the shared proxy stay at the front.
	for _, pointer := range list.refs[:min(2, len(list.refs))] {
		if r := pointer.Value(); shared && r != nil && r.Type() == cls && r.Callback.IsNull() {
			return r, nil
		}
	}
	m.adopted++
	r := object.New[WeakRef](cls)
	r.Callback, r.target, r.order = callback, key, m.adopted
	if len(list.refs) == cap(list.refs) || shared {
		list.refs = slices.DeleteFunc(list.refs, func(pointer weak.Pointer[WeakRef]) bool { return pointer.Value() == nil })
		list.refs = slices.Grow(list.refs, len(list.refs))
	}
	if shared {
		list.refs = slices.Insert(list.refs, 0, weak.Make(r))
	} else {
		list.refs = append(list.refs, weak.Make(r))
	}
	list.callbacks = list.callbacks || !callback.IsNull()
	return r, nil
}

// WeakRefsTo returns the live references to an object.
func (m *Manager) WeakRefsTo(target object.Value) (refs []object.Value) {
	if target.Type().Flags&object.Weakrefs == 0 {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if list := m.weakRefs[handleOf(target)]; list != nil {
		for _, pointer := range list.refs {
			if r := pointer.Value(); r != nil {
				refs = append(refs, r.Value())
			}
		}
	}
	return refs
}

// reviveWeakRefs restores the references to an object that Go took for dead during a trial. The caller holds the lock.
func (m *Manager) reviveWeakRefs(old handle, target object.Value) {
	list := m.weakRefs[old]
	if list == nil {
		return
	}
	key := handleOf(target)
	delete(m.weakRefs, old)
	m.weakRefs[key] = list
	for _, pointer := range list.refs {
		if r := pointer.Value(); r != nil {
			r.target = key
		}
	}
}

// reportDeadReferents calls the callbacks that are due, newest first, and returns how many there were.
func (m *Manager) reportDeadReferents(t *object.Thread) int {
	var due []*WeakRef
	m.mu.Lock()
	for key, list := range m.weakRefs {
		if key.Value() != nil {
			continue
		}
		delete(m.weakRefs, key)
		for i := 0; list.callbacks && i < len(list.refs); i++ {
			if r := list.refs[i].Value(); r != nil && !r.Callback.IsNull() {
				due = append(due, r)
			}
		}
	}
	m.mu.Unlock()
	slices.SortFunc(due, func(a, b *WeakRef) int { return cmp.Compare(b.order, a.order) })
	for _, r := range due {
		callback := r.Callback
		r.Callback = object.Null
		if _, err := t.Call(callback, r.Value()); err != nil {
			reportFailure(t, err, "Exception ignored while calling weakref callback", callback)
		}
	}
	return len(due)
}
