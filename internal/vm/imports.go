package vm

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

func importName(t *thread, f *frame, in *instruction) (value, error) {
	locals := f.get(f.routine().Namespace).OrNone()
	return t.Interp.Services.ImportName(t, f.name(in), f.Function.Globals.Value(), locals, f.get(in.C), f.get(in.B))
}

func importFrom(t *thread, f *frame, in *instruction) (value, error) {
	return t.Interp.Services.ImportFrom(t, f.get(in.B), f.name(in))
}

var (
	nameAll  = object.Intern("__all__")
	nameDict = object.Intern("__dict__")
)

func importStar(t *thread, f *frame, module value) error {
	namespace := f.get(f.routine().Namespace)
	if namespace.IsNull() {
		return object.SystemError.Errorf("no locals found during 'import *'")
	}
	listing, role := nameAll, "Item"
	source, err := t.LookupAttr(module, listing)
	if source.IsNull() && err == nil {
		listing, role = nameDict, "Key"
		if source, err = t.LookupAttr(module, listing); source.IsNull() && err == nil {
			err = object.ImportError.Errorf("from-import-* object has no __dict__ and no __all__")
		}
	}
	if err != nil {
		return err
	}
	names, err := t.ToTuple(source)
	for _, entry := range names.Items() {
		name, ok := entry.AsStr()
		if !ok {
			return badExport(t, module, role, listing, entry)
		}
		if listing == nameDict && strings.HasPrefix(name.Text(), "_") {
			continue
		}
		v, err := t.GetAttr(module, name)
		if err == nil {
			err = t.SetItem(namespace, entry, v)
		}
		if err != nil {
			return err
		}
	}
	return err
}

func badExport(t *thread, module value, role string, listing *object.Str, entry value) error {
	name, err := t.GetAttr(module, nameName)
	if err != nil {
		return err
	}
	if moduleName, ok := name.AsStr(); ok {
		return object.TypeError.Errorf("%s in %s.%s must be str, not %s", role, moduleName, listing, entry.TypeName())
	}
	return object.TypeError.Errorf("module __name__ must be a string, not %s", name.TypeName())
}
