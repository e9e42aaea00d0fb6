package elementtree

import "github.com/krait/krait/internal/object"

// Builds a tree from calls of start, data and end, which a parser usually makes.
var builderType = object.Define[builder]("xml.etree.ElementTree.TreeBuilder", nil, object.Subclassable)

type builder struct {
	object.Object
	object.Lock
	factories
	elementFactory                   object.Value // absent for plain elements
	keepsComments, keepsInstructions bool

	root, last object.Value // Null before the first element
	open       []object.Value
	afterEnd   bool           // whether text is the tail of the last element, and not its text
	text       []byte         // what the parser has reported since then
	pieces     []object.Value // what data has been given since then, before that text
}

var (
	nameAppend = object.Intern("append")
	nameText   = object.Intern("text")
	nameTail   = object.Intern("tail")
)

//py:slot TreeBuilder.__init__(element_factory=None, *, comment_factory=None, pi_factory=None, insert_comments=False, insert_pis=False)
func (b *builder) init(t *object.Thread, elementFactory, comment, instruction object.Value, keepComments, keepInstructions bool) error {
	if b.factories = *defaultFactories.Of(t); !comment.IsNone() {
		b.comment = comment
	}
	if !instruction.IsNone() {
		b.instruction = instruction
	}
	b.elementFactory, b.keepsComments, b.keepsInstructions = elementFactory, keepComments, keepInstructions
	return nil
}

// data adds text to the current element.
//
//py:method TreeBuilder.data(data, /)
func (b *builder) data(t *object.Thread, piece object.Value) error {
	if !b.last.IsNull() {
		b.closePiece(t)
		b.pieces = append(b.pieces, piece)
	}
	return t.ReserveValues(1)
}

func (b *builder) closePiece(t *object.Thread) {
	if len(b.text) > 0 {
		b.pieces, b.text = append(b.pieces, t.CopyStr(b.text).Value()), b.text[:0]
	}
}

// flush gives the text so far to the last element.
func (b *builder) flush(t *object.Thread) (err error) {
	if b.closePiece(t); len(b.pieces) == 0 {
		return nil
	}
	owner, name, pieces := b.last, nameText, b.pieces
	if b.pieces = pieces[:0]; b.afterEnd {
		name = nameTail
	}
	text := pieces[0]
	if len(pieces) > 1 {
		if text, err = t.CallMethod(object.EmptyStr.Value(), object.Intern("join"), object.NewList(pieces...).Value()); err != nil {
			return err
		}
	}
	if owner.Is(elementType) {
		field := &object.Cast[element](owner).text
		if name == nameTail {
			field = &object.Cast[element](owner).tail
		}
		if field.IsNone() {
			*field = text
			return nil
		}
	}
	earlier, err := t.GetAttr(owner, name)
	if err == nil && !earlier.IsNone() {
		text, err = t.Binary(object.Add, earlier, text)
	}
	if err != nil {
		return err
	}
	return t.SetAttr(owner, name, text)
}

// adopt appends a child to the innermost open element, if there is one.
func (b *builder) adopt(t *object.Thread, child object.Value) (adopted bool, err error) {
	if len(b.open) == 0 {
		return false, nil
	}
	if parent := b.open[len(b.open)-1]; parent.Is(elementType) {
		err = object.Cast[element](parent).appendValue(t, child)
	} else {
		_, err = t.CallMethod(parent, nameAppend, child)
	}
	return true, err
}

// start opens an element, and returns it.
//
//py:method TreeBuilder.start(tag, attrs, /)
func (b *builder) start(t *object.Thread, tag object.Value, attributes *object.Dict) (made object.Value, err error) {
	if err := b.flush(t); err != nil {
		return object.Null, err
	}
	if factory := b.elementFactory; factory.IsAbsent() {
		made = makeElement(elementType, tag, attributes).Value()
	} else if made, err = t.Call(factory, tag, orEmpty(attributes)); err != nil {
		return object.Null, err
	}
	switch adopted, err := b.adopt(t, made); {
	case err != nil:
		return object.Null, err
	case !adopted && !b.root.IsNull():
		return object.Null, parseError.Errorf("multiple elements on top level")
	case !adopted:
		b.root = made
	}
	b.open, b.last, b.afterEnd = append(b.open, made), made, false
	return made, t.Reserve(elementType.BasicSize())
}

func orEmpty(attributes *object.Dict) object.Value {
	if attributes == nil {
		attributes = object.NewDict()
	}
	return attributes.Value()
}

// end closes the innermost open element, and returns it.
//
//py:method TreeBuilder.end(tag, /)
func (b *builder) end(t *object.Thread, _ object.Value) (object.Value, error) {
	if err := b.flush(t); err != nil {
		return object.Null, err
	}
	if len(b.open) == 0 {
		return object.Null, object.IndexError.Errorf("pop from empty stack")
	}
	b.last, b.open, b.afterEnd = b.open[len(b.open)-1], b.open[:len(b.open)-1], true
	return b.last, nil
}

// addComment returns a comment, which becomes part of the tree if the builder was told to insert them.
//
//py:method TreeBuilder.comment(text, /)
func (b *builder) addComment(t *object.Thread, text object.Value) (object.Value, error) {
	if factory := b.comment; !factory.IsAbsent() {
		return b.addLeaf(t, b.keepsComments, factory, text)
	}
	return text, nil
}

// addInstruction is comment for a processing instruction.
//
//py:method TreeBuilder.pi(target, text=None, /)
func (b *builder) addInstruction(t *object.Thread, target, text object.Value) (object.Value, error) {
	if factory := b.instruction; !factory.IsAbsent() {
		return b.addLeaf(t, b.keepsInstructions, factory, target, text)
	}
	return object.NewPair(target, text).Value(), nil
}

func (b *builder) addLeaf(t *object.Thread, keep bool, factory object.Value, args ...object.Value) (object.Value, error) {
	leaf, err := t.Call(factory, args...)
	if err != nil || !keep {
		return leaf, err
	}
	if err := b.flush(t); err != nil {
		return object.Null, err
	}
	adopted, err := b.adopt(t, leaf)
	if adopted {
		b.last, b.afterEnd = leaf, true
	}
	return leaf, err
}

// close returns the root element.
//
//py:method TreeBuilder.close()
func (b *builder) close() object.Value { return b.root.OrNone() }
