package object

// These give OrderedDict its operations at the front of a dict, in amortised constant time.

// PopFirst removes and returns the oldest item, or Nulls if there is none.
func (d *Dict) PopFirst(t *Thread) (key, value Value) {
	t.Lock(&d.lock)
	if first := int(d.table.first); d.size > 0 {
		key = *d.table.key(first)
		value = d.remove(first)
	}
	d.unlockAfterChange(t, key)
	return key, value
}

// MoveToEnd makes key the last or the first, if it is present and is not there already.
// A reader that does not take the lock may miss the key meanwhile.
func (d *Dict) MoveToEnd(t *Thread, key Value, last bool) (found, moved bool, err error) {
	hash, err := t.HashDictKey(key)
	if err != nil {
		return false, false, err
	}
	t.Lock(&d.lock)
	table, i, stored, err := d.find(t, key, hash)
	switch {
	case i < 0:
	case last && i != int(table.used)-1:
		value := d.remove(i)
		if table.isFull() {
			d.reclaim(t)
		}
		key, moved = stored, true
		d.add(hash, key, value)
	case !last && i != int(table.first):
		key, moved = stored, true
		d.addFirst(hash, key, d.remove(i))
	}
	d.unlockAfterChange(t, key)
	return i >= 0, moved, err
}

func (d *Dict) addFirst(hash int, key, value Value) {
	if d.table.first == 0 || d.table.isFull() {
		gap := d.Len()/2 + 1
		table := newDictTable(grownCapacity(d.Len()+gap), d.table.kind)
		table.first, table.used = uint32(gap), uint32(gap)
		table.addAll(d.table)
		d.setTable(table)
	}
	d.table.first--
	d.table.put(int(d.table.first), hash, key, value)
	d.size++
}
