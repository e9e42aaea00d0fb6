package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// The exception that a frame is handling is stored in the thread only before a call, so one that is
// raised, matched and dropped within the code need never exist.

// An unseenCatch is for an exception made here that the program has not been given. If it ends that
// way, the frame that caught it goes back to the object that it had before, which is usually none.
type unseenCatch struct {
	frame  *frame
	object *ssa.Value
}

// An outerHandler is what a PushHandled hides. Each part may be null.
type outerHandler struct{ exception, inFrame *ssa.Value }

func (tr *translator) exception(in *regcode.Instruction) bool {
	switch in.Op {
	case regcode.Raise:
		tr.raise(in)
	case regcode.Reraise:
		how := raising{again: true}
		if in.C != regcode.NullOperand {
			how.origin = tr.read(in.C)
		}
		tr.rethrow(tr.operand(in.B), how)
	case regcode.PushHandled:
		tr.pushHandled(in)
	case regcode.PopHandled:
		tr.popHandled(in)
	case regcode.MatchException:
		tr.write(in.A, tr.matchException(tr.input(0, in.B), tr.read(in.C)))
	case regcode.ExitWith:
		return tr.exitWith(in)
	case regcode.MatchGroup:
		tr.exit(Left, int(in.PC)) // it may start a traceback
	default:
		return false
	}
	return true
}

// isException reports whether v is sure to be one.
func (tr *translator) isException(v *ssa.Value) bool {
	if v.Op == ssa.Phi && v.Ref != isLoopVariable && len(v.Args) > 0 && !tr.exceptions[v] {
		tr.exceptions[v] = !slices.ContainsFunc(v.Args, func(arg *ssa.Value) bool { return !tr.isException(arg) })
	}
	return tr.exceptions[v]
}

// handled is the exception of the innermost handler that began in this code, or nil.
func (tr *translator) handled() *ssa.Value {
	for fr := tr.frame; fr != nil; fr = fr.caller {
		if exc := *fr.handled(); !exc.Is(0) {
			return exc
		}
	}
	return nil
}

// publishHandled precedes whatever may ask the thread what it is handling.
func (tr *translator) publishHandled() {
	if exc := tr.handled(); exc != nil {
		tr.Store(handlingException, tr.load(threadHandling, tr.thread), tr.made(exc))
	}
}

// currentlyHandled is sys.exception(), or null.
func (tr *translator) currentlyHandled() *ssa.Value {
	if exc := tr.handled(); exc != nil {
		return tr.made(exc)
	}
	state := tr.load(threadHandling, tr.thread)
	return tr.either(
		func() *ssa.Value { return tr.load(handlingException, state) },
		func() *ssa.Value { return tr.compute((*object.Thread).Handled, tr.thread) },
		ssa.Eq, tr.load(handlingOuter, state), tr.Null())
}

func (tr *translator) orNone(v *ssa.Value) *ssa.Value {
	return tr.Op(ssa.Select, tr.Compare(ssa.Eq, v, tr.Null()), tr.none, v)
}

func (tr *translator) pushHandled(in *regcode.Instruction) {
	exc, previous := tr.operand(in.B), tr.handled()
	if !tr.isException(exc) {
		tr.exit(Left, int(in.PC))
		return
	} else if previous == nil {
		previous = tr.load(handlingException, tr.load(threadHandling, tr.thread))
	}
	fr, saved := tr.frame, tr.orNone(tr.made(previous))
	tr.savedHandled[saved], *fr.handled() = outerHandler{previous, *fr.handled()}, exc
	tr.write(in.A, saved)
	if fr.caller == nil && tr.beginsInHandler() {
		// The paths from the entry, for which the thread knows the exception, may meet those from here.
		tr.publishHandled()
		*fr.handled() = tr.Null()
	}
}

// beginsInHandler reports whether the code may be entered inside a handler. Those come last in a routine.
func (tr *translator) beginsInHandler() bool {
	return slices.ContainsFunc(tr.Routine.Instructions[:tr.PC], func(in regcode.Instruction) bool { return in.Op == regcode.PushHandled })
}

func (tr *translator) popHandled(in *regcode.Instruction) {
	fr := tr.frame
	exc := *fr.handled()
	outer, isSaved := tr.savedHandled[tr.operand(in.B)]
	if !isSaved {
		*fr.handled() = tr.Null()
		tr.step()
		return
	}
	*fr.handled() = outer.inFrame
	tr.Store(handlingException, tr.load(threadHandling, tr.thread), outer.exception)
	catch, isUnseen := tr.unseen[exc]
	isUnseen = isUnseen && catch.frame == fr && !slices.Contains(tr.liveRegisters(nil, int(in.PC)+1), exc)
	for caller := fr.caller; caller != nil; caller = caller.caller {
		isUnseen = isUnseen && !slices.Contains(caller.registers, exc)
	}
	if isUnseen {
		*fr.object() = catch.object
	}
}

func (tr *translator) rethrow(exc *ssa.Value, how raising) {
	switch pc := int(tr.frame.in.PC); {
	case exc == nil || !tr.isException(exc):
		tr.exit(Left, pc)
	case !tr.canThrow():
		tr.exit(Unseen, pc)
	default:
		tr.throw(exc, how)
	}
}

func (tr *translator) raise(in *regcode.Instruction) {
	if in.B == regcode.NullOperand || !tr.canThrow() {
		tr.rethrow(tr.handled(), raising{again: true})
		return
	}
	exc, cause := tr.operand(in.B), tr.read(in.C)
	if class, ok := known(exc); ok && class.IsExceptionClass() && tr.onlyStores(object.Cast[object.Type](class), nil) {
		exc = tr.newException(object.Cast[object.Type](class))
	}
	if !tr.isException(exc) || !cause.Is(0) && cause != tr.none && !tr.isException(cause) {
		tr.call(vm.Raise, tr.thread, tr.made(exc), cause)
		tr.exit(Left, int(in.PC)) // which is never reached
		return
	}
	if !cause.Is(0) {
		if cause == tr.none {
			cause = tr.Null()
		}
		tr.Store(exceptionCause, exc, cause)
		tr.Store(exceptionSuppresses, exc, tr.Int(1))
	}
	tr.chainAndThrow(exc)
}

func (tr *translator) chainAndThrow(exc *ssa.Value) {
	if _, isUnseen := tr.unseen[exc]; isUnseen && tr.handled() != exc {
		// It can close no cycle of contexts.
		context, handled := tr.Load(exceptionContext, exc, nil), tr.currentlyHandled()
		tr.Store(exceptionContext, exc, tr.Op(ssa.Select, tr.Compare(ssa.Eq, handled, tr.Null()), context, handled))
		tr.Store(exceptionChained, exc, tr.Int(1))
	} else {
		tr.callWriting(exceptionParts.Set(), (*object.Exception).SetContext, tr.made(exc), tr.currentlyHandled())
	}
	tr.throw(exc, raising{})
}

// throwsOnlyMissing reports whether the current instruction is to raise a KeyError or a StopIteration by
// itself, because it has raised nothing else.
func (tr *translator) throwsOnlyMissing() bool {
	return tr.frame.site.Raised == profile.Missing && tr.canThrow()
}

// raiseIf raises an exception of a built-in class if two values are the same.
func (tr *translator) raiseIf(x, y *ssa.Value, class *object.Type, args ...*ssa.Value) {
	tr.leaveIf(ssa.Eq, []*ssa.Value{x, y}, func() { tr.chainAndThrow(tr.newException(class, args...)) })
}

// isPlainException reports whether a class is allocated just as BaseException is.
func (tr *translator) isPlainException(cls *object.Type) bool {
	for _, name := range [...]string{"__new__", "__init__", "__del__"} {
		tr.lookUp(cls, name)
	}
	return cls.Layout == object.BaseException && cls.Slots.Del == nil && object.SameSlot(&cls.Slots.New, &object.BaseException.Slots.New) &&
		tr.inherits(cls.Type(), object.TypeType, "__call__")
}

// onlyStores reports whether to call an exception class does no more than newException.
func (tr *translator) onlyStores(cls *object.Type, args []input) bool {
	return tr.isPlainException(cls) && object.SameSlot(&cls.Slots.Init, &object.BaseException.Slots.Init) || cls == object.StopIteration && len(args) == 0
}

// newException is object.NewError for a plain class, or for a StopIteration with no value.
func (tr *translator) newException(cls *object.Type, args ...*ssa.Value) *ssa.Value {
	pool, shape := exceptionPool, part{shapeField, pointerTo(tr, cls.Root())}
	if cls == object.StopIteration {
		pool = stopPool
	}
	if isFixed(cls.Root()) {
		shape.field = fixedShapeField
	}
	exc := tr.allocateWith(shape, pool, part{exceptionArgs, tr.newTuple(args...)})
	tr.addHint(exc, cls.Root())
	tr.exceptions[exc], tr.unseen[exc] = true, unseenCatch{}
	return exc
}

// exceptionPath is constructionPath for an exception.
func (tr *translator) exceptionPath(cls *object.Type, args []input, kw *object.Tuple) func() *ssa.Value {
	create := func() *ssa.Value { return tr.newException(cls, values(args[:len(args)-kw.Len()])...) }
	if kw == nil && tr.onlyStores(cls, args) {
		return create
	}
	init := tr.pythonMethod(cls, "__init__")
	if init == nil || !tr.isPlainException(cls) || !tr.canFinish() {
		return nil
	}
	return func() *ssa.Value { return tr.initialise(tr.made(create()), init, args, kw) }
}

// initialiseException translates a call of BaseException.__init__, and returns nil if it is any other.
func (tr *translator) initialiseException(callee object.Value, args []input, kw *object.Tuple, general func() *ssa.Value) *ssa.Value {
	if kw != nil || len(args) == 0 || callee != tr.lookUp(object.BaseException, "__init__") {
		return nil
	}
	return tr.valueByShape(args[0].Value, args[0].seen, general, func(shape *object.Shape) valuePath {
		if shape.Kind != object.KindException {
			return nil
		}
		return func(*ssa.Value) *ssa.Value {
			return tr.Store(exceptionArgs, args[0].Value, tr.newTuple(values(args[1:])...))
		}
	})
}

func (tr *translator) matchException(exc input, pattern *ssa.Value) *ssa.Value {
	constant, _ := tr.knownTuple(pattern)
	classes := []object.Value{constant.OrNone()}
	if tuple, ok := constant.OrNone().AsTuple(); ok {
		classes = tuple.Items()
	}
	if slices.ContainsFunc(classes, func(class object.Value) bool { return !class.IsExceptionClass() }) {
		return tr.stepValue()
	}
	general := func() *ssa.Value {
		return tr.compute(func(exc object.Value) bool { return isSubtypeOfAny(exc.Type(), classes) }, tr.made(exc.Value))
	}
	return tr.Op(ssa.BoxBool, tr.valueByShape(exc.Value, exc.seen, general, func(shape *object.Shape) valuePath {
		return func(*ssa.Value) *ssa.Value { return tr.truthConstant(tr.descends(shape.Type, classes)) }
	}))
}

func (tr *translator) exitWith(in *regcode.Instruction) bool {
	operands := tr.frame.List(in.D)
	exc := tr.object(2, operands[2])
	if !tr.isException(exc.Value) {
		return false
	}
	traceback := tr.orNone(tr.Load(exceptionTraceback, exc.Value, tr.Anchor()))
	args := []input{tr.object(1, operands[1]), {tr.typeOf(exc), unknown}, exc, {traceback, unknown}}
	tr.write(in.A, tr.callMethod(tr.object(0, operands[0]), args, nil))
	return true
}
