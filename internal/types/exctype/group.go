package exctype

import (
	"fmt"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generics"
)

//py:field BaseExceptionGroup.message Message

// The exceptions in the group.
//
//py:getter BaseExceptionGroup.exceptions member
func membersOf(g *object.GroupException) *object.Tuple { return g.Exceptions }

func asGroup(v object.Value) (*object.GroupException, bool) {
	return object.As[object.GroupException](v, object.BaseExceptionGroup)
}

//py:slot BaseExceptionGroup.__new__(*args, **kwargs)
func newGroup(t *object.Thread, cls *object.Type, args []object.Value, kw *object.Tuple) (*object.GroupException, error) {
	switch args = positional(args, kw); {
	case len(args) != 2:
		return nil, object.TypeError.Errorf("BaseExceptionGroup.__new__() takes exactly 2 arguments (%d given)", len(args))
	case args[0].Kind() != object.KindStr:
		return nil, object.TypeError.Errorf("BaseExceptionGroup.__new__() argument 1 must be str, not %s", args[0].TypeName())
	case !args[1].IsSequence():
		return nil, object.TypeError.Errorf("second argument (exceptions) must be a sequence")
	}
	shown := object.Null
	if kind := args[1].Kind(); kind != object.KindList && kind != object.KindTuple {
		// The sequence may change later, and its repr cannot be rebuilt from its items.
		text, err := t.Repr(args[1])
		if err != nil {
			return nil, err
		}
		shown = text.Value()
	}
	members, err := t.ToTuple(args[1])
	if err == nil {
		cls, err = groupClass(cls, members.Items())
	}
	if err != nil {
		return nil, err
	}
	g := object.Cast[object.GroupException](newException(cls, args, nil).Value())
	g.Message, g.Exceptions, g.ExceptionsRepr = args[0], members, shown
	return g, nil
}

// groupClass checks the members, and returns the class that a call of cls makes for them.
func groupClass(cls *object.Type, members []object.Value) (*object.Type, error) {
	if len(members) == 0 {
		return nil, object.ValueError.Errorf("second argument (exceptions) must be a non-empty sequence")
	}
	allOrdinary := true
	for i, member := range members {
		if member.Kind() != object.KindException {
			return nil, object.ValueError.Errorf("Item %d of second argument (exceptions) is not an exception", i)
		}
		allOrdinary = allOrdinary && member.IsInstance(object.ExceptionType)
	}
	switch {
	case allOrdinary && cls == object.BaseExceptionGroup:
		return object.ExceptionGroup, nil
	case !allOrdinary && cls == object.ExceptionGroup:
		return nil, object.TypeError.Errorf("Cannot nest BaseExceptions in an ExceptionGroup")
	case !allOrdinary && cls.IsSubtype(object.ExceptionType):
		return nil, object.TypeError.Errorf("Cannot nest BaseExceptions in '%s'", cls.MessageName())
	}
	return cls, nil
}

//py:slot BaseExceptionGroup.__str__
func groupStr(t *object.Thread, g *object.GroupException) (string, error) {
	plural := ""
	if g.Exceptions.Len() > 1 {
		plural = "s"
	}
	return compose(t, g.Message, fmt.Sprintf(" (%d sub-exception%s)", g.Exceptions.Len(), plural))
}

//py:slot BaseExceptionGroup.__repr__
func groupRepr(t *object.Thread, g *object.GroupException) (string, error) {
	var members any = repr(object.ValueOrNone(g.Exceptions))
	if args := g.Args; !g.ExceptionsRepr.IsNull() {
		members = g.ExceptionsRepr
	} else if args.Len() == 2 && args.At(1).Kind() == object.KindList {
		members = repr(object.NewList(g.Exceptions.Items()...).Value())
	}
	return compose(t, g.Type().ShortName(), "(", repr(g.Message), ", ", members, ")")
}

// classGetItem returns a generic alias.
//
//py:classmethod BaseExceptionGroup.__class_getitem__(object, /)
func classGetItem(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}

// derive returns a group with the same message and other exceptions.
//
//py:method BaseExceptionGroup.derive(excs, /)
func derive(t *object.Thread, g *object.GroupException, members object.Value) (object.Value, error) {
	return t.Call(object.BaseExceptionGroup.Value(), g.Message.OrNone(), members)
}

// split returns the part of the group that meets a condition and the rest, each a group or None.
//
//py:method BaseExceptionGroup.split(matcher_value, /)
func split(t *object.Thread, g, condition object.Value) (*object.Tuple, error) {
	test, err := conditionTest(t, condition)
	if err != nil {
		return nil, err
	}
	match, rest, err := splitter{t, test, true}.divide(g)
	return object.NewPair(match.OrNone(), rest.OrNone()), err
}

// subgroup returns the part of the group that meets a condition, or None.
//
//py:method BaseExceptionGroup.subgroup(matcher_value, /)
func subgroup(t *object.Thread, g, condition object.Value) (object.Value, error) {
	test, err := conditionTest(t, condition)
	if err != nil {
		return object.Null, err
	}
	match, _, err := splitter{t, test, false}.divide(g)
	return match.OrNone(), err
}

// exceptionClasses returns the classes in one exception class or a tuple of them.
func exceptionClasses(v object.Value) (classes []object.Value, ok bool) {
	classes = []object.Value{v}
	if tuple, isTuple := v.AsTuple(); isTuple {
		classes = tuple.Items()
	}
	return classes, !slices.ContainsFunc(classes, func(class object.Value) bool { return !class.IsExceptionClass() })
}

func isInstanceOfAny(e object.Value, classes []object.Value) bool {
	return slices.ContainsFunc(classes, func(class object.Value) bool { return e.IsInstance(object.Cast[object.Type](class)) })
}

func conditionTest(t *object.Thread, condition object.Value) (func(object.Value) (bool, error), error) {
	if classes, ok := exceptionClasses(condition); ok {
		return func(e object.Value) (bool, error) { return isInstanceOfAny(e, classes), nil }, nil
	}
	if !condition.IsCallable() || condition.Kind() == object.KindType {
		return nil, object.TypeError.Errorf("expected an exception type, a tuple of exception types, or a callable (other than a class)")
	}
	return func(e object.Value) (bool, error) {
		verdict, err := t.Call(condition, e)
		if err != nil {
			return false, err
		}
		return t.Truth(verdict)
	}, nil
}

// A splitter divides a tree of exceptions in two by a test, keeping its shape in both.
type splitter struct {
	t         *object.Thread
	test      func(e object.Value) (bool, error)
	wantsRest bool
}

// divide returns Null for a part that is empty.
func (s splitter) divide(e object.Value) (match, rest object.Value, err error) {
	if matches, err := s.test(e); matches || err != nil {
		return e, object.Null, err
	}
	g, isGroup := asGroup(e)
	if !isGroup {
		return object.Null, e, nil
	}
	if err := s.t.Enter(" while splitting an exception group"); err != nil {
		return object.Null, object.Null, err
	}
	defer s.t.Leave()
	var matches, others []object.Value
	for _, member := range g.Exceptions.Items() {
		if match, rest, err = s.divide(member); err != nil {
			return object.Null, object.Null, err
		}
		if !match.IsNull() {
			matches = append(matches, match)
		}
		if !rest.IsNull() && s.wantsRest {
			others = append(others, rest)
		}
	}
	if match, err = partOf(s.t, g, matches); err == nil {
		rest, err = partOf(s.t, g, others)
	}
	return match, rest, err
}

// partOf returns a group like g with other members, or Null if there are none.
func partOf(t *object.Thread, g *object.GroupException, members []object.Value) (object.Value, error) {
	if len(members) == 0 {
		return object.Null, nil
	}
	derived, err := t.CallMethod(g.Value(), object.Intern("derive"), object.NewList(members...).Value())
	if err != nil {
		return object.Null, err
	}
	part, ok := asGroup(derived)
	if !ok {
		return object.Null, object.TypeError.Errorf("derive must return an instance of BaseExceptionGroup")
	}
	part.Traceback, part.Context, part.Cause, part.SuppressContext = g.Traceback, g.Context, g.Cause, true
	notes, err := t.LookupAttr(g.Value(), nameNotes)
	if notes.IsNull() || !notes.IsSequence() {
		return derived, err
	}
	copied, err := t.ToList(notes)
	if err != nil {
		return object.Null, err
	}
	return derived, t.SetAttr(derived, nameNotes, copied.Value())
}
