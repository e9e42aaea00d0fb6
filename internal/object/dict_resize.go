package object

import (
	"math/bits"
	"unsafe"

	"github.com/krait/krait/internal/fence"
)

// How a full dict gets more room.

// compacted returns a table of the given capacity with the live entries of this one, which may be changing.
func (table *dictTable) compacted(capacity int) *dictTable {
	compacted := newDictTable(capacity, table.kind)
	compacted.addAll(table)
	return compacted
}

// resized is compacted for a table with size items that no other thread is changing.
func (table *dictTable) resized(size, capacity int) *dictTable {
	if int(table.used) != size || size == 0 {
		return table.compacted(capacity)
	}
	resized := newDictTable(capacity, table.kind)
	resized.copyFrom(&table.keyColumn, size)
	copyValues(resized.values, unsafe.Slice(table.values, size))
	switch resized.used = table.used; {
	case resized.mask != table.mask || table.filled > table.used:
		resized.enterAll()
	case table.index == nil:
		resized.tags = table.tags & (1<<(8*size) - 1) // popped entries leave their tags, which may lie beyond the new capacity
	default:
		copy(resized.slots(), table.slots())
		resized.filled = table.filled
	}
	return resized
}

// enterAll lets searches find the entries, none of which is deleted. Any index is blank.
func (table *dictTable) enterAll() {
	var room keyBatch
	for start := 0; start < int(table.used); start += len(room) {
		for i, key := range table.readKeys(start, &room) {
			if table.index == nil {
				table.enterTag(i, key.Hash)
			} else {
				*table.freeSlot(key.Hash) = table.filter(key.Hash) | uint32(start+i+1)
			}
		}
	}
	if table.index != nil {
		table.filled = table.used
	}
}

// closeUp drops the deleted entries of a table that no other thread could be reading.
func (table *dictTable) closeUp() {
	kept := 0
	for i := int(table.first); i < int(table.used); i++ {
		if key, value, ok := table.item(i); ok {
			*table.key(i), *table.value(i) = Value{}, Value{}
			*table.key(kept), *table.value(kept) = key, value
			if table.hashes != nil {
				*table.storedHash(kept) = *table.storedHash(i)
			}
			kept++
		}
	}
	if table.first, table.used, table.tags = 0, uint32(kept), 0; table.index != nil {
		clear(table.slots())
	}
	table.enterAll()
}

// addAll adds as many of the live entries of another table as fit.
func (table *dictTable) addAll(source *dictTable) {
	used := int(source.used)
	fence.Loads()
	for i := int(source.first); i < used && table.used < table.capacity; i++ {
		if key, value, ok := source.item(i); ok {
			table.add(source.hashAt(i, key), key, value)
		}
	}
}

func (d *Dict) grow() {
	capacity := grownCapacity(d.Len())
	if d.table.shared { // a record or a copy seldom gains many keys
		capacity = min(capacity, d.Len()+max(d.Len()/8, 3))
	}
	d.setTable(d.table.resized(d.Len(), capacity))
}

// grownCapacity fills the index of a table about twice as large as size needs.
func grownCapacity(size int) int {
	if size < smallTable {
		return max(size+1, smallTable/2)
	}
	return 1 << bits.Len(uint(size*3-1)) * 2 / 3
}

// reclaim makes room in a full table without allocating, if it is the right size but for its deleted entries,
// as that of a cache is.
func (d *Dict) reclaim(t *Thread) {
	table, wanted := d.table, grownCapacity(d.Len())
	if capacity := int(table.capacity); capacity/2 < wanted && wanted <= capacity && !table.shared && !t.Interp.Threaded {
		table.closeUp()
		d.setTable(table)
	}
}
