package object

import (
	"math/bits"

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
func (s *Set) TableBytes() int {
	if table := s.table; table != nil {
		return table.columnBytes() + int(table.capacity)
	}
	return 0
}

func (s *Set) current() *setTable {
	if table := s.table; table != nil {
		return table
	}
	return emptySetTable
}

// find returns the position of item, if it is there.
// A comparison may run Python code that changes the set, and then the search starts again.
func (s *Set) find(t *Thread, item Value, hash int) (i int, found bool, err error) {
	i, stored := s.current().locate(item, hash)
	if !stored.isUnsure() {
		return i, !stored.IsNull(), nil
	}
	for settled := false; !settled; {
		i, found, settled, err = s.findByComparing(t, item, hash)
	}
	return i, found, err
}

// findByComparing gives up, and is not settled, if the set changes meanwhile.
func (s *Set) findByComparing(t *Thread, item Value, hash int) (i int, found, settled bool, err error) {
	table := s.current()
	for p := table.probe(hash); ; p = table.advance(p) {
		tags, window := table.look(p)
		for like := tagsLike(tags, hash) & p.unseen(window); like != 0; like &= like - 1 {
			i = p.at + firstTag(like)
			stored := *table.key(i)
			if stored.IsNull() || stored != item && table.hashAt(i, stored) != hash {
				continue
			}
			occupied := table.occupied
			switch equal, err := t.Equal(stored, item); {
			case err != nil:
				return 0, false, true, err
			case s.current() != table || *table.key(i) != stored || !equal && table.occupied != occupied:
				return 0, false, false, nil
			case equal:
				return i, true, true, nil
			}
		}
		if unusedTags(tags)&window != 0 {
			return 0, false, true, nil
		}
	}
}

// Contains returns item in s. A set stands for the equal frozenset.
func (s *Set) Contains(t *Thread, item Value) (bool, error) {
	hash, err := t.hashToFind(item)
	if err != nil {
		return false, err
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
	_, found, err := s.find(t, item, hash)
	return found, err
}

// Add puts item in the set, unless an equal one is there.
func (s *Set) Add(t *Thread, item Value) error {
	hash, err := t.HashElement(item)
	if err != nil {
		return err
	}
	return s.AddHashed(t, item, hash)
}

// AddHashed is Add for an item whose hash is known.
func (s *Set) AddHashed(t *Thread, item Value, hash int) error {
	if !t.Shared {
		if done, err := s.addPlainly(t, item, hash); done {
			return err
		}
	}
	t.Lock(&s.lock)
	_, found, err := s.find(t, item, hash)
	if err == nil && !found {
		err = s.occupy(t, item, hash)
	}
	t.Unlock()
	return err
}

// addPlainly is AddHashed for a caller that has the set to itself. It does nothing, and reports false, where that
// would run Python code.
func (s *Set) addPlainly(t *Thread, item Value, hash int) (done bool, err error) {
	table := s.current()
	i := table.probe(hash).at
	if *table.tag(i) != unusedTag {
		if table.holds(i, item, hash) {
			return true, nil
		}
		var found Value
		if i, found = table.locate(item, hash); !found.IsNull() {
			return !found.isUnsure(), nil
		} else if table.occupied != s.Len() {
			return true, s.occupy(t, item, hash)
		}
	}
	if s.table == nil || table.isCrowdedBy(1) || !table.takes(item, hash) {
		return true, s.occupy(t, item, hash)
	}
	table.place(i, item, hash)
	table.occupied++
	s.size++
	return true, nil
}

// occupy adds an item that is absent.
func (s *Set) occupy(t *Thread, item Value, hash int) error {
	table := s.table
	if table == nil {
		table = newSetTable(0, kindOfKey(item, hash))
		s.setTable(table)
	} else if !table.takes(item, hash) {
		table.widenFor(item, hash)
	}
	i := table.vacancy(hash)
	if *table.tag(i) == unusedTag {
		table.occupied++
	}
	table.place(i, item, hash)
	if s.size++; !table.isCrowdedBy(0) {
		return nil
	}
	room := s.roomToGrow()
	if s.size > largeStrSet && item.Is(StrType) {
		room = 2 * s.Len() // nothing can depend on the order of strs, and a denser table misses the cache less
	}
	err := s.resize(t, room, intKeys)
	if err != nil && s.table == table && *table.key(i) == item {
		*table.tag(i), *table.key(i) = unusedTag, Null
		table.occupied--
		s.size--
	}
	return err
}

// From these sizes on, a set grows by less.
const largeSet, largeStrSet = 50000, 64

func (s *Set) roomToGrow() int {
	if s.size > largeSet {
		return 2 * s.Len()
	}
	return 4 * s.Len()
}

// resize moves to a table of more than n entries, which is ready for the items and for keys of a kind.
func (s *Set) resize(t *Thread, n int, kind keyKind) error {
	t.Lock(&s.lock)
	defer t.Unlock()
	if err := t.ReserveEntries(1<<bits.Len(uint(n)), setEntryBytes); err != nil {
		return err
	}
	s.setTable(s.current().rehashed(max(n, roomFor(s.Len())), kind)) // Reserve may have let other threads in
	return nil
}

// setEntryBytes is the most that an entry takes.
const setEntryBytes = 2*WordSize + 1

// roomFor returns a number of entries that n items do not crowd.
func roomFor(n int) int { return n*5/3 + 1 }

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
	i, found, err := s.find(t, item, hash)
	if found {
		s.table.remove(i)
		s.size--
	}
	t.Unlock()
	return found, err
}

// Compact sweeps away the traces of removed items, if there are many.
func (s *Set) Compact(t *Thread) error {
	t.Lock(&s.lock)
	defer t.Unlock()
	if table := s.current(); table.occupied-s.Len() <= int(table.capacity-1)/4 {
		return nil
	}
	return s.resize(t, s.roomToGrow(), intKeys)
}

// Pop removes and returns some item, or Null if there is none.
func (s *Set) Pop(t *Thread) Value {
	t.Lock(&s.lock)
	defer t.Unlock()
	if s.size == 0 {
		return Null
	}
	table := s.table
	i := table.next(s.cursor & int(table.capacity-1))
	if i < 0 {
		i = table.next(0)
	}
	item := *table.key(i)
	table.remove(i)
	s.cursor, s.size = i+1, s.size-1
	return item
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
	table := s.current()
	for i := table.next(position); i >= 0; i = table.next(i + 1) {
		if item = *table.key(i); !item.IsNull() { // another thread may have removed it meanwhile
			return item, i + 1
		}
	}
	return Null, position
}

// All yields the items. It survives any change made meanwhile.
func (s *Set) All(yield func(item Value) bool) {
	for item, next := s.Next(0); !item.IsNull() && yield(item); {
		item, next = s.Next(next)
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
	var room keyBatch
	for table, start := s.current(), 0; start < int(table.capacity); start += len(room) {
		for _, item := range table.readKeys(start, &room) {
			hash ^= uint(item.Hash^item.Hash<<16^89869747) * 3644798167
		}
	}
	if hash = (hash^hash>>11^hash>>25)*69069 + 907133923; int(hash) == -1 {
		return 590923713
	}
	return int(hash)
}
