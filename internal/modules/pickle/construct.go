package pickle

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
	"github.com/krait/krait/internal/types/memoryview"
)

var nameSetState = object.Intern("__setstate__")

func (u *unpickler) build(state, instance object.Value) {
	if setState := u.optionalAttr(instance, nameSetState); !setState.IsNull() {
		u.call(setState, state)
		return
	}
	slots := object.None
	if pair, ok := state.AsTuple(); ok && pair.Len() == 2 {
		state, slots = pair.At(0), pair.At(1)
	}
	if attributes := u.stateDict(state, "state"); attributes != nil && !u.setOwnAttributes(instance, attributes) {
		namespace := u.attr(instance, "__dict__")
		if namespace.Is(object.DictType) {
			object.Cast[object.Dict](namespace).Expect(u.t, attributes.Len())
		}
		for name, value := range attributes.All {
			if name.Is(object.StrType) {
				name = object.Cast[object.Str](name).Interned().Value()
			}
			u.setItems([]object.Value{name, value}, namespace)
		}
	}
	if slots.IsNone() {
		return
	}
	for name, value := range u.stateDict(slots, "slot state").All {
		if text := u.text(name, "attribute name"); u.err == nil {
			u.err = u.t.SetAttr(instance, object.Intern(text), value)
		}
	}
}

// stateDict returns nil for None.
func (u *unpickler) stateDict(state object.Value, role string) *object.Dict {
	d, ok := state.AsDict()
	if !ok && !state.IsNone() {
		u.fail(unpicklingError, "%s is not a dictionary", role)
	}
	return d
}

// construct returns the object for an opcode that finds or calls something.
func (u *unpickler) construct(op byte) object.Value {
	switch op {
	case opGlobal:
		return u.findByLines("utf-8")
	case opStackGlobal:
		names := u.popMany(2)
		if !names[0].Is(object.StrType) || !names[1].Is(object.StrType) {
			u.fail(unpicklingError, "STACK_GLOBAL requires str")
		}
		return u.find(names[0], names[1])
	case opExtension1, opExtension2, opExtension4:
		return u.extension(int(int32(u.number(1 << (op - opExtension1)))))
	case opReduce:
		parts := u.popMany(2)
		args, ok := parts[1].AsTuple()
		if !ok {
			u.fail(object.TypeError, "argument list must be a tuple")
		}
		return u.call(parts[0], args.Items()...)
	case opNewObject:
		parts := u.popMany(2)
		return u.newObject("NEWOBJ", parts[0], parts[1], object.Null)
	case opNewObjectEx:
		parts := u.popMany(3)
		return u.newObject("NEWOBJ_EX", parts[0], parts[1], parts[2])
	case opInstance:
		args := u.popMark()
		return u.instantiate(u.findByLines("ascii"), args)
	case opObject:
		if items := u.popMark(); len(items) > 0 {
			return u.instantiate(items[0], items[1:])
		}
		u.underflow()
	case opPersistent:
		id := u.decode(u.line(), "ascii", "strict")
		u.explain(unpicklingError, []*object.Type{object.UnicodeDecodeError}, "persistent IDs in protocol 0 must be ASCII strings")
		return u.call(u.attr(u.Value(), "persistent_load"), id)
	case opBinPersistent:
		return u.call(u.attr(u.Value(), "persistent_load"), u.pop())
	case opNextBuffer:
		return u.nextBuffer()
	case opReadOnlyBuffer:
		return u.readOnly(u.pop())
	}
	u.fail(unpicklingError, "invalid load key, %s.", text.QuoteBytes(string([]byte{op})))
	return object.None
}

func (u *unpickler) find(module, name object.Value) object.Value {
	return u.call(u.attr(u.Value(), "find_class"), module, name)
}

func (u *unpickler) findByLines(encoding string) object.Value {
	var names [2]object.Value
	for i := range names {
		line := u.line()
		if names[i] = u.decode(line, encoding, "strict"); line == "" {
			u.truncated()
		}
	}
	return u.find(names[0], names[1])
}

func (u *unpickler) extension(code int) object.Value {
	if code <= 0 {
		u.fail(unpicklingError, "EXT specifies code <= 0")
	}
	cache := u.imported("copyreg", "_extension_cache")
	if found := u.lookup(cache, object.Int(code)); !found.IsNull() {
		return found
	}
	names, ok := u.lookup(u.imported("copyreg", "_inverted_registry"), object.Int(code)).OrNone().AsTuple()
	if !ok || names.Len() != 2 {
		u.fail(object.ValueError, "unregistered extension code %d", code)
		return object.None
	}
	found := u.find(names.At(0), names.At(1))
	u.setItems([]object.Value{object.Int(code), found}, cache)
	return found
}

func (u *unpickler) newObject(opcode string, cls, args, keywords object.Value) object.Value {
	switch {
	case cls.Kind() != object.KindType:
		u.fail(unpicklingError, "%s class argument must be a type, not %s", opcode, cls.TypeName())
	case args.Kind() != object.KindTuple:
		u.fail(unpicklingError, "%s args argument must be a tuple, not %s", opcode, args.TypeName())
	case !keywords.IsNull() && keywords.Kind() != object.KindDict:
		u.fail(unpicklingError, "%s kwargs argument must be a dict, not %s", opcode, keywords.TypeName())
	}
	if class := object.Cast[object.Type](cls); u.err == nil && keywords.IsNull() && class.Slots.New != nil {
		return u.result(class.Slots.New(u.t, class, object.Cast[object.Tuple](args).Items(), nil))
	}
	create := u.attr(cls, "__new__")
	if u.err != nil {
		return object.None
	}
	all := append([]object.Value{cls}, object.Cast[object.Tuple](args).Items()...)
	return u.result(u.t.CallDict(create, all, object.Cast[object.Dict](keywords)))
}

// instantiate is how protocols 0 and 1 made instances. Without arguments it skips __init__.
func (u *unpickler) instantiate(cls object.Value, args []object.Value) object.Value {
	if len(args) == 0 && cls.Kind() == object.KindType && u.optionalAttr(cls, object.Intern("__getinitargs__")).IsNull() {
		return u.call(u.attr(cls, "__new__"), cls)
	}
	return u.call(cls, args...)
}

func (u *unpickler) nextBuffer() object.Value {
	if u.buffers.IsNull() {
		u.fail(unpicklingError, "pickle stream refers to out-of-band data but no *buffers* argument was given")
		return object.None
	}
	buffer := u.result(u.t.Next(u.buffers))
	if buffer.IsNull() {
		u.fail(unpicklingError, "not enough out-of-band buffers")
	}
	return buffer.OrNone()
}

func (u *unpickler) readOnly(buffer object.Value) object.Value {
	view, err := memoryview.New(u.t, buffer)
	if !u.check(err) {
		return object.None
	}
	if !u.attr(view.Value(), "readonly").IsTrue() {
		buffer = u.call(u.attr(view.Value(), "toreadonly"))
	}
	u.call(u.attr(view.Value(), "release"))
	return buffer
}
