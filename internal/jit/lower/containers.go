package lower

import (
	"unsafe"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

var listMemory = listBlocks.Set() | listLengths.Set() | listItems.Set()

func (tr *translator) container(in *regcode.Instruction) bool {
	switch in.Op {
	case regcode.GetItem:
		if !tr.sliceList(in) && !tr.sliceText(in) {
			tr.write(in.A, tr.getItem(tr.object(0, in.B), tr.object(1, in.C)))
		}
	case regcode.SetItem:
		tr.setItem(tr.object(0, in.B), tr.object(1, in.C), tr.object(2, in.D))
	case regcode.DeleteItem:
		tr.deleteItem(tr.object(0, in.B), tr.read(in.C))
	case regcode.GetSlice:
		if !tr.sliceList(in) && !tr.sliceText(in) {
			tr.write(in.A, tr.call(vm.GetSlice, tr.thread, tr.read(in.B), tr.read(in.C), tr.read(in.D)))
		}
	case regcode.SetSlice:
		tr.setSlice(in)
	case regcode.BuildTuple:
		if len(tr.frame.List(in.D)) > maxStepOperands {
			return false
		}
		tr.write(in.A, tr.newTuple(tr.readList(in.D)...))
	case regcode.BuildList:
		if len(tr.frame.List(in.D)) > maxStepOperands {
			return false
		}
		if in.C >= 0 {
			tr.write(in.A, tr.comprehensionList(tr.operand(in.C)))
		} else {
			tr.write(in.A, tr.newDisplay(tr.readList(in.D)))
		}
	case regcode.BuildDict:
		if in.C >= 0 {
			tr.write(in.A, tr.comprehensionDict(tr.operand(in.C)))
			break
		}
		keywords, ok := tr.keywordsOf(in)
		if !ok {
			return tr.dictDisplay(in)
		}
		tr.write(in.A, tr.newRecord(keywords))
	case regcode.DictMerge, regcode.DictUpdate:
		return tr.mergeKeywords(in)
	case regcode.BuildSlice:
		if constant, ok := tr.constantSlice(in); ok {
			tr.write(in.A, tr.constant(constant))
			break
		}
		tr.write(in.A, tr.allocate(object.SliceType, 4,
			part{rangeStart, tr.read(in.B)}, part{rangeStop, tr.read(in.C)}, part{rangeStep, tr.read(in.D)}))
	case regcode.Intrinsic1:
		// A call only reads the sequence that it spreads, so a list will do.
		next := &tr.frame.Instructions[in.PC+1]
		if in.Sub != bytecode.IntrinsicListToTuple || next.Op != regcode.CallSpread || next.C != in.A || !tr.frame.isTemporary(int(in.A)) {
			return false
		}
		tr.write(in.A, tr.operand(in.B))
	case regcode.ListExtend:
		return tr.extendDisplay(in)
	case regcode.SetAdd:
		tr.requireShape(tr.read(in.B), object.SetType.Root())
		tr.call((*object.Set).Add, tr.read(in.B), tr.thread, tr.read(in.C))
	case regcode.ListAppend:
		if tr.extendDisplay(in) {
			break
		}
		tr.requireShape(tr.read(in.B), object.ListType.Root())
		tr.appendTo(tr.read(in.B), tr.read(in.C))
	case regcode.DictAdd:
		tr.requireShape(tr.read(in.B), object.DictType.Root())
		tr.call((*object.Dict).Set, tr.read(in.B), tr.thread, tr.read(in.C), tr.read(in.D))
	case regcode.Unpack:
		source := tr.object(0, in.B)
		tr.unpack(source, tr.frame.List(in.D))
		tr.spareParts(in, source.Value)
	default:
		return false
	}
	return true
}

func (tr *translator) newTuple(items ...*ssa.Value) *ssa.Value {
	words := object.ItemsOffset/object.WordSize + len(items)
	if len(items) == 0 {
		return tr.constant(object.EmptyTuple.Value())
	} else if words > maxPooledWords || len(items) > object.MaxShortTuple {
		return tr.certainly(object.TupleType, tr.compute(object.NewTuple, items...))
	}
	return tr.allocate(object.TupleType, words, tr.tupleFields(items)...)
}

func (tr *translator) tupleFields(items []*ssa.Value) []part {
	parts := []part{{tupleLength, tr.Int(int64(len(items)))}, {tupleLengthTag, tr.Int(object.CountTag)}}
	for i, item := range items {
		parts = append(parts, part{nth(tupleItems, i), item})
	}
	return parts
}

// pointerIn reads a field of an object.
func pointerIn(v object.Value, field ssa.Field) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(Word(v), field.Offset))
}

func (tr *translator) newList(items ...*ssa.Value) *ssa.Value {
	if len(items) > 0 {
		return tr.construct(object.ListType, func(items []object.Value) object.Value { return object.NewList(items...).Value() }, items...)
	}
	return tr.allocate(object.ListType, listPool, part{listBlock, tr.Pointer(pointerIn(object.NewList().Value(), listBlock))})
}

// comprehensionList makes a list with room for what an iterator is likely to give.
func (tr *translator) comprehensionList(it *ssa.Value) *ssa.Value {
	const ifFiltered = 32
	return tr.certainly(object.ListType, tr.compute(object.NewListWithRoom, tr.comprehensionRoom(it, ifFiltered)))
}

func (tr *translator) comprehensionDict(it *ssa.Value) *ssa.Value {
	const ifFiltered = 8
	return tr.certainly(object.DictType, tr.compute(object.NewDictWithRoom, tr.comprehensionRoom(it, ifFiltered)))
}

// comprehensionRoom gives the number of items that an iterator is likely to give, up to a limit if they pass a filter.
func (tr *translator) comprehensionRoom(it *ssa.Value, ifFiltered int64) *ssa.Value {
	const guess, otherwise = 7, 2048
	room, most := tr.Int(guess), tr.Int(otherwise)
	switch shape := tr.fixedShape(it); {
	case it.Op != ssa.Alloc:
	case shape == object.RangeIteratorType.Root():
		room = tr.load(iteratorRemaining, it)
	case shape == object.TupleIteratorType.Root():
		room = tr.Load(tupleLength, madeWith(it), tr.Anchor())
	case shape == object.ListIteratorType.Root():
		room = tr.listView(madeWith(it), tr.Anchor()).length
	case shape == nil:
	case builtinName(shape.Type) == reverseIterator:
		room = tr.Op(ssa.Add, tr.load(iteratorIndex, it), tr.Int(1))
	case tr.walkStepper(it, shape.Type) != nil:
		room = tr.load(walkRemaining, it)
	}
	for _, in := range tr.frame.Instructions[tr.frame.in.PC:] {
		if in.Op == regcode.ListAppend || in.Op == regcode.DictAdd || in.Op == regcode.Yield {
			break
		} else if in.Op == regcode.Loop {
			most = tr.Int(ifFiltered)
		}
	}
	return tr.atLeastZero(tr.Op(ssa.Select, tr.Compare(ssa.Lt, room, most), room, most))
}

// A view is where the items of a sequence are.
type view struct {
	base, length *ssa.Value
	items        ssa.Field
}

// viewPath returns how to find the items of an object of a shape, or nil.
func (tr *translator) viewPath(x input, shape *object.Shape) func(needs *ssa.Value) view {
	v := x.Value
	switch typ := shape.Type; {
	case typ == object.TupleType || shape.Kind == object.KindTuple && tr.inherits(typ, object.TupleType, "__len__", "__getitem__", "__iter__"):
		return func(needs *ssa.Value) view {
			if tuple, ok := known(v); ok {
				return view{v, tr.Int(int64(object.Cast[object.Tuple](tuple).Len())), tupleItems}
			}
			return view{v, tr.Load(tupleLength, v, needs), tupleItems}
		}
	case typ == object.ListType || shape.Kind == object.KindList && tr.inherits(typ, object.ListType, "__len__", "__getitem__", "__iter__"):
		return func(needs *ssa.Value) view { return tr.listView(v, needs) }
	case typ == object.BytesType, typ == object.StrType && tr.kinds(x)&profile.Wide == 0:
		return func(needs *ssa.Value) view {
			if typ == object.StrType {
				tr.requireASCII(v, needs)
			}
			return view{tr.Load(textData, v, needs), tr.Load(textSize, v, needs), textBytes}
		}
	case typ == object.ByteArrayType && tr.unshared():
		return func(needs *ssa.Value) view { return tr.byteArrayView(v, needs) }
	}
	return nil
}

func (tr *translator) listView(list, needs *ssa.Value) view {
	block := tr.Load(listBlock, list, needs)
	return view{block, tr.load(blockLength, block), blockItems}
}

// position requires an index that is in range, and gives it counted from the start.
func (tr *translator) position(key input, length *ssa.Value) (index, needs *ssa.Value) {
	index = tr.asInt(key)
	if tr.kinds(key)&profile.Negative != 0 && (key.Op != ssa.BoxInt || key.seen.Kinds&profile.Natural == 0 || key.seen.Kinds&profile.Negative != 0) {
		index = tr.Op(ssa.Add, index, tr.Op(ssa.And, tr.Op(ssa.Sar, index, tr.Int(63)), length))
	}
	return index, tr.require(ssa.Below, index, length)
}

// item gives an item as a Python value.
func (tr *translator) item(typ *object.Type, items view, index, needs *ssa.Value) *ssa.Value {
	if tuple, ok := known(items.base); ok && typ == object.TupleType && index.IsConst() && uint64(index.Aux) < uint64(items.length.Aux) {
		return tr.constant(object.Cast[object.Tuple](tuple).At(int(index.Aux)))
	}
	v := tr.LoadIndexed(items.items, items.base, index, needs)
	if typ.InstanceKind() == object.KindList && !tr.unshared() {
		tr.require(ssa.Ne, v, tr.none) // which is also what a racing removal leaves
	}
	if typ == object.StrType {
		return tr.char(v)
	} else if v.Type == ssa.Int {
		return tr.Op(ssa.BoxInt, v)
	}
	return v
}

func (tr *translator) getItem(container, key input) *ssa.Value {
	general := func() *ssa.Value { return tr.call(vm.GetItem, tr.thread, container.Value, key.Value) }
	return tr.valueByShape(container.Value, container.seen, general, func(shape *object.Shape) valuePath {
		typ := shape.Type
		if tr.findsAsDict(shape) {
			return func(needs *ssa.Value) *ssa.Value { return tr.dictItem(typ, container.Value, key, needs) }
		}
		if viewOf := tr.viewPath(container, shape); viewOf != nil && tr.isIndex(key) {
			return func(needs *ssa.Value) *ssa.Value {
				items := viewOf(needs)
				index, needs := tr.position(key, items.length)
				return tr.item(typ, items, index, needs)
			}
		}
		if viewOf, number := tr.viewPath(container, shape), tr.intPath(key); viewOf != nil && number != nil {
			return func(needs *ssa.Value) *ssa.Value {
				items, index := viewOf(needs), number()
				return tr.item(typ, items, index, tr.require(ssa.Below, index, items.length))
			}
		}
		if element, ok := tr.elementOf(container, typ); ok && tr.isIndex(key) {
			return func(needs *ssa.Value) *ssa.Value { return tr.arrayItem(container.Value, element, key, needs) }
		}
		if typ == object.StrType && tr.isIndex(key) {
			return func(needs *ssa.Value) *ssa.Value {
				index, _ := tr.position(key, tr.textLength(container.Value, needs))
				return tr.anyChar(tr.compute((*object.Str).CodeAt, container.Value, index))
			}
		}
		if get := typ.Slots.GetItem; get != nil && !typ.IsHeap() && !tr.isIndex(key) {
			return func(*ssa.Value) *ssa.Value { return tr.call(get, tr.thread, container.Value, key.Value) }
		}
		return tr.specialPath(shape, "__getitem__", container, key)
	})
}

func (tr *translator) isIndex(key input) bool {
	return tr.kinds(key).Only(profile.SmallInt) || tr.kinds(key) == profile.Bool
}

func (tr *translator) setItem(container, key, value input) {
	general := func() *ssa.Value { return tr.call(vm.SetItem, tr.thread, container.Value, key.Value, value.Value) }
	tr.valueByShape(container.Value, container.seen, general, func(shape *object.Shape) valuePath {
		viewOf := tr.viewPath(container, shape)
		switch typ := shape.Type; {
		case tr.actsAsDict(shape, "__setitem__"):
			return func(needs *ssa.Value) *ssa.Value { return tr.setDictItem(container.Value, key, value.Value, needs) }
		case tr.isIndex(key) && tr.canStoreInArray(container, typ, value):
			return func(needs *ssa.Value) *ssa.Value { return tr.setArrayItem(container, key, value, needs) }
		case viewOf == nil && !typ.IsHeap() && typ.Slots.SetItem != nil:
			return func(*ssa.Value) *ssa.Value {
				return tr.call(typ.Slots.SetItem, tr.thread, container.Value, key.Value, value.Value)
			}
		case viewOf == nil || !tr.isIndex(key):
		case typ == object.ListType && tr.unshared():
			return func(needs *ssa.Value) *ssa.Value {
				items := viewOf(needs)
				index, _ := tr.position(key, items.length)
				tr.storeInBlock(items.base, value.Value, nil,
					func() { tr.StoreIndexed(blockItems, items.base, index, value.Value) },
					func() { tr.callWriting(listMemory, (*object.List).Set, container.Value, tr.thread, index, value.Value) })
				return nil
			}
		case typ == object.ListType:
			return func(needs *ssa.Value) *ssa.Value {
				index, _ := tr.position(key, viewOf(needs).length)
				tr.require(ssa.Ne, tr.callWriting(listMemory, (*object.List).Set, container.Value, tr.thread, index, value.Value), tr.Int(0))
				return nil
			}
		case typ == object.ByteArrayType && tr.isIndex(value):
			return func(needs *ssa.Value) *ssa.Value {
				items, n := viewOf(needs), tr.asInt(value)
				index, _ := tr.position(key, items.length)
				tr.requireWithin(n, 0, 255)
				return tr.StoreIndexed(byteArrayBytes, items.base, index, n)
			}
		}
		return tr.specialPath(shape, "__setitem__", container, key, value)
	})
}

// storeInBlock runs fast if a list's block can hold v, and otherwise slow, to which the paths in
// refused lead as well.
func (tr *translator) storeInBlock(block, v *ssa.Value, refused join, fast, slow func()) {
	var accepted, done join
	if tr.fixedShape(v) != object.BoolType.Root() {
		tr.leaveUnless(&accepted, ssa.IsPointer, v)
		tr.leaveUnless(&accepted, ssa.Ne, tr.Op(ssa.And, tr.load(blockTag, block), tr.Int(object.ScalarBlock)), tr.Int(0))
		if v.Op != ssa.Alloc && !v.Op.IsBox() {
			tr.leaveUnless(&accepted, ssa.Ne, v, tr.constant(object.True))
			tr.leaveUnless(&accepted, ssa.Ne, v, tr.constant(object.False))
		}
		tr.arrive(&refused)
		tr.merge(accepted)
	}
	fast()
	tr.arrive(&done)
	tr.merge(refused)
	tr.goCold()
	slow()
	tr.arrive(&done)
	tr.merge(done)
}

// appendTo adds to what is known to be a plain list.
func (tr *translator) appendTo(list, v *ssa.Value) {
	slow := func() { tr.callWriting(listMemory, (*object.List).Append, list, tr.thread, v) }
	// The list of a comprehension or a display is no other thread's yet.
	if tr.frame.in.Op != regcode.ListAppend && !tr.unshared() {
		slow()
		return
	}
	var full join
	items := tr.listView(list, tr.Anchor())
	tr.leaveUnless(&full, ssa.Below, items.length, tr.load(blockCapacity, items.base))
	tr.storeInBlock(items.base, v, full, func() {
		tr.StoreIndexed(blockItems, items.base, items.length, v).Fresh = true // it holds None or nothing
		tr.Store(blockLength, items.base, tr.Op(ssa.Add, items.length, tr.Int(1)))
	}, slow)
}

// popFrom takes the last item of what is known to be a plain list.
func (tr *translator) popFrom(list *ssa.Value) *ssa.Value {
	items := tr.listView(list, tr.Anchor())
	needs := tr.require(ssa.Ne, items.length, tr.Int(0))
	last := tr.Op(ssa.Sub, items.length, tr.Int(1))
	// Whether a block that is mostly empty should shrink is left to Go.
	spare := tr.Op(ssa.Sub, tr.load(blockCapacity, items.base), tr.Op(ssa.Shl, last, tr.Int(3)))
	return tr.either(
		func() *ssa.Value {
			v := tr.LoadIndexed(blockItems, items.base, last, needs)
			tr.StoreIndexed(blockItems, items.base, last, tr.none)
			tr.Store(blockLength, items.base, last)
			return v
		},
		tr.rarely(func() *ssa.Value { return tr.callWriting(listMemory, (*object.List).Pop, list, tr.thread) }),
		ssa.Le, spare, tr.Int(64))
}

func (tr *translator) unpack(source input, destinations []regcode.Operand) {
	shapes, complete := tr.likelyShapes(source.Value, source.seen)
	var done join
	for i, shape := range shapes {
		viewOf := tr.viewPath(source, shape)
		if viewOf == nil || !tr.confident() {
			complete = false
			continue
		}
		var missed join
		if tr.miss = &missed; complete && i == len(shapes)-1 {
			tr.miss = nil
		}
		items := viewOf(tr.requireShape(source.Value, shape))
		needs := tr.require(ssa.Eq, items.length, tr.Int(int64(len(destinations))))
		values := make([]*ssa.Value, len(destinations))
		for i := range values {
			values[i] = tr.item(shape.Type, items, tr.Int(int64(i)), needs)
		}
		tr.arrive(&done, values...)
		tr.merge(missed)
	}
	if tr.miss = nil; tr.Block != nil {
		_, values := tr.evaluate()
		tr.arrive(&done, values...)
	}
	for i, v := range tr.merge(done) {
		tr.write(destinations[i], v)
	}
}

// lengthPath returns how to find the length of an object of a built-in type, or nil.
func (tr *translator) lengthPath(x input, shape *object.Shape) valuePath {
	if viewOf := tr.viewPath(x, shape); viewOf != nil {
		return func(needs *ssa.Value) *ssa.Value { return viewOf(needs).length }
	}
	if element, ok := tr.elementOf(x, shape.Type); ok {
		return func(needs *ssa.Value) *ssa.Value { return tr.arrayView(x.Value, element, needs).length }
	}
	switch typ := shape.Type; {
	case tr.actsAsDict(shape, "__len__") && tr.unshared():
		return func(needs *ssa.Value) *ssa.Value { return tr.Load(dictSize, x.Value, needs) }
	case (typ == object.SetType || typ == object.FrozenSetType) && tr.unshared():
		return func(needs *ssa.Value) *ssa.Value { return tr.Load(setSize, x.Value, needs) }
	case typ == object.DequeType && tr.unshared():
		return func(needs *ssa.Value) *ssa.Value { return tr.Load(dequeLength, x.Value, needs) }
	case typ == object.StrType:
		return func(needs *ssa.Value) *ssa.Value { return tr.textLength(x.Value, needs) }
	case !typ.IsHeap() && typ.Slots.Len != nil:
		return func(*ssa.Value) *ssa.Value { return tr.call(typ.Slots.Len, tr.thread, x.Value) }
	}
	return tr.countPath(x, shape, "__len__", (*object.Thread).CheckLength)
}

func (tr *translator) length(x input) *ssa.Value {
	general := func() *ssa.Value { return tr.call((*object.Thread).Len, tr.thread, x.Value) }
	return tr.Op(ssa.BoxInt, tr.valueByShape(x.Value, x.seen, general, func(shape *object.Shape) valuePath { return tr.lengthPath(x, shape) }))
}

// contains is item in container, as 1 or 0.
func (tr *translator) contains(container, item input) *ssa.Value {
	general := func() *ssa.Value { return tr.call((*object.Thread).Contains, tr.thread, container.Value, item.Value) }
	if fast := tr.textMembership(container.Value, item); fast != nil {
		return tr.firstOf(true, general, fast)
	} else if fast := tr.intMembership(container.Value, item); fast != nil {
		return tr.firstOf(true, general, fast)
	} else if found := tr.identityMembership(container.Value, item, general); found != nil {
		return found
	}
	return tr.valueByShape(container.Value, container.seen, general, func(shape *object.Shape) valuePath {
		typ, search, op := shape.Type, general, keyedOperation{asDictKey, isInDict}
		if !typ.IsHeap() && typ.Slots.Contains != nil {
			search = func() *ssa.Value { return tr.call(typ.Slots.Contains, tr.thread, container.Value, item.Value) }
		}
		isSet := typ == object.SetType || typ == object.FrozenSetType
		switch {
		case isSet:
			op = keyedOperation{asSetElement, isInSet}
		case tr.actsAsDict(shape, "__contains__"):
		case typ.IsHeap():
			return tr.testPath(shape, "__contains__", (*object.Thread).Truth, container, item)
		default:
			return func(*ssa.Value) *ssa.Value { return search() }
		}
		return func(needs *ssa.Value) *ssa.Value {
			if tr.canPeek(item) {
				return tr.Compare(ssa.Ne, tr.peek(container.Value, !isSet, item, needs), tr.Null())
			}
			return tr.isTrue(tr.withHash(op, container.Value, item, func() *ssa.Value { return tr.Op(ssa.BoxBool, search()) }))
		}
	})
}
