// Package opcode is the module _opcode, through which dis learns about instructions.
package opcode

import (
	"strings"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// Facts about bytecode instructions.
//
//py:module _opcode
func setup(t *object.Thread, m *object.Module) error {
	// Krait specialises its own register code, and leaves bytecode as it is.
	m.SetInt(t, "ENABLE_SPECIALIZATION", 0)
	m.SetInt(t, "ENABLE_SPECIALIZATION_FT", 0)
	return nil
}

// CPython monitors code by swapping these instructions for twins, which dis knows by number.
var instrumented = [...]bytecode.Op{
	bytecode.EndFor, bytecode.PopIter, bytecode.EndSend, bytecode.ForIter, bytecode.Nop, bytecode.JumpForward,
	bytecode.NotTaken, bytecode.PopJumpIfTrue, bytecode.PopJumpIfFalse, bytecode.PopJumpIfNone, bytecode.PopJumpIfNotNone,
	bytecode.Resume, bytecode.ReturnValue, bytecode.YieldValue, bytecode.EndAsyncFor, bytecode.LoadSuperAttr,
	bytecode.Call, bytecode.CallKW, bytecode.CallFunctionEx, bytecode.JumpBackward, bytecode.Nop,
}

const firstInstrumented = 234

// instruction is an argument that should be an opcode. Any other number is an invalid one.
type instruction struct{ bytecode.Op }

func (in *instruction) FromPython(t *object.Thread, v object.Value) error {
	n, err := t.ToInt32(v)
	if in.Op = bytecode.NumOps; n >= 0 && n < bytecode.NumOps {
		in.Op = bytecode.Op(n)
	}
	if i := int(n) - firstInstrumented; i >= 0 && i < len(instrumented) {
		in.Op = instrumented[i]
	}
	return err
}

// stackEffect returns how an instruction changes the depth of the stack. With jump=None it is the
// greater of the effects of jumping and of not jumping.
//
//py:function _opcode.stack_effect(opcode, oparg=None, /, *, jump=None)
func stackEffect(in instruction, arg int32, jump object.Value) (int, error) {
	if !jump.IsAbsent() && !jump.IsBool() {
		return 0, object.ValueError.Errorf("stack_effect: jump must be False, True or None")
	}
	if !in.Valid() {
		return 0, object.ValueError.Errorf("invalid opcode or oparg")
	}
	return in.StackEffect(int(arg), !jump.IsFalse()), nil
}

// isValid tells whether the number is an opcode.
//
//py:function _opcode.is_valid(opcode)
func isValid(in instruction) bool { return in.Valid() }

// hasArg tells whether the instruction uses its argument.
//
//py:function _opcode.has_arg(opcode)
func hasArg(in instruction) bool { return in.HasArg() }

// hasConst tells whether the argument selects a constant.
//
//py:function _opcode.has_const(opcode)
func hasConst(in instruction) bool { return in.HasConst() }

// hasName tells whether the argument selects a name.
//
//py:function _opcode.has_name(opcode)
func hasName(in instruction) bool { return in.HasName() }

// hasJump tells whether the argument is the distance to another instruction.
//
//py:function _opcode.has_jump(opcode)
func hasJump(in instruction) bool { return in.HasJump() }

// hasFree tells whether the argument selects a cell.
//
//py:function _opcode.has_free(opcode)
func hasFree(in instruction) bool { return in.HasFree() }

// hasLocal tells whether the argument selects a local variable.
//
//py:function _opcode.has_local(opcode)
func hasLocal(in instruction) bool { return in.HasLocal() }

// hasHandler tells whether the instruction sets up an exception handler.
//
//py:function _opcode.has_exc(opcode)
func hasHandler(in instruction) bool { return in.HasHandler() }

// specializationStats returns None, as no statistics are kept.
//
//py:function _opcode.get_specialization_stats()
func specializationStats() object.Value { return object.None }

// executor raises, since no executor is ever attached to bytecode.
//
//py:function _opcode.get_executor(code, offset)
func executor(*object.Code, int) error {
	return object.RuntimeError.Errorf("Executors not available in this build")
}

func nameList(prefix, names string) *object.List {
	var items []object.Value
	for name := range strings.FieldsSeq(names) {
		items = append(items, object.StrValue(prefix+name))
	}
	return object.NewList(items...)
}

// binaryOperators returns the name and symbol for each argument of BINARY_OP.
//
//py:function _opcode.get_nb_ops()
func binaryOperators() *object.List {
	names := strings.Fields("ADD AND FLOOR_DIVIDE LSHIFT MATRIX_MULTIPLY MULTIPLY REMAINDER OR POWER RSHIFT SUBTRACT TRUE_DIVIDE XOR")
	symbols := strings.Fields("+ & // << @ * % | ** >> - / ^")
	var rows [bytecode.BinarySubscript + 1]object.Value
	set := func(arg int, name, symbol string) {
		rows[arg] = object.NewPair(object.StrValue("NB_"+name), object.StrValue(symbol)).Value()
	}
	for i, name := range names {
		set(i, name, symbols[i])
		set(i+bytecode.BinaryInPlace, "INPLACE_"+name, symbols[i]+"=")
	}
	set(bytecode.BinarySubscript, "SUBSCR", "[]")
	return object.NewList(rows[:]...)
}

// unaryIntrinsics returns the name for each argument of CALL_INTRINSIC_1.
//
//py:function _opcode.get_intrinsic1_descs()
func unaryIntrinsics() *object.List {
	return nameList("INTRINSIC_", "1_INVALID PRINT IMPORT_STAR STOPITERATION_ERROR ASYNC_GEN_WRAP UNARY_POSITIVE "+
		"LIST_TO_TUPLE TYPEVAR PARAMSPEC TYPEVARTUPLE SUBSCRIPT_GENERIC TYPEALIAS")
}

// binaryIntrinsics returns the name for each argument of CALL_INTRINSIC_2.
//
//py:function _opcode.get_intrinsic2_descs()
func binaryIntrinsics() *object.List {
	return nameList("INTRINSIC_", "2_INVALID PREP_RERAISE_STAR TYPEVAR_WITH_BOUND TYPEVAR_WITH_CONSTRAINTS "+
		"SET_FUNCTION_TYPE_PARAMS SET_TYPEPARAM_DEFAULT")
}

// specialMethods returns the name for each argument of LOAD_SPECIAL.
//
//py:function _opcode.get_special_method_names()
func specialMethods() *object.List { return nameList("", "__enter__ __exit__ __aenter__ __aexit__") }
