package vm

import "github.com/krait/krait/internal/object"

// The two halves of an except* statement: splitting the exception among the
// clauses, and putting together what they leave.

var (
	nameSplit    = object.Intern("split")
	nameSubgroup = object.Intern("subgroup")
)

func matchGroup(t *thread, f *frame, in *instruction) (value, error) {
	raised, pattern := f.get(in.B), f.get(in.C)
	classes, err := exceptionClasses(pattern, new([1]value))
	if err != nil {
		return null, err
	}
	whole := false
	for _, class := range classes {
		if object.Cast[object.Type](class).IsSubtype(object.BaseExceptionGroup) {
			return null, object.TypeError.Errorf("catching ExceptionGroups with except* is not allowed. Use except instead.")
		}
		whole = whole || raised.IsInstance(object.Cast[object.Type](class))
	}
	match, rest := object.None, raised
	switch isGroup := raised.IsInstance(object.BaseExceptionGroup); {
	case whole && isGroup:
		match, rest = raised, object.None
	case whole:
		rest = object.None
		if match, err = newGroup(t, raised); err == nil {
			object.Cast[object.Exception](match).Traceback = object.NewTraceback(nil, t.FrameObject(f.core()), f.core().Offset(), -1)
		}
	case isGroup:
		match, rest, err = splitGroup(t, raised, pattern)
	}
	if err != nil {
		return null, err
	}
	if exc, ok := match.AsException(); ok {
		t.Handling.Exception = exc
	}
	f.scatter(in, []value{rest, match})
	return null, nil
}

func newGroup(t *thread, members ...value) (value, error) {
	return t.Call(object.BaseExceptionGroup.Value(), object.EmptyStr.Value(), object.NewList(members...).Value())
}

func splitGroup(t *thread, group, pattern value) (match, rest value, err error) {
	result, err := t.CallMethod(group, nameSplit, pattern)
	if err != nil {
		return null, null, err
	}
	if !result.Is(object.TupleType) {
		return null, null, object.TypeError.Errorf("%s.split must return a tuple, not %s", group.TypeName(), result.TypeName())
	}
	pair := object.Cast[object.Tuple](result)
	if pair.Len() < 2 {
		return null, null, object.TypeError.Errorf("%s.split must return a 2-tuple, got tuple of size %d", group.TypeName(), pair.Len())
	}
	return pair.At(0), pair.At(1), nil
}

// regroup returns what to raise after the clauses have run, or None. Results has
// what each clause raised, or None, and then the part that none matched.
func regroup(t *thread, original *object.Exception, results []value) (value, error) {
	if len(results) == 0 {
		return object.None, nil
	}
	if !original.Value().IsInstance(object.BaseExceptionGroup) {
		return results[0], nil // only one clause can have run
	}
	var raised []value
	kept := object.NewSet() // of the identities of the leaves that go back in the original's shape
	for _, result := range results {
		exc, ok := result.AsException()
		switch {
		case !ok:
		case exc.Traceback != original.Traceback || exc.Cause != original.Cause || exc.Context != original.Context:
			raised = append(raised, result)
		default:
			if err := collectLeaves(t, result, kept); err != nil {
				return null, err
			}
		}
	}
	isKept := object.NewCallback("is_kept", kept.Value(), func(t *thread, args []value, _ *object.Tuple) (value, error) {
		found, err := object.Cast[object.Set](args[0]).Contains(t, identity(args[len(args)-1]))
		return object.Bool(found), err
	})
	reraised, err := t.Call(object.BaseExceptionGroup.Lookup(nameSubgroup), original.Value(), isKept.Value())
	if err != nil || len(raised) == 0 {
		return reraised, err
	}
	if !reraised.IsNone() {
		raised = append(raised, reraised)
	}
	if len(raised) == 1 {
		return raised[0], nil
	}
	return newGroup(t, raised...)
}

func identity(v value) value { return object.Uint64(v.Bits()) }

func collectLeaves(t *thread, exc value, leaves *object.Set) error {
	group, isGroup := object.As[object.GroupException](exc, object.BaseExceptionGroup)
	if !isGroup {
		return leaves.Add(t, identity(exc))
	}
	if err := t.Enter(" in except*"); err != nil {
		return err
	}
	defer t.Leave()
	for _, member := range group.Exceptions.Items() {
		if err := collectLeaves(t, member, leaves); err != nil {
			return err
		}
	}
	return nil
}
