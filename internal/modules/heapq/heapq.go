// Package heapq is the _heapq module.
package heapq

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

// Binary heaps kept in lists: no item is less than its parent, or in a max-heap greater.
//
//py:module _heapq

// A heap works on a list whose lock it holds. It only ever swaps items, so the list
// is whole whenever a comparison runs Python code or fails.
type heap struct {
	t     *object.Thread
	list  *object.List
	order direction
}

type direction bool

const smallestFirst, largestFirst direction = false, true

func lockHeap(t *object.Thread, list *object.List, order direction) heap {
	t.Lock(list.Lock())
	return heap{t, list, order}
}

// operands returns two items such that the first is less if a precedes b.
func (h heap) operands(a, b object.Value) (_, _ object.Value) {
	if h.order == largestFirst {
		return b, a
	}
	return a, b
}

func (h heap) precedes(a, b object.Value) (bool, error) {
	a, b = h.operands(a, b)
	return collection.Less(h.t, a, b)
}

// check returns the items after a comparison, which must have left their number as it was.
func (h heap) check(size int, err error) ([]object.Value, error) {
	items := h.list.Items()
	if err == nil && len(items) != size {
		err = object.RuntimeError.Errorf("list changed size during iteration")
	}
	return items, err
}

// raise moves the item at position i up until it is in order, but not above top.
func (h heap) raise(top, i int) error {
	for items := h.list.Items(); i > top; {
		parent := (i - 1) / 2
		if order := collection.OrderOfInts(h.operands(items[i], items[parent])); order == collection.Unknown {
			higher, err := h.precedes(items[i], items[parent])
			if items, err = h.check(len(items), err); err != nil || !higher {
				return err
			}
		} else if order != collection.Before {
			return nil
		}
		items[i], items[parent], i = items[parent], items[i], parent
	}
	return nil
}

// sink puts the item at top in order. It goes all the way down and then back up, which takes
// fewer comparisons than stopping on the way, because the item usually came from the bottom.
func (h heap) sink(top int) error {
	i := h.sinkQuickly(top)
	for items := h.list.Items(); 2*i+1 < len(items); {
		child := 2*i + 1
		if child+1 < len(items) {
			left, err := h.precedes(items[child], items[child+1])
			if items, err = h.check(len(items), err); err != nil {
				return err
			}
			if !left {
				child++
			}
		}
		items[i], items[child], i = items[child], items[i], child
	}
	return h.raise(top, i)
}

// sinkQuickly goes down for as long as no Python code is needed, and returns where it stopped. Which child
// comes first cannot be predicted, so it is computed without a branch (container_shortest_paths).
func (h heap) sinkQuickly(i int) int {
	items := h.list.Items()
	for child := 2*i + 1; child+1 < len(items); child = 2*i + 1 {
		a, b := h.operands(items[child], items[child+1])
		order := collection.OrderOfInts(a, b)
		if order == collection.Unknown {
			if order = collection.QuickOrder(a, b); order == collection.Unknown {
				break
			}
		}
		right := 1
		if order == collection.Before {
			right = 0
		}
		child += right
		items[i], items[child], i = items[child], items[i], child
	}
	return i
}

func emptyHeap() error { return object.IndexError.Errorf("index out of range") }

func (h heap) push(item object.Value) error {
	if err := h.list.Append(h.t, item); err != nil {
		return err
	}
	return h.raise(0, h.list.Len()-1)
}

func (h heap) pop() (object.Value, error) {
	last := h.list.Pop(h.t)
	switch {
	case last.IsNull():
		return object.Null, emptyHeap()
	case h.list.Len() == 0:
		return last, nil
	}
	return h.replace(last)
}

func (h heap) replace(item object.Value) (object.Value, error) {
	first := h.list.Get(h.t, 0)
	if !h.list.Set(h.t, 0, item) {
		return object.Null, emptyHeap()
	}
	return first, h.sink(0)
}

func (h heap) pushPop(item object.Value) (object.Value, error) {
	if h.list.Len() == 0 {
		return item, nil
	}
	if enters, err := h.precedes(h.list.Items()[0], item); !enters || err != nil {
		return item, err
	}
	return h.replace(item)
}

func (h heap) build() (err error) {
	for i := h.list.Len()/2 - 1; i >= 0 && err == nil; i-- {
		if err = h.t.Poll(); err == nil && i < h.list.Len() {
			err = h.sink(i)
		}
	}
	return err
}
