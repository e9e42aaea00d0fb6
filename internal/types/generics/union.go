package generics

import "github.com/krait/krait/internal/object"

// One of several types, written int | str or Union[int, str].
var unionType = object.Define[union]("typing.Union", nil, object.Weakrefs|object.NotSequence)

// A union has at least two members, none of them a union and no two equal.
type union struct {
	generic
	hashable   *object.Set
	unhashable *object.Tuple
}

// unionBuilder gathers members without repeats.
type unionBuilder struct {
	members, unhashable []object.Value
	hashable            *object.Set
}

func (b *unionBuilder) add(t *object.Thread, member object.Value) error {
	if member.IsNone() {
		member = object.NoneType.Value()
	}
	if inner, ok := object.As[union](member, unionType); ok {
		return t.ForEach(inner.Args.Value(), func(member object.Value) error { return b.add(t, member) })
	}
	if hash, err := t.Hash(member); err == nil {
		before := b.hashable.Len()
		if err := b.hashable.AddHashed(t, member, hash); err != nil || b.hashable.Len() == before {
			return err
		}
	} else if known, err := t.Contains(object.NewTuple(b.unhashable...).Value(), member); known || err != nil {
		return err
	} else {
		b.unhashable = append(b.unhashable, member)
	}
	b.members = append(b.members, member)
	return nil
}

// isPlainMember reports whether | takes v without help from the typing module.
func isPlainMember(v object.Value) bool {
	return v.IsNone() || v.Kind() == object.KindType || IsAlias(v) || v.Is(unionType) || v.Is(typeAliasType)
}

// unite returns the union of the members, or the member itself if there is just one.
func unite(t *object.Thread, members ...object.Value) (object.Value, error) {
	hashable, err := object.NewSetOf(t, object.FrozenSetType)
	b := unionBuilder{hashable: hashable}
	for i := 0; i < len(members) && err == nil; i++ {
		member := members[i]
		if !isPlainMember(member) {
			member, err = checkType(t, member, "Union[arg, ...]: each arg must be a type.")
		}
		if err == nil {
			err = b.add(t, member)
		}
	}
	switch {
	case err != nil:
		return object.Null, err
	case len(b.members) == 0:
		return object.Null, object.TypeError.Errorf("Cannot take a Union of no types.")
	case len(b.members) == 1:
		return b.members[0], nil
	}
	u := object.New[union](unionType)
	u.Args, u.hashable, u.unhashable = object.NewTuple(b.members...), b.hashable, object.NewTuple(b.unhashable...)
	return u.Value(), nil
}

// Or is a | b for types. It gives NotImplemented unless both are plainly types.
//
//py:operator type.__or__
//py:operator GenericAlias.__or__
//py:operator TypeAliasType.__or__
func Or(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !isPlainMember(a) || !isPlainMember(b) {
		return object.NotImplemented, nil
	}
	return unite(t, a, b)
}

//py:operator Union.__or__
//py:operator TypeVar.__or__
//py:operator ParamSpec.__or__
func orAnything(t *object.Thread, a, b object.Value) (object.Value, error) { return unite(t, a, b) }

// classGetItem returns the union of the given types.
//
//py:classmethod Union.__class_getitem__(members, /)
func classGetItem(t *object.Thread, _ *object.Type, members object.Value) (object.Value, error) {
	if members.Is(object.TupleType) {
		return unite(t, object.Cast[object.Tuple](members).Items()...)
	}
	return unite(t, members)
}

//py:slot Union.__getitem__
func (u *union) getItem(t *object.Thread, given object.Value) (object.Value, error) {
	members, err := subscript(t, u.Value(), given)
	if err != nil {
		return object.Null, err
	}
	return unite(t, members.Items()...)
}

//py:slot Union.__repr__
func (u *union) repr(t *object.Thread) (string, error) {
	return joinTypes(t, u.Args.Items(), " | ", typeText)
}

//py:slot Union.__hash__
func (u *union) hash(t *object.Thread) (int, error) {
	if u.unhashable.Len() == 0 {
		return t.Hash(u.hashable.Value())
	}
	if _, err := t.Hash(u.unhashable.Value()); err != nil {
		return 0, err
	}
	return 0, object.TypeError.Errorf("union contains %d unhashable elements", u.unhashable.Len())
}

//py:slot Union.Equality
func (u *union) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	v, ok := object.As[union](other, unionType)
	if !ok {
		return object.NotImplemented, nil
	}
	equal, err := t.Equal(u.hashable.Value(), v.hashable.Value())
	equal = equal && u.unhashable.Len() == v.unhashable.Len()
	for i := 0; equal && err == nil && i < u.unhashable.Len(); i++ {
		equal, err = t.Contains(v.unhashable.Value(), u.unhashable.At(i))
	}
	return object.Bool(equal == (op == object.Equal)), err
}

//py:slot Union.__getattribute__
func (u *union) getAttribute(t *object.Thread, name *object.Str) (object.Value, error) {
	if name.Equal(nameModule) {
		return t.GetAttr(unionType.Value(), name)
	}
	return t.GenericGetAttr(u.Value(), name)
}

//py:getter Union.__name__
//py:getter Union.__qualname__
func (*union) name() string { return "Union" }

//py:getter Union.__origin__
func (u *union) origin() *object.Type { return u.Type() }

//py:method Union.__mro_entries__(bases, /)
func (u *union) mroEntries(t *object.Thread, _ object.Value) error {
	return t.Errorf(object.TypeError, "Cannot subclass %s", u.Value())
}
