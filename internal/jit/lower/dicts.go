package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// A search of a dict or a set takes its first step here, which usually ends it, and otherwise goes on in Go. With
// keys that need no Python code, it leaves what is known about the rest of memory as it was.

// dictMemory includes that of sets.
var dictMemory = dictParts.Set() | dictValues.Set()

// actsAsDict reports whether objects of a shape are dicts, and have that method of dict's.
func (tr *translator) actsAsDict(shape *object.Shape, method string) bool {
	return shape.Type == object.DictType || shape.Kind == object.KindDict && tr.inherits(shape.Type, object.DictType, method)
}

// findsAsDict reports whether a subscript of such an object gives what it has stored, if it has the key. That
// holds of every built-in type of dict.
func (tr *translator) findsAsDict(shape *object.Shape) bool {
	return shape.Kind == object.KindDict && (!shape.Type.IsHeap() || tr.inherits(shape.Type, shape.Type.Layout, "__getitem__"))
}

// canPeek reports whether the keys seen here are likely to be found without Python code.
func (tr *translator) canPeek(key input) bool {
	if tr.kinds(key).Only(profile.Number | profile.Text) {
		return true
	}
	shapes, complete := tr.likelyShapes(key.Value, key.seen)
	return complete && len(shapes) > 0 && !slices.ContainsFunc(shapes, func(shape *object.Shape) bool {
		typ := shape.Type
		return typ != object.TupleType && typ != object.StrType && typ != object.BytesType && !typ.HashesByIdentity()
	})
}

// hashOf gives the hash of a natural number or of a str that has one, and sends other keys to missed.
// It returns nil if such keys are not expected.
func (tr *translator) hashOf(key input, missed *join) *ssa.Value {
	if s, ok := known(key.Value); ok && s.Is(object.StrType) {
		return tr.Int(int64(object.Cast[object.Str](s).Hash()))
	}
	switch kinds := tr.kinds(key); {
	case kinds == profile.Natural:
		n := tr.asInt(key)
		tr.leaveUnless(missed, ssa.Below, n, tr.Int(object.HashModulus))
		return n
	case kinds.Only(profile.Text):
		isStr := tr.requireShape(key.Value, object.StrType.Root())
		hash := tr.Op(ssa.Sar, tr.Load(textHash, key.Value, isStr), tr.Int(object.StrHashShift))
		tr.leaveUnless(missed, ssa.Ne, hash, tr.Int(0))
		return hash
	}
	return nil
}

func (tr *translator) word(bits uint64) *ssa.Value { return tr.Int(int64(bits)) }

// probe mirrors the first step of object's dictTable.locate. It goes on if it finds that very key, with the
// number of the entry.
func (tr *translator) probe(table, key, hash *ssa.Value, absent, missed *join) (at *ssa.Value) {
	const lowBits, highBits, byteNumbers = 0x0101010101010101, 0x8080808080808080, 0x0001020304050607
	var indexed, candidate join
	mixed, mask := tr.Op(ssa.Mul, hash, tr.word(object.HashMixer)), tr.load(tableMask, table)
	tr.leaveUnless(&indexed, ssa.Eq, mask, tr.Int(0))
	tag := tr.Op(ssa.Or, tr.Op(ssa.Shr, mixed, tr.Int(57)), tr.Int(0x80))
	difference := tr.Op(ssa.Xor, tr.load(tableTags, table), tr.Op(ssa.Mul, tag, tr.word(lowBits)))
	found := tr.Op(ssa.And, tr.Op(ssa.Sub, difference, tr.word(lowBits)), tr.Op(ssa.Xor, difference, tr.Int(-1)))
	found = tr.Op(ssa.And, found, tr.word(highBits))
	tr.leaveUnless(absent, ssa.Ne, found, tr.Int(0))
	lowest := tr.Op(ssa.Shr, tr.Op(ssa.And, found, tr.Op(ssa.Sub, tr.Int(0), found)), tr.Int(7))
	tr.arrive(&candidate, tr.Op(ssa.Shr, tr.Op(ssa.Mul, lowest, tr.word(byteNumbers)), tr.Int(56)))

	tr.merge(indexed)
	slot := tr.LoadIndexed(indexSlots, tr.load(tableIndex, table), tr.Op(ssa.And, hash, mask), tr.Anchor())
	tr.leaveUnless(absent, ssa.Ne, slot, tr.Int(0))
	tr.arrive(&candidate, tr.Op(ssa.Sub, tr.Op(ssa.And, slot, mask), tr.Int(1)))

	at = tr.mergeOne(candidate, ssa.Int)
	tr.leaveUnless(missed, ssa.Eq, tr.LoadIndexed(entryKeys, tr.load(tableKeys, table), at, tr.Anchor()), key)
	return at
}

// probeSet is probe for the table of a set, which may be null.
func (tr *translator) probeSet(table, item, hash *ssa.Value, absent, missed *join) {
	exists := tr.leaveUnless(absent, ssa.Ne, table, tr.Null())
	at := tr.Op(ssa.And, hash, tr.Op(ssa.Sub, tr.Load(tableCapacity, table, exists), tr.Int(1)))
	isUsed := tr.leaveUnless(absent, ssa.Ne, tr.LoadIndexed(entryTags, tr.Load(setTags, table, exists), at, exists), tr.Int(0))
	tr.leaveUnless(missed, ssa.Eq, tr.LoadIndexed(entryKeys, tr.Load(tableKeys, table, exists), at, isUsed), item)
}

// peek gives the value under a key in a dict, or something other than null for an item of a set. For a key
// that is absent it gives null.
func (tr *translator) peek(container *ssa.Value, isDict bool, key input, needs *ssa.Value) *ssa.Value {
	var done, absent, missed join
	if tr.unshared() {
		if hash := tr.hashOf(key, &missed); hash != nil {
			if isDict {
				table := tr.Load(dictTable, container, needs)
				at := tr.probe(table, key.Value, hash, &absent, &missed)
				tr.arrive(&done, tr.LoadIndexed(entryValues, tr.load(tableValues, table), at, tr.Anchor()))
			} else {
				tr.probeSet(tr.Load(setTable, container, needs), key.Value, hash, &absent, &missed)
				tr.arrive(&done, tr.constant(object.True))
			}
			tr.merge(absent)
			tr.arrive(&done, tr.Null())
			tr.merge(missed)
		}
	}
	var v *ssa.Value
	switch items := tr.itemsOfNewTuple(key.Value); {
	case items != nil && len(items) <= object.MaxPeekedItems:
		v = tr.callReading(dictMemory, object.PeekTuple, append([]*ssa.Value{container}, items...)...)
	case isDict:
		v = tr.callReading(dictMemory, (*object.Dict).Peek, container, key.Value)
	default:
		v = tr.callReading(dictMemory, (*object.Set).Peek, container, key.Value)
	}
	tr.require(ssa.Ne, v, tr.constant(object.Unsure))
	tr.arrive(&done, v)
	return tr.mergeOne(done, ssa.Tagged)
}

// itemsOfNewTuple returns nil unless newTuple made v.
func (tr *translator) itemsOfNewTuple(v *ssa.Value) []*ssa.Value {
	if v.Op != ssa.Alloc || tr.fixedShape(v) != object.TupleType.Root() {
		return nil
	}
	return tupleParts(v)
}

// dictDisplay translates a BuildDict whose keys are constant strs, and otherwise reports false.
func (tr *translator) dictDisplay(in *regcode.Instruction) bool {
	operands := tr.frame.List(in.D)
	template := vm.ConstantKeys(tr.frame.Constants, operands)
	if template == nil {
		return false
	}
	values := make([]*ssa.Value, len(operands)/2)
	for i := range values {
		values[i] = tr.read(operands[2*i+1])
	}
	tr.write(in.A, tr.construct(object.DictType, func(values []object.Value) object.Value { return template.Dict(values).Value() }, values...))
	return true
}

// hasUsualEntry reports whether a constant key has always been at one position, as in dicts that serve as records.
func (tr *translator) hasUsualEntry(key *ssa.Value) bool {
	position := tr.frame.site.Position
	return position > 0 && position <= maxStepOperands+1 && key.IsConst() && tr.unshared() && tr.confident()
}

// atUsualEntry looks at that position, and accesses the value with fast.
func (tr *translator) atUsualEntry(dict, key, needs *ssa.Value, writes bool, fast func(ssa.Field, *ssa.Value, *ssa.Value) *ssa.Value,
	general func() *ssa.Value) *ssa.Value {
	position := int(tr.frame.site.Position - 1)
	return tr.firstOf(true, general, func() *ssa.Value {
		if writes {
			tr.require(ssa.Eq, tr.Load(dictBindings, dict, needs), tr.Null())
		}
		table := tr.Load(dictTable, dict, needs)
		exists := tr.require(ssa.Below, tr.Int(int64(position)), tr.load(tableCapacity, table))
		tr.require(ssa.Eq, tr.Load(nth(entryKeys, position), tr.load(tableKeys, table), exists), key)
		return fast(nth(entryValues, position), tr.load(tableValues, table), exists)
	})
}

func keyErrorIfNull(_ *object.Thread, found object.Value, key []object.Value) (object.Value, error) {
	if found.IsNull() {
		return found, object.MissingKey(key[0])
	}
	return found, nil
}

// needingKey calls a method of a dict that gives Null if it lacks the key, and then raises KeyError.
func (tr *translator) needingKey(method func(*object.Dict, *object.Thread, object.Value) (object.Value, error), dict, key *ssa.Value) *ssa.Value {
	find := func() *ssa.Value {
		return tr.finishing(keyErrorIfNull, []*ssa.Value{key}, func() *ssa.Value { return tr.call(method, dict, tr.thread, key) })
	}
	if tr.throwsOnlyMissing() {
		found := tr.exitingOnFailure(find)
		tr.raiseIf(found, tr.Null(), object.KeyError, key)
		return found
	}
	found := find()
	tr.either(tr.rarely(func() *ssa.Value { return tr.call(keyErrorIfNull, tr.thread, found, key) }), nil, ssa.Eq, found, tr.Null())
	return found
}

func (tr *translator) deleteItem(container input, key *ssa.Value) {
	tr.valueByShape(container.Value, container.seen, tr.stepValue, func(shape *object.Shape) valuePath {
		if shape.Type != object.DictType {
			return nil
		}
		return func(*ssa.Value) *ssa.Value { return tr.needingKey((*object.Dict).Delete, container.Value, key) }
	})
}

func (tr *translator) dictItem(typ *object.Type, dict *ssa.Value, key input, needs *ssa.Value) *ssa.Value {
	general := func() *ssa.Value {
		if typ == object.DictType {
			return tr.needingKey((*object.Dict).Get, dict, key.Value)
		}
		return tr.call(typ.Slots.GetItem, tr.thread, dict, key.Value)
	}
	if !tr.canPeek(key) {
		return tr.withHash(keyedOperation{asDictKey, subscriptDict}, dict, key, general)
	}
	if tr.hasUsualEntry(key.Value) {
		return tr.atUsualEntry(dict, key.Value, needs, false, tr.Load, general)
	}
	v := tr.peek(dict, true, key, needs)
	switch {
	case typ != object.DictType: // which may well have a __missing__
		return tr.either(just(v), general, ssa.Ne, v, tr.Null())
	case tr.throwsOnlyMissing():
		tr.raiseIf(v, tr.Null(), object.KeyError, key.Value)
	default:
		tr.require(ssa.Ne, v, tr.Null())
	}
	return v
}

func (tr *translator) dictGet(dict *ssa.Value, key input, otherwise *ssa.Value, general func() *ssa.Value) *ssa.Value {
	if !tr.canPeek(key) {
		return tr.withHash(keyedOperation{asDictKey, getFromDict}, dict, key, general, otherwise)
	}
	return tr.firstOf(true, general, func() *ssa.Value {
		v := tr.peek(dict, true, key, tr.Anchor())
		return tr.either(just(v), just(otherwise), ssa.Ne, v, tr.Null())
	})
}

func (tr *translator) setDefault(dict *ssa.Value, key input, general func() *ssa.Value) *ssa.Value {
	if !tr.canPeek(key) {
		return general()
	}
	return tr.firstOf(true, general, func() *ssa.Value {
		v := tr.peek(dict, true, key, tr.Anchor())
		return tr.either(just(v), general, ssa.Ne, v, tr.Null())
	})
}

// addToSet is for what is known to be a plain set.
func (tr *translator) addToSet(set *ssa.Value, item input) {
	general := func() *ssa.Value { return tr.call((*object.Set).Add, set, tr.thread, item.Value) }
	if !tr.canPeek(item) || !tr.unshared() {
		tr.withHash(keyedOperation{asSetElement, storeInSet}, set, item, general)
		return
	}
	tr.firstOf(true, general, func() *ssa.Value {
		tr.require(ssa.Ne, tr.callWriting(dictMemory, (*object.Set).Put, set, tr.thread, item.Value), tr.Int(0))
		return nil
	})
}

func (tr *translator) setDictItem(dict *ssa.Value, key input, value, needs *ssa.Value) *ssa.Value {
	general := func() *ssa.Value { return tr.call((*object.Dict).Set, dict, tr.thread, key.Value, value) }
	if tr.hasUsualEntry(key.Value) {
		store := func(field ssa.Field, values, _ *ssa.Value) *ssa.Value { return tr.Store(field, values, value) }
		return tr.atUsualEntry(dict, key.Value, needs, true, store, general)
	} else if !tr.canPeek(key) || !tr.unshared() {
		return tr.withHash(keyedOperation{asDictKey, storeInDict}, dict, key, general, value)
	}
	var done, missed join
	if hash := tr.hashOf(key, &missed); hash != nil {
		tr.require(ssa.Eq, tr.Load(dictBindings, dict, needs), tr.Null())
		table := tr.Load(dictTable, dict, needs)
		at := tr.probe(table, key.Value, hash, &missed, &missed)
		tr.StoreIndexed(entryValues, tr.load(tableValues, table), at, value)
		tr.arrive(&done)
		tr.merge(missed)
	}
	tr.require(ssa.Ne, tr.callWriting(dictMemory, (*object.Dict).Put, dict, tr.thread, key.Value, value), tr.Int(0))
	tr.arrive(&done)
	tr.merge(done)
	return nil
}
