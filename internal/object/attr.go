package object

import "unsafe"

func init() {
	ObjectType.Signature = "()"
	ObjectType.Slots.GetAttribute = (*Thread).GenericGetAttr
	ObjectType.Slots.SetAttr = (*Thread).GenericSetAttr
	ObjectType.Slots.DelAttr = func(t *Thread, self Value, name *Str) error { return t.GenericSetAttr(self, name, Null) }
	TypeType.Slots.GetAttribute = (*Thread).classGetAttr
	TypeType.Slots.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		return t.Construct(Cast[Type](self), args, kw)
	}
}

// ValueOrNone returns the object that p points at, or None if p is nil.
func ValueOrNone[T any](p *T) Value { return Value{unsafe.Pointer(p)}.OrNone() }

// AttrName checks that v can name an attribute.
func AttrName(v Value) (*Str, error) {
	if name, ok := v.AsStr(); ok {
		return name, nil
	}
	return nil, TypeError.Errorf("attribute name must be string, not '%s'", v.TypeName())
}

// NoAttribute is the error for a missing attribute.
func NoAttribute(v Value, name *Str) *Exception {
	// Programs that probe for attributes make many of these (app_jinja), so the message takes no memory of its own.
	before, owner, after := "'", v.TypeName(), "' object has no attribute '"
	if cls, ok := v.AsType(); ok {
		before, owner, after = "type object '", cls.MessageName(), "' has no attribute '"
	}
	message := make([]byte, 0, maxInlineText)
	for _, part := range [...]string{before, owner, after, name.text, "'"} {
		message = append(message, part...)
	}
	return attributeError(v, name, CopyStr(message))
}

// NewAttributeError returns an AttributeError that remembers what was asked of whom.
func NewAttributeError(v Value, name *Str, message string) *Exception {
	return attributeError(v, name, NewStr(message))
}

func attributeError(v Value, name, message *Str) *Exception {
	exc := NewError(AttributeError, message.Value())
	details := Cast[AttributeException](exc.Value())
	details.Name, details.Target = name.Value(), v
	return exc
}

// GetAttr returns v.name.
func (t *Thread) GetAttr(v Value, name *Str) (Value, error) {
	value, err := t.findAttr(v, name)
	switch {
	case err != nil:
		if exc, ok := err.(*Exception); ok && exc.Type().IsSubtype(AttributeError) {
			if details := Cast[AttributeException](exc.Value()); details.Name.IsNull() && details.Target.IsNull() {
				details.Name, details.Target = name.Value(), v
			}
		}
		return Null, err
	case value.IsNull():
		return Null, t.missingAttr(v, name)
	}
	return value, nil
}

func (t *Thread) missingAttr(v Value, name *Str) error {
	if explain := v.Type().Slots.ExplainMissing; explain != nil {
		return explain(t, v, name)
	}
	return NoAttribute(v, name)
}

// LookupAttr returns v.name, or Null in place of an AttributeError.
func (t *Thread) LookupAttr(v Value, name *Str) (Value, error) {
	value, err := t.findAttr(v, name)
	if err != nil {
		return Null, Suppress(err, AttributeError)
	}
	return value, nil
}

func (t *Thread) findAttr(v Value, name *Str) (Value, error) {
	slots := &v.Type().Slots
	value, err := slots.GetAttribute(t, v, name)
	if fallback := slots.GetAttr; fallback != nil && (err == nil && value.IsNull() || Matches(err, AttributeError)) {
		return fallback(t, v, name)
	}
	return value, err
}

// SetAttr assigns v.name.
func (t *Thread) SetAttr(v Value, name *Str, value Value) error {
	t.Fence()
	return v.Type().Slots.SetAttr(t, v, name, value)
}

// DelAttr deletes v.name.
func (t *Thread) DelAttr(v Value, name *Str) error { return v.Type().Slots.DelAttr(t, v, name) }

// IsDataDescriptor reports whether instances of typ take precedence over an object's own attributes.
func (typ *Type) IsDataDescriptor() bool { return typ.Slots.Set != nil || typ.Slots.Delete != nil }

// Bind applies the descriptor protocol to something found in a class. The
// instance is Null for an access through the class.
func (t *Thread) Bind(found, instance Value, owner *Type) (Value, error) {
	if get := found.Type().Slots.Get; get != nil {
		return get(t, found, instance, owner)
	}
	return found, nil
}

// GenericGetAttr is object.__getattribute__. It returns Null if there is no such attribute.
func (t *Thread) GenericGetAttr(v Value, name *Str) (Value, error) {
	typ := v.Type()
	found := typ.Lookup(name)
	if found.IsNull() {
		return v.OwnAttr(name), nil
	}
	if descriptor := found.Type(); descriptor.Slots.Get == nil || !descriptor.IsDataDescriptor() {
		if own := v.OwnAttr(name); !own.IsNull() {
			return own, nil
		}
	}
	return t.Bind(found, v, typ)
}

// GenericSetAttr is object.__setattr__, or object.__delattr__ if value is Null.
func (t *Thread) GenericSetAttr(v Value, name *Str, value Value) error {
	t.Fence()
	typ := v.Type()
	found := typ.Lookup(name)
	if !found.IsNull() && found.Type().IsDataDescriptor() {
		return t.SetThroughDescriptor(found, v, value)
	}
	switch {
	case typ.Flags&HasDict == 0 && !found.IsNull():
		return AttributeError.Errorf("'%s' object attribute '%s' is read-only", typ.MessageName(), name)
	case typ.Flags&HasDict == 0 && typ.Flags&GenericSetAttr != 0:
		return NewAttributeError(v, name,
			"'"+typ.MessageName()+"' object has no attribute '"+name.text+"' and no __dict__ for setting new attributes")
	case typ.Flags&HasDict == 0:
		return NoAttribute(v, name)
	case !value.IsNull():
		return t.SetOwnAttr(v, name, value)
	case t.deleteFromShape(v, name):
	case v.OwnAttr(name).IsNull() || t.InstanceDict(v).DeleteStr(t, name).IsNull():
		return NoAttribute(v, name)
	}
	return nil
}

// SetThroughDescriptor calls a data descriptor's __set__, or its __delete__ if value is Null.
func (t *Thread) SetThroughDescriptor(descriptor, instance, value Value) error {
	slots := &descriptor.Type().Slots
	if value.IsNull() {
		if remove := slots.Delete; remove != nil {
			return remove(t, descriptor, instance)
		}
		return AttributeError.Errorf("__delete__")
	}
	if set := slots.Set; set != nil {
		return set(t, descriptor, instance, value)
	}
	return AttributeError.Errorf("__set__")
}

// classGetAttr is type.__getattribute__.
func (t *Thread) classGetAttr(v Value, name *Str) (Value, error) {
	cls, meta := Cast[Type](v), v.Type()
	inMeta := meta.Lookup(name)
	if inMeta.IsNull() || !inMeta.Type().IsDataDescriptor() || inMeta.Type().Slots.Get == nil {
		if found := cls.Lookup(name); !found.IsNull() {
			return t.Bind(found, Null, cls)
		}
	}
	if inMeta.IsNull() {
		return Null, nil
	}
	return t.Bind(inMeta, v, meta)
}

// LookupSpecial returns a method of v's class, bound to v, or Null. Like the
// operators, it ignores v's own attributes.
func (t *Thread) LookupSpecial(v Value, name *Str) (Value, error) {
	typ := v.Type()
	found := typ.Lookup(name)
	if found.IsNull() {
		return Null, nil
	}
	return t.Bind(found, v, typ)
}

// FindMethod is GetAttr for a call. If unbound is true, the method still needs v
// as its first argument, and no bound method was made.
func (t *Thread) FindMethod(v Value, name *Str) (method Value, unbound bool, err error) {
	if typ := v.Type(); typ.Flags&GenericGetAttr != 0 {
		if found := typ.Lookup(name); !found.IsNull() && found.Type().Flags&BindsLikeFunction != 0 {
			if own := v.OwnAttr(name); !own.IsNull() {
				return own, false, nil
			}
			return found, true, nil
		}
	}
	method, err = t.GetAttr(v, name)
	return method, false, err
}
