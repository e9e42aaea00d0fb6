package constant

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/krait/krait/internal/bigint"
	bc "github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/text"
)

// Folding stops at these sizes, which keep compilation quick and .pyc files small.
const (
	maxIntBits    = 128
	maxTextLength = 4096
	maxTupleItems = 256
	maxTotalItems = 1024 // counting those of nested tuples
)

// Truth is bool(value).
func Truth(value any) bool {
	switch v := value.(type) {
	case nil:
		return false
	case bool:
		return v
	case int64:
		return v != 0
	case float64:
		return v != 0
	case complex128:
		return v != 0
	case string:
		return v != ""
	case bc.Bytes:
		return v != ""
	case bc.Tuple:
		return len(v) > 0
	case bc.FrozenSet:
		return len(v) > 0
	}
	return true
}

// TypeName is the name of a literal's Python type.
func TypeName(value any) string {
	switch value.(type) {
	case nil:
		return "NoneType"
	case bool:
		return "bool"
	case int64, *big.Int:
		return "int"
	case float64:
		return "float"
	case complex128:
		return "complex"
	case string:
		return "str"
	case bc.Bytes:
		return "bytes"
	case bc.Tuple:
		return "tuple"
	case bc.FrozenSet:
		return "frozenset"
	}
	return "ellipsis"
}

func asInt(value any) (*big.Int, bool) {
	switch v := value.(type) {
	case bool:
		if v {
			return big.NewInt(1), true
		}
		return new(big.Int), true
	case int64:
		return big.NewInt(v), true
	case *big.Int:
		return v, true
	}
	return nil, false
}

func fromInt(n *big.Int) any {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

func asFloat(value any) (float64, bool) {
	if n, ok := asInt(value); ok {
		return bigint.ToFloat(n)
	}
	x, ok := value.(float64)
	return x, ok
}

// Positive is +value. Like the other operators it declines, with false, whatever would raise, warn
// or give too large a result.
func Positive(value any) (any, bool) {
	switch value.(type) {
	case float64, complex128:
		return value, true
	}
	if n, ok := asInt(value); ok {
		return fromInt(n), true
	}
	return nil, false
}

// Negative is -value.
func Negative(value any) (any, bool) {
	switch v := value.(type) {
	case float64:
		return -v, true
	case complex128:
		return -v, true
	}
	if n, ok := asInt(value); ok {
		return fromInt(new(big.Int).Neg(n)), true
	}
	return nil, false
}

// Invert is ~value.
func Invert(value any) (any, bool) {
	switch v := value.(type) {
	case int64:
		return ^v, true
	case *big.Int:
		return fromInt(new(big.Int).Not(v)), true
	}
	return nil, false
}

// Binary applies the operator that an argument of BinaryOp names.
func Binary(operator int, left, right any) (any, bool) {
	if operator == bc.BinarySubscript {
		return subscript(left, right)
	}
	x, leftIsInt := asInt(left)
	y, rightIsInt := asInt(right)
	if leftIsInt && rightIsInt && (operator != bc.BinaryPower || y.Sign() >= 0) {
		result, ok := integer(operator, x, y)
		_, leftIsBool := left.(bool)
		_, rightIsBool := right.(bool)
		if leftIsBool && rightIsBool && (operator == bc.BinaryAnd || operator == bc.BinaryOr || operator == bc.BinaryXor) {
			return Truth(result), true
		}
		return result, ok
	}
	a, leftIsReal := asFloat(left)
	b, rightIsReal := asFloat(right)
	z, rightIsComplex := right.(complex128)
	switch {
	case leftIsReal && rightIsReal:
		return floating(operator, a, b)
	case leftIsReal && rightIsComplex && operator == bc.BinaryAdd:
		return complex(a+real(z), imag(z)), true
	case leftIsReal && rightIsComplex && operator == bc.BinarySubtract:
		return complex(a-real(z), -imag(z)), true
	case operator == bc.BinaryAdd:
		return concatenate(left, right)
	case operator == bc.BinaryMultiply && leftIsInt:
		return repeat(right, x)
	case operator == bc.BinaryMultiply && rightIsInt:
		return repeat(left, y)
	}
	return nil, false
}

func integer(operator int, x, y *big.Int) (any, bool) {
	z := new(big.Int)
	smallCount := y.Sign() >= 0 && y.IsInt64() && y.Int64() <= maxIntBits
	switch {
	case operator == bc.BinaryAdd:
		z.Add(x, y)
	case operator == bc.BinarySubtract:
		z.Sub(x, y)
	case operator == bc.BinaryAnd:
		z.And(x, y)
	case operator == bc.BinaryOr:
		z.Or(x, y)
	case operator == bc.BinaryXor:
		z.Xor(x, y)
	case operator == bc.BinaryMultiply && x.BitLen()+y.BitLen() <= maxIntBits:
		z.Mul(x, y)
	case operator == bc.BinaryPower && smallCount && x.BitLen()*int(y.Int64()) <= maxIntBits:
		z.Exp(x, y, nil)
	case operator == bc.BinaryLShift && smallCount && x.BitLen()+int(y.Int64()) <= maxIntBits:
		z.Lsh(x, uint(y.Int64()))
	case operator == bc.BinaryRShift && smallCount:
		z.Rsh(x, uint(y.Int64()))
	case y.Sign() == 0 || x.BitLen() > maxIntBits:
		return nil, false
	case operator == bc.BinaryTrueDivide:
		return bigint.TrueDiv(x, y)
	case operator == bc.BinaryFloorDivide || operator == bc.BinaryRemainder:
		remainder := new(big.Int)
		if z.QuoRem(x, y, remainder); remainder.Sign() == -y.Sign() {
			z.Sub(z, big.NewInt(1))
			remainder.Add(remainder, y)
		}
		if operator == bc.BinaryRemainder {
			z = remainder
		}
	default:
		return nil, false
	}
	return fromInt(z), true
}

func floating(operator int, x, y float64) (any, bool) {
	var z float64
	switch {
	case operator == bc.BinaryAdd:
		z = x + y
	case operator == bc.BinarySubtract:
		z = x - y
	case operator == bc.BinaryMultiply:
		z = x * y
	case operator == bc.BinaryTrueDivide && y != 0:
		z = x / y
	case operator == bc.BinaryFloorDivide && y != 0:
		z, _ = libm.FloorDivMod(x, y)
	case operator == bc.BinaryRemainder && y != 0:
		z = libm.FloorMod(x, y)
	case operator == bc.BinaryPower && x > 0:
		if z = libm.Pow(x, y); math.IsInf(z, 0) {
			return nil, false
		}
	default:
		return nil, false
	}
	// Each NaN has an identity, which the pool would merge.
	return z, !math.IsNaN(z)
}

func concatenate(left, right any) (any, bool) {
	switch a := left.(type) {
	case string:
		b, ok := right.(string)
		return a + b, ok
	case bc.Bytes:
		b, ok := right.(bc.Bytes)
		return a + b, ok
	case bc.Tuple:
		b, ok := right.(bc.Tuple)
		return slices.Concat(a, b), ok
	}
	return nil, false
}

func repeat(sequence any, count *big.Int) (any, bool) {
	if count.Sign() < 0 || !count.IsInt64() || count.Int64() > maxTextLength {
		return nil, false
	}
	n := int(count.Int64())
	switch s := sequence.(type) {
	case string:
		if n*text.RuneCount(s) <= maxTextLength {
			return strings.Repeat(s, n), true
		}
	case bc.Bytes:
		if n*len(s) <= maxTextLength {
			return bc.Bytes(strings.Repeat(string(s), n)), true
		}
	case bc.Tuple:
		if n*len(s) <= maxTupleItems && n*totalItems(s) <= maxTotalItems {
			return slices.Repeat(s, n), true
		}
	}
	return nil, false
}

func totalItems(tuple bc.Tuple) int {
	n := len(tuple)
	for _, item := range tuple {
		if nested, ok := item.(bc.Tuple); ok {
			n += totalItems(nested)
		}
	}
	return n
}

// bounds resolves a slice that has no step.
func bounds(slice bc.SliceConst, length int) (start, stop int, ok bool) {
	ends := [2]int{0, length}
	for i, end := range [...]any{slice.Start, slice.Stop} {
		n, isInt := end.(int64)
		if n < 0 {
			n += int64(length)
		}
		if isInt {
			ends[i] = int(min(max(n, 0), int64(length)))
		} else if end != nil {
			return 0, 0, false
		}
	}
	return ends[0], max(ends[0], ends[1]), slice.Step == nil
}

func slice(sequence any, part bc.SliceConst) (any, bool) {
	switch s := sequence.(type) {
	case string:
		start, stop, ok := bounds(part, text.RuneCount(s))
		return s[text.RuneOffset(s, start):text.RuneOffset(s, stop)], ok
	case bc.Bytes:
		start, stop, ok := bounds(part, len(s))
		return s[start:stop], ok
	case bc.Tuple:
		start, stop, ok := bounds(part, len(s))
		return s[start:stop], ok
	}
	return nil, false
}

func subscript(sequence, index any) (any, bool) {
	if part, ok := index.(bc.SliceConst); ok {
		return slice(sequence, part)
	}
	position := func(length int) (int, bool) {
		i, ok := index.(int64)
		if i < 0 {
			i += int64(length)
		}
		return int(i), ok && 0 <= i && i < int64(length)
	}
	switch s := sequence.(type) {
	case string:
		if i, ok := position(text.RuneCount(s)); ok {
			return s[text.RuneOffset(s, i):text.RuneOffset(s, i+1)], true
		}
	case bc.Bytes:
		if i, ok := position(len(s)); ok {
			return int64(s[i]), true
		}
	case bc.Tuple:
		if i, ok := position(len(s)); ok {
			return s[i], true
		}
	}
	return nil, false
}

// EqualityKey is a map key that is the same for literals that are equal in Python, such as 1, 1.0
// and True.
func EqualityKey(value any) any {
	if z, ok := value.(complex128); ok {
		if imag(z) != 0 {
			return z
		}
		value = real(z)
	}
	if x, ok := value.(float64); ok && x == math.Trunc(x) && !math.IsInf(x, 0) {
		value = bigint.FromFloat(x)
	}
	if n, ok := asInt(value); ok {
		value = fromInt(n)
	}
	return Identity(value)
}
