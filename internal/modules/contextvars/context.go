// Package contextvars implements the _contextvars module (PEP 567).
//
// A context's values are an immutable tree, so copying a context is copying a pointer,
// and any thread may read a context while the one that has entered it sets a variable.
package contextvars

import (
	"sync/atomic"

	"github.com/krait/krait/internal/heap"
	"github.com/krait/krait/internal/object"
)

// Variables whose values belong to the running task or thread.
//
//py:module _contextvars
func setup(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, ContextType, VariableType, tokenType)
	return nil
}

// A mapping from context variables to their values.
var ContextType = object.Define[context]("_contextvars.Context", nil, object.Weakrefs|object.MatchesMapping)

type context struct {
	object.Object
	values  *node
	entered uint32 // changed atomically once there are threads
}

// A node is a digital search tree: the bits of a variable's number, lowest first, choose the way down.
type node struct {
	variable *Variable
	value    object.Value // Null once the variable is reset
	children [2]*node
}

func (n *node) get(variable *Variable) object.Value {
	for way := variable.number; n != nil; n, way = n.children[way&1], way>>1 {
		if n.variable == variable {
			return n.value
		}
	}
	return object.Null
}

func (n *node) with(variable *Variable, way uint64, value object.Value) *node {
	if n == nil {
		return heap.Copy(node{variable: variable, value: value})
	}
	changed := heap.Copy(*n)
	if n.variable == variable {
		changed.value = value
	} else {
		changed.children[way&1] = n.children[way&1].with(variable, way>>1, value)
	}
	return changed
}

// appendBound adds the nodes that have a value.
func (n *node) appendBound(nodes []*node) []*node {
	if n == nil {
		return nodes
	}
	if !n.value.IsNull() {
		nodes = append(nodes, n)
	}
	return n.children[1].appendBound(n.children[0].appendBound(nodes))
}

var currentContexts = object.NewState[*context]()

func current(t *object.Thread) *context {
	running := currentContexts.OfThread(t)
	if *running == nil {
		*running = object.New[context](ContextType)
		(*running).entered = 1
	}
	return *running
}

//py:slot Context.__new__(*args, **kwargs)
func newContext(cls *object.Type, args []object.Value, _ *object.Tuple) (*context, error) {
	if len(args) > 0 {
		return nil, object.TypeError.Errorf("Context() does not accept any arguments")
	}
	return object.New[context](cls), nil
}

// CopyCurrent returns a copy of the current context.
//
//py:function _contextvars.copy_context()
func CopyCurrent(t *object.Thread) object.Value { return current(t).copy().Value() }

// copy returns a new context with the same values.
//
//py:method Context.copy()
func (c *context) copy() *context {
	copied := object.New[context](ContextType)
	copied.values = c.values
	return copied
}

// run calls its first argument with the rest, with this as the current context.
//
//py:method Context.run(*args, **kwargs)
func (c *context) run(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args) == kw.Len() {
		return object.Null, object.TypeError.Errorf("run() missing 1 required positional argument")
	}
	entry, err := Enter(t, c.Value())
	if err != nil {
		return object.Null, err
	}
	result, err := t.CallStacked(args[0], args[1:], kw)
	entry.Exit(t)
	return result, err
}

// An Entry is a thread's stay in a context.
type Entry struct {
	running **context
	outer   *context
}

// Enter makes a context the current one.
func Enter(t *object.Thread, v object.Value) (Entry, error) {
	c := object.Cast[context](v)
	if !v.Is(ContextType) {
		return Entry{}, object.TypeError.Errorf("an instance of Context was expected")
	} else if c.entered != 0 || t.Shared && !atomic.CompareAndSwapUint32(&c.entered, 0, 1) {
		return Entry{}, t.Errorf(object.RuntimeError, "cannot enter context: %s is already entered", v)
	}
	running := currentContexts.OfThread(t)
	entry := Entry{running, *running}
	*running, c.entered = c, 1
	return entry, nil
}

// Exit goes back to the context that was current before.
func (e Entry) Exit(t *object.Thread) {
	c := *e.running
	if *e.running = e.outer; t.Shared {
		atomic.StoreUint32(&c.entered, 0)
	} else {
		c.entered = 0
	}
}

// get returns a variable's value in this context, or default.
//
//py:method Context.get(key, default=None, /)
func (c *context) get(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	value, err := c.find(t, key)
	if value.IsNull() {
		return fallback, err
	}
	return value, nil
}

func (c *context) find(t *object.Thread, key object.Value) (object.Value, error) {
	if !key.Is(VariableType) {
		return object.Null, t.Errorf(object.TypeError, "a ContextVar key was expected, got %s", key)
	}
	return c.values.get(object.Cast[Variable](key)), nil
}

//py:slot Context.__getitem__
func (c *context) item(t *object.Thread, key object.Value) (object.Value, error) {
	value, err := c.find(t, key)
	if value.IsNull() && err == nil {
		err = object.MissingKey(key)
	}
	return value, err
}

//py:slot Context.__contains__
func (c *context) contains(t *object.Thread, key object.Value) (bool, error) {
	value, err := c.find(t, key)
	return !value.IsNull(), err
}

//py:slot Context.__len__
func (c *context) length() int { return len(c.values.appendBound(nil)) }

//py:slot Context.Equality
func (c *context) compare(t *object.Thread, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(ContextType) {
		return object.NotImplemented, nil
	}
	ours, theirs := c.values.appendBound(nil), object.Cast[context](other).values
	equal := len(ours) == len(theirs.appendBound(nil))
	for i := 0; equal && i < len(ours); i++ {
		value := theirs.get(ours[i].variable)
		if equal = !value.IsNull(); equal {
			var err error
			if equal, err = t.Equal(ours[i].value, value); err != nil {
				return object.Null, err
			}
		}
	}
	return object.Bool(equal == (op == object.Equal)), nil
}

//py:iterator context_iterator
var iteratorType = object.Define[iterator]("_contextvars.context_iterator", nil, 0)

// An iterator yields what a context held when it was made.
type iterator struct {
	object.Object
	object.Lock
	items []object.Value
	done  int
}

func (c *context) iterate(pick func(*node) object.Value) *iterator {
	it := object.New[iterator](iteratorType)
	for _, n := range c.values.appendBound(nil) {
		it.items = append(it.items, pick(n))
	}
	return it
}

//py:slot context_iterator.__next__
func (it *iterator) next() object.Value {
	if it.done == len(it.items) {
		return object.Null
	}
	it.done++
	return it.items[it.done-1]
}

//py:slot context_iterator.__len__
func (it *iterator) length() int { return len(it.items) }

// keys yields the variables that have a value.
//
//py:method Context.keys()
//py:slot Context.__iter__
func (c *context) keys() *iterator {
	return c.iterate(func(n *node) object.Value { return n.variable.Value() })
}

// allValues yields the variables' values.
//
//py:method Context.values()
func (c *context) allValues() *iterator {
	return c.iterate(func(n *node) object.Value { return n.value })
}

// items yields (variable, value) pairs.
//
//py:method Context.items()
func (c *context) items() *iterator {
	return c.iterate(func(n *node) object.Value { return object.NewPair(n.variable.Value(), n.value).Value() })
}
