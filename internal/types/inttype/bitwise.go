package inttype

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/object"
)

// And returns a & b.
//
//py:operator int.__and__
func And(t *object.Thread, a, b object.Value) (object.Value, error) {
	return linear(t, object.And, a, b, (*big.Int).And)
}

// Or returns a | b.
//
//py:operator int.__or__
func Or(t *object.Thread, a, b object.Value) (object.Value, error) {
	return linear(t, object.Or, a, b, (*big.Int).Or)
}

// Xor returns a ^ b.
//
//py:operator int.__xor__
func Xor(t *object.Thread, a, b object.Value) (object.Value, error) {
	return linear(t, object.Xor, a, b, (*big.Int).Xor)
}

//py:slot int.__invert__
func invert(t *object.Thread, v object.Value) (object.Value, error) {
	return Subtract(t, object.SmallInt(-1), v)
}

// shiftCount returns the right operand of a shift, or the largest Go int if it is larger still.
func shiftCount(t *object.Thread, v object.Value) (int, error) {
	if Sign(v) < 0 {
		return 0, object.ValueError.Errorf("negative shift count")
	}
	return t.ClampedInt(v)
}

// LeftShift returns a << b.
//
//py:operator int.__lshift__
func LeftShift(t *object.Thread, a, b object.Value) (object.Value, error) {
	if result := quickly(t, object.LeftShift, a, b); !result.IsNull() {
		return result, nil
	}
	count, err := shiftCount(t, b)
	if err != nil || Sign(a) == 0 {
		return object.SmallInt(0), err
	}
	if count >= math.MaxInt-bitLength(a) {
		return object.Null, object.OverflowError.Errorf("too many digits in integer")
	}
	c, err := calculate(t, a, b, count)
	if err != nil {
		return object.Null, err
	}
	return c.value(c.result.Lsh(c.x, uint(count))), nil
}

// RightShift returns a >> b.
//
//py:operator int.__rshift__
func RightShift(t *object.Thread, a, b object.Value) (object.Value, error) {
	if result := quickly(t, object.RightShift, a, b); !result.IsNull() {
		return result, nil
	}
	count, err := shiftCount(t, b)
	if err != nil {
		return object.Null, err
	}
	c, err := calculate(t, a, b, 0)
	if err != nil {
		return object.Null, err
	}
	return c.value(c.result.Rsh(c.x, uint(count))), nil
}

// bitLength returns the number of binary digits in the absolute value.
//
// >>> (0b10110).bit_length()
// 5
//
//py:method int.bit_length()
func bitLength(v object.Value) int {
	if w, ok := v.AsWide(); ok {
		return w.BitLen()
	}
	return v.Big().BitLen()
}

// bitCount returns the number of ones among the binary digits of the absolute value.
//
// >>> (0b10110).bit_count()
// 3
//
//py:method int.bit_count()
func bitCount(v object.Value) int {
	if w, ok := v.AsWide(); ok {
		return bits.OnesCount64(w.Low) + bits.OnesCount64(w.High)
	}
	return bigint.OnesCount(v.Big())
}
