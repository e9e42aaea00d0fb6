package importer

import "github.com/krait/krait/internal/object"

var nameLinecache = object.Intern("linecache")

// RegisterSource tells linecache the text of code that has no file, so that tracebacks can
// show it. If linecache has not been imported, it is told when it is.
func RegisterSource(t *object.Thread, code *object.Code, source, name *object.Str) {
	s := systems.Of(t)
	s.unregistered = append(s.unregistered, object.NewTuple(code.Value(), source.Value(), name.Value()))
	if linecache := t.Interp.Modules.GetStr(nameLinecache); !linecache.IsNull() {
		s.registerSources(t, linecache)
	}
}

func (s *system) registerSources(t *object.Thread, linecache object.Value) {
	waiting := s.unregistered
	s.unregistered = nil
	for _, args := range waiting {
		_, _ = t.CallMethod(linecache, object.Intern("_register_code"), args.Items()...) // the program may have its own linecache
	}
}
