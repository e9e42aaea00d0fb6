package lower

import (
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// These are the special methods by which a class takes part in iteration and in the use of its attributes.

// pythonNextPath is for a ForIter, which catches the StopIteration of a __next__ as a handler would.
func (tr *translator) pythonNextPath(it input, shape *object.Shape, exhausted *join) valuePath {
	call := tr.specialPath(shape, "__next__", it)
	if call == nil {
		return nil
	}
	return func(needs *ssa.Value) *ssa.Value {
		var raised, done join
		fr := tr.frame
		fr.intercepted = &raised
		tr.arrive(&done, call(needs))
		fr.intercepted = nil
		for _, path := range raised {
			exc := tr.mergeOne(join{path}, ssa.Tagged)
			if tr.fixedShape(exc) != object.StopIteration.Root() {
				tr.call(func(exc *object.Exception) (object.Value, error) {
					return object.Null, object.Suppress(exc, object.StopIteration)
				}, tr.made(exc))
			}
			tr.arrive(exhausted)
		}
		return tr.mergeOne(done, ssa.Tagged)
	}
}

// fallbackPath is for an attribute that only a __getattr__ can supply.
func (tr *translator) fallbackPath(owner input, shape *object.Shape, name *object.Str) path {
	call := tr.specialPath(shape, "__getattr__", owner, input{pointerTo(tr, name), unknown})
	if call == nil || tr.frame.site.Raised != 0 { // Go adds to an AttributeError
		return nil
	}
	return single(func() *ssa.Value { return call(nil) })
}

// withFallback has a class's __getattr__, if there is one, answer for a descriptor that raises AttributeError. Get may be nil.
func (tr *translator) withFallback(get path, owner input, typ *object.Type, name *object.Str) path {
	if get == nil || tr.lookUp(typ, "__getattr__").IsNull() {
		return get
	} else if !tr.canFinish() || !tr.confident() {
		return nil
	}
	rescue := func(t *object.Thread, failure error, owner []object.Value) (object.Value, error) {
		if fallback := owner[0].Type().Slots.GetAttr; fallback != nil && object.Matches(failure, object.AttributeError) {
			return fallback(t, owner[0], name)
		}
		return object.Null, failure
	}
	return single(func() *ssa.Value {
		return tr.completing(finisher{rescue: rescue, extras: []*ssa.Value{owner.Value}}, func() *ssa.Value {
			value, _ := get()
			return value
		})
	})
}

// setsPlainly translates a call of object.__setattr__, by which a class passes over its own, if that is what it is.
func (tr *translator) setsPlainly(callee object.Value, args []input, kw *object.Tuple, general func() *ssa.Value) *ssa.Value {
	if kw != nil || len(args) != 3 || callee != tr.lookUp(object.ObjectType, "__setattr__") || !tr.unshared() {
		return nil
	}
	constant, _ := known(args[1].Value)
	if !constant.OrNone().Is(object.StrType) {
		return nil
	}
	owner, name, value := args[0].Value, object.Cast[object.Str](constant).Interned(), args[2].Value
	tr.valueByShape(owner, args[0].seen, general, func(shape *object.Shape) valuePath {
		found, index, next := tr.lookUp(shape.Type, name.Text()), shape.Index(name), shape
		switch member := object.Cast[object.GetSetDescriptor](found); {
		case shape.Kind != object.KindInstance:
			return nil
		case found.OrNone().Is(object.MemberDescriptorType) && member.Index >= 0 && shape.Type.IsSubtype(member.Owner):
			index = member.Index
		case shape.UsesDict || shape.Type.Flags&object.HasDict == 0 || !found.IsNull() && (found.Type().IsHeap() || found.Type().IsDataDescriptor()):
			return nil
		case index < 0:
			index, next = shape.SlotsInUse(), shape.With(name)
		}
		if next == nil || index >= int(shape.Inline) {
			return nil
		}
		return func(*ssa.Value) *ssa.Value { return tr.storeSlot(owner, index, value, shape, next) }
	})
	return tr.none
}
