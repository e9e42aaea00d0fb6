package functools

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/collection"
	"github.com/krait/krait/internal/types/generics"
)

// A partial's fields are each one word, so it is read without a lock.
type partial struct {
	object.Partial
	names *object.Tuple // the keys that keywords had at the last call
}

var (
	// A function with some of its arguments already given.
	partialType = object.Define[partial]("functools.partial", nil, object.Subclassable|object.HasDict|object.Weakrefs)
	// The type of Placeholder, which keeps a position open in a partial's arguments.
	placeholderType = object.Define[object.Object]("functools._PlaceholderType", nil, 0)

	placeholder = object.New[object.Object](placeholderType).Value()
)

//py:slot _PlaceholderType.__new__()
func newPlaceholder(*object.Type) object.Value { return placeholder }

//py:slot _PlaceholderType.__repr__
//py:method _PlaceholderType.__reduce__()
func placeholderName(object.Value) string { return "Placeholder" }

//py:field partial.func Function
//py:field partial.args Args
//py:field partial.keywords Keywords

func checkTrailing(args []object.Value) error {
	if len(args) > 0 && args[len(args)-1] == placeholder {
		return object.TypeError.Errorf("trailing Placeholders are not allowed")
	}
	return nil
}

//py:slot partial.__new__(func, /, *args, **keywords)
func newPartial(t *object.Thread, cls *object.Type, function object.Value, args []object.Value, keywords *object.Dict) (*partial, error) {
	if !function.IsCallable() {
		return nil, object.TypeError.Errorf("the first argument must be callable")
	}
	if err := checkTrailing(args); err != nil {
		return nil, err
	}
	if keywords == nil {
		keywords = object.NewDict()
	}
	for _, value := range keywords.All {
		if value == placeholder {
			return nil, object.TypeError.Errorf("Placeholder cannot be passed as a keyword argument")
		}
	}
	p := object.New[partial](cls)
	inner, ok := object.As[partial](function, partialType)
	if !ok || !object.SameSlot(&inner.Type().Slots.Call, &partialType.Slots.Call) || function.CopyAttributes().Len() > 0 {
		p.Function, p.Args, p.Keywords = function, object.NewTuple(args...), keywords
		return p, nil
	}
	// A partial of a partial calls the innermost function directly.
	merged := slices.Clone(inner.Args.Items())
	merged = append(merged, fillPlaceholders(merged, args)...)
	p.Function, p.Args, p.Keywords = inner.Function, object.NewTuple(merged...), inner.Keywords.Copy()
	_, err := p.Keywords.Update(t, keywords.Value(), nil)
	return p, err
}

// fillPlaceholders puts args in the open positions of bound, and returns those left over.
func fillPlaceholders(bound, args []object.Value) []object.Value {
	for i := 0; i < len(bound) && len(args) > 0; i++ {
		if bound[i] == placeholder {
			bound[i], args = args[0], args[1:]
		}
	}
	return args
}

//py:slot partial.__call__(*args, **kwargs)
func (p *partial) call(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	bound, open := p.Args.Items(), 0
	for _, arg := range bound {
		if arg == placeholder {
			open++
		}
	}
	if given := len(args) - kw.Len(); given < open {
		return object.Null, object.TypeError.Errorf("missing positional arguments in 'partial' call; expected at least %d, got %d", open, given)
	}
	if len(bound) == 1 && open == 0 && p.Keywords.Len() == 0 {
		return t.CallWithSelf(p.Function, bound[0], args, kw)
	}
	keywords, count := p.Keywords, len(bound)+len(args)-open
	all := t.PushValues(count + keywords.Len())
	defer t.PopValues(all)
	copy(all, bound)
	fillPlaceholders(all[:len(bound)], args[:open])
	copy(all[len(bound):], args[open:])
	if len(all) == count {
		return t.CallStacked(p.Function, all, kw)
	}
	if kw == nil {
		if names := p.spread(keywords, all[count:]); names != nil {
			return t.CallStacked(p.Function, all, names)
		}
	}
	positional := count - kw.Len()
	keywords = keywords.Copy()
	for i, name := range kw.Items() {
		keywords.SetStr(t, object.Cast[object.Str](name), all[positional+i])
	}
	return t.CallDict(p.Function, all[:positional], keywords)
}

// spread stores the values of the keywords, and returns their names without making a tuple for each call.
// It returns nil if they are not all plain strs, or have just changed.
func (p *partial) spread(keywords *object.Dict, values []object.Value) *object.Tuple {
	names := p.names
	if names.Len() != len(values) {
		names = object.NewTuple(keywords.Copy().AppendKeys(nil)...)
		p.names = names
	}
	for i, position := 0, 0; i < len(values); i++ {
		var name object.Value
		if name, values[i], position = keywords.Next(position); names.Len() != len(values) || name != names.At(i) || !name.Is(object.StrType) {
			p.names = nil
			return nil
		}
	}
	return names
}

//py:slot partial.__repr__
func (p *partial) repr(t *object.Thread) (string, error) {
	function, args, keywords := p.Function, p.Args, p.Keywords
	return collection.Print(t, p.Value(), "...", func(out *collection.Printer) {
		out.Text(p.Type().ModuleName() + "." + p.Type().QualifiedName() + "(")
		out.Repr(function)
		for _, arg := range args.Items() {
			out.Item(1, arg)
		}
		for key, value := range keywords.All {
			name, err := t.Str(key)
			if !out.Check(err) {
				return
			}
			out.Text(", " + name.Text() + "=")
			out.Repr(value)
		}
		out.Text(")")
	})
}

// reduce returns what pickle needs to rebuild the partial.
//
//py:method partial.__reduce__()
func (p *partial) reduce(t *object.Thread) *object.Tuple {
	attributes := object.None
	if dict := t.InstanceDict(p.Value()); dict.Len() > 0 {
		attributes = dict.Value()
	}
	state := object.NewTuple(p.Function, p.Args.Value(), p.Keywords.Value(), attributes)
	return collection.Reduction(p.Type().Value(), p.Function, state.Value())
}

// setState restores the function, arguments, keywords and attributes of an unpickled partial.
//
//py:method partial.__setstate__(state, /)
func (p *partial) setState(t *object.Thread, state object.Value) error {
	invalid := object.TypeError.Errorf("invalid partial state")
	parts, ok := state.AsTuple()
	if !ok || parts.Len() != 4 {
		return invalid
	}
	args, hasArgs := parts.At(1).AsTuple()
	keywords, hasKeywords := parts.At(2).AsDict()
	attributes, hasAttributes := parts.At(3).AsDict()
	if !parts.At(0).IsCallable() || !hasArgs || !hasKeywords && !parts.At(2).IsNone() || !hasAttributes && !parts.At(3).IsNone() {
		return invalid
	}
	if err := checkTrailing(args.Items()); err != nil {
		return err
	}
	if !hasKeywords {
		keywords = object.NewDict()
	} else if !keywords.Value().Is(object.DictType) {
		keywords = keywords.Copy()
	}
	if !hasAttributes {
		attributes = nil
	}
	if !args.Value().Is(object.TupleType) {
		args = object.NewTuple(args.Items()...)
	}
	p.Function, p.Args, p.Keywords = parts.At(0), args, keywords
	t.SetInstanceDict(p.Value(), attributes)
	return nil
}

// genericAlias returns partial[item], for annotations.
//
//py:classmethod partial.__class_getitem__(item, /)
func genericAlias(cls *object.Type, item object.Value) object.Value {
	return generics.NewAlias(cls.Value(), item)
}
