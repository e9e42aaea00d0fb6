package lower

import (
	"math"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A generator that is made only to be passed to sum, any or all is never made at all: its body becomes a
// loop in the caller, with the builtin's step in place of each yield.

// A Consumer is a builtin that takes the items of an inlined generator.
type Consumer struct {
	// Totals is how many values it carries from item to item.
	Totals int
	// Rest finishes its work once the generator is real. Item is the next, or Null if there are no more.
	Rest func(t *object.Thread, generator, item object.Value, totals []object.Value) (object.Value, error)

	initial []object.Value
	step    func(item input, totals []*ssa.Value)
	result  func(totals []*ssa.Value) *ssa.Value
}

// fuseGenerator translates this call and the next instruction together, if it can.
func (tr *translator) fuseGenerator(function *ssa.Value, args []input) bool {
	fr := tr.frame
	target, ok := tr.madeFunctions[function]
	next := &fr.Instructions[fr.in.PC+1]
	if !ok || next.Operation() != regcode.Call || !fr.isTemporary(int(fr.in.A)) || next.B == fr.in.A || tr.Block == nil ||
		len(fr.flow.nodes[next.PC].preds) != 1 || !fr.isCovered(int(next.PC)) || tr.NoInlining || !tr.confident() {
		return false
	}
	operands, routine := fr.List(next.D), tr.Profile(target.Code)
	builtin, ok := known(tr.operand(next.B))
	if !ok || builtin.Kind() != object.KindBuiltin || len(operands) != 2 || !tr.operand(operands[0]).Is(0) || operands[1] != fr.in.A ||
		routine == nil || routine.Sites == nil || !routine.Resumable || !IsCallable(routine.Routine) ||
		sizeOf(routine) > largestInlined || tr.inlined > inliningBudget || fr.depth >= maxInliningDepth {
		return false
	}
	consumer, bind := tr.consumerFor(builtin, yieldedKinds(routine)), tr.binder(function, target.Code, args, nil)
	if consumer == nil || bind == nil {
		return false
	}

	params, retry, first := bind(), tr.retryState(), fr.in
	tr.inlined += sizeOf(routine)
	fr.moveTo(int(next.PC))
	result := tr.inFrame(routine, function, target, params, func(generator *frame) {
		start := tr.translatePrelude(retry)
		generator.consumer, consumer.Totals = consumer, len(consumer.initial)
		for _, total := range consumer.initial {
			generator.registers = append(generator.registers, tr.constant(total))
		}
		tr.write(generator.Instructions[start].A, tr.none)
		tr.translateFrame(start+1, 0)
	})
	tr.write(first.A, tr.Null())
	tr.write(next.A, result)
	fr.fused = next
	return true
}

// yieldedKinds is what a generator has yielded, or zero if it delegates or its yields have failed guards.
func yieldedKinds(routine *profile.Routine) (kinds profile.Kinds) {
	for pc := range routine.Instructions {
		if in, site := &routine.Instructions[pc], &routine.Sites[pc]; in.Operation() == regcode.Yield {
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
	totals := fr.registers[fr.Registers:]
	if in.Operation() == regcode.Finish {
		tr.returnValue(fr.consumer.result(totals))
		return
	}
	tr.retryState()
	fr.consumer.step(tr.object(0, in.B), totals)
	tr.write(in.A, tr.none)
}

func (tr *translator) consumerFor(builtin object.Value, kinds profile.Kinds) *Consumer {
	switch name := nameOfBuiltin(object.Cast[object.Builtin](builtin)); {
	case name == "sum" && (kinds.Only(profile.SmallInt) || kinds == profile.Bool):
		return tr.intSum(builtin)
	case name == "sum" && kinds == profile.Float:
		return tr.floatSum(builtin)
	case (name == "any" || name == "all") && kinds == profile.Bool:
		return tr.search(builtin, name == "any")
	}
	return nil
}

// sumFrom adds an item to a total, and has the builtin sum add the rest.
func sumFrom(t *object.Thread, sum, generator, item, total object.Value) (object.Value, error) {
	if item.IsNull() {
		return total, nil
	}
	total, err := t.Binary(object.Add, total, item)
	if err != nil {
		return object.Null, err
	}
	return t.Call(sum, generator, total)
}

func (tr *translator) intSum(sum object.Value) *Consumer {
	return &Consumer{
		initial: []object.Value{object.SmallInt(0)},
		step: func(item input, totals []*ssa.Value) {
			totals[0] = tr.Op(ssa.BoxInt, tr.Op(ssa.AddChecked, tr.Op(ssa.UnboxInt, totals[0]), tr.asInt(item)))
		},
		result: func(totals []*ssa.Value) *ssa.Value { return totals[0] },
		Rest: func(t *object.Thread, generator, item object.Value, totals []object.Value) (object.Value, error) {
			return sumFrom(t, sum, generator, item, totals[0])
		},
	}
}

// floatSum compensates for rounding just as the builtin does. Its totals are the sum, what that has
// lost, and whether there has been any item.
func (tr *translator) floatSum(sum object.Value) *Consumer {
	return &Consumer{
		initial: []object.Value{object.Float(0), object.Float(0), object.False},
		step: func(item input, totals []*ssa.Value) {
			a, lost, b := tr.Op(ssa.UnboxFloat, totals[0]), tr.Op(ssa.UnboxFloat, totals[1]), tr.Op(ssa.UnboxFloat, item.Value)
			total := tr.Op(ssa.FAdd, a, b)
			fromB := tr.Op(ssa.FSub, total, a)
			rounding := tr.Op(ssa.FAdd, tr.Op(ssa.FSub, a, tr.Op(ssa.FSub, total, fromB)), tr.Op(ssa.FSub, b, fromB))
			totals[0], totals[1] = tr.Op(ssa.BoxFloat, total), tr.Op(ssa.BoxFloat, tr.Op(ssa.FAdd, lost, rounding))
			totals[2] = tr.constant(object.True)
		},
		result: func(totals []*ssa.Value) *ssa.Value {
			total, lost := tr.Op(ssa.UnboxFloat, totals[0]), tr.Op(ssa.UnboxFloat, totals[1])
			usable := tr.Compare(ssa.FLe, tr.Op(ssa.FAbs, lost), tr.Float(math.MaxFloat64))
			result := tr.Op(ssa.BoxFloat, tr.Op(ssa.Select, usable, tr.Op(ssa.FAdd, total, lost), total))
			return tr.either(just(result), just(tr.constant(object.SmallInt(0))), ssa.Eq, totals[2], tr.constant(object.True))
		},
		Rest: func(t *object.Thread, generator, item object.Value, totals []object.Value) (object.Value, error) {
			if totals[2].IsFalse() {
				return sumFrom(t, sum, generator, item, object.SmallInt(0))
			}
			total := libm.ResumeCompensatedSum(totals[0].Float(), totals[1].Float())
			for !item.IsNull() && (item.IsExactFloat() || item.IsInt()) {
				x, err := floatOf(item)
				if err == nil {
					total.Add(x)
					item, err = t.Next(generator)
				}
				if err != nil {
					return object.Null, err
				}
			}
			return sumFrom(t, sum, generator, item, object.Float(total.Total()))
		},
	}
}

func floatOf(number object.Value) (float64, error) {
	if number.IsInt() {
		return object.IntToFloat(number)
	}
	return number.Float(), nil
}

// search is any, which stops at a true item, or all, which stops at a false one.
func (tr *translator) search(builtin object.Value, stopsAt bool) *Consumer {
	return &Consumer{
		step: func(item input, _ []*ssa.Value) {
			stop, goOn := tr.Branch(ssa.Eq, tr.asBool(item.Value), tr.truthConstant(stopsAt))
			tr.Block = stop
			tr.returnValue(tr.constant(object.Bool(stopsAt)))
			tr.Block = goOn
		},
		result: func([]*ssa.Value) *ssa.Value { return tr.constant(object.Bool(!stopsAt)) },
		Rest: func(t *object.Thread, generator, item object.Value, _ []object.Value) (object.Value, error) {
			if !item.IsNull() {
				if truth, err := t.Truth(item); truth == stopsAt || err != nil {
					return object.Bool(stopsAt), err
				}
			}
			return t.Call(builtin, generator)
		},
	}
}
