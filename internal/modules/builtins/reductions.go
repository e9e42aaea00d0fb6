package builtins

import (
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/floattype"
	"github.com/krait/krait/internal/types/listtype"
)

// find reports whether some item has the wanted truth value.
func find(t *object.Thread, iterable object.Value, wanted bool) (bool, error) {
	var items cursor
	if err := items.open(t, iterable, false); err != nil {
		return false, err
	}
	for {
		item, err := items.next(t)
		if item.IsNull() {
			return false, err
		}
		if truth, err := t.Truth(item); err != nil || truth == wanted {
			return true, err
		}
	}
}

// anyTrue reports whether some item is true.
//
//py:function builtins.any(iterable, /)
func anyTrue(t *object.Thread, iterable object.Value) (bool, error) { return find(t, iterable, true) }

// allTrue reports whether no item is false.
//
//py:function builtins.all(iterable, /)
func allTrue(t *object.Thread, iterable object.Value) (bool, error) {
	found, err := find(t, iterable, false)
	return !found, err
}

// sorted returns a new list of the items in ascending order, or descending if reverse is true.
// Key is a function that gives the value to compare for each item. Equal items keep their order.
//
//py:function builtins.sorted(iterable, /, *, key=None, reverse=False)
func sorted(t *object.Thread, iterable, key object.Value, reverse bool) (*object.List, error) {
	list, err := t.ToList(iterable)
	if err != nil {
		return nil, err
	}
	return list, listtype.SortItems(t, list.Items(), key, reverse)
}

// minimum returns the smallest of its arguments, or of the items of one iterable; the first, if several tie.
// The keyword key gives the value to compare for each, and default is the result for an empty iterable.
//
//py:function builtins.min(*args, **kwargs)
func minimum(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	return extreme(t, "min", object.Less, args, kw)
}

// maximum returns the largest of its arguments, or of the items of one iterable; the first, if several tie.
// The keyword key gives the value to compare for each, and default is the result for an empty iterable.
//
//py:function builtins.max(*args, **kwargs)
func maximum(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	return extreme(t, "max", object.Greater, args, kw)
}

func extreme(t *object.Thread, name string, better object.CompareOp, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args) == 2 && kw == nil {
		second, err := t.CompareBool(better, args[1], args[0])
		if second {
			return args[1], err
		}
		return args[0], err
	}
	items := cursor{items: args[:len(args)-kw.Len()]}
	key, fallback, err := extremeOptions(name, args, kw)
	if err == nil && len(items.items) == 1 {
		items.items = nil
		err = items.open(t, args[0], key.IsAbsent())
		defer items.close(t)
	}
	if err != nil {
		return object.Null, err
	}
	switch best, err := bestItem(t, &items, key, better); {
	case err != nil || !best.IsNull():
		return best, err
	case fallback.IsNull():
		return object.Null, object.ValueError.Errorf("%s() iterable argument is empty", name)
	}
	return fallback, nil
}

func extremeOptions(name string, args []object.Value, kw *object.Tuple) (key, fallback object.Value, err error) {
	given := len(args) - kw.Len()
	if given == 0 {
		return key, fallback, object.CountError(name, 0, 1, object.MaxItems)
	}
	for i, value := range args[given:] {
		switch keyword := object.Cast[object.Str](kw.At(i)).Text(); keyword {
		case "key":
			key = value
		case "default":
			fallback = value
		default:
			return key, fallback, object.UnexpectedKeyword(name, keyword, []string{"key", "default"})
		}
	}
	if given > 1 && !fallback.IsNull() {
		err = object.TypeError.Errorf("Cannot specify a default for %s() with multiple positional arguments", name)
	}
	return key, fallback, err
}

func bestItem(t *object.Thread, items *cursor, key object.Value, better object.CompareOp) (best object.Value, err error) {
	if key.IsAbsent() {
		if best = bestLeadingInt(items, better); best.IsNull() {
			best = bestLeadingFloat(items, better)
		}
		if items.iterator.IsNull() && len(items.rest()) == 0 {
			return best, nil
		}
	}
	args := t.PushValues(1)
	defer t.PopValues(args)
	for bestKey := best; ; {
		item, err := items.next(t)
		if item.IsNull() {
			return best, err
		}
		itemKey, wins := item, best.IsNull()
		if !key.IsAbsent() {
			args[0] = item
			itemKey, err = t.CallStacked(key, args, nil)
		}
		if err == nil && !wins {
			wins, err = collection.Compare(t, better, itemKey, bestKey)
		}
		if err != nil {
			return object.Null, err
		}
		if wins {
			best, bestKey = item, itemKey
		}
	}
}

// bestLeadingInt takes the immediate ints with which a sequence starts, and returns the best or Null.
func bestLeadingInt(items *cursor, better object.CompareOp) object.Value {
	least, greatest, count := object.MaxSmallInt, object.MinSmallInt, 0
	for _, item := range items.rest() {
		if !item.IsSmallInt() {
			break
		}
		least, greatest, count = min(least, item.SmallInt()), max(greatest, item.SmallInt()), count+1
	}
	switch items.index += count; {
	case count == 0:
		return object.Null
	case better == object.Less:
		return object.SmallInt(least)
	}
	return object.SmallInt(greatest)
}

// bestLeadingFloat is bestLeadingInt for immediate floats, which are never NaNs.
func bestLeadingFloat(items *cursor, better object.CompareOp) (best object.Value) {
	sign, record := 1.0, 0.0
	if better == object.Less {
		sign = -1
	}
	for _, item := range items.rest() {
		if !item.IsSmallFloat() {
			break
		}
		if x := sign * item.SmallFloat(); x > record || best.IsNull() {
			best, record = item, x
		}
		items.index++
	}
	return best
}

// sum returns start plus all the items. Floats are added with compensation for rounding.
//
//py:function builtins.sum(iterable, /, start=0)
func sum(t *object.Thread, iterable, total object.Value) (object.Value, error) {
	var items cursor
	if err := items.open(t, iterable, !total.IsPointer()); err != nil {
		return object.Null, err
	}
	defer items.close(t)
	switch total.Kind() {
	case object.KindStr:
		return object.Null, object.TypeError.Errorf("sum() can't sum strings [use ''.join(seq) instead]")
	case object.KindBytes:
		return object.Null, object.TypeError.Errorf("sum() can't sum bytes [use b''.join(seq) instead]")
	case object.KindByteArray:
		return object.Null, object.TypeError.Errorf("sum() can't sum bytearray [use b''.join(seq) instead]")
	}
	for {
		// Each run ends at the first item that it cannot add.
		var item object.Value
		var err error
		switch {
		case total.IsSmallInt():
			total, item, err = sumInts(t, &items, total.SmallInt())
		case total.IsExactFloat():
			total, item, err = sumFloats(t, &items, total.Float())
		case total.Is(object.ComplexType):
			total, item, err = sumComplexes(t, &items, object.Cast[object.Complex](total).Complex)
		default:
			item, err = items.next(t)
		}
		if item.IsNull() {
			return total, err
		}
		if total, err = t.Binary(object.Add, total, item); err != nil {
			return object.Null, err
		}
	}
}

func sumInts(t *object.Thread, items *cursor, total int) (sum, item object.Value, err error) {
	for _, item := range items.rest() {
		if !item.IsSmallInt() || !object.FitsSmallInt(total) {
			break
		}
		total += item.SmallInt()
		items.index++
	}
	for {
		switch item, err = items.next(t); {
		case item.IsSmallInt() && object.FitsSmallInt(total):
			total += item.SmallInt()
		case item.IsTrue():
			total++
		case !item.IsFalse():
			return object.Int(total), item, err
		}
	}
}

func sumFloats(t *object.Thread, items *cursor, start float64) (sum, item object.Value, err error) {
	total := libm.NewCompensatedSum(start)
	for _, item := range items.rest() {
		if !item.IsSmallFloat() {
			break
		}
		total.Add(item.SmallFloat())
		items.index++
	}
	for {
		if item, err = items.next(t); item.IsSmallFloat() {
			total.Add(item.SmallFloat())
			continue
		}
		if item.IsNull() || !item.IsExactFloat() && !item.IsInt() {
			return object.Float(total.Total()), item, err
		}
		x, _, err := floattype.Operand(item)
		if err != nil {
			return object.Null, object.Null, err
		}
		total.Add(x)
	}
}

func sumComplexes(t *object.Thread, items *cursor, start complex128) (sum, item object.Value, err error) {
	re, im := libm.NewCompensatedSum(real(start)), libm.NewCompensatedSum(imag(start))
	for {
		if item, err = items.next(t); item.IsNull() {
			break
		}
		if item.Is(object.ComplexType) {
			z := object.Cast[object.Complex](item).Complex
			re.Add(real(z))
			im.Add(imag(z))
		} else if x, isReal, err := floattype.Operand(item); isReal {
			re.Add(x)
		} else if err != nil {
			return object.Null, object.Null, err
		} else {
			break
		}
	}
	return object.NewComplex(complex(re.Total(), im.Total())).Value(), item, err
}
