package importer

import (
	"path"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/namespacetype"
	"github.com/krait/krait/internal/types/transcode"
)

type attribute struct {
	name  string
	value object.Value
}

// instantiate makes an instance of one of importlib's classes without running its __init__.
func instantiate(t *object.Thread, class *object.Type, attributes ...attribute) object.Value {
	instance := class.Alloc()
	for _, a := range attributes {
		_ = t.SetOwnAttr(instance, object.Intern(a.name), a.value.OrNone()) // only a dict with foreign keys can fail
	}
	return instance
}

// withSpec completes a candidate with its ModuleSpec.
func (m *machinery) withSpec(t *object.Thread, c candidate, origin, loaderState object.Value) candidate {
	c.spec = instantiate(t, m.specClass,
		attribute{"name", c.name.Value()},
		attribute{"loader", c.loader},
		attribute{"origin", origin},
		attribute{"loader_state", loaderState},
		attribute{"submodule_search_locations", c.path},
		attribute{"_uninitialized_submodules", object.NewList().Value()},
		attribute{"_set_fileattr", object.Bool(c.source != nil)},
		attribute{"_cached", c.cached},
	)
	return c
}

func (m *machinery) builtinSpec(t *object.Thread, name *object.Str) candidate {
	c := candidate{name: name, builtin: object.FindModule(name.Text()), loader: m.builtinImporter}
	return m.withSpec(t, c, object.Intern("built-in").Value(), object.None)
}

func (m *machinery) frozenSpec(t *object.Thread, name *object.Str, frozen *frozenModule) candidate {
	c := candidate{name: name, frozen: frozen, loader: m.frozenImporter}
	if frozen.isPackage {
		c.path = object.NewList().Value()
	}
	if file := frozen.file(t); file != "" {
		c.file = transcode.DecodeFS(file).Value()
		if frozen.isPackage && frozen.original == name.Text() {
			c.path = searchList(file)
		}
	}
	state := object.NewDict()
	state.SetText(t, "filename", c.file.OrNone())
	state.SetText(t, "origname", frozen.originalName())
	return m.withSpec(t, c, object.Intern("frozen").Value(), namespacetype.New(t, state))
}

func (m *machinery) sourceSpec(t *object.Thread, name *object.Str, source *sourceFile, isPackage bool) candidate {
	file := transcode.DecodeFS(source.path)
	c := candidate{
		name: name, source: source, loader: m.newSourceLoader(t, name, file),
		file: file.Value(), cached: transcode.DecodeFS(source.cachePath(t)).Value(),
	}
	if isPackage {
		c.path = searchList(source.path)
	}
	return m.withSpec(t, c, c.file, object.None)
}

// searchList returns the __path__ of the package whose __init__ is file.
func searchList(file string) object.Value {
	folder, _ := path.Split(file)
	return object.NewList(transcode.DecodeFS(folder[:len(folder)-1]).Value()).Value()
}

func (m *machinery) newSourceLoader(t *object.Thread, name, file *object.Str) object.Value {
	return instantiate(t, m.sourceLoader, attribute{"name", name.Value()}, attribute{"path", file.Value()})
}

// describe gives a module the attributes that tell where it came from.
func describe(t *object.Thread, module *object.Module, c candidate) {
	pkg := c.name
	if c.path.IsNull() {
		parent, _ := splitName(c.name.Text())
		pkg = object.NewStr(parent)
	}
	namespace := module.Dict(t)
	namespace.SetStr(t, namePackage, pkg.Value())
	namespace.SetStr(t, nameLoader, c.loader)
	namespace.SetStr(t, nameSpec, c.spec)
	for _, optional := range [...]struct {
		name  *object.Str
		value object.Value
	}{{namePath, c.path}, {nameFile, c.file}, {nameCached, c.cached}} {
		if !optional.value.IsNull() {
			namespace.SetStr(t, optional.name, optional.value)
		}
	}
}
