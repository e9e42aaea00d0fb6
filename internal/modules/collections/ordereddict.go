package collections

import (
	"cmp"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/dicttype"
)

// An orderedDict keeps its order in the dict itself, and needs no linked list.
type orderedDict struct {
	object.Dict
	version int // counts the changes of order or of keys, for iterators
}

// A dict whose order can be rearranged, and counts when two are compared.
var orderedDictType = object.Define[orderedDict]("collections.OrderedDict", object.DictType,
	object.Subclassable|object.HasDict|object.Weakrefs)

var nameKeys = object.Intern("keys")

func (d *orderedDict) isPlain() bool { return d.Type() == orderedDictType }

//py:getter OrderedDict.__dict__
func attributes(t *object.Thread, self object.Value) *object.Dict { return t.InstanceDict(self) }

//py:setter OrderedDict.__dict__
func setAttributes(t *object.Thread, self object.Value, attributes *object.Dict) {
	t.SetInstanceDict(self, attributes)
}

//py:slot OrderedDict.__init__(*args, **kwargs)
func (d *orderedDict) init(t *object.Thread, args []object.Value, kw *object.Tuple) error {
	if given := len(args) - kw.Len(); given > 1 {
		return object.CountError("", given, 0, 1)
	}
	return d.update(t, args, kw)
}

// update stores the items of a mapping or an iterable of pairs, and then the keyword arguments.
//
//py:method OrderedDict.update(*args, **kwargs)
func (d *orderedDict) update(t *object.Thread, args []object.Value, kw *object.Tuple) (err error) {
	given := len(args) - kw.Len()
	if given > 1 {
		return object.TypeError.Errorf("update() takes at most 1 positional argument (%d given)", given)
	} else if given == 1 {
		err = assignAll(t, d.Value(), args[0])
	}
	for i := 0; err == nil && i < kw.Len(); i++ {
		err = t.SetItem(d.Value(), kw.At(i), args[given+i])
	}
	return err
}

// assignAll is an update that goes through the target's __setitem__.
func assignAll(t *object.Thread, target, source object.Value) error {
	keys, err := t.LookupAttr(source, nameKeys)
	if !keys.IsNull() {
		if keys, err = t.Call(keys); err != nil {
			return err
		}
		return assignKeys(t, target, source, keys)
	}
	var items object.Value
	if err == nil {
		items, err = t.LookupAttr(source, nameItems)
	}
	if !items.IsNull() {
		source, err = t.Call(items)
	}
	if err != nil {
		return err
	}
	return t.ForEach(source, func(item object.Value) error {
		var pair [2]object.Value
		if err := t.Unpack(item, pair[:]); err != nil {
			return err
		}
		return t.SetItem(target, pair[0], pair[1])
	})
}

func assignKeys(t *object.Thread, target, source, keys object.Value) error {
	return t.ForEach(keys, func(key object.Value) error {
		value, err := t.GetItem(source, key)
		if err != nil {
			return err
		}
		return t.SetItem(target, key, value)
	})
}

// orderedFromKeys returns a new ordered dict with the keys of an iterable, all with the same value.
//
//py:classmethod OrderedDict.fromkeys(iterable, value=None)
func orderedFromKeys(t *object.Thread, cls *object.Type, keys, value object.Value) (object.Value, error) {
	return dicttype.FromKeys(t, cls, keys, value)
}

// lock takes the dict's lock until unlock is given the result.
func (d *orderedDict) lock(t *object.Thread) (size int) {
	t.Lock(d.Lock())
	return d.Len()
}

func (d *orderedDict) unlock(t *object.Thread, size int) {
	if d.Len() != size {
		d.version++
	}
	t.Unlock()
}

// Unlike a dict's, reads take the lock, because a key is absent for a moment while it moves.

//py:slot OrderedDict.__getitem__
func (d *orderedDict) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	if t.Shared {
		defer d.unlock(t, d.lock(t))
	}
	return dicttype.GetItem(t, &d.Dict, key)
}

//py:slot OrderedDict.__contains__
func (d *orderedDict) contains(t *object.Thread, key object.Value) (bool, error) {
	value, err := d.get(t, key, object.Null)
	return !value.IsNull(), err
}

// get returns the value under key, or default if there is none.
//
//py:method OrderedDict.get(key, default=None, /)
func (d *orderedDict) get(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	if t.Shared {
		defer d.unlock(t, d.lock(t))
	}
	if value, err := d.Get(t, key); err != nil || !value.IsNull() {
		return value, err
	}
	return fallback, nil
}

//py:slot OrderedDict.__setitem__
func (d *orderedDict) setItem(t *object.Thread, key, value object.Value) error {
	defer d.unlock(t, d.lock(t))
	return d.Set(t, key, value)
}

//py:slot OrderedDict.__delitem__
func (d *orderedDict) deleteItem(t *object.Thread, key object.Value) error {
	_, err := d.pop(t, key, object.Null)
	return err
}

// pop removes key and returns its value. For an absent key it returns default, or without one raises KeyError.
//
//py:method OrderedDict.pop(key, default=?)
func (d *orderedDict) pop(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	defer d.unlock(t, d.lock(t))
	return dicttype.Pop(t, &d.Dict, key, fallback)
}

// setDefault returns the value under key, after storing default there if there is none.
//
//py:method OrderedDict.setdefault(key, default=None)
func (d *orderedDict) setDefault(t *object.Thread, key, value object.Value) (object.Value, error) {
	defer d.unlock(t, d.lock(t))
	if d.isPlain() {
		return d.SetDefault(t, key, value)
	}
	found, err := t.Contains(d.Value(), key)
	switch {
	case err != nil:
		return object.Null, err
	case found:
		return t.GetItem(d.Value(), key)
	}
	return value, t.SetItem(d.Value(), key, value)
}

// popItem removes and returns the last (key, value) pair, or the first if last is false.
//
//py:method OrderedDict.popitem(last=True)
func (d *orderedDict) popItem(t *object.Thread, last bool) (*object.Tuple, error) {
	defer d.unlock(t, d.lock(t))
	switch {
	case d.Len() == 0:
		return nil, object.KeyError.Errorf("dictionary is empty")
	case last:
		return object.NewPair(d.PopLast(t)), nil
	}
	return object.NewPair(d.PopFirst(t)), nil
}

// moveToEnd makes an existing key the last, or the first if last is false.
//
//py:method OrderedDict.move_to_end(key, last=True)
func (d *orderedDict) moveToEnd(t *object.Thread, key object.Value, last bool) error {
	defer d.unlock(t, d.lock(t))
	found, moved, err := d.MoveToEnd(t, key, last)
	if moved {
		d.version++
	}
	if err == nil && !found {
		err = object.MissingKey(key)
	}
	return err
}

// clear removes every item.
//
//py:method OrderedDict.clear()
func (d *orderedDict) clear(t *object.Thread) {
	defer d.unlock(t, d.lock(t))
	d.Clear(t)
}

// copy returns a new ordered dict of the same class and items.
//
//py:method OrderedDict.copy()
func (d *orderedDict) copy(t *object.Thread) (object.Value, error) {
	if d.isPlain() {
		result := object.NewDictOf(orderedDictType)
		return result.Value(), result.FillFrom(t, &d.Dict)
	}
	result, err := t.Call(d.Type().Value())
	if err != nil {
		return object.Null, err
	}
	return result, assignKeys(t, result, d.Value(), d.iterate(t).Value())
}

//py:operator OrderedDict.__or__
func orderedUnion(t *object.Thread, left, right object.Value) (object.Value, error) {
	if left.Kind() != object.KindDict || right.Kind() != object.KindDict {
		return object.NotImplemented, nil
	}
	cls := left.Type()
	if !cls.IsSubtype(orderedDictType) {
		cls = right.Type()
	}
	result, err := t.Call(cls.Value(), left)
	if err != nil {
		return object.Null, err
	}
	return result, assignAll(t, result, right)
}

//py:slot OrderedDict.__ior__
func orderedUnionInPlace(t *object.Thread, self, other object.Value) (object.Value, error) {
	return self, assignAll(t, self, other)
}

//py:slot OrderedDict.Equality
func (d *orderedDict) compare(t *object.Thread, value object.Value, op object.CompareOp) (object.Value, error) {
	dict, ok := value.AsDict()
	if !ok {
		return object.NotImplemented, nil
	}
	equal, err := d.Equal(t, dict)
	if other, ordered := object.As[orderedDict](value, orderedDictType); ordered && equal && err == nil {
		equal, err = sameOrder(t, d.iterate(t), other.iterate(t))
	}
	return object.Bool(equal == (op == object.Equal)), err
}

func sameOrder(t *object.Thread, a, b *orderedIterator) (bool, error) {
	left, right := a.dict, b.dict
	for {
		x, errA := a.next(t)
		y, errB := b.next(t)
		if x.IsNull() || y.IsNull() {
			return x == y, cmp.Or(errA, errB)
		}
		equal, err := t.Equal(x, y)
		if err == nil && (left.version != a.version || right.version != b.version) {
			err = mutatedOrderedDict()
		}
		if err != nil || !equal {
			return false, err
		}
	}
}

//py:slot OrderedDict.__repr__
func (d *orderedDict) repr(t *object.Thread) (string, error) {
	name := d.Type().ShortName()
	if size, err := t.Len(d.Value()); err != nil || size == 0 {
		return name + "()", err
	}
	return collection.Print(t, d.Value(), "...", func(p *collection.Printer) {
		if plain := object.NewDict(); p.Check(dicttype.Merge(t, plain, d.Value())) {
			p.Text(name + "(")
			p.Repr(plain.Value())
			p.Text(")")
		}
	})
}

//py:method OrderedDict.__reduce__()
func (d *orderedDict) reduce(t *object.Thread) (*object.Tuple, error) {
	state, err := collection.State(t, d.Value())
	if err != nil {
		return nil, err
	}
	return reduceMapping(t, d.Value(), object.EmptyTuple, state)
}
