package collections

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/dicttype"
)

var (
	orderedKeysType     = object.Define[dicttype.View]("odict_keys", dicttype.KeysType, 0)
	orderedValuesType   = object.Define[dicttype.View]("odict_values", dicttype.ValuesType, 0)
	orderedItemsType    = object.Define[dicttype.View]("odict_items", dicttype.ItemsType, 0)
	orderedIteratorType = object.Define[orderedIterator]("odict_iterator", nil, 0)
)

func init() {
	for _, cls := range [...]*object.Type{orderedKeysType, orderedValuesType, orderedItemsType} {
		cls.ItemsLock = dicttype.LockOfView
	}
}

// keys returns a set-like view of the keys.
//
//py:method OrderedDict.keys()
func (d *orderedDict) keys() *dicttype.View { return dicttype.NewView(orderedKeysType, &d.Dict) }

// values returns a view of the values.
//
//py:method OrderedDict.values()
func (d *orderedDict) values() *dicttype.View { return dicttype.NewView(orderedValuesType, &d.Dict) }

// items returns a set-like view of the (key, value) pairs.
//
//py:method OrderedDict.items()
func (d *orderedDict) items() *dicttype.View { return dicttype.NewView(orderedItemsType, &d.Dict) }

// An orderedIterator takes no lock, so racing threads can repeat or skip items, and nothing worse.
type orderedIterator struct {
	object.Object
	dict      *orderedDict // nil once exhausted
	view      *object.Type // says what to yield
	backwards bool
	position  int
	remaining int
	version   int
}

//py:iterator odict_iterator

func (d *orderedDict) newIterator(t *object.Thread, view *object.Type, backwards bool) *orderedIterator {
	defer d.unlock(t, d.lock(t))
	it := object.New[orderedIterator](orderedIteratorType)
	it.dict, it.view, it.backwards, it.remaining, it.version = d, view, backwards, d.Len(), d.version
	if backwards {
		it.position = d.End()
	}
	return it
}

//py:slot OrderedDict.__iter__
func (d *orderedDict) iterate(t *object.Thread) *orderedIterator {
	return d.newIterator(t, orderedKeysType, false)
}

// reversed returns an iterator over the keys, last first.
//
//py:method OrderedDict.__reversed__()
func (d *orderedDict) reversed(t *object.Thread) *orderedIterator {
	return d.newIterator(t, orderedKeysType, true)
}

//py:slot odict_keys.__iter__
//py:slot odict_values.__iter__
//py:slot odict_items.__iter__
func iterateView(t *object.Thread, view *dicttype.View) *orderedIterator {
	return object.Cast[orderedDict](view.Dict.Value()).newIterator(t, view.Type(), false)
}

//py:method odict_keys.__reversed__()
//py:method odict_values.__reversed__()
//py:method odict_items.__reversed__()
func reverseView(t *object.Thread, view *dicttype.View) *orderedIterator {
	return object.Cast[orderedDict](view.Dict.Value()).newIterator(t, view.Type(), true)
}

func mutatedOrderedDict() error {
	return object.RuntimeError.Errorf("OrderedDict mutated during iteration")
}

//py:slot odict_iterator.__next__
func (it *orderedIterator) next(t *object.Thread) (object.Value, error) {
	return t.Paired(it.nextPair())
}

//py:slot odict_iterator.NextPair
func (it *orderedIterator) nextPair() (key, value object.Value, _ error) {
	d := it.dict
	if d == nil || it.remaining <= 0 {
		it.dict = nil
		return object.Null, object.Null, nil
	}
	if it.backwards {
		key, value, it.position = d.Previous(it.position)
	} else {
		key, value, it.position = d.Next(it.position)
	}
	if it.remaining--; d.version != it.version || key.IsNull() {
		it.dict = nil
		return object.Null, object.Null, mutatedOrderedDict()
	}
	switch it.view {
	case orderedKeysType:
		return key, object.Null, nil
	case orderedValuesType:
		return value, object.Null, nil
	}
	return key, value, nil
}

//py:method odict_iterator.__reduce__()
func (it *orderedIterator) reduce(t *object.Thread) (*object.Tuple, error) {
	return collection.ReduceToList(t, new(*it).Value())
}
