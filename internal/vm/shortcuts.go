package vm

import (
	"sync"

	"github.com/krait/krait/internal/object"
)

// A few builtins do so little that laying out their arguments would be most of
// the call (object_interpreter), so the VM hands them their operands directly.
var shortcuts struct {
	sync.Once
	length, isInstance, sum, abs, appendItem, split *object.Method
}

func findShortcuts() {
	if builtins := object.FindModule("builtins"); builtins != nil {
		shortcuts.length, shortcuts.isInstance = builtins.Function("len"), builtins.Function("isinstance")
		shortcuts.sum, shortcuts.abs = builtins.Function("sum"), builtins.Function("abs")
	}
	shortcuts.appendItem = object.ListType.Method("append")
	shortcuts.split = object.StrType.Method("split")
}

// beginPlainCall is beginCall for a call without keywords.
func beginPlainCall(t *thread, f *frame, in *instruction, callable value, operands *operandList) (value, *frame, error) {
	switch shape := callable.AnyShape(); {
	case shape == object.BuiltinType.Root() && operands.at(0) < 0:
		switch def := object.Cast[object.Builtin](callable).Def; {
		case def == shortcuts.length && operands.count == 2:
			n, err := lengthOf(t, f.get(operands.at(1)))
			return object.Int(n), nil, err
		case def == shortcuts.abs && operands.count == 2 && f.get(operands.at(1)).IsSmallInt():
			n := f.get(operands.at(1)).SmallInt()
			return object.Int(max(n, -n)), nil, nil
		case def == shortcuts.isInstance && operands.count == 3:
			matches, err := t.IsInstance(f.get(operands.at(1)), f.get(operands.at(2)))
			return object.Bool(matches), nil, err
		}
	case shape == object.MethodDescriptorType.Root() && operands.at(0) >= 0:
		method, self := object.Cast[object.MethodDescriptor](callable), f.read(operands.at(0))
		if self.IsNull() || !self.Is(method.Owner) {
			break
		}
		if method.Def == shortcuts.appendItem && operands.count == 2 {
			return object.None, nil, object.Cast[object.List](self).Append(t, f.get(operands.at(1)))
		}
		f.set(in.C+1, self)
		for i := int32(1); i < operands.count; i++ {
			f.set(in.C+1+i, f.get(operands.at(i)))
		}
		result, err := method.Func(t, f.registers(in.C+1, int(operands.count)), nil)
		if method.Def == shortcuts.split && err == nil && f.unpacksOnly(advance(in, 1), in.A) {
			t.SpareParts(object.Cast[object.Str](self), object.Cast[object.List](result))
		}
		return result, nil, err
	}
	return beginCall(t, f, in, callable, operands, nil)
}

func lengthOf(t *thread, v value) (int, error) {
	if v.Is(object.ListType) {
		return object.Cast[object.List](v).Len(), nil
	} else if v.Is(object.StrType) {
		return object.Cast[object.Str](v).Len(), nil
	}
	return t.Len(v)
}
