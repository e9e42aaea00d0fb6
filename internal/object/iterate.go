package object

// An IndexIterator walks an object that has __getitem__ but no __iter__.
// Sequence is Null once it is exhausted.
type IndexIterator struct {
	Object
	Sequence Value
	Index    int
}

func notIterable(v Value) error { return TypeError.Errorf("'%s' object is not iterable", v.TypeName()) }

// IsIterable reports whether v's class takes part in iteration.
func (v Value) IsIterable() bool { return v.Type().Slots.Iter != nil || v.IsSequence() }

// IsIterator reports whether v has __next__.
func (v Value) IsIterator() bool { return v.Type().Slots.Next != nil }

// SelfIter is the Iter slot of an iterator.
func SelfIter(_ *Thread, self Value) (Value, error) { return self, nil }

// Iter returns iter(v).
func (t *Thread) Iter(v Value) (Value, error) {
	iter := v.Type().Slots.Iter
	if iter == nil {
		if !v.IsSequence() {
			return Null, notIterable(v)
		}
		return (&IndexIterator{Object{&IndexIteratorType.root}, v, 0}).Value(), nil
	}
	iterator, err := iter(t, v)
	if err == nil && !iterator.IsIterator() {
		return Null, TypeError.Errorf("iter() returned non-iterator of type '%s'", iterator.TypeName())
	}
	return iterator, err
}

// Next returns an iterator's next item. It returns Null with a nil error at the
// end, and Null with any other. It polls and counts depth, so neither a loop
// over Next nor an iterator that wraps another needs to.
func (t *Thread) Next(iterator Value) (Value, error) { return t.advance(iterator, StopIteration) }

// NextOrStop is Next, except that a StopIteration that the iterator raised is
// returned as the error, with whatever value it carries.
func (t *Thread) NextOrStop(iterator Value) (Value, error) { return t.advance(iterator, nil) }

// NextOrPair is Next, except that it may give the two items of a pair in place of the pair. Otherwise the second is Null.
func (t *Thread) NextOrPair(iterator Value) (first, second Value, err error) {
	nextPair := iterator.Type().Slots.NextPair
	if nextPair == nil || t.nativeDepth >= maxNativeDepth || t.IsPoked() {
		first, err = t.Next(iterator)
		return first, Null, err
	}
	t.nativeDepth++
	first, second, err = nextPair(t, iterator)
	if t.nativeDepth--; err != nil {
		return Null, Null, Suppress(err, StopIteration)
	}
	return first, second, nil
}

// Paired turns the results of a NextPair slot into those of a Next slot.
func (t *Thread) Paired(first, second Value, err error) (Value, error) {
	if second.IsNull() {
		return first, err
	}
	return t.NewPair(first, second).Value(), err
}

func (t *Thread) advance(iterator Value, suppressed *Type) (Value, error) {
	typ := iterator.Type()
	if !t.IsPoked() {
		// Where these have no item, their slots see to the rest.
		var item Value
		switch typ {
		case ListIteratorType:
			it := Cast[ListIterator](iterator)
			if item, sure := it.Peek(); sure {
				it.Index++
				return item, nil
			}
		case TupleIteratorType:
			item = Cast[TupleIterator](iterator).Step()
		case RangeIteratorType:
			item = Cast[RangeIterator](iterator).Step()
		case StrIteratorType:
			item = Cast[StrIterator](iterator).Step()
		case GeneratorType:
			if t.Machine != nil {
				if item, stepped, err := t.Machine.Step(Cast[Generator](iterator)); stepped && (err == nil || suppressed == nil) {
					return item, err
				} else if stepped {
					return Null, Suppress(err, suppressed)
				}
			}
		}
		if !item.IsNull() {
			return item, nil
		}
	}
	next := typ.Slots.Next
	if next == nil {
		return Null, TypeError.Errorf("'%s' object is not an iterator", iterator.TypeName())
	}
	if t.nativeDepth >= maxNativeDepth || t.IsPoked() {
		if err := t.checkDepthAndPoll(" while iterating"); err != nil {
			return Null, err
		}
	}
	t.nativeDepth++
	item, err := next(t, iterator)
	t.nativeDepth--
	switch {
	case err == nil:
		return item, nil
	case suppressed != nil:
		return Null, Suppress(err, suppressed)
	}
	return Null, err
}

// ForEach calls visit with each item of an iterable, until either fails.
func (t *Thread) ForEach(iterable Value, visit func(item Value) error) error {
	if iterable.Is(ListType) || iterable.Is(TupleType) {
		for i := 0; ; i++ {
			var item Value
			if items, _ := iterable.ExactItems(); i >= len(items) {
				return nil
			} else if item = items[i]; item.IsNone() && iterable.Is(ListType) { // which a racing removal leaves behind too
				if item = Cast[List](iterable).Get(t, i); item.IsNull() {
					return nil
				}
			}
			if err := visit(item); err != nil {
				return err
			}
			if err := t.Poll(); err != nil {
				return err
			}
		}
	}
	iterator, err := t.Iter(iterable)
	t.Hold(iterator)
	defer t.Release()
	for err == nil {
		var item Value
		if item, err = t.Next(iterator); item.IsNull() {
			break
		}
		err = visit(item)
	}
	return err
}

// LengthHint estimates how many items v will give, or returns fallback.
func (t *Thread) LengthHint(v Value, fallback int) (int, error) {
	if length := v.Type().Slots.Len; length != nil {
		if n, err := length(t, v); !Matches(err, TypeError) {
			return n, err
		}
	}
	hint, err := t.CallSpecial(v, nameLengthHint)
	switch {
	case err != nil || hint.IsNull() || hint == NotImplemented:
		return fallback, Suppress(err, TypeError)
	case !hint.IsInt():
		return 0, TypeError.Errorf("__length_hint__ must be an integer, not %s", hint.TypeName())
	}
	n, err := t.ToInt(hint)
	if err == nil && n < 0 {
		err = ValueError.Errorf("__length_hint__() should return >= 0")
	}
	return n, err
}

// Unpack fills into with the items of an iterable, which must have just that many.
func (t *Thread) Unpack(iterable Value, into []Value) error {
	if items, ok := iterable.ExactItems(); ok {
		if len(items) != len(into) {
			return unpackMismatch(len(into), len(items))
		}
		copy(into, items)
		return nil
	}
	iterator, err := t.UnpackIter(iterable)
	if err != nil {
		return err
	}
	for i := range into {
		if into[i], err = t.Next(iterator); err != nil {
			return err
		} else if into[i].IsNull() {
			return unpackMismatch(len(into), i)
		}
	}
	if extra, err := t.Next(iterator); extra.IsNull() {
		return err
	}
	if iterable.Is(DictType) {
		return unpackMismatch(len(into), Cast[Dict](iterable).Len())
	}
	return ValueError.Errorf("too many values to unpack (expected %d)", len(into))
}

// UnpackIter is Iter with the error for the right side of an unpacking assignment.
func (t *Thread) UnpackIter(iterable Value) (Value, error) {
	if !iterable.IsIterable() {
		return Null, TypeError.Errorf("cannot unpack non-iterable %s object", iterable.TypeName())
	}
	return t.Iter(iterable)
}

func unpackMismatch(expected, got int) error {
	if got < expected {
		return ValueError.Errorf("not enough values to unpack (expected %d, got %d)", expected, got)
	}
	return ValueError.Errorf("too many values to unpack (expected %d, got %d)", expected, got)
}
