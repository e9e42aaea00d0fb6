package regcode

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// The translator runs the bytecode on a stack of operands instead of values.

func (tr *translator) home(slot int) Operand { return Operand(tr.FirstTemp + slot) }

// useCount returns the number of stack entries that name a register.
func (tr *translator) useCount(register Operand) *int32 {
	for int(register) >= len(tr.uses) {
		tr.uses = append(tr.uses, 0)
	}
	return &tr.uses[register]
}

func (tr *translator) push(o Operand) {
	tr.stack = append(tr.stack, NullOperand)
	tr.replace(len(tr.stack)-1, o)
}

func (tr *translator) replace(slot int, o Operand) {
	if old := tr.stack[slot]; old >= 0 {
		tr.uses[old]--
	}
	if tr.stack[slot] = o; o >= 0 {
		*tr.useCount(o)++
	}
}

func (tr *translator) pop() Operand {
	o := tr.peek(1)
	tr.replace(len(tr.stack)-1, NullOperand)
	tr.stack = tr.stack[:len(tr.stack)-1]
	return o
}

func (tr *translator) peek(depth int) Operand {
	return tr.stack[checkIndex("stack entry", len(tr.stack)-depth, len(tr.stack))]
}

// popList moves the top n entries to a new list.
func (tr *translator) popList(n int) int32 {
	list := tr.list(tr.stack[len(tr.stack)-n:]...)
	for range n {
		tr.pop()
	}
	return list
}

func (tr *translator) list(operands ...Operand) int32 {
	index := int32(len(tr.Lists))
	tr.Lists = append(append(tr.Lists, int32(len(operands))), operands...)
	return index
}

func (tr *translator) constant(v object.Value) Operand {
	if v.IsNone() {
		return NoneOperand
	}
	tr.Constants = append(tr.Constants, v)
	return ^Operand(len(tr.Constants) - 1)
}

// freeTemp returns the first unused temporary at or after a slot's home.
func (tr *translator) freeTemp(slot int) Operand {
	register := tr.home(slot)
	for *tr.useCount(register) > 0 {
		register++
	}
	return register
}

// pushResult pushes a temporary for an instruction to write.
func (tr *translator) pushResult() Operand {
	register := tr.freeTemp(len(tr.stack))
	tr.push(register)
	return register
}

// pushResults pushes n temporaries, and lists them from the top down.
func (tr *translator) pushResults(n int) int32 {
	for range n {
		tr.pushResult()
	}
	list := tr.list(tr.stack[len(tr.stack)-n:]...)
	slices.Reverse(tr.List(list))
	return list
}

// evict copies a register that is about to be overwritten, if the stack still names it.
func (tr *translator) evict(register Operand) {
	if *tr.useCount(register) == 0 {
		return
	}
	saved := tr.freeTemp(slices.Index(tr.stack, register))
	tr.emit(Move, saved, register, 0, 0)
	for slot, o := range tr.stack {
		if o == register {
			tr.replace(slot, saved)
		}
	}
}

func (tr *translator) moveHome(slot int) {
	home := tr.home(slot)
	if tr.stack[slot] != home {
		tr.evict(home)
		tr.emit(Move, home, tr.stack[slot], 0, 0)
		tr.replace(slot, home)
	}
}

// settle puts the lowest n entries in their homes.
func (tr *translator) settle(n int) {
	for slot := range min(n, len(tr.stack)) {
		tr.moveHome(slot)
	}
}

// clearWindow makes the homes of the top n entries hold nothing but those
// entries, so that a call can lay its arguments out there in any order.
func (tr *translator) clearWindow(n int) Operand {
	first := len(tr.stack) - n
	tr.useCount(tr.home(len(tr.stack)))
	for slot, o := range tr.stack {
		if o >= tr.home(first) && o != tr.home(slot) {
			tr.settleTemporaries()
			break
		}
	}
	return tr.home(first)
}

func (tr *translator) settleTemporaries() {
	for slot := range tr.stack {
		if tr.stack[slot] >= tr.home(0) {
			tr.moveHome(slot)
		}
	}
}

// storeLocal pops into a local, if possible by having the last instruction write there.
func (tr *translator) storeLocal(local Operand) {
	if value := tr.peek(1); value >= tr.home(0) && tr.uses[value] == 1 && *tr.useCount(local) == 0 && tr.redirect(value, local) {
		tr.pop()
		return
	}
	if tr.peek(1) != local {
		tr.evict(local)
		tr.emit(Move, local, tr.peek(1), 0, 0)
	}
	tr.pop()
}

func (tr *translator) redirect(temp, local Operand) bool {
	if len(tr.Instructions) == tr.blockStart {
		return false
	}
	last := &tr.Instructions[len(tr.Instructions)-1]
	switch roles := last.Op.Roles(); {
	case roles[3] == DestList:
		dests := tr.List(last.D)
		if i := slices.Index(dests, temp); i >= 0 && !slices.Contains(dests, local) {
			dests[i] = local
			return true
		}
	case roles[0] == Dest && roles[2] != Dest && last.A == temp:
		last.A = local
		return true
	}
	return false
}
