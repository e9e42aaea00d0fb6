// Package ssa is the JIT's intermediate form and its optimiser. It knows how values are tagged, but
// nothing else about Python and nothing about any processor.
//
// A function is a graph of blocks whose loops each have one way in. Speculation is expressed by
// guards: an instruction that fails leaves the function through its State, which says how to rebuild
// the frames of an interpreter. Constants belong to no block. There are no lists of uses: a pass that
// replaces a value leaves a forwarding pointer, and operands are brought up to date as they are visited.
package ssa

import (
	"math"
	"unsafe"
)

// Type is the representation of a value.
type Type uint8

const (
	Void   Type = iota
	Tagged      // a word that the collector must see: a Python value, or any pointer into Go's heap
	Int         // 64 bits, signed unless the operation says otherwise; also 0 or 1 for truth
	Float
)

// The tags of Python values. An object is a plain pointer.
const (
	IntBias   = 0x6000_0000_0000_0000 // a small int n is n + IntBias
	FloatBias = 1<<59 + 2<<60         // a float is rotl(bits + FloatBias, 2), if that has the tag 10

	MinSmallInt = -1 << 61
	MaxSmallInt = 1<<61 - 1
)

// Alias is a class of memory locations that accesses of other classes never touch. Locations of class
// Immutable do not change once their object has been made.
type Alias uint8

// Immutable is the class that nothing writes.
const Immutable Alias = 0

// AliasSet has a bit for each Alias.
type AliasSet uint64

// Everything is what an arbitrary call may write.
const Everything = ^AliasSet(1)

// Set is the set of a alone.
func (a Alias) Set() AliasSet { return 1 << a & Everything }

// Value is an instruction and its result.
type Value struct {
	ID    int32
	Op    Op
	Type  Type
	Cond  Cond  // of Compare, Guard and Branch
	Alias Alias // of Load and Store
	Width uint8 // of Load and Store, in bytes; an index is scaled by it
	Fresh bool  // of a Store: what it overwrites is not a pointer, so it needs no write barrier
	Line  int32 // of the source, if the builder was told

	// A Call that is Caught does not exit on a null result. A fallible CallGo that is Caught exits only
	// if the context has been interrupted, and otherwise leaves its error, even nil, in Context.Failure.
	Caught bool

	Aux   int64
	Ref   any
	Args  []*Value
	State *State

	// Needs is the Guard or Anchor without which a load or a division might fault, if there is one.
	Needs *Value
	Block *Block

	// Slot is the value's place in the stack frame, or -1. The register allocator sets it.
	Slot int32

	replacement *Value
}

// State describes the frames of the interpreter at one point. States are shared and, but for
// forwarding, never change.
type State struct {
	Parent *State // of the caller, in an inlined function
	Values []*Value
	Point  any // the front end's

	// Operands is the set of computed values that the state and its parents mention. See Finish.
	Operands []*Value

	marking int32 // the last that visited it
}

// Callee is the target of a CallGo.
type Callee struct {
	Func     unsafe.Pointer // a Go func value
	Writes   AliasSet
	Reads    AliasSet // if not empty, equal arguments give equal results until some of this is written
	Fallible bool     // the last result is an error, on which the call leaves through its State
	Bool     bool     // the result is a Go bool
	Pure     bool     // the call can be dropped if its result is unused

	// If Remake is not nil the call is pure, and makes an object out of its tagged arguments. Should only
	// states mention that, it becomes a Virtual whose layout has Remake for its Info.
	Remake any

	// If TakesSlice, the arguments from SliceAt on, but for the last SliceTail, are passed as one slice.
	TakesSlice         bool
	SliceAt, SliceTail int
}

// Layout describes the objects that an Alloc makes.
type Layout struct {
	Pool   int
	Refill unsafe.Pointer // a native.Service that stocks the pool
	Fields []Field        // filled from the arguments; the first is at offset 0, and the rest of the object is zero
	Info   any            // the front end's
}

// Field is a location within an object.
type Field struct {
	Offset int32
	Width  uint8
	Type   Type
	Alias  Alias
}

// Block is a basic block. The last of its Values is a Jump, Branch, Return or Exit.
type Block struct {
	ID     int32
	Phis   []*Value // each has an argument for each of Preds
	Values []*Value
	Preds  []*Block
	Succs  []*Block
	Cold   bool

	// EntryState is set on a loop's header, whose first predecessor is its only way in and ends with a
	// Jump. It is the state at that Jump, for guards moved out of the loop. If it is nil, none are.
	EntryState *State

	Index     int32 // in Func.Blocks
	Dominator *Block
	Loop      *Loop // innermost
	depth     int32 // in the dominator tree
}

// Loop is a natural loop.
type Loop struct {
	Header *Block
	Parent *Loop
	Depth  int
	Blocks []*Block // in order, those of inner loops included
}

// Runtime is what tagging needs to know about the objects around it.
type Runtime struct {
	True, False          unsafe.Pointer
	BoxInt, BoxUint      unsafe.Pointer // native.Services for numbers that have no immediate form
	BoxFloat             unsafe.Pointer
	FloatShape, IntShape unsafe.Pointer // the first words of such boxes
	FloatOffset          int32          // of a boxed float's value
	BigIntOffset         int32          // of a boxed int's low word

	// Yield is a native.Service that lets Go preempt. A Poll exits if its result is not nil.
	Yield unsafe.Pointer

	// Offsets in the host: of 32 bits that make a Poll exit if set, and of the call depth.
	PollOffset, DepthOffset int32
}

// Func is a function. Blocks[0] is its entry.
type Func struct {
	Name    string
	Runtime *Runtime
	Blocks  []*Block
	Loops   []*Loop // inner before outer

	// Shared says that other threads may use the memory that the function does.
	Shared bool

	// Keep has every object that a constant points to.
	Keep []any

	valueCount, blockCount int32
	constants              map[constantKey]*Value
	spareValues            []Value
	spareArgs              []*Value
	marker                 marker
}

// Blank returns n zeroes, in the room of a slice that is no longer needed if that is enough.
func Blank[T any](room []T, n int) []T { return append(room[:0], make([]T, n)...) }

type constantKey struct {
	t    Type
	bits int64
}

// NewFunc makes a function with an empty entry block.
func NewFunc(name string, rt *Runtime) *Func {
	f := &Func{Name: name, Runtime: rt, constants: map[constantKey]*Value{}}
	f.NewBlock()
	return f
}

// ValueCount is more than every Value's ID.
func (f *Func) ValueCount() int { return int(f.valueCount) }

// NewBlock adds a block.
func (f *Func) NewBlock() *Block {
	b := &Block{ID: f.blockCount}
	f.blockCount++
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewValue makes a value that is not yet in a block.
func (f *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	const batch = 64
	if len(f.spareValues) == 0 {
		f.spareValues = make([]Value, batch)
	}
	if len(f.spareArgs) < len(args) {
		f.spareArgs = make([]*Value, 2*batch+len(args))
	}
	v := &f.spareValues[0]
	v.ID, v.Op, v.Type, v.Slot = f.valueCount, op, t, -1
	v.Args = f.spareArgs[:len(args):len(args)]
	for i, arg := range args {
		v.Args[i] = arg.Current()
	}
	f.spareValues, f.spareArgs = f.spareValues[1:], f.spareArgs[len(args):]
	f.valueCount++
	return v
}

func (f *Func) constant(t Type, bits int64) *Value {
	key := constantKey{t, bits}
	v := f.constants[key]
	if v == nil {
		v = f.NewValue(Const, t)
		v.Aux = bits
		f.constants[key] = v
	}
	return v
}

// Int is an integer constant.
func (f *Func) Int(n int64) *Value { return f.constant(Int, n) }

// Float is a float constant.
func (f *Func) Float(x float64) *Value { return f.constant(Float, int64(math.Float64bits(x))) }

// Pointer is a tagged constant, which is kept alive with the code.
func (f *Func) Pointer(p unsafe.Pointer) *Value {
	v := f.constant(Tagged, int64(uintptr(p)))
	if v.Ref == nil && p != nil {
		v.Ref = p
		f.Keep = append(f.Keep, p)
	}
	return v
}

// Null is the tagged constant that is no value.
func (f *Func) Null() *Value { return f.constant(Tagged, 0) }

// Marker is the tagged constant Unboxed.
func (f *Func) Marker() *Value { return f.constant(Tagged, Unboxed) }

// Current follows replacements.
func (v *Value) Current() *Value {
	for v.replacement != nil {
		v = v.replacement
	}
	return v
}

// IsConst reports whether v is a constant, whose bits are in Aux.
func (v *Value) IsConst() bool { return v.Op == Const }

// Is reports whether v is the constant with these bits.
func (v *Value) Is(bits int64) bool { return v.Op == Const && v.Aux == bits }

// FloatConst is the value of a float constant.
func (v *Value) FloatConst() float64 { return math.Float64frombits(uint64(v.Aux)) }

// Word is the value of a tagged constant.
func (v *Value) Word() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&v.Aux)) }

// Writes is the memory that v may change.
func (v *Value) Writes() AliasSet {
	switch v.Op {
	case Store:
		return v.Alias.Set()
	case CallGo:
		return v.Ref.(*Callee).Writes
	case Call:
		return Everything
	}
	return 0
}

// refresh brings v's operands up to date. Its state is left for Finish, or whoever reads it.
func (v *Value) refresh() {
	for i, arg := range v.Args {
		if arg.replacement != nil {
			v.Args[i] = arg.Current()
		}
	}
	if v.Needs != nil {
		if v.Needs = v.Needs.Current(); v.Needs.IsConst() {
			v.Needs = nil
		}
	}
}

// become changes v's operation in place.
func (v *Value) become(op Op, args ...*Value) {
	v.Op, v.Args = op, append(v.Args[:0:0], args...)
	if !op.has(exits) {
		v.State = nil
	}
}

// Control is the block's last instruction.
func (b *Block) Control() *Value { return b.Values[len(b.Values)-1] }

// insertAtEnd adds v just before the block's last instruction.
func (b *Block) insertAtEnd(v *Value) {
	control := b.Control()
	v.Block, b.Values[len(b.Values)-1] = b, v
	b.Values = append(b.Values, control)
}

// Contains reports whether b is in the loop or one inside it.
func (l *Loop) Contains(b *Block) bool {
	if b == nil {
		return false
	}
	inner := b.Loop
	for inner != nil && inner.Depth > l.Depth {
		inner = inner.Parent
	}
	return inner == l
}

// LoopDepth is the number of loops around the block.
func (b *Block) LoopDepth() int {
	if b.Loop == nil {
		return 0
	}
	return b.Loop.Depth
}

// IsHeader reports whether the block is the header of a loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }
