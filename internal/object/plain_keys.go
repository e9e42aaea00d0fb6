package object

// Most keys are plain: they can be hashed, and mostly compared, without Python code.

// noHash is what no object hashes to.
const noHash = -1

// Tuples are plain up to this depth. The inner ones must be short, since one may be reached many ways.
const maxPlainNesting, maxPlainInnerItems = 3, minHashedItems

func isTooDeep(items, nesting int) bool {
	return nesting == 0 || items > maxPlainInnerItems && nesting < maxPlainNesting
}

// knownHash returns the hash of a natural number, or of a str that has been hashed.
func knownHash(key Value) (hash int, ok bool) {
	if n := key.Bits() - IntBias; n < MaxSmallInt {
		return int(n), true
	}
	if key.Is(StrType) {
		hash = Cast[Str](key).meta >> strFlagBits
	}
	return hash, hash != 0
}

// quickHash returns the hash of a plain key, or noHash.
func quickHash(key Value) int { return plainHash(key, maxPlainNesting) }

func plainHash(key Value, nesting int) int {
	if hash, ok := knownHash(key); ok {
		return hash
	}
	tuple := Cast[Tuple](key)
	if !key.Is(TupleType) && (!key.hasKind(KindTuple) || !actsAs(key, TupleType)) {
		return atomHash(key)
	}
	state, n := uint64(xxPrime5), int(tuple.length.n)
	if n >= minHashedItems || nesting == 0 {
		if hash := tuple.cachedHash(); hash != noHash || isTooDeep(n, nesting) {
			return hash
		}
	}
	for i := range n {
		hash, ok := knownHash(tuple.At(i))
		if !ok {
			if hash = plainHash(tuple.At(i), nesting-1); hash == noHash {
				return noHash
			}
		}
		state = mixItem(state, hash)
	}
	return tuple.cacheHash(finishTupleHash(state, n))
}

func atomHash(key Value) int {
	switch typ := key.Type(); {
	case key.IsSmallInt():
		return HashInt(key.SmallInt())
	case key.IsSmallFloat():
		return HashFloat(key.SmallFloat())
	case typ == StrType:
		return Cast[Str](key).Hash()
	case key.IsBool():
		return int(Cast[BigInt](key).Low)
	case typ.HashesByIdentity():
		return HashIdentity(key)
	case actsAs(key, StrType):
		return Cast[Str](key).Hash()
	case actsAs(key, IntType):
		if n, ok := key.AsInt(); ok {
			return HashInt(n)
		}
	case typ == BytesType:
		return Cast[Bytes](key).Hash()
	case typ == FrozenSetType:
		return Cast[Set](key).FrozenHash()
	case typ == NoneType:
		return HashOfNone
	}
	return noHash
}

// HashesByIdentity reports whether the class has object's __hash__.
func (typ *Type) HashesByIdentity() bool { return SameSlot(&typ.Slots.Hash, &ObjectType.Slots.Hash) }

// PlainlyDiffers reports whether it is quick to see that a is not b, and does not equal it.
func PlainlyDiffers(a, b Value) bool {
	if a == b {
		return false
	}
	equal, sure := plainlyEqual(a, b, maxPlainNesting)
	return sure && !equal
}

// plainlyEqual compares two objects that are not the same one, and is not sure where that might take Python code.
func plainlyEqual(a, b Value, nesting int) (equal, sure bool) {
	switch {
	case a.Is(StrType) && b.Is(StrType):
		return Cast[Str](a).text == Cast[Str](b).text, true
	case a.Is(TupleType) && b.Is(TupleType):
	case !a.hasKind(KindTuple) || !actsAs(a, TupleType) || !actsAs(b, TupleType):
		return atomsEqual(a, b)
	}
	left, right := Cast[Tuple](a), Cast[Tuple](b)
	n := int(left.length.n)
	if n != int(right.length.n) || isTooDeep(n, nesting) {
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

func atomsEqual(a, b Value) (equal, sure bool) {
	switch kind := a.Kind(); {
	case a.IsSmallInt() && b.IsSmallInt():
		return false, true
	case kind != b.Kind():
	case kind == KindInt && actsAs(a, IntType) && actsAs(b, IntType):
		x, fits := a.AsInt()
		y, alsoFits := b.AsInt()
		return x == y && fits && alsoFits, fits && alsoFits
	case kind == KindStr && actsAs(a, StrType) && actsAs(b, StrType):
		return Cast[Str](a).text == Cast[Str](b).text, true
	case a.IsSmallFloat() && b.IsSmallFloat():
		return a.SmallFloat() == b.SmallFloat(), true
	case a.Is(BytesType) && b.Is(BytesType):
		return Cast[Bytes](a).data == Cast[Bytes](b).data, true
	case a.Is(FrozenSetType) && b.Is(FrozenSetType):
		return Cast[Set](a).plainlyEquals(Cast[Set](b))
	case a.Is(ListType) && b.Is(ListType):
		return false, Cast[List](a).Len() != Cast[List](b).Len()
	}
	return false, isAloof(a) && isAloof(b)
}

// actsAs reports whether v is hashed and compared as an instance of a core type is, like a named tuple or an IntEnum.
func actsAs(v Value, typ *Type) bool {
	shape := v.AnyShape()
	return shape.Kind == typ.root.Kind && (shape.Type == typ || shape.Type.inheritsEquality(typ))
}

func (typ *Type) inheritsEquality(base *Type) bool {
	return SameSlot(&typ.Slots.Hash, &base.Slots.Hash) && SameSlot(&typ.Slots.Compare[Equal], &base.Slots.Compare[Equal])
}

// isAloof holds of values that are unequal to each other unless they are the same one, two strs or two tuples.
func isAloof(v Value) bool {
	if !v.IsPointer() {
		return v.IsSmallInt()
	}
	if kind := v.Shape().Kind; kind == KindInt || kind == KindStr || kind == KindTuple {
		return v.Is(StrType) || v.Is(TupleType)
	}
	return v.IsNone() || SameSlot(&v.Shape().Type.Slots.Compare[Equal], &ObjectType.Slots.Compare[Equal])
}

// plainlyEquals is sure of two frozensets if they are small, and the hashes of their items are evident.
func (s *Set) plainlyEquals(other *Set) (equal, sure bool) {
	table, theirs := s.current(), other.current()
	if s.size != other.size {
		return false, true
	} else if s.size > maxPlainInnerItems || max(table.kind, theirs.kind) == anyKeys {
		return false, false
	}
	for i := table.next(0); i >= 0; i = table.next(i + 1) {
		item := *table.key(i)
		if item.IsPointer() && !isAloof(item) {
			return false, false
		} else if _, found := theirs.locate(item, table.hashAt(i, item)); found.IsNull() || found.isUnsure() {
			return false, found.IsNull()
		}
	}
	return true, true
}
