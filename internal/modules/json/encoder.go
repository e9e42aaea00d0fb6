package json

import (
	"math"
	"slices"
	"strings"

	"github.com/krait/krait/internal/floatfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/text/jsontext"
	"github.com/krait/krait/internal/types/exctype"
)

// An encoder holds a JSONEncoder's options, which never change.
type encoder struct {
	object.Object
	markers                      object.Value // None to skip the check for cycles
	fallback, quoter, indent     object.Value
	keySeparator, itemSeparator  *object.Str
	sortKeys, skipKeys, allowNaN bool
	ownQuoter, asciiOnly         bool // whether quoter is one of this module's, and which
}

var (
	// Writes one value as JSON, with the options of a JSONEncoder.
	encoderType = object.Define[encoder]("_json.Encoder", nil, 0)

	nameModule = object.Intern("_json")
	nameItems  = object.Intern("items")
	nameSort   = object.Intern("sort")
)

//py:field Encoder.markers markers
//py:field Encoder.default fallback
//py:field Encoder.encoder quoter
//py:field Encoder.indent indent
//py:field Encoder.key_separator keySeparator
//py:field Encoder.item_separator itemSeparator
//py:field Encoder.sort_keys sortKeys
//py:field Encoder.skipkeys skipKeys

//py:slot Encoder.__new__(markers, default, encoder, indent, key_separator, item_separator, sort_keys, skipkeys, allow_nan)
func newEncoder(cls *object.Type, markers, fallback, quoter, indent object.Value,
	keySeparator, itemSeparator *object.Str, sortKeys, skipKeys, allowNaN bool,
) (*encoder, error) {
	if !markers.IsNone() && markers.Kind() != object.KindDict {
		return nil, object.TypeError.Errorf("make_encoder() argument 1 must be dict or None, not %s", markers.TypeName())
	}
	if !indent.IsNone() && indent.Kind() != object.KindStr {
		return nil, object.TypeError.Errorf("make_encoder() argument 4 must be str or None, not %s", indent.TypeName())
	}
	e := object.New[encoder](cls)
	e.markers, e.fallback, e.quoter, e.indent = markers, fallback, quoter, indent
	e.keySeparator, e.itemSeparator = keySeparator, itemSeparator
	e.sortKeys, e.skipKeys, e.allowNaN = sortKeys, skipKeys, allowNaN
	if builtin, ok := object.As[object.Builtin](quoter, object.BuiltinType); ok && builtin.Module == nameModule.Value() {
		e.asciiOnly = builtin.Def.Name == "encode_basestring_ascii"
		e.ownQuoter = e.asciiOnly || builtin.Def.Name == "encode_basestring"
	}
	return e, nil
}

//py:slot Encoder.__call__(obj, _current_indent_level)
func (e *encoder) encode(t *object.Thread, v object.Value, level int) (*object.Tuple, error) {
	w := writer{encoder: e, t: t, level: max(level, 0), out: object.ScratchBytes.Take(t), open: object.ScratchValues.Take(t)}
	if err := w.value(v); err != nil {
		return nil, err
	}
	object.ScratchValues.PutBack(t, w.open)
	return object.NewTuple(t.FinishStr(w.out).Value()), nil
}

// A writer builds one document.
type writer struct {
	*encoder
	t        *object.Thread
	out      []byte
	reserved int // how much of out has been accounted for
	level    int
	// The containers being written: the outermost are searched one by one, and any others are in a set.
	open     []object.Value
	openDeep map[object.Value]bool
}

const maxSearchedDepth = 32

func (w *writer) write(s string) {
	if len(s) == 1 {
		w.out = append(w.out, s[0])
	} else if len(s) == 2 {
		w.out = append(w.out, s[0], s[1])
	} else {
		w.out = append(w.out, s...)
	}
}

// pace accounts for the output and polls, once in a while.
func (w *writer) pace() error {
	const interval = 64 << 10
	fresh := len(w.out) - w.reserved
	if fresh < interval {
		return nil
	}
	w.reserved = len(w.out)
	if err := w.t.Reserve(fresh); err != nil {
		return err
	}
	return w.t.Poll()
}

func (w *writer) value(v object.Value) error {
	switch {
	case v.IsSmallInt():
		w.out = text.AppendDecimal(w.out, v.SmallInt())
		return nil
	case v.Kind() == object.KindStr:
		return w.str(object.Cast[object.Str](v))
	case isAtom(v):
		return w.atom(v)
	}
	if err := w.enter(v); err != nil {
		return err
	}
	var err error
	switch v.Kind() {
	case object.KindList, object.KindTuple:
		err = w.array(v)
	case object.KindDict:
		err = w.object(object.Cast[object.Dict](v))
	default:
		err = w.substitute(v)
	}
	w.leave()
	return err
}

func isAtom(v object.Value) bool {
	kind := v.Kind()
	return kind == object.KindInt || kind == object.KindFloat || v.IsNone()
}

// atom writes a number, a bool or None.
func (w *writer) atom(v object.Value) error {
	switch {
	case v.IsNone():
		w.write("null")
	case v.IsTrue():
		w.write("true")
	case v.IsFalse():
		w.write("false")
	case v.IsFloat():
		return w.float(v)
	default:
		digits, err := w.t.Repr(v.ExactInt())
		if err != nil {
			return err
		}
		w.write(digits.Text())
	}
	return nil
}

func (w *writer) float(v object.Value) error {
	switch x := v.Float(); {
	case math.Abs(x) <= math.MaxFloat64:
		w.out = floatfmt.AppendRepr(w.out, x)
	case !w.allowNaN:
		return w.t.Errorf(object.ValueError, "Out of range float values are not JSON compliant: %s", v)
	case x > 0:
		w.write("Infinity")
	case x < 0:
		w.write("-Infinity")
	default:
		w.write("NaN")
	}
	return nil
}

func (w *writer) str(s *object.Str) error {
	if w.ownQuoter {
		w.out = jsontext.AppendString(w.out, s.Text(), w.asciiOnly)
		return nil
	}
	result, err := w.t.Call(w.quoter, s.Value())
	if err != nil {
		return err
	}
	quoted, ok := result.AsStr()
	if !ok {
		return object.TypeError.Errorf("encoder() must return a string, not %s", result.TypeName())
	}
	w.write(quoted.Text())
	return nil
}

func (w *writer) enter(v object.Value) error {
	searched := w.open[:min(len(w.open), maxSearchedDepth)]
	if !w.markers.IsNone() && (slices.Contains(searched, v) || w.openDeep != nil && w.openDeep[v]) {
		return object.ValueError.Errorf("Circular reference detected")
	}
	if err := w.t.Enter(" while encoding a JSON object"); err != nil {
		return err
	}
	if w.open = append(w.open, v); len(w.open) > maxSearchedDepth {
		if w.openDeep == nil {
			w.openDeep = map[object.Value]bool{}
		}
		w.openDeep[v] = true
	}
	return nil
}

func (w *writer) leave() {
	last := len(w.open) - 1
	if last >= maxSearchedDepth {
		delete(w.openDeep, w.open[last])
	}
	w.open[last], w.open = object.Null, w.open[:last]
	w.t.Leave()
}

// annotate notes on an error where in the document it arose. Values among the arguments are shown by repr.
func (w *writer) annotate(err error, container object.Value, format string, args ...any) error {
	place, reprErr := w.t.Sprintf(format, args...)
	if reprErr != nil {
		return err
	}
	return exctype.AddNote(w.t, w.t.ToException(err), "when serializing "+container.Type().FullName()+" "+place)
}

// substitute writes what the default function gives for an object that JSON lacks.
func (w *writer) substitute(v object.Value) error {
	replacement, err := w.t.Call(w.fallback, v)
	if err != nil {
		return err
	}
	if err := w.value(replacement); err != nil {
		return w.annotate(err, v, "object")
	}
	return nil
}

// beginMember writes what comes before a container's member, of which count have been written.
func (w *writer) beginMember(count int) error {
	if count > 0 {
		w.write(w.itemSeparator.Text())
	} else {
		w.level++
	}
	if !w.indent.IsNone() {
		if err := w.newLine(); err != nil {
			return err
		}
	}
	return w.pace()
}

// finish closes a container that has count members.
func (w *writer) finish(count int, bracket byte) (err error) {
	if count > 0 {
		if w.level--; !w.indent.IsNone() {
			err = w.newLine()
		}
	}
	w.out = append(w.out, bracket)
	return err
}

func (w *writer) newLine() error {
	indent := object.Cast[object.Str](w.indent).Text()
	if err := w.t.ReserveEach(w.level, len(indent)); err != nil {
		return err
	}
	w.out = text.AppendRepeat(append(w.out, '\n'), indent, w.level)
	return nil
}

func (w *writer) array(v object.Value) error {
	sequence := v
	if !v.Is(object.ListType) && !v.Is(object.TupleType) {
		list, err := w.t.ToList(v)
		if err != nil {
			return err
		}
		sequence = list.Value()
	}
	w.out = append(w.out, '[')
	for i := 0; ; i++ {
		items, _ := sequence.ExactItems() // the default function may change a list
		if i >= len(items) {
			return w.finish(i, ']')
		}
		item := items[i]
		if err := w.beginMember(i); err != nil {
			return err
		}
		if err := w.value(item); err != nil {
			return w.annotate(err, v, "item %d", i)
		}
	}
}

type member struct{ key, value object.Value }

func (w *writer) object(dict *object.Dict) (err error) {
	w.out = append(w.out, '{')
	count := 0
	if dict.Len() == 0 || dict.Value().Is(object.DictType) && !w.sortKeys {
		for key, value, next := dict.Next(0); !key.IsNull() && err == nil; key, value, next = dict.Next(next) {
			err = w.member(dict, member{key, value}, &count)
		}
	} else {
		var members []member
		members, err = w.membersOf(dict)
		for i := 0; i < len(members) && err == nil; i++ {
			err = w.member(dict, members[i], &count)
		}
	}
	if err != nil {
		return err
	}
	return w.finish(count, '}')
}

// membersOf lists the items of a dict that is to be sorted, or whose class may have its own idea of them.
func (w *writer) membersOf(dict *object.Dict) ([]member, error) {
	members := make([]member, 0, dict.Len())
	if dict.Value().Is(object.DictType) {
		for key, value := range dict.All {
			members = append(members, member{key, value})
		}
		if !slices.ContainsFunc(members, func(m member) bool { return !m.key.Is(object.StrType) }) {
			slices.SortFunc(members, func(a, b member) int {
				return strings.Compare(object.Cast[object.Str](a.key).Text(), object.Cast[object.Str](b.key).Text())
			})
			return members, nil
		}
	}
	view, err := w.t.CallMethod(dict.Value(), nameItems)
	if err != nil {
		return nil, err
	}
	items, err := w.t.ToList(view)
	if err == nil && w.sortKeys {
		_, err = w.t.CallMethod(items.Value(), nameSort)
	}
	if err != nil {
		return nil, err
	}
	members = members[:0]
	for _, item := range items.Items() {
		pair, ok := item.AsTuple()
		if !ok || pair.Len() != 2 {
			return nil, object.ValueError.Errorf("items must return 2-tuples")
		}
		members = append(members, member{pair.At(0), pair.At(1)})
	}
	return members, nil
}

func (w *writer) member(dict *object.Dict, m member, count *int) error {
	key, isStr := m.key.AsStr()
	if !isStr {
		if !isAtom(m.key) {
			if w.skipKeys {
				return nil
			}
			return object.TypeError.Errorf("keys must be str, int, float, bool or None, not %s", m.key.Type().ShortName())
		}
		// The key's text is built at the end of the output, and taken off again.
		start := len(w.out)
		if err := w.atom(m.key); err != nil {
			return err
		}
		key, w.out = object.CopyStr(w.out[start:]), w.out[:start]
	}
	if err := w.beginMember(*count); err != nil {
		return err
	}
	*count++
	if err := w.str(key); err != nil {
		return err
	}
	w.write(w.keySeparator.Text())
	if err := w.value(m.value); err != nil {
		return w.annotate(err, dict.Value(), "item %s", m.key)
	}
	return nil
}
