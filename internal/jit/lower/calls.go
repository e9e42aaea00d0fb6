package lower

import (
	"cmp"
	"slices"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

func (tr *translator) callable(in *regcode.Instruction) bool {
	var result *ssa.Value
	switch in.Op {
	case regcode.Call, regcode.CallKw:
		if len(tr.frame.List(in.D)) > maxStepOperands {
			tr.exit(Left, int(in.PC))
			return true
		}
		result = tr.callInstruction(in)
	case regcode.CallSpread:
		result = tr.spreadCall(in)
	case regcode.MakeFunction:
		result = tr.makeFunction(tr.read(in.B))
	case regcode.SetFunctionPart:
		result = tr.withPart(tr.read(in.B), tr.read(in.C), in.Sub)
	}
	if result != nil {
		tr.write(in.A, result)
	}
	return result != nil
}

func values(inputs []input) []*ssa.Value {
	vs := make([]*ssa.Value, len(inputs))
	for i, x := range inputs {
		vs[i] = x.Value
	}
	return vs
}

func prepend(first input, rest []input) []input { return append([]input{first}, rest...) }

func (tr *translator) callInstruction(in *regcode.Instruction) *ssa.Value {
	if sum := tr.sumOfWindow(in); sum != nil {
		return sum
	}
	operands, kw := callOperands(tr.frame.Routine.Routine, in)
	callee, args := tr.object(0, in.B), make([]input, len(operands))
	for i, o := range operands {
		args[i] = tr.object(1+i, o)
	}
	result := tr.callMethod(callee, args, kw)
	if method, ok := known(callee.Value); ok && method.Kind() == object.KindMethodDescriptor && method == tr.lookUp(object.StrType, "split") {
		tr.lastSplit = splitCall{tr.frame, in.PC, args[0].Value, result}
	}
	return result
}

// callOperands lists a call's self and arguments, and gives the names of those that are keywords.
func callOperands(r *regcode.Routine, in *regcode.Instruction) ([]regcode.Operand, *object.Tuple) {
	operands := r.List(in.D)
	if last := len(operands) - 1; in.Op == regcode.CallKw {
		return operands[:last], object.Cast[object.Tuple](r.Constants[^operands[last]])
	}
	return operands, nil
}

// callMethod is callValue for arguments that begin with a self, which may be null.
func (tr *translator) callMethod(callee input, args []input, kw *object.Tuple) *ssa.Value {
	self := args[0]
	switch kinds := self.seen.Kinds; {
	case self.Is(0):
		args = args[1:]
	case !mayBeNull(self.Value, 3):
	case kinds == profile.Null && tr.confident():
		tr.Guard(ssa.Eq, self.Value, tr.Null())
		args = args[1:]
	case kinds&profile.Null == 0 && tr.confident():
		tr.Guard(ssa.Ne, self.Value, tr.Null())
	default:
		return tr.callWith((*object.Thread).CallWithSelf, []*ssa.Value{callee.Value, self.Value}, args[1:], kw)
	}
	if in := tr.frame.in; kw == nil && tr.fuseGenerator(callee.Value, args) {
		return tr.frame.registers[in.A]
	}
	if tr.makesLoopGenerator(tr.frame.in, callee) {
		return tr.callWith(vm.CallForLoop, []*ssa.Value{callee.Value}, args, kw)
	}
	return tr.callValue(callee, args, kw)
}

// mayBeNull is for the self of a call, which is null only if it says so or has come from memory.
func mayBeNull(v *ssa.Value, reach int) bool {
	switch v.Op {
	case ssa.Phi:
		return reach == 0 || v.Ref == isLoopVariable || slices.ContainsFunc(v.Args, func(arg *ssa.Value) bool { return mayBeNull(arg, reach-1) })
	case ssa.Load:
		return v.Args[0].Op == ssa.Context || v.Alias == frameParts
	}
	return v.Is(0)
}

// callWith calls a Go function that takes the thread, the first values, a slice and keyword names.
func (tr *translator) callWith(f any, first []*ssa.Value, args []input, kw *object.Tuple) *ssa.Value {
	return tr.call(f, slices.Concat([]*ssa.Value{tr.thread}, first, values(args), []*ssa.Value{pointerTo(tr, kw)})...)
}

func (tr *translator) callAnything(callee *ssa.Value, args []input, kw *object.Tuple) *ssa.Value {
	return tr.callWith((*object.Thread).CallStacked, []*ssa.Value{callee}, args, kw)
}

func (tr *translator) callValue(callee input, args []input, kw *object.Tuple) *ssa.Value {
	if value, ok := known(callee.Value); ok && !profile.IsPartial(value.Type()) {
		return tr.callKnown(value, args, kw)
	} else if method, self, ok := tr.boundNative(callee.Value); ok {
		return tr.callValue(input{method, unknown}, prepend(input{self, unknown}, args), kw)
	}
	switch tr.fixedShape(callee.Value) {
	case object.MethodType.Root():
		self := input{tr.load(methodSelf, callee.Value), unknown}
		return tr.callValue(input{tr.load(methodFunction, callee.Value), unknown}, prepend(self, args), kw)
	case object.FunctionType.Root():
		if target, ok := tr.madeFunctions[callee.Value]; ok {
			return tr.callPython(callee.Value, target, args, kw)
		}
	}
	var cases []func() *ssa.Value
	for _, target := range callee.seen.Targets {
		if callee.seen.ManyTargets {
			break
		}
		cases = append(cases, func() *ssa.Value {
			if target.Bound && target.Code == nil {
				return tr.callBoundNative(callee.Value, object.Cast[object.MethodDescriptor](target.Value), args, kw)
			} else if !target.Value.IsNull() {
				tr.require(ssa.Eq, callee.Value, tr.constant(target.Value))
				return tr.callKnown(target.Value, args, kw)
			}
			function, args := callee.Value, args
			if target.Bound {
				needs := tr.requireShape(function, object.MethodType.Root())
				function, args = tr.Load(methodFunction, function, needs), prepend(input{tr.Load(methodSelf, function, needs), unknown}, args)
			}
			needs := tr.requireShape(function, object.FunctionType.Root())
			tr.require(ssa.Eq, tr.Load(functionCode, function, needs), pointerTo(tr, target.Code))
			tr.require(ssa.Eq, tr.Load(functionGlobals, function, needs), pointerTo(tr, target.Globals))
			tr.require(ssa.Eq, tr.Load(functionBuiltins, function, needs), tr.constant(target.Builtins))
			return tr.callPython(function, target, args, kw)
		})
	}
	return tr.firstOf(tr.expectsNoOthers(len(cases)), func() *ssa.Value { return tr.callByShape(callee, args, kw) }, cases...)
}

// callBoundNative is for a callee that has been such a method, bound beforehand as in `add = items.append`.
func (tr *translator) callBoundNative(callee *ssa.Value, method *object.MethodDescriptor, args []input, kw *object.Tuple) *ssa.Value {
	needs := tr.requireShape(callee, object.BuiltinType.Root())
	tr.require(ssa.Eq, tr.Load(builtinDefinition, callee, needs), pointerTo(tr, method.Def))
	tr.require(ssa.Ne, tr.Load(builtinTakesSelf, callee, needs), tr.Int(0))
	self := tr.Load(builtinSelf, callee, needs)
	args = prepend(input{self, unknown}, args)
	return tr.either(
		func() *ssa.Value { return tr.callNative(nameOfMethod(method), method.Func, args, kw) },
		func() *ssa.Value { return tr.callWith(method.Func, nil, args, kw) },
		ssa.Eq, tr.shapeOf(self, nil), pointerTo(tr, method.Owner.Root()))
}

func nameOfMethod(method *object.MethodDescriptor) string {
	return method.Owner.MessageName() + "." + method.Def.Name
}

// callByShape is for a site that calls too many things to list.
func (tr *translator) callByShape(callee input, args []input, kw *object.Tuple) *ssa.Value {
	general := func() *ssa.Value { return tr.callAnything(callee.Value, args, kw) }
	return tr.valueByShape(callee.Value, callee.seen, general, func(shape *object.Shape) valuePath {
		if call := tr.partialPath(callee, shape, args, kw); call != nil {
			return call
		}
		switch {
		case kw != nil || len(args) >= MaxParameters:
		case shape == object.FunctionType.Root():
			return func(*ssa.Value) *ssa.Value { return tr.callAnyFunction(callee.Value, args, general) }
		case shape == object.MethodType.Root():
			return func(needs *ssa.Value) *ssa.Value {
				function := tr.Load(methodFunction, callee.Value, needs)
				tr.requireShape(function, object.FunctionType.Root())
				return tr.callAnyFunction(function, prepend(input{tr.Load(methodSelf, callee.Value, needs), unknown}, args), general)
			}
		}
		if method := tr.pythonMethod(shape.Type, "__call__"); method != nil {
			return func(*ssa.Value) *ssa.Value { return tr.callKnown(method.Value(), prepend(callee, args), kw) }
		}
		return nil
	})
}

// callAnyFunction goes straight to a function's machine code, if it has some and needs no binding.
func (tr *translator) callAnyFunction(function *ssa.Value, args []input, general func() *ssa.Value) *ssa.Value {
	var refused, done join
	routine := tr.load(codeRoutine, tr.Load(functionCode, function, tr.Anchor()))
	needs := tr.leaveUnless(&refused, ssa.Ne, routine, tr.Null())
	tr.leaveUnless(&refused, ssa.Eq, tr.Load(routineExactArgs, routine, needs), tr.Int(int64(len(args))))
	compiled := tr.Load(routineCompiled, routine, needs)
	entry := tr.Load(profileEntry, compiled, tr.leaveUnless(&refused, ssa.Ne, compiled, tr.Null()))
	tr.leaveUnless(&refused, ssa.Ne, entry, tr.Int(0))
	tr.arrive(&done, tr.callMachine(entry, append([]*ssa.Value{function}, values(args)...)...))
	tr.merge(refused)
	tr.arrive(&done, general())
	return tr.mergeOne(done, ssa.Tagged)
}

// callKnown calls a constant.
func (tr *translator) callKnown(callee object.Value, args []input, kw *object.Tuple) *ssa.Value {
	constant := tr.constant(callee)
	general := func() *ssa.Value { return tr.callAnything(constant, args, kw) }
	var fast func() *ssa.Value
	switch callee.Kind() {
	case object.KindFunction:
		target, _ := profile.TargetOf(callee)
		fast = func() *ssa.Value {
			tr.require(ssa.Eq, tr.load(functionCode, constant), pointerTo(tr, target.Code))
			return tr.callPython(constant, target, args, kw)
		}
	case object.KindMethod:
		method := object.Cast[object.BoundMethod](callee)
		return tr.callKnown(method.Func, prepend(input{tr.constant(method.Self), unknown}, args), kw)
	case object.KindBuiltin:
		builtin := object.Cast[object.Builtin](callee)
		if tuple := tr.newNamedTuple(callee, args, kw); tuple != nil {
			return tuple
		} else if blank := tr.plainNewPath(callee, args, kw); blank != nil {
			return blank()
		} else if builtin.TakesSelf {
			args = prepend(input{tr.constant(builtin.Self), unknown}, args)
		}
		if method := builtin.Descriptor(); !method.IsNull() && !builtin.Self.Type().IsHeap() {
			return tr.callKnown(method, args, kw)
		}
		return tr.callNative(nameOfBuiltin(builtin), builtin.Func, args, kw)
	case object.KindMethodDescriptor:
		if len(args) > kw.Len() {
			native := func() *ssa.Value {
				return tr.callMethodDescriptor(object.Cast[object.MethodDescriptor](callee), args, kw, general)
			}
			if result := cmp.Or(tr.initialiseException(callee, args, kw, native), tr.setsPlainly(callee, args, kw, native)); result != nil {
				return result
			}
			return native()
		}
	case object.KindType:
		cls := object.Cast[object.Type](callee)
		if callee.IsExceptionClass() {
			fast = tr.exceptionPath(cls, args, kw)
			break
		}
		if !cls.IsHeap() && cls != object.TypeType && cls.Slots.New != nil && object.SameSlot(&cls.Slots.Init, &object.ObjectType.Slots.Init) {
			general = func() *ssa.Value { return tr.callWith(cls.Slots.New, []*ssa.Value{constant}, args, kw) }
		} else if !cls.IsHeap() && cls.Type() == object.TypeType {
			general = func() *ssa.Value { return tr.callWith((*object.Thread).Construct, []*ssa.Value{constant}, args, kw) }
		}
		if fast = tr.constructionPath(cls, args, kw); !cls.IsHeap() && kw == nil {
			return tr.intrinsic(cls.MessageName(), args, general)
		}
	case object.KindInstance:
		return tr.callByShape(input{constant, unknown}, args, kw)
	}
	if fast == nil {
		return general()
	}
	return tr.firstOf(true, general, fast)
}

func (tr *translator) callNative(name string, f object.NativeFunc, args []input, kw *object.Tuple) *ssa.Value {
	general := func() *ssa.Value { return tr.callWith(f, nil, args, kw) }
	if kw == nil {
		return tr.intrinsic(name, args, general)
	} else if fast := tr.keyedExtremePath(name, args, kw); fast != nil {
		return tr.firstOf(true, general, fast)
	}
	return general()
}

func (tr *translator) callMethodDescriptor(method *object.MethodDescriptor, args []input, kw *object.Tuple, general func() *ssa.Value) *ssa.Value {
	return tr.valueByShape(args[0].Value, args[0].seen, general, func(shape *object.Shape) valuePath {
		if !shape.Type.IsSubtype(method.Owner) {
			return nil
		}
		name := ""
		if shape.Type == method.Owner {
			name = nameOfMethod(method)
		}
		return func(*ssa.Value) *ssa.Value { return tr.callNative(name, method.Func, args, kw) }
	})
}

var nameName, nameBuiltins = object.Intern("__name__"), object.Intern("__builtins__")

func (tr *translator) makeFunction(code *ssa.Value) *ssa.Value {
	constant, ok := known(code)
	if !ok || !constant.Is(object.CodeType) || !tr.hasPlainGlobals() {
		return nil
	}
	target := profile.Target{Code: object.Cast[object.Code](constant), Globals: tr.frame.target.Globals, Builtins: tr.frame.target.Builtins}
	builtins := tr.watch(target.Globals.Binding(tr.t, nameBuiltins))
	if !builtins.IsNull() && builtins.Kind() == object.KindModule {
		builtins = tr.t.InstanceDict(builtins).Value()
	}
	if !builtins.IsNull() && builtins != target.Builtins {
		return nil
	}
	module := tr.constant(tr.watch(target.Globals.Binding(tr.t, nameName)))
	return tr.newFunction(target, part{functionCode, code}, part{functionGlobals, pointerTo(tr, target.Globals)},
		part{functionBuiltins, tr.constant(target.Builtins)}, part{functionModule, module})
}

func (tr *translator) newFunction(target profile.Target, parts ...part) *ssa.Value {
	function := tr.allocate(object.FunctionType, functionPool, parts...)
	tr.madeFunctions[function] = target
	return function
}

// withPart makes the function again with one more part. Nothing has seen the first, so it is dropped.
func (tr *translator) withPart(function, value *ssa.Value, which uint8) *ssa.Value {
	target, ok := tr.madeFunctions[function]
	field := functionClosure
	if which == bytecode.FunctionDefaults {
		field = functionDefaults
	} else if which != bytecode.FunctionClosure {
		ok = false
	}
	if !ok || tr.fixedShape(value) != object.TupleType.Root() {
		return nil
	}
	parts := []part{{field, value}}
	for i, field := range function.Ref.(*ssa.Layout).Fields[1:] {
		parts = append(parts, part{field, function.Args[1+i]})
	}
	return tr.newFunction(target, parts...)
}
