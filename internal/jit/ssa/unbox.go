package ssa

import "slices"

// A kind is the set of boxes that could have made a tagged value. The empty set is for all else.
type kind uint8

const anyKind = kind(1<<(BoxBool-BoxInt+1) - 1)

func kindOfBox(box Op) kind { return 1 << (box - BoxInt) }

// box picks one from a set that is not empty.
func (k kind) box() Op {
	box := BoxInt
	for k&kindOfBox(box) == 0 {
		box++
	}
	return box
}

func numberType(box Op) Type {
	if box == BoxFloat {
		return Float
	}
	return Int
}

// kindOf is for any value but a phi.
func (f *Func) kindOf(v *Value) kind {
	n, isInt := v.smallInt()
	switch {
	case isInt && n >= 0, v.Op == BoxInt && rangeOf(v.Args[0]).low >= 0:
		return kindOfBox(BoxInt) | kindOfBox(BoxUint)
	case isInt:
		return kindOfBox(BoxInt)
	case v.Op.IsBox():
		return kindOfBox(v.Op)
	case v.IsConst() && v.Aux < 0:
		return kindOfBox(BoxFloat)
	case v.IsConst() && (v.Word() == f.Runtime.True || v.Word() == f.Runtime.False):
		return kindOfBox(BoxBool)
	}
	return 0
}

// inside is the number in a value whose kind includes box.
func (f *Func) inside(v *Value, box Op) *Value {
	switch {
	case v.Op.IsBox():
		return v.Args[0].Current()
	case box == BoxBool:
		return f.truth(v.Word() == f.Runtime.True)
	}
	return f.unboxed(box-BoxInt+UnboxInt, v)
}

func (f *Func) taggedPhis() (phis []*Value) {
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			if phi.refresh(); phi.Type == Tagged {
				phis = append(phis, phi)
			}
		}
	}
	return phis
}

// unboxPhis makes phis of boxed numbers into phis of the numbers. Where a loop makes one kind of number
// on every iteration and nothing is known of the first value, a guard before the loop unboxes that.
func unboxPhis(f *Func) {
	phis := f.taggedPhis()
	if len(phis) == 0 {
		return
	}
	used := f.findUsed(hasEffect, false)
	kinds := make([]kind, f.valueCount)
	kindOf := func(v *Value) kind {
		if v.Op == Phi {
			return kinds[v.ID]
		}
		return f.kindOf(v)
	}
	for _, phi := range phis {
		kinds[phi.ID] = anyKind
	}
	for changed := true; changed; {
		changed = false
		for _, phi := range phis {
			k, first := kindOf(phi.Args[0]), phi.Args[0]
			if k == 0 && used[phi.ID] && phi.Block.IsHeader() && phi.Block.EntryState != nil && mayBeNumber(first) {
				k = anyKind &^ kindOfBox(BoxBool)
			}
			for _, arg := range phi.Args[1:] {
				k &= kindOf(arg)
			}
			if k &= kinds[phi.ID]; k != kinds[phi.ID] {
				kinds[phi.ID], changed = k, true
			}
		}
	}

	phis = slices.DeleteFunc(phis, func(phi *Value) bool { return kinds[phi.ID] == 0 })
	speculative := map[*Value]bool{}
	for _, phi := range phis {
		speculative[phi] = kindOf(phi.Args[0]) == 0
	}
	for _, phi := range phis {
		b, box := phi.Block, kinds[phi.ID].box()
		number := f.NewPhi(b, phi.Args...)
		number.Type = numberType(box)
		phi.replacement = f.NewValue(box, Tagged, number)
		phi.replacement.Block, b.Values = b, slices.Insert(b.Values, 0, phi.replacement)
	}
	for _, phi := range phis {
		box, number := phi.replacement.Op, phi.replacement.Args[0]
		for i, arg := range number.Args {
			if i > 0 || !speculative[phi] {
				number.Args[i] = f.inside(arg.Current(), box)
				continue
			}
			unbox := f.NewValue(box-BoxInt+UnboxInt, number.Type, arg)
			unbox.State = phi.Block.EntryState
			phi.Block.Preds[0].insertAtEnd(unbox)
			number.Args[0] = unbox
		}
	}
	fold(f)
}

// mayBeNumber reports whether it is worth a guard to find out.
func mayBeNumber(v *Value) bool {
	if v.Op == Phi {
		return !slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.Current().Is(0) })
	}
	return !v.IsConst() && v.Op != Alloc
}

// splitPhis deals with variables that the program no longer reads but a debugger might, and that are
// numbers on some paths only, like a loop's temporaries, which are unbound before it. To box them would
// cost more than the rest of many loops, so each becomes an Either of a tagged phi and a number phi.
func splitPhis(f *Func) {
	used := f.findUsed(func(v *Value) bool { return !v.Op.IsBox() }, false)
	phis := slices.DeleteFunc(f.taggedPhis(), func(phi *Value) bool { return used[phi.ID] })
	boxes := map[*Value]Op{}
	for changed := true; changed; {
		changed = false
		for _, phi := range phis {
			for _, arg := range phi.Args {
				if box := boxes[arg]; boxes[phi] == 0 && (box != 0 || arg.Op.IsBox()) {
					if box == 0 {
						box = arg.Op
					}
					boxes[phi], changed = box, true
				}
			}
		}
	}
	// An Either cannot flow into a phi that is not split the same way.
	for changed := true; changed; {
		changed = false
		for _, phi := range phis {
			for _, arg := range phi.Args {
				if boxes[arg] != 0 && boxes[arg] != boxes[phi] {
					boxes[arg], changed = 0, true
				}
			}
		}
	}
	phis = slices.DeleteFunc(phis, func(phi *Value) bool { return boxes[phi] == 0 })
	eithers := make(map[*Value]*Value, len(phis))
	for _, phi := range phis {
		tagged, number := f.NewPhi(phi.Block, phi.Args...), f.NewPhi(phi.Block, phi.Args...)
		number.Type = numberType(boxes[phi])
		eithers[phi] = f.NewValue(Either, Tagged, tagged, f.NewValue(boxes[phi], Tagged, number))
	}
	for _, phi := range phis {
		tagged, number := eithers[phi].Args[0], eithers[phi].Args[1].Args[0]
		for i, arg := range phi.Args {
			switch either := eithers[arg]; {
			case either != nil:
				tagged.Args[i], number.Args[i] = either.Args[0], either.Args[1].Args[0]
			case arg.Op == boxes[phi]:
				tagged.Args[i], number.Args[i] = f.Marker(), arg.Args[0]
			default:
				number.Args[i] = f.constant(number.Type, 0)
			}
		}
	}
	for _, phi := range phis {
		phi.replacement = eithers[phi]
	}
	f.removeTrivialPhis()
}

// sinkBoxes makes each box just where it is first needed, which is often only on the way out of a loop
// or on a rare path. A box is never moved into a loop.
func sinkBoxes(f *Func) {
	copies := map[*Value][]*Value{}
	boxAt := func(box *Value, b *Block, place func(*Value)) *Value {
		if !box.Op.IsBox() || b.Loop != nil && !b.Cold && !b.Loop.Contains(box.Block) {
			return box
		}
		for _, c := range copies[box] {
			if c.Block.Dominates(b) {
				return c
			}
		}
		c := f.NewValue(box.Op, Tagged, box.Args[0])
		c.Block, copies[box] = b, append(copies[box], c)
		place(c)
		return c
	}
	used := f.findUsed(hasEffect, true)
	for _, b := range f.Blocks {
		values := b.Values
		b.Values = make([]*Value, 0, len(values)+4)
		for _, v := range values {
			if v.refresh(); used[v.ID] {
				for i, arg := range v.Args {
					v.Args[i] = boxAt(arg, b, func(c *Value) { b.Values = append(b.Values, c) })
				}
			}
			b.Values = append(b.Values, v)
		}
		for _, s := range b.Succs {
			i := slices.Index(s.Preds, b)
			for _, phi := range s.Phis {
				if used[phi.ID] {
					phi.Args[i] = boxAt(phi.Args[i].Current(), b, b.insertAtEnd)
				}
			}
		}
	}
}
