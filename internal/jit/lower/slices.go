package lower

import (
	"slices"

	"github.com/krait/krait/internal/jit/profile"
	"github.com/krait/krait/internal/jit/ssa"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
	"github.com/krait/krait/internal/vm"
)

// A slice of a list is not copied if the very next instruction slices it again, assigns it to a slice or
// sums it. Nothing can change the list in between.

// A window is a selection of a list's items, all in range.
type window struct {
	list, start, count *ssa.Value
	step               int64
}

func (tr *translator) windowArgs(w window) []*ssa.Value {
	return []*ssa.Value{w.list, w.start, w.count, tr.Int(w.step)}
}

func remakeWindow(parts []object.Value) object.Value {
	return object.Cast[object.List](parts[0]).Strided(parts[1].SmallInt(), parts[2].SmallInt(), parts[3].SmallInt()).Value()
}

func copyWindow(t *object.Thread, l *object.List, start, count, step int) (*object.List, error) {
	if err := t.ReserveValues(count); err != nil {
		return nil, err
	}
	return l.Strided(start, count, step), nil
}

// isBound reports whether a bound of a slice has only been None, or only a small int.
func (tr *translator) isBound(x input) bool {
	return x.Value == tr.none || tr.kinds(x).Only(profile.SmallInt)
}

// clip fits a bound to a length.
func (tr *translator) clip(x input, absent, length *ssa.Value) *ssa.Value {
	if x.Value == tr.none {
		return absent
	}
	i := tr.asInt(x)
	if tr.kinds(x) == profile.Natural {
		tr.require(ssa.Ge, i, tr.Int(0))
	} else {
		i = tr.atLeastZero(tr.Op(ssa.Add, i, tr.Op(ssa.And, tr.Op(ssa.Sar, i, tr.Int(63)), length)))
	}
	return tr.Op(ssa.Select, tr.Compare(ssa.Lt, i, length), i, length)
}

func (tr *translator) atLeastZero(n *ssa.Value) *ssa.Value {
	return tr.Op(ssa.Select, tr.Compare(ssa.Gt, n, tr.Int(0)), n, tr.Int(0))
}

// constantSlice is what an instruction gives if it is a BuildSlice of constants.
func (tr *translator) constantSlice(in *regcode.Instruction) (object.Value, bool) {
	if in.Op != regcode.BuildSlice || in.B >= 0 || in.C >= 0 || in.D >= 0 {
		return object.Null, false
	}
	constants := tr.frame.Constants
	return object.NewSlice(constants[^in.B], constants[^in.C], constants[^in.D]).Value(), true
}

// sliceBounds returns the parts of a subscript that selects a range forwards, or everything backwards.
func (tr *translator) sliceBounds(in *regcode.Instruction) (low, high input, backwards, ok bool) {
	if in.Op == regcode.GetSlice {
		low, high = tr.object(1, in.C), tr.object(2, in.D)
		return low, high, false, tr.isBound(low) && tr.isBound(high)
	}
	key, isKnown := known(tr.operand(in.C))
	if in.Op != regcode.GetItem || !isKnown || !key.Is(object.SliceType) {
		return low, high, false, false
	}
	s := object.Cast[object.Slice](key)
	low, high = input{tr.constant(s.Start), unknown}, input{tr.constant(s.Stop), unknown}
	backwards = s.Step == object.SmallInt(-1) && s.Start.IsNone() && s.Stop.IsNone()
	return low, high, backwards, backwards || s.Step.IsNone() && tr.isBound(low) && tr.isBound(high)
}

// sliceList translates a slice of a list, if the instruction is one.
func (tr *translator) sliceList(in *regcode.Instruction) bool {
	low, high, backwards, ok := tr.sliceBounds(in)
	source := tr.input(0, in.B)
	w, isWindow := tr.windows[source.Value]
	if shapes, _ := tr.likelyShapes(source.Value, source.seen); !ok || !tr.confident() ||
		!isWindow && (len(shapes) != 1 || shapes[0] != object.ListType.Root() || !tr.unshared()) {
		return false
	}
	if !isWindow {
		list := tr.read(in.B)
		w = window{list, tr.Int(0), tr.listView(list, tr.requireShape(list, object.ListType.Root())).length, 1}
	}
	first := tr.clip(low, tr.Int(0), w.count)
	count := tr.atLeastZero(tr.Op(ssa.Sub, tr.clip(high, w.count, w.count), first))
	if backwards {
		first = tr.Op(ssa.Sub, count, tr.Int(1))
	}
	w.start, w.count = tr.Op(ssa.Add, w.start, tr.Op(ssa.Mul, first, tr.Int(w.step))), count
	if backwards {
		w.step = -w.step
	}
	box := func(n *ssa.Value) *ssa.Value { return tr.Op(ssa.BoxInt, n) }
	if next := &tr.frame.Instructions[in.PC+1]; next.Op == regcode.GetIter && next.B == in.A && tr.frame.isTemporary(int(in.A)) && tr.does("borrow") {
		copied := tr.construct(object.ListType, remakeWindow, w.list, box(w.start), box(w.count), box(tr.Int(w.step)))
		tr.borrowed[copied] = w
		tr.write(in.A, copied)
		return true
	}
	if !tr.takesWindow(in) {
		copied := tr.callWriting(0, copyWindow, append([]*ssa.Value{tr.thread}, tr.windowArgs(w)...)...)
		tr.write(in.A, tr.certainly(object.ListType, copied))
		return true
	}
	v := tr.deferred(remakeWindow, w.list, box(w.start), box(w.count), box(tr.Int(w.step)))
	tr.windows[v], tr.certainShapes[v] = w, object.ListType.Root()
	tr.write(in.A, v)
	return true
}

// borrowedStepper is for a loop over a slice. It reads the list that was sliced, so that only an exit needs the copy.
func (tr *translator) borrowedStepper(it *ssa.Value, w window) stepper {
	return func(needs *ssa.Value) func(*join) *ssa.Value {
		return func(exhausted *join) *ssa.Value {
			index := tr.Load(iteratorIndex, it, needs)
			more := tr.leaveUnless(exhausted, ssa.Below, index, w.count)
			tr.Store(iteratorIndex, it, tr.Op(ssa.Add, index, tr.Int(1)))
			return tr.item(object.ListType, tr.listView(w.list, more), tr.Op(ssa.Add, w.start, tr.Op(ssa.Mul, index, tr.Int(w.step))), more)
		}
	}
}

// whileBorrowing translates an instruction, and notes if it may change a list that a loop is reading in place of a copy.
func (tr *translator) whileBorrowing(in *regcode.Instruction, translate func(*regcode.Instruction)) {
	isBorrowing := len(tr.borrowed) > 0 && slices.ContainsFunc(tr.liveRegisters(nil, int(in.PC)), func(v *ssa.Value) bool {
		_, ok := tr.borrowed[madeWith(v)]
		return ok
	})
	earlier := tr.Written
	tr.Written = 0
	translate(in)
	tr.cannotBorrow = tr.cannotBorrow || isBorrowing && tr.Written&listMemory != 0
	tr.Written |= earlier
}

// takesWindow reports whether the next instruction, and no other, reads this one's result, and could
// make do with a window.
func (tr *translator) takesWindow(in *regcode.Instruction) bool {
	fr := tr.frame
	next := &fr.Instructions[in.PC+1]
	key, keyIsKnown := tr.constantSlice(next)
	if keyIsKnown && len(fr.flow.nodes[next.PC].preds) == 1 {
		next = &fr.Instructions[in.PC+2] // to make a constant is no effect
	}
	if !fr.isTemporary(int(in.A)) || len(fr.flow.nodes[next.PC].preds) != 1 || fr.Sites[next.PC].Failures > 0 ||
		next.A != in.A && fr.Liveness().Before(int(next.PC)+1).Has(in.A) {
		return false
	}
	switch next.Op {
	case regcode.GetSlice, regcode.GetItem:
		if !keyIsKnown {
			key, _ = known(tr.operand(next.C))
		}
		return next.B == in.A && (next.Op == regcode.GetSlice || key.OrNone().Is(object.SliceType))
	case regcode.SetSlice:
		return fr.List(next.D)[3] == in.A
	case regcode.Call:
		operands := fr.List(next.D)
		return len(operands) == 2 && operands[1] == in.A && tr.operand(operands[0]).Is(0) && builtinNamed(tr.operand(next.B)) == "sum"
	}
	return false
}

func builtinNamed(v *ssa.Value) string {
	if value, ok := known(v); ok && value.Kind() == object.KindBuiltin {
		return nameOfBuiltin(object.Cast[object.Builtin](value))
	}
	return ""
}

func assignWindow(t *object.Thread, target *object.List, first, end int, l *object.List, start, count, step int) error {
	if target == l && step == -1 && end-first == count && start == end-1 {
		items := l.Items()
		for last := start; first < last; first, last = first+1, last-1 {
			items[first], items[last] = items[last], items[first]
		}
		return nil
	}
	var few [16]object.Value
	if count > len(few) {
		copied, err := copyWindow(t, l, start, count, step)
		if err != nil {
			return err
		}
		return target.Splice(t, first, end, copied.Items())
	}
	items := l.Items()
	for i := range count {
		few[i] = items[start+i*step]
	}
	return target.Splice(t, first, end, few[:count])
}

func (tr *translator) setSlice(in *regcode.Instruction) {
	operands := tr.frame.List(in.D)
	w, isWindow := tr.windows[tr.operand(operands[3])]
	target := tr.object(0, operands[0])
	low, high := tr.object(1, operands[1]), tr.object(2, operands[2])
	if shapes, _ := tr.likelyShapes(target.Value, target.seen); !isWindow || !tr.isBound(low) || !tr.isBound(high) ||
		len(shapes) != 1 || shapes[0] != object.ListType.Root() || !tr.confident() {
		tr.call(vm.SetSlice, append([]*ssa.Value{tr.thread}, tr.readList(in.D)...)...)
		return
	}
	length := tr.listView(target.Value, tr.requireShape(target.Value, object.ListType.Root())).length
	first, end := tr.clip(low, tr.Int(0), length), tr.clip(high, length, length)
	tr.callWriting(listMemory, assignWindow, append([]*ssa.Value{tr.thread, target.Value, first, end}, tr.windowArgs(w)...)...)
}

func sumWindow(t *object.Thread, sum object.Value, l *object.List, start, count, step int) (object.Value, error) {
	items, total := l.Items(), 0
	for i := range count {
		item := items[start+i*step]
		if !item.IsSmallInt() || !object.FitsSmallInt(total) {
			copied, err := copyWindow(t, l, start, count, step)
			if err != nil {
				return object.Null, err
			}
			return t.Call(sum, copied.Value())
		}
		total += item.SmallInt()
	}
	return object.Int(total), nil
}

// sumOfWindow translates a call that takesWindow has approved, or returns nil.
func (tr *translator) sumOfWindow(in *regcode.Instruction) *ssa.Value {
	operands := tr.frame.List(in.D)
	w, isWindow := tr.windows[tr.operand(operands[len(operands)-1])]
	if !isWindow {
		return nil
	}
	return tr.call(sumWindow, append([]*ssa.Value{tr.thread, tr.read(in.B)}, tr.windowArgs(w)...)...)
}
