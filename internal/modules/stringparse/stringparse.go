// Package stringparse exposes the parser of str.format to string.Formatter.
//
//py:module _string
package stringparse

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text/formatstring"
	"github.com/krait/krait/internal/types/strtype"
)

// A parser is an iterator over what is left of a template or of a field's name.
type parser struct {
	object.Object
	object.Lock
	rest string
}

var (
	pieceIteratorType = object.Define[parser]("formatteriterator", nil, 0)
	keyIteratorType   = object.Define[parser]("fieldnameiterator", nil, 0)
)

//py:iterator formatteriterator
//py:iterator fieldnameiterator

func newParser(cls *object.Type, source object.Value) (*parser, error) {
	s, ok := source.AsStr()
	if !ok {
		return nil, object.TypeError.Errorf("expected str, got %s", source.TypeName())
	}
	p := object.New[parser](cls)
	p.rest = s.Text()
	return p, nil
}

// parseTemplate yields (literal, field name, format spec, conversion) for each piece of a template.
//
//py:function _string.formatter_parser(template, /)
func parseTemplate(template object.Value) (*parser, error) {
	return newParser(pieceIteratorType, template)
}

//py:slot formatteriterator.__next__
func (p *parser) nextPiece() (_ object.Value, err error) {
	if p.rest == "" {
		return object.Null, nil
	}
	var piece formatstring.Piece
	if p.rest, err = piece.Parse(p.rest); err != nil {
		return object.Null, object.ValueError.Errorf("%s", err)
	}
	name, spec, conversion := object.None, object.None, object.None
	if piece.HasField {
		name, spec = object.StrValue(piece.Name), object.StrValue(piece.Spec)
	}
	if piece.Conversion != 0 {
		conversion = object.Char(piece.Conversion).Value()
	}
	return object.NewTuple(object.StrValue(piece.Literal), name, spec, conversion).Value(), nil
}

// splitName returns the first component of a field's name, and an iterator of
// (is attribute, key) for the rest.
//
//py:function _string.formatter_field_name_split(name, /)
func splitName(name object.Value) (*object.Tuple, error) {
	p, err := newParser(keyIteratorType, name)
	if err != nil {
		return nil, err
	}
	var first formatstring.Key
	if first, p.rest, err = formatstring.FirstKey(p.rest); err != nil {
		return nil, object.ValueError.Errorf("%s", err)
	}
	return object.NewPair(strtype.KeyValue(first), p.Value()), nil
}

//py:slot fieldnameiterator.__next__
func (p *parser) nextKey() (_ object.Value, err error) {
	if p.rest == "" {
		return object.Null, nil
	}
	var key formatstring.Key
	if key, p.rest, err = formatstring.NextKey(p.rest); err != nil {
		return object.Null, object.ValueError.Errorf("%s", err)
	}
	return object.NewPair(object.Bool(key.IsAttribute), strtype.KeyValue(key)).Value(), nil
}
