package collections

import (
	"cmp"
	"strconv"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

type deque struct{ object.Deque }

const unlimited = -1

// A sequence that grows and shrinks quickly at both ends. With a maxlen, adding
// to a full deque drops an item from the other end.
var DequeType = object.Define[deque]("collections.deque", nil, object.Subclassable|object.Weakrefs|object.MatchesSequence)

func init() {
	object.DequeType = DequeType
	DequeType.ItemsLock = func(v object.Value) *object.Lock { return &object.Cast[deque](v).Lock }
	DequeType.AppendItems = func(_ *object.Thread, items []object.Value, self object.Value) []object.Value {
		front, back := object.Cast[deque](self).halves()
		return append(append(items, front...), back...)
	}
}

//py:slot deque.__new__(*args, **kwargs)
func newDeque(cls *object.Type, _ []object.Value, _ *object.Tuple) *deque {
	d := object.New[deque](cls)
	d.Limit = unlimited
	return d
}

//py:slot deque.__init__(iterable=(), maxlen=None)
func (d *deque) init(t *object.Thread, iterable, maxLen object.Value) (err error) {
	limit := unlimited
	if !maxLen.IsNone() {
		if !maxLen.IsInt() {
			return object.TypeError.Errorf("an integer is required")
		}
		if limit, err = t.ToInt(maxLen); err != nil {
			return err
		} else if limit < 0 {
			return object.ValueError.Errorf("maxlen must be non-negative")
		}
	}
	d.clear()
	d.Limit = limit
	return d.extend(t, iterable)
}

// maxLen is the most items that the deque keeps, or None.
//
//py:getter deque.maxlen
func (d *deque) maxLen() object.Value {
	if d.Limit == unlimited {
		return object.None
	}
	return object.Int(d.Limit)
}

//py:slot deque.__len__ nolock
func (d *deque) size() int { return d.Length }

func (d *deque) overflows() bool { return uint(d.Length) > uint(d.Limit) }

// The operations of a queue run no Python code, so one thread needs no lock for them (object_scheduler).

// append adds an item at the right end.
//
//py:method deque.append(item, /) nolock
func (d *deque) append(t *object.Thread, item object.Value) error {
	if !t.Shared && d.Length < len(d.Slots) && d.Length != d.Limit {
		d.pushBack(item)
		d.Version++
		return nil
	}
	return d.appendLocked(t, item)
}

// AppendToDeque is deque.append, for an instance of DequeType.
func AppendToDeque(t *object.Thread, d, item object.Value) error {
	return object.Cast[deque](d).append(t, item)
}

func (d *deque) appendLocked(t *object.Thread, item object.Value) error {
	t.Lock(&d.Lock)
	defer t.Unlock()
	if err := d.makeRoom(t); err != nil {
		return err
	}
	if d.pushBack(item); d.overflows() {
		d.popFront()
	}
	d.Version++
	return nil
}

// appendLeft adds an item at the left end.
//
//py:method deque.appendleft(item, /)
func (d *deque) appendLeft(t *object.Thread, item object.Value) error {
	if err := d.makeRoom(t); err != nil {
		return err
	}
	if d.pushFront(item); d.overflows() {
		d.popBack()
	}
	d.Version++
	return nil
}

func emptyDeque() error { return object.IndexError.Errorf("pop from an empty deque") }

// pop removes and returns the item at the right end.
//
//py:method deque.pop()
func (d *deque) pop() (object.Value, error) {
	if d.Length == 0 {
		return object.Null, emptyDeque()
	}
	d.Version++
	d.shrink()
	return d.popBack(), nil
}

// popLeft removes and returns the item at the left end.
//
//py:method deque.popleft() nolock
func (d *deque) popLeft(t *object.Thread) (object.Value, error) {
	if !t.Shared && d.Length > 0 && !d.isSparse() {
		d.Version++
		return d.popFront(), nil
	}
	return d.popLeftLocked(t)
}

func (d *deque) popLeftLocked(t *object.Thread) (object.Value, error) {
	t.Lock(&d.Lock)
	defer t.Unlock()
	if d.Length == 0 {
		return object.Null, emptyDeque()
	}
	d.Version++
	d.shrink()
	return d.popFront(), nil
}

// addAll calls add with each item of an iterable, which may be the deque itself.
func (d *deque) addAll(t *object.Thread, iterable object.Value, add func(*object.Thread, object.Value) error) error {
	if iterable == d.Value() {
		items, err := t.ToList(iterable)
		if err != nil {
			return err
		}
		iterable = items.Value()
	}
	return t.ForEach(iterable, func(item object.Value) error { return add(t, item) })
}

// extend appends each item of an iterable.
//
//py:method deque.extend(iterable, /)
func (d *deque) extend(t *object.Thread, iterable object.Value) error {
	items, ok := t.SteadyItems(iterable)
	if !ok || len(items) == 0 {
		return d.addAll(t, iterable, d.append)
	}
	if d.Limit != unlimited {
		items = items[max(0, len(items)-d.Limit):]
	}
	for len(d.Slots)-d.Length < len(items) {
		if err := d.grow(t, len(items)); err != nil {
			return err
		}
	}
	for _, item := range items {
		if d.pushBack(item); d.overflows() {
			d.popFront()
		}
	}
	d.Version++
	return nil
}

// extendLeft adds each item of an iterable at the left end, which reverses them.
//
//py:method deque.extendleft(iterable, /)
func (d *deque) extendLeft(t *object.Thread, iterable object.Value) error {
	return d.addAll(t, iterable, d.appendLeft)
}

// clear removes every item.
//
//py:method deque.clear()
func (d *deque) clear() {
	if d.Length > 0 {
		d.Slots, d.Head, d.Length = nil, 0, 0
		d.Version++
	}
}

// copy returns a new deque with the same items and maxlen.
//
//py:method deque.copy()
//py:method deque.__copy__()
func (d *deque) copy(t *object.Thread) (*deque, error) {
	if d.Type() == DequeType {
		if err := t.ReserveValues(len(d.Slots)); err != nil {
			return nil, err
		}
		result := newDeque(DequeType, nil, nil)
		result.Slots, result.Head, result.Length, result.Limit = d.Slots, d.Head, d.Length, d.Limit
		result.resize(len(d.Slots))
		return result, nil
	}
	args := []object.Value{d.Value(), d.maxLen()}
	if d.Limit == unlimited {
		args = args[:1]
	}
	value, err := t.Call(d.Type().Value(), args...)
	if err != nil {
		return nil, err
	}
	result, ok := object.As[deque](value, DequeType)
	if !ok {
		return nil, object.TypeError.Errorf("%s() must return a deque, not %s", d.Type().MessageName(), value.TypeName())
	}
	return result, nil
}

// insertAt puts an item before the one at index.
//
//py:method deque.insert(index, value, /)
func (d *deque) insertAt(t *object.Thread, index int, item object.Value) error {
	if err := d.makeRoom(t); err != nil {
		return err
	}
	if d.Length == d.Limit {
		return object.IndexError.Errorf("deque already at its maximum size")
	}
	d.insert(object.ClipIndex(index, d.Length), item)
	d.Version++
	return nil
}

// rotateBy moves the last n items to the front, or for a negative n the first to the back.
//
//py:method deque.rotate(n=1, /)
func (d *deque) rotateBy(n int) {
	if d.Length > 1 {
		d.rotate(n)
		d.Version++
	}
}

// reverse turns the deque around in place.
//
//py:method deque.reverse()
func (d *deque) reverse() {
	for i, j := 0, d.Length-1; i < j; i, j = i+1, j-1 {
		*d.at(i), *d.at(j) = *d.at(j), *d.at(i)
	}
	d.Version++
}

func (d *deque) position(t *object.Thread, key object.Value) (int, error) {
	if !key.IsSmallInt() && !key.HasIndex() {
		return 0, object.TypeError.Errorf("sequence index must be integer, not '%s'", key.TypeName())
	}
	i, err := t.IndexOr(key, object.IndexError)
	if i = collection.FromEnd(i, d.Length); err == nil && uint(i) >= uint(d.Length) {
		err = object.IndexError.Errorf("deque index out of range")
	}
	return i, err
}

//py:slot deque.__getitem__
func (d *deque) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	i, err := d.position(t, key)
	if err != nil {
		return object.Null, err
	}
	return *d.at(i), nil
}

//py:slot deque.__setitem__
func (d *deque) setItem(t *object.Thread, key, item object.Value) error {
	i, err := d.position(t, key)
	if err == nil {
		*d.at(i) = item
	}
	return err
}

//py:slot deque.__delitem__
func (d *deque) deleteItem(t *object.Thread, key object.Value) error {
	i, err := d.position(t, key)
	if err == nil {
		d.remove(i)
		d.Version++
	}
	return err
}

func mutatedDeque(cls *object.Type) error { return cls.Errorf("deque mutated during iteration") }

// find returns the first position in [start, stop) of an item equal to value, or -1.
// If a comparison changes the deque, it raises an error of the given class.
func (d *deque) find(t *object.Thread, value object.Value, start, stop int, ifMutated *object.Type) (int, error) {
	for i, version := start, d.Version; i < min(stop, d.Length); i++ {
		equal, err := t.Equal(*d.at(i), value)
		if err == nil {
			err = t.Poll()
		}
		if err == nil && d.Version != version {
			err = mutatedDeque(ifMutated)
		}
		if equal || err != nil {
			return i, err
		}
	}
	return -1, nil
}

//py:slot deque.__contains__
func (d *deque) contains(t *object.Thread, value object.Value) (bool, error) {
	at, err := d.find(t, value, 0, d.Length, object.RuntimeError)
	return at >= 0, err
}

// count returns how many items equal value.
//
//py:method deque.count(value, /)
func (d *deque) count(t *object.Thread, value object.Value) (int, error) {
	for count, start := 0, 0; ; count++ {
		at, err := d.find(t, value, start, d.Length, object.RuntimeError)
		if at < 0 || err != nil {
			return count, err
		}
		start = at + 1
	}
}

// index returns the position of the first item equal to value, or raises ValueError.
//
//py:method deque.index(value, start=0, stop=sys.maxsize, /)
func (d *deque) index(t *object.Thread, value object.Value, start, stop collection.Bound) (int, error) {
	at, err := d.find(t, value, start.In(d.Length), stop.In(d.Length), object.RuntimeError)
	if err == nil && at < 0 {
		err = object.ValueError.Errorf("deque.index(x): x not in deque")
	}
	return at, err
}

// removeValue deletes the first item equal to value, or raises ValueError.
//
//py:method deque.remove(value, /)
func (d *deque) removeValue(t *object.Thread, value object.Value) error {
	at, err := d.find(t, value, 0, d.Length, object.IndexError)
	switch {
	case err != nil:
		return err
	case at < 0:
		return object.ValueError.Errorf("deque.remove(x): x not in deque")
	}
	return d.deleteItem(t, object.Int(at))
}

//py:slot deque.Concat
func (d *deque) concat(t *object.Thread, other object.Value) (*deque, error) {
	if !other.IsInstance(DequeType) {
		return nil, object.TypeError.Errorf("can only concatenate deque (not \"%s\") to deque", other.TypeName())
	}
	result, err := d.copy(t)
	if err != nil {
		return nil, err
	}
	t.Lock(&result.Lock)
	defer t.Unlock()
	return result.concatInPlace(t, other)
}

//py:slot deque.InPlaceConcat
func (d *deque) concatInPlace(t *object.Thread, iterable object.Value) (*deque, error) {
	return d, d.extend(t, iterable)
}

//py:slot deque.Repeat
func (d *deque) repeat(t *object.Thread, times int) (*deque, error) {
	result, err := d.copy(t)
	if err != nil {
		return nil, err
	}
	t.Lock(&result.Lock)
	defer t.Unlock()
	return result.repeatInPlace(t, times)
}

//py:slot deque.InPlaceRepeat
func (d *deque) repeatInPlace(t *object.Thread, times int) (*deque, error) {
	if d.Length > 0 && d.Limit != unlimited {
		times = min(times, min(d.Limit, object.MaxItems)/d.Length+1) // further copies would only push out equal ones
	}
	items := make([]object.Value, d.Length)
	d.copyTo(items)
	repeated, err := t.JoinItems(items, nil, times)
	if err != nil {
		return nil, err
	}
	d.clear()
	return d, d.extend(t, repeated.Value())
}

//py:slot deque.Compare
func (d *deque) compare(t *object.Thread, value object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.As[deque](value, DequeType)
	if !ok {
		return object.NotImplemented, nil
	}
	t.Lock(&other.Lock)
	defer t.Unlock()
	if op.IsEquality() && d.Length != other.Length {
		return object.Bool(op == object.NotEqual), nil
	}
	for i, versions := 0, d.Version+other.Version; i < min(d.Length, other.Length); i++ {
		x, y := *d.at(i), *other.at(i)
		switch equal, err := t.Equal(x, y); {
		case err != nil:
			return object.Null, err
		case !equal:
			holds, err := t.CompareBool(op, x, y)
			return object.Bool(holds), err
		case d.Version+other.Version != versions:
			return object.Null, mutatedDeque(object.RuntimeError)
		}
	}
	return object.Bool(op.Holds(cmp.Compare(d.Length, other.Length))), nil
}

//py:slot deque.__repr__
func (d *deque) repr(t *object.Thread) (string, error) {
	return collection.Print(t, d.Value(), "[...]", func(p *collection.Printer) {
		if items, err := t.ToList(d.Value()); p.Check(err) {
			p.Text(d.Type().ShortName() + "(")
			if p.Repr(items.Value()); d.Limit != unlimited {
				p.Text(", maxlen=" + strconv.Itoa(d.Limit))
			}
			p.Text(")")
		}
	})
}

//py:method deque.__reduce__()
func (d *deque) reduce(t *object.Thread) (*object.Tuple, error) {
	state, err := collection.State(t, d.Value())
	if err != nil {
		return nil, err
	}
	arguments := object.EmptyTuple
	if d.Limit != unlimited {
		arguments = object.NewPair(object.EmptyTuple.Value(), d.maxLen())
	}
	items, err := t.Iter(d.Value())
	return object.NewTuple(d.Type().Value(), arguments.Value(), state, items), err
}

// sizeOf returns the bytes that the deque takes, without its items.
//
//py:method deque.__sizeof__()
func (d *deque) sizeOf() int { return d.Type().BasicSize() + len(d.Slots)*object.WordSize }
