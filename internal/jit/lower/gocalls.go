package lower

import (
	"reflect"
	"unsafe"

	"github.com/krait/krait/internal/jit/ssa"
)

func representation(t reflect.Type) ssa.Type {
	switch t.Kind() {
	case reflect.Pointer, reflect.Struct, reflect.UnsafePointer: // the only struct is object.Value
		return ssa.Tagged
	case reflect.Float64:
		return ssa.Float
	case reflect.Interface: // the only interface is error
		return ssa.Void
	}
	return ssa.Int
}

// goCall prepares a call to a Go function, working out from its type how to pass and receive. A slice
// parameter takes all the arguments that the others leave.
func (tr *translator) goCall(f any, args []*ssa.Value) (*ssa.Value, *ssa.Callee) {
	signature := reflect.TypeOf(f)
	// A func is one pointer, which an interface holds directly.
	callee := &ssa.Callee{Func: (*[2]unsafe.Pointer)(unsafe.Pointer(&f))[1]}
	for i := range signature.NumIn() {
		if signature.In(i).Kind() == reflect.Slice {
			callee.TakesSlice, callee.SliceAt, callee.SliceTail = true, i, signature.NumIn()-i-1
		}
	}
	if !callee.TakesSlice && len(args) != signature.NumIn() {
		panic("lower: wrong number of arguments for " + signature.String())
	}
	result := ssa.Void
	if n := signature.NumOut(); n > 0 {
		result = representation(signature.Out(0))
		callee.Bool, callee.Fallible = signature.Out(0).Kind() == reflect.Bool, signature.Out(n-1).Kind() == reflect.Interface
	}
	v := tr.NewValue(ssa.CallGo, result, args...)
	v.Ref = callee
	return v, callee
}

// call calls a Go function that returns an error, and may do anything.
func (tr *translator) call(f any, args ...*ssa.Value) *ssa.Value {
	return tr.callWriting(ssa.Everything, f, args...)
}

// callWriting calls a Go function that runs no Python code, and of all that machine code reads writes
// only the given memory.
func (tr *translator) callWriting(writes ssa.AliasSet, f any, args ...*ssa.Value) *ssa.Value {
	v, callee := tr.goCall(f, args)
	if callee.Writes = writes; !callee.Fallible || tr.Block == nil {
		return tr.Append(v)
	}
	if tr.appendCall(v, writes == ssa.Everything); v.Caught {
		tr.catchFailure(ssa.Ne, tr.Load(contextFailure, tr.context, tr.Anchor()), tr.Null())
	}
	return v
}

// appendCall adds a call that may fail.
func (tr *translator) appendCall(v *ssa.Value, mayCatch bool) {
	tr.publishHandled()
	v.State, v.Aux, v.Caught = tr.callingState(), -int64(tr.frame.depth), mayCatch && tr.catchesCalls()
	tr.Append(v)
}

// callReading is compute for a function whose result depends on the given memory, and so can be reused until that is written.
func (tr *translator) callReading(reads ssa.AliasSet, f any, args ...*ssa.Value) *ssa.Value {
	v := tr.compute(f, args...)
	if v.Op == ssa.CallGo && tr.unshared() {
		v.Ref.(*ssa.Callee).Reads = reads
	}
	return v
}

// compute calls a Go function that cannot fail and has no effect.
func (tr *translator) compute(f any, args ...*ssa.Value) *ssa.Value {
	v, callee := tr.goCall(f, args)
	callee.Pure = true
	return tr.Append(v)
}

// callMachine calls the machine code at an address, or this very code if that is zero.
func (tr *translator) callMachine(address *ssa.Value, args ...*ssa.Value) *ssa.Value {
	v := tr.NewValue(ssa.Call, ssa.Tagged, append(args, address)...)
	if tr.Block == nil {
		return v
	}
	tr.calls = true
	if tr.appendCall(v, true); v.Caught {
		tr.catchFailure(ssa.Eq, v, tr.Null())
	}
	return v
}
