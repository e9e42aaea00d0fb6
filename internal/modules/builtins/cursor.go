package builtins

import "github.com/krait/krait/internal/object"

// A cursor walks an iterable, and needs no iterator object for a list, a tuple or a function's arguments.
type cursor struct {
	items    []object.Value
	list     *object.List
	iterator object.Value
	index    int
	borrowed bool // the items are scratch
}

// open is told whether the loop takes every item, and runs no Python code for those that are immediate. If so, close follows.
func (c *cursor) open(t *object.Thread, iterable object.Value, inert bool) (err error) {
	switch items, isTuple := iterable.TupleItems(); {
	case iterable.Is(object.ListType):
		c.list = object.Cast[object.List](iterable)
		return nil
	case isTuple:
		c.items = items
		return nil
	case inert:
		c.items = t.ImmediateItems(iterable)
	}
	if c.borrowed = c.items != nil; !c.borrowed {
		c.iterator, err = t.Iter(iterable)
	}
	return err
}

func (c *cursor) close(t *object.Thread) {
	if c.borrowed {
		object.ScratchValues.PutBack(t, c.items)
	}
}

// next is like Thread.Next.
func (c *cursor) next(t *object.Thread) (object.Value, error) {
	if !c.iterator.IsNull() {
		return t.Next(c.iterator)
	}
	if err := t.Poll(); err != nil {
		return object.Null, err
	}
	i := c.index
	c.index++
	if c.list != nil {
		return c.list.Get(t, i), nil
	}
	if i < len(c.items) {
		return c.items[i], nil
	}
	return object.Null, nil
}

// rest returns a view of the items that next has yet to return, if it can, for a loop that runs no Python code.
func (c *cursor) rest() []object.Value {
	items := c.items
	if c.list != nil {
		items = c.list.Items()
	}
	return items[min(c.index, len(items)):]
}
