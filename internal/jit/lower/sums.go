package lower

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// sumConsumer returns a consumer for a call of sum on the current instruction's result, or nil.
func (tr *translator) sumConsumer(call *regcode.Instruction, kinds profile.Kinds) *Consumer {
	sum, _ := known(tr.operand(call.B))
	switch {
	case builtinNamed(tr.operand(call.B)) != "sum" || !tr.passesResult(call, 1):
	case kinds.Only(profile.SmallInt) || kinds == profile.Bool:
		return tr.intSum(sum)
	case kinds.Only(profile.Number):
		return tr.floatSum(sum, kinds)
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
		begin: tr.constants(object.SmallInt(0)),
		step: func(item input, totals []*ssa.Value) {
			totals[0] = tr.Op(ssa.BoxInt, tr.Op(ssa.AddChecked, tr.Op(ssa.UnboxInt, totals[0]), tr.asInt(item)))
		},
		result: func(totals []*ssa.Value) *ssa.Value { return totals[0] },
		Rest: func(t *object.Thread, generator, item object.Value, totals []object.Value) (object.Value, error) {
			return sumFrom(t, sum, generator, item, totals[0])
		},
	}
}

// The totals of a sum that may meet floats.
const (
	floatTotal = iota
	floatLost  // by rounding
	hasFloats
	intTotal // until it has
)

// floatSum compensates for rounding just as the builtin does, from the first float on.
func (tr *translator) floatSum(sum object.Value, kinds profile.Kinds) *Consumer {
	addFloat := func(x *ssa.Value, totals []*ssa.Value) {
		a, lost := tr.Op(ssa.UnboxFloat, totals[floatTotal]), tr.Op(ssa.UnboxFloat, totals[floatLost])
		total := tr.Op(ssa.FAdd, a, x)
		fromX := tr.Op(ssa.FSub, total, a)
		rounding := tr.Op(ssa.FAdd, tr.Op(ssa.FSub, a, tr.Op(ssa.FSub, total, fromX)), tr.Op(ssa.FSub, x, fromX))
		totals[floatTotal], totals[floatLost] = tr.Op(ssa.BoxFloat, total), tr.Op(ssa.BoxFloat, tr.Op(ssa.FAdd, lost, rounding))
		totals[hasFloats] = tr.constant(object.True)
	}
	addNumber := func(item *ssa.Value, totals []*ssa.Value) {
		var done, isFloat, afterFloats join
		tr.leaveUnless(&afterFloats, ssa.Ne, totals[hasFloats], tr.constant(object.True))
		ints := tr.Op(ssa.UnboxInt, totals[intTotal])
		tr.leaveUnless(&isFloat, ssa.IsInt, item)
		tr.arrive(&done, append(totals[:intTotal:intTotal], tr.Op(ssa.BoxInt, tr.Op(ssa.AddChecked, ints, tr.Op(ssa.UnboxInt, item))))...)
		tr.merge(isFloat)
		first := tr.Op(ssa.FAdd, tr.Op(ssa.IntToFloat, ints), tr.Op(ssa.UnboxFloat, item))
		tr.arrive(&done, tr.Op(ssa.BoxFloat, first), totals[floatLost], tr.constant(object.True), totals[intTotal])
		tr.merge(afterFloats)
		added := slices.Clone(totals)
		addFloat(tr.Op(ssa.UnboxNumber, item), added)
		tr.arrive(&done, added...)
		copy(totals, tr.merge(done))
	}
	return &Consumer{
		begin: tr.constants(object.Float(0), object.Float(0), object.False, object.SmallInt(0)),
		step: func(item input, totals []*ssa.Value) {
			if kinds == profile.Float {
				addFloat(tr.Op(ssa.UnboxFloat, item.Value), totals)
			} else {
				addNumber(item.Value, totals)
			}
		},
		result: func(totals []*ssa.Value) *ssa.Value {
			total, lost := tr.Op(ssa.UnboxFloat, totals[floatTotal]), tr.Op(ssa.UnboxFloat, totals[floatLost])
			usable := tr.Compare(ssa.FLe, tr.Op(ssa.FAbs, lost), tr.Float(math.MaxFloat64))
			result := tr.Op(ssa.BoxFloat, tr.Op(ssa.Select, usable, tr.Op(ssa.FAdd, total, lost), total))
			return tr.either(just(result), just(totals[intTotal]), ssa.Eq, totals[hasFloats], tr.constant(object.True))
		},
		Rest: func(t *object.Thread, generator, item object.Value, totals []object.Value) (object.Value, error) {
			if totals[hasFloats].IsFalse() {
				return sumFrom(t, sum, generator, item, totals[intTotal])
			}
			total := libm.ResumeCompensatedSum(totals[floatTotal].Float(), totals[floatLost].Float())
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
