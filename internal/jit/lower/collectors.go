package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// Some builtins do nothing until they have taken all of a generator's items. These consumers stand in for
// the generator itself: they give the builtin a list of the items, or a tuple of just the least or greatest.

// takerOf names the builtin or the method of str whose only positional argument is the current instruction's
// result, if nothing with an effect comes before its call. It also gives the names of the call's keywords.
func (tr *translator) takerOf() (name string, kw *object.Tuple) {
	fr := tr.frame
	result, pc := fr.in.A, fr.in.PC+1
	for ; slices.Contains([]regcode.Op{regcode.MakeFunction, regcode.SetFunctionPart, regcode.BuildTuple}, fr.Instructions[pc].Op); pc++ {
		if fr.Instructions[pc].A <= result || len(fr.flow.nodes[pc].preds) != 1 {
			return "", nil
		}
	}
	call := &fr.Instructions[pc]
	if call.Op != regcode.Call && call.Op != regcode.CallKw || call.B >= result || len(fr.flow.nodes[pc].preds) != 1 {
		return "", nil
	}
	operands, kw := callOperands(fr.Routine.Routine, call)
	callee, isKnown := known(tr.operand(call.B))
	switch {
	case !isKnown || len(operands) != 2+kw.Len() || operands[1] != result || operands[0] >= result:
		return "", nil
	case callee == tr.lookUp(object.StrType, "join"):
		return "str.join", kw
	case !tr.operand(operands[0]).Is(0):
		return "", nil
	case callee == object.ListType.Value():
		return "list", kw
	}
	return builtinNamed(tr.operand(call.B)), kw
}

// standInConsumer returns a consumer that stands in for the generator that the current instruction makes, or nil.
func (tr *translator) standInConsumer(kinds profile.Kinds) *Consumer {
	name, kw := tr.takerOf()
	better, isExtreme := extremeOp(name)
	switch hasNoKey := kw == nil || kw.Len() == 1 && object.Cast[object.Str](kw.At(0)).Text() == "default"; {
	case kinds == 0:
	case name == "sorted", kw == nil && (name == "list" || name == "str.join"):
		return tr.collector()
	case isExtreme && hasNoKey && kinds.Only(profile.SmallInt):
		return tr.extremeConsumer(better, ssa.IsInt, object.SmallInt(0))
	case isExtreme && hasNoKey && kinds == profile.Float:
		return tr.extremeConsumer(better, ssa.IsFloat, object.Float(0))
	}
	return nil
}

func (tr *translator) collector() *Consumer {
	var list *ssa.Value
	return &Consumer{
		standsIn: true,
		begin: func() []*ssa.Value {
			list = tr.comprehensionList(tr.frame.registers[0])
			tr.collected = list
			return []*ssa.Value{list}
		},
		step:   func(item input, _ []*ssa.Value) { tr.appendTo(list, item.Value) },
		result: func([]*ssa.Value) *ssa.Value { return list },
		Rest:   addRest((*object.List).Append),
	}
}

// addRest makes the Rest of a consumer whose one total is a container.
func addRest[C any](add func(*C, *object.Thread, object.Value) error) func(*object.Thread, object.Value, object.Value, []object.Value) (object.Value, error) {
	return func(t *object.Thread, generator, item object.Value, totals []object.Value) (_ object.Value, err error) {
		for !item.IsNull() && err == nil {
			if err = add(object.Cast[C](totals[0]), t, item); err == nil {
				item, err = t.Next(generator)
			}
		}
		return totals[0], err
	}
}

// setConsumer returns a consumer for a call of set on the current instruction's result, or nil.
func (tr *translator) setConsumer(call *regcode.Instruction, kinds profile.Kinds) *Consumer {
	if tr.operand(call.B) != tr.constant(object.SetType.Value()) || kinds == 0 || !tr.passesResult(call, 1) || !tr.unshared() {
		return nil
	}
	var set *ssa.Value
	return &Consumer{
		begin: func() []*ssa.Value {
			set = tr.certainly(object.SetType, tr.compute(object.NewSet))
			return []*ssa.Value{set}
		},
		step: func(item input, _ []*ssa.Value) {
			// The failure would be the builtin's and not the generator's, so it is left for Rest to meet again.
			put := func(set *object.Set, t *object.Thread, item object.Value) bool {
				done, err := set.Put(t, item)
				return done && err == nil
			}
			tr.require(ssa.Ne, tr.callWriting(dictMemory, put, set, tr.thread, item.Value), tr.Int(0))
		},
		result: func([]*ssa.Value) *ssa.Value { return set },
		Rest:   addRest((*object.Set).Add),
	}
}

// extremeConsumer has two totals: the best item, and whether there has been any.
func (tr *translator) extremeConsumer(better object.CompareOp, isKind ssa.Cond, zero object.Value) *Consumer {
	unbox, box := ssa.UnboxInt, ssa.BoxInt
	if isKind == ssa.IsFloat {
		unbox, box = ssa.UnboxFloat, ssa.BoxFloat
	}
	return &Consumer{
		standsIn: true,
		begin:    tr.constants(zero, object.False),
		step: func(item input, totals []*ssa.Value) {
			wins := tr.Op(ssa.Or, tr.beats(better, isKind, item.Value, totals[0]), tr.Compare(ssa.Eq, totals[1], tr.constant(object.False)))
			totals[0], totals[1] = tr.Op(box, tr.Op(ssa.Select, wins, tr.Op(unbox, item.Value), tr.Op(unbox, totals[0]))), tr.constant(object.True)
		},
		result: func(totals []*ssa.Value) *ssa.Value {
			return tr.firstOf(true, func() *ssa.Value { return tr.newTuple() }, func() *ssa.Value {
				tr.require(ssa.Eq, totals[1], tr.constant(object.True))
				return tr.newTuple(totals[0])
			})
		},
		Rest: func(t *object.Thread, generator, item object.Value, totals []object.Value) (_ object.Value, err error) {
			best := totals[:1]
			if totals[1].IsFalse() {
				best = nil
			}
			for !item.IsNull() && err == nil {
				wins := best == nil
				if !wins {
					wins, err = t.CompareBool(better, item, best[0])
				}
				if wins {
					best = []object.Value{item}
				}
				if err == nil {
					item, err = t.Next(generator)
				}
			}
			return object.NewTuple(best...).Value(), err
		},
	}
}
