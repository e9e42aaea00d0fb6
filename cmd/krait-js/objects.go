//go:build js

package main

import (
	"strings"
	"syscall/js"

	"github.com/krait/krait/internal/object"
)

var (
	// A JavaScript object. Its properties are attributes and items.
	objectType = object.Define[jsObject]("js.Object", nil, 0)
	// JavaScript threw something, which is the attribute value.
	errorType = object.DefineException("js.Error", object.ExceptionType)

	nameThrown = object.Intern("value")
)

type jsObject struct {
	object.Object
	reference func() js.Value // a closure, so that no walk of the heap reads it
}

func newObject(reference js.Value) object.Value {
	o := object.New[jsObject](objectType)
	o.reference = func() js.Value { return reference }
	return o.Value()
}

// raiseThrown raises what JavaScript threw. A Python exception that only passed through is itself again.
func raiseThrown(t *object.Thread, thrown, description object.Value) error {
	if exception, ok := thrown.AsException(); ok {
		return exception
	}
	exception := object.NewError(errorType, description)
	t.InstanceDict(exception.Value()).SetStr(t, nameThrown, thrown)
	return exception
}

// Work with the objects that JavaScript has passed to Python.
//
//py:module js
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, objectType, errorType)
	return nil
}

// wait returns the value of a promise once it has one, and lets JavaScript run meanwhile.
//
//py:function js.wait(promise, /)
func wait(t *object.Thread, promise object.Value) (object.Value, error) {
	return operate(t, "wait", promise)
}

// construct is JavaScript's new.
//
//py:function js.new(constructor, /, *args)
func construct(t *object.Thread, constructor object.Value, args []object.Value) (object.Value, error) {
	return operate(t, "construct", append([]object.Value{constructor}, args...)...)
}

func (o *jsObject) has(t *object.Thread, key object.Value) (bool, error) {
	found, err := operate(t, "has", o.Value(), key)
	return err == nil && found.IsTrue(), err
}

//py:slot Object.__getattr__
func (o *jsObject) getAttr(t *object.Thread, name *object.Str) (object.Value, error) {
	// What Python's protocols look for is not JavaScript's __proto__ and its like.
	if strings.HasPrefix(name.Text(), "__") {
		return object.Null, object.NoAttribute(o.Value(), name)
	}
	return o.property(t, name.Value(), func() error { return object.NoAttribute(o.Value(), name) })
}

//py:slot Object.__getitem__
func (o *jsObject) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	return o.property(t, key, func() error { return object.MissingKey(key) })
}

func (o *jsObject) property(t *object.Thread, key object.Value, missing func() error) (object.Value, error) {
	v, err := operate(t, "get", o.Value(), key)
	if err != nil || !v.IsNone() {
		return v, err
	}
	found, err := o.has(t, key)
	if err == nil && !found {
		return object.Null, missing()
	}
	return v, err
}

//py:slot Object.__setattr__
func (o *jsObject) setAttr(t *object.Thread, name *object.Str, value object.Value) error {
	return o.setItem(t, name.Value(), value)
}

//py:slot Object.__setitem__
func (o *jsObject) setItem(t *object.Thread, key, value object.Value) error {
	_, err := operate(t, "set", o.Value(), key, value)
	return err
}

//py:slot Object.__call__(*args)
func (o *jsObject) call(t *object.Thread, args []object.Value) (object.Value, error) {
	return operate(t, "call", append([]object.Value{o.Value()}, args...)...)
}

// iter takes all the items at once.
//
//py:slot Object.__iter__
func (o *jsObject) iter(t *object.Thread) (object.Value, error) {
	items, err := operate(t, "items", o.Value())
	if err != nil {
		return object.Null, err
	}
	return t.Iter(items)
}

//py:slot Object.Equality
func (o *jsObject) equal(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(objectType) {
		return object.NotImplemented, nil
	}
	same, err := operate(t, "same", o.Value(), other)
	return object.Bool(same.IsTrue() == (op == object.Equal)), err
}

//py:slot Object.__repr__
func (o *jsObject) repr(t *object.Thread) (object.Value, error) {
	return operate(t, "describe", o.Value())
}
