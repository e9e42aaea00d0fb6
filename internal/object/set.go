package object

import (
	"math/bits"
	"unsafe"

	"github.com/krait/krait/internal/fence"
	"github.com/krait/krait/internal/heap"
)

var (
	// A mutable collection of distinct hashable items, in no particular order.
	SetType = Define[Set]("set", nil, Subclassable|Weakrefs|MatchesSelf).withKind(KindSet)

	// An immutable collection of distinct hashable items, in no particular order.
	FrozenSetType = Define[Set]("frozenset", nil, Subclassable|Weakrefs|MatchesSelf).withKind(KindSet)
)

// A Set is a set or a frozenset; its zero value is empty. Its primitives lock it
// to change it; reads take no lock.
//
// Programs print sets of numbers, so the order of iteration is CPython's. That
// fixes the probe sequence, and the moment and size of each resize.
type Set struct {
	Object
	table  *setTable
	lock   Lock
	size   uint32
	cursor int // where Pop resumes; in a frozenset, the hash or zero
}

// NewSet returns an empty set.
func NewSet() *Set { return heap.Copy(Set{Object: Object{&SetType.root}}) }

// NewSetOf returns an instance of cls, which is set, frozenset or a subclass, with the given items.
func NewSetOf(t *Thread, cls *Type, items ...Value) (*Set, error) {
	s := New[Set](cls)
	for _, item := range items {
		if err := s.Add(t, item); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// AsSet returns v if it is a set, a frozenset or an instance of a subclass of either.
func (v Value) AsSet() (*Set, bool) { return asKind[Set](v, KindSet) }

// Lock returns the lock to hold around a change made of several primitives.
func (s *Set) Lock() *Lock { return &s.lock }

// Len returns the number of items.
func (s *Set) Len() int { return int(s.size) }

// TableBytes returns the size of the storage.
func (s *Set) TableBytes() int { return len(s.current().entries) * int(unsafe.Sizeof(setEntry{})) }

func (s *Set) current() *setTable {
	if table := s.table; table != nil {
		return table
	}
	return emptySetTable
}

// HashElement returns the hash of something to put in a set or look for there.
func (t *Thread) HashElement(item Value) (int, error) {
	if hash := knownHash(item); hash != 0 {
		return hash, nil
	}
	return t.HashKey(item, "set element")
}

// find returns the entry that holds item, or else the one where it would go. A
// comparison may run Python code that changes the set, and then the search starts again.
func (s *Set) find(t *Thread, item Value, hash int) (e *setEntry, found bool, err error) {
	table := s.current()
	var reusable *setEntry
	for p := table.probe(hash); ; {
		e = table.at(p)
		switch key := e.key; {
		case key == item:
			return e, true, nil
		case key.IsNull() && e.hash == removedHash:
			reusable = e
		case key.IsNull():
			if reusable != nil && reusable.key.IsNull() {
				e = reusable
			}
			return e, false, nil
		case e.hash == hash:
			if found, err = t.Equal(key, item); err != nil {
				return nil, false, err
			}
			if s.table != table || e.key != key {
				table, reusable = s.current(), nil
				p = table.probe(hash)
				continue
			}
			if found {
				return e, true, nil
			}
		}
		p = table.advance(p)
	}
}

// Contains returns item in s. A set stands for the equal frozenset.
func (s *Set) Contains(t *Thread, item Value) (_ bool, err error) {
	hash := knownHash(item)
	if hash == 0 {
		if hash, err = t.hashToFind(item); err != nil {
			return false, err
		}
	}
	return s.ContainsHashed(t, item, hash)
}

func (t *Thread) hashToFind(item Value) (int, error) {
	hash, err := t.HashElement(item)
	if err != nil && item.hasKind(KindSet) && Matches(err, TypeError) {
		return Cast[Set](item).hashOfItems(), nil
	}
	return hash, err
}

// ContainsHashed is Contains for an item whose hash is known.
func (s *Set) ContainsHashed(t *Thread, item Value, hash int) (bool, error) {
	if e, found := s.current().locate(item, hash); e != nil {
		return found, nil
	}
	_, found, err := s.find(t, item, hash)
	return found, err
}

// Add puts item in the set, unless an equal one is there.
func (s *Set) Add(t *Thread, item Value) (err error) {
	hash := knownHash(item)
	if hash == 0 {
		if hash, err = t.HashElement(item); err != nil {
			return err
		}
	}
	return s.AddHashed(t, item, hash)
}

// AddHashed is Add for an item whose hash is known.
func (s *Set) AddHashed(t *Thread, item Value, hash int) error {
	if !t.Shared && s.tryAdd(item, hash) {
		return nil
	}
	t.Lock(&s.lock)
	e, found, err := s.find(t, item, hash)
	if err == nil && !found {
		err = s.occupy(t, e, item, hash)
	}
	t.Unlock()
	return err
}

// tryAdd is for a set that no other thread is using. It reports false unless the item is there or easily fits.
func (s *Set) tryAdd(item Value, hash int) bool {
	table := s.table
	if table == nil {
		return false
	}
	e, found := table.locate(item, hash)
	if found || e == nil || table.isCrowdedBy(1) {
		return found
	}
	if e.hash != removedHash {
		table.occupied++
	}
	e.hash, e.key = hash, item
	s.size++
	return true
}

func (s *Set) occupy(t *Thread, e *setEntry, item Value, hash int) error {
	if s.table == nil {
		s.setTable(newSetTable(0))
		e = s.table.at(s.table.probe(hash))
	}
	table, unused := s.table, e.hash != removedHash
	e.hash, e.key = hash, item
	s.size++
	if !unused {
		return nil
	}
	if table.occupied++; !table.isCrowdedBy(0) {
		return nil
	}
	room := s.roomToGrow()
	if s.size > largeStrSet && item.Is(StrType) {
		room = 2 * s.Len() // nothing can depend on the order of strs, and a denser table misses the cache less
	}
	err := s.resize(t, room)
	if err != nil && s.table == table && e.key == item {
		*e = setEntry{}
		table.occupied--
		s.size--
	}
	return err
}

func (s *Set) roomToGrow() int {
	if s.size > largeSet {
		return 2 * s.Len()
	}
	return 4 * s.Len()
}

// resize moves to a table of more than n entries.
func (s *Set) resize(t *Thread, n int) error {
	if err := t.ReserveEntries(1<<bits.Len(uint(n)), int(unsafe.Sizeof(setEntry{}))); err != nil {
		return err
	}
	table := newSetTable(max(n, s.Len()*5/3)) // Reserve may have let other threads in
	table.addAll(s.current().entries)
	s.setTable(table)
	return nil
}

func (s *Set) setTable(table *setTable) {
	fence.Stores()
	s.table = table
}

// Discard removes item and reports whether it was there. A set stands for the equal frozenset.
func (s *Set) Discard(t *Thread, item Value) (bool, error) {
	hash, err := t.hashToFind(item)
	if err != nil {
		return false, err
	}
	return s.DiscardHashed(t, item, hash)
}

// DiscardHashed is Discard for an item whose hash is known.
func (s *Set) DiscardHashed(t *Thread, item Value, hash int) (bool, error) {
	t.Lock(&s.lock)
	e, found, err := s.find(t, item, hash)
	if found {
		s.remove(e)
	}
	t.Unlock()
	return found, err
}

func (s *Set) remove(e *setEntry) {
	e.hash = removedHash // first, so that a racing search never takes the entry for unused
	e.key = Null
	s.size--
}

// Compact sweeps away the traces of removed items, if there are many.
func (s *Set) Compact(t *Thread) error {
	t.Lock(&s.lock)
	defer t.Unlock()
	if table := s.current(); table.occupied-s.Len() <= (len(table.entries)-1)/4 {
		return nil
	}
	return s.resize(t, s.roomToGrow())
}

// Pop removes and returns some item, or Null if there is none.
func (s *Set) Pop(t *Thread) Value {
	t.Lock(&s.lock)
	defer t.Unlock()
	if s.size == 0 {
		return Null
	}
	for entries := s.table.entries; ; {
		i := s.cursor & (len(entries) - 1)
		if s.cursor = i + 1; !entries[i].key.IsNull() {
			item := entries[i].key
			s.remove(&entries[i])
			return item
		}
	}
}

// Clear removes every item.
func (s *Set) Clear(t *Thread) { s.Adopt(t, &Set{}) }

// Adopt replaces the items with those of a set that is never used again.
func (s *Set) Adopt(t *Thread, other *Set) {
	t.Lock(&s.lock)
	s.table, s.size = other.table, other.size
	t.Unlock()
}

// Next returns the first item at or after a position, and the position after it.
// The item is Null at the end. Positions start at zero.
func (s *Set) Next(position int) (item Value, next int) {
	for {
		at := s.PositionFrom(position)
		if at < 0 {
			return Null, position
		}
		// Another thread may have changed the set meanwhile.
		if entries := s.current().entries; at < len(entries) {
			if item = entries[at].key; !item.IsNull() {
				return item, at + 1
			}
		}
		position = at + 1
	}
}

// All yields the items. It survives any change made meanwhile.
func (s *Set) All(yield func(item Value) bool) {
	for item, next := s.Next(0); !item.IsNull() && yield(item); {
		item, next = s.Next(next)
	}
}

// AllHashed is All with each item's hash.
func (s *Set) AllHashed(yield func(item Value, hash int) bool) {
	for i := 0; ; i++ {
		entries := s.current().entries
		if i >= len(entries) {
			return
		}
		if e := entries[i]; !e.key.IsNull() && e.hash != removedHash && !yield(e.key, e.hash) {
			return
		}
	}
}

// FrozenHash returns the hash of a frozenset.
func (s *Set) FrozenHash() int {
	if s.cursor == 0 {
		s.cursor = s.hashOfItems()
	}
	return s.cursor
}

// hashOfItems agrees with collections.abc.Set._hash.
func (s *Set) hashOfItems() int {
	hash := uint(s.size+1) * 1927868237
	for _, h := range s.AllHashed {
		hash ^= uint(h^h<<16^89869747) * 3644798167
	}
	if hash = (hash^hash>>11^hash>>25)*69069 + 907133923; int(hash) == -1 {
		return 590923713
	}
	return int(hash)
}
