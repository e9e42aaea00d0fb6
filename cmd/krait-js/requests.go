//go:build js

package main

import (
	"io/fs"
	"testing/fstest"
	"time"

	"github.com/krait/krait/internal/interp"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
	"github.com/krait/krait/internal/syntax"
)

// What the npm package asks of Python.
//
//py:module _web

func globals(t *object.Thread) *object.Dict {
	if main, ok := t.Interp.Modules.GetText("__main__").OrNone().AsModule(); ok {
		return main.Dict(t)
	}
	return interp.NewMain(t)
}

//py:function _web.evaluate(source, is_expression, /)
func evaluate(t *object.Thread, source string, isExpression bool) (object.Value, error) {
	mode := syntax.Exec
	if isExpression {
		mode = syntax.Eval
	}
	code, err := pycompile.Text(t, source, object.Intern("<string>"), mode, 0)
	if err != nil {
		return object.Null, err
	}
	return t.Interp.Executor.RunCode(t, code, globals(t), globals(t).Value(), nil)
}

//py:function _web.set_global(name, value, /)
func setGlobal(t *object.Thread, name *object.Str, value object.Value) {
	globals(t).SetStr(t, name, value)
}

//py:function _web.import_module(name, /)
func importModule(t *object.Thread, name string) (object.Value, error) { return t.Import(name) }

//py:function _web.set_module(name, module, /)
func setModule(t *object.Thread, name *object.Str, module object.Value) {
	t.Interp.Modules.SetStr(t, name, module)
}

//py:function _web.call(function, keywords, /, *args)
func call(t *object.Thread, function object.Value, keywords *object.Dict, args []object.Value) (object.Value, error) {
	return t.CallDict(function, args, keywords)
}

//py:function _web.get_attribute(owner, name, /)
func getAttribute(t *object.Thread, owner object.Value, name *object.Str) (object.Value, error) {
	return t.GetAttr(owner, name)
}

//py:function _web.to_str(value, /)
func toStr(t *object.Thread, v object.Value) (*object.Str, error) { return t.Str(v) }

//py:function _web.write_file(name, data, /)
func writeFile(name string, data []byte) error {
	if !fs.ValidPath(name) || name == "." {
		return object.ValueError.Errorf("%q is not a clean, relative path", name)
	}
	files[name] = &fstest.MapFile{Data: append([]byte(nil), data...), ModTime: time.Now()}
	return nil
}
