package object

import (
	"math/bits"
	"unsafe"

	"github.com/krait/krait/internal/fence"
)

// A keyColumn holds the keys of a dict or a set, with Null where there is none. The hash of an int or a str is
// evident, and so is one made from an address. A column of hashes is added only with the first key of another sort.
//
// Its capacity never changes. Either column may be replaced by a copy, which a racing reader need not notice.
type keyColumn struct {
	keys      *Value
	hashes    *int
	capacity  uint32
	kind      keyKind
	unscanned bool // the collector does not look at the keys
	shared    bool // other dicts use the same keys, so they must not change
}

// A keyKind says what a column is ready to hold. Each kind includes those before it.
type keyKind uint8

const (
	intKeys keyKind = iota
	evidentKeys
	anyKeys
)

func kindOfKey(key Value, hash int) keyKind {
	switch {
	case key.IsSmallInt():
		return intKeys
	case hash == HashIdentity(key) || key.Is(StrType):
		return evidentKeys
	}
	return anyKeys
}

// prepare makes a new column. The keys go in room, unless that is nil.
func (c *keyColumn) prepare(capacity int, kind keyKind, room *Value) {
	if c.capacity, c.kind, c.keys = uint32(capacity), kind, room; room == nil {
		c.keys, c.unscanned = allocKeys(capacity, kind), kind == intKeys
	}
	if kind == anyKeys {
		c.hashes = (*int)(allocScalars(capacity))
	}
}

func allocKeys(n int, kind keyKind) *Value {
	if kind == intKeys {
		return (*Value)(allocScalars(n))
	}
	return (*Value)(AllocWords(n))
}

func (c *keyColumn) key(i int) *Value { return wordAt(unsafe.Pointer(c.keys), i) }

func (c *keyColumn) storedHash(i int) *int {
	return (*int)(unsafe.Add(unsafe.Pointer(c.hashes), i*WordSize))
}

// hashAt returns the hash of a key that was read from position i.
func (c *keyColumn) hashAt(i int, key Value) int {
	switch {
	case c.hashes != nil:
		return *c.storedHash(i)
	case key.IsSmallInt():
		return HashInt(key.SmallInt())
	case key.Is(StrType):
		return Cast[Str](key).Hash()
	}
	return HashIdentity(key)
}

// withHashes takes keys that have their positions in place of their hashes, and mends that.
func (c *keyColumn) withHashes(batch []HashedKey) []HashedKey {
	for i, item := range batch {
		if c.hashes != nil {
			batch[i].Hash = *c.storedHash(item.Hash)
		} else if hash, ok := knownHash(item.Key); ok {
			batch[i].Hash = hash
		} else {
			batch[i].Hash = c.hashAt(item.Hash, item.Key)
		}
	}
	return batch
}

// takes reports whether the column is ready for key.
func (c *keyColumn) takes(key Value, hash int) bool {
	return c.kind == anyKeys || kindOfKey(key, hash) <= c.kind
}

// store is for a key that the column takes.
func (c *keyColumn) store(i int, key Value, hash int) {
	if c.hashes != nil {
		*c.storedHash(i) = hash
	}
	*c.key(i) = key
}

// widenFor makes the column take key.
func (c *keyColumn) widenFor(key Value, hash int) {
	if c.kind = kindOfKey(key, hash); c.unscanned {
		c.replaceKeys()
	}
	if c.kind == anyKeys {
		hashes := unsafe.Slice((*int)(allocScalars(int(c.capacity))), c.capacity)
		for i := range hashes {
			if key := *c.key(i); !key.IsNull() {
				hashes[i] = c.hashAt(i, key)
			}
		}
		fence.Stores()
		c.hashes = &hashes[0]
	}
}

// replaceKeys moves the keys to new memory of the sort that their kind needs.
func (c *keyColumn) replaceKeys() {
	n := int(c.capacity)
	keys := allocKeys(n, c.kind)
	copyWords(keys, c.keys, n, c.kind == intKeys)
	fence.Stores()
	c.keys, c.unscanned = keys, c.kind == intKeys
}

// copyFrom fills a new column with the first n keys of another of its kind.
func (c *keyColumn) copyFrom(source *keyColumn, n int) {
	copyWords(c.keys, source.keys, n, c.unscanned)
	if c.hashes != nil {
		copy(unsafe.Slice(c.hashes, n), unsafe.Slice(source.hashes, n))
	}
}

// match compares key with the one at position i, which is not the same object. It returns that one if they are
// equal, Null if they differ, and Unsure if only Python code could tell.
func (c *keyColumn) match(i int, key Value, hash int) Value {
	stored := *c.key(i)
	if stored.IsNull() {
		return Value{}
	}
	switch equal, sure := plainlyEqual(stored, key, maxPlainNesting); {
	case equal:
		return stored
	case !sure && c.hashAt(i, stored) == hash:
		return Unsure
	}
	return Value{}
}

// columnBytes returns the size of the keys and hashes.
func (c *keyColumn) columnBytes() int {
	if c.hashes != nil {
		return 2 * int(c.capacity) * WordSize
	}
	return int(c.capacity) * WordSize
}

// Both kinds of table sift their keys by tags: seven bits of the hash, under a bit that marks the byte as used.
const (
	golden   = 0x9E3779B97F4A7C15
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func hashTag(hash int) uint64 { return uint64(hash)*golden>>57 | 0x80 }

// tagsLike has the top bit set in each byte of tags that may be the tag of hash.
func tagsLike(tags uint64, hash int) uint64 {
	difference := tags ^ hashTag(hash)*lowBits
	return (difference - lowBits) &^ difference & highBits
}

// firstTag returns the number of the lowest byte that is marked.
func firstTag(marks uint64) int { return bits.TrailingZeros64(marks) / 8 }
