package object

import "unsafe"

// A Tuple is followed in memory by its items, and a long one of the plain type by room for its hash.
type Tuple struct {
	Object
	length count
}

// headerWords precede the items of a tuple or a list's block.
const headerWords = 2

// EmptyTuple is ().
var EmptyTuple = allocTuple(TupleType, 0)

// NewTuple returns a tuple of the given items, which it copies.
func NewTuple(items ...Value) *Tuple {
	if len(items) == 0 {
		return EmptyTuple
	}
	tuple := allocTuple(TupleType, len(items))
	copyValues(wordAt(unsafe.Pointer(tuple), headerWords), items)
	return tuple
}

// NewPair returns the tuple (a, b).
func NewPair(a, b Value) *Tuple {
	pair := (*Tuple)(AllocWords(headerWords + 2))
	*pair = Tuple{Object{&TupleType.root}, count{2, countTag}}
	*wordAt(unsafe.Pointer(pair), headerWords), *wordAt(unsafe.Pointer(pair), headerWords+1) = a, b
	return pair
}

// A TupleRoom is space on Go's stack for a small tuple that nothing keeps.
type TupleRoom struct {
	tuple Tuple
	items [6]Value
}

// Tuple is AllocTuple, in the room if the items fit.
func (room *TupleRoom) Tuple(n int) *Tuple {
	if n > len(room.items) {
		return AllocTuple(n)
	}
	room.tuple = Tuple{Object{&TupleType.root}, count{uint32(n), countTag}}
	return &room.tuple
}

// AllocTuple returns a tuple of n items, which the caller stores through Items
// before anything else sees the tuple.
func AllocTuple(n int) *Tuple {
	if n == 0 {
		return EmptyTuple
	}
	return allocTuple(TupleType, n)
}

// NewTupleOf returns an instance of cls, a subclass of tuple, with the given
// items. Hidden ones follow them in memory and do not count towards its length.
func NewTupleOf(cls *Type, items []Value, hidden ...Value) *Tuple {
	tuple := allocTuple(cls, len(items)+len(hidden))
	all := tuple.Items()
	copy(all[copy(all, items):], hidden)
	tuple.length.n = uint32(len(items))
	return tuple
}

func allocTuple(cls *Type, n int) *Tuple {
	var tuple *Tuple
	switch {
	case n >= minHashedItems && cls == TupleType:
		tuple = (*Tuple)(AllocWords(headerWords + n + len(tupleHash{})))
	case cls.Flags&hasPrefix == 0:
		tuple = (*Tuple)(AllocWords(headerWords + n))
	default:
		tuple = (*Tuple)(unsafe.Add(AllocWords(1+headerWords+n), WordSize))
	}
	tuple.shape, tuple.length = &cls.root, count{uint32(n), countTag}
	return tuple
}

// AsTuple returns v if it is a tuple or an instance of a subclass.
func (v Value) AsTuple() (*Tuple, bool) { return asKind[Tuple](v, KindTuple) }

// Len returns the number of items. A nil tuple of keyword names has none.
func (tuple *Tuple) Len() int {
	if tuple == nil {
		return 0
	}
	return int(tuple.length.n)
}

// At returns item i without checking that it exists.
func (tuple *Tuple) At(i int) Value { return *wordAt(unsafe.Pointer(tuple), headerWords+i) }

// Items returns the items, which the caller must not change.
func (tuple *Tuple) Items() []Value {
	if tuple.Len() == 0 {
		return nil // a pointer past the header would lie in the next allocation
	}
	return unsafe.Slice(wordAt(unsafe.Pointer(tuple), headerWords), tuple.length.n)
}

// MaxShortTuple is the most items of a tuple that ends with them, as those that machine code allocates do.
const MaxShortTuple = minHashedItems - 1

const minHashedItems = 16

// A tupleHash has the halves of a hash as immediates, or Nulls.
type tupleHash [2]Value

func (tuple *Tuple) hasHashRoom() bool {
	return tuple.length.n >= minHashedItems && tuple.shape == &TupleType.root
}

func (tuple *Tuple) hashRoom() *tupleHash {
	return (*tupleHash)(unsafe.Pointer(wordAt(unsafe.Pointer(tuple), headerWords+int(tuple.length.n))))
}

// cachedHash returns what cacheHash was given, or noHash.
func (tuple *Tuple) cachedHash() int {
	if tuple.hasHashRoom() {
		if halves := *tuple.hashRoom(); !halves[0].IsNull() && !halves[1].IsNull() {
			return halves[0].SmallInt()<<32 | halves[1].SmallInt()
		}
	}
	return noHash
}

func (tuple *Tuple) cacheHash(hash int) int {
	if tuple.hasHashRoom() {
		*tuple.hashRoom() = tupleHash{SmallInt(hash >> 32), SmallInt(int(uint32(hash)))}
	}
	return hash
}
