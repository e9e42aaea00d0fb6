package sqlite

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

// A row whose values can be found by position or by column name.
var rowType = object.Define[row]("sqlite3.Row", nil, object.Subclassable)

type row struct {
	object.Object
	values      *object.Tuple
	description object.Value
}

//py:slot Row.__new__(cursor, data, /)
func newRow(cls *object.Type, cur *cursor, values *object.Tuple) *row {
	r := object.New[row](cls)
	r.values, r.description = values, cur.description.OrNone()
	return r
}

// keys returns the names of the columns.
//
//py:method Row.keys()
func (r *row) keys() *object.List {
	columns, _ := r.description.ExactItems()
	names := make([]object.Value, len(columns))
	for i, column := range columns {
		names[i] = object.Cast[object.Tuple](column).At(0)
	}
	return object.NewList(names...)
}

//py:slot Row.__getitem__
func (r *row) getItem(t *object.Thread, key object.Value) (object.Value, error) {
	if key.HasIndex() || key.Kind() == object.KindSlice {
		return t.GetItem(r.values.Value(), key)
	}
	wanted, ok := key.AsStr()
	if !ok {
		return object.Null, object.IndexError.Errorf("Index must be int or string")
	}
	columns, _ := r.description.ExactItems()
	for i, column := range columns {
		name := object.Cast[object.Str](object.Cast[object.Tuple](column).At(0))
		if name.Equal(wanted) || name.IsASCII() && wanted.IsASCII() && strings.EqualFold(name.Text(), wanted.Text()) {
			return t.GetItem(r.values.Value(), object.Int(i))
		}
	}
	return object.Null, t.Errorf(object.IndexError, "No item with key %s", key)
}

//py:slot Row.__len__
func (r *row) length() int { return r.values.Len() }

//py:slot Row.__iter__
func (r *row) iter() *object.TupleIterator { return r.values.Iter() }

func (r *row) parts() []object.Value { return []object.Value{r.description, r.values.Value()} }

//py:slot Row.__hash__
func (r *row) hash(t *object.Thread) (int, error) { return t.HashItems(r.parts()) }

//py:slot Row.Equality
func (r *row) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if right, ok := object.As[row](other, rowType); ok {
		return t.CompareItems(op, r.parts(), right.parts())
	}
	return object.NotImplemented, nil
}
