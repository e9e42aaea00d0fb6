// Package strtype holds the methods of str and of its iterator.
//
// Positions that Python sees count characters; the algorithms of package text
// work on bytes. For ASCII strings the two agree, and nothing is converted.
package strtype

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/printf"
	"github.com/krait/krait/internal/types/transcode"
)

// scratchSize is the room on Go's stack in which a short result is built.
const scratchSize = 192

func alphabet(s *object.Str) text.Alphabet {
	if s.IsASCII() {
		return text.ASCII
	}
	return text.Unicode
}

// derived returns text that is ASCII if s is, and s itself if it is the same text.
func derived(s *object.Str, result string) *object.Str {
	switch {
	case result == s.Text():
		return s.Exact()
	case s.IsASCII():
		return object.NewASCII(result)
	}
	return object.NewStr(result)
}

//py:slot str.__new__(object=?, encoding=?, errors=?)
func newStr(t *object.Thread, cls *object.Type, source object.Value, encoding, errors *object.Str) (s *object.Str, err error) {
	switch {
	case source.IsNull():
		s = object.EmptyStr
	case encoding == nil && errors == nil:
		s, err = t.Str(source)
	default:
		s, err = decode(t, source, textOrEmpty(encoding), textOrEmpty(errors))
	}
	if err != nil || cls == object.StrType {
		return s, err
	}
	return object.NewStrOf(cls, s), nil
}

func textOrEmpty(s *object.Str) string {
	if s == nil {
		return ""
	}
	return s.Text()
}

func decode(t *object.Thread, source object.Value, encoding, errors string) (*object.Str, error) {
	if data, ok := source.AsBytes(); ok {
		return transcode.DecodeString(t, data.Text(), encoding, errors)
	}
	if source.Kind() == object.KindStr {
		return nil, object.TypeError.Errorf("decoding str is not supported")
	}
	buffer, err := t.GetBuffer(source, object.BufferSimple)
	if err != nil {
		return nil, object.TypeError.Errorf("decoding to str: need a bytes-like object, %s found", source.TypeName())
	}
	defer buffer.Release(t)
	return transcode.Decode(t, buffer.Data, encoding, errors)
}

// encode returns the string as bytes. The error handler decides what becomes of
// characters that the encoding lacks.
//
//py:method str.encode(encoding='utf-8', errors='strict')
func encode(t *object.Thread, s *object.Str, encoding, errors string) (*object.Bytes, error) {
	if errors == "strict" {
		errors = ""
	}
	return transcode.Encode(t, s, encoding, errors)
}

//py:slot str.__repr__
func repr(t *object.Thread, s *object.Str) (*object.Str, error) {
	if err := t.Reserve(len(s.Text())); err != nil {
		return nil, err
	}
	return t.FinishStr(text.AppendQuote(object.ScratchBytes.Take(t), s.Text())), nil
}

//py:slot str.__str__
func exact(s *object.Str) *object.Str { return s.Exact() }

//py:slot str.__hash__
func hash(s *object.Str) int { return s.Hash() }

//py:slot str.__len__
func length(s *object.Str) int { return s.Len() }

//py:slot str.Compare
func compare(s *object.Str, other object.Value, op object.CompareOp) object.Value {
	right, ok := other.AsStr()
	switch {
	case !ok:
		return object.NotImplemented
	case op.IsEquality():
		return object.Bool(s.Equal(right) == (op == object.Equal))
	}
	return object.Bool(op.Holds(strings.Compare(s.Text(), right.Text())))
}

//py:slot str.Concat
func concat(t *object.Thread, s *object.Str, other object.Value) (*object.Str, error) {
	right, ok := other.AsStr()
	if !ok {
		return nil, object.TypeError.Errorf("can only concatenate str (not \"%s\") to str", other.TypeName())
	}
	return t.Concat(s, right)
}

//py:slot str.Repeat
func repeat(t *object.Thread, s *object.Str, times int) (*object.Str, error) {
	switch {
	case times <= 0 || s.Len() == 0:
		return object.EmptyStr, nil
	case times == 1:
		return s.Exact(), nil
	case times > math.MaxInt/s.Len():
		return nil, object.OverflowError.Errorf("repeated string is too long")
	}
	if err := t.ReserveEach(times, len(s.Text())); err != nil {
		return nil, err
	}
	result, data := t.AllocStr(times*len(s.Text()), times*s.Len())
	return result, t.RepeatText(data, s.Text())
}

//py:operator str.__mod__
func interpolate(t *object.Thread, left, right object.Value) (object.Value, error) {
	template, ok := left.AsStr()
	if !ok {
		return object.NotImplemented, nil
	}
	var scratch [scratchSize]byte
	result, err := printf.Append(t, scratch[:0], template.Text(), right, false)
	if err != nil {
		return object.Null, err
	}
	return finish(t, template, result).Value(), nil
}

// finish returns what a template produced, which is the template itself if nothing changed.
func finish(t *object.Thread, template *object.Str, result []byte) *object.Str {
	if string(result) == template.Text() {
		return template.Exact()
	}
	return t.CopyStr(result)
}

//py:slot str.__getitem__
func getItem(t *object.Thread, s *object.Str, key object.Value) (*object.Str, error) {
	if slice, ok := key.AsSlice(); ok {
		span, err := slice.Span(t)
		if err != nil {
			return nil, err
		}
		return sliceOf(t, s, span), nil
	}
	if !key.HasIndex() {
		return nil, object.TypeError.Errorf("string indices must be integers, not '%s'", key.TypeName())
	}
	i, err := t.IndexOr(key, object.IndexError)
	if err != nil {
		return nil, err
	}
	if i < 0 {
		i += s.Len()
	}
	if uint(i) >= uint(s.Len()) {
		return nil, object.IndexError.Errorf("string index out of range")
	}
	return s.At(i), nil
}

func sliceOf(t *object.Thread, s *object.Str, span object.Span) *object.Str {
	source := s.Text()
	switch count := span.Clip(s.Len()); {
	case count == 0:
		return object.EmptyStr
	case count == 1:
		return s.At(span.Start)
	case span.Step == 1:
		return t.SliceStr(s, span.Start, span.Stop)
	case s.IsASCII():
		result, data := t.AllocStr(count, count)
		text.PutStrided(data, source, span.Start, span.Step)
		return result
	case span.Step == -1:
		source = source[s.Offset(span.Stop+1):s.Offset(span.Start+1)]
		result, data := t.AllocStr(len(source), count)
		text.Reverse(data, source)
		return result
	default:
		var scratch [scratchSize]byte
		data := scratch[:0]
		for i := range count {
			r, _ := text.DecodeRune(source[s.Offset(span.Start+i*span.Step):])
			data = text.AppendRune(data, r)
		}
		return t.CopyStr(data)
	}
}

//py:method str.__getnewargs__()
func getNewArgs(s *object.Str) *object.Tuple {
	return object.NewTuple(object.NewStrOfLength(s.Text(), s.Len()).Value())
}

// sizeOf returns the string's size in memory, in bytes.
//
//py:method str.__sizeof__()
func sizeOf(s *object.Str) int { return s.Type().BasicSize() + len(s.Text()) }
