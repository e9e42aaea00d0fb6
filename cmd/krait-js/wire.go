//go:build js

package main

import (
	"math"
	"math/big"
	"syscall/js"

	"github.com/krait/krait/internal/object"
)

// On the wire, a value is null, a boolean, a number, a string, or an array
// that starts with a tag. The type Wire in web/src/wire.ts lists them.

const (
	maxSafeInteger = 1<<53 - 1
	maxNesting     = 200
)

// The Python objects that JavaScript holds.
var (
	held        table[object.Value]
	heldNumbers = map[object.Value]int{}
)

func hold(v object.Value) []any {
	number, ok := heldNumbers[v]
	if !ok {
		number = held.add(v)
		heldNumbers[v] = number
	}
	return []any{"python", number, v.IsCallable()}
}

func release(number int) {
	delete(heldNumbers, held.items[number])
	held.remove(number)
}

func toWire(t *object.Thread, v object.Value, nesting int) (any, error) {
	if nesting > maxNesting {
		return nil, object.ValueError.Errorf("a value for JavaScript contains itself or nests more than %d deep", maxNesting)
	}
	var items []object.Value
	switch {
	case v.IsNone():
		return nil, nil
	case v.IsBool():
		return v.IsTrue(), nil
	case v.IsFloat():
		return v.Float(), nil
	case v.IsInt():
		if n, fits := v.AsInt(); fits && -maxSafeInteger <= n && n <= maxSafeInteger {
			return n, nil
		}
		return []any{"int", v.Big().Text(16)}, nil
	case v.Kind() == object.KindStr:
		return object.Cast[object.Str](v).Text(), nil
	case v.Kind() == object.KindBytes || v.Is(object.ByteArrayType):
		data, _ := v.ByteView(t)
		return []any{"bytes", bytesToJS([]byte(data))}, nil
	case v.Is(objectType):
		o := object.Cast[jsObject](v)
		return []any{"js", o.reference()}, nil
	case v.Is(object.DictType):
		for key, value := range object.Cast[object.Dict](v).All {
			items = append(items, key, value)
		}
		return itemsToWire(t, "dict", items, nesting+1)
	case v.Is(object.ListType) || v.Is(object.TupleType):
		items, _ = v.ExactItems()
		return itemsToWire(t, "list", items, nesting+1)
	case v.Is(object.SetType) || v.Is(object.FrozenSetType):
		for item := range object.Cast[object.Set](v).All {
			items = append(items, item)
		}
		return itemsToWire(t, "set", items, nesting+1)
	}
	return hold(v), nil
}

func itemsToWire(t *object.Thread, tag string, items []object.Value, nesting int) (_ []any, err error) {
	wire := make([]any, 1+len(items))
	wire[0] = tag
	for i := 0; i < len(items) && err == nil; i++ {
		wire[1+i], err = toWire(t, items[i], nesting)
	}
	return wire, err
}

// exceptionToWire sends back what JavaScript threw, if the exception stands for that.
func exceptionToWire(t *object.Thread, exception *object.Exception) any {
	if thrown := exception.Value().OwnAttr(nameThrown); exception.Type() == errorType && !thrown.IsNull() {
		if wire, err := toWire(t, thrown, 0); err == nil {
			return wire
		}
	}
	return hold(exception.Value())
}

func fromWire(t *object.Thread, wire js.Value) (object.Value, error) {
	switch wire.Type() {
	case js.TypeBoolean:
		return object.Bool(wire.Bool()), nil
	case js.TypeString:
		return object.StrValue(wire.String()), nil
	case js.TypeNumber:
		f := wire.Float()
		if f == math.Trunc(f) && math.Abs(f) <= maxSafeInteger {
			return object.Int(int(f)), nil
		}
		return object.Float(f), nil
	case js.TypeObject:
		return taggedFromWire(t, wire)
	}
	return object.None, nil
}

func taggedFromWire(t *object.Thread, wire js.Value) (object.Value, error) {
	tag := wire.Index(0).String()
	switch tag {
	case "int":
		n, _ := new(big.Int).SetString(wire.Index(1).String(), 16)
		return object.IntFromBig(n), nil
	case "bytes":
		return object.NewBytes(bytesFromJS(wire.Index(1))).Value(), nil
	case "js":
		return newObject(wire.Index(1)), nil
	case "python":
		if v, ok := held.items[wire.Index(1).Int()]; ok {
			return v, nil
		}
		return object.Null, object.ReferenceError.Errorf("JavaScript has let go of this object")
	}
	items, err := itemsFromWire(t, wire, 1)
	if err != nil {
		return object.Null, err
	}
	switch tag {
	case "list":
		return object.NewList(items...).Value(), nil
	case "set":
		set, err := object.NewSetOf(t, object.SetType, items...)
		return set.Value(), err
	case "dict":
		dict := object.NewDict()
		for i := 0; i < len(items) && err == nil; i += 2 {
			err = dict.Set(t, items[i], items[i+1])
		}
		return dict.Value(), err
	}
	return object.Null, raiseThrown(t, items[0], items[1])
}

func itemsFromWire(t *object.Thread, wire js.Value, first int) (items []object.Value, err error) {
	items = make([]object.Value, wire.Length()-first)
	for i := 0; i < len(items) && err == nil; i++ {
		items[i], err = fromWire(t, wire.Index(first+i))
	}
	return items, err
}

func bytesToJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func bytesFromJS(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}
