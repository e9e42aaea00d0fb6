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
	for front.position < int(table.used) && table.entry(front.position).key.IsNull() {
		front.position++
	}
	return front.position
}

// PopFirst removes and returns the oldest item, or Nulls if there is none.
func (d *Dict) PopFirst(t *Thread, front *DictFront) (key, value Value) {
	t.Lock(&d.lock)
	if d.size > 0 {
		e := d.table.entry(d.Front(front))
		key = e.key
		value = d.remove(e)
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
	e, err := d.find(t, key, hash)
	switch {
	case e == nil:
	case last && e != d.table.entry(d.End()-1):
		key, moved = e.key, true
		d.add(hash, key, d.remove(e))
	case !last && e != d.table.entry(d.Front(front)):
		key, moved = e.key, true
		d.addFirst(hash, key, d.remove(e), front)
	}
	d.unlockAfterChange(t, key)
	return e != nil, moved, err
}

func (d *Dict) addFirst(hash int, key, value Value, front *DictFront) {
	if d.Front(front) == 0 || d.table.isFull() {
		gap := d.Len()/2 + 1
		table := newDictTable(grownCapacity(d.Len() + gap))
		table.used = uint32(gap)
		for _, e := range d.table.entries[:d.End()] {
			if !e.key.IsNull() {
				table.add(e.hash, e.key, e.value)
			}
		}
		d.setTable(table)
		*front = DictFront{table, gap}
	}
	front.position--
	d.table.put(uint32(front.position), hash, key, value)
	d.size++
}
