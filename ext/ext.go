// Package ext is for writing Python modules and types in Go, outside Krait's repository.
//
// An extension declares its functions with the same //py: lines as Krait's own builtins, and the
// generator writes their argument parsing and registration:
//
//	//go:generate go run github.com/krait/krait/tools/pygen .
//
// Every interpreter of a program that links the package can then import the module. There are no
// reference counts: keep a [Value] in a field, and Go's collector does the rest. docs/extending.md is a
// tutorial, and docs/builtins.md has the directives and the rules.
//
// An extension is trusted. It runs with the process's rights, and limits hold in it only if it calls
// Thread.Reserve and Thread.Poll. The types here are the interpreter's own, so those of their methods
// that the two pages do not name may change between releases.
package ext

import (
	"math/big"

	"github.com/krait/krait/internal/object"
)

type (
	// A Value is any Python object. Comparing Values with == is Python's `is`.
	Value = object.Value
	// A Thread is the running Python thread, whose methods call, iterate, compare and convert.
	Thread = object.Thread
	// Object is the header that the struct of a type embeds first.
	Object = object.Object
	// A Lock, embedded in a struct, is held by its generated methods while threads run in parallel.
	Lock = object.Lock
	// A Type is a class. Errorf makes an instance of an exception class, to return as an error.
	Type = object.Type
	// A Module is a module while it is being set up.
	Module = object.Module
	// Flags describe a type.
	Flags = object.Flags
	// A CompareOp is one of the six comparisons.
	CompareOp = object.CompareOp
	// A State is a variable with a separate value in each interpreter.
	State[T any] = object.State[T]

	// A Buffer is memory that an object lends, as to memoryview.
	Buffer = object.Buffer
	// BufferFlags say what the borrower of a Buffer needs.
	BufferFlags = object.BufferFlags
	// Exports counts the Buffers that an object has lent, for one that must not resize meanwhile.
	Exports = object.Exports
)

// The layouts of Python's own types, which parameters and results may point to.
type (
	Str   = object.Str
	Bytes = object.Bytes
	Tuple = object.Tuple
	List  = object.List
	Dict  = object.Dict
)

// The flags of [Define].
const (
	Subclassable = object.Subclassable
	HasDict      = object.HasDict // instances take arbitrary attributes
	Weakrefs     = object.Weakrefs
)

// The comparisons.
const (
	Less, LessEqual       = object.Less, object.LessEqual
	Equal, NotEqual       = object.Equal, object.NotEqual
	Greater, GreaterEqual = object.Greater, object.GreaterEqual
)

// The singletons. Null is no object at all: an absent argument, or the end of an iteration.
var Null, None, True, False, NotImplemented = object.Null, object.None, object.True, object.False, object.NotImplemented

// Python's own types.
var StrType, BytesType, TupleType, ListType, DictType, TypeType = object.StrType, object.BytesType, object.TupleType, object.ListType, object.DictType, object.TypeType

// The commoner exception classes. Thread.ImportAttr finds the rest in builtins.
var (
	Exception, RuntimeError, NotImplementedError = object.ExceptionType, object.RuntimeError, object.NotImplementedError
	TypeError, ValueError, AttributeError        = object.TypeError, object.ValueError, object.AttributeError
	IndexError, KeyError, BufferError            = object.IndexError, object.KeyError, object.BufferError
	OverflowError, ZeroDivisionError             = object.OverflowError, object.ZeroDivisionError
)

// Define declares a type whose instances are laid out as T. The name includes the module, and a nil
// base means object. Call it only to initialise a package-level variable.
func Define[T any](name string, base *Type, flags Flags) *Type {
	return object.Define[T](name, base, flags)
}

// DefineException is [Define] for an exception class.
func DefineException(name string, base *Type) *Type { return object.DefineException(name, base) }

// NewState declares a [State]. Call it only to initialise a package-level variable.
func NewState[T any]() State[T] { return object.NewState[T]() }

// New allocates an instance of cls, whose layout is T. It is the only way to make one.
func New[T any](cls *Type) *T { return object.New[T](cls) }

// As returns v as a T if it is an instance of typ, whose layout is T.
func As[T any](v Value, typ *Type) (*T, bool) { return object.As[T](v, typ) }

// Bool returns True or False.
func Bool(b bool) Value { return object.Bool(b) }

// Int returns an int.
func Int(n int) Value { return object.Int(n) }

// IntFromBig returns an int that takes over n.
func IntFromBig(n *big.Int) Value { return object.IntFromBig(n) }

// Float returns a float.
func Float(f float64) Value { return object.Float(f) }

// StrValue returns a str. The text must be UTF-8.
func StrValue(s string) Value { return object.StrValue(s) }

// Intern returns the one str with this text, for the name of an attribute. It is never freed.
func Intern(s string) *Str { return object.Intern(s) }

// NewBytes returns a bytes object that takes over data.
func NewBytes(data []byte) *Bytes { return object.NewBytes(data) }

// NewTuple returns a tuple of the items.
func NewTuple(items ...Value) *Tuple { return object.NewTuple(items...) }

// NewList returns a list of the items.
func NewList(items ...Value) *List { return object.NewList(items...) }

// NewDict returns an empty dict.
func NewDict() *Dict { return object.NewDict() }

// Matches reports whether err is an exception of class cls.
func Matches(err error, cls *Type) bool { return object.Matches(err, cls) }
