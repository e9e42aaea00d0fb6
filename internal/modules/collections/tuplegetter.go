package collections

import "github.com/krait/krait/internal/object"

// A tupleGetter is a field of a named tuple.
type tupleGetter struct {
	object.Object
	index int
	doc   object.Value
}

//py:field _tuplegetter.__doc__ doc writable
var tupleGetterType = object.Define[tupleGetter]("collections._tuplegetter", nil, 0)

//py:slot _tuplegetter.__new__(index, doc, /)
func newTupleGetter(cls *object.Type, index int, doc object.Value) *tupleGetter {
	g := object.New[tupleGetter](cls)
	g.index, g.doc = index, doc
	return g
}

//py:slot _tuplegetter.__get__
func (g *tupleGetter) get(instance object.Value, _ *object.Type) (object.Value, error) {
	if instance.IsAbsent() {
		return g.Value(), nil
	}
	tuple, ok := instance.AsTuple()
	if !ok {
		return object.Null, object.TypeError.Errorf(
			"descriptor for index '%d' for tuple subclasses doesn't apply to '%s' object", g.index, instance.TypeName())
	}
	if uint(g.index) >= uint(tuple.Len()) {
		return object.Null, object.IndexError.Errorf("tuple index out of range")
	}
	return tuple.At(g.index), nil
}

//py:slot _tuplegetter.__set__
func (*tupleGetter) set(_, _ object.Value) error {
	return object.AttributeError.Errorf("can't set attribute")
}

//py:slot _tuplegetter.__delete__
func (*tupleGetter) delete(object.Value) error {
	return object.AttributeError.Errorf("can't delete attribute")
}

func (g *tupleGetter) arguments() object.Value {
	return object.NewPair(object.Int(g.index), g.doc.OrNone()).Value()
}

//py:method _tuplegetter.__reduce__()
func (g *tupleGetter) reduce() *object.Tuple { return object.NewPair(g.Type().Value(), g.arguments()) }

//py:slot _tuplegetter.__repr__
func (g *tupleGetter) repr(t *object.Thread) (string, error) {
	arguments, err := t.Repr(g.arguments())
	if err != nil {
		return "", err
	}
	return "_tuplegetter" + arguments.Text(), nil
}
