package importer

import (
	"encoding/binary"
	"strings"

	"github.com/krait/krait/internal/modules/marshal"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pyc"
	"github.com/krait/krait/internal/types/codetype"
)

// What importlib needs from the interpreter.
//
//py:module _imp
func setupImp(t *object.Thread, m *object.Module) error {
	m.Set(t, "check_hash_based_pycs", object.StrValue(t.Interp.Config.CheckHashPycs))
	m.SetInt(t, "pyc_magic_number_token", pyc.Magic)
	return nil
}

// lockHeld tells whether any thread holds the import lock.
//
//py:function _imp.lock_held()
func lockHeld(t *object.Thread) bool { return systems.Of(t).importLock.Held() }

// acquireLock takes the import lock, which its holder may take again.
//
//py:function _imp.acquire_lock()
func acquireLock(t *object.Thread) error { return systems.Of(t).importLock.Acquire(t) }

// releaseLock undoes one acquire_lock.
//
//py:function _imp.release_lock()
func releaseLock(t *object.Thread) error {
	if !systems.Of(t).importLock.Release(t) {
		return object.RuntimeError.Errorf("not holding the import lock")
	}
	return nil
}

// isBuiltin returns 1 for a built-in module, -1 if it cannot be made twice, and 0 for any other name.
//
//py:function _imp.is_builtin(name, /)
func isBuiltin(t *object.Thread, name string) int {
	switch {
	case !systems.Of(t).coreModules.GetText(name).IsNull():
		return -1
	case object.FindModule(name) != nil:
		return 1
	}
	return 0
}

// createBuiltin returns the built-in module that a spec names, or None.
//
//py:function _imp.create_builtin(spec, /)
func createBuiltin(t *object.Thread, spec object.Value) (object.Value, error) {
	value, err := t.GetAttr(spec, object.Intern("name"))
	if err != nil {
		return object.Null, err
	}
	name, ok := value.AsStr()
	if !ok {
		return object.Null, object.TypeError.Errorf("name must be string, not %s", value.TypeName())
	}
	def := object.FindModule(name.Text())
	if def == nil {
		return object.None, nil
	}
	if module := systems.Of(t).coreModules.GetStr(name); !module.IsNull() {
		return module, nil
	}
	module := object.NewModule(t, name, object.NewDict())
	return module.Value(), def.Fill(t, module)
}

// execBuiltin finishes a built-in module. Creating one leaves nothing to do, so it returns 0.
//
//py:function _imp.exec_builtin(mod, /)
//py:function _imp.exec_dynamic(mod, /)
func execBuiltin(_ object.Value) int { return 0 }

// extensionSuffixes lists the file endings of binary extensions, of which Krait loads none.
//
//py:function _imp.extension_suffixes()
func extensionSuffixes() *object.List { return object.NewList() }

// createDynamic raises ImportError, because Krait cannot load CPython's binary extensions.
//
//py:function _imp.create_dynamic(spec, file=None, /)
func createDynamic(t *object.Thread, spec, _ object.Value) error {
	name, origin := textAttr(t, spec, object.Intern("name")), textAttr(t, spec, object.Intern("origin"))
	if name == nil || origin == nil {
		return object.TypeError.Errorf("a spec needs a name and an origin")
	}
	if strings.Contains(name.Text()+origin.Text(), "\x00") {
		return object.ValueError.Errorf("embedded null character")
	}
	return binaryExtension(name, origin)
}

// isFrozen tells whether there is a frozen module with that name.
//
//py:function _imp.is_frozen(name, /)
func isFrozen(t *object.Thread, name string) bool { return findFrozen(t, name) != nil }

func requireFrozen(t *object.Thread, name *object.Str) (*frozenModule, error) {
	if frozen := findFrozen(t, name.Text()); frozen != nil {
		return frozen, nil
	}
	return nil, importError(t, object.ImportError, name.Value(), "No such frozen object named %s", name.Value())
}

// isFrozenPackage tells whether a frozen module is a package.
//
//py:function _imp.is_frozen_package(name, /)
func isFrozenPackage(t *object.Thread, name *object.Str) (bool, error) {
	frozen, err := requireFrozen(t, name)
	return err == nil && frozen.isPackage, err
}

// describeFrozen returns None, or a frozen module's (marshalled code if asked for, is a package, original name).
//
//py:function _imp.find_frozen(name, /, *, withdata=False)
func describeFrozen(t *object.Thread, name string, withData bool) (*object.Tuple, error) {
	frozen, data := findFrozen(t, name), object.None
	if frozen == nil {
		return nil, nil
	}
	if withData {
		code, err := frozen.code(t)
		if err != nil {
			return nil, err
		}
		marshalled, err := marshal.Dump(t, code.Value())
		if err != nil {
			return nil, err
		}
		data = object.NewBytes(marshalled).Value()
	}
	return object.NewTuple(data, object.Bool(frozen.isPackage), frozen.originalName()), nil
}

// frozenCode returns the code of a frozen module, or that which data holds.
//
//py:function _imp.get_frozen_object(name, data=None, /)
func frozenCode(t *object.Thread, name *object.Str, data []byte) (*object.Code, error) {
	if data != nil {
		if code, err := marshal.LoadOwn(t, append([]byte(nil), data...)); err == nil && code.Is(object.CodeType) {
			return object.Cast[object.Code](code), nil
		}
		return nil, importError(t, object.ImportError, name.Value(), "Frozen object named %s is invalid", name.Value())
	}
	frozen, err := requireFrozen(t, name)
	if err != nil {
		return nil, err
	}
	return frozen.code(t)
}

// frozenNames lists the frozen modules.
//
//py:function _imp._frozen_module_names()
func frozenNames(t *object.Thread) *object.List {
	var names []object.Value
	for _, frozen := range enabledFrozen(t) {
		names = append(names, object.StrValue(frozen.name))
	}
	return object.NewList(names...)
}

// overrideFrozen turns frozen modules on if positive, off if negative, and back to -X frozen_modules if zero.
//
//py:function _imp._override_frozen_modules_for_tests(override, /)
func overrideFrozen(t *object.Thread, override int) { systems.Of(t).frozenOverride = override }

// fixFilename changes the file name of code that was just loaded.
//
//py:function _imp._fix_co_filename(code, path, /)
func fixFilename(code *object.Code, path *object.Str) { codetype.SetFilename(code, path) }

// sourceHash returns the eight bytes that identify a source in a hash-based .pyc file.
//
//py:function _imp.source_hash(key, source)
func sourceHash(key int, source []byte) []byte {
	return binary.LittleEndian.AppendUint64(nil, pyc.SourceHash(uint64(key), source))
}
