package pickle

import "github.com/krait/krait/internal/object"

// Most instances in a pickle are of plain classes, which leave pickling to object's own methods.
// What those would do is known, so this file does it without calling them.

var (
	nameDict      = object.Intern("__dict__")
	nameSlotNames = object.Intern("__slotnames__")

	// picklingHooks are the attributes through which an object can change its pickle.
	picklingHooks = [...]*object.Str{
		nameReduceEx, nameReduce, nameClass, object.Intern("__getstate__"), object.Intern("__getnewargs__"), object.Intern("__getnewargs_ex__"),
	}
)

// hasPlainAttributes reports whether the instances of cls are nothing but their attributes, read in the usual way.
func hasPlainAttributes(cls *object.Type) bool {
	const needed = object.HasDict | object.GenericGetAttr
	return cls.Layout == object.ObjectType && cls.Flags&needed == needed
}

// isPlain reports whether v has no hook and no slots. The first instance of a class never is: its reduction lists the slots.
func (p *pickler) isPlain(v object.Value) bool {
	cls, shape := v.Type(), v.AnyShape()
	if shape == p.plainShape {
		return true
	}
	if p.protocol < 2 || shape.UsesDict || !hasPlainAttributes(cls) || !p.persistentID.IsNull() || !p.reducerOverride.IsNull() {
		return false
	}
	for _, name := range picklingHooks {
		if cls.Lookup(name) != object.ObjectType.Lookup(name) || !v.OwnAttr(name).IsNull() {
			return false
		}
	}
	if slots, ok := cls.Dict().GetStr(nameSlotNames).OrNone().AsList(); !ok || slots.Len() > 0 || !p.registeredReducer(cls).IsNull() {
		return false
	}
	p.plainShape = shape
	return true
}

func (p *pickler) savePlain(v object.Value) {
	p.savePart(v.Type().Value(), v, "class")
	p.save(object.EmptyTuple.Value())
	p.emit(opNewObject)
	p.remember(v)
	if state := v.CopyAttributes(); state.Len() > 0 {
		p.savePart(state.Value(), v, "state")
		p.emit(opBuild)
	}
	if p.err != nil {
		p.note(v, "object")
	}
}

// An attributeName is a key of some instance's state, with its interned twin.
type attributeName struct{ key, interned *object.Str }

// setOwnAttributes spares an ordinary instance its __dict__, which would make its attributes slower ever after.
// It reports whether it did set them all.
func (u *unpickler) setOwnAttributes(instance object.Value, attributes *object.Dict) bool {
	if cls := instance.Type(); !hasPlainAttributes(cls) || !cls.Lookup(nameDict).OrNone().Is(object.GetSetDescriptorType) {
		return false
	}
	// One instance's keys are mostly the very strs of the last, since the pickle's memo shares them.
	if u.lastNames == nil {
		u.lastNames = new([8]attributeName)
	}
	i := 0
	for key, value, next := attributes.Next(0); !key.IsNull(); key, value, next = attributes.Next(next) {
		if !key.Is(object.StrType) {
			return false
		}
		name := &u.lastNames[i%len(u.lastNames)]
		if s := object.Cast[object.Str](key); name.key != s {
			*name = attributeName{s, object.Intern(s.Text())}
		}
		u.check(u.t.SetOwnAttr(instance, name.interned, value))
		i++
	}
	return true
}
