package importer

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// Stands in for an object of importlib or site, and loads the real one when it is used.
var standInType = object.Define[standIn]("deferred", nil, 0)

// A standIn is stored under a name in a namespace, where importing its provider replaces it.
type standIn struct {
	object.Object
	namespace      *object.Dict
	name, provider *object.Str
	provided       object.Value // Null until then
}

func placeStandIn(t *object.Thread, namespace *object.Dict, name *object.Str, provider string) {
	s := object.New[standIn](standInType)
	s.namespace, s.name, s.provider = namespace, name, object.Intern(provider)
	namespace.SetStr(t, name, s.Value())
	system := systems.Of(t)
	system.mu.Lock()
	defer system.mu.Unlock()
	system.standIns = append(system.standIns, s)
}

func (s *system) waitingFor(provider string) (waiting []*standIn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, standIn := range s.standIns {
		if standIn.provider.Text() == provider && standIn.provided.IsNull() {
			waiting = append(waiting, standIn)
		}
	}
	return waiting
}

// provide calls fill, which stores a provider's real objects, and tells the stand-ins of them, since the program may
// have kept one. Where the program has stored something else, or nothing, that is put back.
func provide(t *object.Thread, provider string, fill func() error) error {
	waiting := systems.Of(t).waitingFor(provider)
	before := make([]object.Value, len(waiting))
	for i, s := range waiting {
		before[i] = s.namespace.GetStr(s.name)
	}
	err := fill()
	for i, s := range waiting {
		if now := s.namespace.GetStr(s.name); now != before[i] {
			s.provided = now
		}
	}
	for i, s := range waiting {
		if before[i].IsNull() {
			s.namespace.DeleteStr(t, s.name)
		} else if !before[i].Is(standInType) {
			s.namespace.SetStr(t, s.name, before[i])
		}
	}
	return err
}

func (s *standIn) real(t *object.Thread) (object.Value, error) {
	if _, err := Module(t, s.provider); err != nil {
		return object.Null, err
	}
	if s.provided.IsNull() {
		return object.Null, object.RuntimeError.Errorf("%s did not provide %s", s.provider, s.name)
	}
	return s.provided, nil
}

//py:slot deferred.__getattribute__
func (s *standIn) attribute(t *object.Thread, name *object.Str) (object.Value, error) {
	if s.name == nameSpec {
		// A module asks these whenever it lacks an attribute, which is no reason to load anything.
		switch name.Text() {
		case "has_location", nameInitializing.Text():
			return object.False, nil
		case nameUnfinished.Text():
			return object.NewList().Value(), nil
		}
	}
	value, err := s.real(t)
	if err != nil {
		return object.Null, err
	}
	return t.GetAttr(value, name)
}

//py:slot deferred.__setattr__
func (s *standIn) setAttribute(t *object.Thread, name *object.Str, attribute object.Value) error {
	value, err := s.real(t)
	if err != nil {
		return err
	}
	return t.SetAttr(value, name, attribute)
}

//py:slot deferred.__call__(*args, **kwargs)
func (s *standIn) call(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	value, err := s.real(t)
	if err != nil {
		return object.Null, err
	}
	return t.CallKw(value, args, kw)
}

//py:slot deferred.__repr__
func (s *standIn) repr(t *object.Thread) (*object.Str, error) {
	value, err := s.real(t)
	if err != nil {
		return nil, err
	}
	return t.Repr(value)
}

// deferSpec gives a built-in module its import attributes before importlib is loaded.
func deferSpec(t *object.Thread, module *object.Module) {
	namespace := module.Dict(t)
	namespace.SetStr(t, namePackage, object.StrValue(""))
	placeStandIn(t, namespace, nameLoader, coreName)
	placeStandIn(t, namespace, nameSpec, coreName)
}

// loadEarly imports a built-in module before importlib is loaded.
func loadEarly(t *object.Thread, name *object.Str, def *object.ModuleDef) (object.Value, error) {
	module := object.NewModule(t, name, object.NewDict())
	deferSpec(t, module)
	return initialize(t, name, module, func() error { return def.Fill(t, module) })
}

// SetMainLoader sets the __loader__ of __main__ to what loads its __file__, or with none to BuiltinImporter.
func SetMainLoader(t *object.Thread, main *object.Dict) {
	if m := systems.Of(t).ready.Load(); m != nil {
		m.setMainLoader(t, main)
	} else {
		placeStandIn(t, main, nameLoader, coreName)
	}
}

func (m *machinery) setMainLoader(t *object.Thread, main *object.Dict) {
	loader := m.builtinImporter
	if file, ok := main.GetStr(nameFile).OrNone().AsStr(); ok && file.Text() != "<stdin>" {
		loader = m.newSourceLoader(t, object.Intern("__main__"), file)
	}
	main.SetStr(t, nameLoader, loader)
}

func (m *machinery) replaceStandIns(t *object.Thread) {
	for key, value := range t.Interp.Modules.All {
		module, isModule := value.AsModule()
		name, isStr := key.AsStr()
		switch {
		case !isModule || !isStr || !module.Dict(t).GetStr(nameLoader).OrNone().Is(standInType):
		case name.Text() == "__main__":
			m.setMainLoader(t, module.Dict(t))
		default:
			describe(t, module, m.builtinSpec(t, name))
		}
	}
}

// sysAttributes hold importlib's objects or change as it loads, so they are absent until then.
// Meanwhile sys has a __getattr__ and a __dir__ (PEP 562) that load it.
var sysAttributes = [...]string{"modules", "meta_path", "path_hooks", "path_importer_cache"}

func deferSysAttributes(t *object.Thread) {
	t.Interp.Sys.SetText(t, "__getattr__", object.NewCallback("__getattr__", object.Null, missingSysAttribute).Value())
	t.Interp.Sys.SetText(t, "__dir__", object.NewCallback("__dir__", object.Null, listSysAttributes).Value())
}

func missingSysAttribute(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	if len(args) != 1 {
		return object.Null, object.CountError("__getattr__", len(args), 1, 1)
	}
	name, err := object.AttrName(args[0])
	if err != nil {
		return object.Null, err
	}
	if !slices.Contains(sysAttributes[:], name.Text()) {
		return object.Null, object.AttributeError.Errorf("module 'sys' has no attribute '%s'", name)
	}
	if _, err := systems.Of(t).importlib(t); object.Matches(err, object.ImportError) && name.Text() == "modules" {
		return t.Interp.Modules.Value(), nil // built-in modules work without the library
	} else if err != nil {
		return object.Null, err
	}
	return t.Interp.Sys.GetStr(name).OrNone(), nil
}

func listSysAttributes(t *object.Thread, _ []object.Value, _ *object.Tuple) (object.Value, error) {
	_, err := systems.Of(t).importlib(t)
	return t.Interp.Sys.Value(), err
}

// sysAttributesAssigned reports whether there is a sys.meta_path to obey.
func sysAttributesAssigned(t *object.Thread) bool { return !t.Interp.Sys.GetText("meta_path").IsNull() }

// takeSysAttributes ends the deferral, and removes whatever the program has assigned meanwhile.
func takeSysAttributes(t *object.Thread) (assigned [len(sysAttributes)]object.Value) {
	t.Interp.Sys.DeleteStr(t, object.Intern("__getattr__"))
	t.Interp.Sys.DeleteStr(t, object.Intern("__dir__"))
	for i, name := range sysAttributes {
		assigned[i] = t.Interp.Sys.DeleteStr(t, object.Intern(name))
	}
	return assigned
}

func restoreSysAttributes(t *object.Thread, assigned [len(sysAttributes)]object.Value) {
	for i, value := range assigned {
		if !value.IsNull() {
			t.Interp.Sys.SetText(t, sysAttributes[i], value)
		}
	}
}
