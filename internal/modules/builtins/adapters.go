package builtins

import (
	"fmt"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
	"github.com/krait/krait/internal/types/inttype"
)

// The iterators that wrap others. They pass on a StopIteration as it was raised.

//py:iterator enumerate
//py:slot enumerate.__new__(iterable, start=0)
func newEnumerate(t *object.Thread, cls *object.Type, iterable, start object.Value) (e *object.Enumerate, err error) {
	e = object.New[object.Enumerate](cls)
	if e.Count, err = t.Index(start); err == nil {
		e.Source, err = t.Iter(iterable)
	}
	return e, err
}

//py:slot enumerate.NextPair
func nextCounted(t *object.Thread, e *object.Enumerate) (count, item object.Value, err error) {
	if item, err = t.NextOrStop(e.Source); item.IsNull() {
		return object.Null, object.Null, err
	}
	if count = e.Count; count.IsSmallInt() {
		e.Count = object.Int(count.SmallInt() + 1)
		return count, item, nil
	}
	following, err := inttype.Add(t, count, object.Int(1))
	if err == nil {
		e.Count = following
	}
	return count, item, err
}

//py:slot enumerate.__next__
func nextEnumerated(t *object.Thread, e *object.Enumerate) (object.Value, error) {
	return t.Paired(nextCounted(t, e))
}

//py:method enumerate.__reduce__()
func reduceEnumerate(e *object.Enumerate) *object.Tuple {
	return reduction(e.Type().Value(), []object.Value{e.Source, e.Count})
}

//py:classmethod enumerate.__class_getitem__(item, /)
func parameterize(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

func iterators(t *object.Thread, iterables []object.Value) (*object.Tuple, error) {
	sources := object.NewTuple(iterables...)
	for i, iterable := range iterables {
		if iterable.Is(object.ListType) {
			sources.Items()[i] = object.Cast[object.List](iterable).Iter().Value()
			continue
		}
		iterator, err := t.Iter(iterable)
		if err != nil {
			return nil, err
		}
		sources.Items()[i] = iterator
	}
	return sources, nil
}

// stepAll fills items with the next of each source, and reports whether it could.
func stepAll(t *object.Thread, function string, sources *object.Tuple, strict bool, items []object.Value) (bool, error) {
	for i, source := range sources.Items() {
		if it := object.Cast[object.ListIterator](source); source.Is(object.ListIteratorType) {
			if item, sure := it.Peek(); sure {
				it.Index++
				items[i] = item
				continue
			}
		}
		item, err := t.NextOrStop(source)
		if item.IsNull() {
			if strict && object.Suppress(err, object.StopIteration) == nil {
				err = checkEqualLengths(t, function, sources, i)
			}
			return false, err
		}
		items[i] = item
	}
	return len(items) > 0, nil
}

// checkEqualLengths is called when the source at index ended has run out.
func checkEqualLengths(t *object.Thread, function string, sources *object.Tuple, ended int) error {
	mismatch := func(i int, how string) error {
		earlier := " 1"
		if i > 1 {
			earlier = fmt.Sprint("s 1-", i)
		}
		return object.ValueError.Errorf("%s() argument %d is %s than argument%s", function, i+1, how, earlier)
	}
	if ended > 0 {
		return mismatch(ended, "shorter")
	}
	for i := 1; i < sources.Len(); i++ {
		if item, err := t.Next(sources.At(i)); err != nil {
			return err
		} else if !item.IsNull() {
			return mismatch(i, "longer")
		}
	}
	return nil
}

func strictState(strict bool) []object.Value {
	if strict {
		return []object.Value{object.True}
	}
	return nil
}

//py:iterator zip
//py:slot zip.__new__(*iterables, strict=False)
func newZip(t *object.Thread, cls *object.Type, iterables []object.Value, strict bool) (z *object.Zip, err error) {
	z = object.New[object.Zip](cls)
	z.Strict = strict
	z.Sources, err = iterators(t, iterables)
	return z, err
}

//py:slot zip.__next__
func nextZipped(t *object.Thread, z *object.Zip) (object.Value, error) {
	return t.Paired(nextZippedPair(t, z))
}

func nextZippedTuple(t *object.Thread, z *object.Zip) (object.Value, error) {
	var few [16]object.Value
	items := slices.Grow(few[:0], z.Sources.Len())[:z.Sources.Len()]
	switch ok, err := stepAll(t, "zip", z.Sources, z.Strict, items); {
	case !ok:
		return object.Null, err
	case len(items) == 3:
		return t.NewTriple(items[0], items[1], items[2]).Value(), nil
	}
	return object.NewTuple(items...).Value(), nil
}

//py:slot zip.NextPair
func nextZippedPair(t *object.Thread, z *object.Zip) (first, second object.Value, err error) {
	if z.Sources.Len() != 2 || z.Strict {
		first, err = nextZippedTuple(t, z)
		return first, object.Null, err
	}
	if first, err = t.NextOrStop(z.Sources.At(0)); !first.IsNull() {
		if second, err = t.NextOrStop(z.Sources.At(1)); !second.IsNull() {
			return first, second, nil
		}
	}
	return object.Null, object.Null, err
}

//py:method zip.__reduce__()
func reduceZip(z *object.Zip) *object.Tuple {
	return reduction(z.Type().Value(), z.Sources.Items(), strictState(z.Strict)...)
}

//py:method zip.__setstate__(strict, /)
func setZipState(z *object.Zip, strict bool) { z.Strict = strict }

// Yields the results of a function called with one item from each iterable, until the shortest ends.
// If strict is true, it raises ValueError unless they all end together.
var mapType = object.Define[mapper]("map", nil, object.Subclassable)

//py:iterator map
type mapper struct {
	object.Object
	function object.Value
	source   object.Value // an iterator, or a tuple of several
	strict   bool
}

//py:slot map.__new__(*args, strict=False) as (function, iterable, /, *iterables, strict=False)
func newMap(t *object.Thread, cls *object.Type, args []object.Value, strict bool) (m *mapper, err error) {
	if len(args) < 2 {
		return nil, object.TypeError.Errorf("map() must have at least two arguments.")
	}
	m = object.New[mapper](cls)
	m.function, m.strict = args[0], strict
	if len(args) == 2 {
		m.source, err = t.Iter(args[1])
		return m, err
	}
	sources, err := iterators(t, args[1:])
	m.source = object.ValueOrNone(sources)
	return m, err
}

//py:slot map.__next__
func (m *mapper) next(t *object.Thread) (result object.Value, err error) {
	if m.source.Is(object.TupleType) {
		return m.nextOfSeveral(t, object.Cast[object.Tuple](m.source))
	}
	item, err := t.NextOrStop(m.source)
	switch {
	case item.IsNull():
		return object.Null, err
	case m.function.Is(object.FunctionType):
		return t.Call(m.function, item)
	}
	args := t.PushValues(1)
	args[0] = item
	result, err = t.CallStacked(m.function, args, nil)
	t.PopValues(args)
	return result, err
}

func (m *mapper) nextOfSeveral(t *object.Thread, sources *object.Tuple) (result object.Value, err error) {
	args := t.PushValues(sources.Len())
	ok, err := stepAll(t, "map", sources, m.strict, args)
	if ok {
		result, err = t.CallStacked(m.function, args, nil)
	}
	t.PopValues(args)
	return result, err
}

//py:method map.__reduce__()
func (m *mapper) reduce() *object.Tuple {
	args := []object.Value{m.function, m.source}
	if m.source.Is(object.TupleType) {
		args = append(args[:1], object.Cast[object.Tuple](m.source).Items()...)
	}
	return reduction(m.Type().Value(), args, strictState(m.strict)...)
}

//py:method map.__setstate__(strict, /)
func (m *mapper) setState(strict bool) { m.strict = strict }

// Yields the items for which a function is true, or if that is None, the items that are true.
var filterType = object.Define[filter]("filter", nil, object.Subclassable)

//py:iterator filter
type filter struct {
	object.Object
	function, source object.Value
}

//py:slot filter.__new__(function, iterable, /)
func newFilter(t *object.Thread, cls *object.Type, function, iterable object.Value) (f *filter, err error) {
	f = object.New[filter](cls)
	f.function = function
	f.source, err = t.Iter(iterable)
	return f, err
}

//py:slot filter.__next__
func (f *filter) next(t *object.Thread) (object.Value, error) {
	for {
		item, err := t.NextOrStop(f.source)
		if item.IsNull() {
			return object.Null, err
		}
		verdict := item
		if !f.function.IsNone() {
			if verdict, err = t.Call(f.function, item); err != nil {
				return object.Null, err
			}
		}
		if keep, err := t.Truth(verdict); keep || err != nil {
			return item, err
		}
	}
}

//py:method filter.__reduce__()
func (f *filter) reduce() *object.Tuple {
	return reduction(f.Type().Value(), []object.Value{f.function, f.source})
}
