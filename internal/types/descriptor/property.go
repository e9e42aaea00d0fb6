package descriptor

import "github.com/krait/krait/internal/object"

//py:field property.fget Getter
//py:field property.fset Setter
//py:field property.fdel Deleter
//py:field property.__doc__ Doc writable

//py:slot property.__new__(*args, **kwargs)
func newProperty(cls *object.Type, _ []object.Value, _ *object.Tuple) *object.Property {
	return object.New[object.Property](cls)
}

func nullIfNone(v object.Value) object.Value {
	if v.IsNone() {
		return object.Null
	}
	return v
}

//py:slot property.__init__(fget=None, fset=None, fdel=None, doc=None)
func initProperty(t *object.Thread, p *object.Property, getter, setter, deleter, doc object.Value) (err error) {
	p.Getter, p.Setter, p.Deleter = nullIfNone(getter), nullIfNone(setter), nullIfNone(deleter)
	p.Doc, p.Name, p.DocFromGetter = object.Null, object.Null, false
	if doc.IsNone() && !getter.IsNone() {
		if doc, err = t.LookupAttr(getter, nameDoc); err != nil {
			return err
		}
		p.DocFromGetter = !doc.IsAbsent()
	}
	if p.Type() == object.PropertyType {
		p.Doc = doc
		return nil
	}
	// A subclass's own __doc__ hides the field, so the text goes into the instance, if that has room.
	if err = t.SetAttr(p.Value(), nameDoc, doc.OrNone()); p.DocFromGetter {
		return err
	}
	return object.Suppress(err, object.AttributeError)
}

//py:slot property.__get__
func getProperty(t *object.Thread, p *object.Property, instance object.Value, _ *object.Type) (object.Value, error) {
	if instance.IsNull() {
		return p.Value(), nil
	}
	if getter := p.Getter; !getter.IsNull() {
		return t.Call(getter, instance)
	}
	return object.Null, lacksPart(t, p, instance, "getter")
}

//py:slot property.__set__
func setProperty(t *object.Thread, p *object.Property, instance, value object.Value) error {
	if setter := p.Setter; !setter.IsNull() {
		_, err := t.Call(setter, instance, value)
		return err
	}
	return lacksPart(t, p, instance, "setter")
}

//py:slot property.__delete__
func deleteProperty(t *object.Thread, p *object.Property, instance object.Value) error {
	if deleter := p.Deleter; !deleter.IsNull() {
		_, err := t.Call(deleter, instance)
		return err
	}
	return lacksPart(t, p, instance, "deleter")
}

func lacksPart(t *object.Thread, p *object.Property, instance object.Value, part string) error {
	class := object.StrValue(instance.Type().QualifiedName())
	switch name, err := knownName(t, p); {
	case err != nil:
		return err
	case name.IsNull():
		return t.Errorf(object.AttributeError, "property of %s object has no %s", class, part)
	default:
		return t.Errorf(object.AttributeError, "property %s of %s object has no %s", name, class, part)
	}
}

// knownName returns the name that the class gave the property, or else its getter's, or Null.
func knownName(t *object.Thread, p *object.Property) (object.Value, error) {
	if name := p.Name; !name.IsNull() {
		return name, nil
	}
	return wrappedAttribute(t, p.Getter, nameName)
}

//py:getter property.__name__
func propertyName(t *object.Thread, p *object.Property) (object.Value, error) {
	name, err := knownName(t, p)
	if name.IsNull() && err == nil {
		err = object.AttributeError.Errorf("'property' object has no attribute '__name__'")
	}
	return name, err
}

//py:setter property.__name__ deletable
func renameProperty(p *object.Property, name object.Value) { p.Name = name }

// setName records the name under which a class holds the property.
//
//py:method property.__set_name__(*args)
func setName(p *object.Property, args []object.Value) error {
	if len(args) != 2 {
		return object.TypeError.Errorf("__set_name__() takes 2 positional arguments but %d were given", len(args))
	}
	p.Name = args[1]
	return nil
}

//py:getter property.__isabstractmethod__
func propertyIsAbstract(t *object.Thread, p *object.Property) (bool, error) {
	for _, part := range [...]object.Value{p.Getter, p.Setter, p.Deleter} {
		if isAbstract, err := IsAbstract(t, part); isAbstract || err != nil {
			return isAbstract, err
		}
	}
	return false, nil
}

// withGetter returns a copy of the property with another getter.
//
//py:method property.getter(object, /)
func withGetter(t *object.Thread, p *object.Property, getter object.Value) (object.Value, error) {
	return copyProperty(t, p, orElse(getter, p.Getter), p.Setter, p.Deleter)
}

// withSetter returns a copy of the property with another setter.
//
//py:method property.setter(object, /)
func withSetter(t *object.Thread, p *object.Property, setter object.Value) (object.Value, error) {
	return copyProperty(t, p, p.Getter, orElse(setter, p.Setter), p.Deleter)
}

// withDeleter returns a copy of the property with another deleter.
//
//py:method property.deleter(object, /)
func withDeleter(t *object.Thread, p *object.Property, deleter object.Value) (object.Value, error) {
	return copyProperty(t, p, p.Getter, p.Setter, orElse(deleter, p.Deleter))
}

func orElse(v, fallback object.Value) object.Value {
	if v.IsNone() {
		return fallback
	}
	return v
}

func copyProperty(t *object.Thread, p *object.Property, getter, setter, deleter object.Value) (object.Value, error) {
	doc := p.Doc
	if p.DocFromGetter && !getter.IsNull() {
		doc = object.None
	}
	made, err := t.Call(p.Type().Value(), getter.OrNone(), setter.OrNone(), deleter.OrNone(), doc.OrNone())
	if copied, ok := object.As[object.Property](made.OrNone(), object.PropertyType); ok {
		copied.Name = p.Name
	}
	return made, err
}
