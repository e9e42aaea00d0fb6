package dicttype

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

// A View shows the keys, values or items of a dict, according to its type.
type View struct{ object.DictView }

// The types of views.
var (
	KeysType   = object.Define[View]("dict_keys", nil, 0)
	ValuesType = object.Define[View]("dict_values", nil, 0)
	ItemsType  = object.Define[View]("dict_items", nil, 0)
)

// LockOfView is the ItemsLock of a View.
func LockOfView(v object.Value) *object.Lock { return object.Cast[View](v).Dict.Lock() }

// NewView returns a view of d whose type is cls.
func NewView(cls *object.Type, d *object.Dict) *View {
	v := object.New[View](cls)
	v.Dict = d
	return v
}

// keys returns a set-like view of the keys.
//
//py:method dict.keys()
func keys(d *object.Dict) *View { return NewView(KeysType, d) }

// values returns a view of the values.
//
//py:method dict.values()
func values(d *object.Dict) *View { return NewView(ValuesType, d) }

// items returns a set-like view of the (key, value) pairs.
//
//py:method dict.items()
func items(d *object.Dict) *View { return NewView(ItemsType, d) }

//py:slot dict_keys.__iter__
func (v *View) iterateKeys() *iterator { return newIterator(keyIteratorType, v.Dict, 0) }

//py:slot dict_values.__iter__
func (v *View) iterateValues() *iterator { return newIterator(valueIteratorType, v.Dict, 0) }

//py:slot dict_items.__iter__
func (v *View) iterateItems() *iterator { return newIterator(itemIteratorType, v.Dict, 0) }

//py:method dict_keys.__reversed__()
func (v *View) reversedKeys() *iterator { return reversed(v.Dict) }

//py:method dict_values.__reversed__()
func (v *View) reversedValues() *iterator {
	return newIterator(reverseValueIteratorType, v.Dict, v.Dict.End())
}

//py:method dict_items.__reversed__()
func (v *View) reversedItems() *iterator {
	return newIterator(reverseItemIteratorType, v.Dict, v.Dict.End())
}

//py:slot dict_keys.__len__
//py:slot dict_values.__len__
//py:slot dict_items.__len__
func (v *View) length() int { return v.Dict.Len() }

// mapping is a read-only proxy of the dict that the view shows.
//
//py:getter dict_keys.mapping
//py:getter dict_values.mapping
//py:getter dict_items.mapping
func (v *View) mapping(t *object.Thread) (object.Value, error) {
	return t.Call(object.BuiltinTypeNamed("mappingproxy").Value(), v.Dict.Value())
}

//py:slot dict_keys.__repr__
//py:slot dict_values.__repr__
//py:slot dict_items.__repr__
func (v *View) repr(t *object.Thread) (string, error) {
	return collection.Print(t, v.Value(), "...", func(p *collection.Printer) {
		if list, err := t.ToList(v.Value()); p.Check(err) {
			p.Text(v.Type().ShortName() + "(")
			p.Repr(list.Value())
			p.Text(")")
		}
	})
}

//py:slot dict_keys.__contains__
func (v *View) containsKey(t *object.Thread, key object.Value) (bool, error) {
	return contains(t, v.Dict, key)
}

//py:slot dict_items.__contains__
func (v *View) containsItem(t *object.Thread, item object.Value) (bool, error) {
	pair, ok := item.AsTuple()
	if !ok || pair.Len() != 2 {
		return false, nil
	}
	value, err := v.Dict.Get(t, pair.At(0))
	if value.IsNull() {
		return false, err
	}
	return t.Equal(value, pair.At(1))
}

func init() {
	for _, cls := range [...]*object.Type{KeysType, ValuesType, ItemsType} {
		cls.ItemsLock = LockOfView
	}
	KeysType.AppendItems = func(_ *object.Thread, items []object.Value, self object.Value) []object.Value {
		return object.Cast[View](self).Dict.AppendKeys(items)
	}
	ValuesType.AppendItems = func(_ *object.Thread, items []object.Value, self object.Value) []object.Value {
		return object.Cast[View](self).Dict.AppendValues(items)
	}
	ItemsType.AppendItems = func(t *object.Thread, items []object.Value, self object.Value) []object.Value {
		for key, value := range object.Cast[View](self).Dict.All {
			items = append(items, t.NewPair(key, value).Value())
		}
		return items
	}
}
