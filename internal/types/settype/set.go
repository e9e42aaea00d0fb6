// Package settype gives set, frozenset and their iterator their methods.
//
// The order in which an operation walks its operands decides the order of its
// result, which programs print. So each chooses as CPython's does.
package settype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/generics"
)

//py:slot set.__new__(*args, **kwargs)
func newSet(cls *object.Type, _ []object.Value, _ *object.Tuple) *object.Set {
	return object.New[object.Set](cls)
}

// initSet parses its own arguments because, unlike list's, it refuses keywords even for a subclass.
//
//py:slot set.__init__(*args, **kwargs)
func initSet(t *object.Thread, s *object.Set, args []object.Value, kw *object.Tuple) error {
	switch {
	case kw != nil:
		return object.TypeError.Errorf("set() takes no keyword arguments")
	case len(args) > 1:
		return object.CountError(s.Type().MessageName(), len(args), 0, 1)
	case s.Len() > 0:
		s.Clear(t)
	}
	return update(t, s, args)
}

func init() { object.SetType.Signature = "(iterable=(), /)" }

//py:slot frozenset.__new__(iterable=(), /)
func newFrozenSet(t *object.Thread, cls *object.Type, iterable object.Value) (*object.Set, error) {
	if cls == object.FrozenSetType && iterable.Is(cls) {
		return object.Cast[object.Set](iterable), nil
	}
	return collect(t, cls, iterable)
}

func collect(t *object.Thread, cls *object.Type, iterable object.Value) (*object.Set, error) {
	s := object.New[object.Set](cls)
	return s, s.Update(t, iterable)
}

// duplicate returns a new plain set or frozenset, whichever s is.
func duplicate(t *object.Thread, s *object.Set) (*object.Set, error) {
	return collect(t, s.Type().Layout, s.Value())
}

// copySet returns a set of the same items.
//
//py:method set.copy()
//py:method frozenset.copy()
func copySet(t *object.Thread, s *object.Set) (*object.Set, error) {
	if s.Type() == object.FrozenSetType {
		return s, nil
	}
	return duplicate(t, s)
}

func snapshot(t *object.Thread, s *object.Set) (*object.List, error) {
	t.Lock(s.Lock())
	defer t.Unlock()
	return t.ToList(iterate(s).Value())
}

//py:slot set.__repr__
//py:slot frozenset.__repr__
func repr(t *object.Thread, s *object.Set) (string, error) {
	name := s.Type().MessageName()
	if s.Len() == 0 {
		return name + "()", nil
	}
	opening, closing := name+"({", "})"
	if s.Type() == object.SetType {
		opening, closing = "{", "}"
	}
	return collection.Print(t, s.Value(), name+"(...)", func(p *collection.Printer) {
		if items, err := snapshot(t, s); p.Check(err) {
			p.Text(opening)
			p.Items(items.Items())
			p.Text(closing)
		}
	})
}

//py:slot frozenset.__hash__
func hash(s *object.Set) int { return s.FrozenHash() }

//py:slot set.__len__
//py:slot frozenset.__len__
func length(s *object.Set) int { return s.Len() }

//py:slot set.__contains__
//py:slot frozenset.__contains__
func contains(t *object.Thread, s *object.Set, item object.Value) (bool, error) {
	return s.Contains(t, item)
}

// add puts an item in the set, unless an equal one is there.
//
//py:method set.add(object, /)
func add(t *object.Thread, s *object.Set, item object.Value) error { return s.Add(t, item) }

// discard removes an item if it is there.
//
//py:method set.discard(object, /)
func discard(t *object.Thread, s *object.Set, item object.Value) error {
	_, err := s.Discard(t, item)
	return err
}

// remove removes an item, or raises KeyError.
//
//py:method set.remove(object, /)
func remove(t *object.Thread, s *object.Set, item object.Value) error {
	if found, err := s.Discard(t, item); found || err != nil {
		return err
	}
	return object.MissingKey(item)
}

// pop removes and returns some item, or raises KeyError.
//
//py:method set.pop()
func pop(t *object.Thread, s *object.Set) (object.Value, error) {
	if item := s.Pop(t); !item.IsNull() {
		return item, nil
	}
	return object.Null, object.KeyError.Errorf("pop from an empty set")
}

// clearSet removes every item.
//
//py:method set.clear()
func clearSet(t *object.Thread, s *object.Set) { s.Clear(t) }

//py:method set.__reduce__()
//py:method frozenset.__reduce__()
func reduce(t *object.Thread, s *object.Set) (*object.Tuple, error) {
	items, err := t.ToList(s.Value())
	if err != nil {
		return nil, err
	}
	state, err := collection.State(t, s.Value())
	return collection.Reduction(s.Type().Value(), items.Value(), state), err
}

// sizeOf returns the bytes that the set takes, without its items.
//
//py:method set.__sizeof__()
//py:method frozenset.__sizeof__()
func sizeOf(s *object.Set) int { return s.Type().BasicSize() + s.TableBytes() }

//py:classmethod set.__class_getitem__(object, /)
//py:classmethod frozenset.__class_getitem__(object, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

type iterator struct {
	object.TableIterator[object.Set]
}

//py:iterator set_iterator
var iteratorType = object.Define[iterator]("set_iterator", nil, 0)

//py:slot set.__iter__
//py:slot frozenset.__iter__
func iterate(s *object.Set) *iterator {
	it := object.New[iterator](iteratorType)
	it.Source, it.Size, it.Remaining = s, s.Len(), s.Len()
	return it
}

//py:slot set_iterator.__next__
func (it *iterator) next() (item object.Value, err error) {
	s := it.Source
	if s == nil {
		return object.Null, nil
	}
	if s.Len() != it.Size {
		it.Size = -1
		return object.Null, object.RuntimeError.Errorf("Set changed size during iteration")
	}
	if item, it.Position = s.Next(it.Position); item.IsNull() {
		it.Source = nil
	}
	it.Remaining--
	return item, nil
}

//py:method set_iterator.__length_hint__()
func (it *iterator) lengthHint() int {
	if s := it.Source; s != nil && s.Len() == it.Size {
		return max(0, it.Remaining)
	}
	return 0
}

//py:method set_iterator.__reduce__()
func (it *iterator) reduce(t *object.Thread) (*object.Tuple, error) {
	return collection.ReduceToList(t, new(*it).Value())
}
