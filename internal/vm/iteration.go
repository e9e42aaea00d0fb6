package vm

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

func getIter(t *thread, f *frame, in *instruction) (value, error) {
	switch iterable := f.get(in.B); iterable.AnyShape() {
	case object.ListType.Root():
		if in.Sub != 0 {
			return t.LoopOver(object.ListIteratorType, iterable), nil
		}
		return object.Cast[object.List](iterable).Iter().Value(), nil
	case object.TupleType.Root():
		if in.Sub != 0 {
			return t.LoopOver(object.TupleIteratorType, iterable), nil
		}
		return object.Cast[object.Tuple](iterable).Iter().Value(), nil
	case object.RangeIteratorType.Root(), object.GeneratorType.Root():
		return iterable, nil
	default:
		if in.Sub != 0 {
			return IterForLoop(t, iterable)
		}
		return t.Iter(iterable)
	}
}

// rangeIterator returns iter(range(*args)) without the range, or nil unless the arguments are plain.
func rangeIterator(t *thread, args []value) *object.RangeIterator {
	switch {
	case len(args) == 1 && args[0].IsSmallInt():
		return t.NewRangeIterator(0, 1, max(args[0].SmallInt(), 0))
	case len(args) == 2 && bothInts(args[0], args[1]):
		return t.NewRangeIterator(args[0].SmallInt(), 1, max(args[1].SmallInt()-args[0].SmallInt(), 0))
	}
	return nil
}

// unpacked is the result of beginNext when it has also done the Unpack that follows.
var unpacked = object.NewCell(null).Value()

// beginNext returns the next item, or the frame of a generator that will yield it, or neither at the end.
func beginNext(t *thread, f *frame, in *instruction, iterator value) (value, *frame, error) {
	shape := iterator.AnyShape()
	switch shape {
	case object.ListIteratorType.Root():
		return orEndLoop(t, iterator, object.Cast[object.ListIterator](iterator).Step(t)), nil, nil
	case object.TupleIteratorType.Root():
		return orEndLoop(t, iterator, object.Cast[object.TupleIterator](iterator).Step()), nil, nil
	case object.StrIteratorType.Root():
		return object.Cast[object.StrIterator](iterator).Step(), nil, nil
	case object.BytesIteratorType.Root():
		it := object.Cast[object.IndexIterator](iterator)
		if data, i := it.Sequence.OrNone(), it.Index; data.Is(object.BytesType) && uint(i) < uint(len(object.Cast[object.Bytes](data).Text())) {
			it.Index = i + 1
			return object.SmallInt(int(object.Cast[object.Bytes](data).Text()[i])), nil, nil
		}
	case object.GeneratorType.Root():
		if g := object.Cast[object.Generator](iterator); HasMachineCode(t, g, object.None) {
			break
		} else if callee := tryResume(t, g, object.None, toForIter); callee != nil {
			return null, callee, nil
		}
	}
	// A probed Unpack must run, for the JIT to see it.
	if nextPair, unpack := shape.Type.Slots.NextPair, advance(in, 1); nextPair != nil && in.Sub != 0 && unpack.Form < regcode.Traced {
		first, second, err := nextPair(t, iterator)
		if err != nil || second.IsNull() {
			return first, nil, object.Suppress(err, object.StopIteration)
		}
		if unpack.B != in.A || int(in.A) < f.routine().FirstTemp {
			return object.NewPair(first, second).Value(), nil, nil
		}
		dests := f.operands(unpack)
		f.set(dests.at(0), first)
		f.set(dests.at(1), second)
		return unpacked, nil, nil
	}
	item, err := t.Next(iterator)
	return item, nil, err
}

func orEndLoop(t *thread, iterator, item value) value {
	if item.IsNull() {
		t.EndLoop(iterator)
	}
	return item
}

func (f *frame) scatter(in *instruction, values []value) {
	dests := f.operands(in)
	for i, v := range values {
		f.set(dests.at(int32(i)), v)
	}
}

func unpack(t *thread, f *frame, in *instruction) (value, error) {
	source, count := f.get(in.B), int(f.operands(in).count)
	if items, ok := source.ExactItems(); ok && len(items) == count {
		f.scatter(in, items)
		return null, nil
	}
	items := t.PushValues(count)
	err := t.Unpack(source, items)
	if err == nil {
		f.scatter(in, items)
	}
	t.PopValues(items)
	return null, err
}

func unpackStar(t *thread, f *frame, in *instruction) (value, error) {
	source, dests := f.get(in.B), f.list(in)
	if !source.IsIterable() {
		return t.UnpackIter(source)
	}
	items, err := t.Items(source)
	if err != nil {
		return null, err
	}
	before := int(in.C)
	after := len(dests) - before - 1
	if len(items) < before+after {
		return null, object.ValueError.Errorf("not enough values to unpack (expected at least %d, got %d)", before+after, len(items))
	}
	rest, err := t.CopyList(items[before : len(items)-after])
	if err != nil {
		return null, err
	}
	for i, dest := range dests {
		switch {
		case i < before:
			f.set(dest, items[i])
		case i == before:
			f.set(dest, rest.Value())
		default:
			f.set(dest, items[len(items)-len(dests)+i])
		}
	}
	return null, nil
}
