package importer

import "github.com/krait/krait/internal/object"

var nameLinecache = object.Intern("linecache")

// RegisterSource tells linecache the text of code that has no file, so that tracebacks can
// show it. If linecache has not been imported, it is told when it is.
func RegisterSource(t *object.Thread, code *object.Code, source, name *object.Str) {
	s := systems.Of(t)
	_ = s.unregistered.Append(t, object.NewTuple(code.Value(), source.Value(), name.Value()).Value()) // only tracebacks would suffer
	if linecache := t.Interp.Modules.GetStr(nameLinecache); !linecache.IsNull() {
		s.registerSources(t, linecache)
	}
}

func (s *system) registerSources(t *object.Thread, linecache object.Value) {
	for args := s.unregistered.Pop(t); !args.IsNull(); args = s.unregistered.Pop(t) {
		// The program may have a linecache of its own, without this function.
		_, _ = t.CallMethod(linecache, object.Intern("_register_code"), object.Cast[object.Tuple](args).Items()...)
	}
}
