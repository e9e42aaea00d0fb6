package importer

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/syntax"
)

// A frozenModule is one that sys.path cannot shadow. CPython links these into its
// executable; here they are read straight from the library, or are Krait's own.
type frozenModule struct {
	name      string
	original  string // its name in the library, after "<" if it is a package's __init__ as a plain module
	isPackage bool
	source    []byte // if it is not in the library
}

// essentialCount of frozenModules make up the import system, and cannot be turned off.
const essentialCount = 3

var frozenModules = [...]frozenModule{
	{name: coreName, original: "importlib._bootstrap"},
	{name: externalName, original: "importlib._bootstrap_external"},
	{name: "zipimport", original: "zipimport"},

	{name: "abc", original: "abc"},
	{name: "codecs", original: "codecs"},
	{name: "io", original: "io"},
	{name: "_collections_abc", original: "_collections_abc"},
	{name: "_sitebuiltins", original: "_sitebuiltins"},
	{name: "genericpath", original: "genericpath"},
	{name: "ntpath", original: "ntpath"},
	{name: "posixpath", original: "posixpath"},
	{name: "os", original: "os"},
	{name: "site", original: "site"},
	{name: "stat", original: "stat"},
	{name: "importlib.util", original: "importlib.util"},
	{name: "importlib.machinery", original: "importlib.machinery"},
	{name: "runpy", original: "runpy"},

	// The library's samples of frozen modules.
	{name: "__hello__", original: "__hello__"},
	{name: "__hello_alias__", original: "__hello__"},
	{name: "__phello_alias__", original: "__hello__", isPackage: true},
	{name: "__phello_alias__.spam", original: "__hello__"},
	{name: "__phello__", original: "__phello__", isPackage: true},
	{name: "__phello__.__init__", original: "<__phello__"},
	{name: "__phello__.ham", original: "__phello__.ham", isPackage: true},
	{name: "__phello__.ham.__init__", original: "<__phello__.ham"},
	{name: "__phello__.ham.eggs", original: "__phello__.ham.eggs"},
	{name: "__phello__.spam", original: "__phello__.spam"},
}

func enabledFrozen(t *object.Thread) []frozenModule {
	if override := systems.Of(t).frozenOverride; override < 0 || override == 0 && t.Interp.Config.NoFrozenModules {
		return frozenModules[:essentialCount]
	}
	return frozenModules[:]
}

// findFrozen returns nil if there is no such frozen module.
func findFrozen(t *object.Thread, name string) *frozenModule {
	enabled := enabledFrozen(t)
	if i := slices.IndexFunc(enabled, func(f frozenModule) bool { return f.name == name }); i >= 0 {
		return &enabled[i]
	}
	if source, ok := t.Interp.Config.Library.Own(name); ok {
		return &frozenModule{name: name, source: source}
	}
	return nil
}

func (f *frozenModule) originalName() object.Value {
	if f.source != nil {
		return object.None
	}
	return object.StrValue(f.original)
}

// file returns the module's path in the library, or "" for one of Krait's own.
func (f *frozenModule) file(t *object.Thread) string {
	if f.source != nil {
		return ""
	}
	dotted, isInit := strings.CutPrefix(f.original, "<")
	if isInit || f.isPackage && f.name == f.original {
		dotted += ".__init__"
	}
	return t.Interp.Config.Library.Dir + "/" + strings.ReplaceAll(dotted, ".", "/") + ".py"
}

func (f *frozenModule) code(t *object.Thread) (*object.Code, error) {
	if f.source != nil {
		return pycompile.Bytes(t, f.source, object.NewStr("<frozen "+f.name+">"), syntax.Exec, 0)
	}
	source := statSource(t, f.file(t))
	if source == nil {
		return nil, object.ImportError.Errorf("cannot read %s of the standard library", f.file(t))
	}
	return source.code(t, object.NewStr("<frozen "+strings.TrimPrefix(f.original, "<")+">"))
}
