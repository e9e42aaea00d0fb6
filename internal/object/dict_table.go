package object

import (
	"math/bits"
	"unsafe"

	"github.com/krait/krait/internal/heap"
)

// A dictTable is a dict's storage: keys and values in insertion order, and a way to find
// them. Its capacity never changes, so a reader that loads it once is safe
// whatever a writer does. A deleted entry has a Null key and keeps its place.
//
// Up to smallTable entries are found through their tags, which fit in one word. Larger tables have an
// open-addressed index, whose slots hold an entry's number plus one under the mask and bits of its hash above.
//
// Records, and the copies of a large dict, have only their values to themselves. They share the keys
// and the index until they gain or lose a key.
type dictTable struct {
	keyColumn
	values *Value
	index  *uint32
	tags   uint64
	mask   uint32
	used   uint32 // entries, with the deleted ones
	first  uint32 // the first entry that is not deleted, or else used
	filled uint32 // slots of the index, which deleted entries keep
}

const (
	smallTable = 8

	// Up to this capacity, keys and values are allocated with their table.
	maxInlineEntries = maxInlineWords / 2
	maxInlineWords   = maxSmallWords - int(unsafe.Sizeof(dictTable{})/WordSize)

	// dictEntryBytes is the most that an entry takes, with its share of the index.
	dictEntryBytes = 4 * WordSize
)

var emptyTable = new(dictTable)

type inlineTable[Words any] struct {
	dictTable
	room Words
}

// inlineTableTypes has a type for each number of words that may follow a table.
var inlineTableTypes = roundedUp([maxSmallWords + 1]heap.Type{
	2: heap.TypeOf[inlineTable[[2]Value]](), 4: heap.TypeOf[inlineTable[[4]Value]](), 6: heap.TypeOf[inlineTable[[6]Value]](),
	8: heap.TypeOf[inlineTable[[8]Value]](), 12: heap.TypeOf[inlineTable[[12]Value]](), 16: heap.TypeOf[inlineTable[[16]Value]](),
	28: heap.TypeOf[inlineTable[[28]Value]](), 44: heap.TypeOf[inlineTable[[44]Value]](),
	maxInlineWords: heap.TypeOf[inlineTable[[maxInlineWords]Value]](),
})

// allocTable returns a blank table whose values point at n words.
func allocTable(n int) *dictTable {
	if n > maxInlineWords {
		return heap.Copy(dictTable{values: (*Value)(AllocWords(n))})
	}
	table := (*inlineTable[Value])(inlineTableTypes[n].New())
	table.values = &table.room
	return &table.dictTable
}

func newDictTable(capacity int, kind keyKind) (table *dictTable) {
	if capacity <= smallTable {
		capacity = max(2, 1<<bits.Len(uint(capacity-1)))
	}
	if capacity <= maxInlineEntries {
		table = allocTable(2 * capacity)
		table.prepare(capacity, kind, table.value(capacity))
	} else {
		table = allocTable(capacity)
		table.prepare(capacity, kind, nil)
	}
	if capacity > smallTable {
		table.mask = 1<<bits.Len(uint(leastSlots(capacity)-1)) - 1
		table.index = &heap.Touch(table.allocIndex())[0]
	}
	return table
}

// leastSlots keeps an index sparse while it fits in the cache, when a collision costs more than anything else (container_shortest_paths).
func leastSlots(capacity int) int {
	switch {
	case capacity <= 1<<8:
		return 3 * capacity
	case capacity <= 1<<14:
		return capacity * 7 / 4
	}
	return capacity * 3 / 2
}

func (table *dictTable) allocIndex() []uint32 {
	slots := int(table.mask) + 1
	return unsafe.Slice((*uint32)(allocScalars(slots/2)), slots)
}

func (table *dictTable) slots() []uint32 { return unsafe.Slice(table.index, int(table.mask)+1) }

func (table *dictTable) filter(hash int) uint32 { return uint32(uint64(hash)*golden>>32) &^ table.mask }

func (table *dictTable) slot(i uint) *uint32 {
	return (*uint32)(unsafe.Add(unsafe.Pointer(table.index), i&uint(table.mask)*4))
}

func (table *dictTable) value(i int) *Value { return wordAt(unsafe.Pointer(table.values), i) }

// item returns entry i, and whether it holds an item. One that another thread is changing may be half there.
func (table *dictTable) item(i int) (key, value Value, ok bool) {
	key, value = *table.key(i), *table.value(i)
	return key, value, !key.IsNull() && !value.IsNull()
}

// valueOf returns the value that goes with what locate found, or that itself if it is Null or Unsure.
func (table *dictTable) valueOf(i int, found Value) Value {
	if i < 0 {
		return found
	}
	if value := *table.value(i); *table.key(i) == found { // a racing popitem and store can reuse the entry
		return value
	}
	return Value{}
}

// A probe visits the entries that may have a given hash.
type probe struct {
	position uint // in a small table, the candidates left
	step     uint
}

func (table *dictTable) probe(hash int) probe {
	if table.index == nil {
		return probe{uint(tagsLike(table.tags, hash)), 0}
	}
	return probe{uint(hash), uint(hash)}
}

// advance starts from the hash itself, which keeps consecutive ints together,
// then brings in its high bits, which breaks up every other pattern.
func (p probe) advance() probe { return probe{p.position*5 + p.step>>5 + 1, p.step >> 5} }

// next returns the number of the probe's next entry, or -1.
func (table *dictTable) next(p probe, hash int) (int, probe) {
	if table.index == nil {
		if p.position == 0 {
			return -1, p
		}
		return firstTag(uint64(p.position)), probe{p.position & (p.position - 1), 0}
	}
	for filter := table.filter(hash); ; {
		slot := *table.slot(p.position)
		if slot == 0 {
			return -1, p
		}
		if p, slot = p.advance(), slot^filter; slot <= table.mask {
			return int(slot - 1), p
		}
	}
}

// locate returns the number of the entry for key, and the key that is there. Otherwise it returns -1, with Null if
// there is no such entry, or with Unsure where it would have to run Python code. It has the loops of next in line.
func (table *dictTable) locate(key Value, hash int) (i int, found Value) {
	if table.index == nil {
		for like := tagsLike(table.tags, hash); like != 0; like &= like - 1 {
			i = firstTag(like)
			if found = *table.key(i); found == key {
				return i, found
			} else if found = table.match(i, key, hash); !found.IsNull() {
				return placeOf(i, found)
			}
		}
		return -1, Value{}
	}
	for p, filter := (probe{uint(hash), uint(hash)}), table.filter(hash); ; p = p.advance() {
		slot := *table.slot(p.position)
		if slot == 0 {
			return -1, Value{}
		}
		if slot ^= filter; slot <= table.mask {
			i = int(slot - 1)
			if found = *table.key(i); found == key {
				return i, found
			} else if found = table.match(i, key, hash); !found.IsNull() {
				return placeOf(i, found)
			}
		}
	}
}

func placeOf(i int, found Value) (int, Value) {
	if found.isUnsure() {
		return -1, found
	}
	return i, found
}

// findStr returns the number of the entry whose key is a str of any class with the text of name, or -1.
func (table *dictTable) findStr(name *Str, hash int) int {
	if i, found := table.locate(name.Value(), hash); !found.isUnsure() {
		return i
	}
	for i, p := table.next(table.probe(hash), hash); i >= 0; i, p = table.next(p, hash) {
		if table.hasText(i, name) {
			return i
		}
	}
	return -1
}

func (table *dictTable) hasText(i int, s *Str) bool {
	key := *table.key(i)
	return !key.IsNull() && key.hasKind(KindStr) && Cast[Str](key).text == s.text
}

func (table *dictTable) isFull() bool {
	return table.used == table.capacity || table.filled == table.capacity
}

// add appends an entry for a key that is absent from a table that is not full, and that no other thread is reading.
func (table *dictTable) add(hash int, key, value Value) {
	table.put(int(table.used), hash, key, value)
	table.used++
}

// put is add for an entry that is empty or deleted.
func (table *dictTable) put(i, hash int, key, value Value) {
	if table.shared {
		table.unshare()
	}
	if !table.takes(key, hash) {
		table.widenFor(key, hash)
	}
	*table.value(i) = value
	table.store(i, key, hash)
	if table.index == nil {
		table.enterTag(i, hash)
	} else {
		*table.freeSlot(hash) = table.filter(hash) | uint32(i+1)
		table.filled++
	}
}

func (table *dictTable) enterTag(i, hash int) {
	shift := uint(i) % smallTable * 8
	table.tags = table.tags&^(0xff<<shift) | hashTag(hash)<<shift
}

func (table *dictTable) freeSlot(hash int) *uint32 {
	for p := (probe{uint(hash), uint(hash)}); ; p = p.advance() {
		if slot := table.slot(p.position); *slot == 0 {
			return slot
		}
	}
}

// remove deletes entry i, and returns its value.
func (table *dictTable) remove(i int) Value {
	if table.shared {
		table.unshare()
	}
	value := *table.value(i)
	*table.key(i), *table.value(i) = Value{}, Value{}
	for table.first < table.used && table.key(int(table.first)).IsNull() {
		table.first++
	}
	return value
}

// TableBytes returns the size of the storage, without the keys of a record.
func (d *Dict) TableBytes() int {
	table := d.table
	if table == emptyTable {
		return 0
	}
	bytes := int(unsafe.Sizeof(*table)) + int(table.capacity)*WordSize
	if table.shared && table.capacity <= maxTemplateKeys {
		return bytes
	}
	return bytes + table.columnBytes() + int(table.mask)*4
}
