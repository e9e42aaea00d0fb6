package vm

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/regcode"
)

// A selection is the items of a list that a slice would copy.
type selection struct {
	list               *object.List
	start, count, step int
}

func selectAll(v value) (selection, bool) {
	if !v.Is(object.ListType) {
		return selection{}, false
	}
	return selection{object.Cast[object.List](v), 0, object.Cast[object.List](v).Len(), 1}, true
}

// items needs a step of 1.
func (s selection) items() []value { return s.list.Items()[s.start : s.start+s.count] }

// narrow applies a slice, if its parts are None or immediate and it selects a range forwards or everything backwards.
func (s selection) narrow(start, stop, step value) (selection, bool) {
	if step.IsNone() {
		low, high, ok := SimpleBounds(start, stop, s.count)
		return selection{s.list, s.start + low*s.step, high - low, s.step}, ok
	}
	if step == object.SmallInt(-1) && start.IsNone() && stop.IsNone() {
		return selection{s.list, s.start + (s.count-1)*s.step, s.count, -s.step}, true
	}
	return s, false
}

// subscript reads a GetSlice, a GetItem whose key is a slice, or a BuildSlice and the GetItem that
// uses it up. It returns the last of them and the parts of the slice, or nil.
func (f *frame) subscript(in *instruction) (last *instruction, start, stop, step value) {
	switch in.Op {
	case regcode.GetSlice:
		return in, f.get(in.C), f.get(in.D), object.None
	case regcode.GetItem:
		if key := f.get(in.C).OrNone(); in.C < 0 && key.Is(object.SliceType) {
			slice := object.Cast[object.Slice](key)
			return in, slice.Start, slice.Stop, slice.Step
		}
	case regcode.BuildSlice:
		if next := advance(in, 1); next.Op == regcode.GetItem && next.C == in.A && next.B != in.A && !isWatched(next) && f.usesUp(next, in.A) {
			return next, f.get(in.B), f.get(in.C), f.get(in.D)
		}
	}
	return nil, null, null, null
}

// chainSlices runs a subscript that slices a list, and what follows if that slices the result again, adds
// another slice to it, assigns it to a slice or sums it (numeric_permutations). It returns the next
// instruction, or nil if it did nothing.
func chainSlices(t *thread, f *frame, in *instruction) (*instruction, error) {
	in, start, stop, step := f.subscript(in)
	if in == nil || t.Shared {
		return nil, nil
	}
	s, ok := selectAll(f.get(in.B))
	if ok {
		s, ok = s.narrow(start, stop, step)
	}
	if !ok {
		return nil, nil
	}
	for next := advance(in, 1); !isWatched(next); next = advance(in, 1) {
		switch next.Op {
		case regcode.SetSlice:
			if assignSelection(f, next, in.A, s) {
				return advance(next, 1), nil
			}
		case regcode.Call:
			if total := sumSelection(f, next, in.A, s); !total.IsNull() {
				return f.finish(next, total), nil
			}
		case regcode.GetItem, regcode.GetSlice, regcode.BuildSlice:
			if last, narrower := sliceSelection(f, next, in.A, s); last != nil {
				in, s = last, narrower
				continue
			}
			if add, tail := joinedSelection(f, next, in.A); add != nil && s.step == 1 {
				f.PC = add.PC
				joined, err := t.JoinItems(s.items(), tail.items(), 1)
				if err != nil {
					return nil, err
				}
				return f.finish(add, joined.Value()), nil
			}
		}
		break
	}
	f.PC = in.PC
	if err := t.ReserveValues(s.count); err != nil {
		return nil, err
	}
	return f.finish(in, s.list.Strided(s.start, s.count, s.step).Value()), nil
}

// In the rest, the register has not been given its value, for which s stands.

// joinedSelection reads a slice of a list, and the Add that puts it after the register's.
func joinedSelection(f *frame, in *instruction, register int32) (add *instruction, tail selection) {
	last, start, stop, step := f.subscript(in)
	if last != in || in.A == register || in.B == register || in.C == register || in.D == register || !step.IsNone() {
		return nil, tail
	}
	add = advance(in, 1)
	if add.Op != regcode.Add || isWatched(add) || add.B != register || add.C != in.A || !f.usesUp(add, register) || !f.usesUp(add, in.A) {
		return nil, tail
	}
	tail, ok := selectAll(f.get(in.B))
	if ok {
		tail, ok = tail.narrow(start, stop, step)
	}
	if !ok {
		return nil, tail
	}
	return add, tail
}

func sliceSelection(f *frame, in *instruction, register int32, s selection) (*instruction, selection) {
	last, start, stop, step := f.subscript(in)
	if last == nil || last.B != register || !f.usesUp(last, register) ||
		in.C == register || in.D == register || in != last && in.B == register {
		return nil, s
	}
	if narrower, ok := s.narrow(start, stop, step); ok {
		return last, narrower
	}
	return nil, s
}

// assignSelection does a SetSlice that leaves the length as it is.
func assignSelection(f *frame, in *instruction, register int32, s selection) bool {
	operands := f.operands(in)
	container, start, stop := operands.at(0), operands.at(1), operands.at(2)
	if operands.at(3) != register || container == register || start == register || stop == register ||
		!f.usesUp(in, register) || !f.get(container).Is(object.ListType) {
		return false
	}
	target := object.Cast[object.List](f.get(container))
	low, high, ok := SimpleBounds(f.get(start), f.get(stop), target.Len())
	return ok && high-low == s.count && target.Overwrite(low, s.list, s.start, s.count, s.step)
}

// sumSelection returns the result of a Call if that is the sum of immediate ints, and otherwise Null.
func sumSelection(f *frame, in *instruction, register int32, s selection) value {
	operands := f.operands(in)
	if operands.count != 2 || operands.at(0) >= 0 || operands.at(1) != register || in.B == register {
		return null
	}
	if callable := f.get(in.B); !callable.Is(object.BuiltinType) || object.Cast[object.Builtin](callable).Def != shortcuts.sum || !f.usesUp(in, register) {
		return null
	}
	items, total := s.list.Items(), 0
	for i := range s.count {
		item := items[s.start+i*s.step]
		if !item.IsSmallInt() || !object.FitsSmallInt(total) {
			return null
		}
		total += item.SmallInt()
	}
	return object.Int(total)
}
