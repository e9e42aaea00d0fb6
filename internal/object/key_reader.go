package object

import (
	"math/bits"

	"github.com/krait/krait/internal/fence"
)

// A HashedKey is a key of a dict or an item of a set, with its hash.
type HashedKey struct {
	Key  Value
	Hash int
}

// A keyBatch lets a loop over many keys make one call for a few dozen of them.
type keyBatch [32]HashedKey

// A KeyReader gives the items of an iterable with their hashes, which it takes from a set or a plain dict.
// It reads ahead only where a program cannot tell, and survives any change of its source.
type KeyReader struct {
	// Err is why Read gave up, if not for lack of items.
	Err error

	container Value // a set; or a plain dict, list, tuple or ASCII str
	iterator  Value // of anything else
	inert     bool  // the iterator runs no Python code, and its items are ints or strs
	position  int
	given     int // of the keys of a set or a dict
	use       string
	room      keyBatch
}

// Open starts to read an iterable, whose items are for a use such as AsDictKey.
func (r *KeyReader) Open(t *Thread, iterable Value, use string) {
	r.use = use
	if iterable.hasKind(KindSet) || iterable.Is(ListType) || iterable.Is(TupleType) || iterable.Is(DictType) ||
		iterable.Is(StrType) && Cast[Str](iterable).IsASCII() {
		r.container = iterable
		return
	}
	r.iterator, r.Err = t.Iter(iterable)
	r.inert = iterable.Is(StrType) || iterable.Is(RangeType) || iterable.Is(BytesType)
}

// Read returns some keys, which the caller may overwrite, or none at the end. It polls unless it reads a set or a dict.
func (r *KeyReader) Read(t *Thread) (batch []HashedKey) {
	switch {
	case r.Err != nil:
	case r.container.IsNull():
		return r.readIterator(t)
	case r.container.hasKind(KindSet):
		for table := Cast[Set](r.container).current(); len(batch) == 0 && r.position < int(table.capacity); r.position += len(r.room) {
			batch = table.readKeys(r.position, &r.room)
		}
	case r.container.hasKind(KindDict):
		for table := Cast[Dict](r.container).table; len(batch) == 0 && r.position < int(table.used); r.position += len(r.room) {
			batch = table.readKeys(r.position, &r.room)
		}
	default:
		if r.Err = t.Poll(); r.Err != nil {
			return nil
		} else if r.container.hasKind(KindStr) {
			return r.readASCII()
		}
		return r.readSequence(t)
	}
	r.given += len(batch)
	return batch
}

// Left returns about how many keys follow the last batch, or zero if that is not known.
func (r *KeyReader) Left() int {
	switch {
	case r.container.IsNull():
		return 0
	case r.container.hasKind(KindSet):
		return max(0, Cast[Set](r.container).Len()-r.given)
	case r.container.hasKind(KindDict):
		return max(0, Cast[Dict](r.container).Len()-r.given)
	}
	items, _ := r.container.ExactItems()
	return max(0, len(items)-r.position)
}

func (r *KeyReader) readSequence(t *Thread) []HashedKey {
	items, _ := r.container.ExactItems()
	items = items[min(r.position, len(items)):min(r.position+len(r.room), len(items))]
	for n, item := range items {
		hash, ok := knownHash(item)
		if !ok {
			hash = quickHash(item)
		}
		if hash == noHash && n == 0 {
			r.position++
			return r.single(t, item)
		} else if hash == noHash {
			items = items[:n]
			break
		}
		r.room[n] = HashedKey{item, hash}
	}
	r.position += len(items)
	return r.room[:len(items)]
}

func (r *KeyReader) readASCII() []HashedKey {
	rest := Cast[Str](r.container).text[r.position:]
	batch := r.room[:min(len(rest), len(r.room))]
	for i := range batch {
		char := &ASCIIChars[rest[i]&0x7f]
		batch[i] = HashedKey{char.Value(), char.Hash()}
	}
	r.position += len(batch)
	return batch
}

func (r *KeyReader) readIterator(t *Thread) []HashedKey {
	for n := range r.room {
		var item Value
		if item, r.Err = t.Next(r.iterator); item.IsNull() {
			return r.room[:n]
		} else if !r.inert {
			return r.single(t, item)
		}
		hash, ok := knownHash(item)
		if !ok {
			hash, r.Err = t.Hash(item)
		}
		r.room[n] = HashedKey{item, hash}
	}
	return r.room[:]
}

func (r *KeyReader) single(t *Thread, item Value) []HashedKey {
	r.room[0].Key = item
	if r.room[0].Hash, r.Err = t.HashKey(item, r.use); r.Err != nil {
		return nil
	}
	return r.room[:1]
}

// readKeys returns the items among a batch's worth of entries.
func (table *setTable) readKeys(start int, room *keyBatch) []HashedKey {
	n := 0
	for used := table.usedFrom(start); used != 0; used &= used - 1 {
		i := start + bits.TrailingZeros32(used)
		if key := *table.key(i); !key.IsNull() { // another thread may have removed it meanwhile
			room[n] = HashedKey{key, i}
			n++
		}
	}
	return table.withHashes(room[:n])
}

// readKeys returns the keys among a batch's worth of entries.
func (table *dictTable) readKeys(start int, room *keyBatch) []HashedKey {
	n, end := 0, min(start+len(room), int(table.used))
	fence.Loads()
	for i := start; i < end; i++ {
		if key := *table.key(i); !key.IsNull() {
			room[n] = HashedKey{key, i}
			n++
		}
	}
	return table.withHashes(room[:n])
}
