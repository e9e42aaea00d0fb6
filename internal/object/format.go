package object

import (
	"strings"

	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/formatspec"
	"github.com/krait/krait/internal/text"
)

// Format returns format(v, spec).
func (t *Thread) Format(v Value, spec *Str) (*Str, error) {
	if isPlain := !v.IsPointer() || v.Is(StrType); spec.text == "" && (isPlain || v.IsNone() || v.IsBool()) {
		return t.Str(v)
	} else if !isPlain {
		return t.callFormat(v, spec)
	}
	var scratch [64]byte
	formatted, err := t.AppendFormat(scratch[:0], v, spec.text)
	if v.IsPointer() && string(formatted) == Cast[Str](v).text {
		return Cast[Str](v), err
	}
	return t.CopyStr(formatted), err
}

func (t *Thread) callFormat(v Value, spec *Str) (*Str, error) {
	result, err := t.CallSpecial(v, nameFormat, spec.Value())
	switch {
	case err != nil:
		return nil, err
	case result.IsNull():
		return nil, TypeError.Errorf("Type %s doesn't define __format__", v.TypeName())
	case !result.hasKind(KindStr):
		return nil, TypeError.Errorf("__format__ must return a str, not %s", result.TypeName())
	}
	return Cast[Str](result), nil
}

// AppendFormat appends format(v, specification). It makes no object and no call
// for a plain str or an immediate number.
func (t *Thread) AppendFormat(dst []byte, v Value, specification string) ([]byte, error) {
	switch {
	case v.Is(StrType):
		s := Cast[Str](v)
		if err := t.Reserve(len(s.text)); err != nil {
			return nil, err
		}
		if specification == "" {
			return append(dst, s.text...), nil
		}
		spec, err := t.ParseSpec(specification, "str", formatspec.ForString)
		if err != nil {
			return nil, err
		}
		return spec.AppendString(dst, s.text, s.Len()), nil
	case v.IsSmallFloat():
		if specification == "" {
			return floatfmt.AppendRepr(dst, v.SmallFloat()), nil
		}
		spec, err := t.ParseSpec(specification, "float", formatspec.ForFloat)
		if err != nil {
			return nil, err
		}
		return spec.AppendFloat(dst, v.SmallFloat()), nil
	case v.IsSmallInt():
		if specification == "" {
			return text.AppendDecimal(dst, v.SmallInt()), nil
		}
		spec, err := t.ParseSpec(specification, "int", formatspec.ForInt)
		if err != nil {
			return nil, err
		}
		if spec.Type != 'c' { // which needs its range checked
			return spec.AppendInt(dst, int64(v.SmallInt())), nil
		}
	}
	s, err := t.callFormat(v, NewStr(specification))
	if err == nil {
		err = t.Reserve(len(s.text))
	}
	if err != nil {
		return nil, err
	}
	return append(dst, s.text...), nil
}

// A thread remembers some of the specifications that it has parsed, since a program has few.
var parsedSpecs = NewState[[16]struct {
	source  string
	subject formatspec.Subject
	spec    formatspec.Spec
}]()

// ParseSpec reads a format specification that is not empty, and reserves the room that it asks for.
// The result lasts until the thread formats anything else.
func (t *Thread) ParseSpec(source, typeName string, subject formatspec.Subject) (*formatspec.Spec, error) {
	last := len(source) - 1
	known := &parsedSpecs.OfThread(t)[(source[last]+3*source[last/2]+5*source[max(last-1, 0)]+byte(subject))%16]
	if known.subject != subject || known.source != source {
		kept := strings.Clone(source)
		spec, err := formatspec.Parse(kept, typeName, subject)
		if err != nil {
			return nil, ValueError.Errorf("%s", err)
		}
		known.source, known.subject, known.spec = kept, subject, spec
	}
	return &known.spec, t.Reserve(known.spec.Size())
}

func (t *Thread) decimal(n int) *Str {
	var scratch [32]byte
	digits := text.AppendDecimal(scratch[:0], n)
	return t.CopyText(text.View(digits), len(digits))
}
