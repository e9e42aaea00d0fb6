package object

import (
	"math/bits"

	"github.com/krait/krait/internal/heap"
)

// A setTable is open-addressed, has a power of two entries, and is never full.
type setTable struct {
	entries  []setEntry
	occupied int // entries that hold an item or once did
}

// A setEntry with a Null key is unused, unless its hash is removedHash.
type setEntry struct {
	hash int
	key  Value
}

const (
	removedHash    = -1 // which no object has
	smallestSet    = 8
	adjacentProbes = 9
	largeSet       = 50000 // from here on a set grows by less
	largeStrSet    = 64    // the same for a set of strs
)

var emptySetTable = &setTable{entries: make([]setEntry, smallestSet)}

// newSetTable returns the smallest table with more than n entries.
func newSetTable(n int) *setTable {
	switch size := 1 << bits.Len(uint(n)); {
	case size <= smallestSet:
		small := heap.New[inlineSetTable[[smallestSet]setEntry]]()
		small.entries = small.storage[:]
		return &small.setTable
	case size == 4*smallestSet: // where a growing set goes next
		medium := heap.New[inlineSetTable[[4 * smallestSet]setEntry]]()
		medium.entries = medium.storage[:]
		return &medium.setTable
	default:
		return &setTable{entries: heap.Touch(makeScanned[setEntry](size))}
	}
}

type inlineSetTable[Entries any] struct {
	setTable
	storage Entries
}

// isCrowdedBy reports whether n more entries would leave too few unused.
func (table *setTable) isCrowdedBy(n int) bool {
	return (table.occupied+n)*5 >= (len(table.entries)-1)*3
}

// A setProbe visits runs of adjacent entries, and between runs jumps by the high bits of the hash.
type setProbe struct{ start, offset, jump uint }

func (table *setTable) probe(hash int) setProbe {
	return setProbe{uint(hash) & uint(len(table.entries)-1), 0, uint(hash)}
}

func (table *setTable) at(p setProbe) *setEntry { return &table.entries[p.start+p.offset] }

func (table *setTable) advance(p setProbe) setProbe {
	mask := uint(len(table.entries) - 1)
	if p.offset < adjacentProbes && p.start+adjacentProbes <= mask {
		return setProbe{p.start, p.offset + 1, p.jump}
	}
	return setProbe{(p.start*5 + 1 + p.jump>>5) & mask, 0, p.jump >> 5}
}

// locate is [Set.find] for the usual case. It returns nil where it would have to run Python code.
func (table *setTable) locate(item Value, hash int) (e *setEntry, found bool) {
	var reusable *setEntry
	for p := table.probe(hash); ; p = table.advance(p) {
		switch e = table.at(p); {
		case e.key == item:
			return e, true
		case e.hash == 0 && e.key.IsNull():
			if reusable != nil {
				return reusable, false
			}
			return e, false
		case e.hash == removedHash:
			reusable = e
		case e.hash == hash && surelyEqual(e.key, item):
			return e, true
		case e.hash == hash:
			return nil, false
		}
	}
}

// The verdicts of glance, which is zero if it cannot tell.
const isPresent, isAbsent = 1, 2

// glance looks at the first few entries of an item's probe. No branch depends on what
// they hold, so the processor goes on to the next item while it waits for them.
func (table *setTable) glance(item setEntry) uint8 {
	start := table.probe(item.hash).start
	if start+adjacentProbes >= uint(len(table.entries)) {
		return 0
	}
	run := (*[4]setEntry)(table.entries[start:])
	same := bit(run[0].key == item.key) | bit(run[1].key == item.key) | bit(run[2].key == item.key) | bit(run[3].key == item.key)
	alike := bit(run[0].hash == item.hash) | bit(run[1].hash == item.hash) | bit(run[2].hash == item.hash) | bit(run[3].hash == item.hash)
	ends := run[0].unused() | run[1].unused() | run[2].unused() | run[3].unused()
	return same*isPresent | (ends&^(alike|same))*isAbsent
}

// fetch brings into the cache what glance will read for the chosen items. Its result only keeps the loads from being dropped.
//
//go:noinline
func (table *setTable) fetch(items []setEntry, chosen []uint8) (mixed int) {
	for _, i := range chosen {
		hash := items[i].hash
		mixed ^= table.at(table.probe(hash)).hash ^ table.at(table.probe(hash+3)).hash
	}
	return mixed
}

func (e *setEntry) unused() uint8 { return bit(uint64(e.hash)|e.key.Bits() == 0) }

func (e *setEntry) used() uint8 { return bit(!e.key.IsNull()) }

func bit(set bool) uint8 {
	if set {
		return 1
	}
	return 0
}

// addAll copies items, which are all new, into a table that has never had a removal.
func (table *setTable) addAll(entries []setEntry) {
	for _, e := range entries {
		if e.key.IsNull() {
			continue
		}
		p := table.probe(e.hash)
		for !table.at(p).key.IsNull() {
			p = table.advance(p)
		}
		*table.at(p) = e
		table.occupied++
	}
}
