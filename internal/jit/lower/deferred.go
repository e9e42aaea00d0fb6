package lower

import (
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// Remake makes an object that machine code has done without. It is the Info of an ssa.Virtual's layout.
type Remake func(parts []object.Value) object.Value

// deferred stands for an object that is made only where something reads it with made, or on an exit.
// It may be made more than once, so its identity must not matter.
func (tr *translator) deferred(remake Remake, parts ...*ssa.Value) *ssa.Value {
	v := tr.NewValue(ssa.Virtual, ssa.Tagged, parts...)
	v.Aux, v.Ref = int64(v.ID), &ssa.Layout{Info: remake}
	return v
}

// made returns v as a real value, of which anything may be done.
func (tr *translator) made(v *ssa.Value) *ssa.Value {
	if len(tr.records) > 0 {
		delete(tr.records, v)
	}
	delete(tr.displays, v)
	delete(tr.unseen, v)
	if v.Op != ssa.Virtual {
		return v
	}
	parts := make([]*ssa.Value, len(v.Args))
	for i, part := range v.Args {
		parts[i] = tr.made(part)
	}
	return tr.compute(v.Ref.(*ssa.Layout).Info, parts...)
}

// construct makes an object of a built-in type by a call, which is dropped if only exits need the object.
func (tr *translator) construct(typ *object.Type, remake Remake, parts ...*ssa.Value) *ssa.Value {
	v := tr.compute(remake, parts...)
	v.Ref.(*ssa.Callee).Remake = remake
	return tr.certainly(typ, v)
}

// certainly notes the type of a call's result.
func (tr *translator) certainly(typ *object.Type, v *ssa.Value) *ssa.Value {
	tr.certainShapes[v] = typ.Root()
	return v
}
