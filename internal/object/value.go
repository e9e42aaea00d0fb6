// Package object holds the representation of Python's values and the
// protocols that work on all of them: attributes, calls, operators, iteration.
//
// The mutually recursive core types are laid out here, with the primitives that
// the VM needs. Their Python-visible methods live above, in internal/types, and
// reach this package only through the slots of a [Type].
//
// Invariants:
//   - Every object starts with an [Object], whose shape leads to its type.
//   - Reads of attributes, globals and items take no lock, so a container
//     publishes its storage as one pointer to a block that bounds itself. Such
//     a store comes after a fence, for processors that need one: see package fence.
//   - Built-in types are shared between interpreters and never change.
package object

import (
	"math"
	"math/bits"
	"unsafe"
)

// A Value is any Python object, in one word. The top two bits tell a pointer
// (00) from an immediate int (01) or float (10). Go's collector ignores words
// that point outside its heap. Comparing Values with == is Python's `is`.
//
// The zero Value, [Null], is no object: an unbound variable, an absent
// argument, the end of an iteration.
type Value struct{ p unsafe.Pointer }

// Null is the absence of a value.
var Null Value

// The encoding of immediates.
const (
	TagShift = 62
	TagInt   = 1
	TagFloat = 2

	IntBias     = 0x6000_0000_0000_0000
	MinSmallInt = -1 << 61
	MaxSmallInt = 1<<61 - 1

	// FloatBias turns bits 61 and 60 of a float into its tag when the exponent
	// is near zero or either extreme; a rotation then moves them to the top.
	FloatBias = 1<<59 + TagFloat<<60
)

// WordSize is the size of a Value in bytes.
const WordSize = 8

// Object is the header that every object's struct embeds first.
type Object struct{ shape *Shape }

// Value returns the object as a Value.
func (o *Object) Value() Value { return Value{unsafe.Pointer(o)} }

// Type returns the object's class.
func (o *Object) Type() *Type { return o.shape.Type }

// Cast reinterprets v, which the caller knows to be laid out as a T.
func Cast[T any](v Value) *T { return (*T)(v.p) }

// As returns v as a T if it is an instance of typ, whose layout is T.
func As[T any](v Value, typ *Type) (*T, bool) {
	if v.IsPointer() && v.Shape().Type.IsSubtype(typ) {
		return (*T)(v.p), true
	}
	return nil, false
}

// Bits returns the word itself, which is also the value's identity.
func (v Value) Bits() uint64 { return uint64(uintptr(v.p)) }

// Immediate returns the int or float that word encodes.
func Immediate(word uint64) Value { return Value{unsafe.Add(nil, word)} }

// IsNull reports whether v is no object at all.
func (v Value) IsNull() bool { return v.p == nil }

// IsNone reports whether v is None.
func (v Value) IsNone() bool { return v.p == unsafe.Pointer(&none) }

// IsAbsent reports whether an optional argument was left out or is None.
func (v Value) IsAbsent() bool { return v.p == nil || v.IsNone() }

// OrNone returns v, or None in place of Null.
func (v Value) OrNone() Value {
	if v.p == nil {
		return None
	}
	return v
}

// IsPointer reports whether v is not an immediate.
func (v Value) IsPointer() bool { return uintptr(v.p)>>TagShift == 0 }

// IsSmallInt reports whether v is an immediate int.
func (v Value) IsSmallInt() bool { return uintptr(v.p)>>TagShift == TagInt }

// IsSmallFloat reports whether v is an immediate float.
func (v Value) IsSmallFloat() bool { return int64(uintptr(v.p)) < 0 }

// SmallInt decodes an immediate int.
func (v Value) SmallInt() int { return int(uintptr(v.p) - IntBias) }

// SmallFloat decodes an immediate float.
func (v Value) SmallFloat() float64 {
	return math.Float64frombits(bits.RotateLeft64(uint64(uintptr(v.p)), -2) - FloatBias)
}

// Shape returns the shape of v, which must be a pointer.
func (v Value) Shape() *Shape { return (*Object)(v.p).shape }

// AnyShape returns the shape of v. Immediates have their type's.
func (v Value) AnyShape() *Shape {
	if v.IsPointer() {
		return v.Shape()
	}
	return immediateShapes[uintptr(v.p)>>TagShift]
}

var immediateShapes = [4]*Shape{TagInt: &IntType.root, TagFloat: &FloatType.root}

// Type returns the class of v.
func (v Value) Type() *Type { return v.AnyShape().Type }

// TypeName returns the name of v's class as error messages spell it.
func (v Value) TypeName() string { return v.Type().MessageName() }

// Kind tells which core layout v has. Subclasses have their base's.
func (v Value) Kind() Kind { return v.AnyShape().Kind }

// Is reports whether the class of v is exactly the built-in type typ.
// It is false for immediates: see [Value.IsExactInt] and [Value.IsExactFloat].
func (v Value) Is(typ *Type) bool { return v.IsPointer() && v.Shape() == &typ.root }

// IsInstance reports whether v's class is typ or inherits from it. Unlike
// [Thread.IsInstance], it runs no Python code.
func (v Value) IsInstance(typ *Type) bool { return v.Type().IsSubtype(typ) }

func (v Value) hasKind(kind Kind) bool { return v.IsPointer() && v.Shape().Kind == kind }

// The singletons are static, so the collector need not see references to them.
var (
	none, notImplemented, ellipsis Object
	trueObject, falseObject        BigInt

	None           = Value{unsafe.Pointer(&none)}
	NotImplemented = Value{unsafe.Pointer(&notImplemented)}
	Ellipsis       = Value{unsafe.Pointer(&ellipsis)}
	True           = Value{unsafe.Pointer(&trueObject)}
	False          = Value{unsafe.Pointer(&falseObject)}
)

func init() {
	none.shape = &NoneType.root
	notImplemented.shape = &NotImplementedType.root
	ellipsis.shape = &EllipsisType.root
	trueObject.shape, falseObject.shape = &BoolType.root, &BoolType.root
	trueObject.Low = 1
}

// Bool returns True or False.
func Bool(b bool) Value {
	if b {
		return Value{unsafe.Pointer(&trueObject)}
	}
	return Value{unsafe.Pointer(&falseObject)}
}

// IsTrue reports whether v is the object True.
func (v Value) IsTrue() bool { return v.p == unsafe.Pointer(&trueObject) }

// IsFalse reports whether v is the object False.
func (v Value) IsFalse() bool { return v.p == unsafe.Pointer(&falseObject) }

// IsBool reports whether v is True or False.
func (v Value) IsBool() bool { return v.IsTrue() || v.IsFalse() }
