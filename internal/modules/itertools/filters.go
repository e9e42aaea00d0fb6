package itertools

import "github.com/krait/krait/internal/object"

// A filter applies a function to the items of a source.
type filter struct {
	object.Object
	function, source object.Value
	switched         bool // the predicate of a takewhile or a dropwhile has failed
}

var (
	// Skips items while the predicate holds, and then yields all the rest.
	dropWhileType = object.Define[filter]("itertools.dropwhile", nil, object.Subclassable)

	// Yields items while the predicate holds.
	takeWhileType = object.Define[filter]("itertools.takewhile", nil, object.Subclassable)

	// Yields the items for which the function is false, or if that is None the false items.
	filterFalseType = object.Define[filter]("itertools.filterfalse", nil, object.Subclassable)

	// Yields function(*item) for each item.
	starMapType = object.Define[filter]("itertools.starmap", nil, object.Subclassable)
)

//py:iterator dropwhile
//py:iterator takewhile
//py:iterator filterfalse
//py:iterator starmap

//py:slot dropwhile.__new__(predicate, iterable, /)
//py:slot takewhile.__new__(predicate, iterable, /)
//py:slot filterfalse.__new__(function, iterable, /)
//py:slot starmap.__new__(function, iterable, /)
func newFilter(t *object.Thread, cls *object.Type, function, iterable object.Value) (f *filter, err error) {
	f = object.New[filter](cls)
	f.function = function
	f.source, err = t.Iter(iterable)
	return f, err
}

//py:slot dropwhile.__next__
func (f *filter) dropWhile(t *object.Thread) (object.Value, error) {
	for {
		item, err := t.Next(f.source)
		if item.IsNull() || f.switched {
			return item, err
		}
		if holds, err := satisfies(t, f.function, item); err != nil {
			return object.Null, err
		} else if !holds {
			f.switched = true
			return item, nil
		}
	}
}

//py:slot takewhile.__next__
func (f *filter) takeWhile(t *object.Thread) (object.Value, error) {
	if f.switched {
		return object.Null, nil
	}
	item, err := t.Next(f.source)
	if item.IsNull() {
		return item, err
	}
	if holds, err := satisfies(t, f.function, item); holds || err != nil {
		return item, err
	}
	f.switched = true
	return object.Null, nil
}

//py:slot filterfalse.__next__
func (f *filter) filterFalse(t *object.Thread) (item object.Value, err error) {
	for holds := true; holds && err == nil; {
		if item, err = t.Next(f.source); item.IsNull() {
			break
		} else if f.function.IsNone() {
			holds, err = t.Truth(item)
		} else {
			holds, err = satisfies(t, f.function, item)
		}
	}
	return item, err
}

//py:slot starmap.__next__
func (f *filter) starMap(t *object.Thread) (object.Value, error) {
	item, second, err := t.NextOrPair(f.source)
	switch {
	case item.IsNull():
		return item, err
	case !second.IsNull():
		return t.Call(f.function, item, second)
	}
	args, err := t.Items(item)
	if err != nil {
		return object.Null, err
	}
	return t.Call(f.function, args...)
}

type compress struct {
	object.Object
	data, selectors object.Value
}

// Yields the items of data whose selectors are true.
//
//py:iterator compress
var compressType = object.Define[compress]("itertools.compress", nil, object.Subclassable)

//py:slot compress.__new__(data, selectors)
func newCompress(t *object.Thread, cls *object.Type, data, selectors object.Value) (c *compress, err error) {
	c = object.New[compress](cls)
	if c.data, err = t.Iter(data); err == nil {
		c.selectors, err = t.Iter(selectors)
	}
	return c, err
}

//py:slot compress.__next__
func (c *compress) next(t *object.Thread) (object.Value, error) {
	for {
		item, err := t.Next(c.data)
		if item.IsNull() {
			return item, err
		}
		selector, err := t.Next(c.selectors)
		if selector.IsNull() {
			return selector, err
		}
		if selected, err := t.Truth(selector); selected || err != nil {
			return item, err
		}
	}
}

type islice struct {
	object.Object
	object.Lock
	source object.Value
	// Positions in the source. They are unsigned so that a huge step cannot overflow.
	consumed, wanted, stop, step uint
}

// islice(iterable, stop) or islice(iterable, start, stop[, step]) yields the items that such a slice would select.
//
//py:iterator islice
var isliceType = object.Define[islice]("itertools.islice", nil, object.Subclassable)

//py:slot islice.__new__(iterable, first, second=?, step=None, /)
func newIslice(t *object.Thread, cls *object.Type, iterable, start, stop, step object.Value) (s *islice, err error) {
	if stop.IsNull() {
		start, stop = object.None, start
	}
	s = object.New[islice](cls)
	const bounds = "must be None or an integer: 0 <= x <= sys.maxsize."
	var ok bool
	if s.stop, ok = slicePart(t, stop, ^uint(0)); !ok {
		return nil, object.ValueError.Errorf("Stop argument for islice() " + bounds)
	}
	if s.wanted, ok = slicePart(t, start, 0); !ok {
		return nil, object.ValueError.Errorf("Indices for islice() " + bounds)
	}
	if s.step, ok = slicePart(t, step, 1); !ok || s.step == 0 {
		return nil, object.ValueError.Errorf("Step for islice() must be a positive integer or None.")
	}
	s.source, err = t.Iter(iterable)
	return s, err
}

func slicePart(t *object.Thread, v object.Value, absent uint) (part uint, valid bool) {
	if v.IsNone() {
		return absent, true
	}
	n, err := t.ToInt(v)
	return uint(n), err == nil && n >= 0
}

//py:slot islice.__next__
func (s *islice) next(t *object.Thread) (object.Value, error) {
	for ; s.consumed < s.wanted; s.consumed++ {
		if item, err := step(t, &s.source); item.IsNull() {
			return item, err
		}
	}
	if s.consumed >= s.stop {
		s.source = object.Null
	}
	item, err := step(t, &s.source)
	s.consumed, s.wanted = s.consumed+1, min(s.wanted+s.step, s.stop)
	return item, err
}

type accumulate struct {
	object.Object
	source, function object.Value
	total            object.Value // Null before the first item
	initial          object.Value // Null once yielded
}

// Yields running totals, made with func or else by adding.
//
//py:iterator accumulate
var accumulateType = object.Define[accumulate]("itertools.accumulate", nil, object.Subclassable)

//py:slot accumulate.__new__(iterable, func=None, *, initial=None)
func newAccumulate(t *object.Thread, cls *object.Type, iterable, function, initial object.Value) (a *accumulate, err error) {
	a = object.New[accumulate](cls)
	a.function, a.initial = function, initial
	a.source, err = t.Iter(iterable)
	return a, err
}

//py:slot accumulate.__next__
func (a *accumulate) next(t *object.Thread) (object.Value, error) {
	if initial := a.initial; !initial.IsAbsent() {
		a.total, a.initial = initial, object.Null
		return initial, nil
	}
	item, err := t.Next(a.source)
	switch total := a.total; {
	case item.IsNull():
		return item, err
	case total.IsNull():
	case a.function.IsNone() && total.IsSmallInt() && item.IsSmallInt():
		item = object.Int(total.SmallInt() + item.SmallInt())
	case a.function.IsNone() && total.IsSmallFloat() && item.IsSmallFloat():
		item = object.Float(total.SmallFloat() + item.SmallFloat())
	case a.function.IsNone():
		item, err = t.Binary(object.Add, total, item)
	default:
		item, err = t.Call(a.function, total, item)
	}
	if err == nil {
		a.total = item
	}
	return item, err
}
