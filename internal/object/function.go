package object

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/heap"
	"unsafe"
)

// Code is a compiled function, class body or module. It never changes, and none of its tuples is nil.
type Code struct {
	Object
	bytecode.Body
	Name, QualName, Filename *Str
	Consts                   *Tuple
	Names, LocalNames        *Tuple // of interned strings

	// Foreign marks code that a program has put together or loaded, which gets a closer look before it runs.
	Foreign bool
	// Routine is the VM's translation, made at the first call.
	Routine *Routine
	// Template is the CodeTemplate that this is a copy of, if any. Being untyped hides it from walks of the heap.
	Template unsafe.Pointer
}

// A Routine is the part of the VM's translation of a Code that frames need.
type Routine struct {
	Code      *Code
	Offsets   []int32 // for each register instruction, the offset of its bytecode
	Registers int
	// KeptRegisters are those that a finished frame keeps: the variables and the namespace.
	KeptRegisters int
}

// A Function is a Python function.
type Function struct {
	Object
	Routine    *Routine // Code.Routine, once the function has been called; it spares a call one load
	Code       *Code
	Globals    *Dict
	Builtins   Value  // a mapping, nearly always a dict
	Closure    *Tuple // of cells; nil if there are no free variables
	Defaults   *Tuple // nil if none
	KwDefaults *Dict  // nil if none
	Module     Value  // __module__
	Details    *FunctionDetails
}

// FunctionDetails are the attributes that most functions never have set. Where
// one is Null, it comes from the code or is empty.
type FunctionDetails struct {
	Name, QualName, Doc, Annotations, Annotate, TypeParams Value
}

// Detailed returns the function's details, for the caller to change.
func (fn *Function) Detailed() *FunctionDetails {
	if fn.Details == nil {
		fn.Details = heap.New[FunctionDetails]()
	}
	return fn.Details
}

// Name returns __name__.
func (fn *Function) Name() *Str {
	if details := fn.Details; details != nil && !details.Name.IsNull() {
		return Cast[Str](details.Name)
	}
	return fn.Code.Name
}

// QualName returns __qualname__.
func (fn *Function) QualName() *Str {
	if details := fn.Details; details != nil && !details.QualName.IsNull() {
		return Cast[Str](details.QualName)
	}
	return fn.Code.QualName
}

// A Cell holds a variable that nested functions share. Contents is Null while it is unbound.
type Cell struct {
	Object
	Contents Value
}

// NewCell returns a cell that holds v.
func NewCell(v Value) *Cell { return heap.Copy(Cell{Object{&CellType.root}, v}) }

// A Partial is how a functools.partial begins, which the JIT looks into.
type Partial struct {
	Object
	Function Value
	Args     *Tuple
	Keywords *Dict
}
