package templatetype

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// One replacement field of a t-string.
var interpolationType = object.Define[interpolation]("string.templatelib.Interpolation", nil, 0)

type interpolation struct {
	object.Object
	value, expression, conversion, formatSpec object.Value
}

//py:field Interpolation.value value
//py:field Interpolation.expression expression
//py:field Interpolation.conversion conversion
//py:field Interpolation.format_spec formatSpec

func init() {
	interpolationType.AddConstant("__match_args__", func() object.Value {
		name := func(s string) object.Value { return object.Intern(s).Value() }
		return object.NewTuple(name("value"), name("expression"), name("conversion"), name("format_spec")).Value()
	})
}

// NewInterpolation is the instruction BUILD_INTERPOLATION. The format specification may be Null.
func NewInterpolation(_ *object.Thread, value, expression object.Value, conversion int, spec object.Value) (object.Value, error) {
	field := object.New[interpolation](interpolationType)
	field.value, field.expression, field.conversion, field.formatSpec = value, expression, object.None, spec
	if conversion >= bytecode.ConvertStr && conversion <= bytecode.ConvertASCII {
		field.conversion = object.Char(rune("sra"[conversion-bytecode.ConvertStr])).Value()
	}
	if spec.IsNull() {
		field.formatSpec = object.EmptyStr.Value()
	}
	return field.Value(), nil
}

//py:slot Interpolation.__new__(value, expression='', conversion=None, format_spec='')
func newInterpolation(cls *object.Type, value object.Value, expression *object.Str, conversion object.Value, spec *object.Str) (*interpolation, error) {
	if conversion = conversion.OrNone(); !conversion.IsNone() {
		letter, ok := conversion.AsStr()
		if !ok {
			return nil, object.TypeError.Errorf("Interpolation() argument 'conversion' must be str, not %s", conversion.Type().FullName())
		}
		if s := letter.Text(); s != "s" && s != "r" && s != "a" {
			return nil, object.ValueError.Errorf("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'")
		}
	}
	field := object.New[interpolation](cls)
	field.value, field.expression, field.conversion, field.formatSpec = value, expression.Value(), conversion, spec.Value()
	return field, nil
}

//py:slot Interpolation.__repr__
func (field *interpolation) repr(t *object.Thread) (string, error) {
	return t.Sprintf("Interpolation(%s, %s, %s, %s)", field.value, field.expression, field.conversion, field.formatSpec)
}

//py:method Interpolation.__reduce__()
func (field *interpolation) reduce() *object.Tuple {
	return object.NewPair(field.Type().Value(), object.NewTuple(field.value, field.expression, field.conversion, field.formatSpec).Value())
}
