package regcode

// A RegisterSet has a bit for each register.
type RegisterSet []uint64

// Has reports whether the set holds a register.
func (set RegisterSet) Has(register Operand) bool { return set[register/64]&(1<<(register%64)) != 0 }

func (set RegisterSet) add(o Operand) {
	if o >= 0 {
		set[o/64] |= 1 << (o % 64)
	}
}

func (set RegisterSet) remove(register Operand) { set[register/64] &^= 1 << (register % 64) }

func (set RegisterSet) merge(other RegisterSet) (changed bool) {
	for i, word := range other {
		changed = changed || word&^set[i] != 0
		set[i] |= word
	}
	return changed
}

// Liveness tells which registers each instruction, or something after it, may read.
// A program can also see any local variable through its frame.
type Liveness struct {
	words int
	bits  []uint64
}

// Before returns the registers that are live as an instruction begins.
func (l Liveness) Before(pc int) RegisterSet { return l.bits[pc*l.words : (pc+1)*l.words] }

// Liveness analyses the routine.
func (r *Routine) Liveness() Liveness {
	words := (r.Registers + 63) / 64
	l := Liveness{words, make([]uint64, words*(len(r.Instructions)+1))}
	live, handled := make(RegisterSet, words), make(RegisterSet, words)
	ignore := func(Operand) {}
	for changed := true; changed; {
		changed = false
		for pc := len(r.Instructions) - 1; pc >= 0; pc-- {
			in := &r.Instructions[pc]
			op := in.Op
			clear(live)
			if !op.EndsFlow() {
				live.merge(l.Before(pc + 1))
			}
			r.Operands(in, ignore, live.remove)
			if op.Jumps() {
				live.merge(l.Before(in.Target()))
			}
			if op == Send {
				live.remove(in.A) // it is written on both ways out
			}
			if h := r.HandlerAt(in.PC); h != nil {
				copy(handled, l.Before(int(h.Target)))
				handled.remove(h.Register)
				if h.WantsPC {
					handled.remove(h.Register + 1)
				}
				live.merge(handled)
			}
			r.Operands(in, live.add, ignore)
			changed = l.Before(pc).merge(live) || changed
		}
	}
	return l
}
