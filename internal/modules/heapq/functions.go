package heapq

import "github.com/krait/krait/internal/object"

// push adds an item to a heap.
//
//py:function _heapq.heappush(heap, item, /)
func push(t *object.Thread, list *object.List, item object.Value) error {
	defer t.Unlock()
	return lockHeap(t, list, smallestFirst).push(item)
}

// pop removes and returns the smallest item of a heap.
//
//py:function _heapq.heappop(heap, /)
func pop(t *object.Thread, list *object.List) (object.Value, error) {
	defer t.Unlock()
	return lockHeap(t, list, smallestFirst).pop()
}

// replace removes and returns the smallest item of a heap, and then adds item.
//
//py:function _heapq.heapreplace(heap, item, /)
func replace(t *object.Thread, list *object.List, item object.Value) (object.Value, error) {
	defer t.Unlock()
	return lockHeap(t, list, smallestFirst).replace(item)
}

// pushPop adds item to a heap, and then removes and returns the smallest.
//
//py:function _heapq.heappushpop(heap, item, /)
func pushPop(t *object.Thread, list *object.List, item object.Value) (object.Value, error) {
	defer t.Unlock()
	return lockHeap(t, list, smallestFirst).pushPop(item)
}

// build turns a list into a heap, in linear time.
//
//py:function _heapq.heapify(heap, /)
func build(t *object.Thread, list *object.List) error {
	defer t.Unlock()
	return lockHeap(t, list, smallestFirst).build()
}

// pushMax adds an item to a max-heap.
//
//py:function _heapq.heappush_max(heap, item, /)
func pushMax(t *object.Thread, list *object.List, item object.Value) error {
	defer t.Unlock()
	return lockHeap(t, list, largestFirst).push(item)
}

// popMax removes and returns the largest item of a max-heap.
//
//py:function _heapq.heappop_max(heap, /)
func popMax(t *object.Thread, list *object.List) (object.Value, error) {
	defer t.Unlock()
	return lockHeap(t, list, largestFirst).pop()
}

// replaceMax removes and returns the largest item of a max-heap, and then adds item.
//
//py:function _heapq.heapreplace_max(heap, item, /)
func replaceMax(t *object.Thread, list *object.List, item object.Value) (object.Value, error) {
	defer t.Unlock()
	return lockHeap(t, list, largestFirst).replace(item)
}

// pushPopMax adds item to a max-heap, and then removes and returns the largest.
//
//py:function _heapq.heappushpop_max(heap, item, /)
func pushPopMax(t *object.Thread, list *object.List, item object.Value) (object.Value, error) {
	defer t.Unlock()
	return lockHeap(t, list, largestFirst).pushPop(item)
}

// buildMax turns a list into a max-heap, in linear time.
//
//py:function _heapq.heapify_max(heap, /)
func buildMax(t *object.Thread, list *object.List) error {
	defer t.Unlock()
	return lockHeap(t, list, largestFirst).build()
}
