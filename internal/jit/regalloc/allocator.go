// Package regalloc assigns registers and stack slots by a linear scan that runs in step with a back end.
//
// The back end emits each block in Order, and for each instruction asks for its operands and a place for
// its result. A value that has to give up its register goes to a slot of its own, and gets a second chance
// at its next use. The first edge into a block decides where values are there, and later edges move them
// to match. Cold blocks come last, so what they spill costs the hot paths nothing.
//
// Invariant: a live value is in its slot unless it is in a register marked dirty.
package regalloc

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/krait/krait/internal/asm"
	"github.com/krait/krait/internal/jit/native"
	"github.com/krait/krait/internal/jit/ssa"
)

// RegisterSet has a bit for each register.
type RegisterSet uint64

const noRegister asm.Reg = 255

func (s RegisterSet) has(r asm.Reg) bool { return s>>r&1 != 0 }

func (s RegisterSet) first() asm.Reg { return asm.Reg(bits.TrailingZeros64(uint64(s))) }

func (s RegisterSet) all(yield func(asm.Reg) bool) {
	for ; s != 0 && yield(s.first()); s &= s - 1 {
	}
}

// LocationKind says where a Location is.
type LocationKind uint8

// The kinds of Location. Raw slots and pointer slots are numbered apart.
const (
	InRegister LocationKind = iota
	InRawSlot
	InPointerSlot
	Floating // a constant, or a register set aside
)

// Location is a place that holds a value.
type Location struct {
	Kind  LocationKind
	Index int32
	Value *ssa.Value // if Floating
}

// At is the location of a register.
func At(r asm.Reg) Location { return Location{Index: int32(r)} }

// Machine is what the allocator needs of a back end.
type Machine struct {
	Ints, Floats RegisterSet
	// Move emits a copy, which must leave the processor's flags and asm.FloatScratch alone.
	Move func(to, from Location)
}

// A state says what each register holds.
type state struct {
	holds       [asm.RegisterCount]*ssa.Value
	used, dirty RegisterSet
}

func (s *state) find(v *ssa.Value) (asm.Reg, bool) {
	for r := range s.used.all {
		if s.holds[r] == v {
			return r, true
		}
	}
	return noRegister, false
}

func (s *state) put(v *ssa.Value, r asm.Reg, dirty bool) {
	s.holds[r] = v
	s.used |= 1 << r
	if dirty {
		s.dirty |= 1 << r
	}
}

func (s *state) drop(r asm.Reg) {
	s.holds[r] = nil
	s.used &^= 1 << r
	s.dirty &^= 1 << r
}

// Allocator allocates for one function.
type Allocator struct {
	machine Machine
	f       *ssa.Func
	values  []valueInfo
	blocks  []blockInfo
	entries []state  // what the blocks' entries point at
	sets    valueSet // what their sets are cut from

	state
	locked   RegisterSet // in use by the current instruction
	block    *ssa.Block
	position int32

	slots [2][][]interval // for raw and for pointer slots, the lives of the values that each holds
}

// allocators keeps the tables from one function to the next. They were a third of the compiler's garbage.
var allocators = sync.Pool{New: func() any { return new(Allocator) }}

// Close ends the allocator's use.
func (a *Allocator) Close() {
	clear(a.values)
	clear(a.entries)
	*a = Allocator{values: a.values, blocks: a.blocks, entries: a.entries, sets: a.sets}
	allocators.Put(a)
}

// New prepares to allocate. The first reserved pointer slots are left to the back end.
func New(f *ssa.Func, machine Machine, reserved int) *Allocator {
	a := allocators.Get().(*Allocator)
	*a = Allocator{
		machine: machine, f: f, entries: a.entries, sets: a.sets,
		values: ssa.Blank(a.values, f.ValueCount()), blocks: ssa.Blank(a.blocks, len(f.Blocks)),
	}
	a.entries = ssa.Blank(a.entries, len(f.Blocks))
	a.number()
	a.findLiveness()
	a.blocks[0].entry = &a.entries[0]
	for range reserved {
		a.slots[1] = append(a.slots[1], []interval{{0, a.blocks[len(a.blocks)-1].end}})
	}
	return a
}

// Order is the order in which to emit the blocks.
func (a *Allocator) Order() []*ssa.Block {
	order := make([]*ssa.Block, 0, len(a.f.Blocks))
	for _, cold := range [...]bool{false, true} {
		for _, b := range a.f.Blocks {
			if b.Cold == cold {
				order = append(order, b)
			}
		}
	}
	return order
}

// FrameWords is the number of slots needed so far.
func (a *Allocator) FrameWords() int { return max(len(a.slots[0]), len(a.slots[1])) }

// Emit calls emit for each instruction of the block.
func (a *Allocator) Emit(b *ssa.Block, emit func(*ssa.Value)) {
	info := &a.blocks[b.Index]
	a.block, a.state, a.position = b, *info.entry, info.start
	for _, v := range b.Values {
		a.position += 2
		eachUse(v, func(used *ssa.Value, delay int32) { a.values[used.ID].lastUse = a.position + delay })
	}
	a.position = info.start
	for _, v := range b.Values {
		a.position += 2
		emit(v)
		a.locked = 0
		a.dropDead(a.position + 1)
	}
}

// isDead reports whether v is not needed after the position.
func (a *Allocator) isDead(v *ssa.Value, position int32) bool {
	last := a.values[v.ID].lastUse
	info := &a.blocks[a.block.Index]
	return (last <= position || last > info.end) && !info.liveOut.has(v)
}

func (a *Allocator) dropDead(position int32) {
	for r := range a.used.all {
		if a.isDead(a.holds[r], position) {
			a.drop(r)
			a.locked &^= 1 << r
		}
	}
}

func (a *Allocator) registersFor(t ssa.Type) RegisterSet {
	if t == ssa.Float {
		return a.machine.Floats
	}
	return a.machine.Ints
}

// slotOf returns v's slot, which it first chooses if need be.
func (a *Allocator) slotOf(v *ssa.Value) Location {
	kind := InRawSlot
	if v.Type == ssa.Tagged {
		kind = InPointerSlot
	}
	if v.Slot < 0 {
		slots, life := &a.slots[kind-InRawSlot], a.values[v.ID].life
		i := slices.IndexFunc(*slots, func(lives []interval) bool { return !slices.ContainsFunc(lives, life.overlaps) })
		if i < 0 {
			i, *slots = len(*slots), append(*slots, nil)
		}
		v.Slot, (*slots)[i] = int32(i), append((*slots)[i], life)
	}
	return Location{Kind: kind, Index: v.Slot}
}

func (a *Allocator) locateIn(s *state, v *ssa.Value) Location {
	if v.Op.IsFloating() {
		return Location{Kind: Floating, Value: v}
	}
	if r, ok := s.find(v); ok {
		return At(r)
	}
	return a.slotOf(v)
}

// Locate says where v is, and keeps it there for this instruction.
func (a *Allocator) Locate(v *ssa.Value) Location {
	at := a.locateIn(&a.state, v)
	if at.Kind == InRegister {
		a.locked |= 1 << at.Index
	}
	return at
}

// Use puts v in a register, which the instruction must not change.
func (a *Allocator) Use(v *ssa.Value) asm.Reg {
	at := a.Locate(v)
	if at.Kind == InRegister {
		return asm.Reg(at.Index)
	}
	r := a.Temporary(v)
	a.machine.Move(At(r), at)
	if at.Kind != Floating {
		a.put(v, r, false)
	}
	return r
}

func (a *Allocator) evict(r asm.Reg) {
	if a.dirty.has(r) {
		a.machine.Move(a.slotOf(a.holds[r]), At(r))
	}
	a.drop(r)
}

// Temporary takes, for this instruction, a register that is no operand's and would suit v.
func (a *Allocator) Temporary(v *ssa.Value) asm.Reg { return a.take(v, noRegister) }

func (a *Allocator) take(v *ssa.Value, preferred asm.Reg) asm.Reg {
	candidates := a.registersFor(v.Type) &^ a.locked
	free := candidates &^ a.used
	r := free.first()
	if home := a.homeFor(v); free.has(home) {
		r = home
	} else if free.has(preferred) {
		r = preferred
	} else if free == 0 {
		furthest := int32(-1)
		for candidate := range candidates.all {
			if distance := a.distanceToRead(a.holds[candidate]); distance > furthest {
				r, furthest = candidate, distance
			}
		}
		a.evict(r)
	}
	a.locked |= 1 << r
	return r
}

// homeFor is the register of the phi that v flows to, if that is settled.
func (a *Allocator) homeFor(v *ssa.Value) asm.Reg {
	for reach := 0; reach < 3 && !v.Op.IsFloating(); reach++ {
		if v = a.values[v.ID].feeds; v == nil {
			break
		}
		if home := a.values[v.ID].home; home != noRegister {
			return home
		}
	}
	return noRegister
}

// Reserve takes the given register for this instruction. It comes before any operand is located.
func (a *Allocator) Reserve(registers ...asm.Reg) {
	for _, r := range registers {
		a.locked |= 1 << r
	}
	for _, r := range registers {
		v := a.holds[r]
		if v == nil {
			continue
		}
		if free := a.registersFor(v.Type) &^ a.used &^ a.locked; free != 0 {
			a.machine.Move(At(free.first()), At(r))
			a.put(v, free.first(), a.dirty.has(r))
			a.drop(r)
		} else {
			a.evict(r)
		}
	}
}

// Bind records that the instruction has left its result in a register that it had taken.
func (a *Allocator) Bind(v *ssa.Value, r asm.Reg) { a.put(v, r, true) }

// Define takes a register for the result, which may be that of any operand not needed afterwards, and
// is preferably the first's. The instruction must be past its last chance to exit.
func (a *Allocator) Define(v *ssa.Value) asm.Reg {
	preferred := noRegister
	if len(v.Args) > 0 {
		preferred, _ = a.find(v.Args[0])
	}
	a.dropDead(a.position)
	r := a.take(v, preferred)
	a.Bind(v, r)
	return r
}

// Move is one of a set of copies that happen at once.
type Move struct{ To, From Location }

// PrepareCall saves what must outlast a call that destroys every register, and makes the moves that
// place its arguments.
func (a *Allocator) PrepareCall(arguments []Move) {
	for r := range a.used.all {
		if a.isDead(a.holds[r], a.position) {
			a.drop(r)
		} else {
			a.evict(r)
		}
	}
	a.moveAll(arguments)
}

// PointerRegisters are those that hold a tagged value which the collector would not otherwise find.
func (a *Allocator) PointerRegisters() (set RegisterSet) {
	for r := range a.dirty.all {
		if a.holds[r].Type == ssa.Tagged {
			set |= 1 << r
		}
	}
	return set
}

// Held says that a value is in a register and not in its slot.
type Held struct {
	Value    *ssa.Value
	Register asm.Reg
}

// Snapshot says where the values of a state are when an instruction exits.
type Snapshot struct {
	State *ssa.State
	Held  []Held // all other operands are in their slots

	// For a call: the instruction, whose results are in the registers in which it returned them.
	Call *ssa.Value
}

// Detach lets go of the function that the snapshot was taken in.
func (s *Snapshot) Detach(d *ssa.Detacher) {
	if d.State(s.State); s.Call != nil {
		s.Call = d.Value(s.Call)
	}
	for i, held := range s.Held {
		s.Held[i].Value = d.Value(held.Value)
	}
}

// SlotOf says where an operand of the state is, in the frame that an exit handler is given.
func (s *Snapshot) SlotOf(v *ssa.Value) int {
	for _, held := range s.Held {
		if held.Value == v {
			return native.RegisterSlot(held.Register)
		}
	}
	return int(v.Slot)
}

// HeldOperands lists the operands of s that are only in registers.
func (a *Allocator) HeldOperands(s *ssa.State) (held []Held) {
	for r := range a.dirty.all {
		if slices.Contains(s.Operands, a.holds[r]) {
			held = append(held, Held{a.holds[r], r})
		}
	}
	return held
}
