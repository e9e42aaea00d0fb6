package lower

import (
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// As bytecode has it, x.method(a, *rest) binds the method, and builds a list of the arguments. Event loops
// run every callback in this way (stdlib_asyncio), so neither is made.

// A display is a list made here that nothing else has yet been given: some items, and then perhaps those of a tuple.
type display struct {
	items []*ssa.Value
	rest  *ssa.Value
}

// extendDisplay translates a ListExtend that adds a tuple to a display, if it can.
func (tr *translator) extendDisplay(in *regcode.Instruction) bool {
	list, ok := tr.displays[tr.operand(in.B)]
	shapes := tr.seen(1).Shapes
	if !ok || list.rest != nil || !tr.frame.isTemporary(int(in.B)) || !tr.confident() || len(shapes) != 1 || shapes[0] != object.TupleType.Root() {
		return false
	}
	list.rest = tr.read(in.C)
	tr.requireShape(list.rest, object.TupleType.Root())
	extended := tr.construct(object.ListType, joinedList, append([]*ssa.Value{list.rest}, list.items...)...)
	tr.displays[extended] = list
	tr.write(in.B, extended)
	return true
}

func joinedList(restAndItems []object.Value) object.Value {
	var few [8]object.Value
	return object.NewList(append(append(few[:0], restAndItems[1:]...), object.Cast[object.Tuple](restAndItems[0]).Items()...)...).Value()
}

// callExtended translates a CallSpread of an extended display and no keywords, or returns nil.
func (tr *translator) callExtended(in *regcode.Instruction) *ssa.Value {
	list := tr.displays[tr.operand(in.C)]
	if list.rest == nil || in.D != regcode.NullOperand || !tr.frame.isTemporary(int(in.C)) {
		return nil
	}
	callee, leading := tr.read(in.B), list.items
	if method, self, ok := tr.boundNative(callee); ok {
		callee, leading = method, append([]*ssa.Value{self}, leading...)
	}
	return tr.call(callJoined, append([]*ssa.Value{tr.thread, callee, list.rest}, leading...)...)
}

func callJoined(t *object.Thread, callee object.Value, rest *object.Tuple, leading []object.Value) (object.Value, error) {
	args := t.PushValues(len(leading) + rest.Len())
	for i, v := range leading {
		args[i] = v
	}
	for i, v := range rest.Items() {
		args[len(leading)+i] = v
	}
	result, err := t.CallStacked(callee, args, nil)
	t.PopValues(args)
	return result, err
}

// bindNative binds a method written in Go to an instance of its class.
func (tr *translator) bindNative(method object.Value, self *ssa.Value) *ssa.Value {
	return tr.construct(object.BuiltinType, func(parts []object.Value) object.Value {
		return object.Cast[object.MethodDescriptor](parts[0]).BindTo(parts[1]).Value()
	}, tr.constant(method), self)
}

// boundNative undoes bindNative, which is the only call that is sure to give a builtin.
func (tr *translator) boundNative(v *ssa.Value) (method, self *ssa.Value, ok bool) {
	if tr.certainShapes[v] != object.BuiltinType.Root() {
		return nil, nil, false
	}
	return v.Args[0], v.Args[1], true
}
