package elementtree

import (
	"cmp"
	"slices"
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
	own := e.tag
	if own.Is(object.StrType) && tag.Is(object.StrType) {
		return object.Cast[object.Str](own).Equal(object.Cast[object.Str](tag)), nil
	}
	return t.Equal(own, tag)
}

// nextWithTag returns the first child from position i on that has the tag, or nil, and the position after it.
func (e *element) nextWithTag(t *object.Thread, tag object.Value, i int) (*element, int, error) {
	for ; ; i++ {
		child := e.child(t, i)
		if child == nil || child.tag == tag {
			return child, i + 1, nil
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
	found := object.ScratchValues.Take(t)
	child, i, err := e.nextWithTag(t, path, 0)
	for ; child != nil && err == nil; child, i, err = e.nextWithTag(t, path, i) {
		found = append(found, child.Value())
	}
	list, copyErr := t.CopyList(found)
	object.ScratchValues.PutBack(t, found)
	return object.ValueOrNone(list), cmp.Or(err, copyErr)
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
	current  visit    // the innermost open element, if any
	outer    []visit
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
func (w *walk) step(t *object.Thread) (e *element, entering bool, err error) {
	parent := w.current.parent
	if parent == nil {
		e, w.root = w.root, nil
		w.current = visit{parent: e}
		return e, true, nil
	}
	if e = parent.child(t, w.current.next); e == nil {
		if w.current = (visit{}); len(w.outer) > 0 {
			w.current, w.outer = w.outer[len(w.outer)-1], w.outer[:len(w.outer)-1]
		}
		return parent, false, nil
	}
	if len(w.outer) == cap(w.outer) { // an element may be its own descendant
		const usualDepth = 4
		if err := t.ReserveValues(4 * len(w.outer)); err != nil {
			return nil, false, err
		}
		w.outer = slices.Grow(w.outer, max(len(w.outer), usualDepth))
	}
	w.outer, w.current = append(w.outer, visit{parent, w.current.next + 1}), visit{parent: e}
	return e, true, nil
}

//py:slot _element_iterator.__next__
func (w *walk) next(t *object.Thread) (object.Value, error) {
	for {
		e, entering, err := w.step(t)
		if e == nil {
			return object.Null, err
		}
		item, wanted := e.Value(), false
		switch {
		case w.wantText:
			if item = w.textAt(e, entering); !item.IsNone() {
				wanted, err = t.Truth(item)
			}
		case !entering:
			continue
		case w.tag.IsNone() || w.tag == e.tag:
			wanted = true
		default:
			wanted, err = e.hasTag(t, w.tag)
		}
		if wanted || err != nil {
			return item, err
		} else if err := t.Poll(); err != nil {
			return object.Null, err
		}
	}
}

// textAt returns the text that follows the start or the end of an element, or None.
func (w *walk) textAt(e *element, entering bool) object.Value {
	switch tag := e.tag; {
	case entering && (tag.Kind() == object.KindStr || tag.IsNone()): // a comment's text is not the document's
		return e.text
	case !entering && w.current.parent != nil:
		return e.tail
	}
	return object.None
}
