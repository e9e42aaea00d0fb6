package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/profile"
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

func (tr *translator) newDisplay(items []*ssa.Value) *ssa.Value {
	list := tr.newList(items...)
	tr.displays[list] = display{items: items}
	return list
}

// onlySpread returns the one form of all that the current instruction has unpacked.
func (tr *translator) onlySpread() (profile.Spread, bool) {
	if spreads := tr.frame.site.Spreads; len(spreads) == 1 && tr.confident() && tr.unshared() {
		return spreads[0], true
	}
	return profile.Spread{}, false
}

// itemsToSpread gives the items of a sequence, if they are known or have always been as many.
func (tr *translator) itemsToSpread(sequence *ssa.Value) ([]*ssa.Value, bool) {
	if items, ok := tr.spread(sequence); ok {
		return values(items), true
	}
	form, ok := tr.onlySpread()
	if !ok {
		return nil, false
	}
	return tr.requireItems(sequence, form), true
}

func (tr *translator) requireItems(sequence *ssa.Value, form profile.Spread) []*ssa.Value {
	items := tr.viewPath(input{sequence, unknown}, form.Sequence.Root())(tr.requireShape(sequence, form.Sequence.Root()))
	needs, all := tr.require(ssa.Eq, items.length, tr.Int(int64(form.Length))), make([]*ssa.Value, form.Length)
	for i := range all {
		all[i] = tr.item(form.Sequence, items, tr.Int(int64(i)), needs)
	}
	return all
}

// extendDisplay translates a ListExtend or a ListAppend of a display, if it can.
func (tr *translator) extendDisplay(in *regcode.Instruction) bool {
	list, ok := tr.displays[tr.operand(in.B)]
	if !ok || list.rest != nil || !tr.frame.isTemporary(int(in.B)) || len(list.items) > profile.MaxSpread {
		return false
	}
	added, ok := []*ssa.Value{tr.read(in.C)}, in.Op == regcode.ListAppend
	if !ok {
		added, ok = tr.itemsToSpread(added[0])
	}
	if ok {
		tr.write(in.B, tr.newDisplay(slices.Concat(list.items, added)))
		return true
	}
	if shapes := tr.seen(1).Shapes; !tr.confident() || len(shapes) != 1 || shapes[0] != object.TupleType.Root() {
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
	copy(args, leading)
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
