package descriptor

import (
	"github.com/krait/krait/internal/bytecode"
	"github.com/krait/krait/internal/object"
)

// The class after which the search starts.
//
//py:getter super.__thisclass__ member
func thisClass(s *object.Super) *object.Type { return s.Class }

//py:field super.__self__ Self

// The class whose MRO is searched, or None.
//
//py:getter super.__self_class__ member
func selfClassOf(s *object.Super) *object.Type { return s.SelfClass }

//py:slot super.__new__(*args, **kwargs)
func newSuper(cls *object.Type, _ []object.Value, _ *object.Tuple) *object.Super {
	return object.New[object.Super](cls)
}

//py:slot super.__init__(*args, **kwargs)
func initSuper(t *object.Thread, s *object.Super, args []object.Value, kw *object.Tuple) (err error) {
	var class, self object.Value
	switch {
	case kw.Len() > 0:
		return object.TypeError.Errorf("super() takes no keyword arguments")
	case len(args) > 2:
		return object.TypeError.Errorf("super() expected at most 2 arguments, got %d", len(args))
	case len(args) == 2:
		class, self = args[0], args[1]
	case len(args) == 1:
		class, self = args[0], object.None
	default:
		if class, self, err = implicitArguments(t.InnermostFrame()); err != nil {
			return err
		}
	}
	return bindSuper(t, s, class, self)
}

// bindSuper fills s as super(class, self) would.
func bindSuper(t *object.Thread, s *object.Super, class, self object.Value) error {
	start, ok := class.AsType()
	if !ok {
		return object.TypeError.Errorf("super() argument 1 must be a type, not %s", class.TypeName())
	}
	if self.IsNone() {
		s.Class, s.Self, s.SelfClass = start, object.Null, nil
		return nil
	}
	selfClass, err := searchedClass(t, start, self)
	if err == nil {
		s.Class, s.Self, s.SelfClass = start, self, selfClass
	}
	return err
}

// implicitArguments finds the __class__ and the first argument of the method that is running.
func implicitArguments(f *object.Frame) (class, self object.Value, err error) {
	fail := func(reason string) (object.Value, object.Value, error) {
		return object.Null, object.Null, object.RuntimeError.Errorf("super(): %s", reason)
	}
	if f == nil {
		return fail("no current frame")
	}
	code := f.Code()
	if code.ArgCount == 0 {
		return fail("no arguments")
	}
	if self = *f.Register(0); code.LocalKinds[0]&bytecode.LocalCell != 0 && self.OrNone().Is(object.CellType) {
		self = object.Cast[object.Cell](self).Contents
	}
	if self.IsNull() {
		return fail("arg[0] deleted")
	}
	closure := f.Function.Closure.Items()
	for i, name := range code.LocalNames.Items()[code.LocalNames.Len()-len(closure):] {
		if name != nameClass.Value() {
			continue
		}
		switch class = object.Cast[object.Cell](closure[i]).Contents; {
		case class.IsNull():
			return fail("empty __class__ cell")
		case class.Kind() != object.KindType:
			return fail("__class__ is not a type (" + class.TypeName() + ")")
		}
		return class, self, nil
	}
	return fail("__class__ cell not found")
}

// searchedClass returns the class whose MRO super(start, self) follows.
func searchedClass(t *object.Thread, start *object.Type, self object.Value) (*object.Type, error) {
	cls, isClass := self.AsType()
	if isClass && cls.IsSubtype(start) {
		return cls, nil
	}
	if self.IsInstance(start) {
		return self.Type(), nil
	}
	// A proxy may claim to be of another class.
	claim, err := t.LookupAttr(self, nameClass)
	if err != nil {
		return nil, err
	}
	if claimed, ok := claim.OrNone().AsType(); ok && claimed.IsSubtype(start) {
		return claimed, nil
	}
	what := "instance of " + self.TypeName()
	if isClass {
		what = "type " + cls.MessageName()
	}
	return nil, object.TypeError.Errorf("super(type, obj): obj (%s) is not an instance or subtype of type (%s).", what, start.MessageName())
}

//py:slot super.__getattribute__
func superAttribute(t *object.Thread, s *object.Super, name *object.Str) (object.Value, error) {
	self, selfClass, found := s.Self, s.SelfClass, object.Null
	if selfClass != nil && !name.Equal(nameClass) {
		found = selfClass.LookupAfter(s.Class, name)
	}
	switch {
	case found.IsNull():
		return t.GenericGetAttr(s.Value(), name)
	case self == selfClass.Value():
		return t.Bind(found, object.Null, selfClass)
	}
	return t.Bind(found, self, selfClass)
}

//py:slot super.__get__
func getSuper(t *object.Thread, s *object.Super, instance object.Value, _ *object.Type) (object.Value, error) {
	if instance.IsAbsent() || !s.Self.IsNull() {
		return s.Value(), nil
	}
	return t.Call(s.Type().Value(), object.ValueOrNone(s.Class), instance)
}

//py:slot super.__repr__
func superRepr(s *object.Super) string {
	class, self := "NULL", "NULL"
	if s.Class != nil {
		class = s.Class.MessageName()
	}
	if s.SelfClass != nil {
		self = "<" + s.SelfClass.MessageName() + " object>"
	}
	return "<super: <class '" + class + "'>, " + self + ">"
}
