// Package queue is the _queue module.
package queue

import (
	"slices"
	"time"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

var (
	// There is no item to get.
	emptyError = object.DefineException("_queue.Empty", object.ExceptionType)
	// A first-in, first-out queue with no bound. It is safe to put from a signal handler or a __del__ method.
	queueType = object.Define[simpleQueue]("_queue.SimpleQueue", nil, object.Subclassable|object.Weakrefs)
)

// A queue for passing objects between threads.
//
//py:module _queue
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, emptyError, queueType)
	return nil
}

type simpleQueue struct {
	object.Object
	object.Lock
	items   []object.Value
	waiters []chan struct{} // oldest first; put closes one to say that it is worth looking again
}

//py:slot SimpleQueue.__new__()
func newQueue(cls *object.Type) *simpleQueue { return object.New[simpleQueue](cls) }

// put adds an item. It never waits, and ignores block and timeout.
//
//py:method SimpleQueue.put(item, block=True, timeout=None)
func (q *simpleQueue) put(t *object.Thread, item, _, _ object.Value) error { return q.putNow(t, item) }

// putNow adds an item.
//
//py:method SimpleQueue.put_nowait(item)
func (q *simpleQueue) putNow(t *object.Thread, item object.Value) error {
	if err := t.ReserveValues(1); err != nil {
		return err
	}
	q.items = append(q.items, item)
	q.wakeOne()
	return nil
}

func (q *simpleQueue) wakeOne() {
	if len(q.waiters) > 0 && len(q.items) > 0 {
		close(q.waiters[0])
		q.waiters = slices.Delete(q.waiters, 0, 1)
	}
}

// getNow removes and returns the oldest item, or raises Empty.
//
//py:method SimpleQueue.get_nowait()
func (q *simpleQueue) getNow() (item object.Value, err error) {
	if q.isEmpty() {
		return object.Null, object.NewError(emptyError)
	}
	item, q.items[0] = q.items[0], object.Null
	if len(q.items) == 1 {
		q.items = q.items[:0] // a queue that is kept empty needs no new memory
	} else {
		q.items = q.items[1:]
	}
	return item, nil
}

// get removes and returns the oldest item. If block is true it waits for one,
// for at most timeout seconds unless that is None. Otherwise it raises Empty.
//
//py:method SimpleQueue.get(block=True, timeout=None)
func (q *simpleQueue) get(t *object.Thread, block bool, seconds object.Value) (object.Value, error) {
	var deadline host.Deadline
	if block && !seconds.IsNone() {
		timeout, err := oscall.Duration(t, seconds, time.Second)
		if err != nil {
			return object.Null, err
		} else if timeout < 0 {
			return object.Null, object.ValueError.Errorf("'timeout' must be a non-negative number")
		}
		deadline = host.After(timeout)
	}
	for block && q.isEmpty() {
		arrival := make(chan struct{})
		q.waiters = append(q.waiters, arrival)
		var err error
		t.Blocking(func() { block, err = t.Waker.Wait(arrival, deadline.Remaining()) })
		q.waiters = slices.DeleteFunc(q.waiters, func(c chan struct{}) bool { return c == arrival })
		if err != nil {
			q.wakeOne() // this thread may have been the one told of an item
			if err := t.Poll(); err != nil {
				return object.Null, err
			}
			block = true
		}
	}
	return q.getNow()
}

// isEmpty reports whether the queue has no items.
//
//py:method SimpleQueue.empty()
func (q *simpleQueue) isEmpty() bool { return len(q.items) == 0 }

// size returns the number of items.
//
//py:method SimpleQueue.qsize()
func (q *simpleQueue) size() int { return len(q.items) }

//py:classmethod SimpleQueue.__class_getitem__(item, /)
func alias(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}
