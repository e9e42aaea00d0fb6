package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

// A candidate is a module that has been found. Without a spec, none was.
type candidate struct {
	spec object.Value
	name *object.Str

	// At most one of these is set. With none, importlib does the loading.
	builtin *object.ModuleDef
	frozen  *frozenModule
	source  *sourceFile

	// The module's __loader__, __file__, __cached__ and __path__, each of which may be Null.
	loader, file, cached, path object.Value
}

// find asks each finder of sys.meta_path in turn.
func (m *machinery) find(t *object.Thread, name *object.Str, path object.Value) (candidate, error) {
	finders, ok := t.Interp.Sys.GetText("meta_path").OrNone().AsList()
	if !ok || finders.Len() == 0 {
		return fromPython(t.CallMethod(m.core, object.Intern("_find_spec"), name.Value(), path))
	}
	for _, finder := range finders.ToTuple().Items() {
		if found, err := m.ask(t, finder, name, path); err != nil || !found.spec.IsNull() {
			return found, err
		}
	}
	return candidate{}, nil
}

func fromPython(spec object.Value, err error) (candidate, error) {
	if spec.IsAbsent() {
		return candidate{}, err
	}
	return candidate{spec: spec}, err
}

func (m *machinery) ask(t *object.Thread, finder object.Value, name *object.Str, path object.Value) (candidate, error) {
	switch finder {
	case m.builtinImporter:
		if object.FindModule(name.Text()) == nil {
			return candidate{}, nil
		}
		return m.builtinSpec(t, name), nil
	case m.frozenImporter:
		frozen := findFrozen(t, name.Text())
		if frozen == nil {
			return candidate{}, nil
		}
		return m.frozenSpec(t, name, frozen), nil
	case m.pathFinder:
		if name.Text() == "encodings" { // CPython imports it before the program can change sys.path
			path = object.NewList(transcode.DecodeFS(t.Interp.Config.Library.Dir).Value()).Value()
		}
		if found, settled, err := m.searchPath(t, name, path); settled || err != nil {
			return found, err
		}
	}

	findSpec, err := t.LookupAttr(finder, nameFindSpec)
	if findSpec.IsNull() {
		return candidate{}, err
	}
	lock := &systems.Of(t).importLock
	if err := lock.Acquire(t); err != nil {
		return candidate{}, err
	}
	spec, err := t.Call(findSpec, name.Value(), path, object.None)
	lock.Release(t)
	// A finder that has imported the module along the way has settled which spec it has.
	if imported := t.Interp.Modules.GetStr(name); !spec.IsAbsent() && !imported.IsNull() {
		if own, _ := t.LookupAttr(imported, nameSpec); !own.IsAbsent() {
			spec = own
		}
	}
	return fromPython(spec, err)
}

// searchPath does PathFinder's work for source files in plain folders. It leaves the
// search unsettled when it meets anything else that could provide the module.
func (m *machinery) searchPath(t *object.Thread, name *object.Str, path object.Value) (found candidate, settled bool, err error) {
	if path.IsNone() {
		path = t.Interp.Sys.GetText("path").OrNone()
	}
	_, child := splitName(name.Text())
	if !m.canImitate(t) || !name.IsASCII() || child == "" || strings.ContainsAny(child, "/\x00") {
		return candidate{}, false, nil
	}
	entries, err := t.ToTuple(path)
	if err != nil {
		return candidate{}, false, err
	}
	sawFolder := false // which could be part of a namespace package
	for _, item := range entries.Items() {
		entry, ok := item.AsStr()
		if !ok {
			continue
		}
		finder, err := m.finderFor(t, entry)
		if err != nil {
			return candidate{}, false, err
		}
		if finder.IsNone() {
			continue
		}
		folder, ok := m.folderOf(t, finder)
		if !ok {
			return candidate{}, false, nil
		}

		base := strings.TrimRight(folder, "/") + "/" + child
		stems := []string{base}
		if isFolder(t, base) {
			stems, sawFolder = []string{base + "/__init__", base}, true
		}
		for _, stem := range stems {
			if source := statSource(t, stem+".py"); source != nil {
				return m.sourceSpec(t, name, source, stem != base), true, nil
			}
			if statSource(t, stem+".pyc") != nil {
				return candidate{}, false, nil
			}
		}
	}
	return candidate{}, !sawFolder, nil
}

// finderFor returns the finder of a path entry, or None, by way of sys.path_importer_cache.
func (m *machinery) finderFor(t *object.Thread, entry *object.Str) (object.Value, error) {
	if cache := t.Interp.Sys.GetText("path_importer_cache").OrNone(); cache.Is(object.DictType) && entry.Len() > 0 {
		cache := object.Cast[object.Dict](cache)
		if finder := cache.GetStr(entry); !finder.IsNull() {
			return finder, nil
		}
		// Every package is a new entry, so spare it the failure of zipimporter.
		hooks, isList := t.Interp.Sys.GetText("path_hooks").OrNone().AsList()
		if folder, err := transcode.EncodeFS(t, entry); err == nil && isList && slices.Equal(hooks.Items(), m.pathHooks) && isFolder(t, folder) {
			finder, err := t.Call(m.pathHooks[len(m.pathHooks)-1], entry.Value())
			if err == nil {
				cache.SetStr(t, entry, finder)
			}
			return finder, err
		}
	}
	return t.CallMethod(m.pathFinder, object.Intern("_path_importer_cache"), entry.Value())
}

// folderOf returns the folder that an ordinary FileFinder searches.
func (m *machinery) folderOf(t *object.Thread, finder object.Value) (folder string, ok bool) {
	if finder.Type() != m.fileFinder {
		return "", false
	}
	path, isStr := finder.OwnAttr(object.Intern("path")).OrNone().AsStr()
	if same, _ := t.Equal(finder.OwnAttr(object.Intern("_loaders")).OrNone(), m.fileLoaders); !same || !isStr {
		return "", false
	}
	folder, err := transcode.EncodeFS(t, path)
	return folder, err == nil
}

// Finder returns the finder for a path entry, or None if it is neither a folder nor an archive.
func Finder(t *object.Thread, entry *object.Str) (object.Value, error) {
	m, err := systems.Of(t).importlib(t)
	if err != nil {
		return object.Null, err
	}
	return m.finderFor(t, entry)
}

// missing is the error for a module that no finder has. It tells when there is one that only CPython could load.
func missing(t *object.Thread, name *object.Str, path object.Value) error {
	if path.IsNone() {
		path = t.Interp.Sys.GetText("path").OrNone()
	}
	_, child := splitName(name.Text())
	entries, _ := t.ToTuple(path)
	for _, entry := range entries.Items() {
		folder, ok := entry.AsStr()
		if !ok {
			continue
		}
		for _, suffix := range [...]string{".cpython-314-" + config.Multiarch() + ".so", ".abi3.so", ".so"} {
			file := object.NewStr(cmp.Or(folder.Text(), ".") + "/" + child + suffix)
			if encoded, _ := transcode.EncodeFS(t, file); statSource(t, encoded) != nil {
				return binaryExtension(name, file)
			}
		}
	}
	if optional := optionalPackage(name.Text()); optional != "" {
		return notFound(t, name, "No module named %s: the Go program must import github.com/krait/krait/modules/%s", name.Value(), optional)
	}
	return notFound(t, name, "No module named %s", name.Value())
}

// optionalPackage names the Go package that has a native module, if a program may leave that out.
func optionalPackage(module string) string {
	switch module {
	case "_sqlite3":
		return "sqlite"
	case "_ssl", "_ctypes":
		return module[1:]
	case "_bz2", "_lzma", "_zstd":
		return "compression"
	}
	return ""
}

// binaryExtension is a ModuleNotFoundError, so that a package whose accelerator is optional does without it.
func binaryExtension(name, file *object.Str) error {
	exc := object.ModuleNotFoundError.Errorf("cannot import '%s': %s is a binary extension for CPython, which Krait cannot load", name, file)
	details := object.Cast[object.ImportException](exc.Value())
	details.Name, details.Path = name.Value(), file.Value()
	return exc
}
