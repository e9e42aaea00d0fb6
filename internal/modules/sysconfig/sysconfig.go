// Package sysconfig implements the _sysconfig module.
package sysconfig

import "github.com/krait/krait/internal/object"

// The build variables that only the interpreter knows.
//
//py:module _sysconfig

// configVars returns them in a dict.
//
//py:function _sysconfig.config_vars()
func configVars(t *object.Thread) *object.Dict {
	variables := object.NewDict()
	variables.SetText(t, "Py_GIL_DISABLED", object.Int(1))
	variables.SetText(t, "Py_DEBUG", object.Int(0))
	return variables
}
