package object

import (
	"unsafe"

	"github.com/krait/krait/internal/fence"
	"github.com/krait/krait/internal/heap"
)

// A Dict is an insertion-ordered hash table. Its primitives lock it to change
// it; reads take no lock.
type Dict struct {
	Object
	table    *dictTable
	lock     Lock
	size     uint32
	bindings *Dict // names to the Bindings that mirror them, if this is a namespace
}

// NewDict returns an empty dict.
func NewDict() *Dict { return heap.Copy(Dict{Object: Object{&DictType.root}, table: emptyTable}) }

// NewDictWithRoom returns an empty dict that can take n items without growing.
func NewDictWithRoom(n int) *Dict {
	if n == 0 {
		return NewDict()
	}
	return heap.Copy(Dict{Object: Object{&DictType.root}, table: newDictTable(n)})
}

// NewDictOfNames returns a dict of plain strs and their values, given alternately.
func NewDictOfNames(items []Value) *Dict {
	d := NewDictWithRoom(len(items) / 2)
	for ; len(items) >= 2; items = items[2:] {
		d.putStr(Cast[Str](items[0]), items[1])
	}
	return d
}

// NewDictOf returns an empty instance of cls, which is dict or a subclass.
func NewDictOf(cls *Type) *Dict { return Cast[Dict](cls.Alloc()) }

// AsDict returns v if it is a dict or an instance of a subclass.
func (v Value) AsDict() (*Dict, bool) { return asKind[Dict](v, KindDict) }

// Lock returns the lock to hold around a change made of several primitives.
func (d *Dict) Lock() *Lock { return &d.lock }

// Len returns the number of items. A nil dict of keyword arguments has none.
func (d *Dict) Len() int {
	if d == nil {
		return 0
	}
	return int(d.size)
}

// Cap returns the number of items that fit without growing.
func (d *Dict) Cap() int { return len(d.table.entries) }

// Expect makes room in an empty dict for n items, or as many of them as it would not hurt to be wrong about.
func (d *Dict) Expect(t *Thread, n int) {
	if n > 0 && d.table == emptyTable && !t.Shared {
		d.setTable(newDictTable(min(n, 128)))
	}
}

// GetStr returns the value under a name, or Null. It runs no Python code: only
// keys that are strings can match.
func (d *Dict) GetStr(name *Str) Value {
	if e := d.table.findStr(name, name.Hash()); e != nil {
		return e.value
	}
	return Null
}

// GetText is GetStr for a Go string.
func (d *Dict) GetText(name string) Value {
	if e := d.table.findStr(&Str{text: name}, HashText(name)); e != nil {
		return e.value
	}
	return Null
}

// SetStr stores value under a name. It runs no Python code and cannot fail, so
// it is for names whose number a program does not control.
func (d *Dict) SetStr(t *Thread, name *Str, value Value) {
	t.Lock(&d.lock)
	d.putStr(name, value)
	d.unlockAfterChange(t, name.Value())
}

// SetText is SetStr for a Go string.
func (d *Dict) SetText(t *Thread, name string, value Value) { d.SetStr(t, Intern(name), value) }

// putStr stores into a dict that the caller has to itself.
func (d *Dict) putStr(name *Str, value Value) {
	hash := name.Hash()
	if e := d.table.findStr(name, hash); e != nil {
		e.value = value
		return
	}
	d.add(hash, name.Value(), value)
}

// MakeRoom gives a new dict room for n items.
func (d *Dict) MakeRoom(n int) {
	if n > 0 {
		d.table = newDictTable(n)
	}
}

// AddNew adds a name that is absent to a dict that nothing else can see yet.
func (d *Dict) AddNew(name *Str, value Value) { d.add(name.Hash(), name.Value(), value) }

func (d *Dict) add(hash int, key, value Value) {
	if d.table.isFull() {
		d.setTable(d.table.resized(grownCapacity(d.Len())))
	}
	table := d.table
	table.put(table.used, hash, key, value)
	fence.Stores()
	table.used++
	d.size++
}

func (d *Dict) setTable(table *dictTable) {
	fence.Stores()
	d.table = table
	if d.bindings != nil {
		d.relinkBindings()
	}
}

// DeleteStr removes a name and returns its value, or Null if it was absent.
func (d *Dict) DeleteStr(t *Thread, name *Str) Value {
	t.Lock(&d.lock)
	value := d.remove(d.table.findStr(name, name.Hash()))
	d.unlockAfterChange(t, name.Value())
	return value
}

func (d *Dict) remove(e *dictEntry) Value {
	if e == nil {
		return Null
	}
	value := e.value
	e.key, e.value = Null, Null
	d.size--
	return value
}

// HashKey returns the hash of a key, with the error that names its use in a
// container, such as "dict key".
func (t *Thread) HashKey(key Value, use string) (hash int, err error) {
	if hash, ok := quickHash(key); ok {
		return hash, nil
	}
	hash, err = t.Hash(key)
	if err != nil {
		err = t.UnusableKey(err, key, use)
	}
	return hash, err
}

// UnusableKey returns HashKey's error for one that came from the key's __hash__.
func (t *Thread) UnusableKey(err error, key Value, use string) error {
	if exc, ok := err.(*Exception); ok && exc.Type() == TypeError {
		if reason, failure := t.Str(exc.Value()); failure == nil {
			return TypeError.Errorf("cannot use '%s' as a %s (%s)", key.Type().FullName(), use, reason)
		}
	}
	return err
}

// HashDictKey is HashKey for a dict.
func (t *Thread) HashDictKey(key Value) (int, error) {
	if hash := knownHash(key); hash != 0 {
		return hash, nil
	}
	return t.HashKey(key, dictKey)
}

const dictKey = "dict key"

// find returns the entry for key, or nil. A comparison may run Python code that
// changes the dict, and then the search starts again.
func (d *Dict) find(t *Thread, key Value, hash int) (*dictEntry, error) {
	table := d.table
	if e, sure := table.locate(key, hash); sure {
		return e, nil
	}
	for p := table.probe(hash); ; {
		var e *dictEntry
		if e, p = table.next(p, hash); e == nil {
			return nil, nil
		}
		candidate := e.key
		if candidate == key {
			return e, nil
		}
		if candidate.IsNull() {
			continue
		}
		used := table.used
		equal, err := t.Equal(candidate, key)
		switch {
		case err != nil:
			return nil, err
		case d.table != table || e.key != candidate || !equal && table.used != used:
			table = d.table
			p = table.probe(hash)
		case equal:
			return e, nil
		}
	}
}

// Get returns the value under key, or Null.
func (d *Dict) Get(t *Thread, key Value) (_ Value, err error) {
	hash := knownHash(key)
	if hash == 0 {
		if hash, err = t.HashKey(key, dictKey); err != nil {
			return Null, err
		}
	}
	if e, sure := d.table.locate(key, hash); sure {
		return e.valueFor(hash), nil
	}
	return d.GetHashed(t, key, hash)
}

// GetHashed is Get for a key whose hash is known.
func (d *Dict) GetHashed(t *Thread, key Value, hash int) (Value, error) {
	e, err := d.find(t, key, hash)
	return e.valueFor(hash), err
}

// valueFor returns the value of an entry that was found, or Null for nil.
func (e *dictEntry) valueFor(hash int) Value {
	if e != nil {
		if value := e.value; e.hash == hash { // a racing popitem and store can reuse the entry
			return value
		}
	}
	return Value{}
}

// Set stores value under key.
func (d *Dict) Set(t *Thread, key, value Value) error {
	if done, err := d.Put(t, key, value); done {
		return err
	}
	hash, err := t.HashDictKey(key)
	if err != nil {
		return err
	}
	return d.SetHashed(t, key, hash, value)
}

// ValueSlot returns where the value under key is stored, if that is quick to find and the
// caller may store there directly. Otherwise, and for an absent key, it returns nil.
func (d *Dict) ValueSlot(t *Thread, key Value, hash int) *Value {
	if e, sure := d.table.locate(key, hash); sure && e != nil && !t.Shared && d.bindings == nil {
		return &e.value
	}
	return nil
}

// SetHashed is Set for a key whose hash is known.
func (d *Dict) SetHashed(t *Thread, key Value, hash int, value Value) error {
	_, err := d.store(t, key, hash, value, true)
	return err
}

// SetDefault stores value if key is absent, and returns the value under key.
func (d *Dict) SetDefault(t *Thread, key, value Value) (Value, error) {
	hash, err := t.HashDictKey(key)
	if err != nil {
		return Null, err
	}
	if slot := d.ValueSlot(t, key, hash); slot != nil {
		return *slot, nil
	}
	return d.store(t, key, hash, value, false)
}

func (d *Dict) store(t *Thread, key Value, hash int, value Value, replace bool) (Value, error) {
	t.Lock(&d.lock)
	e, err := d.find(t, key, hash)
	switch {
	case e != nil && replace:
		e.value = value
	case e != nil:
		value = e.value
	case err == nil:
		if d.table.isFull() {
			err = t.ReserveEntries(grownCapacity(d.Len()), int(unsafe.Sizeof(dictEntry{}))+WordSize)
		}
		if err == nil {
			d.add(hash, key, value)
		}
	}
	d.unlockAfterChange(t, key)
	return value, err
}

// Delete removes key and returns its value, or Null if it was absent.
func (d *Dict) Delete(t *Thread, key Value) (Value, error) {
	hash, err := t.HashDictKey(key)
	if err != nil {
		return Null, err
	}
	return d.DeleteHashed(t, key, hash)
}

// DeleteHashed is Delete for a key whose hash is known.
func (d *Dict) DeleteHashed(t *Thread, key Value, hash int) (Value, error) {
	t.Lock(&d.lock)
	e, err := d.find(t, key, hash)
	value := d.remove(e)
	d.unlockAfterChange(t, key)
	return value, err
}

// PopLast removes and returns the newest item, or Nulls if there is none.
func (d *Dict) PopLast(t *Thread) (key, value Value) {
	t.Lock(&d.lock)
	for table := d.table; key.IsNull() && d.size > 0; {
		table.used--
		if e := table.entry(int(table.used)); !e.key.IsNull() {
			key = e.key
			value = d.remove(e)
		}
	}
	d.unlockAfterChange(t, key)
	return key, value
}

// Clear removes every item.
func (d *Dict) Clear(t *Thread) {
	t.Lock(&d.lock)
	d.size = 0
	d.setTable(emptyTable)
	d.unlockAfterChange(t, Null)
}

// Copy returns a plain dict with the same items.
func (d *Dict) Copy() *Dict {
	copied := NewDict()
	if size := d.Len(); size > 0 {
		copied.table = d.table.resized(size)
		copied.size = copied.table.used
	}
	return copied
}

// Next returns the first item at or after a position, and the position after it.
// The key is Null at the end. Positions start at zero.
func (d *Dict) Next(position int) (key, value Value, next int) {
	for table := d.table; uint(position) < uint(table.used); position++ {
		e := table.entry(position)
		if key, value := e.key, e.value; !key.IsNull() && !value.IsNull() {
			return key, value, position + 1
		}
	}
	return Null, Null, position
}

// Previous is Next backwards: it returns the last item before a position, and
// that item's position. Positions start at End.
func (d *Dict) Previous(position int) (key, value Value, previous int) {
	table := d.table
	for position = min(position, int(table.used)) - 1; position >= 0; position-- {
		e := table.entry(position)
		if key, value := e.key, e.value; !key.IsNull() && !value.IsNull() {
			return key, value, position
		}
	}
	return Null, Null, 0
}

// End returns the position after the last item.
func (d *Dict) End() int { return int(d.table.used) }

// All yields the keys and values. It survives any change made meanwhile.
func (d *Dict) All(yield func(key, value Value) bool) {
	if d == nil {
		return
	}
	for key, value, next := d.Next(0); !key.IsNull() && yield(key, value); {
		key, value, next = d.Next(next)
	}
}

// AllHashed is All with each key's hash.
func (d *Dict) AllHashed(yield func(key, value Value, hash int) bool) {
	for i := 0; ; i++ {
		table := d.table
		if i >= int(table.used) {
			return
		}
		fence.Loads()
		if e := *table.entry(i); !e.key.IsNull() && !e.value.IsNull() && !yield(e.key, e.value, e.hash) {
			return
		}
	}
}

// SlotAt returns where the value of the item at a position is stored, if its key
// is that very name. Inline caches remember positions and try this first.
func (d *Dict) SlotAt(position int, name *Str) *Value {
	if table := d.table; uint(position) < uint(len(table.entries)) && table.entry(position).key == name.Value() {
		return &table.entry(position).value
	}
	return nil
}

// PositionOf returns the position of a name, or -1.
func (d *Dict) PositionOf(name *Str) int {
	table := d.table
	e := table.findStr(name, name.Hash())
	if e == nil {
		return -1
	}
	return int((uintptr(unsafe.Pointer(e)) - uintptr(unsafe.Pointer(table.entry(0)))) / unsafe.Sizeof(*e))
}

// Update stores the items of a mapping: a dict, or an object with keys and
// __getitem__. It reports false if mapping is neither. If duplicate is not nil,
// a key that is already present ends the update with the error it returns.
func (d *Dict) Update(t *Thread, mapping Value, duplicate func(key Value) error) (bool, error) {
	put := func(key, value Value, hash int) error {
		size := d.size
		_, err := d.store(t, key, hash, value, duplicate == nil)
		if err == nil && duplicate != nil && d.size == size {
			return duplicate(key)
		}
		return err
	}
	if source, ok := mapping.AsDict(); ok && source.Type().InheritsSlot(DictType, "__iter__") {
		return true, d.updateFromDict(t, source, put)
	}
	method, err := t.LookupAttr(mapping, nameKeys)
	if method.IsNull() {
		return false, err
	}
	view, err := t.Call(method)
	if err != nil {
		return true, err
	}
	t.Hold(d.Value())
	defer t.Release()
	keys, err := t.Items(view)
	for i := 0; err == nil && i < len(keys); i++ {
		var value Value
		var hash int
		if value, err = t.GetItem(mapping, keys[i]); err == nil {
			if hash, err = t.HashDictKey(keys[i]); err == nil {
				err = put(keys[i], value, hash)
			}
		}
	}
	return true, err
}

func (d *Dict) updateFromDict(t *Thread, source *Dict, put func(key, value Value, hash int) error) (err error) {
	if d.size == 0 && d.bindings == nil && !t.Shared {
		if source.size > 0 {
			d.table = source.table.copied(source.Len())
			d.size = d.table.used
		}
		return t.Reserve(d.Len() * int(unsafe.Sizeof(dictEntry{})))
	}
	t.Lock(&d.lock)
	t.Lock(&source.lock)
	defer t.Unlock()
	defer t.Unlock()
	end := source.End()
	source.AllHashed(func(key, value Value, hash int) bool {
		if err = put(key, value, hash); err == nil && source.End() != end && !t.Shared {
			err = RuntimeError.Errorf("dict mutated during update")
		}
		return err == nil
	})
	return err
}
