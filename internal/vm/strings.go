package vm

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

func format(t *thread, f *frame, in *instruction) (value, error) {
	v, spec, ok := f.get(in.B), object.EmptyStr, true
	if operand := f.get(in.C); !operand.IsNull() {
		spec, ok = operand.AsStr()
	} else if v.Is(object.StrType) {
		return v, nil
	}
	if !ok {
		return null, wrongOperand(in)
	}
	formatted, err := t.Format(v, spec)
	return object.ValueOrNone(formatted), err
}

func convert(t *thread, f *frame, in *instruction) (value, error) {
	describe := t.Repr
	if in.Sub == bytecode.ConvertStr {
		describe = t.Str
	}
	s, err := describe(f.get(in.B))
	if err == nil && in.Sub == bytecode.ConvertASCII && !s.IsASCII() {
		s = object.NewASCII(text.EscapeNonASCII(s.Text()))
	}
	return object.ValueOrNone(s), err
}

func buildString(t *thread, f *frame, in *instruction) (value, error) {
	var size, length int
	pieces := f.list(in)
	for _, operand := range pieces {
		piece, ok := f.get(operand).AsStr()
		if !ok {
			return null, wrongOperand(in)
		}
		size, length = size+len(piece.Text()), length+piece.Len()
	}
	if err := t.Reserve(size); err != nil {
		return null, err
	}
	s, data := t.AllocStr(size, length)
	for _, operand := range pieces {
		data = text.Put(data, object.Cast[object.Str](f.get(operand)).Text())
	}
	return s.Value(), nil
}
