package regcode

import "slices"

// An unbound variable, and the absent self of a call, are Null. The compiler lets Null reach only the
// operands that expect it. For other code this is checked here, so that the VM need not.

// takesNull reports whether an instruction's nth source may be Null.
func (r *Routine) takesNull(in *Instruction, n int) bool {
	switch in.Op {
	case Move, CheckBound, DeleteLocal, MakeCell:
		return true
	case LoadName, StoreName, DeleteName, LoadNamespace, SetupAnnotations:
		return n == 0
	case Call, CallKw, ExitWith, Format, Yield, Reraise:
		return n == 1
	case CallSpread:
		return n == 2
	case Raise:
		return n == 1 || in.B == NullOperand
	}
	return false
}

// checkNulls follows, along every path, which registers may be Null.
func (tr *translator) checkNulls() {
	words := (max(len(tr.uses), tr.FirstTemp) + 2 + 63) / 64
	isJoin := make([]bool, len(tr.Instructions))
	for i := range tr.Instructions {
		if in := &tr.Instructions[i]; in.Op.Jumps() {
			isJoin[in.Target()] = true
		}
	}
	for _, h := range tr.Handlers {
		isJoin[h.Target] = true
	}
	atJoin := make([]RegisterSet, len(tr.Instructions))
	var pending []int
	reach := func(pc int, nulls RegisterSet) {
		if atJoin[pc] == nil {
			atJoin[pc], pending = slices.Clone(nulls), append(pending, pc)
		} else if atJoin[pc].merge(nulls) {
			pending = append(pending, pc)
		}
	}
	nulls, elsewhere := make(RegisterSet, words), make(RegisterSet, words)
	for register := tr.code.ParamCount(); register < 64*words; register++ {
		if register < tr.Locals || register >= tr.FirstTemp { // a handler may claim more of the stack than there is
			nulls.add(Operand(register))
		}
	}
	for reach(0, nulls); len(pending) > 0; {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for copy(nulls, atJoin[pc]); ; {
			in := &tr.Instructions[pc]
			if h := tr.HandlerAt(in.PC); h != nil {
				copy(elsewhere, nulls)
				if elsewhere.remove(h.Register); h.WantsPC {
					elsewhere.remove(h.Register + 1)
				}
				reach(int(h.Target), elsewhere)
			}
			if in.Op == ForIter {
				copy(elsewhere, nulls)
				elsewhere.add(in.B + 1) // at the end it writes nothing above the iterator
				reach(in.Target(), elsewhere)
			}
			if tr.followNulls(in, nulls); in.Op.Jumps() {
				reach(in.Target(), nulls)
			}
			if pc++; in.Op.EndsFlow() {
				break
			} else if isJoin[pc] {
				reach(pc, nulls)
				break
			}
		}
	}
}

// followNulls checks an instruction's sources, and applies what it does to the set.
func (tr *translator) followNulls(in *Instruction, nulls RegisterSet) {
	mayBeNull := func(o Operand) bool { return o == NullOperand || o >= 0 && nulls.Has(o) }
	movesNull, n := in.Op == Move && mayBeNull(in.B), 0
	tr.Operands(in, func(source Operand) {
		if mayBeNull(source) && !tr.takesNull(in, n) {
			reject("a value may be missing at offset %d", tr.Offsets[in.PC])
		}
		n++
	}, nulls.remove)
	switch {
	case movesNull || in.Op == DeleteLocal:
		nulls.add(in.A)
	case in.Op == CheckBound:
		nulls.remove(in.B)
	case in.Op == LoadMethod || in.Op == LoadSpecial || in.Op == LoadSuper:
		nulls.add(in.C)
	}
}
