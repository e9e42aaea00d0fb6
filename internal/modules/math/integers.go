package math

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/inttype"
)

// An integer is an argument of any size, converted by __index__.
type integer struct{ object.Value }

func (n *integer) FromPython(t *object.Thread, v object.Value) (err error) {
	n.Value, err = t.Index(v)
	return err
}

func (n integer) isNegative() bool { return inttype.Sign(n.Value) < 0 }

func lcmOfTwo(t *object.Thread, a, b object.Value) (object.Value, error) {
	if inttype.Sign(a) == 0 || inttype.Sign(b) == 0 {
		return object.Int(0), nil
	}
	n, err := inttype.GCD(t, a, b)
	if err == nil {
		n, err = inttype.FloorDivide(t, a, n)
	}
	if err == nil {
		n, err = inttype.Multiply(t, n, b)
	}
	if err != nil {
		return object.Null, err
	}
	return inttype.Abs(t, n)
}

func foldIntegers(t *object.Thread, args []object.Value, result object.Value, combine object.BinaryFunc) (object.Value, error) {
	for _, v := range args {
		n, err := t.Index(v)
		if err == nil {
			result, err = combine(t, n, result)
		}
		if err != nil {
			return object.Null, err
		}
	}
	return result, nil
}

// gcd returns the greatest common divisor of the integers.
//
//py:function math.gcd(*integers)
func gcd(t *object.Thread, args []object.Value) (object.Value, error) {
	if len(args) == 2 && args[0].IsSmallInt() && args[1].IsSmallInt() { // as every Fraction is made
		x, y := args[0].SmallInt(), args[1].SmallInt()
		return object.Int(int(bigint.GCD64(uint64(max(x, -x)), uint64(max(y, -y))))), nil
	}
	return foldIntegers(t, args, object.Int(0), inttype.GCD)
}

// lcm returns the least common multiple of the integers.
//
//py:function math.lcm(*integers)
func lcm(t *object.Thread, args []object.Value) (object.Value, error) {
	return foldIntegers(t, args, object.Int(1), lcmOfTwo)
}

// isqrt returns the whole part of the square root of n.
//
//py:function math.isqrt(n, /)
func isqrt(t *object.Thread, n integer) (object.Value, error) {
	if n.isNegative() {
		return object.Null, object.ValueError.Errorf("isqrt() argument must be nonnegative")
	}
	if w, ok := n.AsWide(); ok {
		return object.Uint64(w.Sqrt()), nil
	}
	root, err := bigint.Sqrt(n.Big(), t.Poll)
	if err != nil {
		return object.Null, err
	}
	return object.IntFromBig(root), nil
}

// fallingProduct returns top * (top-1) * ..., with count factors, which must all be positive.
func fallingProduct(t *object.Thread, top object.Value, count int) (object.Value, error) {
	if top.IsSmallInt() {
		product, overflow, i := uint64(1), uint64(0), 0
		for ; i < count && overflow == 0; i++ {
			overflow, product = bits.Mul64(product, uint64(top.SmallInt()-i))
		}
		if overflow == 0 {
			return object.Uint64(product), nil
		}
	}
	if err := t.ReserveEach(count, top.Big().BitLen()/8+1); err != nil {
		return object.Null, err
	}
	product, err := bigint.FallingProduct(top.Big(), uint64(count), t.Poll)
	if err != nil {
		return object.Null, err
	}
	return object.IntFromBig(product), nil
}

// factorial returns the product of the integers from 1 to n.
//
//py:function math.factorial(n, /)
func factorial(t *object.Thread, n integer) (object.Value, error) {
	count, fits := n.AsInt()
	switch {
	case n.isNegative():
		return object.Null, object.ValueError.Errorf("factorial() not defined for negative values")
	case !fits:
		return object.Null, object.OverflowError.Errorf("factorial() argument should not exceed %d", math.MaxInt)
	}
	return fallingProduct(t, n.Value, count)
}

// leftOver returns n - k, for choosing k things from n.
func leftOver(t *object.Thread, n, k integer) (integer, error) {
	switch {
	case n.isNegative():
		return integer{}, object.ValueError.Errorf("n must be a non-negative integer")
	case k.isNegative():
		return integer{}, object.ValueError.Errorf("k must be a non-negative integer")
	}
	rest, err := inttype.Subtract(t, n.Value, k.Value)
	return integer{rest}, err
}

// permutations returns the number of ways to choose k things from n, in order. By default k is n.
//
//py:function math.perm(n, k=None, /)
func permutations(t *object.Thread, n integer, chosen object.Value) (object.Value, error) {
	if chosen.IsNone() {
		return factorial(t, n)
	}
	var k integer
	if err := k.FromPython(t, chosen); err != nil {
		return object.Null, err
	}
	if rest, err := leftOver(t, n, k); err != nil || rest.isNegative() {
		return object.Int(0), err
	}
	count, fits := k.AsInt()
	if !fits {
		return object.Null, object.OverflowError.Errorf("k must not exceed %d", math.MaxInt)
	}
	return fallingProduct(t, n.Value, count)
}

// combinations returns the number of ways to choose k things from n, in any order.
//
//py:function math.comb(n, k, /)
func combinations(t *object.Thread, n, k integer) (object.Value, error) {
	rest, err := leftOver(t, n, k)
	if err != nil || rest.isNegative() {
		return object.Int(0), err
	}
	count, fits := k.AsInt()
	if other, ok := rest.AsInt(); ok && (!fits || other < count) {
		count, fits = other, true
	}
	if !fits {
		return object.Null, object.OverflowError.Errorf("min(n - k, k) must not exceed %d", math.MaxInt)
	}
	if ways, ok := smallCombinations(n.Value, uint64(count)); ok {
		return object.Uint64(ways), nil
	}
	ordered, err := fallingProduct(t, n.Value, count)
	if err != nil {
		return object.Null, err
	}
	orders, err := bigint.FallingProduct(big.NewInt(int64(count)), uint64(count), t.Poll)
	if err != nil {
		return object.Null, err
	}
	return inttype.FloorDivide(t, ordered, object.IntFromBig(orders))
}

// smallCombinations walks along a row of Pascal's triangle for as long as that fits a word.
func smallCombinations(n object.Value, k uint64) (ways uint64, ok bool) {
	if !n.IsSmallInt() {
		return 0, false
	}
	ways = 1
	for i := range k {
		high, low := bits.Mul64(ways, uint64(n.SmallInt())-i)
		if high > i {
			return 0, false
		}
		ways, _ = bits.Div64(high, low, i+1)
	}
	return ways, true
}
