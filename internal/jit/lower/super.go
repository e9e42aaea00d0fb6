package lower

import (
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

func (tr *translator) superAttribute(in *regcode.Instruction) (value, self *ssa.Value) {
	list := tr.frame.List(in.D)
	super, class, instance, name := tr.read(list[0]), tr.object(1, list[1]), tr.object(2, list[2]), tr.name(list[3])
	if super != tr.constant(object.SuperType.Value()) || in.Sub&regcode.SuperMethod == 0 || len(class.seen.Targets) != 1 {
		return tr.stepMethod()
	}
	start, isClass := class.seen.Targets[0].Value.OrNone().AsType()
	if fast := tr.classSuperPath(start, instance.Value, name); fast != nil {
		return tr.dispatch(true, tr.stepMethod, func() (_, _ *ssa.Value) {
			tr.require(ssa.Eq, class.Value, tr.constant(start.Value()))
			return fast()
		})
	}
	return tr.byShape(instance.Value, instance.seen, tr.stepMethod, func(shape *object.Shape) shapePath {
		if !isClass || shape.Kind == object.KindType {
			return nil
		}
		found := tr.lookUpAfter(shape.Type, start, name)
		if found.IsNull() || found.Type().Flags&object.BindsLikeFunction == 0 {
			return nil
		}
		return func(*ssa.Value) (_, _ *ssa.Value) {
			tr.require(ssa.Eq, class.Value, tr.constant(start.Value()))
			return tr.constant(found), instance.Value
		}
	})
}

// classSuperPath is for super() in the __new__ or a class method of a known class. Start may be nil.
func (tr *translator) classSuperPath(start *object.Type, receiver *ssa.Value, name *object.Str) path {
	constant, _ := known(receiver)
	cls, ok := constant.OrNone().AsType()
	if !ok || start == nil || !cls.IsSubtype(start) {
		return nil
	}
	found := tr.lookUpAfter(cls, start, name)
	if !found.IsNull() && found.Is(object.BuiltinType) {
		return single(just(tr.constant(found)))
	}
	return tr.wrappedPath(found, cls, true)
}

// lookUpAfter is what super finds, for good.
func (tr *translator) lookUpAfter(typ, start *object.Type, name *object.Str) object.Value {
	// Any change to what a class in the MRO holds under the name shows in that class's own binding.
	for _, ancestor := range typ.MRO.Items() {
		tr.watchClass(object.Cast[object.Type](ancestor), object.Cast[object.Type](ancestor).Binding(name))
	}
	return typ.LookupAfter(start, name)
}
