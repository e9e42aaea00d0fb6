package importer

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

// Statement calls the running frame's __import__, as an import statement does.
func Statement(t *object.Thread, name *object.Str, globals, locals, fromList, level object.Value) (object.Value, error) {
	var hook object.Value
	if builtins := t.CurrentScope().Builtins; builtins.Is(object.DictType) {
		hook = object.Cast[object.Dict](builtins).GetStr(nameImport)
	} else {
		var err error
		if hook, err = t.LookupItem(builtins, nameImport.Value()); err != nil {
			return object.Null, err
		}
	}
	switch {
	case hook.IsNull():
		return object.Null, object.ImportError.Errorf("__import__ not found")
	case hook == systems.Of(t).builtinImport && level.IsSmallInt():
		return builtinImport(t, name.Value(), globals, locals, fromList, level.SmallInt())
	}
	return t.Call(hook, name.Value(), globals, locals.OrNone(), fromList, level)
}

// builtinImport imports a module as the import statement does. With an empty fromlist it
// returns the top package of a dotted name, and otherwise the module itself. A positive
// level makes the name relative to the package that globals belongs to.
//
// Programs usually want importlib.import_module instead.
//
//py:function builtins.__import__(name, globals=None, locals=None, fromlist=None, level=0)
func builtinImport(t *object.Thread, name, globals, _, fromList object.Value, level int) (object.Value, error) {
	text, ok := name.AsStr()
	switch {
	case !ok:
		return object.Null, object.TypeError.Errorf("module name must be a string")
	case level < 0:
		return object.Null, object.ValueError.Errorf("level must be >= 0")
	case level == 0 && text.Len() == 0:
		return object.Null, object.ValueError.Errorf("Empty module name")
	}
	module, err := importNamed(t, text, globals, fromList, level)
	if err != nil && t.Interp.Config.Verbose == 0 {
		hideImportlibFrames(err)
	}
	return module, err
}

func importNamed(t *object.Thread, name *object.Str, globals, fromList object.Value, level int) (object.Value, error) {
	absolute := name
	if level > 0 {
		var err error
		if absolute, err = resolve(t, name.Text(), globals, level); err != nil {
			return object.Null, err
		}
	}
	module, err := Module(t, absolute)
	if err != nil {
		return object.Null, err
	}
	wantsNames, err := t.Truth(fromList.OrNone())
	if err != nil {
		return object.Null, err
	}
	if wantsNames {
		path, err := t.LookupAttr(module, namePath)
		if err == nil && !path.IsNull() {
			err = importSubmodules(t, module, fromList, false)
		}
		return module, err
	}

	dot := strings.IndexByte(name.Text(), '.')
	if dot < 0 {
		return module, nil
	}
	top := object.NewStr(strings.TrimSuffix(absolute.Text(), name.Text()[dot:]))
	switch {
	case top.Len() == 0:
		return object.Null, object.ValueError.Errorf("Empty module name")
	case level > 0 && t.Interp.Modules.GetStr(top).IsNull():
		return object.Null, t.Errorf(object.KeyError, "%s not in sys.modules as expected", top.Value())
	}
	return Module(t, top)
}

// resolve makes a relative name absolute (PEP 328).
func resolve(t *object.Thread, name string, globals object.Value, level int) (*object.Str, error) {
	namespace, ok := globals.OrNone().AsDict()
	if !ok {
		return nil, object.TypeError.Errorf("globals must be a dict")
	}
	base, err := packageOf(t, namespace)
	if err != nil {
		return nil, err
	}
	if base == "" {
		return nil, object.ImportError.Errorf("attempted relative import with no known parent package")
	}
	for range level - 1 {
		if base, _ = splitName(base); base == "" {
			return nil, object.ImportError.Errorf("attempted relative import beyond top-level package")
		}
	}
	if name == "" {
		return object.NewStr(base), nil
	}
	return object.NewStr(base + "." + name), nil
}

// packageOf returns the name of the package that a module's relative imports start from.
func packageOf(t *object.Thread, globals *object.Dict) (string, error) {
	declared, parent := globals.GetStr(namePackage).OrNone(), object.Null
	name, isStr := declared.AsStr()
	if !isStr && !declared.IsNone() {
		return "", object.TypeError.Errorf("package must be a string")
	}
	if spec := globals.GetStr(nameSpec); !spec.IsAbsent() {
		var err error
		if parent, err = t.GetAttr(spec, nameParent); err != nil {
			return "", err
		}
	}
	switch {
	case isStr && parent.IsNull():
		return name.Text(), nil
	case isStr:
		same, err := t.Equal(declared, parent)
		if err == nil && !same {
			err = t.Warnf(object.DeprecationWarning, "__package__ != __spec__.parent")
		}
		return name.Text(), err
	case parent.IsNull():
		return guessPackage(t, globals)
	}
	if name, ok := parent.AsStr(); ok {
		return name.Text(), nil
	}
	return "", object.TypeError.Errorf("__spec__.parent must be a string")
}

func guessPackage(t *object.Thread, globals *object.Dict) (string, error) {
	err := t.Warnf(object.ImportWarning, "can't resolve package from __spec__ or __package__, falling back on __name__ and __path__")
	if err != nil {
		return "", err
	}
	value := globals.GetStr(nameName)
	if value.IsNull() {
		return "", object.KeyError.Errorf("'__name__' not in globals")
	}
	name, ok := value.AsStr()
	if !ok {
		return "", object.TypeError.Errorf("__name__ must be a string")
	}
	if !globals.GetStr(namePath).IsNull() {
		return name.Text(), nil
	}
	parent, _ := splitName(name.Text())
	return parent, nil
}

// importSubmodules imports those of the names that the package does not have yet.
// They are a statement's list, or the package's __all__.
func importSubmodules(t *object.Thread, pkg, names object.Value, fromAll bool) error {
	return t.ForEach(names, func(item object.Value) error {
		name, ok := item.AsStr()
		switch {
		case !ok && fromAll:
			return object.TypeError.Errorf("Item in %s.__all__ must be str, not %s", nameOf(t, pkg), item.Type().ShortName())
		case !ok:
			return object.TypeError.Errorf("Item in ``from list'' must be str, not %s", item.Type().ShortName())
		case name.Text() != "*":
			return importSubmodule(t, pkg, name)
		case fromAll:
			return nil
		}
		all, err := t.LookupAttr(pkg, nameAll)
		if all.IsNull() {
			return err
		}
		return importSubmodules(t, pkg, all, true)
	})
}

// importSubmodule lets a missing submodule pass: fetching the name will report it.
func importSubmodule(t *object.Thread, pkg object.Value, name *object.Str) error {
	if present, err := t.LookupAttr(pkg, name); err != nil || !present.IsNull() {
		return err
	}
	full := object.NewStr(nameOf(t, pkg) + "." + name.Text())
	_, err := Module(t, full)
	if object.Matches(err, object.ModuleNotFoundError) && !t.Interp.Modules.GetStr(full).IsNone() {
		// With a path, the error is about a binary extension, and says more than the later one would.
		details := object.Cast[object.ImportException](t.ToException(err).Value())
		if absent, ok := details.Name.OrNone().AsStr(); ok && absent.Equal(full) && details.Path.IsAbsent() {
			return nil
		}
	}
	return err
}

// textAttr returns an attribute that is a str, or else nil.
func textAttr(t *object.Thread, v object.Value, name *object.Str) *object.Str {
	value, _ := t.LookupAttr(v, name)
	if text, ok := value.OrNone().AsStr(); ok {
		return text
	}
	return nil
}

func nameOf(t *object.Thread, module object.Value) string {
	if name := textAttr(t, module, nameName); name != nil {
		return name.Text()
	}
	return "<unknown module name>"
}

// hideImportlibFrames drops importlib's frames from a traceback: all of them for an
// ImportError, and otherwise each run that ends by calling out to the program.
func hideImportlibFrames(err error) {
	exc, ok := err.(*object.Exception)
	if !ok {
		return
	}
	always := object.Matches(err, object.ImportError)
	link, runStart := &exc.Traceback, &exc.Traceback
	for *link != nil {
		entry := *link
		switch code := entry.Frame.Frame.Code(); {
		case !strings.HasPrefix(code.Filename.Text(), "<frozen importlib._bootstrap"):
			link, runStart = &entry.Next, &entry.Next
		case always || code.Name.Text() == "_call_with_frames_removed":
			*runStart, link = entry.Next, runStart
		default:
			link = &entry.Next
		}
	}
}
