package importer

import (
	"strings"

	"github.com/krait/krait/internal/library"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/syntax"
	"github.com/krait/krait/internal/types/transcode"
)

// load creates a module and runs its body.
func (m *machinery) load(t *object.Thread, c candidate) (object.Value, error) {
	if c.name == nil {
		return t.CallMethod(m.core, object.Intern("_load_unlocked"), c.spec)
	}
	module := object.NewModule(t, c.name, object.NewDict())
	describe(t, module, c)
	if err := t.SetOwnAttr(c.spec, nameInitializing, object.True); err != nil {
		return object.Null, err
	}
	result, err := initialize(t, c.name, module, func() error { return c.run(t, module) })
	if err := t.SetOwnAttr(c.spec, nameInitializing, object.False); err != nil {
		return object.Null, err
	}
	return result, err
}

func (c *candidate) run(t *object.Thread, module *object.Module) error {
	if c.builtin != nil {
		return c.builtin.Fill(t, module)
	}
	var code *object.Code
	var err error
	if c.frozen != nil {
		code, err = c.frozen.code(t)
	} else {
		code, err = c.source.code(t, object.Cast[object.Str](c.file))
	}
	if err != nil {
		return err
	}
	if c.name.Text() == "site" {
		return runSite(t, code, module)
	}
	return Execute(t, code, module.Dict(t))
}

// initialize has a module in sys.modules while fill runs, and returns whatever is there
// afterwards. That entry moves to the end, so that modules follow those they import.
func initialize(t *object.Thread, name *object.Str, module *object.Module, fill func() error) (object.Value, error) {
	modules := t.Interp.Modules
	modules.SetStr(t, name, module.Value())
	err := fill()
	result := modules.DeleteStr(t, name)
	if err != nil {
		return object.Null, err
	}
	if result.IsNull() {
		return object.Null, object.MissingKey(name.Value())
	}
	modules.SetStr(t, name, result)
	if t.Interp.Config.Verbose > 0 {
		diagnostics{t}.printf("import '%s' # in Go\n", name)
	}
	return result, nil
}

// Execute runs a module's code in its namespace.
func Execute(t *object.Thread, code *object.Code, namespace *object.Dict) error {
	if namespace.GetStr(nameBuiltins).IsNull() {
		namespace.SetStr(t, nameBuiltins, t.Interp.Builtins.Value())
	}
	if err := t.Audit("exec", code.Value()); err != nil {
		return err
	}
	_, err := t.Interp.Executor.RunCode(t, code, namespace, namespace.Value(), nil)
	return err
}

// adapt changes a module that has just been loaded, if it is one that must differ.
func adapt(t *object.Thread, name *object.Str, module object.Value) error {
	source, ok := library.Adapter(name.Text(), func() bool {
		file := textAttr(t, module, nameFile)
		return file != nil && strings.HasPrefix(file.Text(), transcode.DecodeFS(t.Interp.Config.Library.Dir).Text())
	})
	if !ok {
		return nil
	}
	code, err := pycompile.Bytes(t, source, object.NewStr("<adapter of "+name.Text()+">"), syntax.Exec, 0)
	if err != nil {
		return err
	}
	namespace := object.NewDict()
	namespace.SetStr(t, nameName, name.Value())
	if err := Execute(t, code, namespace); err != nil {
		return err
	}
	_, err = t.Call(namespace.GetText("adapt"), module)
	return err
}
