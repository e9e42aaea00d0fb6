// Package codecs is the codec registry and the built-in codecs, for the codecs module.
//
//py:module _codecs
package codecs

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

// register adds a function that returns the CodecInfo for an encoding's name, or None.
//
//py:function _codecs.register(search_function, /)
func register(t *object.Thread, searcher object.Value) error { return transcode.Register(t, searcher) }

// unregister removes a search function, if it is registered.
//
//py:function _codecs.unregister(search_function, /)
func unregister(t *object.Thread, searcher object.Value) error {
	return transcode.Unregister(t, searcher)
}

// lookup returns the CodecInfo of an encoding.
//
//py:function _codecs.lookup(encoding, /)
func lookup(t *object.Thread, encoding string) (*object.Tuple, error) {
	return transcode.Lookup(t, encoding)
}

// encode runs any codec's encoder, whatever types it converts between.
//
//py:function _codecs.encode(obj, encoding='utf-8', errors='strict')
func encode(t *object.Thread, subject object.Value, encoding, errors string) (object.Value, error) {
	return apply(t, transcode.Encoding, subject, encoding, errors)
}

// decode runs any codec's decoder, whatever types it converts between.
//
//py:function _codecs.decode(obj, encoding='utf-8', errors='strict')
func decode(t *object.Thread, subject object.Value, encoding, errors string) (object.Value, error) {
	return apply(t, transcode.Decoding, subject, encoding, errors)
}

func apply(t *object.Thread, direction transcode.Direction, subject object.Value, encoding, errors string) (object.Value, error) {
	info, err := transcode.Lookup(t, encoding)
	if err != nil {
		return object.Null, err
	}
	if errors == "strict" {
		errors = ""
	}
	return transcode.Apply(t, info, direction, subject, encoding, errors)
}

// registerError names an error handler. A codec calls it with the exception, and
// it returns a replacement and the position at which to go on.
//
//py:function _codecs.register_error(errors, handler, /)
func registerError(t *object.Thread, name string, handler object.Value) error {
	return transcode.RegisterHandler(t, name, handler)
}

// unregisterError removes an error handler, and tells whether there was one.
//
//py:function _codecs._unregister_error(errors, /)
func unregisterError(t *object.Thread, name string) (bool, error) {
	return transcode.UnregisterHandler(t, name)
}

// lookupError returns the error handler with the given name.
//
//py:function _codecs.lookup_error(name, /)
func lookupError(t *object.Thread, name string) (object.Value, error) {
	return transcode.LookupHandler(t, name)
}
