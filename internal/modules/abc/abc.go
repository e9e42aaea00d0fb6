// Package abc is the module _abc: the registries and caches behind abc.ABCMeta.
package abc

import (
	"sync/atomic"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/descriptor"
)

// Support for abstract base classes. Use the abc module instead.
//
//py:module _abc

var (
	nameAbstractMethods = object.Intern("__abstractmethods__")
	nameClass           = object.Intern("__class__")
	nameImpl            = object.Intern("_abc_impl")
	nameSubclassCheck   = object.Intern("__subclasscheck__")
	nameSubclassHook    = object.Intern("__subclasshook__")
	nameSubclasses      = object.Intern("__subclasses__")
)

// The private state of an abstract base class.
var dataType = object.Define[data]("_abc._abc_data", nil, 0)

type data struct {
	object.Object
	lock                         object.Lock
	registry, accepted, rejected classSet
	// rejectedAt is the token for which the rejections hold. Any registration may overturn one.
	rejectedAt int64
	// recent repeats some of the answers, to be read without the lock. Each is twice a class's serial number, plus one if it is accepted.
	recent [8]atomic.Uint64
}

// registrations counts the calls of register, and is the cache token.
var registrations = object.NewState[atomic.Int64]()

// cacheToken returns a value that changes whenever a virtual subclass is registered.
//
//py:function _abc.get_cache_token()
func cacheToken(t *object.Thread) int64 { return registrations.Of(t).Load() }

func dataOf(t *object.Thread, class object.Value) (*data, error) {
	v := object.Null
	if cls, ok := class.AsType(); ok {
		v = cls.Lookup(nameImpl)
	}
	if v.IsNull() {
		var err error
		if v, err = t.GetAttr(class, nameImpl); err != nil {
			return nil, err
		}
	}
	if !v.Is(dataType) {
		return nil, object.TypeError.Errorf("_abc_impl is set to a wrong type")
	}
	return object.Cast[data](v), nil
}

// initClass finds the abstract methods of a new class and gives it its state.
//
//py:function _abc._abc_init(self, /)
func initClass(t *object.Thread, cls *object.Type) error {
	names, err := abstractNames(t, cls)
	if err != nil {
		return err
	}
	methods, err := object.NewSetOf(t, object.FrozenSetType, names...)
	if err == nil {
		err = t.SetAttr(cls.Value(), nameAbstractMethods, methods.Value())
	}
	if err == nil {
		err = t.SetAttr(cls.Value(), nameImpl, object.New[data](dataType).Value())
	}
	if err != nil {
		return err
	}
	return takePatternFlags(t, cls)
}

func abstractNames(t *object.Thread, cls *object.Type) (names []object.Value, err error) {
	note := func(name, method object.Value) error {
		isAbstract, err := descriptor.IsAbstract(t, method)
		if isAbstract {
			names = append(names, name)
		}
		return err
	}
	for name, method := range cls.Dict().Copy().All {
		if err := note(name, method); err != nil {
			return nil, err
		}
	}
	noteInherited := func(item object.Value) error {
		name, err := object.AttrName(item)
		if err != nil {
			return err
		}
		method, err := t.LookupAttr(cls.Value(), name)
		if method.IsNull() {
			return err
		}
		return note(item, method)
	}
	for _, base := range cls.Bases.Items() {
		inherited, err := t.LookupAttr(base, nameAbstractMethods)
		if !inherited.IsNull() {
			err = t.ForEach(inherited, noteInherited)
		}
		if err != nil {
			return nil, err
		}
	}
	return names, nil
}

const patternFlags = object.MatchesSequence | object.MatchesMapping

// takePatternFlags honours __abc_tpflags__, by which collections.abc marks Sequence and Mapping for "match".
func takePatternFlags(t *object.Thread, cls *object.Type) error {
	const sequenceBit, mappingBit = 1 << 5, 1 << 6
	name := object.Intern("__abc_tpflags__")
	declared := cls.Dict().GetStr(name)
	if declared.IsNull() {
		return nil
	}
	cls.SetClassAttr(t, name, object.Null)
	switch bits, _ := declared.AsInt(); bits & (sequenceBit | mappingBit) {
	case sequenceBit:
		cls.ChangeFlags(t, patternFlags, object.MatchesSequence)
	case mappingBit:
		cls.ChangeFlags(t, patternFlags, object.MatchesMapping)
	case sequenceBit | mappingBit:
		return object.TypeError.Errorf("__abc_tpflags__ cannot be both Py_TPFLAGS_SEQUENCE and Py_TPFLAGS_MAPPING")
	}
	return nil
}

func spreadPatternFlags(t *object.Thread, root *object.Type, flags object.Flags) {
	for pending := []*object.Type{root}; len(pending) > 0; pending = pending[1:] {
		if cls := pending[0]; cls.IsHeap() && cls.Flags&patternFlags != flags {
			cls.ChangeFlags(t, patternFlags, flags)
			pending = append(pending, cls.Subclasses(t)...)
		}
	}
}

// register makes a class a virtual subclass of an abstract one, and returns it.
//
//py:function _abc._abc_register(self, subclass, /)
func register(t *object.Thread, class, subclass object.Value) (object.Value, error) {
	sub, ok := subclass.AsType()
	if !ok {
		return object.Null, object.TypeError.Errorf("Can only register classes")
	}
	if already, err := t.IsSubclass(subclass, class); already || err != nil {
		return subclass, err
	}
	if cyclic, err := t.IsSubclass(class, subclass); err != nil {
		return object.Null, err
	} else if cyclic {
		return object.Null, object.RuntimeError.Errorf("Refusing to create an inheritance cycle")
	}
	d, err := dataOf(t, class)
	if err != nil {
		return object.Null, err
	}
	t.Lock(&d.lock)
	d.registry.add(sub)
	t.Unlock()
	registrations.Of(t).Add(1)
	if cls, ok := class.AsType(); ok && cls.Flags&patternFlags != 0 {
		spreadPatternFlags(t, sub, cls.Flags&patternFlags)
	}
	return subclass, nil
}

// recall returns the cached answer for a class, if there is one.
func (d *data) recall(t *object.Thread, cls *object.Type) (isSubclass, known bool) {
	recent, rejection := &d.recent[cls.Serial%uint64(len(d.recent))], 2*cls.Serial
	if answer := recent.Load(); answer == rejection+1 || answer == rejection && d.rejectedAt == cacheToken(t) {
		return answer != rejection, true
	}
	t.Lock(&d.lock)
	defer t.Unlock()
	if d.accepted.has(cls) {
		recent.Store(rejection + 1)
		return true, true
	}
	if token := cacheToken(t); d.rejectedAt != token {
		d.forgetRejections()
		d.rejectedAt = token
	}
	if known = d.rejected.has(cls); known {
		recent.Store(rejection)
	}
	return false, known
}

func (d *data) forgetRejections() {
	d.rejected = classSet{}
	for i := range d.recent {
		d.recent[i].Store(0)
	}
}

// instanceCheck is isinstance for an abstract class.
//
//py:function _abc._abc_instancecheck(self, instance, /)
func instanceCheck(t *object.Thread, class, instance object.Value) (object.Value, error) {
	d, err := dataOf(t, class)
	if err != nil {
		return object.Null, err
	}
	actual := instance.Type().Value()
	claimed := actual
	if !instance.IsHonest() {
		if claimed, err = t.GetAttr(instance, nameClass); err != nil {
			return object.Null, err
		}
	}
	if cls, ok := claimed.AsType(); ok {
		if isSubclass, known := d.recall(t, cls); isSubclass || known && claimed == actual {
			return object.Bool(isSubclass), nil
		}
	}
	answer, err := t.CallMethod(class, nameSubclassCheck, claimed)
	if err != nil || claimed == actual {
		return answer, err
	}
	if accepted, err := t.Truth(answer); accepted || err != nil {
		return answer, err
	}
	return t.CallMethod(class, nameSubclassCheck, actual)
}

// subclassCheck is issubclass for an abstract class.
//
//py:function _abc._abc_subclasscheck(self, subclass, /)
func subclassCheck(t *object.Thread, class, subclass object.Value) (bool, error) {
	sub, ok := subclass.AsType()
	if !ok {
		return false, object.TypeError.Errorf("issubclass() arg 1 must be a class")
	}
	d, err := dataOf(t, class)
	if err != nil {
		return false, err
	}
	if isSubclass, known := d.recall(t, sub); known {
		return isSubclass, nil
	}
	token := cacheToken(t)
	isSubclass, err := d.decide(t, class, sub)
	t.Lock(&d.lock)
	defer t.Unlock()
	if isSubclass {
		d.accepted.add(sub)
	} else if err == nil && d.rejectedAt == token {
		d.rejected.add(sub)
	}
	return isSubclass, err
}

// decide asks in turn the hook, the MRO, the registered classes and the real subclasses.
func (d *data) decide(t *object.Thread, class object.Value, sub *object.Type) (bool, error) {
	switch verdict, err := t.CallMethod(class, nameSubclassHook, sub.Value()); {
	case err != nil || verdict.IsBool():
		return verdict.IsTrue(), err
	case verdict != object.NotImplemented:
		return false, object.AssertionError.Errorf("__subclasshook__ must return either False, True, or NotImplemented")
	}
	if cls, ok := class.AsType(); ok && sub.IsSubtype(cls) {
		return true, nil
	}
	t.Lock(&d.lock)
	registered := d.registry.members()
	t.Unlock()
	if found, err := inheritsFromAny(t, sub, registered); found || err != nil {
		return found, err
	}
	answer, err := t.CallMethod(class, nameSubclasses)
	if err != nil {
		return false, err
	}
	subclasses, ok := answer.AsList()
	if !ok {
		return false, object.TypeError.Errorf("__subclasses__() must return a list")
	}
	return inheritsFromAny(t, sub, subclasses.ToTuple().Items())
}

func inheritsFromAny(t *object.Thread, sub *object.Type, classes []object.Value) (bool, error) {
	for _, class := range classes {
		if found, err := t.IsSubclass(sub.Value(), class); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// change edits the state of a class under its lock.
func change(t *object.Thread, class object.Value, edit func(d *data)) error {
	d, err := dataOf(t, class)
	if err == nil {
		t.Lock(&d.lock)
		edit(d)
		t.Unlock()
	}
	return err
}

// resetRegistry forgets the virtual subclasses of a class.
//
//py:function _abc._reset_registry(self, /)
func resetRegistry(t *object.Thread, class object.Value) error {
	return change(t, class, func(d *data) { d.registry = classSet{} })
}

// resetCaches forgets the answers that a class has given.
//
//py:function _abc._reset_caches(self, /)
func resetCaches(t *object.Thread, class object.Value) error {
	return change(t, class, func(d *data) {
		d.accepted = classSet{}
		d.forgetRejections()
	})
}

// dump returns the registry and both caches, as sets of weak references, and the token of the second cache.
//
//py:function _abc._get_dump(self, /)
func dump(t *object.Thread, class object.Value) (*object.Tuple, error) {
	var sets [3][]object.Value
	var token int64
	err := change(t, class, func(d *data) {
		sets, token = [...][]object.Value{d.registry.members(), d.accepted.members(), d.rejected.members()}, d.rejectedAt
	})
	if err != nil {
		return nil, err
	}
	var parts []object.Value
	for _, classes := range sets {
		references := object.NewSet()
		for _, member := range classes {
			reference, err := t.CallImported("_weakref", "ref", member)
			if err == nil {
				err = references.Add(t, reference)
			}
			if err != nil {
				return nil, err
			}
		}
		parts = append(parts, references.Value())
	}
	return object.NewTuple(append(parts, object.Int64(token))...), nil
}
