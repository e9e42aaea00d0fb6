// Package builtins holds the functions, types and exceptions that every program can name.
// Three belong to other subsystems, which add them: compile, open and __import__.
package builtins

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/memoryview"
)

// The functions, types and exceptions that every program can name.
//
//py:module builtins
func setup(t *object.Thread, m *object.Module) error {
	m.Set(t, "None", object.None)
	m.Set(t, "Ellipsis", object.Ellipsis)
	m.Set(t, "NotImplemented", object.NotImplemented)
	m.Set(t, "False", object.False)
	m.Set(t, "True", object.True)
	m.AddTypes(t, object.BoolType, memoryview.Type, object.ByteArrayType, object.BytesType, object.ClassMethodType,
		object.ComplexType, object.DictType, object.EnumerateType, filterType, object.FloatType, object.FrozenSetType,
		object.PropertyType, object.IntType, object.ListType, mapType, object.ObjectType, object.RangeType, reversedType,
		object.SetType, object.SliceType, object.StaticMethodType, object.StrType, object.SuperType, object.TupleType,
		object.TypeType, object.ZipType)
	m.Set(t, "__debug__", object.Bool(t.Interp.Config.Optimize == 0))
	m.AddTypes(t, object.BuiltinExceptions()...)
	m.Set(t, "EnvironmentError", object.OSError.Value())
	m.Set(t, "IOError", object.OSError.Value())
	return nil
}
