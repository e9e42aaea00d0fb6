// Package types implements the _types module.
package types

import "github.com/krait/krait/internal/object"

// The class of CPython's wrapped C pointers. Krait makes none.
var capsuleType = object.Define[object.Object]("PyCapsule", nil, 0)

// Names for the built-in types that are not in builtins.
//
//py:module _types
func setup(t *object.Thread, m *object.Module) error {
	for _, entry := range [...]struct {
		name string
		typ  *object.Type
	}{
		{"AsyncGeneratorType", object.AsyncGeneratorType},
		{"BuiltinFunctionType", object.BuiltinType},
		{"BuiltinMethodType", object.BuiltinType},
		{"CapsuleType", capsuleType},
		{"CellType", object.CellType},
		{"ClassMethodDescriptorType", object.ClassMethodDescriptorType},
		{"CodeType", object.CodeType},
		{"CoroutineType", object.CoroutineType},
		{"EllipsisType", object.EllipsisType},
		{"FrameType", object.FrameType},
		{"FunctionType", object.FunctionType},
		{"GeneratorType", object.GeneratorType},
		{"GenericAlias", object.BuiltinTypeNamed("types.GenericAlias")},
		{"GetSetDescriptorType", object.GetSetDescriptorType},
		{"LambdaType", object.FunctionType},
		{"MappingProxyType", object.BuiltinTypeNamed("mappingproxy")},
		{"MemberDescriptorType", object.MemberDescriptorType},
		{"MethodDescriptorType", object.MethodDescriptorType},
		{"MethodType", object.MethodType},
		{"MethodWrapperType", object.MethodWrapperType},
		{"ModuleType", object.ModuleType},
		{"NoneType", object.NoneType},
		{"NotImplementedType", object.NotImplementedType},
		{"SimpleNamespace", object.BuiltinTypeNamed("types.SimpleNamespace")},
		{"TracebackType", object.TracebackType},
		{"UnionType", object.BuiltinTypeNamed("typing.Union")},
		{"WrapperDescriptorType", object.WrapperDescriptorType},
	} {
		m.Set(t, entry.name, entry.typ.Value())
	}
	return nil
}
