package object

// Operations on many items of a dict at once.

// Expect makes room in a full dict for n more items, or as many of them as it would not hurt to be wrong about.
// A loop that knows how many may follow can call it before each.
func (d *Dict) Expect(t *Thread, n int) {
	if table := d.table; table.used == table.capacity {
		d.growFor(t, n)
	}
}

func (d *Dict) growFor(t *Thread, n int) {
	capacity := d.Len() + trustedGrowth(d.Len(), n)
	switch {
	case n <= 0 || t.Shared:
	case d.size == 0:
		d.setTable(newDictTable(capacity, evidentKeys))
	// Under a limit, Reserve may let other threads in.
	case capacity > grownCapacity(d.Len()) && t.Interp.Limits.Memory == 0 && t.ReserveEntries(capacity, dictEntryBytes) == nil:
		d.setTable(d.table.resized(d.Len(), capacity))
	}
}

// trustedGrowth limits the room that a table with size keys makes for n more, any of which may be repeats.
func trustedGrowth(size, n int) int { return min(n, max(128, 8*size)) }

// Update stores the items of a mapping: a dict, or an object with keys and
// __getitem__. It reports false if mapping is neither. If duplicate is not nil,
// a key that is already present ends the update with the error it returns.
func (d *Dict) Update(t *Thread, mapping Value, duplicate func(key Value) error) (bool, error) {
	put := func(key, value Value, hash int) error {
		if duplicate == nil {
			return d.SetHashed(t, key, hash, value)
		}
		size := d.size
		_, err := d.store(t, key, hash, value, false)
		if err == nil && d.size == size {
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
		d.copyItems(source)
		return t.Reserve(d.TableBytes())
	}
	t.Lock(&d.lock)
	t.Lock(&source.lock)
	defer t.Unlock()
	defer t.Unlock()
	end, left := source.End(), source.Len()
	source.AllHashed(func(key, value Value, hash int) bool {
		if left > d.Len() { // then they cannot all be repeats
			d.Expect(t, left)
		}
		left--
		if err = put(key, value, hash); err == nil && source.End() != end && !t.Shared {
			err = RuntimeError.Errorf("dict mutated during update")
		}
		return err == nil
	})
	return err
}

// FillFrom gives a new dict, which nothing else can see yet, the items that another has at one instant.
func (d *Dict) FillFrom(t *Thread, source *Dict) error {
	if err := t.Reserve(source.TableBytes()); err != nil {
		return err
	}
	t.Lock(&source.lock)
	d.copyItems(source)
	t.Unlock()
	return nil
}

func (d *Dict) copyItems(source *Dict) {
	if source.size > 0 {
		d.table, d.size = source.table.copied(source.Len()), source.size
	}
}

// StoreKeys stores one value under each of a batch of keys, after which about as many more as following are known to come.
func (d *Dict) StoreKeys(t *Thread, batch []HashedKey, following int, value Value) (err error) {
	for i := 0; i < len(batch) && err == nil; i++ {
		d.Expect(t, len(batch)-i+following)
		err = d.SetHashed(t, batch[i].Key, batch[i].Hash, value)
	}
	return err
}

// Sift is that of a set.
func (d *Dict) Sift(t *Thread, batch []HashedKey, wanted bool) ([]HashedKey, error) {
	kept := 0
	for _, item := range batch {
		_, found := d.table.locate(item.Key, item.Hash)
		if found.isUnsure() {
			var err error
			if found, err = d.GetHashed(t, item.Key, item.Hash); err != nil {
				return nil, err
			}
		}
		if found.IsNull() != wanted {
			batch[kept] = item
			kept++
		}
	}
	return batch[:kept], nil
}

// Equal reports whether two dicts have the same items, in any order.
func (d *Dict) Equal(t *Thread, other *Dict) (equal bool, err error) {
	equal = d.Len() == other.Len()
	for i := 0; equal && err == nil; i++ {
		table := d.table
		if i >= int(table.used) {
			break
		}
		key, value, ok := table.item(i)
		if !ok {
			continue
		}
		// Equal dicts often have the same keys in the same order.
		var match Value
		if theirs := other.table; i < int(theirs.capacity) && *theirs.key(i) == key {
			match = *theirs.value(i)
		} else {
			match, err = other.GetHashed(t, key, table.hashAt(i, key))
		}
		if match.IsNull() {
			return false, err
		} else if match != value {
			equal, err = t.Equal(value, match)
		}
		if err == nil {
			err = t.Poll()
		}
	}
	return equal, err
}
