package codetype

import (
	"bytes"
	"fmt"
	"math"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

//py:field code.co_argcount ArgCount
//py:field code.co_posonlyargcount PosOnlyArgCount
//py:field code.co_kwonlyargcount KwOnlyArgCount
//py:field code.co_stacksize StackSize
//py:field code.co_firstlineno FirstLine
//py:field code.co_consts Consts
//py:field code.co_names Names
//py:field code.co_filename Filename
//py:field code.co_name Name
//py:field code.co_qualname QualName

//py:getter code.co_flags member
func flags(code *object.Code) int { return int(code.Flags) }

//py:getter code.co_nlocals member
func fastCount(code *object.Code) int { return code.CountLocals(bytecode.LocalFast) }

//py:getter code.co_code
//py:getter code._co_code_adaptive
func instructions(code *object.Code) *object.Bytes { return object.NewBytes(code.Instructions) }

//py:getter code.co_linetable member
func lineTable(code *object.Code) *object.Bytes { return object.NewBytes(code.LineTable) }

//py:getter code.co_exceptiontable member
func exceptionTable(code *object.Code) *object.Bytes { return object.NewBytes(code.ExceptionTable) }

//py:getter code.co_varnames
func fastNames(code *object.Code) *object.Tuple { return namesOfKind(code, bytecode.LocalFast) }

//py:getter code.co_cellvars
func cellNames(code *object.Code) *object.Tuple { return namesOfKind(code, bytecode.LocalCell) }

//py:getter code.co_freevars
func freeNames(code *object.Code) *object.Tuple { return namesOfKind(code, bytecode.LocalFree) }

func namesOfKind(code *object.Code, kind byte) *object.Tuple {
	count := code.CountLocals(kind)
	if count == code.LocalNames.Len() {
		return code.LocalNames
	}
	names := make([]object.Value, 0, count)
	for i, name := range code.LocalNames.Items() {
		if code.LocalKinds[i]&kind != 0 {
			names = append(names, name)
		}
	}
	return object.NewTuple(names...)
}

// localName returns the name of the variable that an instruction's argument refers to.
//
//py:method code._varname_from_oparg(oparg)
func localName(code *object.Code, i int) (object.Value, error) {
	if i < 0 || i >= code.LocalNames.Len() {
		return object.Null, object.IndexError.Errorf("tuple index out of range")
	}
	return code.LocalNames.At(i), nil
}

//py:method code.__sizeof__()
func sizeOf(code *object.Code) int { return object.CodeType.BasicSize() + len(code.Instructions) }

//py:slot code.__repr__
func repr(code *object.Code) string {
	line := code.FirstLine
	if line == 0 {
		line = -1
	}
	return fmt.Sprintf("<code object %s at %#x, file \"%s\", line %d>", code.Name, code.Value().Bits(), code.Filename, line)
}

//py:slot code.__hash__
func hash(t *object.Thread, code *object.Code) (int, error) {
	return t.HashItems([]object.Value{
		code.Name.Value(), code.Consts.Value(), code.Names.Value(), code.LocalNames.Value(),
		object.Int(code.ArgCount), object.Int(code.PosOnlyArgCount), object.Int(code.KwOnlyArgCount),
		object.Int(int(code.Flags)), object.Int(code.FirstLine),
		instructions(code).Value(), lineTable(code).Value(), exceptionTable(code).Value(),
	})
}

//py:slot code.Equality
func compare(t *object.Thread, code *object.Code, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(object.CodeType) {
		return object.NotImplemented, nil
	}
	same, err := sameConstant(t, code.Value(), other)
	return object.Bool(same == (op == object.Equal)), err
}

// sameConstant is equality that also tells 1 from 1.0, and 0.0 from -0.0.
func sameConstant(t *object.Thread, a, b object.Value) (bool, error) {
	if a == b || a.Type() != b.Type() {
		return a == b, nil
	}
	if err := t.Enter(" in comparison"); err != nil {
		return false, err
	}
	defer t.Leave()
	sameSign := func(x, y float64) bool { return x == y && math.Signbit(x) == math.Signbit(y) }
	switch a.Type() {
	case object.FloatType:
		return sameSign(a.Float(), b.Float()), nil
	case object.ComplexType:
		x, y := object.Cast[object.Complex](a).Complex, object.Cast[object.Complex](b).Complex
		return sameSign(real(x), real(y)) && sameSign(imag(x), imag(y)), nil
	case object.TupleType:
		return sameConstants(t, object.Cast[object.Tuple](a).Items(), object.Cast[object.Tuple](b).Items())
	case object.SliceType:
		x, y := object.Cast[object.Slice](a), object.Cast[object.Slice](b)
		return sameConstants(t, []object.Value{x.Start, x.Stop, x.Step}, []object.Value{y.Start, y.Stop, y.Step})
	case object.FrozenSetType:
		return sameElements(t, object.Cast[object.Set](a), object.Cast[object.Set](b))
	case object.CodeType:
		return sameCode(t, object.Cast[object.Code](a), object.Cast[object.Code](b))
	case object.IntType, object.StrType, object.BytesType:
		return t.Equal(a, b)
	}
	return false, nil
}

func sameConstants(t *object.Thread, a, b []object.Value) (same bool, err error) {
	same = len(a) == len(b)
	for i := 0; same && err == nil && i < len(a); i++ {
		same, err = sameConstant(t, a[i], b[i])
	}
	return same, err
}

func sameElements(t *object.Thread, a, b *object.Set) (bool, error) {
	elements := object.NewDict()
	for element := range b.All {
		if err := elements.Set(t, element, element); err != nil {
			return false, err
		}
	}
	for element := range a.All {
		equal, err := elements.Get(t, element)
		if err != nil || equal.IsNull() {
			return false, err
		}
		if same, err := sameConstant(t, element, equal); !same {
			return false, err
		}
	}
	return a.Len() == b.Len(), nil
}

func sameCode(t *object.Thread, a, b *object.Code) (bool, error) {
	if !a.Name.Equal(b.Name) || a.ArgCount != b.ArgCount || a.PosOnlyArgCount != b.PosOnlyArgCount ||
		a.KwOnlyArgCount != b.KwOnlyArgCount || a.Flags != b.Flags || a.FirstLine != b.FirstLine ||
		!bytes.Equal(a.Instructions, b.Instructions) || !bytes.Equal(a.LineTable, b.LineTable) ||
		!bytes.Equal(a.ExceptionTable, b.ExceptionTable) {
		return false, nil
	}
	return sameConstants(t,
		[]object.Value{a.Consts.Value(), a.Names.Value(), a.LocalNames.Value()},
		[]object.Value{b.Consts.Value(), b.Names.Value(), b.LocalNames.Value()})
}
