package ssa

// decide simplifies the condition of a Compare, Guard or Branch, and gives its outcome if it has only one.
func (f *Func) decide(v *Value) (holds, known bool) {
	for f.simplifyCondition(v) {
		v.refresh()
	}
	holds, known = decidePositive(v.Cond&^1, v.Args)
	return holds != (v.Cond&1 == 1), known
}

// simplifyCondition takes one step, if it can.
func (f *Func) simplifyCondition(v *Value) bool {
	if v.Cond > Above {
		return false
	}
	x, y := v.Args[0], v.Args[1]
	if x.IsConst() && !y.IsConst() {
		v.Cond, v.Args[0], v.Args[1] = v.Cond.swapped(), y, x
		return true
	}
	if v.Cond > Ne {
		return false
	}
	n, isSmallInt := y.smallInt()
	switch {
	case x.Op == Compare && (y.Is(0) || y.Is(1)):
		wantsTrue := y.Is(1) == (v.Cond == Eq)
		if v.Cond, v.Args = x.Cond, append([]*Value(nil), x.Args...); !wantsTrue {
			v.Cond = x.Cond.Not()
		}
	case x.Op == BoxBool && y.IsConst() && y.Word() == f.Runtime.False:
		v.Args[0], v.Args[1] = x.Args[0], f.Int(0)
	case x.Op == BoxBool && y.IsConst() && y.Word() == f.Runtime.True:
		v.Cond, v.Args[0], v.Args[1] = v.Cond.Not(), x.Args[0], f.Int(0)
	case x.Op == BoxInt && isSmallInt:
		v.Args[0], v.Args[1] = x.Args[0], f.Int(n)
	default:
		return false
	}
	return true
}

// decidePositive decides the first of a pair of opposite conditions.
func decidePositive(c Cond, args []*Value) (holds, known bool) {
	x := args[0]
	if c >= IsInt {
		return decideTag(c, x)
	}
	y := args[1]
	switch {
	case c.IsFloat():
		a, b := x.FloatConst(), y.FloatConst()
		return c == FEq && a == b || c == FLt && a < b || c == FLe && a <= b, x.IsConst() && y.IsConst()
	case x == y:
		return c == Eq || c == Le || c == BelowOrEq, true
	case x.Type == Tagged:
		return false, differ(x, y) || differ(y, x)
	}
	a, b := rangeOf(x), rangeOf(y)
	if c >= Below {
		if x.IsConst() && y.IsConst() {
			return uint64(x.Aux) < uint64(y.Aux), true
		}
		if a.low < 0 || b.low < 0 {
			return false, false
		}
		c -= Below - Lt
	}
	if c != Eq && (x.Op == FloorMod || x.Op == UMod && b.low >= 0) && x.Args[1].Current() == y {
		return true, true
	}
	switch c {
	case Lt:
		return a.high < b.low, a.high < b.low || a.low >= b.high
	case Le:
		return a.high <= b.low, a.high <= b.low || a.low > b.high
	}
	return false, a.high < b.low || a.low > b.high
}

// differ reports whether two tagged values, which are not one Value, are sure to be different words.
func differ(x, y *Value) bool {
	switch x.Op {
	case Const:
		return y.IsConst()
	case Alloc:
		return y.IsConst() || y.Op == Alloc || y.Op == Param || y.Op.IsBox()
	case BoxBool:
		return y.IsConst() // the two that it can be were dealt with by simplifyCondition
	case BoxInt, BoxUint, BoxFloat:
		return y.IsConst() && y.Aux>>62 == 0
	}
	return false
}

func decideTag(c Cond, x *Value) (holds, known bool) {
	if c == IsPointer {
		if x.Op == BoxFloat || x.Op == BoxUint || x.Op == BoxInt && !x.Args[0].Within(MinSmallInt, MaxSmallInt) {
			return false, false
		}
		c = IsObject
	}
	switch x.Op {
	case Const:
		return [...]Cond{IsObject, IsInt, IsFloat, IsFloat}[uint64(x.Aux)>>62] == c, true
	case Alloc, BoxBool:
		return c == IsObject, true
	case BoxInt:
		return c == IsInt, true
	case BoxUint:
		return false, c != IsInt
	case BoxFloat:
		return c == IsFloat, true
	}
	return false, false
}
