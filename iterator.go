package krait

import (
	"iter"
	"reflect"
	"sync/atomic"

	"github.com/krait/krait/internal/object"
)

// isIterator reports whether a function type has the form of iter.Seq or iter.Seq2. Only
// a named one counts, since func(func(T) bool) is also how a callback is passed.
func isIterator(typ reflect.Type) bool { return typ.Name() != "" && (typ.CanSeq() || typ.CanSeq2()) }

// yieldsErrors reports whether an iterator's second value is an error.
func yieldsErrors(typ reflect.Type) bool { return typ.CanSeq2() && typ.In(0).In(1) == errorType }

// A goIterator is a Go sequence in Python. Closures hide the host's data from walks of the heap.
type goIterator struct {
	object.Object
	running atomic.Bool
	advance func(t *object.Thread) (object.Value, error)
	stop    func(t *object.Thread) error
}

var goIteratorType = object.Define[goIterator]("go_iterator", nil, 0)

//py:iterator go_iterator

//py:slot go_iterator.__next__
func (it *goIterator) next(t *object.Thread) (object.Value, error) {
	if it.running.Swap(true) {
		return object.Null, object.ValueError.Errorf("iterator already executing")
	}
	defer it.running.Store(false)
	return it.advance(t)
}

// finalize lets a sequence that was left unfinished clean up.
//
//py:slot go_iterator.__del__
func (it *goIterator) finalize(t *object.Thread) error {
	if it.running.Swap(true) {
		return nil
	}
	defer it.running.Store(false)
	return it.stop(t)
}

func (e toPython) iterator(seq reflect.Value) object.Value {
	py, fallible := e.py, yieldsErrors(seq.Type())
	pull, stop := iter.Pull(func(yield func([]reflect.Value) bool) {
		seq.Call([]reflect.Value{reflect.MakeFunc(seq.Type().In(0), func(item []reflect.Value) []reflect.Value {
			return []reflect.Value{reflect.ValueOf(yield(item))}
		})})
	})
	it := object.New[goIterator](goIteratorType)
	it.advance = func(t *object.Thread) (object.Value, error) {
		var item []reflect.Value
		more := false
		err := py.outside(t, nil, func() (err error) {
			if item, more = pull(); more && fallible {
				err, _ = item[1].Interface().(error)
				item = item[:1]
			}
			return err
		})
		if err != nil || !more {
			return object.Null, err
		}
		return toPython{py: py, t: t}.results(item)
	}
	it.stop = func(t *object.Thread) error {
		if err := runDetached(t, nil, func() error { stop(); return nil }); err != nil {
			return py.exception(t, err)
		}
		return nil
	}
	e.t.Watch(it.Value())
	return it.Value()
}

// iterator makes a Go sequence that takes each item from a Python iterable when it is wanted.
func (i *toGo) iterator(target reflect.Value, v object.Value) error {
	if !v.IsIterable() {
		return mismatch(v, target)
	}
	iterable, yieldType, fallible := i.wrap(v), target.Type().In(0), yieldsErrors(target.Type())
	parts := yieldType.NumIn()
	if fallible {
		parts--
	}
	target.Set(reflect.MakeFunc(target.Type(), func(yield []reflect.Value) []reflect.Value {
		var iterator object.Value
		for {
			item, ended := newValues(yieldType.NumIn(), yieldType.In), false
			err := iterable.inspect(func(i *toGo) (err error) {
				if iterator.IsNull() {
					if iterator, err = i.t.Iter(v); err != nil {
						return err
					}
				}
				next, err := i.t.Next(iterator)
				if ended = next.IsNull(); ended {
					return err
				}
				return i.results(item[:parts], next)
			})
			if ended && err == nil || !yield[0].Call(deliver(item, err, fallible))[0].Bool() || err != nil {
				return nil
			}
		}
	}))
	return nil
}
