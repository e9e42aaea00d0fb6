package importer

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/config"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pyc"
	"github.com/krait/krait/internal/types/namespacetype"
)

const (
	coreName     = "_frozen_importlib"
	externalName = "_frozen_importlib_external"
)

// machinery is the parts of importlib that the native path uses or imitates.
type machinery struct {
	core object.Value // the module importlib._bootstrap

	specClass, sourceLoader, fileFinder         *object.Type
	builtinImporter, frozenImporter, pathFinder object.Value

	// What importlib starts with. Once a program changes these, the native path stands aside.
	pathHooks   []object.Value // for zip files, then for folders
	fileLoaders object.Value   // a FileFinder's _loaders
	methods     []imitatedMethod
}

// An imitatedMethod is one that the native path skips, which it may only while nobody has replaced it.
type imitatedMethod struct {
	class    *object.Type
	name     *object.Str
	original object.Value
}

func (m *machinery) imitate(class *object.Type, names ...string) {
	for _, name := range names {
		name := object.Intern(name)
		m.methods = append(m.methods, imitatedMethod{class, name, class.Lookup(name)})
	}
}

// canImitate reports whether nothing could tell if Go found and loaded a file in importlib's place.
func (m *machinery) canImitate(t *object.Thread) bool {
	return t.Interp.Config.Verbose == 0 && !t.Interp.Audited &&
		!slices.ContainsFunc(m.methods, func(method imitatedMethod) bool { return method.class.Lookup(method.name) != method.original })
}

// importlib returns the machinery, loading it if need be. The thread that is loading it gets what there is so far.
func (s *system) importlib(t *object.Thread) (*machinery, error) {
	if m := s.ready.Load(); m != nil {
		return m, nil
	}
	locked, err := s.locks.acquire(t, coreName)
	if !locked {
		if err == nil {
			err = deadlock(coreName)
		}
		return nil, err
	}
	defer s.locks.release(coreName)
	if s.loading != nil {
		return s.loading, nil
	}
	if err := t.Interp.Config.Library.Ensure(diagnostics{t}); err != nil {
		return nil, object.ImportError.Errorf("%v", err)
	}

	s.loading = new(machinery)
	// To the program this has already happened, so its depth and its own finders must play no part.
	const spareCalls = 50
	t.Headroom += spareCalls
	assigned := takeSysAttributes(t)
	err = s.loading.start(t)
	t.Headroom -= spareCalls
	if err != nil {
		s.loading = nil
		t.Interp.Modules.DeleteStr(t, object.Intern(coreName))
		t.Interp.Modules.DeleteStr(t, object.Intern(externalName))
		takeSysAttributes(t)
		deferSysAttributes(t)
	} else {
		s.ready.Store(s.loading)
	}
	restoreSysAttributes(t, assigned)
	return s.loading, err
}

// A script runs steps of importlib's set-up until one fails, and remembers that error.
type script struct {
	t   *object.Thread
	err error
}

func (s *script) step(do func() (object.Value, error)) (result object.Value) {
	if s.err == nil {
		result, s.err = do()
	}
	return result.OrNone()
}

func (s *script) imported(name string) object.Value {
	return s.step(func() (object.Value, error) { return Module(s.t, object.Intern(name)) })
}

func (s *script) get(owner object.Value, name string) object.Value {
	return s.step(func() (object.Value, error) { return s.t.GetAttr(owner, object.Intern(name)) })
}

func (s *script) class(module object.Value, name string) *object.Type {
	class, ok := s.get(module, name).AsType()
	if !ok {
		s.step(func() (object.Value, error) {
			return object.Null, object.ImportError.Errorf("importlib has no class %s", name)
		})
		return object.ObjectType
	}
	return class
}

func (s *script) set(owner object.Value, name string, value object.Value) {
	s.step(func() (object.Value, error) { return object.Null, s.t.SetAttr(owner, object.Intern(name), value) })
}

func (s *script) call(owner object.Value, name string, args ...object.Value) object.Value {
	return s.step(func() (object.Value, error) { return s.t.CallMethod(owner, object.Intern(name), args...) })
}

// wrap replaces a module's function with one that receives the original as its first argument.
func (s *script) wrap(module object.Value, name string, wrapper object.NativeFunc) {
	s.set(module, name, object.NewCallback(name, s.get(module, name), wrapper).Value())
}

func (m *machinery) start(t *object.Thread) error {
	s := &script{t: t}
	t.Interp.Sys.SetText(t, "modules", t.Interp.Modules.Value())
	m.startCore(s)
	m.startFileFinders(s)
	if s.err != nil {
		return s.err
	}
	return provide(t, coreName, func() error {
		m.replaceStandIns(t)
		return nil
	})
}

// startCore loads the half of importlib that knows only built-in and frozen modules.
func (m *machinery) startCore(s *script) {
	t := s.t
	imp := s.imported("_imp")
	m.core = s.step(func() (object.Value, error) { return runCore(t) })
	for _, name := range [...]string{"_thread", "_warnings", "_weakref"} {
		s.imported(name)
	}
	// Given its usual sys, _setup would make a spec for each built-in module, in Python.
	sys := s.imported("sys")
	s.call(m.core, "_setup", viewOfSys(t), imp)
	s.set(m.core, "sys", sys)
	s.set(m.core, "_ModuleLockManager", lockManagerType.Value())
	s.set(m.core, "_find_and_load", object.NewCallback("_find_and_load", object.Null, findAndLoadForImportlib).Value())

	m.specClass = s.class(m.core, "ModuleSpec")
	m.builtinImporter, m.frozenImporter = s.get(m.core, "BuiltinImporter"), s.get(m.core, "FrozenImporter")
	t.Interp.Sys.SetText(t, "meta_path", object.NewList(m.builtinImporter, m.frozenImporter).Value())
	if s.err == nil {
		describe(t, object.Cast[object.Module](m.core), m.frozenSpec(t, object.Intern(coreName), findFrozen(t, coreName)))
	}
}

// runCore runs importlib._bootstrap, which has no spec until it has defined what one is.
func runCore(t *object.Thread) (object.Value, error) {
	code, err := findFrozen(t, coreName).code(t)
	if err != nil {
		return object.Null, err
	}
	module := object.NewModule(t, object.Intern(coreName), object.NewDict())
	t.Interp.Modules.SetText(t, coreName, module.Value())
	return module.Value(), Execute(t, code, module.Dict(t))
}

// viewOfSys is a sys in which _setup finds only the modules that it needs.
func viewOfSys(t *object.Thread) object.Value {
	modules := object.NewDict()
	for _, name := range [...]string{coreName, "_thread", "_warnings", "_weakref"} {
		modules.SetText(t, name, t.Interp.Modules.GetText(name).OrNone())
	}
	// It passes over modules that are not of the same class as sys.
	view := object.NewDict()
	view.SetText(t, "modules", modules.Value())
	return namespacetype.New(t, view)
}

// startFileFinders loads the other half, and zipimport.
func (m *machinery) startFileFinders(s *script) {
	t := s.t
	external := s.imported(externalName)
	s.set(m.core, "_bootstrap_external", external)
	s.wrap(external, "_write_atomic", writeStamped)
	s.wrap(external, "_validate_timestamp_pyc", validateStamp)
	s.wrap(external, "_validate_hash_pyc", validateStamp)

	hooks := object.NewList()
	t.Interp.Sys.SetText(t, "path_hooks", hooks.Value())
	t.Interp.Sys.SetText(t, "path_importer_cache", object.NewDict().Value())
	s.call(external, "_install", m.core)
	s.call(hooks.Value(), "insert", object.Int(0), s.get(s.imported("zipimport"), "zipimporter"))
	m.pathHooks = hooks.ToTuple().Items()

	m.sourceLoader, m.fileFinder = s.class(external, "SourceFileLoader"), s.class(external, "FileFinder")
	m.fileLoaders = object.NewList(
		object.NewPair(object.StrValue(".py"), m.sourceLoader.Value()).Value(),
		object.NewPair(object.StrValue(".pyc"), s.get(external, "SourcelessFileLoader")).Value(),
	).Value()
	pathFinder := s.class(external, "PathFinder")
	m.pathFinder = pathFinder.Value()
	m.imitate(pathFinder, "find_spec")
	m.imitate(m.fileFinder, "find_spec")
	m.imitate(m.sourceLoader, "__init__", "create_module", "exec_module", "get_code", "get_data", "set_data", "source_to_code")
}

// findAndLoadForImportlib replaces _find_and_load(name, import_), which is behind importlib.import_module.
func findAndLoadForImportlib(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	if len(args) != 2 {
		return object.Null, object.CountError("_find_and_load", len(args), 2, 2)
	}
	name, ok := args[0].AsStr()
	if !ok {
		return object.Null, object.TypeError.Errorf("module name must be a string")
	}
	return Module(t, name)
}

// writeStamped wraps _write_atomic(path, data, mode), to stamp the cache files that importlib and py_compile write.
func writeStamped(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args)-kw.Len() >= 3 {
		path, isStr := args[1].AsStr()
		if data := bytesOf(args[2]); isStr && strings.Contains(path.Text(), "."+config.CacheTag+".") && pyc.HasMagic(data) {
			args = slices.Clone(args)
			args[2] = object.NewBytes(pyc.AppendStamp(slices.Clip(data), t.Interp.Config.DisabledPasses)).Value()
		}
	}
	return t.CallKw(args[0], args[1:], kw)
}

// validateStamp wraps the functions that check a cache file's data against its source.
func validateStamp(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args) > 1 && pyc.FromOtherBuild(bytesOf(args[1]), t.Interp.Config.DisabledPasses) {
		return object.Null, object.ImportError.Errorf("bytecode is from another build of Krait")
	}
	return t.CallKw(args[0], args[1:], kw)
}

func bytesOf(v object.Value) []byte {
	if data, ok := v.AsBytes(); ok {
		return data.Data()
	}
	if data, ok := v.AsByteArray(); ok {
		return data.Data
	}
	return nil
}
