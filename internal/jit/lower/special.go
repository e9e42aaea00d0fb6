package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/vm"
)

// Operators that are written in Python are called, and often inlined, like any other function.

// watchClass returns the value of a binding of typ, which the code may take for constant.
func (tr *translator) watchClass(typ *object.Type, b *object.Binding) object.Value {
	if !typ.IsHeap() {
		return b.Current
	}
	value := tr.watch(b)
	if value == object.Retired {
		tr.Watcher.Invalidate(tr.t)
	}
	return value
}

// lookUp finds a name in a class, for good.
func (tr *translator) lookUp(typ *object.Type, name string) object.Value {
	return tr.watchClass(typ, typ.Binding(object.Intern(name)))
}

// inherits reports whether a class has, for good, the same things under some names as a built-in type.
func (tr *translator) inherits(typ, base *object.Type, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return tr.lookUp(typ, name) != tr.lookUp(base, name) })
}

func asFunction(v object.Value) *object.Function {
	if v.IsNull() || !v.Is(object.FunctionType) {
		return nil
	}
	return object.Cast[object.Function](v)
}

// pythonMethod returns the plain function that a class has under a name, or nil.
func (tr *translator) pythonMethod(typ *object.Type, name string) *object.Function {
	if !typ.IsHeap() {
		return nil
	}
	return asFunction(tr.lookUp(typ, name))
}

// specialPath calls a method of x's class on x and the arguments, if it is written in Python.
func (tr *translator) specialPath(shape *object.Shape, name string, args ...input) valuePath {
	method := tr.pythonMethod(shape.Type, name)
	if method == nil {
		return nil
	}
	return func(*ssa.Value) *ssa.Value { return tr.callKnown(method.Value(), args, nil) }
}

func (tr *translator) viaSpecial(name string, x input, general func() *ssa.Value) *ssa.Value {
	return tr.valueByShape(x.Value, x.seen, general, func(shape *object.Shape) valuePath {
		if name == "__abs__" && shape.Type == object.ComplexType {
			return func(*ssa.Value) *ssa.Value { return tr.complexMagnitude(x.Value) }
		}
		return tr.specialPath(shape, name, x)
	})
}

// byShapes dispatches on the shapes of two operands. Plan returns nil for a pair that has no fast path.
func (tr *translator) byShapes(a, b input, general func() *ssa.Value, plan func(left, right *object.Type) func() *ssa.Value) *ssa.Value {
	const maxPairs = 4
	lefts, completeLeft := tr.likelyShapes(a.Value, a.seen)
	rights, completeRight := tr.likelyShapes(b.Value, b.seen)
	if len(lefts)*len(rights) > maxPairs || !tr.speculates() {
		return general()
	}
	complete := completeLeft && completeRight
	var cases []func() *ssa.Value
	for _, left := range lefts {
		for _, right := range rights {
			fast := plan(left.Type, right.Type)
			if fast == nil {
				complete = false
				continue
			}
			cases = append(cases, func() *ssa.Value {
				tr.requireAnyShape(a.Value, left)
				tr.requireAnyShape(b.Value, right)
				return fast()
			})
		}
	}
	return tr.firstOf(complete, general, cases...)
}

// requireAnyShape is requireShape for the shapes of ints and floats too.
func (tr *translator) requireAnyShape(v *ssa.Value, shape *object.Shape) {
	if shape == object.IntType.Root() || shape == object.FloatType.Root() {
		tr.require(ssa.Eq, tr.shapeOf(v, []*object.Shape{shape}), pointerTo(tr, shape))
	} else {
		tr.requireShape(v, shape)
	}
}

// callDeclinable calls an operator's method, and then otherwise if that returns NotImplemented.
func (tr *translator) callDeclinable(method *object.Function, self, other input, otherwise object.BinaryFunc) *ssa.Value {
	finish := func(t *object.Thread, result object.Value, operands []object.Value) (object.Value, error) {
		if result == object.NotImplemented {
			return otherwise(t, operands[0], operands[1])
		}
		return result, nil
	}
	result := tr.finishing(finish, []*ssa.Value{self.Value, other.Value}, func() *ssa.Value {
		return tr.callKnown(method.Value(), []input{self, other}, nil)
	})
	if neverIs(result, object.NotImplemented, 3) {
		return result
	}
	return tr.either(
		tr.rarely(func() *ssa.Value { return tr.call(otherwise, tr.thread, self.Value, other.Value) }), just(result),
		ssa.Eq, result, tr.constant(object.NotImplemented))
}

// neverIs reports whether v is sure not to be a singleton other than True or False.
func neverIs(v *ssa.Value, singleton object.Value, reach int) bool {
	if value, ok := known(v); ok {
		return value != singleton
	}
	if v.Op != ssa.Phi || reach == 0 || v.Ref == isLoopVariable {
		return v.Op.IsBox() || v.Op == ssa.Alloc
	}
	for _, arg := range v.Args {
		if !neverIs(arg, singleton, reach-1) {
			return false
		}
	}
	return true
}

func (tr *translator) objectBinary(op object.BinaryOp, inPlace bool, a, b input) *ssa.Value {
	general := func() *ssa.Value {
		return tr.call(vm.Binary, tr.thread, tr.Int(int64(op)), tr.truthConstant(inPlace), a.Value, b.Value)
	}
	return tr.byShapes(a, b, general, func(left, right *object.Type) func() *ssa.Value {
		if left == object.StrType && right == object.StrType && op == object.Add {
			return func() *ssa.Value {
				return tr.certainly(object.StrType, tr.callWriting(0, (*object.Thread).Concat, tr.thread, a.Value, b.Value))
			}
		}
		if union := tr.knownUnion(op, a.Value, b.Value); union != nil {
			return just(union)
		}
		if left == object.BytesType && right == object.BytesType && op == object.Add {
			return func() *ssa.Value {
				return tr.certainly(object.BytesType, tr.callWriting(0, (*object.Thread).ConcatBytes, tr.thread, a.Value, b.Value))
			}
		}
		if fast := tr.complexPath(op, a.Value, b.Value, left, right); fast != nil {
			return fast
		}
		if method := tr.pythonMethod(left, "__i"+op.Method()+"__"); method != nil && inPlace && tr.canFinish() {
			return func() *ssa.Value {
				return tr.callDeclinable(method, a, b, func(t *object.Thread, x, y object.Value) (object.Value, error) { return t.InPlaceDeclined(op, x, y) })
			}
		} else if !tr.canFinish() || inPlace && !tr.lookUp(left, "__i"+op.Method()+"__").IsNull() {
			return nil
		}
		if method := tr.pythonMethod(left, "__"+op.Method()+"__"); method != nil && (left == right || !right.IsSubtype(left)) {
			return func() *ssa.Value {
				return tr.callDeclinable(method, a, b, func(t *object.Thread, x, y object.Value) (object.Value, error) {
					return t.BinaryReflected(op, x, y, inPlace)
				})
			}
		}
		// A number declines any operand that is not one.
		isNumber := left == object.IntType || left == object.FloatType
		if method := tr.pythonMethod(right, "__r"+op.Method()+"__"); method != nil && isNumber && right.InstanceKind() == object.KindInstance {
			return func() *ssa.Value {
				return tr.callDeclinable(method, b, a, func(t *object.Thread, y, x object.Value) (object.Value, error) {
					return t.BinaryDeclined(op, x, y, inPlace)
				})
			}
		}
		return nil
	})
}
