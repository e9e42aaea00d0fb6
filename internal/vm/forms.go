package vm

import (
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// The dispatch loop switches on an instruction's form: its operation, specialised
// for where its operands are, so that fetching them takes no test. A form with the
// suffix K has the constant C in the instruction's Cache. Unless its name says
// otherwise, a form's other operands are registers.
const (
	general = iota // only the table of operations knows it

	moveRegister
	moveConstant
	countHeat
	jump
	jumpIfTrue
	jumpIfFalse
	jumpIfSame
	jumpIfNone
	jumpIfNotNone

	// In the order of object.CompareOp, each with the condition under which ints jump.
	jumpLess
	jumpLessK
	jumpLessEqual
	jumpLessEqualK
	jumpEqual
	jumpEqualK
	jumpNotEqual
	jumpNotEqualK
	jumpGreater
	jumpGreaterK
	jumpGreaterEqual
	jumpGreaterEqualK
	jumpCompare

	add
	addK
	subtract
	subtractK
	multiply
	multiplyK
	multiplyConstant // B is the constant
	divide
	moduloK
	floorDivideK
	bitwiseAnd
	arithmetic

	checkRegister
	copyClosure
	readCell
	readName
	readGlobal
	readAttr
	readMethod
	writeAttr
	readItem
	writeItem
	readSlice
	makeTuple
	unpackTuple
	appendItem
	startList
	nextItem
	callPlain // the list of operands is in Cache
	callWithKeywords
	callSpread
	returnRegister
	returnAny
	startGenerator
	yieldValue
	sendValue
	trap // stands in for another form until springTrap has run; isWatched needs it to be the last

	_ = uint(regcode.Traced - iota) // the forms must leave the higher bits free
)

// opposite is the comparison of ints that holds when another does not.
var opposite = [...]object.CompareOp{object.GreaterEqual, object.Greater, object.NotEqual, object.Equal, object.LessEqual, object.Less}

// specialise chooses an instruction's form and primes its cache.
func specialise(r *regcode.Routine, in *instruction) uint8 {
	// either picks between a form and the K form that follows it.
	either := func(form, otherwise uint8) uint8 {
		switch {
		case in.B < 0:
			return otherwise
		case in.C >= 0:
			return form
		}
		keep(in, r.Constants[^in.C])
		return form + 1
	}
	onRegisters := func(form, otherwise uint8, operands ...regcode.Operand) uint8 {
		for _, operand := range operands {
			if operand < 0 {
				return otherwise
			}
		}
		return form
	}
	switch in.Op {
	case regcode.Move:
		if in.B >= 0 {
			return moveRegister
		}
		keep(in, r.Constants[^in.B])
		return moveConstant
	case regcode.Enter, regcode.Loop:
		return countHeat
	case regcode.Jump:
		return jump
	case regcode.JumpIf:
		return jumpIfFalse - in.Sub
	case regcode.JumpIs:
		if in.B >= 0 && in.C == regcode.NoneOperand {
			return jumpIfNotNone - in.Sub
		}
		return jumpIfSame
	case regcode.JumpCompare:
		op := object.CompareOp(in.Sub &^ regcode.Negated)
		if in.Sub&regcode.Negated != 0 {
			op = opposite[op]
		}
		return either(jumpLess+2*uint8(op), jumpCompare)
	case regcode.Add:
		return either(add, arithmetic)
	case regcode.Subtract:
		return either(subtract, arithmetic)
	case regcode.Multiply:
		if in.B < 0 && in.C >= 0 {
			keep(in, r.Constants[^in.B])
			return multiplyConstant
		}
		return either(multiply, arithmetic)
	case regcode.TrueDivide:
		return divide
	case regcode.Modulo, regcode.FloorDivide:
		if in.B < 0 || in.C >= 0 || !r.Constants[^in.C].IsSmallInt() || r.Constants[^in.C].SmallInt() <= 0 {
			return arithmetic
		}
		if keep(in, r.Constants[^in.C]); in.Op == regcode.Modulo {
			return moduloK
		}
		return floorDivideK
	case regcode.And:
		return bitwiseAnd
	case regcode.Or, regcode.Xor, regcode.LeftShift, regcode.RightShift, regcode.Power, regcode.MatrixMultiply:
		return arithmetic
	case regcode.CheckBound:
		return checkRegister
	case regcode.CopyFree:
		return copyClosure
	case regcode.LoadCell:
		return readCell
	case regcode.LoadName:
		in.Cache = unsafe.Pointer(&noGlobal)
		return readName
	case regcode.LoadGlobal:
		in.Cache = unsafe.Pointer(&noGlobal)
		return readGlobal
	case regcode.StoreName, regcode.StoreGlobal:
		in.Cache = unsafe.Pointer(&noGlobal)
	case regcode.LoadAttr:
		in.Cache = unsafe.Pointer(object.NoAccess)
		return onRegisters(readAttr, general, in.B)
	case regcode.LoadMethod:
		in.Cache = unsafe.Pointer(object.NoAccess)
		return onRegisters(readMethod, general, in.B)
	case regcode.StoreAttr:
		in.Cache = unsafe.Pointer(object.NoAccess)
		return onRegisters(writeAttr, general, in.B)
	case regcode.GetItem:
		if in.C < 0 && r.Constants[^in.C].OrNone().Is(object.SliceType) {
			return readSlice
		}
		return onRegisters(readItem, general, in.B)
	case regcode.GetSlice, regcode.BuildSlice:
		return readSlice
	case regcode.BuildTuple:
		in.Cache = unsafe.Pointer(&r.Lists[in.D])
		return makeTuple
	case regcode.ListAppend:
		return onRegisters(appendItem, general, in.B, in.C)
	case regcode.SetItem:
		return onRegisters(writeItem, general, in.B)
	case regcode.Unpack:
		in.Cache = unsafe.Pointer(&r.Lists[in.D])
		return onRegisters(unpackTuple, general, in.B)
	case regcode.BuildList:
		return onRegisters(startList, general, in.C)
	case regcode.ForIter:
		return nextItem
	case regcode.Call:
		in.Cache = unsafe.Pointer(&r.Lists[in.D])
		return callPlain
	case regcode.CallKw:
		return callWithKeywords
	case regcode.CallSpread:
		return callSpread
	case regcode.Return:
		return onRegisters(returnRegister, returnAny, in.B)
	case regcode.Finish:
		return returnAny
	case regcode.MakeGenerator:
		return startGenerator
	case regcode.Yield:
		return yieldValue
	case regcode.Send:
		return sendValue
	}
	return general
}

func keep(in *instruction, constant value) { *(*value)(unsafe.Pointer(&in.Cache)) = constant }

func kept(in *instruction) value { return *(*value)(unsafe.Pointer(&in.Cache)) }
