package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
)

// isinstance and issubclass are decided during translation for the classes that have been seen.

// plainClasses lists the classes in the second argument of isinstance or issubclass, if none has its own hook.
func (tr *translator) plainClasses(classInfo object.Value, hook string) []object.Value {
	if classInfo.Type() == object.UnionType {
		classInfo = object.Cast[object.UnionLike](classInfo).Args.Value()
	}
	classes := []object.Value{classInfo}
	if classInfo.Is(object.TupleType) {
		classes = object.Cast[object.Tuple](classInfo).Items()
	}
	for _, class := range classes {
		if class.Kind() != object.KindType || tr.lookUp(class.Type(), hook) != tr.lookUp(object.TypeType, hook) {
			return nil
		}
	}
	return classes
}

func (tr *translator) isInstance(x input, classInfo *ssa.Value) *ssa.Value {
	constant, isKnown := tr.knownTuple(classInfo)
	var classes []object.Value
	if isKnown {
		classInfo, classes = tr.constant(constant), tr.plainClasses(constant, "__instancecheck__")
	}
	general := func() *ssa.Value { return tr.call((*object.Thread).IsInstance, tr.thread, x.Value, classInfo) }
	if classes != nil {
		general = tr.ancestryPath(x.Value, classes, general)
	} else if hooked := tr.instanceCheckPath(x, constant); hooked != nil {
		return tr.Op(ssa.BoxBool, hooked())
	}
	return tr.Op(ssa.BoxBool, tr.valueByShape(x.Value, x.seen, general, func(shape *object.Shape) valuePath {
		holds, isSure := tr.isInstanceOf(shape.Type, classes)
		if classes == nil || !isSure {
			return nil
		}
		return func(*ssa.Value) *ssa.Value { return tr.truthConstant(holds) }
	}))
}

// ancestryPath is isinstance for an object of any class. It leaves to slow only what one look cannot settle.
func (tr *translator) ancestryPath(v *ssa.Value, classes []object.Value, slow func() *ssa.Value) func() *ssa.Value {
	var marks uint64
	for _, class := range classes {
		marks |= object.Cast[object.Type](class).Mark()
	}
	return func() *ssa.Value {
		typ := tr.load(shapeType, tr.shapeOf(v, nil))
		likely := func() *ssa.Value {
			if len(classes) != 1 {
				return slow()
			}
			// An MRO usually ends with that of each ancestor.
			var unsure, done join
			mro := tr.Load(typeMRO, typ, tr.Anchor())
			at := tr.Op(ssa.Sub, tr.load(tupleLength, mro), tr.Int(int64(object.Cast[object.Type](classes[0]).MRO.Len())))
			tr.leaveUnless(&unsure, ssa.Eq, tr.LoadIndexed(tupleItems, mro, at, tr.leaveUnless(&unsure, ssa.Ge, at, tr.Int(0))), tr.constant(classes[0]))
			tr.arrive(&done, tr.Int(1))
			tr.merge(unsure)
			tr.arrive(&done, slow())
			return tr.mergeOne(done, ssa.Int)
		}
		return tr.either(just(tr.Int(0)), likely, ssa.Eq, tr.Op(ssa.And, tr.Load(typeAncestry, typ, tr.Anchor()), tr.word(marks)), tr.Int(0))
	}
}

// instanceCheckPath is for a class, which may be Null, whose metaclass has an __instancecheck__ written in Python, as ABCMeta does.
func (tr *translator) instanceCheckPath(x input, class object.Value) func() *ssa.Value {
	if class.IsNull() || class.Kind() != object.KindType || !tr.confident() {
		return nil
	}
	constant := tr.constant(class)
	ask := tr.testPath(class.Shape(), "__instancecheck__", (*object.Thread).Truth, input{constant, unknown}, x)
	if ask == nil {
		return nil
	}
	return func() *ssa.Value {
		needs := tr.requireShape(constant, class.Shape())
		return tr.either(just(tr.Int(1)), func() *ssa.Value { return ask(needs) }, ssa.Eq, tr.load(shapeType, tr.shapeOf(x.Value, nil)), constant)
	}
}

// isInstanceOf decides isinstance for the instances of a class, unless they can pretend to have another.
func (tr *translator) isInstanceOf(typ *object.Type, classes []object.Value) (holds, isSure bool) {
	honest := tr.lookUp(typ, "__class__") == tr.lookUp(object.ObjectType, "__class__") &&
		(typ.Flags&object.GenericGetAttr != 0 || typ == object.TypeType || typ == object.ModuleType)
	holds = tr.descends(typ, classes)
	return holds, holds || honest
}

// isSubclass returns nil unless all the classes are known.
func (tr *translator) isSubclass(class, classInfo *ssa.Value) *ssa.Value {
	constant, ok := tr.knownTuple(classInfo)
	if !ok {
		return nil
	}
	bases := tr.plainClasses(constant, "__subclasscheck__")
	return tr.mapChoices(class, func(class object.Value) object.Value {
		cls, ok := class.AsType()
		if !ok || bases == nil {
			return object.Null
		}
		return object.Bool(tr.descends(cls, bases))
	})
}

// descends reports whether a class is, for good, a subclass of any of some others.
func (tr *translator) descends(cls *object.Type, bases []object.Value) bool {
	tr.lookUp(cls, "__class__") // the binding is retired if the class's ancestry changes
	return isSubtypeOfAny(cls, bases)
}

func isSubtypeOfAny(cls *object.Type, bases []object.Value) bool {
	return slices.ContainsFunc(bases, func(base object.Value) bool { return cls.IsSubtype(object.Cast[object.Type](base)) })
}
