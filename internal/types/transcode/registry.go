package transcode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/exctype"
)

type registry struct {
	once      sync.Once
	searchers *object.List
	found     *object.Dict // codecs by normalised name
	handlers  *object.Dict
	builtins  [len(builtinHandlers)]object.Value
	// hasLibrary is set once the encodings package has registered its search function.
	hasLibrary atomic.Bool
}

var (
	registries = object.NewState[registry]()

	nameIsTextEncoding = object.Intern("_is_text_encoding")
)

func registryOf(t *object.Thread) *registry {
	r := registries.Of(t)
	r.once.Do(func() {
		r.searchers, r.found, r.handlers = object.NewList(), object.NewDict(), object.NewDict()
		for i := range builtinHandlers {
			h := &builtinHandlers[i]
			r.builtins[i] = object.NewCallback(h.functionName(), object.Null, h.call).Value()
			r.handlers.AddNew(object.NewStr(h.name), r.builtins[i])
		}
	})
	return r
}

// loadedRegistry makes sure that the library's codecs come first in the search.
func loadedRegistry(t *object.Thread) (*registry, error) {
	r := registryOf(t)
	if !r.hasLibrary.Load() {
		if _, err := t.Import("encodings"); err != nil {
			return nil, err
		}
		r.hasLibrary.Store(r.searchers.Len() > 0)
	}
	return r, nil
}

// Register adds a function that finds codecs by name.
func Register(t *object.Thread, searcher object.Value) error {
	if !searcher.IsCallable() {
		return object.TypeError.Errorf("argument must be callable")
	}
	r, err := loadedRegistry(t)
	if err != nil {
		return err
	}
	return r.searchers.Append(t, searcher)
}

// Unregister removes a search function, and forgets every codec found so far.
func Unregister(t *object.Thread, searcher object.Value) error {
	r := registryOf(t)
	i := slices.Index(r.searchers.Items(), searcher)
	if i < 0 {
		return nil
	}
	r.found.Clear(t)
	return r.searchers.Splice(t, i, i+1, nil)
}

// Lookup returns the CodecInfo of an encoding.
func Lookup(t *object.Thread, encoding string) (*object.Tuple, error) {
	r, err := loadedRegistry(t)
	if err == nil {
		err = CheckName(t, encoding)
	}
	if err != nil {
		return nil, err
	}
	var scratch [32]byte
	normal := appendNormalName(scratch[:0], encoding)
	if info := r.found.GetText(text.View(normal)); !info.IsNull() {
		return object.Cast[object.Tuple](info), nil
	}
	name := object.CopyStr(normal)
	for _, searcher := range r.searchers.ToTuple().Items() {
		result, err := t.Call(searcher, name.Value())
		if err != nil {
			return nil, err
		}
		if info, ok := result.AsTuple(); ok && info.Len() == 4 {
			return info, r.found.Set(t, name.Value(), result)
		} else if !result.IsNone() {
			return nil, object.TypeError.Errorf("codec search functions must return 4-tuples")
		}
	}
	return nil, object.LookupError.Errorf("unknown encoding: %s", encoding)
}

// LookupText is Lookup for an encoding that must convert between str and bytes.
// The error recommends the alternative function, unless that is empty.
func LookupText(t *object.Thread, encoding, alternative string) (object.Value, error) {
	info, err := Lookup(t, encoding)
	if err != nil {
		return object.Null, err
	}
	flag, err := t.LookupAttr(info.Value(), nameIsTextEncoding)
	isText := true
	if err == nil && !flag.IsNull() {
		isText, err = t.Truth(flag)
	}
	switch {
	case err != nil || isText:
		return info.Value(), err
	case alternative == "":
		return object.Null, object.LookupError.Errorf("'%s' is not a text encoding", encoding)
	}
	return object.Null, object.LookupError.Errorf("'%s' is not a text encoding; use %s to handle arbitrary codecs", encoding, alternative)
}

// A Direction chooses one of the first two functions of a CodecInfo.
type Direction int

// The directions.
const (
	Encoding Direction = iota
	Decoding
)

// Apply runs a codec's function on a subject. Empty errors are not passed on.
func Apply(t *object.Thread, info *object.Tuple, direction Direction, subject object.Value, encoding, errors string) (object.Value, error) {
	args := []object.Value{subject}
	if errors != "" {
		args = append(args, object.StrValue(errors))
	}
	result, err := t.Call(info.At(int(direction)), args...)
	if err != nil {
		note := fmt.Sprintf("%s with '%s' codec failed", [...]string{"encoding", "decoding"}[direction], encoding)
		return object.Null, exctype.AddNote(t, t.ToException(err), note)
	}
	if pair, ok := result.AsTuple(); ok && pair.Len() == 2 {
		return pair.At(0), nil
	}
	if direction == Encoding {
		return object.Null, object.TypeError.Errorf("encoder must return a tuple (object, integer)")
	}
	return object.Null, object.TypeError.Errorf("decoder must return a tuple (object,integer)")
}

func encodeByRegistry(t *object.Thread, s *object.Str, encoding, errors string) (*object.Bytes, error) {
	info, err := LookupText(t, encoding, "codecs.encode()")
	if err != nil {
		return nil, err
	}
	result, err := Apply(t, object.Cast[object.Tuple](info), Encoding, s.Value(), encoding, errors)
	if err != nil {
		return nil, err
	}
	if encoded, ok := result.AsBytes(); ok {
		return encoded, nil
	}
	if array, ok := result.AsByteArray(); ok {
		return object.BytesFromString(strings.Clone(array.View(t))), t.Warnf(object.RuntimeWarning,
			"encoder %s returned bytearray instead of bytes; use codecs.encode() to encode to arbitrary types", encoding)
	}
	return nil, object.TypeError.Errorf("'%s' encoder returned '%s' instead of 'bytes'; "+
		"use codecs.encode() to encode to arbitrary types", encoding, result.TypeName())
}

func decodeByRegistry(t *object.Thread, data, encoding, errors string) (*object.Str, error) {
	info, err := LookupText(t, encoding, "codecs.decode()")
	if err != nil {
		return nil, err
	}
	result, err := Apply(t, object.Cast[object.Tuple](info), Decoding, object.BytesFromString(data).Value(), encoding, errors)
	if err != nil {
		return nil, err
	}
	if decoded, ok := result.AsStr(); ok {
		return decoded, nil
	}
	return nil, object.TypeError.Errorf("'%s' decoder returned '%s' instead of 'str'; "+
		"use codecs.decode() to decode to arbitrary types", encoding, result.TypeName())
}

// LookupHandler returns the error handler with the given name. Empty means strict.
func LookupHandler(t *object.Thread, name string) (object.Value, error) {
	_, handler, err := findHandler(t, name)
	return handler, err
}

// findHandler is LookupHandler that also returns the Go side of a built-in handler.
func findHandler(t *object.Thread, name string) (*builtinHandler, object.Value, error) {
	r := registryOf(t)
	handler := r.handlers.GetText(cmp.Or(name, "strict"))
	if handler.IsNull() {
		return nil, handler, object.LookupError.Errorf("unknown error handler name '%s'", name)
	}
	if i := slices.Index(r.builtins[:], handler); i >= 0 {
		return &builtinHandlers[i], handler, nil
	}
	return nil, handler, nil
}

// RegisterHandler gives an error handler a name.
func RegisterHandler(t *object.Thread, name string, handler object.Value) error {
	if !handler.IsCallable() {
		return object.TypeError.Errorf("handler must be callable")
	}
	return registryOf(t).handlers.Set(t, object.StrValue(name), handler)
}

// UnregisterHandler removes an error handler, and reports whether there was one.
func UnregisterHandler(t *object.Thread, name string) (bool, error) {
	if slices.ContainsFunc(builtinHandlers[:], func(h builtinHandler) bool { return h.name == name }) {
		return false, object.ValueError.Errorf("cannot un-register built-in error handler '%s'", name)
	}
	return !registryOf(t).handlers.DeleteStr(t, object.NewStr(name)).IsNull(), nil
}
