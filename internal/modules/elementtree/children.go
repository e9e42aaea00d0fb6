package elementtree

import "github.com/krait/krait/internal/object"

// childList returns the list of children, to be changed.
func (e *element) childList(t *object.Thread) *object.List {
	if children := e.children; children != nil {
		return children
	}
	t.Lock(&e.Lock)
	defer t.Unlock()
	if e.children == nil {
		e.children = object.NewListWithRoom(3)
	}
	return e.children
}

// childItems returns a view of the children.
func (e *element) childItems() []object.Value {
	if children := e.children; children != nil {
		return children.Items()
	}
	return nil
}

// child returns nil if there is no such child.
func (e *element) child(t *object.Thread, i int) *element {
	if children := e.children; children != nil && i < children.Len() {
		// The collector's functions can hand a program the list itself, so its items are checked.
		if child, sure := children.Peek(i); sure && child.Is(elementType) {
			return object.Cast[element](child)
		}
		child, _ := object.As[element](children.Get(t, i).OrNone(), elementType)
		return child
	}
	return nil
}

func checkElement(v object.Value) error {
	if !v.IsInstance(elementType) {
		return object.TypeError.Errorf("expected an Element, not %q", v.TypeName())
	}
	return nil
}

// elementsOf returns a new list of the items of an iterable, which must all be elements.
func elementsOf(t *object.Thread, iterable object.Value, notIterable string) (*object.List, error) {
	if !iterable.IsIterable() {
		return nil, object.TypeError.Errorf("%s", notIterable)
	}
	list, err := t.ToList(iterable)
	for i := 0; err == nil && i < list.Len(); i++ {
		err = checkElement(list.Get(t, i).OrNone())
	}
	return list, err
}

//py:slot Element.__len__ nolock
func (e *element) length() int { return len(e.childItems()) }

//py:slot Element.__bool__ nolock
func (e *element) hasChildren(t *object.Thread) (bool, error) {
	return e.length() > 0, t.Warnf(object.DeprecationWarning, "Testing an element's truth value will always return True in future versions.  "+
		"Use specific 'len(elem)' or 'elem is not None' test instead.")
}

// position resolves an index, which may count from the end.
func (e *element) position(t *object.Thread, key object.Value, role string) (int, error) {
	if !key.HasIndex() {
		return 0, object.TypeError.Errorf("element indices must be integers")
	}
	i, err := t.IndexOr(key, object.IndexError)
	if i < 0 {
		i += e.length()
	}
	if err == nil && uint(i) >= uint(e.length()) {
		err = object.NewError(object.IndexError, object.StrValue(role))
	}
	return i, err
}

const (
	outOfRange           = "child index out of range"
	assignmentOutOfRange = "child assignment index out of range"
)

//py:slot Element.__getitem__ nolock
func (e *element) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	if key.IsSmallInt() && key.SmallInt() >= 0 {
		if child := e.child(t, key.SmallInt()); child != nil {
			return child.Value(), nil
		}
	} else if key.Kind() == object.KindSlice {
		return t.GetItem(e.childList(t).Value(), key)
	}
	i, err := e.position(t, key, outOfRange)
	return object.ValueOrNone(e.child(t, i)), err
}

//py:slot Element.__setitem__ nolock
func (e *element) setItem(t *object.Thread, key, value object.Value) error {
	if key.Kind() == object.KindSlice {
		children, err := elementsOf(t, value, "assignment expects an iterable")
		if err != nil {
			return err
		}
		return t.SetItem(e.childList(t).Value(), key, children.Value())
	}
	i, err := e.position(t, key, assignmentOutOfRange)
	if err == nil {
		if err = checkElement(value); err == nil {
			e.childList(t).Set(t, i, value)
		}
	}
	return err
}

//py:slot Element.__delitem__ nolock
func (e *element) deleteItem(t *object.Thread, key object.Value) error {
	if key.Kind() != object.KindSlice {
		i, err := e.position(t, key, assignmentOutOfRange)
		if key = object.Int(i); err != nil {
			return err
		}
	}
	return t.DelItem(e.childList(t).Value(), key)
}

// append adds a child after the others.
//
//py:method Element.append(subelement, /) nolock
func (e *element) append(t *object.Thread, child *element) error {
	return e.childList(t).Append(t, child.Value())
}

func (e *element) appendValue(t *object.Thread, child object.Value) error {
	if err := checkElement(child); err != nil {
		return err
	}
	return e.childList(t).Append(t, child)
}

// extend appends each element of an iterable.
//
//py:method Element.extend(elements, /) nolock
func (e *element) extend(t *object.Thread, iterable object.Value) error {
	children, err := elementsOf(t, iterable, "'elements' must be an iterable")
	if err != nil {
		return err
	}
	return e.childList(t).Extend(t, children.Items())
}

// insert adds a child before the given position.
//
//py:method Element.insert(index, subelement, /) nolock
func (e *element) insert(t *object.Thread, index int, child *element) error {
	children := e.childList(t)
	index = object.ClipIndex(index, children.Len())
	return children.Splice(t, index, index, []object.Value{child.Value()})
}

// remove takes out the first child that equals subelement.
//
//py:method Element.remove(subelement, /) nolock
func (e *element) remove(t *object.Thread, unwanted *element) error {
	for i := 0; ; i++ {
		child := e.child(t, i)
		if child == nil {
			return object.ValueError.Errorf("Element.remove(x): element not found")
		}
		if same, err := t.Equal(child.Value(), unwanted.Value()); err != nil {
			return err
		} else if same {
			return e.childList(t).Splice(t, i, i+1, nil)
		}
	}
}
