package thread

import (
	"slices"
	"weak"

	"github.com/krait/krait/internal/object"
)

// An object whose attributes are separate in each thread.
var localType = object.Define[local]("_thread._local", nil, object.Subclassable|object.Weakrefs)

// A local owns its namespaces and each thread knows its locals only weakly,
// so a namespace lasts until either the object or the thread is gone.
type local struct {
	object.Object
	lock       object.Lock
	namespaces map[int]*object.Dict // by Thread.Ident
	args       *object.Tuple        // for __init__, which runs once in each thread
	keywords   *object.Tuple
}

var (
	localsUsed = object.NewState[[]weak.Pointer[local]]()
	nameDict   = object.Intern("__dict__")
	nameInit   = object.Intern("__init__")
)

//py:slot _local.__new__(*args, **kwargs)
func newLocal(t *object.Thread, cls *object.Type, args []object.Value, kw *object.Tuple) (*local, error) {
	if len(args) > 0 && !hasInit(cls) {
		return nil, object.TypeError.Errorf("Initialization arguments are not supported")
	}
	l := object.New[local](cls)
	l.namespaces, l.args, l.keywords = map[int]*object.Dict{}, object.NewTuple(args...), kw
	l.addNamespace(t)
	return l, nil
}

func hasInit(cls *object.Type) bool {
	return cls.Lookup(nameInit) != object.ObjectType.Lookup(nameInit)
}

func (l *local) addNamespace(t *object.Thread) *object.Dict {
	namespace := object.NewDict()
	t.Lock(&l.lock)
	l.namespaces[t.Ident] = namespace
	t.Unlock()
	used := localsUsed.OfThread(t)
	if len(*used) == cap(*used) {
		*used = slices.DeleteFunc(*used, func(p weak.Pointer[local]) bool { return p.Value() == nil })
		*used = slices.Grow(*used, len(*used))
	}
	*used = append(*used, weak.Make(l))
	return namespace
}

func (l *local) dropNamespace(t *object.Thread) {
	t.Lock(&l.lock)
	delete(l.namespaces, t.Ident)
	t.Unlock()
}

// dropLocals is for a thread that is ending.
func dropLocals(t *object.Thread) {
	for _, p := range *localsUsed.OfThread(t) {
		if l := p.Value(); l != nil {
			l.dropNamespace(t)
		}
	}
}

func (l *local) namespace(t *object.Thread) (*object.Dict, error) {
	t.Lock(&l.lock)
	namespace := l.namespaces[t.Ident]
	t.Unlock()
	if namespace != nil {
		return namespace, nil
	}
	namespace = l.addNamespace(t)
	if !hasInit(l.Type()) {
		return namespace, nil
	}
	err := l.Type().Slots.Init(t, l.Value(), l.args.Items(), l.keywords)
	if err != nil {
		l.dropNamespace(t) // so that the next access tries again
	}
	return namespace, err
}

//py:slot _local.__getattribute__
func (l *local) getAttribute(t *object.Thread, name *object.Str) (object.Value, error) {
	namespace, err := l.namespace(t)
	if err != nil {
		return object.Null, err
	} else if name.Equal(nameDict) {
		return namespace.Value(), nil
	}
	found := l.Type().Lookup(name)
	if found.IsNull() || !found.Type().IsDataDescriptor() {
		if value := namespace.GetStr(name); !value.IsNull() || found.IsNull() {
			return value, nil
		}
	}
	return t.Bind(found, l.Value(), l.Type())
}

//py:slot _local.__setattr__
func (l *local) setAttribute(t *object.Thread, name *object.Str, value object.Value) error {
	namespace, err := l.namespace(t)
	if err != nil {
		return err
	} else if name.Equal(nameDict) {
		return object.AttributeError.Errorf("'%s' object attribute '__dict__' is read-only", l.Value().TypeName())
	}
	switch found := l.Type().Lookup(name); {
	case !found.IsNull() && found.Type().IsDataDescriptor():
		return t.SetThroughDescriptor(found, l.Value(), value)
	case !value.IsNull():
		namespace.SetStr(t, name, value)
	case namespace.DeleteStr(t, name).IsNull():
		return object.NoAttribute(l.Value(), name)
	}
	return nil
}

//py:slot _local.__delattr__
func (l *local) deleteAttribute(t *object.Thread, name *object.Str) error {
	return l.setAttribute(t, name, object.Null)
}
