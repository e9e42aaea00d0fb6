package vm

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// run is the dispatch loop. It interprets from f.PC, or raises err there, until a
// frame that Go called returns or yields.
//
// A case either finishes its instruction and continues, or leaves a result v, an
// error, or a frame to switch to, for the code after the switch. Go stops
// inlining into a function that grows much beyond this one; a test watches that.
func run(t *thread, f *frame, err error) (value, bool, error) {
	var (
		in     = f.at(f.PC)
		op     regcode.Op
		v      value
		callee *frame
		jumps  bool
	)
	if err != nil {
		goto raise
	}
next:
	op = in.Op
dispatch:
	switch op {
	case regcode.Move:
		v = f.get(in.B)
		goto store

	case regcode.Enter, regcode.Loop:
		r := f.routine()
		if r.Budget--; r.Budget >= 0 && !t.IsPoked() {
			if in = advance(in, in.D); in.Op == regcode.ForIter {
				goto forIter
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

	case regcode.Jump:
		in = advance(in, in.D)
		goto next

	case regcode.JumpIf:
		if v = f.get(in.B); v.IsTrue() {
			jumps = in.Sub != 0
		} else if v.IsFalse() {
			jumps = in.Sub == 0
		} else {
			f.PC = in.PC
			if jumps, err = t.Truth(v); err != nil {
				goto raise
			}
			jumps = jumps == (in.Sub != 0)
		}
		goto branch

	case regcode.JumpIs:
		jumps = (f.get(in.B) == f.get(in.C)) == (in.Sub != 0)
		goto branch

	case regcode.JumpCompare:
		a, b := f.get(in.B), f.get(in.C)
		if bothInts(a, b) {
			jumps = in.A&intOutcome(a, b) != 0
		} else if bothFloats(a, b) {
			jumps = in.A&floatOutcome(a.SmallFloat(), b.SmallFloat()) != 0
		} else {
			f.PC = in.PC
			if jumps, err = comparisonJumps(t, in, a, b); err != nil {
				goto raise
			}
		}
		goto branch

	case regcode.Add:
		a, b := f.get(in.B), f.get(in.C)
		if bothInts(a, b) {
			if word := a.Bits() + b.Bits() - object.IntBias; isIntWord(word) {
				v = object.Immediate(word)
				goto store
			}
		} else if bothFloats(a, b) {
			if v = smallFloat(a.SmallFloat() + b.SmallFloat()); !v.IsNull() {
				goto store
			}
		}

	case regcode.Subtract:
		a, b := f.get(in.B), f.get(in.C)
		if bothInts(a, b) {
			if word := a.Bits() - b.Bits() + object.IntBias; isIntWord(word) {
				v = object.Immediate(word)
				goto store
			}
		} else if bothFloats(a, b) {
			if v = smallFloat(a.SmallFloat() - b.SmallFloat()); !v.IsNull() {
				goto store
			}
		}

	case regcode.Multiply:
		a, b := f.get(in.B), f.get(in.C)
		if bothInts(a, b) {
			if v = smallProduct(a.SmallInt(), b.SmallInt()); !v.IsNull() {
				goto store
			}
		} else if bothFloats(a, b) {
			if v = smallFloat(a.SmallFloat() * b.SmallFloat()); !v.IsNull() {
				goto store
			}
		}

	case regcode.Modulo:
		if a, b := f.get(in.B), f.get(in.C); bothInts(a, b) && a.SmallInt() >= 0 && b.SmallInt() > 0 {
			v = object.SmallInt(int(uint(a.SmallInt()) % uint(b.SmallInt())))
			goto store
		}

	case regcode.And:
		if a, b := f.get(in.B), f.get(in.C); bothInts(a, b) {
			v = object.SmallInt(a.SmallInt() & b.SmallInt())
			goto store
		}

	case regcode.CheckBound:
		if !f.register(in.B).IsNull() {
			goto step
		}

	case regcode.LoadCell:
		if cell := *f.register(in.B); cell.Is(object.CellType) {
			if v = object.Cast[object.Cell](cell).Contents; !v.IsNull() {
				goto store
			}
		}

	case regcode.LoadName:
		if *f.register(in.B) != f.Function.Globals.Value() {
			break
		}
		fallthrough
	case regcode.LoadGlobal:
		if cache := (*globalCache)(in.Cache); cache.globals == f.Function.Globals {
			if v = cache.load(); !v.IsNull() {
				goto store
			}
		}

	case regcode.LoadAttr:
		owner, access := f.get(in.B), (*object.Access)(in.Cache)
		if owner.IsPointer() && owner.Shape() == access.InlineShape && access.IsCurrent() {
			if v = *owner.InlineSlot(access.Index); !v.IsNull() {
				goto store
			}
		}
		f.PC = in.PC
		v, callee, err = beginLoadAttr(t, f, in, owner)
		goto called

	case regcode.LoadMethod:
		owner, access := f.get(in.B), (*object.Access)(in.Cache)
		if owner.IsPointer() && owner.Shape() == access.Shape && isPlainMethod(access) {
			f.set(in.C, owner)
			v = access.Found
			goto store
		}

	case regcode.StoreAttr:
		owner, access := f.get(in.B), (*object.Access)(in.Cache)
		if owner.IsPointer() && owner.Shape() == access.Shape && access.IsCurrent() {
			if access.InlineShape != nil {
				*owner.InlineSlot(access.Index) = f.get(in.C)
				goto step
			} else if access.Kind == object.AccessAdd && !t.Shared {
				*owner.InlineSlot(access.Index) = f.get(in.C)
				owner.SetShape(access.Next)
				goto step
			}
		}

	case regcode.GetItem:
		container, key := f.get(in.B), f.get(in.C)
		if key.IsSmallInt() && container.Is(object.ListType) {
			if v, jumps = object.Cast[object.List](container).Peek(key.SmallInt()); jumps {
				goto store
			}
		}
		f.PC = in.PC
		v, err = GetItem(t, container, key)
		goto evaluated

	case regcode.Unpack:
		dests := f.list(in)
		if source := f.get(in.B); source.Is(object.TupleType) && object.Cast[object.Tuple](source).Len() == len(dests) {
			for i, dest := range dests {
				f.set(dest, object.Cast[object.Tuple](source).At(i))
			}
			goto step
		}

	case regcode.ForIter:
		goto forIter

	case regcode.Call:
		f.PC = in.PC
		v, callee, err = beginCall(t, f, in)
		goto called

	case regcode.CallKw:
		f.PC = in.PC
		v, callee, err = beginBoundCall(t, f, in)
		goto called

	case regcode.CallSpread:
		f.PC = in.PC
		v, callee, err = beginSpreadCall(t, f, in)
		goto called

	case regcode.Return, regcode.Finish:
		f.PC = in.PC
		v = f.get(in.B)
		goto finish

	case regcode.MakeGenerator:
		f.PC = in.PC
		v = makeGenerator(t, f)
		goto finish

	case regcode.Yield:
		f.PC = in.PC
		v = f.get(in.B)
		exit, caller := f.Exit, f.back()
		suspend(t, f)
		if exit == toGo|ofGenerator {
			return v, true, nil
		}
		f = caller
		in = f.at(f.PC)
		goto store

	case regcode.Send:
		f.PC = in.PC
		if v, callee, jumps, err = beginSend(t, f.get(in.B), f.get(in.C)); callee != nil || err != nil {
			goto called
		}
		f.set(in.A, v)
		goto branch

	default:
		if op&regcode.Probed != 0 {
			f.PC = in.PC
			Of(t).Tier.Probe(t, f.core(), in)
			op &^= regcode.Probed
			goto dispatch
		}
	}
	f.PC = in.PC
	v, err = operations[op](t, f, in)
evaluated:
	if err != nil {
		goto raise
	}
store:
	f.set(in.A, v)
step:
	in = advance(in, 1)
	goto next

branch:
	if !jumps {
		goto step
	}
	in = advance(in, in.D)
	goto next

forIter:
	if v = f.get(in.B); v.Is(object.RangeIteratorType) {
		if v = object.Cast[object.RangeIterator](v).Step(); !v.IsNull() {
			goto store
		}
	} else {
		f.PC = in.PC
		if v, callee, err = beginNext(t, f, in, v); v == unpacked {
			in = advance(in, 2)
			goto next
		} else if !v.IsNull() || callee != nil || err != nil {
			goto called
		}
	}
	in = advance(in, in.D)
	goto next

called:
	if callee == nil {
		goto evaluated
	}
	f = callee
	in = f.at(f.PC)
	goto next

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
		case toSend:
			f.set(in.A, v)
		}
		in = advance(in, in.D)
		goto next
	}

raise:
	if f, err = unwind(t, f, err); err != nil {
		return null, false, err
	}
	in = f.at(f.PC)
	goto next
}
