package object

// These give OrderedDict its operations at the front of a dict, in amortised
// constant time. The caller holds the dict's lock.

// A DictFront remembers how many of a dict's first entries are empty.
type DictFront struct {
	table    *dictTable
	position int
}

// Front returns the position of the first item, or End if there is none.
func (d *Dict) Front(front *DictFront) int {
	table := d.table
	if front.table != table {
		*front = DictFront{table, 0}
	}
	for front.position < int(table.used) && table.key(front.position).IsNull() {
		front.position++
	}
	return front.position
}

// PopFirst removes and returns the oldest item, or Nulls if there is none.
func (d *Dict) PopFirst(t *Thread, front *DictFront) (key, value Value) {
	t.Lock(&d.lock)
	if d.size > 0 {
		i := d.Front(front)
		key = *d.table.key(i)
		value = d.remove(i)
	}
	d.unlockAfterChange(t, key)
	return key, value
}

// MoveToEnd makes key the last or the first, if it is present and is not there already.
// A reader that does not take the lock may miss the key meanwhile.
func (d *Dict) MoveToEnd(t *Thread, key Value, last bool, front *DictFront) (found, moved bool, err error) {
	hash, err := t.HashDictKey(key)
	if err != nil {
		return false, false, err
	}
	t.Lock(&d.lock)
	_, i, stored, err := d.find(t, key, hash)
	switch {
	case i < 0:
	case last && i != d.End()-1:
		key, moved = stored, true
		d.add(hash, key, d.remove(i))
	case !last && i != d.Front(front):
		key, moved = stored, true
		d.addFirst(hash, key, d.remove(i), front)
	}
	d.unlockAfterChange(t, key)
	return i >= 0, moved, err
}

func (d *Dict) addFirst(hash int, key, value Value, front *DictFront) {
	if d.Front(front) == 0 || d.table.isFull() {
		gap := d.Len()/2 + 1
		table := newDictTable(grownCapacity(d.Len()+gap), d.table.kind)
		table.used = uint32(gap)
		table.addAll(d.table)
		d.setTable(table)
		*front = DictFront{table, gap}
	}
	front.position--
	d.table.put(front.position, hash, key, value)
	d.size++
}
