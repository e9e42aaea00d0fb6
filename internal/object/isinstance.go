package object

// IsInstance returns isinstance(v, classInfo).
func (t *Thread) IsInstance(v, classInfo Value) (bool, error) {
	typ := v.Type()
	if typ.Value() == classInfo {
		return true, nil
	}
	if found, sure := typ.inheritsAny(classInfo); found || sure && v.IsHonest() {
		return found, nil
	}
	return t.checkClassInfo(v, classInfo, nameInstanceCheck, (*Thread).IsInstance, (*Thread).DefaultIsInstance)
}

// IsHonest reports whether v.__class__ is sure to be type(v).
func (v Value) IsHonest() bool { return v.Type().Flags&honestClass != 0 }

// IsPlainClass reports whether v is a class whose metaclass leaves isinstance and issubclass alone.
func (v Value) IsPlainClass() bool { return v.IsPointer() && v.Shape().Type.Flags&plainChecks != 0 }

// inheritsAny takes a class or a tuple of them, and is sure of its answer if it meets only plain ones.
func (typ *Type) inheritsAny(classInfo Value) (found, sure bool) {
	if classInfo.IsPlainClass() {
		return typ.IsSubtype(Cast[Type](classInfo)), true
	} else if !classInfo.Is(TupleType) {
		return false, false
	}
	for _, class := range Cast[Tuple](classInfo).Items() {
		if !class.IsPlainClass() {
			return false, false
		} else if typ.IsSubtype(Cast[Type](class)) {
			return true, true
		}
	}
	return false, true
}

// IsSubclass returns issubclass(derived, classInfo).
func (t *Thread) IsSubclass(derived, classInfo Value) (bool, error) {
	if cls, ok := derived.AsType(); ok {
		if found, sure := cls.inheritsAny(classInfo); sure {
			return found, nil
		}
	}
	return t.checkClassInfo(derived, classInfo, nameSubclassCheck, (*Thread).IsSubclass, (*Thread).DefaultIsSubclass)
}

type classCheck func(t *Thread, subject, classInfo Value) (bool, error)

// A UnionLike is the layout of a union of types, which isinstance looks into.
type UnionLike struct {
	Object
	Args *Tuple
}

// UnionType is set by the package that defines typing.Union. Its instances start with a UnionLike.
var UnionType *Type

func (t *Thread) checkClassInfo(subject, classInfo Value, hook *Str, recur, fallback classCheck) (bool, error) {
	if err := t.Enter(" while checking a class"); err != nil {
		return false, err
	}
	defer t.Leave()
	if classInfo.Type() == UnionType {
		classInfo = Cast[UnionLike](classInfo).Args.Value()
	}
	if options, ok := classInfo.AsTuple(); ok {
		for _, option := range options.Items() {
			if found, err := recur(t, subject, option); found || err != nil {
				return found, err
			}
		}
		return false, nil
	}
	method := classInfo.Type().Lookup(hook)
	if method.IsNull() || classInfo.IsPlainClass() {
		return fallback(t, subject, classInfo)
	}
	result, err := t.CallFound(method, classInfo, []Value{subject}, nil)
	if err != nil {
		return false, err
	}
	return t.Truth(result)
}

// DefaultIsInstance is type.__instancecheck__.
func (t *Thread) DefaultIsInstance(v, class Value) (bool, error) {
	cls, isType := class.AsType()
	if isType {
		if v.IsInstance(cls) {
			return true, nil
		}
		if v.IsHonest() {
			return false, nil
		}
	} else if err := t.requireClass(class, "isinstance() arg 2 must be a type, a tuple of types, or a union"); err != nil {
		return false, err
	}
	claimed, err := t.LookupAttr(v, nameClass)
	if claimed.IsNull() {
		return false, err
	}
	if !isType {
		return t.derivesFrom(claimed, class)
	}
	claimedType, ok := claimed.AsType()
	return ok && claimedType.IsSubtype(cls), nil
}

// DefaultIsSubclass is type.__subclasscheck__.
func (t *Thread) DefaultIsSubclass(derived, class Value) (bool, error) {
	if derived.hasKind(KindType) && class.hasKind(KindType) {
		return Cast[Type](derived).IsSubtype(Cast[Type](class)), nil
	}
	if err := t.requireClass(derived, "issubclass() arg 1 must be a class"); err != nil {
		return false, err
	}
	if class.Type() != UnionType {
		if err := t.requireClass(class, "issubclass() arg 2 must be a class, a tuple of classes, or a union"); err != nil {
			return false, err
		}
	}
	return t.derivesFrom(derived, class)
}

// requireClass accepts anything with a tuple of __bases__.
func (t *Thread) requireClass(v Value, complaint string) error {
	bases, err := t.LookupAttr(v, nameBases)
	if err == nil && !bases.OrNone().hasKind(KindTuple) {
		return TypeError.Errorf("%s", complaint)
	}
	return err
}

func (t *Thread) derivesFrom(derived, class Value) (bool, error) {
	if derived == class {
		return true, nil
	}
	if err := t.Enter(" in __issubclass__"); err != nil {
		return false, err
	}
	defer t.Leave()
	attribute, err := t.LookupAttr(derived, nameBases)
	bases, _ := attribute.OrNone().AsTuple()
	for _, base := range bases.Items() {
		if found, err := t.derivesFrom(base, class); found || err != nil {
			return found, err
		}
	}
	return false, err
}
