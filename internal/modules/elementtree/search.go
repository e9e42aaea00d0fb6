package elementtree

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

// isPlainTag reports whether a path only names a child's tag, so that ElementPath need not read it.
func isPlainTag(path, namespaces object.Value) bool {
	s, ok := path.AsStr()
	if !ok || !namespaces.IsNone() || strings.HasPrefix(s.Text(), "{}") || strings.HasPrefix(s.Text(), "{*}") {
		return false
	}
	inNamespace := false
	for _, c := range []byte(s.Text()) {
		switch c {
		case '{', '}':
			inNamespace = c == '{'
		case '/', '*', '[', '@', '.':
			if !inNamespace {
				return false
			}
		}
	}
	return true
}

func (e *element) byPath(t *object.Thread, function string, args ...object.Value) (object.Value, error) {
	return t.CallImported("xml.etree.ElementPath", function, append([]object.Value{e.Value()}, args...)...)
}

func (e *element) hasTag(t *object.Thread, tag object.Value) (bool, error) {
	if own := e.tag; own.Is(object.StrType) && tag.Is(object.StrType) {
		return object.Cast[object.Str](own).Text() == object.Cast[object.Str](tag).Text(), nil
	}
	return t.Equal(e.tag, tag)
}

// nextWithTag returns the first child from position i on that has the tag, or nil, and the position after it.
func (e *element) nextWithTag(t *object.Thread, tag object.Value, i int) (*element, int, error) {
	for ; ; i++ {
		child := e.child(t, i)
		if child == nil {
			return nil, i, nil
		}
		if same, err := child.hasTag(t, tag); same || err != nil {
			return child, i + 1, err
		}
	}
}

// find returns the first element that matches a tag or a path, or None.
//
//py:method Element.find(path, namespaces=None) nolock
func (e *element) find(t *object.Thread, path, namespaces object.Value) (object.Value, error) {
	if !isPlainTag(path, namespaces) {
		return e.byPath(t, "find", path, namespaces)
	}
	child, _, err := e.nextWithTag(t, path, 0)
	return object.ValueOrNone(child), err
}

// findText returns the text of the element that find would, "" if it has none, or the default if there is no such element.
//
//py:method Element.findtext(path, default=None, namespaces=None) nolock
func (e *element) findText(t *object.Thread, path, fallback, namespaces object.Value) (object.Value, error) {
	if !isPlainTag(path, namespaces) {
		return e.byPath(t, "findtext", path, fallback, namespaces)
	}
	child, _, err := e.nextWithTag(t, path, 0)
	if child == nil {
		return fallback, err
	} else if text := child.text; !text.IsNone() {
		return text, err
	}
	return object.EmptyStr.Value(), err
}

// findAll returns a list of the elements that match a tag or a path.
//
//py:method Element.findall(path, namespaces=None) nolock
func (e *element) findAll(t *object.Thread, path, namespaces object.Value) (object.Value, error) {
	if !isPlainTag(path, namespaces) {
		return e.byPath(t, "findall", path, namespaces)
	}
	found := object.NewList()
	child, i, err := e.nextWithTag(t, path, 0)
	for ; child != nil && err == nil; child, i, err = e.nextWithTag(t, path, i) {
		if err := found.Append(t, child.Value()); err != nil {
			return object.Null, err
		}
	}
	return found.Value(), err
}

// iterFind yields the elements that findall would return.
//
//py:method Element.iterfind(path, namespaces=None) nolock
func (e *element) iterFind(t *object.Thread, path, namespaces object.Value) (object.Value, error) {
	return e.byPath(t, "iterfind", path, namespaces)
}

var walkType = object.Define[walk]("_elementtree._element_iterator", nil, 0)

//py:iterator _element_iterator

// A walk yields the elements of a subtree in document order, or their text.
type walk struct {
	object.Object
	object.Lock
	root     *element // until it has been visited
	path     []visit
	tag      object.Value // the one wanted, or None
	wantText bool
}

type visit struct {
	parent *element
	next   int
}

// iter yields this element and its descendants, or those of them that have the tag.
//
//py:method Element.iter(tag=None) nolock
func (e *element) iter(tag object.Value) *walk {
	if s, ok := tag.AsStr(); ok && s.Text() == "*" {
		tag = object.None
	}
	w := object.New[walk](walkType)
	w.root, w.tag = e, tag
	return w
}

// iterText yields all the text inside this element.
//
//py:method Element.itertext() nolock
func (e *element) iterText() *walk {
	w := e.iter(object.None)
	w.wantText = true
	return w
}

// step returns the next element to be entered or left, or nil.
func (w *walk) step(t *object.Thread) (e *element, entering bool) {
	if e, w.root = w.root, nil; e == nil && len(w.path) > 0 {
		top := &w.path[len(w.path)-1]
		if e = top.parent.child(t, top.next); e == nil {
			e, w.path = top.parent, w.path[:len(w.path)-1]
			return e, false
		}
		top.next++
	}
	if e != nil {
		w.path = append(w.path, visit{parent: e})
	}
	return e, true
}

//py:slot _element_iterator.__next__
func (w *walk) next(t *object.Thread) (object.Value, error) {
	for {
		e, entering := w.step(t)
		if e == nil {
			return object.Null, nil
		}
		var err error
		item, wanted := e.Value(), entering
		switch {
		case !w.wantText && wanted && !w.tag.IsNone():
			wanted, err = e.hasTag(t, w.tag)
		case !w.wantText:
		case entering && (e.tag.IsNone() || e.tag.Kind() == object.KindStr): // a comment's text is not the document's
			item = e.text
			wanted, err = t.Truth(item)
		case !entering && len(w.path) > 0:
			item = e.tail
			wanted, err = t.Truth(item)
		default:
			wanted = false
		}
		if err == nil && entering { // an element may be its own descendant
			if err = t.Reserve(2 * object.WordSize); err == nil {
				err = t.Poll()
			}
		}
		if wanted || err != nil {
			return item, err
		}
	}
}
