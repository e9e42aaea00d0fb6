package vm

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

func length(t *thread, f *frame, in *instruction) (value, error) {
	n, err := t.Len(f.get(in.B))
	return object.Int(n), err
}

func matchSequence(_ *thread, f *frame, in *instruction) (value, error) {
	return object.Bool(f.get(in.B).Type().Flags&object.MatchesSequence != 0), nil
}

func matchMapping(_ *thread, f *frame, in *instruction) (value, error) {
	return object.Bool(f.get(in.B).Type().Flags&object.MatchesMapping != 0), nil
}

var (
	nameGet       = object.Intern("get")
	nameMatchArgs = object.Intern("__match_args__")
)

// matchKeys returns the subject's values for a tuple of keys, or None if one is missing.
func matchKeys(t *thread, f *frame, in *instruction) (value, error) {
	subject := f.get(in.B)
	keys, ok := f.get(in.C).AsTuple()
	if !ok {
		return null, wrongOperand(in)
	}
	values, missing := object.AllocTuple(keys.Len()), object.ObjectType.Alloc()
	for i, key := range keys.Items() {
		for _, earlier := range keys.Items()[:i] {
			if same, err := t.Equal(earlier, key); err != nil {
				return null, err
			} else if same {
				return null, t.Errorf(object.ValueError, "mapping pattern checks duplicate key (%s)", key)
			}
		}
		// Through get, so that a defaultdict gains no key.
		v, err := t.CallMethod(subject, nameGet, key, missing)
		if err != nil || v == missing {
			return object.None, err
		}
		values.Items()[i] = v
	}
	return values.Value(), nil
}

// matchClass returns the attributes that a class pattern's parts match against, or None.
func matchClass(t *thread, f *frame, in *instruction) (value, error) {
	operands := f.list(in)
	subject, positional := f.get(operands[0]), f.get(operands[3]).SmallInt()
	cls, isType := f.get(operands[1]).AsType()
	keywords, isTuple := f.get(operands[2]).AsTuple()
	if !isType {
		return null, object.TypeError.Errorf("called match pattern must be a class")
	} else if !isTuple {
		return null, wrongOperand(in)
	}
	if matches, err := t.IsInstance(subject, cls.Value()); !matches {
		return object.None, err
	}
	var nameScratch, valueScratch [8]value
	names, values := nameScratch[:0], valueScratch[:0]
	if positional > 0 {
		matchArgs, matchesSelf, err := positionalPatterns(t, cls, positional)
		if err != nil {
			return null, err
		}
		if names = append(names, matchArgs...); matchesSelf {
			values = append(values, subject)
		}
	}
	names = append(names, keywords.Items()...)
	for i, entry := range names {
		if !entry.Is(object.StrType) {
			return null, object.TypeError.Errorf("__match_args__ elements must be strings (got %s)", entry.TypeName())
		}
		name := object.Cast[object.Str](entry)
		if slices.ContainsFunc(names[:i], func(earlier value) bool { return name.Equal(object.Cast[object.Str](earlier)) }) {
			return null, t.Errorf(object.TypeError, "%s() got multiple sub-patterns for attribute %s", cls.MessageName(), entry)
		}
		attribute, err := t.LookupAttr(subject, name)
		if attribute.IsNull() {
			return object.None, err
		}
		values = append(values, attribute)
	}
	return object.NewTuple(values...).Value(), nil
}

func positionalPatterns(t *thread, cls *object.Type, count int) (names []value, matchesSelf bool, err error) {
	matchArgs, err := t.LookupAttr(cls.Value(), nameMatchArgs)
	allowed := 0
	switch {
	case err != nil:
		return nil, false, err
	case matchArgs.IsNull():
		if matchesSelf = cls.Flags&object.MatchesSelf != 0; matchesSelf {
			allowed = 1
		}
	case matchArgs.Is(object.TupleType):
		names = object.Cast[object.Tuple](matchArgs).Items()
		allowed = len(names)
	default:
		return nil, false, object.TypeError.Errorf("%s.__match_args__ must be a tuple (got %s)", cls.MessageName(), matchArgs.TypeName())
	}
	if count > allowed {
		return nil, false, object.TypeError.Errorf("%s() accepts %s (%d given)", cls.MessageName(), counted(allowed, "positional sub-pattern"), count)
	}
	return names[:min(count, len(names))], matchesSelf, nil
}
