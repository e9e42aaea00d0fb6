package builtins

import (
	"cmp"
	"slices"

	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/pycompile"
)

var nameBuiltins = object.Intern("__builtins__")

func noFrame() error { return object.SystemError.Errorf("frame does not exist") }

// globals returns the dict that holds the current module's variables.
//
//py:function builtins.globals()
func globals(t *object.Thread) (*object.Dict, error) {
	if dict := t.CurrentScope().Globals; dict != nil {
		return dict, nil
	}
	return nil, noFrame()
}

// locals returns a mapping of the current scope's variables. In a function it is a snapshot.
//
//py:function builtins.locals()
func locals(t *object.Thread) (object.Value, error) {
	if frame := t.InnermostFrame(); frame != nil {
		return t.Interp.Executor.Locals(t, frame)
	}
	return object.Null, noFrame()
}

// eval returns the value of an expression, given as source or as a code object.
// The namespaces default to the caller's, and locals to globals if that is given.
//
//py:function builtins.eval(source, /, globals=None, locals=None)
func eval(t *object.Thread, source, global, local object.Value) (object.Value, error) {
	switch {
	case !local.IsNone() && !local.IsMapping():
		return object.Null, object.TypeError.Errorf("locals must be a mapping")
	case global.IsNone() || global.Kind() == object.KindDict:
		return run(t, "eval", source, global, local, object.None)
	case global.IsMapping():
		return object.Null, object.TypeError.Errorf("globals must be a real dict; try eval(expr, {}, mapping)")
	}
	return object.Null, object.TypeError.Errorf("globals must be a dict")
}

// exec runs statements, given as source or as a code object. The namespaces are as for eval.
// Code with free variables needs a closure: a tuple with a cell for each.
//
//py:function builtins.exec(source, /, globals=None, locals=None, *, closure=None)
func exec(t *object.Thread, source, global, local, closure object.Value) error {
	switch {
	case !global.IsNone() && global.Kind() != object.KindDict:
		return object.TypeError.Errorf("exec() globals must be a dict, not %s", global.TypeName())
	case !local.IsNone() && !local.IsMapping():
		return object.TypeError.Errorf("locals must be a mapping or None, not %s", local.TypeName())
	}
	_, err := run(t, "exec", source, global, local, closure)
	return err
}

func run(t *object.Thread, function string, source, global, local, closure object.Value) (object.Value, error) {
	dict, local, err := namespaces(t, global, local)
	if err != nil {
		return object.Null, err
	}
	code, isCode := object.As[object.Code](source, object.CodeType)
	var cells *object.Tuple
	switch {
	case isCode:
		cells, err = closureFor(function, code, closure)
	case !closure.IsNone():
		err = object.TypeError.Errorf("closure can only be used when source is a code object")
	default:
		code, err = pycompile.Source(t, source, function)
	}
	if err == nil {
		err = t.Audit("exec", code.Value())
	}
	if err != nil {
		return object.Null, err
	}
	return t.Interp.Executor.RunCode(t, code, dict, local, cells)
}

// namespaces applies the defaults, and gives the globals the caller's builtins if they name none.
func namespaces(t *object.Thread, global, local object.Value) (*object.Dict, object.Value, error) {
	scope := t.CurrentScope()
	if global.IsNone() {
		if scope.Globals == nil {
			return nil, object.Null, object.SystemError.Errorf("globals and locals cannot be NULL")
		}
		if global = scope.Globals.Value(); local.IsNone() {
			var err error
			if local, err = locals(t); err != nil {
				return nil, object.Null, err
			}
		}
	} else if local.IsNone() {
		local = global
	}
	dict := object.Cast[object.Dict](global)
	_, err := dict.SetDefault(t, nameBuiltins.Value(), cmp.Or(scope.Builtins, t.Interp.Builtins.Value()))
	return dict, local, err
}

func closureFor(function string, code *object.Code, closure object.Value) (*object.Tuple, error) {
	free := code.CountLocals(bytecode.LocalFree)
	switch {
	case free == 0 && closure.IsNone():
		return nil, nil
	case free == 0:
		return nil, object.TypeError.Errorf("cannot use a closure with this code object")
	case function == "eval":
		return nil, object.TypeError.Errorf("code object passed to eval() may not contain free variables")
	}
	notCell := func(v object.Value) bool { return !v.Is(object.CellType) }
	if cells, _ := closure.AsTuple(); closure.Is(object.TupleType) && cells.Len() == free && !slices.ContainsFunc(cells.Items(), notCell) {
		return cells, nil
	}
	return nil, object.TypeError.Errorf("code object requires a closure of exactly length %d", free)
}
