package itertools

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

type chain struct {
	object.Object
	iterables object.Value // an iterator; Null once it has ended or failed
	active    object.Value // a plain list or tuple, or else an iterator; Null between iterables
	index     int          // in a list or a tuple
}

// Yields the items of each iterable in turn.
//
//py:iterator chain
var chainType = object.Define[chain]("itertools.chain", nil, object.Subclassable)

//py:slot chain.__new__(*iterables)
func newChain(t *object.Thread, cls *object.Type, iterables []object.Value) (*chain, error) {
	return chainFrom(t, cls, object.NewTuple(iterables...).Value())
}

// chainFrom chains the iterables that one iterable yields, taking each when it is needed.
//
//py:classmethod chain.from_iterable(iterable, /)
func chainFrom(t *object.Thread, cls *object.Type, iterables object.Value) (c *chain, err error) {
	c = object.New[chain](cls)
	c.iterables, err = t.Iter(iterables)
	return c, err
}

//py:slot chain.__next__
func (c *chain) next(t *object.Thread) (object.Value, error) {
	for {
		if item, err := c.nextOfActive(t); !item.IsNull() || err != nil {
			return item, err
		}
		c.active = object.Null
		iterable, err := step(t, &c.iterables)
		if iterable.IsNull() {
			return object.Null, err
		}
		if _, ok := iterable.ExactItems(); !ok {
			if iterable, err = t.Iter(iterable); err != nil {
				c.iterables = object.Null
				return object.Null, err
			}
		}
		c.active, c.index = iterable, 0
	}
}

func (c *chain) nextOfActive(t *object.Thread) (item object.Value, err error) {
	switch active, i := c.active, c.index; {
	case active.IsNull():
	case active.Is(object.ListType):
		item, c.index = object.Cast[object.List](active).Get(t, i), i+1
	case !active.Is(object.TupleType):
		return t.Next(active)
	case i < object.Cast[object.Tuple](active).Len():
		item, c.index = object.Cast[object.Tuple](active).At(i), i+1
	}
	return item, nil
}

//py:classmethod chain.__class_getitem__(object, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

type zipLongest struct {
	object.Object
	object.Lock
	sources []object.Value // each is Null once it has ended
	active  int
	fill    object.Value
}

// Yields tuples with one item from each iterable until the longest ends, with fillvalue for those that have ended.
//
//py:iterator zip_longest
var zipLongestType = object.Define[zipLongest]("itertools.zip_longest", nil, object.Subclassable)

//py:slot zip_longest.__new__(*iterables, fillvalue=None)
func newZipLongest(t *object.Thread, cls *object.Type, iterables []object.Value, fill object.Value) (z *zipLongest, err error) {
	z = object.New[zipLongest](cls)
	z.sources, z.active, z.fill = make([]object.Value, len(iterables)), len(iterables), fill
	for i := 0; err == nil && i < len(iterables); i++ {
		z.sources[i], err = t.Iter(iterables[i])
	}
	return z, err
}

//py:slot zip_longest.__next__
func (z *zipLongest) next(t *object.Thread) (object.Value, error) {
	if z.active <= 0 {
		return object.Null, nil
	}
	row := object.AllocTuple(len(z.sources))
	for i := range z.sources {
		ended := z.sources[i].IsNull()
		item, err := step(t, &z.sources[i])
		if item.IsNull() && !ended {
			if z.active--; z.active <= 0 || err != nil {
				z.active = 0
				return object.Null, err
			}
		}
		if item.IsNull() {
			item = z.fill
		}
		row.Items()[i] = item
	}
	return row.Value(), nil
}
