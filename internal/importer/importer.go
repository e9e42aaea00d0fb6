// Package importer is the import system, and the _imp module behind importlib.
//
// It walks sys.meta_path as importlib does, but does the work of the three standard
// finders and of the source loader in Go. Whatever it does not recognise, such as a hook,
// a zip file or a patched loader, it hands to the library's importlib. Both ways use
// importlib's own ModuleSpec and loader classes, and share one table of module locks.
//
// Importlib is loaded with the first module that is not built in, so that start-up runs
// no Python file. Until then, stand-ins take the place of its objects: see deferred.go.
package importer

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/reentrant"
)

// A system is the import system of one interpreter.
type system struct {
	ready   atomic.Pointer[machinery] // nil until importlib is loaded
	loading *machinery                // the same, while the thread that holds its module lock loads it

	locks      moduleLocks
	importLock reentrant.Lock // _imp.acquire_lock

	coreModules    *object.Dict  // sys and builtins, which are made only once
	builtinImport  object.Value  // the original builtins.__import__
	startupPath    *object.Tuple // sys.path as site would have found it, if Go did its work
	unregistered   *object.List  // what linecache is yet to be told
	frozenOverride int           // set by tests: positive forces frozen modules on, negative off

	mu       sync.Mutex
	standIns []*standIn
}

var systems = object.NewState[system]()

var (
	nameAll          = object.Intern("__all__")
	nameBuiltins     = object.Intern("__builtins__")
	nameCached       = object.Intern("__cached__")
	nameFile         = object.Intern("__file__")
	nameFindSpec     = object.Intern("find_spec")
	nameImport       = object.Intern("__import__")
	nameInitializing = object.Intern("_initializing")
	nameLoader       = object.Intern("__loader__")
	nameName         = object.Intern("__name__")
	namePackage      = object.Intern("__package__")
	nameParent       = object.Intern("parent")
	namePath         = object.Intern("__path__")
	nameSpec         = object.Intern("__spec__")
	nameUnfinished   = object.Intern("_uninitialized_submodules")
)

// Start creates the modules sys and builtins, around the interpreter's two namespaces.
func Start(t *object.Thread) error {
	in, s := t.Interp, systems.Of(t)
	s.coreModules, s.unregistered = object.NewDict(), object.NewList()
	for _, core := range [...]struct {
		name      string
		namespace *object.Dict
	}{{"sys", in.Sys}, {"builtins", in.Builtins}} {
		module := object.NewModule(t, object.Intern(core.name), core.namespace)
		deferSpec(t, module)
		in.Modules.SetText(t, core.name, module.Value())
		s.coreModules.SetText(t, core.name, module.Value())
		if err := object.FindModule(core.name).Fill(t, module); err != nil {
			return err
		}
	}
	s.builtinImport = in.Builtins.GetStr(nameImport)
	deferSysAttributes(t)
	return nil
}

// Module returns the module with that absolute name, importing it if need be.
func Module(t *object.Thread, name *object.Str) (object.Value, error) {
	s := systems.Of(t)
	module := t.Interp.Modules.GetStr(name)
	if !module.IsNull() && s.locks.anyHeld(t) {
		// Another thread may still be running the module's body, and may yet fail.
		if err := s.locks.waitFor(t, name.Text()); err != nil {
			return object.Null, err
		}
		module = t.Interp.Modules.GetStr(name)
	}
	if module.IsNull() {
		return s.findAndLoad(t, name)
	}
	if t.Interp.Config.ImportTimeCached {
		reportCached(t, name)
	}
	if module.IsNone() {
		return object.Null, notFound(t, name, "import of %s halted; None in sys.modules", name)
	}
	return module, nil
}

func notFound(t *object.Thread, name *object.Str, format string, args ...any) error {
	return importError(t, object.ModuleNotFoundError, name.Value(), format, args...)
}

func importError(t *object.Thread, cls *object.Type, name object.Value, format string, args ...any) error {
	err := t.Errorf(cls, format, args...)
	if object.Matches(err, cls) {
		object.Cast[object.ImportException](t.ToException(err).Value()).Name = name
	}
	return err
}

// diagnostics is the host's standard error. It works before sys.stderr does, and imports nothing.
type diagnostics struct{ t *object.Thread }

func (d diagnostics) Write(p []byte) (int, error) { return d.t.Interp.Host.Write(nil, 2, p) }

func (d diagnostics) printf(format string, args ...any) { _, _ = fmt.Fprintf(d, format, args...) }

// splitName separates "a.b.c" into "a.b" and "c".
func splitName(name string) (parent, child string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// findAndLoad imports a module that was not in sys.modules.
func (s *system) findAndLoad(t *object.Thread, name *object.Str) (object.Value, error) {
	if err := t.Enter(" while importing a module"); err != nil {
		return object.Null, err
	}
	defer t.Leave()
	if t.Interp.Audited {
		sys := func(name string) object.Value { return t.Interp.Sys.GetText(name).OrNone() }
		if err := t.Audit("import", name.Value(), object.None, sys("path"), sys("meta_path"), sys("path_hooks")); err != nil {
			return object.Null, err
		}
	}
	if t.Interp.Config.ImportTime {
		defer timeImport(t, name)()
	}

	// The parent comes before the lock: its body may import this module on another thread.
	parent := object.Null
	if parentName, _ := splitName(name.Text()); parentName != "" {
		var err error
		if parent, err = parentModule(t, object.NewStr(parentName)); err != nil {
			return object.Null, err
		}
	}
	locked, err := s.locks.acquire(t, name.Text())
	if err != nil {
		return object.Null, err
	}
	if locked {
		defer s.locks.release(name.Text())
	}
	switch {
	case !t.Interp.Modules.GetStr(name).IsNull():
		return Module(t, name)
	case !locked:
		return object.Null, deadlock(name.Text())
	case parent.IsNull():
		return s.load(t, name, object.None)
	}
	return s.loadChild(t, name, parent)
}

// parentModule is Module, except that None in sys.modules is only something that is not a package.
func parentModule(t *object.Thread, name *object.Str) (object.Value, error) {
	if t.Interp.Modules.GetStr(name).IsNone() {
		return object.None, nil
	}
	return Module(t, name)
}

// loadChild imports a module of a package, and makes it an attribute of the package.
func (s *system) loadChild(t *object.Thread, name *object.Str, parent object.Value) (object.Value, error) {
	parentName, child := splitName(name.Text())
	path, err := t.LookupAttr(parent, namePath)
	if err != nil {
		return object.Null, err
	}
	if path.IsNull() {
		return object.Null, notFound(t, name, "No module named %s; %s is not a package", name.Value(), object.StrValue(parentName))
	}
	childName := object.Intern(child)
	// The package's error for a missing attribute tells a circular import by this list.
	if unfinished, ok := parent.OwnAttr(nameSpec).OrNone().OwnAttr(nameUnfinished).OrNone().AsList(); ok {
		if err := unfinished.Append(t, childName.Value()); err != nil {
			return object.Null, err
		}
		defer unfinished.Pop(t)
	}
	module, err := s.load(t, name, path)
	if err != nil {
		return object.Null, err
	}
	if current := t.Interp.Modules.GetText(parentName); !current.IsNull() {
		parent = current
	}
	if err = t.SetAttr(parent, childName, module); object.Matches(err, object.AttributeError) {
		err = t.Warnf(object.ImportWarning, "Cannot set an attribute on '%s' for child module '%s'", parentName, child)
	}
	return module, err
}

// load finds and runs a module whose lock is held. Path is its package's __path__, or None.
func (s *system) load(t *object.Thread, name *object.Str, path object.Value) (object.Value, error) {
	if module := s.coreModules.GetStr(name); !module.IsNull() {
		t.Interp.Modules.SetStr(t, name, module)
		return module, nil
	}
	m := s.ready.Load()
	if m == nil {
		if def := object.FindModule(name.Text()); def != nil && !sysAttributesAssigned(t) {
			return loadEarly(t, name, def)
		}
		var err error
		if m, err = s.importlib(t); err != nil {
			return object.Null, err
		}
		if !t.Interp.Modules.GetStr(name).IsNull() {
			return Module(t, name) // it is one of importlib's own
		}
	}
	found, err := m.find(t, name, path)
	if err != nil {
		return object.Null, err
	}
	if found.spec.IsNull() {
		return object.Null, missing(t, name, path)
	}
	var module object.Value
	err = provide(t, name.Text(), func() (err error) {
		module, err = m.load(t, found)
		return err
	})
	if err != nil {
		return object.Null, err
	}
	if name.Equal(nameLinecache) {
		s.registerSources(t, module)
	}
	return module, adapt(t, name, module)
}
