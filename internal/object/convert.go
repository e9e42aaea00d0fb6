package object

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/bigint"
)

// Truth returns bool(v).
func (t *Thread) Truth(v Value) (bool, error) {
	switch {
	case v.IsTrue():
		return true, nil
	case v.IsFalse() || v.IsNone():
		return false, nil
	case v.IsSmallInt():
		return v.SmallInt() != 0, nil
	case v.IsSmallFloat():
		return v.SmallFloat() != 0, nil
	}
	switch shape := v.Shape(); shape {
	case &StrType.root:
		return Cast[Str](v).text != "", nil
	case &ListType.root:
		return Cast[List](v).Len() != 0, nil
	default:
		if truth := shape.Type.Slots.Bool; truth != nil {
			return truth(t, v)
		}
		if length := shape.Type.Slots.Len; length != nil {
			n, err := length(t, v)
			return n != 0, err
		}
	}
	return true, nil
}

// HasIndex reports whether v can stand for an integer.
func (v Value) HasIndex() bool { return v.Type().Slots.Index != nil }

// Index returns operator.index(v), which is a plain int.
func (t *Thread) Index(v Value) (Value, error) {
	if v.IsInt() {
		return v.ExactInt(), nil
	}
	index := v.Type().Slots.Index
	if index == nil {
		return Null, TypeError.Errorf("'%s' object cannot be interpreted as an integer", v.TypeName())
	}
	result, err := index(t, v)
	if err != nil {
		return Null, err
	}
	return t.CheckIntResult("__index__", result)
}

// CheckIntResult turns what __index__ or __int__ returned into a plain int.
func (t *Thread) CheckIntResult(method string, result Value) (Value, error) {
	switch {
	case result.IsExactInt():
		return result, nil
	case !result.IsInt():
		return Null, TypeError.Errorf("%s returned non-int (type %s)", method, result.TypeName())
	}
	return result.ExactInt(), t.warnStrictSubclass(method, "int", result)
}

func (t *Thread) warnStrictSubclass(method, base string, result Value) error {
	return t.Warnf(DeprecationWarning, "%s returned non-%s (type %s).  The ability to return an instance of a strict "+
		"subclass of %[2]s is deprecated, and may be removed in a future version of Python.", method, base, result.TypeName())
}

// ToInt returns operator.index(v) as a Go int, or raises OverflowError.
func (t *Thread) ToInt(v Value) (int, error) {
	if v.IsSmallInt() {
		return v.SmallInt(), nil
	}
	n, fits, err := t.clamp(v)
	if err == nil && !fits {
		err = OverflowError.Errorf("Python int too large to convert to C ssize_t")
	}
	return n, err
}

// IndexOr is ToInt for an index or a count, with the class of the error to raise.
func (t *Thread) IndexOr(v Value, overflow *Type) (int, error) {
	n, fits, err := t.clamp(v)
	if err == nil && !fits {
		err = overflow.Errorf("cannot fit '%s' into an index-sized integer", v.TypeName())
	}
	return n, err
}

// ClampedInt is ToInt with the nearest Go int in place of an OverflowError.
func (t *Thread) ClampedInt(v Value) (int, error) {
	n, _, err := t.clamp(v)
	return n, err
}

// ToInt32 is ToInt for a C int.
func (t *Thread) ToInt32(v Value) (int32, error) {
	n, err := t.ClampedInt(v)
	if err == nil && int(int32(n)) != n {
		err = OverflowError.Errorf("Python int too large to convert to C int")
	}
	return int32(n), err
}

func (t *Thread) clamp(v Value) (n int, fits bool, err error) {
	if v.IsSmallInt() {
		return v.SmallInt(), true, nil
	}
	if v, err = t.Index(v); err != nil {
		return 0, false, err
	}
	if n, fits = v.AsInt(); fits {
		return n, true, nil
	}
	if v.Big().Sign() < 0 {
		return math.MinInt, false, nil
	}
	return math.MaxInt, false, nil
}

// IntToFloat converts an int of any class.
func IntToFloat(v Value) (float64, error) {
	if v.IsSmallInt() {
		return float64(v.SmallInt()), nil
	}
	if word, ok := v.AsUint64(); ok {
		return float64(word), nil
	}
	f, fits := bigint.ToFloat(v.Big())
	if !fits {
		return 0, OverflowError.Errorf("int too large to convert to float")
	}
	return f, nil
}

// ToFloat converts a real number: a float, or an object with __float__ or __index__.
func (t *Thread) ToFloat(v Value) (float64, error) {
	switch {
	case v.IsFloat():
		return v.Float(), nil
	case v.IsExactInt():
		return IntToFloat(v)
	}
	return t.CallFloat(v)
}

// CallFloat is ToFloat without the shortcut for subclasses of float.
func (t *Thread) CallFloat(v Value) (float64, error) {
	convert := v.Type().Slots.Float
	if convert == nil {
		if !v.HasIndex() {
			return 0, TypeError.Errorf("must be real number, not %s", v.TypeName())
		}
		index, err := t.Index(v)
		if err != nil {
			return 0, err
		}
		return IntToFloat(index)
	}
	result, err := convert(t, v)
	switch {
	case err != nil:
		return 0, err
	case result.IsExactFloat():
		return result.Float(), nil
	case !result.IsFloat():
		return 0, TypeError.Errorf("%s.__float__ returned non-float (type %s)", v.TypeName(), result.TypeName())
	}
	return result.Float(), t.warnStrictSubclass(v.TypeName()+".__float__", "float", result)
}

// Repr returns repr(v).
func (t *Thread) Repr(v Value) (*Str, error) {
	return t.describe(v, v.Type().Slots.Repr, "__repr__", " while getting the repr of an object")
}

// Str returns str(v).
func (t *Thread) Str(v Value) (*Str, error) {
	if v.Is(StrType) {
		return Cast[Str](v), nil
	}
	if v.IsSmallInt() {
		return t.decimal(v.SmallInt()), nil
	}
	return t.describe(v, v.Type().Slots.Str, "__str__", " while getting the str of an object")
}

func (t *Thread) describe(v Value, slot UnaryFunc, method, activity string) (*Str, error) {
	if err := t.Enter(activity); err != nil {
		return nil, err
	}
	result, err := slot(t, v)
	t.Leave()
	if err != nil {
		return nil, err
	}
	if s, ok := result.AsStr(); ok {
		return s, nil
	}
	return nil, TypeError.Errorf("%s returned non-string (type %s)", method, result.TypeName())
}

// EnterRepr reports whether v's repr may begin: false means that it is already
// under way further out, and the caller prints "...". Pair true with LeaveRepr.
func (t *Thread) EnterRepr(v Value) bool {
	if _, active := t.reprs[v]; active || slices.Contains(t.outerReprs[:], v) {
		return false
	}
	if free := slices.Index(t.outerReprs[:], Null); free >= 0 {
		t.outerReprs[free] = v
		return true
	}
	if t.reprs == nil {
		t.reprs = map[Value]struct{}{}
	}
	t.reprs[v] = struct{}{}
	return true
}

// LeaveRepr ends what EnterRepr began.
func (t *Thread) LeaveRepr(v Value) {
	if i := slices.Index(t.outerReprs[:], v); i >= 0 {
		t.outerReprs[i] = Null
	} else {
		delete(t.reprs, v)
	}
}
