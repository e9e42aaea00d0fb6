package moduletype

import (
	"fmt"
	"path/filepath"

	"github.com/krait/krait/internal/object"
)

// A Provenance holds the facts about a module that explain why it may lack a name.
type Provenance struct {
	// Origin is the module's file, or empty.
	Origin string
	// Initializing is true while the module's code is still running.
	Initializing bool
	// MayShadow is true if the module lies beside the script, where it hides any library of its name.
	MayShadow bool
	// ShadowsStandard is true if the standard library has a module that this one hides.
	ShadowsStandard bool
}

// Investigate finds the provenance of a module from its __name__ and __spec__, which may be Null.
func Investigate(t *object.Thread, name, spec object.Value) (p Provenance, err error) {
	if spec.IsAbsent() {
		return p, nil
	}
	if p.Origin, err = fileOrigin(t, spec); err != nil {
		return p, err
	}
	p.MayShadow = p.Origin != "" && isBesideScript(t, p.Origin)
	if standard, ok := t.Interp.Sys.GetText("stdlib_module_names").OrNone().AsSet(); ok && p.MayShadow {
		if p.ShadowsStandard, err = standard.Contains(t, name); err != nil {
			return p, err
		}
	}
	p.Initializing, err = IsInitializing(t, spec)
	return p, err
}

// Advice returns a parenthesis to follow an error message, or "" if the module hides nothing.
func (p Provenance) Advice(name string) string {
	switch {
	case p.ShadowsStandard:
		return fmt.Sprintf(" (consider renaming '%s' since it has the same name as the standard library module "+
			"named '%s' and prevents importing that standard library module)", p.Origin, name)
	case p.Initializing && p.MayShadow:
		return fmt.Sprintf(" (consider renaming '%s' if it has the same name as a library you intended to import)", p.Origin)
	}
	return ""
}

func attributeTruth(t *object.Thread, v object.Value, name string) (bool, error) {
	value, err := t.LookupAttr(v, object.Intern(name))
	if value.IsNull() {
		return false, err
	}
	return t.Truth(value)
}

// IsInitializing reports whether the module with this __spec__, which may be Null, is still being imported.
func IsInitializing(t *object.Thread, spec object.Value) (bool, error) {
	return attributeTruth(t, spec.OrNone(), "_initializing")
}

func fileOrigin(t *object.Thread, spec object.Value) (string, error) {
	if located, err := attributeTruth(t, spec, "has_location"); !located {
		return "", err
	}
	origin, err := t.LookupAttr(spec, object.Intern("origin"))
	if path, ok := origin.OrNone().AsStr(); ok {
		return path.Text(), nil
	}
	return "", err
}

func isBesideScript(t *object.Thread, origin string) bool {
	folder, known := t.Interp.ScriptFolder, t.Interp.HasScriptFolder
	if known && folder == "" {
		folder, _ = t.Interp.Host.Getwd()
	}
	if filepath.Base(origin) == "__init__.py" {
		origin = filepath.Dir(origin)
	}
	return known && filepath.Dir(origin) == folder
}

func explainMissing(t *object.Thread, namespace *object.Dict, attribute *object.Str) (string, error) {
	lacks := " has no attribute '" + attribute.Text() + "'"
	name, ok := namespace.GetStr(nameName).OrNone().AsStr()
	if !ok {
		return "module" + lacks, nil
	}
	const circular = " (most likely due to a circular import)"
	subject, spec := "module '"+name.Text()+"'", namespace.GetStr(nameSpec).OrNone()
	p, err := Investigate(t, name.Value(), spec)
	switch advice := p.Advice(name.Text()); {
	case err != nil:
		return "", err
	case advice != "":
		return subject + lacks + advice, nil
	case p.Initializing && p.Origin != "":
		return "partially initialized " + subject + " from '" + p.Origin + "'" + lacks + circular, nil
	case p.Initializing:
		return "partially initialized " + subject + lacks + circular, nil
	}
	pending, err := t.LookupAttr(spec, object.Intern("_uninitialized_submodules"))
	isPending := false
	if !pending.IsNull() {
		isPending, err = t.Contains(pending, attribute.Value())
	}
	if isPending {
		return "cannot access submodule '" + attribute.Text() + "' of " + subject + circular, nil
	}
	return subject + lacks, err
}
