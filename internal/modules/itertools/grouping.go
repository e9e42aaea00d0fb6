package itertools

import "github.com/krait/krait/internal/object"

type batched struct {
	object.Object
	source object.Value
	size   int
	strict bool
}

// Yields tuples of n items. The last may be shorter, which is an error if strict is true.
//
//	>>> list(batched(range(5), 2))
//	[(0, 1), (2, 3), (4,)]
//
//py:iterator batched
var batchedType = object.Define[batched]("itertools.batched", nil, object.Subclassable)

//py:slot batched.__new__(iterable, n, *, strict=False)
func newBatched(t *object.Thread, cls *object.Type, iterable object.Value, size int, strict bool) (b *batched, err error) {
	if size < 1 {
		return nil, object.ValueError.Errorf("n must be at least one")
	}
	b = object.New[batched](cls)
	b.size, b.strict = size, strict
	b.source, err = t.Iter(iterable)
	return b, err
}

//py:slot batched.__next__
func (b *batched) next(t *object.Thread) (object.Value, error) {
	if err := t.ReserveValues(b.size); err != nil {
		return object.Null, err
	}
	batch := object.AllocTuple(b.size)
	for i := range b.size {
		item, err := step(t, &b.source)
		switch {
		case !item.IsNull():
			batch.Items()[i] = item
		case err != nil || i == 0:
			return object.Null, err
		case b.strict:
			return object.Null, object.ValueError.Errorf("batched(): incomplete batch")
		default:
			return object.NewTuple(batch.Items()[:i]...).Value(), nil
		}
	}
	return batch.Value(), nil
}

type pairwise struct {
	object.Object
	source   object.Value
	previous object.Value // Null before the first item
}

// Yields each item together with the next.
//
//py:iterator pairwise
var pairwiseType = object.Define[pairwise]("itertools.pairwise", nil, object.Subclassable)

//py:slot pairwise.__new__(iterable, /)
func newPairwise(t *object.Thread, cls *object.Type, iterable object.Value) (p *pairwise, err error) {
	p = object.New[pairwise](cls)
	p.source, err = t.Iter(iterable)
	return p, err
}

//py:slot pairwise.NextPair
func (p *pairwise) nextPair(t *object.Thread) (first, second object.Value, err error) {
	if first = p.previous; first.IsNull() {
		if first, err = step(t, &p.source); first.IsNull() {
			return object.Null, object.Null, err
		}
		p.previous = first
	}
	second, err = step(t, &p.source)
	if p.previous = second; second.IsNull() {
		return object.Null, object.Null, err
	}
	return first, second, nil
}

//py:slot pairwise.__next__
func (p *pairwise) next(t *object.Thread) (object.Value, error) { return t.Paired(p.nextPair(t)) }

type groupBy struct {
	object.Object
	object.Lock
	source, function object.Value
	item, key        object.Value // read ahead; Null once a group has taken them
	groupKey         object.Value // of the latest group
	group            *grouper     // the only one that may still yield
}

// A grouper is guarded by the lock of its parent.
type grouper struct {
	object.Object
	parent *groupBy
	key    object.Value
}

var (
	// Yields (key, group) for each run of items with equal keys. A group ends when the next one is asked for.
	groupByType = object.Define[groupBy]("itertools.groupby", nil, object.Subclassable)

	grouperType = object.Define[grouper]("itertools._grouper", nil, 0)
)

//py:iterator groupby
//py:iterator _grouper

//py:slot groupby.__new__(iterable, key=None)
func newGroupBy(t *object.Thread, cls *object.Type, iterable, function object.Value) (g *groupBy, err error) {
	g = object.New[groupBy](cls)
	g.function = function
	g.source, err = t.Iter(iterable)
	return g, err
}

func (g *groupBy) readAhead(t *object.Thread) (bool, error) {
	item, err := t.Next(g.source)
	key := item
	if !item.IsNull() && !g.function.IsNone() {
		key, err = t.Call(g.function, item)
	}
	if item.IsNull() || err != nil {
		return false, err
	}
	g.item, g.key = item, key
	return true, nil
}

//py:slot groupby.__next__
func (g *groupBy) next(t *object.Thread) (object.Value, error) {
	for g.group = nil; ; {
		key, same := g.key, g.key.IsNull()
		if !same && !g.groupKey.IsNull() {
			var err error
			if same, err = t.Equal(g.groupKey, key); err != nil {
				return object.Null, err
			}
		}
		if !same {
			group := object.New[grouper](grouperType)
			group.parent, group.key, g.group, g.groupKey = g, key, group, key
			return object.NewPair(key, group.Value()).Value(), nil
		}
		if more, err := g.readAhead(t); !more {
			return object.Null, err
		}
	}
}

//py:slot _grouper.__next__
func (group *grouper) next(t *object.Thread) (object.Value, error) {
	g := group.parent
	t.Lock(&g.Lock)
	defer t.Unlock()
	if g.group != group {
		return object.Null, nil
	}
	if g.item.IsNull() {
		if more, err := g.readAhead(t); !more {
			return object.Null, err
		}
	}
	if same, err := t.Equal(group.key, g.key); !same || err != nil {
		return object.Null, err
	}
	item := g.item
	g.item, g.key = object.Null, object.Null
	return item, nil
}
