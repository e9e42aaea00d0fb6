package sqlite

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

// A stored is a value in one of SQLite's five classes, or of kind zero if it fits none.
type stored struct {
	kind    sqlite3.Datatype
	integer int64
	real    float64
	text    string
	blob    []byte
}

// isBasic reports whether SQLite stores instances of exactly this class as they are.
func isBasic(cls *object.Type) bool {
	return cls == object.IntType || cls == object.FloatType || cls == object.StrType || cls == object.ByteArrayType
}

// encoded is the text of a str, which must be valid UTF-8.
func encoded(t *object.Thread, s *object.Str) (string, error) {
	if s.IsASCII() || text.IndexSurrogate(s.Text()) < 0 {
		return s.Text(), nil
	}
	_, err := t.CallMethod(s.Exact().Value(), object.Intern("encode"))
	return "", err
}

// decoded is text from SQLite, which does not check what it is given.
func decoded(t *object.Thread, data []byte) (object.Value, error) {
	if utf8.Valid(data) {
		return object.CopyStr(data).Value(), nil
	}
	return t.CallMethod(object.CopyBytes(data).Value(), object.Intern("decode"))
}

// label is a name from SQLite.
func label(name string) object.Value { return object.StrValue(strings.ToValidUTF8(name, "\uFFFD")) }

// An identifier is an argument that SQLite takes as a C string.
type identifier string

func (id *identifier) FromPython(t *object.Thread, v object.Value) error {
	s, ok := v.AsStr()
	if !ok {
		return object.TypeError.Errorf("argument must be str, not %s", v.TypeName())
	}
	name, err := encoded(t, s)
	if *id = identifier(name); strings.Contains(name, "\x00") {
		return object.ValueError.Errorf("embedded null character")
	}
	return err
}

// schema is the database that an optional argument names.
func (id identifier) schema() string { return cmp.Or(string(id), "main") }

func storable(t *object.Thread, v object.Value) (s stored, err error) {
	switch {
	case v.IsNone():
		s.kind = sqlite3.NULL
	case v.IsInt():
		n, fits := v.AsInt()
		if s.kind, s.integer = sqlite3.INTEGER, int64(n); !fits {
			err = object.OverflowError.Errorf("Python int too large to convert to SQLite INTEGER")
		}
	case v.IsFloat():
		s.kind, s.real = sqlite3.FLOAT, v.Float()
	case v.Kind() == object.KindStr:
		s.kind = sqlite3.TEXT
		s.text, err = encoded(t, object.Cast[object.Str](v))
	case v.HasBuffer():
		buffer, err := t.GetBuffer(v, object.BufferSimple)
		if err != nil {
			return s, err
		}
		s.kind, s.blob = sqlite3.BLOB, append([]byte{}, buffer.Data...) // nil would be NULL
		buffer.Release(t)
	}
	return s, err
}

// argument converts what SQLite passes to a Python function.
func argument(t *object.Thread, v sqlite3.Value) (object.Value, error) {
	switch v.Type() {
	case sqlite3.INTEGER:
		return object.Int64(v.Int64()), nil
	case sqlite3.FLOAT:
		return object.Float(v.Float()), nil
	case sqlite3.TEXT:
		return decoded(t, v.RawText())
	case sqlite3.BLOB:
		return object.CopyBytes(v.RawBlob()).Value(), nil
	}
	return object.None, nil
}

// setResult hands SQLite what a Python function returned.
func setResult(t *object.Thread, call sqlite3.Context, v object.Value) error {
	switch result, err := storable(t, v); {
	case err != nil:
		return err
	case result.kind == sqlite3.NULL:
		call.ResultNull()
	case result.kind == sqlite3.INTEGER:
		call.ResultInt64(result.integer)
	case result.kind == sqlite3.FLOAT:
		call.ResultFloat(result.real)
	case result.kind == sqlite3.TEXT:
		call.ResultText(result.text)
	case result.kind == sqlite3.BLOB:
		call.ResultBlob(result.blob)
	default:
		return programmingError.Errorf("User-defined functions cannot return '%s' values to SQLite", v.TypeName())
	}
	return nil
}
