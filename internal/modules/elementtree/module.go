// Package elementtree is _elementtree: the elements, tree builder and parser that xml.etree prefers to its own.
//
// An element's children are always elements. Its attributes and its list of children are made when
// first needed, since most elements lack one or the other.
package elementtree

import "github.com/krait/krait/internal/object"

// Input that is not well-formed XML. It has a code, and a position as a line and a column.
var parseError = object.DefineException("xml.etree.ElementTree.ParseError", object.SyntaxError)

// factories make the elements that stand for comments and processing instructions. Null means none.
type factories struct{ comment, instruction object.Value }

var defaultFactories = object.NewState[factories]()

// The fast implementation behind xml.etree.ElementTree.
//
//py:module _elementtree
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, elementType, builderType, parserType, parseError)
	return nil
}

// setFactories chooses how tree builders make comments and processing instructions, and returns the old choices.
//
//py:function _elementtree._set_factories(comment_factory, pi_factory, /)
func setFactories(t *object.Thread, comment, instruction object.Value) (*object.Tuple, error) {
	if !comment.IsNone() && !comment.IsCallable() {
		return nil, object.TypeError.Errorf("Comment factory must be callable, not %s", comment.TypeName())
	} else if !instruction.IsNone() && !instruction.IsCallable() {
		return nil, object.TypeError.Errorf("PI factory must be callable, not %s", instruction.TypeName())
	}
	current := defaultFactories.Of(t)
	old := object.NewPair(current.comment.OrNone(), current.instruction.OrNone())
	current.comment, current.instruction = comment, instruction
	return old, nil
}

//py:slot TreeBuilder.__new__(*args, **kwargs)
//py:slot XMLParser.__new__(*args, **kwargs)
func newBlank(cls *object.Type, _ []object.Value, _ *object.Tuple) object.Value { return cls.Alloc() }
