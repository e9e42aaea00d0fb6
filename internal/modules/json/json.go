// Package json reads and writes JSON for the library's json package.
//
// Both directions work on UTF-8 bytes; positions become character indices only
// when Python sees them.
package json

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text/jsontext"
)

// setup provides the scanner and encoder behind the json module.
//
//py:module _json
func setup(t *object.Thread, m *object.Module) error {
	m.Set(t, "make_scanner", scannerType.Value())
	m.Set(t, "make_encoder", encoderType.Value())
	return nil
}

func firstArgument(v object.Value) (*object.Str, error) {
	if s, ok := v.AsStr(); ok {
		return s, nil
	}
	return nil, object.TypeError.Errorf("first argument must be a string, not %s", v.TypeName())
}

// quote returns a string as JSON.
//
//py:function _json.encode_basestring(string, /)
func quote(t *object.Thread, v object.Value) (*object.Str, error) { return quoteAs(t, v, false) }

// quoteASCII returns a string as JSON that has only ASCII characters.
//
//py:function _json.encode_basestring_ascii(string, /)
func quoteASCII(t *object.Thread, v object.Value) (*object.Str, error) { return quoteAs(t, v, true) }

func quoteAs(t *object.Thread, v object.Value, asciiOnly bool) (*object.Str, error) {
	s, err := firstArgument(v)
	if err == nil {
		err = t.ReserveEach(len(s.Text()), 2)
	}
	if err != nil {
		return nil, err
	}
	return t.FinishStr(jsontext.AppendString(object.ScratchBytes.Take(t), s.Text(), asciiOnly)), nil
}

// scanString returns the value of the JSON string that starts at end, just after
// its opening quote, and the index after its closing quote.
//
//py:function _json.scanstring(string, end, strict=True, /)
func scanString(t *object.Thread, v object.Value, start int, strict bool) (*object.Tuple, error) {
	doc, err := firstArgument(v)
	if err != nil {
		return nil, err
	}
	if uint(start) > uint(doc.Len()) {
		return nil, object.ValueError.Errorf("end is out of bounds")
	}
	r := reader{t: t, scanner: &scanner{strict: strict}, source: doc, doc: doc.Text()}
	s, end, err := r.str(doc.Offset(start))
	if err != nil {
		return nil, err
	}
	return object.NewPair(s.Value(), object.Int(doc.IndexAt(end))), nil
}
