package ctypes

import "github.com/krait/krait/internal/object"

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

//py:slot _PointerData.__init__(value=?, /)
func (d *data) initPointer(t *object.Thread, target object.Value) error {
	if target.IsNull() {
		return d.requireCompletePointer()
	}
	return d.setContents(t, target)
}

//py:getter _PointerData.contents
func (d *data) contents() (*data, error) {
	memory, err := d.itemMemory(0)
	if err != nil {
		return nil, err
	}
	return d.ctype.item.view(memory, d), nil
}

//py:setter _PointerData.contents deletable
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
	return d.point(t, d.memory, addressOf(object.Cast[data](value).memory), value)
}

// holdsAddress reports whether an instance is an address, as opposed to being at one.
func (c *ctype) holdsAddress() bool {
	return c.kind == pointerKind || c.kind == functionKind || c.kind == scalarKind && c.scalar.isPointer()
}

// asPointer converts an argument to void *. The address is good for as long as target is alive.
func asPointer(t *object.Thread, value object.Value) (address int, target object.Value, err error) {
	if value, err = asParameter(t, value); err != nil {
		return 0, object.Null, err
	}
	if r, ok := object.As[reference](value, referenceType); ok {
		return addressOf(object.Cast[data](r.target).memory) + r.offset, value, nil
	}
	d, isData := asData(value)
	switch {
	case isData && d.ctype.holdsAddress():
		return loadAddress(d.memory), value, nil
	case isData && d.ctype.kind == arrayKind:
		return addressOf(d.memory), value, nil
	}
	code, holder := byte('P'), object.New[data](dataType)
	switch value.Kind() {
	case object.KindBytes:
		code = 'z'
	case object.KindStr:
		code = 'Z'
	}
	var memory [pointerSize]byte
	err = holder.storeAddress(t, code, memory[:], value)
	return loadAddress(memory[:]), object.ValueOrNone(holder.kept), err
}
