package strtype

import (
	"github.com/krait/krait/internal/formatspec"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/formatstring"
	"github.com/krait/krait/internal/types/printf"
)

// maxSpecNesting is how deep fields may nest: in a field's spec, and no further.
const maxSpecNesting = 2

// formatSelf pads, aligns or truncates the string as the specification says.
//
//py:method str.__format__(format_spec, /)
func formatSelf(t *object.Thread, s *object.Str, specification string) (*object.Str, error) {
	if specification == "" {
		return t.Str(s.Value())
	}
	spec, err := t.ParseSpec(specification, s.Value().TypeName(), formatspec.ForString)
	if err != nil {
		return nil, err
	}
	var scratch [scratchSize]byte
	return finish(t, s, spec.AppendString(scratch[:0], s.Text(), s.Len())), nil
}

func valueError(err error) error {
	return object.NewError(object.ValueError, object.StrValue(err.Error()))
}

// A fieldSource finds the values of a template's fields.
type fieldSource struct {
	positional []object.Value
	keywords   []object.Value
	names      *object.Tuple
	mapping    object.Value // in place of all those, for format_map
	automatic  int          // how many fields have been numbered automatically
	manual     bool         // whether any field has had a number
}

// format returns the string with each field in braces replaced by a formatted argument.
//
//py:method str.format(*args, **kwargs)
func format(t *object.Thread, s *object.Str, args []object.Value, kw *object.Tuple) (*object.Str, error) {
	count := len(args) - kw.Len()
	source := fieldSource{positional: args[:count], keywords: args[count:], names: kw}
	return source.render(t, s)
}

// formatMap returns what format does, taking named fields from a mapping.
//
//py:method str.format_map(mapping, /)
func formatMap(t *object.Thread, s *object.Str, mapping object.Value) (*object.Str, error) {
	source := fieldSource{mapping: mapping}
	return source.render(t, s)
}

func (source *fieldSource) render(t *object.Thread, template *object.Str) (*object.Str, error) {
	var scratch [scratchSize]byte
	result, err := source.expand(t, scratch[:0], template.Text(), maxSpecNesting)
	if err != nil {
		return nil, err
	}
	return finish(t, template, result), nil
}

func (source *fieldSource) expand(t *object.Thread, dst []byte, template string, nesting int) (_ []byte, err error) {
	if nesting == 0 {
		return nil, object.ValueError.Errorf("Max string recursion exceeded")
	}
	var piece formatstring.Piece
	for template != "" {
		if template, err = piece.Parse(template); err != nil {
			return nil, valueError(err)
		}
		if dst = append(dst, piece.Literal...); !piece.HasField {
			continue
		}
		v, err := source.field(t, piece.Name)
		if err == nil && piece.Conversion != 0 {
			v, err = convert(t, v, piece.Conversion)
		}
		if err == nil && piece.NestedSpec {
			// The spec is built at the end of dst, and taken off again.
			start := len(dst)
			if dst, err = source.expand(t, dst, piece.Spec, nesting-1); err == nil {
				piece.Spec, dst = string(dst[start:]), dst[:start]
			}
		}
		if err == nil {
			dst, err = t.AppendFormat(dst, v, piece.Spec)
		}
		if err != nil {
			return nil, err
		}
	}
	return dst, nil
}

func convert(t *object.Thread, v object.Value, conversion rune) (object.Value, error) {
	var s *object.Str
	var err error
	switch {
	case conversion == 's':
		s, err = t.Str(v)
	case conversion == 'r' || conversion == 'a':
		if s, err = t.Repr(v); err == nil && conversion == 'a' && !s.IsASCII() {
			s = object.NewASCII(text.EscapeNonASCII(s.Text()))
		}
	case conversion > ' ' && conversion < 0x7F:
		err = object.ValueError.Errorf("Unknown conversion specifier %c", conversion)
	default:
		err = object.ValueError.Errorf("Unknown conversion specifier \\x%x", conversion)
	}
	return object.ValueOrNone(s), err
}

// field follows a field's name from an argument through its attributes and items.
func (source *fieldSource) field(t *object.Thread, name string) (object.Value, error) {
	key, name, err := formatstring.FirstKey(name)
	if err != nil {
		return object.Null, valueError(err)
	}
	var v object.Value
	if key.Text == "" || key.Number >= 0 {
		v, err = source.numbered(key.Number)
	} else {
		v, err = source.named(t, key.Text)
	}
	for err == nil && name != "" {
		switch key, name, err = formatstring.NextKey(name); {
		case err != nil:
			err = valueError(err)
		case key.IsAttribute:
			v, err = t.GetAttr(v, object.NewStr(key.Text))
		default:
			v, err = t.GetItem(v, KeyValue(key))
		}
	}
	return v, err
}

// KeyValue returns a component of a field's name as an int or a str.
func KeyValue(key formatstring.Key) object.Value {
	if key.Number >= 0 {
		return object.Int(key.Number)
	}
	return object.StrValue(key.Text)
}

// numbered returns a positional argument: the next one if number is negative.
func (source *fieldSource) numbered(number int) (object.Value, error) {
	switch {
	case number < 0 && source.manual:
		return object.Null, object.ValueError.Errorf("cannot switch from manual field specification to automatic field numbering")
	case number < 0:
		number = source.automatic
		source.automatic++
	case source.automatic > 0:
		return object.Null, object.ValueError.Errorf("cannot switch from automatic field numbering to manual field specification")
	default:
		source.manual = true
	}
	switch {
	case !source.mapping.IsNull():
		return object.Null, object.ValueError.Errorf("Format string contains positional fields")
	case number >= len(source.positional):
		return object.Null, object.IndexError.Errorf("Replacement index %d out of range for positional args tuple", number)
	}
	return source.positional[number], nil
}

func (source *fieldSource) named(t *object.Thread, name string) (object.Value, error) {
	if !source.mapping.IsNull() {
		return printf.ItemNamed(t, source.mapping, name)
	}
	for i, keyword := range source.names.Items() {
		if object.Cast[object.Str](keyword).Text() == name {
			return source.keywords[i], nil
		}
	}
	return object.Null, object.MissingKey(object.StrValue(name))
}
