package vm

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A begin function starts a call. It returns the result, or the frame that has
// been entered and will produce it, or an error.

func begin(callee *frame, err error) (value, *frame, error) {
	if err == nil {
		callee.Exit = toRegister
	}
	return null, callee, err
}

// complete runs what a begin function started, outside the dispatch loop.
func complete(t *thread, f *frame, in *instruction, result value, callee *frame, err error) (value, error) {
	if callee == nil {
		return result, err
	}
	exit := callee.Exit
	callee.Exit = toGo
	if result, err = runFromGo(t, callee); err == nil && exit == fromInit {
		return initResult(f, in, result)
	}
	return result, err
}

func toCompletion(start func(*thread, *frame, *instruction) (value, *frame, error)) operation {
	return func(t *thread, f *frame, in *instruction) (value, error) {
		result, callee, err := start(t, f, in)
		return complete(t, f, in, result, callee, err)
	}
}

func beginAnyCall(t *thread, f *frame, in *instruction) (value, *frame, error) {
	operands := f.operands(in)
	var kw *object.Tuple
	if in.Op == regcode.CallKw {
		kw = object.Cast[object.Tuple](f.constant(operands.at(operands.count - 1)))
	}
	return beginCall(t, f, in, f.get(in.B), operands, kw)
}

// beginCall lays the arguments out in the call's window, with room for a self before them.
func beginCall(t *thread, f *frame, in *instruction, callable value, operands *operandList, kw *object.Tuple) (value, *frame, error) {
	window, count, first := in.C+1, operands.count, int32(0)
	if kw != nil {
		count--
	}
	if self := operands.at(0); self < 0 || f.read(self).IsNull() {
		first = 1
	}
	for i := first; i < count; i++ {
		f.set(window+i, f.get(operands.at(i)))
	}
	args := f.registers(window+first, int(count-first))
	switch callable.Kind() {
	case object.KindBuiltin:
		builtin := object.Cast[object.Builtin](callable)
		if builtin.TakesSelf {
			f.set(window+first-1, builtin.Self)
			args = f.registers(window+first-1, len(args)+1)
		}
		result, err := builtin.Func(t, args, kw)
		return result, nil, err
	case object.KindMethodDescriptor:
		if method := object.Cast[object.MethodDescriptor](callable); len(args) > kw.Len() && args[0].Type().IsSubtype(method.Owner) {
			result, err := method.Func(t, args, kw)
			return result, nil, err
		}
	case object.KindType:
		if cls := object.Cast[object.Type](callable); !cls.IsHeap() {
			if cls == object.RangeType && in.Sub != 0 && kw == nil && advance(in, 1).Form&regcode.Probed == 0 {
				if iterator := rangeIterator(t, args); iterator != nil {
					return iterator.Value(), nil, nil
				}
			}
			result, err := t.Construct(cls, args, kw)
			return result, nil, err
		}
		if instance, init := newPlainInstance(callable); init != nil {
			f.set(in.C, instance)
			callee, err := pushCall(t, init, instance, args, kw)
			if err == nil {
				callee.Exit = fromInit
			}
			return null, callee, err
		}
	}
	if fn, self := pythonFunction(callable); fn != nil {
		return begin(pushCall(t, fn, self, args, kw))
	}
	result, err := t.CallStacked(callable, args, kw)
	return result, nil, err
}

// pythonFunction returns the function behind a callable and its bound self, if there is one.
func pythonFunction(callable value) (fn *object.Function, self value) {
	if callable.Is(object.MethodType) {
		method := object.Cast[object.BoundMethod](callable)
		callable, self = method.Func, method.Self
	}
	if !callable.Is(object.FunctionType) {
		return nil, null
	}
	return object.Cast[object.Function](callable), self
}

var nameInit = object.Intern("__init__")

// plainInit returns the __init__ of a class whose call does nothing but allocate
// a plain instance and run that Python function, or nil.
func plainInit(cls *object.Type) *object.Function {
	if cls.InstanceKind() != object.KindInstance || cls.Flags&object.Abstract != 0 || cls.Slots.Del != nil ||
		!object.SameSlot(&cls.Slots.New, &object.ObjectType.Slots.New) ||
		!object.SameSlot(&cls.Type().Slots.Call, &object.TypeType.Slots.Call) {
		return nil
	}
	if init := cls.Lookup(nameInit); !init.IsNull() && init.Is(object.FunctionType) {
		return object.Cast[object.Function](init)
	}
	return nil
}

func newPlainInstance(class value) (instance value, init *object.Function) {
	cls := object.Cast[object.Type](class)
	if init = plainInit(cls); init == nil {
		return null, nil
	}
	return cls.Alloc(), init
}

// initResult returns the instance that beginCall left at the start of the window.
func initResult(f *frame, in *instruction, returned value) (value, error) {
	if !returned.IsNone() {
		return null, object.InitReturned(returned)
	}
	return *f.register(in.C), nil
}

func beginSpreadCall(t *thread, f *frame, in *instruction) (value, *frame, error) {
	callable, positional, keywords := f.get(in.B), f.get(in.C), f.get(in.D)
	kwargs := object.Cast[object.Dict](keywords)
	if !keywords.IsNull() && !keywords.Is(object.DictType) {
		kwargs = object.NewDict()
		if err := mergeKeywords(t, kwargs, keywords, callable); err != nil {
			return null, nil, err
		}
	}
	if !positional.Is(object.TupleType) && !positional.IsIterable() {
		return null, nil, object.TypeError.Errorf("%s argument after * must be an iterable, not %s",
			describeCallable(t, callable), positional.TypeName())
	}
	args, err := t.Items(positional)
	if err != nil {
		return null, nil, err
	}
	fn, self := pythonFunction(callable)
	if fn == nil {
		result, err := t.CallDict(callable, args, kwargs)
		return result, nil, err
	}
	if kwargs.Len() == 0 {
		return begin(pushCall(t, fn, self, args, nil))
	}
	var scratch [16]value
	var room object.TupleRoom
	all, names := append(scratch[:0], args...), room.Tuple(kwargs.Len())
	for i, position := 0, 0; i < names.Len(); i++ {
		var name, argument value
		if name, argument, position = kwargs.Next(position); name.IsNull() || name.Kind() != object.KindStr {
			return null, nil, object.TypeError.Errorf("keywords must be strings")
		}
		all, names.Items()[i] = append(all, argument), name
	}
	return begin(pushCall(t, fn, self, all, names))
}

var (
	nameQualName = object.Intern("__qualname__")
	nameModule   = object.Intern("__module__")
	nameName     = object.Intern("__name__")
	nameBuiltins = object.Intern("__builtins__")
)

// describeCallable names a callable for an error message, as in "json.dumps()".
func describeCallable(t *thread, callable value) string {
	text := func(v value) string {
		if s, err := t.Str(v); err == nil {
			return s.Text()
		}
		return "?"
	}
	name, _ := t.LookupAttr(callable, nameQualName)
	if name.IsNull() {
		return text(callable)
	}
	if module, _ := t.LookupAttr(callable, nameModule); !module.IsAbsent() && text(module) != "builtins" {
		return text(module) + "." + text(name) + "()"
	}
	return text(name) + "()"
}

// NewFunction returns a function with no defaults and no closure.
func NewFunction(t *thread, code *object.Code, globals *object.Dict) *object.Function {
	builtins := globals.GetStr(nameBuiltins)
	switch {
	case builtins.IsNull():
		if builtins = t.CurrentScope().Builtins; builtins.IsNull() {
			builtins = t.Interp.Builtins.Value()
		}
	case builtins.Kind() == object.KindModule:
		builtins = t.InstanceDict(builtins).Value()
	}
	return newFunction(code, globals, builtins)
}

func newFunction(code *object.Code, globals *object.Dict, builtins value) *object.Function {
	fn := object.New[object.Function](object.FunctionType)
	fn.Routine, fn.Code, fn.Globals, fn.Builtins, fn.Module = code.Routine, code, globals, builtins, globals.GetStr(nameName)
	return fn
}

func makeFunction(t *thread, f *frame, in *instruction) (value, error) {
	operand := f.get(in.B)
	if !operand.Is(object.CodeType) {
		return null, wrongOperand(in)
	}
	return NewFunction(t, object.Cast[object.Code](operand), f.Function.Globals).Value(), nil
}

func setFunctionPart(_ *thread, f *frame, in *instruction) (value, error) {
	function, part := f.get(in.B), f.get(in.C)
	fn, ok := object.Cast[object.Function](function), function.Is(object.FunctionType)
	switch {
	case !ok:
	case in.Sub == bytecode.FunctionDefaults:
		fn.Defaults, ok = part.AsTuple()
	case in.Sub == bytecode.FunctionKwDefaults:
		fn.KwDefaults, ok = part.AsDict()
	case in.Sub == bytecode.FunctionClosure:
		fn.Closure, ok = part.AsTuple()
	case in.Sub == bytecode.FunctionAnnotations:
		fn.Detailed().Annotations = part
	case in.Sub == bytecode.FunctionAnnotate:
		fn.Detailed().Annotate = part
		if part.Is(object.FunctionType) {
			object.Cast[object.Function](part).Detailed().QualName = object.StrValue(fn.QualName().Text() + ".__annotate__")
		}
	}
	if !ok {
		return null, wrongOperand(in)
	}
	return function, nil
}
