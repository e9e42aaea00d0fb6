package itertools

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

type count struct {
	object.Object
	object.Lock
	current, step object.Value
}

// Yields start, start + step, start + 2*step and so on, without end.
//
//py:iterator count
var countType = object.Define[count]("itertools.count", nil, object.Subclassable)

func isNumber(v object.Value) bool {
	slots := &v.Type().Slots
	return slots.Index != nil || slots.Int != nil || slots.Float != nil || v.Kind() == object.KindComplex
}

//py:slot count.__new__(start=0, step=1)
func newCount(cls *object.Type, start, step object.Value) (*count, error) {
	if !isNumber(start) || !isNumber(step) {
		return nil, object.TypeError.Errorf("a number is required")
	}
	c := object.New[count](cls)
	if c.current, c.step = start, step; start.IsInt() && c.stepsByOne() {
		c.current, c.step = start.ExactInt(), step.ExactInt()
	}
	return c, nil
}

func (c *count) stepsByOne() bool {
	step, ok := c.step.AsInt()
	return ok && step == 1
}

//py:slot count.__next__
func (c *count) next(t *object.Thread) (object.Value, error) {
	current := c.current
	if current.IsSmallInt() && c.step.IsSmallInt() {
		c.current = object.Int(current.SmallInt() + c.step.SmallInt())
		return current, nil
	}
	following, err := t.Binary(object.Add, current, c.step)
	if err == nil {
		c.current = following
	}
	return current, err
}

//py:slot count.__repr__
func (c *count) repr(t *object.Thread) (string, error) {
	if c.stepsByOne() {
		return callRepr(t, c.Value(), c.current)
	}
	return callRepr(t, c.Value(), c.current, c.step)
}

func callRepr(t *object.Thread, self object.Value, args ...object.Value) (string, error) {
	name := self.Type().ShortName()
	return collection.Print(t, self, name+"(...)", func(p *collection.Printer) {
		p.Text(name + "(")
		p.Items(args)
		p.Text(")")
	})
}

type cycle struct {
	object.Object
	object.Lock
	source   object.Value // Null after the first pass
	saved    *object.List
	position int
}

// Yields the items of an iterable over and over.
//
//py:iterator cycle
var cycleType = object.Define[cycle]("itertools.cycle", nil, object.Subclassable)

//py:slot cycle.__new__(iterable, /)
func newCycle(t *object.Thread, cls *object.Type, iterable object.Value) (c *cycle, err error) {
	c = object.New[cycle](cls)
	c.saved = object.NewList()
	c.source, err = t.Iter(iterable)
	return c, err
}

//py:slot cycle.__next__
func (c *cycle) next(t *object.Thread) (object.Value, error) {
	if !c.source.IsNull() {
		switch item, err := t.Next(c.source); {
		case err != nil:
			return object.Null, err
		case !item.IsNull():
			return item, c.saved.Append(t, item)
		}
		c.source = object.Null
	}
	item := c.saved.Get(t, c.position)
	if c.position++; c.position >= c.saved.Len() {
		c.position = 0
	}
	return item, nil
}

type repeat struct {
	object.Object
	object.Lock
	item      object.Value
	remaining int // or endless
}

const endless = -1

// Yields one object the given number of times, or without end.
//
//py:iterator repeat
var repeatType = object.Define[repeat]("itertools.repeat", nil, object.Subclassable)

//py:slot repeat.__new__(object, times=?)
func newRepeat(t *object.Thread, cls *object.Type, item, times object.Value) (*repeat, error) {
	r := object.New[repeat](cls)
	if r.item, r.remaining = item, endless; times.IsNull() {
		return r, nil
	}
	n, err := t.ToInt(times)
	r.remaining = max(0, n)
	return r, err
}

//py:slot repeat.__next__
func (r *repeat) next() object.Value {
	if r.remaining == 0 {
		return object.Null
	} else if r.remaining > 0 {
		r.remaining--
	}
	return r.item
}

//py:method repeat.__length_hint__()
func (r *repeat) lengthHint() (int, error) {
	if r.remaining == endless {
		return 0, object.TypeError.Errorf("len() of unsized object")
	}
	return r.remaining, nil
}

//py:slot repeat.__repr__
func (r *repeat) repr(t *object.Thread) (string, error) {
	if r.remaining == endless {
		return callRepr(t, r.Value(), r.item)
	}
	return callRepr(t, r.Value(), r.item, object.Int(r.remaining))
}
