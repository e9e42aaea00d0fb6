package operator

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
)

type itemGetter struct {
	object.Object
	keys *object.Tuple
}

type attrGetter struct {
	object.Object
	names *object.Tuple
	paths [][]*object.Str // each name, split at its dots
}

type methodCaller struct {
	object.Object
	name     *object.Str
	args     *object.Tuple // positional, then by keyword
	keywords *object.Tuple
}

var (
	// A callable that returns an item of its argument, or a tuple of several.
	itemGetterType = object.Define[itemGetter]("operator.itemgetter", nil, 0)
	// A callable that returns an attribute of its argument, or a tuple of several. Names may have dots.
	attrGetterType = object.Define[attrGetter]("operator.attrgetter", nil, 0)
	// A callable that calls a method of its argument, with the arguments given here.
	methodCallerType = object.Define[methodCaller]("operator.methodcaller", nil, 0)
)

// setup provides Python's operators as functions.
//
//py:module _operator
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, itemGetterType, attrGetterType, methodCallerType)
	return nil
}

// badCall is the error for anything but one positional argument.
func badCall(name string, args []object.Value, kw *object.Tuple) error {
	if kw != nil {
		return object.TypeError.Errorf("%s() takes no keyword arguments", name)
	}
	return object.CountError(name, len(args), 1, 1)
}

// describe returns the repr of a callable from the arguments that made it.
func describe(t *object.Thread, self object.Value, args []object.Value, keywords *object.Tuple) (string, error) {
	name, positional := self.TypeName(), len(args)-keywords.Len()
	return collection.Print(t, self, name+"(...)", func(p *collection.Printer) {
		p.Text(name + "(")
		p.Items(args[:positional])
		for i, keyword := range keywords.Items() {
			p.Text(", " + object.Cast[object.Str](keyword).Text() + "=")
			p.Repr(args[positional+i])
		}
		p.Text(")")
	})
}

//py:getter itemgetter.__text_signature__
//py:getter attrgetter.__text_signature__
//py:getter methodcaller.__text_signature__
func callSignature(object.Value) string { return "(obj, /)" }

func prepend(first object.Value, others []object.Value) *object.Tuple {
	all := object.AllocTuple(1 + len(others))
	all.Items()[0] = first
	copy(all.Items()[1:], others)
	return all
}

//py:slot itemgetter.__new__(item, /, *items)
func newItemGetter(cls *object.Type, first object.Value, others []object.Value) *itemGetter {
	g := object.New[itemGetter](cls)
	g.keys = prepend(first, others)
	return g
}

//py:slot itemgetter.__call__(*args, **kwargs)
func (g *itemGetter) call(t *object.Thread, args []object.Value, kw *object.Tuple) (_ object.Value, err error) {
	if len(args) != 1 || kw != nil {
		return object.Null, badCall("itemgetter", args, kw)
	}
	if g.keys.Len() == 1 {
		return itemOf(t, args[0], g.keys.At(0))
	}
	result := object.AllocTuple(g.keys.Len())
	for i, key := range g.keys.Items() {
		if result.Items()[i], err = itemOf(t, args[0], key); err != nil {
			return object.Null, err
		}
	}
	return result.Value(), nil
}

// itemOf is quick for the tuples, lists and dicts that sort keys usually come from.
func itemOf(t *object.Thread, container, key object.Value) (object.Value, error) {
	if container.Is(object.DictType) {
		if value := object.Cast[object.Dict](container).Peek(key); !value.IsNull() && value != object.Unsure {
			return value, nil
		}
	} else if items, _ := t.SteadyItems(container); key.IsSmallInt() && uint(key.SmallInt()) < uint(len(items)) {
		return items[key.SmallInt()], nil
	}
	return t.GetItem(container, key)
}

//py:slot itemgetter.__repr__
func (g *itemGetter) repr(t *object.Thread) (string, error) {
	return describe(t, g.Value(), g.keys.Items(), nil)
}

// reduce returns what pickle needs to rebuild the getter.
//
//py:method itemgetter.__reduce__()
func (g *itemGetter) reduce() *object.Tuple { return object.NewPair(g.Type().Value(), g.keys.Value()) }

//py:slot attrgetter.__new__(attr, /, *attrs)
func newAttrGetter(cls *object.Type, first object.Value, others []object.Value) (*attrGetter, error) {
	g := object.New[attrGetter](cls)
	g.names = prepend(first, others)
	for _, item := range g.names.Items() {
		name, ok := item.AsStr()
		if !ok {
			return nil, object.TypeError.Errorf("attribute name must be a string")
		}
		var path []*object.Str
		for part := range strings.SplitSeq(name.Text(), ".") {
			path = append(path, object.Intern(part))
		}
		g.paths = append(g.paths, path)
	}
	return g, nil
}

//py:slot attrgetter.__call__(*args, **kwargs)
func (g *attrGetter) call(t *object.Thread, args []object.Value, kw *object.Tuple) (_ object.Value, err error) {
	if len(args) != 1 || kw != nil {
		return object.Null, badCall("attrgetter", args, kw)
	}
	if len(g.paths) == 1 {
		return follow(t, args[0], g.paths[0])
	}
	result := object.AllocTuple(len(g.paths))
	for i, path := range g.paths {
		if result.Items()[i], err = follow(t, args[0], path); err != nil {
			return object.Null, err
		}
	}
	return result.Value(), nil
}

func follow(t *object.Thread, v object.Value, path []*object.Str) (_ object.Value, err error) {
	for i := 0; i < len(path) && err == nil; i++ {
		v, err = t.GetAttr(v, path[i])
	}
	return v, err
}

//py:slot attrgetter.__repr__
func (g *attrGetter) repr(t *object.Thread) (string, error) {
	return describe(t, g.Value(), g.names.Items(), nil)
}

// reduce returns what pickle needs to rebuild the getter.
//
//py:method attrgetter.__reduce__()
func (g *attrGetter) reduce() *object.Tuple { return object.NewPair(g.Type().Value(), g.names.Value()) }

//py:slot methodcaller.__new__(name, /, *args, **kwargs)
func newMethodCaller(cls *object.Type, method object.Value, positional []object.Value, kwargs *object.Dict) (*methodCaller, error) {
	name, ok := method.AsStr()
	if !ok {
		return nil, object.TypeError.Errorf("method name must be a string")
	}
	c := object.New[methodCaller](cls)
	args := slices.Clone(positional)
	if kwargs != nil {
		var keywords []object.Value
		for keyword, value := range kwargs.All {
			keywords, args = append(keywords, keyword), append(args, value)
		}
		c.keywords = object.NewTuple(keywords...)
	}
	c.name, c.args = name.Interned(), object.NewTuple(args...)
	return c, nil
}

//py:slot methodcaller.__call__(*args, **kwargs)
func (c *methodCaller) call(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args) != 1 || kw != nil {
		return object.Null, badCall("methodcaller", args, kw)
	}
	method, unbound, err := t.FindMethod(args[0], c.name)
	switch {
	case err != nil:
		return object.Null, err
	case unbound:
		return t.CallWithSelf(method, args[0], c.args.Items(), c.keywords)
	}
	return t.CallKw(method, c.args.Items(), c.keywords)
}

func (c *methodCaller) arguments() []object.Value {
	return append([]object.Value{c.name.Value()}, c.args.Items()...)
}

//py:slot methodcaller.__repr__
func (c *methodCaller) repr(t *object.Thread) (string, error) {
	return describe(t, c.Value(), c.arguments(), c.keywords)
}

// reduce returns what pickle needs to rebuild the caller.
//
//py:method methodcaller.__reduce__()
func (c *methodCaller) reduce(t *object.Thread) (*object.Tuple, error) {
	args, kwargs := object.SplitKeywords(c.arguments(), c.keywords)
	if kwargs == nil {
		return object.NewPair(c.Type().Value(), object.NewTuple(args...).Value()), nil
	}
	// Pickle cannot pass keywords to a constructor, so a partial holds them.
	constructor, err := t.ImportAttr("functools", "partial")
	if err == nil {
		constructor, err = t.CallDict(constructor, []object.Value{c.Type().Value(), args[0]}, kwargs)
	}
	return object.NewPair(constructor, object.NewTuple(args[1:]...).Value()), err
}
