package codegen

import (
	"math"
	"testing"

	"github.com/krait/krait/internal/jit/ssa"
)

// Processors differ most at these values.
var (
	edgeInts   = []int64{0, 1, -1, 4095, -4096, 1 << 31, 3037000500, -1 << 32, math.MaxInt64, math.MinInt64}
	edgeFloats = []float64{0, math.Copysign(0, -1), 1.5, -2.5, 0x1p63, 0x1p63 - 1024, -0x1p64, math.Inf(1), math.NaN()}
)

// evaluate compiles an operation on two numbers, of which the second is perhaps a constant, and gives a
// function that runs it. That reports false for an exit.
func evaluate[T int64 | float64](t *testing.T, y T, isConstant bool, build func(b *ssa.Builder, x, y *ssa.Value) *ssa.Value) func(x T) (int64, bool) {
	b := newBuilder()
	number, constant := ssa.Field{Width: 8, Type: ssa.Int}, b.Int(int64(y))
	if _, ok := any(y).(float64); ok {
		number.Type, constant = ssa.Float, b.Float(float64(y))
	}
	operands := b.Param(0)
	left := b.Load(number, operands, nil)
	if number.Offset = 8; !isConstant {
		constant = b.Load(number, operands, nil)
	}
	b.Op(ssa.Return, b.Op(ssa.BoxInt, build(b, left, constant)))
	code, th, memory := compile(t, b), newThread(), new([2]T)
	return func(x T) (int64, bool) {
		*memory = [2]T{x, y}
		if result := th.run(code, word(memory)); result != nil {
			return intOf(result), true
		}
		return 0, false
	}
}

func checkConditions[T int64 | float64](t *testing.T, values []T, conditions map[ssa.Cond]func(x, y T) bool) {
	for c, holds := range conditions {
		for i := range 4 * len(values) {
			y, isConstant, negation := values[i/4], i&1 != 0, ssa.Cond(i>>1&1)
			run := evaluate(t, y, isConstant, func(b *ssa.Builder, x, y *ssa.Value) *ssa.Value { return b.Compare(c^negation, x, y) })
			for _, x := range values {
				if got, _ := run(x); got != int64(negation) != holds(x, y) {
					t.Errorf("%v %v %v is %v", x, c^negation, y, got)
				}
			}
		}
	}
}

func TestConditions(t *testing.T) {
	checkConditions(t, edgeInts, map[ssa.Cond]func(x, y int64) bool{
		ssa.Eq:        func(x, y int64) bool { return x == y },
		ssa.Lt:        func(x, y int64) bool { return x < y },
		ssa.Le:        func(x, y int64) bool { return x <= y },
		ssa.Below:     func(x, y int64) bool { return uint64(x) < uint64(y) },
		ssa.BelowOrEq: func(x, y int64) bool { return uint64(x) <= uint64(y) },
	})
	checkConditions(t, edgeFloats, map[ssa.Cond]func(x, y float64) bool{
		ssa.FEq: func(x, y float64) bool { return x == y },
		ssa.FLt: func(x, y float64) bool { return x < y },
		ssa.FLe: func(x, y float64) bool { return x <= y },
	})
}

func TestOverflowExits(t *testing.T) {
	for op := ssa.AddChecked; op <= ssa.MulChecked; op++ {
		for i := range 2 * len(edgeInts) {
			y := edgeInts[i/2]
			run := evaluate(t, y, i&1 != 0, func(b *ssa.Builder, x, y *ssa.Value) *ssa.Value { return b.Op(op, x, y) })
			for _, x := range edgeInts {
				want, fits := integerResult(op, x, y)
				if got, ok := run(x); ok != fits || ok && got != want {
					t.Errorf("%v %v %v is %v, %v", x, op, y, got, ok)
				}
			}
		}
	}
}

func TestTruncationExitsUnlessItFits(t *testing.T) {
	run := evaluate(t, 0.0, true, func(b *ssa.Builder, x, _ *ssa.Value) *ssa.Value { return b.Op(ssa.FloatToInt, x) })
	for _, x := range edgeFloats {
		if got, ok := run(x); ok != (math.Abs(x) < 0x1p63) || ok && got != int64(x) {
			t.Errorf("%v becomes %v, %v", x, got, ok)
		}
	}
}
