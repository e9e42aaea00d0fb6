package json

import (
	"strings"

	"github.com/krait/krait/internal/bigint"
	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/jsontext"
)

// A scanner holds a JSONDecoder's options, which never change.
type scanner struct {
	object.Object
	objectHook, pairsHook               object.Value
	parseFloat, parseInt, parseConstant object.Value
	strict                              bool
}

// Reads one JSON value from a string, with the options of a JSONDecoder.
var scannerType = object.Define[scanner]("_json.Scanner", nil, 0)

//py:field Scanner.strict strict
//py:field Scanner.object_hook objectHook
//py:field Scanner.object_pairs_hook pairsHook
//py:field Scanner.parse_float parseFloat
//py:field Scanner.parse_int parseInt
//py:field Scanner.parse_constant parseConstant

//py:slot Scanner.__new__(context)
func newScanner(t *object.Thread, cls *object.Type, decoder object.Value) (*scanner, error) {
	s := object.New[scanner](cls)
	strict, err := t.GetAttr(decoder, object.Intern("strict"))
	if err == nil {
		s.strict, err = t.Truth(strict)
	}
	fields := [...]*object.Value{&s.objectHook, &s.pairsHook, &s.parseFloat, &s.parseInt, &s.parseConstant}
	for i, name := range [...]string{"object_hook", "object_pairs_hook", "parse_float", "parse_int", "parse_constant"} {
		if err == nil {
			*fields[i], err = t.GetAttr(decoder, object.Intern(name))
		}
	}
	return s, err
}

//py:slot Scanner.__call__(string, idx)
func (s *scanner) scan(t *object.Thread, v object.Value, start int) (*object.Tuple, error) {
	doc, err := firstArgument(v)
	switch {
	case err != nil:
		return nil, err
	case start < 0:
		return nil, object.ValueError.Errorf("idx cannot be negative")
	case start >= doc.Len():
		return nil, object.NewError(object.StopIteration, object.Int(start))
	}
	r := reader{t: t, scanner: s, source: doc, doc: doc.Text(), memory: memories.OfThread(t)}
	r.keys, r.values = object.ScratchValues.Take(t), object.ScratchValues.Take(t)
	t.Hold(&r.keys)
	t.Hold(&r.values)
	value, end, err := r.value(doc.Offset(start))
	t.Release()
	t.Release()
	object.ScratchValues.PutBack(t, r.values)
	object.ScratchValues.PutBack(t, r.keys)
	if err != nil {
		return nil, err
	}
	return object.NewPair(value, object.Int(doc.IndexAt(end))), nil
}

// A reader parses one document. Each method takes the offset of what it reads,
// and returns the offset after it.
type reader struct {
	*scanner
	t      *object.Thread
	source *object.Str
	doc    string
	memory *memory
	// The items of the open arrays and objects, which are made at their final size.
	keys, values []object.Value
}

func (r *reader) syntaxError(message string, offset int) error {
	class, err := r.t.ImportAttr("json.decoder", "JSONDecodeError")
	if err != nil {
		return err
	}
	position := offset
	if offset > 0 {
		position = r.source.IndexAt(offset)
	}
	return r.t.Raise(class, object.StrValue(message), r.source.Value(), object.Int(position))
}

// at returns the byte at an offset, or zero at the end.
func (r *reader) at(i int) byte {
	if i < len(r.doc) {
		return r.doc[i]
	}
	return 0
}

func (r *reader) value(i int) (object.Value, int, error) {
	switch c := r.at(i); c {
	case '"':
		s, end, err := r.str(i + 1)
		return object.ValueOrNone(s), end, err
	case '{', '[':
		return r.container(i+1, c == '{')
	case 'n':
		return r.word(i, "null", object.None)
	case 't':
		return r.word(i, "true", object.True)
	case 'f':
		return r.word(i, "false", object.False)
	case 'N':
		return r.constant(i, "NaN")
	case 'I':
		return r.constant(i, "Infinity")
	case 0:
		return r.noValue(i)
	}
	return r.number(i)
}

// noValue tells the library that no value starts here, in the way it expects.
func (r *reader) noValue(i int) (object.Value, int, error) {
	return object.Null, 0, object.NewError(object.StopIteration, object.Int(r.source.IndexAt(i)))
}

func (r *reader) word(i int, word string, value object.Value) (object.Value, int, error) {
	if !strings.HasPrefix(r.doc[i:], word) {
		return r.noValue(i)
	}
	return value, i + len(word), nil
}

func (r *reader) constant(i int, name string) (object.Value, int, error) {
	if !strings.HasPrefix(r.doc[i:], name) {
		return r.noValue(i)
	}
	value, err := r.t.Call(r.parseConstant, object.StrValue(name))
	return value, i + len(name), err
}

func (r *reader) number(i int) (object.Value, int, error) {
	end, isFloat := jsontext.ScanNumber(r.doc, i)
	if end == i {
		return r.constant(i, "-Infinity")
	}
	digits, parse := r.doc[i:end], r.parseInt
	if isFloat {
		if parse = r.parseFloat; parse == object.FloatType.Value() {
			x, _ := floatfmt.Parse(digits)
			return object.Float(x), end, nil
		}
	} else if parse == object.IntType.Value() {
		if n, ok := bigint.ParseShort(digits); ok {
			return object.Int64(n), end, nil
		}
	}
	value, err := r.t.Call(parse, object.StrValue(digits))
	return value, end, err
}

// str reads a string from just after its opening quote.
func (r *reader) str(i int) (*object.Str, int, error) {
	end, ascii := jsontext.ScanPlain(r.doc, i)
	if r.at(end) == '"' {
		length := end - i
		if !ascii {
			length = text.RuneCount(r.doc[i:end])
		}
		return r.t.CutText(r.doc[i:end], length), end + 1, nil
	}
	unquoted, end, err := jsontext.AppendUnquoted(object.ScratchBytes.Take(r.t), r.doc, i, r.strict)
	if err != nil {
		return nil, 0, r.syntaxError(err.Message, err.Offset)
	}
	return r.t.FinishStr(unquoted), end, nil
}

// container reads an array or an object from just after its opening bracket.
func (r *reader) container(i int, isObject bool) (result object.Value, end int, err error) {
	activity := " while decoding a JSON array from a unicode string"
	if isObject {
		activity = " while decoding a JSON object from a unicode string"
	}
	if err := r.t.Enter(activity); err != nil {
		return object.Null, 0, err
	}
	firstKey, firstValue := len(r.keys), len(r.values)
	end, err = r.members(i, isObject)
	r.t.Leave()
	if err != nil {
		return object.Null, 0, err
	}
	keys, values := r.keys[firstKey:], r.values[firstValue:]
	if err = r.t.ReserveEntries(len(keys)+len(values), bytesPerItem); err == nil {
		if isObject {
			result, err = r.makeObject(keys, values)
		} else {
			result = object.NewList(values...).Value()
		}
	}
	if err == nil {
		err = r.t.Poll()
	}
	clear(keys)
	clear(values)
	r.keys, r.values = r.keys[:firstKey], r.values[:firstValue]
	return result, end, err
}

// bytesPerItem estimates the memory of a small item and of its place in a container.
const bytesPerItem = 48

// members adds the items, or the keys and values, of a container to those pending.
func (r *reader) members(i int, isObject bool) (int, error) {
	closer, noun := byte(']'), "array"
	if isObject {
		closer, noun = '}', "object"
	}
	if i = jsontext.SkipSpace(r.doc, i); r.at(i) == closer {
		return i + 1, nil
	}
	var key *name
	for {
		if isObject {
			var err error
			if key, i, err = r.key(i, key); err != nil {
				return 0, err
			}
		}
		value, end, err := r.value(i)
		if err != nil {
			return 0, err
		}
		r.values = append(r.values, value)
		switch end = jsontext.SkipSpace(r.doc, end); r.at(end) {
		case closer:
			return end + 1, nil
		case ',':
			if i = jsontext.SkipSpace(r.doc, end+1); r.at(i) == closer {
				return 0, r.syntaxError("Illegal trailing comma before end of "+noun, end)
			}
		default:
			return 0, r.syntaxError("Expecting ',' delimiter", end)
		}
	}
}

// makeObject builds what a JSON object becomes.
func (r *reader) makeObject(keys, values []object.Value) (object.Value, error) {
	if !r.pairsHook.IsNone() {
		pairs := make([]object.Value, len(keys))
		for i := range pairs {
			pairs[i] = object.NewPair(keys[i], values[i]).Value()
		}
		return r.t.Call(r.pairsHook, object.NewList(pairs...).Value())
	}
	dict := r.memory.records.Dict(keys, values)
	if r.objectHook.IsNone() {
		return dict.Value(), nil
	}
	return r.t.Call(r.objectHook, dict.Value())
}
