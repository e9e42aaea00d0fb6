package object

import "math/bits"

// Lookups that are sure to run no Python code. Machine code keeps what it knows across them.

// Unsure is the answer of a peek when only Python code could tell.
var Unsure = New[Object](ObjectType).Value()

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

// plainHash returns the hash of an immediate, a str, bytes, a bool, None, or an object that is hashed by its identity.
func plainHash(key Value) (hash int, ok bool) {
	switch {
	case key.IsSmallInt():
		return HashInt(key.SmallInt()), true
	case key.IsSmallFloat():
		return HashFloat(key.SmallFloat()), true
	case key.Is(StrType):
		return Cast[Str](key).Hash(), true
	case key.Is(BytesType):
		return Cast[Bytes](key).Hash(), true
	case key.IsBool():
		return int(Cast[BigInt](key).Low), true
	case key.IsNone():
		return HashOfNone, true
	}
	return HashIdentity(key), key.Type().HashesByIdentity()
}

// HashesByIdentity reports whether the class has object's __hash__.
func (typ *Type) HashesByIdentity() bool { return SameSlot(&typ.Slots.Hash, &ObjectType.Slots.Hash) }

// quickHash is plainHash, and takes a tuple of such things too.
func quickHash(key Value) (hash int, ok bool) {
	if !key.Is(TupleType) {
		return plainHash(key)
	}
	state, n := uint64(xxPrime5), int(Cast[Tuple](key).length.n)
	for i := range n {
		item := Cast[Tuple](key).At(i)
		if hash = knownHash(item); hash == 0 {
			if hash, ok = plainHash(item); !ok {
				return 0, false
			}
		}
		state = mixItem(state, hash)
	}
	return finishTupleHash(state, n), true
}

// Peek returns the value under key, or Null, or Unsure.
func (d *Dict) Peek(key Value) Value {
	hash, ok := knownHash(key), true
	if hash == 0 {
		hash, ok = quickHash(key)
	}
	if !ok {
		return Unsure
	}
	if e, sure := d.table.locate(key, hash); sure {
		return e.valueFor(hash)
	}
	return Unsure
}

// Peek returns True if the set has item, or Null, or Unsure.
func (s *Set) Peek(item Value) Value {
	hash, ok := knownHash(item), true
	if hash == 0 {
		hash, ok = quickHash(item)
	}
	if !ok {
		return Unsure
	}
	switch e, found := s.current().locate(item, hash); {
	case e == nil:
		return Unsure
	case found:
		return True
	}
	return Null
}

// PeekTuple is Peek of a dict or a set, for a short tuple that need not be made.
func PeekTuple(container Value, items []Value) Value {
	var room TupleRoom
	room.tuple = Tuple{Object{&TupleType.root}, count{uint32(len(items)), countTag}}
	for i := range min(len(items), MaxPeekedItems) { // quicker than a call to copy so few
		room.items[i] = items[i]
	}
	if container.hasKind(KindDict) {
		return Cast[Dict](container).Peek(room.tuple.Value())
	}
	return Cast[Set](container).Peek(room.tuple.Value())
}

// MaxPeekedItems is the most that PeekTuple takes.
const MaxPeekedItems = len(TupleRoom{}.items)

// Put is Set, but does nothing and reports false where that would need a lock, Python code or a binding.
func (d *Dict) Put(t *Thread, key, value Value) (done bool, err error) {
	hash, ok := knownHash(key), true
	if hash == 0 {
		hash, ok = quickHash(key)
	}
	if !ok || t.Shared || d.bindings != nil {
		return false, nil
	}
	switch e, sure := d.table.locate(key, hash); {
	case !sure:
		return false, nil
	case e != nil:
		e.value = value
	case d.table.isFull():
		return true, d.SetHashed(t, key, hash, value)
	default:
		d.table.add(hash, key, value)
		d.size++
	}
	return true, nil
}

// Put is Add, as Dict.Put is Set.
func (s *Set) Put(t *Thread, item Value) (done bool, err error) {
	hash, ok := knownHash(item), true
	if hash == 0 {
		hash, ok = quickHash(item)
	}
	if !ok || t.Shared {
		return false, nil
	}
	if s.tryAdd(item, hash) {
		return true, nil
	}
	if e, found := s.current().locate(item, hash); e == nil || found {
		return found, nil
	}
	return true, s.AddHashed(t, item, hash)
}

// PositionFrom returns the position of the first item that is not before the given one, or -1.
func (d *Dict) PositionFrom(position int) int {
	if key, _, next := d.Next(position); !key.IsNull() {
		return next - 1
	}
	return -1
}

// PositionFrom is that of a dict. Whether an entry is used cannot be predicted, so it looks at eight
// with no branch between them.
func (s *Set) PositionFrom(position int) int {
	entries := s.current().entries
	for ; uint(position)+8 <= uint(len(entries)); position += 8 {
		e := (*[8]setEntry)(entries[position:])
		low, high := e[0].used()|e[1].used()<<1|e[2].used()<<2|e[3].used()<<3, e[4].used()|e[5].used()<<1|e[6].used()<<2|e[7].used()<<3
		if used := low | high<<4; used != 0 {
			return position + bits.TrailingZeros8(used)
		}
	}
	for ; uint(position) < uint(len(entries)); position++ {
		if !entries[position].key.IsNull() {
			return position
		}
	}
	return -1
}
