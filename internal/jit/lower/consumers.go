package lower

import (
	"cmp"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A generator that is made only to be passed to sum, any, all and their like is never made at all: its body becomes a
// loop in the caller, with the builtin's step in place of each yield.

// A Consumer is a builtin that takes the items of an inlined generator.
type Consumer struct {
	// Totals is how many values it carries from item to item.
	Totals int
	// Rest finishes its work once the generator is real. Item is the next, or Null if there are no more.
	// If Rest is nil the consumer is the caller's ForIter, which is given the generator and the item.
	Rest func(t *object.Thread, generator, item object.Value, totals []object.Value) (object.Value, error)

	standsIn bool // its result takes the place of the generator, and not of the next instruction's
	begin    func() []*ssa.Value
	step     func(item input, totals []*ssa.Value)
	result   func(totals []*ssa.Value) *ssa.Value
}

// fuseGenerator translates this call and the next instruction together, if it can.
func (tr *translator) fuseGenerator(function *ssa.Value, args []input) bool {
	fr := tr.frame
	target, ok := tr.madeFunctions[function]
	first, next := fr.in, &fr.Instructions[fr.in.PC+1]
	if !ok || !fr.isTemporary(int(first.A)) || tr.Block == nil || !fr.isCovered(int(next.PC)) || !tr.does("inline") || !tr.confident() {
		return false
	}
	routine := tr.Profile(target.Code)
	if routine == nil || routine.Sites == nil || !routine.Resumable || routine.Catches || !IsCallable(routine.Routine) ||
		sizeOf(routine) > largestInlined || tr.inlined > inliningBudget || fr.depth >= maxInliningDepth {
		return false
	}
	consumer := tr.standInConsumer(yieldedKinds(routine))
	if consumer == nil && next.Op == regcode.Call {
		consumer = cmp.Or(tr.sumConsumer(next, yieldedKinds(routine)), tr.firstConsumer(next, yieldedKinds(routine)), tr.setConsumer(next, yieldedKinds(routine)))
	} else if consumer == nil && next.Op == regcode.ForIter && next.B == first.A {
		consumer = tr.loopConsumer(next, yieldedKinds(routine))
	}
	bind := tr.binder(function, target.Code, args, nil)
	if consumer == nil || bind == nil {
		return false
	}

	params, retry := bind(), tr.retryState()
	tr.inlined += sizeOf(routine)
	if tr.write(first.A, tr.Null()); !consumer.standsIn {
		fr.moveTo(int(next.PC))
	}
	result := tr.inFrame(routine, function, target, params, func(generator *frame) {
		start := tr.translatePrelude(retry)
		generator.moveTo(start)
		totals := consumer.begin()
		generator.consumer, consumer.Totals, generator.registers = consumer, len(totals), append(generator.registers, totals...)
		tr.write(generator.Instructions[start].A, tr.none)
		tr.translateFrame(start+1, 0)
	})
	if consumer.standsIn {
		tr.write(first.A, result)
		return true
	} else if tr.write(next.A, result); next.Op == regcode.Call {
		fr.fused = next
		return true
	}
	exhausted, stopped := tr.Branch(ssa.Eq, result, tr.Null())
	tr.Block = exhausted
	tr.goTo(next.Target())
	if tr.Block = stopped; stopped == nil {
		return true
	}
	if stop := fr.Instructions[next.PC+1].Target(); fr.flow.nodes[stop].visited {
		tr.goTo(stop)
	} else {
		tr.exit(Unseen, stop)
	}
	return true
}

// constants makes a consumer's begin.
func (tr *translator) constants(totals ...object.Value) func() []*ssa.Value {
	return func() (values []*ssa.Value) {
		for _, total := range totals {
			values = append(values, tr.constant(total))
		}
		return values
	}
}

// yieldedKinds is what a generator has yielded, or zero if it delegates or its yields have failed guards.
func yieldedKinds(routine *profile.Routine) (kinds profile.Kinds) {
	for pc := range routine.Instructions {
		if in, site := &routine.Instructions[pc], &routine.Sites[pc]; in.Op == regcode.Yield {
			if in.C != regcode.NullOperand || site.Failures > 0 {
				return 0
			} else if len(site.Operands) > 0 {
				kinds |= site.Operands[0].Kinds
			}
		}
	}
	return kinds
}

// consume translates a Yield or a Finish in a generator that has been inlined.
func (tr *translator) consume(in *regcode.Instruction) {
	fr := tr.frame
	totals := fr.extras()
	if in.Op == regcode.Finish {
		tr.returnValue(fr.consumer.result(totals))
		return
	}
	tr.retryState()
	fr.consumer.step(tr.object(0, in.B), totals)
	tr.write(in.A, tr.none)
}

// passesResult reports whether the current instruction's result is the first of so many arguments to a function.
func (tr *translator) passesResult(call *regcode.Instruction, count int) bool {
	fr := tr.frame
	operands := fr.List(call.D)
	return call.B != fr.in.A && len(fr.flow.nodes[call.PC].preds) == 1 &&
		len(operands) == 1+count && tr.operand(operands[0]).Is(0) && operands[1] == fr.in.A
}

// firstConsumer returns a consumer for a call of next, with a default, on the current instruction's result, or nil.
func (tr *translator) firstConsumer(call *regcode.Instruction, kinds profile.Kinds) *Consumer {
	fr := tr.frame
	operands := fr.List(call.D)
	if builtinNamed(tr.operand(call.B)) != "next" || kinds == 0 || !tr.passesResult(call, 2) || operands[2] == fr.in.A {
		return nil
	}
	otherwise := tr.read(operands[2])
	return &Consumer{
		begin:  func() []*ssa.Value { return []*ssa.Value{otherwise} },
		step:   func(item input, _ []*ssa.Value) { tr.returnValue(item.Value) },
		result: func([]*ssa.Value) *ssa.Value { return otherwise },
		Rest: func(_ *object.Thread, _, item object.Value, totals []object.Value) (object.Value, error) {
			return cmp.Or(item, totals[0]), nil
		},
	}
}

// loopConsumer returns a consumer for the loops that the compiler writes for any, all and tuple of a
// generator expression, or nil. Their ForIter becomes one that passes over the items it can deal with.
func (tr *translator) loopConsumer(forIter *regcode.Instruction, kinds profile.Kinds) *Consumer {
	fr := tr.frame
	if int(forIter.PC)+2 >= len(fr.Instructions) || len(fr.flow.nodes[forIter.PC].preds) > 2 || !fr.isTemporary(int(forIter.A)) {
		return nil
	}
	body, loop := &fr.Instructions[forIter.PC+1], &fr.Instructions[forIter.PC+2]
	consumer := &Consumer{begin: tr.constants(), result: func([]*ssa.Value) *ssa.Value { return tr.Null() }}
	switch {
	case loop.Op != regcode.Loop || loop.Target() != int(forIter.PC) || len(fr.flow.nodes[loop.PC].preds) > 1 || kinds == 0:
		return nil
	case body.Op == regcode.ListAppend && body.C == forIter.A && tr.fixedShape(tr.operand(body.B)) == object.ListType.Root():
		list := tr.read(body.B)
		consumer.step = func(item input, _ []*ssa.Value) { tr.appendTo(list, item.Value) }
		delete(tr.displays, list)
	case body.Op == regcode.JumpIf && body.B == forIter.A && kinds == profile.Bool && !fr.Liveness().Before(body.Target()).Has(forIter.B):
		consumer.step = func(item input, _ []*ssa.Value) {
			stop, goOn := tr.Branch(ssa.Eq, tr.asBool(item.Value), tr.truthConstant(body.Sub != 0))
			tr.Block = stop
			tr.returnValue(tr.constant(object.Bool(body.Sub != 0)))
			tr.Block = goOn
		}
	default:
		return nil
	}
	return consumer
}
