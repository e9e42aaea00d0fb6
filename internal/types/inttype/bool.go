package inttype

import "github.com/krait/krait/internal/object"

//py:slot bool.__new__(object=False, /)
func newBool(_ *object.Type, truth bool) bool { return truth }

var nameTrue, nameFalse = object.Intern("True"), object.Intern("False")

//py:slot bool.__repr__
func boolRepr(v object.Value) *object.Str {
	if v.IsTrue() {
		return nameTrue
	}
	return nameFalse
}

//py:operator bool.__and__
func boolAnd(t *object.Thread, a, b object.Value) (object.Value, error) {
	if a.IsBool() && b.IsBool() {
		return object.Bool(a.IsTrue() && b.IsTrue()), nil
	}
	return And(t, a, b)
}

//py:operator bool.__or__
func boolOr(t *object.Thread, a, b object.Value) (object.Value, error) {
	if a.IsBool() && b.IsBool() {
		return object.Bool(a.IsTrue() || b.IsTrue()), nil
	}
	return Or(t, a, b)
}

//py:operator bool.__xor__
func boolXor(t *object.Thread, a, b object.Value) (object.Value, error) {
	if a.IsBool() && b.IsBool() {
		return object.Bool(a != b), nil
	}
	return Xor(t, a, b)
}

//py:slot bool.__invert__
func boolInvert(t *object.Thread, v object.Value) (object.Value, error) {
	err := t.Warnf(object.DeprecationWarning, "Bitwise inversion '~' on bool is deprecated and will be removed in Python 3.16. "+
		"This returns the bitwise inversion of the underlying int object and is usually not what you expect from negating a bool. "+
		"Use the 'not' operator for boolean negation or ~int(x) if you really want the bitwise inversion of the underlying int.")
	if err != nil {
		return object.Null, err
	}
	return invert(t, v)
}
