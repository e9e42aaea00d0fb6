// Package codetype is the Python side of code objects, and makes them from the compiler's output.
//
// A program can build a code object from any parts. Check makes sure only that the parts agree in
// type and number; the VM verifies the instructions before it runs them.
package codetype

import (
	"math/big"
	"strings"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// FromCompiled turns what the compiler made into a code object.
func FromCompiled(t *object.Thread, compiled *bytecode.Code, filename *object.Str) (*object.Code, error) {
	code := object.New[object.Code](object.CodeType)
	code.Body, code.Filename = compiled.Body, filename
	code.Name = object.Intern(compiled.Name)
	if code.QualName = code.Name; compiled.QualName != compiled.Name {
		code.QualName = object.NewStr(compiled.QualName)
	}
	code.Names, code.LocalNames = internAll(compiled.Names), internAll(compiled.LocalNames)
	code.Consts = object.AllocTuple(len(compiled.Consts))
	for i, value := range compiled.Consts {
		var err error
		if inner, ok := value.(*bytecode.Code); ok {
			function, failure := FromCompiled(t, inner, filename)
			code.Consts.Items()[i], err = object.ValueOrNone(function), failure
		} else {
			code.Consts.Items()[i], err = Constant(t, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return code, nil
}

func internAll(names []string) *object.Tuple {
	tuple := object.AllocTuple(len(names))
	for i, name := range names {
		tuple.Items()[i] = object.Intern(name).Value()
	}
	return tuple
}

// looksLikeName reports whether a string constant is likely to be used as an attribute or a key.
func looksLikeName(s string) bool {
	for _, c := range []byte(s) {
		if c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') {
			return false
		}
	}
	return true
}

// Constant converts one of the compiler's constants, other than code.
func Constant(t *object.Thread, value any) (object.Value, error) {
	switch v := value.(type) {
	case bool:
		return object.Bool(v), nil
	case int64:
		return object.Int64(v), nil
	case *big.Int:
		return object.IntFromBig(v), nil
	case float64:
		return object.Float(v), nil
	case complex128:
		return object.NewComplex(v).Value(), nil
	case string:
		if looksLikeName(v) {
			return object.Intern(v).Value(), nil
		}
		return object.StrValue(strings.Clone(v)), nil // it may be a slice of the whole source
	case bytecode.Bytes:
		return object.CopyBytes([]byte(v)).Value(), nil
	case bytecode.Ellipsis:
		return object.Ellipsis, nil
	case bytecode.Tuple:
		tuple, err := constants(t, v)
		return tuple.Value(), err
	case bytecode.FrozenSet:
		items, err := constants(t, v)
		if err != nil {
			return object.Null, err
		}
		set, err := object.NewSetOf(t, object.FrozenSetType, items.Items()...)
		return object.ValueOrNone(set), err
	case bytecode.SliceConst:
		parts, err := constants(t, []any{v.Start, v.Stop, v.Step})
		return object.NewSlice(parts.At(0), parts.At(1), parts.At(2)).Value(), err
	}
	return object.None, nil
}

func constants(t *object.Thread, values []any) (tuple *object.Tuple, err error) {
	tuple = object.AllocTuple(len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		tuple.Items()[i], err = Constant(t, values[i])
	}
	return tuple, err
}

// Check completes a code object whose parts came from a program or a file, by interning its names.
func Check(code *object.Code) (err error) {
	switch {
	case code.ArgCount < code.PosOnlyArgCount || code.PosOnlyArgCount < 0 || code.KwOnlyArgCount < 0 ||
		code.StackSize < 0 || int32(code.Flags) < 0 || code.LocalNames.Len() != len(code.LocalKinds):
		return object.SystemError.Errorf("bad argument to internal function")
	case len(code.Instructions)%2 != 0:
		return object.ValueError.Errorf("code: co_code is malformed")
	case code.CountLocals(bytecode.LocalFast) < code.ParamCount():
		return object.ValueError.Errorf("code: co_varnames is too small")
	}
	if code.Names, err = internNames(code.Names); err == nil {
		code.LocalNames, err = internNames(code.LocalNames)
	}
	return err
}

func internNames(names *object.Tuple) (*object.Tuple, error) {
	result := names
	for i, item := range names.Items() {
		if !item.Is(object.StrType) {
			return nil, object.SystemError.Errorf("non-string found in code slot")
		}
		if name := object.Cast[object.Str](item); !name.IsInterned() {
			if result == names {
				result = object.NewTuple(names.Items()...)
			}
			result.Items()[i] = name.Interned().Value()
		}
	}
	return result, nil
}

// SetFilename renames the file of code that was just loaded, and of the code inside it.
func SetFilename(code *object.Code, filename *object.Str) {
	old := code.Filename
	if old.Equal(filename) {
		return
	}
	code.Filename = filename
	for _, value := range code.Consts.Items() {
		if inner, ok := object.As[object.Code](value, object.CodeType); ok && inner.Filename.Equal(old) {
			SetFilename(inner, filename)
		}
	}
}
