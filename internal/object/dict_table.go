package object

import (
	"math/bits"
	"unsafe"

	"github.com/krait/krait/internal/fence"
	"github.com/krait/krait/internal/heap"
)

// A dictTable is a dict's storage: entries in insertion order, and a way to find
// them. Its capacity never changes, so a reader that loads it once is safe
// whatever a writer does. A deleted entry has a Null key and keeps its place.
//
// Up to smallTable entries are found through tags, one byte of each entry's
// hash in a single word. Larger tables have an open-addressed index, whose slots
// hold an entry's number plus one under the mask and bits of its hash above.
type dictTable struct {
	entries []dictEntry
	index   *uint32
	tags    uint64 // in an indexed table, the number of index slots in use
	mask    uint32
	used    uint32
}

type dictEntry struct {
	hash       int
	key, value Value
}

const (
	smallTable = 8
	golden     = 0x9E3779B97F4A7C15
	lowBits    = 0x0101010101010101
	highBits   = 0x8080808080808080
)

var emptyTable = new(dictTable)

func newDictTable(capacity int) *dictTable {
	// Up to the fifth size, a table is one allocation.
	switch {
	case capacity <= 2:
		tiny := heap.New[inlineTable[[2]dictEntry]]()
		tiny.entries = tiny.storage[:]
		return &tiny.dictTable
	case capacity <= smallTable/2:
		small := heap.New[inlineTable[[smallTable / 2]dictEntry]]()
		small.entries = small.storage[:]
		return &small.dictTable
	case capacity <= smallTable:
		small := heap.New[inlineTable[[smallTable]dictEntry]]()
		small.entries = small.storage[:]
		return &small.dictTable
	case capacity <= 14:
		medium := heap.New[indexedTable[[14]dictEntry]]()
		medium.entries, medium.index, medium.mask = medium.storage[:], &medium.slots[0], inlineSlots-1
		return &medium.dictTable
	case capacity <= inlineSlots*2/3:
		medium := heap.New[indexedTable[[inlineSlots * 2 / 3]dictEntry]]()
		medium.entries, medium.index, medium.mask = medium.storage[:], &medium.slots[0], inlineSlots-1
		return &medium.dictTable
	}
	slots := 1 << bits.Len(uint(capacity+capacity/2-1))
	if slots <= sparseSlots {
		slots *= 2
	}
	return &dictTable{
		entries: makeScanned[dictEntry](capacity),
		index:   &heap.Touch(make([]uint32, slots))[0],
		mask:    uint32(slots - 1),
	}
}

const inlineSlots = 32

// While an index fits in the cache, a collision costs more than anything else, so it is kept a third full (container_shortest_paths).
const sparseSlots = 1 << 15

type inlineTable[Entries any] struct {
	dictTable
	storage Entries
}

type indexedTable[Entries any] struct {
	inlineTable[Entries]
	slots [inlineSlots]uint32
}

func hashTag(hash int) uint64 { return uint64(hash)*golden>>57 | 0x80 }

// candidates has the top bit set in each byte of tags that may match hash.
func (table *dictTable) candidates(hash int) uint64 {
	difference := table.tags ^ hashTag(hash)*lowBits
	return (difference - lowBits) &^ difference & highBits
}

func (table *dictTable) filter(hash int) uint32 { return uint32(uint64(hash)*golden>>32) &^ table.mask }

func (table *dictTable) slot(i uint) *uint32 {
	return (*uint32)(unsafe.Add(unsafe.Pointer(table.index), i&uint(table.mask)*4))
}

func (table *dictTable) entry(i int) *dictEntry {
	return (*dictEntry)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(table.entries)), i*int(unsafe.Sizeof(dictEntry{}))))
}

// A probe visits the entries that may have a given hash.
type probe struct {
	position uint // in a small table, the candidates left
	step     uint
}

func (table *dictTable) probe(hash int) probe {
	if table.index == nil {
		return probe{uint(table.candidates(hash)), 0}
	}
	return probe{uint(hash), uint(hash)}
}

// advance starts from the hash itself, which keeps consecutive ints together,
// then brings in its high bits, which breaks up every other pattern.
func (p probe) advance() probe { return probe{p.position*5 + p.step>>5 + 1, p.step >> 5} }

// findStr returns the entry whose key is a str with the text of key, or nil.
func (table *dictTable) findStr(key *Str, hash int) *dictEntry {
	if table.index == nil {
		for found := table.candidates(hash); found != 0; found &= found - 1 {
			if e := table.entry(bits.TrailingZeros64(found) / 8); e.key.p == unsafe.Pointer(key) || e.hash == hash && e.hasText(key) {
				return e
			}
		}
		return nil
	}
	filter := table.filter(hash)
	for p := table.probe(hash); ; p = p.advance() {
		slot := *table.slot(p.position)
		if slot == 0 {
			return nil
		}
		if slot ^= filter; slot <= table.mask {
			if e := table.entry(int(slot - 1)); e.key.p == unsafe.Pointer(key) || e.hash == hash && e.hasText(key) {
				return e
			}
		}
	}
}

func (e *dictEntry) hasText(s *Str) bool {
	key := e.key
	return !key.IsNull() && key.hasKind(KindStr) && Cast[Str](key).text == s.text
}

// locate returns the entry for key, or nil. It gives up, and is not sure, where it would have to run Python code.
func (table *dictTable) locate(key Value, hash int) (e *dictEntry, sure bool) {
	if table.index == nil {
		for found := table.candidates(hash); found != 0; found &= found - 1 {
			if e = table.entry(bits.TrailingZeros64(found) / 8); e.key == key {
				return e, true
			} else if e.hash == hash && !e.key.IsNull() {
				return e, surelyEqual(e.key, key)
			}
		}
		return nil, true
	}
	for p, filter := (probe{uint(hash), uint(hash)}), table.filter(hash); ; p = p.advance() {
		slot := *table.slot(p.position)
		if slot == 0 {
			return nil, true
		}
		if slot ^= filter; slot <= table.mask {
			if e = table.entry(int(slot - 1)); e.key == key {
				return e, true
			} else if e.hash == hash && !e.key.IsNull() {
				return e, surelyEqual(e.key, key)
			}
		}
	}
}

// next returns the probe's next entry with the given hash, or nil.
func (table *dictTable) next(p probe, hash int) (*dictEntry, probe) {
	if table.index == nil {
		for p.position != 0 {
			e := table.entry(bits.TrailingZeros(p.position) / 8)
			if p.position &= p.position - 1; e.hash == hash {
				return e, p
			}
		}
		return nil, p
	}
	for filter := table.filter(hash); ; {
		slot := *table.slot(p.position)
		if slot == 0 {
			return nil, p
		}
		p = p.advance()
		if slot ^= filter; slot <= table.mask && table.entry(int(slot-1)).hash == hash {
			return table.entry(int(slot - 1)), p
		}
	}
}

func (table *dictTable) isFull() bool {
	return int(table.used) == len(table.entries) || table.index != nil && int(table.tags) == len(table.entries)
}

// add appends an entry for a key that is absent from a table that is not full.
func (table *dictTable) add(hash int, key, value Value) {
	table.put(table.used, hash, key, value)
	table.used++
}

// put is add for an entry that is empty or deleted.
func (table *dictTable) put(i uint32, hash int, key, value Value) {
	e := table.entry(int(i))
	e.hash, e.value, e.key = hash, value, key
	table.enter(i, hash)
}

// enter lets searches find entry i.
func (table *dictTable) enter(i uint32, hash int) {
	if table.index == nil {
		shift := i % smallTable * 8
		table.tags = table.tags&^(0xff<<shift) | hashTag(hash)<<shift
		return
	}
	p := probe{uint(hash), uint(hash)}
	for *table.slot(p.position) != 0 {
		p = p.advance()
	}
	*table.slot(p.position) = table.filter(hash) | (i + 1)
	table.tags++
}

// resized returns a table of the given capacity with the live entries of this one.
func (table *dictTable) resized(capacity int) *dictTable {
	resized := newDictTable(capacity)
	used, entries := 0, table.entries[:table.used]
	fence.Loads()
	for _, e := range entries {
		if !e.key.IsNull() && !e.value.IsNull() && used < len(resized.entries) {
			resized.entries[used] = e
			resized.enter(uint32(used), e.hash)
			used++
		}
	}
	resized.used = uint32(used)
	return resized
}

// copied is resized for a table with size items that no other thread is changing.
func (table *dictTable) copied(size int) *dictTable {
	if int(table.used) != size || size <= len(table.entries)/2 && len(table.entries) > smallTable/2 {
		return table.resized(size)
	}
	clone := newDictTable(len(table.entries))
	copy(clone.entries, table.entries[:size])
	if table.index != nil {
		copy(unsafe.Slice(clone.index, clone.mask+1), unsafe.Slice(table.index, table.mask+1))
	}
	clone.tags, clone.used = table.tags, table.used
	return clone
}

// grownCapacity fills the index of a table about twice as large as size needs.
func grownCapacity(size int) int {
	if size < smallTable {
		return max(size+1, smallTable/2)
	}
	return 1 << bits.Len(uint(size*3-1)) * 2 / 3
}

// TableBytes returns the size of the storage.
func (d *Dict) TableBytes() int {
	table := d.table
	if table == emptyTable {
		return 0
	}
	return int(unsafe.Sizeof(*table)) + len(table.entries)*int(unsafe.Sizeof(dictEntry{})) + int(table.mask)*4
}
