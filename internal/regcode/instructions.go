package regcode

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// A plainForm translates a bytecode instruction that takes its sources from the
// top of the stack, lowest first. Its argument, if it fits, becomes Sub.
type plainForm struct {
	op            Op
	sources, kept uint8 // the first kept sources stay on the stack
}

var plainForms = [bytecode.Resume]plainForm{
	bytecode.BinarySlice:      {GetSlice, 3, 0},
	bytecode.BuildTemplate:    {BuildTemplate, 2, 0},
	bytecode.CallIntrinsic2:   {Intrinsic2, 2, 0},
	bytecode.CheckExcMatch:    {MatchException, 2, 1},
	bytecode.ContainsOp:       {Contains, 2, 0},
	bytecode.ConvertValue:     {Convert, 1, 0},
	bytecode.DeleteSubscr:     {DeleteItem, 2, 0},
	bytecode.FormatWithSpec:   {Format, 2, 0},
	bytecode.GetAIter:         {GetAsyncIter, 1, 0},
	bytecode.GetANext:         {GetAsyncNext, 1, 1},
	bytecode.GetAwaitable:     {GetAwaitable, 1, 0},
	bytecode.GetLen:           {Length, 1, 1},
	bytecode.GetYieldFromIter: {GetYieldFromIter, 1, 0},
	bytecode.MakeFunction:     {MakeFunction, 1, 0},
	bytecode.MatchKeys:        {MatchKeys, 2, 2},
	bytecode.MatchMapping:     {MatchMapping, 1, 1},
	bytecode.MatchSequence:    {MatchSequence, 1, 1},
	bytecode.PopExcept:        {PopHandled, 1, 0},
	bytecode.UnaryInvert:      {Invert, 1, 0},
	bytecode.UnaryNegative:    {Negative, 1, 0},
	bytecode.UnaryNot:         {Not, 1, 0},
}

func (tr *translator) plain(form plainForm, sub int) {
	var sources [3]Operand
	copy(sources[:], tr.stack[len(tr.stack)-int(form.sources):])
	for range form.sources - form.kept {
		tr.pop()
	}
	dest := tr.scratch
	if form.op.Roles()[0] == Dest {
		dest = tr.pushResult()
	}
	tr.emit(form.op, dest, sources[0], sources[1], sources[2]).Sub = uint8(sub)
}

func (tr *translator) translate(in bytecode.Instruction) {
	if in.Op < bytecode.Resume && plainForms[in.Op].sources > 0 {
		tr.plain(plainForms[in.Op], in.Arg)
		tr.Catches = tr.Catches || in.Op == bytecode.PopExcept
		return
	}
	if !tr.variable(in) && !tr.operator(in) && !tr.container(in) && !tr.control(in) && !tr.call(in) && !tr.exception(in) {
		reject("%s cannot be executed", in.Op)
	}
}

func (tr *translator) variable(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.LoadFastCheck:
		tr.perform(CheckBound, tr.local(in.Arg), 0, 0)
		tr.push(tr.local(in.Arg))
	case bytecode.DeleteFast:
		tr.rewriteLocal(DeleteLocal, tr.local(in.Arg))
	case bytecode.MakeCell:
		tr.rewriteLocal(MakeCell, tr.local(in.Arg))
	case bytecode.CopyFreeVars:
		var free []Operand
		for i := tr.Locals - checkIndex("count of free variables", in.Arg, tr.Locals+1); i < tr.Locals; i++ {
			free = append(free, Operand(i))
		}
		tr.perform(CopyFree, 0, 0, tr.list(free...))
	case bytecode.LoadDeref:
		tr.produce(LoadCell, tr.local(in.Arg), 0, 0)
	case bytecode.StoreDeref:
		tr.perform(StoreCell, tr.local(in.Arg), tr.pop(), 0)
	case bytecode.DeleteDeref:
		tr.perform(DeleteCell, tr.local(in.Arg), 0, 0)
	case bytecode.LoadGlobal:
		tr.produce(LoadGlobal, 0, 0, tr.name())
		if in.Arg&1 != 0 {
			tr.push(NullOperand)
		}
	case bytecode.StoreGlobal:
		tr.perform(StoreGlobal, tr.pop(), 0, tr.name())
	case bytecode.DeleteGlobal:
		tr.perform(DeleteGlobal, 0, 0, tr.name())
	case bytecode.LoadName:
		tr.produce(LoadName, tr.Namespace, 0, tr.name())
	case bytecode.StoreName:
		tr.perform(StoreName, tr.Namespace, tr.pop(), tr.name())
	case bytecode.DeleteName:
		tr.perform(DeleteName, tr.Namespace, 0, tr.name())
	case bytecode.LoadLocals:
		tr.produce(LoadNamespace, tr.Namespace, 0, 0)
	case bytecode.SetupAnnotations:
		tr.perform(SetupAnnotations, tr.Namespace, 0, 0)
	case bytecode.LoadFromDictOrGlobals:
		tr.produce(LoadDictOrGlobal, tr.pop(), 0, tr.name())
	case bytecode.LoadFromDictOrDeref:
		cell := tr.local(in.Arg)
		tr.produce(LoadDictOrCell, tr.pop(), cell, tr.constant(tr.code.LocalNames.At(in.Arg)))
	case bytecode.LoadBuildClass:
		tr.produce(LoadBuiltin, 0, 0, 0).Sub = BuildClass
	case bytecode.LoadCommonConstant:
		tr.produce(LoadBuiltin, 0, 0, 0).Sub = uint8(checkIndex("common constant", in.Arg, bytecode.CommonAny+1))
	case bytecode.ImportName:
		names := tr.pop()
		tr.produce(ImportName, tr.pop(), names, tr.name())
	case bytecode.ImportFrom:
		tr.produce(ImportFrom, tr.peek(1), 0, tr.name())
	default:
		return false
	}
	return true
}

func (tr *translator) rewriteLocal(op Op, local Operand) {
	tr.evict(local)
	tr.emit(op, local, local, 0, 0)
}

// method emits an instruction that pushes a callable and its self.
func (tr *translator) method(op Op, b, d int32) *Instruction {
	return tr.emit(op, tr.pushResult(), b, tr.pushResult(), d)
}

func (tr *translator) operator(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.LoadAttr:
		if in.Arg&1 != 0 {
			tr.method(LoadMethod, tr.pop(), tr.name())
		} else {
			tr.produce(LoadAttr, tr.pop(), 0, tr.name())
		}
	case bytecode.StoreAttr:
		tr.perform(StoreAttr, tr.pop(), tr.pop(), tr.name())
	case bytecode.DeleteAttr:
		tr.perform(DeleteAttr, tr.pop(), 0, tr.name())
	case bytecode.LoadSpecial:
		tr.method(LoadSpecial, tr.pop(), 0).Sub = uint8(checkIndex("special method", in.Arg, bytecode.SpecialAExit+1))
	case bytecode.LoadSuperAttr:
		tr.push(tr.name())
		if list := tr.popList(4); in.Arg&SuperMethod != 0 {
			tr.method(LoadSuper, 0, list).Sub = uint8(in.Arg & 3)
		} else {
			tr.produce(LoadSuper, 0, tr.scratch, list).Sub = uint8(in.Arg & 3)
		}
	case bytecode.BinaryOp:
		if checkIndex("operator", in.Arg, bytecode.BinarySubscript+1) == bytecode.BinarySubscript {
			tr.plain(plainForm{GetItem, 2, 0}, 0)
		} else {
			tr.plain(plainForm{Add + Op(in.Arg%bytecode.BinaryInPlace), 2, 0}, in.Arg/bytecode.BinaryInPlace)
		}
	case bytecode.StoreSubscr:
		key := tr.pop()
		tr.perform(SetItem, tr.pop(), key, tr.pop())
	case bytecode.StoreSlice:
		tr.push(tr.peek(4))
		tr.perform(SetSlice, 0, 0, tr.popList(4))
		tr.pop()
	case bytecode.FormatSimple:
		tr.produce(Format, tr.pop(), NullOperand, 0)
	case bytecode.CallIntrinsic1:
		if in.Arg == bytecode.IntrinsicUnaryPositive {
			tr.plain(plainForm{Positive, 1, 0}, 0)
		} else {
			tr.plain(plainForm{Intrinsic1, 1, 0}, in.Arg)
		}
	case bytecode.MatchClass:
		tr.push(tr.constant(object.SmallInt(in.Arg)))
		tr.produce(MatchClass, 0, 0, tr.popList(4))
	default:
		return false
	}
	return true
}

func (tr *translator) container(in bytecode.Instruction) bool {
	addTo := func(op Op) {
		item := tr.pop()
		tr.perform(op, tr.peek(in.Arg), item, 0)
	}
	switch in.Op {
	case bytecode.BuildTuple:
		tr.produce(BuildTuple, 0, 0, tr.popList(in.Arg))
	case bytecode.BuildList:
		tr.produce(BuildList, 0, tr.comprehensionIterator(in.Arg), tr.popList(in.Arg))
	case bytecode.BuildSet:
		tr.produce(BuildSet, 0, 0, tr.popList(in.Arg))
	case bytecode.BuildMap:
		tr.produce(BuildDict, 0, tr.comprehensionIterator(in.Arg), tr.popList(2*in.Arg))
	case bytecode.BuildString:
		tr.buildString(in.Arg)
	case bytecode.BuildSlice:
		if checkIndex("size of a slice", in.Arg-2, 2) == 0 {
			tr.push(NoneOperand)
		}
		tr.plain(plainForm{BuildSlice, 3, 0}, 0)
	case bytecode.BuildInterpolation:
		if in.Arg&1 == 0 {
			tr.push(tr.constant(object.EmptyStr.Value()))
		}
		tr.produce(BuildInterpolation, 0, 0, tr.popList(3)).Sub = uint8(in.Arg >> 2 & 3)
	case bytecode.ListAppend:
		addTo(ListAppend)
	case bytecode.ListExtend:
		addTo(ListExtend)
	case bytecode.SetAdd:
		addTo(SetAdd)
	case bytecode.SetUpdate:
		addTo(SetUpdate)
	case bytecode.DictUpdate:
		addTo(DictUpdate)
	case bytecode.DictMerge:
		update := tr.pop()
		if tr.isSoleKeywordSource(in) {
			// The call does not keep its dict, so it needs no copy (control_decorators).
			last := &tr.Instructions[len(tr.Instructions)-1]
			last.Op, last.B, last.D = Move, update, 0
			break
		}
		tr.perform(DictMerge, tr.peek(in.Arg), update, tr.peek(in.Arg+3))
	case bytecode.MapAdd:
		value, key := tr.pop(), tr.pop()
		tr.perform(DictAdd, tr.peek(in.Arg), key, value)
	case bytecode.GetIter:
		next := bytecode.Decode(tr.code.Instructions, tr.next).Op
		tr.plain(plainForm{GetIter, 1, 0}, int(flag(next == bytecode.ForIter || next == bytecode.LoadFastAndClear)))
	case bytecode.UnpackSequence:
		tr.perform(Unpack, tr.pop(), 0, tr.pushResults(in.Arg))
	case bytecode.UnpackEx:
		before := in.Arg & 0xff
		tr.perform(UnpackStar, tr.pop(), int32(before), tr.pushResults(before+1+in.Arg>>8))
	default:
		return false
	}
	return true
}

// isSoleKeywordSource reports whether a DictMerge fills the dict that was just made, for the call that comes next.
func (tr *translator) isSoleKeywordSource(merge bytecode.Instruction) bool {
	if merge.Arg != 1 || len(tr.Instructions) == tr.blockStart || tr.upcoming().Op != bytecode.CallFunctionEx {
		return false
	}
	last := tr.Instructions[len(tr.Instructions)-1]
	return last.Op == BuildDict && last.A == tr.peek(1) && len(tr.List(last.D)) == 0
}

func (tr *translator) call(in bytecode.Instruction) bool {
	call := func(op Op, listed int) {
		window := tr.clearWindow(listed + 1)
		if self := len(tr.stack) - listed; tr.stack[self] < NullOperand {
			tr.moveHome(self) // the VM takes a constant self for Null
		}
		list := tr.popList(listed)
		tr.produce(op, tr.pop(), window, list).Sub = flag(tr.upcoming().Op == bytecode.GetIter)
	}
	switch in.Op {
	case bytecode.Call:
		call(Call, in.Arg+1)
	case bytecode.CallKW:
		if names := tr.peek(1); names >= NoneOperand || !areKeywordNames(tr.Constants[^names], in.Arg) {
			reject("keyword names must be a constant tuple of strings")
		}
		call(CallKw, in.Arg+2)
	case bytecode.CallFunctionEx:
		kwargs, args := tr.pop(), tr.pop()
		tr.pop()
		tr.produce(CallSpread, tr.pop(), args, kwargs)
	case bytecode.SetFunctionAttribute:
		tr.produce(SetFunctionPart, tr.pop(), tr.pop(), 0).Sub = uint8(in.Arg)
	default:
		return false
	}
	return true
}

func areKeywordNames(v object.Value, arguments int) bool {
	names, ok := v.AsTuple()
	for _, name := range names.Items() {
		ok = ok && name.Is(object.StrType)
	}
	return ok && names.Len() > 0 && names.Len() <= arguments
}

func (tr *translator) exception(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.RaiseVarargs:
		for range 2 - checkIndex("count of raise's operands", in.Arg, 3) {
			tr.push(NullOperand)
		}
		tr.plain(plainForm{Raise, 2, 0}, 0)
	case bytecode.Reraise:
		exception, origin := tr.pop(), NullOperand
		if in.Arg > 0 {
			origin = tr.peek(in.Arg)
		}
		tr.perform(Reraise, exception, origin, 0)
	case bytecode.PushExcInfo:
		tr.Catches = true
		exception := tr.peek(1)
		tr.produce(PushHandled, exception, 0, 0)
		tr.shuffle(bytecode.Instruction{Op: bytecode.Swap, Arg: 2})
	case bytecode.CheckEGMatch:
		tr.Catches = true
		class := tr.pop()
		tr.perform(MatchGroup, tr.pop(), class, tr.list(tr.pushResult(), tr.pushResult()))
	case bytecode.WithExceptStart:
		tr.produce(ExitWith, 0, 0, tr.list(tr.peek(5), tr.peek(4), tr.peek(1)))
	case bytecode.EndAsyncFor:
		tr.perform(EndAsyncFor, tr.pop(), 0, 0)
		tr.pop()
	case bytecode.CleanupThrow:
		exception := tr.pop()
		tr.pop()
		tr.pop()
		tr.push(NoneOperand)
		tr.produce(CleanupThrow, exception, 0, 0)
	default:
		return false
	}
	return true
}

// comprehensionIterator returns the iterator of a comprehension that begins with a display of so many items, or NullOperand.
func (tr *translator) comprehensionIterator(items int) Operand {
	if items == 0 && len(tr.stack) > 0 && tr.upcoming().Op == bytecode.Swap {
		return tr.peek(1)
	}
	return NullOperand
}
