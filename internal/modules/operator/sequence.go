package operator

import (
	"crypto/subtle"

	"github.com/krait/krait/internal/object"
)

// getItem returns a[b].
//
//py:function _operator.getitem(a, b, /)
func getItem(t *object.Thread, a, b object.Value) (object.Value, error) { return t.GetItem(a, b) }

// setItem assigns c to a[b].
//
//py:function _operator.setitem(a, b, c, /)
func setItem(t *object.Thread, a, b, c object.Value) error { return t.SetItem(a, b, c) }

// deleteItem deletes a[b].
//
//py:function _operator.delitem(a, b, /)
func deleteItem(t *object.Thread, a, b object.Value) error { return t.DelItem(a, b) }

// contains tells whether b is in a.
//
//py:function _operator.contains(a, b, /)
func contains(t *object.Thread, a, b object.Value) (bool, error) { return t.Contains(a, b) }

// concat returns a + b, for sequences.
//
//py:function _operator.concat(a, b, /)
func concat(t *object.Thread, a, b object.Value) (object.Value, error) {
	if err := checkSequences(a, b); err != nil {
		return object.Null, err
	}
	return t.Binary(object.Add, a, b)
}

// concatInPlace returns a after a += b, for sequences.
//
//py:function _operator.iconcat(a, b, /)
func concatInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	if err := checkSequences(a, b); err != nil {
		return object.Null, err
	}
	return t.InPlace(object.Add, a, b)
}

func checkSequences(a, b object.Value) error {
	if a.Type().Slots.Concat == nil && (!a.IsSequence() || !b.IsSequence()) {
		return object.TypeError.Errorf("'%s' object can't be concatenated", a.TypeName())
	}
	return nil
}

// search calls found with the index of each item that equals value, for as long as it returns true.
func search(t *object.Thread, iterable, value object.Value, found func(index int) bool) error {
	if !iterable.IsIterable() {
		return object.TypeError.Errorf("argument of type '%s' is not iterable", iterable.TypeName())
	}
	iterator, err := t.Iter(iterable)
	if err != nil {
		return err
	}
	for i := 0; ; i++ {
		item, err := t.Next(iterator)
		if item.IsNull() {
			return err
		}
		if same, err := t.Equal(item, value); err != nil || same && !found(i) {
			return err
		}
	}
}

// countOf returns how many items of a are, or equal, b.
//
//py:function _operator.countOf(a, b, /)
func countOf(t *object.Thread, a, b object.Value) (count int, err error) {
	err = search(t, a, b, func(int) bool { count++; return true })
	return count, err
}

// indexOf returns the index of the first item of a that is, or equals, b.
//
//py:function _operator.indexOf(a, b, /)
func indexOf(t *object.Thread, a, b object.Value) (int, error) {
	first := -1
	err := search(t, a, b, func(index int) bool { first = index; return false })
	if err == nil && first < 0 {
		err = object.ValueError.Errorf("sequence.index(x): x not in sequence")
	}
	return first, err
}

// lengthHint returns the length of obj, or an estimate of it, or default.
//
//py:function _operator.length_hint(obj, default=0, /)
func lengthHint(t *object.Thread, v object.Value, fallback int) (int, error) {
	return t.LengthHint(v, fallback)
}

// compareDigest tells whether two ASCII strings or bytes-like objects are equal,
// in a time that depends only on their lengths.
//
//py:function _operator._compare_digest(a, b, /)
func compareDigest(t *object.Thread, a, b object.Value) (bool, error) {
	if a.Kind() == object.KindStr && b.Kind() == object.KindStr {
		left, right := object.Cast[object.Str](a), object.Cast[object.Str](b)
		if !left.IsASCII() || !right.IsASCII() {
			return false, object.TypeError.Errorf("comparing strings with non-ASCII characters is not supported")
		}
		return subtle.ConstantTimeCompare([]byte(left.Text()), []byte(right.Text())) == 1, nil
	}
	if !a.HasBuffer() && !b.HasBuffer() {
		return false, object.TypeError.Errorf("unsupported operand types(s) or combination of types: '%s' and '%s'", a.TypeName(), b.TypeName())
	}
	left, err := t.GetBuffer(a, object.BufferSimple)
	if err != nil {
		return false, err
	}
	defer left.Release(t)
	right, err := t.GetBuffer(b, object.BufferSimple)
	defer right.Release(t)
	return subtle.ConstantTimeCompare(left.Data, right.Data) == 1, err
}
