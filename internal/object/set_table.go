package object

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/krait/krait/internal/heap"
)

// A setTable is open-addressed, has a power of two entries, and is never full. Each entry has a tag, and
// searches and walks read eight of those at a time, so they touch only the keys that they want.
type setTable struct {
	keyColumn
	tags     *uint8 // followed by a word that may be read, and means nothing
	occupied int    // entries that hold an item or once did
}

const (
	unusedTag  = 0
	removedTag = 0x40

	smallestSet    = 8
	adjacentProbes = 9
)

var emptySetTable = func() *setTable {
	empty := new(inlineSetTable[[smallestSet]uint8, [smallestSet]Value])
	empty.tags, empty.keys, empty.capacity = &empty.tagRoom[0], &empty.keyRoom[0], smallestSet
	return &empty.setTable
}()

type inlineSetTable[Tags, Keys any] struct {
	setTable
	tagRoom Tags
	keyRoom Keys
}

// newSetTable returns the smallest table with more than n entries.
func newSetTable(n int, kind keyKind) (table *setTable) {
	var room *Value
	size := max(smallestSet, 1<<bits.Len(uint(n)))
	switch size {
	case 8:
		small := heap.New[inlineSetTable[[8]uint8, [8]Value]]()
		table, small.tags, room = &small.setTable, &small.tagRoom[0], &small.keyRoom[0]
	case 16:
		small := heap.New[inlineSetTable[[16]uint8, [16]Value]]()
		table, small.tags, room = &small.setTable, &small.tagRoom[0], &small.keyRoom[0]
	case 32:
		small := heap.New[inlineSetTable[[32]uint8, [32]Value]]()
		table, small.tags, room = &small.setTable, &small.tagRoom[0], &small.keyRoom[0]
	default:
		table = heap.New[setTable]()
		table.tags = &heap.Touch(unsafe.Slice((*uint8)(allocScalars(size/WordSize+1)), size))[0]
	}
	if table.prepare(size, kind, room); room == nil {
		heap.Touch(unsafe.Slice(table.keys, size))
	}
	return table
}

// isCrowdedBy reports whether n more entries would leave too few unused.
func (table *setTable) isCrowdedBy(n int) bool {
	return (table.occupied+n)*5 >= (int(table.capacity)-1)*3
}

func (table *setTable) tag(i int) *uint8 { return (*uint8)(unsafe.Add(unsafe.Pointer(table.tags), i)) }

func (table *setTable) eightTags(i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Pointer(table.tag(i)))[:])
}

// These have the top bit set in each byte whose tag is as they say.
func unusedTags(tags uint64) uint64  { return ^(tags | tags<<1) & highBits }
func removedTags(tags uint64) uint64 { return ^tags & (tags << 1) & highBits }

// A setProbe visits runs of ten adjacent entries, or single entries too near the end for that, and between them
// jumps by the high bits of the hash. A run is seen as its first eight entries and then its last eight.
type setProbe struct {
	start, at int
	jump      uint
}

func (table *setTable) probe(hash int) setProbe {
	start := hash & int(table.capacity-1)
	return setProbe{start, start, uint(hash)}
}

func (table *setTable) isRun(p setProbe) bool { return p.start+adjacentProbes < int(table.capacity) }

// look returns the tags where a probe is, and a mask of the bytes that count.
func (table *setTable) look(p setProbe) (tags, window uint64) {
	if table.isRun(p) {
		return table.eightTags(p.at), highBits
	}
	return uint64(*table.tag(p.at)), 0x80
}

// unseen takes out of a window the entries that the step before had too.
func (p setProbe) unseen(window uint64) uint64 {
	if p.at != p.start {
		return window << ((p.start + 8 - p.at) * 8)
	}
	return window
}

func (table *setTable) advance(p setProbe) setProbe {
	if p.at == p.start && table.isRun(p) {
		return setProbe{p.start, p.start + adjacentProbes + 1 - 8, p.jump}
	}
	start := (p.start*5 + 1 + int(p.jump>>5)) & int(table.capacity-1)
	return setProbe{start, start, p.jump >> 5}
}

// locate is [Set.find] for the usual case. It returns the position of item and the equal one that is there, or
// that of the unused entry that ended the search and Null. It gives Unsure where it would have to run Python code.
func (table *setTable) locate(item Value, hash int) (i int, found Value) {
	for p := table.probe(hash); ; p = table.advance(p) {
		tags, window := table.look(p)
		for like := tagsLike(tags, hash) & window; like != 0; like &= like - 1 {
			i = p.at + firstTag(like)
			if found = *table.key(i); found == item {
				return i, found
			} else if found = table.match(i, item, hash); !found.IsNull() {
				return i, found
			}
		}
		if unused := unusedTags(tags) & window; unused != 0 {
			return p.at + firstTag(unused), Value{}
		}
	}
}

// vacancy returns where a new item goes: in the last removed entry before an unused one, or else in that.
func (table *setTable) vacancy(hash int) int {
	for p, reusable := table.probe(hash), -1; ; p = table.advance(p) {
		tags, window := table.look(p)
		unused := unusedTags(tags) & window
		if removed := removedTags(tags) & window & (unused - 1) &^ unused; removed != 0 {
			reusable = p.at + (bits.Len64(removed)-1)/8
		}
		switch {
		case unused == 0:
		case reusable >= 0:
			return reusable
		default:
			return p.at + firstTag(unused)
		}
	}
}

// holds reports whether that very item is at position i. Its tag spares most others a look at the key.
func (table *setTable) holds(i int, item Value, hash int) bool {
	return *table.tag(i) == uint8(hashTag(hash)) && *table.key(i) == item
}

func (table *setTable) place(i int, item Value, hash int) {
	table.store(i, item, hash)
	*table.tag(i) = uint8(hashTag(hash))
}

func (table *setTable) remove(i int) { *table.tag(i), *table.key(i) = removedTag, Value{} }

// next returns the position of the first item that is not before the given one, or -1.
func (table *setTable) next(position int) int {
	for capacity := int(table.capacity); uint(position) < uint(capacity); position += 8 {
		if used := table.eightTags(position) & highBits; used != 0 {
			if position += firstTag(used); position < capacity {
				return position
			}
		}
	}
	return -1
}

// usedFrom has a bit for each item among a batch's worth of entries. Which entries are used cannot be predicted,
// so a loop over these bits is quicker than one over the entries.
func (table *setTable) usedFrom(start int) (used uint32) {
	const gatherHighBits = 0x0002040810204081
	for i := uint(0); i < uint(min(len(keyBatch{}), int(table.capacity)-start)); i += 8 {
		used |= uint32(table.eightTags(start+int(i))&highBits*gatherHighBits>>56) << (i % 32)
	}
	return used
}

// rehashed returns the smallest table with more than n entries, which has these items and is ready for keys of a kind.
func (table *setTable) rehashed(n int, kind keyKind) *setTable {
	rehashed := newSetTable(n, max(kind, table.kind))
	var room keyBatch
	for start := 0; start < int(table.capacity); start += len(room) {
		batch := table.readKeys(start, &room)
		for _, item := range batch {
			i := rehashed.probe(item.Hash).at
			if *rehashed.tag(i) != unusedTag {
				i = rehashed.vacancy(item.Hash)
			}
			rehashed.place(i, item.Key, item.Hash)
		}
		rehashed.occupied += len(batch)
	}
	return rehashed
}

// clone returns a table with the same entries.
func (table *setTable) clone() *setTable {
	n := int(table.capacity)
	clone := newSetTable(n-1, table.kind)
	clone.copyFrom(&table.keyColumn, n)
	copy(unsafe.Slice(clone.tags, n), unsafe.Slice(table.tags, n))
	clone.occupied = table.occupied
	return clone
}
