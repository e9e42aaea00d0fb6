// Package csv reads and writes delimited records for the library's csv module (PEP 305).
package csv

import (
	"sync"
	"sync/atomic"

	"github.com/krait/krait/internal/object"
)

// Input or options that the csv module cannot handle.
var errorType = object.DefineException("_csv.Error", object.ExceptionType)

// The quoting styles.
const (
	quoteMinimal = iota
	quoteAll
	quoteNonNumeric
	quoteNone
	quoteStrings
	quoteNotNull
	quotingStyles
)

const defaultFieldLimit = 128 << 10

type settings struct {
	once       sync.Once
	dialects   *object.Dict
	fieldLimit atomic.Int64
}

var moduleSettings = object.NewState[settings]()

func settingsOf(t *object.Thread) *settings {
	s := moduleSettings.Of(t)
	s.once.Do(func() {
		s.dialects = object.NewDict()
		s.fieldLimit.Store(defaultFieldLimit)
	})
	return s
}

// setup provides the reader and writer behind the csv module.
//
//py:module _csv
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, errorType, dialectType)
	m.Set(t, "Reader", readerType.Value())
	m.Set(t, "Writer", writerType.Value())
	m.Set(t, "_dialects", settingsOf(t).dialects.Value())
	for style, name := range [quotingStyles]string{"MINIMAL", "ALL", "NONNUMERIC", "NONE", "STRINGS", "NOTNULL"} {
		m.SetInt(t, "QUOTE_"+name, style)
	}
	return nil
}

// registerDialect gives a name to a dialect.
//
//py:function _csv.register_dialect(name, dialect=?, /, **fmtparams)
func registerDialect(t *object.Thread, name, base object.Value, options *object.Dict) error {
	if name.Kind() != object.KindStr {
		return object.TypeError.Errorf("dialect name must be a string")
	}
	d, err := makeDialect(t, base, options)
	if err != nil {
		return err
	}
	return settingsOf(t).dialects.Set(t, name, d.Value())
}

func orUnknown(dialect object.Value, err error) (object.Value, error) {
	if err == nil && dialect.IsNull() {
		err = errorType.Errorf("unknown dialect")
	}
	return dialect, err
}

// unregisterDialect forgets the dialect with the given name.
//
//py:function _csv.unregister_dialect(name)
func unregisterDialect(t *object.Thread, name object.Value) error {
	_, err := orUnknown(settingsOf(t).dialects.Delete(t, name))
	return err
}

// getDialect returns the dialect with the given name.
//
//py:function _csv.get_dialect(name)
func getDialect(t *object.Thread, name object.Value) (object.Value, error) {
	return orUnknown(settingsOf(t).dialects.Get(t, name))
}

// listDialects returns the names of the registered dialects.
//
//py:function _csv.list_dialects()
func listDialects(t *object.Thread) (*object.List, error) {
	return t.ToList(settingsOf(t).dialects.Value())
}

// fieldSizeLimit returns the most characters that a field may have, and sets a new limit if one is given.
//
//py:function _csv.field_size_limit(new_limit=?)
func fieldSizeLimit(t *object.Thread, limit object.Value) (int64, error) {
	if limit.IsNull() {
		return settingsOf(t).fieldLimit.Load(), nil
	}
	if !limit.IsExactInt() {
		return 0, object.TypeError.Errorf("limit must be an integer")
	}
	n, err := t.ToInt(limit)
	if err != nil {
		return 0, err
	}
	return settingsOf(t).fieldLimit.Swap(int64(n)), nil
}
