package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
)

// libmFunction returns the function of floats behind one of math's, which raises only where that gives no finite result.
func libmFunction(name string, arguments int) any {
	if arguments == 2 {
		return map[string]any{"math.atan2": libm.Atan2, "math.pow": libm.Pow, "math.fmod": libm.Fmod}[name]
	} else if arguments != 1 {
		return nil
	}
	return map[string]any{
		"math.sin": libm.Sin, "math.cos": libm.Cos, "math.tan": libm.Tan, "math.asin": libm.Asin, "math.acos": libm.Acos, "math.atan": libm.Atan,
		"math.exp": libm.Exp, "math.log": libm.Log, "math.log2": libm.Log2, "math.log10": libm.Log10, "math.tanh": libm.Tanh,
	}[name]
}

// arithmeticPath is for the builtins of several numbers, and for those that libm computes.
func (tr *translator) arithmeticPath(name string, args []input) func() *ssa.Value {
	areAll := func(kinds profile.Kinds) bool {
		return len(args) > 0 && !slices.ContainsFunc(args, func(x input) bool { return !tr.kinds(x).Only(kinds) })
	}
	if !areAll(profile.Number) {
		return nil
	}
	if better, ok := extremeOp(name); ok && len(args) > 1 && areAll(profile.SmallInt) {
		return func() *ssa.Value { return tr.extreme(better, ssa.BoxInt, tr.asInt, args) }
	} else if ok && len(args) > 1 && areAll(profile.Float) {
		return func() *ssa.Value { return tr.extreme(better, ssa.BoxFloat, tr.asFloat, args) }
	} else if ok && len(args) == 2 {
		return func() *ssa.Value { // an int and a float, as in max(0, x)
			wins := tr.compareFloats(better, tr.asExactFloat(args[1]), tr.asExactFloat(args[0]))
			return tr.either(just(args[1].Value), just(args[0].Value), ssa.Ne, wins, tr.Int(0))
		}
	}
	if name == "complex" && len(args) == 2 {
		return func() *ssa.Value { return tr.newComplex(tr.asFloat(args[0]), tr.asFloat(args[1])) }
	}
	function := libmFunction(name, len(args))
	if function == nil {
		return nil
	}
	return func() *ssa.Value {
		floats := make([]*ssa.Value, len(args))
		for i, x := range args {
			floats[i] = tr.asFloat(x)
		}
		result := tr.compute(function, floats...)
		tr.requireFinite(result)
		return tr.Op(ssa.BoxFloat, result)
	}
}

// extreme is min or max of numbers of one kind. A later one is chosen only if it beats the best so far.
func (tr *translator) extreme(better object.CompareOp, box ssa.Op, unbox func(input) *ssa.Value, args []input) *ssa.Value {
	best := unbox(args[0])
	for _, x := range args[1:] {
		n := unbox(x)
		best = tr.Op(ssa.Select, tr.compareNumbers(better, n, best), n, best)
	}
	return tr.Op(box, best)
}

// compareNumbers compares two unboxed ints, or two floats.
func (tr *translator) compareNumbers(op object.CompareOp, x, y *ssa.Value) *ssa.Value {
	if x.Type == ssa.Float {
		return tr.compareFloats(op, x, y)
	}
	return tr.Compare(intConditions[op], x, y)
}
