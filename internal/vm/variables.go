package vm

import (
	"unsafe"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

func nameError(name *object.Str, format string) error {
	exc := object.NameError.Errorf(format, name)
	object.Cast[object.AttributeException](exc.Value()).Name = name.Value()
	return exc
}

func undefined(name *object.Str) error {
	return nameError(name, "name '%.200s' is not defined")
}

func unbound(f *frame, local int32) error {
	code := f.Routine.Code
	name := object.Cast[object.Str](code.LocalNames.At(int(local)))
	if code.LocalKinds[local]&bytecode.LocalFree != 0 {
		return nameError(name,
			"cannot access free variable '%s' where it is not associated with a value in enclosing scope")
	}
	return object.UnboundLocalError.Errorf("cannot access local variable '%s' where it is not associated with a value", name)
}

func checkBound(_ *thread, f *frame, in *instruction) (value, error) {
	if f.get(in.B).IsNull() {
		return null, unbound(f, in.B)
	}
	return null, nil
}

// deleteLocal's result, Null, unbinds the local.
func deleteLocal(t *thread, f *frame, in *instruction) (value, error) {
	showDeleted(t, f.get(in.B))
	return checkBound(t, f, in)
}

func showDeleted(t *thread, v value) {
	if onDelete := Of(t).OnDelete; onDelete != nil && !v.IsNull() {
		onDelete(v)
	}
}

func makeCell(_ *thread, f *frame, in *instruction) (value, error) {
	return object.NewCell(f.get(in.B)).Value(), nil
}

func copyFree(_ *thread, f *frame, in *instruction) (value, error) {
	closure, free := f.Function.Closure, f.list(in)
	if closure.Len() != len(free) {
		return null, wrongOperand(in)
	}
	for i, register := range free {
		f.set(register, closure.At(i))
	}
	return null, nil
}

// takeClosure fills the free variables, which are the last locals.
func (f *frame) takeClosure(closure *object.Tuple) {
	first := f.routine().Locals - closure.Len()
	for i := range closure.Len() {
		f.set(int32(first+i), closure.At(i))
	}
}

func asCell(v value) *object.Cell {
	if v.IsNull() || !v.Is(object.CellType) {
		return nil
	}
	return object.Cast[object.Cell](v)
}

func cellContents(f *frame, local int32) (value, error) {
	if cell := asCell(f.get(local)); cell != nil {
		if contents := cell.Contents; !contents.IsNull() {
			return contents, nil
		}
	}
	return null, unbound(f, local)
}

func loadCell(_ *thread, f *frame, in *instruction) (value, error) { return cellContents(f, in.B) }

func storeCell(t *thread, f *frame, in *instruction) (value, error) {
	cell := asCell(f.get(in.B))
	if cell == nil {
		return null, wrongOperand(in)
	}
	t.Fence()
	cell.Contents = f.get(in.C)
	return null, nil
}

func deleteCell(t *thread, f *frame, in *instruction) (value, error) {
	contents, err := cellContents(f, in.B)
	if err == nil {
		showDeleted(t, contents)
		asCell(f.get(in.B)).Contents = null
	}
	return null, err
}

// The inline cache of an instruction that names a global is that global's binding.
var noGlobal object.Binding

func cachedGlobal(in *instruction) *object.Binding { return (*object.Binding)(in.Cache) }

func globalOrBuiltin(b *object.Binding) value {
	if v := b.Current; !v.IsNull() {
		return v
	}
	return b.Builtin.Current
}

// An instruction caches its global the second time it runs, since most of a
// module runs once, and gives up if its code keeps getting new globals.
const (
	firstCachingMiss = 1
	lastCachingMiss  = 8
)

func cacheGlobal(t *thread, f *frame, in *instruction) {
	fn := f.Function
	if in.Misses > lastCachingMiss || cachedGlobal(in).Globals == fn.Globals {
		return
	}
	if in.Misses++; in.Misses > firstCachingMiss && fn.Globals.Value().Is(object.DictType) && fn.Builtins.Is(object.DictType) {
		name := f.name(in)
		global, builtin := fn.Globals.Binding(t, name), object.Cast[object.Dict](fn.Builtins).Binding(t, name)
		if global.Builtin == nil || global.Builtin == builtin {
			global.Builtin, global.Globals = builtin, fn.Globals
			t.Fence()
			in.Cache = unsafe.Pointer(global)
		}
	}
}

func lookupName(t *thread, mapping value, name *object.Str) (value, error) {
	if mapping.Is(object.DictType) {
		return object.Cast[object.Dict](mapping).GetStr(name), nil
	}
	return t.LookupItem(mapping, name.Value())
}

func loadGlobal(t *thread, f *frame, in *instruction) (value, error) {
	cacheGlobal(t, f, in)
	name := f.name(in)
	if v, err := lookupName(t, f.Function.Globals.Value(), name); !v.IsNull() || err != nil {
		return v, err
	}
	return builtinNamed(t, f, name)
}

func builtinNamed(t *thread, f *frame, name *object.Str) (value, error) {
	v, err := lookupName(t, f.Function.Builtins, name)
	if v.IsNull() && err == nil {
		return null, undefined(name)
	}
	return v, err
}

func storeGlobal(t *thread, f *frame, in *instruction) (value, error) {
	return null, setGlobal(t, f, in, f.get(in.B))
}

func setGlobal(t *thread, f *frame, in *instruction, v value) error {
	globals := f.Function.Globals
	if cache := cachedGlobal(in); cache.Globals != globals {
		cacheGlobal(t, f, in)
	} else if cache.TryStore(t, v) {
		return nil
	}
	globals.SetStr(t, f.name(in), v)
	return nil
}

func deleteGlobal(t *thread, f *frame, in *instruction) (value, error) {
	deleted := f.Function.Globals.DeleteStr(t, f.name(in))
	if deleted.IsNull() {
		return null, undefined(f.name(in))
	}
	showDeleted(t, deleted)
	return null, nil
}

func loadNamespace(_ *thread, f *frame, in *instruction) (value, error) { return f.get(in.B), nil }

func loadName(t *thread, f *frame, in *instruction) (value, error) {
	namespace, globals, name := f.get(in.B), f.Function.Globals, f.name(in)
	if namespace == globals.Value() && in.Op == regcode.LoadName {
		return loadGlobal(t, f, in)
	}
	if v, err := lookupName(t, namespace, name); !v.IsNull() || err != nil {
		return v, err
	}
	if in.Op == regcode.LoadDictOrGlobal {
		if v, err := lookupName(t, globals.Value(), name); !v.IsNull() || err != nil {
			return v, err
		}
	} else if v := globals.GetStr(name); !v.IsNull() {
		return v, nil
	}
	return builtinNamed(t, f, name)
}

func storeName(t *thread, f *frame, in *instruction) (value, error) {
	switch namespace, v := f.get(in.B), f.get(in.C); {
	case !namespace.Is(object.DictType):
		return null, t.SetItem(namespace, f.constant(in.D), v)
	case namespace == f.Function.Globals.Value():
		return null, setGlobal(t, f, in, v)
	default:
		object.Cast[object.Dict](namespace).SetStr(t, f.name(in), v)
		return null, nil
	}
}

func deleteName(t *thread, f *frame, in *instruction) (value, error) {
	if namespace := f.get(in.B); namespace.Is(object.DictType) {
		showDeleted(t, object.Cast[object.Dict](namespace).GetStr(f.name(in)))
	}
	if t.DelItem(f.get(in.B), f.constant(in.D)) != nil {
		return null, undefined(f.name(in))
	}
	return null, nil
}

func loadDictOrCell(t *thread, f *frame, in *instruction) (value, error) {
	if v, err := lookupName(t, f.get(in.B), f.name(in)); !v.IsNull() || err != nil {
		return v, err
	}
	return cellContents(f, in.C)
}

var nameAnnotations = object.Intern("__annotations__")

func setupAnnotations(t *thread, f *frame, in *instruction) (value, error) {
	existing, err := lookupName(t, f.get(in.B), nameAnnotations)
	if existing.IsNull() && err == nil {
		err = t.SetItem(f.get(in.B), nameAnnotations.Value(), object.NewDict().Value())
	}
	return null, err
}
