package importer

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/moduletype"
)

// From returns one name of `from module import ...`.
func From(t *object.Thread, module object.Value, name *object.Str) (object.Value, error) {
	value, err := t.LookupAttr(module, name)
	if err != nil || !value.IsNull() {
		return value, err
	}
	// In a circular import, a submodule is in sys.modules before it is an attribute.
	moduleName := textAttr(t, module, nameName)
	if moduleName != nil {
		if submodule := t.Interp.Modules.GetText(moduleName.Text() + "." + name.Text()); !submodule.IsNull() {
			return submodule, nil
		}
	}
	return object.Null, cannotImport(t, module, moduleName, name)
}

func cannotImport(t *object.Thread, module object.Value, moduleName, name *object.Str) error {
	spec, _ := t.LookupAttr(module, nameSpec)
	shown := object.StrValue(nameOf(t, module))
	if moduleName != nil {
		shown = moduleName.Value()
	}
	provenance, err := moduletype.Investigate(t, shown, spec)
	if err != nil {
		return err
	}
	var origin *object.Str
	if provenance.Origin != "" {
		origin = object.NewStr(provenance.Origin)
	} else if module.Kind() == object.KindModule {
		origin, _ = module.OwnAttr(nameFile).OrNone().AsStr()
	}
	kind, location := "", ""
	if origin != nil {
		location = " (" + origin.Text() + ")"
	}
	switch advice := provenance.Advice(nameOf(t, module)); {
	case advice != "":
		location = advice
	case provenance.Initializing:
		kind, location = "partially initialized module ", " (most likely due to a circular import)"+location
	case origin == nil:
		location = " (unknown location)"
	}
	message, err := t.Sprintf("cannot import name %s from %s%s%s", name.Value(), kind, shown, location)
	if err != nil {
		return err
	}
	exc := object.NewError(object.ImportError, object.StrValue(message))
	details := object.Cast[object.ImportException](exc.Value())
	details.Name, details.Path, details.NameFrom = object.ValueOrNone(moduleName), object.ValueOrNone(origin), name.Value()
	return exc
}
