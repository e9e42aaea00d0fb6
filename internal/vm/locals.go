package vm

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// Variable returns where the value of a frame's local variable is kept: in its register, or in its cell.
func Variable(f *object.Frame, local int) *value {
	register := f.Register(local)
	kind := f.Code().LocalKinds[local]
	if cell := asCell(*register); cell != nil && kind&(bytecode.LocalCell|bytecode.LocalFree) != 0 {
		return &cell.Contents
	}
	return register
}

// Namespace returns the mapping that a module or class body stores its names in, or Null for a function.
func Namespace(f *object.Frame) value {
	if f.Code().Flags&bytecode.FlagOptimized != 0 {
		return null
	}
	return (*frame)(f).get(RoutineOf(f).Namespace)
}

// InComprehension reports whether a module or class body is running a comprehension, whose variables are not in its namespace.
func InComprehension(f *object.Frame) bool {
	for i, kind := range f.Code().LocalKinds {
		if kind&bytecode.LocalHidden != 0 && !Variable(f, i).IsNull() {
			return true
		}
	}
	return false
}

// Variables returns a new dict of the frame's bound variables.
func Variables(f *object.Frame) *object.Dict {
	variables := object.NewDict()
	for i, name := range f.Code().LocalNames.Items() {
		if v := *Variable(f, i); !v.IsNull() && variables.GetStr(object.Cast[object.Str](name)).IsNull() {
			variables.AddNew(object.Cast[object.Str](name), v)
		}
	}
	return variables
}

// WithExtraLocals adds to variables what was stored through a frame's f_locals. The frame may be nil.
func WithExtraLocals(t *thread, variables *object.Dict, o *object.FrameObject) (*object.Dict, error) {
	if o == nil || o.Locals.IsNull() {
		return variables, nil
	}
	_, err := variables.Update(t, o.Locals, nil)
	return variables, err
}

// Locals implements object.Executor.
func (*VM) Locals(t *thread, f *object.Frame) (value, error) {
	if namespace := Namespace(f); !namespace.IsNull() && !InComprehension(f) {
		return namespace, nil
	}
	snapshot, err := WithExtraLocals(t, Variables(f), f.Object)
	return snapshot.Value(), err
}
