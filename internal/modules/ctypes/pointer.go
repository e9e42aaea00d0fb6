//go:build linux && (amd64 || arm64)

package ctypes

import (
	"fmt"
	"strings"

	"github.com/krait/krait/internal/object"
)

//py:slot PyCPointerType.__init__(*args, **kwargs)
func initPointerClass(t *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) error {
	if _, err := attach(t, class, pointerType, pointerKind, pointerSize, pointerSize, "B"); err != nil {
		return err
	}
	item, err := t.LookupAttr(class, nameItem)
	if item.IsNull() {
		return err
	}
	return completePointer(t, class, item)
}

// completePointer says which class a class of pointers points at.
//
//py:method PyCPointerType.set_type(type, /)
func completePointer(t *object.Thread, class, itemClass object.Value) error {
	c, err := concrete(class)
	if err != nil {
		return err
	}
	item := typeOf(itemClass)
	switch {
	case item == nil:
		return t.Errorf(object.TypeError, "%s must have storage info", itemClass)
	case c.kind != pointerKind:
		return t.Errorf(object.TypeError, "%s is not a class of pointers", class)
	}
	c.item, c.format = item, "&"+item.format
	if item.shape != nil {
		c.format = "&" + strings.NewReplacer("[", "(", " ", ",", "]", ")").Replace(fmt.Sprint(item.shape)) + item.format
	}
	c.class.SetClassAttr(t, nameItem, itemClass)
	if item.pointer.IsNull() {
		item.pointer = class
	}
	return nil
}

func (d *data) requireCompletePointer() error {
	if err := d.require(pointerKind); err != nil || d.ctype.item != nil {
		return err
	}
	return object.TypeError.Errorf("Cannot create instance: has no _type_")
}

//py:slot _Pointer.__init__(value=?, /)
func (d *data) initPointer(t *object.Thread, target object.Value) error {
	if target.IsNull() {
		return d.requireCompletePointer()
	}
	return d.setContents(t, target)
}

//py:getter _Pointer.contents
func (d *data) contents() (*data, error) {
	memory, err := d.itemMemory(0)
	if err != nil {
		return nil, err
	}
	return d.ctype.item.view(memory, d, 0), nil
}

//py:setter _Pointer.contents deletable
func (d *data) setContents(t *object.Thread, value object.Value) error {
	if err := d.requireCompletePointer(); err != nil {
		return err
	}
	if value.IsNull() {
		return object.TypeError.Errorf("Pointer does not support item deletion")
	}
	if !value.IsInstance(d.ctype.item.class) {
		return object.TypeError.Errorf("expected %s instead of %s", d.ctype.item.class.MessageName(), value.TypeName())
	}
	d.point(t, targetIndex, d.memory, addressOf(object.Cast[data](value).memory), value)
	return nil
}

// holdsAddress reports whether an instance is an address, as opposed to being at one.
func (c *ctype) holdsAddress() bool {
	return c.kind == pointerKind || c.kind == functionKind || c.kind == scalarKind && c.scalar.isPointer()
}
