package ext

import "github.com/krait/krait/internal/object"

// Only the generator's output needs the names in this file.

// For generated code.
type (
	Method     = object.Method
	GetSet     = object.GetSet
	Parameters = object.Parameters
)

// For generated code.
const (
	ClassMethod, StaticMethod = object.ClassMethod, object.StaticMethod
	BufferSimple              = object.BufferSimple

	Add, Subtract, Multiply, MatrixMultiply        = object.Add, object.Subtract, object.Multiply, object.MatrixMultiply
	TrueDivide, FloorDivide, Modulo, DivMod, Power = object.TrueDivide, object.FloorDivide, object.Modulo, object.DivMod, object.Power
	And, Or, Xor, LeftShift, RightShift            = object.And, object.Or, object.Xor, object.LeftShift, object.RightShift
)

// For generated code.
var (
	EmptyTuple                  = object.EmptyTuple
	DefineModule, SelfIter      = object.DefineModule, object.SelfIter
	CannotDelete, WrongAttrType = object.CannotDelete, object.WrongAttrType
	Int64, Uint64, NewComplex   = object.Int64, object.Uint64, object.NewComplex
	BytesFromString             = object.BytesFromString
)

// Cast is for generated code.
func Cast[T any](v Value) *T { return object.Cast[T](v) }

// ValueOrNone is for generated code.
func ValueOrNone[T any](p *T) Value { return object.ValueOrNone(p) }
