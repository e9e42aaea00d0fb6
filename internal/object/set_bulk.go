package object

// Operations on many items of a set at once. Strings hash differently in every run, so nothing
// can depend on their order, and a set of them may go straight to its final size.

// batchSize is how many items a loop handles between polls.
const batchSize = 256

// Update adds the items of an iterable.
func (s *Set) Update(t *Thread, iterable Value) error {
	if other, ok := iterable.AsSet(); ok {
		return s.merge(t, other)
	}
	if copied, err := t.snapshot(iterable); err != nil {
		return err
	} else if copied != nil {
		iterable = copied.Value()
	}
	if items, ok := iterable.ExactItems(); ok {
		if s.table == nil && len(items) > 0 && items[0].Is(StrType) && !t.Shared {
			s.table = newSetTable(roomFor(min(len(items), batchSize)))
		}
		for i := 0; i < len(items); i++ {
			if err := s.Add(t, items[i]); err != nil {
				return err
			} else if err := t.Poll(); err != nil {
				return err
			}
			items, _ = iterable.ExactItems() // hashing may have changed a list
		}
		return nil
	}
	if !iterable.Is(DictType) {
		t.Hold(s.Value())
		defer t.Release()
		return t.ForEach(iterable, func(item Value) error { return s.Add(t, item) })
	}
	t.Lock(&s.lock)
	defer t.Unlock()
	if err := s.makeRoom(t, Cast[Dict](iterable).Len()); err != nil {
		return err
	}
	for key, hash := range Cast[Dict](iterable).HashedKeys {
		if err := s.AddHashed(t, key, hash); err != nil {
			return err
		}
	}
	return nil
}

// HashedKeys yields the keys of d as [Set.AllHashed] does items.
func (d *Dict) HashedKeys(yield func(key Value, hash int) bool) {
	d.AllHashed(func(key, _ Value, hash int) bool { return yield(key, hash) })
}

func (s *Set) makeRoom(t *Thread, n int) error {
	if !s.current().isCrowdedBy(n) {
		return nil
	}
	return s.resize(t, 2*(s.Len()+n))
}

func (s *Set) merge(t *Thread, other *Set) error {
	if other == s || other.size == 0 {
		return nil
	}
	t.Lock(&s.lock)
	t.Lock(&other.lock)
	defer func() { t.Unlock(); t.Unlock() }()
	if err := s.makeRoom(t, other.Len()); err != nil {
		return err
	}
	if s.table == nil {
		s.setTable(newSetTable(0))
	}
	if table, source := s.table, other.current(); table.occupied == 0 && !table.isCrowdedBy(other.Len()) {
		if len(table.entries) == len(source.entries) && source.occupied == other.Len() {
			copy(table.entries, source.entries)
			table.occupied = source.occupied
		} else {
			table.addAll(source.entries)
		}
		s.size = other.size
		return nil
	}
	for item, hash := range other.AllHashed {
		if err := s.AddHashed(t, item, hash); err != nil {
			return err
		}
	}
	return nil
}

var scratchEntries = NewScratch[setEntry]()

// Sift returns a set, of class cls, of the items of s for which the answer to `item in other` is the wanted one.
func (s *Set) Sift(t *Thread, cls *Type, other *Set, wanted bool) (*Set, error) {
	kept := scratchEntries.Take(t)
	defer func() { scratchEntries.PutBack(t, kept) }()
	for position := 0; position < len(s.current().entries); position += batchSize {
		entries := s.current().entries
		entries = entries[min(position, len(entries)):min(position+batchSize, len(entries))]
		var err error
		if kept, err = other.appendSifted(t, kept, entries, wanted); err != nil {
			return nil, err
		}
	}
	return setOfDistinct(t, cls, kept)
}

// appendSifted works in phases so that the processor waits for many cache misses at once (container_dict_keys).
func (s *Set) appendSifted(t *Thread, kept, entries []setEntry, wanted bool) ([]setEntry, error) {
	var used [batchSize]uint8
	n := 0
	for i, e := range entries {
		if used[n%batchSize] = uint8(i); !e.key.IsNull() {
			n++
		}
	}
	var verdicts [batchSize]uint8
	table, rejected, left := s.current(), uint8(isPresent), 0
	if wanted {
		rejected = isAbsent
	}
	table.fetch(entries, used[:n])
	for _, i := range used[:n] {
		verdict := table.glance(entries[i])
		used[left%batchSize], verdicts[i] = i, verdict
		left += int(bit(verdict != rejected))
	}
	for _, i := range used[:left] {
		e, found := entries[i], wanted
		if e.key.IsNull() || e.hash == removedHash {
			continue
		}
		if verdicts[i] == 0 {
			var err error
			if found, err = s.ContainsHashed(t, e.key, e.hash); err != nil {
				return kept, err
			}
		}
		if found == wanted {
			kept = append(kept, e)
		}
	}
	return kept, t.Poll()
}

func setOfDistinct(t *Thread, cls *Type, entries []setEntry) (*Set, error) {
	s := New[Set](cls)
	if len(entries) > 0 && entries[0].key.Is(StrType) && !t.Shared {
		if err := s.resize(t, roomFor(len(entries))); err != nil {
			return nil, err
		}
		s.table.addAll(entries)
		s.size = uint32(len(entries))
		return s, nil
	}
	for _, e := range entries {
		if err := s.AddHashed(t, e.key, e.hash); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// roomFor returns a number of entries that n items do not crowd.
func roomFor(n int) int { return n*5/3 + 1 }
