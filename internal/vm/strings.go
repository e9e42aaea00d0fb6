package vm

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/text"
)

func bothStrs(a, b value) bool { return a.Is(object.StrType) && b.Is(object.StrType) }

func concat(t *thread, a, b value) (value, error) {
	s, err := t.Concat(object.Cast[object.Str](a), object.Cast[object.Str](b))
	return object.ValueOrNone(s), err
}

// strOutcome orders two texts. Scanners compare single characters, so that case comes first (text_scanner).
func strOutcome(in *instruction, a, b string) int32 {
	var order int
	switch {
	case len(a) == 1 && len(b) == 1:
		order = cmp.Compare(a[0], b[0])
	case !object.CompareOp(in.Sub &^ regcode.Negated).IsEquality():
		order = strings.Compare(a, b)
	case a != b:
		order = 1 // for == and !=, either order will do
	}
	return regcode.OutcomeLess << uint(order+1)
}

func format(t *thread, f *frame, in *instruction) (value, error) {
	v, spec, ok := f.get(in.B), object.EmptyStr, true
	if in.Sub&regcode.DefersInts != 0 && v.IsSmallInt() || in.Sub&regcode.DefersFloats != 0 && v.IsExactFloat() {
		return v, nil
	}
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

// buildString puts a short result together on Go's stack, in one pass from the last piece to the first.
func buildString(t *thread, f *frame, in *instruction) (value, error) {
	var built [object.BlindCopy + 160]byte
	var digits [32]byte
	start, continuations := len(built), 0
	pieces := f.operands(in)
	for i := pieces.count - 1; i >= 0; i-- {
		var part string
		switch piece := f.get(pieces.at(i)); {
		case piece.Is(object.StrType):
			s := object.Cast[object.Str](piece)
			part, continuations = s.Text(), continuations+len(s.Text())-s.Len()
		case piece.IsPointer():
			return buildLongString(t, f, in)
		default:
			spec := in.FieldSpec(int(i))
			if part = text.View(appendNumber(digits[:0], piece, spec)); spec != nil { // whose fill may be any character
				continuations += len(part) - text.RuneCount(part)
			}
		}
		if start-len(part) < object.BlindCopy {
			return buildLongString(t, f, in)
		} else if object.MayCopyBlindly(part) {
			object.CopyBlindly(unsafe.Pointer(&built), start, part)
		} else {
			copy(built[start-len(part):], part)
		}
		start -= len(part)
	}
	return t.CopyText(text.View(built[start:]), len(built)-start-continuations).Value(), nil
}

// buildLongString measures the pieces, formatting any numbers among them on Go's stack, and then copies them.
func buildLongString(t *thread, f *frame, in *instruction) (value, error) {
	var scratch [96]byte
	var room [8]int
	numbers, starts := scratch[:0], room[:0]
	size, length := 0, 0
	pieces := f.list(in)
	for i, operand := range pieces {
		piece := f.get(operand)
		if s, ok := piece.AsStr(); ok {
			size, length = size+len(s.Text()), length+s.Len()
		} else if piece.IsSmallInt() || piece.IsExactFloat() {
			starts = append(starts, len(numbers))
			numbers = appendNumber(numbers, piece, in.FieldSpec(i))
		} else {
			return null, wrongOperand(in)
		}
	}
	size, length = size+len(numbers), length+text.RuneCount(text.View(numbers))
	if err := t.Reserve(size); err != nil {
		return null, err
	}
	draft := t.Draft(size, length)
	for _, operand := range slices.Backward(pieces) {
		if s, ok := f.get(operand).AsStr(); ok {
			draft.Prepend(s.Text())
		} else {
			last := len(starts) - 1
			draft.Prepend(text.View(numbers[starts[last]:]))
			numbers, starts = numbers[:starts[last]], starts[:last]
		}
	}
	return draft.Str().Value(), nil
}

func appendNumber(dst []byte, number value, spec *regcode.FieldSpec) []byte {
	switch isInt := number.IsSmallInt(); {
	case isInt && spec == nil:
		return text.AppendDecimal(dst, number.SmallInt())
	case isInt:
		return spec.Int.AppendInt(dst, int64(number.SmallInt()))
	case spec == nil:
		return floatfmt.AppendRepr(dst, number.Float())
	}
	return spec.Float.AppendFloat(dst, number.Float())
}
