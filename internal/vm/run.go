package vm

import (
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// run is the dispatch loop. It interprets from f.PC, or raises err there, until a
// frame that Go called returns or yields.
//
// A case either finishes its instruction and goes to the next, or leaves a result
// v, an error or a frame to switch to for the code after the switch. The hottest
// cases repeat the step to the next instruction, which saves a jump (object_recursion).
// Go stops inlining into a function that grows much beyond this one; a test watches that.
func run(t *thread, f *frame, err error) (value, bool, error) {
	var (
		in      = f.at(f.PC)
		form    uint8
		a, b, v value
		callee  *frame
		holds   bool
	)
	if err != nil {
		goto raise
	}
next:
	form = in.Form
dispatch:
	switch form {
	case moveRegister:
		in = f.finish(in, f.read(in.B))
		goto next
	case moveConstant:
		in = f.finish(in, kept(in))
		goto next

	case countHeat:
		r := f.routine()
		if r.Budget--; r.Budget >= 0 && !t.IsPoked() {
			if in = advance(in, in.D); in.Form == nextItem {
				goto nextItem
			}
			goto next
		}
		f.PC = in.PC
		if v, err = warm(t, f, in); err != nil {
			goto raise
		} else if !v.IsNull() {
			goto finish
		}
		in = f.at(f.PC)
		goto next

	case jump:
		goto taken
	case jumpIfTrue:
		if v = f.get(in.B); v.IsTrue() {
			goto taken
		} else if v.IsFalse() {
			goto step
		}
		goto truth
	case jumpIfFalse:
		if v = f.get(in.B); v.IsFalse() {
			goto taken
		} else if v.IsTrue() {
			goto step
		}
		goto truth
	case jumpIfSame:
		holds = (f.get(in.B) == f.get(in.C)) == (in.Sub != 0)
		goto branch
	case jumpIfNone:
		holds = f.read(in.B).IsNone()
		goto branch
	case jumpIfNotNone:
		holds = !f.read(in.B).IsNone()
		goto branch

	case jumpLess:
		if a, b = f.read(in.B), f.read(in.C); !bothInts(a, b) {
			goto compare
		} else if a.Bits() < b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpLessK:
		if a, b = f.read(in.B), kept(in); !bothInts(a, b) {
			goto compare
		} else if a.Bits() < b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpLessEqual:
		if a, b = f.read(in.B), f.read(in.C); !bothInts(a, b) {
			goto compare
		} else if a.Bits() <= b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpLessEqualK:
		if a, b = f.read(in.B), kept(in); !bothInts(a, b) {
			goto compare
		} else if a.Bits() <= b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpEqual:
		if a, b = f.read(in.B), f.read(in.C); !bothInts(a, b) {
			goto compare
		} else if a.Bits() == b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpEqualK:
		if a, b = f.read(in.B), kept(in); !bothInts(a, b) {
			goto compare
		} else if a.Bits() == b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpNotEqual:
		if a, b = f.read(in.B), f.read(in.C); !bothInts(a, b) {
			goto compare
		} else if a.Bits() != b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpNotEqualK:
		if a, b = f.read(in.B), kept(in); !bothInts(a, b) {
			goto compare
		} else if a.Bits() != b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpGreater:
		if a, b = f.read(in.B), f.read(in.C); !bothInts(a, b) {
			goto compare
		} else if a.Bits() > b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpGreaterK:
		if a, b = f.read(in.B), kept(in); !bothInts(a, b) {
			goto compare
		} else if a.Bits() > b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpGreaterEqual:
		if a, b = f.read(in.B), f.read(in.C); !bothInts(a, b) {
			goto compare
		} else if a.Bits() >= b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpGreaterEqualK:
		if a, b = f.read(in.B), kept(in); !bothInts(a, b) {
			goto compare
		} else if a.Bits() >= b.Bits() {
			goto taken
		}
		in = advance(in, 1)
		goto next
	case jumpCompare:
		a, b = f.get(in.B), f.get(in.C)
		goto compare

	case add:
		if a, b = f.read(in.B), f.read(in.C); bothFloats(a, b) {
			v = smallFloat(a.SmallFloat() + b.SmallFloat())
		} else {
			v = smallSum(a, b)
		}
		goto computed
	case addK:
		if a, b = f.read(in.B), kept(in); smallSum(a, b).IsNull() {
			goto arithmetic
		}
		in = f.finish(in, object.Immediate(a.Bits()+b.Bits()-object.IntBias))
		goto next
	case subtract:
		if a, b = f.read(in.B), f.read(in.C); bothFloats(a, b) {
			v = smallFloat(a.SmallFloat() - b.SmallFloat())
		} else {
			v = smallDifference(a, b)
		}
		goto computed
	case subtractK:
		if a, b = f.read(in.B), kept(in); smallDifference(a, b).IsNull() {
			goto arithmetic
		}
		in = f.finish(in, object.Immediate(a.Bits()-b.Bits()+object.IntBias))
		goto next
	case multiplyConstant:
		a, b = kept(in), f.read(in.C)
		goto multiply
	case multiplyK:
		a, b = f.read(in.B), kept(in)
		goto multiply
	case multiply:
		a, b = f.read(in.B), f.read(in.C)
		goto multiply
	case divide:
		if a, b = f.get(in.B), f.get(in.C); bothFloats(a, b) && b.SmallFloat() != 0 {
			v = smallFloat(a.SmallFloat() / b.SmallFloat())
		} else if a.IsSmallFloat() && b.IsSmallInt() && b.SmallInt() != 0 {
			v = smallFloat(a.SmallFloat() / float64(b.SmallInt()))
		} else {
			goto arithmetic
		}
		goto computed
	case moduloK:
		if a, b = f.read(in.B), kept(in); !isNatural(a) {
			goto arithmetic
		}
		in = f.finish(in, object.SmallInt(int(uint(a.SmallInt())%uint(b.SmallInt()))))
		goto next
	case floorDivideK:
		if a, b = f.read(in.B), kept(in); !isNatural(a) {
			goto arithmetic
		}
		in = f.finish(in, object.SmallInt(int(uint(a.SmallInt())/uint(b.SmallInt()))))
		goto next
	case bitwiseAnd:
		if a, b = f.get(in.B), f.get(in.C); !bothInts(a, b) {
			goto arithmetic
		}
		v = object.SmallInt(a.SmallInt() & b.SmallInt())
		goto store
	case arithmetic:
		a, b = f.get(in.B), f.get(in.C)
		goto arithmetic

	case checkRegister:
		if !f.read(in.B).IsNull() {
			goto step
		}
	case copyClosure:
		if closure := f.Function.Closure; closure.Len() == int(f.operands(in).count) {
			f.takeClosure(closure)
			goto step
		}
	case readCell:
		if cell := f.read(in.B); cell.Is(object.CellType) {
			if v = object.Cast[object.Cell](cell).Contents; !v.IsNull() {
				goto store
			}
		}
	case readName:
		if f.read(in.B) != f.Function.Globals.Value() {
			break
		}
		fallthrough
	case readGlobal:
		if cache := cachedGlobal(in); cache.Globals == f.Function.Globals {
			if v = globalOrBuiltin(cache); !v.IsNull() {
				in = f.finish(in, v)
				goto next
			}
		}
	case readAttr:
		owner, access := f.read(in.B), (*object.Access)(in.Cache)
		if owner.IsPointer() && owner.Shape() == access.InlineShape && access.IsCurrent() {
			if v = *owner.InlineSlot(access.Index); !v.IsNull() {
				in = f.finish(in, v)
				goto next
			}
		}
		f.PC = in.PC
		v, callee, err = beginLoadAttr(t, f, in, owner)
		goto called
	case readMethod:
		owner, access := f.read(in.B), (*object.Access)(in.Cache)
		if owner.IsPointer() && owner.Shape() == access.MethodShape && access.IsCurrent() {
			f.set(in.C, owner)
			in = f.finish(in, access.Found)
			goto next
		}
	case writeAttr:
		owner, access := f.read(in.B), (*object.Access)(in.Cache)
		if owner.IsPointer() && owner.Shape() == access.Shape && access.IsCurrent() {
			if access.InlineShape != nil {
				t.Fence()
				*owner.InlineSlot(access.Index) = f.get(in.C)
				goto step
			} else if access.Kind == object.AccessAdd && !t.Shared {
				*owner.InlineSlot(access.Index) = f.get(in.C)
				owner.SetShape(access.Next)
				goto step
			}
		}

	case readItem:
		if a, b = f.read(in.B), f.get(in.C); b.IsSmallInt() && a.Is(object.ListType) {
			if v, holds = object.Cast[object.List](a).Peek(b.SmallInt()); holds {
				in = f.finish(in, v)
				goto next
			}
		} else if b.IsSmallInt() && a.Is(object.StrType) {
			if v = object.Cast[object.Str](a).PeekASCII(b.SmallInt()); !v.IsNull() {
				goto store
			}
		}
		f.PC = in.PC
		v, err = GetItem(t, a, b)
		goto evaluated
	case writeItem:
		a, b, v = f.read(in.B), f.get(in.C), f.get(in.D)
		if b.IsSmallInt() && a.Is(object.ListType) && !t.Shared && object.Cast[object.List](a).Poke(b.SmallInt(), v) {
			goto step
		}
		f.PC = in.PC
		if err = SetItem(t, a, b, v); err != nil {
			goto raise
		}
		goto step
	case readSlice:
		if next, failure := chainSlices(t, f, in); next != nil {
			in = next
			goto next
		} else if err = failure; err != nil {
			goto raise
		}
	case makeTuple:
		in = f.finish(in, tupleOf(t, f, (*operandList)(in.Cache)))
		goto next
	case unpackTuple:
		dests := (*operandList)(in.Cache)
		if a = f.read(in.B); a.Is(object.TupleType) && object.Cast[object.Tuple](a).Len() == int(dests.count) {
			for i := range dests.count {
				f.set(dests.at(i), object.Cast[object.Tuple](a).At(int(i)))
			}
			goto step
		}
	case appendItem:
		if a = f.read(in.B); a.Is(object.ListType) && object.Cast[object.List](a).Push(f.read(in.C)) {
			goto step
		}
	case startList:
		v = comprehensionList(f.read(in.C))
		goto store
	case nextItem:
		goto nextItem

	case callPlain:
		f.PC = in.PC
		operands := (*operandList)(in.Cache)
		if v = f.get(in.B); !v.Is(object.FunctionType) {
			if v, callee, err = beginPlainCall(t, f, in, v, operands); callee != nil || err != nil {
				goto called
			}
			// Many native calls are tests, which then need no dispatch (object_interpreter).
			if in = f.finish(in, v); in.Form != jumpIfFalse || !f.get(in.B).IsFalse() {
				goto next
			}
			goto taken
		}
		// Arguments that need no binding go straight to the callee's registers.
		fn, first := object.Cast[object.Function](v), int32(0)
		if self := operands.at(0); self < 0 || f.read(self).IsNull() {
			first = 1
		}
		r, count := (*regcode.Routine)(unsafe.Pointer(fn.Routine)), operands.count-first
		if r == nil || r.DirectArgs != count || t.Headroom <= 0 || !t.Stack.HasRoom(r.FrameWords) {
			v, callee, err = beginCall(t, f, in, v, operands, nil)
			goto called
		}
		callee = (*frame)(t.Stack.Take(r.FrameWords))
		callee.Back, callee.Function, callee.Routine, t.Frame = f.core(), fn, &r.Routine, callee.core()
		callee.Exit = toRegister
		t.Headroom--
		for i := range count {
			callee.set(i, f.get(operands.at(first+i)))
		}
		f, in = callee, unsafe.SliceData(r.Instructions)
		if in.Form == countHeat && r.Budget > 0 && !t.IsPoked() {
			r.Budget--
			in = advance(in, in.D)
		}
		goto next
	case callWithKeywords:
		f.PC = in.PC
		v, callee, err = beginAnyCall(t, f, in)
		goto called
	case callSpread:
		f.PC = in.PC
		v, callee, err = beginSpreadCall(t, f, in)
		goto called

	case returnRegister:
		v = f.read(in.B)
		goto returning
	case returnAny:
		v = f.get(in.B)
		goto returning
	case startGenerator:
		f.PC = in.PC
		v = makeGenerator(t, f)
		goto finish
	case yieldValue:
		f.PC = in.PC
		v = f.get(in.B)
		exit, caller := f.Exit, f.back()
		suspend(t, f)
		if exit == toGo|ofGenerator {
			return v, true, nil
		}
		f = caller
		in = f.finish(f.at(f.PC), v)
		goto next
	case sendValue:
		f.PC = in.PC
		if v, callee, holds, err = beginSend(t, f, f.get(in.B), f.get(in.C)); callee != nil || err != nil {
			goto called
		}
		f.set(in.A, v)
		goto branch

	case trap:
		f.PC = in.PC
		form = springTrap(t, f, in)
		goto dispatch
	default:
		if form >= regcode.Traced {
			if err = observe(t, f, in); err != nil {
				goto raise
			}
			in = f.at(f.PC)
			form = in.Form &^ (regcode.Probed | regcode.Traced)
			goto dispatch
		}
	}
	f.PC = in.PC
	v, err = operations[in.Op](t, f, in)
evaluated:
	if err != nil {
		goto raise
	}
store:
	in = f.finish(in, v)
	goto next

multiply:
	if bothFloats(a, b) {
		v = smallFloat(a.SmallFloat() * b.SmallFloat())
	} else if bothInts(a, b) {
		v = smallProduct(a.SmallInt(), b.SmallInt())
	} else {
		goto arithmetic
	}
computed:
	if !v.IsNull() {
		in = f.finish(in, v)
		goto next
	}
arithmetic:
	f.PC = in.PC
	if in.Op == regcode.Add && bothStrs(a, b) {
		if next := advance(in, 1); next.Op == regcode.Add && next.B == in.A {
			if next = chainConcat(t, f, in, a, b); next != nil {
				in = next
				goto next
			}
		}
		v, err = concat(t, a, b)
		goto evaluated
	}
	if !a.IsPointer() && !b.IsPointer() {
		if v = immediateBinary(object.BinaryOp(in.Op-regcode.Add), a, b); !v.IsNull() {
			goto store
		}
	}
	if a.IsExactInt() {
		if next := chainWide(t, f, in, a, b); next != nil {
			in = next
			goto next
		}
	}
	v, callee, err = beginBinary(t, in, a, b)
	goto called

truth:
	f.PC = in.PC
	if holds, err = t.Truth(v); err != nil {
		goto raise
	}
	holds = holds == (in.Sub != 0)
	goto branch

compare:
	if bothFloats(a, b) {
		holds = in.A&floatOutcome(a.SmallFloat(), b.SmallFloat()) != 0
	} else if bothStrs(a, b) {
		holds = in.A&strOutcome(in, object.Cast[object.Str](a).Text(), object.Cast[object.Str](b).Text()) != 0
	} else {
		f.PC = in.PC
		if holds, err = comparisonJumps(t, in, a, b); err != nil {
			goto raise
		}
	}
branch:
	if holds {
		goto taken
	}
step:
	in = advance(in, 1)
	goto next
taken:
	in = advance(in, in.D)
	goto next

nextItem:
	if a = f.read(in.B); a.Is(object.RangeIteratorType) {
		if v = object.Cast[object.RangeIterator](a).Step(); v.IsNull() {
			goto taken
		}
		in = f.finish(in, v)
		goto next
	} else if a.Is(object.ListIteratorType) {
		if v, holds = object.Cast[object.ListIterator](a).Peek(); holds {
			object.Cast[object.ListIterator](a).Index++
			in = f.finish(in, v)
			goto next
		}
	}
	if a.Is(object.ZipType) || a.Is(object.EnumerateType) {
		if next := chainUnpacking(t, f, in, a); next != nil {
			in = next
			goto next
		}
	}
	f.PC = in.PC
	if v, callee, err = beginNext(t, f, in, a); v == unpacked {
		in = advance(in, 2)
		goto next
	} else if v.IsNull() && callee == nil && err == nil {
		goto taken
	}
called:
	if callee == nil {
		goto evaluated
	}
	f = callee
	in = f.at(f.PC)
	goto next

returning:
	if exit := f.Exit; (exit == toRegister || exit == toGo) && f.Object == nil && uintptr(unsafe.Pointer(f)) != t.Stack.Base {
		caller := f.back()
		t.Frame = f.Back
		t.Headroom++
		t.Stack.Cut(unsafe.Pointer(f))
		if exit == toGo {
			return v, false, nil
		}
		f = caller
		in = f.finish(f.at(f.PC), v)
		goto next
	}
	f.PC = in.PC
finish:
	{
		exit, caller := f.Exit&^ofGenerator, f.back()
		leave(t, f)
		if exit == toGo {
			return v, false, nil
		}
		f = caller
		in = f.at(f.PC)
		switch exit {
		case toRegister:
			goto store
		case fromInit:
			v, err = initResult(f, in, v)
			goto evaluated
		case fromOperator:
			if v != object.NotImplemented {
				goto store
			}
			v, err = askRight(t, f, in)
			goto evaluated
		case toSend:
			f.set(in.A, v)
		}
		goto taken
	}

raise:
	if f, err = unwind(t, f, err); err != nil {
		return null, false, err
	}
	in = f.at(f.PC)
	goto next
}
