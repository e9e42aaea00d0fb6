package lower

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// A call of a coroutine function has no machine code of its own. It is always inlined, as far as making the
// coroutine, because only the caller knows whether that is private.

// IsCoroutine reports whether a routine is that of an `async def` with no yield.
func IsCoroutine(r *regcode.Routine) bool { return r.Code.Flags&bytecode.FlagCoroutine != 0 }

func (tr *translator) canMakeCoroutine(routine *profile.Routine) bool {
	return IsCoroutine(routine.Routine) && routine.Namespace < 0 && vm.Async.OfThread(tr.t).OriginDepth == 0 && tr.shouldInline(routine)
}

// makeCoroutine takes the last arguments of vm.NewCoroutine.
func (tr *translator) makeCoroutine(args []*ssa.Value) *ssa.Value {
	caller := tr.frame.caller
	isPrivate := caller.finish.run == nil && vm.AwaitsResult(caller.Routine.Routine, caller.in)
	coroutine := tr.callWriting(0, vm.NewCoroutine, append([]*ssa.Value{tr.thread, tr.truthConstant(isPrivate)}, args...)...)
	tr.Guard(ssa.Ne, coroutine, tr.Null())
	return tr.certainly(object.CoroutineType, coroutine)
}

func (tr *translator) getAwaitable(awaited input) *ssa.Value {
	return tr.valueByShape(awaited.Value, awaited.seen, tr.stepValue, func(shape *object.Shape) valuePath {
		switch {
		case shape.Type == object.CoroutineType:
			return func(needs *ssa.Value) *ssa.Value {
				// One that has begun may be awaited already.
				state := tr.Load(generatorState, awaited.Value, needs)
				tr.either(nil, tr.rarely(tr.stepValue), ssa.Eq, state, tr.Int(int64(object.GeneratorCreated)))
				return awaited.Value
			}
		case tr.frame.in.Sub == bytecode.AwaitExpression:
			return func(*ssa.Value) *ssa.Value { return tr.call(vm.Awaitable, tr.thread, awaited.Value) }
		}
		return nil
	})
}
