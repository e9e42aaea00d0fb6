package object

import "unsafe"

// Lookups that are sure to run no Python code. Machine code keeps what it knows across them.

var unsure Object

// Unsure is the answer of a peek when only Python code could tell.
var Unsure = unsure.Value()

func init() { unsure.shape = &ObjectType.root }

func (v Value) isUnsure() bool { return v.p == unsafe.Pointer(&unsure) }

// noHash is what no object hashes to.
const noHash = -1

// Tuples are plain keys up to this depth. The inner ones must be short, since one may be reached many ways.
const maxPlainNesting, maxPlainInnerItems = 3, 16

// knownHash returns the hash of a natural number or of a str that has been hashed, or else zero.
func knownHash(key Value) int {
	if n := key.Bits() - IntBias; n < MaxSmallInt {
		return int(n)
	}
	if key.Is(StrType) {
		return Cast[Str](key).meta >> strFlagBits
	}
	return 0
}

// quickHash returns the hash of a plain key, or noHash.
func quickHash(key Value) int { return plainHash(key, maxPlainNesting) }

// plainHash takes an immediate, a str, bytes, a bool, None, an object that is hashed by its identity, or a tuple of such.
func plainHash(key Value, nesting int) int {
	if hash := knownHash(key); hash != 0 {
		return hash
	} else if !key.Is(TupleType) {
		return atomHash(key)
	}
	tuple := Cast[Tuple](key)
	state, n := uint64(xxPrime5), int(tuple.length.n)
	if hash := tuple.cachedHash(); hash != noHash || nesting == 0 || n > maxPlainInnerItems && nesting < maxPlainNesting {
		return hash
	}
	for i := range n {
		hash := knownHash(tuple.At(i))
		if hash == 0 {
			if hash = plainHash(tuple.At(i), nesting-1); hash == noHash {
				return noHash
			}
		}
		state = mixItem(state, hash)
	}
	return tuple.cacheHash(finishTupleHash(state, n))
}

func atomHash(key Value) int {
	switch {
	case key.IsSmallInt():
		return HashInt(key.SmallInt())
	case key.IsSmallFloat():
		return HashFloat(key.SmallFloat())
	case key.Is(StrType):
		return Cast[Str](key).Hash()
	case key.Is(BytesType):
		return Cast[Bytes](key).Hash()
	case key.IsBool():
		return int(Cast[BigInt](key).Low)
	case key.IsNone():
		return HashOfNone
	case key.Type().HashesByIdentity():
		return HashIdentity(key)
	}
	return noHash
}

// HashesByIdentity reports whether the class has object's __hash__.
func (typ *Type) HashesByIdentity() bool { return SameSlot(&typ.Slots.Hash, &ObjectType.Slots.Hash) }

// plainlyEqual compares two objects that are not the same one. It is sure of ints, strs, bytes and tuples of those.
func plainlyEqual(a, b Value, nesting int) (equal, sure bool) {
	switch {
	case !a.IsPointer() || !b.IsPointer():
		return false, a.IsSmallInt() && b.IsSmallInt()
	case a.Shape() != b.Shape():
		return false, false
	case a.Is(StrType) || a.Is(BytesType): // bytes are laid out like a str, as far as the text goes
		return Cast[Bytes](a).data == Cast[Bytes](b).data, true
	case !a.Is(TupleType) || nesting == 0:
		return false, false
	}
	left, right := Cast[Tuple](a), Cast[Tuple](b)
	n := int(left.length.n)
	if n != int(right.length.n) || n > maxPlainInnerItems && nesting < maxPlainNesting {
		return false, false
	}
	for i := range n {
		if x, y := left.At(i), right.At(i); x != y {
			if equal, sure = plainlyEqual(x, y, nesting-1); !equal {
				return false, sure
			}
		}
	}
	return true, true
}

// Peek returns the value under key, or Null, or Unsure.
func (d *Dict) Peek(key Value) Value {
	hash, table := quickHash(key), d.table
	if hash == noHash {
		return Unsure
	}
	return table.valueOf(table.locate(key, hash))
}

// Peek returns True if the set has item, or Null, or Unsure.
func (s *Set) Peek(item Value) Value {
	hash := quickHash(item)
	if hash == noHash {
		return Unsure
	}
	switch _, found := s.current().locate(item, hash); {
	case found.IsNull():
		return Null
	case found.isUnsure():
		return Unsure
	}
	return True
}

// PeekTuple is Peek of a dict or a set, for a short tuple that need not be made.
func PeekTuple(container Value, items []Value) Value {
	var room TupleRoom
	room.tuple = Tuple{Object{&TupleType.root}, count{uint32(len(items)), countTag}}
	for i := range min(len(items), MaxPeekedItems) { // quicker than a call to copy so few
		room.items[i] = items[i]
	}
	key := room.tuple.Value()
	if container.hasKind(KindDict) {
		return Cast[Dict](container).Peek(key)
	}
	return Cast[Set](container).Peek(key)
}

// MaxPeekedItems is the most that PeekTuple takes.
const MaxPeekedItems = len(TupleRoom{}.items)

// Put is Set, but does nothing and reports false where that would need a lock, Python code or a binding.
func (d *Dict) Put(t *Thread, key, value Value) (done bool, err error) {
	return d.putHashed(t, key, quickHash(key), value)
}

func (d *Dict) putHashed(t *Thread, key Value, hash int, value Value) (done bool, err error) {
	if hash == noHash || t.Shared || d.bindings != nil {
		return false, nil
	}
	table := d.table
	switch i, found := table.locate(key, hash); {
	case i >= 0:
		*table.value(i) = value
	case found.isUnsure():
		return false, nil
	case table.isFull():
		return true, d.SetHashed(t, key, hash, value)
	default:
		table.add(hash, key, value)
		d.size++
	}
	return true, nil
}

// Put is Add, as Dict.Put is Set.
func (s *Set) Put(t *Thread, item Value) (done bool, err error) {
	hash := quickHash(item)
	if hash == noHash || t.Shared {
		return false, nil
	}
	return s.addPlainly(t, item, hash)
}

// PositionFrom returns the position of the first item that is not before the given one, or -1.
func (d *Dict) PositionFrom(position int) int {
	if key, _, next := d.Next(position); !key.IsNull() {
		return next - 1
	}
	return -1
}

// PositionFrom is that of a dict.
func (s *Set) PositionFrom(position int) int { return s.current().next(position) }
