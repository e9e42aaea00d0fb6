// Package pickle is the _pickle module.
//
// A pickler and an unpickler each keep the first error that they meet and do nothing after it,
// so their steps read as the format does.
package pickle

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

var (
	pickleError     = object.DefineException("_pickle.PickleError", object.ExceptionType)
	picklingError   = object.DefineException("_pickle.PicklingError", pickleError)
	unpicklingError = object.DefineException("_pickle.UnpicklingError", pickleError)
)

// The fast implementation behind the pickle module.
//
//py:module _pickle
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, picklerType, unpicklerType, bufferType, pickleError, picklingError, unpicklingError)
	return nil
}

// dump writes the pickle of obj to a binary file.
//
//py:function _pickle.dump(obj, file, protocol=None, *, fix_imports=True, buffer_callback=None)
func dump(t *object.Thread, v, file, protocol object.Value, fixImports bool, bufferCallback object.Value) error {
	p := object.New[pickler](picklerType)
	if err := p.init(t, file, protocol, fixImports, bufferCallback); err != nil {
		return err
	}
	defer p.memo.Clear(t)
	return p.run(t, v)
}

// dumps returns the pickle of obj.
//
//py:function _pickle.dumps(obj, protocol=None, *, fix_imports=True, buffer_callback=None)
func dumps(t *object.Thread, v, protocol object.Value, fixImports bool, bufferCallback object.Value) (*object.Bytes, error) {
	p := object.New[pickler](picklerType)
	if err := p.configure(t, protocol, fixImports, bufferCallback); err != nil {
		return nil, err
	}
	defer p.memo.Clear(t)
	if err := p.run(t, v); err != nil {
		return nil, err
	}
	return t.FinishBytes(p.out), nil
}

// load reads one pickle from a binary file. It runs whatever the pickle says, so trust its source.
//
//py:function _pickle.load(file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=())
func load(t *object.Thread, file object.Value, fixImports bool, encoding, errors string, buffers object.Value) (object.Value, error) {
	u := object.New[unpickler](unpicklerType)
	if err := u.init(t, file, fixImports, encoding, errors, buffers); err != nil {
		return object.Null, err
	}
	return u.run(t)
}

// loads reads the pickle at the start of data. It runs whatever the pickle says, so trust its source.
//
//py:function _pickle.loads(data, /, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=())
func loads(t *object.Thread, data []byte, fixImports bool, encoding, errors string, buffers object.Value) (object.Value, error) {
	u := object.New[unpickler](unpicklerType)
	if err := u.configure(t, fixImports, encoding, errors, buffers); err != nil {
		return object.Null, err
	}
	u.data, u.memo.dense = data, object.ScratchValues.Take(t)
	t.Hold(u)
	defer t.Release()
	result, err := u.run(t)
	object.ScratchValues.PutBack(t, u.memo.dense)
	u.memo.dense = nil
	return result, err
}

// A session is the state of one dump or load. After an error its operations do nothing, and return None.
type session struct {
	t   *object.Thread // nil between sessions
	err error
}

func (s *session) begin(t *object.Thread, self object.Value) error {
	if s.t != nil {
		return object.RuntimeError.Errorf("%s object is already used", self.Type().Layout.ShortName())
	}
	*s = session{t: t}
	return nil
}

func (s *session) end() error {
	err := s.err
	*s = session{}
	return err
}

// check records an error, and reports whether all is well.
func (s *session) check(err error) bool {
	if s.err == nil {
		s.err = err
	}
	return s.err == nil
}

// fail records an error whose message shows each Value as its repr.
func (s *session) fail(cls *object.Type, format string, args ...any) {
	if s.err == nil {
		s.err = s.t.Errorf(cls, format, args...)
	}
}

// explain replaces the current error, if it is of one of the given classes, with one that has it as its context.
func (s *session) explain(cls *object.Type, causes []*object.Type, format string, args ...any) {
	for _, cause := range causes {
		if object.Matches(s.err, cause) {
			context := s.t.ToException(s.err)
			s.err = nil
			s.fail(cls, format, args...)
			s.t.ToException(s.err).SetContext(context)
			return
		}
	}
}

func (s *session) result(v object.Value, err error) object.Value {
	if !s.check(err) {
		return object.None
	}
	return v
}

func (s *session) call(f object.Value, args ...object.Value) object.Value {
	if s.err != nil {
		return object.None
	}
	return s.result(s.t.Call(f, args...))
}

func (s *session) attr(v object.Value, name string) object.Value {
	if s.err != nil {
		return object.None
	}
	return s.result(s.t.GetAttr(v, object.Intern(name)))
}

// optionalAttr returns Null for an attribute that is missing, and after an error.
func (s *session) optionalAttr(v object.Value, name *object.Str) (found object.Value) {
	if s.err == nil {
		found, s.err = s.t.LookupAttr(v, name)
	}
	return found
}

// hook returns a method that a subclass or an instance has replaced, or Null.
func (s *session) hook(self object.Value, name string) object.Value {
	method := s.optionalAttr(self, object.Intern(name))
	if builtin := object.Cast[object.Builtin](method); !method.IsNull() && method.Is(object.BuiltinType) &&
		builtin.Self == self && builtin.Def.Name == name {
		return object.Null
	}
	return method
}

func (s *session) imported(module, name string) object.Value {
	if s.err != nil {
		return object.None
	}
	return s.result(s.t.ImportAttr(module, name))
}

// lookup returns mapping[key], or Null.
func (s *session) lookup(mapping, key object.Value) (found object.Value) {
	if s.err == nil {
		found, s.err = s.t.LookupItem(mapping, key)
	}
	return found
}

func (s *session) nested(v object.Value, dottedName string) object.Value {
	for name := range strings.SplitSeq(dottedName, ".") {
		v = s.attr(v, name)
	}
	return v
}

// rename translates a global between Python 2 and 3, by the tables of _compat_pickle whose names have the given prefix.
func (s *session) rename(prefix string, module, name object.Value) (_, _ object.Value) {
	if pair := s.lookup(s.imported("_compat_pickle", prefix+"NAME_MAPPING"), object.NewPair(module, name).Value()); !pair.IsNull() {
		if parts := [2]object.Value{}; s.check(s.t.Unpack(pair, parts[:])) {
			return parts[0], parts[1]
		}
	} else if renamed := s.lookup(s.imported("_compat_pickle", prefix+"IMPORT_MAPPING"), module); !renamed.IsNull() {
		module = renamed
	}
	return module, name
}

func (s *session) text(v object.Value, role string) string {
	if str, ok := v.AsStr(); ok {
		return str.Text()
	}
	s.fail(object.TypeError, "%s must be a string, not %s", role, v.TypeName())
	return ""
}

func (s *session) importModule(name object.Value) object.Value {
	if text := s.text(name, "module name"); s.err == nil && text != "" {
		return s.result(s.t.Import(text))
	}
	s.fail(object.ValueError, "Empty module name")
	return object.None
}
