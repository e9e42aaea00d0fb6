package elementtree

import "github.com/krait/krait/internal/object"

// An XML element: a tag, attributes, text, a sequence of child elements, and the tail of text that follows it.
var elementType = object.Define[element]("xml.etree.ElementTree.Element", nil, object.Subclassable|object.Weakrefs)

type element struct {
	object.Object
	object.Lock
	tag, text, tail object.Value
	attributes      *object.Dict // nil if there are none yet
	children        *object.List // likewise
}

//py:field Element.tag tag
//py:field Element.text text
//py:field Element.tail tail

func makeElement(cls *object.Type, tag object.Value, attributes *object.Dict) *element {
	e := object.New[element](cls)
	e.tag, e.text, e.tail, e.attributes = tag, object.None, object.None, attributes
	return e
}

//py:slot Element.__new__(*args, **kwargs)
func newElement(cls *object.Type, _ []object.Value, _ *object.Tuple) *element {
	return makeElement(cls, object.None, nil)
}

// mergeAttributes returns a new dict of what a constructor was given, or nil if that is nothing.
func mergeAttributes(t *object.Thread, given, extra *object.Dict) (*object.Dict, error) {
	if given == nil && extra != nil {
		if named := extra.DeleteStr(t, nameAttrib); !named.IsNull() {
			var err error
			if given, err = asAttributes(named); err != nil {
				return nil, err
			}
		}
	}
	if given.Len() == 0 {
		return extra, nil
	}
	merged := given.Copy()
	if extra == nil {
		return merged, nil
	}
	_, err := merged.Update(t, extra.Value(), nil)
	return merged, err
}

var nameAttrib = object.Intern("attrib")

func asAttributes(v object.Value) (*object.Dict, error) {
	if attributes, ok := v.AsDict(); ok {
		return attributes, nil
	}
	return nil, object.TypeError.Errorf("attrib must be dict, not %s", v.TypeName())
}

//py:slot Element.__init__(tag, attrib=?, /, **extra)
func (e *element) init(t *object.Thread, tag object.Value, given, extra *object.Dict) error {
	attributes, err := mergeAttributes(t, given, extra)
	if err == nil {
		e.tag, e.text, e.tail, e.attributes = tag, object.None, object.None, attributes
	}
	return err
}

// subElement makes an element, and appends it to parent.
//
//py:function _elementtree.SubElement(parent, tag, attrib=?, /, **extra)
func subElement(t *object.Thread, parent *element, tag object.Value, given, extra *object.Dict) (*element, error) {
	attributes, err := mergeAttributes(t, given, extra)
	if err != nil {
		return nil, err
	}
	child := makeElement(elementType, tag, attributes)
	return child, parent.append(t, child)
}

// makeAnother returns a new element. SubElement is usually a better way.
//
//py:method Element.makeelement(tag, attrib, /)
func makeAnother(_, tag object.Value, attributes *object.Dict) *element {
	return makeElement(elementType, tag, attributes.Copy())
}

func assign(field *object.Value, v object.Value) error {
	if v.IsNull() {
		return errUndeletable()
	}
	*field = v
	return nil
}

func errUndeletable() error { return object.AttributeError.Errorf("can't delete element attribute") }

//py:setter Element.tag deletable
func (e *element) setTag(v object.Value) error { return assign(&e.tag, v) }

//py:setter Element.text deletable
func (e *element) setText(v object.Value) error { return assign(&e.text, v) }

//py:setter Element.tail deletable
func (e *element) setTail(v object.Value) error { return assign(&e.tail, v) }

// attrib is the dict of the element's attributes.
//
//py:getter Element.attrib
func (e *element) attrib(t *object.Thread) *object.Dict {
	t.Lock(&e.Lock)
	defer t.Unlock()
	if e.attributes == nil {
		e.attributes = object.NewDict()
	}
	return e.attributes
}

//py:setter Element.attrib deletable
func (e *element) setAttrib(v object.Value) error {
	if v.IsNull() {
		return errUndeletable()
	}
	attributes, err := asAttributes(v)
	if err == nil {
		e.attributes = attributes
	}
	return err
}

// get returns the value of an attribute, or the default.
//
//py:method Element.get(key, default=None) nolock
func (e *element) get(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	if attributes := e.attributes; attributes != nil {
		if value, err := attributes.Get(t, key); err != nil || !value.IsNull() {
			return value, err
		}
	}
	return fallback, nil
}

// set gives an attribute a value.
//
//py:method Element.set(key, value, /) nolock
func (e *element) set(t *object.Thread, key, value object.Value) error {
	return e.attrib(t).Set(t, key, value)
}

func (e *element) listAttributes(t *object.Thread, show func(key, value object.Value) object.Value) (*object.List, error) {
	attributes := e.attributes
	list := object.NewListWithRoom(attributes.Len())
	for key, value := range attributes.All {
		if err := list.Append(t, show(key, value)); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// keys returns a list of the attributes' names.
//
//py:method Element.keys()
func (e *element) keys(t *object.Thread) (*object.List, error) {
	return e.listAttributes(t, func(key, _ object.Value) object.Value { return key })
}

// items returns a list of the attributes, as pairs of a name and a value.
//
//py:method Element.items()
func (e *element) items(t *object.Thread) (*object.List, error) {
	return e.listAttributes(t, func(key, value object.Value) object.Value { return object.NewPair(key, value).Value() })
}

// clear removes the children, the attributes, the text and the tail.
//
//py:method Element.clear()
func (e *element) clear() {
	e.text, e.tail, e.attributes, e.children = object.None, object.None, nil, nil
}

//py:slot Element.__repr__
func (e *element) repr(t *object.Thread) (string, error) {
	if !t.EnterRepr(e.Value()) {
		return "", object.RuntimeError.Errorf("reentrant call inside %s.__repr__", e.Value().TypeName())
	}
	defer t.LeaveRepr(e.Value())
	return t.Sprintf("<Element %s at %#x>", e.tag, e.Value().Bits())
}

// copy returns an element with the same children, and the very same dict of attributes.
//
//py:method Element.__copy__()
func (e *element) copy(t *object.Thread) (twin *element, err error) {
	twin = makeElement(elementType, e.tag, e.attributes)
	twin.text, twin.tail = e.text, e.tail
	twin.children, err = t.CopyList(e.childItems())
	return twin, err
}

// deepCopy returns a copy of the whole subtree.
//
//py:method Element.__deepcopy__(memo, /) nolock
func (e *element) deepCopy(t *object.Thread, memo *object.Dict) (_ *element, err error) {
	if err := t.Enter(" in Element.__deepcopy__"); err != nil {
		return nil, err
	}
	defer t.Leave()
	copyOf := func(v object.Value) object.Value {
		if err == nil && !v.IsNone() && !v.Is(object.StrType) {
			v, err = t.CallImported("copy", "deepcopy", v, memo.Value())
		}
		return v
	}
	twin := makeElement(elementType, copyOf(e.tag), nil)
	twin.text, twin.tail = copyOf(e.text), copyOf(e.tail)
	if attributes := e.attributes; attributes.Len() > 0 {
		if copied := copyOf(attributes.Value()); err == nil {
			twin.attributes, err = asAttributes(copied)
		}
	}
	for i := 0; err == nil && e.child(t, i) != nil; i++ {
		if child := copyOf(object.ValueOrNone(e.child(t, i))); err == nil {
			err = twin.appendValue(t, child)
		}
	}
	return twin, err
}

// state returns what pickle saves, in the form that the library's own Element has.
//
//py:method Element.__getstate__()
func (e *element) state(t *object.Thread) (*object.Dict, error) {
	children, err := t.CopyList(e.childItems())
	if err != nil {
		return nil, err
	}
	state := object.NewDict()
	state.SetText(t, "tag", e.tag)
	state.SetText(t, "_children", children.Value())
	state.SetStr(t, nameAttrib, e.attrib(t).Value())
	state.SetText(t, "text", e.text)
	state.SetText(t, "tail", e.tail)
	return state, nil
}

// setState restores what __getstate__ returned.
//
//py:method Element.__setstate__(state, /)
func (e *element) setState(t *object.Thread, v object.Value) error {
	if !v.Is(object.DictType) {
		return t.Errorf(object.TypeError, "Don't know how to unpickle \"%s\" as an Element", v)
	}
	state := object.Cast[object.Dict](v)
	tag, children, attributes := state.GetText("tag"), state.GetText("_children"), state.GetStr(nameAttrib)
	if tag.IsNull() {
		return object.TypeError.Errorf("tag may not be NULL")
	}
	e.tag, e.text, e.tail = tag, state.GetText("text").OrNone(), state.GetText("tail").OrNone()
	if !children.IsNull() {
		if children.Kind() != object.KindList {
			return object.TypeError.Errorf("'_children' is not a list")
		}
		list, err := elementsOf(t, children, "")
		if err != nil {
			return err
		}
		e.children = list
	}
	if attributes.IsNull() {
		return nil
	}
	return e.setAttrib(attributes)
}
