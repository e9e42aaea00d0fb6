package dicttype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

// An iterator walks a dict in either direction; its type says what it yields.
type iterator struct {
	object.TableIterator[object.Dict]
}

var (
	keyIteratorType          = object.Define[iterator]("dict_keyiterator", nil, 0)
	valueIteratorType        = object.Define[iterator]("dict_valueiterator", nil, 0)
	itemIteratorType         = object.Define[iterator]("dict_itemiterator", nil, 0)
	reverseKeyIteratorType   = object.Define[iterator]("dict_reversekeyiterator", nil, 0)
	reverseValueIteratorType = object.Define[iterator]("dict_reversevalueiterator", nil, 0)
	reverseItemIteratorType  = object.Define[iterator]("dict_reverseitemiterator", nil, 0)
)

//py:iterator dict_keyiterator
//py:iterator dict_valueiterator
//py:iterator dict_itemiterator
//py:iterator dict_reversekeyiterator
//py:iterator dict_reversevalueiterator
//py:iterator dict_reverseitemiterator

func newIterator(cls *object.Type, d *object.Dict, position int) *iterator {
	it := object.New[iterator](cls)
	it.Source, it.Position, it.Size, it.Remaining = d, position, d.Len(), d.Len()
	return it
}

//py:slot dict.__iter__
func iterate(d *object.Dict) *iterator { return newIterator(keyIteratorType, d, 0) }

// reversed returns an iterator over the keys, newest first.
//
//py:method dict.__reversed__()
func reversed(d *object.Dict) *iterator { return newIterator(reverseKeyIteratorType, d, d.End()) }

//py:slot dict_itemiterator.NextPair
func (it *iterator) forward() (key, value object.Value, err error) {
	d := it.Source
	if d == nil {
		return object.Null, object.Null, nil
	}
	if key, value, it.Position = d.Next(it.Position); key.IsNull() || it.Remaining == 0 || d.Len() != it.Size {
		return object.Null, object.Null, it.finish(d, key)
	}
	it.Remaining--
	return key, value, nil
}

//py:slot dict_reverseitemiterator.NextPair
func (it *iterator) backward() (key, value object.Value, err error) {
	d := it.Source
	if d == nil {
		return object.Null, object.Null, nil
	}
	if key, value, it.Position = d.Previous(it.Position); key.IsNull() || d.Len() != it.Size {
		return object.Null, object.Null, it.finish(d, key)
	}
	it.Remaining--
	return key, value, nil
}

// finish ends the walk, with an error if the dict has changed. A change of size keeps failing.
func (it *iterator) finish(d *object.Dict, surplusKey object.Value) error {
	if d.Len() != it.Size {
		it.Size = -1
		return object.RuntimeError.Errorf("dictionary changed size during iteration")
	}
	if it.Source = nil; !surplusKey.IsNull() {
		return object.RuntimeError.Errorf("dictionary keys changed during iteration")
	}
	return nil
}

func keyOf(key, _ object.Value, err error) (object.Value, error)     { return key, err }
func valueOf(_, value object.Value, err error) (object.Value, error) { return value, err }

//py:slot dict_keyiterator.__next__
func (it *iterator) nextKey() (object.Value, error) { return keyOf(it.forward()) }

//py:slot dict_valueiterator.__next__
func (it *iterator) nextValue() (object.Value, error) { return valueOf(it.forward()) }

//py:slot dict_itemiterator.__next__
func (it *iterator) nextItem(t *object.Thread) (object.Value, error) { return t.Paired(it.forward()) }

//py:slot dict_reversekeyiterator.__next__
func (it *iterator) previousKey() (object.Value, error) { return keyOf(it.backward()) }

//py:slot dict_reversevalueiterator.__next__
func (it *iterator) previousValue() (object.Value, error) { return valueOf(it.backward()) }

//py:slot dict_reverseitemiterator.__next__
func (it *iterator) previousItem(t *object.Thread) (object.Value, error) {
	return t.Paired(it.backward())
}

//py:method dict_keyiterator.__length_hint__()
//py:method dict_valueiterator.__length_hint__()
//py:method dict_itemiterator.__length_hint__()
//py:method dict_reversekeyiterator.__length_hint__()
//py:method dict_reversevalueiterator.__length_hint__()
//py:method dict_reverseitemiterator.__length_hint__()
func (it *iterator) lengthHint() int {
	if d := it.Source; d != nil && d.Len() == it.Size {
		return max(0, it.Remaining)
	}
	return 0
}

//py:method dict_keyiterator.__reduce__()
//py:method dict_valueiterator.__reduce__()
//py:method dict_itemiterator.__reduce__()
//py:method dict_reversekeyiterator.__reduce__()
//py:method dict_reversevalueiterator.__reduce__()
//py:method dict_reverseitemiterator.__reduce__()
func (it *iterator) reduce(t *object.Thread) (*object.Tuple, error) {
	return collection.ReduceToList(t, new(*it).Value())
}
