package object

import "math/bits"

// Operations on many items of a set at once.

// Update adds the items of an iterable.
func (s *Set) Update(t *Thread, iterable Value) error {
	if other, ok := iterable.AsSet(); ok {
		return s.merge(t, other)
	}
	if d := Cast[Dict](iterable); iterable.Is(DictType) {
		t.Lock(&s.lock)
		t.Lock(&d.lock)
		defer func() { t.Unlock(); t.Unlock() }()
		return s.addDistinct(t, iterable, d.Len(), d.table.kind)
	}
	if copied, err := t.snapshot(iterable); err != nil {
		return err
	} else if copied != nil {
		iterable = copied.Value()
	}
	if t.Interp.Limits.Memory > 0 {
		t.Hold(s.Value())
		defer t.Release()
	}
	return s.addEach(t, iterable)
}

func (s *Set) addEach(t *Thread, iterable Value) error {
	var keys KeyReader
	keys.Open(t, iterable, AsSetElement)
	if t.Interp.Limits.Memory > 0 {
		t.Hold(keys.iterator)
		defer t.Release()
	}
	for batch := keys.Read(t); len(batch) > 0; batch = keys.Read(t) {
		if err := s.AddKeys(t, batch, keys.Left()); err != nil {
			return err
		}
	}
	return keys.Err
}

// AddKeys adds a batch of items, after which about as many more as following are known to come.
func (s *Set) AddKeys(t *Thread, batch []HashedKey, following int) (err error) {
	t.Lock(&s.lock)
	// Strs hash differently in every run, so nothing can depend on their order, and a set of them need not grow step by step.
	if n := len(batch) + following; len(batch) > 1 && n > s.Len() && s.current().isCrowdedBy(len(batch)) && batch[0].Key.Is(StrType) {
		err = s.resize(t, roomFor(s.Len()+trustedGrowth(s.Len(), n)), evidentKeys)
	}
	for i := 0; i < len(batch) && err == nil; i++ {
		item, table := batch[i], s.current()
		done := table.holds(table.probe(item.Hash).at, item.Key, item.Hash)
		if !done {
			done, err = s.addPlainly(t, item.Key, item.Hash)
		}
		if !done {
			err = s.AddHashed(t, item.Key, item.Hash)
		}
	}
	t.Unlock()
	return err
}

// Sift returns those of a batch of items for which the answer to `item in s` is the wanted one. It overwrites the batch.
func (s *Set) Sift(t *Thread, batch []HashedKey, wanted bool) (_ []HashedKey, err error) {
	kept := 0
	for _, item := range batch {
		table := s.current()
		home := table.probe(item.Hash).at
		found := *table.tag(home) != unusedTag
		if found && !table.holds(home, item.Key, item.Hash) {
			if _, stored := table.locate(item.Key, item.Hash); !stored.isUnsure() {
				found = !stored.IsNull()
			} else if found, err = s.ContainsHashed(t, item.Key, item.Hash); err != nil {
				return nil, err
			}
		}
		if found == wanted {
			batch[kept] = item
			kept++
		}
	}
	return batch[:kept], nil
}

// addDistinct adds the n keys of a set or a dict. It does not poll, so it sees them as they are at one instant.
func (s *Set) addDistinct(t *Thread, source Value, n int, kind keyKind) error {
	if s.current().isCrowdedBy(n) {
		if err := s.resize(t, 2*(s.Len()+n), kind); err != nil {
			return err
		}
	}
	return s.addEach(t, source)
}

func (s *Set) merge(t *Thread, other *Set) error {
	if other == s || other.size == 0 {
		return nil
	}
	if err := t.Reserve(other.TableBytes()); err != nil {
		return err
	}
	t.Lock(&s.lock)
	t.Lock(&other.lock)
	defer func() { t.Unlock(); t.Unlock() }()
	table, source := s.current(), other.current()
	moves := table.isCrowdedBy(other.Len())
	if s.size > 0 || table.occupied > 0 && !moves {
		return s.addDistinct(t, other.Value(), other.Len(), source.kind)
	}
	// A blank table needs no comparisons.
	n := int(table.capacity) - 1
	if moves {
		n = 2 * other.Len()
	}
	if int(source.capacity) == 1<<bits.Len(uint(n)) && source.occupied == other.Len() {
		s.setTable(source.clone())
	} else {
		s.setTable(source.rehashed(n, intKeys))
	}
	s.size = other.size
	return nil
}

func (s *Set) appendItems(items []Value) []Value {
	table := s.current()
	for start := 0; start < int(table.capacity); start += len(keyBatch{}) {
		for used := table.usedFrom(start); used != 0; used &= used - 1 {
			items = append(items, *table.key(start + bits.TrailingZeros32(used)))
		}
	}
	return items
}
