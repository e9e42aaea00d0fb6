package object

import "unsafe"

// A slotKind holds what slots of one signature share: how to call a Python
// method in a slot's place, and how to present a filled slot as a method.
type slotKind[F any] struct {
	parameters string
	dispatch   func(name *Str) F
	wrap       func(owner *Type, name *Str, f F) NativeFunc
}

type slotDescriber struct {
	layout Slots
	table  []*slotInfo
}

func describe[F any](d *slotDescriber, field *F, name string, kind slotKind[F]) *slotInfo {
	slot := describeHidden(d, field, name, kind)
	dispatch := kind.dispatch(slot.name)
	slot.dispatch = *(*unsafe.Pointer)(unsafe.Pointer(&dispatch))
	d.table = append(d.table, slot)
	return slot
}

func describeHidden[F any](d *slotDescriber, field *F, name string, kind slotKind[F]) *slotInfo {
	interned := Intern("__" + name + "__")
	return &slotInfo{
		Object: Object{&ObjectType.root}, name: interned, parameters: kind.parameters,
		word: int(uintptr(unsafe.Pointer(field))-uintptr(unsafe.Pointer(&d.layout))) / WordSize,
		wrap: func(owner *Type, slot unsafe.Pointer) NativeFunc {
			return kind.wrap(owner, interned, *(*F)(unsafe.Pointer(&slot)))
		},
	}
}

func describeSlots() []*slotInfo {
	const variadic = ", /, *args, **kwargs"
	var (
		d       = new(slotDescriber)
		s       = &d.layout
		unary   = slotKind[UnaryFunc]{", /", dispatchUnary, wrapUnary}
		operand = slotKind[BinaryFunc]{", value, /", dispatchOperator, wrapBinary}
		power   = slotKind[BinaryFunc]{", value, mod=None, /", dispatchOperator, wrapPower}
		getAttr = slotKind[GetAttrFunc]{", name, /", dispatchGetAttr, wrapGetAttr}
		repeat  = slotKind[RepeatFunc]{", value, /", nil, wrapRepeat}
	)
	describe(d, &s.New, "new", slotKind[NewFunc]{", *args, **kwargs", dispatchNew, wrapNew})
	describe(d, &s.Repr, "repr", unary)
	describe(d, &s.Hash, "hash", slotKind[IntFunc]{", /", dispatchHash, wrapInt})
	describe(d, &s.Call, "call", slotKind[CallFunc]{variadic, dispatchCall, wrapCall})
	describe(d, &s.Str, "str", unary)
	describe(d, &s.GetAttribute, "getattribute", getAttr)
	describe(d, &s.GetAttr, "getattr", getAttr)
	describe(d, &s.SetAttr, "setattr", slotKind[SetAttrFunc]{", name, value, /", dispatchSetAttr, wrapSetAttr})
	describe(d, &s.DelAttr, "delattr", slotKind[DelAttrFunc]{", name, /", dispatchDelAttr, wrapDelAttr})
	for op := range numCompareOps {
		describe(d, &s.Compare[op], compareOps[op].method, operand)
	}
	describe(d, &s.Iter, "iter", unary)
	describe(d, &s.Next, "next", slotKind[UnaryFunc]{", /", dispatchUnary, wrapNext})
	describe(d, &s.Get, "get", slotKind[GetFunc]{", instance, owner=None, /", dispatchGet, wrapGet})
	describe(d, &s.Set, "set", slotKind[StoreFunc]{", instance, value, /", dispatchStore, wrapStore})
	describe(d, &s.Delete, "delete", slotKind[DeleteFunc]{", instance, /", dispatchDelete, wrapDelete})
	describe(d, &s.Init, "init", slotKind[InitFunc]{variadic, dispatchInit, wrapInit})
	describe(d, &s.Del, "del", unary)
	describe(d, &s.Buffer, "buffer", slotKind[BufferFunc]{", flags, /", dispatchBuffer, wrapBuffer})
	describe(d, &s.Await, "await", unary)
	describe(d, &s.AIter, "aiter", unary)
	describe(d, &s.ANext, "anext", unary)
	for op := range numBinaryOps {
		name, kind := binaryOps[op].method, operand
		if op == Power {
			kind = power
		}
		forward := describe(d, &s.Binary[op], name, kind)
		reflected := describe(d, &s.Reflected[op], "r"+name, kind)
		if op == DivMod {
			continue
		}
		inPlace := describe(d, &s.InPlace[op], "i"+name, operand)
		switch op {
		case Add:
			forward.sequence = describeHidden(d, &s.Concat, name, operand)
			inPlace.sequence = describeHidden(d, &s.InPlaceConcat, "i"+name, operand)
		case Multiply:
			forward.sequence = describeHidden(d, &s.Repeat, name, repeat)
			reflected.sequence = forward.sequence
			inPlace.sequence = describeHidden(d, &s.InPlaceRepeat, "i"+name, repeat)
		}
	}
	describe(d, &s.Neg, "neg", unary)
	describe(d, &s.Pos, "pos", unary)
	describe(d, &s.Abs, "abs", unary)
	describe(d, &s.Bool, "bool", slotKind[BoolFunc]{", /", dispatchBool, wrapBool})
	describe(d, &s.Invert, "invert", unary)
	describe(d, &s.Int, "int", unary)
	describe(d, &s.Float, "float", unary)
	describe(d, &s.Index, "index", unary)
	describe(d, &s.Len, "len", slotKind[IntFunc]{", /", dispatchLen, wrapInt})
	describe(d, &s.GetItem, "getitem", slotKind[BinaryFunc]{", key, /", dispatchBinary, wrapBinary})
	describe(d, &s.SetItem, "setitem", slotKind[StoreFunc]{", key, value, /", dispatchStore, wrapStore})
	describe(d, &s.DelItem, "delitem", slotKind[DeleteFunc]{", key, /", dispatchDelete, wrapDelete})
	describe(d, &s.Contains, "contains", slotKind[TestFunc]{", key, /", dispatchContains, wrapTest})
	return d.table
}
