// Package operator offers Python's operators as functions.
package operator

import "github.com/krait/krait/internal/object"

// add returns a + b.
//
//py:function _operator.add(a, b, /)
func add(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.Add, a, b)
}

// addInPlace returns a after a += b.
//
//py:function _operator.iadd(a, b, /)
func addInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.Add, a, b)
}

// subtract returns a - b.
//
//py:function _operator.sub(a, b, /)
func subtract(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.Subtract, a, b)
}

// subtractInPlace returns a after a -= b.
//
//py:function _operator.isub(a, b, /)
func subtractInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.Subtract, a, b)
}

// multiply returns a * b.
//
//py:function _operator.mul(a, b, /)
func multiply(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.Multiply, a, b)
}

// multiplyInPlace returns a after a *= b.
//
//py:function _operator.imul(a, b, /)
func multiplyInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.Multiply, a, b)
}

// multiplyMatrices returns a @ b.
//
//py:function _operator.matmul(a, b, /)
func multiplyMatrices(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.MatrixMultiply, a, b)
}

// multiplyMatricesInPlace returns a after a @= b.
//
//py:function _operator.imatmul(a, b, /)
func multiplyMatricesInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.MatrixMultiply, a, b)
}

// divide returns a / b.
//
//py:function _operator.truediv(a, b, /)
func divide(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.TrueDivide, a, b)
}

// divideInPlace returns a after a /= b.
//
//py:function _operator.itruediv(a, b, /)
func divideInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.TrueDivide, a, b)
}

// floorDivide returns a // b.
//
//py:function _operator.floordiv(a, b, /)
func floorDivide(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.FloorDivide, a, b)
}

// floorDivideInPlace returns a after a //= b.
//
//py:function _operator.ifloordiv(a, b, /)
func floorDivideInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.FloorDivide, a, b)
}

// modulo returns a % b.
//
//py:function _operator.mod(a, b, /)
func modulo(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.Modulo, a, b)
}

// moduloInPlace returns a after a %= b.
//
//py:function _operator.imod(a, b, /)
func moduloInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.Modulo, a, b)
}

// power returns a ** b.
//
//py:function _operator.pow(a, b, /)
func power(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.Power, a, b)
}

// powerInPlace returns a after a **= b.
//
//py:function _operator.ipow(a, b, /)
func powerInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.Power, a, b)
}

// shiftLeft returns a << b.
//
//py:function _operator.lshift(a, b, /)
func shiftLeft(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.LeftShift, a, b)
}

// shiftLeftInPlace returns a after a <<= b.
//
//py:function _operator.ilshift(a, b, /)
func shiftLeftInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.LeftShift, a, b)
}

// shiftRight returns a >> b.
//
//py:function _operator.rshift(a, b, /)
func shiftRight(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.RightShift, a, b)
}

// shiftRightInPlace returns a after a >>= b.
//
//py:function _operator.irshift(a, b, /)
func shiftRightInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.RightShift, a, b)
}

// and returns a & b.
//
//py:function _operator.and_(a, b, /)
func and(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.And, a, b)
}

// andInPlace returns a after a &= b.
//
//py:function _operator.iand(a, b, /)
func andInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.And, a, b)
}

// or returns a | b.
//
//py:function _operator.or_(a, b, /)
func or(t *object.Thread, a, b object.Value) (object.Value, error) { return t.Binary(object.Or, a, b) }

// orInPlace returns a after a |= b.
//
//py:function _operator.ior(a, b, /)
func orInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.Or, a, b)
}

// xor returns a ^ b.
//
//py:function _operator.xor(a, b, /)
func xor(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Binary(object.Xor, a, b)
}

// xorInPlace returns a after a ^= b.
//
//py:function _operator.ixor(a, b, /)
func xorInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.InPlace(object.Xor, a, b)
}

// less returns a < b.
//
//py:function _operator.lt(a, b, /)
func less(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Compare(object.Less, a, b)
}

// lessOrEqual returns a <= b.
//
//py:function _operator.le(a, b, /)
func lessOrEqual(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Compare(object.LessEqual, a, b)
}

// equal returns a == b.
//
//py:function _operator.eq(a, b, /)
func equal(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Compare(object.Equal, a, b)
}

// notEqual returns a != b.
//
//py:function _operator.ne(a, b, /)
func notEqual(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Compare(object.NotEqual, a, b)
}

// greater returns a > b.
//
//py:function _operator.gt(a, b, /)
func greater(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Compare(object.Greater, a, b)
}

// greaterOrEqual returns a >= b.
//
//py:function _operator.ge(a, b, /)
func greaterOrEqual(t *object.Thread, a, b object.Value) (object.Value, error) {
	return t.Compare(object.GreaterEqual, a, b)
}

// negative returns -a.
//
//py:function _operator.neg(a, /)
func negative(t *object.Thread, a object.Value) (object.Value, error) { return t.Negative(a) }

// positive returns +a.
//
//py:function _operator.pos(a, /)
func positive(t *object.Thread, a object.Value) (object.Value, error) { return t.Positive(a) }

// absolute returns abs(a).
//
//py:function _operator.abs(a, /)
func absolute(t *object.Thread, a object.Value) (object.Value, error) { return t.Abs(a) }

// invert returns ~a.
//
//py:function _operator.inv(a, /)
//py:function _operator.invert(a, /)
func invert(t *object.Thread, a object.Value) (object.Value, error) { return t.Invert(a) }

// index returns a as an int, through __index__.
//
//py:function _operator.index(a, /)
func index(t *object.Thread, a object.Value) (object.Value, error) { return t.Index(a) }

// truth returns bool(a).
//
//py:function _operator.truth(a, /)
func truth(a bool) bool { return a }

// not returns the opposite of bool(a).
//
//py:function _operator.not_(a, /)
func not(a bool) bool { return !a }

// is tells whether a and b are the same object.
//
//py:function _operator.is_(a, b, /)
func is(a, b object.Value) bool { return a == b }

// isNot tells whether a and b are different objects.
//
//py:function _operator.is_not(a, b, /)
func isNot(a, b object.Value) bool { return a != b }

// isNone tells whether a is None.
//
//py:function _operator.is_none(a, /)
func isNone(a object.Value) bool { return a.IsNone() }

// isNotNone tells whether a is anything but None.
//
//py:function _operator.is_not_none(a, /)
func isNotNone(a object.Value) bool { return !a.IsNone() }

// call returns obj(*args, **kwargs).
//
//py:function _operator.call(*args, **kwargs) as (obj, /, *args, **kwargs)
func call(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args) == kw.Len() {
		return object.Null, object.CountError("call", 0, 1, object.MaxItems)
	}
	return t.CallStacked(args[0], args[1:], kw)
}
