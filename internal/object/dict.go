package object

import (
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
	return heap.Copy(Dict{Object: Object{&DictType.root}, table: newDictTable(n, evidentKeys)})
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

// GetStr returns the value under a name, or Null. It runs no Python code: only
// keys that are strings can match.
func (d *Dict) GetStr(name *Str) Value {
	table, hash := d.table, name.Hash()
	i, found := table.locate(name.Value(), hash)
	if found.isUnsure() {
		i = table.findStr(name, hash)
	}
	if i >= 0 {
		return *table.value(i)
	}
	return Null
}

// GetText is GetStr for a Go string.
func (d *Dict) GetText(name string) Value {
	return d.GetStr(&Str{Object: Object{&StrType.root}, text: name})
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
	if i := d.table.findStr(name, hash); i >= 0 {
		*d.table.value(i) = value
		return
	}
	d.add(hash, name.Value(), value)
}

// MakeRoom gives a new dict room for n items.
func (d *Dict) MakeRoom(n int) {
	if n > 0 {
		d.table = newDictTable(n, evidentKeys)
	}
}

// AddNew adds a name that is absent to a dict that nothing else can see yet.
func (d *Dict) AddNew(name *Str, value Value) { d.add(name.Hash(), name.Value(), value) }

func (d *Dict) add(hash int, key, value Value) {
	if d.table.isFull() {
		d.grow()
	}
	table := d.table
	table.put(int(table.used), hash, key, value)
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

// remove deletes entry i and returns its value, or does nothing and returns Null if i is negative.
func (d *Dict) remove(i int) Value {
	if i < 0 {
		return Null
	}
	d.size--
	return d.table.remove(i)
}

// find returns the table, the number of its entry for key, and the key that is there; or -1 and Null for those.
// A comparison may run Python code that changes the dict, and then the search starts again.
func (d *Dict) find(t *Thread, key Value, hash int) (table *dictTable, i int, found Value, err error) {
	table = d.table
	if i, found = table.locate(key, hash); !found.isUnsure() {
		return table, i, found, nil
	}
	for p := table.probe(hash); ; {
		if i, p = table.next(p, hash); i < 0 {
			return table, -1, Null, nil
		}
		found = *table.key(i)
		if found.IsNull() || found != key && table.hashAt(i, found) != hash {
			continue
		}
		used := table.used
		equal, err := t.Equal(found, key)
		switch {
		case err != nil:
			return table, -1, Null, err
		case d.table != table || *table.key(i) != found || !equal && table.used != used:
			table = d.table
			p = table.probe(hash)
		case equal:
			return table, i, found, nil
		}
	}
}

// Get returns the value under key, or Null.
func (d *Dict) Get(t *Thread, key Value) (Value, error) {
	hash, err := t.HashDictKey(key)
	if err != nil {
		return Null, err
	}
	table := d.table
	if value := table.valueOf(table.locate(key, hash)); !value.isUnsure() {
		return value, nil
	}
	return d.GetHashed(t, key, hash)
}

// GetHashed is Get for a key whose hash is known.
func (d *Dict) GetHashed(t *Thread, key Value, hash int) (Value, error) {
	table, i, found, err := d.find(t, key, hash)
	return table.valueOf(i, found), err
}

// Set stores value under key.
func (d *Dict) Set(t *Thread, key, value Value) error {
	hash, err := t.HashDictKey(key)
	if err != nil {
		return err
	}
	return d.SetHashed(t, key, hash, value)
}

// ValueSlot returns where the value under key is stored, if that is quick to find and the
// caller may store there directly. Otherwise, and for an absent key, it returns nil.
func (d *Dict) ValueSlot(t *Thread, key Value, hash int) *Value {
	if i, _ := d.table.locate(key, hash); i >= 0 && !t.Shared && d.bindings == nil {
		return d.table.value(i)
	}
	return nil
}

// SetHashed is Set for a key whose hash is known.
func (d *Dict) SetHashed(t *Thread, key Value, hash int, value Value) error {
	done, err := d.putHashed(t, key, hash, value)
	if !done {
		_, err = d.store(t, key, hash, value, true)
	}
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
	table, i, _, err := d.find(t, key, hash)
	switch {
	case i >= 0 && replace:
		*table.value(i) = value
	case i >= 0:
		value = *table.value(i)
	case err == nil:
		if table.isFull() {
			d.reclaim(t)
		}
		if table.isFull() {
			err = t.ReserveEntries(grownCapacity(d.Len()), dictEntryBytes)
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
	_, i, _, err := d.find(t, key, hash)
	value := d.remove(i)
	d.unlockAfterChange(t, key)
	return value, err
}

// PopLast removes and returns the newest item, or Nulls if there is none.
func (d *Dict) PopLast(t *Thread) (key, value Value) {
	t.Lock(&d.lock)
	for table := d.table; key.IsNull() && d.size > 0; {
		table.used--
		if key = *table.key(int(table.used)); !key.IsNull() {
			value = d.remove(int(table.used))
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
		copied.table = d.table.compacted(size)
		copied.size = copied.table.used
	}
	return copied
}

// Next returns the first item at or after a position, and the position after it.
// The key is Null at the end. Positions start at zero.
func (d *Dict) Next(position int) (key, value Value, next int) {
	table := d.table
	for position = max(position, int(table.first)); position < int(table.used); position++ {
		if key, value, ok := table.item(position); ok {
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
		if key, value, ok := table.item(position); ok {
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
		if key, value, ok := table.item(i); ok && !yield(key, value, table.hashAt(i, key)) {
			return
		}
	}
}

// SlotAt returns where the value of the item at a position is stored, if its key
// is that very name. Inline caches remember positions and try this first.
func (d *Dict) SlotAt(position int, name *Str) *Value {
	if table := d.table; uint(position) < uint(table.capacity) && *table.key(position) == name.Value() {
		return table.value(position)
	}
	return nil
}

// PositionOf returns the position of a name, or -1.
func (d *Dict) PositionOf(name *Str) int { return d.table.findStr(name, name.Hash()) }
